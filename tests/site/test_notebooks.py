"""The notebooks' stored outputs are real, and the tests would notice if they were not."""

import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lsqlab.site.build import SOURCE
from lsqlab.site.refresh import METADATA, refresh


def assert_was_run(notebook):
    """nbval passes a notebook whose outputs were cleared, so this is checked apart."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower(), "no cell may opt out"
        assert "execution" not in cell.metadata, "times are not stored"
        assert all(output.output_type != "error" for output in cell.outputs)


@pytest.mark.parametrize("path", sorted(SOURCE.glob("book/*.ipynb")), ids=lambda path: path.stem)
def test_every_cell_was_run_in_order(path):
    assert_was_run(nbformat.read(path, as_version=4))


def one_cell(source, outputs, count=1):
    cell = new_code_cell(source, outputs=outputs, execution_count=count)
    return new_notebook(cells=[cell], metadata=METADATA)


def test_cleared_outputs_fail():
    with pytest.raises(AssertionError):
        assert_was_run(one_cell("print(2 + 2)", [], count=None))


def test_a_wrong_or_missing_stored_output_fails(tmp_path):
    def printed(text):
        return [new_output("stream", name="stdout", text=text)]

    for name, outputs in {"right": printed("4\n"), "wrong": printed("5\n"), "gone": []}.items():
        nbformat.write(one_cell("print(2 + 2)", outputs), tmp_path / f"{name}.ipynb")
    settings = ["-c", SOURCE / "pyproject.toml", "--rootdir", tmp_path, "-p", "no:cacheprovider"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-rA", *settings, tmp_path],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    for line in ("PASSED right.ipynb", "FAILED wrong.ipynb", "FAILED gone.ipynb"):
        assert line in run.stdout


def test_refreshing_stores_outputs_and_nothing_of_the_moment(tmp_path):
    path = tmp_path / "chapter.ipynb"
    nbformat.write(one_cell("print(2 + 2)", [], count=None), path)
    refresh(path)
    notebook = nbformat.read(path, as_version=4)
    assert_was_run(notebook)
    assert notebook.cells[0].outputs[0].text == "4\n"
    assert notebook.metadata == METADATA


def test_a_failed_refresh_leaves_the_file_alone(tmp_path):
    path = tmp_path / "chapter.ipynb"
    nbformat.write(one_cell("1 / 0", []), path)
    before = path.read_bytes()
    with pytest.raises(CellExecutionError):
        refresh(path)
    assert path.read_bytes() == before
