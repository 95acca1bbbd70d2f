// Leftovers: the components, singletons and fields of a saved game that the game has no place for. They wait in a note
// of the world's, and so in its later saves, until a load finds that there is a place again.
#ifndef TROUPE_SAVED_LEFTOVERS_H
#define TROUPE_SAVED_LEFTOVERS_H

#include "saved/convert.h"

// Call it when all else is built. `plans` has one for each of the save's types, with NULL for those that are unknown or
// have no values of their own. Objects that get a component whose on_attach must run are added to `newcomers`.
bool tr_leftovers_settle(tr_converter *c, const tr_saved *saved, tr_plan *const *plans, tr_obj_array *newcomers);

#endif
