#!/usr/bin/env bash
# Proves that no public function of arena or core can panic, by linking all of them
# with a panic handler that calls an undefined symbol.
set -euo pipefail
cd "$(dirname "$0")"

link() { # TARGET FEATURES
    cargo build --quiet --locked --profile proof -p cellcity-probe --bin whole_api \
        --target "$1" --features "$2"
}

# A function that the probe leaves out would pass unproven. Rustdoc knows which are public.
cargo doc --quiet --locked --no-deps -p cellcity-probe -p cellcity-arena -p cellcity-core \
    --features link,simd --target thumbv7em-none-eabihf
docs=${CARGO_TARGET_DIR:-target}/thumbv7em-none-eabihf/doc
functions=0
while read -r page; do
    name=$(basename "$page" .html)
    case $name in
        fn.*) patterns="\b${name#fn.}\b" ;;
        *) patterns=$(tr -d '\n' <"$page" | sed 's/id="\(deref-methods\|trait-implementations\|aliased-type\).*//' |
            { grep -o 'id="method\.[a-z_0-9]*" class="method"' || true; } |
            sed "s/id=\"method\.\([^\"]*\).*/\\\\b${name#*.}(::<.*>)?::\1\\\\b/") ;;
    esac
    for pattern in $patterns; do
        grep -rqE "$pattern" probe/src || { echo "the probe lacks $pattern" >&2; exit 1; }
        functions=$((functions + 1))
    done
done < <(find "$docs"/cellcity_{arena,core} -name 'fn.*' -o -name 'struct.*' -o -name 'enum.*')
((functions > 0)) || { echo "rustdoc listed no function" >&2; exit 1; }

# The host stands for 64 bits and real vector instructions.
targets=(thumbv7em-none-eabihf)
[ "$(uname)" != Linux ] || targets+=("$(rustc --print host-tuple)")
for target in "${targets[@]}"; do
    link "$target" link,simd
    if errors=$(link "$target" link,simd,planted-panic 2>&1); then
        echo "$target: a planted panic linked, so the proof proves nothing" >&2
        exit 1
    fi
    grep -q 'undefined.*a_panic_is_reachable' <<<"$errors" || { echo "$errors" >&2; exit 1; }
    echo "$target: $functions public functions link without a panic handler; a planted panic does not"
done
