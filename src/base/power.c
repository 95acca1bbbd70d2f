// Exponentials, logarithms and powers from addition, multiplication and division, which IEEE 754 fixes to the bit.
//
// All go through base two, in double, and round to float once. The series are Taylor's. The logarithm's runs to the
// full precision of a double, since tr_pow multiplies its error by up to 150.
#include <troupe/math.h>

#include <string.h>

static const double LN_2 = 0x1.62e42fefa39efp-1, LOG2_E = 0x1.71547652b82fep+0, LOG10_2 = 0x1.34413509f79ffp-2;
static const double ROOT_2 = 0x1.6a09e667f3bcdp+0;

enum { FRACTION_BITS = 52, BIAS = 1023 };
static const int BEYOND_FLOATS = 160; // a power of two at which floats have overflowed, or vanished

static double whole_power_of_two(int power) {
    const uint64_t bits = (uint64_t)(power + BIAS) << FRACTION_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// `power` is not NaN. Its nearest whole number goes in the exponent, which leaves e^x with x within 0.35 of zero.
static float two_to_the(double power) {
    if (power > BEYOND_FLOATS) return INFINITY;
    if (power < -BEYOND_FLOATS) return 0;
    const int whole = (int)(power + (BEYOND_FLOATS + 0.5)) - BEYOND_FLOATS;
    const double x = (power - whole) * LN_2, s = x * x;
    const double even = 1.0 / 2 + s * (1.0 / 24 + s * (1.0 / 720 + s * (1.0 / 40320 + s * (1.0 / 3628800))));
    const double odd = 1.0 / 6 + s * (1.0 / 120 + s * (1.0 / 5040 + s * (1.0 / 362880 + s * (1.0 / 39916800))));
    return (float)((1 + (x + s * (even + x * odd))) * whole_power_of_two(whole));
}

// `x` is not negative or NaN. Less its exponent it is m, between the roots of 1/2 and 2, and with z = (m - 1) / (m +
// 1), ln m = 2 (z + z^3 / 3 + z^5 / 5 + ...).
static double log2_of(double x) {
    if (x == 0) return -INFINITY;
    if (x == INFINITY) return INFINITY;
    uint64_t bits;
    const double raised = x * ROOT_2;
    memcpy(&bits, &raised, sizeof bits);
    const int whole = (int)(bits >> FRACTION_BITS) - BIAS;
    const double m = x * whole_power_of_two(-whole), z = (m - 1) / (m + 1), s = z * z;
    const double tail = 1.0 / 11 + s * (1.0 / 13 + s * (1.0 / 15 + s * (1.0 / 17 + s * (1.0 / 19))));
    return whole + 2 * LOG2_E * (z + z * s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * (1.0 / 9 + s * tail)))));
}

// These give the constant NAN rather than work one out, since processors differ in the sign that they give it.

float tr_exp(float x) {
    return isnan(x) ? NAN : two_to_the(x * LOG2_E);
}
float tr_exp2(float x) {
    return isnan(x) ? NAN : two_to_the(x);
}
float tr_ln(float x) {
    return x >= 0 ? (float)(log2_of(x) * LN_2) : NAN;
}
float tr_log2(float x) {
    return x >= 0 ? (float)log2_of(x) : NAN;
}
float tr_log10(float x) {
    return x >= 0 ? (float)(log2_of(x) * LOG10_2) : NAN;
}

float tr_pow(float base, float exponent) {
    if (exponent == 0 || base == 1) return 1;
    if (isnan(base) || isnan(exponent)) return NAN;
    // From 2^24 on, every float is whole and even.
    const int32_t truncated = fabsf(exponent) < 0x1p24f ? (int32_t)exponent : 0;
    const bool whole = fabsf(exponent) >= 0x1p24f || (float)truncated == exponent, odd = whole && truncated % 2 != 0;
    if (base < 0 && base > -INFINITY && !whole) return NAN;
    const float size = base == -1 ? 1 : two_to_the(exponent * log2_of(fabsf(base)));
    return odd && signbit(base) ? -size : size;
}
