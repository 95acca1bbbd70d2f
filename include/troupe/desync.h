// Checking that ticks repeat, which finds state that a game keeps outside its world. See docs/determinism.md. The calls
// belong to the thread that has the world.
#ifndef TROUPE_DESYNC_H
#define TROUPE_DESYNC_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// The most ticks that tr_check_rewinds repeats.
enum { TR_CHECK_MAX_TICKS = 600 };

/// From now on each tr_tick goes back `ticks` ticks, runs them again with the same input, and compares state and cues.
/// Call it once, before the world's first tick. It needs no history, and does not change the run of a sound game, its
/// cues or how far it can rewind. It never goes back past a change that was made between ticks, other than input.
///
/// The world then keeps `ticks` copies of itself, and a tick costs that many ticks and hashes.
TR_API void tr_check_rewinds(tr_world *w, int ticks);

/// How a tick failed the check.
typedef enum tr_desync_kind {
    TR_DESYNC_REPEAT, ///< The tick gave something else when it was run again: some state is outside the world.
    TR_DESYNC_REWIND, ///< The history missed a write in the tick, or just after it: likely a stale or const pointer.
} tr_desync_kind;

/// What the check found.
typedef struct tr_desync {
    tr_desync_kind kind;
    uint64_t tick;       ///< The first that differs. A world's first tick is 1.
    const char *summary; ///< One line: the tick and the first difference.
    const char *text;    ///< Several lines: the differences, and the likely cause.

    // The engine's. See unstable/diff.h: `a` is what there was, and `b` what the check got. It lists the first few,
    // and none where only cues differ.
    const struct tr_diff *diff;
} tr_desync;

/// The first desync that the check has found, or NULL. The world owns it, and from then on ticks unchecked.
TR_API const tr_desync *tr_desync_of(const tr_world *w);

TR_END_C_

#endif
