// Levels for tests, drawn as text, and bodies to put in them.
//
//     #  solid      -  one-way    H  ladder    ^  a trigger on layer HAZARD, in the lower half
//     /  \  slopes of 45 degrees               a b  c d  the halves of gentle slopes, up and then down
//     F  7  ceilings that slope                S  Z  slopes too steep to stand on, up and down
#ifndef TROUPE_TESTS_SPATIAL_LEVEL_H
#define TROUPE_TESTS_SPATIAL_LEVEL_H

#include "support/test.h"

#include <troupe/tilemap.h>

enum { HAZARD = 4 };

/// Adds a tile layer with its bottom left corner at the origin. The rows, top first, are equally long and end in NULL.
tr_obj level_add(tr_world *w, const char *const *rows);
#define LEVEL(w, ...) level_add(w, (const char *const[]){__VA_ARGS__, NULL})

/// A body 0.7 wide and 1.2 high, with the middle of its feet at (x, y).
tr_obj level_spawn(tr_world *w, float x, float y);

/// Runs ticks, and before each sets the body's speed across.
void level_walk(tr_world *w, tr_obj body, float speed, int ticks);

/// Runs ticks, and before each asks the body to climb as a game would.
void level_climb(tr_world *w, tr_obj o, float speed, int ticks);

/// Reads the conventions of the Sunny Land maps.
void level_read_tile(void *context, tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer);

/// Writes JSON that is spelled with ' for " to a scratch file, and gives its path.
const char *level_write_json(const char *name, const char *text);

#define assert_near(value, expected) assert_double_equal((value), (expected), 0.003)

#endif
