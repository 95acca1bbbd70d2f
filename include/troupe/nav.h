// Navigation: maps of where one can walk, and agents that find their way over them. A map is an object with a grid or
// a surface. Its late update hook looks at the level, searches within a budget, and steers its agents. Points are in
// world space. Wherever a map is asked for, none means any, which suits a world with one. See docs/navigation.md. The
// calls belong to the thread that has the world, or to a system where they say so.
#ifndef TROUPE_NAV_H
#define TROUPE_NAV_H

#include <troupe/body.h>
#include <troupe/paths.h>

TR_BEGIN_C_

/// "NavSettings", a singleton.
TR_BUILTIN_STRUCT(tr_nav_settings,
    (int32_t, budget, .init = 10000, .min = 1, .doc = "How many cells each map's searches may look at in a tick")
);

// ---- Maps ----

/// "NavGrid": cells, from its object's position, whatever its rotation and scale. With no `columns` it has the cells
/// of the first tile layer on or under its object. The solid and sloping tiles of all such layers are walls.
TR_BUILTIN_STRUCT(tr_nav_grid,
    (int32_t,          columns,   .min = 0, .max = TR_NAV_MAX_SIDE)
    (int32_t,          rows,      .min = 0, .max = TR_NAV_MAX_SIDE)
    (float,            cell_size, .init = 1, .min = 0.01, .max = 1e4)
    (tr_list(uint8_t), costs,     .doc = "Of entering each cell, row by row. Zero is a wall, and those left out are 1")
    (bool,             level,     .doc = "Its rows run along z, for a game in 3D. Otherwise they run along y")
    (bool,             diagonals, .init = true)
    (bool,             smooth,    .init = true, .doc = "Paths go at any angle. Otherwise they go from cell to cell")
    (float,            radius,    .init = 0.4f, .min = 0, .max = 1e3, .doc = "How far paths keep from walls")
    (uint32_t,         layers,    .init = TR_ALL_LAYERS, .doc = "Of the tile layers, obstacles and links that count")
);

/// "NavSurface": where a character of this build can stand on the static rigid colliders, floors above floors too. It
/// is built anew when one of those changes, so give what comes and goes a tr_nav_obstacle, which leaves it out.
TR_BUILTIN_STRUCT(tr_nav_surface,
    (float,    radius,        .init = 0.3f, .min = 0, .max = 1e3)
    (float,    height,        .init = 1.8f, .min = 0.02, .max = 1e3)
    (float,    step_height,   .init = 0.3f, .min = 0, .max = 1e3)
    (float,    max_slope,     .init = 1.2f, .min = 0, .max = 8, .doc = "The steepest rise per unit")
    (float,    jump_height,   .min = 0, .max = 1e3, .doc = "The highest ledge that it jumps onto. Zero for no jumps")
    (float,    jump_distance, .init = 3, .min = 0, .max = 1e3, .doc = "How far a jump takes it on level ground")
    (float,    drop_height,   .min = 0, .max = 1e3, .doc = "The furthest that it will fall")
    (float,    cell_size,     .init = 0.2f, .min = 0.01, .max = 1e4)
    (tr_vec3,  size,          .min = 0, .doc = "Keeps it to a box around its object. Zero along an axis sets no bound")
    (uint32_t, layers,        .init = TR_ALL_LAYERS, .doc = "Of the colliders, obstacles and links that count")
);

/// "NavObstacle": a box, in its object's space, that paths go around. It may move, and an object can have several.
TR_BUILTIN_STRUCT(tr_nav_obstacle,
    (tr_vec3,  size,   .init = tr_v3(1, 1, 1), .min = 0)
    (tr_vec3,  center)
    (bool,     round,  .doc = "It is an upright cylinder, as wide as the box")
    (uint32_t, layers, .init = 1)
);

/// How a point of a path is reached from the one before. At a custom link an agent waits for the game to take it over.
TR_ENUM(tr_nav_way, TR_NAV_WALK, TR_NAV_JUMP, TR_NAV_DROP, TR_NAV_CUSTOM);

/// "NavLink": a way between two points that a map would not find: a leap, a ladder, a teleporter. An object can have
/// several.
TR_BUILTIN_STRUCT(tr_nav_link,
    (tr_vec3,    from,      .doc = "In its object's space")
    (tr_vec3,    to)
    (tr_nav_way, way,       .init = TR_NAV_JUMP)
    (bool,       both_ways)
    (float,      cost,      .min = 0, .max = 1e6, .doc = "As a distance walked. Zero means that between its ends")
    (uint32_t,   layers,    .init = 1)
);

/// A corner of a path.
TR_BUILTIN_STRUCT(tr_nav_point,
    (tr_vec3,    position)
    (tr_nav_way, way)
    (tr_obj,     link, .doc = "The object of the tr_nav_link that leads here, if one does")
);

// ---- Agents ----

/// An agent is waiting while it has no path to follow yet, and blocked once it is as near as it can get.
TR_ENUM(tr_nav_status, TR_NAV_IDLE, TR_NAV_WAITING, TR_NAV_MOVING, TR_NAV_ARRIVED, TR_NAV_BLOCKED);

/// The engine's: what an agent remembers.
TR_BUILTIN_STRUCT(tr_nav_notes,
    (tr_obj,   map)
    (uint64_t, asked,    .doc = "One more than the tick since which it wants a path, or zero")
    (uint64_t, stamp,    .doc = "Of the map as its path was found")
    (tr_vec3,  goal,     .doc = "That of its path")
    (tr_vec3,  position, .doc = "Where it was a tick ago")
    (tr_vec3,  rest,     .doc = "Where it came to rest")
    (tr_vec3,  motion,   .doc = "The velocity that it really had")
    (float,    gained,   .doc = "Ground made good since it was last stalled")
    (float,    seconds,  .doc = "Since it got its path, or set out over a link")
    (float,    yielding, .doc = "For how many more seconds it gives way")
    (bool,     crossing)
    (bool,     airborne)
);

/// "NavAgent": while `seeking`, it heads for `goal` around walls, obstacles and other agents. A game may write both at
/// any time, as often as it likes.
TR_BUILTIN_STRUCT(tr_nav_agent,
    (tr_vec3,               goal)
    (bool,                  seeking)
    (tr_obj,                map)
    (bool,                  moves,         .init = true, .doc = "Otherwise it only gives `velocity` and `jump`")
    (bool,                  avoids,        .init = true, .doc = "It steers around other agents")
    (float,                 speed,         .init = 4, .min = 0, .max = 1e4)
    (float,                 acceleration,  .init = 40, .min = 0.01, .max = 1e6)
    (float,                 radius,        .init = 0.3f, .min = 0.01, .max = 1e3, .doc = "To other agents")
    (float,                 stop_distance, .init = 0.1f, .min = 0, .max = 1e6)

    // Found at the end of each tick.
    (tr_nav_status,         status,        .unsaved = true)
    (tr_vec3,               velocity,      .unsaved = true, .doc = "What it wishes for, in the plane of its map")
    (bool,                  jump,          .unsaved = true, .doc = "It wishes to jump now")
    (tr_obj,                link,          .unsaved = true, .doc = "The object of the tr_nav_link that it is crossing")
    (float,                 stalled,       .unsaved = true, .doc = "For how many seconds it has made no headway")
    (tr_list(tr_nav_point), path,          .unsaved = true)
    (uint32_t,              next,          .unsaved = true, .doc = "The point of `path` that it is heading for")
    (bool,                  partial,       .unsaved = true, .doc = "`path` ends short of the goal")
    (uint32_t,              searches,      .unsaved = true, .doc = "How many have been finished for it")
    // The engine's.
    (tr_nav_notes,          notes,         .unsaved = true)
);

// ---- Queries ----
// They answer at once, outside the budget, and see the map as the last tick or tr_nav_sync left it. A point within two
// units of the map, or two cells, stands for the nearest that is on it. `w` is the world, or in a system `it`. Systems
// may ask side by side.

/// What tr_nav_find found.
typedef struct tr_nav_route {
    size_t count; ///< Of its points, the start included. Zero if the start is not on the map.
    float length;
    bool partial; ///< It ends as near to the goal as one can get.
} tr_nav_route;

/// Finds the shortest path, and writes up to `capacity` of its points.
TR_API tr_nav_route tr_nav_find(const tr_world *w, tr_obj map, tr_vec3 from, tr_vec3 to, tr_nav_point *points,
                                size_t capacity);

/// Finds the nearest point of the map. False, with nothing stored, if there is none within `reach`.
TR_API bool tr_nav_nearest(const tr_world *w, tr_obj map, tr_vec3 point, float reach, tr_vec3 *nearest);

/// Picks evenly among the cells that a path of at most `distance` leads to. False if `from` is not on the map.
TR_API bool tr_nav_random(const tr_world *w, tr_obj map, tr_vec3 from, float distance, tr_rng *rng, tr_vec3 *point);

/// Walks straight toward `to`, up and down with the ground, and gives whether something was in the way. Stores where
/// the walk ended unless `end` is NULL: that may be above or below `to`. Off the map it ends where it starts.
TR_API bool tr_nav_raycast(const tr_world *w, tr_obj map, tr_vec3 from, tr_vec3 to, tr_vec3 *end);

/// Adds debug lines for the map's edges, obstacles and links, and for its agents' paths. Not from a parallel system.
TR_API void tr_nav_show(const tr_world *w, tr_obj map);

#define tr_nav_find(w, ...) (tr_nav_find)(TR_WORLD_(w), __VA_ARGS__)
#define tr_nav_nearest(w, ...) (tr_nav_nearest)(TR_WORLD_(w), __VA_ARGS__)
#define tr_nav_random(w, ...) (tr_nav_random)(TR_WORLD_(w), __VA_ARGS__)
#define tr_nav_raycast(w, ...) (tr_nav_raycast)(TR_WORLD_(w), __VA_ARGS__)

/// Lets queries see what has changed since the last tick, and builds every map now instead of on its first use. It
/// changes the world's state.
TR_API void tr_nav_sync(tr_world *w);

TR_END_C_

#endif
