#!/usr/bin/env bash
# Builds troupe-core for each compiler and platform, and holds the scenario in tests/proof to its golden hashes on all.
# Then each goes on from the saved game that another wrote, and plays its recording.
#
#   tools/proof.sh [BUILD...]
#
# TROUPE_PROOF_TICKS shortens the runs from 100000 ticks.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
out=$root/build/proof
ticks=${TROUPE_PROOF_TICKS:-100000}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# The slowest come first, so that the cores finish together. Each run is THREADS:PROGRAM[:VECTORS].
all_builds=(aarch64 wasm windows gcc-O0 clang-O0 gcc-O3 clang-O3 gcc-fma)
declare -A runs=(
    [aarch64]="2:troupe-proof"
    [wasm]="1:troupe-proof 8:troupe-proof-reversed"
    [windows]="1:troupe-proof 2:troupe-proof-shared 8:troupe-proof-reversed"
    [gcc-O0]="2:troupe-proof"
    [clang-O0]="8:troupe-proof-reversed"
    [gcc-O3]="1:troupe-proof 2:troupe-proof-shared:baseline 8:troupe-proof-reversed"
    [clang-O3]="1:troupe-proof-reversed:baseline 2:troupe-proof 8:troupe-proof-shared"
    [gcc-fma]="1:troupe-proof"
)

# Each is PROGRAM:DEBIAN_PACKAGES.
declare -A needs=(
    [aarch64]="aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu,libc6-dev-arm64-cross qemu-aarch64:qemu-user"
    [wasm]="emcc:emscripten node:nodejs"
    [windows]="x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 wine:wine,wine64"
    [gcc-O0]=gcc:gcc [gcc-O3]=gcc:gcc [gcc-fma]=gcc:gcc [clang-O0]=clang:clang [clang-O3]=clang:clang
)

export NODE_PATH=${NODE_PATH:-/usr/share/nodejs} # where Debian keeps what its emcc needs
export WINEPREFIX=$out/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
export LC_ALL=C.UTF-8 # or Wine cannot name a file in Chinese

die() { printf 'proof: %s\n' "$*" >&2 && exit 1; }

check_tools() {
    local build need missing=() packages=()
    for build in "$@"; do
        [[ -v runs[$build] ]] || die "there is no build '$build'; there are: ${all_builds[*]}"
        for need in ${needs[$build]}; do
            command -v "${need%:*}" >/dev/null || { missing+=("${need%:*}") && packages+=("${need#*:}"); }
        done
    done
    [[ ${#missing[@]} == 0 ]] ||
        die "missing ${missing[*]}. On Debian: apt-get install --no-install-recommends ${packages[*]//,/ }"
    [[ " $* " != *" gcc-fma "* ]] || grep -qw fma /proc/cpuinfo || die "gcc-fma needs a processor with AVX2 and FMA"
}

compile() {
    local options
    case $1 in
    aarch64) options=(--toolchain "$root/cmake/toolchains/aarch64-linux.cmake") ;;
    wasm | windows) options=(--toolchain "$root/cmake/toolchains/$1.cmake") ;;
    gcc-fma) options=(-DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS=-march=x86-64-v3) ;;
    *-O0) options=(-DCMAKE_C_COMPILER="${1%-*}" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0) ;;
    *) options=(-DCMAKE_C_COMPILER="${1%-*}") ;;
    esac
    # CMake's cache holds absolute paths, so it starts afresh when the checkout or the environment moves.
    local stamp=$out/$1/configured-for wanted="$root $(command -v cmake) ${options[*]}"
    if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
        cmake -S "$root" -B "$out/$1" -G Ninja --fresh "${options[@]}" \
            -DTROUPE_BUILD_{TESTS,BENCH,EXAMPLES}=OFF
        printf '%s\n' "$wanted" >"$stamp"
    fi
    local programs=$(tr ' ' '\n' <<<"1:troupe-proof ${runs[$1]}" | cut -d: -f2 | tr - _)
    cmake --build "$out/$1" --parallel 1 --target $programs -- -k 0 --quiet
}

# launch BUILD PROGRAM ARGUMENT...
launch() {
    local program=$out/$1/bin/$2 runner=()
    case $1 in
    aarch64) runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu) ;;
    wasm) runner=(node) program+=.js ;;
    windows) runner=(wine) program+=.exe ;;
    esac
    # Older Emscripten takes Node's fetch for a browser's.
    if [[ $1 == wasm ]] && node --no-experimental-fetch -e 0 2>/dev/null; then runner+=(--no-experimental-fetch); fi
    (cd "$root/tests/proof" && timeout 3600 "${runner[@]}" "$program" "${@:3}" </dev/null | tr -d '\r')
}

# As launch, and the run must say that it got to the last tick: an emulator may lose an exit status.
reaches_the_end() {
    local result
    result=$(launch "$@" --ticks "$ticks") && [[ $result == "$ticks "* ]] || die "FAILED: $*"
    printf '%s\n' "$result"
}

prove() {
    local build=$1 run threads program vectors start result
    (set -e && compile "$build") >"$out/$build.log" 2>&1 &
    wait $! || { tail -n 40 "$out/$build.log" >&2 && die "$build did not build: see $out/$build.log"; }
    rm -rf "$out/$build/files" && mkdir "$out/$build/files"
    for run in ${runs[$build]}; do
        IFS=: read -r threads program vectors <<<"$run"
        start=$SECONDS
        result=$(TROUPE_VECTORS=$vectors reaches_the_end "$build" "$program" "$out/$build/files" --threads "$threads")
        printf '%-9s %-32s %3d s  %s\n' "$build" "$run" $((SECONDS - start)) "$result"
    done
}

# Each build's files must equal those of the build before it, so opening those stands for opening everyone's.
exchange() {
    local reader=$1 writer=${builds[-1]} build file
    for build in "${builds[@]}"; do [[ $build == "$reader" ]] && break || writer=$build; done
    local files=$out/$writer/files
    for file in scène.json late.save late.rec; do
        cmp "$files/$file" "$out/$reader/files/$file" || die "FAILED: $writer and $reader write different files"
    done
    reaches_the_end "$reader" troupe-proof "$out/$reader" --from "$files/late.save" >/dev/null
    reaches_the_end "$reader" troupe-proof "$out/$reader" --replay "$files/late.rec" >/dev/null
    printf '%-9s writes the same files as %s, goes on from its saved game and plays its recording\n' "$reader" "$writer"
}

# in_parallel FUNCTION: calls it for each build, several at once.
in_parallel() {
    local build running=0 failed=0
    for build in "${builds[@]}"; do
        if ((running == jobs)); then wait -n || failed=1; else running=$((running + 1)); fi
        "$1" "$build" &
    done
    while ((running-- > 0)); do wait -n || failed=1; done
    ((failed == 0)) || exit 1
}

builds=("${@:-${all_builds[@]}}")
check_tools "${builds[@]}"
mkdir -p "$out"
in_parallel prove
in_parallel exchange
printf 'proof: %s agree on %d ticks, in %d s\n' "${builds[*]}" "$ticks" $SECONDS
