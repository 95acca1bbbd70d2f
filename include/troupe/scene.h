// Scene files: objects, their components and singletons, as JSON that people can read, edit and merge.
//
// Loading and saving are sync points, so they cannot be called from a hook or a system. A call that takes a world
// belongs to the thread that has it, and any thread may make the rest.
#ifndef TROUPE_SCENE_H
#define TROUPE_SCENE_H

#include <troupe/declare.h>
#include <troupe/json.h>
#include <troupe/memory.h>
#include <troupe/prefab.h>

TR_BEGIN_C_

/// The format's version and limits.
enum {
    TR_SCENE_VERSION = 1,             ///< Of the format: what is written, and the newest that is read.
    TR_SCENE_MAX_DEPTH = 100000,      ///< Levels of the hierarchy.
    TR_SCENE_MAX_COMPONENTS = 2048,   ///< Listed on one object.
    TR_SCENE_MAX_INSTANCED = 4000000, ///< Objects that a file's instances of prefabs bring.
};

/// Adds a file's objects to the world and replaces the singletons that it lists; then runs `on_attach`, parents first,
/// in file order. All or nothing: on failure it gives false and an error, and the world is as it was. Unknown types and
/// fields are logged as warnings, and kept for the next save.
TR_API bool tr_scene_load(tr_world *w, const char *path, tr_error *error);

/// As tr_scene_load, from `size` bytes. `file` is for errors, and may be NULL.
TR_API bool tr_scene_load_text(tr_world *w, const void *text, size_t size, const char *file, tr_error *error);

/// Writes the world's objects and singletons, in one canonical form, and leaves the world as it was. Gives false and an
/// error for what a load would refuse, or if the file cannot be written; the old file then stays whole. The old file's
/// comments are not kept.
TR_API bool tr_scene_save(tr_world *w, const char *path, tr_error *error);

/// As tr_scene_save, to text that the caller frees with tr_bytes_free. It has `*size` bytes and a zero after them;
/// `size` may be NULL. Gives NULL on failure.
TR_API char *tr_scene_save_text(tr_world *w, size_t *size, tr_error *error);

// ---- A load in two steps ----

/// A scene that has been read and found sound, with its prefabs. It never changes, so any threads may share it.
typedef struct tr_scene tr_scene;

struct tr_asset_use;

/// Zero means the default. The functions are called on the thread that reads.
typedef struct tr_scene_options {
    /// Where prefabs come from: a new cache for the nearest folder at or above the file that has a troupe.json, or else
    /// for the file's own.
    tr_prefabs *prefabs;
    /// With this, reading goes on after an error, and each is passed to it, those in prefabs included.
    tr_error_handler *on_error;
    /// Told now and then how much is done, from 0 to 1. Giving false makes the reading fail.
    bool (*on_progress)(void *context, float done);
    void *context;

    // The engine's. See unstable/authoring.h.
    void (*on_asset)(void *context, const struct tr_asset_use *use);
} tr_scene_options;

/// The slow step, which needs no world and can run on any thread: reads and checks a file and its prefabs. Gives a
/// scene that the caller frees, or NULL and the first error. `options` may be NULL.
TR_API tr_scene *tr_scene_read(const char *path, const tr_scene_options *options, tr_error *error);

/// The same from a value in a document, which must last as long as the scene.
TR_API tr_scene *tr_scene_read_json(tr_json json, const tr_scene_options *options, tr_error *error);

/// NULL does nothing.
TR_API void tr_scene_free(tr_scene *scene);

/// How many roots the scene has.
TR_API size_t tr_scene_root_count(const tr_scene *scene);

/// The quick step: does to the world what tr_scene_load does, any number of times. The scene's roots become children of
/// `parent`, which may be TR_NO_OBJ, and are stored in `roots`, which may be NULL. Gives false and an error, with the
/// world as it was, only if the parent is dead or the world has no room.
TR_API bool tr_scene_add(tr_world *w, const tr_scene *scene, tr_obj parent, tr_obj *roots, tr_error *error);

// ---- Single values ----

/// Sets `value`, which is of `type`, from JSON spelled as in a scene, and keeps to the fields' ranges. Fields that the
/// JSON leaves out stay as they are, and a "type" key is ignored. An unknown key is an error, and so is what needs a
/// world: a list, a tr_string or an object. On failure it gives false and an error, and `value` is as it was.
TR_API bool tr_value_from_json(const tr_type *type, tr_json json, void *value, tr_error *error);

TR_END_C_

#endif
