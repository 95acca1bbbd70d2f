// Where a path mover is at any time. One round of its path is a run of legs, each a wait and then a move.
#include "motion/motion.h"

#include <stdlib.h>

#define LONGEST 1e15 // seconds, within which a double still tells ticks apart

typedef struct leg {
    uint32_t start, span;
    bool backward;
    double wait, seconds;
} leg;

static const tr_waypoint *end_of(const tr_mover_path *p, uint32_t span) {
    return &p->points[(span + 1) % p->count];
}

static float length_of(const tr_mover_path *p, uint32_t span) {
    return tr_vec3_distance(p->points[span].position, end_of(p, span)->position);
}

static double seconds_of(const tr_mover_path *p, uint32_t span) {
    return p->points[span].seconds > 0 ? p->points[span].seconds : (double)length_of(p, span) / p->mover->speed;
}

static leg leg_of(const tr_mover_path *p, uint32_t number) {
    const bool backward = number >= p->spans;
    const uint32_t span = backward ? p->legs - 1 - number : number, start = span + backward;
    return (leg){start, span, backward, p->points[start].wait, seconds_of(p, span)};
}

static const char *fault_of(const tr_world *w, const tr_path_mover *mover) {
    if (!tr_is_between(mover->speed, 1e-3f, 1e6)) return "its PathMover.speed is not from 0.001 to 1,000,000";
    if (!tr_is_between(mover->rate, -1e3, 1e3)) return "its PathMover.rate is not from -1,000 to 1,000";
    if (!tr_is_between(mover->time, -LONGEST, LONGEST) || !tr_is_between(mover->face_path, 0, 1e6) ||
        !tr_amount_sound(mover->spin))
        return "its PathMover.time, face_path or spin is not a number, or out of range";
    const tr_waypoint *points = tr_list_items(w, &mover->points);
    for (size_t i = 0; i < mover->points.count; i++)
        if (tr_pose_fault(&(tr_rigid_pose){points[i].position, points[i].rotation}) ||
            !tr_is_between(points[i].wait, 0, 1e6) || !tr_is_between(points[i].seconds, 0, 1e6))
            return "a waypoint of its PathMover has what is not a number, or is out of range";
    return NULL;
}

const char *tr_path_measure(const tr_world *w, const tr_path_mover *mover, tr_mover_path *p) {
    const char *fault = fault_of(w, mover);
    if (fault) return fault;
    const uint32_t count = mover->points.count, spans = count < 2 ? 0 : mover->end == TR_PATH_LOOP ? count : count - 1;
    *p = (tr_mover_path){mover, tr_list_items(w, &mover->points), count, spans,
                         .legs = mover->end == TR_PATH_PING_PONG ? 2 * spans : spans};
    for (uint32_t i = 0; i < p->legs; i++) {
        const leg l = leg_of(p, i);
        p->duration = p->duration + l.wait + l.seconds;
        if (!l.backward) p->travel += l.seconds;
    }
    return NULL;
}

// ---- From a time to a place ----

typedef struct place {
    uint32_t span;
    float part; // of its seconds
} place;

static place place_at(const tr_mover_path *p, double time) {
    const double duration = p->duration;
    if (p->mover->end != TR_PATH_STOP && duration > 0) time -= floor(time / duration) * duration;
    double start = 0;
    for (uint32_t i = 0;; i++) {
        const leg l = leg_of(p, i);
        const double sets_out = start + l.wait;
        start = sets_out + l.seconds;
        if (time >= start && i + 1 < p->legs) continue;
        const float part = time >= start ? 1 : time <= sets_out ? 0 : (float)((time - sets_out) / l.seconds);
        return (place){l.span, l.backward ? 1 - part : part};
    }
}

static float progress_at(const tr_mover_path *p, place at) {
    double before = 0;
    for (uint32_t span = 0; span < at.span; span++) before += seconds_of(p, span);
    return p->travel > 0 ? (float)((before + at.part * seconds_of(p, at.span)) / p->travel) : 0;
}

// The point that lies `distance` along the path from the start of a span, either way. It goes round a loop once at
// most.
static tr_vec3 point_beyond(const tr_mover_path *p, uint32_t span, float distance) {
    const bool loops = p->mover->end == TR_PATH_LOOP;
    for (uint32_t i = 0; i < p->spans && distance < 0 && (loops || span > 0); i++) {
        span = (span + p->spans - 1) % p->spans;
        distance += length_of(p, span);
    }
    for (uint32_t i = 0; i < p->spans && distance > length_of(p, span) && (loops || span + 1 < p->spans); i++) {
        distance -= length_of(p, span);
        span = (span + 1) % p->spans;
    }
    const float length = length_of(p, span), part = length > 0 ? tr_clamp(distance / length, 0, 1) : 0;
    return tr_vec3_lerp(p->points[span].position, end_of(p, span)->position, part);
}

// As a cart on two axles does.
static tr_quat facing(const tr_mover_path *p, uint32_t span, float part) {
    const float distance = part * length_of(p, span), half = p->mover->face_path / 2;
    const tr_vec3 ahead = tr_vec3_sub(point_beyond(p, span, distance + half), point_beyond(p, span, distance - half));
    return tr_vec3_is_zero(ahead) ? tr_quat_identity() : tr_quat_look(ahead, tr_v3(0, 1, 0));
}

tr_transform tr_path_pose(const tr_mover_path *p, double time, float *progress) {
    const tr_path_mover *mover = p->mover;
    tr_transform pose = {.rotation = tr_quat_identity(), .scale = tr_v3(1, 1, 1)};
    *progress = 0;
    if (p->spans > 0) {
        const place at = place_at(p, time);
        const tr_waypoint *from = &p->points[at.span], *to = end_of(p, at.span);
        const float part = tr_ease(mover->curve, at.part);
        pose.position =
            part == 1 ? to->position : tr_vec3_along(from->position, tr_vec3_sub(to->position, from->position), part);
        pose.rotation = tr_quat_normalize(from->rotation);
        if (!TR_SAME_BITS(from->rotation, to->rotation))
            pose.rotation = tr_quat_slerp(pose.rotation, tr_quat_normalize(to->rotation), part);
        if (mover->face_path > 0) pose.rotation = tr_quat_mul(facing(p, at.span, part), pose.rotation);
        *progress = progress_at(p, at);
    } else if (p->count > 0) {
        pose.position = p->points->position;
        pose.rotation = tr_quat_normalize(p->points->rotation);
    }
    if (tr_vec3_is_zero(mover->spin)) return pose;
    const float angle = (float)fmod(tr_vec3_length(mover->spin) * time, 4 * (double)TR_PI); // two turns keep its sign
    pose.rotation = tr_quat_mul(pose.rotation, tr_quat_axis_angle(tr_vec3_normalize(mover->spin), angle));
    return pose;
}

double(tr_path_mover_seconds)(const tr_world *w, const tr_path_mover *mover) {
    tr_mover_path p;
    return tr_path_measure(w, mover, &p) ? 0 : p.duration;
}

tr_transform(tr_path_mover_at)(const tr_world *w, const tr_path_mover *mover, double time) {
    tr_mover_path p;
    if (tr_path_measure(w, mover, &p) || !tr_is_between(time, -LONGEST, LONGEST)) return tr_value(tr_transform);
    return tr_path_pose(&p, time, &(float){0});
}

// ---- Arrivals ----

static int by_time(const void *left, const void *right) {
    const tr_passing *a = left, *b = right;
    if (a->after != b->after) return a->after < b->after ? -1 : 1;
    return (a->waypoint > b->waypoint) - (a->waypoint < b->waypoint);
}

void tr_path_list_passings(const tr_mover_path *p, double from, double to, tr_motion_scratch *scratch) {
    const double duration = p->duration, sign = to > from ? 1 : -1;
    scratch->passings.count = 0;
    double start = 0;
    for (uint32_t i = 0; i < p->legs && duration > 0; i++) {
        const leg l = leg_of(p, i);
        const double sets_out = start + l.wait;
        start = sets_out + l.seconds;

        // With time running backward, it arrives where it would have set out.
        double arrives = to > from ? start : sets_out;
        if (p->mover->end != TR_PATH_STOP) arrives += sign * (floor(sign * (from - arrives) / duration) + 1) * duration;
        const uint32_t next = l.backward ? l.span : (l.span + 1) % p->count;
        if (sign * arrives > sign * from && sign * arrives <= sign * to)
            tr_array_push(&scratch->passings, (tr_passing){sign * (arrives - from), to > from ? next : l.start});
    }
    if (scratch->passings.count > 1) qsort(scratch->passings.at, scratch->passings.count, sizeof(tr_passing), by_time);
}
