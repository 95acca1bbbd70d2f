// Gathering points and boxes into a box.
#ifndef TROUPE_ASSETS_BOUNDS3_H
#define TROUPE_ASSETS_BOUNDS3_H

#include <troupe/mesh.h>

static inline tr_bounds3 tr_bounds3_empty(void) {
    return (tr_bounds3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool tr_bounds3_is_empty(tr_bounds3 box) {
    return !(box.min.x <= box.max.x);
}

static inline void tr_bounds3_add(tr_bounds3 *bounds, tr_vec3 p) {
    bounds->min = tr_v3(tr_min(bounds->min.x, p.x), tr_min(bounds->min.y, p.y), tr_min(bounds->min.z, p.z));
    bounds->max = tr_v3(tr_max(bounds->max.x, p.x), tr_max(bounds->max.y, p.y), tr_max(bounds->max.z, p.z));
}

static inline tr_bounds3 tr_bounds3_join(tr_bounds3 a, tr_bounds3 b) {
    return (tr_bounds3){{tr_min(a.min.x, b.min.x), tr_min(a.min.y, b.min.y), tr_min(a.min.z, b.min.z)},
                        {tr_max(a.max.x, b.max.x), tr_max(a.max.y, b.max.y), tr_max(a.max.z, b.max.z)}};
}

#endif
