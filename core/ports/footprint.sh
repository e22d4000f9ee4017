#!/usr/bin/env bash
set -euo pipefail

FLASH_LIMIT=17408
STACK_LIMIT=1024
CACHE_FLASH_LIMIT=7424
ADAPTIVE_FLASH_LIMIT=2048

usage() {
    cat <<TEXT
Usage: core/ports/footprint.sh [m0|m4|rv32...] [FLAG...]

Measures the worker alone on the Cortex-M4F, and fails above $FLASH_LIMIT bytes of flash or
$STACK_LIMIT of stack; and the cache's everyday calls, above $CACHE_FLASH_LIMIT. Then, for each board named,
measures its firmware over a \`cellcity replay\` with the FLAGs given.
It needs llvm-objdump, llvm-size and llvm-nm. CELLCITY names the program, if it is not on the PATH.
TEXT
}

boards=()
while [[ ${1:-} =~ ^(m0|m4|rv32)$ ]]; do boards+=("$1"); shift; done
case ${1:-} in
    "") ;;
    -h | --help) usage; exit ;;
    *) [ ${#boards[@]} -gt 0 ] || { usage >&2; exit 2; } ;;
esac

ports=$(cd "$(dirname "$0")" && pwd)
root=$ports/../..

flash_bytes() { llvm-size "$1" | awk 'NR == 2 { print $1 + $2 }'; }
address() { llvm-nm --radix=d "$1" | awk -v name="$2" '$NF == name { print "10#" $1 }'; }

build_probe() { # NAME [CARGO FLAG...]
    cd "$ports"
    cargo build --quiet --locked --release -p cellcity-probe --target thumbv7em-none-eabihf --bin "$@" &&
        realpath "${CARGO_TARGET_DIR:-target}/thumbv7em-none-eabihf/release/$1"
}

# Without the probe's entry point, and the memcpy, memmove and memset that any firmware has.
own_flash_bytes() {
    llvm-nm --print-size --radix=d "$1" | awk -v all="$(flash_bytes "$1")" \
        'NF == 4 && $4 ~ /^(_start$|__aeabi_mem)|compiler_builtins/ && !seen[$1]++ { all -= $2 } END { print all }'
}

cache=$(build_probe cache --features whole-cache)
whole=$(own_flash_bytes "$cache")
cache=$(build_probe cache --features adaptive)
adaptive=$(own_flash_bytes "$cache")
cache=$(build_probe cache)
everyday=$(own_flash_bytes "$cache")
echo "the cache on the M4F: flash $everyday of $CACHE_FLASH_LIMIT bytes for the everyday calls, $whole for all"
echo "Adaptive in place of SIEVE adds $((adaptive - everyday)) of $ADAPTIVE_FLASH_LIMIT bytes"
((everyday <= CACHE_FLASH_LIMIT && adaptive - everyday <= ADAPTIVE_FLASH_LIMIT)) || { echo "error: over the limit" >&2; exit 1; }

probe=$(build_probe commands)
flash=$(flash_bytes "$probe")
stack=$(llvm-objdump --disassemble --no-show-raw-insn "$probe" | awk -f "$ports/probe/stack.awk")
echo "arena and core on the M4F: flash $flash of $FLASH_LIMIT bytes, stack at most $stack of $STACK_LIMIT"
((flash <= FLASH_LIMIT && stack <= STACK_LIMIT)) || { echo "error: over the limit" >&2; exit 1; }

for board in ${boards[@]+"${boards[@]}"}; do
    elf=$root/$("$ports/build.sh" "$board")
    arena=$(llvm-nm --print-size --radix=d "$elf" | awk '$NF == "ARENA" { print $2 + 0 }')
    reserved=$(($(address "$elf" _stack_start) - $(address "$elf" _stack_end)))
    statics=$(llvm-size -A "$elf" | awk '/^\.(data|bss|uninit) / { sum += $2 } END { print sum }')
    echo
    echo "$board"
    echo "flash: $(flash_bytes "$elf") bytes"
    echo "arena: $arena bytes"
    echo "RAM outside the arena: $((statics + reserved)) bytes, of which $reserved are for the stack"
    "${CELLCITY:-cellcity}" replay --device "$board" --firmware "$elf" --measure "$@" 2>&1 >/dev/null
done
