// The component that moves a camera after its target.
#include <troupe/camera.h>

// e to the power of -x, for x above 0, in plain arithmetic: the C library's differs between machines.
static double decay(double x) {
    if (x > 40) return 0;
    double step = x / 1024;
    double result = 1 / (1 + step * (1 + step / 2 * (1 + step / 3)));
    for (int i = 0; i < 10; i++) result *= result;
    return result;
}

// Where `value` is after easing for `dt` toward a goal that moves steadily meanwhile, `from` one place `to` another.
// This solves the motion exactly, so neither the path nor the distance that it trails by depends on the tick rate.
static float ease(float value, float from, float to, float seconds, float dt) {
    if (!(seconds > 0)) return to;
    double steps = (double)dt / seconds, kept = decay(steps);
    if (steps < 1e-9) return value;
    return (float)(to + ((double)value - from) * kept - ((double)to - from) * (1 - kept) / steps);
}

static tr_vec2 ease_both(tr_vec2 value, tr_vec2 from, tr_vec2 to, tr_vec2 seconds, float dt) {
    return tr_v2(ease(value.x, from.x, to.x, seconds.x, dt), ease(value.y, from.y, to.y, seconds.y, dt));
}

static tr_vec2 position_of(const tr_world *w, tr_obj obj) {
    tr_vec3 position = tr_world_position(w, obj);
    return tr_v2(position.x, position.y);
}

static tr_vec2 goal_of(const tr_follow *follow) {
    return tr_vec2_add(tr_vec2_add(follow->anchor, follow->offset), follow->lead);
}

void tr_snap_follower(tr_world *w, tr_obj follower) {
    tr_follow *self = tr_mut(w, follower, tr_follow);
    if (!self || !tr_alive(w, self->target)) return;
    self->tracked = self->target;
    self->anchor = position_of(w, self->target);
    self->lead = tr_v2(0, 0);
    tr_vec2 goal = goal_of(self);
    tr_teleport(w, follower, tr_v3(goal.x, goal.y, tr_world_position(w, follower).z));
}

static void follow(tr_world *w, tr_obj obj, tr_follow *self, float dt) {
    if (!tr_alive(w, self->target)) return;
    if (tr_same(self->tracked, TR_NO_OBJ)) tr_snap_follower(w, obj);

    tr_vec2 seen = position_of(w, self->target);
    if (!tr_same(self->tracked, self->target)) { // the way from one target to the next is no velocity
        self->tracked = self->target;
        self->anchor = seen;
    }
    tr_vec2 old_anchor = self->anchor, old_goal = goal_of(self);

    tr_vec2 slack = tr_v2(tr_max(self->dead_zone.x / 2, 0), tr_max(self->dead_zone.y / 2, 0));
    self->anchor = tr_v2(tr_clamp(self->anchor.x, seen.x - slack.x, seen.x + slack.x),
                         tr_clamp(self->anchor.y, seen.y - slack.y, seen.y + slack.y));
    // The lead takes as long to build as it looks ahead, so the goal sets off at twice the target's speed at most.
    tr_vec2 ahead = tr_vec2_mul(tr_vec2_scale(tr_vec2_sub(self->anchor, old_anchor), 1 / dt), self->look_ahead);
    self->lead = ease_both(self->lead, ahead, ahead, self->look_ahead, dt);

    tr_vec3 at = tr_world_position(w, obj);
    tr_vec2 next = ease_both(tr_v2(at.x, at.y), old_goal, goal_of(self), self->smoothing, dt);
    tr_set_world_position(w, obj, tr_v3(next.x, next.y, at.z));
}
TR_COMPONENT(tr_follow, .needs = TR_TYPES(tr_transform), .on_late_update = follow);
