// Shortest paths between the cells of a grid, with no world: for turn-based rules, generators and tools. nav.h has
// agents, obstacles and surfaces. See docs/navigation.md. Each pathfinder is for one thread at a time.
#ifndef TROUPE_PATHS_H
#define TROUPE_PATHS_H

#include <troupe/error.h>

TR_BEGIN_C_

/// The most cells along a side of a grid or a surface, and in all.
enum { TR_NAV_MAX_SIDE = 1 << 15, TR_NAV_MAX_CELLS = 1 << 22 };

/// A cell, counted from zero.
typedef struct tr_grid_place {
    int32_t column, row;
} tr_grid_place;

/// What a search found. The pathfinder owns its cells.
typedef struct tr_grid_path {
    const tr_grid_place *cells; ///< Every cell from the start to the goal, both included.
    size_t count;               ///< Zero if there is no path.
    double cost;                ///< The sum of each step's length times the cost of the cell that it enters.
} tr_grid_path;

/// A grid, with room to search it. One thread at a time may use it. No result depends on an earlier search.
typedef struct tr_pathfinder tr_pathfinder;

/// Copies `costs`, which has a byte for each cell, row by row: zero is a wall. A diagonal step needs both cells beside
/// it free. The caller destroys the result, which is NULL, with an error, if the size is out of range.
TR_API tr_pathfinder *tr_pathfinder_create(int columns, int rows, const uint8_t *costs, bool diagonals,
                                           tr_error *error);

/// NULL does nothing.
TR_API void tr_pathfinder_destroy(tr_pathfinder *finder);

/// A path of the least cost, which lasts until the next call. There is none from or to a wall, or outside the grid.
TR_API tr_grid_path tr_pathfinder_find(tr_pathfinder *finder, tr_grid_place from, tr_grid_place to);

TR_END_C_

#endif
