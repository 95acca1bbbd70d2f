// A bot aims as a person does. It follows what it believes, which lags when a target turns; its hand wanders, most of
// all after a flick; and its view swings as a spring does, so that it neither snaps nor shakes.
#include "bots/bots.h"

// In radians a second: the quickest turn, for each unit of briskness, and the quickest that it can follow a target.
static const float TURN_LIMIT = 0.6f, FOLLOW_LIMIT = 2.5f;

// The most that a turn speeds up in a second, for each unit of briskness.
static const float WRIST = 7;

// Its briskness when it has nothing to aim at.
static const float AT_EASE = 8;

// How far its first aim at a new target is off, in tremors.
static const float FLICK_ERROR = 2.5f;

// How far beside a target's middle it still thinks a shot worth taking, in metres.
static const float LEEWAY = 0.9f;

static tr_vec2 angles_between(tr_vec2 from, tr_vec2 to) {
    return tr_v2(tr_angle_difference(from.x, to.x), to.y - from.y);
}

// ---- What to look at ----

static const tr_percept *choose_target(const tr_world *w, tr_obj o, const AbilityCard *ability) {
    const tr_percept *foe = foe_of(w, o), *patient = ability->purpose == PURPOSE_MEND ? patient_of(w, o) : NULL;
    if (patient && tr_vec3_distance(patient->position, tr_world_position(w, o)) < ability->max_range + 2)
        return patient;
    // It does not stare through walls at what is far off.
    return foe && (foe->visible || tr_vec3_distance(foe->position, tr_world_position(w, o)) < 25) ? foe : NULL;
}

static void believe(Gaze *gaze, Bot *bot, const tr_percept *target, float dt) {
    const Skill *skill = skill_of(bot);
    const tr_vec3 velocity = target->visible ? tr_vec3_limit(target->velocity, 10) : tr_v3(0, 0, 0);
    const tr_vec3 position = tr_vec3_add(target->position, tr_vec3_scale(velocity, dt));
    if (!tr_same(gaze->target, target->obj)) {
        gaze->position = position;
        gaze->velocity = tr_v3(0, 0, 0);
        gaze->error = tr_rng_in_circle(&bot->rng, FLICK_ERROR * skill->tremor);
    }
    const float catching_up = tr_smoothing(skill->tracking, dt);
    gaze->position =
        tr_vec3_lerp(tr_vec3_add(gaze->position, tr_vec3_scale(gaze->velocity, dt)), position, catching_up);
    gaze->velocity = tr_vec3_lerp(gaze->velocity, velocity, catching_up);
}

static tr_vec3 point_to_hit(const tr_world *w, const Gaze *gaze, const Skill *skill, const tr_percept *target,
                            const AbilityCard *ability, tr_vec3 eye) {
    const Hero *hero = tr_get(w, target->obj, Hero);
    tr_vec3 offset = target->offset;
    const bool shows_feet = hero && !hero->airborne && offset.y < hero->eye_height && eye.y > target->position.y + 1;
    if (ability->splashes && shows_feet && target->visible)
        offset.y = 0.25f;
    else if (hero && ability->shot_speed == 0)
        offset.y = tr_lerp(offset.y, hero->eye_height, skill->headhunting);
    const float flight = ability->shot_speed > 0 ? tr_vec3_distance(eye, gaze->position) / ability->shot_speed : 0;
    return tr_vec3_add(tr_vec3_add(gaze->position, offset),
                       tr_vec3_scale(on_level(gaze->velocity), flight * skill->lead));
}

static tr_vec3 foes_home(const tr_world *w, tr_obj o) {
    tr_each_object (w, point, .type = TR_TYPE(SpawnPoint))
        if (tr_get(w, point, SpawnPoint)->team != allegiance_of(w, o).team) return tr_world_position(w, point);
    return tr_v3(0, 0, 0);
}

// With nobody to aim at it looks where it is going, and at its post toward where foes will come from.
static tr_vec2 idle_angles(const tr_world *w, tr_obj o, const Gaze *gaze) {
    const tr_nav_agent *agent = tr_get(w, o, tr_nav_agent);
    const tr_vec3 here = tr_world_position(w, o);
    if (tr_get_single(w, Rules)->frozen) return tr_v2(gaze->wanted.x, 0);
    if (!agent->seeking) return tr_v2(aim_angles(tr_vec3_sub(foes_home(w, o), here)).x, 0);
    const bool has_way = tr_vec3_length(agent->velocity) > 1 && tr_vec3_distance(agent->goal, here) > 3;
    return tr_v2(has_way ? aim_angles(agent->velocity).x : gaze->wanted.x, 0);
}

// ---- Getting there ----

static void waver(Gaze *gaze, Bot *bot, float dt) {
    if ((gaze->drift_for -= dt) <= 0) {
        gaze->drift = tr_rng_in_circle(&bot->rng, 1.5f * skill_of(bot)->tremor * (1 + bot->shock));
        gaze->drift.y *= 0.6f;
        gaze->drift_for = tr_rng_range(&bot->rng, 0.3f, 0.7f);
    }
    gaze->error = tr_vec2_lerp(gaze->error, gaze->drift, tr_smoothing(0.2f, dt));
}

// `sweep` is how fast the wanted angles are moving.
static void turn(Gaze *gaze, Wish *wish, float briskness, tr_vec2 sweep, float dt) {
    const tr_vec2 off = angles_between(wish->angles, tr_vec2_add(gaze->wanted, gaze->error));
    const tr_vec2 pull = tr_vec2_add(tr_vec2_scale(off, briskness * briskness),
                                     tr_vec2_scale(tr_vec2_sub(sweep, gaze->turning), 2 * briskness));
    const tr_vec2 turning = tr_vec2_limit(tr_vec2_add(gaze->turning, tr_vec2_scale(pull, dt)), TURN_LIMIT * briskness);
    gaze->turning = tr_vec2_approach(gaze->turning, turning, WRIST * briskness * dt);
    wish->angles = tr_v2(tr_wrap(wish->angles.x + gaze->turning.x * dt, -TR_PI, TR_PI),
                         tr_clamp(wish->angles.y + gaze->turning.y * dt, -1.5f, 1.5f));
}

static void aim(tr_world *w, tr_obj o, float dt) {
    Bot *bot = tr_mut(w, o, Bot);
    Gaze *gaze = tr_mut(w, o, Gaze);
    Wish *wish = tr_mut(w, o, Wish);
    const Skill *skill = skill_of(bot);
    const AbilityCard *ability = &card_of(w, o)->abilities[gaze->slot];
    const tr_percept *target = choose_target(w, o, ability);
    waver(gaze, bot, dt);
    if (!target) {
        gaze->target = TR_NO_OBJ;
        gaze->lined_up = false;
        gaze->wanted = idle_angles(w, o, gaze);
        turn(gaze, wish, AT_EASE, tr_v2(0, 0), dt);
        return;
    }
    believe(gaze, bot, target, dt);
    const tr_vec3 eye = eye_of(w, o), line = tr_vec3_sub(point_to_hit(w, gaze, skill, target, ability, eye), eye);
    const tr_vec2 wanted = aim_angles(line), sweep = tr_vec2_scale(angles_between(gaze->wanted, wanted), 1 / dt);
    const bool follows = tr_same(gaze->target, target->obj) && tr_vec2_length(sweep) < 2 * FOLLOW_LIMIT;
    gaze->target = target->obj;
    gaze->wanted = wanted;
    turn(gaze, wish, skill->briskness, follows ? tr_vec2_limit(sweep, FOLLOW_LIMIT) : tr_v2(0, 0), dt);

    const float distance = tr_vec3_length(line), off = tr_vec2_length(angles_between(wish->angles, wanted));
    gaze->lined_up = target->visible && target->seen_for >= skill->reaction / 2 && distance <= ability->max_range &&
                     (off - skill->tremor) * distance < LEEWAY;
}

TR_SYSTEM(aim_bots, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "assign_minds") {
    tr_each_object (w, o, .type = TR_TYPE(Bot))
        if (is_living(w, o)) aim(w, o, it.dt);
}
