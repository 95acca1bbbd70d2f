// What the commands `troupe fmt`, `schema`, `check` and `merge` are made of, for programs that link their own types.
// Any thread may call these.
#ifndef TROUPE_UNSTABLE_AUTHORING_H
#define TROUPE_UNSTABLE_AUTHORING_H

#include <troupe/scene.h>

#include <stdio.h>

TR_BEGIN_C_

/// Zero means the default.
typedef struct tr_format_options {
    FILE *stream;        ///< Gets the canonical form, unless it is NULL.
    bool rewrite;        ///< Replaces the file with it, as tr_scene_save would, if they differ.
    tr_prefabs *prefabs; ///< As in tr_scene_options.
} tr_format_options;

/// Puts a scene or a prefab in canonical form: migrated, and as a load and a save would leave it, except that no hook
/// runs and that each comment stays with what it stood by. `differs` gets whether the file had other bytes. It and
/// `options` may be NULL. On failure it gives false and an error, and the file is as it was.
TR_API bool tr_scene_format(const char *path, const tr_format_options *options, bool *differs, tr_error *error);

/// Prints a JSON Schema (draft 7) of scenes and prefabs, with all the types that are declared. It is strict: what a
/// load would only warn of does not fit it. Gives false and an error if the stream cannot be written.
TR_API bool tr_scene_print_schema(FILE *stream, tr_error *error);

/// Whether the file is there that `path` means from `folder`. Otherwise it gives false and an error with no place,
/// which says what is missing and the nearest name that is there.
TR_API bool tr_asset_exists(const char *folder, const char *path, tr_error *error);

/// A field that a file sets to an asset. The `on_asset` of tr_scene_options gets each, with those of the prefabs that
/// the file holds, each prefab once. The pointers are valid during the call.
typedef struct tr_asset_use {
    const tr_type *type; ///< Such as that of tr_texture.
    tr_name path;
    tr_json_place place;
    const char *object; ///< Its path, as errors give it, or "" for a singleton.
} tr_asset_use;

/// A new world with the scene in it, on which no hook has run. Read it or save it, and then destroy it,
/// which runs none either.
TR_API tr_world *tr_scene_preview(const tr_scene *scene);

/// Whether values of the type can be part of a world's state: it is not for presentation, and holds no tr_opaque.
TR_API bool tr_type_can_be_state(const tr_type *type);

// ---- Merging ----

/// How a merge went.
typedef enum tr_merge_result {
    TR_MERGE_CLEAN,
    TR_MERGE_CONFLICTS, ///< The rest is merged. Of two values ours is taken, and what only one side deleted stays.
    TR_MERGE_REFUSED,   ///< Nothing is written: a file is no scene, has comments, or cannot be read or written.
} tr_merge_result;

/// Brings into the file `ours` the changes that lead from `base` to `theirs`, object by object and field by field. It
/// needs none of the game's types or prefabs. `base` may be an empty file. Each conflict, or the reason for a refusal,
/// is passed to `handler`, which may be NULL. Any thread may call it.
TR_API tr_merge_result tr_scene_merge(const char *base, const char *ours, const char *theirs, tr_error_handler *handler,
                                      void *context);

TR_END_C_

#endif
