// Decimal numbers to and from binary ones, exactly and in any locale.
//
// Short numbers, which are nearly all, take one correctly rounded multiplication or division. The rest go to the C
// library as digits and an exponent: with no decimal point in them, the locale has nothing to change.
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The powers of ten that a double holds exactly.
static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
    LARGEST_POWER = TR_COUNT(POWERS) - 1,
    DECIDING_DIGITS = 770, // no boundary between two doubles has more significant digits
};

// ---- Reading ----

// A number whose size is digits * 10^exponent, or a little more if `inexact`.
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative, inexact;
    const char *dropped, *dropped_end; // the digits that did not fit, perhaps with the point among them
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool scan_exponent(const char *at, const char *end, int64_t *exponent) {
    bool negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+')) at++;
    if (at == end) return false;
    int64_t size = 0;
    for (; at < end; at++) {
        if (!is_digit(*at)) return false;
        if (size < INT64_MAX / 100) size = size * 10 + (*at - '0');
    }
    *exponent += negative ? -size : size;
    return true;
}

static bool scan(const char *at, size_t size, decimal *number) {
    const char *end = at + size;
    decimal read = {.negative = at < end && *at == '-'};
    if (at < end && (*at == '-' || *at == '+')) at++;
    bool has_digits = false, after_point = false;
    for (; at < end; at++) {
        if (*at == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (!is_digit(*at)) break;
        has_digits = true;
        unsigned digit = (unsigned)(*at - '0');
        if (!read.dropped && (read.digits < UINT64_MAX / 10 || read.digits <= (UINT64_MAX - digit) / 10)) {
            read.digits = read.digits * 10 + digit;
            read.exponent -= after_point;
        } else {
            if (!read.dropped) read.dropped = at;
            read.dropped_end = at + 1;
            read.exponent += !after_point;
            read.inexact |= digit != 0;
        }
    }
    if (!has_digits) return false;
    if (at < end && ((*at != 'e' && *at != 'E') || !scan_exponent(at + 1, end, &read.exponent))) return false;
    *number = read;
    return true;
}

static bool convert_quickly(const decimal *number, double *size) {
    if (number->digits >> 53 || number->exponent < -LARGEST_POWER || number->exponent > LARGEST_POWER) return false;
    double digits = (double)number->digits;
    *size = number->exponent < 0 ? digits / POWERS[-number->exponent] : digits * POWERS[number->exponent];
    return true;
}

static double convert_slowly(const decimal *number, bool single) {
    char text[DECIDING_DIGITS + 32];
    size_t length = tr_text_print_into(text, sizeof text, "%" PRIu64, number->digits);
    int64_t exponent = number->exponent;
    for (const char *at = number->dropped; at != number->dropped_end && length <= DECIDING_DIGITS; at++) {
        // Past the deciding digits all that matters is whether any is not zero, so one such stands for the rest.
        if (*at == '.' || (*at == '0' && length == DECIDING_DIGITS)) continue;
        text[length++] = *at;
        exponent--;
    }
    exponent = exponent < -9999 ? -9999 : exponent > 9999 ? 9999 : exponent;
    tr_text_print_into(text + length, sizeof text - length, "e%d", (int)exponent);
    return single ? (double)strtof(text, NULL) : strtod(text, NULL);
}

static bool is_between_two_floats(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1fffffff) == 0x10000000;
}

// The size of `number`, rounded once: to a float if `single`, else to a double.
static double convert(const decimal *number, bool single) {
    double size;
    // Rounding to a double and then to a float goes wrong only where the first lands on a tie for the second.
    if (!convert_quickly(number, &size) || (single && is_between_two_floats(size)))
        return convert_slowly(number, single);
    return single ? (double)(float)size : size;
}

static bool parse_real(const char *text, size_t size, bool single, double *out) {
    decimal number;
    if (!scan(text, size, &number)) return false;
    double value = convert(&number, single);
    if (isinf(value)) return false;
    *out = number.negative ? -value : value;
    return true;
}

bool tr_parse_double(const char *text, size_t size, double *out) {
    return parse_real(text, size, false, out);
}

bool tr_parse_float(const char *text, size_t size, float *out) {
    double value;
    if (!parse_real(text, size, true, &value)) return false;
    *out = (float)value;
    return true;
}

// Leaves the whole size of the number in its `digits`.
static bool scan_whole(const char *text, size_t size, decimal *number) {
    if (!scan(text, size, number) || number->inexact) return false;
    if (number->digits == 0) return true;
    for (; number->exponent < 0; number->exponent++, number->digits /= 10)
        if (number->digits % 10 != 0) return false;
    for (; number->exponent > 0; number->exponent--)
        if (__builtin_mul_overflow(number->digits, 10U, &number->digits)) return false;
    return true;
}

bool tr_parse_uint64(const char *text, size_t size, uint64_t *out) {
    decimal number;
    if (!scan_whole(text, size, &number) || (number.negative && number.digits != 0)) return false;
    *out = number.digits;
    return true;
}

bool tr_parse_int64(const char *text, size_t size, int64_t *out) {
    decimal number;
    if (!scan_whole(text, size, &number) || number.digits > (uint64_t)INT64_MAX + number.negative) return false;
    *out = (int64_t)(number.negative ? 0 - number.digits : number.digits);
    return true;
}

// ---- Printing ----

// Seventeen digits, which always read back as `size`.
static decimal approximate_double(double size) {
    char text[64];
    (void)snprintf(text, sizeof text, "%.16e", size);
    decimal number = {0};
    const char *mark = strrchr(text, 'e');
    for (const char *at = text; at < mark; at++)
        if (is_digit(*at)) number.digits = number.digits * 10 + (unsigned)(*at - '0');
    number.exponent = strtol(mark + 1, NULL, 10) - 16;
    return number;
}

// About twelve digits, of which a float needs nine, so the arithmetic need not be exact.
static decimal approximate_float(double size) {
    int64_t exponent = (ilogb(size) + 1000) * 30103 / 100000 - 301 - 11;
    decimal number = {.exponent = exponent};
    for (; exponent < -LARGEST_POWER; exponent += LARGEST_POWER) size *= POWERS[LARGEST_POWER];
    for (; exponent > LARGEST_POWER; exponent -= LARGEST_POWER) size /= POWERS[LARGEST_POWER];
    number.digits = (uint64_t)llrint(exponent < 0 ? size * POWERS[-exponent] : size / POWERS[exponent]);
    return number;
}

static decimal without_trailing_zeros(decimal number) {
    for (; number.digits != 0 && number.digits % 10 == 0; number.digits /= 10) number.exponent++;
    return number;
}

// The numbers that read back as `size` are an interval. So if any with fewer digits does, one of the two on either side
// of the approximation does: drop digits until neither does.
static decimal shortest(double size, bool single) {
    const decimal full = single ? approximate_float(size) : approximate_double(size);
    decimal best = without_trailing_zeros(full);
    while (best.digits >= 10) {
        uint64_t unit = (uint64_t)POWERS[best.exponent + 1 - full.exponent];
        uint64_t below = full.digits / unit, rest = full.digits % unit;
        bool above_is_nearer = rest * 2 > unit || (rest * 2 == unit && below % 2 == 1);
        decimal fewer = {.digits = below + above_is_nearer, .exponent = best.exponent + 1};
        if (convert(&fewer, single) != size) {
            fewer.digits = below + !above_is_nearer;
            if (convert(&fewer, single) != size) break;
        }
        best = without_trailing_zeros(fewer);
    }
    return best;
}

static char *put(char *out, const char *text, int64_t count) {
    memcpy(out, text, (size_t)count);
    return out + count;
}

// Without an exponent from 0.000001 to below 1e16.
static char *lay_out(char *out, decimal number) {
    static const char zeros[] = "0000000000000000";
    char buffer[20], *digits = buffer + sizeof buffer;
    do *--digits = (char)('0' + number.digits % 10);
    while (number.digits /= 10);
    int64_t count = buffer + sizeof buffer - digits, point = count + number.exponent;
    if (point < -5 || point > 16) {
        out = put(out, digits, 1);
        if (count > 1) out = put(put(out, ".", 1), digits + 1, count - 1);
        return out + tr_text_print_into(out, sizeof "e-324", "e%d", (int)point - 1);
    }
    if (point <= 0) return put(put(put(out, "0.", 2), zeros, -point), digits, count);
    if (point >= count) return put(put(out, digits, count), zeros, point - count);
    return put(put(put(out, digits, point), ".", 1), digits + point, count - point);
}

static size_t print_real(char out[TR_NUMBER_SIZE], double value, bool single) {
    char *end = signbit(value) && !isnan(value) ? put(out, "-", 1) : out;
    double size = fabs(value);
    if (!isfinite(size))
        end = put(end, isnan(size) ? "nan" : "inf", 3);
    else if (size < 1e7 && size == (uint32_t)size)
        end = lay_out(end, (decimal){.digits = (uint32_t)size});
    else
        end = lay_out(end, shortest(size, single));
    *end = '\0';
    return (size_t)(end - out);
}

size_t tr_print_double(char out[TR_NUMBER_SIZE], double value) {
    return print_real(out, value, false);
}
size_t tr_print_float(char out[TR_NUMBER_SIZE], float value) {
    return print_real(out, (double)value, true);
}
