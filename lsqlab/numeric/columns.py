"""Deciding whether a column holds numbers or labels, and refusing to guess when it is unclear."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from lsqlab.numeric import cells
from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import DataError, counted, listed
from lsqlab.numeric.factors import LOGICAL, Factor, label
from lsqlab.numeric.sources import Source

_MISSING_LABELS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"}
_PLAIN = re.compile(r"[-+\d.eE\n]*")


def read_column(source: Source, name: str, as_factor: bool = False) -> Array | Factor:
    """A column as floats or as a factor. With `as_factor`, text is not questioned."""
    values = source.values[source.names.index(name)]
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return Factor(values.cat.codes.to_numpy(np.intp), tuple(map(label, dtype.categories)))
    if dtype.kind == "b":
        return Factor(values.to_numpy(np.intp, na_value=-1), LOGICAL)
    if dtype.kind in "iu" and as_factor:
        return Factor.of(values)  # long identifiers would not survive as floats
    if dtype.kind in "fiu":
        return values.to_numpy(float, na_value=np.nan)
    if dtype.kind == "M":
        source.note_dates(name)
        values = values - pd.Timestamp(0, tz=values.dt.tz)
    elif dtype.kind == "m":
        source.note(f"{name} is counted in days.")
    if dtype.kind in "Mm":
        return (values / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    if dtype.kind == "c":
        raise DataError(f"column {name!r} holds complex numbers")
    codes, distinct = pd.factorize(values)
    texts = [repr(float(each)) if isinstance(each, float) else label(each) for each in distinct]
    typed = any(not isinstance(each, str) for each in distinct)
    return _from_text(source, name, codes, texts, as_factor, typed)


def _from_text(
    source: Source, name: str, codes: Array, texts: list[str], as_factor: bool, typed: bool
) -> Array | Factor:
    """Row i holds `texts[codes[i]]`. `typed` says that the values were not all text."""

    def spread(values: Any) -> Array:
        return np.append(values, np.nan)[codes]

    def first(among: list[int]) -> str:
        return f"{source.place(int(np.argmax(codes == among[0])))} has {texts[among[0]]!r}"

    if as_factor and source.sheet is None and not typed:
        return _labels(codes, texts)
    present = [i for i, text in enumerate(texts) if text.lower() not in cells.MISSING]
    written = [texts[i] for i in present]
    found = _numbers(source, name, written)
    words = [i for i, value in zip(present, found, strict=True) if value is None]
    values = np.full(len(texts), np.nan)
    if not words and (present or not {"-", "?", "."} & {*texts}):
        if source.sheet is None and not typed and present:
            source.note(f"{name} holds text, read as numbers; factor({name}) would make it labels.")
        if any(text.endswith("%") for text in written):
            _require_all_percentages(source, name, written)
        values[present] = found
        return spread(values)
    if as_factor:
        return _labels(codes, texts)

    insist = f"write factor({name if name.isidentifier() else f'`{name}`'}) if it holds labels"
    numbers = len(present) - len(words)
    if numbers and (numbers >= len(words) or np.isin(codes, words).mean() <= 0.5):
        raise DataError(
            f"column {name!r} holds numbers, but {first(words)}; "
            f"correct it, leave the cell empty if it is missing, or {insist}"
        )
    if (dates := cells.days(written, name)) is not None:
        source.note_dates(name)
        values[present] = dates
        return spread(values)
    if written and {text.upper() for text in written} <= {*LOGICAL}:
        return Factor(codes, tuple(text.upper() for text in texts)).with_levels(LOGICAL)

    factor = _labels(codes, texts)
    levels = factor.levels
    if len(levels) > 2 and len(levels) == np.count_nonzero(factor.codes >= 0):
        raise DataError(
            f"column {name!r} has different text in every row ({first(words)}); "
            f"take it out of the formula, or {insist}"
        )
    spellings: dict[str, list[str]] = {}
    for level in levels:
        spellings.setdefault(normalize("NFKC", level).lower().rstrip(".,;"), []).append(level)
    twins = [alike for alike in spellings.values() if len(alike) > 1]
    if twins:
        clash = f"column {name!r} has both {twins[0][0]!r} and {twins[0][1]!r}"
        if source.sheet is not None:
            raise DataError(f"{clash}; spell them alike, or {insist} that really differ")
        source.note(f"The {clash}, taken as different levels.")
    if any(re.match(r"[<>~≈$€£]?\s?[-+.]?\d", level) for level in levels):
        source.note(f"{name} is a factor with {counted(len(levels), 'level')}: {listed(levels)}.")
    return factor


def _labels(codes: Array, texts: list[str]) -> Factor:
    """A factor with its levels in alphabetical order, or in numerical order if all are numbers."""
    levels = sorted({*texts} - _MISSING_LABELS, key=lambda text: (text.lower(), text.swapcase()))
    if all(cells.number(level, ".") is not None for level in levels):
        levels.sort(key=lambda level: cells.number(level, ".") or 0)
    return Factor(codes, tuple(texts)).with_levels(levels)


def _require_all_percentages(source: Source, name: str, texts: list[str]) -> None:
    bare = [text for text in texts if not text.endswith("%") and text != "0"]
    if bare:
        raise DataError(f"column {name!r} has percentages, but also {bare[0]!r} with no % sign")
    source.note(f"{name} holds percentages, read as fractions: 50% is 0.5.")


def _numbers(source: Source, name: str, texts: list[str]) -> list[float | None]:
    """Each text as a number, or None, under the decimal mark that the column uses."""
    delimiter = source.sheet.delimiter if source.sheet else None
    joined = "\n".join(texts)
    # A workbook's or a frame's own numbers come with a point, whatever the text beside them has.
    trusts_point = "," not in joined and (
        delimiter is None or (delimiter != ";" and "," not in source.marks)
    )
    point = source.decimal or ("." if trusts_point else None)
    if (point == "." or (trusts_point and delimiter is None)) and _PLAIN.fullmatch(joined):
        try:
            return [*map(float, texts)]
        except ValueError:
            pass  # something like 1-2, for the full reader to point at
    if point:
        return [cells.number(text, point) for text in texts]

    readings = {mark: [cells.number(text, mark) for text in texts] for mark in ".,"}
    faults = {mark: values.count(None) for mark, values in readings.items()}
    if faults["."] != faults[","] or faults["."] or readings["."] == readings[","]:
        return readings[min(faults, key=faults.__getitem__)]
    if source.marks == {"."} or (source.marks == {","} and (delimiter != "," or "," in joined)):
        return readings[next(iter(source.marks))]
    text, one, other = next(
        each for each in zip(texts, *readings.values(), strict=True) if each[1] != each[2]
    )
    raise DataError(
        f"in column {name!r}, {text!r} could be {one:g} or {other:g}; "
        "name the decimal mark, as in --decimal . or decimal=','"
    )
