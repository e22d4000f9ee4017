#!/usr/bin/env bash
# Runs the `sh` blocks of docs/tutorial.md in an empty folder, and requires each line of its `text` blocks
# in what they print. It needs what `cross-setup.sh targets qemu c` installs.
set -euo pipefail
cd "$(dirname "$0")/.."

blocks() { awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' docs/tutorial.md; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo build --quiet --locked --workspace --bin cellcity --test cli
ln -s "$PWD" "$work/cellcity"
blocks sh >"$work/commands"
(
    PATH=$(realpath "${CARGO_TARGET_DIR:-target}/debug"):$PATH
    cd "$work"
    unset CARGO_TARGET_DIR
    bash -eo pipefail commands >printed
    cp -r cellcity/arena/starter/src my-glyphs/
    cd my-glyphs
    cargo clippy --quiet --release -- -D warnings
)
rustfmt --check --edition 2024 arena/starter/src/main.rs

if blocks text | grep -vxFf "$work/printed"; then
    { echo "error: the tutorial shows the lines above, but its commands printed:"; cat "$work/printed"; } >&2
    exit 1
fi
echo "the tutorial's commands print what it shows"
