#!/usr/bin/env bash
# The grader runs on the image's own Python. Its libraries go into a folder of their own, so the system stays as it is.
set -euo pipefail
cd "$(dirname "$0")"
[ -f autograder.py ] || cd source

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --disable-pip-version-check --upgrade --target libraries --requirement requirements.txt
PYTHONPATH=libraries python3 -c 'import autograder'
