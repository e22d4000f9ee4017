#!/usr/bin/env bash
# Installs the command as a new user would, from the packages and from a git URL, and runs it in an empty folder.
# Then builds the cache's first example as a new crate for a Cortex-M0, whose target must be installed.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# The install below is the build that verifies them.
cargo package --quiet --locked --workspace --allow-dirty --no-verify
patches=()
for crate in cellcity{-arena,-adapters,-core,-files,-audit,-city,-sizing,}; do
    patches+=(--config "patch.crates-io.$crate.path='$work/$crate'")
    mkdir "$work/$crate"
    tar -xzf "$target/package/$crate-$(cargo pkgid -p "$crate" | sed 's/.*@//').crate" \
        -C "$work/$crate" --strip-components 1
done

# A repository of its own, since this checkout may be shallow or have changes.
git init --quiet "$work/repository"
git --git-dir "$work/repository/.git" --work-tree . add --all
git -C "$work/repository" -c user.name=ci -c user.email=ci@example.invalid commit --quiet -m "The checkout"

# In the checkout's build folder and profile, where the dependencies already are.
cd "$work"
install() { cargo install --quiet --debug --target-dir "$target" --root "$@"; }
install packaged --path cellcity "${patches[@]}"
cargo check --quiet --manifest-path cellcity-adapters/Cargo.toml --all-features --target-dir "$target" "${patches[@]}"
install cloned --git "file://$work/repository" cellcity
rm -rf cellcity cellcity-{core,files,audit,city,sizing}

mkdir empty
cd empty
for origin in packaged cloned; do
    cellcity=$work/$origin/bin/cellcity
    "$cellcity" sweep | grep '^Audited'
    "$cellcity" size | grep 'FixedCache<' >/dev/null
    "$cellcity" plan --json | grep exactBytes >/dev/null

    exec 3< <(exec "$cellcity" lab --port 0)
    server=$!
    address=$(grep -m 1 -o 'http://127[^ ]*/' <&3)
    for file in "" worker/cellcity.wasm; do
        curl --fail --silent --show-error --noproxy '*' --output /dev/null "$address$file"
    done
    kill "$server"
    server=
    echo "$origin: sweep, size, plan and lab run"
done
[ -z "$(ls -A)" ] || { echo "the command left files behind" >&2; exit 1; }

cargo new --quiet --vcs none "$work/firmware"
cd "$work/firmware"
cargo add --quiet --path ../cellcity-arena
cat >src/main.rs <<RUST
#![no_std]
#![no_main]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
$(awk '/^```/ { fences++; next } fences == 1' ../cellcity-arena/README.md)
}
RUST
grep -q get_or_insert_with src/main.rs
cargo build --quiet --target thumbv6m-none-eabi --target-dir "$target"
echo "the cache's first example links for a Cortex-M0"
