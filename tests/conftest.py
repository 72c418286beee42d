import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def missing():
    """Call with a reason when something outside the project is absent: skips, but fails in CI."""

    def report(reason):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return report


@pytest.fixture(scope="session")
def shared(missing):
    """The folder of outside reference data beside the checkout."""
    if not SHARED.is_dir():
        missing("the reference data folder ../shared is absent")
    return SHARED


def pytest_collection_modifyitems(items):
    """Start the longest tests first, so that one worker is not left to finish them alone."""
    items.sort(key=lambda item: item.path.name not in ("test_whole_book.py", "test_pdf.py"))
