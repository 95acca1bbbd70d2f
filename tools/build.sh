#!/usr/bin/env bash
# Builds the given targets of a CMake preset, or all of them, and configures it first if need be.
#
#   tools/build.sh PRESET [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
preset=$1
shift

# CMake's cache holds absolute paths, so it starts afresh when the checkout moves or a new environment replaces the old.
stamp=build/$preset/configured-for
wanted="$PWD $(command -v cmake) $(cat CMakePresets.json environment*.yml | cksum)"
if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
    cmake --preset "$preset" --fresh --log-level=NOTICE
    printf '%s\n' "$wanted" >"$stamp"
fi
cmake --build --preset "$preset" --target "${@:-all}"
