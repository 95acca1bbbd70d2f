// Seeded walks, each checked against the model and against a twin world that never went back. TROUPE_TEST_SEED chooses
// the first seed, and TROUPE_TEST_SCALE multiplies the number of walks. Some of their worlds have several threads.
#include "walk.h"

#include "support/test.h"

#include <troupe/log.h>

static void walk_from(uint64_t seed) {
    const int steps = seed % 16 == 0 ? WALK_MAX_STEPS : 400;
    walk *taken = walk_begin(seed);
    for (int i = 1; i <= steps; i++) {
        walk_step(taken);
        if (i % (steps / 2) == 0) walk_compare_with_twin(taken);
    }
    walk_end(taken);
}

static void random_operations_and_rewinds_agree_with_a_simple_model_of_the_rules(void **state) {
    const char *chosen = getenv("TROUPE_TEST_SEED");
    const uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 1;
    tr_set_log_level(TR_LOG_ERROR);
    for (int i = 0; i < test_iterations(20); i++) walk_from(first + (uint64_t)i);
}

TEST_MAIN(TEST(random_operations_and_rewinds_agree_with_a_simple_model_of_the_rules))
