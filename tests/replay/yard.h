// The yard: a small game that uses every kind of input, and a loop that does everything else to it at random.
//
// data/yard-1.rec is a recording of it that must play for ever, so its types and rules never change.
#ifndef TROUPE_TESTS_SCENE_YARD_H
#define TROUPE_TESTS_SCENE_YARD_H

#include "base/bytes.h"
#include "support/test.h"

#include <troupe/core.h>
#include <troupe/recording.h>

TR_STRUCT(Order, (int32_t, amount) (bool, urgent) (char, code[6]) (tr_name, item) (tr_string, words)
                 (tr_list(tr_vec2), route) (tr_obj, target));
TR_STRUCT(Keeper, (int32_t, score) (tr_name, item) (tr_string, words));
TR_STRUCT(Spark, (int32_t, life));
TR_STRUCT(Weather, (int32_t, wind));

/// Stands for changed code: from this tick on, unless it is zero, a keeper scores one more in each.
extern uint64_t yard_bonus_from;

/// Called in each keeper's update, unless it is NULL.
extern void (*yard_on_update)(tr_world *w);

tr_world *yard_create(int history);

enum { YARD_DEPTH = 3 };

/// How things stood at the end of a step.
typedef struct yard_step {
    bool settled; ///< Otherwise nothing is known of the topmost world.
    size_t depth;
    uint64_t hashes[YARD_DEPTH];
    int reach;
    unsigned char note[12];
    size_t note_size;
} yard_step;

typedef struct yard_run {
    TR_ARRAY(yard_step) steps;
    tr_bytes recording;
    TR_ARRAY(size_t) write_ends; ///< The recording's size after each write.
} yard_run;

/// Plays at random, and records that unless `options` is NULL. Its `write` is filled in.
yard_run yard_play(uint64_t seed, int steps, const tr_recorder_options *options);
void yard_run_free(yard_run *run);

/// A `write` for a recorder whose context is a yard_run.
bool yard_write(void *run, const void *bytes, size_t size);

/// Fails unless the replay shows what its step did in the run.
void yard_assert_shown(const yard_run *run, const tr_replay *replay);

#endif
