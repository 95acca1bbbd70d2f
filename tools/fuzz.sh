#!/usr/bin/env bash
# Builds the fuzz targets and runs them, or those that are named. See docs/fuzzing.md.
#
#   tools/fuzz.sh [TARGET...]               a fixed number of runs from a fixed seed
#   tools/fuzz.sh --seconds N [TARGET...]   a search for so long, which goes on from the last one's corpus
set -euo pipefail
cd "$(dirname "$0")/.."

# About ten seconds of each.
declare -A runs=([assets]=50000 [config]=15000 [container]=30000 [core]=400 [gltf]=50000 [json]=130000 [match]=6000
    [prefab]=18000 [recording]=20000 [saved]=30000 [scene]=14000 [server]=30000 [session]=1200 [statescript]=18000
    [tiled]=25000 [wire]=35000)

seconds=""
if [[ ${1-} == --seconds ]]; then
    seconds=${2:?--seconds needs a number}
    shift 2
fi
targets=("$@")
if [[ $# == 0 ]]; then
    targets=(tests/fuzz/*.c)
    targets=("${targets[@]##*/}")
    targets=("${targets[@]%.c}")
fi
for target in "${targets[@]}"; do
    if [[ -z ${runs[$target]-} ]]; then
        echo "tools/fuzz.sh has no number of runs for \"$target\". It knows: ${!runs[*]}" >&2
        exit 2
    fi
done
tools/build.sh fuzz "${targets[@]/#/fuzz_}"

export ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=8:allocator_may_return_null=1:handle_abort=1
export LSAN_OPTIONS="suppressions='$PWD/tests/support/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1 CMOCKA_TEST_ABORT=1

failed=0
for target in "${targets[@]}"; do
    program=build/fuzz/tests/fuzz_$target folder=build/fuzz/runs/$target
    rm -rf "$folder/seeds" "$folder/fixed"
    if [[ $seconds ]]; then
        corpus=$folder/corpus options=(-max_total_time="$seconds" -entropic_scale_per_exec_time=1)
    else
        corpus=$folder/fixed options=(-seed=1 -runs="${runs[$target]}")
    fi
    mkdir -p "$folder/seeds" "$corpus"
    "$program" --seeds="$folder/seeds"

    # Names are interned for good, so libFuzzer would look for a leak after most runs. One look at the end finds all.
    if "$program" "${options[@]}" -detect_leaks=0 -reload=0 -rss_limit_mb=3000 -malloc_limit_mb=1200 \
        -artifact_prefix="$folder/" "$corpus" "$folder/seeds" >"$folder/log" 2>&1; then
        printf '%-12s %s\n' "$target" "$(grep -a DONE "$folder/log")"
    else
        grep -av '^#[0-9]\|NEW_FUNC' "$folder/log" | tail -n 80 >&2
        echo "$target has found something. The whole report is in $folder/log" >&2
        failed=1
    fi
done
exit $failed
