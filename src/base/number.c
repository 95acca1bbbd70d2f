// Decimal numbers to and from binary ones, exactly and in any locale.
//
// Short numbers, which are nearly all, take one correctly rounded multiplication or division. The rest go to the C
// library as digits and an exponent: with no decimal point in them, the locale has nothing to change.
#include "base/decimal.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DECIDING_DIGITS = 770 }; // no boundary between two doubles has more significant digits

// ---- Reading ----

// A number whose size is digits * 10^exponent, or a little more if `inexact`.
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative, inexact;
    const char *dropped, *dropped_end; // the digits that did not fit, perhaps with the point among them
} decimal;

static bool scan_exponent(const char *at, const char *end, int64_t *exponent) {
    bool negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+')) at++;
    if (at == end) return false;
    int64_t size = 0;
    for (; at < end; at++) {
        if (!tr_is_digit(*at)) return false;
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
        if (!tr_is_digit(*at)) break;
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

// The size of `number`, rounded once: to a float if `single`, else to a double.
static double convert(const decimal *number, bool single) {
    float narrow;
    double wide;
    if (single && tr_decimal_to_float(number->digits, number->exponent, &narrow)) return narrow;
    if (!single && tr_decimal_to_double(number->digits, number->exponent, &wide)) return wide;
    return convert_slowly(number, single);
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

enum {
    LONGEST_RUN = 24, // of digits on one side of the point
    LOG10_2 = 1233,   // in 4096ths
};
TR_STATIC_ASSERT_(sizeof "-1234567890123456." + LONGEST_RUN <= TR_NUMBER_SIZE, "a run may be copied after any point");

// Seventeen digits, which always read back as `size`.
static decimal approximate_double(double size) {
    char text[64];
    (void)snprintf(text, sizeof text, "%.16e", size);
    decimal number = {0};
    const char *mark = strrchr(text, 'e');
    for (const char *at = text; at < mark; at++)
        if (tr_is_digit(*at)) number.digits = number.digits * 10 + (unsigned)(*at - '0');
    number.exponent = strtol(mark + 1, NULL, 10) - 16;
    return number;
}

// About twelve digits, of which a float needs nine, so the arithmetic need not be exact.
static decimal approximate_float(double size) {
    int64_t exponent = (ilogb(size) + 1000) * 30103 / 100000 - 301 - 11;
    decimal number = {.exponent = exponent};
    for (; exponent < -TR_LARGEST_POWER; exponent += TR_LARGEST_POWER) size *= TR_POWERS_OF_TEN[TR_LARGEST_POWER];
    for (; exponent > TR_LARGEST_POWER; exponent -= TR_LARGEST_POWER) size /= TR_POWERS_OF_TEN[TR_LARGEST_POWER];
    number.digits = (uint64_t)llrint(tr_times_ten_to(size, -exponent));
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
        uint64_t unit = (uint64_t)TR_POWERS_OF_TEN[best.exponent + 1 - full.exponent];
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

// What `shortest` gives for a float, but for trailing zeros, with no search. In units of the largest power of ten that
// is no more than the gap to its neighbours, the nearest whole number always reads back, and at most one multiple of
// ten does. A double has 29 bits to spare for telling which. Gives false for a close call, for a power of two, whose
// gaps differ, and for a size beyond the exact powers of ten.
static inline bool shortest_float_quickly(float size, decimal *number) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    const int log2_gap = (int)(bits >> 23) - 150, exponent = (log2_gap * LOG10_2 + 64 * 4096) / 4096 - 64;
    if ((bits & 0x7fffff) == 0 || abs(exponent) > TR_LARGEST_POWER) return false;
    float power_below;
    memcpy(&power_below, &(uint32_t){bits & ~UINT32_C(0x7fffff)}, sizeof power_below);

    // These have 32 bits after the point. Half a gap is 2^-24 of the power of two below.
    const int64_t one = INT64_C(1) << 32, scaled = (int64_t)tr_times_ten_to(size * 0x1p32, -exponent);
    const int64_t reach = (int64_t)tr_times_ten_to(power_below * 0x1p8, -exponent);
    const int64_t nearest = (scaled + one / 2) >> 32,
                  tens = (int64_t)((uint64_t)(scaled + 5 * one) / (uint64_t)(10 * one)) * 10;
    const int64_t margin = reach - llabs(scaled - tens * one);
    if (llabs(margin) < one / 1000000 || llabs(scaled - nearest * one) > one / 2 - one / 1000) return false;
    // Either is as likely, so arithmetic chooses, and not a branch.
    *number = (decimal){.digits = (uint64_t)(nearest + (margin > 0) * (tens - nearest)), .exponent = exponent};
    return true;
}

// The same in whole numbers, for a float from 2e-6 to 1e7, whose gap is then exact with 32 bits after the point. Gives
// false for a tie.
static inline bool shortest_float_exactly(float size, decimal *number) {
    static const uint32_t powers_of_five[] = {1,     5,      25,      125,     625,      3125,      15625,
                                              78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    const uint32_t fraction = bits & 0x7fffff, halvings = 150 - (bits >> 23),
                   decimals = (halvings * LOG10_2 + 4095) / 4096;
    const uint64_t gap = (uint64_t)powers_of_five[decimals] << (32 + decimals - halvings), half = UINT64_C(1) << 31;
    const uint64_t scaled = (fraction | 0x800000) * gap;
    const uint64_t low = scaled - (gap >> (fraction ? 1 : 2)), high = scaled + gap / 2; // a power of two has less below
    const uint64_t nearest = (scaled + half) >> 32, tens = (uint32_t)(high >> 32) / 10 * 10;
    const bool has_tens = tens << 32 > low;
    if (tens << 32 == low || tens << 32 == high) return false;
    if (TR_UNLIKELY_((uint32_t)scaled == half || nearest << 32 <= low) && !has_tens) return false;
    *number = (decimal){.digits = nearest + has_tens * (tens - nearest), .exponent = -(int64_t)decimals};
    return true;
}

#define EIGHT_ZEROS UINT64_C(0x3030303030303030)

// A number below 10^8 as eight digits, the first in the lowest byte. Each step splits every part of the word in two.
static inline uint64_t eight_digits(uint64_t number) {
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (twos - tens * 10) << 8) + EIGHT_ZEROS;
}

static inline void put_word(char *out, uint64_t word) {
    memcpy(out, &word, sizeof word);
}

// Writes up to 17 digits so that they stop at `end`, over zeros, and gives how many they are.
static inline int put_digits_before(char *end, uint64_t digits) {
    const uint64_t eight = 100000000;
    uint64_t high = digits / eight;
    char *last = end - 8;
    put_word(last, eight_digits(digits % eight));
    if (high >= 10) put_word(last -= 8, eight_digits(high % eight)), high /= eight;
    last[-1] = (char)('0' + high);
    const int at_least = (64 - __builtin_clzll(digits | 1)) * LOG10_2 / 4096;
    return at_least + ((int64_t)(digits | 1) >= (int64_t)TR_POWERS_OF_TEN[at_least]);
}

// How many of the digits that stop at `end` are zeros at the end, of a number that is not zero.
static inline int count_trailing_zeros(const char *end) {
    for (int count = 0;; count += 8) {
        uint64_t word;
        memcpy(&word, end - count - 8, sizeof word);
        if (word != EIGHT_ZEROS) return count + __builtin_clzll(word ^ EIGHT_ZEROS) / 8;
    }
}

// Copies more than `count` bytes, because a copy of a fixed size takes no call and no branch.
static inline char *put(char *out, const char *text, int count) {
    memcpy(out, text, LONGEST_RUN);
    return out + count;
}

// Without an exponent from 0.000001 to below 1e16.
static inline char *lay_out(char *out, decimal number) {
    char zeros[2 * LONGEST_RUN], *end = zeros + LONGEST_RUN;
    memset(zeros, '0', sizeof zeros);
    const int length = put_digits_before(end, number.digits), point = length + (int)number.exponent;
    const int count = number.digits ? length - count_trailing_zeros(end) : 1;
    const char *digits = end - length;
    if (point < -5 || point > 16) {
        *out++ = digits[0];
        if (count > 1) *out++ = '.';
        out = put(out, digits + 1, count - 1);
        return out + tr_text_print_into(out, sizeof "e-324", "e%d", point - 1);
    }
    out = put(out, point > 0 ? digits : zeros, point > 0 ? point : 1);
    if (point >= count) return out;
    *out = '.';
    return put(out + 1, digits + point, count - point);
}

// What lay_out does, in registers, for the seven to nine digits of a float from 0.000001 to below 1e8.
static inline char *lay_out_float(char *out, decimal number) {
    const uint32_t digits = (uint32_t)number.digits;
    const uint32_t short_by = (uint32_t)(digits < 100000000) + (digits < 10000000);
    const uint32_t nine = digits * (UINT32_C(0x640a01) >> 8 * short_by & 0xff); // times 1, 10 or 100
    const int point = 9 - (int)short_by + (int)number.exponent;
    const uint64_t rest = eight_digits(nine % 100000000);
    const int count = rest == EIGHT_ZEROS ? 1 : 9 - __builtin_clzll(rest ^ EIGHT_ZEROS) / 8;
    put_word(out, EIGHT_ZEROS ^ (uint64_t)('0' ^ '.') << 8);
    if (point <= 0) out += 2 - point;
    out[0] = (char)('0' + nine / 100000000);
    put_word(out + 1, rest);
    if (point <= 0) return out + count;
    out[point] = '.';
    put_word(out + point + 1, rest >> 8 * (point - 1));
    return out + (count > point ? count + 1 : point);
}

__attribute__((noinline)) static size_t print_real(char out[TR_NUMBER_SIZE], double value, bool single) {
    out[0] = '-';
    char *end = out + ((signbit(value) != 0) & (int)!isnan(value));
    const double size = fabs(value);
    decimal number = {0};
    if (!isfinite(size)) return (size_t)((char *)memcpy(end, isnan(size) ? "nan" : "inf", 4) + 3 - out);
    if (size < 1e7 && size == (uint32_t)size)
        number.digits = (uint32_t)size;
    else if (!single || !shortest_float_quickly((float)size, &number))
        number = shortest(size, single);
    end = lay_out(end, number);
    *end = '\0';
    return (size_t)(end - out);
}

size_t tr_print_double(char out[TR_NUMBER_SIZE], double value) {
    return print_real(out, value, false);
}
size_t tr_print_float(char out[TR_NUMBER_SIZE], float value) {
    const float size = fabsf(value);
    decimal number;
    char *end = out + (signbit(value) != 0);
    out[0] = '-';
    if (size == 0 || size == 1)
        *end++ = size == 0 ? '0' : '1';
    else if (size > 2e-6f && size < 1e7f && shortest_float_exactly(size, &number))
        end = lay_out_float(end, number);
    else
        return print_real(out, (double)value, true);
    *end = '\0';
    return (size_t)(end - out);
}
