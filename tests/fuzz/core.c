// The core's API against the model in tests/core. The input is the world's seed, and then the seed of each step.
#include "harness/fuzz.h"

#include "core/walk.h"

enum { MOST_STEPS = 80 };

static bool run(tr_reader input) {
    walk *taken = walk_begin(fuzz_byte(&input));
    for (int i = 0; i < MOST_STEPS && input.left; i++) {
        uint32_t seed;
        tr_read_bytes(&input, &seed, sizeof seed);
        walk_reseed(taken, seed);
        walk_step(taken);
    }
    walk_compare_with_twin(taken);
    walk_end(taken);
    return true;
}

static void prepare(void) {
    for (uint8_t seed = 0; seed < 4; seed++) {
        test_random random = {seed};
        uint8_t bytes[1 + 4 * MOST_STEPS / 2] = {seed};
        for (size_t i = 1; i < sizeof bytes; i++) bytes[i] = (uint8_t)test_random_bits(&random);
        fuzz_seed(bytes, sizeof bytes);
    }
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
