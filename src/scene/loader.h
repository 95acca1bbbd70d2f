// A scene on its way into a world. It is read twice: check.c finds every fault with no world at hand, and only then
// does load.c, which cannot fail, build it.
#ifndef TROUPE_SCENE_LOADER_H
#define TROUPE_SCENE_LOADER_H

#include "base/map.h"
#include "scene/outline.h"
#include "scene/value.h"

#include <troupe/scene.h>

typedef struct tr_loader {
    tr_json root;
    tr_outline outline;
    tr_map ids;   // from the hash of an id to an index into the outline
    tr_map types; // from the hash of a name, as the file spells it, to its type or zero
    tr_arena scratch;

    // Checking stops at the first error, unless there is a handler for them.
    tr_error error;
    tr_error_handler *handler;
    void *handler_context;
    size_t error_count;

    uint32_t current; // the object that messages are about, or TR_NO_PARENT
    tr_map owners;    // from a single type to the last object that listed it
    tr_map warned;    // the hashes of what has had its warning
} tr_loader;

/// Fills the outline from `root`, checks everything, logs the warnings, and gives whether there was no error.
bool tr_loader_check(tr_loader *loader);

/// The type of an entry of "components" or "singletons" that has passed the check. NULL if it is unknown.
const tr_type *tr_loader_type_of(tr_loader *loader, tr_json entry, tr_struct_role role);

/// For a tr_value_reader whose context is the loader.
bool tr_loader_resolve(void *context, tr_json id, tr_obj *obj, tr_error *error);

void tr_loader_free(tr_loader *loader);

#endif
