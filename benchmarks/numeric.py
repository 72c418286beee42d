"""Regression beside NumPy, SciPy and statsmodels: ``python benchmarks/numeric.py``.

Each figure is the best of a few runs. BLAS is pinned to one thread and then to two, each in a
process of its own, because the number of threads is fixed when NumPy loads.
"""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import scipy.linalg
import statsmodels.api as sm
import statsmodels.formula.api as smf
from _timing import beside, best, heading, python, row
from analysis import table

from lsqlab.numeric import datasets, fit, lm
from lsqlab.numeric.accuracy import conditioned_problem

SCRIPT = """
import sys, pandas, statsmodels.formula.api as smf
print(smf.ols("distance ~ speed", pandas.read_csv(sys.argv[1])).fit().summary())
"""


def uncentred(n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    X = random.standard_normal((n, k))
    X += random.uniform(10, 100, k)
    X[:, 0] = 1
    return X, X @ random.standard_normal(k) + random.standard_normal(n)


def compare_arrays(name: str, X: np.ndarray, y: np.ndarray) -> None:
    ours = best(lambda: fit(X, y).se)
    peers = (
        lambda: np.linalg.lstsq(X, y),
        lambda: scipy.linalg.lstsq(X, y, lapack_driver="gelsy"),
        lambda: sm.OLS(y, X).fit().bse,
    )
    row(name, ours, *(beside(ours, best(peer, 0.3)) for peer in peers), best(lambda: X.T @ X, 0.1))


def arrays(threads: str) -> None:
    heading(
        f"A fit with standard errors, in ms; BLAS threads: {threads}.",
        *("size", "lsqlab", "numpy lstsq", "scipy gelsy", "statsmodels", "XᵀX alone"),
    )
    for n, k in ((1000, 10), (10_000, 10), (10**5, 50), (10**6, 20), (5000, 1000)):
        compare_arrays(f"{n} × {k}", *uncentred(n, k))
    compare_arrays("100000 × 50, κ = 10¹⁰", *conditioned_problem(10**5, 50, 1e10, noise=1e-3))


def compare_formulas(n: int) -> None:
    data = table(n)
    formula = "y ~ a + b + I(c**2) + g"
    ours = best(lambda: str(lm(formula, data).summary()))
    theirs = best(lambda: str(smf.ols(formula, data).fit().summary()))
    row(f"formula to summary, {n} rows", ours, beside(ours, theirs))


def formulas() -> None:
    heading("From a formula, in ms.", "task", "lsqlab", "statsmodels")
    for n in (50, 500, 10**6):
        compare_formulas(n)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cars.csv")
        datasets.load("cars").to_csv(path, index=False)
        ours = best(python("-m", "lsqlab", "fit", path, "distance ~ speed"), 2.5)
        theirs = best(python("-c", SCRIPT, path), 2.5)
        row("the whole `lsqlab fit` process", ours, beside(ours, theirs))


def scale(n: int) -> None:
    X, y = uncentred(n, 10)
    milliseconds = best(lambda: fit(X, y).se)
    tracemalloc.start()
    fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(n, milliseconds, 1e6 * milliseconds / n, f"{peak / X.nbytes:.0%}")


def measure(threads: str) -> None:
    arrays(threads)
    if threads == "1":
        formulas()
        heading("Tall fits with 10 columns.", "rows", "ms", "ns a row", "extra memory, against X")
        for n in (10**5, 10**6, 10**7):
            scale(n)


def main() -> None:
    for threads in "12":
        pinned = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), threads)
        command = [sys.executable, "-W", "ignore", __file__, threads]
        subprocess.run(command, env=os.environ | pinned, check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
