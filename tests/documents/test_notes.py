"""Whole documents in different authors' habits. A comment gives the statuses due on its line."""

import re
from pathlib import Path

import pytest

from lsqlab.documents import verify_file

NOTES = sorted((Path(__file__).parent / "notes").iterdir())
DUE = re.compile(r"(?:%|<!--)((?: (?:correct|incorrect|definition|skipped))+)(?: -->)?$")


def due(path):
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    comments = [(number, DUE.search(line)) for number, line in lines]
    return [(number, status) for number, found in comments if found for status in found[1].split()]


@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.name)
def test_each_claim_has_its_line_and_status(path):
    claims = verify_file(path)
    assert [(claim.line, claim.status) for claim in claims] == due(path)
    assert all(claim.reason for claim in claims if claim.status != "definition")
