// The shape of the spatial index's tree, which follows from the number of entries alone.
//
// The entries lie along a curve that keeps neighbours together. A node of level 0 covers TR_BRANCHES of them in a row,
// and one of any other level as many nodes of the level below. The levels lie one after another, and the root is last.
#ifndef TROUPE_SPATIAL_INDEX_TREE_H
#define TROUPE_SPATIAL_INDEX_TREE_H

#include <troupe/index.h>

enum { TR_BRANCHES = 8, TR_MAX_LEVELS = 11 }; // enough for 2^32 entries

typedef struct tr_levels {
    uint32_t count;
    uint32_t starts[TR_MAX_LEVELS + 1]; // each level's first node; then the number of nodes
} tr_levels;

static inline void tr_levels_for(uint32_t entries, tr_levels *levels) {
    levels->count = levels->starts[0] = 0;
    for (uint32_t width = entries; width > (levels->count ? 1 : 0); levels->count++) {
        width = (width - 1) / TR_BRANCHES + 1;
        levels->starts[levels->count + 1] = levels->starts[levels->count] + width;
    }
}

/// One past the last of the items under the node whose first is `first`, where they all end at `end`.
static inline uint32_t tr_branch_end(uint32_t first, uint32_t end) {
    return end - first < TR_BRANCHES ? end : first + TR_BRANCHES;
}

/// An entry is a node that covers one point.
static inline tr_index_node tr_node_of(const tr_index_entry *entry) {
    return (tr_index_node){entry->position, entry->position, entry->radius, entry->layers};
}

#endif
