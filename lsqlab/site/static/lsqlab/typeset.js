// MathJax, and what to do with whatever is too wide for the page.
const loaded = new Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  else addEventListener("load", resolve);
});
const ready = loaded.then(() => window.MathJax?.startup?.promise);

const SMALLEST = 0.75;

// A formula cannot break. A display that is too wide shrinks a little, and then scrolls; one in a
// sentence gets a line to scroll in. Whatever scrolls can take the focus, for the arrow keys.
function fitToWidth(root) {
  const displays = [...root.querySelectorAll("div.math")];
  for (const display of displays) display.style.fontSize = "";
  const scales = displays.map((display) => display.clientWidth / display.scrollWidth);
  displays.forEach((display, i) => {
    if (scales[i] < 1) display.style.fontSize = `${Math.max(SMALLEST, 0.98 * scales[i])}em`;
  });
  const tooWide = [...root.querySelectorAll("span.math")].filter((span) => span.scrollWidth > span.clientWidth + 4);
  for (const formula of tooWide) formula.classList.add("lsq-wide");
  for (const element of root.querySelectorAll("div, pre, p, .lsq-wide, .lsq-step")) {
    const scrolls = element.scrollWidth > element.clientWidth && getComputedStyle(element).overflowX === "auto";
    if (scrolls) element.tabIndex = 0;
  }
}

export async function typesetPage() {
  const main = document.querySelector("main");
  await ready;
  await document.fonts.ready;
  fitToWidth(main);
  addEventListener("resize", () => fitToWidth(main));
  main.addEventListener("toggle", ({ target }) => fitToWidth(target), true);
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
