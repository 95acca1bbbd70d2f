// Holds troupe's elementary functions to the C library's in double.
#ifndef TROUPE_TESTS_BASE_ACCURACY_H
#define TROUPE_TESTS_BASE_ACCURACY_H

#include "support/test.h"

/// The float with these bits.
float float_of(uint32_t bits);

/// Each fails unless the results are within 0.501 units in the last place, with the right sign even at zero, and a NaN
/// has the bits of NAN: of all functions of one number, and of tr_atan2 and tr_pow.
void check_functions_of(float x);
void check_functions_of_two(float a, float b);

/// Checks every `stride`th float; and `count` pairs, of any bits, of everyday sizes, and with powers in range.
void check_floats(uint32_t stride);
void check_pairs(int count);

/// The greatest error so far, in units in the last place.
double worst_error(void);

#endif
