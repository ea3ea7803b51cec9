#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
umask 022
prefix=/opt/cluster-course

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  ca-certificates libseccomp2 python3-pip

# Ubuntu 22.04 has Python 3.10. If the instructor's version is not here, uv downloads it.
python3 -m pip install --quiet --no-cache-dir --target "$prefix/uv" "uv>=0.8,<1"
export UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR="$prefix/python"
"$prefix/uv/bin/uv" venv --python "$(cat python-version.txt)" "$prefix/env"
"$prefix/uv/bin/uv" pip install --python "$prefix/env" --compile-bytecode -r requirements.txt

# Without Landlock, students' code reads whatever the user nobody can.
chmod go= "$prefix"/env/lib/python*/site-packages/scipy/cluster

"$prefix/env/bin/python" -m grader.lms.gradescope.autograder --check
