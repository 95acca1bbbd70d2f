// What a tr_scene holds: a file's objects with their values read and their instances laid out, ready to be copied into
// a world. A prefab is one too, so loading, spawning and nesting all copy from the same form.
#ifndef TROUPE_SCENE_CONTENTS_H
#define TROUPE_SCENE_CONTENTS_H

#include "base/arena.h"
#include "base/map.h"
#include "reflect/json_document.h"
#include "scene/outline.h"
#include "world/loading.h"

#include <troupe/scene.h>
#include <troupe/unstable/authoring.h>

#define TR_NO_INSTANCE UINT32_MAX

/// A component or a singleton. A reference in its value is a tr_mention.
typedef struct tr_listed {
    const tr_type *type; // NULL if unknown
    const void *value;
    const tr_scene *origin; // whose `lists` has the value's
    uint32_t scope;         // what to add to its mentions, beyond its object's
    uint8_t activation;     // a tr_activation
    bool has_unknown;       // its type, a field, or the part that a reference leads to
} tr_listed;

/// Stands for the object at an index of the outline. An instance's objects lie in the order of its prefab's, so a
/// value can be shared with the prefab, and its mentions moved by the index of the instance: their scope.
static inline tr_obj tr_mention(uint32_t index) {
    return (tr_obj){index, 1};
}

/// An object, beyond what the outline holds.
typedef struct tr_source {
    const tr_listed *listed;
    tr_name name, tag;
    uint32_t node;     // of its JSON or its override, if it `is_written`
    uint32_t instance; // that it is the root or a part of, or TR_NO_INSTANCE
    uint32_t scope;
    uint16_t count; // of `listed`
    bool is_written : 1, is_off : 1, has_unknown : 1;
    bool is_removed : 1; // it only holds its place
} tr_source;

/// An instance that the file itself lists. Its prefab's other objects, its parts, follow its root in the outline.
typedef struct tr_placed {
    const tr_scene *prefab; // NULL if that is broken
    uint32_t root;
} tr_placed;

typedef struct tr_ready_note {
    const char *bytes;
    size_t size;
    uint32_t object;
    tr_note_kind kind;
} tr_ready_note;

typedef struct tr_kept_asset {
    tr_asset_use use; // but for its object
    uint32_t object;
} tr_kept_asset;

struct tr_scene {
    tr_json root;
    tr_json_document *document; // NULL if it is the caller's
    tr_prefabs *prefabs;        // held. NULL in a prefab, which its cache owns

    tr_outline outline;          // parents come first, and siblings are in order
    TR_ARRAY(tr_source) sources; // one for each node of the outline
    TR_ARRAY(tr_placed) instances;
    TR_ARRAY(tr_ready_note) notes; // by object. A prefab has one: that for the root of a spawned instance
    const tr_listed *singletons;
    size_t singleton_count, root_count;
    tr_map ids; // from the hash of an id to an index into the outline
    tr_arena arena;
    tr_world *lists;     // only a store for the lists and strings of the values. NULL if there are none
    uint64_t list_bytes; // in those, and in those of its instances

    // Only in a prefab. There every object has an id, and lists only known components, in the order of attaching.
    tr_prefab path;
    const uint64_t *keys; // for each object, where it is in `ids`
    int nesting;          // the files in its longest chain
    TR_ARRAY(tr_kept_asset) assets;
};

/// Whether some object has the id of `size` bytes. Either way `key` is where that belongs in the map.
bool tr_scene_find(const tr_scene *scene, const char *id, size_t size, uint64_t *key, uint32_t *index);

/// The first place in a reference of `size` bytes where a slash can stand between an instance's id and a part's.
static inline size_t tr_first_cut(size_t size) {
    return size > TR_PREFAB_MAX_ID ? size - TR_PREFAB_MAX_ID - 1 : 0;
}

static inline tr_json tr_scene_json_of(const tr_scene *scene, size_t object) {
    return (tr_json){scene->root.document_, NULL, scene->sources.at[object].node, TR_JSON_ITEM};
}

static inline bool tr_scene_is_part(const tr_scene *scene, size_t object) {
    const uint32_t instance = scene->sources.at[object].instance;
    return instance != TR_NO_INSTANCE && scene->instances.at[instance].root != object;
}

/// Copies a value to `to`, with lists of its own in `w`, and with `objects[i]` for each mention of i. Without lists it
/// needs no world.
void tr_listed_copy(const tr_listed *listed, const tr_obj *objects, tr_world *w, void *to);

/// A world that only stores lists, and its end. NULL does nothing.
tr_world *tr_lists_create(void);
void tr_lists_destroy(tr_world *lists);

#endif
