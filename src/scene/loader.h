// A file on its way to being a tr_scene, with no world at hand. Every fault is found here, so that load.c cannot fail.
//
// check.c lists the objects, ids.c follows references, instance.c lays out instances and applies their overrides,
// entries.c reads the values, and seal.c makes a prefab of the result. read.c drives them, and starts another loader
// for each prefab.
#ifndef TROUPE_SCENE_LOADER_H
#define TROUPE_SCENE_LOADER_H

#include "scene/contents.h"
#include "scene/kept.h"
#include "scene/value.h"

/// What the loaders of a file and of its prefabs share.
typedef struct tr_reading {
    tr_scene_options options;
    const char *file;    // the outermost, or NULL
    tr_prefabs *prefabs; // held. NULL until it is needed

    // Checking stops at the first error, unless there is a handler for them.
    tr_error error, first_error;
    size_t error_count;
    bool has_stopped;

    tr_map met;                // from the path of each prefab that was asked for to its scene, or zero if it is broken
    TR_ARRAY(tr_prefab) named; // by fields, and yet to be read
} tr_reading;

/// A type's name as the file spells it, and what that means.
typedef struct tr_spelled_type {
    const char *name;
    const tr_type *type;
} tr_spelled_type;

/// A value with lists. Storing those can abort, so it waits until the file is known to be sound.
typedef struct tr_postponed {
    tr_listed start; // what the entry changes
    tr_json entry;
    tr_struct_role role;
    void *value;
} tr_postponed;

typedef struct tr_loader {
    tr_reading *reading;
    tr_error *error;               // the reading's
    const struct tr_loader *outer; // whose current object is an instance of this file
    tr_scene *scene;
    bool is_prefab, has_failed;

    uint32_t current;        // the object that messages are about, or TR_NO_PARENT
    tr_listed *reading_into; // NULL while values are read a second time
    size_t instanced;        // objects that instances have brought
    bool lacks_ids, has_slashed_id;
    tr_arena scratch;
    TR_ARRAY(tr_postponed) postponed;
    size_t list_bytes;         // in the lists and strings of those
    tr_map types;              // from the hash of a name, as the file spells it, to its type or zero
    tr_spelled_type recent[8]; // what was last at each place in a list of components
    TR_ARRAY(uint64_t) owners; // by type id, one more than the last `current` that listed it
    tr_map warned;             // the hashes of what has had its warning
} tr_loader;

/// An array, or nothing if it is absent or was found to be something else.
static inline tr_json tr_if_array(tr_json json) {
    return tr_json_kind_of(json) == TR_JSON_ARRAY ? json : (tr_json){0};
}

// ---- messages.c ----

/// Takes in the error that was just filled, and gives whether to go on.
TR_COLD_ bool tr_loader_report(tr_loader *l);

/// Takes the outcome of a step, and gives whether to go on.
static inline bool tr_loader_passed(tr_loader *l, bool ok) {
    return ok || tr_loader_report(l);
}

/// The same, for a step without which nothing more of this file can be checked.
static inline bool tr_loader_needs(tr_loader *l, bool ok) {
    if (!ok) tr_loader_report(l);
    return ok;
}

/// Fills the error, and gives false.
bool tr_loader_out_of_memory(tr_loader *l, tr_json json);

/// Tells the caller, now and then, that `done` of `count` objects are through the stretch from `from` to `to`.
bool tr_loader_progress(tr_loader *l, size_t done, size_t count, float from, float to);

/// Whether to warn of `name` in `owner`: each gets one warning, however often the file has it.
bool tr_loader_deserves_warning(tr_loader *l, const char *owner, tr_json name);
void tr_loader_warn(tr_loader *l, tr_json json, const char *format, ...) TR_PRINTF_(3, 4);

void tr_loader_warn_of_type(tr_loader *l, tr_json name, tr_struct_role role);

/// Warns of the keys that the format does not give such an object.
bool tr_loader_check_keys(tr_loader *l, tr_json object, tr_key_set known);

// ---- check.c ----

/// Fills the scene from its root, logs the warnings, and gives whether there was no error.
bool tr_loader_check(tr_loader *l);

/// Moves text into the scene, as a note for the current object.
bool tr_loader_keep_note(tr_loader *l, tr_note_kind kind, tr_text *text);

// ---- ids.c ----

/// Gives the current object the id that is written; and all that have none an id from their places.
bool tr_loader_add_id(tr_loader *l, tr_json json);
bool tr_loader_derive_ids(tr_loader *l);

/// For a tr_value_reader whose context is the loader.
bool tr_loader_resolve(void *context, tr_json id, tr_obj *obj, tr_error *error);

/// An id may have a slash in it, and so be what a reference to an instance's part would say. Once the file's own
/// references are followed, this gives such an instance another id, as a save would have to.
bool tr_loader_uncover_parts(tr_loader *l);

// ---- entries.c ----

/// Finds the type of entry `place` in a list, starts `listed` as its defaults, and checks that it may be there.
bool tr_loader_begin_entry(tr_loader *l, tr_json entry, size_t place, tr_struct_role role, tr_listed *listed);

/// Replaces the value and the flag of `listed` with those that `entry` makes of them.
bool tr_loader_apply_entry(tr_loader *l, tr_json entry, tr_struct_role role, tr_listed *listed);

/// Room in the scene for `count` components, or NULL and an error.
tr_listed *tr_loader_new_list(tr_loader *l, tr_json json, size_t count, tr_struct_role role);

/// Reads a whole list into `*listed`, which stays NULL if it is empty or too long. Gives whether to go on.
bool tr_loader_read_entries(tr_loader *l, tr_json entries, tr_struct_role role, const tr_listed **listed);

void tr_loader_store_lists(tr_loader *l);

// ---- instance.c ----

/// Makes the current object, which is the last, an instance of the prefab at `path`. Gives whether to go on.
bool tr_loader_place(tr_loader *l, tr_json path);

/// The part that an override is for, or TR_NO_PARENT, with a warning or an error. Gives whether to go on.
bool tr_loader_find_part(tr_loader *l, tr_json override, uint32_t *part);

/// Removes the parts that the current instance's overrides remove, with their descendants.
void tr_loader_remove_parts(tr_loader *l, tr_json overrides);

/// Applies what the current instance or override says of components. Gives whether to go on.
bool tr_loader_override(tr_loader *l, tr_json json);

// ---- seal.c ----

/// Makes a prefab of a sound scene.
bool tr_loader_seal(tr_loader *l);

// ---- read.c ----

/// The prefab that the current object asks for at `path`, or NULL once the errors are reported.
const tr_scene *tr_loader_prefab(tr_loader *l, tr_json path);

/// For a tr_value_reader whose context is the loader.
void tr_loader_meet_asset(void *context, tr_json json, const tr_type *type, tr_name path);

#endif
