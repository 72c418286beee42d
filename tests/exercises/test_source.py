import pytest

from lsqlab import LsqlabError
from lsqlab.exercises import ExerciseError, exercise, load, load_folder


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("fitted-variance", "format: 1", "format: 2", "reads format 1"),
        ("fitted-variance", "kind: expression", "kind: expresion", "mean 'expression'"),
        ("fitted-variance", "marks: 2", "mark: 2", "mean 'marks'"),
        ("fitted-variance", "marks: 2", "marks: two", "above 0"),
        ("fitted-variance", "marks: 2", "marks: -1", "above 0"),
        ("fitted-variance", "marks: 2", "marks 2", "name: value"),
        ("fitted-variance", "marks: 2", "kind: number", "set twice"),
        ("fitted-variance", "marks: 2", "round: exact", "no setting 'round'"),
        ("fitted-variance", "## Hint: Write", "## Hints: Write", "mean 'hint'"),
        ("fitted-variance", "## Hint: Write", "## Answer: Write", "already a section"),
        ("fitted-variance", "## Answer: sigma^2 H", "## Answer:   ", "is empty"),
        ("fitted-variance", "## Hint: Write", "## Wrong: H ", "needs feedback"),
        ("fitted-variance", "## Solution", "```", "never closed"),
        ("fitted-variance", "because $H$", "because {{a}}", "no variable 'a'"),
        ("slope-by-hand", "2 decimals", "2 places", "3 decimals"),
        ("slope-by-hand", "y: 4 of 1..9", "y: 4 from 1..9", "is drawn as"),
        ("slope-by-hand", "y: 4 of 1..9", "y: 4 of 1..3, distinct", "too few"),
        ("slope-by-hand", "y: 4 of 1..9", "x: 4 of 1..9", "already a variable"),
        ("slope-by-hand", "G := X^T X", "G := X^T (X", ""),
        ("slope-by-hand", "G := X^T X", "G := [n - p n; p n - 1]", "product or a new entry"),
        ("slope-by-hand", "Answer: (X^T X)^-1 X^T y", "Answer: [n - p n; p n - 1]", "new entry"),
        ("fitted-variance", "forbid: Var, Cov", "forbid: Varr, Cov", "nothing called 'Varr'"),
        ("slope-by-hand", "G := X^T X", "G := entry(X)", "entry: missing"),
        ("slope-by-hand", "G := X^T X", "require total(y) < 0", "No draw was usable"),
        ("slope-by-hand", "{{x, y | table}}", "{{x, y | tabel}}", "mean 'table'"),
        ("residual-maker", "M := I - H", "M := I - J7", ""),
        ("residual-maker", "# Part b", "# Part d", "should be '# Part b'"),
        ("leverage-one", "4 -- there", "4 - there", "what it means"),
        (
            "unbiased-needs",
            "Wrong: The errors are normal",
            "Wrong: The errors have mean zero",
            "same",
        ),
        ("stopping-distance", 'load("cars")).coef', 'load("cars")).cof', "AttributeError"),
        ("write-residuals", "[0.5, -1, 0.5]", "[0.5, 1, 0.5]", "AssertionError"),
        ("write-residuals", "0.7])  # a perfect fit", "0.75])", "names the test"),
        ("write-residuals", "    Q, _ = np.linalg.qr(X)", "    Q, _ = np.linalg.rq(X)", "rq"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(texts, edited, name, old, new, words):
    path = edited(name, old, new)
    with pytest.raises(ExerciseError) as caught:
        load(path).variant()
    line = texts[name].partition(old)[0].count("\n") + 1
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert words in caught.value.reason


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("## Solution", "### Solution").replace("## Answer", "# Answer"),
        lambda text: text.replace("## Hint:", "## Hint 1:"),
        lambda text: "\n\n" + text.replace("\n", "  \n"),
        lambda text: text.replace("## Answer", "## ANSWER").replace(
            "kind: choice", "Kind : Choice"
        ),
        lambda text: text.replace("What unbiasedness needs", '"What unbiasedness needs"').rstrip(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(texts, sample, tmp_path, resave):
    path = tmp_path / "unbiased-needs.md"
    path.write_bytes(resave(texts["unbiased-needs"]).encode())
    assert exercise(path) == sample("unbiased-needs")


def test_settings_are_raw_text(edited):
    title = r"Var(e): 0.10 \beta # no comment"
    assert load(edited("unbiased-needs", "What unbiasedness needs", title)).title == title


def test_other_encodings_and_huge_files_are_refused(tmp_path):
    path = tmp_path / "odd.md"
    path.write_bytes("---\ntitle: é\n".encode("latin-1"))
    with pytest.raises(ExerciseError, match=r"odd.md:2: .*UTF-8"):
        load(path)
    path.write_bytes(b" " * 2**21)
    with pytest.raises(ExerciseError, match="at most 1 MB"):
        load(path)


def test_the_revision_follows_the_question_only(sample, edited):
    revision = sample("slope-by-hand").revision
    assert load(edited("slope-by-hand", "Here", "Now")).revision == revision
    assert load(edited("slope-by-hand", "1..9", "1..8")).revision != revision
    assert load(edited("slope-by-hand", "Fit", "Do not fit")).revision != revision


def test_an_unknown_id_gets_a_suggestion(samples):
    with pytest.raises(LsqlabError, match="Did you mean leverage-one"):
        exercise("leverage-1", folder=samples)


def test_a_folder_is_listed_from_easy_to_hard(samples):
    difficulties = [source.difficulty for source in load_folder(samples)]
    assert difficulties == ["routine"] * 4 + ["standard"] * 4


@pytest.mark.parametrize(
    ("forbid", "model", "answer"),
    [
        ("Variance", "sigma^2 H", "Var(yhat)"),
        ("Trace", "p + 1", "tr(H)"),
        ("1_n", "n", "1_n' 1_n"),
        (r"\hat\beta", "H y", "X betahat"),
        ("derivative", "2 e", "dD/dy"),
    ],
)
def test_any_spelling_of_a_name_forbids_it(made, forbid, model, answer):
    question = made(f"kind: expression\nforbid: {forbid}", f"## Answer: {model}").variant()
    assert [question.check(text).status for text in (model, answer)] == ["correct", "incomplete"]
