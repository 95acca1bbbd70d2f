// The bots. A bot is a few components on a hero, and all that it can do to the match is to give its player's input:
//
//     early   "plan_tactics", "size_up" --> the engine's senses, targets and bot.tree --> a goal for its NavAgent
//     late    "aim_bots", "walk_bots", "use_abilities" --> Wish --> "press_buttons"
//
// It knows of foes only what it or its team has seen and heard, and of heroes only what their cards say. The systems
// have no group, so that a client can play by autopilot. On any other client there is no bot for them to find.
#ifndef ARENA_BOTS_H
#define ARENA_BOTS_H

#include "match/match.h"

/// A singleton of this machine's, which a scene may set.
TR_STRUCT(BotOptions,
    (int8_t, edge[TEAM_COUNT], .min = -2, .max = 2, .doc = "So many difficulties above the plan's")
    (bool,   autopilot,        .doc = "This machine's player has a bot's mind, whose wishes TR_BOT hands on")
);

/// What a difficulty means. Times are seconds, and angles radians.
typedef struct Skill {
    float reaction;      ///< From noticing a foe to turning on it.
    float tracking;      ///< The half-life of its mistake when a target changes course.
    float tremor;        ///< How far its aim wanders.
    float briskness;     ///< Of a turn, as the frequency of a spring.
    float lead;          ///< How much it allows for a shot's flight.
    float headhunting;   ///< How far it aims from the chest toward the head.
    float dodging;       ///< The part of a fight that it spends on the move.
    float alertness;     ///< The chance that it sees the moment for an ability, in each tenth of a second.
    float retreat_below; ///< The part of its health at which it looks after itself.
    float focus;         ///< How much it prefers a foe who is hurt.
    bool teamwork;       ///< It hears its team's calls, keeps in line, ducks, and saves its ultimate.
} Skill;

// ---- A team ----

TR_STRUCT(TeamPlan,
    (bool,     urgent,    .doc = "The match is about to be lost")
    (bool,     gathering, .doc = "It is outnumbered, and waits for its dead before it goes in again")
    (float,    seconds,   .doc = "Since that last changed")
    (float,    line,      .doc = "How far from the objective the body of the team is")
    (uint16_t, anchors,   .doc = "A bit for each seat that is to stand on the objective")
);

/// A singleton.
TR_STRUCT(Tactics, (TeamPlan, teams[TEAM_COUNT]) (tr_obj, danger_maps));

// ---- A bot ----

TR_STRUCT(Bot,
    (Difficulty, difficulty)
    (tr_rng,     rng)
    (bool,       perches, .doc = "In this life it makes for the high ground")
    (float,      health,  .init = 1, .doc = "As a fraction")
    (float,      shock,   .doc = "The part of its health that it has lately lost")
);

/// Its eyes and its wrist.
TR_STRUCT(Gaze,
    (tr_obj,      target,    .doc = "The foe or the patient that it means to hit")
    (AbilitySlot, slot,      .doc = "With what")
    (bool,        lined_up,  .doc = "It believes that a shot would land")
    (tr_vec3,     position,  .doc = "Where it believes the target to be")
    (tr_vec3,     velocity)
    (tr_vec2,     wanted,    .doc = "The view angles that it is turning to")
    (tr_vec2,     turning,   .doc = "In radians a second")
    (tr_vec2,     error)
    (tr_vec2,     drift,     .doc = "What the error is heading for")
    (float,       drift_for, .doc = "Seconds")
);

/// Its feet.
TR_STRUCT(Stride,
    (tr_vec3, way,        .doc = "In the world, and at most 1 long")
    (tr_vec3, sidestep,   .doc = "The part of that which is dodging")
    (float,   side,       .doc = "To the left, to the right or neither")
    (float,   side_for,   .doc = "Seconds")
    (tr_vec3, mark,       .doc = "Where it last made headway")
    (float,   held_up,    .doc = "For how many seconds it has tried to leave there")
    (tr_vec3, escape,     .doc = "The way by which it tries to get free")
    (float,   escape_for, .doc = "Seconds")
);

/// The first four are the ability slots.
enum { BUTTON_JUMP = SLOT_COUNT, BUTTON_RELOAD, BUTTON_COUNT };

/// The input that it wants to give.
TR_STRUCT(Wish,
    (tr_vec2, angles)
    (tr_vec2, stick,                 .doc = "\"strafe\" and \"walk\"")
    (uint8_t, presses[BUTTON_COUNT], .doc = "Ticks until the finger is free again")
    (int16_t, choice,                .init = -1, .doc = "The place in the roster of a hero to ask for")
);

// ---- Utilities ----

/// The teams of tr_perceivable. For TEAM_NONE, those of both.
static inline uint32_t hero_bits(Team team) {
    return team_layers(team, LAYER_HERO);
}
static inline uint32_t fighter_bits(Team team) {
    return team_layers(team, LAYER_HERO | LAYER_DEVICE);
}

/// That of the influence map of what threatens a team.
static inline const char *danger_name(Team team) {
    return team == TEAM_BLUE ? "danger to blue" : "danger to red";
}

static inline tr_vec3 on_level(tr_vec3 v) {
    return tr_v3(v.x, 0, v.z);
}

/// Whether it is the turn of the hero's seat, once in so many ticks.
static inline bool is_turn_of(const tr_world *w, tr_obj hero, int ticks) {
    return (tr_tick_count(w) + allegiance_of(w, hero).seat) % (uint64_t)ticks == 0;
}

/// A button is down while more than FINGER_UP of its press is left.
enum { FINGER_UP = 3, TAP_TICKS = 7 };
static inline void tap(Wish *wish, int button) {
    if (!wish->presses[button]) wish->presses[button] = TAP_TICKS;
}

const Skill *skill_of(const Bot *bot);
const HeroCard *card_of(const tr_world *w, tr_obj hero);
const TeamPlan *plan_of(const tr_world *w, tr_obj hero);

/// What a bot has chosen to fight, and the hurt friend that it can mend. Either may be NULL.
const tr_percept *foe_of(const tr_world *w, tr_obj hero);
const tr_percept *patient_of(const tr_world *w, tr_obj hero);

/// Whether one can walk so far in a straight line.
bool is_open(const tr_world *w, tr_vec3 from, tr_vec3 offset);

#endif
