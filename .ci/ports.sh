#!/usr/bin/env bash
# The ports: lints, the no-panic proof, the C library, the firmware and the cache under QEMU, and what
# was released against today's code. It needs what `cross-setup.sh targets qemu c defmt` installs.
#
#   bash .ci/ports.sh [CHECK...]   those of the checks below, or all
#   bash .ci/ports.sh figures      the figures of docs/footprint.md
#
# CELLCITY_DATA names the folder of real data. Without it, a line says what is skipped.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

CHECKS=(crates lint no_panic c_library declaration firmware footprint cache starter released)
RELEASE=8dc3569
M4=thumbv7em-none-eabihf
STRICT_C=(-std=c99 -Wall -Wextra -Wpedantic -Werror)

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
    if cargo package --quiet --list --allow-dirty -p cellcity-core | grep '^ports/'; then
        die "the package of core holds ports"
    fi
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
    for target in thumbv6m-none-eabi riscv32imc-unknown-none-elf powerpc64-unknown-linux-musl; do
        lint --target $target
    done
    lint --bin trial
)

check_no_panic() { core/ports/no-panic.sh; }

check_c_library() {
    (cd core/ports && cargo run --quiet --locked -p cellcity-header | diff -u c/cellcity.h -)
    core/ports/c/tests/run.sh "$scratch/c"
    verify_board m4 "$scratch/c/m4/server"
}

# The C that `cellcity size` prints must compile, and count what `size` counted.
check_declaration() {
    core/ports/build.sh c
    awk -v count=5000 -f arena/trials/synthetic-log.awk >"$scratch/requests"
    local flags promised counted
    for flags in "--policy sieve --slack 1000" "--policy fifo --slack 0 --max-move 500" "--policy lru --exact"; do
        # shellcheck disable=SC2086
        "$CELLCITY" size <(echo key,size; cat "$scratch/requests") --bytes 12000 --entries 64 $flags --json \
            >"$scratch/sizing"
        jq -r .declaration.c "$scratch/sizing" >"$scratch/declaration.inc"
        cc "${STRICT_C[@]}" -Itarget/ports -I"$scratch" core/ports/c/tests/declared.c target/ports/libcellcity.a \
            -o "$scratch/declared"
        promised=$(jq -r '.runs[0] | "\(.misses) \(.evictions) \(.movedBytes)"' "$scratch/sizing")
        counted=$("$scratch/declared" <"$scratch/requests")
        echo "$flags: misses, evictions and bytes moved are $counted"
        [ "$counted" = "$promised" ] || die "cellcity size said $promised"
    done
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

check_released() {
    if ! git cat-file -e "$RELEASE^{commit}" 2>/dev/null; then
        echo "SKIPPED: the released C header and firmware, as this clone lacks commit $RELEASE"
        return
    fi
    local tree=$scratch/released
    local c=$tree/core/ports/c
    mkdir "$tree"
    git archive $RELEASE | tar -x -C "$tree"

    echo "its C programs and header, with today's library"
    core/ports/build.sh c
    for program in test example; do
        cc -std=c99 -Werror "$c/$program.c" target/ports/libcellcity.a -o "$scratch/$program"
    done
    "$scratch/test"
    "$scratch/example" >"$scratch/output"

    echo "its example, with today's header"
    rm "$c/cellcity.h"
    cc "${STRICT_C[@]}" -Itarget/ports "$c/example.c" target/ports/libcellcity.a -o "$scratch/example"
    "$scratch/example" | diff -u "$scratch/output" -

    # Its own folder, or cargo could take one tree's build for the other's.
    build_released() { CARGO_TARGET_DIR=$tree/core/ports/target "$tree/core/ports/build.sh" "$@"; }
    echo "its firmware, with today's harness"
    build_released m0 m4 rv32
    for board in m0 m4 rv32; do verify_board $board "$tree/target/ports/$board.elf"; done

    echo "its firmware's source, with today's crates, on the board with the least room"
    sed -i "s|\"../../arena\"|\"$root/arena\"|; s|\"\\.\\.\"|\"$root/core\"|" "$tree/core/ports/Cargo.toml"
    rm -r "$tree/arena" "$tree/core/src"
    cp core/ports/Cargo.lock "$tree/core/ports/"
    (cd "$tree/core/ports" && cargo update --quiet --workspace)
    build_released m0
    verify_board m0 "$tree/target/ports/m0.elf"
}

test_cli --no-run
if [ "$*" = figures ]; then
    footprint
    check_cache --trace
    core/ports/c/tests/run.sh "$scratch/c" | grep ^flash
    exit
fi
for check in "${@:-${CHECKS[@]}}"; do
    [[ " ${CHECKS[*]} " = *" $check "* ]] || die "no check is called '$check': choose from ${CHECKS[*]}"
    printf '\n--> [%ds] %s\n' "$SECONDS" "$check"
    "check_$check"
done
