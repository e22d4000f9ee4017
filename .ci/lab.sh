#!/usr/bin/env bash
# The browser lab: its built files, its wasm crate, its web code, and the page in headless Chromium.
# It needs Node 20, the wasm32-unknown-unknown target and `chromium`.
set -euo pipefail
cd "$(dirname "$0")/.."

: "${CELLCITY_DATA:?must name the folder of real data, or the tests on Shibuya would be skipped}"

bash .ci/lab-assets.sh --check
(
    cd core/ports/wasm
    cargo fmt --check
    cargo clippy --locked --release -- -D warnings
)
cargo build --locked -p cellcity

cd tests/browser
if grep -q '"resolved"' package-lock.json; then
    echo "error: package-lock.json names a registry's host" >&2
    exit 1
fi
npm ci --ignore-scripts --no-audit --no-fund
npm run --silent lint
npm run --silent types
npm run --silent test
