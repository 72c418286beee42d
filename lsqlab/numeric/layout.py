"""What the rows and columns of a fit stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lsqlab.numeric.arrays import Array

if TYPE_CHECKING:
    from lsqlab.numeric.design import Design


@dataclass(frozen=True)
class Layout:
    """A fit from arrays has at most its column names. A fit from a formula has all of this."""

    names: Sequence[str] | None = None
    design: "Design | None" = None
    labels: Any = None  # of the rows that were used
    offset: Array | None = None  # the part of the mean that has no coefficient
    response: Array | None = None  # y itself, where the fit is of y less an offset
    weights: str | None = None  # as the user named them
    dropped: int = 0  # rows with missing values
    notes: tuple[str, ...] = ()
