// What the targets for scenes and prefabs share.
#ifndef TROUPE_TESTS_FUZZ_SCENES_H
#define TROUPE_TESTS_FUZZ_SCENES_H

#include "fuzz.h"

/// Loads the file into `w`. If it is refused the world must be as it was, and otherwise what it saves must load and
/// save to the same bytes, in a world from `make_world`.
bool fuzz_load_scene(tr_world *w, const char *path, tr_world *(*make_world)(void));

#endif
