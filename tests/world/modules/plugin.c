// A library that declares for itself a type that the program has too, and brings a component and a system of its own.
#include <troupe/core.h>

TR_STRUCT(Health, (int32_t, hp, .init = 100));
TR_STRUCT(Poison, (int32_t, strength, .init = 3));
TR_COMPONENT(Poison, .needs = TR_TYPES(Health));

TR_SYSTEM(sicken, (read, Poison, poison) (write, Health, health)) {
    health->hp -= poison->strength;
}

TR_API const tr_type *plugin_poison(tr_world *w, tr_obj o);
const tr_type *plugin_poison(tr_world *w, tr_obj o) {
    tr_add(w, o, Poison);
    tr_mut(w, o, Health)->hp -= 10;
    return TR_TYPE(Health);
}
