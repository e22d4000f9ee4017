#!/usr/bin/env bash
# The checks that need other people's tools: the adapters' examples, a real FAT image, and gpsbabel.
# It needs what `cross-setup.sh targets tools` installs.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
PATH=$PATH:/usr/sbin:/sbin

for feature in embassy-sync embedded-graphics embedded-sdmmc; do
    cargo build --quiet --locked -p cellcity-adapters --features $feature --target thumbv6m-none-eabi
done
# --workspace selects the features that `cargo test --workspace` has already built.
cargo test --quiet --locked --workspace --test sdmmc -- --ignored
cargo test --quiet --locked --workspace --test cli -- --ignored with_tools

cargo build --quiet --locked --workspace --examples
examples=${CARGO_TARGET_DIR:-target}/debug/examples
"$examples/dma"
"$examples/tasks"
"$examples/text" "$work/text.png"
cmp "$work/text.png" docs/text.png

truncate -s 33M "$work/card.img"
echo "drive c: file=\"$work/card.img\" partition=1" >"$work/mtoolsrc"
MTOOLSRC=$work/mtoolsrc mpartition -I -c -T 6 -b 2048 -l 65536 c:
mkfs.fat -F 16 --offset 2048 "$work/card.img" 32768 >/dev/null
"$examples/card" "$work/card.img"
[ "$(mtype -i "$work/card.img@@1M" ::LOG.TXT | tail -n 1)" = "reading 99" ]
