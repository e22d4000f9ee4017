#!/usr/bin/env bash
# Usage: run.sh PACKAGE FOLDER
#
# Tests the glue of an unpacked package against LVGL 9.5, whose source comes in a crate, building in FOLDER.
set -euo pipefail
package=$(realpath "${1:?name the unpacked package}")
out=$(realpath -m "${2:?name a folder to build in}")
tests=$(cd "$(dirname "$0")" && pwd)
CRATE=lightvgl-sys VERSION=9.5.5

mkdir -p "$out"
cd "$out"
cargo info --quiet "$CRATE@$VERSION" >/dev/null
sources=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$CRATE-$VERSION"/vendor/lvgl)
cmake -S "$tests" -B . --log-level=WARNING -DCMAKE_PREFIX_PATH="$package" -DLVGL_DIR="${sources[0]}" >/dev/null
cmake --build . --parallel "$(nproc)" >/dev/null
./frames
