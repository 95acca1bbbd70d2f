// What a profile is made of, and how a tick tells it what is running. Only the world's own thread ever writes to it.
#ifndef TROUPE_SIM_PROFILE_H
#define TROUPE_SIM_PROFILE_H

#include "base/map.h"
#include "sim/sim.h"

#include <troupe/profile.h>

// The engine's own steps, in the order of a report.
typedef enum tr_stage {
    TR_STAGE_TICK,
    TR_STAGE_ON_INPUT,
    TR_STAGE_ON_UPDATE,
    TR_STAGE_EARLY,
    TR_STAGE_UPDATE,
    TR_STAGE_PHYSICS,
    TR_STAGE_LATE,
    TR_STAGE_ON_LATE_UPDATE,
    TR_STAGE_CLEANUP,
    TR_STAGE_HISTORY,
    TR_STAGE_ON_FRAME,
    TR_STAGE_ON_RENDER,
    TR_STAGE_GAME, // no step: where systems and hooks go in that order
    TR_STAGE_DELIVER,
    TR_STAGE_COMMANDS,
    TR_STAGE_SYNC,
} tr_stage;

// Hooks that nest deeper count as part of the one that called them.
enum { TR_PROFILE_DEPTH = 16 };

// One thing in one place of the call tree. Node 0 is the root.
typedef struct tr_profile_node {
    tr_profile_entry entry;
    tr_stage stage;
    uint32_t parent;
    uint64_t lap, lap_ns; // the latest lap that it ran in, and for how long
} tr_profile_node;

typedef struct tr_profile_span {
    uint64_t start, end;
    uint32_t node, worker;
    uint64_t amount; // a tick's number, a system's rows, or a hook's calls
} tr_profile_span;

typedef struct tr_profile_call {
    uint32_t node;
    uint64_t start, surplus;
} tr_profile_call;

struct tr_profile {
    TR_ARRAY(tr_profile_node) nodes;
    tr_map node_of; // from a hash of a parent and a thing

    tr_profile_call calls[TR_PROFILE_DEPTH];
    size_t depth;
    uint64_t ticks;
    uint64_t lap;     // counts the outermost calls
    uint64_t surplus; // of CPU time over wall time so far; it may wrap

    tr_profile_span *spans; // a ring
    size_t span_limit;
    uint64_t span_count; // with those that were overwritten

    TR_ARRAY(tr_profile_entry) outline;
};

// ---- profile.c ----

const char *tr_stage_name(tr_stage stage);

// "Bullet.on_update", for as long as the process lasts.
const char *tr_hook_name(const tr_record *type, tr_hook_ hook);

// These need the world to have a profile. Each that enters is matched by one tr_profile_leave.
void tr_profile_enter_stage(const tr_world *w, tr_stage stage);
void tr_profile_enter_system(const tr_world *w, const tr_system *system);
void tr_profile_enter_hook(const tr_world *w, const tr_record *type, tr_hook_ hook);
void tr_profile_leave(const tr_world *w, uint64_t amount);

// Calls a hook, and times it.
const char *tr_profile_call_hook(const tr_record *type, tr_hook_ hook, tr_world *w, tr_obj o, void *self,
                                 void *argument);

// Takes the times of the lanes that the workers have just run, in a wave that began at `start`.
void tr_profile_add_lanes(const tr_world *w, uint64_t start);

static inline tr_stage tr_stage_of_phase(tr_phase phase) {
    return (tr_stage)(TR_STAGE_UPDATE + (int)phase);
}

static inline void tr_stage_begin(const tr_world *w, tr_stage stage) {
    if (TR_UNLIKELY_(w->sim->profile)) tr_profile_enter_stage(w, stage);
}

static inline void tr_stage_end(const tr_world *w) {
    if (TR_UNLIKELY_(w->sim->profile)) tr_profile_leave(w, 0);
}

// A sync point within a tick.
static inline void tr_stage_sync(tr_world *w) {
    if (!w->unsettled) return;
    tr_stage_begin(w, TR_STAGE_SYNC);
    tr_apply_pending(w);
    tr_stage_end(w);
}

#endif
