"""Every benchmark beside its peers, as Markdown: ``python benchmarks/run.py [NAME ...]``.

Each runs in a process of its own, one after another, so leave the machine otherwise idle.
"""

import compileall
import subprocess
import sys
from pathlib import Path


def main() -> None:
    here = Path(__file__).resolve()
    scripts = [path for path in sorted(here.parent.glob("[!_]*.py")) if path != here]
    # The peers were compiled when they were installed, but a checkout may not have been.
    compileall.compile_dir(here.parents[1] / "lsqlab", quiet=1)
    failed = False
    for script in scripts:
        if script.stem in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n## {script.stem}\n", flush=True)
            failed |= subprocess.call([sys.executable, script]) != 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
