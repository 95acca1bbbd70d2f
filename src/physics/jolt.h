// What the shim around Jolt offers. The shim is a library of its own, which knows nothing of worlds: it is told of
// bodies by their index, and is given only sound numbers.
#ifndef TROUPE_PHYSICS_JOLT_H
#define TROUPE_PHYSICS_JOLT_H

#include <troupe/math.h>
#include <troupe/name.h>

// A struct that the world keeps in its state and the shim reads. None has padding, so their bytes can be hashed.
#ifdef __cplusplus
#define TR_JOLT_STRUCT(T, fields) \
    struct T { \
        TR_JOLT_END(TR_JOLT_ODD fields) \
    }
#define TR_JOLT_ODD(type, name) \
    type name; \
    TR_JOLT_EVEN
#define TR_JOLT_EVEN(type, name) \
    type name; \
    TR_JOLT_ODD
#define TR_JOLT_END(...) TR_JOLT_PASTE(__VA_ARGS__)
#define TR_JOLT_PASTE(...) __VA_ARGS__##_END
#define TR_JOLT_ODD_END
#define TR_JOLT_EVEN_END
struct tr_obj {
    uint32_t index, generation;
};
#else
#include <troupe/declare.h>
#define TR_JOLT_STRUCT TR_STRUCT
#endif

/// Rises when anything in this file changes, or the shim's results do.
enum { TR_JOLT_VERSION = 4 };

// In the order of tr_motion, tr_collider_shape and tr_joint_kind.
enum { TR_JOLT_DYNAMIC, TR_JOLT_KINEMATIC, TR_JOLT_STATIC };
enum { TR_JOLT_BOX, TR_JOLT_SPHERE, TR_JOLT_CAPSULE, TR_JOLT_CYLINDER, TR_JOLT_HULL, TR_JOLT_MESH };
enum { TR_JOLT_FIXED, TR_JOLT_HINGE, TR_JOLT_SLIDER, TR_JOLT_DISTANCE, TR_JOLT_BALL };

enum { TR_JOLT_PLANAR = 1, TR_JOLT_FIXED_ROTATION = 2, TR_JOLT_CONTINUOUS = 4, TR_JOLT_CAN_SLEEP = 8 };

/// A body's id is its index, under a count of the times that it was made anew, so that it inherits no contacts.
enum { TR_JOLT_INDEX_BITS = 23, TR_JOLT_EDITIONS = 128, TR_JOLT_NO_BODY = 0x7fffffff };

// clang-format off

TR_JOLT_STRUCT(tr_rigid_pose, (tr_vec3, position) (tr_quat, rotation));
TR_JOLT_STRUCT(tr_rigid_state, (tr_rigid_pose, pose) (tr_vec3, velocity) (tr_vec3, angular_velocity) (uint32_t, asleep));

/// What a body is made with, but for its shape.
TR_JOLT_STRUCT(tr_rigid_make,
    (uint32_t, motion) (uint32_t, flags) (float, mass) (float, gravity_scale) (float, drag) (float, angular_drag));

/// A collider in its body's frame, with all scales worked in. `size` is half that of the box around it, or the scale of
/// a hull or a mesh. A one-way part stops only what is above `top`, which is from the body's origin.
TR_JOLT_STRUCT(tr_rigid_part,
    (tr_name, mesh) (tr_obj, obj) (uint32_t, shape) (tr_rigid_pose, pose) (tr_vec3, size)
    (uint32_t, first_point) (uint32_t, point_count) (float, friction) (float, bounce)
    (uint32_t, layers) (uint32_t, blocked_by) (uint32_t, senses) (uint32_t, one_way) (float, top));

/// A joint between the bodies with these ids. Each frame is in its body's, and has its z along the axis.
TR_JOLT_STRUCT(tr_rigid_link,
    (uint32_t, kind) (uint32_t, body) (uint32_t, other) (tr_rigid_pose, frame) (tr_rigid_pose, other_frame)
    (float, lower) (float, upper) (float, spring) (float, damping) (uint32_t, collide)
    (float, motor_speed) (float, motor_force));

// clang-format on

/// The points of a hull, or the triangles of a mesh. What is made of those with the same key is shared, unless it is 0.
typedef struct tr_jolt_geometry {
    uint64_t key;
    const void *points; ///< Each a tr_vec3, `stride` bytes apart.
    size_t point_count, stride;
    const uint32_t *indices;
    size_t index_count;
} tr_jolt_geometry;

typedef struct tr_jolt_body {
    uint32_t id;
    tr_rigid_make make;
    tr_rigid_state state;
    const tr_rigid_part *parts;
    const tr_jolt_geometry *geometries; ///< One for each part.
    size_t part_count;
} tr_jolt_body;

typedef struct tr_jolt_move {
    uint32_t index;
    bool was_awake; ///< As the step began.
    tr_rigid_state state;
} tr_jolt_move;

typedef struct tr_jolt_touch {
    uint32_t a, b;
    tr_vec3 point, normal; ///< Out of a.
    float speed;
} tr_jolt_touch;

/// What a step did, in no fixed order. It lasts until the next.
typedef struct tr_jolt_report {
    const tr_jolt_move *moves; ///< Of each body that was awake at either end.
    const tr_jolt_touch *touches;
    size_t move_count, touch_count;
    bool overflowed; ///< There was no room for some contacts.
} tr_jolt_report;

typedef struct tr_jolt_hit {
    uint32_t index, part, feature;
    float fraction, depth;
    tr_vec3 point, normal;
} tr_jolt_hit;

/// A ray if there is no shape, and an overlap if there is no travel. `found` gets every hit, in no fixed order.
///
/// What is left out here is spared the exact test, which is dearest for a shape that lies within another.
typedef struct tr_jolt_query {
    const tr_rigid_part *shape;
    tr_jolt_geometry geometry;
    tr_rigid_pose pose;
    tr_vec3 travel;
    bool skip_static;
    bool nearest;           ///< Of a ray's hits, those well beyond another may be left out.
    uint32_t layers;        ///< Only parts on one of these, unless it is zero.
    uint32_t ignored, only; ///< One more than the index of a body, or zero.
    void (*found)(void *context, const tr_jolt_hit *hit);
    void *context;
} tr_jolt_query;

typedef struct tr_jolt_space tr_jolt_space;

/// What is added or woken takes effect at `commit`, which must come before a step, a save, a restore or a query.
typedef struct tr_jolt {
    const char *build;

    tr_jolt_space *(*create)(uint32_t bodies, uint32_t contacts, int threads);
    void (*destroy)(tr_jolt_space *space);

    /// False if a part has no shape, as a flat hull has not.
    bool (*add)(tr_jolt_space *space, const tr_jolt_body *body);
    void (*remove)(tr_jolt_space *space, uint32_t index);
    /// Takes the place of all joints. One that differs only in its motor carries on. No joint may outlast its body
    /// beyond the next call.
    void (*link)(tr_jolt_space *space, const tr_rigid_link *links, size_t count);
    void (*commit)(tr_jolt_space *space);

    void (*place)(tr_jolt_space *space, uint32_t index, const tr_rigid_pose *pose);
    /// Has a kinematic body arrive there in `dt`, or with no pose, stop.
    void (*glide)(tr_jolt_space *space, uint32_t index, const tr_rigid_pose *pose, float dt);
    /// Sets a dynamic body's velocities, and whether it sleeps.
    void (*drive)(tr_jolt_space *space, uint32_t index, const tr_rigid_state *state);
    void (*push)(tr_jolt_space *space, uint32_t index, tr_vec3 force, tr_vec3 torque);
    void (*push_at)(tr_jolt_space *space, uint32_t index, tr_vec3 amount, tr_vec3 point, bool impulse);

    tr_jolt_report (*step)(tr_jolt_space *space, tr_vec3 gravity, float dt, int substeps);
    /// The impulse that a joint took at its anchor in the last substep.
    float (*strain)(const tr_jolt_space *space, size_t link);

    /// The motion of the bodies, their contacts and the joints' impulses. The bytes last until the next call.
    const void *(*save)(tr_jolt_space *space, size_t *size);
    /// Needs the same bodies and joints. It takes any bytes; after false, the space is only good to destroy.
    bool (*restore)(tr_jolt_space *space, const void *bytes, size_t size);

    /// Any number of threads may ask at once. False if the shape cannot be made.
    bool (*query)(tr_jolt_space *space, const tr_jolt_query *query);
} tr_jolt;

/// The shim's one symbol, "tr_jolt_open". NULL if the version is not its own, or Jolt is not the one it was built for.
typedef const tr_jolt *tr_jolt_opener(int version);

#endif
