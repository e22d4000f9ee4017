#!/usr/bin/env bash
# Prints the licences of the crates whose code may be in the archives.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "The archives hold parts of Rust's core library, which is MIT OR Apache-2.0, and of these crates."
cargo tree --locked --quiet --edges normal,no-proc-macro --prefix none --format '{p}' | awk '!/^cellcity/ { print $1, substr($2, 2) }' |
    sort -u | while read -r name version; do
    printf '\n======== %s %s\n' "$name" "$version"
    for licence in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-$version"/LICENSE*; do
        # A crate that offers a choice is taken under MIT.
        [[ ${licence##*/} = *APACHE* ]] || cat "$licence" 2>/dev/null || echo "It ships no licence file. See its manifest."
    done
done
