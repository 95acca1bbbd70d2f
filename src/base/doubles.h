// Comparing doubles, with the same result on every machine, which fmin and fmax do not give.
#ifndef TROUPE_BASE_DOUBLES_H
#define TROUPE_BASE_DOUBLES_H

#include <stdbool.h>

static inline double tr_lesser(double a, double b) {
    return b < a ? b : a;
}

static inline double tr_greater(double a, double b) {
    return b > a ? b : a;
}

/// `value` held between `low` and `high`. NaN gives `low`.
static inline double tr_within(double value, double low, double high) {
    return tr_lesser(tr_greater(low, value), high);
}

/// False for NaN.
static inline bool tr_is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

#endif
