#!/usr/bin/env bash
# Usage: run.sh FOLDER
#
# Builds the tests and examples in FOLDER with CMake, for this machine and for a bare Cortex-M4F, and
# runs them. Then it looks at what the archives would bring into a firmware, and tests the built package.
set -euo pipefail
out=$(realpath -m "${1:?name a folder to build in}")
cd "$(dirname "$0")"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$(realpath ../..)/target}

die() { echo "error: $*" >&2; exit 1; }

functions=$(sed 's|//.*||' ../cellcity.h ../cellcity_cache.h | grep -oE '\bcellcity_[a-z0-9_]+\(' | tr -d '(')
c++ -fsyntax-only -Wall -Wextra -Wpedantic -Werror -x c++ ../cellcity.h ../cellcity_cache.h

test_with_cmake() { # NAME FLAG...
    cmake -S . -B "$out/$1" --log-level=WARNING "${@:2}" >/dev/null
    cmake --build "$out/$1" --parallel >/dev/null
    ctest --test-dir "$out/$1" --output-on-failure --no-tests=error
}

build_and_test() { # NAME FLAG...
    local archive=$out/$1/cellcity/libcellcity.a
    test_with_cmake "$@"

    llvm-nm --extern-only --defined-only "$archive" | awk 'NF == 3 { print $3 }' | sort |
        diff -u <(printf '%s\n' "$functions" | sort) - ||
        die "the archive for $1 must define the header's functions, and nothing else"
}

build_and_test host
build_and_test m4 --toolchain "$PWD/m4/toolchain.cmake"
"$out/host/glyphs" | grep -Ff - "$out/m4/Testing/Temporary/LastTest.log" ||
    die "the glyph cache counts differently on the board"

# Links the functions that match, with what they take from newlib and libgcc.
link_alone() { # PATTERN
    local roots
    mapfile -t roots < <(grep -E "$1" <<<"$functions")
    arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16 --specs=nano.specs -nostartfiles \
        -Wl,--gc-sections,--fatal-warnings -e "${roots[0]}" "${roots[@]/#/-u}" \
        "$out/m4/cellcity/libcellcity.a" -o "$out/alone"
}

# A state of up to 2 MB must be built in place, never on a board's stack.
link_alone _create
stack=$(llvm-objdump -d --no-show-raw-insn "$out/alone" | awk -f ../../probe/stack.awk)
((stack <= 768)) || die "making an object takes $stack bytes of stack"

flash() { # PART PATTERN
    link_alone "$2"
    echo "flash for $1 in C: $(llvm-size "$out/alone" | awk 'NR == 2 { print $1 + $2 }') bytes"
    [ "$1" = everything ] || [[ $(llvm-nm "$out/alone") != *panic* ]] || die "$1 can panic"
}
flash "the arena" _arena_
flash "the cache's everyday calls" 'cellcity_cache_(create|set_bounded|get|peek|get_or_insert|insert|remove|clear|(un)?pin|(un)?lock|stats)$'
flash "the whole cache" cellcity_cache_
flash "the cache of names" cellcity_named_cache_
flash "the worker" 'cellcity_(create|init|table|configure|jobs|inspect|last_rejection|observe)'
flash everything .

# The built package must serve a machine that has no Rust.
archive=$(../../build.sh dist)
tar -xzf "../../../../$archive" -C "$out"
package=$out/$(basename "$archive" .tar.gz)
without_rust=$(tr : '\n' <<<"$PATH" | while read -r folder; do [ -e "$folder/cargo" ] || [ -e "$folder/rustc" ] || echo "$folder"; done | paste -sd :)
(
    PATH=$without_rust
    ! command -v cargo rustc || die "Rust is still on the PATH"
    test_with_cmake packaged-host -DCMAKE_PREFIX_PATH="$package"
    test_with_cmake packaged-m4 -DCMAKE_PREFIX_PATH="$package" --toolchain "$PWD/m4/toolchain.cmake"
)
../lvgl/tests/run.sh "$package" "$out/lvgl"
