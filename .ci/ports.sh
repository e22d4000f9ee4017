#!/usr/bin/env bash
# The ports: lints, the no-panic proof, the footprint, the C library, and the firmware under QEMU.
# It needs what `cross-setup.sh targets qemu defmt` installs.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

: "${CELLCITY_DATA:?must name the folder of real data}"
step() { printf '\n--> [%ds] %s\n' "$SECONDS" "$*"; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v llvm-objdump >/dev/null; then
    sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends llvm
fi

step "arena and core alone, without std or alloc"
for package in cellcity-arena cellcity-core; do
    cargo build --quiet --locked -p $package --target thumbv6m-none-eabi
    cargo build --quiet --locked -p $package --target thumbv6m-none-eabi --all-features
done

step "every feature on the host, also from a crate that depends on ours"
cargo test --quiet --locked -p cellcity-arena -p cellcity-core --all-features --lib
cargo test --quiet --locked -p cellcity-arena -p cellcity-core --all-features --doc
(cd core/ports && cargo test --quiet --locked -p cellcity-dependent)
if cargo package --quiet --list --allow-dirty -p cellcity-core | grep '^ports/'; then
    echo "error: the package of core holds ports" >&2
    exit 1
fi

step "format and lint"
(
    cd core/ports
    cargo fmt --check
    lint() { cargo clippy --quiet --locked "$@" -- -D warnings; }
    lint -p cellcity-firmware --target thumbv6m-none-eabi --features m0,faults
    lint -p cellcity-firmware --target thumbv7em-none-eabihf --features m4,faults
    lint -p cellcity-firmware --target riscv32imc-unknown-none-elf --features rv32,faults
    lint -p cellcity-c --target thumbv7em-none-eabihf
    lint -p cellcity-probe --target thumbv7em-none-eabihf --all-features
    lint -p cellcity-big-endian --target powerpc64-unknown-linux-musl
    lint -p cellcity-header -p cellcity-dependent --all-targets
)

step "no panics"
core/ports/no-panic.sh

step "the C library"
(cd core/ports && cargo run --quiet --locked -p cellcity-header | diff -u c/cellcity.h -)
CELLCITY_C_TARGET=thumbv7em-none-eabihf core/ports/build.sh c
# A state of up to 400 KB must be built in place, never on a board's stack.
"$(rustc --print target-libdir)/../bin/rust-lld" -flavor gnu --fatal-warnings --gc-sections \
    -e cellcity_create target/ports/libcellcity.a -o "$scratch/create"
stack=$(llvm-objdump -d --no-show-raw-insn "$scratch/create" | awk -f core/ports/probe/stack.awk)
((stack <= 256)) || { echo "error: cellcity_create takes $stack bytes of stack" >&2; exit 1; }
core/ports/build.sh c
for program in example test; do
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror -Itarget/ports \
        "core/ports/c/$program.c" target/ports/libcellcity.a -o "$scratch/$program"
done
"$scratch/example" | diff -u <(printf 'bands 99 109 113 116\nls 297, high water 297\n') -
"$scratch/test"

step "an arena of a chosen size"
CELLCITY_ARENA_BYTES=49152 core/ports/build.sh m4
llvm-nm --print-size --radix=d target/ports/m4.elf | grep -E ' 0*49152 . ARENA$'

step "firmware under QEMU"
core/ports/build.sh m0 m4 rv32 ppc64
core/ports/build.sh --faults
cargo test --quiet --locked --workspace --test cli -- --ignored devices::

step "footprint"
core/ports/footprint.sh m0 m4 rv32 --worker 4 --trace tests/data/shibuya-tour.csv \
    --city "$CELLCITY_DATA/cities/shibuya.geojson" --origin 35.65945,139.70056 --half-extent 1050

step "the firmware in docs/porting.md, outside the checkout"
ln -s "$root" "$scratch/cellcity"
mkdir -p "$scratch"/my-board/{src,.cargo}
(
    cd "$scratch/my-board"
    # A line that is only a `name` introduces the block that holds that file.
    awk '/^`[^` ]+`$/ { name = substr($0, 2, length($0) - 2); next }
         /^```/ { if (inside) name = ""; inside = !inside; next }
         inside && name { print > name }' "$root/docs/porting.md"
    cp "$root/core/ports/Cargo.lock" .
    cargo build --quiet --release --target-dir target
    "${CARGO_TARGET_DIR:-$root/target}/debug/cellcity" verify --commands 200 --seed 4 --timeout 60 \
        --device m0 --firmware target/thumbv6m-none-eabi/release/my-board
)
