// Destruction that the tick and the end of a world ask for.
#ifndef TROUPE_WORLD_DESTROY_H
#define TROUPE_WORLD_DESTROY_H

#include "world/state.h"

// Destroys what tr_destroy_later was given, and what the hooks of those give it.
void tr_destroy_doomed(tr_world *w);

// Refuses new objects from now on, and runs every on_detach that is owed. The objects may be left for tr_world_free.
void tr_destroy_all(tr_world *w);

#endif
