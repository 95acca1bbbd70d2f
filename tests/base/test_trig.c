// Trigonometry, against the C library's in double, and against fixed bits.
#include "base/hash.h"
#include "base/memory.h"

#include "support/test.h"

static const struct {
    const char *name;
    float (*ours)(float);
    double (*exact)(double);
} functions[] = {{"sin", tr_sin, sin},    {"cos", tr_cos, cos},    {"tan", tr_tan, tan},
                 {"asin", tr_asin, asin}, {"acos", tr_acos, acos}, {"atan", tr_atan, atan}};

static float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Within 0.501 units in the last place, with the same sign even at zero.
static bool is_close(float ours, double exact) {
    if (isnan(exact)) return isnan(ours);
    int power = exact == 0 || ilogb(exact) < -126 ? -126 : ilogb(exact);
    return fabs(ours - exact) <= ldexp(0.501, power - 23) && !signbit(ours) == !signbit(exact);
}

static void check(float x) {
    for (size_t i = 0; i < TR_COUNT(functions); i++)
        if (!is_close(functions[i].ours(x), functions[i].exact(x)))
            fail_msg("%s(%a) gave %a, not %a", functions[i].name, x, functions[i].ours(x), functions[i].exact(x));
}

static void results_are_within_half_a_last_place_over_all_floats(void **state) {
    (void)state;
    uint64_t stride = (UINT64_C(1) << 32) / (uint64_t)test_iterations(100000) | 1;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride) check(from_bits((uint32_t)bits));
}

static void floats_next_to_right_angles_are_reduced_exactly(void **state) {
    (void)state;
    for (int quarters = 1; quarters < 2000000; quarters += 1 + quarters / 2000) check((float)(quarters * M_PI_2));
    check(0x1.f37c8ap+95f); // of all floats, the nearest to a multiple of pi / 2
    check(0x1.fffffep+127f);
    check(0x1p20f);
    check(0x1.fffffep19f);
}

static void zeros_infinities_and_nan_are_treated_as_in_c(void **state) {
    (void)state;
    const float special[] = {0, -0.0f, 1, -1, 0x1p-149f, -3e38f, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < TR_COUNT(special); i++) {
        check(special[i]);
        for (size_t j = 0; j < TR_COUNT(special); j++)
            assert_true(is_close(tr_atan2(special[i], special[j]), atan2(special[i], special[j])));
    }
}

static void atan2_is_right_all_round(void **state) {
    (void)state;
    test_random random = {6};
    for (int i = 0; i < test_iterations(50000); i++) {
        uint64_t bits = test_random_bits(&random);
        float y = i % 2 ? from_bits((uint32_t)bits) : test_random_float(&random, -9, 9);
        float x = i % 2 ? from_bits((uint32_t)(bits >> 32)) : test_random_float(&random, -9, 9);
        if (!is_close(tr_atan2(y, x), atan2(y, x))) fail_msg("atan2(%a, %a)", y, x);
    }
}

// Replays and peers depend on these bits, on every compiler and processor.
static void the_bits_never_change(void **state) {
    (void)state;
    static float all[20000][TR_COUNT(functions) + 1];
    for (uint32_t i = 0; i < TR_COUNT(all); i++) {
        float x = i % 2 ? from_bits(i * 214741) : (float)i / 4096 - 2, *results = all[i];
        for (size_t j = 0; j < TR_COUNT(functions); j++) results[j] = functions[j].ours(x);
        results[TR_COUNT(functions)] = tr_atan2(x, (float)(i % 7) - 3);
    }
    assert_uint_equal(tr_hash_bytes(all, sizeof all), 0xff8821cd5a4ff781);
}

TEST_MAIN(TEST(results_are_within_half_a_last_place_over_all_floats),
          TEST(floats_next_to_right_angles_are_reduced_exactly), TEST(zeros_infinities_and_nan_are_treated_as_in_c),
          TEST(atan2_is_right_all_round), TEST(the_bits_never_change))
