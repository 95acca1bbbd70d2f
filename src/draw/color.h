// Colours of which all zero stands for a default.
#ifndef TROUPE_DRAW_COLOR_H
#define TROUPE_DRAW_COLOR_H

#include <troupe/math.h>

static inline bool tr_color_is_set(tr_color color) {
    return color.r != 0 || color.g != 0 || color.b != 0 || color.a != 0;
}

static inline tr_color tr_color_or(tr_color color, tr_color otherwise) {
    return tr_color_is_set(color) ? color : otherwise;
}

#endif
