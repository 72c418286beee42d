"""The basic facts that a proof may use. Switching them off is how a step's cost is found."""

from enum import StrEnum


class Fact(StrEnum):
    """Each value is how a message names the fact."""

    INVERSE = "cancelling an inverse"
    TRACE = "cycling a trace"
    LINEARITY = "taking constants out of a mean or variance"
    MEAN = "the model's mean"
    VARIANCE = "the model's variance"
    NORMAL = "normality"
    DERIVATIVE = "differentiating"
    ASSUMPTIONS = "the notation's assumptions"


ALL = frozenset(Fact)
