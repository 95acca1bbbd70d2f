// What a world needs in order to tick. None of it is state.
#ifndef TROUPE_SIM_SIM_H
#define TROUPE_SIM_SIM_H

#include "base/thread.h"
#include "base/workers.h"
#include "sim/systems.h"
#include "world/parts.h"

#include <troupe/debug.h>
#include <troupe/input.h>

// A system in one world's schedule. Those of one phase and wave can run side by side.
typedef struct tr_scheduled {
    const tr_system *system;
    uint32_t wave, order;

    TR_ARRAY(const tr_table *) tables; // that match, in canonical order
    size_t tables_seen;
    uint32_t catalogue;

    // For this tick
    uint64_t seed;
    void **fixed;   // by term: the pointers that are the same for every row
    tr_side *flags; // by term: those of a `changed` one
    size_t items;   // in its queue
} tr_scheduled;

// A system's run over one chunk, its queue, or nothing. Work is cut the same way on any number of threads.
typedef struct tr_task {
    tr_scheduled *entry;
    uint32_t block;
    uint32_t first_row, end_row; // of the chunk; other threads may have its other rows
    int worker;
    size_t begin, end;             // of the letters that it left in that worker's outbox
    size_t moved_begin, moved_end; // the same of its moved objects
} tr_task;

// Tasks that run one after the other on one thread.
typedef struct tr_lane {
    size_t first, count;
} tr_lane;

// What one worker's systems want done that has to wait: pushes, commands, and word of moved transforms.
typedef struct tr_outbox {
    _Alignas(TR_CACHE_LINE) tr_world *w;
    TR_ARRAY(unsigned char) letters;
    TR_ARRAY(uint32_t) moved; // the objects in a hierarchy whose transforms were written
    uint32_t spawns;          // by the running task
} tr_outbox;

struct tr_input {
    const tr_world *w;
    uint16_t player;
};

typedef struct tr_sim {
    tr_names groups;
    bool all_groups;
    uint32_t version; // of the registry, when the schedule was made
    TR_ARRAY(tr_scheduled) schedule;
    tr_map drained; // the ids of the types whose queues a system drains

    tr_workers *workers; // NULL for one thread
    tr_outbox *outboxes;
    int outbox_count;
    TR_ARRAY(tr_task) tasks;
    TR_ARRAY(tr_lane) lanes;
    TR_ARRAY(unsigned char) commands; // of this phase, in serial order
    TR_ARRAY(tr_obj) spawned;

    TR_ARRAY(uint64_t) gathered; // a bit for each object; all clear between uses
    tr_input inputs[TR_MAX_PLAYERS];

    tr_mutex debug_lock;
    TR_ARRAY(tr_debug_shape) debug_shapes;
    size_t lasting_shapes; // those that were not drawn by a frame
    uint32_t debug_epoch;
    bool in_frame;
} tr_sim;

// ---- schedule.c ----

// Makes the schedule, if systems were registered since it was last made.
void tr_schedule_update(tr_world *w);
void tr_schedule_free(tr_sim *sim);

// Brings the entry's tables up to date.
void tr_schedule_match(const tr_world *w, tr_scheduled *entry);

// ---- waves.c ----

// Runs the systems of a phase in a settled world, and then their commands.
void tr_run_phase(tr_world *w, tr_phase phase);

// ---- sweep.c ----

void tr_run_task(tr_world *w, const tr_task *task, tr_outbox *outbox);

// Lowers the `changed` flags that a task with a multiple primary left up for its object's other instances.
void tr_finish_task(tr_world *w, const tr_task *task);

// ---- outbox.c ----

static inline void tr_outbox_moved(tr_outbox *outbox, tr_obj o) {
    tr_array_push(&outbox->moved, o.index);
}

// Acts on what a task left, except for its commands, which join those of the phase.
void tr_outbox_deliver(tr_world *w, const tr_task *task);
void tr_apply_commands(tr_world *w);

// ---- queue.c ----

void tr_queue_drop_first(tr_world *w, const tr_record *type, size_t count);
void tr_queues_end_tick(tr_world *w);

// ---- input.c ----

void tr_input_end_tick(tr_world *w);

// ---- hooks.c ----

// Runs a hook on one object's active components in attach order. An event stops once it is handled.
void tr_run_hook_on(tr_world *w, tr_obj o, tr_hook_ hook, void *argument);

// The same on every object.
void tr_run_hook(tr_world *w, tr_hook_ hook, void *argument);

// ---- debug.c ----

// Drops what the last frame drew.
void tr_debug_begin_frame(tr_world *w);

#endif
