#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: core/ports/build.sh [--faults] [PORT...]

Builds each PORT into target/ports. With none named: m0, m4 and rv32.

  m0, m4, rv32   firmware, as PORT.elf
  ppc64          a big-endian Linux program, as ppc64.elf
  c              libcellcity.a and its headers, for this machine or for CELLCITY_C_TARGET
  dist           cellcity-c-VERSION.tar.gz: the C library, built for this machine and each board
  --faults       firmware that tests can make misbehave, as PORT-faults.elf

These size the firmware:                            m0    m4, rv32
  CELLCITY_ARENA_BYTES       the static arena       8192  262144
  CELLCITY_CHUNK_SLOTS       chunks that it can own   40  256
  CELLCITY_TABLE_BUILDINGS   buildings in a table    170  512
TEXT
}

variant="" ports=()
for argument; do
    case $argument in
        m0 | m4 | rv32 | ppc64 | c | dist) ports+=("$argument") ;;
        --faults) variant=faults ;;
        -h | --help) usage; exit ;;
        *) { echo "error: no port or flag is called '$argument'"; usage; } >&2; exit 2 ;;
    esac
done
[ ${#ports[@]} -gt 0 ] || ports=(m0 m4 rv32)

cd "$(dirname "$0")"
out=$(cd ../.. && pwd)/target/ports
mkdir -p "$out"

build() { # PACKAGE TARGET FEATURES ARTIFACT NAME
    cargo build --quiet --locked --release -p "$1" --target "$2" --features "$3"
    cp "${CARGO_TARGET_DIR:-target}/$2/release/$4" "$out/$5"
    echo "target/ports/$5"
}

firmware() { # BOARD TARGET
    build cellcity-firmware "$2" "$1 $variant" cellcity-firmware "$1${variant:+-$variant}.elf"
}

for port in "${ports[@]}"; do
    case $port in
        m0) firmware m0 thumbv6m-none-eabi ;;
        m4) firmware m4 thumbv7em-none-eabihf ;;
        rv32) firmware rv32 riscv32imc-unknown-none-elf ;;
        ppc64) build cellcity-big-endian powerpc64-unknown-linux-musl "" cellcity-big-endian ppc64.elf ;;
        c)
            c/archive.sh "$out/libcellcity.a" "${CELLCITY_C_TARGET:-}"
            cp c/cellcity.h c/cellcity_cache.h "$out/"
            echo target/ports/libcellcity.a
            ;;
        dist) c/dist/build.sh "$out" ;;
    esac
done
