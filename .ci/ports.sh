#!/usr/bin/env bash
# The ports: lints, the no-panic proof, the C library, and the firmware and the cache under QEMU.
# It needs what `cross-setup.sh targets qemu c defmt` installs.
#
#   bash .ci/ports.sh [CHECK...]   those of the checks below, or all
#   bash .ci/ports.sh figures      the figures of docs/footprint.md
#
# CELLCITY_DATA names the folder of real data. Without it, a line says what is skipped.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

CHECKS=(crates lint no_panic c_library declaration firmware footprint cache starter)
M4=thumbv7em-none-eabihf

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

die() { echo "error: $*" >&2; exit 1; }

has_data() { # WHAT_NEEDS_IT
    [ -n "${CELLCITY_DATA:-}" ] || { echo "SKIPPED: $1, as CELLCITY_DATA is not set"; return 1; }
}

# These are the flags of `cargo test --workspace`, so nothing is built a second time.
test_cli() { cargo test --quiet --locked --workspace --test cli "$@"; }

export CELLCITY=${CARGO_TARGET_DIR:-$root/target}/debug/cellcity

verify_board() { # BOARD ELF
    "$CELLCITY" verify --device "$1" --firmware "$2" \
        --commands 200 --seed 4 --timeout 60 >"$scratch/verdict" || { cat "$scratch/verdict"; exit 1; }
    grep '^Passed' "$scratch/verdict"
}

# Arena and core alone, without std or alloc; and with every feature, also from a crate that depends on them.
check_crates() {
    for package in cellcity-arena cellcity-core; do
        cargo build --quiet --locked -p $package --target thumbv6m-none-eabi
        cargo build --quiet --locked -p $package --target thumbv6m-none-eabi --all-features
    done
    cargo test --quiet --locked -p cellcity-arena -p cellcity-core --all-features --lib
    cargo test --quiet --locked -p cellcity-arena -p cellcity-core --all-features --doc
    (cd core/ports && cargo test --quiet --locked -p cellcity-dependent)
    cargo package --quiet --list --allow-dirty -p cellcity-core -p cellcity-arena >"$scratch/packaged"
    ! grep -E '^(ports|adapters|trials|starter)/' "$scratch/packaged" || die "a package holds another crate's files"
}

check_lint() (
    cd core/ports
    cargo fmt --check
    rustfmt --check --edition 2024 starter/src/main.rs
    lint() { cargo clippy --quiet --locked "$@" -- -D warnings; }
    lint -p cellcity-firmware --target thumbv6m-none-eabi --features m0,faults
    lint -p cellcity-firmware -p cellcity-c --target $M4 --features m4,faults
    lint -p cellcity-firmware --target riscv32imc-unknown-none-elf --features rv32,faults
    lint -p cellcity-probe --target $M4 --all-features
    lint -p cellcity-big-endian --target powerpc64-unknown-linux-musl
    lint -p cellcity-header -p cellcity-dependent --all-targets

    cd "$root/arena/trials"
    cargo fmt --check
    for target in thumbv6m-none-eabi $M4 riscv32imc-unknown-none-elf powerpc64-unknown-linux-musl; do
        lint --target $target
    done
    lint --bin trial
)

check_no_panic() { core/ports/no-panic.sh; }

check_c_library() {
    (cd core/ports && cargo run --quiet --locked -p cellcity-header -- "$scratch")
    for header in cellcity.h cellcity_cache.h; do diff -u core/ports/c/$header "$scratch/$header"; done
    core/ports/c/tests/run.sh "$scratch/c"
    verify_board m4 "$scratch/c/m4/server"
}

# The C that `cellcity size` prints must compile, and count what `size` counted.
check_declaration() {
    core/ports/build.sh c
    test_cli -- --ignored size::declaration::in_c
}

check_firmware() {
    CELLCITY_ARENA_BYTES=49152 core/ports/build.sh m4
    llvm-nm --print-size --radix=d target/ports/m4.elf | grep -E ' 0*49152 . ARENA$'

    core/ports/build.sh m0 m4 rv32 ppc64
    core/ports/build.sh --faults
    local skip=()
    has_data "Shibuya on each board against the native worker" || skip=(--skip shibuya)
    test_cli -- --ignored devices:: "${skip[@]}"
}

footprint() { # FLAG...
    local city=()
    ! has_data "the footprint on Shibuya; the synthetic city stands in" ||
        city=(--trace tests/data/shibuya-tour.csv --city "$CELLCITY_DATA/cities/shibuya.geojson"
            --origin "35.65945,139.70056" --half-extent 1050)
    core/ports/footprint.sh m0 m4 rv32 "${city[@]}" "$@"
}

check_footprint() { footprint --worker 1; }

check_cache() { # FLAG...
    local log=()
    ! has_data "the glyph log on each processor; synthetic requests stand in" ||
        log=(--log "$CELLCITY_DATA/logs/glyphs.csv")
    arena/trials/run.sh "${log[@]}" "$@"
}

# As docs/porting.md says to use it: copied out of the checkout.
check_starter() {
    local built=${CARGO_TARGET_DIR:-$root/core/ports/target}
    cp -r core/ports/starter "$scratch/my-board"
    (
        cd "$scratch/my-board"
        sed -i "s|\"\.\./\.\.\"|\"$root/core\"|" Cargo.toml
        cp "$root/core/ports/Cargo.lock" .
        cargo build --quiet --release --target-dir "$built"
    )
    verify_board m0 "$built/thumbv6m-none-eabi/release/my-board"
}

test_cli --no-run
if [ "$*" = figures ]; then
    footprint
    check_cache --trace
    core/ports/c/tests/run.sh "$scratch/c" | grep -E '^(flash|decodes|glyphs)'
    exit
fi
for check in "${@:-${CHECKS[@]}}"; do
    [[ " ${CHECKS[*]} " = *" $check "* ]] || die "no check is called '$check': choose from ${CHECKS[*]}"
    printf '\n--> [%ds] %s\n' "$SECONDS" "$check"
    "check_$check"
done
