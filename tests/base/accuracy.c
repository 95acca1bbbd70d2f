// Holds troupe's elementary functions to the C library's in double.
#include "base/accuracy.h"

#include <troupe/math.h>

#include <float.h>

static const struct {
    const char *name;
    float (*ours)(float);
    double (*exact)(double);
} functions[] = {{"sin", tr_sin, sin},    {"cos", tr_cos, cos},    {"tan", tr_tan, tan},      {"asin", tr_asin, asin},
                 {"acos", tr_acos, acos}, {"atan", tr_atan, atan}, {"exp", tr_exp, exp},      {"exp2", tr_exp2, exp2},
                 {"ln", tr_ln, log},      {"log2", tr_log2, log2}, {"log10", tr_log10, log10}};

static double worst;

double worst_error(void) {
    return worst;
}

float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_close(float ours, double exact) {
    uint32_t bits;
    memcpy(&bits, &ours, sizeof bits);
    if (isnan(exact)) return bits == 0x7fc00000;
    if (!signbit(ours) != !signbit(exact)) return false;
    if (isinf(ours) || isinf(exact)) return ours == (float)exact;
    const double error = ldexp(fabs(ours - exact), 23 - (fabs(exact) < FLT_MIN ? -126 : ilogb(exact)));
    if (error > worst) worst = error;
    return error <= 0.501;
}

void check_functions_of(float x) {
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!is_close(functions[i].ours(x), functions[i].exact(x)))
            fail_msg("%s(%a) gave %a, not %a", functions[i].name, x, functions[i].ours(x), functions[i].exact(x));
}

void check_functions_of_two(float a, float b) {
    if (!is_close(tr_atan2(a, b), atan2(a, b))) fail_msg("atan2(%a, %a) gave %a", a, b, tr_atan2(a, b));
    if (!is_close(tr_pow(a, b), pow(a, b))) fail_msg("pow(%a, %a) gave %a", a, b, tr_pow(a, b));
}

void check_floats(uint32_t stride) {
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride) check_functions_of(float_of((uint32_t)bits));
}

void check_pairs(int count) {
    test_random random = {6};
    for (int i = 0; i < count; i += 4) {
        const uint64_t bits = test_random_bits(&random);
        const float any = float_of((uint32_t)bits), small = test_random_float(&random, -9, 9);
        const float base = i % 8 ? fabsf(any) : 1 + small * 1e-4f;
        check_functions_of_two(any, float_of((uint32_t)(bits >> 32)));
        check_functions_of_two(small, test_random_float(&random, -9, 9));
        check_functions_of_two(small, (float)test_random_int(&random, -50, 50));
        check_functions_of_two(base, test_random_float(&random, -152, 130) / log2f(base));
    }
}
