"""The checker in the page, beside a plain Pyodide worker that imports SymPy from its wheel.

Builds the book in ``_build`` if need be. Needs npm, and Chromium on the PATH.
"""

import gzip
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

from lsqlab.exercises import Source, library
from lsqlab.site.build import build_html
from lsqlab.site.runtime import PYODIDE, npm_package
from lsqlab.site.serve import server

REPEATS = 3
PEER_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const [pyodide, ...wheels] = await Promise.all([
  loadPyodide(), ...WHEELS.map(async (name) => (await fetch(name)).arrayBuffer())]);
for (const wheel of wheels) pyodide.unpackArchive(wheel, "zip");
postMessage(pyodide.runPython("import sympy; str(sympy.expand((sympy.Symbol('x') + 1) ** 2))"));
"""
PEER_START = """() => new Promise((resolve) => {
  const start = performance.now();
  new Worker("worker.js", { type: "module" }).onmessage = () => resolve(performance.now() - start);
})"""
VERDICT = """([id, text]) => new Promise((resolve) => {
  const root = document.querySelector(`[data-exercise="${id}"]`);
  const start = performance.now();
  new MutationObserver(() => root.dataset.status && resolve(performance.now() - start))
    .observe(root, { attributes: true });
  root.querySelector("textarea").value = text;
  root.querySelector(".lsq-check").click();
})"""
WATCH_STALLS = """() => {
  window.longest = 0;
  let last = performance.now();
  setInterval(() => {
    window.longest = Math.max(window.longest, performance.now() - last);
    last = performance.now();
  }, 4);
}"""


def lay_out_peer(folder: Path) -> None:
    """Stock Pyodide with the wheels of SymPy and mpmath."""
    shutil.copytree(npm_package(PYODIDE), folder)
    pip = [sys.executable, "-m", "pip", "download", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "sympy==1.14.0"], cwd=folder, check=True)
    wheels = [path.name for path in folder.glob("*.whl")]
    (folder / "worker.js").write_text(PEER_WORKER.replace("WHEELS", repr(wheels)))
    (folder / "index.html").write_text("<title>Peer</title>")


class Bench:
    """The book and the peer, served from one folder."""

    def __init__(self, browser: Browser, root: Path, address: str) -> None:
        self.browser, self.root, self.address = browser, root, address

    def page_of(self, source: Source) -> str:
        (path,) = self.root.glob(f"html/book/{source.chapter:02}-*.html")
        return path.relative_to(self.root).as_posix()

    def open(self, path: str):
        page = self.browser.new_page()
        page.goto(self.address + path)
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        page.wait_for_timeout(300)
        return page

    def cold(self, path: str, script: str, argument: object = None) -> str:
        """Median seconds to a first result with an empty cache, and gzipped megabytes fetched."""
        times, asked = [], set()
        for _ in range(REPEATS):
            page = self.open(path)
            page.context.on("request", lambda request: asked.add(urlsplit(request.url).path))
            times.append(page.evaluate(script, argument) / 1000)
            page.close()
        size = sum(len(gzip.compress((self.root / name[1:]).read_bytes(), 6)) for name in asked)
        return f"{median(times):.2f} s | {size / 1e6:.1f} MB"

    def first_verdict(self, kind: str) -> str:
        source = next(s for s in library(2) + library() if set(s.kinds) == {kind})
        return self.cold(self.page_of(source), VERDICT, [source.id, source.variant(0).solution])

    def later_verdicts(self, chapters: list[int]) -> list[float]:
        """Milliseconds from Check to the typeset verdict, after the first on each page."""
        times = []
        for chapter in chapters:
            sources = [source for source in library(chapter) if "code" not in source.kinds]
            page = self.open(self.page_of(sources[0]))
            answers = [[source.id, source.variant(0).solution] for source in sources]
            times += [page.evaluate(VERDICT, answer) for answer in answers][1:]
            page.close()
        return times

    def typing(self, source: Source, repeats: int) -> tuple[float, float]:
        """The longest pause of the page while an answer is typed, and the wait for its verdict."""
        page, lines = self.open(self.page_of(source)), source.variant(0).solution.splitlines()
        # Playwright's locators search the page on its own thread, so none is used while timing.
        box = f"document.querySelector('[data-exercise={source.id}]')"
        area = page.evaluate_handle(f"{box}.querySelector('textarea')")
        earlier = "".join(f"{line}\n" for line in lines * (repeats - 1))
        area.evaluate("(area, text) => { area.value = text; area.scrollIntoView() }", earlier)
        page.wait_for_timeout(1500)
        page.evaluate(WATCH_STALLS)
        area.evaluate("(area) => area.focus()")
        for line in lines:
            page.keyboard.type(line + "\n", delay=10)
            page.wait_for_timeout(400)
        page.wait_for_function(f"{box}.querySelector('.lsq-preview .lsq-feedback') !== null")
        page.wait_for_timeout(500)
        stall = page.evaluate("longest")
        return stall, page.evaluate(VERDICT, [source.id, area.evaluate("(area) => area.value")])


def report(bench: Bench) -> None:
    print("| First result, with an empty cache | Time | Download, gzipped |\n|---|---|---|")
    print(f"| Pyodide and SymPy from its wheel | {bench.cold('peer/', PEER_START)} |")
    for kind in ("expression", "derivation", "code"):
        print(f"| lsqlab, {kind} | {bench.first_verdict(kind)} |")
    times = bench.later_verdicts([2, 3, 5, 7])
    print("\n| Once the checker is loaded | Time |\n|---|---|")
    print(f"| Verdict on {len(times)} model answers, median | {median(times):.0f} ms |")
    print(f"| The same, 90th percentile | {quantiles(times, n=10)[-1]:.0f} ms |")
    source = next(s for s in library(3) if set(s.kinds) == {"derivation"})
    for repeats, size in ((1, "a derivation"), (10, "one ten times as long")):
        stall, verdict = bench.typing(source, repeats)
        print(f"| Longest pause of the page while typing {size} | {stall:.0f} ms |")
        print(f"| Verdict on {size} | {verdict:.0f} ms |")


def main() -> None:
    html = build_html(Path("_build"))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = Path(scratch)
        shutil.copytree(html, root / "html")
        lay_out_peer(root / "peer")
        with server(root, 0) as running:
            threading.Thread(target=running.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            report(Bench(browser, root, f"http://127.0.0.1:{running.server_port}/"))
            running.shutdown()


if __name__ == "__main__":
    main()
