// The inputs and the arithmetic of the workloads, which every side shares. docs/benchmarks.md defines the workloads.
#ifndef TROUPE_BENCH_RULES_H
#define TROUPE_BENCH_RULES_H

#include "bench.h"

#include <troupe/math.h>

#include <stdbool.h>
#include <string.h>

#define BENCH_DT (1.0f / 60)

/// Mixes the bits of a number (SplitMix64's finaliser).
static inline uint64_t bench_hash(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/// The first value of a field of one of an object's components, from 1 to 2.
static inline float bench_initial(size_t object, unsigned component, unsigned field) {
    return 1 + (float)(bench_hash((uint64_t)object << 8 | component << 2 | field) >> 41) * 0x1p-23f;
}

/// The initialisers of a component of three floats.
#define BENCH_XYZ(object, component) \
    .x = bench_initial(object, component, 0), .y = bench_initial(object, component, 1), \
    .z = bench_initial(object, component, 2)

/// The same where making the values is timed, and so must cost next to nothing.
#define BENCH_QUICK_XYZ(object, component) .x = (float)(int32_t)(object), .y = (float)(component), .z = 1

/// An object's share of a checksum. It depends on every bit of a value made of floats, and on whose it is.
static inline uint64_t bench_digest(uint64_t object, const void *value, size_t size) {
    uint64_t digest = object;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)value + at, sizeof bits);
        digest = bench_hash(digest) ^ bits;
    }
    return bench_hash(digest);
}

/// The share of an object that is known only by its three components, as one that came from a file is.
static inline uint64_t bench_digest_unnamed(const void *c0, const void *c1, const void *c2) {
    const size_t size = 3 * sizeof(float);
    return bench_digest(bench_digest(bench_digest(0, c0, size), c1, size), c2, size);
}

/// How many objects a step of a 1% workload changes, and which is next. `draws` counts the choices so far.
static inline size_t bench_one_percent(size_t n) {
    return (n + 99) / 100;
}
static inline size_t bench_draw(uint64_t *draws, size_t n) {
    return (size_t)((bench_hash((*draws)++) >> 32) * n >> 32);
}

// ---- Sweeps ----

enum { ITERATE2_COMPONENTS = 3, MIXED7_COMPONENTS = 7, FRAGMENTED_COMPONENTS = 10 };

/// In mixed7 and fragmented, every object has C0 and C1, and each of the others by one bit of a hash.
static inline bool sweep_has(size_t object, unsigned component) {
    return component < 2 || (bench_hash(object) >> component & 1);
}

/// `*to += *from * dt`, for any two components.
#define SWEEP_RULE(to, from, dt) ((to)->x += (from)->x * (dt), (to)->y += (from)->y * (dt), (to)->z += (from)->z * (dt))

/// Applies a macro to the written and the read component of each of mixed7's systems, in order.
#define MIXED7_EACH_SYSTEM(apply) apply(0, 1) apply(1, 2) apply(2, 3) apply(3, 4) apply(4, 5) apply(5, 6) apply(6, 0)

/// The work on one object in `threads`: 198 operations.
#define THREADS_RULE(to, from) \
    for (int pass = 0; pass < 33; pass++) { \
        (to)->x = (to)->x * 0.9999f + (from)->x; \
        (to)->y = (to)->y * 0.9999f + (from)->y; \
        (to)->z = (to)->z * 0.9999f + (from)->z; \
    }

// ---- Hooks ----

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

// ---- Hierarchy ----

enum { TREE_SIZE = 16 };

/// What writing a local transform adds to its position's x.
#define TREE_NUDGE 0.125f

typedef struct tree_local {
    tr_vec3 position;
    tr_quat rotation;
    tr_vec3 scale;
} tree_local;

static inline bool tree_is_root(size_t object) {
    return object % TREE_SIZE == 0;
}

/// Of an object that is no root. A parent comes before its children.
static inline size_t tree_parent_of(size_t object) {
    static const uint8_t parents[TREE_SIZE] = {0, 0, 1, 2, 3, 4, 4, 3, 2, 1, 0, 10, 11, 12, 0, 14};
    return object - object % TREE_SIZE + parents[object % TREE_SIZE];
}

static inline tree_local tree_first_local(size_t object) {
    tr_quat turn = {BENCH_XYZ(object, 1), .w = 1};
    tree_local local = {{BENCH_XYZ(object, 0)}, tr_quat_normalize(turn), {BENCH_XYZ(object, 2)}};
    return local;
}

/// A world matrix, by troupe's own inline arithmetic, so that all sides get the same bits. A root's `parent` is NULL.
__attribute__((always_inline)) static inline tr_affine tree_rule(const tr_affine *parent, const tree_local *local) {
    tr_affine own = tr_affine_compose(local->position, local->rotation, local->scale);
    return parent ? tr_affine_mul(*parent, own) : own;
}

// ---- History ----

// A save is timed after its changes were made. A restore follows two untimed ticks and goes back one, so the state
// moves on and every slot gets used. Each side fills its history first, and goes back one more tick for its checksum.
enum {
    HISTORY_TICKS = 8,
    HISTORY_SLOTS = HISTORY_TICKS + 1, // for a side that keeps whole copies: the present too
    HISTORY_TICKS_PER_RESTORE = 2,
};

/// Changes every field of a component.
#define HISTORY_RULE(component) ((component)->x += 1, (component)->y += 1, (component)->z += 1)

#endif
