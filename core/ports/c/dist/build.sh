#!/usr/bin/env bash
# Usage: build.sh FOLDER
#
# Writes cellcity-c-VERSION.tar.gz there: the C library for those who have no Rust.
set -euo pipefail
out=${1:?name the folder to write to}
cd "$(dirname "$0")/.."

version=$(cargo pkgid | sed 's/.*[@#]//')
name=cellcity-c-$version
host=$(rustc --print host-tuple)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
package=$scratch/$name

mkdir -p "$package"/{include,lib/cmake/cellcity,lvgl,examples}
for target in "$host" thumbv6m-none-eabi thumbv7em-none-eabihf riscv32imc-unknown-none-elf; do
    mkdir "$package/lib/$target"
    ./archive.sh "$package/lib/$target/libcellcity.a" "$target"
done
cp cellcity.h cellcity_cache.h "$package/include"
cp lvgl/{cellcity_lvgl*,example.c} "$package/lvgl"
cp examples/{glyphs,dma}.c "$package/examples"
cp dist/README.md ../../../LICENSE-{APACHE,MIT} "$package"
dist/notices.sh >"$package/THIRD-PARTY-NOTICES"
for file in cellcity-config cellcity-config-version; do
    sed "s/@VERSION@/$version/; s/@HOST@/$host/" "dist/$file.cmake" >"$package/lib/cmake/cellcity/$file.cmake"
done

tar -czf "$out/$name.tar.gz" -C "$scratch" "$name"
echo "target/ports/$name.tar.gz"
