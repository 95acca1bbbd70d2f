// An agent's tick: along its path, over its leaps, and to a stop.
#include "nav/nav.h"

#define CLEARANCE 0.15f      // how much higher it jumps than it must
#define CAUGHT_SECONDS 0.5f  // how long it pushes against a wall before it tries a jump
#define CUSTOM_SECONDS 10.0f // how long a game has to take it over a custom link

#define JAM_SECONDS 0.75f  // how long it pushes against others before it may give way
#define YIELD_SECONDS 1.0f // for how long it then does
#define TURN_SECONDS 4.0   // how long one side has the right of way

enum { LOOK_TICKS = 16 }; // how often it makes sure that the way to its next point is clear

typedef struct follower {
    tr_nav_turn *t;
    const tr_nav_walker *walker;
    tr_nav_agent *agent;
    const tr_character_mover *mover; // if it has one that falls
    const tr_nav_point *points;
    tr_nav_overlay *v;
    tr_nav_place place; // it has no node while the agent is off the map
    float near;         // how near to a point is at it
} follower;

static bool is_in_the_air(const follower *f) {
    return f->mover && !f->mover->on_ground;
}

static tr_vec3 point_at(const follower *f, size_t i) {
    return tr_nav_flip(&f->t->graph->terms, f->points[i].position);
}

static tr_vec2 offset_to(const follower *f, size_t i) {
    return tr_nav_xy(tr_vec3_sub(point_at(f, i), f->walker->at));
}

static bool is_within(const follower *f, size_t i, float distance) {
    const tr_nav_terms *terms = &f->t->graph->terms;
    const float rise = terms->step + terms->slope * (distance + f->t->graph->pitch / 2);
    return tr_vec2_length(offset_to(f, i)) <= distance &&
           (!terms->surface || fabsf(point_at(f, i).z - f->walker->at.z) <= tr_max(rise, distance));
}

// Gives false if the caller is to place the object.
static bool wish(const follower *f, tr_vec2 velocity) {
    const tr_nav_terms *terms = &f->t->graph->terms;
    return tr_nav_drive(f->t->w, f->walker->obj, f->agent, tr_nav_flip(terms, tr_v3(velocity.x, velocity.y, 0)),
                        terms->level);
}

static void put(const follower *f, tr_vec3 flat) {
    if (!f->t->graph->terms.surface) flat.z = f->walker->at.z;
    tr_set_world_position(f->t->w, f->walker->obj, tr_nav_flip(&f->t->graph->terms, flat));
}

static void start_over(const follower *f) {
    tr_nav_drop_path(f->t->w, f->agent);
    tr_nav_ask(f->t->w, f->agent);
    f->agent->status = TR_NAV_WAITING;
    wish(f, tr_v2(0, 0));
}

static void come_to_rest(const follower *f) {
    tr_nav_agent *agent = f->agent;
    agent->next = agent->path.count;
    agent->status = agent->notes.asked ? TR_NAV_WAITING : agent->partial ? TR_NAV_BLOCKED : TR_NAV_ARRIVED;
    agent->notes.rest = agent->notes.position;
    agent->stalled = agent->notes.gained = 0;
    wish(f, tr_v2(0, 0));
}

// ---- Leaps ----

// The ends of a custom link may be so near that an agent at its start is within reach of both.
static bool has_landed(const follower *f, tr_vec3 from, tr_vec3 to) {
    if (f->points[f->agent->next].way != TR_NAV_CUSTOM)
        return is_within(f, f->agent->next, 2 * f->near) && !is_in_the_air(f);
    return is_within(f, f->agent->next, 2 * f->agent->radius + f->t->graph->pitch) &&
           tr_vec3_distance(f->walker->at, to) <= tr_vec3_distance(f->walker->at, from);
}

static bool has_gone_wrong(const follower *f, float length) {
    const tr_nav_agent *agent = f->agent;
    if (f->points[agent->next].way == TR_NAV_CUSTOM) return agent->notes.seconds > CUSTOM_SECONDS;
    const bool below = f->walker->at.z < point_at(f, agent->next).z - f->t->graph->terms.height / 2;
    const bool carried_off =
        tr_vec2_length(offset_to(f, agent->next)) > length + 2 * f->near + tr_nav_reach(f->t->graph);
    return carried_off || (agent->notes.airborne && f->mover && f->mover->on_ground && below) ||
           (agent->notes.seconds - 2) * agent->speed > 2 * length;
}

// A landing is less exact than an arrival must be, so the rest of the way to a last point is walked.
static void land(const follower *f) {
    tr_nav_agent *agent = f->agent;
    agent->notes.crossing = false;
    agent->link = TR_NO_OBJ;
    if (agent->next + 1 < agent->path.count) {
        agent->next++;
        return;
    }
    tr_nav_point *last = tr_list_mut(f->t->w, &agent->path, agent->next);
    *last = (tr_nav_point){.position = last->position, .way = TR_NAV_WALK};
}

// An object with no mover has no gravity either, and is taken along an arc.
static void glide(const follower *f, tr_vec3 from, tr_vec3 to, float length) {
    const float done = tr_min(f->agent->notes.seconds * f->agent->speed / tr_max(length, 1e-3f), 1);
    const tr_nav_way way = f->points[f->agent->next].way;
    const float bulge = way == TR_NAV_WALK ? 0 : fabsf(to.z - from.z) + (way == TR_NAV_JUMP ? length / 2 : 0);
    tr_vec3 at = tr_vec3_lerp(from, to, done);
    at.z += bulge * done * (1 - done);
    put(f, at);
    f->agent->notes.airborne = done < 1;
}

static void leap(const follower *f, tr_vec3 from, tr_vec3 to, float length) {
    tr_nav_agent *agent = f->agent;
    const tr_nav_graph *g = f->t->graph;
    const tr_nav_point *end = &f->points[agent->next];
    const tr_vec2 offset = offset_to(f, agent->next);
    const float across = tr_vec2_distance(tr_nav_xy(from), tr_nav_xy(to)), climb = to.z - from.z;
    const float height = CLEARANCE + (end->link.index ? tr_max(climb, 0) + across / 4 : g->terms.jump_height);
    const bool jumps = end->way == TR_NAV_JUMP;
    const float time = jumps ? tr_nav_air_time(f->t->w, f->walker->obj, agent, height, climb) : 0;
    const float pace = end->link.index ? across : tr_max(across, g->terms.jump_distance);
    const float speed = time > 0 ? tr_max(agent->speed, 1.1f * pace / time) : agent->speed;
    // It would knock its head under a ledge that is near and high.
    const bool waits =
        jumps && f->mover && across <= tr_nav_hop_length(g) && to.z - f->walker->at.z > g->terms.height / 2;

    agent->notes.airborne |= is_in_the_air(f);
    agent->jump = jumps && (f->mover ? !agent->notes.airborne : agent->notes.seconds == 0);
    if (agent->jump) tr_nav_spring(f->t->w, f->walker->obj, agent, height);
    if (!wish(f, waits ? tr_v2(0, 0) : tr_vec2_limit(tr_vec2_scale(offset, 1 / f->t->dt), speed)))
        glide(f, from, to, length);
}

// Gives whether it is still under way.
static bool cross(const follower *f) {
    tr_nav_agent *agent = f->agent;
    const tr_vec3 from = point_at(f, agent->next - 1), to = point_at(f, agent->next);
    const float length = tr_vec3_distance(from, to);
    if (agent->notes.seconds > 0 && has_landed(f, from, to) && (f->mover || !agent->notes.airborne)) {
        land(f);
        return false;
    }
    if (has_gone_wrong(f, length))
        start_over(f);
    else if (f->points[agent->next].way == TR_NAV_CUSTOM)
        wish(f, tr_v2(0, 0));
    else
        leap(f, from, to, length);
    return true;
}

static void set_out(const follower *f) {
    tr_nav_agent *agent = f->agent;
    agent->link = f->points[agent->next].link;
    agent->notes.crossing = true;
    agent->notes.airborne = false;
    agent->notes.seconds = agent->stalled = 0;
    cross(f);
}

// ---- Walking ----

// A corner is passed as soon as the point after it is in sight.
static bool can_pass(const follower *f, size_t i) {
    const tr_nav_agent *agent = f->agent;
    if (tr_nav_is_leap(&f->points[i + 1])) return is_within(f, i, 2 * f->near) && !is_in_the_air(f);
    if (is_within(f, i, f->near)) return true;
    const tr_nav_place after = tr_nav_locate(f->v, point_at(f, i + 1));
    if (i == 0) return tr_nav_joins(f->v, f->place, after);
    const bool fresh = agent->notes.seconds <= f->t->dt; // it may have gone some way during the search
    if (!f->t->graph->terms.smooth)
        return fresh && f->place.node == tr_nav_locate(f->v, point_at(f, i)).node &&
               tr_nav_joins(f->v, f->place, after);
    return (fresh || is_within(f, i, 4 * agent->radius + f->t->graph->pitch)) &&
           tr_nav_is_shortcut(f->v, f->place, after);
}

// One that has been pushed aside or carried off may have a wall in its way.
static bool is_astray(const follower *f) {
    if ((tr_tick_count(f->t->w) + f->walker->obj.index) % LOOK_TICKS || is_in_the_air(f)) return false;
    const tr_nav_place place = tr_nav_snap(f->v, f->walker->at);
    return !tr_nav_joins(f->v, place, tr_nav_locate(f->v, point_at(f, f->agent->next)));
}

// Gives whether another whole second has gone by with no headway.
static bool note_headway(const follower *f, tr_vec2 direction) {
    tr_nav_agent *agent = f->agent;
    const float enough = tr_min(agent->radius, agent->speed) / 2, before = agent->stalled;
    agent->notes.gained =
        tr_max(agent->notes.gained + tr_vec2_dot(f->walker->motion, direction) * f->t->dt, -4 * enough);
    agent->stalled += f->t->dt;
    if (agent->notes.gained >= enough) agent->stalled = agent->notes.gained = 0;
    return floorf(agent->stalled) > floorf(before);
}

// What is left of a velocity that keeps to the map during this tick, and where that leads.
static tr_vec2 keep_on_map(const follower *f, tr_vec2 velocity, tr_vec3 *end) {
    const tr_nav_graph *g = f->t->graph;
    const tr_vec2 stride = tr_vec2_scale(velocity, f->t->dt), cells = tr_nav_to_cells(&g->terms, stride);
    *end = tr_vec3_add(f->walker->at, tr_v3(stride.x, stride.y, 0));
    if (f->place.node == TR_NO_NODE) return velocity;
    const tr_vec2 x = {cells.x, 0}, y = {0, cells.y};
    const tr_vec2 tries[] = {cells, fabsf(cells.x) > fabsf(cells.y) ? x : y, fabsf(cells.x) > fabsf(cells.y) ? y : x};
    for (size_t i = 0; i < TR_COUNT(tries); i++) {
        const tr_nav_trace trace = tr_nav_walk(f->v, f->place, tr_vec2_add(f->place.spot, tries[i]), UINT8_MAX);
        if (trace.hit) continue;
        if (i > 0) velocity = tr_vec2_scale(tr_nav_from_cells(&g->terms, tries[i]), 1 / f->t->dt);
        const tr_vec2 at = tr_vec2_add(tr_nav_xy(f->walker->at), tr_vec2_scale(velocity, f->t->dt));
        *end = tr_v3(at.x, at.y, tr_nav_flat(g, trace.end).z);
        return velocity;
    }
    *end = f->walker->at;
    return tr_v2(0, 0);
}

// Cells are coarser than what they were cut from, so a mover may catch on rubble that its path goes over.
static void hop_if_caught(const follower *f, const tr_nav_neighbours *near) {
    const float height = f->t->graph->terms.jump_height;
    if (!f->mover || !f->mover->on_ground || !f->mover->hit_wall || f->agent->stalled < CAUGHT_SECONDS) return;
    f->agent->jump = height > 0 && !near->touching;
    if (f->agent->jump) tr_nav_spring(f->t->w, f->walker->obj, f->agent, height / 2);
}

// Movers are solid, and jam where two streams meet. Those that head against a direction that all agree on then back
// off, and aside. It changes every few seconds, so that each side has its turn.
static tr_vec2 give_way(const follower *f, const tr_nav_neighbours *near, tr_vec2 direction) {
    tr_nav_notes *notes = &f->agent->notes;
    notes->yielding = tr_max(notes->yielding - f->t->dt, 0);
    if (f->mover && near->touching && f->agent->stalled > JAM_SECONDS && notes->yielding == 0) {
        const uint64_t turn = (uint64_t)((double)tr_tick_count(f->t->w) * f->t->dt / TURN_SECONDS);
        if (tr_vec2_dot(direction, tr_vec2_from_angle(2.4f * (float)(turn % 1024))) < 0)
            notes->yielding = YIELD_SECONDS;
    }
    if (notes->yielding == 0) return direction;
    return tr_vec2_scale(tr_vec2_sub(tr_vec2_perpendicular(direction), direction), 0.5f);
}

static void walk(const follower *f) {
    tr_nav_agent *agent = f->agent;
    const bool last = agent->next + 1 == agent->path.count;
    const tr_nav_neighbours near = tr_nav_neighbours_of(f->t, f->walker, last);
    if (last && !is_in_the_air(f) && (near.crowded || is_within(f, agent->next, tr_max(agent->stop_distance, 0.01f)))) {
        come_to_rest(f);
        return;
    }
    const tr_vec2 offset = offset_to(f, agent->next), direction = tr_vec2_normalize(offset);
    if (note_headway(f, direction) || is_astray(f)) tr_nav_ask(f->t->w, agent);
    hop_if_caught(f, &near);
    const float distance = tr_vec2_length(offset);
    float speed = tr_min(agent->speed, distance / f->t->dt);
    if (last) speed = tr_min(speed, sqrtf(agent->acceleration * distance));

    const tr_vec2 heading = give_way(f, &near, direction);
    const tr_vec2 wanted = tr_nav_avoid(f->t, f->walker, &near, f->place, tr_vec2_scale(heading, speed));
    const tr_vec2 before = tr_vec2_limit(tr_nav_xy(tr_nav_flip(&f->t->graph->terms, agent->velocity)), agent->speed);
    const tr_vec2 eased = tr_vec2_approach(before, wanted, agent->acceleration * f->t->dt);
    tr_vec3 end;
    if (!wish(f, keep_on_map(f, tr_nav_keep_apart(f->t, f->walker, &near, eased), &end))) put(f, end);
}

// ---- A tick ----

static void go_on(follower *f) {
    tr_nav_agent *agent = f->agent;
    if (agent->notes.crossing && cross(f)) return;
    f->place = tr_nav_locate(f->v, f->walker->at);
    for (; agent->next < agent->path.count; agent->next++) {
        if (agent->next > 0 && tr_nav_is_leap(&f->points[agent->next])) {
            set_out(f);
            return;
        }
        if (agent->next + 1 == agent->path.count || !can_pass(f, agent->next)) {
            walk(f);
            return;
        }
    }
    come_to_rest(f);
}

void tr_nav_follow(tr_nav_turn *t, const tr_nav_walker *walker) {
    tr_nav_agent *agent = tr_mut(t->w, walker->obj, tr_nav_agent);
    const tr_character_mover *mover = tr_get_enabled(t->w, walker->obj, tr_character_mover);
    follower f = {t,
                  walker,
                  agent,
                  mover && mover->gravity_scale > 0 && t->graph->terms.level ? mover : NULL,
                  tr_list_items(t->w, &agent->path),
                  &t->chart->present,
                  .near = tr_max(agent->speed * t->dt, 0.3f * agent->radius)};
    const tr_vec3 position = tr_nav_flip(&t->graph->terms, walker->at);
    const tr_vec3 motion = tr_vec3_scale(tr_vec3_sub(position, agent->notes.position), 1 / t->dt);
    const bool teleported = tr_vec3_length(motion) * t->dt > 4 * f.near + 4 * agent->radius;
    agent->notes.motion = teleported ? tr_v3(0, 0, 0) : motion;
    agent->notes.position = position;
    agent->notes.seconds += t->dt;
    agent->jump = false;
    if (agent->status == TR_NAV_MOVING)
        go_on(&f);
    else
        wish(&f, tr_v2(0, 0));
}
