// Seeded random numbers, the same on every machine. Not for secrets.
//
// Compilers evaluate a call's arguments in different orders, so never draw twice in one expression:
// tr_v2(tr_rng_float(r), tr_rng_float(r)) differs between gcc and clang, and tr_rng_vec2 does not. A generator is for
// one thread at a time.
#ifndef TROUPE_RANDOM_H
#define TROUPE_RANDOM_H

#include <troupe/math.h>

TR_BEGIN_C_

/// A generator (SplitMix64). It is plain data, and any state is valid, zero too.
typedef struct tr_rng {
    uint64_t state;
} tr_rng;

// A bijection in which every bit of the result depends on every bit of `x`.
static inline uint64_t tr_mix_(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/// A generator for `seed`. It is cheap, and consecutive seeds give unrelated numbers.
static inline tr_rng tr_rng_seeded(uint64_t seed) {
    tr_rng rng = {tr_mix_(seed)};
    return rng;
}

/// 32 random bits.
static inline uint32_t tr_rng_next(tr_rng *rng) {
    rng->state += UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(tr_mix_(rng->state) >> 32);
}

/// A new generator, seeded from `rng`. However much is drawn from it, what `rng` gives next stays the same.
static inline tr_rng tr_rng_split(tr_rng *rng) {
    rng->state += UINT64_C(0x9e3779b97f4a7c15);
    return tr_rng_seeded(tr_mix_(rng->state));
}

/// From 0 up to, but never, 1.
static inline float tr_rng_float(tr_rng *rng) {
    return (float)(tr_rng_next(rng) >> 8) * (1.0f / 16777216);
}

/// From `min` to `max`.
static inline float tr_rng_range(tr_rng *rng, float min, float max) {
    return tr_lerp(min, max, tr_rng_float(rng));
}

/// True with the given probability: never at 0, always at 1.
static inline bool tr_rng_chance(tr_rng *rng, float probability) {
    return tr_rng_float(rng) < probability;
}

/// From `min` to `max`, both included, each as likely as any other. `min` must not be above `max`.
TR_API int32_t tr_rng_int(tr_rng *rng, int32_t min, int32_t max);

/// From the bell curve: within one `deviation` of `mean` 68% of the time, and never beyond seven.
TR_API float tr_rng_normal(tr_rng *rng, float mean, float deviation);

/// An index below `count`, as likely as its share of the weights. One that is not positive and finite is never picked;
/// if all are such, it gives -1.
TR_API int32_t tr_rng_weighted(tr_rng *rng, const float *weights, size_t count);

/// Puts `count` items of `size` bytes in a random order, each as likely as any other. At most INT32_MAX items.
TR_API void tr_rng_shuffle(tr_rng *rng, void *items, size_t count, size_t size);

/// A point in the box from `min` to `max`.
TR_API tr_vec2 tr_rng_vec2(tr_rng *rng, tr_vec2 min, tr_vec2 max);
TR_API tr_vec3 tr_rng_vec3(tr_rng *rng, tr_vec3 min, tr_vec3 max);

/// A vector of length 1, with every direction as likely as any other.
TR_API tr_vec2 tr_rng_direction2(tr_rng *rng);
TR_API tr_vec3 tr_rng_direction3(tr_rng *rng);

/// A point within `radius` of the origin, spread evenly over the area or the volume.
TR_API tr_vec2 tr_rng_in_circle(tr_rng *rng, float radius);
TR_API tr_vec3 tr_rng_in_sphere(tr_rng *rng, float radius);

/// A rotation in space, each as likely as any other.
TR_API tr_quat tr_rng_rotation(tr_rng *rng);

TR_END_C_

#endif
