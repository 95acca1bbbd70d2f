#!/usr/bin/env bash
# Formats the given C and C++ files, or all of them. With --check it changes nothing and fails where it would.
#
#   tools/format.sh [--check] [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${TROUPE_LINT_ENVIRONMENT:-} ]] || exec tools/with-environment.sh --lint tools/format.sh "$@"

mode=(-i)
if [[ ${1:-} == --check ]]; then
    mode=(--dry-run --Werror)
    shift
fi
find "${@:-.}" -path ./build -prune -o -name '.?*' -prune -o -type f \( -name '*.[ch]' -o -name '*.[ch]pp' \) -print0 |
    xargs -0 -r clang-format "${mode[@]}"
