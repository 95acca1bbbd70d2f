// What the body of a system sees as `it`. Calls that a system shares with hooks take `it` in place of the world.
#ifndef TROUPE_ROW_H
#define TROUPE_ROW_H

#include <troupe/declare.h>

/// `it` in a TR_SYSTEM.
typedef struct tr_row {
    tr_obj obj; ///< The owner of the primary component, if there is one.
    float dt;
    uint64_t tick; ///< The number of ticks completed.
    tr_world *world_;
} tr_row;

/// `it` in a TR_CHUNK_SYSTEM.
typedef struct tr_chunk {
    const tr_obj *objs;
    size_t count;
    float dt;
    uint64_t tick;
    tr_world *world_;
} tr_chunk;

// The world behind a world pointer or an `it`. TR_WORLD_MUT_ does not take a const world.
#ifdef __cplusplus
template <class It> static inline tr_world *tr_world_of_(const It &it) {
    return it.world_;
}
static inline tr_world *tr_world_of_(tr_world *w) {
    return w;
}
static inline const tr_world *tr_world_of_(const tr_world *w) {
    return w;
}
#define TR_WORLD_(x) tr_world_of_(x)
#define TR_WORLD_MUT_(x) tr_world_of_(x)
#else
static inline tr_world *tr_world_of_row_(tr_row it) {
    return it.world_;
}
static inline tr_world *tr_world_of_chunk_(tr_chunk it) {
    return it.world_;
}
static inline tr_world *tr_world_to_write_(tr_world *w) {
    return w;
}
static inline const tr_world *tr_world_to_read_(const tr_world *w) {
    return w;
}
#define TR_WORLD_(x) \
    _Generic((x), tr_row: tr_world_of_row_, tr_chunk: tr_world_of_chunk_, default: tr_world_to_read_)(x)
#define TR_WORLD_MUT_(x) \
    _Generic((x), tr_row: tr_world_of_row_, tr_chunk: tr_world_of_chunk_, default: tr_world_to_write_)(x)
#endif

#endif
