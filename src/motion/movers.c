// Running path movers. A mover's time is never summed up, but found from the tick count and the moment at which it was
// last driven: so what is sent of it changes only when a game drives it, and any machine finds the same bits.
#include "motion/motion.h"
#include "world/puppet.h"

static void start(tr_world *w, tr_obj o, tr_path_mover *self) {
    (void)o;
    self->since = tr_tick_count(w);
    self->since_time = self->last_time = self->time;
    self->since_rate = self->rate;
    self->has_run = false;
}
TR_COMPONENT(tr_path_mover, .needs = TR_TYPES(tr_transform), .on_attach = start);

// `end` is where its time stops, or zero.
static double held(double time, double end) {
    return end == 0 ? time : time > end ? end : time > 0 ? time : 0;
}

// After so many ticks.
static double time_at(const tr_path_mover *mover, uint64_t tick, float dt, double end) {
    return held(mover->since_time + (double)(int64_t)(tick - mover->since) * dt * mover->since_rate, end);
}

// What is written before its first tick counts from when it was added. The tick count of a client that joins late leaps
// in between.
static void follow_writes(tr_path_mover *mover, uint64_t tick, float dt, double end) {
    const bool jumps = mover->time != mover->last_time;
    if (!jumps && mover->rate == mover->since_rate) return;
    if (!mover->has_run) tick = mover->since;
    mover->since_time = jumps ? held(mover->time, end) : time_at(mover, tick, dt, end);
    mover->since_rate = mover->rate;
    mover->since = tick;
}

static void place(tr_world *w, tr_obj o, const tr_path_mover *mover, tr_transform pose) {
    const tr_transform *at = tr_get(w, o, tr_transform);
    pose.scale = at->scale;
    if (mover->points.count == 0) {
        pose.position = at->position;
        if (tr_vec3_is_zero(mover->spin)) return;
    }
    if (!TR_SAME_BITS(pose, *at)) *tr_mut(w, o, tr_transform) = pose;
}

static void tell_arrivals(tr_world *w, tr_obj o, const tr_mover_path *path, double from, double to) {
    tr_motion_scratch *scratch = tr_motion_scratch_of(w);
    tr_path_list_passings(path, from, to, scratch);
    for (size_t i = 0; i < scratch->passings.count; i++)
        tr_motion_tell(w, TR_TYPE(tr_path_arrival), &(tr_path_arrival){o, scratch->passings.at[i].waypoint}, o,
                       TR_NO_OBJ);
}

static void run(tr_world *w, tr_obj o, uint64_t tick, float dt) {
    const tr_path_mover *was = tr_get(w, o, tr_path_mover);
    tr_mover_path path;
    const char *fault = tr_path_measure(w, was, &path);
    if (fault) {
        tr_physics_complain(w, o, fault, "it stays still");
        return;
    }
    tr_path_mover now; // a copy, so that one at rest costs the history nothing
    memcpy(&now, was, sizeof now);
    const double end = now.end == TR_PATH_STOP ? path.duration : 0;
    follow_writes(&now, tick, dt, end);
    now.time = now.last_time = time_at(&now, tick + 1, dt, end);
    now.has_run = true;
    const tr_transform pose = tr_path_pose(&path, now.time, &now.progress);
    if (!TR_SAME_BITS(now, *was)) was = memcpy(tr_mut(w, o, tr_path_mover), &now, sizeof now);

    if (!tr_is_at_work(w, o, was) || tr_is_simulated_elsewhere(w, o)) return;
    place(w, o, was, pose);
    const double from = time_at(was, tick, dt, end);
    if (from != now.time) tell_arrivals(w, o, &path, from, now.time);
}

TR_SYSTEM(tr_move_along_paths, (world, tr_world, w), .phase = TR_PHASE_PHYSICS,
          .before = "tr_apply_volumes, tr_move_bodies, tr_step_physics") {
    tr_each_object (w, o, .type = TR_TYPE(tr_path_mover), .inactive = true) run(w, o, it.tick, it.dt);
}
