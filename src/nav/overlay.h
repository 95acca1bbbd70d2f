// A graph as obstacles and placed links leave it, and looking around on that.
#ifndef TROUPE_NAV_OVERLAY_H
#define TROUPE_NAV_OVERLAY_H

#include "nav/graph.h"

/// An obstacle in the flat: an upright box, turned to `axis`, whose sides are then moved out by `rounding`.
TR_STRUCT(tr_nav_block, (tr_vec3, center) (tr_vec3, half) (tr_vec2, axis) (float, rounding));

/// One direction of a link, in the flat.
TR_STRUCT(tr_nav_bridge, (tr_vec3, from) (tr_vec3, to) (tr_obj, link) (tr_nav_way, way) (float, cost));

enum { TR_NODE_CLOSED = 1, TR_NODE_LINKED = 2 };

/// A bit for each open cell, line by line, with an empty line before and after, and an empty word at each end of one.
typedef struct tr_nav_bits {
    uint64_t *words;
    ptrdiff_t stride;
} tr_nav_bits;

typedef struct tr_nav_overlay {
    const tr_nav_graph *graph;
    uint64_t stamp;                ///< Of what lies on it, for its owner to set.
    uint8_t *marks;                ///< By node.
    TR_ARRAY(tr_nav_block) blocks; ///< What was last laid, and the same of the next.
    TR_ARRAY(tr_nav_bridge) bridges;
    TR_ARRAY(tr_nav_leap) links;
    tr_nav_bits rows, columns; ///< Only for a grid with diagonals whose cells all cost the same.
    uint64_t effort;           ///< Rises with each cell that is looked at. Only its differences mean anything.
} tr_nav_overlay;

static inline uint32_t tr_nav_side(const tr_nav_overlay *v, uint32_t node, int side) {
    const uint32_t next = node == TR_NO_NODE ? node : v->graph->nodes.at[node].next[side];
    return next != TR_NO_NODE && v->marks[next] & TR_NODE_CLOSED ? TR_NO_NODE : next;
}

/// The open node in a direction, or none. A diagonal needs both ways around.
static inline uint32_t tr_nav_step(const tr_nav_overlay *v, uint32_t node, int direction) {
    const int a = direction / 2, b = (a + 1) % 4;
    if (direction % 2 == 0) return tr_nav_side(v, node, a);
    const uint32_t next = tr_nav_side(v, tr_nav_side(v, node, a), b);
    return next == tr_nav_side(v, tr_nav_side(v, node, b), a) ? next : TR_NO_NODE;
}

// ---- overlay.c ----

void tr_nav_overlay_init(tr_nav_overlay *v, const tr_nav_graph *g);
void tr_nav_overlay_free(tr_nav_overlay *v);

/// Replaces what lies on the graph. Those with numbers that are not sound are left out.
void tr_nav_overlay_lay(tr_nav_overlay *v, const tr_nav_block *blocks, size_t block_count, const tr_nav_bridge *bridges,
                        size_t bridge_count);

/// Visits the leaps and links from a node to open ones: `for (size_t i = 0; (leap = tr_nav_next_leap(v, n, &i));)`.
const tr_nav_leap *tr_nav_next_leap(const tr_nav_overlay *v, uint32_t node, size_t *cursor);

/// islands.c: whether each island can be reached from a node, obstacles aside. The caller frees them.
bool *tr_nav_islands_from(tr_nav_overlay *v, uint32_t node);

// ---- look.c ----

/// The place right at a flat point, give or take half the agent's height. Its node may be none.
tr_nav_place tr_nav_locate(const tr_nav_overlay *v, tr_vec3 flat);

/// The nearest open place within `reach`, on one of some islands, or with NULL on any. Its node may be none.
tr_nav_place tr_nav_snap_to(tr_nav_overlay *v, tr_vec3 flat, float reach, const bool *islands);

/// The place that a flat point stands for. Its node may be none.
static inline tr_nav_place tr_nav_snap(tr_nav_overlay *v, tr_vec3 flat) {
    return tr_nav_snap_to(v, flat, tr_nav_reach(v->graph), NULL);
}

typedef struct tr_nav_trace {
    tr_nav_place end;
    float fraction;
    bool hit;
} tr_nav_trace;

/// Walks straight toward a spot, over open cells that cost at most `most_cost`.
tr_nav_trace tr_nav_walk(tr_nav_overlay *v, tr_nav_place from, tr_vec2 to, uint8_t most_cost);

/// Whether a straight line over open cells leads from one place to the other. Either may have no node.
bool tr_nav_joins(tr_nav_overlay *v, tr_nav_place from, tr_nav_place to);

/// Whether that line also keeps clear of corners, and of cells that cost more than the first.
bool tr_nav_is_shortcut(tr_nav_overlay *v, tr_nav_place from, tr_nav_place to);

#endif
