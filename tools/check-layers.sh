#!/usr/bin/env bash
# Checks that includes go one way, as tools/layers.txt says, in this checkout or in the one given.
#
#   tools/check-layers.sh [CHECKOUT]
set -euo pipefail
tools=$(cd "$(dirname "$0")" && pwd)
cd "${1:-$tools/..}"

shopt -s nullglob
find include src examples* bench* -type f \( -name '*.[ch]' -o -name '*.[ch]pp' \) -not -path '*/.*' | sort |
    awk -f "$tools/check-layers.awk" "$tools/layers.txt" -
