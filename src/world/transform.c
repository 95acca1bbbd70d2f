// The transform component, and the usual ways to move it.
#include "world/transforms.h"

TR_COMPONENT(tr_transform);

tr_vec3 tr_world_position(const tr_world *w, tr_obj o) {
    return tr_world_matrix(w, o).position;
}

tr_quat tr_world_rotation(const tr_world *w, tr_obj o) {
    tr_quat rotation = tr_quat_identity();
    for (; tr_alive(w, o); o = tr_parent(w, o)) {
        const tr_transform *local = tr_get(w, o, tr_transform);
        if (local) rotation = tr_quat_mul(local->rotation, rotation);
    }
    return rotation;
}

float tr_angle(const tr_world *w, tr_obj o) {
    const tr_transform *local = tr_get(w, o, tr_transform);
    return local ? tr_quat_angle(local->rotation) : 0;
}

void tr_translate(tr_world *w, tr_obj o, tr_vec3 offset) {
    tr_transform *local = tr_mut(w, o, tr_transform);
    if (local) local->position = tr_vec3_add(local->position, offset);
}

void tr_rotate(tr_world *w, tr_obj o, tr_vec3 axis, float radians) {
    tr_transform *local = tr_mut(w, o, tr_transform);
    if (local) local->rotation = tr_quat_normalize(tr_quat_mul(tr_quat_axis_angle(axis, radians), local->rotation));
}

void tr_set_angle(tr_world *w, tr_obj o, float radians) {
    tr_transform *local = tr_mut(w, o, tr_transform);
    if (local) local->rotation = tr_quat_from_angle(radians);
}

// The object's transform, writable, and the matrix that takes world space to its parent's. NULL if either is missing.
static tr_transform *open_in_parent(tr_world *w, tr_obj o, tr_affine *to_parent) {
    return tr_affine_invert(tr_world_matrix(w, tr_parent(w, o)), to_parent) ? tr_mut(w, o, tr_transform) : NULL;
}

void tr_look_at(tr_world *w, tr_obj o, tr_vec3 target, tr_vec3 up) {
    tr_affine to_parent;
    tr_transform *local = open_in_parent(w, o, &to_parent);
    if (!local) return;
    const tr_vec3 forward = tr_vec3_sub(tr_affine_point(to_parent, target), local->position);
    if (tr_vec3_dot(forward, forward) > 0) local->rotation = tr_quat_look(forward, tr_affine_direction(to_parent, up));
}

void tr_look_at_2d(tr_world *w, tr_obj o, tr_vec2 target) {
    const tr_vec3 level = tr_v3(target.x, target.y, tr_world_position(w, o).z);
    tr_affine to_parent;
    tr_transform *local = open_in_parent(w, o, &to_parent);
    if (!local) return;
    const tr_vec3 forward = tr_vec3_sub(tr_affine_point(to_parent, level), local->position);
    if (forward.x != 0 || forward.y != 0) local->rotation = tr_quat_from_angle(tr_atan2(forward.y, forward.x));
}

void tr_set_world_position(tr_world *w, tr_obj o, tr_vec3 position) {
    tr_affine to_parent;
    tr_transform *local = open_in_parent(w, o, &to_parent);
    if (local) local->position = tr_affine_point(to_parent, position);
}

void tr_teleport(tr_world *w, tr_obj o, tr_vec3 position) {
    tr_set_world_position(w, o, position);
    if (tr_alive(w, o)) tr_pose_jump(w, o);
}

bool tr_set_parent_keep_world(tr_world *w, tr_obj child, tr_obj parent) {
    const bool stays = tr_same(tr_parent(w, child), parent);
    const tr_affine world = tr_world_matrix(w, child);
    tr_affine to_parent;
    if (!tr_affine_invert(tr_world_matrix(w, parent), &to_parent) || !tr_set_parent(w, child, parent)) return false;
    tr_transform *local = stays ? NULL : tr_add(w, child, tr_transform);
    if (local) tr_affine_decompose(tr_affine_mul(to_parent, world), &local->position, &local->rotation, &local->scale);
    return true;
}
