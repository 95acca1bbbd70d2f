// A target with any compiler: it runs the files that it is given, or else checks that the engine takes every seed. A
// seed that is refused would leave the fuzzer at the door.
#include "fuzz.h"

int main(int argc, char **argv) {
    fuzz_prepare();
    for (int i = 1; i < argc; i++) {
        size_t size;
        const void *bytes = test_read_bytes(argv[i], &size);
        printf("%s: %s\n", argv[i], fuzz_run(bytes, size) ? "taken" : "refused");
    }
    int refused = 0;
    for (size_t i = 0; argc == 1 && i < fuzz_seeds.count; i++) {
        if (fuzz_run(fuzz_seeds.at[i].at, fuzz_seeds.at[i].count)) continue;
        printf("seed %zu is refused: TROUPE_FUZZ_VERBOSE=1 shows why\n", i);
        refused++;
    }
    return refused > 0 || fuzz_seeds.count == 0;
}
