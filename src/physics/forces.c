// Forces and impulses. They wait in the world's state for the next sync.
#include "base/vec3.h"
#include "physics/physics.h"

#define IGNORED "it is ignored"

static const tr_rigid_body *to_push(const tr_world *w, tr_obj o, tr_vec3 amount, const char *fault) {
    const tr_rigid_body *body = tr_get(w, o, tr_rigid_body);
    if (!body || body->motion != TR_MOTION_DYNAMIC) return NULL;
    if (tr_amount_sound(amount)) return body;
    tr_physics_complain(w, o, fault, IGNORED);
    return NULL;
}

void tr_add_force(tr_world *w, tr_obj body, tr_vec3 force) {
    if (!to_push(w, body, force, "tr_add_force: the force is not a number, or too large")) return;
    tr_rigid_body *pushed = tr_mut(w, body, tr_rigid_body);
    pushed->force = tr_vec3_add(pushed->force, force);
}

void tr_add_torque(tr_world *w, tr_obj body, tr_vec3 torque) {
    if (!to_push(w, body, torque, "tr_add_torque: the torque is not a number, or too large")) return;
    tr_rigid_body *pushed = tr_mut(w, body, tr_rigid_body);
    pushed->torque = tr_vec3_add(pushed->torque, torque);
}

void tr_add_impulse(tr_world *w, tr_obj body, tr_vec3 impulse) {
    if (!to_push(w, body, impulse, "tr_add_impulse: the impulse is not a number, or too large")) return;
    tr_rigid_body *pushed = tr_mut(w, body, tr_rigid_body);
    if (pushed->mass > 0) pushed->velocity = tr_vec3_add(pushed->velocity, tr_vec3_scale(impulse, 1 / pushed->mass));
}

static bool is_sound(const tr_rigid_push *push) {
    return tr_amount_sound(push->amount) && !tr_pose_fault(&(tr_rigid_pose){push->point, tr_quat_identity()});
}

// Only Jolt knows the centre of mass, and it may not have met the body yet.
static void push_later(tr_world *w, tr_rigid_push push, const char *fault) {
    if (!to_push(w, push.obj, push.amount, fault) || !tr_jolt_load(NULL)) return;
    if (is_sound(&push))
        tr_list_push(w, &tr_single(w, tr_physics_memory)->pushes, tr_rigid_push, push);
    else
        tr_physics_complain(w, push.obj, fault, IGNORED);
}

void tr_add_force_at(tr_world *w, tr_obj body, tr_vec3 force, tr_vec3 point) {
    push_later(w, (tr_rigid_push){body, force, point, false},
               "tr_add_force_at: the force or the point is not a number, or too large");
}

void tr_add_impulse_at(tr_world *w, tr_obj body, tr_vec3 impulse, tr_vec3 point) {
    push_later(w, (tr_rigid_push){body, impulse, point, true},
               "tr_add_impulse_at: the impulse or the point is not a number, or too large");
}

// ---- Handing them over ----

void tr_forces_apply(tr_physics *p, tr_obj o, const tr_rigid_body *body, uint32_t index) {
    if (tr_vec3_is_zero(body->force) && tr_vec3_is_zero(body->torque)) return;
    if (!tr_amount_sound(body->force) || !tr_amount_sound(body->torque))
        tr_physics_complain(p->w, o, "its RigidBody.force or torque is not a number, or too large", IGNORED);
    else if (index != TR_JOLT_NO_BODY)
        p->jolt->push(p->space, index, body->force, body->torque);
    tr_rigid_body *pushed = tr_mut(p->w, o, tr_rigid_body);
    pushed->force = pushed->torque = tr_v3(0, 0, 0);
}

void tr_pushes_apply(tr_physics *p) {
    tr_physics_memory *memory = tr_single(p->w, tr_physics_memory);
    for (size_t i = 0; i < memory->pushes.count; i++) {
        const tr_rigid_push *push = tr_list_get(p->w, &memory->pushes, i);
        uint32_t index;
        const tr_rigid_slot *slot = tr_rigid_of(p, push->obj, &index);
        if (slot && slot->make.motion == TR_JOLT_DYNAMIC && is_sound(push))
            p->jolt->push_at(p->space, index, push->amount, push->point, push->impulse);
    }
    tr_list_resize(p->w, &memory->pushes, tr_rigid_push, 0);
}
