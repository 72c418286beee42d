"""Checking a solution sheet, beside math-verify.

math-verify reads no documents, so it is handed the two sides of each equation, already cut out.
Each copy of the equations has a factor of its own, so that neither tool meets one twice.
"""

import logging
import tempfile
from pathlib import Path
from time import process_time

from math_verify import parse, verify

from lsqlab.documents import verify_file

EQUATIONS = [
    (r"(y - X\beta)^T (y - X\beta)", r"y^T y - 2\beta^T X^T y + \beta^T X^T X \beta", True),
    (r"\hat\beta", r"(X^T X)^{-1} X^T y", True),
    (r"(I - H)(I - H)", r"I - H", True),
    (r"X^T X \hat\beta", r"X^T y", True),
    (r"\operatorname{tr}(H)", r"p + 1", True),
    (r"\operatorname{Var}(\hat\beta)", r"\sigma^2 (X^T X)^{-1}", True),
    (r"E(D)", r"\sigma^2 (n - p - 1)", True),
    (r"(X^T X + \lambda I)^{-1} X^T", r"X^T (X X^T + \lambda I)^{-1}", True),
    (r"\operatorname{Var}(e)", r"\sigma^2 H", False),
    (r"e^T e", r"y^T y + \hat\beta^T X^T y", False),
]
Equation = tuple[str, str, bool]


def copies(factors: range) -> list[Equation]:
    return [(f"{m}({a})", f"{m}({b})", true) for m in factors for a, b, true in EQUATIONS]


def ours(equations: list[Equation]) -> list[bool]:
    step = "It follows that\n\\begin{{align*}}\n  {} &= {}.\n\\end{{align*}}\n\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet.tex")
        path.write_text("".join(step.format(left, right) for left, right, _ in equations))
        return [claim.status == "correct" for claim in verify_file(path)]


def peer(equations: list[Equation]) -> list[bool]:
    return [verify(parse(f"${left}$"), parse(f"${right}$")) for left, right, _ in equations]


def main() -> None:
    logging.disable()
    print("| equations | checker | CPU seconds | right verdicts |\n|---|---|---|---|")
    for check in (ours, peer):
        check(copies(range(2, 3)))
    for equations in (copies(range(3, 8)), copies(range(8, 58))):
        for name, check in (("lsqlab verify", ours), ("math-verify", peer)):
            start = process_time()
            verdicts = check(equations)
            seconds = process_time() - start
            right = sum(said == true for said, (*_, true) in zip(verdicts, equations, strict=True))
            print(f"| {len(equations)} | {name} | {seconds:.2f} | {right} |", flush=True)


if __name__ == "__main__":
    main()
