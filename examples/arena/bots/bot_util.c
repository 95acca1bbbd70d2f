// Questions about bots, for their systems and their leaves to ask. None changes anything.
#include "bots/bots.h"

// Of a friend's health: above this there is nothing to mend.
static const float WELL = 0.97f;

// clang-format off
static const Skill SKILLS[] = {
    [DIFFICULTY_EASY]   = {.reaction = 0.65f, .tracking = 0.20f, .tremor = 0.075f, .briskness = 8, .lead = 0.4f,
                           .dodging = 0.4f, .alertness = 0.05f, .retreat_below = 0.25f},
    [DIFFICULTY_NORMAL] = {.reaction = 0.35f, .tracking = 0.12f, .tremor = 0.042f, .briskness = 12, .lead = 0.75f,
                           .headhunting = 0.1f, .dodging = 0.75f, .alertness = 0.2f, .retreat_below = 0.4f,
                           .focus = 0.5f, .teamwork = true},
    [DIFFICULTY_HARD]   = {.reaction = 0.2f, .tracking = 0.065f, .tremor = 0.02f, .briskness = 18, .lead = 0.9f,
                           .headhunting = 0.35f, .dodging = 0.95f, .alertness = 0.6f, .retreat_below = 0.45f,
                           .focus = 1.2f, .teamwork = true},
};
// clang-format on

const Skill *skill_of(const Bot *bot) {
    return &SKILLS[bot->difficulty];
}

const HeroCard *card_of(const tr_world *w, tr_obj hero) {
    const HeroCard *card = hero_card(w, tr_get(w, hero, Hero)->card);
    return card ? card : TR_TYPE(HeroCard)->defaults; // the roster may be edited under a match
}

const TeamPlan *plan_of(const tr_world *w, tr_obj hero) {
    return &tr_get_single(w, Tactics)->teams[allegiance_of(w, hero).team == TEAM_RED];
}

const tr_percept *foe_of(const tr_world *w, tr_obj hero) {
    return tr_chosen_target(w, hero, "foe");
}

const tr_percept *patient_of(const tr_world *w, tr_obj hero) {
    const tr_percept *patient = tr_chosen_target(w, hero, "patient");
    const Health *health = patient ? tr_get(w, patient->obj, Health) : NULL;
    return health && health_fraction(health) < WELL ? patient : NULL;
}

bool is_open(const tr_world *w, tr_vec3 from, tr_vec3 offset) {
    return !tr_nav_raycast(w, TR_NO_OBJ, from, tr_vec3_add(from, offset), NULL);
}
