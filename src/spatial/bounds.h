// Points and upright boxes in double precision, in which bodies are moved.
#ifndef TROUPE_SPATIAL_BOUNDS_H
#define TROUPE_SPATIAL_BOUNDS_H

#include "base/doubles.h"

#include <troupe/math.h>

typedef struct tr_point {
    double x, y;
} tr_point;

typedef struct tr_bounds {
    double left, bottom, right, top;
} tr_bounds;

/// `from`, moved by `part` of `by`.
static inline tr_point tr_point_along(tr_point from, tr_point by, double part) {
    return (tr_point){from.x + by.x * part, from.y + by.y * part};
}

static inline tr_point tr_point_between(tr_point from, tr_point to) {
    return (tr_point){to.x - from.x, to.y - from.y};
}

static inline double tr_point_dot(tr_point a, tr_point b) {
    return a.x * b.x + a.y * b.y;
}

static inline tr_bounds tr_bounds_at(tr_point corner, tr_point size) {
    return (tr_bounds){corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}

/// `box`, which is measured from `origin`.
static inline tr_bounds tr_bounds_of(tr_vec3 origin, tr_rect box) {
    return tr_bounds_at((tr_point){(double)origin.x + box.x, (double)origin.y + box.y},
                        (tr_point){box.width, box.height});
}

static inline tr_bounds tr_bounds_join(tr_bounds a, tr_bounds b) {
    return (tr_bounds){tr_lesser(a.left, b.left), tr_lesser(a.bottom, b.bottom), tr_greater(a.right, b.right),
                       tr_greater(a.top, b.top)};
}

static inline tr_bounds tr_bounds_grow(tr_bounds b, double by) {
    return (tr_bounds){b.left - by, b.bottom - by, b.right + by, b.top + by};
}

/// Whether they overlap or touch.
static inline bool tr_bounds_meet(tr_bounds a, tr_bounds b) {
    return a.left <= b.right && b.left <= a.right && a.bottom <= b.top && b.bottom <= a.top;
}

static inline bool tr_bounds_hold(tr_bounds outer, tr_bounds inner) {
    return outer.left <= inner.left && inner.right <= outer.right && outer.bottom <= inner.bottom &&
           inner.top <= outer.top;
}

/// Whether it is finite and not inside out.
static inline bool tr_bounds_sound(tr_bounds b) {
    return b.left <= b.right && b.bottom <= b.top && isfinite(b.right - b.left) && isfinite(b.top - b.bottom);
}

#endif
