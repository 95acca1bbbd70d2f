// A world as the text of a scene.
#ifndef TROUPE_SCENE_SAVE_H
#define TROUPE_SCENE_SAVE_H

#include <troupe/scene.h>

/// What tr_scene_save would write, which the caller frees with tr_free; or NULL and an error, which names `file`.
TR_INTERNAL char *tr_scene_text(tr_world *w, const char *file, size_t *size, tr_error *error);

#endif
