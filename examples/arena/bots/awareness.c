// What bots can know: who is there to be seen and heard, where it is dangerous, and what each makes of that.
#include "bots/bots.h"

enum { NOISE_TICKS = 20, APPRAISAL_TICKS = 12 };

static const float GUNFIRE_RANGE = 30, FOOTSTEP_RANGE = 6, THREAT_RADIUS = 12, SHOCK_HALF_LIFE = 1;

static bool has_bots(const tr_world *w) {
    tr_each_object (w, o, .type = TR_TYPE(Bot)) return true;
    return false;
}

static void mark_danger(tr_world *w, tr_obj o, Team to, float strength, float radius) {
    tr_add(w, o, tr_influence, .name = tr_intern(danger_name(to)), .strength = strength, .radius = radius);
}

// Heroes and turrets. One is a danger to its foes only while they can see it.
static void expose_fighter(tr_world *w, tr_obj o) {
    const Team team = allegiance_of(w, o).team;
    const Stance *stance = tr_get(w, o, Stance);
    const Hero *hero = tr_get(w, o, Hero);
    const tr_vec3 position = tr_world_position(w, o);
    if (!tr_has(w, o, tr_perceivable)) {
        tr_add(w, o, tr_perceivable, .center = tr_vec3_sub(middle_of(w, o), position),
               .top.y = hero ? hero->eye_height : 0, .priority = hero ? 0 : -0.5f);
        mark_danger(w, o, other_team(team), 0, THREAT_RADIUS);
    }
    tr_perceivable *thing = tr_mut(w, o, tr_perceivable);
    thing->teams = is_living(w, o) ? team_layers(team, hero ? LAYER_HERO : LAYER_DEVICE) : 0;
    thing->visibility = stance->phased ? 0 : 1;
    tr_mut(w, o, tr_influence)->strength = thing->seen_by_teams & hero_bits(other_team(team)) ? 1 : 0;
    if (!hero || !thing->teams || !is_turn_of(w, o, NOISE_TICKS)) return;
    if (stance->engaged[SLOT_WEAPON] || tr_vec3_length(thing->velocity) > 3)
        tr_defer(w, tr_noise, .source = o, .position = position,
                 .range = stance->engaged[SLOT_WEAPON] ? GUNFIRE_RANGE : FOOTSTEP_RANGE);
}

static void expose_hazards(tr_world *w) {
    tr_each_object (w, o, .type = TR_TYPE(DamageArea), .without = TR_TYPES(tr_influence)) {
        const DamageArea *area = tr_get(w, o, DamageArea);
        const Team owner = allegiance_of(w, o).team;
        if (owner != TEAM_NONE && !area->heals) mark_danger(w, o, other_team(owner), 16, area->radius + 3);
    }
    tr_each_object (w, o, .type = TR_TYPE(SpawnRoom), .without = TR_TYPES(tr_influence)) {
        const SpawnRoom *room = tr_get(w, o, SpawnRoom);
        mark_danger(w, o, other_team(room->team), 16, tr_vec3_length(on_level(room->size)) / 2 + 3);
    }
}

TR_SYSTEM(expose, (world, tr_world, w), .phase = TR_PHASE_EARLY, .before = "tr_hear") {
    if (!has_bots(w)) return;
    if (!tr_alive(w, tr_get_single(w, Tactics)->danger_maps)) {
        const tr_obj maps = tr_single(w, Tactics)->danger_maps = tr_spawn(w, "danger");
        for (Team team = 0; team < TEAM_NONE; team++)
            tr_add(w, maps, tr_influence_map, .name = tr_intern(danger_name(team)), .interval = 0.5f,
                   .half_life = 1.5f);
    }
    tr_each_object (w, o, .with = TR_TYPES(Stance, Health, Allegiance)) expose_fighter(w, o);
    expose_hazards(w);
}

// A player sees its friends through walls, and a team calls out the foes that it sees.
static void hear_calls(tr_world *w, tr_obj o, const Skill *skill) {
    const Team team = allegiance_of(w, o).team;
    const uint32_t notices = tr_get(w, o, tr_senses)->notices;
    tr_each_object (w, other, .with = TR_TYPES(Hero, tr_perceivable)) {
        const tr_perceivable *thing = tr_get(w, other, tr_perceivable);
        const bool called = skill->teamwork && thing->seen_by_teams & hero_bits(team);
        if (thing->teams & notices && !tr_same(other, o) && (called || thing->teams & hero_bits(team)))
            tr_make_aware(w, o, other);
    }
}

static void appraise(tr_world *w, tr_obj o, const Skill *skill) {
    const uint32_t friends = hero_bits(allegiance_of(w, o).team);
    tr_senses *senses = tr_mut(w, o, tr_senses);
    for (size_t i = 0; i < senses->percepts.count; i++) {
        tr_percept *percept = tr_list_mut(w, &senses->percepts, i);
        const Health *health = tr_get(w, percept->obj, Health);
        const float hurt = health ? 1 - health_fraction(health) : 0;
        percept->bias = !(percept->teams & friends) ? hurt * skill->focus : hurt > 0.03f ? 3 * hurt : -3;
    }
    tr_each_mut (w, o, tr_targeting, targeting) targeting->reaction = skill->reaction;
}

TR_SYSTEM(size_up, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "expose", .before = "tr_hear") {
    tr_each_object (w, o, .type = TR_TYPE(Bot)) {
        Bot *bot = tr_mut(w, o, Bot);
        const float health = health_fraction(tr_get(w, o, Health));
        bot->shock = tr_lerp(bot->shock, 0, tr_smoothing(SHOCK_HALF_LIFE, it.dt)) + tr_max(bot->health - health, 0);
        bot->health = health;
        tr_senses *senses = tr_mut(w, o, tr_senses);
        senses->facing = aim_direction(tr_get(w, o, Hero)->aim);
        if (health == 0) senses->notices = 0;
        if (health == 0 || !is_turn_of(w, o, APPRAISAL_TICKS)) continue;
        hear_calls(w, o, skill_of(bot));
        appraise(w, o, skill_of(bot));
    }
}

// A player is shown where a hit came from.
TR_STRUCT(Sting, (tr_obj, victim) (uint8_t, by, .doc = "A seat"));

TR_SYSTEM(note_stings, (peek, HealthChanged, changed) (read_any, Bot, bots) (push, Sting, stings),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    const HealthChange *change = &changed->change;
    if (!change->heals && tr_get_any(bots, change->target, Bot))
        tr_push(stings, Sting, .victim = change->target, .by = change->by.seat);
}

TR_SYSTEM(feel_stings, (drain, Sting, sting) (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "note_stings",
          .group = "server") {
    const Seat *seat = seat_at(w, sting->by);
    if (seat && is_living(w, seat->hero)) tr_make_aware(w, sting->victim, seat->hero);
}
