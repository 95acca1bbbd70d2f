// A target under libFuzzer. With --seeds=FOLDER it only writes its seeds there.
#include "mutate.h"

#include <signal.h>
#include <sys/time.h>

// libFuzzer's own limit is in wall time, which says little on a busy machine.
enum { MOST_CPU_SECONDS = 3 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static void write_seeds(const char *folder) {
    for (size_t i = 0; i < fuzz_seeds.count; i++) {
        FILE *file = fopen(test_format("%s/seed-%03zu", folder, i), "wb");
        assert_non_null(file);
        assert_int_equal(fwrite(fuzz_seeds.at[i].at, 1, fuzz_seeds.at[i].count, file), fuzz_seeds.at[i].count);
        assert_int_equal(fclose(file), 0);
    }
}

static void took_too_long(int number) {
    abort();
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    fuzz_prepare();
    if (*argc == 2 && tr_text_starts_with((*argv)[1], "--seeds=")) {
        write_seeds(strchr((*argv)[1], '=') + 1);
        exit(0);
    }
    signal(SIGPROF, took_too_long);
    if (fuzz_this.words) fuzz_learn_words(fuzz_this.words);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_CPU_SECONDS}, NULL);
    fuzz_run(data, size);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    test_random random = {seed};
    const uint32_t roll = test_random_below(&random, 16);
    if (roll >= (fuzz_this.words ? 14u : 1u)) return LLVMFuzzerMutate(data, size, capacity);

    tr_bytes input = {0};
    tr_bytes_add(&input, data, size);
    const tr_bytes own = {.at = data, .count = size};
    const uint32_t other = test_random_below(&random, 2 * (uint32_t)fuzz_seeds.count);
    (roll ? fuzz_mutate_text : fuzz_mutate_pieces)(&input, other < fuzz_seeds.count ? &fuzz_seeds.at[other] : &own,
                                                   &random);
    const bool fits = input.count > 0 && input.count <= capacity;
    if (fits) memcpy(data, input.at, size = input.count);
    tr_array_free(&input);
    return fits ? size : LLVMFuzzerMutate(data, size, capacity);
}
