// Heroes. No C file names one: each is a folder of data, with a card that heroes/roster.json lists.
//
// A hero obeys the input of its seat's player: the view angles, the axes "walk" and "strafe", and the buttons "jump",
// "reload" and those of ability_action. Its origin is at its feet, and its transform never turns.
#ifndef ARENA_HEROES_H
#define ARENA_HEROES_H

#include "combat/seats.h"

// ---- Cards: what the select screen, the HUD and the bots know of a hero ----

TR_ENUM(Role, ROLE_DAMAGE, ROLE_TANK, ROLE_SUPPORT);
TR_ENUM(AbilitySlot, SLOT_WEAPON, SLOT_FIRST, SLOT_SECOND, SLOT_ULTIMATE);
enum { SLOT_COUNT = SLOT_ULTIMATE + 1 };

/// When a bot uses an ability.
TR_ENUM(Purpose,
        PURPOSE_ATTACK,  // aimed at a foe in range
        PURPOSE_MEND,    // aimed at a hurt friend in range, or else at a foe
        PURPOSE_TRAVEL,  // to get somewhere sooner, or to dodge
        PURPOSE_ESCAPE,  // when it has just lost much health
        PURPOSE_SHIELD,  // facing foes who are shooting
        PURPOSE_DEPLOY,  // where foes are in range, or on the objective
        PURPOSE_EMPOWER, // as a fight begins
        PURPOSE_RALLY    // among friends in range who are hurt
);

TR_STRUCT(AbilityCard,
    (tr_name, title)
    (tr_name, description)
    (tr_name, icon,       .doc = "A word for the HUD, such as \"rocket\"")
    (Purpose, purpose)
    (float,   min_range,  .min = 0)
    (float,   max_range,  .init = 30, .min = 0)
    (float,   shot_speed, .min = 0, .doc = "By which to lead a target. Zero hits at once")
    (bool,    splashes,   .doc = "It is best aimed at the feet")
);

TR_STRUCT(HeroCard,
    (tr_name,     title)
    (tr_name,     description)
    (Role,        role)
    (tr_color,    color,      .init = tr_rgb(1, 1, 1))
    (tr_name,     look,       .doc = "As its body's Look")
    (tr_prefab,   body,       .doc = "What a seat spawns")
    (float,       best_range, .init = 12, .min = 0, .doc = "How far from its foe a bot likes to stand")
    (AbilityCard, abilities[SLOT_COUNT])
);

// ---- Bodies ----

TR_STRUCT(Hero,
    (uint8_t, card,        .net = true, .doc = "Its place in the roster")
    (tr_vec2, aim,         .net = true, .step = 1.0 / 1024, .doc = "Yaw and pitch. The yaw never wraps, so it can be blended")
    (bool,    airborne,    .net = true)
    (float,   spawn_yaw,   .net = TR_NET_OWNER, .doc = "Where its player is turned to look when it appears")
    (float,   eye_height,  .init = 1.6f, .min = 0)
    (float,   head_height, .init = 1.45f, .min = 0, .doc = "A bullet above this is critical")
    (float,   charge_cost, .init = 1200, .min = 1, .doc = "The damage or healing that earns an ultimate")
);

/// How a hero gets about. Abilities modify it.
TR_STRUCT(Legs,
    (float,   speed,      .net = TR_NET_OWNER, .init = 5.5f, .min = 0)
    (float,   jump_speed, .net = TR_NET_OWNER, .init = 6.2f, .min = 0)
    (float,   grip,       .net = TR_NET_OWNER, .init = 1, .min = 0, .doc = "How much say its player has. At 0 it coasts")
    (uint8_t, jump_grace, .net = TR_NET_OWNER, .doc = "Ticks for which it can still jump after leaving the ground")
    (uint8_t, jump_wish,  .net = TR_NET_OWNER, .doc = "Ticks for which an early press of jump still counts")
);

/// How fast a hero is seen to move. Each machine works it out, for puppets too.
TR_STRUCT(Pace, (tr_vec3, velocity) (tr_vec3, last_position) (bool, known));

/// What a hero is seen to be doing. Its scripts set it.
TR_STRUCT(Stance,
    (bool,   engaged[SLOT_COUNT], .net = true, .doc = "The weapon is firing, or the ability is in force")
    (bool,   reloading,           .net = true)
    (bool,   phased,              .net = true, .doc = "It is out of the world, and takes no damage")
    (tr_obj, beam_target,         .net = true, .doc = "What a beam joins it to. A turret has one too")
);

/// What the view shows here: assets/looks/NAME.json. The match itself holds no art.
TR_STRUCT(Look, (tr_name, name));

/// An ability or an ultimate has begun: a cue from the hero, and a queue to peek at.
TR_STRUCT(AbilityUsed, (AbilitySlot, slot) (uint8_t, seat));

/// A queue: throws a hero, who keeps that speed across until it lands or meets a wall.
TR_STRUCT(Shove, (tr_obj, target) (tr_vec3, velocity));

// ---- Utilities ----

int hero_count(const tr_world *w);

/// The card at that place in the roster, or NULL.
const HeroCard *hero_card(const tr_world *w, int place);

/// "fire", "ability1", "ability2" or "ultimate".
const char *ability_action(AbilitySlot slot);

/// What a hero's scripts say of an ability. A client knows the ammunition and cooldowns of its own hero alone.
typedef struct AbilityStatus {
    bool ready, engaged;
    float readiness; ///< From 0 to 1: the cooldown that has passed, the charge, or the ammunition that is left.
    float seconds;   ///< Of cooldown, that are left.
    int ammo, clip;  ///< Of a weapon. Both are zero for one that needs none.
} AbilityStatus;
AbilityStatus ability_status(const tr_world *w, tr_obj hero, AbilitySlot slot);

/// In world space. Anything else has its eye at its origin.
tr_vec3 eye_of(const tr_world *w, tr_obj o);

/// Where to shoot at a hero or a device.
tr_vec3 middle_of(const tr_world *w, tr_obj o);

/// The way that the input asks to walk, on the level. Its length is at most 1.
tr_vec3 wished_way(const tr_input *input);

/// Of a way or a velocity, less its rise or fall.
static inline float level_length(tr_vec3 v) {
    return tr_vec2_length(tr_v2(v.x, v.z));
}

/// Between view angles and a direction.
tr_vec3 aim_direction(tr_vec2 angles);
tr_vec2 aim_angles(tr_vec3 direction);

#endif
