// The platformer keeps no state outside its world.
#include "examples/checked.h"

static void the_demo_with_its_rewind_passes_the_check_and_ends_the_same(void **state) {
    assert_true(hash_after_demo("platformer", 0, 2) == hash_after_demo("platformer", 0, 0));
}

TEST_MAIN(TEST(the_demo_with_its_rewind_passes_the_check_and_ends_the_same))
