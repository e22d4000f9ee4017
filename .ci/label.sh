#!/usr/bin/env bash
# Prints the worker's source label: the SHA-256 of the `sha256sum` listing of every .rs file under
# arena/src and core/src, in byte order of their paths. docs/formats.md says what it is for.
#
#   bash .ci/label.sh > host-harness/city/src/record/source-label.txt
set -euo pipefail
cd "$(dirname "$0")/.."

# Carriage returns are left out, so that a Windows checkout has the same label.
digest() { tr -d '\r' | sha256sum | cut -d ' ' -f 1; }

find arena/src core/src -type f -name '*.rs' | LC_ALL=C sort | while IFS= read -r file; do
  printf '%s  %s\n' "$(digest < "$file")" "$file"
done | digest
