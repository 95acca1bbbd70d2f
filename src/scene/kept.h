// What a load keeps for the next save, beside the state: ids, the order of roots, and whatever was unknown. It lives in
// the world's notes, so it is rewound but not hashed.
#ifndef TROUPE_SCENE_KEPT_H
#define TROUPE_SCENE_KEPT_H

#include "reflect/json_document.h"

#include <troupe/declare.h>

// ---- Identities ----

typedef struct tr_identity {
    uint64_t order; // of a root among all that were ever loaded, from 1. Zero for other objects
    const char *id; // NULL for none. Good until the next sync point
} tr_identity;

void tr_identity_set(tr_world *w, tr_obj o, tr_identity identity);
tr_identity tr_identity_of(const tr_world *w, tr_obj o);

/// Reserves `count` consecutive orders, and gives the first.
uint64_t tr_take_orders(tr_world *w, uint64_t count);

// ---- Unknown data ----

/// One of the components or singletons that a file lists.
typedef struct tr_listed {
    const tr_type *type; // NULL if unknown
    void *value;         // NULL until it is read
    uint8_t activation;  // a tr_activation
    bool has_unknown;    // its type, or a field
} tr_listed;

/// The keys that the format gives an object, with the commonest first.
typedef enum tr_object_key {
    TR_KEY_ID,
    TR_KEY_COMPONENTS,
    TR_KEY_NAME,
    TR_KEY_CHILDREN,
    TR_KEY_TAG,
    TR_KEY_ACTIVE,
    TR_OBJECT_KEYS
} tr_object_key;

/// Which of them `key` is, or TR_OBJECT_KEYS.
tr_object_key tr_object_key_of(const char *key);

/// Whether the format knows this key of an object, or of the whole file. `spelling` collects the nearest, or is NULL.
struct tr_spelling;
bool tr_is_object_key(const char *key, struct tr_spelling *spelling);
bool tr_is_scene_key(const char *key, struct tr_spelling *spelling);

/// Keeps the unknown keys of `json`, and what is unknown among its components, with a new object.
/// `components` has one for each that `json` lists.
void tr_keep_with_object(tr_world *w, tr_obj o, tr_json json, const tr_listed *components);

/// The same for a file's own keys and its singletons, which replace those of the same names from earlier files.
void tr_keep_with_world(tr_world *w, tr_json json, const tr_listed *singletons);

/// What was kept. Each entry has "type", the name; "known": true if it was loaded; and "source", its JSON in the file,
/// if that or a part of it was unknown. Known entries are there to fix the places of the others.
typedef struct tr_kept {
    tr_json_document *document; // NULL if nothing was. The caller frees it
    tr_json keys, entries;
} tr_kept;

/// Reads what is kept with an object, or for TR_NO_OBJ with the world.
bool tr_kept_read(const tr_world *w, tr_obj o, tr_kept *kept, tr_error *error);

static inline const char *tr_kept_type(tr_json entry) {
    return tr_json_text(tr_json_at(entry, 0));
}
static inline bool tr_kept_is_known(tr_json entry) {
    return tr_json_exists(tr_json_get(entry, "known"));
}
static inline tr_json tr_kept_source(tr_json entry) {
    return tr_json_get(entry, "source");
}

#endif
