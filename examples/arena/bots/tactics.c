// What each team does as one: when it waits to go in together, and who stands on the objective. People count, but get
// no orders.
#include "bots/bots.h"

enum { PLAN_TICKS = 30 };

// Within this of the objective, a hero is in the fight.
static const float FRONT = 28;

// Seconds: the longest that a team waits for its stragglers, and the least between two such waits.
static const float PATIENCE = 14, RESOLVE = 7;

static const float LAST_SECONDS = 25;

static float distance_to(const tr_world *w, const Seat *seat, const Objective *objective) {
    return is_living(w, seat->hero) ? tr_vec3_distance(tr_world_position(w, seat->hero), objective->position)
                                    : INFINITY;
}

static int count_at_front(const tr_world *w, Team team, const Objective *objective) {
    int count = 0;
    for (int number = (int)team; seat_at(w, number); number += TEAM_COUNT)
        count += distance_to(w, seat_at(w, number), objective) < FRONT;
    return count;
}

// That of its third nearest hero, or with fewer of the furthest.
static float line_of(const tr_world *w, Team team, const Objective *objective) {
    float line = 0;
    for (int rank = 0; rank < 3; rank++) {
        float next = INFINITY;
        for (int number = (int)team; seat_at(w, number); number += TEAM_COUNT) {
            const float distance = distance_to(w, seat_at(w, number), objective);
            if (distance > line) next = tr_min(next, distance);
        }
        if (next < INFINITY) line = next;
    }
    return line;
}

// Everybody can count the other team's dead, on the scoreboard.
static int count_living(const tr_world *w, Team team) {
    int count = 0;
    for (int number = (int)team; seat_at(w, number); number += TEAM_COUNT)
        count += is_living(w, seat_at(w, number)->hero);
    return count;
}

static bool is_urgent(const tr_world *w, Team team, const Objective *objective) {
    const Match *match = tr_get_single(w, Match);
    const CapturePoint *point = tr_get(w, objective->obj, CapturePoint);
    if (objective->holders == team) return !point && objective->progress > 0.9f;
    if (point && objective->holders != TEAM_NONE && point->score[objective->holders] >= 90) return true;
    return match->overtime || match->clock < LAST_SECONDS;
}

static void decide_on_gathering(const tr_world *w, Team team, const Objective *objective, TeamPlan *plan) {
    const int ours = count_at_front(w, team, objective), theirs = count_living(w, other_team(team));
    const bool would_be_alone = objective->heads[team] == 0 && ours < theirs - 1;
    const bool gathers = !plan->urgent && (plan->gathering ? ours < theirs && plan->seconds < PATIENCE
                                                           : would_be_alone && plan->seconds > RESOLVE);
    if (gathers != plan->gathering) plan->seconds = 0;
    plan->gathering = gathers;
}

static int anchors_wanted(const tr_world *w, Team team, const Objective *objective, const TeamPlan *plan) {
    if (plan->urgent) return TEAM_SIZE;
    if (objective->holders != team) return count_living(w, other_team(team)) > 3 ? 2 : 3;
    const int intruders = objective->heads[other_team(team)];
    return tr_has(w, objective->obj, CapturePoint) ? 1 + intruders : intruders ? 2 : 1;
}

// The least goes first: tanks, those who are near, and those who have the job already.
static float reluctance(const tr_world *w, const Seat *seat, const Objective *objective, const TeamPlan *plan) {
    const float distance = distance_to(w, seat, objective);
    if (!seat->bot && distance < objective->radius) return -INFINITY;
    if (!tr_has(w, seat->hero, Bot)) return INFINITY;
    const Role role = card_of(w, seat->hero)->role;
    if (tr_get(w, seat->hero, Bot)->perches) return distance + 25;
    const int handicap = (role == ROLE_TANK      ? -10
                          : role == ROLE_SUPPORT ? 6
                                                 : 0) -
                         6 * (plan->anchors >> seat->number & 1);
    return distance + (float)handicap;
}

static uint16_t choose_anchors(const tr_world *w, Team team, const Objective *objective, const TeamPlan *plan) {
    uint16_t chosen = 0;
    for (int left = anchors_wanted(w, team, objective, plan); left > 0; left--) {
        float least = INFINITY;
        uint16_t best = 0;
        for (int number = (int)team; seat_at(w, number); number += TEAM_COUNT) {
            const float value = chosen >> number & 1 ? INFINITY : reluctance(w, seat_at(w, number), objective, plan);
            if (value < least) least = value, best = (uint16_t)(1 << number);
        }
        chosen |= best;
    }
    return chosen;
}

TR_SYSTEM(plan_tactics, (world, tr_world, w), .phase = TR_PHASE_EARLY, .before = "tr_run_behaviors") {
    if (it.tick % PLAN_TICKS || !tr_alive(w, tr_get_single(w, Tactics)->danger_maps)) return;
    const Objective objective = objective_of(w);
    if (!tr_alive(w, objective.obj) || tr_get_single(w, Match)->phase != PHASE_PLAY) return;
    for (Team team = 0; team < TEAM_NONE; team++) {
        TeamPlan *plan = &tr_single(w, Tactics)->teams[team];
        plan->seconds += (float)PLAN_TICKS * it.dt;
        plan->line = line_of(w, team, &objective);
        plan->urgent = is_urgent(w, team, &objective);
        decide_on_gathering(w, team, &objective, plan);
        plan->anchors = choose_anchors(w, team, &objective, plan);
    }
}
