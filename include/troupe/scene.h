// Scene files: objects, their components and singletons, as JSON that people can read, edit and merge.
//
// Loading and saving are sync points, so they cannot be called from a hook or a system.
#ifndef TROUPE_SCENE_H
#define TROUPE_SCENE_H

#include <troupe/declare.h>
#include <troupe/json.h>

#include <stdio.h>

TR_BEGIN_C_

enum {
    TR_SCENE_VERSION = 1,           ///< Of the format: what is written, and the newest that is read.
    TR_SCENE_MAX_DEPTH = 100000,    ///< Levels of the hierarchy.
    TR_SCENE_MAX_COMPONENTS = 2048, ///< Listed on one object.
};

/// Adds a file's objects to the world and replaces the singletons that it lists; then runs `on_attach`, parents first,
/// in file order. All or nothing: on failure it gives false and an error, and the world is as it was. Unknown types and
/// fields are logged as warnings, and kept for the next save.
TR_API bool tr_scene_load(tr_world *w, const char *path, tr_error *error);

/// As tr_scene_load, from `size` bytes. `file` is for errors, and may be NULL.
TR_API bool tr_scene_load_text(tr_world *w, const void *text, size_t size, const char *file, tr_error *error);

/// As tr_scene_load, from a value in a document, which the caller keeps.
TR_API bool tr_scene_load_json(tr_world *w, tr_json scene, tr_error *error);

/// Writes the world's objects and singletons, in one canonical form, and leaves the world as it was. Gives false and an
/// error for what a load would refuse, or if the file cannot be written; the old file then stays whole. The old file's
/// comments are not kept: see tr_json_has_comments.
TR_API bool tr_scene_save(tr_world *w, const char *path, tr_error *error);

/// As tr_scene_save, to a stream. Nothing is written unless the whole world can be.
TR_API bool tr_scene_print(tr_world *w, FILE *stream, tr_error *error);

/// Receives an error, which is valid during the call.
typedef void tr_error_handler(void *context, const tr_error *error);

/// Reads a scene without loading it, passes every error in it to `handler`, which may be NULL, and gives their number.
/// Any thread may call it.
TR_API size_t tr_scene_check(const char *path, tr_error_handler *handler, void *context);

/// Sets `value`, which is of `type`, from JSON spelled as in a scene, and keeps to the fields' ranges. Fields that the
/// JSON leaves out stay as they are, and a "type" key is ignored. An unknown key is an error, and so is what needs a
/// world: a list, a tr_string or an object. On failure it gives false and an error, and `value` is as it was.
TR_API bool tr_value_from_json(const tr_type *type, tr_json json, void *value, tr_error *error);

TR_END_C_

#endif
