"""The checker beside math-verify, and derivations by length: ``python benchmarks/algebra.py``.

Each answer is timed once, the first time that either checker sees it, with the proof included.
"""

import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from _timing import best, python
from math_verify import parse, verify

import lsqlab

DATA = Path(__file__).resolve().parents[1] / "tests" / "algebra" / "data"


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    """Milliseconds, and the result."""
    start = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - start), result


def ours(answer: str, reference: str) -> bool:
    return lsqlab.compare(answer, reference).status == "correct"


def peer(answer: str, reference: str) -> bool:
    return verify(parse(f"${reference}$"), parse(f"${answer.strip('$')}$"))


def answers() -> None:
    lines = [
        line for f in sorted(DATA.glob("answers*.jsonl")) for line in f.read_bytes().splitlines()
    ]
    rows = [json.loads(line) for line in lines]
    print(f"| {len(rows)} answers | right | wrong ones accepted | median ms | slowest ms |")
    print("|---|---|---|---|---|")
    for name, check in (("lsqlab", ours), ("math-verify", peer)):
        check("1 + 1", "2")
        times, accepted = zip(
            *(timed(check, r["answer"], r["reference"]) for r in rows), strict=True
        )
        pairs = [
            (yes, row["verdict"] == "correct") for yes, row in zip(accepted, rows, strict=True)
        ]
        right = sum(yes == wanted for yes, wanted in pairs) / len(rows)
        lenient = sum(yes and not wanted for yes, wanted in pairs)
        print(f"| {name} | {right:.1%} | {lenient} | {median(times):.2f} | {max(times):.0f} |")


def derivations() -> None:
    print("\n| derivation | ms | ms a line |\n|---|---|---|")
    exercise = lsqlab.exercise("estimator-distribution")
    exercise.check(exercise.solution)
    for count in (3, 30, 300):
        lines = [f"= {i} (X'X)^-1 X' E(Y) - {i - 1} (X'X)^-1 X'X beta" for i in range(2, count)]
        text = "\n".join(["E(betahat) = (X'X)^-1 X' E(Y)", *lines, "= beta"])
        spent, _ = timed(exercise.check, text, "a")
        print(f"| {count} lines, marked | {spent:.1f} | {spent / count:.2f} |")


def start_up() -> None:
    print("\n| a new process, to its first verdict | ms |\n|---|---|")
    scripts = {
        "lsqlab": "import lsqlab; lsqlab.compare('k', 'p + 1')",
        "math-verify": "from math_verify import parse, verify; verify(parse('k'), parse('p+1'))",
    }
    for name, script in scripts.items():
        print(f"| {name} | {best(python('-c', script), runs=3):.0f} |")


def main() -> None:
    answers()
    derivations()
    start_up()


if __name__ == "__main__":
    main()
