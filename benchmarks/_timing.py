"""What the benchmarks share: a stopwatch, and Markdown tables."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def best(work: Callable[[], object], budget: float = 0.5, runs: int = 2) -> float:
    """The least time in milliseconds, over at least `runs` runs that fill the budget in seconds."""
    times: list[float] = []
    while len(times) < runs or sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def once(work: Callable[[], object]) -> float:
    """The milliseconds of a single run, for work that is long or that a cache would shorten."""
    return best(work, 0, 1)


def python(*arguments: object, folder: Path | None = None) -> Callable[[], object]:
    """The work of running a new Python with these arguments."""
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, cwd=folder, input=b"", check=True, capture_output=True)


def row(*cells: object) -> None:
    shown = (_figure(cell) if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def heading(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    row(*["---"] * len(cells))


def beside(ours: float, theirs: float) -> str:
    return f"{_figure(theirs)} ({theirs / ours:.1f}×)"


def _figure(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"
