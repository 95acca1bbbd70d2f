// A tripwire tells whether a world may have been written to between two ticks, without reading the world. It listens to
// the marks that every write makes for the journal, and lends marks to the blocks that have none.
#ifndef TROUPE_WORLD_TRIPWIRE_H
#define TROUPE_WORLD_TRIPWIRE_H

#include "world/state.h"

// All zero is the start.
typedef struct tr_tripwire {
    unsigned char root[sizeof(tr_state)]; // whose writes are not marked
    TR_ARRAY(unsigned char) marks;        // which nobody reads, so all blocks share them
} tr_tripwire;

// From now on, writes trip it. Lift it before the world ticks, and before it is freed.
void tr_tripwire_lay(tr_tripwire *wire, tr_world *w);

// Also true where a write changed nothing, and for any world with a module whose state lies outside it.
bool tr_tripwire_tripped(const tr_tripwire *wire, const tr_world *w);

void tr_tripwire_lift(const tr_tripwire *wire, tr_world *w);

#endif
