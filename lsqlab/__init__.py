"""Least squares, with nothing taken on trust.

The public names load on first use, so that ``import lsqlab`` costs nothing and checking an
answer never imports NumPy, SciPy, pandas or SymPy.
"""

from importlib import import_module
from typing import Any

from lsqlab.errors import LsqlabError

__version__ = "0.1.0"

_HOMES = {
    "Notation": "algebra",
    "check_steps": "algebra",
    "compare": "algebra",
    "exercise": "exercises",
    "fit": "numeric",
    "lm": "numeric",
}
_PACKAGES = ("algebra", "documents", "exact", "exercises", "numeric", "symbolic")

__all__ = ["LsqlabError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"lsqlab.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'lsqlab' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"lsqlab.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted([*__all__, *_PACKAGES])


def load_ipython_extension(shell: Any) -> None:
    """``%load_ext lsqlab`` gives a notebook the ``%%answer`` cell magic."""
    import_module("lsqlab.exercises.notebook").load_ipython_extension(shell)
