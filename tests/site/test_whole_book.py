"""The real book, built from a wheel in an empty folder as a user would, and read in Chromium."""

import json
import os
import subprocess
import sys
from functools import cache
from urllib.parse import unquote, urldefrag, urljoin
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from hatchling.builders.wheel import WheelBuilder

from lsqlab.exercises import library
from lsqlab.site.build import SOURCE
from lsqlab.site.interactive import FIGURES

PAGES = [
    path.relative_to(SOURCE).with_suffix(".html").as_posix()
    for pattern in ("book/*.ipynb", "book/*.md", "docs/*.md")
    for path in sorted(SOURCE.glob(pattern))
]

# Text that MathJax should have typeset and did not, and formulas that it could not.
UNTYPESET = r"""async () => {
    await window.MathJax.startup.promise;
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    const article = document.querySelector("article").cloneNode(true);
    const errors = [...article.querySelectorAll("[data-mjx-error]")].map((e) => e.dataset.mjxError);
    article.querySelectorAll("mjx-container, pre, code, textarea, .sig").forEach((e) => e.remove());
    return [...errors, ...(article.textContent.match(/.{0,30}(\$|\\[([a-zA-Z]).{0,30}/g) ?? [])];
}"""

# Asks the page's own workers, as the Check button does, and typesets each reply.
CHECK = """async ([site, id, revision, needsNumpy, texts]) => {
    const client = await import(`${site}_static/lsqlab/python.js`);
    const python = needsNumpy ? client.numpyPython : client.plainPython;
    const { show } = await import(`${site}_static/lsqlab/typeset.js`);
    const bundle = await client.fetchBundle(id, revision);
    const element = document.createElement("div");
    const statuses = [];
    for (const text of texts) {
        const reply = await python.ask({ call: "check", bundle, text });
        await show(element, reply.html);
        statuses.push(element.querySelector("[data-mjx-error]")?.dataset.mjxError ?? reply.status);
    }
    return statuses;
}"""


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    installed, folder = tmp_path_factory.mktemp("installed"), tmp_path_factory.mktemp("elsewhere")
    (wheel,) = WheelBuilder(str(SOURCE)).build(directory=str(installed), versions=["standard"])
    ZipFile(wheel).extractall(installed)
    assert (installed / "lsqlab/site/source/_toc.yml").exists()
    run = subprocess.run(
        [sys.executable, "-m", "lsqlab", "book"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return folder / "_build" / "html"


@pytest.fixture(scope="module")
def site(html, serving):
    with serving(html) as address:
        yield address


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_no_link_is_broken(html):
    @cache
    def anchors(path):
        return {"", *(element["id"] for element in parsed(path).find_all(id=True))}

    broken = set()
    for page in PAGES:
        for element in parsed(html / page).select("a[href], link[href], [src]"):
            address = urljoin(page, element.get("href") or element["src"])
            if not address.startswith(("https:", "http:", "mailto:")):
                file, anchor = urldefrag(unquote(address))
                path = html / file.partition("?")[0]
                if not path.exists() or (anchor and anchor not in anchors(path)):
                    broken.add((page, address))
    assert broken == set()


def test_each_exercise_and_interactive_figure_is_set_once(html):
    def values(attribute):
        pages = (parsed(html / page) for page in PAGES)
        return sorted(found[attribute] for page in pages for found in page.select(f"[{attribute}]"))

    assert values("data-exercise") == sorted(source.id for source in library())
    assert values("data-figure") == sorted(FIGURES)


def test_each_chapter_downloads_with_its_exercises(html):
    for source in library():
        (path,) = html.glob(f"_sources/book/{source.chapter:02}-*.ipynb")
        cells = ["".join(cell["source"]) for cell in json.loads(path.read_text("utf-8"))["cells"]]
        assert sum(cell.startswith(f"%%answer {source.id}\n") for cell in cells) == 1


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_context(viewport={"width": 375, "height": 700})


@pytest.mark.parametrize("path", [*PAGES, "index.html", "search.html?q=leverage"])
def test_a_page_is_sound(phone, site, violations, path):
    page, faults = phone.new_page(), []
    page.emulate_media(color_scheme="dark" if len(path) % 2 else "light")
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(site) or faults.append(r.url))
    page.on("request", lambda r: "/checker/" in r.url and faults.append(r.url))
    page.goto(site + path)
    if path == "index.html":
        page.wait_for_url(f"{site}book/index.html")
    elif path in PAGES:
        page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        assert page.evaluate(UNTYPESET) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert violations(page) == []
    else:
        page.locator("#search-results li").first.wait_for()
    assert faults == []
    page.close()


@pytest.fixture(scope="module")
def reader(browser, site):
    page = browser.new_page()
    page.goto(f"{site}book/notation.html")
    return page


@pytest.mark.parametrize("source", library(), ids=lambda source: source.id)
def test_the_browser_agrees_with_python(reader, site, source):
    exercise = source.variant(0)
    wrong = [
        f"({part.label})\n{wrong.answer}" if part.label else wrong.answer
        for part in exercise.parts
        for wrong in part.wrong
    ]
    texts = [str(exercise.solution), *wrong]
    in_python = [exercise.check(text).status for text in texts]
    arguments = [site, source.id, source.revision, "code" in source.kinds, texts]
    assert reader.evaluate(CHECK, arguments) == in_python


def test_every_interactive_figure_redraws(reader, site):
    for name, figure in FIGURES.items():
        values = {slider.name: slider.high for slider in figure.sliders}
        reply = reader.evaluate(
            """async ([site, request]) =>
                (await import(`${site}_static/lsqlab/python.js`)).numpyPython.ask(request)""",
            [site, {"call": "draw", "name": name, "values": values}],
        )
        assert reply["reading"] == figure.draw(**values).reading
