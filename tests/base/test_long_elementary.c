// The sweep of test_elementary.c, much denser. With TROUPE_TEST_SCALE=101 or more it takes every float.
#include "base/accuracy.h"

static void results_are_within_half_a_last_place_over_a_dense_sweep(void **state) {
    check_floats((uint32_t)(101 / test_iterations(1)) | 1);
    check_pairs(40000000);
    print_message("the worst error is %.7f units in the last place\n", worst_error());
}

TEST_MAIN(TEST(results_are_within_half_a_last_place_over_a_dense_sweep))
