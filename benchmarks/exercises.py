"""How fast answers to exercises are checked, beside the usual way of checking each kind.

Numbers and expressions are set beside math-verify. Code is set beside a fresh Jupyter kernel for
each answer, which is how notebook graders run it. Every answer differs, so that no cache helps.
"""

from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter

from _timing import once
from jupyter_client.manager import run_kernel
from math_verify import parse, verify

from lsqlab.exercises import Exercise, library, load
from lsqlab.exercises.auditing import audit

HEAD = "---\nformat: 1\ntitle: Benchmark\ndifficulty: routine\n{}\n---\nA question.\n"
MATRIX = r"\begin{pmatrix} 1 & 2 \\ 3 & %d \end{pmatrix}"
VARIANCE = r"\frac{%d \sigma^2}{7} (X^T X)^{-1}"
SLOPE = "def slope(x, y):\n    return np.cov(x, y)[0, 1] / np.var(x, ddof=%d)"
CALL = "slope(np.arange(9.0), np.arange(9.0) ** 2)"


def made(settings: str, sections: str) -> Exercise:
    with TemporaryDirectory() as folder:
        path = Path(folder, "benchmark.md")
        path.write_text(HEAD.format(settings) + sections, encoding="utf-8")
        return load(path).variant()


def in_kernel(code: str) -> None:
    with run_kernel(stderr=DEVNULL) as client:
        test = f"import numpy as np\n{code}\nassert np.isclose({CALL}, 8)"
        client.execute_interactive(test, output_hook=lambda message: None, timeout=60)


def by_math_verify(reference: str) -> Callable[[str], object]:
    gold = parse(f"${reference}$")
    return lambda answer: verify(gold, parse(f"${answer}$"))


def seconds(check: Callable[[str], object], answers: list[str]) -> float:
    return once(lambda: [*map(check, answers)]) / 1000


def main() -> None:
    matrix = made("kind: number", f"## Answer: {MATRIX % 7}")
    variance = made("kind: expression", f"## Answer: {VARIANCE % 7}")
    slope = made("kind: code\nfunction: slope", f"## Answer\n{SLOPE % 1}\n## Tests\n{CALL}  # a")
    jobs = [
        ("matrix", matrix, MATRIX, 50, "math-verify", by_math_verify(MATRIX % 7)),
        ("expression", variance, VARIANCE, 20, "math-verify", by_math_verify(VARIANCE % 7)),
        ("code", slope, SLOPE, 2, "a kernel each", in_kernel),
    ]
    print("| kind | answers | lsqlab | peer | its time | ratio |\n|---|--:|--:|---|--:|--:|")
    for kind, exercise, form, usual, name, peer in jobs:
        seconds(exercise.check, [form % 0]), seconds(peer, [form % 0])  # Load both first.
        for first, count in ((1, usual), (1 + usual, 10 * usual)):
            answers = [form % i for i in range(first, first + count)]
            ours, theirs = seconds(exercise.check, answers), seconds(peer, answers)
            times = f"{ours:.3f} s | {name} | {theirs:.3f} s"
            print(f"| {kind} | {count} | {times} | {theirs / ours:.1f}× |")
    start = perf_counter()
    checks = sum(report.checks for report in audit())
    print(
        f"\nThe audit of the library's {len(library())} exercises, over 50 variants, "
        f"makes {checks:,} checks in {perf_counter() - start:.1f} s."
    )


if __name__ == "__main__":
    main()
