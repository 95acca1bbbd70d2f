// Movement volumes. They go by where things are before the step, and not by their zones' lists, so that they remember
// nothing which a client's correction would leave out of date.
#include "motion/motion.h"
#include "world/puppet.h"

TR_COMPONENT(tr_movement_volume, .needs = TR_TYPES(tr_zone));

// What all the volumes around one visitor come to, in world space.
typedef struct influence {
    tr_movement_volume sum;
    tr_obj launcher;
    bool any;
} influence;

static bool is_sound(const tr_movement_volume *volume) {
    return tr_amount_sound(volume->launch) && tr_amount_sound(volume->flow) && tr_amount_sound(volume->acceleration) &&
           tr_is_between(volume->speed_scale, 0, 1e3) && tr_is_between(volume->gravity_scale, -1e3, 1e3) &&
           tr_is_between(volume->drag, 0, 1e3);
}

static influence influence_on(const tr_world *w, const tr_motion_scratch *scratch, const tr_zone_visitor *visitor) {
    influence in = {.sum = {.speed_scale = 1, .gravity_scale = 1}};
    for (size_t i = 0; i < scratch->volumes.count; i++) {
        const tr_placed_zone *placed = &scratch->volumes.at[i];
        if (!tr_zone_holds(placed, visitor)) continue;
        const tr_movement_volume *volume = tr_get(w, placed->obj, tr_movement_volume);
        const tr_quat turn = tr_world_rotation(w, placed->obj);
        in.sum.flow = tr_vec3_add(in.sum.flow, tr_quat_rotate(turn, volume->flow));
        in.sum.acceleration = tr_vec3_add(in.sum.acceleration, tr_quat_rotate(turn, volume->acceleration));
        in.sum.speed_scale *= volume->speed_scale;
        in.sum.gravity_scale *= volume->gravity_scale;
        in.sum.drag += volume->drag;
        in.any = true;
        if (tr_vec3_length(volume->launch) <= tr_vec3_length(in.sum.launch)) continue;
        in.sum.launch = tr_quat_rotate(turn, volume->launch);
        in.launcher = placed->obj;
    }
    return in;
}

// Gives the new velocity of something that gravity pulls by `weight`, in a medium that moves at `medium`. What is
// already on its way is not thrown again.
static tr_vec3 accelerate(tr_motion_scratch *scratch, tr_obj o, const influence *in, tr_vec3 velocity, tr_vec3 weight,
                          tr_vec3 medium, float dt) {
    const tr_movement_volume *sum = &in->sum;
    if (tr_vec3_dot(velocity, sum->launch) < tr_vec3_dot(sum->launch, sum->launch) / 2) {
        velocity = sum->launch;
        tr_array_push(&scratch->launches, (tr_launch){in->launcher, o});
    }
    velocity = tr_vec3_along(velocity, tr_vec3_along(sum->acceleration, weight, sum->gravity_scale - 1), dt);
    return tr_vec3_along(velocity, tr_vec3_sub(medium, velocity), tr_min(sum->drag * dt, 1));
}

// Its velocity across is the game's, so all that happens across goes to its momentum.
static void move_character(tr_world *w, tr_motion_scratch *scratch, tr_obj o, const influence *in, float dt) {
    tr_character_mover *mover = tr_mut(w, o, tr_character_mover);
    const tr_vec3 weight = tr_v3(0, tr_physics_gravity(w).y * mover->gravity_scale, 0);
    const tr_vec3 flight = tr_v3(mover->momentum.x, mover->velocity.y, mover->momentum.z);
    const tr_vec3 now = accelerate(scratch, o, in, flight, weight, tr_v3(0, 0, 0), dt);
    mover->momentum = tr_v3(now.x, 0, now.z);
    mover->velocity.y = now.y;
    mover->drift = tr_vec3_add(mover->drift, in->sum.flow);
    mover->pace *= in->sum.speed_scale;
}

static void move_body(tr_world *w, tr_motion_scratch *scratch, tr_obj o, const influence *in, float dt) {
    const tr_rigid_body *body = tr_get(w, o, tr_rigid_body);
    const bool stirs = in->launcher.index || !tr_vec3_is_zero(in->sum.flow) || !tr_vec3_is_zero(in->sum.acceleration) ||
                       in->sum.gravity_scale < 0;
    if (body->motion != TR_MOTION_DYNAMIC || (body->asleep && !stirs)) return;
    const tr_vec3 weight = tr_vec3_scale(tr_physics_gravity(w), body->gravity_scale);
    const tr_vec3 now = accelerate(scratch, o, in, body->velocity, weight, in->sum.flow, dt);
    tr_mut(w, o, tr_rigid_body)->velocity = now;
}

// NULL if there are none.
static tr_motion_scratch *list_volumes(tr_world *w) {
    tr_motion_scratch *scratch = NULL;
    tr_each_object (w, o, .type = TR_TYPE(tr_movement_volume)) {
        if (!scratch) (scratch = tr_motion_scratch_of(w))->volumes.count = 0;
        tr_placed_zone placed;
        if (!is_sound(tr_get(w, o, tr_movement_volume)))
            tr_physics_complain(w, o, "a field of its MovementVolume is not a number, or out of range",
                                "it moves nothing");
        else if (tr_zone_place(w, o, &placed))
            tr_array_push(&scratch->volumes, placed);
    }
    return scratch;
}

TR_SYSTEM(tr_apply_volumes, (world, tr_world, w), .phase = TR_PHASE_PHYSICS, .before = "tr_step_physics") {
    tr_motion_scratch *scratch = list_volumes(w);
    if (!scratch) return;
    scratch->launches.count = 0;
    tr_zone_list_visitors(w, scratch);
    for (size_t i = 0; i < scratch->visitors.count; i++) {
        const tr_obj o = scratch->visitors.at[i].obj;
        const influence in = influence_on(w, scratch, &scratch->visitors.at[i]);
        if (!in.any || tr_is_simulated_elsewhere(w, o)) continue;
        if (tr_is_at_work(w, o, tr_get(w, o, tr_character_mover)))
            move_character(w, scratch, o, &in, it.dt);
        else
            move_body(w, scratch, o, &in, it.dt);
    }
    for (size_t i = 0; i < scratch->launches.count; i++) {
        const tr_launch *launch = &scratch->launches.at[i];
        tr_motion_tell(w, TR_TYPE(tr_launch), launch, launch->volume, launch->obj);
    }
}
