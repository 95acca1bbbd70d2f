// Putting a world that was built aside in the place of another, so that a load which fails has changed nothing.
#ifndef TROUPE_WORLD_REPLACE_H
#define TROUPE_WORLD_REPLACE_H

#include <troupe/declare.h>

// As tr_snapshot_restore from a snapshot of `donor`, which is settled, but it takes that one's memory. The donor can
// then only be freed.
void tr_world_replace(tr_world *w, tr_world *donor);

#endif
