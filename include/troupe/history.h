// Time travel: hashes, rewinds and snapshots. Each is a sync point, so none is for a hook or a system.
//
// Going back brings back handles, the next handles to be given out, iteration order, input, the tick count and random
// numbers, and runs no simulation hook. Ticking on gives what a world that never went back gives. The calls belong to
// the thread that has the world.
#ifndef TROUPE_HISTORY_H
#define TROUPE_HISTORY_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// A hash of all simulation state and nothing else. It is the same on any number of threads and in any link order.
TR_API uint64_t tr_hash(tr_world *w);

/// Returns to the end of the tick `ticks` ago, at a cost that follows what changed; 0 undoes what was done since the
/// last tick. The later ticks are dropped. False, with nothing changed, if that is out of reach.
TR_API bool tr_rewind(tr_world *w, int ticks);

/// The most ticks that tr_rewind can go back now, or -1 if there is no completed tick to return to.
TR_API int tr_rewind_reach(const tr_world *w);

/// A copy of a world's state, for this process. It is independent of its world, and threads can share it.
typedef struct tr_snapshot tr_snapshot;

/// The caller frees it.
TR_API tr_snapshot *tr_snapshot_take(tr_world *w);

/// Makes `w`, which can be any world, what the snapshot's was. Empties the history, and detaches all presentation
/// components, adding again those that others need.
TR_API void tr_snapshot_restore(tr_world *w, const tr_snapshot *snapshot);

/// NULL does nothing.
TR_API void tr_snapshot_free(tr_snapshot *snapshot);

TR_END_C_

#endif
