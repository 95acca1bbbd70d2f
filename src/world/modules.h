// Modules of the engine's own.
#ifndef TROUPE_WORLD_MODULES_H
#define TROUPE_WORLD_MODULES_H

#include <troupe/world.h>

/// As tr_world_add_module, but the name must outlast the world, and a module with no state may have `restore` alone, to
/// hear of time travel. Threads may add modules of different names at once, as the caches that queries make do.
void tr_modules_add(tr_world *w, tr_module module);

/// The data of a module with no state, which the first call makes as `size` zeros. The name must outlast the world.
TR_INTERNAL void *tr_world_scratch(tr_world *w, const char *name, size_t size, void (*destroy)(void *data));

#endif
