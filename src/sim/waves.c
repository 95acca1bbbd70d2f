// Running a phase, wave by wave: cutting the work into tasks, sharing them out, and gathering what they leave in order.
#include "base/hash.h"
#include "sim/sim.h"
#include "world/transforms.h"

// Below this many rows in a wave, waking another thread costs more than it saves.
enum { ROWS_WORTH_SHARING = 4096 };

// Does on this thread all that may allocate in the store.
static void prepare_terms(tr_world *w, tr_scheduled *entry) {
    const tr_system *system = entry->system;
    entry->seed = tr_mix64(tr_mix64(w->state->seed ^ system->key) + w->state->tick);
    for (size_t i = 0; i < system->terms.count; i++) {
        const tr_record *type = system->terms.at[i].type;
        switch (system->terms.at[i].access) {
        case TR_ACCESS_CHANGED_: entry->flags[i] = tr_watch_ensure(w, tr_mix64(system->key) + type->key, type); break;
        case TR_ACCESS_READ_SINGLE_: entry->fixed[i] = (void *)tr_single_get(w, &type->type); break;
        case TR_ACCESS_WRITE_SINGLE_: entry->fixed[i] = tr_single_mut(w, &type->type); break;
        case TR_ACCESS_INPUT_: entry->fixed[i] = &w->sim->inputs[0]; break;
        default: entry->fixed[i] = w;
        }
        if (type == w->transform && system->terms.at[i].access == TR_ACCESS_READ_ANY_) tr_update_transforms(w);
    }
}

static void add_task(tr_sim *sim, tr_scheduled *entry, uint32_t block, uint32_t rows) {
    const bool continues = sim->tasks.count && sim->tasks.at[sim->tasks.count - 1].entry == entry;
    if (continues && !entry->system->splits)
        sim->lanes.at[sim->lanes.count - 1].count++;
    else
        tr_array_push(&sim->lanes, (tr_lane){sim->tasks.count, 1});
    tr_array_push(&sim->tasks, (tr_task){.entry = entry, .block = block, .end_row = rows});
}

// Returns how many rows that is.
static size_t add_tasks(tr_world *w, tr_scheduled *entry) {
    const tr_system *system = entry->system;
    size_t rows = 0;
    if (system->primary) {
        tr_schedule_match(w, entry);
        for (size_t i = 0; i < entry->tables.count; i++) {
            tr_each_chunk(w, entry->tables.at[i], block) {
                add_task(w->sim, entry, block, tr_chunk_at(w, block)->count);
                rows += tr_chunk_at(w, block)->count;
            }
        }
    } else {
        rows = entry->items = system->queue ? tr_type_state_of(w, system->queue->type).queue.count : 1;
        if (rows) add_task(w->sim, entry, 0, 0);
    }
    if (rows) prepare_terms(w, entry);
    return rows;
}

static void run_lane(void *context, size_t index, int worker) {
    tr_world *w = context;
    tr_outbox *outbox = &w->sim->outboxes[worker];
    const tr_lane lane = w->sim->lanes.at[index];
    for (tr_task *task = w->sim->tasks.at + lane.first; task < w->sim->tasks.at + lane.first + lane.count; task++) {
        task->worker = worker;
        task->begin = outbox->letters.count;
        task->moved_begin = outbox->moved.count;
        outbox->spawns = 0;
        tr_run_task(w, task, outbox);
        task->end = outbox->letters.count;
        task->moved_end = outbox->moved.count;
    }
}

static void gather(tr_world *w) {
    tr_sim *sim = w->sim;
    for (const tr_task *task = sim->tasks.at; task < sim->tasks.at + sim->tasks.count; task++) {
        const tr_term *queue = task->entry->system->queue;
        if (queue && queue->access == TR_ACCESS_DRAIN_) tr_queue_drop_first(w, queue->type, task->entry->items);
        tr_finish_task(w, task);
        if (task->end > task->begin || task->moved_end > task->moved_begin) tr_outbox_deliver(w, task);
    }
    for (int i = 0; i < sim->outbox_count; i++) sim->outboxes[i].letters.count = sim->outboxes[i].moved.count = 0;
}

static void run_wave(tr_world *w, tr_scheduled *entries, size_t count) {
    tr_sim *sim = w->sim;
    sim->tasks.count = sim->lanes.count = 0;
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) rows += add_tasks(w, &entries[i]);
    if (rows == 0) return;
    tr_poses_reserve(w);

    // A system that runs alone has its wave to itself.
    const tr_system *first = entries[0].system;
    w->locked = first->whole_world ? NULL : "a system, which reaches only what it declares: use a command term";
    w->shared = !first->alone;
    w->hook_depth++;
    tr_workers_run(rows >= ROWS_WORTH_SHARING && sim->lanes.count > 1 ? sim->workers : NULL, sim->lanes.count, run_lane,
                   w);
    w->hook_depth--;
    w->shared = false;
    w->locked = NULL;

    gather(w);
    if (first->whole_world) tr_apply_pending(w);
}

void tr_run_phase(tr_world *w, tr_phase phase) {
    tr_scheduled *schedule = w->sim->schedule.at;
    const size_t count = w->sim->schedule.count;
    size_t end = 0;
    while (end < count && schedule[end].system->phase < phase) end++;
    for (size_t first = end; first < count && schedule[first].system->phase == phase; first = end) {
        while (end < count && schedule[end].system->phase == phase && schedule[end].wave == schedule[first].wave) end++;
        run_wave(w, schedule + first, end - first);
    }
    tr_apply_commands(w);
}
