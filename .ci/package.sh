#!/usr/bin/env bash
# Installs the command as a new user would, from the packages and from a git URL, and runs it in an empty folder.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

cargo package --quiet --locked --workspace --allow-dirty
for crate in cellcity-arena cellcity-core cellcity; do
    mkdir "$work/$crate"
    tar -xzf "${CARGO_TARGET_DIR:-target}/package/$crate-$(cargo pkgid -p "$crate" | sed 's/.*@//').crate" \
        -C "$work/$crate" --strip-components 1
done

# A repository of its own, since this checkout may be shallow or have changes.
git init --quiet "$work/repository"
git --git-dir "$work/repository/.git" --work-tree . add --all
git -C "$work/repository" -c user.name=ci -c user.email=ci@example.invalid commit --quiet -m "The checkout"

# One build folder for both, so that they share their dependencies.
cd "$work"
install() { cargo install --quiet --target-dir "$work/target" --root "$@"; }
install packaged --path cellcity \
    --config "patch.crates-io.cellcity-arena.path='$work/cellcity-arena'" \
    --config "patch.crates-io.cellcity-core.path='$work/cellcity-core'"
install cloned --git "file://$work/repository" cellcity
rm -rf cellcity cellcity-arena cellcity-core

mkdir empty
cd empty
for origin in packaged cloned; do
    cellcity=$work/$origin/bin/cellcity
    "$cellcity" sweep | grep '^Audited'
    "$cellcity" plan --json | grep exactBytes >/dev/null

    exec 3< <(exec "$cellcity" lab --port 0)
    server=$!
    address=$(grep -m 1 -o 'http://127[^ ]*/' <&3)
    for file in "" worker/cellcity.wasm; do
        curl --fail --silent --show-error --noproxy '*' --output /dev/null "$address$file"
    done
    kill "$server"
    server=
    echo "$origin: sweep, plan and lab run"
done
[ -z "$(ls -A)" ] || { echo "the command left files behind" >&2; exit 1; }
