// A bot's feet: it follows its NavAgent, weaves under fire, keeps out of its friends' shoes, and frees itself when it
// is caught on something.
#include "bots/bots.h"

// How far it dodges from its post, and how near it lets a friend come.
static const float LEASH = 1.3f, ELBOW_ROOM = 1.3f;

// It is caught if it does not get so far within so many seconds.
static const float HEADWAY = 0.7f, CAUGHT_SECONDS = 1, ESCAPE_SECONDS = 0.6f;

// Of its stick, in a second.
static const float THUMB_SPEED = 10;

static tr_nav_way next_way(const tr_world *w, const tr_nav_agent *agent) {
    const tr_nav_point *next = tr_list_get(w, &agent->path, agent->next);
    return next ? next->way : TR_NAV_WALK;
}

static tr_vec3 way_to_goal(const tr_world *w, tr_obj o, const tr_nav_agent *agent, tr_vec3 here) {
    // Off the map, as on a ledge that an ability has thrown it onto, it makes straight for its goal.
    if (agent->status == TR_NAV_BLOCKED && agent->path.count == 0)
        return tr_vec3_limit(on_level(tr_vec3_sub(agent->goal, here)), 1);
    const tr_vec3 way = tr_vec3_limit(tr_vec3_scale(agent->velocity, 1 / tr_max(agent->speed, 0.1f)), 1);
    if (next_way(w, agent) != TR_NAV_DROP) return way;
    // On its way down, it does not cling to a ledge beside it.
    const tr_character_mover *body = tr_get(w, o, tr_character_mover);
    const tr_vec3 downhill = body->on_ground ? on_level(body->ground_normal) : tr_v3(0, 0, 0);
    return tr_vec3_length(downhill) > 0.1f ? tr_vec3_normalize(downhill) : way;
}

// From side to side, across the line to its foe, for spells that are hard to guess.
static tr_vec3 dodge(const tr_world *w, tr_obj o, Bot *bot, Stride *stride, float dt) {
    const tr_percept *foe = foe_of(w, o);
    if (!foe || !(foe->visible || bot->shock > 0.05f)) return tr_v3(0, 0, 0);
    const tr_nav_agent *agent = tr_get(w, o, tr_nav_agent);
    const tr_vec3 here = tr_world_position(w, o), line = tr_vec3_normalize(on_level(tr_vec3_sub(foe->position, here)));
    const tr_vec3 across = tr_v3(-line.z, 0, line.x);
    if ((stride->side_for -= dt) <= 0) {
        const float aside = tr_vec3_dot(tr_vec3_sub(here, agent->goal), across);
        const float side = !agent->seeking && fabsf(aside) > LEASH / 2 ? -tr_sign(aside) : stride->side > 0 ? -1 : 1;
        stride->side = tr_rng_chance(&bot->rng, skill_of(bot)->dodging) ? side : 0;
        stride->side_for = tr_rng_range(&bot->rng, 0.3f, 0.7f);
    }
    const tr_vec3 step = tr_vec3_scale(across, stride->side);
    if (!agent->seeking) return tr_vec3_dot(tr_vec3_sub(here, agent->goal), step) > LEASH ? tr_v3(0, 0, 0) : step;
    return tr_vec3_scale(tr_vec3_slide(step, tr_vec3_normalize(agent->velocity)), 0.6f);
}

static tr_vec3 make_room(const tr_world *w, tr_obj o, tr_vec3 here) {
    const Allegiance own = allegiance_of(w, o);
    tr_vec3 push = {0, 0, 0};
    for (int number = (int)own.team; seat_at(w, number); number += TEAM_COUNT) {
        const tr_perceivable *mate = tr_get(w, seat_at(w, number)->hero, tr_perceivable);
        if (!mate || !mate->teams || number == own.seat) continue;
        const tr_vec3 away = tr_vec3_sub(here, mate->position);
        const float room = tr_vec3_length(away);
        if (room < ELBOW_ROOM)
            push = tr_vec3_add(push, tr_vec3_scale(tr_vec3_normalize(on_level(away)), 1 - room / ELBOW_ROOM));
    }
    return push;
}

static void watch_headway(Bot *bot, Stride *stride, const tr_nav_agent *agent, tr_vec3 here, float dt) {
    stride->escape_for = tr_max(stride->escape_for - dt, 0);
    stride->held_up += agent->status == TR_NAV_WAITING ? dt / 4 : dt;
    const tr_vec3 moved = tr_vec3_sub(here, stride->mark);
    if (!agent->seeking || tr_vec3_distance(here, agent->goal) < LEASH || tr_vec3_length(on_level(moved)) > HEADWAY ||
        fabsf(moved.y) > 2 * HEADWAY) {
        stride->mark = here;
        stride->held_up = 0;
    }
    if (stride->held_up < CAUGHT_SECONDS) return;
    const tr_vec2 direction = tr_rng_direction2(&bot->rng);
    stride->escape = tr_v3(direction.x, 0, direction.y);
    stride->escape_for = ESCAPE_SECONDS;
    stride->held_up = 0;
}

static void walk(tr_world *w, tr_obj o, float dt) {
    Bot *bot = tr_mut(w, o, Bot);
    Stride *stride = tr_mut(w, o, Stride);
    Wish *wish = tr_mut(w, o, Wish);
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    const tr_vec3 here = tr_world_position(w, o);
    agent->speed = tr_get(w, o, Legs)->speed;
    watch_headway(bot, stride, agent, here, dt);

    tr_vec3 aside = tr_vec3_limit(tr_vec3_add(dodge(w, o, bot, stride, dt), make_room(w, o, here)), 1);
    if (next_way(w, agent) != TR_NAV_WALK || tr_vec3_length(aside) < 0.1f ||
        !is_open(w, here, tr_vec3_scale(tr_vec3_normalize(aside), 0.9f)))
        aside = tr_v3(0, 0, 0);
    stride->sidestep = tr_vec3_approach(stride->sidestep, aside, THUMB_SPEED * dt);
    stride->way = stride->escape_for > 0
                      ? stride->escape
                      : tr_vec3_limit(tr_vec3_add(way_to_goal(w, o, agent, here), stride->sidestep), 1);

    wish->stick = tr_vec2_rotate(tr_v2(stride->way.x, -stride->way.z), -wish->angles.x);
    if (agent->jump || stride->escape_for == ESCAPE_SECONDS) tap(wish, BUTTON_JUMP);
}

TR_SYSTEM(walk_bots, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "aim_bots") {
    tr_each_object (w, o, .type = TR_TYPE(Bot)) {
        if (is_living(w, o) && !tr_get_single(w, Rules)->frozen)
            walk(w, o, it.dt);
        else
            tr_mut(w, o, Wish)->stick = tr_v2(0, 0);
    }
}
