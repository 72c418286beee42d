"""``python -m lsqlab`` is the ``lsqlab`` command."""

from lsqlab.cli import main

if __name__ == "__main__":
    main()
