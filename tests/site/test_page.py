"""A reader's session with the small book, in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lsqlab.exercises import SavedAnswer, SavedAnswers, find
from lsqlab.site.build import build_html

CHAPTER, PROGRESS = "book/01-sample.html", "book/progress.html"
MARKUP = "<img src=x onerror=window.hit=1> \\(\\href{x}{y}\\) </textarea><b id=hit>"


@pytest.fixture(scope="module")
def site(small_book, serving, browser):
    with serving(build_html(small_book.out, small_book.source)) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Opens a page in a new browser profile."""
    contexts = []

    def open_page(path=CHAPTER, **options):
        contexts.append(browser.new_context(base_url=site, **options))
        page = contexts[-1].new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()


def box(page, name):
    return page.locator(f'[data-exercise="{name}"]')


def answer(page, name, text, status):
    exercise = box(page, name)
    exercise.locator("textarea").fill(text)
    exercise.get_by_role("button", name="Check").click()
    expect(exercise).to_have_attribute("data-status", status)
    return exercise


def test_only_what_is_used_is_loaded(visit):
    page, asked = visit("book/index.html"), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(CHAPTER, wait_until="networkidle")
    assert not [url for url in asked if "/checker/" in url]
    answer(page, "a-variance", "sigma^2 H", "correct")
    assert [url for url in asked if url.endswith(".wasm")]
    assert not [url for url in asked if "numpy" in url]


def test_preview_verdict_and_counterexample(visit, violations):
    page = visit()
    exercise = box(page, "a-variance")
    exercise.locator("textarea").fill("sigma^2 (H")
    expect(exercise.locator(".lsq-preview mark")).to_be_visible()
    exercise.locator("textarea").fill("sigma^2 I")
    expect(exercise.locator(".lsq-preview mjx-container")).to_be_visible()
    assert exercise.get_attribute("data-status") is None

    exercise.locator("textarea").press("Control+Enter")
    expect(exercise).to_have_attribute("data-status", "incorrect")
    expect(exercise.get_by_role("status")).to_contain_text("Incorrect")
    expect(exercise.locator(".lsq-advice")).to_contain_text("axolotl")
    expect(exercise.locator(".lsq-counterexample mjx-mtable").first).to_be_visible()

    working = find("b-mean").variant(0).parts[0].wrong[0].answer
    wrong_line = answer(page, "b-mean", working, "incorrect").locator(".lsq-first-wrong")
    expect(wrong_line.locator(".lsq-number")).to_have_text("3")

    answer(page, "c-choice", MARKUP, "invalid")
    answer(page, "a-variance", MARKUP, "invalid")
    assert page.locator("#hit, .lsq-answer img, .lsq-answer a").count() == 0
    assert not page.evaluate("'hit' in window")

    page.set_viewport_size({"width": 360, "height": 700})
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        page.wait_for_function("document.getAnimations().length == 0")
        assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_drafts_and_verdicts_survive_a_reload_and_reach_another_tab(visit):
    page = visit()
    other = page.context.new_page()
    other.goto(CHAPTER)
    box(other, "b-mean").locator("textarea").fill("E(yhat) =")
    page.get_by_role("button", name="Option A").click()
    box(page, "c-choice").get_by_role("button", name="Check").click()
    expect(box(other, "c-choice")).to_have_attribute("data-status", "correct")

    page.reload()
    expect(box(page, "b-mean").locator("textarea")).to_have_value("E(yhat) =")
    expect(box(page, "c-choice").locator(".lsq-feedback")).to_contain_text("Correct")
    other.goto(PROGRESS)
    expect(other.locator(".lsq-count")).to_have_text("1 of 4 correct")

    page.get_by_role("button", name="Option B").click()
    assert box(page, "c-choice").get_attribute("data-status") is None
    expect(other.locator(".lsq-count")).to_have_text("0 of 4 correct")


def test_answers_travel_in_a_file(visit, tmp_path):
    page = visit()
    answer(page, "a-variance", "σ² H", "correct")
    box(page, "b-mean").locator("textarea").fill(MARKUP)
    page.goto(PROGRESS)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    content = Path(download.value.path()).read_bytes()
    revision = find("a-variance").revision
    saved = SavedAnswer("a-variance", revision, 0, {"": "σ² H"}, "correct")
    assert SavedAnswers.from_json(content).answers[0] == saved

    def load(content, message):
        file = {"name": "answers.json", "mimeType": "application/json", "buffer": content}
        device.locator(".lsq-progress input").set_input_files(file)
        expect(device.locator(".lsq-progress").get_by_role("status")).to_contain_text(message)

    device = visit(PROGRESS)
    load(content[:-20], "not loaded")
    load(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"), "Answers loaded: 2.")
    expect(device.locator(".lsq-count")).to_have_text("1 of 4 correct")
    # Playwright answers no to the question whether to replace an answer.
    load(json.dumps(json.loads(content.replace("σ²".encode(), b"2"))).encode(), "as they were: 1")
    device.goto(CHAPTER)
    expect(box(device, "a-variance").locator("textarea")).to_have_value("σ² H")
    expect(box(device, "b-mean").locator("textarea")).to_have_value(MARKUP)


def test_runaway_code_is_stopped_and_the_page_goes_on(visit):
    page = visit()
    loop = answer(page, "d-code", "def deviance(e):\n    while True: pass", "incorrect")
    expect(loop).to_contain_text("endless loop")
    # A loop inside a built-in function can be stopped only by ending the worker.
    answer(page, "d-code", "def deviance(e):\n    return sum(iter(int, 1))", "incorrect")
    answer(page, "d-code", "def deviance(e):\n    return e @ e", "correct")

    before = page.locator(".lsq-picture").inner_html()
    page.get_by_role("slider", name="The point's y").press("End")
    expect(page.locator(".lsq-reading")).to_contain_text("from 0.50 to 0.67")
    assert page.locator(".lsq-picture").inner_html() != before


def test_a_checker_that_fails_to_load_says_so_and_can_be_tried_again(visit):
    page = visit()
    exercise = box(page, "a-variance")
    for lost in ("a-variance.json*", "worker.js", "lsqlab.zip", "*.wasm", "python_stdlib.zip"):
        page.context.unroute_all()
        page.context.route(f"**/{lost}", lambda route: route.fulfill(status=404))
        page.reload()
        exercise.locator("textarea").fill("sigma^2 H")
        exercise.get_by_role("button", name="Check").click()
        expect(exercise.get_by_role("status")).to_contain_text("could not be loaded")
        expect(exercise.locator("textarea")).to_have_value("sigma^2 H")
    page.context.unroute_all()
    exercise.get_by_role("button", name="Check").click()
    expect(exercise).to_have_attribute("data-status", "correct")


def test_without_javascript_hints_come_one_at_a_time_and_the_solution_unfolds(visit):
    page = visit(java_script_enabled=False)
    exercise = box(page, "a-variance")
    expect(exercise.get_by_text("Hint 2 of 2")).to_be_hidden()
    expect(exercise.get_by_text("quokka")).to_be_hidden()
    for summary in ("Hint 1 of 2", "Hint 2 of 2", "Solution"):
        exercise.get_by_text(summary, exact=True).press("Enter")
    expect(exercise.get_by_text("quokka")).to_be_visible()
    expect(page.locator(".lsq-picture > svg")).to_be_visible()
