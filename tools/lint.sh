#!/usr/bin/env bash
# Checks the layers, and then formatting and clang-tidy's rules in the given files and folders, or in all.
#
#   tools/lint.sh [PATH...]
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${TROUPE_LINT_ENVIRONMENT:-} ]] || exec tools/with-environment.sh --lint tools/lint.sh "$@"
shopt -s nullglob

failed=0
tools/check-layers.sh || failed=1
tools/format.sh --check "$@" || failed=1

# A reader that stops early kills a writer that is not yet done, which under pipefail fails a script now and then.
if grep -rnE --include='*.sh' --exclude=lint.sh '[^|]\| *(grep -[a-zA-Z]*[qm]|head\b)' tests tools; then
    echo "Give grep -q and head their input with <<< or <(...), and not through a pipe" >&2
    failed=1
fi

tools/build.sh clang troupe_generated >/dev/null
[[ $# -gt 0 ]] || set -- src tests templates examples* bench*
find "$@" -type f \( -name '*.c' -o -name '*.cpp' \) -not -path '*/.*' -print0 |
    xargs -0 -r -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build/clang --quiet 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; } || failed=1
exit $failed
