// The components of the shared headers. None has a hook: all behaviour is in systems and scripts.
#include "arena.h"

TR_COMPONENT(Seat);
TR_COMPONENT(Allegiance);
TR_COMPONENT(SpawnPoint, .needs = TR_TYPES(tr_transform));

TR_COMPONENT(HeroCard);
TR_COMPONENT(Hero, .needs = TR_TYPES(Legs, Pace, Stance, Health, Assist, Allegiance, tr_controlled, tr_replicated));
TR_COMPONENT(Legs, .needs = TR_TYPES(tr_character_mover));
TR_COMPONENT(Pace, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Stance);
TR_COMPONENT(Look);

TR_COMPONENT(Health);
TR_COMPONENT(Dead);
TR_COMPONENT(Assist, .group = "server");
TR_COMPONENT(Warhead, .needs = TR_TYPES(tr_projectile, Allegiance, tr_replicated));
TR_COMPONENT(Breakable, .needs = TR_TYPES(Health));
TR_COMPONENT(DamageArea, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(HealthPack, .needs = TR_TYPES(tr_transform));
