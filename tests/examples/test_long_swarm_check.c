// The swarm keeps no state outside its world, all through its demo.
#include "examples/checked.h"

static void the_demo_passes_the_check_and_ends_the_same(void **state) {
    assert_true(hash_after_demo("swarm", 0, 2) == hash_after_demo("swarm", 0, 0));
}

TEST_MAIN(TEST(the_demo_passes_the_check_and_ends_the_same))
