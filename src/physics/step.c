// The components, and the system that steps them.
#include "physics/physics.h"
#include "world/puppet.h"

#include <stdlib.h>

// A copy, or an instance of a prefab, is tied where it stands.
static void unbind(tr_world *w, tr_obj o, tr_rigid_joint *self) {
    (void)w, (void)o;
    self->bound = false;
}

TR_COMPONENT(tr_rigid_body, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(tr_rigid_collider, .needs = TR_TYPES(tr_transform), .multiple = true);
TR_COMPONENT(tr_rigid_joint, .needs = TR_TYPES(tr_rigid_body), .multiple = true, .on_attach = unbind);
TR_COMPONENT(tr_character_mover, .needs = TR_TYPES(tr_transform));

// ---- From Jolt to the components ----

static void take_move(tr_physics *p, const tr_jolt_move *move) {
    p->built.at[move->index].was_awake = move->was_awake;
    if (p->built.at[move->index].motion != TR_JOLT_DYNAMIC) return;
    tr_rigid_slot *slot = tr_rigid_mut(p, move->index);
    tr_rigid_body *body = tr_mut(p->w, slot->obj, tr_rigid_body);
    if (!body) return;
    p->built.at[move->index].travel = tr_vec3_sub(move->state.pose.position, slot->state.pose.position);
    slot->state = move->state;
    body->velocity = move->state.velocity;
    body->angular_velocity = move->state.angular_velocity;
    body->asleep = move->state.asleep;
    if (tr_parent(p->w, slot->obj).index) return;
    tr_transform *at = tr_mut(p->w, slot->obj, tr_transform);
    at->position = move->state.pose.position;
    at->rotation = move->state.pose.rotation;
}

static int by_depth(const void *left, const void *right) {
    const tr_nested *a = left, *b = right;
    return a->depth != b->depth ? (a->depth < b->depth ? -1 : 1) : (a->index > b->index) - (a->index < b->index);
}

// Parents first. One that sleeps stays where it is too, though its parent has moved.
static void place_nested(tr_physics *p) {
    if (p->nested.count > 1) qsort(p->nested.at, p->nested.count, sizeof *p->nested.at, by_depth);
    for (size_t i = 0; i < p->nested.count; i++) {
        const tr_rigid_slot *slot = tr_rigid_at(p, p->nested.at[i].index);
        tr_vec3 scale;
        const tr_rigid_pose now = tr_rigid_pose_of(p->w, slot->obj, &scale);
        if (TR_SAME_BITS(now, slot->state.pose)) continue;
        const tr_quat to_parent = tr_quat_inverse(tr_world_rotation(p->w, tr_parent(p->w, slot->obj)));
        tr_set_world_position(p->w, slot->obj, slot->state.pose.position);
        tr_transform *local = tr_mut(p->w, slot->obj, tr_transform);
        if (local) local->rotation = tr_quat_mul(to_parent, slot->state.pose.rotation);
        tr_rigid_mut(p, p->nested.at[i].index)->state.pose = tr_rigid_pose_of(p->w, slot->obj, &scale);
    }
}

// ---- The step ----

tr_vec3 tr_physics_gravity(const tr_world *w) {
    const tr_vec3 gravity = tr_get_single(w, tr_physics_settings)->gravity;
    if (tr_amount_sound(gravity)) return gravity;
    tr_log_once(TR_LOG_ERROR, "PhysicsSettings.gravity is not a number, or too large; there is no gravity");
    return tr_v3(0, 0, 0);
}

static tr_physics_settings settings_of(const tr_world *w) {
    tr_physics_settings settings = *tr_get_single(w, tr_physics_settings);
    settings.substeps = settings.substeps < 1 ? 1 : settings.substeps > 16 ? 16 : settings.substeps;
    settings.gravity = tr_physics_gravity(w);
    return settings;
}

TR_SYSTEM(tr_step_physics, (world, tr_world, w), .phase = TR_PHASE_PHYSICS) {
    tr_physics *p = tr_physics_gather(w, it.dt);
    if (!p) return;
    const tr_physics_settings settings = settings_of(w);
    const tr_jolt_report report = p->jolt->step(p->space, settings.gravity, it.dt, settings.substeps);
    p->most_contacts = report.overflowed ? p->contact_room : report.touch_count / (size_t)settings.substeps;
    if (report.overflowed)
        tr_log_once(TR_LOG_ERROR,
                    "over %u contacts of rigid bodies came at once: some were missed, and that tick may "
                    "not repeat exactly",
                    p->contact_room);

    for (size_t i = 0; i < report.move_count; i++) take_move(p, &report.moves[i]);
    place_nested(p);
    tr_joints_follow(p, it.dt / (float)settings.substeps);

    tr_contacts_begin(p);
    for (size_t i = 0; i < report.touch_count; i++) tr_contacts_note(p, &report.touches[i]);
    for (size_t i = 0; i < p->characters.count; i++)
        if (!tr_is_simulated_elsewhere(w, p->characters.at[i]))
            tr_character_move(p, p->characters.at[i], settings.gravity.y, it.dt);
    p->jolt->commit(p->space);
    tr_triggers_look(p);
    tr_contacts_end(p);
}
