// What the commands `troupe fmt`, `schema` and `check` are made of, for programs that link their own types.
// Any thread may call these.
#ifndef TROUPE_AUTHORING_H
#define TROUPE_AUTHORING_H

#include <troupe/scene.h>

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

TR_END_C_

#endif
