"""A matrix of rational numbers, held as whole numbers over one denominator."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm
from operator import mul

Number = int | float | str | Decimal | Fraction


class Matrix:
    """A rational matrix, never changed once made. A vector is a column and a scalar is 1×1.

    `numerators` run row by row. They and the positive `denominator` are kept in lowest terms, so
    equal matrices have equal parts, and a product costs one reduction instead of one an entry.

    >>> A = Matrix.of([[1, "1/2"], [0, "0.25"]])
    >>> print(A @ A.T - Matrix.identity(2) * 2)
    [-3/4 1/8; 1/8 -31/16]
    """

    __slots__ = ("denominator", "height", "numerators", "width")

    def __init__(
        self, height: int, width: int, numerators: Sequence[int], denominator: int = 1
    ) -> None:
        if denominator != 1:
            if denominator == 0:
                raise ZeroDivisionError("a matrix cannot be divided by zero")
            common = gcd(denominator, *numerators) * (1 if denominator > 0 else -1)
            if common != 1:
                numerators, denominator = [x // common for x in numerators], denominator // common
        self.height, self.width = height, width
        self.numerators, self.denominator = tuple(numerators), denominator

    @staticmethod
    def of(rows: Iterable[Iterable[Number]]) -> "Matrix":
        """The matrix with these rows. A float means its exact binary value."""
        table = [[Fraction(x) for x in row] for row in rows]
        width = len(table[0]) if table else 0
        if any(len(row) != width for row in table):
            raise ValueError("the rows of a matrix must be equally long")
        parts = [(int(x.numerator), int(x.denominator)) for row in table for x in row]
        common = lcm(*(below for _, below in parts))
        return Matrix(len(table), width, [x * (common // below) for x, below in parts], common)

    @staticmethod
    def column(entries: Iterable[Number]) -> "Matrix":
        """The column with these entries."""
        return Matrix.of([entries]).T

    @staticmethod
    def scalar(x: int | Fraction) -> "Matrix":
        """The 1×1 matrix that holds `x`."""
        return Matrix(1, 1, (x.numerator,), x.denominator)

    @staticmethod
    def identity(size: int) -> "Matrix":
        """The identity matrix."""
        numerators = [0] * (size * size)
        numerators[:: size + 1] = [1] * size
        return Matrix(size, size, numerators)

    @staticmethod
    def filled(height: int, width: int, x: int = 0) -> "Matrix":
        """The matrix whose every entry is `x`."""
        return Matrix(height, width, (x,) * (height * width))

    @staticmethod
    def unit(size: int, place: int) -> "Matrix":
        """The column of the identity at `place`, counting from 0."""
        return Matrix(size, 1, [int(i == place) for i in range(size)])

    @staticmethod
    def block(rows: Sequence[Sequence["Matrix"]]) -> "Matrix":
        """The partitioned matrix with these rows of blocks."""
        common = lcm(*(cell.denominator for cells in rows for cell in cells))
        width = sum(cell.width for cell in rows[0])
        numerators: list[int] = []
        for cells in rows:
            if len({c.height for c in cells}) > 1 or sum(c.width for c in cells) != width:
                raise ValueError("the blocks of a matrix must line up")
            for i in range(cells[0].height):
                for cell in cells:
                    factor = common // cell.denominator
                    numerators += [x * factor for x in cell.whole_row(i)]
        return Matrix(sum(cells[0].height for cells in rows), width, numerators, common)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.height, self.width

    @property
    def rows(self) -> tuple[tuple[Fraction, ...], ...]:
        """The entries, as a tuple of rows."""
        return tuple(
            tuple(Fraction(x, self.denominator) for x in self.whole_row(i))
            for i in range(self.height)
        )

    @property
    def entries(self) -> tuple[Fraction, ...]:
        """The entries, row after row."""
        return tuple(Fraction(x, self.denominator) for x in self.numerators)

    @property
    def T(self) -> "Matrix":
        """The transpose."""
        flat, width = self.numerators, self.width
        if width > 1 and self.height > 1:
            flat = tuple([x for j in range(width) for x in flat[j::width]])
        return Matrix(width, self.height, flat, self.denominator)

    def whole_row(self, i: int) -> tuple[int, ...]:
        """The numerators of row `i`."""
        return self.numerators[i * self.width : (i + 1) * self.width]

    def take(self, rows: Sequence[int] | None, columns: Sequence[int] | None = None) -> "Matrix":
        """The matrix of these rows and columns, counting from 0. None means all."""
        rows = range(self.height) if rows is None else rows
        columns = range(self.width) if columns is None else columns
        flat = [self.numerators[i * self.width + j] for i in rows for j in columns]
        return Matrix(len(rows), len(columns), flat, self.denominator)

    def reshaped(self, height: int, width: int) -> "Matrix":
        """The same entries, row after row, in another shape."""
        self._need(height * width == len(self.numerators), f"be made {height}×{width}")
        return Matrix(height, width, self.numerators, self.denominator)

    def diagonal(self) -> "Matrix":
        """The diagonal of a square matrix, as a column."""
        self._need(self.height == self.width, "have a diagonal")
        return Matrix(self.height, 1, self.numerators[:: self.width + 1], self.denominator)

    def as_diagonal(self) -> "Matrix":
        """The diagonal matrix that holds these entries."""
        size = len(self.numerators)
        numerators = [0] * (size * size)
        numerators[:: size + 1] = self.numerators
        return Matrix(size, size, numerators, self.denominator)

    def total(self) -> Fraction:
        """The sum of all entries."""
        return Fraction(sum(self.numerators), self.denominator)

    def trace(self) -> Fraction:
        """The sum of the diagonal."""
        return self.diagonal().total()

    def entrywise(self, other: "Matrix") -> "Matrix":
        """The entrywise product."""
        self._need(self.shape == other.shape, "be multiplied entrywise by", other)
        flat = list(map(mul, self.numerators, other.numerators))
        return Matrix(self.height, self.width, flat, self.denominator * other.denominator)

    def is_zero(self) -> bool:
        """Whether every entry is 0."""
        return not any(self.numerators)

    def __getitem__(self, place: tuple[int, int]) -> Fraction:
        i, j = place
        return Fraction(self.whole_row(range(self.height)[i])[j], self.denominator)

    def __add__(self, other: "Matrix") -> "Matrix":
        return self._plus(other, 1)

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self._plus(other, -1)

    def __neg__(self) -> "Matrix":
        return self.scaled(-1)

    def __mul__(self, x: int | Fraction) -> "Matrix":
        return self.scaled(x.numerator, x.denominator)

    __rmul__ = __mul__

    def __truediv__(self, x: int | Fraction) -> "Matrix":
        return self.scaled(x.denominator, x.numerator)

    def scaled(self, above: int, below: int = 1) -> "Matrix":
        """This matrix times above/below."""
        flat = [x * above for x in self.numerators]
        return Matrix(self.height, self.width, flat, self.denominator * below)

    def __matmul__(self, other: "Matrix") -> "Matrix":
        inner, width = self.width, other.width
        self._need(inner == other.height, "be multiplied by", other)
        rows = [self.numerators[i * inner : (i + 1) * inner] for i in range(self.height)]
        columns = [other.numerators[j::width] for j in range(width)]
        flat = [sum(map(mul, row, column)) for row in rows for column in columns]
        return Matrix(self.height, width, flat, self.denominator * other.denominator)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Matrix)
            and self.numerators == other.numerators
            and self.denominator == other.denominator
            and self.shape == other.shape
        )

    def __hash__(self) -> int:
        return hash((self.width, self.numerators, self.denominator))

    def __str__(self) -> str:
        return f"[{'; '.join(' '.join(map(str, row)) for row in self.rows)}]"

    def __repr__(self) -> str:
        return f"Matrix{self}"

    def _plus(self, other: "Matrix", sign: int) -> "Matrix":
        self._need(self.height == other.height and self.width == other.width, "be added to", other)
        common = lcm(self.denominator, other.denominator)
        a, b = common // self.denominator, sign * common // other.denominator
        flat = [a * x + b * y for x, y in zip(self.numerators, other.numerators, strict=True)]
        return Matrix(self.height, self.width, flat, common)

    def _need(self, holds: bool, action: str, other: "Matrix | None" = None) -> None:
        if not holds:
            rest = "" if other is None else f" a {other.height}×{other.width} matrix"
            raise ValueError(f"a {self.height}×{self.width} matrix cannot {action}{rest}")
