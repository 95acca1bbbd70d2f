# The tour of the API passes against an installed troupe: C and C++, pkg-config and CMake, shared and static.
source tests/support/script.sh
need_shared api/tour.c
tour=$root/../shared/api/tour.c
install_troupe

# run_tour shared|static PROGRAM. The tour writes a file, so each run gets a folder.
run_tour() {
    assert_linkage "$@"
    [[ $(cd "$(mktemp -d "$scratch/run.XXXXXX")" && "$2") == ok ]] || fail "$2 did not print ok"
}

with_pkg_config() {
    local program=$scratch/tour-${1##*/} flags
    pkg_config_flags --cflags troupe-core
    "$@" -O2 "${strict[@]}" "${flags[@]}" -c "$tour" -o "$program.o"
    pkg_config_flags --libs troupe-core
    "$1" "$program.o" "${flags[@]}" -o "$program"
    run_tour shared "$program"
    pkg_config_flags --libs troupe-core-static
    "$1" "$program.o" "${flags[@]}" -o "$program"
    run_tour static "$program"
}
for_each_dialect with_pkg_config

quietly cmake -S tests/package/tour -B "$scratch/build" -DCMAKE_PREFIX_PATH="$prefix" -DTOUR="$tour"
quietly cmake --build "$scratch/build"
for language in c cpp; do
    for linkage in shared static; do run_tour $linkage "$scratch/build/tour_${language}_$linkage"; done
done
