#!/usr/bin/env bash
# Usage: archive.sh OUTPUT [RUST_TARGET]
#
# Builds an archive that defines cellcity_* and nothing else. Cargo's also holds Rust's own memcpy, soft
# floats and hundreds more, which a linker would take in place of the firmware's.
set -euo pipefail

output=${1:?name the archive to write}
[[ $output = /* ]] || output=$PWD/$output
cd "$(dirname "$0")/.."
target=${2:-$(rustc --print host-tuple)}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A Cortex-M may be set to trap unaligned words, and always does in memory that is mapped as a device.
flags=()
[[ $target != thumb* ]] || flags=(-Ctarget-feature=+strict-align -Awarnings)
cargo rustc --quiet --locked --release -p cellcity-c --target "$target" -- ${flags[@]+"${flags[@]}"}
whole=${CARGO_TARGET_DIR:-target}/$target/release/libcellcity.a

# LTO has put all of our code in one member, and made all but the API local to it.
"${AR:-ar}" p "$whole" "$("${AR:-ar}" t "$whole" | grep '^cellcity-')" >"$scratch/cellcity.o"

# Bare-metal GCC marks no stack. If one object does, ld warns that the rest make it executable.
if [[ $target = *-none* ]]; then
    libraries=$(rustc --print sysroot)/lib
    LD_LIBRARY_PATH=$libraries DYLD_LIBRARY_PATH=$libraries "$(rustc --print target-libdir)/../bin/rust-objcopy" \
        --remove-section .note.GNU-stack "$scratch/cellcity.o"
fi

"${AR:-ar}" rcs "$scratch/libcellcity.a" "$scratch/cellcity.o"
cmp -s "$scratch/libcellcity.a" "$output" || cp "$scratch/libcellcity.a" "$output"
