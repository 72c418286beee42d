import pytest

BODY = "## Wrong: one\nNot one.\n## Answer: two\n## Wrong: three\nNot three.\n## Answer: four"


@pytest.mark.parametrize(
    ("answer", "status", "advice"),
    [
        *[(text, "correct", "") for text in ("B, D", "d b", "(b) and (d)", "BD", "Ｂ，Ｄ.")],
        ("B", "incomplete", ""),
        ("A, B, D", "incorrect", "Not one."),
        ("A B C D", "incorrect", "Not one.\n\nNot three."),
        ("three", "incorrect", "Not three."),
        *[(text, "invalid", "") for text in ("E", "not B, D", "2, 4", "bad", "?")],
    ],
)
def test_choosing_several(made, answer, status, advice):
    (found,) = made("kind: choice\norder: written", BODY).variant().check(answer).parts
    assert (found.status, found.advice) == (status, advice)


def test_naming_every_option_earns_nothing_and_tells_nothing(sample):
    (found,) = sample("unbiased-needs").check("A, B, C").parts
    assert (found.status, found.credit, found.advice) == ("incorrect", 0, "")


def test_the_order_of_options_does_not_depend_on_which_is_right(made):
    first = made("kind: choice", "## Answer: p\n## Wrong: q\nNo.\n## Wrong: r\nNo.").variant()
    second = made("kind: choice", "## Answer: r\n## Wrong: p\nNo.\n## Wrong: q\nNo.").variant()
    assert first.solution != second.solution
    assert first.statement_only().to_dict() == second.statement_only().to_dict()


def test_free_text_goes_to_a_person(made):
    exercise = made("kind: text", "## Answer: It projects.").variant()
    result = exercise.check("It rotates.")
    assert (result.status, result.marks, result.needs_review) == ("incomplete", 0, True)
    assert not exercise.check(" ").needs_review
    assert exercise.check(exercise.solution).status == "correct"
