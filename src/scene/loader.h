// A scene on its way into a world. First check.c reads it and finds every fault, with no world at hand. Only then does
// load.c, which cannot fail, build it, and read again just those values that need the world.
#ifndef TROUPE_SCENE_LOADER_H
#define TROUPE_SCENE_LOADER_H

#include "base/map.h"
#include "scene/kept.h"
#include "scene/outline.h"
#include "scene/value.h"

#include <troupe/scene.h>

/// How many objects early an id is fetched. In a large scene each would else be a cache miss.
enum { TR_LOOK_AHEAD = 8 };

/// What the file says of an object, beyond what the outline holds.
typedef struct tr_source {
    uint32_t node;       // in the document
    uint16_t components; // how many it lists
    bool has_tag : 1, is_off : 1, has_unknown : 1;
} tr_source;

/// A type's name as the file spells it, and what that means.
typedef struct tr_spelled_type {
    const char *name;
    const tr_type *type;
} tr_spelled_type;

typedef struct tr_loader {
    tr_json root;
    bool keeps_values; // for building

    tr_outline outline;
    TR_ARRAY(tr_source) sources; // one for each node of the outline
    TR_ARRAY(tr_listed) listed;  // each object's components in turn, and then the singletons
    tr_arena values, scratch;
    tr_map ids;                // from the hash of an id to an index into the outline
    tr_map types;              // from the hash of a name, as the file spells it, to its type or zero
    tr_spelled_type recent[8]; // what was last at each place in a list of components

    // Checking stops at the first error, unless there is a handler for them.
    tr_error error;
    tr_error_handler *handler;
    void *handler_context;
    size_t error_count;

    uint32_t current;          // the object that messages are about, or TR_NO_PARENT
    TR_ARRAY(uint64_t) owners; // by type id, one more than the last `current` that listed it
    tr_map warned;             // the hashes of what has had its warning
} tr_loader;

/// Fills the outline from `root`, checks everything, logs the warnings, and gives whether there was no error.
bool tr_loader_check(tr_loader *loader);

static inline tr_json tr_loader_json_of(const tr_loader *loader, size_t object) {
    return (tr_json){loader->root.document_, NULL, loader->sources.at[object].node, TR_JSON_ITEM};
}

/// For a tr_value_reader whose context is the loader.
bool tr_loader_resolve(void *context, tr_json id, tr_obj *obj, tr_error *error);

void tr_loader_free(tr_loader *loader);

#endif
