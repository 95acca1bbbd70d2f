// The exact way from short decimal numbers to binary ones, for scanners that have gathered the digits themselves.
#ifndef TROUPE_BASE_DECIMAL_H
#define TROUPE_BASE_DECIMAL_H

#include <troupe/detail/compiler.h>

#include <string.h>

/// Those that a double holds exactly.
static const double TR_POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                          1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum { TR_LARGEST_POWER = 22 };

/// Rounded once. `exponent` is at most TR_LARGEST_POWER either way.
static inline double tr_times_ten_to(double value, int64_t exponent) {
    return exponent < 0 ? value / TR_POWERS_OF_TEN[-exponent] : value * TR_POWERS_OF_TEN[exponent];
}

/// Each stores digits * 10^exponent, correctly rounded, or gives false where that takes more than one operation.
static inline bool tr_decimal_to_double(uint64_t digits, int64_t exponent, double *out) {
    if (digits >> 53 || exponent < -TR_LARGEST_POWER || exponent > TR_LARGEST_POWER) return false;
    *out = tr_times_ten_to((double)(int64_t)digits, exponent);
    return true;
}

static inline bool tr_decimal_to_float(uint64_t digits, int64_t exponent, float *out) {
    double wide;
    uint64_t bits;
    if (!tr_decimal_to_double(digits, exponent, &wide)) return false;
    // Rounding to a double and then to a float goes wrong only where the first lands on a tie for the second.
    memcpy(&bits, &wide, sizeof bits);
    if ((bits & 0x1fffffff) == 0x10000000) return false;
    *out = (float)wide;
    return true;
}

#endif
