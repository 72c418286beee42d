// MathJax, and keyboard access to whatever is too wide for the page.
const WIDE = "div.math, .math.display, .highlight pre, .cell_output .output, .pst-scrollable-table-container";

const loaded = new Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  else addEventListener("load", resolve);
});
const ready = loaded.then(() => window.MathJax?.startup?.promise);

function letKeysScroll() {
  for (const element of document.querySelectorAll(WIDE)) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
}

export async function typesetPage() {
  await ready;
  await document.fonts.ready;
  letKeysScroll();
  addEventListener("resize", letKeysScroll);
  addEventListener("toggle", letKeysScroll, true);
}

// Shows HTML from Python, which has escaped all typed text. Only its formulas go to MathJax.
export async function show(element, html) {
  await ready;
  window.MathJax?.typesetClear?.([element]);
  element.innerHTML = html;
  const formulas = [...element.querySelectorAll(".math")];
  if (formulas.length) window.MathJax?.typeset?.(formulas);
  for (const formula of formulas) {
    if (formula.scrollWidth > formula.clientWidth) formula.tabIndex = 0;
  }
}
