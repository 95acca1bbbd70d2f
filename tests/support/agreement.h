// Comparing a picture with one that another renderer drew.
#ifndef TROUPE_TESTS_SUPPORT_AGREEMENT_H
#define TROUPE_TESTS_SUPPORT_AGREEMENT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/// Of the RGBA pixels that either has drawn, the part that agree to 4/255 when premultiplied.
static inline double test_agreement(const uint8_t *a, const uint8_t *b, int count) {
    int drawn = 0, agreeing = 0;
    for (; count > 0; count--, a += 4, b += 4) {
        if (!a[3] && !b[3]) continue;
        bool near = abs(a[3] - b[3]) <= 4;
        for (int c = 0; c < 3; c++) near &= abs(a[c] * a[3] - b[c] * b[3]) <= 4 * 255;
        drawn++;
        agreeing += near;
    }
    return drawn ? (double)agreeing / drawn : 1;
}

#endif
