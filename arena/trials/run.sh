#!/usr/bin/env bash
set -euo pipefail

M4_INSTRUCTION_LIMIT=30000
MOVE_LIMIT=4096
M4_MEAN_LIMIT=1000
M4_MASKED_LIMIT=40000
# The emulated AVR is slow, and so is a trace of every step.
AVR_REQUESTS=10000
TRACED_REQUESTS=2000

usage() {
    cat <<TEXT
Usage: arena/trials/run.sh [--log FILE] [--trace] [m0|m4|rv32|ppc64|avr...]

Runs the cache and the arena under QEMU on each processor named, or on all, and measures them. It fails
unless their counters and bytes equal the native ones, and also if
  a call moves more than $MOVE_LIMIT bytes, or
  on the m4 a call takes more than $M4_INSTRUCTION_LIMIT instructions, or the mean call of a log more than $M4_MEAN_LIMIT, or
  on the m4 a call from one of the worst states takes more than the formula allows, or
  on the m4 a cache that tasks and an interrupt share masks interrupts for over $M4_MASKED_LIMIT instructions.

  --log FILE   requests, as lines of key,size in decimal; without it they are synthetic. The avr
               takes the first $AVR_REQUESTS
  --trace      count instructions on ppc64 too, by single steps through the first $TRACED_REQUESTS requests
TEXT
}

log="" trace="" boards=()
while (($#)); do
    case $1 in
        m0 | m4 | rv32 | ppc64 | avr) boards+=("$1") ;;
        --log) log=$(realpath -e "${2:?--log needs a file}"); shift ;;
        --trace) trace=1 ;;
        -h | --help) usage; exit ;;
        *) { echo "error: no processor or flag is called '$1'"; usage; } >&2; exit 2 ;;
    esac
    shift
done
[ ${#boards[@]} -gt 0 ] || boards=(m0 m4 rv32 ppc64 avr)

cd "$(dirname "$0")"
built=${CARGO_TARGET_DIR:-target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

requests() { # [COUNT]
    if [ -n "$log" ]; then
        awk -v count="${1:-}" -F, '
            { sub(/\r$/, "") }
            /^$/ || (NR == 1 && /key,size$/) { next }
            !/^[0-9]+,[0-9]+$/ || $1 >= 2 ^ 32 || $2 >= 2 ^ 16 {
                print "error: line " NR " of the log is not key,size, in 32 and 16 bits" >"/dev/stderr"
                exit 2
            }
            count == "" || seen++ < count + 0' "$log"
    else
        awk -v count="${1:-40000}" -f synthetic-log.awk
    fi
    echo .
}

build() { # TARGET [FLAG...]
    cargo build --quiet --locked --release -p cellcity-cache-trial --target "$@"
}

semihosted() { # QEMU FLAG...
    timeout 300 "$@" -display none -monitor none -serial null -icount shift=0,sleep=off \
        -semihosting-config enable=on,target=native -kernel "$programs/trial"
}

run_m0() { semihosted qemu-system-arm -M microbit; }
run_rv32() { semihosted qemu-system-riscv32 -M virt -bios none -cpu lowrisc-ibex; }
run_ppc64() { timeout 300 qemu-ppc64 "$programs/trial"; }

# The log is played by a program of its own, since other caches beside it change what is inlined.
run_m4() {
    for half in replay exercise; do
        build "$target" --no-default-features --features $half
        semihosted qemu-system-arm -M mps2-an386 -nic none <"$scratch/log" 2> >(grep -v 'has no peer' >&2)
    done
}

# The AVR cannot end QEMU, so its last line does.
run_avr_program() {
    mkfifo "$scratch/uart"
    timeout 200 qemu-system-avr -M mega2560 -display none -monitor none -icount shift=0,sleep=off \
        -chardev stdio,id=uart,signal=off -serial chardev:uart -bios "$programs/trial.elf" \
        <&0 >"$scratch/uart" 2> >(grep -v 'terminating on signal' >&2) &
    local qemu=$!
    sed '/^end/q' "$scratch/uart"
    kill "$qemu" 2>/dev/null
    rm "$scratch/uart"
}

# It has room for half of the trial at a time. RUSTC_LOG hides a note that avr-gcc has no -no-pie.
run_avr() {
    for half in replay exercise; do
        RUSTC_BOOTSTRAP=1 RUSTC_LOG=error build avr-none -Zbuild-std=core --no-default-features --features $half
        run_avr_program <"$scratch/log"
    done
}

# Each line of the trace is one instruction, and ends with its function's name.
trace_ppc64() {
    requests $TRACED_REQUESTS >"$scratch/traced"
    { QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 qemu-ppc64 -d exec,nochain "$programs/trial" \
        <"$scratch/traced" 2>&1 >/dev/null || true; } | awk -v count=$TRACED_REQUESTS '
        $NF == "start_stopwatch" { steps = 0; running = 1; next }
        $NF == "instructions_since" && running {
            running = 0; total += steps
            if (steps > worst) worst = steps
            if (++calls == count) exit
        }
        { steps++ }
        END { if (!calls) exit 1; print "mean", int(total / calls); print "worst", worst }'
}

figure() { awk -v name="$1" '$1 == name { value = $2 } END { print value ? value : "-" }' "$report"; }
failed=0
fail() { echo "error: on $board, $*" >&2; failed=1; }
row() { printf '%-6s %9s %6s %6s %6s %10s %11s %11s\n' "$@"; }

cargo build --quiet --locked --release -p cellcity-cache-trial --bin trial
echo "requests: ${log:-synthetic}"
row "" requests flash RAM stack "mean call" "worst call" "worst move"
for board in "${boards[@]}"; do
    count="" suffix=""
    case $board in
        m0) target=thumbv6m-none-eabi ;;
        m4) target=thumbv7em-none-eabihf ;;
        rv32) target=riscv32imc-unknown-none-elf ;;
        ppc64) target=powerpc64-unknown-linux-musl ;;
        avr) target=avr-none count=$AVR_REQUESTS suffix=.elf ;;
    esac
    requests $count >"$scratch/log"
    [[ $board = avr || $board = m4 ]] || build $target
    programs=$built/$target/release report=$scratch/report

    "run_$board" <"$scratch/log" >"$report" || true
    [ "$(grep ^end "$report" | sort -u)" = "end " ] || { cat "$report" >&2; fail "the program did not finish"; continue; }
    "$built/release/trial" "$board" <"$scratch/log" | grep ^same >"$scratch/native"
    grep ^same "$report" | diff -u "$scratch/native" - >&2 || fail "the results are not the native ones"
    [ "$board$trace" != ppc641 ] || trace_ppc64 >>"$report"

    flash=$(llvm-size "$programs/alone$suffix" | awk 'NR == 2 { print $1 + $2 }')
    row "$board" "$(figure requests)" "$flash" "$(figure ram)" "$(figure stack)" "$(figure mean)" \
        "$(figure worst)" "$(figure moved)"

    within() { awk -v value="$1" -v limit="$2" 'BEGIN { exit !(value != "-" && value <= limit) }'; }
    [ "$(figure moved)" = - ] || within "$(figure moved)" $MOVE_LIMIT || fail "a call moved over $MOVE_LIMIT bytes"
    [ "$board" = m4 ] || continue
    within "$(figure worst)" $M4_INSTRUCTION_LIMIT || fail "a call took over $M4_INSTRUCTION_LIMIT instructions"
    [ -z "$log" ] || within "$(figure mean)" $M4_MEAN_LIMIT || fail "the mean call took over $M4_MEAN_LIMIT instructions"
    within "$(awk '$1 == "shared" { print $NF }' "$report")" $M4_MASKED_LIMIT || fail "interrupts were masked for too long"
    grep -E '^(state|shared)' "$report" >"$scratch/states"
done
[ ! -f "$scratch/states" ] || cat "$scratch/states"
exit $failed
