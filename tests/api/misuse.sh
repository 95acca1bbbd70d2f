# Each numbered misuse of the API is a compile error, and the same file without one compiles.
source tests/support/script.sh
need_shared api/misuse.c

check_cases() {
    local compile=("$@" -Werror -Iinclude -fsyntax-only ../shared/api/misuse.c) case
    "${compile[@]}" "${strict[@]}" -DCASE=0 || fail "$*: case 0 must compile"
    for case in {1..14}; do
        if "${compile[@]}" -DCASE="$case" 2>/dev/null; then fail "$*: case $case compiles"; fi
    done
}
for_each_dialect check_cases
