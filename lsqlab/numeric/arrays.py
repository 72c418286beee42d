"""Turning what a user passes into arrays of real numbers, or saying why that cannot be done."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsqlab.numeric.errors import DataError

Array = NDArray[Any]

EPS = float(np.finfo(float).eps)
LARGE = 2**17  # entries of X, above which a further pass over the data takes noticeable time


def real(values: Any, name: str) -> Array:
    """`values` as an array of real numbers. One that already is such an array is not copied."""
    try:
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        array = np.asarray(values)
        if array.dtype.kind in "OUS":
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(f"{name} is not a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "fiub":
        raise DataError(f"{name} must hold real numbers, not {array.dtype}")
    return array.astype(float) if array.itemsize > 8 else array


def vector(values: Any, name: str, n: int) -> Array:
    """`values` as n floats, one for each row of X."""
    array = real(values, name).astype(float, copy=False)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise DataError(f"{name} must be a vector, but has shape {array.shape}")
    if len(array) != n:
        raise DataError(f"X has {n} rows but {name} has {len(array)} values")
    return array


def problem(X: Any, y: Any) -> tuple[Array, Array]:
    """X as a matrix and y as a vector to match it. A vector X is one column."""
    X = real(X, "X")
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2:
        raise DataError(f"X must be a matrix, but has shape {X.shape}")
    if X.size == 0:
        raise DataError(f"X is empty: it has {X.shape[0]} rows and {X.shape[1]} columns")
    return X, vector(y, "y", len(X))


def require_finite(array: Array, name: str) -> None:
    """Refuse NaN and infinity, pointing at the first."""
    if array.size and not np.isfinite([array.min(), array.max()]).all():
        place = np.argwhere(~np.isfinite(array))[0]
        what = "NaN (a missing value)" if np.isnan(array[tuple(place)]) else "infinite"
        raise DataError(f"{name}[{', '.join(map(str, place))}] is {what}; mend or drop that row")


def blocks(n: int, k: int, entries: int = 2**15) -> Iterator[slice]:
    """Runs of rows of an n × k matrix, short enough to stay in the processor's cache."""
    step = max(entries // max(k, 1), 2 * k, 256)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def lengths(A: Array) -> Array:
    """The length of each row of A, even where the squares would overflow."""
    size = np.abs(A).max(axis=1, initial=1e-300)
    scaled = A / size[:, None]
    return size * np.sqrt((scaled * scaled).sum(axis=1))


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom, but NaN (undefined) wherever bottom is not positive."""
    return top / np.where(np.greater(bottom, 0), bottom, np.nan)
