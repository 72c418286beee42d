"""The commands, notebook display and SymPy derivations: ``python benchmarks/interfaces.py``."""

import shutil
import tempfile
from pathlib import Path

from _timing import best, heading, once, python, row
from IPython.core.formatters import DisplayFormatter

from lsqlab import symbolic
from lsqlab.exercises import find, library
from lsqlab.numeric import datasets

TEN = ["normal-equations", *(source.id for source in library(5)[:9])]
COMMANDS = {
    "fit": ("fit 1.csv distance~speed", "fit 10.csv distance~speed", "50 rows"),
    "fit, a workbook": ("fit 1.xlsx distance~speed", "fit 10.xlsx distance~speed", "50 rows"),
    "fit --plot": (*(f"fit {n}.csv distance~speed --plot a.png" for n in (1, 10)), "50 rows"),
    "check": (*(f"check normal-equations {n}.txt" for n in (1, 10)), "the model answer"),
    "exercises": ("exercises 1", "exercises 10", "1 exercise"),
    "audit": ("audit 1", "audit 10", "1 exercise"),
    "verify": ("verify 1.md", "verify 10.md", "10 equations"),
    "assign": ("assign 1.yml --out r1", "assign 10.yml --out r10", "1 question"),
}


def lay_out(folder: Path, n: int) -> None:
    """The commands' files, at n times the usual size."""
    cars = datasets.load("cars").sample(50 * n, replace=True, random_state=0)
    cars.to_csv(folder / f"{n}.csv", index=False)
    cars.to_excel(folder / f"{n}.xlsx", index=False)
    (folder / str(n)).mkdir()
    for name in TEN[:n]:
        shutil.copy(find(name).path, folder / str(n))
    texts = {
        "txt": f"{find('normal-equations').variant().solution}\n" * n,
        "md": "".join(f"$${i} H X = {i} X$$\n\n" for i in range(2, 2 + 10 * n)),
        "yml": f"format: 1\nquestions: [{', '.join(f'{name}: 1' for name in TEN[:n])}]",
    }
    for ending, text in texts.items():
        (folder / f"{n}.{ending}").write_text(text, encoding="utf-8")


def commands() -> None:
    heading("A whole process, in ms.", "command", "usual size", "ms", "at ten times the size")
    row("Python alone", "", best(python("-c", "")), "")
    row("--help", "", best(python("-m", "lsqlab", "--help")), "")
    with tempfile.TemporaryDirectory() as name:
        lay_out(folder := Path(name), 1)
        lay_out(folder, 10)
        for title, (*lines, size) in COMMANDS.items():
            runs = [python("-m", "lsqlab", *line.split(), folder=folder) for line in lines]
            row(title, size, *map(best, runs))


def shown(things: list[object]) -> float:
    """The milliseconds that IPython takes to make every form in which a notebook shows these."""
    formatter = DisplayFormatter()
    return once(lambda: [formatter.format(thing) for thing in things])


def display() -> None:
    heading("Display in a notebook, in ms.", "of", "10 exercises", "100 exercises")
    exercises = [source.variant() for source in library() if "code" not in source.kinds][:111]
    for title, things in {
        "the question": exercises,
        "the solution": [each.solution for each in exercises],
        "the feedback": [each.check(each.solution) for each in exercises],
    }.items():
        shown(things[:1])
        row(title, shown(things[1:11]), shown(things[11:]))


def derivations() -> None:
    heading("SymPy derivations: worked, verified and typeset, in ms.", "derivation", "ms")
    row(
        "the first, in a new process",
        best(python("-c", "import lsqlab; print(lsqlab.symbolic.minimum())")),
    )
    works = {name: getattr(symbolic, name) for name in symbolic.__all__ if name.islower()}
    times = {name: once(lambda work=work: shown([work()])) for name, work in works.items()}
    ordered = sorted(times, key=times.__getitem__)
    row(f"the median of {len(times)}", times[ordered[len(ordered) // 2]])
    row(f"the slowest, {ordered[-1]}", times[ordered[-1]])
    row("all of them", sum(times.values()))
    for n in (3, 10):  # A design may have at most 10 rows.
        design = [[1, i * i] for i in range(n)]
        row(f"H for {n} rows of numbers", once(lambda d=design: shown([symbolic.hat_matrix(d)])))


def main() -> None:
    commands()
    display()
    derivations()


if __name__ == "__main__":
    main()
