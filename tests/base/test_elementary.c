// Trigonometry, exponentials and logarithms, against the C library's in double, and against fixed bits.
#include "base/accuracy.h"
#include "base/hash.h"
#include "base/memory.h"

#include <float.h>

static void results_are_within_half_a_last_place_over_all_floats(void **state) {
    check_floats((UINT32_MAX / (uint32_t)test_iterations(100000)) | 1);
    check_pairs(test_iterations(100000));
}

static void floats_next_to_right_angles_are_reduced_exactly(void **state) {
    for (int quarters = 1; quarters < 2000000; quarters += 1 + quarters / 2000)
        check_functions_of((float)(quarters * M_PI_2));
    check_functions_of(0x1.f37c8ap+95f); // of all floats, the nearest to a multiple of pi / 2
}

static void results_are_right_where_they_overflow_vanish_or_change_method(void **state) {
    const float edges[] = {1, 0x1p20f, 88.72284f, 87.33655f, 103.97208f, 126, 128, 149, 150, 160, 1.4142135f, FLT_MAX};
    for (size_t i = 0; i < TR_COUNT(edges); i++) {
        uint32_t bits;
        memcpy(&bits, &edges[i], sizeof bits);
        for (uint32_t near = bits - 100; near <= bits + 100; near++) {
            check_functions_of(float_of(near));
            check_functions_of(-float_of(near));
        }
    }
}

static void zeros_infinities_and_nan_are_treated_as_in_c(void **state) {
    const float sizes[] = {0,          0x1p-149f, FLT_MIN, 0.5f,    1,       2,        2.5f, 3,
                           8388607.5f, 16777215,  0x1p24f, 0x1p31f, FLT_MAX, INFINITY, NAN};
    for (size_t i = 0; i < 2 * TR_COUNT(sizes); i++) {
        const float a = i % 2 ? -sizes[i / 2] : sizes[i / 2];
        check_functions_of(a);
        for (size_t j = 0; j < 2 * TR_COUNT(sizes); j++)
            check_functions_of_two(a, j % 2 ? -sizes[j / 2] : sizes[j / 2]);
    }
}

static void a_result_that_a_float_can_hold_is_exact(void **state) {
    for (int power = -149; power < 128; power++) {
        const float value = ldexpf(1, power);
        assert_true(tr_exp2((float)power) == value && tr_log2(value) == (float)power);
    }
    for (int n = 1; n < 4096; n++) {
        const float x = (float)n;
        assert_true(tr_pow(-x, 2) == x * x && tr_pow(x * x, 0.5f) == x && tr_pow(-x, 1) == -x);
    }
    assert_true(tr_log10(1e10f) == 10 && tr_pow(10, 10) == 1e10f && tr_exp(0) == 1 && tr_ln(1) == 0);
}

// Replays and peers depend on these bits, on every compiler and processor.
static void the_bits_never_change(void **state) {
    static float angles[20000][7], powers[20000][6];
    for (uint32_t i = 0; i < TR_COUNT(angles); i++) {
        const float x = i % 2 ? float_of(i * 214741) : (float)i / 4096 - 2, y = (float)(i % 7) - 3;
        const float of_angles[] = {tr_sin(x), tr_cos(x), tr_tan(x), tr_asin(x), tr_acos(x), tr_atan(x), tr_atan2(x, y)};
        const float of_powers[] = {tr_exp(x), tr_exp2(x), tr_ln(x), tr_log2(x), tr_log10(x), tr_pow(x, y / 2)};
        memcpy(angles[i], of_angles, sizeof of_angles);
        memcpy(powers[i], of_powers, sizeof of_powers);
    }
    assert_uint_equal(tr_hash_bytes(angles, sizeof angles), 0xff8821cd5a4ff781);
    assert_uint_equal(tr_hash_bytes(powers, sizeof powers), 0xe7fa3bdc168cc928);
}

TEST_MAIN(TEST(results_are_within_half_a_last_place_over_all_floats),
          TEST(floats_next_to_right_angles_are_reduced_exactly),
          TEST(results_are_right_where_they_overflow_vanish_or_change_method),
          TEST(zeros_infinities_and_nan_are_treated_as_in_c), TEST(a_result_that_a_float_can_hold_is_exact),
          TEST(the_bits_never_change))
