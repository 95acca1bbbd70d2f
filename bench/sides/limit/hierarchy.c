// The hierarchy on plain arrays, in which a parent comes before its children.
#include "rules.h"

#include <stdlib.h>

typedef struct arrays {
    size_t n;
    tree_local *locals;
    int32_t *parents; // -1 for a root
    tr_affine *matrices;
} arrays;

static void *create(size_t n) {
    arrays *self = bench_allocate(1, sizeof *self);
    *self = (arrays){n, bench_allocate(n, sizeof(tree_local)), bench_allocate(n, sizeof(int32_t)),
                     bench_allocate(n, sizeof(tr_affine))};
    for (size_t i = 0; i < n; i++) {
        self->locals[i] = tree_first_local(i);
        self->parents[i] = tree_is_root(i) ? -1 : (int32_t)tree_parent_of(i);
    }
    return self;
}

__attribute__((flatten)) static void move_all(void *state) {
    const arrays self = *(arrays *)state;
    for (size_t i = 0; i < self.n; i++) self.locals[i].position.x += TREE_NUDGE;
    for (size_t i = 0; i < self.n; i++) {
        self.matrices[i] = tree_rule(self.parents[i] < 0 ? NULL : &self.matrices[self.parents[i]], &self.locals[i]);
    }
}

static uint64_t checksum(void *state) {
    const arrays *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) sum += bench_digest(i, &self->matrices[i], sizeof(tr_affine));
    return sum;
}

static void destroy(void *state) {
    arrays *self = state;
    free(self->locals);
    free(self->parents);
    free(self->matrices);
    free(self);
}

BENCH_CASE("hierarchy_all", BENCH_LIMIT, create, NULL, move_all, checksum, destroy);
