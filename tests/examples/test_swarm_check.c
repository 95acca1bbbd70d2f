// The swarm keeps no state outside its world.
#include "examples/checked.h"

static void the_start_of_the_demo_passes_the_check_and_ends_the_same(void **state) {
    assert_true(hash_after_demo("swarm", 8, 2) == hash_after_demo("swarm", 8, 0));
}

TEST_MAIN(TEST(the_start_of_the_demo_passes_the_check_and_ends_the_same))
