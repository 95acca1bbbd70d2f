// Where to stand. Each kind of post is a few rules for the engine's point finder, and `take_post` finds one, goes
// there and stays a moment.
#include "bots/bots.h"

TR_ENUM(Post, POST_OBJECTIVE, POST_LOOKOUT, POST_PERCH, POST_FIGHT, POST_BEDSIDE, POST_STAGING, POST_COVER,
        POST_SAFETY);

enum { MOST_RULES = 7 + TEAM_SIZE };

// A bot that is this near has arrived, and one that is pushed this far off goes back.
static const float ARRIVED = 0.8f, STRAYED = 3;

// Further from its post than this, it does not think again: a long path costs much to find.
static const float NEARBY = 14;

typedef struct Search {
    tr_vec3 around;
    float radius;
    tr_point_rule rules[MOST_RULES]; // those left out weigh nothing
} Search;

// What the rules are made from.
typedef struct Situation {
    tr_vec3 here, goal, threat, patient; // with no foe, the threat is the goal
    float goal_radius, best_range;
    tr_name danger;
} Situation;

static tr_vec3 at_chest(tr_vec3 feet) {
    return tr_v3(feet.x, feet.y + 1.5f, feet.z);
}

static Situation situation_of(const tr_world *w, tr_obj o) {
    const Objective objective = objective_of(w);
    const tr_percept *foe = foe_of(w, o), *patient = patient_of(w, o);
    const tr_rigid_body *cart = tr_get(w, objective.obj, tr_rigid_body);
    Situation s = {.here = tr_world_position(w, o),
                   .goal =
                       cart ? tr_vec3_add(objective.position, tr_vec3_limit(cart->velocity, 1)) : objective.position,
                   .goal_radius = objective.radius,
                   .best_range = card_of(w, o)->best_range,
                   .danger = tr_intern(danger_name(allegiance_of(w, o).team))};
    s.threat = foe ? foe->position : s.goal;
    s.patient = patient ? patient->position : s.here;
    return s;
}

// clang-format off
static Search search_for(Post post, const Situation *s) {
    const tr_point_rule whim = {TR_POINT_RANDOM, .weight = 0.4f}, short_walk = {TR_POINT_WALK, .weight = 0.5f},
                        safe = {TR_POINT_INFLUENCE, .weight = -0.2f, .name = s->danger},
                        very_safe = {TR_POINT_INFLUENCE, .weight = -0.7f, .name = s->danger},
                        not_far = {TR_POINT_NEAR, .weight = 1.5f, .point = s->goal, .distance = s->goal_radius,
                                   .slack = 30},
                        in_range = {TR_POINT_NEAR, .weight = 1, .point = s->threat, .distance = s->best_range,
                                    .slack = 10};
    switch (post) {
    case POST_OBJECTIVE:
        return (Search){s->goal, 3 * s->goal_radius, {
            {TR_POINT_NEAR, .required = true, .point = s->goal, .slack = s->goal_radius - 0.9f},
            {TR_POINT_NEAR, .weight = 0.4f, .point = s->here, .slack = 2 * s->goal_radius},
            {TR_POINT_SEES, .weight = 0.6f, .point = at_chest(s->threat)}, in_range, safe, whim}};
    case POST_LOOKOUT:
        return (Search){s->goal, 28, {
            {TR_POINT_NEAR, .weight = 1, .point = s->goal, .distance = s->best_range, .slack = 12},
            {TR_POINT_NEAR, .weight = 1, .point = s->here, .slack = 60},
            {TR_POINT_ABOVE, .weight = 0.35f, .point = s->goal, .slack = 4},
            {TR_POINT_SEES, .weight = 1, .point = at_chest(s->goal)}, safe, whim}};
    case POST_PERCH:
        return (Search){s->goal, 42, {
            {TR_POINT_NEAR, .weight = 1, .required = true, .point = s->goal, .distance = s->best_range + 4,
             .slack = 12},
            {TR_POINT_NEAR, .weight = 2, .point = s->here, .slack = 60},
            {TR_POINT_ABOVE, .weight = 1.2f, .point = s->goal, .slack = 4},
            {TR_POINT_SEES, .weight = 1.5f, .point = at_chest(s->threat)}, safe, whim}};
    case POST_FIGHT:
        return (Search){s->here, 9, {
            {TR_POINT_ABOVE, .weight = 0.4f, .point = s->threat, .slack = 4},
            {TR_POINT_SEES, .weight = 1.5f, .point = at_chest(s->threat)}, in_range, not_far, safe, short_walk, whim}};
    case POST_BEDSIDE:
        return (Search){s->patient, 10, {
            {TR_POINT_NEAR, .weight = 1, .point = s->patient, .distance = 5, .slack = 6},
            {TR_POINT_NEAR, .weight = 1, .point = s->here, .slack = 15},
            {TR_POINT_SEES, .weight = 2, .point = at_chest(s->patient)}, very_safe, whim}};
    case POST_STAGING:
        return (Search){s->here, 12, {
            {TR_POINT_NEAR, .weight = 1.5f, .point = s->goal, .distance = 21, .slack = 12},
            {TR_POINT_HIDDEN, .weight = 1, .point = at_chest(s->threat)}, very_safe, short_walk, whim}};
    case POST_COVER:
        return (Search){s->here, 12, {
            {TR_POINT_HIDDEN, .weight = 2, .point = at_chest(s->threat)}, very_safe, short_walk}};
    case POST_SAFETY:
        return (Search){s->here, 10, {
            {TR_POINT_NEAR, .weight = -1, .point = s->here, .slack = 3},
            {TR_POINT_SEES, .weight = 0.3f, .point = at_chest(s->threat)}, very_safe, short_walk}};
    }
    return (Search){0};
}
// clang-format on

TR_STRUCT(TakePost,
    (Post,  post)
    (float, patience, .doc = "Seconds until it looks for a better one")
    (bool,  found)
);

static void look_for_post(tr_world *w, tr_obj o, TakePost *self) {
    const Situation situation = situation_of(w, o);
    Search search = search_for(self->post, &situation);
    size_t count = MOST_RULES;
    while (count && search.rules[count - 1].weight == 0 && !search.rules[count - 1].required) count--;
    // It leaves its friends room, so that no one rocket finds them all.
    for (int number = (int)allegiance_of(w, o).team; seat_at(w, number); number += TEAM_COUNT) {
        const tr_obj mate = seat_at(w, number)->hero;
        const tr_nav_agent *agent = tr_get(w, mate, tr_nav_agent);
        if (is_living(w, mate) && !tr_same(mate, o))
            search.rules[count++] = (tr_point_rule){TR_POINT_NEAR, .weight = -0.8f, .slack = 4,
                                                    .point = agent ? agent->goal : tr_world_position(w, mate)};
    }
    tr_find_point(w, o, search.around, search.radius, search.rules, count);
    self->patience = tr_rng_range(&tr_mut(w, o, Bot)->rng, 1.5f, 3) *
                     (self->post == POST_LOOKOUT || self->post == POST_PERCH ? 2 : 1);
}

// Until a post is found it goes on as it was, so that it never halts to think.
static tr_leaf_status take_post(tr_world *w, tr_obj o, TakePost *self, float dt) {
    const tr_point_finder *finder = tr_get(w, o, tr_point_finder);
    if (finder->status < TR_POINT_FOUND) return TR_LEAF_RUNNING;
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    if (finder->status == TR_POINT_NONE) { // as around one who is in the air
        if (!agent->seeking) agent->goal = objective_of(w).position;
        agent->seeking = true;
        return TR_LEAF_DONE;
    }
    const float distance = tr_vec3_distance(finder->point, tr_world_position(w, o));
    agent->goal = finder->point;
    agent->seeking = distance > (agent->seeking || !self->found ? ARRIVED : STRAYED);
    self->found = true;
    self->patience -= distance < NEARBY || agent->status == TR_NAV_BLOCKED ? dt : dt / 4;
    return self->patience > 0 ? TR_LEAF_RUNNING : TR_LEAF_DONE;
}
TR_LEAF(TakePost, .on_begin = look_for_post, .on_think = take_post);
