// Decimal numbers, against the C library's in the C locale.
#include "base/text.h"

#include "support/test.h"

#include <float.h>
#include <math.h>

static void check_parse(const char *text) {
    double wide = 7, expected_wide = strtod(text, NULL);
    float narrow = 7, expected_narrow = strtof(text, NULL);
    bool wide_ok = tr_parse_double(text, strlen(text), &wide), narrow_ok = tr_parse_float(text, strlen(text), &narrow);
    if (wide_ok == !!isinf(expected_wide) || narrow_ok == !!isinf(expected_narrow) ||
        (wide_ok && (wide != expected_wide || !signbit(wide) != !signbit(expected_wide))) ||
        (narrow_ok && narrow != expected_narrow))
        fail_msg("%s gave %a and %a", text, wide, (double)narrow);
}

static void hard_numbers_are_rounded_correctly(void **state) {
    (void)state;
    const char *texts[] = {"0",
                           "-0",
                           "+1.",
                           ".5",
                           "1e23",
                           "9007199254740993",
                           "4.9e-324",
                           "2.4e-324",
                           "2.5e-324",
                           "2.2250738585072011e-308",
                           "1.7976931348623158e308",
                           "1.7976931348623159e308",
                           "3.4028235e38",
                           "3.4028236e38",
                           "7.038531e-26",
                           "16777217",
                           "16777217.000000001",
                           "18446744073709551616",
                           "18446744073709551619.5",
                           "1e-99999999999999999999",
                           "1e99999999999999999999",
                           "0e99999999999999999999"};
    for (size_t i = 0; i < TR_COUNT(texts); i++) check_parse(texts[i]);
    check_parse(test_format("9007199254740993.%02000d", 1));
    check_parse(test_format("9007199254740993.%02000d", 0));
    check_parse(test_format("0.%020000de20000", 5));
    check_parse(test_format("5%020000de-20000", 0));
}

static void random_numbers_and_near_ties_are_rounded_correctly(void **state) {
    (void)state;
    test_random random = {4};
    char text[200];
    for (int i = 0; i < test_iterations(20000); i++) {
        uint64_t digits = test_random_bits(&random);
        digits >>= test_random_below(&random, 64);
        (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, test_random_int(&random, -50, 30));
        check_parse(text);
        float low = test_random_float(&random, 0, 1000);
        double tie = ((double)low + nextafterf(low, INFINITY)) / 2;
        (void)snprintf(text, sizeof text, "%.*g", test_random_int(&random, 14, 30), tie);
        check_parse(text);
    }
}

static void other_text_is_no_number(void **state) {
    (void)state;
    const char *texts[] = {"", "-", ".", "1e", "1e+", "1,5", "1.2.3", " 1", "1 ", "0x10", "nan", "inf", "e5", "--1"};
    double value = 7;
    for (size_t i = 0; i < TR_COUNT(texts); i++) assert_false(tr_parse_double(texts[i], strlen(texts[i]), &value));
    assert_true(value == 7 && tr_parse_double("12", 1, &value) && value == 1);
}

static bool is_signed(const char *text, int64_t expected) {
    int64_t value = expected ^ 1;
    return tr_parse_int64(text, strlen(text), &value) && value == expected;
}

static bool is_unsigned(const char *text, uint64_t expected) {
    uint64_t value = expected ^ 1;
    return tr_parse_uint64(text, strlen(text), &value) && value == expected;
}

static void whole_numbers_are_exact_to_64_bits(void **state) {
    (void)state;
    assert_true(is_signed("9223372036854775807", INT64_MAX) && is_signed("-9223372036854775808", INT64_MIN));
    assert_true(is_signed("2.000000000000000000000000", 2) && is_signed("-1.5e3", -1500) && is_signed("0e999999", 0));
    assert_true(is_unsigned("18446744073709551615", UINT64_MAX) && is_unsigned("-0", 0));
    assert_true(is_unsigned("1844674407370955161500e-2", UINT64_MAX));
    int64_t number;
    uint64_t bits;
    assert_false(tr_parse_int64("9223372036854775808", 19, &number) || tr_parse_int64("1.5", 3, &number));
    assert_false(tr_parse_uint64("18446744073709551616", 20, &bits) || tr_parse_uint64("-1", 2, &bits));
    assert_false(tr_parse_uint64("1e20", 4, &bits) || tr_parse_uint64("1.00000000000000000000001", 25, &bits));
}

static void numbers_print_as_people_write_them(void **state) {
    (void)state;
    const struct {
        double value;
        const char *as_double, *as_float;
    } cases[] = {{0, "0", "0"},
                 {-0.0, "-0", "-0"},
                 {0.1, "0.1", "0.1"},
                 {-1200, "-1200", "-1200"},
                 {1.0 / 3, "0.3333333333333333", "0.33333334"},
                 {0x1.28b5p-19, "0.000002210639650002122", "0.0000022106397"},
                 {1e-6, "0.000001", "0.000001"},
                 {1.5e-7, "1.5e-7", "1.5e-7"},
                 {1e15, "1000000000000000", "1000000000000000"},
                 {1e23, "1e23", "1e23"},
                 {5e-324, "5e-324", "0"},
                 {0x1p-149, "1.401298464324817e-45", "1e-45"},
                 {FLT_MAX, "3.4028234663852886e38", "3.4028235e38"},
                 {-INFINITY, "-inf", "-inf"},
                 {NAN, "nan", "nan"}};
    char text[TR_NUMBER_SIZE];
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        assert_int_equal(tr_print_double(text, cases[i].value), strlen(cases[i].as_double));
        assert_string_equal(text, cases[i].as_double);
        tr_print_float(text, (float)cases[i].value);
        assert_string_equal(text, cases[i].as_float);
    }
}

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        if (*text == '0')
            zeros++;
        else if (*text != '.')
            count += zeros + 1, zeros = 0;
    }
    return count;
}

static void check_print(double value, bool single) {
    char text[TR_NUMBER_SIZE], shorter[64];
    if (!isfinite(value)) return;
    (void)(single ? tr_print_float(text, (float)value) : tr_print_double(text, value));
    if ((single ? strtof(text, NULL) : strtod(text, NULL)) != value) fail_msg("%a printed as %s", value, text);
    int digits = significant_digits(text);
    if (digits < 2) return;
    (void)snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    if ((single ? strtof(shorter, NULL) : strtod(shorter, NULL)) == value)
        fail_msg("%s is longer than %s", text, shorter);
}

static void every_number_prints_as_the_shortest_that_reads_back(void **state) {
    (void)state;
    test_random random = {5};
    for (int power = -1074; power <= 1023; power++) check_print(ldexp(1, power), false);
    for (int power = -149; power <= 127; power++) check_print(ldexp(1, power), true);
    for (int i = 0; i < test_iterations(20000); i++) {
        uint64_t bits = test_random_bits(&random);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        check_print(wide, false);
        check_print(narrow, true);
        check_print(test_random_float(&random, -100, 100), true);
        check_print(ldexp(test_random_int(&random, 1, 4096), test_random_int(&random, -31, 12)), true);
    }
}

TEST_MAIN(TEST(hard_numbers_are_rounded_correctly), TEST(random_numbers_and_near_ties_are_rounded_correctly),
          TEST(other_text_is_no_number), TEST(whole_numbers_are_exact_to_64_bits),
          TEST(numbers_print_as_people_write_them), TEST(every_number_prints_as_the_shortest_that_reads_back))
