// What the files that navigate in a world share.
//
// All state is in the world. The singleton tr_nav_memory has a record of each map as it was last looked at: what its
// graph is built from, what lies on it, and the search in progress, as its ends and the work done so far. A chart is
// only a cache of a record, and is found again by the record's stamp.
#ifndef TROUPE_NAV_NAV_H
#define TROUPE_NAV_NAV_H

#include "nav/search.h"
#include "physics/physics.h"
#include "world/enabled.h"

// ---- The state ----

TR_STRUCT(tr_nav_extras, (uint64_t, stamp) (tr_list(tr_nav_block), blocks) (tr_list(tr_nav_bridge), bridges));

TR_STRUCT(tr_nav_request,
    (tr_obj,        agent, .doc = "None if there is no search")
    (uint64_t,      asked)
    (tr_vec3,       from)
    (tr_vec3,       to)
    (uint64_t,      spent)
    (tr_nav_extras, extras, .doc = "As they were when it began, so that obstacles that move cannot keep it from ending")
);

TR_STRUCT(tr_nav_record,
    (tr_obj,                 map)
    (uint64_t,               stamp, .doc = "A hash of what the next four were made from")
    (tr_nav_terms,           terms)
    (tr_list(uint8_t),       costs)
    (tr_list(tr_rigid_part), parts, .doc = "Their poses are in the world")
    (tr_list(tr_vec3),       points)
    (tr_nav_extras,          extras)
    (tr_nav_request,         request)
    (uint64_t,               debt,  .doc = "Work beyond the budget, which later ticks make up for")
);

TR_STRUCT(tr_nav_memory, (tr_list(tr_nav_record), records, .unsaved = true));

/// NULL if there is none. No map means the oldest record.
const tr_nav_record *tr_nav_record_of(const tr_world *w, tr_obj map);

static inline uint64_t tr_nav_stamp(const tr_nav_record *record) {
    return record->stamp + record->extras.stamp;
}

static inline bool tr_nav_is_leap(const tr_nav_point *point) {
    return point->way != TR_NAV_WALK || point->link.index;
}

static inline bool tr_nav_is_map(const tr_world *w, tr_obj o) {
    return tr_is_active(w, o) && (tr_get_enabled(w, o, tr_nav_surface) || tr_get_enabled(w, o, tr_nav_grid));
}

// ---- survey_grid.c, survey_surface.c, survey_extras.c ----
// Each brings its part of a record in line with the components, and gives whether that changed it.

bool tr_nav_survey_grid(tr_world *w, tr_nav_record *record, const tr_nav_grid *grid);
bool tr_nav_survey_surface(tr_world *w, tr_nav_record *record, const tr_nav_surface *surface);

/// A flat area in which paths may have been broken.
typedef struct tr_nav_area {
    tr_vec3 low, high;
} tr_nav_area;

#define TR_NAV_EVERYWHERE ((tr_nav_area){{-INFINITY, -INFINITY, 0}, {INFINITY, INFINITY, 0}})

/// It also widens `changed`.
bool tr_nav_survey_extras(tr_world *w, tr_nav_record *record, uint32_t layers, tr_nav_area *changed);

void tr_nav_copy_extras(tr_world *w, tr_nav_extras *to, const tr_nav_extras *from);

// ---- charts.c ----

/// A record's graph, which has no nodes if it cannot be built, with room to work on it.
typedef struct tr_nav_chart {
    tr_obj map;
    uint64_t stamp, meshes;
    tr_nav_graph graph;
    tr_nav_overlay present, requested;
    tr_nav_search quick, budgeted;
    tr_nav_course course;
    struct tr_nav_charts *owner;
} tr_nav_chart;

/// The chart of a record, with its obstacles and links laid on `present`. All of a world's are locked until it is
/// closed, so systems may call it side by side.
tr_nav_chart *tr_nav_chart_open(const tr_world *w, const tr_nav_record *record);
void tr_nav_chart_close(tr_nav_chart *chart);

/// Lays those of a request on `requested`.
void tr_nav_chart_lay_request(const tr_world *w, tr_nav_chart *chart, const tr_nav_request *request);

/// Drops the record's chart if one of its meshes has been loaded again.
void tr_nav_chart_renew(const tr_world *w, const tr_nav_record *record);

/// Remembers that a level with this print gives the record's stamp, and says whether that is so.
void tr_nav_note_survey(const tr_world *w, const tr_nav_record *record, uint64_t print);
bool tr_nav_was_surveyed(const tr_world *w, const tr_nav_record *record, uint64_t print);

// ---- A tick of one map ----

/// An agent of any map in the same plane. Its vectors are flat.
typedef struct tr_nav_walker {
    tr_obj obj;
    const tr_nav_agent *agent;
    bool own; ///< It is on this map.
    tr_vec3 at, goal;
    tr_vec2 motion;
    bool yields, rests; ///< It does its half of avoiding; it has arrived.
} tr_nav_walker;

typedef struct tr_nav_turn {
    tr_world *w;
    tr_nav_record *record;
    tr_nav_chart *chart;
    const tr_nav_graph *graph;
    float dt;
    TR_ARRAY(tr_nav_walker) walkers; ///< By rising x.
    float widest;                    ///< The greatest of their radii.
} tr_nav_turn;

// ---- plan.c ----

/// Drops the paths that can no longer be walked, among those that pass through an area.
void tr_nav_check_paths(tr_nav_turn *t, tr_nav_area area);

/// Has the agents that need a path ask for one, and searches for those that have waited longest.
void tr_nav_plan(tr_nav_turn *t);

/// Puts the agent in the queue, unless it is in it. It goes on along its path meanwhile.
void tr_nav_ask(const tr_world *w, tr_nav_agent *agent);

void tr_nav_drop_path(tr_world *w, tr_nav_agent *agent);

/// Leaves it idle, with no path and nothing remembered.
void tr_nav_reset(tr_world *w, tr_nav_agent *agent);

// ---- follow.c ----

void tr_nav_follow(tr_nav_turn *t, const tr_nav_walker *walker);

// ---- avoid.c ----

enum { TR_NAV_MOST_NEIGHBOURS = 8 };

typedef struct tr_nav_neighbours {
    const tr_nav_walker *at[TR_NAV_MOST_NEIGHBOURS]; ///< The nearest first.
    size_t count;
    bool touching; ///< It has come up against another.
    bool crowded;  ///< That one rests at its goal.
} tr_nav_neighbours;

tr_nav_neighbours tr_nav_neighbours_of(const tr_nav_turn *t, const tr_nav_walker *self, bool homing);

/// A velocity near to `wanted` that does not soon run into a neighbour, or off the map from `place`.
tr_vec2 tr_nav_avoid(const tr_nav_turn *t, const tr_nav_walker *self, const tr_nav_neighbours *near, tr_nav_place place,
                     tr_vec2 wanted);

/// What is left of a velocity that does not take the agent into a neighbour within this tick.
tr_vec2 tr_nav_keep_apart(const tr_nav_turn *t, const tr_nav_walker *self, const tr_nav_neighbours *near,
                          tr_vec2 velocity);

// ---- drive.c ----

/// Sets what the agent wishes for, and if it moves its object, hands that to its mover or body. False if it is to move
/// an object that has neither, which the caller then places.
bool tr_nav_drive(tr_world *w, tr_obj o, tr_nav_agent *agent, tr_vec3 velocity, bool level);

/// Has its mover jump so high, if the agent moves it.
void tr_nav_spring(tr_world *w, tr_obj o, const tr_nav_agent *agent, float height);

/// How long such a jump takes to come down to `climb` above its start, or zero if the agent does not make it.
float tr_nav_air_time(const tr_world *w, tr_obj o, const tr_nav_agent *agent, float height, float climb);

/// Takes back what it wished for.
void tr_nav_halt(tr_world *w, tr_obj o, tr_nav_agent *agent);

#endif
