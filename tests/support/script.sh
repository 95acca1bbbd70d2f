# Sourced by tests that are shell scripts. ctest runs each from the checkout's root, with the troupe command as $1, the
# build folder in TROUPE_BUILD_DIR, and the build's compilers in CC and CXX.
set -euo pipefail
shopt -s nullglob

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

strict=(-Wall -Wextra -Wconversion -Werror)

fail() { printf 'FAILED: %s\n' "$*" >&2 && exit 1; }
skip() { printf 'skipped: %s\n' "$*" && exit 77; }

# Runs a command, and shows its output only if it fails.
quietly() { "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2 && fail "$*"; }; }

# fails_with TEXT COMMAND...: the command must fail, and say TEXT.
fails_with() {
    local output
    if output=$("${@:2}" 2>&1); then fail "succeeded: ${*:2}"; fi
    [[ $output == *"$1"* ]] || fail "'$1' is not in: $output"
}

# Skips the test if the file is absent from ../shared, beside the checkout, or fails if CI is set.
need_shared() {
    [[ ! -e $root/../shared/$1 ]] || return 0
    [[ -z ${CI:-} ]] || fail "../shared/$1 is absent, and CI is set"
    skip "../shared/$1 is absent"
}

# for_each_dialect FUNCTION: calls it side by side with each command that compiles C17 or C++20, which are the build's
# compilers and clang where it is present.
for_each_dialect() {
    local jobs=() job failed=0
    "$1" "$CC" -x c -std=c17 &
    jobs+=($!)
    "$1" "$CXX" -x c++ -std=c++20 &
    jobs+=($!)
    if [[ $CC != *clang* ]] && command -v clang >/dev/null && command -v clang++ >/dev/null; then
        "$1" clang -x c -std=c17 &
        jobs+=($!)
        "$1" clang++ -x c++ -std=c++20 &
        jobs+=($!)
    fi
    for job in "${jobs[@]}"; do wait "$job" || failed=1; done
    return $failed
}

# Installs the build and then moves it, to $prefix, which has a space in it.
install_troupe() {
    prefix="$scratch/moved prefix"
    quietly cmake --install "$TROUPE_BUILD_DIR" --prefix "$scratch/first prefix"
    mv "$scratch/first prefix" "$prefix"
}

# Sets the array `flags` to what pkg-config prints for the installed troupe.
pkg_config_flags() {
    local text
    text=$(PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name troupe-core.pc)") pkg-config "$@")
    read -a flags <<<"$text" # without -r, since pkg-config escapes spaces with backslashes
}

# The shared libraries that a program or library asks for, one a line.
needed_libraries() { readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'; }

# assert_linkage shared|static PROGRAM
assert_linkage() {
    local linkage=static
    [[ $(needed_libraries "$2") != *libtroupe* ]] || linkage=shared
    [[ $linkage == "$1" ]] || fail "$2 is linked $linkage, not $1"
}

# Skips the test if there is no Python 3.9 or later, or fails if CI is set.
need_python() {
    export PYTHONDONTWRITEBYTECODE=1
    if python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then return; fi
    [[ -z ${CI:-} ]] || fail "python3 is absent, and CI is set"
    skip "python3 is absent"
}
