// Trigonometry from addition, multiplication, division and square roots, which IEEE 754 fixes to the bit.
//
// Each function brings its argument close to zero, sums a Taylor series in double, and rounds to float once. The series
// are cut where the next term is below 1e-13 of the result, a millionth of a float's last place.
#include <troupe/math.h>

#include <string.h>

static const double PI = 0x1.921fb54442d18p+1, TWO_OVER_PI = 0x1.45f306dc9c883p-1;

// Pi / 2 in two parts. The first has 33 bits, so its product with a whole number below 2^20 is exact.
static const double HALF_PI_HIGH = 0x1.921fb544p+0, HALF_PI_LOW = 0x1.0b4611a626331p-34;

// ---- Sine, cosine and tangent ----

// An angle of `quarters` right angles plus `rest`, which is within pi / 4 of zero.
typedef struct reduced {
    uint32_t quarters;
    double rest;
} reduced;

// The angle is a 24-bit whole number times a power of two. Of 2 / pi, the bits that this power lifts to 4 or more add
// only whole turns, so the 96 bits after them are all that is needed, and the product is exact in integers.
static reduced reduce_large(float angle) {
    static const uint32_t two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                           0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab}; // the point follows the 0
    uint32_t bits;
    memcpy(&bits, &angle, sizeof bits);
    uint64_t whole = (bits & 0x7fffff) | 0x800000, window[3];
    int power = (int)(bits >> 23) - 150, first_bit = power + 30;
    for (int i = 0; i < 3; i++) {
        const uint32_t *words = two_over_pi + first_bit / 32 + i;
        window[i] = (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - first_bit % 32));
    }
    uint64_t quarters = (whole * window[0] << 32) + whole * window[1] + (whole * window[2] >> 32); // times 2^62
    uint64_t nearest = (quarters + (UINT64_C(1) << 61)) >> 62;
    return (reduced){(uint32_t)nearest, (double)(int64_t)(quarters - (nearest << 62)) * (PI * 0x1p-63)};
}

// `angle` is finite and not negative.
static reduced reduce(float angle) {
    if (angle >= 0x1p20f) return reduce_large(angle);
    uint32_t quarters = (uint32_t)(angle * TWO_OVER_PI + 0.5);
    return (reduced){quarters, (angle - quarters * HALF_PI_HIGH) - quarters * HALF_PI_LOW};
}

static double sine_near_zero(double x) {
    double s = x * x, tail = 1.0 / 362880 - s * (1.0 / 39916800 - s * (1.0 / 6227020800));
    return x - x * s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s * tail)));
}

static double cosine_near_zero(double x) {
    double s = x * x, tail = 1.0 / 40320 - s * (1.0 / 3628800 - s * (1.0 / 479001600 - s * (1.0 / 87178291200)));
    return 1 - s * (1.0 / 2 - s * (1.0 / 24 - s * (1.0 / 720 - s * tail)));
}

static double sine_of(uint32_t quarters, double rest) {
    double size = quarters & 1 ? cosine_near_zero(rest) : sine_near_zero(rest);
    return quarters & 2 ? -size : size;
}

static float negated_like(double value, float sign) {
    return (float)(signbit(sign) ? -value : value);
}

// These give the constant NAN rather than work one out, since processors differ in the sign that they give it.

float tr_sin(float radians) {
    if (!isfinite(radians)) return NAN;
    reduced angle = reduce(fabsf(radians));
    return negated_like(sine_of(angle.quarters, angle.rest), radians);
}

float tr_cos(float radians) {
    if (!isfinite(radians)) return NAN;
    reduced angle = reduce(fabsf(radians));
    return (float)sine_of(angle.quarters + 1, angle.rest);
}

float tr_tan(float radians) {
    if (!isfinite(radians)) return NAN;
    reduced angle = reduce(fabsf(radians));
    return negated_like(sine_of(angle.quarters, angle.rest) / sine_of(angle.quarters + 1, angle.rest), radians);
}

// ---- Their inverses ----

// For a slope from 0 to 1: the known angle of the nearest eighth, plus that of what is left, which is at most 1/16.
static double angle_of_slope(double slope) {
    static const double angle_of_eighths[] = {0,
                                              0x1.fd5ba9aac2f6ep-4,
                                              0x1.f5b75f92c80ddp-3,
                                              0x1.6f61941e4def1p-2,
                                              0x1.dac670561bb4fp-2,
                                              0x1.1e00babdefeb4p-1,
                                              0x1.4978fa3269ee1p-1,
                                              0x1.700a7c5784634p-1,
                                              0x1.921fb54442d18p-1};
    int eighths = (int)(slope * 8 + 0.5);
    double known = eighths / 8.0, x = (slope - known) / (1 + slope * known), s = x * x;
    double rest = x - x * s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11)))));
    return angle_of_eighths[eighths] + rest;
}

// The angle, from 0 to pi, of a point whose `y` is not negative.
static double angle_of(double y, double x) {
    double across = fabs(x), angle;
    if (y == across)
        angle = y == 0 ? 0 : PI / 4; // both may be infinite
    else
        angle = y < across ? angle_of_slope(y / across) : PI / 2 - angle_of_slope(across / y);
    return signbit(x) ? PI - angle : angle;
}

static double other_side(double side) {
    return sqrt((1 - side) * (1 + side));
}

float tr_atan2(float y, float x) {
    return isnan(y) || isnan(x) ? NAN : negated_like(angle_of(fabsf(y), x), y);
}
float tr_atan(float x) {
    return tr_atan2(x, 1);
}
float tr_asin(float x) {
    return fabsf(x) <= 1 ? negated_like(angle_of(fabsf(x), other_side(x)), x) : NAN;
}
float tr_acos(float x) {
    return fabsf(x) <= 1 ? (float)angle_of(other_side(x), x) : NAN;
}
