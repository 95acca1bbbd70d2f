// What the engine does with vectors beyond troupe/math.h.
#ifndef TROUPE_BASE_VEC3_H
#define TROUPE_BASE_VEC3_H

#include <troupe/math.h>

static inline tr_vec3 tr_vec3_along(tr_vec3 from, tr_vec3 by, float times) {
    return tr_vec3_add(from, tr_vec3_scale(by, times));
}

static inline bool tr_vec3_is_zero(tr_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

#endif
