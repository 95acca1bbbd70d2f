// A world's cues: those that presentation has taken, and those that the ticks since have emitted.
//
// None of it is state. Going back in time drops the second kind and puts the first in doubt, and the next take settles
// the doubt by pairing what presentation had with what was emitted again.
#ifndef TROUPE_SIM_CUES_H
#define TROUPE_SIM_CUES_H

#include "sim/sim.h"

#include <troupe/cue.h>

typedef struct tr_cue_entry {
    uint64_t id; // zero unless it has started
    uint64_t tick;
    tr_obj source;
    tr_name name; // the source's
    const tr_type *type;
    size_t offset; // of its value
    bool skipped;
    bool newborn; // its source's birth was undone, so a repeat may give that another handle
    bool paired;
    bool adopted; // from a world that has ended, so nothing here can undo it
} tr_cue_entry;

// In the order of ticks.
typedef struct tr_cue_log {
    TR_ARRAY(tr_cue_entry) entries;
    TR_ARRAY(unsigned char) values;
    size_t first; // those before it are forgotten
} tr_cue_log;

typedef struct tr_cues {
    tr_cue_log taken, waiting;
    uint64_t undone_from; // the first tick that was undone since the last take, or UINT64_MAX
    bool travelled;       // and nothing has come of it yet, so a restore may still bring the present back
    bool wanted;          // there was a take
    bool suspended;       // while the rewind check repeats ticks
    tr_cue_log *copy;     // of the rewind check: it gets each cue too, suspended or not. Or NULL

    TR_ARRAY(tr_cue) news; // of the last take
    TR_ARRAY(unsigned char) news_values;

    tr_map first_alike; // for pairing
    TR_ARRAY(size_t) next_alike;
} tr_cues;

static inline const void *tr_cue_value(const tr_cue_log *log, const tr_cue_entry *entry) {
    return log->values.at + entry->offset;
}

// ---- cues.c ----

// The world frees them.
tr_cues *tr_cues_create(tr_world *w);

void tr_cues_begin_tick(tr_world *w);

// For a world that stands for one that has ended: the cues that have started play on, whatever becomes of it, and those
// that wait move to `orphans`.
void tr_cues_orphan(tr_world *w, tr_cue_log *orphans);

// Empties `orphans` into the world, as cues of its last tick that have no source.
void tr_cues_adopt(tr_world *w, tr_cue_log *orphans);

void tr_cue_log_empty(tr_cue_log *log);
void tr_cue_log_free(tr_cue_log *log);

// ---- cue_pairs.c ----

// Pairs the taken cues from `first` on with the waiting ones that repeat them, which get their ids.
void tr_cues_pair(tr_cues *cues, size_t first);

// Pairs the cues of a tick with those of its repeat. Gives one that is left over, and whose it is; or NULL.
const tr_cue_entry *tr_cue_logs_differ(tr_cue_log *first, tr_cue_log *repeat, bool *is_of_first);

#endif
