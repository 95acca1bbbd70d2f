// Taking persistent objects from one world to the next.
#ifndef TROUPE_SCENE_CARRY_H
#define TROUPE_SCENE_CARRY_H

#include "base/array.h"

#include <troupe/declare.h>

/// The roots of what has arrived in a world. All zero is empty, and the caller frees it.
typedef TR_ARRAY(tr_obj) tr_arrivals;

/// Copies each persistent object of `from` with its descendants, as a root at the same place in the world, and runs
/// `on_attach` on the copies. `from` stays as it is.
TR_INTERNAL void tr_carry(const tr_world *from, tr_world *to, tr_arrivals *arrivals);

/// Destroys each other persistent object that has the name of an arrival, which gets its parent, its transform, its id
/// and the references to it. Its descendants get the last two from those that have the same names.
TR_INTERNAL void tr_carry_replace_twins(tr_world *w, const tr_arrivals *arrivals);

#endif
