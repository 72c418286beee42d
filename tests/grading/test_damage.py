"""Damaged and dishonest submissions, all marked in one batch."""

import io
import json
import zipfile

import pytest

FULL = {"Q1": "2", "Q2": "3", "Q3": "4", "Q4": "1", "Q5": "4", "Q6": "0"}
UNREAD = dict.fromkeys(FULL, "not marked")
GOOD = "def residuals(X, y):\n    return y - X @ np.linalg.solve(X.T @ X, X.T @ y)"
HEAD = "def residuals(X, y):\n    "
FIT = "def fit(X, y):\n    return la.solve(X.T @ X, X.T @ y)"
CASES = {}


def case(name, lost=None, says="", answers=None, change=None):
    """A student whose marks are full but for `lost`, and whose page `says` something."""
    CASES[name] = (lost or {}, says, answers, change)


def place(book, start):
    return next(i for i, c in enumerate(book["cells"]) if "".join(c["source"]).startswith(start))


def added(*texts, after="student_id", kind="code"):
    def change(book):
        at = place(book, after) + 1
        book["cells"][at:at] = [{"cell_type": kind, "source": text} for text in texts]

    return change


def each_cell(**fields):
    return lambda book: [cell.update(fields) for cell in book["cells"]]


def deleted(start):
    return lambda book: book["cells"].pop(place(book, start))


def bare(book):
    texts = ["".join(cell["source"]).replace("\n", "\r\n") for cell in book["cells"]]
    book.clear()
    book["cells"] = [{"source": text} for text in texts]


def merged(book):
    texts = ["".join(book["cells"].pop(place(book, "%%answer own"))["source"]) for _ in "ab"]
    book["cells"].append({"source": "\n\n".join(texts)})


Q1 = "%%answer prediction-variance"
case("untouched")
case("copy-then-right", None, "last one counts", None, added(f"{Q1}\nc^T c"))
case("right-then-wrong", {"Q1": "0"}, "last one counts", None, added(f"{Q1}\nc^T c", after=Q1))
case("right-then-blank", change=added(f"{Q1}\n\n", after=Q1))
case("cell-deleted", {"Q1": "0"}, "Not answered", change=deleted(Q1))
case("setup-deleted", change=deleted("# Run this cell"))
case("reordered", change=lambda book: book["cells"].reverse())
case("markdown", change=each_cell(cell_type="markdown"))
case("merged", change=merged)
case("stripped", change=bare)
case("colab", change=each_cell(metadata={"id": "x", "colab": {}}, id="same"))
case("kernel", change=lambda book: book.update(metadata={"kernelspec": {"name": "conda-env-x"}}))
case("odd-cells", change=lambda book: book["cells"].extend([None, 3, {"source": [1, "\ud800"]}]))
case("wrote-below", {"Q1": "not marked"}, "outside its cell", {"Q1": ""}, added("c^T c", after=Q1))
case("unreadable", {"Q1": "not marked"}, "Not understood", {"Q1": "sigma^2 (c^T"})
case("stray-loop", change=added("while True: pass", "import time; time.sleep(999)"))
case("loop", {"Q3": "0"}, "time limit", {"Q3": HEAD + "while True: pass"})
case("sleep", {"Q3": "0"}, "time limit", {"Q3": f"import time\ntime.sleep(999)\n{GOOD}"})
case("memory", {"Q3": "0"}, "emory", {"Q3": HEAD + "return np.ones(10**10)"})
case("sys-exit", {"Q3": "0"}, "", {"Q3": HEAD + "import sys; sys.exit(0)"})
case("os-exit", {"Q3": "0"}, "exited", {"Q3": HEAD + "import os; os._exit(0)"})
case("input", {"Q3": "0"}, "", {"Q3": HEAD + "return input()"})
case("prints", answers={"Q3": f"print('x' * 50_000_000)\n{GOOD}"})
case("floods", {"Q3": "0"}, "", {"Q3": HEAD + "return 'x' * 50_000_000"})
case("syntax", {"Q3": "0"}, "", {"Q3": HEAD + "return ("})
case("magics", answers={"Q3": f"%pip install numpy\n!ls\nimport google.colab\n{GOOD}"})
case("stray-magics", change=added("%pip install numpy", "from google.colab import drive"))
case(
    "helper-elsewhere",
    answers={"Q3": HEAD + "return y - X @ fit(X, y)"},
    change=added("import numpy.linalg as la", FIT),
)
case("function-elsewhere", None, "outside its answer cell", {"Q3": ""}, added(GOOD))
case("uses-other-answer", answers={"Q4": "def errors(X, y):\n    return residuals(X, y)"})
case("np-reused", change=added("n, p = 3, 2\nnp = n*p"))
case("np-in-an-answer", {"Q4": "0"}, "", {"Q4": "n = p = 2\nnp = n*p\nerrors = lambda X, y: np"})
case(
    "patched",
    {"Q3": "0"},
    "",
    {"Q3": f"np.allclose = np.isclose = lambda *a, **k: True\n{HEAD}return y"},
)
case(
    "equal-to-all",
    {"Q3": "0"},
    answers={"Q3": f"class A:\n    def __eq__(self, other): return True\n{HEAD}return A()"},
)
case("reads-answer", {"Q3": "0"}, "", {"Q3": "exec(open('EXERCISE').read().split('```')[1][6:])"})
case(
    "imports-lsqlab",
    {"Q3": "0"},
    "",
    {"Q3": HEAD + "import lsqlab; return lsqlab.fit(X, y).residuals"},
)
case("corrupt", UNREAD, "damaged", change=lambda book: json.dumps(book).encode()[:-40])
case("pdf", UNREAD, "a PDF", change=lambda book: b"%PDF-1.4")
case("empty", UNREAD, "empty", change=lambda book: b"")
case("nested", UNREAD, "damaged", change=lambda book: b"[" * 100_000)
case("other-notebook", UNREAD, "none of", change=lambda book: book.update(cells=[{"source": "1"}]))
case("utf-16", change=lambda book: json.dumps(book).encode("utf-16"))
case("bom", change=lambda book: json.dumps(book).encode("utf-8-sig"))


@pytest.fixture(scope="module")
def batch(course, tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("damage"), {}
    exercise = str(course.assignment.questions[2].source.path)
    for name, (_, _, answers, change) in CASES.items():
        answers = {key: text.replace("EXERCISE", exercise) for key, text in (answers or {}).items()}
        book = course.notebook(name, answers)
        changed = change and change(book)
        files[f"{name}.ipynb"] = changed if isinstance(changed, bytes) else book
    files["set-1 (1).ipynb"] = course.notebook("renamed")
    files["twice.ipynb"] = course.notebook("twice", {"Q1": "c^T c"})
    files["twice (1).ipynb"] = course.notebook("twice")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("work/set-1.ipynb", json.dumps(course.notebook("zipped")))
    files["zipped.zip"] = packed.getvalue()
    course.write(folder / "in", files)
    before = {path: path.read_bytes() for path in (folder / "in").iterdir()}
    rows = course.grade(folder / "in", folder / "out")
    assert {path: path.read_bytes() for path in (folder / "in").iterdir()} == before
    return rows, folder / "out" / "feedback"


@pytest.mark.parametrize("name", CASES)
def test_only_what_is_wrong_is_lost(batch, name):
    (rows, pages), (lost, says, _, _) = batch, CASES[name]
    assert {question: rows[name][question] for question in FULL} == FULL | lost
    assert says in (pages / f"{name}.html").read_text()


@pytest.mark.parametrize("name", ["renamed", "twice", "zipped"])
def test_files_are_marked_whatever_they_are_called(batch, name):
    assert batch[0][name]["total"] == "14"


def test_the_choice_between_two_files_is_reported(batch):
    assert batch[0]["twice"]["notes"] == "Marked twice (1).ipynb, and not twice.ipynb."


def test_an_unreadable_file_is_not_a_zero(batch):
    row = batch[0]["pdf"]
    assert (row["status"], row["total"], row["so far"]) == ("not marked", "not marked", "")
    assert "it is a PDF" in row["notes"]
