"""``python -m lsqlab.site.refresh NOTEBOOK...`` runs notebooks and stores their outputs.

Nothing of the machine or the moment is stored, so a second run changes nothing.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def executed(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The notebook, with the outputs of a fresh run from top to bottom."""
    NotebookClient(notebook, record_timing=False, coalesce_streams=True, timeout=300).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    return notebook


def refresh(path: Path) -> None:
    """Rewrite a notebook with fresh outputs. If a cell fails, the file is left as it was."""
    nbformat.write(executed(nbformat.read(path, as_version=4)), path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
