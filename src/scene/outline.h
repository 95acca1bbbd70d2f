// A scene's objects in file order, which is depth first: what loading and saving both walk instead of recursing.
#ifndef TROUPE_SCENE_OUTLINE_H
#define TROUPE_SCENE_OUTLINE_H

#include "base/array.h"

#include <troupe/declare.h>

#define TR_NO_PARENT UINT32_MAX

typedef struct tr_outline_node {
    tr_obj obj;
    const char *name; // NULL or "" for none
    const char *id;   // NULL for none
    uint32_t parent;  // an index into the outline, or TR_NO_PARENT
    uint32_t place;   // among its siblings
} tr_outline_node;

typedef TR_ARRAY(tr_outline_node) tr_outline;

typedef struct tr_object_path {
    char text[256];
} tr_object_path;

/// How messages name an object: `Castle/Gate/[2]`, where one with no name shows its place among its siblings. A long
/// path is cut to its end.
const char *tr_outline_path(const tr_outline *outline, uint32_t index, tr_object_path *path);

#endif
