// A witness is told when a world's time moves. That is how a recording follows a world, whoever drives it.
#ifndef TROUPE_WORLD_WITNESS_H
#define TROUPE_WORLD_WITNESS_H

#include "world/state.h"

typedef enum tr_witness_moment {
    TR_BEFORE_TICK, // once the world is settled
    TR_AFTER_TICK,  // once the history has it
    TR_AFTER_REWIND,
    TR_BEFORE_INPUT, // a write to the input, between ticks
    TR_AFTER_INPUT,
    TR_BEFORE_HISTORY, // a settled world becomes the first state of its history, with no tick
    TR_AFTER_HISTORY,
    TR_BEFORE_DESTROY,
} tr_witness_moment;

typedef struct tr_witness {
    void (*notice)(struct tr_witness *self, tr_witness_moment moment); // or NULL

    // A replayed world has only the history since its last key frame, but says what the recorded one could reach.
    bool feigns_reach;
    int reach;
} tr_witness;

static inline void tr_tell_witness(const tr_world *w, tr_witness_moment moment) {
    if (TR_UNLIKELY_(w->witness != NULL) && w->witness->notice) w->witness->notice(w->witness, moment);
}

#endif
