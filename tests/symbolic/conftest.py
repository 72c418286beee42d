from functools import cache

import pytest

from lsqlab import symbolic

NAMES = [name for name in symbolic.__all__ if name.islower()]


@pytest.fixture(scope="session")
def derived():
    """The derivation of a name, worked once."""
    return cache(lambda name: getattr(symbolic, name)())


@pytest.fixture(params=NAMES)
def derivation(request, derived):
    """Each derivation in turn."""
    return derived(request.param)
