// Finds which of many boxes meet an area. It is built afresh from them, in n log n whatever their sizes and places.
#ifndef TROUPE_SPATIAL_BOX_TREE_H
#define TROUPE_SPATIAL_BOX_TREE_H

#include "base/array.h"
#include "spatial/bounds.h"

typedef struct tr_box_entry {
    tr_bounds box; // must be sound
    uint32_t layers;
    uint32_t index; // the caller's
} tr_box_entry;

/// All zero is empty. Fill `entries`, then build. The entries are reordered, the same way every time.
typedef struct tr_box_tree {
    TR_ARRAY(tr_box_entry) entries;
    TR_ARRAY(tr_box_entry) nodes; // each covers a run of entries, and node n's halves are 2n and 2n + 1
    TR_ARRAY(uint32_t) found;
} tr_box_tree;

void tr_box_tree_build(tr_box_tree *tree);

/// Replaces `found` with the index of each entry that meets `area` and is on one of `layers`.
void tr_box_tree_find(tr_box_tree *tree, tr_bounds area, uint32_t layers);

void tr_box_tree_free(tr_box_tree *tree);

#endif
