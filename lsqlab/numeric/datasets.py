"""Classic data sets, shipped with the package.

>>> load("cars").shape
(50, 2)
"""

from __future__ import annotations

import csv
import tomllib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import DataError, unknown
from lsqlab.numeric.tables import Table

if TYPE_CHECKING:
    import pandas as pd


def _text(file: str) -> str:
    return (files("lsqlab.numeric") / "data" / file).read_text(encoding="utf-8")


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(_text("catalogue.toml"))


def _entry(name: str) -> dict[str, Any]:
    if name not in _catalogue():
        raise DataError(unknown("data set", name, names()))
    return _catalogue()[name]


def names() -> list[str]:
    """The name of every data set."""
    return list(_catalogue())


def arrays(name: str) -> dict[str, Array]:
    """A data set as an array for each column. Needs only NumPy."""
    _entry(name)
    header, *rows = csv.reader(_text(f"{name}.csv").splitlines())
    columns = {}
    for heading, cells in zip(header, zip(*rows, strict=True), strict=True):
        words = any(cell[:1].isalpha() for cell in cells)
        columns[heading] = np.array(cells if words else [float(cell or "nan") for cell in cells])
    return columns


def load(name: str) -> pd.DataFrame:
    """A data set as a new data frame."""
    import pandas as pd

    entry = _entry(name)
    frame = pd.DataFrame(arrays(name))
    for column in frame.select_dtypes(float):
        if (frame[column] % 1 == 0).all():
            frame[column] = frame[column].astype(np.int64)
    for column, levels in entry.get("levels", {}).items():
        frame[column] = pd.Categorical(frame[column], levels)
    return frame.set_index(entry["label"]) if "label" in entry else frame


def describe(name: str) -> Table:
    """What a data set records, the meaning and unit of each column, and its source."""
    entry = _entry(name)
    footer = f"Source: {entry['source']}", f"Figures taken from {entry['copy']}."
    meanings = {"meaning": list(entry["columns"].values())}
    return Table(entry["title"], tuple(entry["columns"]), meanings, footer, prose=True)
