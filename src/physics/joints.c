// From joint components to links between bodies, and back.
#include "physics/physics.h"

// The other may be the world, with no slot.
typedef struct ends {
    const tr_rigid_slot *slot, *other;
    uint32_t index, other_index;
} ends;

static bool find_ends(const tr_physics *p, tr_obj o, const tr_rigid_joint *joint, ends *e) {
    if (joint->broken || !tr_enabled(p->w, o, joint) || tr_same(joint->other, o)) return false;
    e->slot = tr_rigid_of(p, o, &e->index);
    e->other = tr_rigid_of(p, joint->other, &e->other_index);
    if (!e->other && tr_is_active(p->w, joint->other) && !tr_has(p->w, joint->other, tr_rigid_body))
        tr_physics_complain(p->w, o, "the `other` of a RigidJoint has no RigidBody", "the joint holds nothing");
    if (!e->slot || (joint->other.index && !e->other)) return false;
    return e->slot->make.motion == TR_JOLT_DYNAMIC || (e->other && e->other->make.motion == TR_JOLT_DYNAMIC);
}

static tr_rigid_joint *joint_mut(tr_world *w, tr_obj o, size_t ordinal) {
    tr_each_mut (w, o, tr_rigid_joint, joint)
        if (ordinal-- == 0) return joint;
    return NULL;
}

static void bind(tr_rigid_joint *joint, const ends *e) {
    const tr_rigid_pose base = e->other ? e->other->state.pose : (tr_rigid_pose){.rotation = tr_quat_identity()};
    const tr_quat to_base = tr_quat_inverse(tr_quat_normalize(base.rotation));
    joint->bound = true;
    joint->bound_to = joint->other;
    joint->rest_position = tr_quat_rotate(to_base, tr_vec3_sub(e->slot->state.pose.position, base.position));
    joint->rest_rotation = tr_quat_mul(to_base, tr_quat_normalize(e->slot->state.pose.rotation));
}

static tr_vec3 scaled_as(const tr_world *w, tr_obj o, tr_vec3 point) {
    tr_vec3 scale;
    tr_rigid_pose_of(w, o, &scale);
    return tr_vec3_mul(point, scale);
}

static bool has_motor(const tr_rigid_joint *joint) {
    return joint->kind == TR_JOINT_HINGE || joint->kind == TR_JOINT_SLIDER;
}

static tr_rigid_link link_of(const tr_world *w, const tr_rigid_joint *joint, const ends *e) {
    tr_rigid_link link = {.kind = (uint32_t)joint->kind,
                          .body = tr_rigid_id(e->slot, e->index),
                          .other = e->other ? tr_rigid_id(e->other, e->other_index) : TR_JOLT_NO_BODY,
                          .frame = {scaled_as(w, e->slot->obj, joint->anchor), tr_quat_identity()},
                          .spring = joint->spring,
                          .damping = joint->damping,
                          .collide = joint->collide};
    if (has_motor(joint) || joint->kind == TR_JOINT_BALL) {
        const bool has_axis = tr_amount_sound(joint->axis) && tr_vec3_length(joint->axis) > 0;
        link.frame.rotation = has_axis ? tr_quat_between(tr_v3(0, 0, 1), tr_vec3_normalize(joint->axis)) : (tr_quat){0};
    }
    if (has_motor(joint)) {
        link.motor_speed = joint->motor_speed;
        link.motor_force = joint->motor_force;
    }
    link.other_frame.position =
        tr_vec3_add(joint->rest_position, tr_quat_rotate(joint->rest_rotation, link.frame.position));
    link.other_frame.rotation = tr_quat_mul(joint->rest_rotation, link.frame.rotation);
    if (joint->kind == TR_JOINT_FIXED) return link;
    link.lower = joint->lower;
    link.upper = joint->upper;
    if (joint->kind == TR_JOINT_DISTANCE) {
        const tr_vec3 anchor = scaled_as(w, joint->other, joint->other_anchor);
        if (link.lower == 0 && link.upper == 0)
            link.lower = link.upper = tr_vec3_distance(link.other_frame.position, anchor);
        link.other_frame.position = anchor;
    }
    return link;
}

// What a joint can live with, but cannot have been meant. Or NULL.
static const char *slip_in(const tr_rigid_joint *joint) {
    if (joint->motor_force > 0 && !has_motor(joint))
        return "has a motor_force, but only a TR_JOINT_HINGE or a TR_JOINT_SLIDER has a motor: set its `kind`";
    const bool turns = joint->kind == TR_JOINT_HINGE || joint->kind == TR_JOINT_BALL;
    if (turns && tr_max(-joint->lower, joint->upper) > 2 * TR_PI)
        return "has a limit of over a whole turn, which stops nothing: angles are in radians";
    return NULL;
}

static void gather(tr_physics *p, tr_obj o, const tr_rigid_joint *joint, size_t ordinal) {
    ends e;
    if (!find_ends(p, o, joint, &e)) return;
    if (!joint->bound || !tr_same(joint->bound_to, joint->other)) {
        const char *slip = slip_in(joint);
        if (slip) tr_log_once(TR_LOG_WARN, "object %u (\"%s\"): a RigidJoint %s", o.index, tr_name_of(p->w, o), slip);
        bind(joint_mut(p->w, o, ordinal), &e);
    }
    const tr_rigid_link link = link_of(p->w, joint, &e);
    const char *fault = tr_link_fault(&link);
    if (fault) {
        tr_physics_complain(p->w, o, fault, "the joint holds nothing");
        return;
    }
    tr_array_push(&p->link_sources, (tr_link_source){o, ordinal, joint->break_force, joint->travel});
    tr_array_push(&p->links, link);
}

void tr_joints_gather(tr_physics *p) {
    p->links.count = p->link_sources.count = 0;
    tr_each_object (p->w, o, .type = TR_TYPE(tr_rigid_joint)) {
        size_t ordinal = 0;
        tr_each (p->w, o, tr_rigid_joint, joint) gather(p, o, joint, ordinal++);
    }
    tr_physics_link(p, p->links.at, p->links.count);

    tr_physics_memory *memory = tr_single(p->w, tr_physics_memory);
    if (memory->links.count != p->links.count) tr_list_resize(p->w, &memory->links, tr_rigid_link, p->links.count);
    for (size_t i = 0; i < p->links.count; i++)
        if (!TR_SAME_BITS(p->links.at[i], *tr_list_get(p->w, &memory->links, i)))
            *tr_list_mut(p->w, &memory->links, i) = p->links.at[i];
}

// ---- After the step ----

static tr_rigid_pose frame_in_world(const tr_physics *p, uint32_t id, tr_rigid_pose frame) {
    if (id == TR_JOLT_NO_BODY) return frame;
    const tr_rigid_pose body = tr_rigid_at(p, id % (1U << TR_JOLT_INDEX_BITS))->state.pose;
    const tr_quat turn = tr_quat_normalize(body.rotation);
    return (tr_rigid_pose){tr_vec3_add(body.position, tr_quat_rotate(turn, frame.position)),
                           tr_quat_mul(turn, frame.rotation)};
}

static float travel_of(const tr_physics *p, const tr_rigid_link *link) {
    if (link->kind == TR_JOLT_FIXED) return 0;
    const tr_rigid_pose base = frame_in_world(p, link->other, link->other_frame);
    const tr_rigid_pose end = frame_in_world(p, link->body, link->frame);
    const tr_vec3 gap = tr_vec3_sub(end.position, base.position), z = tr_v3(0, 0, 1);
    const tr_quat turn = tr_quat_mul(tr_quat_inverse(base.rotation), end.rotation);
    switch (link->kind) {
    case TR_JOLT_HINGE: return tr_wrap(2 * tr_atan2(turn.z, turn.w), -TR_PI, TR_PI);
    case TR_JOLT_SLIDER: return tr_vec3_dot(gap, tr_quat_rotate(base.rotation, z));
    case TR_JOLT_BALL: return tr_vec3_angle_between(z, tr_quat_rotate(turn, z));
    default: return tr_vec3_length(gap);
    }
}

void tr_joints_follow(tr_physics *p, float substep) {
    for (size_t i = 0; i < p->link_sources.count; i++) {
        const tr_link_source *from = &p->link_sources.at[i];
        const float travel = travel_of(p, &p->linked.at[i]);
        const bool breaks = from->break_force > 0 && p->jolt->strain(p->space, i) > from->break_force * substep;
        if (travel == from->travel && !breaks) continue;
        tr_rigid_joint *joint = joint_mut(p->w, from->obj, from->ordinal);
        joint->travel = travel;
        joint->broken = breaks;
    }
}
