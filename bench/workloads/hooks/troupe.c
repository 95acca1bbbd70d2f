// hooks on troupe: eight component types, whose update hook asks for the position as a game's would.
#include "hooks.h"
#include "troupe_world.h"

#define DEFINE_BEHAVIOUR(kind) \
    TR_STRUCT(Behaviour##kind, (float, t) (float, speed)); \
    static void update_##kind(tr_world *w, tr_obj o, Behaviour##kind *self, float dt) { \
        hooks_rule(kind, &self->t, self->speed, &tr_mut(w, o, C0)->x, dt); \
    } \
    TR_COMPONENT(Behaviour##kind, .on_update = update_##kind);
HOOKS_EACH_KIND(DEFINE_BEHAVIOUR)

static void *create(size_t n) {
    bench_world *self = bench_world_create(n, (tr_world_options){.groups = "hooks"});
    for (size_t i = 0; i < n; i++) {
        tr_obj o = self->objects[i] = tr_spawn(self->w, NULL);
        tr_add(self->w, o, C0, BENCH_XYZ(i, 0));
#define ADD(kind) \
    if (hooks_kind_of(i) == kind) tr_add(self->w, o, Behaviour##kind, .speed = hooks_speed_of(i));
        HOOKS_EACH_KIND(ADD)
    }
    tr_sync(self->w);
    return self;
}

BENCH_CASE("hooks", BENCH_TROUPE, .create = create, .step = bench_world_tick, .checksum = bench_world_checksum_c0,
           .destroy = bench_world_destroy)
