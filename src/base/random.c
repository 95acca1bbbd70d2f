// Random integers and vectors. Each draw is a statement of its own, which fixes their order.
#include <troupe/random.h>

#include <troupe/error.h>

int32_t tr_rng_int(tr_rng *rng, int32_t min, int32_t max) {
    TR_ASSERT(min <= max, "tr_rng_int: min (%d) is above max (%d); swap them", (int)min, (int)max);
    // The high half of the product is the result. Draws that would favour some results show in the low half.
    uint64_t span = (uint64_t)((int64_t)max - min) + 1, product = tr_rng_next(rng) * span;
    if ((uint32_t)product < span) {
        uint64_t surplus = (UINT64_C(1) << 32) % span;
        while ((uint32_t)product < surplus) product = tr_rng_next(rng) * span;
    }
    return (int32_t)(min + (int64_t)(product >> 32));
}

tr_vec2 tr_rng_vec2(tr_rng *rng, tr_vec2 min, tr_vec2 max) {
    float x = tr_rng_range(rng, min.x, max.x);
    return tr_v2(x, tr_rng_range(rng, min.y, max.y));
}

tr_vec3 tr_rng_vec3(tr_rng *rng, tr_vec3 min, tr_vec3 max) {
    tr_vec2 flat = tr_rng_vec2(rng, tr_v2(min.x, min.y), tr_v2(max.x, max.y));
    return tr_v3(flat.x, flat.y, tr_rng_range(rng, min.z, max.z));
}

tr_vec2 tr_rng_direction2(tr_rng *rng) {
    float angle = tr_rng_range(rng, -TR_PI, TR_PI);
    return tr_v2(tr_cos(angle), tr_sin(angle));
}

// Slices of a sphere that are equally thick have equal areas, so the height is uniform.
tr_vec3 tr_rng_direction3(tr_rng *rng) {
    float z = tr_rng_range(rng, -1, 1);
    tr_vec2 around = tr_vec2_scale(tr_rng_direction2(rng), sqrtf(1 - z * z));
    return tr_v3(around.x, around.y, z);
}
