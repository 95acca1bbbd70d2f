// The slow half of a load: a scene, a map or a saved game, told apart by content, read and checked with no world at
// hand. Any thread may do it.
#ifndef TROUPE_APP_LEVEL_FILE_H
#define TROUPE_APP_LEVEL_FILE_H

#include "app/saved_game.h"
#include "assets/references.h"

#include <troupe/assets.h>
#include <troupe/scene.h>
#include <troupe/sheet.h>

#include <stdatomic.h>

/// How a reading on another thread is followed and stopped.
typedef struct tr_read_progress {
    _Atomic(float) done; ///< From 0 to 1.
    atomic_bool cancelled;
} tr_read_progress;

/// Fill in the first five members. A file that is read and has no scene, sheet or saved game is a map, which is then in
/// the asset cache.
typedef struct tr_level_file {
    char *path; ///< Absolute, and owned.
    tr_assets *assets;
    tr_prefabs *prefabs;
    const char *draft;         ///< Text that stands for the file, or NULL.
    tr_read_progress *reading; ///< With this, the file's assets are loaded too.

    tr_scene *scene;
    bool is_model; // which is read as a scene
    tr_sheet sheet;
    tr_saved_stage *saved;
    tr_json_document *document;
    tr_references references; // with a `reading`
} tr_level_file;

bool tr_level_file_read(tr_level_file *file, tr_error *error);

/// Puts a scene or a map into a world, under `parent` unless that is TR_NO_OBJ. `map` gets a map's object.
bool tr_level_file_build(const tr_level_file *file, tr_world *w, tr_obj parent, tr_obj *map, tr_error *error);

void tr_level_file_free(tr_level_file *file);

#endif
