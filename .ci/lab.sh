#!/usr/bin/env bash
# The browser lab: its built files, its wasm crate, its web code, and the page in Chromium and Firefox.
# It needs Node 20. On Debian, it installs the browsers and the wasm target.
set -euo pipefail
cd "$(dirname "$0")/.."

CELLCITY_TARGETS=wasm32-unknown-unknown bash .ci/cross-setup.sh targets browser
# shellcheck source=/dev/null
. "${XDG_CACHE_HOME:-$HOME/.cache}/cellcity/env.sh"

if [ -n "${CELLCITY_DATA:-}" ]; then
    CELLCITY_DATA=$(realpath -e "$CELLCITY_DATA")
else
    printf 'SKIPPED: %s on Shibuya, since CELLCITY_DATA is not set\n' \
        "the observatory" "the instruments" "the Web Worker's replay"
fi

bash .ci/lab-assets.sh --check
(
    cd core/ports/wasm
    cargo fmt --check
    cargo clippy --locked --release -- -D warnings
)
cargo build --locked --workspace --bin cellcity --test cli

cd tests/browser
if grep -q '"resolved"' package-lock.json; then
    echo "error: package-lock.json names a registry's host" >&2
    exit 1
fi
npm ci --ignore-scripts --no-audit --no-fund
npm run --silent lint
npm run --silent types
npm run --silent test
npm run --silent test:firefox
