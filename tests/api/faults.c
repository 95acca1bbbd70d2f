// One faulty declaration for each value of FAULT. faults.sh says what each must be told.
#include <troupe/core.h>

TR_STRUCT(Health, (int32_t, hp));
TR_STRUCT(Damage, (int32_t, amount));
TR_STRUCT(Glow, (float, phase));
TR_COMPONENT(Health);
TR_COMPONENT(Glow, .presentation = true);

// clang-format off
#if FAULT == 1
TR_STRUCT(Bad, (int32_t, type));
#elif FAULT == 2
TR_STRUCT(Bad, (bool, active));
#elif FAULT == 5
TR_SYSTEM(clash, (write, Health, own) (read_any, Health, others)) {}
#elif FAULT == 6
TR_SYSTEM(eggs, (read, Health, health), .after = "hens") {}
TR_SYSTEM(hens, (read, Health, health), .after = "eggs") {}
#elif FAULT == 7
TR_SYSTEM(heal, (read, Health, health)) {}
TR_SYSTEM(hurt, (read, Health, health), .before = "hael") {}
#elif FAULT == 8
TR_SYSTEM(first, (drain, Damage, damage)) {}
TR_SYSTEM(second, (drain, Damage, damage)) {}
#elif FAULT == 9
TR_STRUCT(Bad);
TR_COMPONENT(Bad, .presentation = true, .needs = TR_TYPES(Health));
#elif FAULT == 10
TR_STRUCT(Hen);
TR_STRUCT(Egg);
TR_COMPONENT(Hen, .needs = TR_TYPES(Egg));
TR_COMPONENT(Egg, .needs = TR_TYPES(Hen));
#elif FAULT == 11
TR_STRUCT(Bad, (tr_opaque, file));
TR_COMPONENT(Bad);
#elif FAULT == 12
TR_SYSTEM(shine, (read, Glow, glow)) {}
#elif FAULT == 13
TR_STRUCT(Bad);
TR_COMPONENT(Bad, .name = "Health");
#elif FAULT == 14
TR_STRUCT(Bad, (float, route[4], .count = "stops"));
#elif FAULT == 15
TR_SYSTEM(early, (read, Health, health), .phase = TR_PHASE_EARLY, .after = "late") {}
TR_SYSTEM(late, (read, Health, health), .phase = TR_PHASE_LATE) {}
#elif FAULT == 16
TR_STRUCT(Bad, (float, a));
static void update(tr_world *w, tr_obj o, Bad *self, float dt) {}
TR_COMPONENT(Bad, .presentation = true, .on_update = update);
#elif FAULT == 17
TR_SYSTEM(sweep, (read, Damage, damage)) {}
#elif FAULT == 18
TR_STRUCT(Bad, (float, x), (float, y));
#elif FAULT == 19
TR_SYSTEM(heal, (write, Health, health), (read, tr_transform, at)) {}
#elif FAULT == 20
TR_STRUCT(Bad, (int, x));
#endif
// clang-format on

int main(void) {
    tr_world *w = tr_world_create(NULL);
#if FAULT == 3
    tr_add(w, tr_spawn(w, NULL), tr_transform, .position = {1, 2, 3});
#elif FAULT == 4
    tr_add(w, tr_spawn(w, NULL), Damage);
#endif
    tr_world_destroy(w);
    return 0;
}
