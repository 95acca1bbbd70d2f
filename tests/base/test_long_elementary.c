// The sweep of test_elementary.c, much denser. With TROUPE_TEST_EVERY_FLOAT set it leaves none out, and takes long.
#include "base/accuracy.h"

static void results_are_within_half_a_last_place_over_a_dense_sweep(void **state) {
    check_floats(getenv("TROUPE_TEST_EVERY_FLOAT") ? 1 : 101);
    check_pairs(20000000);
    print_message("the worst error is %.7f units in the last place\n", worst_error());
}

TEST_MAIN(TEST(results_are_within_half_a_last_place_over_a_dense_sweep))
