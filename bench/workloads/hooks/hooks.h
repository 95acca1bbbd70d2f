// hooks: each object has a position and one of eight behaviours {t, speed}, whose rule runs once a step.
#ifndef TROUPE_BENCH_HOOKS_H
#define TROUPE_BENCH_HOOKS_H

#include "bench.h"

/// Applies a macro to each kind of behaviour.
#define HOOKS_EACH_KIND(apply) apply(1) apply(2) apply(3) apply(4) apply(5) apply(6) apply(7) apply(8)
enum { HOOKS_KINDS = 8 };

/// From 1 to 8.
static inline int hooks_kind_of(size_t object) {
    return 1 + (int)(bench_hash(object) % HOOKS_KINDS);
}

static inline float hooks_speed_of(size_t object) {
    return bench_initial(object, 1, 0);
}

static inline void hooks_rule(int kind, float *t, float speed, float *x, float dt) {
    *t += dt * (float)kind;
    *x += speed * *t;
}

#endif
