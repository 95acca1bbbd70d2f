// The order in which a world's objects are saved, and the ids that they get.
#ifndef TROUPE_SCENE_ORDER_H
#define TROUPE_SCENE_ORDER_H

#include "scene/outline.h"

enum { TR_FRESH_ID_DIGITS = 8 };

typedef struct tr_save_order {
    tr_outline outline;
    TR_ARRAY(uint32_t) nodes;                  // for each object's index, its node's
    char (*fresh_ids)[TR_FRESH_ID_DIGITS + 1]; // room for each node's
} tr_save_order;

/// Lists a settled world's objects: roots in load order and then by index, each followed by its descendants.
void tr_save_order_make(tr_save_order *order, const tr_world *w);

/// The id that `obj` has in the file, or NULL if it is dead.
const char *tr_save_order_id(const tr_save_order *order, tr_obj obj);

void tr_save_order_free(tr_save_order *order);

#endif
