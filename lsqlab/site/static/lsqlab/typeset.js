// MathJax, and what to do with whatever is too wide for the page.
const loaded = new Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  else addEventListener("load", resolve);
});
const ready = loaded.then(() => window.MathJax?.startup?.promise);

// A formula cannot break, so one that is wider than its paragraph gets a line to scroll in.
// Whatever scrolls can take the focus, so that the arrow keys reach all of it.
function fitToWidth(root) {
  const tooWide = [...root.querySelectorAll("span.math")].filter(
    (formula) => formula.offsetWidth > formula.closest("p, li, div, dt").clientWidth,
  );
  for (const formula of tooWide) formula.classList.add("lsq-wide");
  for (const element of root.querySelectorAll("div, pre, p, .lsq-wide, .lsq-step")) {
    const scrolls = element.scrollWidth > element.clientWidth && getComputedStyle(element).overflowX === "auto";
    if (scrolls) element.tabIndex = 0;
  }
}

export async function typesetPage() {
  const article = document.querySelector("article");
  await ready;
  await document.fonts.ready;
  fitToWidth(article);
  addEventListener("resize", () => fitToWidth(article));
  article.addEventListener("toggle", ({ target }) => fitToWidth(target), true);
}

// Shows HTML from Python, which has escaped all typed text. Only its formulas go to MathJax.
export async function show(element, html) {
  await ready;
  window.MathJax?.typesetClear?.([element]);
  element.innerHTML = html;
  const formulas = [...element.querySelectorAll(".math")];
  if (formulas.length) window.MathJax?.typeset?.(formulas);
  fitToWidth(element);
}
