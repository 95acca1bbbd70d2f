// A navigation map, coarsely. A spot stands for the cells of one square that are joined within it, so that each floor,
// and each side of a wall, has its own. Spots are a cache, which is found again by the map's record and the spacing.
#ifndef TROUPE_AI_SPOTS_H
#define TROUPE_AI_SPOTS_H

#include "nav/nav.h"

#define TR_NO_AI_SPOT UINT32_MAX

typedef struct tr_ai_spot {
    tr_vec3 point;
    uint32_t node;      ///< The one at that point.
    uint32_t first_way; ///< Those that leave it come together, from here.
} tr_ai_spot;

/// A spot, and the length of the walk to it.
typedef struct tr_ai_way {
    uint32_t to;
    float length;
} tr_ai_way;

typedef struct tr_ai_spots {
    tr_obj map;
    uint64_t stamp; ///< The same on every machine, for the same spots.
    uint64_t meshes;
    size_t count;
    TR_ARRAY(tr_ai_spot) all; ///< With one more, to end the ways of the last.
    TR_ARRAY(tr_ai_way) ways;
    TR_ARRAY(uint32_t) of_node;

    tr_nav_chart *chart; ///< While it is open.
    TR_ARRAY(tr_ai_way) reached, heap;
    TR_ARRAY(float) lengths; ///< By spot. They are infinite between floods.
} tr_ai_spots;

/// NULL if there is no such map. Until it is closed, all of the world's maps are locked.
tr_ai_spots *tr_ai_spots_open(const tr_world *w, tr_obj map);
void tr_ai_spots_close(tr_ai_spots *spots);

/// The spot that a point stands for, or TR_NO_AI_SPOT.
uint32_t tr_ai_spot_at(tr_ai_spots *spots, tr_vec3 point);

/// Fills `reached` with the spots within a walk of `radius` from a point, the nearest first. That of the point itself
/// counts as no walk at all.
void tr_ai_flood(tr_ai_spots *spots, tr_vec3 from, float radius);

#endif
