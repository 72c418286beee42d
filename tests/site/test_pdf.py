"""The whole book prints. It is apart from the other tests so that it can run beside them."""

import re
import shutil
import subprocess

from lsqlab.exercises import library
from lsqlab.site.build import build_pdf


def test_the_book_prints_with_every_solution_and_every_character(tmp_path, missing):
    if not all(map(shutil.which, ("xelatex", "latexmk", "pdftotext"))):
        missing("TeX or pdftotext is not installed, so the PDF was not tested")
    text = subprocess.check_output(["pdftotext", build_pdf(tmp_path), "-"], encoding="utf-8")
    solutions = text[re.search(r"Appendix \w+\s+Solutions", text).end() :]
    assert len(set(re.findall(r"Exercise (\d+\.\d+):", solutions))) == len(library())
    log = (tmp_path / "latex" / "lsqlab.log").read_text("utf-8", errors="replace")
    assert set(re.findall(r"Missing character.*|.*Reference .* undefined.*", log)) == set()
