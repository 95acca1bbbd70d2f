// A behaviour tree as it is read: a node for each line, in the order of the text, so a branch is one range of nodes.
#ifndef TROUPE_AI_TREE_H
#define TROUPE_AI_TREE_H

#include "base/array.h"

#include <troupe/behavior.h>

enum { TR_TREE_MAX_NODES = 1024, TR_TREE_MAX_DEPTH = 32, TR_TREE_MAX_BYTES = 256 << 10 };

/// From TR_TREE_SEQUENCE on, a node runs its children as a sequence does.
typedef enum tr_tree_verb {
    TR_TREE_CONDITION,
    TR_TREE_ACTION,
    TR_TREE_SELECTOR,
    TR_TREE_PARALLEL,
    TR_TREE_RANDOM,
    TR_TREE_SEQUENCE,
    TR_TREE_IF,
    TR_TREE_WHILE,
    TR_TREE_TRY,
    TR_TREE_REPEAT,
    TR_TREE_COOLDOWN,
    TR_TREE_TIMEOUT,
} tr_tree_verb;

typedef struct tr_tree_node {
    tr_tree_verb verb;
    uint32_t size;       ///< Of its range, itself included.
    bool denied;         ///< Its condition has a `not`.
    float number;        ///< Seconds, or passes.
    tr_name line;        ///< Its text.
    const tr_type *leaf; ///< That it runs or tests.
    uint64_t values[TR_LEAF_MAX_SIZE_ / 8];
} tr_tree_node;

typedef struct tr_tree {
    TR_ARRAY(tr_tree_node) nodes; ///< The first is a sequence of the outermost lines.
    uint64_t edition;             ///< A hash of its nodes and the layouts of their leaves.
} tr_tree;

// ---- tree_read.c ----

/// NULL and an error if the file is bad.
tr_tree *tr_tree_read(const char *file, tr_error *error);
void tr_tree_free(tr_tree *tree);

// ---- tree_asset.c ----

/// NULL, which is logged once, if it cannot be loaded.
const tr_tree *tr_tree_of(const tr_world *w, tr_behavior_file file);

// ---- leaves.c ----

/// NULL if the type is no leaf.
const tr_leaf_definition_ *tr_leaf_definition_of(const tr_type *type);

#endif
