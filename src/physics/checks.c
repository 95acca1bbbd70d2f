// What Jolt must not be given. Every comparison is written so that NaN fails it.
#include "assets/mesh_data.h"
#include "base/doubles.h"
#include "physics/physics.h"

#include <troupe/assets.h>

#define FARTHEST 1e6f
#define SMALLEST 1e-4f

static bool within(tr_vec3 v, float low, float high) {
    return tr_is_between(fabsf(v.x), low, high) && tr_is_between(fabsf(v.y), low, high) &&
           tr_is_between(fabsf(v.z), low, high);
}

bool tr_amount_sound(tr_vec3 amount) {
    return within(amount, 0, 1e12f);
}

const char *tr_pose_fault(const tr_rigid_pose *pose) {
    const tr_quat q = pose->rotation;
    if (!within(pose->position, 0, FARTHEST)) return "its position is not a number, or over 1,000,000 from the origin";
    if (!tr_is_between(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1e-6f, 1e6f))
        return "its rotation is zero or not a number";
    return NULL;
}

static const char *make_fault(const tr_rigid_make *make) {
    if (make->motion > TR_JOLT_STATIC) return "its RigidBody.motion is no tr_motion";
    if (!tr_is_between(make->mass, 1e-4f, 1e9f)) return "its RigidBody.mass is not from 0.0001 to 1,000,000,000";
    if (!tr_is_between(make->gravity_scale, -1e3f, 1e3f))
        return "its RigidBody.gravity_scale is not from -1,000 to 1,000";
    if (!tr_is_between(make->drag, 0, 1e3f) || !tr_is_between(make->angular_drag, 0, 1e3f))
        return "its RigidBody.drag or angular_drag is not from 0 to 1,000";
    return NULL;
}

static const char *geometry_fault(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points, size_t count) {
    if (part->point_count > 0) {
        if (part->shape != TR_JOLT_HULL || part->first_point > count || part->point_count > count - part->first_point)
            return "a collider has lost its points";
        for (size_t i = 0; i < part->point_count; i++)
            if (!within(tr_vec3_mul(points[part->first_point + i], part->size), 0, FARTHEST))
                return "a point of a RigidCollider is not a number, or too far out";
        return NULL;
    }
    if (!part->mesh.hash)
        return "a RigidCollider that is a hull or a mesh names no mesh, and has no MeshRenderer beside it";
    const tr_mesh_data *mesh = tr_assets_mesh(tr_world_assets(w), (tr_mesh){part->mesh}, NULL);
    if (!mesh) return "the mesh of a RigidCollider cannot be loaded";
    const bool fits = within(tr_vec3_mul(mesh->bounds.min, part->size), 0, FARTHEST) &&
                      within(tr_vec3_mul(mesh->bounds.max, part->size), 0, FARTHEST);
    return fits ? NULL : "the mesh of a RigidCollider reaches over 1,000,000 from its origin";
}

const char *tr_part_fault(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points, size_t point_count) {
    if (part->shape > TR_JOLT_MESH) return "a RigidCollider.shape is no tr_collider_shape";
    const bool modelled = part->shape >= TR_JOLT_HULL;
    if (!within(part->size, 0, FARTHEST)) return "the scale or size of a collider is not a number, or too large";
    if (modelled ? !within(part->size, 1e-6f, FARTHEST)
                 : !(tr_min(part->size.x, tr_min(part->size.y, part->size.z)) >= SMALLEST))
        return "the scale or size of a collider is zero along an axis";
    if (tr_pose_fault(&part->pose)) return "the center or rotation of a collider is not a number, or out of range";
    if (!tr_is_between(part->friction, 0, 1e3f) || !tr_is_between(part->bounce, 0, 1))
        return "a RigidCollider.friction is not from 0 to 1,000, or its bounce from 0 to 1";
    return modelled ? geometry_fault(w, part, points, point_count) : NULL;
}

const char *tr_rigid_fault(const tr_world *w, const tr_rigid_slot *slot) {
    const char *fault = make_fault(&slot->make);
    if (!fault) fault = tr_pose_fault(&slot->state.pose);
    if (!fault && !(tr_amount_sound(slot->state.velocity) && tr_amount_sound(slot->state.angular_velocity)))
        fault = "its velocity is not a number";
    for (size_t i = 0; !fault && i < slot->parts.count; i++) {
        const tr_rigid_part *part = tr_list_get(w, &slot->parts, i);
        fault = tr_part_fault(w, part, tr_list_items(w, &slot->points), slot->points.count);
        if (!fault && part->shape == TR_JOLT_MESH && slot->make.motion == TR_JOLT_DYNAMIC)
            fault = "a dynamic body cannot have a TR_COLLIDER_MESH: use TR_COLLIDER_HULL";
    }
    return fault;
}

const char *tr_link_fault(const tr_rigid_link *link) {
    if (link->kind > TR_JOLT_BALL) return "a RigidJoint.kind is no tr_joint_kind";
    if (tr_pose_fault(&link->frame) || tr_pose_fault(&link->other_frame))
        return "an anchor of a RigidJoint is not a number, or its axis is zero";
    if (link->kind == TR_JOLT_DISTANCE && !(tr_is_between(link->lower, 0, link->upper) && link->upper <= FARTHEST))
        return "the limits of a distance joint must have 0 <= lower <= upper";
    if (link->kind != TR_JOLT_DISTANCE &&
        !(tr_is_between(link->lower, -FARTHEST, 0) && tr_is_between(link->upper, 0, FARTHEST)))
        return "the limits of a hinge, a slider or a ball must have lower <= 0 <= upper";
    if (!tr_is_between(link->spring, 0, 1e3f) || !tr_is_between(link->damping, 0, 1e3f) ||
        !tr_is_between(link->motor_speed, -FARTHEST, FARTHEST) || !tr_is_between(link->motor_force, 0, 1e12f))
        return "the spring or the motor of a RigidJoint is not a number, or out of range";
    return NULL;
}

void tr_physics_complain(const tr_world *w, tr_obj o, const char *fault, const char *outcome) {
    tr_log_once(TR_LOG_ERROR, "object %u (\"%s\"): %s; %s", o.index, tr_name_of(w, o), fault, outcome);
}
