// Debug drawing in world space, from hooks and systems on any thread. It is no part of the state. `w` is the world, or
// in a system `it`. What a tick draws stays until the next tick or rewind; what a frame draws, until the next frame.
#ifndef TROUPE_DEBUG_H
#define TROUPE_DEBUG_H

#include <troupe/row.h>

TR_BEGIN_C_

/// Points and sizes are tr_vec3; circles lie in the xy plane, as do boxes in 2D. Text is formatted as by printf.
#define tr_debug_line(w, from, to, color) tr_debug_add(TR_WORLD_(w), TR_DEBUG_LINE, from, to, color)
#define tr_debug_box(w, center, size, color) tr_debug_add(TR_WORLD_(w), TR_DEBUG_BOX, center, size, color)
#define tr_debug_circle(w, center, radius, color) \
    tr_debug_add(TR_WORLD_(w), TR_DEBUG_CIRCLE, center, tr_v3(radius, 0, 0), color)
#define tr_debug_text(w, at, color, ...) tr_debug_add_text(TR_WORLD_(w), at, color, __VA_ARGS__)

/// The shapes that there are.
typedef enum tr_debug_kind { TR_DEBUG_LINE, TR_DEBUG_BOX, TR_DEBUG_CIRCLE, TR_DEBUG_TEXT } tr_debug_kind;

/// One shape, as a renderer gets it.
typedef struct tr_debug_shape {
    tr_debug_kind kind;
    tr_vec3 a; ///< A line's start, a box's or a circle's centre, or where text starts.
    tr_vec3 b; ///< A line's end, a box's size, or in x a circle's radius.
    tr_color color;
    char text[84];
} tr_debug_shape;

/// What the macros call.
TR_API void tr_debug_add(const tr_world *w, tr_debug_kind kind, tr_vec3 a, tr_vec3 b, tr_color color);
TR_API void tr_debug_add_text(const tr_world *w, tr_vec3 at, tr_color color, const char *format, ...) TR_PRINTF_(4, 5);

/// For a renderer: the shapes so far, valid until more are added. At most 65,536 are kept.
TR_API const tr_debug_shape *tr_debug_shapes(const tr_world *w, size_t *count);

TR_END_C_

#endif
