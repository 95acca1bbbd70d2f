// Reaching objects through shuffled handles on troupe.
#include "cast.h"

TR_STRUCT(Sparse, (float, x) (float, y) (float, z));
TR_COMPONENT(Sparse, .sparse = true);

static cast *create_shuffled(size_t n, unsigned components) {
    cast *self = cast_create(n, (tr_world_options){0});
    cast_fill(self, components);
    cast_shuffle(self);
    return self;
}

// ---- add_remove, add_remove_sparse ----

static void *create_with_four(size_t n) {
    return create_shuffled(n, 4);
}

// The checksum adds once more, to see both what is removed and what is added.
#define DEFINE_ADD_REMOVE(T) \
    static void add_##T(const cast self) { \
        for (size_t i = 0; i < self.n; i++) tr_add(self.w, self.shuffled[i], T, BENCH_QUICK_XYZ(i, 4)); \
        tr_sync(self.w); \
    } \
    static void add_remove_##T(void *state) { \
        const cast self = *(cast *)state; \
        add_##T(self); \
        for (size_t i = 0; i < self.n; i++) tr_remove(self.w, self.shuffled[i], T); \
        tr_sync(self.w); \
    } \
    static uint64_t checksum_##T(void *state) { \
        uint64_t before = cast_checksum(state) + cast_checksum_of(state, TR_TYPE(Sparse)); \
        add_##T(*(cast *)state); \
        return before + cast_checksum_of(state, TR_TYPE(T)); \
    }
DEFINE_ADD_REMOVE(C4)
DEFINE_ADD_REMOVE(Sparse)

BENCH_CASE("add_remove", BENCH_TROUPE, create_with_four, NULL, add_remove_C4, checksum_C4, cast_destroy);
BENCH_CASE("add_remove_sparse", BENCH_TROUPE, create_with_four, NULL, add_remove_Sparse, checksum_Sparse, cast_destroy);

// ---- random_get ----

static void *create_with_sum(size_t n) {
    cast *self = create_shuffled(n, 3);
    self->own = bench_allocate(1, sizeof(float));
    return self;
}

static void sum_shuffled(void *state) {
    const cast self = *(cast *)state;
    float sum = 0;
    for (size_t i = 0; i < self.n; i++) sum += tr_get(self.w, self.shuffled[i], C0)->x;
    *(float *)self.own = sum;
}

static uint64_t checksum_of_sum(void *state) {
    return bench_digest(0, ((cast *)state)->own, sizeof(float));
}

BENCH_CASE("random_get", BENCH_TROUPE, create_with_sum, NULL, sum_shuffled, checksum_of_sum, cast_destroy);
