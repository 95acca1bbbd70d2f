// What the files of the motion layer share. Its state is all in components: here is only scratch.
#ifndef TROUPE_MOTION_MOTION_H
#define TROUPE_MOTION_MOTION_H

#include "base/doubles.h"
#include "base/vec3.h"
#include "physics/physics.h"
#include "world/enabled.h"

#include <troupe/motion.h>

/// A character or a moving body, as zones see it: an upright line.
typedef struct tr_zone_visitor {
    tr_obj obj;
    tr_vec3 feet;
    float height;
    uint32_t layers;
    tr_obj listed_in; // the last zone that was found to have it already
} tr_zone_visitor;

/// A zone where it stands now.
typedef struct tr_placed_zone {
    tr_obj obj, own; // and the body that it is on
    const tr_zone *zone;
    tr_affine to_zone; // from the world, to a space around its centre
} tr_placed_zone;

typedef struct tr_passing {
    double after; // seconds of the mover's
    uint32_t waypoint;
} tr_passing;

/// Kept between ticks only so that they need not allocate.
typedef struct tr_motion_scratch {
    TR_ARRAY(tr_zone_visitor) visitors;
    tr_map visitor_places; // by object
    TR_ARRAY(tr_placed_zone) volumes;
    TR_ARRAY(tr_passing) passings;

    // Events wait here until a system has done its own work, since a handler may change anything.
    TR_ARRAY(tr_zone_crossing) crossings;
    TR_ARRAY(tr_launch) launches;
    TR_ARRAY(tr_projectile_hit) hits;
} tr_motion_scratch;

// ---- motion.c ----

tr_motion_scratch *tr_motion_scratch_of(tr_world *w);

/// Pushes an event on its queue, and sends it to two objects, which may be none or dead.
void tr_motion_tell(tr_world *w, const tr_type *type, const void *event, tr_obj first, tr_obj second);

// ---- path.c ----

/// The path of a sound mover, measured. It is good until a game writes to the mover.
typedef struct tr_mover_path {
    const tr_path_mover *mover;
    const tr_waypoint *points;
    uint32_t count;
    uint32_t spans;  // between neighbours: each is from the waypoint of its number to the next
    uint32_t legs;   // there and back, a span makes two
    double duration; // of one round
    double travel;   // the seconds of all spans, without the waits
} tr_mover_path;

/// Gives what is wrong with the mover, or else NULL and fills `p`.
const char *tr_path_measure(const tr_world *w, const tr_path_mover *mover, tr_mover_path *p);

/// As tr_path_mover_at, and the mover's progress then.
tr_transform tr_path_pose(const tr_mover_path *p, double time, float *progress);

/// Replaces the scratch's `passings` with the waypoints that it comes to between two times, in order, each visit once.
void tr_path_list_passings(const tr_mover_path *p, double from, double to, tr_motion_scratch *scratch);

// ---- zones.c ----

/// False if the object has no active zone, or one that is scaled to nothing.
bool tr_zone_place(const tr_world *w, tr_obj o, tr_placed_zone *placed);

bool tr_zone_holds(const tr_placed_zone *placed, const tr_zone_visitor *visitor);

/// Replaces the scratch's `visitors`.
void tr_zone_list_visitors(const tr_world *w, tr_motion_scratch *scratch);

#endif
