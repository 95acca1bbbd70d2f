// Health, and all that changes it. In the late phase of a server's tick:
//
//     HealthChange --> "change_health" --> HealthChanged, Death --> "bury" --> "respawn"
//
// Anything may push a HealthChange. Nothing else writes a Health. No system drains HealthChanged or Death, so any
// number can `peek` at them, with `.phase = TR_PHASE_LATE, .after = "change_health"`.
#ifndef ARENA_COMBAT_H
#define ARENA_COMBAT_H

#include "heroes/heroes.h"

/// Armour is lost first, and healed last. It takes the edge off each hit.
TR_STRUCT(Health,
    (int16_t, points,     .net = true, .init = 200, .min = 0)
    (int16_t, armor,      .net = true, .min = 0)
    (int16_t, max_points, .init = 200, .min = 1)
    (int16_t, max_armor,  .min = 0)
);

/// On a hero that lies where it died, until its seat respawns.
TR_STRUCT(Dead, (uint8_t, killer, .net = true, .init = NO_SEAT, .doc = "A seat"));

/// For each seat, the tick until which it counts as having hurt this hero, or healed it.
TR_STRUCT(Assist, (uint32_t, hurt[SEAT_COUNT]) (uint32_t, healed[SEAT_COUNT]));

/// What a projectile does where it ends.
TR_STRUCT(Warhead,
    (int16_t,     impact, .min = 0, .doc = "Damage to what it strikes")
    (int16_t,     splash, .min = 0, .doc = "Damage at the middle of its explosion")
    (float,       radius, .init = 3, .min = 0)
    (float,       knock,  .min = 0)
    (AbilitySlot, ability)
    (tr_prefab,   leaves, .doc = "On the floor beneath")
);

// ---- In the map ----

/// With a Health, a Replicated and a collider on LAYER_BREAKABLE. It is inactive while it is broken.
TR_STRUCT(Breakable, (float, mend_seconds, .init = 30, .min = 0) (float, mends_in));

/// Hurts the foes of its Allegiance, or with none everybody, within an upright cylinder that stands on its origin.
TR_STRUCT(DamageArea,
    (float,       radius,  .init = 3, .min = 0)
    (float,       height,  .init = 2, .min = 0)
    (int16_t,     amount,  .init = 10, .min = 0, .doc = "In each pulse")
    (float,       period,  .init = 0.25f, .min = 0)
    (bool,        heals,   .doc = "It heals friends instead")
    (AbilitySlot, ability)
    (float,       next_in)
);

/// With a Replicated. It heals the first hurt hero to come near, and is then gone for a time.
TR_STRUCT(HealthPack,
    (int16_t, amount,         .init = 100, .min = 1)
    (float,   refill_seconds, .init = 12, .min = 0)
    (bool,    ready,          .net = true, .init = true)
    (float,   refills_in)
);

// ---- Queues ----

/// An amount that no truce stops.
enum { LETHAL = INT16_MAX };

/// A wish to hurt or to heal. Friends are not hurt, foes are not healed, and the dead are neither.
TR_STRUCT(HealthChange,
    (tr_obj,      target)
    (int16_t,     amount,   .min = 0)
    (bool,        heals)
    (bool,        revives,  .doc = "It heals a breakable that is broken")
    (bool,        critical, .doc = "For show: the amount already counts it")
    (Allegiance,  by)
    (AbilitySlot, ability)
    (tr_vec3,     from,     .doc = "Where it came from")
);

/// What came of one. Its amount is what was really lost or gained, and never zero.
TR_STRUCT(HealthChanged,
    (HealthChange, change)
    (Allegiance,   whose,   .doc = "The target's")
    (bool,         of_hero, .doc = "Otherwise it is a barrier, a turret or a breakable")
);

/// Something has run out of health. For a hero it is a cue too, with no source.
TR_STRUCT(Death,
    (tr_obj,      victim)
    (bool,        of_hero)
    (uint8_t,     seat,     .doc = "The victim's")
    (uint8_t,     killer,   .doc = "A seat, or NO_SEAT")
    (uint16_t,    assists,  .doc = "A bit for each other seat that lately hurt the victim or healed the killer")
    (AbilitySlot, ability)
    (bool,        critical)
);

/// Hurts and shoves the foes that it reaches, and less so toward its rim. Walls and their barriers shelter them.
TR_STRUCT(Explosion,
    (tr_vec3,     at)
    (float,       radius)
    (int16_t,     damage)
    (float,       knock,  .doc = "The speed that it throws them with")
    (Allegiance,  by)
    (AbilitySlot, ability)
);

// ---- Cues ----

TR_ENUM(Struck, STRUCK_NOTHING, STRUCK_WORLD, STRUCK_BODY, STRUCK_BARRIER);

/// From a hero or a turret: a bullet went from its eye to `to`. Its own client predicts it.
TR_STRUCT(Shot, (tr_vec3, to, .step = 1.0 / 32) (tr_vec3, normal, .step = 1.0 / 8) (Struck, struck));

/// From a hero: a projectile has left its weapon.
TR_STRUCT(Launch, (AbilitySlot, ability));

/// An explosion. The normal is that of the wall or floor that it scorches, or zero.
TR_STRUCT(Blast,
    (tr_vec3, at,     .step = 1.0 / 32)
    (tr_vec3, normal, .step = 1.0 / 8)
    (float,   radius, .step = 1.0 / 8)
    (Team,    team)
);

/// From what was hurt or healed: for hit markers, and for showing where the danger is.
TR_STRUCT(Hit, (uint8_t, by, .doc = "A seat") (int16_t, amount) (bool, heals) (bool, critical) (bool, fatal));

/// A barrier, a turret or a breakable is destroyed.
TR_STRUCT(Shatter, (tr_vec3, at, .step = 1.0 / 32) (Team, team));

// ---- Utilities ----

/// Whether it is active, and has health left.
static inline bool is_living(const tr_world *w, tr_obj o) {
    const Health *health = tr_get(w, o, Health);
    return health && health->points > 0 && tr_is_active(w, o);
}

/// What kind of thing a shot has met.
Struck struck_by(const tr_world *w, tr_obj o);

/// Whether no wall, and no barrier of the attacker's foes, lies between `from` and that point of the object.
bool is_exposed(const tr_world *w, tr_obj o, tr_vec3 point, tr_vec3 from, Team attacker);

/// The floor beneath a point, or the point itself if there is none near.
tr_vec3 floor_under(const tr_world *w, tr_vec3 point);

/// From 0 to 1, armour included.
static inline float health_fraction(const Health *health) {
    return (float)(health->points + health->armor) / (float)(health->max_points + health->max_armor);
}

#endif
