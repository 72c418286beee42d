#!/usr/bin/env bash
# Gradescope runs this once, while it builds the image.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
python="${PYTHON:-python3}"

if ! "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))'; then
    apt-get update
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv" bubblewrap libseccomp2
fi

cd "$source"
if ! "$python" -c 'import numpy, lsqlab.grading.gradescope' 2>/dev/null; then
    "$python" -m venv ../venv
    python="$source/../venv/bin/python"
    "$python" -m pip install -r requirements.txt
fi
"$python" -m compileall -q lsqlab
"$python" -c 'import sys; print(sys.executable)' > interpreter
