#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It puts Python and the libraries in
# /autograder/runtime, the one folder there that a student's code may read.
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
runtime=$(dirname "$source")/runtime
mkdir -p "$runtime"
cd "$runtime"

# The image's own Python may be too old. uv finds one that will do, or fetches it.
if ! command -v uv >/dev/null; then
  if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
  fi
  python3 -m pip install --quiet --target "$runtime/uv" uv
  PATH=$runtime/uv/bin:$PATH
fi
export UV_PYTHON_INSTALL_DIR=$runtime/python
uv venv --quiet --no-project --python "$(cat "$source/python-version.txt")" venv
uv pip install --quiet --python venv/bin/python --requirement "$source/requirements.txt"
libraries=$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R --no-preserve=mode "$source/packages/." "$libraries"

# Fail now if something is missing, and leave bytecode and a list of fonts for each run to use.
venv/bin/python -c 'import course_tools.publishing.gradescope.scoring, course_tools.grading.running.in_kernel
import matplotlib.pyplot, pandas, sklearn.metrics'
