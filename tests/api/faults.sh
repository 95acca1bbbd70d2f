# A faulty declaration is refused, by the compiler, the linker or the first world, in words that name the cause.
source tests/support/script.sh
ulimit -c 0

build() {
    "$CC" -std=c17 -Iinclude -DFAULT="$1" tests/api/faults.c -o "$scratch/program" \
        -L"$TROUPE_BUILD_DIR/lib" -Wl,-rpath,"$TROUPE_BUILD_DIR/lib" -ltroupe-core -lm
}
refused_at_start() { quietly build "$1" && fails_with "$2" "$scratch/program"; }

quietly build 0
quietly "$scratch/program"

fails_with RESERVED_FIELD_NAMES build 1
fails_with RESERVED_FIELD_NAMES build 2
fails_with 'a value in braces cannot be a macro argument' build 3
fails_with TR_COMPONENT_Damage build 4
fails_with 'no commas between fields' build 18
fails_with 'no commas between terms' build 19
fails_with use_int32_t_in_place_of_int build 20

refused_at_start 5 'TR_SYSTEM(clash) names Health in two terms'
refused_at_start 6 'cycle: eggs after hens after eggs'
refused_at_start 7 'names "hael", which is no system; did you mean "heal"?'
refused_at_start 8 'first and second both drain Damage'
refused_at_start 9 'TR_COMPONENT(Bad) is for presentation, so it cannot need Health'
refused_at_start 10 'needs itself'
refused_at_start 11 'a tr_opaque cannot be rewound'
refused_at_start 12 'Glow is for presentation'
refused_at_start 13 'are both "Health" in files'
refused_at_start 14 'the .count of route must name an integer field'
refused_at_start 15 'goes against their phases'
refused_at_start 16 'a presentation component has no input, update or event hook'
refused_at_start 17 'Damage is no component: add TR_COMPONENT(Damage)'
