#!/usr/bin/env bash
# Regenerates the three built files that the crate ships: the source label, the wasm module and the
# built-in city's record. It needs the wasm32-unknown-unknown target, from rustup or cross-setup.sh.
#
#   bash .ci/lab-assets.sh            regenerate
#   bash .ci/lab-assets.sh --check    change nothing, and fail if any is stale
set -euo pipefail
cd "$(dirname "$0")/.."

LABEL=host-harness/city/src/record/source-label.txt
MODULE=host-harness/city/web/worker/cellcity.wasm
RECORD=host-harness/city/web/record.json
PORT=core/ports/wasm
CROSS_ENV=${XDG_CACHE_HOME:-$HOME/.cache}/cellcity/env.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
label=$(bash .ci/label.sh)

# A hash of what the module is built from, which the build writes into it. Comparing the module's
# bytes would not do: they vary with the compiler's version and with the checkout's path.
stamp() {
    find arena/Cargo.toml core/Cargo.toml $PORT/{.cargo,Cargo.lock,Cargo.toml,build.rs,src} \
        -type f \( -name '*.rs' -o -name '*.toml' -o -name '*.lock' \) |
        LC_ALL=C sort | xargs cat | cat - <(echo "$label") | tr -d '\r' | sha256sum | cut -d ' ' -f 1
}

build_module() {
    # The stamp covers the lock file, so that must be up to date first.
    (cd $PORT && cargo update --quiet --workspace)
    local build_stamp flags=(-Ctarget-feature=+simd128)
    build_stamp=$(stamp)
    flags+=("--remap-path-prefix=$PWD=cellcity" "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo")
    (
        # Only this build takes the cross toolchain: a change of toolchain rebuilds the host's crates.
        # shellcheck source=/dev/null
        [ ! -f "$CROSS_ENV" ] || . "$CROSS_ENV"
        cd $PORT
        IFS=$'\x1f'
        CARGO_ENCODED_RUSTFLAGS="${flags[*]}" CELLCITY_SOURCE_LABEL=$label CELLCITY_BUILD_STAMP=$build_stamp \
            cargo build --quiet --locked --release --target wasm32-unknown-unknown --target-dir target
    )
    install -m 644 $PORT/target/wasm32-unknown-unknown/release/cellcity_wasm.wasm $MODULE
}

findings() { sed -E 's/"date":"[^"]*",//; s/"runtime":\{[^}]*\},//' "$1" | tr -d '\r'; }

# Makes a record afresh, and compares all of it but when and where it was made.
record_is_current() {
    cargo run --quiet -p cellcity -- record --no-tables -o "$scratch/record.json" >/dev/null || exit
    cmp -s <(findings "$scratch/record.json") <(findings $RECORD)
}

case "$*" in
"")
    [ "$(cat $LABEL)" = "$label" ] || echo "$label" >$LABEL
    build_module
    record_is_current || cp "$scratch/record.json" $RECORD
    ;;
--check) ;;
*)
    echo "usage: $0 [--check]" >&2
    exit 2
    ;;
esac

faults=()
build_stamp=$(stamp)
[ "$(tr -d '\r' <$LABEL)" = "$label" ] || faults+=("$LABEL is stale")
grep -qaF "$build_stamp" $MODULE && grep -qaF "$label" $MODULE || faults+=("$MODULE is stale")
! LC_ALL=C grep -qaE '/(home|root|tmp|Users|usr|registry)/' $MODULE || faults+=("$MODULE holds a machine's path")
if [ "$*" = --check ]; then record_is_current || faults+=("$RECORD is stale"); fi

if [ ${#faults[@]} -gt 0 ]; then
    printf 'error: %s\n' "${faults[@]}" >&2
    echo "To regenerate: bash .ci/lab-assets.sh" >&2
    exit 1
fi
echo "The label, the module and the record are current: $label"
