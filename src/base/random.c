// Random integers, choices and vectors. Each draw is a statement of its own, which fixes their order.
#include <troupe/random.h>

#include <troupe/error.h>

#include <float.h>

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

// Box and Muller's way, which always takes two draws.
float tr_rng_normal(tr_rng *rng, float mean, float deviation) {
    float above_zero = (float)(((double)tr_rng_next(rng) + 1) * 0x1p-32);
    float angle = tr_rng_range(rng, -TR_PI, TR_PI);
    return mean + deviation * (sqrtf(-2 * tr_ln(above_zero)) * tr_cos(angle));
}

static double usable(float weight) {
    return weight > 0 && weight <= FLT_MAX ? weight : 0;
}

int32_t tr_rng_weighted(tr_rng *rng, const float *weights, size_t count) {
    TR_ASSERT(count <= INT32_MAX, "tr_rng_weighted: %zu weights are too many", count);
    double total = 0, sum = 0;
    for (size_t i = 0; i < count; i++) total += usable(weights[i]);
    double drawn = tr_rng_next(rng) * 0x1p-32 * total;
    for (size_t i = 0; i < count; i++) {
        sum += usable(weights[i]);
        if (drawn < sum) return (int32_t)i;
    }
    return -1;
}

void tr_rng_shuffle(tr_rng *rng, void *items, size_t count, size_t size) {
    TR_ASSERT(count <= INT32_MAX, "tr_rng_shuffle: %zu items are too many", count);
    for (size_t left = count; left > 1; left--) {
        unsigned char *last = (unsigned char *)items + (left - 1) * size;
        unsigned char *chosen = (unsigned char *)items + (size_t)tr_rng_int(rng, 0, (int32_t)left - 1) * size;
        for (size_t i = 0; i < size; i++) {
            unsigned char kept = last[i];
            last[i] = chosen[i];
            chosen[i] = kept;
        }
    }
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
    return tr_vec2_from_angle(tr_rng_range(rng, -TR_PI, TR_PI));
}

// Slices of a sphere that are equally thick have equal areas, so the height is uniform.
tr_vec3 tr_rng_direction3(tr_rng *rng) {
    float z = tr_rng_range(rng, -1, 1);
    tr_vec2 around = tr_vec2_scale(tr_rng_direction2(rng), sqrtf(1 - z * z));
    return tr_v3(around.x, around.y, z);
}

tr_vec2 tr_rng_in_circle(tr_rng *rng, float radius) {
    for (;;) {
        tr_vec2 point = tr_rng_vec2(rng, tr_v2(-1, -1), tr_v2(1, 1));
        if (tr_vec2_dot(point, point) < 1) return tr_vec2_scale(point, radius);
    }
}

tr_vec3 tr_rng_in_sphere(tr_rng *rng, float radius) {
    for (;;) {
        tr_vec3 point = tr_rng_vec3(rng, tr_v3(-1, -1, -1), tr_v3(1, 1, 1));
        if (tr_vec3_dot(point, point) < 1) return tr_vec3_scale(point, radius);
    }
}

// On a sphere in four dimensions, the share of the squared length that falls to one pair of axes is uniform.
tr_quat tr_rng_rotation(tr_rng *rng) {
    float share = tr_rng_float(rng);
    tr_vec2 first = tr_vec2_scale(tr_rng_direction2(rng), sqrtf(share));
    tr_vec2 second = tr_vec2_scale(tr_rng_direction2(rng), sqrtf(1 - share));
    return (tr_quat){first.x, first.y, second.x, second.y};
}
