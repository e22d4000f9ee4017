#!/usr/bin/env bash
# Builds and runs the examples of the released manual against today's code.
# It needs what `cross-setup.sh targets qemu c` installs.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

RELEASE=08b0915162f18bb0ce69ab0f29e87fa6ee8da2b4
if ! git cat-file -e "$RELEASE^{commit}" 2>/dev/null; then
    echo "SKIPPED: the released examples, as this clone lacks commit $RELEASE"
    exit
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
old=$work/release
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
mkdir -p "$old" "$work/user"/{src,examples}
git archive $RELEASE | tar -x -C "$old"

block() { # PAGE LANGUAGE NUMBER
    awk -v fence='```'"$2" -v wanted="$3" '/^```/ { inside = $0 == fence && ++seen == wanted; next } inside' "$old/$1"
}

echo "in Rust: three READMEs, two examples, and the manual's fragments"
cp -r "$old/arena/examples/outbox.rs" "$old/host-harness/examples/catch_fifo" Cargo.lock "$work/user/examples"
cd "$work/user"
mv examples/Cargo.lock .
cat >Cargo.toml <<TOML
[package]
name = "user"
edition = "2024"
[dependencies]
cellcity = { path = "$root/host-harness", default-features = false, features = ["paths"] }
cellcity-arena.path = "$root/arena"
cellcity-core.path = "$root/core"
proptest = { version = "1", default-features = false, features = ["std"] }
[profile.dev]
debug = false
TOML
for crate in arena core host-harness; do
    echo "#[doc = include_str!(\"$old/$crate/README.md\")] pub mod ${crate/-/_} {}"
done >src/lib.rs
printf 'stamp,x,z\n0,0,0\n1000000,9,0\n' >log.csv
cat >src/main.rs <<RUST
#![allow(unused)]
struct Font;
impl Font {
    fn rasterise(&self, _: char, _: &mut [u8]) -> Result<(), std::fmt::Error> { Ok(()) }
}
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (font, uart, city) = (Font, String::new(), cellcity::city::City::synthetic());
    $(block README.md rust 1)
    $(block docs/sizing.md rust 1)
    $(block docs/paths.md rust 1)
    cache.insert(7, b"abc")?;
    assert_eq!((bitmap.len(), &*cache.observer().0, views.count()), (120, "7,3\n", 61));
    Ok(())
}
RUST
for job in "test --doc" "run" "run --example outbox" "run --example catch_fifo"; do
    # shellcheck disable=SC2086
    cargo $job --quiet --target-dir "$target" >"$work/output" || { cat "$work/output"; exit 1; }
done

echo "in C: its examples, with today's headers"
cd "$root"
core/ports/build.sh c >/dev/null
rm "$old/core/ports/c/cellcity.h"
for program in example.c examples/glyphs.c tests/arena.c; do
    cc -std=c99 -Wall -Werror -Itarget/ports "$old/core/ports/c/$program" target/ports/libcellcity.a -o "$work/program"
    "$work/program" >/dev/null
done

echo "on a board: its starter"
cargo build --quiet --locked --workspace --bin cellcity --test cli
cd "$old/core/ports/starter"
sed -i "s|\"\.\./\.\.\"|\"$root/core\"|" Cargo.toml
cp "$root/core/ports/Cargo.lock" .
cargo build --quiet --release --target-dir "$work/board"
"$target/debug/cellcity" verify --device m0 --firmware "$work/board/thumbv6m-none-eabi/release/my-board" \
    --commands 200 --seed 4 --timeout 60 | grep '^Passed'
