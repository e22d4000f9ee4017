#!/usr/bin/env bash
# Checks the format, lints and types of the Python that writes the tables of coordinate systems.
set -euo pipefail
cd "$(dirname "$0")/../host-harness/city/tools"

venv=${XDG_CACHE_HOME:-$HOME/.cache}/cellcity/python
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
# mypy reads pyproj's own types.
"$venv/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 pyproj==3.7.2

"$venv/bin/ruff" format --no-cache --check .
"$venv/bin/ruff" check --no-cache .
"$venv/bin/mypy" --strict --cache-dir "$venv/mypy-cache" .
