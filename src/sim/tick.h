// The steps of tr_tick, for the rewind check, which takes its place.
#ifndef TROUPE_SIM_TICK_H
#define TROUPE_SIM_TICK_H

#include "sim/sim.h"

typedef struct tr_tick_check {
    void (*tick)(tr_world *w); // in a settled world
    void (*destroy)(struct tr_tick_check *check);
} tr_tick_check;

// Runs a tick and keeps it in the history. It tells no witness.
void tr_run_tick(tr_world *w);

#endif
