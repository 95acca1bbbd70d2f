// Scene files: objects, their components and singletons, as JSON that people can read, edit and merge.
#ifndef TROUPE_SCENE_H
#define TROUPE_SCENE_H

#include <troupe/json.h>

TR_BEGIN_C_

struct tr_world;

/// Adds a file's objects to the world. All or nothing.
TR_API bool tr_scene_load(struct tr_world *w, const char *path, tr_error *error);

/// Writes the world to a file.
TR_API bool tr_scene_save(struct tr_world *w, const char *path, tr_error *error);

TR_END_C_

#endif
