// What the files of the physics share.
//
// All state is in the world. The singleton tr_physics_memory describes each body and joint as the last sync left it,
// with what Jolt carries between steps. A Jolt space is only a cache of that, so a world that goes back in time, or
// gets another's state, rebuilds it. A sync compares the components with that description, and tells Jolt what differs.
#ifndef TROUPE_PHYSICS_PHYSICS_H
#define TROUPE_PHYSICS_PHYSICS_H

#include "base/array.h"
#include "base/map.h"
#include "base/thread.h"
#include "physics/jolt.h"
#include "world/obj_key.h"

#include <troupe/physics.h>

#include <stdatomic.h>

// ---- The state ----

enum { TR_MAX_RIGID_BODIES = 1 << 20 };

/// Among the flags of a tr_rigid_make.
enum { TR_RIGID_CHARACTER = 256 };

/// A body. Its place in the list is its index in Jolt, and a free place has no object.
TR_STRUCT(tr_rigid_slot,
    (tr_obj,                 obj)
    (uint64_t,               stamp,  .doc = "A hash of what it was made from")
    (uint32_t,               edition)
    (uint32_t,               layers, .doc = "Of all its parts")
    (uint32_t,               senses)
    (tr_rigid_make,          make)
    (tr_rigid_state,         state,  .doc = "As its components had it, so that a game's writes show")
    (tr_list(tr_rigid_part), parts)
    (tr_list(tr_vec3),       points)
);

/// Two objects that touch. Of a trigger and a body the trigger is first, and otherwise the lower index.
TR_STRUCT(tr_rigid_touch,
    (tr_obj,   objs[2])
    (uint32_t, layers[2])
    (uint32_t, senses[2])
    (uint32_t, tiles, .doc = "The trigger bits of the tiles, if the first is a layer of those")
    (bool,     trigger)
);

TR_STRUCT(tr_rigid_push, (tr_obj, obj) (tr_vec3, amount) (tr_vec3, point) (bool, impulse));

TR_STRUCT(tr_physics_memory,
    (tr_name,                 build,   .unsaved = true, .doc = "The build of Jolt that made this")
    (uint64_t,                syncs,   .unsaved = true)
    (tr_list(tr_rigid_slot),  slots,   .unsaved = true)
    (tr_list(tr_rigid_link),  links,   .unsaved = true)
    (tr_list(tr_rigid_touch), touches, .unsaved = true)
    (tr_list(tr_rigid_push),  pushes,  .unsaved = true)
    (tr_list(uint8_t),        carried, .unsaved = true, .doc = "Jolt's own state, as of when the world was last read whole")
);

// ---- The cache ----

/// What Jolt has at an index.
typedef struct tr_built {
    uint64_t stamp, meshes;
    uint32_t id, motion;
    bool present;
    uint64_t print;          // of the tr_scenery that it was last found to match, or zero
    bool visited, was_awake; // during a sync, and a step
    tr_vec3 travel;          // in this step
} tr_built;

typedef struct tr_description {
    tr_rigid_make make;
    TR_ARRAY(tr_rigid_part) parts;
    TR_ARRAY(tr_vec3) points;
} tr_description;

/// An object that is, or should be, a body. It has a print if it is made of its own static colliders alone.
typedef struct tr_rigid_source {
    tr_obj obj;
    uint64_t print;
} tr_rigid_source;

typedef struct tr_nested {
    uint32_t depth, index;
} tr_nested;

/// The component that a link was made from.
typedef struct tr_link_source {
    tr_obj obj;
    size_t ordinal; // among its object's joints
    float break_force, travel;
} tr_link_source;

/// A touch as a step found it. The normal is out of the first object.
typedef struct tr_rigid_sighting {
    tr_rigid_touch touch;
    tr_vec3 point, normal;
    float speed;
} tr_rigid_sighting;

/// How far some parts reach from their origin, and half the thickness of the thinnest.
typedef struct tr_rigid_bulk {
    float reach, least;
} tr_rigid_bulk;

/// A body that triggers may have to look for.
typedef struct tr_rigid_visitor {
    const tr_rigid_slot *slot;
    tr_vec3 travel;
    tr_rigid_bulk bulk;
    bool is_fast; // it may have crossed something within the step
} tr_rigid_visitor;

typedef struct tr_physics {
    tr_world *w;
    const tr_jolt *jolt;
    tr_name build;
    tr_jolt_space *space;
    uint32_t body_room, contact_room;
    size_t most_contacts;
    _Atomic uint64_t edition; // one more than the `syncs` of the memory that it is in line with, or zero
    tr_mutex rebuilding;
    bool unsaved; // the space is ahead of the memory's `carried`
    TR_ARRAY(tr_built) built;
    TR_ARRAY(tr_rigid_link) linked;
    tr_map indices; // of slots, by object

    // From a sync to the end of its step
    TR_ARRAY(tr_rigid_source) sources;
    TR_ARRAY(tr_obj) triggers, characters;
    TR_ARRAY(tr_nested) nested;            // dynamic bodies that have parents
    TR_ARRAY(tr_link_source) link_sources; // one for each of `linked`
    tr_map touch_places;
    TR_ARRAY(bool) touch_seen;
    TR_ARRAY(tr_rigid_sighting) sightings; // of new touches
    TR_ARRAY(tr_rigid_contact) events;

    // Scratch
    tr_description description;
    TR_ARRAY(tr_rigid_link) links;
    TR_ARRAY(tr_rigid_visitor) visitors;
} tr_physics;

static inline uint32_t tr_rigid_id(const tr_rigid_slot *slot, uint32_t index) {
    return slot->edition % TR_JOLT_EDITIONS << TR_JOLT_INDEX_BITS | index;
}

static inline const tr_rigid_slot *tr_rigid_at(const tr_physics *p, uint32_t index) {
    return tr_list_get(p->w, &tr_get_single(p->w, tr_physics_memory)->slots, index);
}

static inline tr_rigid_slot *tr_rigid_mut(const tr_physics *p, uint32_t index) {
    return tr_list_mut(p->w, &tr_single(p->w, tr_physics_memory)->slots, index);
}

/// The slot of the object's body, or NULL.
static inline const tr_rigid_slot *tr_rigid_of(const tr_physics *p, tr_obj o, uint32_t *index) {
    uint64_t found;
    if (!tr_map_get(&p->indices, tr_obj_key(o), &found)) return NULL;
    *index = (uint32_t)found;
    return tr_rigid_at(p, *index);
}

/// For a query's `ignored` or `only`. Zero if the object is no body.
static inline uint32_t tr_rigid_number(const tr_physics *p, tr_obj o) {
    uint64_t found;
    return o.index && tr_map_get(&p->indices, tr_obj_key(o), &found) ? (uint32_t)found + 1 : 0;
}

/// Whether two values with no padding have the same bits.
#define TR_SAME_BITS(a, b) (memcmp((const void *)&(a), (const void *)&(b), sizeof(a)) == 0)

// ---- library.c ----

/// The shim, loaded on the first call. NULL, and an error, if it cannot be.
const tr_jolt *tr_jolt_load(tr_error *error);

// ---- cache.c ----

/// The world's cache, brought in line with its state, which is only read. NULL, and a logged error, without Jolt.
/// Systems may call it side by side.
tr_physics *tr_physics_open(const tr_world *w);

/// Makes the space anew if it lacks room for so many slots or for more contacts, or if a mesh has been loaded again.
void tr_physics_renew(tr_physics *p, size_t slots);

/// Gives Jolt the body in a slot, or takes it away. False if it has no shape.
bool tr_body_build(tr_physics *p, uint32_t index);
void tr_body_unbuild(tr_physics *p, uint32_t index);

/// Gives Jolt these joints, unless it has just those.
void tr_physics_link(tr_physics *p, const tr_rigid_link *links, size_t count);

// ---- describe.c ----

/// An object's place in the world. The scale is the product of those above it, axis by axis.
tr_rigid_pose tr_rigid_pose_of(const tr_world *w, tr_obj o, tr_vec3 *scale);

/// The nearest object, from `o` up, with an active rigid body or character. Or none.
tr_obj tr_body_above(const tr_world *w, tr_obj o);

/// Starts anew with one collider, as the shape of a query. It is on `o`, which may be none, and has that scale. Gives
/// NULL, or what is wrong with it.
const char *tr_describe_probe(tr_description *d, const tr_world *w, tr_obj o, const tr_rigid_collider *collider,
                              tr_vec3 scale);

/// Starts anew with a character; or with a rigid body and all its colliders; or if that is NULL, the object's own.
void tr_describe_character(tr_description *d, tr_obj o, const tr_character_mover *mover);
void tr_describe_body(tr_description *d, const tr_world *w, tr_obj o, const tr_rigid_body *body, tr_vec3 scale);

void tr_description_free(tr_description *d);

/// The points of a part, among a body's or in its mesh. They are none if that cannot be loaded. For a mesh shape the
/// caller frees `indices`.
tr_jolt_geometry tr_geometry_of(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points);

/// Changes when a mesh that the parts name is reloaded. It is no state.
uint64_t tr_meshes_hash(const tr_world *w, const tr_rigid_part *parts, size_t count);

// ---- scenery.c ----

/// What an object's colliders come to.
typedef struct tr_scenery {
    tr_obj body; ///< As tr_body_above.
    /// A hash of all that they and their place are described from, or zero on a body that is not static. It may change
    /// when none of that has, and differs between machines: it is only good for caches.
    uint64_t print;
    bool has_solids, has_triggers, has_tiles;
} tr_scenery;

/// What neighbours in a query mostly share. It starts as all zero, and is good until the world changes.
typedef struct tr_scenery_walk {
    tr_obj parent, parent_body;
    uint64_t parent_print;
    const struct tr_shape *shape;
    bool is_body, has_tiles;
} tr_scenery_walk;

/// For a living object.
tr_scenery tr_scenery_of(tr_scenery_walk *walk, const tr_world *w, tr_obj o);

// ---- checks.c ----
// Jolt is given only what these pass. Each gives NULL, or what is wrong.

const char *tr_part_fault(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points, size_t point_count);
const char *tr_pose_fault(const tr_rigid_pose *pose);
const char *tr_rigid_fault(const tr_world *w, const tr_rigid_slot *slot);
const char *tr_link_fault(const tr_rigid_link *link);

#define TR_FLAT_HULL "the points of a hull are all in one plane"

/// Whether a velocity, a force or the like is finite, and not absurd.
bool tr_amount_sound(tr_vec3 amount);

/// Logs an error about an object, once.
void tr_physics_complain(const tr_world *w, tr_obj o, const char *fault, const char *outcome);

// ---- tiles.c ----

/// A hash of all that decides the shape of the object's tile layer, or zero if it has no active one with rules.
uint64_t tr_tiles_stamp(const tr_world *w, tr_obj o);
void tr_describe_tiles(tr_description *d, const tr_world *w, tr_obj o);

/// Appends `part` with the shape of a piece, unless that has no area.
struct tr_piece;
void tr_describe_piece(tr_description *d, const tr_world *w, const struct tr_piece *piece, tr_rigid_part part);

// ---- sync.c ----

/// Brings the memory and Jolt in line with the components. Kinematic bodies take `dt` to arrive, or jump if it is zero.
/// NULL if the world has no physics to do.
tr_physics *tr_physics_gather(tr_world *w, float dt);

// ---- joints.c ----

void tr_joints_gather(tr_physics *p);

/// After a step, tells each joint its travel, and breaks those that were pulled too hard.
void tr_joints_follow(tr_physics *p, float substep);

// ---- forces.c ----

/// Hands Jolt the body's force and torque, or the pushes at points, and clears them.
void tr_forces_apply(tr_physics *p, tr_obj o, const tr_rigid_body *body, uint32_t index);
void tr_pushes_apply(tr_physics *p);

// ---- contacts.c ----

/// A step notes all that touches, between these two. The last sends the events.
void tr_contacts_begin(tr_physics *p);
void tr_contacts_note(tr_physics *p, const tr_jolt_touch *touch);
void tr_contacts_note_trigger(tr_physics *p, const tr_rigid_touch *touch);
void tr_contacts_end(tr_physics *p);

/// Whether the two touched after the last step.
bool tr_contacts_had(const tr_physics *p, const tr_rigid_touch *touch);

// ---- triggers.c ----

/// Notes what is in each trigger, or has crossed it in this step.
void tr_triggers_look(tr_physics *p);

/// Replaces the `visitors` with the bodies that can move. With `all` false, only those that have outrun their own
/// thickness in this step.
void tr_visitors_list(tr_physics *p, bool all);

/// From a point to the line that comes to `end` by `way`.
float tr_distance_to_way(tr_vec3 point, tr_vec3 end, tr_vec3 way);

// ---- step.c ----

/// That of the settings, or none if that is unsound.
tr_vec3 tr_physics_gravity(const tr_world *w);

// ---- character.c ----

void tr_character_move(tr_physics *p, tr_obj o, float gravity, float dt);

// ---- query.c ----

typedef struct tr_rigid_hit {
    tr_jolt_hit at;
    const tr_rigid_slot *slot;
    const tr_rigid_part *part;
} tr_rigid_hit;

typedef void tr_hit_visitor(void *context, const tr_rigid_hit *hit);

/// Visits every hit of a query, in no fixed order. False if its shape cannot be made.
bool tr_physics_search(const tr_physics *p, tr_jolt_query query, tr_hit_visitor *visit, void *context);

/// Keeps in `best`, which starts as all zero, the nearest hit, then the deepest, whatever their order.
void tr_hit_keep_first(tr_rigid_hit *best, const tr_rigid_hit *hit);

#endif
