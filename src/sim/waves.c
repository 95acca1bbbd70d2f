// Running a phase, wave by wave: on this thread or on all, and then gathering in order what the lanes left.
#include "base/hash.h"
#include "sim/profile.h"
#include "world/transforms.h"

// Each outbox has room for this many threads' fair shares of a wave.
enum { OUTBOX_SHARES = 4 };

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

static void run_lane(void *context, size_t index, int worker) {
    tr_world *w = context;
    const tr_sim *sim = w->sim;
    tr_outbox *outbox = &sim->outboxes[worker];
    tr_lane *lane = &sim->lanes.at[index];
    const bool timed = sim->workers && (sim->sharing || lane->entry->cost.runs_to_sample == 0);
    lane->worker = worker;
    if (timed) lane->started = tr_sim_now(sim);
    lane->begin = outbox->letters.count;
    lane->moved_begin = outbox->moved.count;
    lane->rows = tr_sweep_lane(w, lane, outbox);
    lane->end = outbox->letters.count;
    lane->moved_end = outbox->moved.count;
    if (timed) lane->ended = tr_sim_now(sim);
}

static void run_lanes_here(tr_world *w) {
    const tr_sim *sim = w->sim;
    for (size_t i = 0; i < sim->lanes.count; i++) {
        if (sim->profile) tr_profile_enter_system(w, sim->lanes.at[i].entry->system);
        run_lane(w, i, 0);
        if (sim->profile) tr_profile_leave(w, sim->lanes.at[i].rows);
    }
}

static void run_lanes_everywhere(tr_world *w) {
    tr_sim *sim = w->sim;
    const uint64_t start = tr_sim_now(sim);
    tr_workers_run(sim->workers, sim->lanes.count, run_lane, w);
    tr_lanes_account(sim, tr_sim_now(sim) - start);
    if (sim->profile) tr_profile_add_lanes(w, start);
}

// Who gets which lanes is a matter of luck, so outboxes grow together, or else one would at any time.
static void make_room(tr_sim *sim, size_t letters, size_t moved) {
    if (letters <= sim->peaks.letters && moved <= sim->peaks.moved) return;
    if (letters > sim->peaks.letters) sim->peaks.letters = letters;
    if (moved > sim->peaks.moved) sim->peaks.moved = moved;
    const size_t parts = ((size_t)sim->outbox_count + OUTBOX_SHARES - 1) / OUTBOX_SHARES;
    for (int i = 0; i < sim->outbox_count; i++) {
        tr_array_reserve(&sim->outboxes[i].letters, letters / parts);
        tr_array_reserve(&sim->outboxes[i].moved, moved / parts);
    }
}

static void deliver(tr_world *w) {
    tr_sim *sim = w->sim;
    size_t letters = 0, moved = 0;
    for (int i = 0; i < sim->outbox_count; i++) {
        letters += sim->outboxes[i].letters.count;
        moved += sim->outboxes[i].moved.count;
    }
    if (!letters && !moved) return;
    tr_stage_begin(w, TR_STAGE_DELIVER);
    for (size_t i = 0; i < sim->lanes.count; i++) tr_outbox_deliver(w, &sim->lanes.at[i]);
    for (int i = 0; i < sim->outbox_count; i++) sim->outboxes[i].letters.count = sim->outboxes[i].moved.count = 0;
    make_room(sim, letters, moved);
    tr_stage_end(w);
}

static void finish_lanes(tr_world *w) {
    const tr_sim *sim = w->sim;
    for (const tr_lane *lane = sim->lanes.at; lane < sim->lanes.at + sim->lanes.count; lane++) {
        const tr_system *system = lane->entry->system;
        if (system->queue && system->queue->access == TR_ACCESS_DRAIN_)
            tr_queue_drop_first(w, system->queue->type, lane->entry->items);
        if (system->filtered && system->primary->type->type.multiple) tr_sweep_finish(w, lane->entry);
    }
}

static void run_wave(tr_world *w, tr_scheduled *entries, size_t count) {
    tr_sim *sim = w->sim;
    tr_lanes_lay(w, entries, count);
    if (sim->lanes.count == 0) return;
    for (size_t i = 0; i < sim->lanes.count; i++) prepare_terms(w, sim->lanes.at[i].entry);
    tr_poses_reserve(w);

    // A system that runs alone has its wave to itself.
    const tr_system *first = entries[0].system;
    w->locked = first->whole_world ? NULL : "a system, which reaches only what it declares: use a command term";
    w->shared = !first->alone;
    w->hook_depth++;
    sim->sharing = sim->workers && tr_lanes_share(w, entries, count);
    if (sim->sharing)
        run_lanes_everywhere(w);
    else
        run_lanes_here(w);
    w->hook_depth--;
    w->shared = false;
    w->locked = NULL;

    if (sim->workers) tr_lanes_learn(sim);
    finish_lanes(w);
    deliver(w);
    if (!first->whole_world) return;
    tr_stage_sync(w);
    tr_occupancy_update(w);
}

void tr_run_phase(tr_world *w, tr_phase phase) {
    tr_sim *sim = w->sim;
    const size_t *bounds = &sim->phase_starts[phase - TR_PHASE_EARLY];
    if (bounds[0] == bounds[1]) return;
    tr_stage_begin(w, tr_stage_of_phase(phase));
    tr_occupancy_update(w);
    for (size_t first = bounds[0]; first < bounds[1];) {
        tr_scheduled *entry = &sim->schedule.at[first];
        if (tr_scheduled_is_idle(entry)) {
            first++;
            continue;
        }
        run_wave(w, entry, entry->wave_end - first);
        first = entry->wave_end;
    }
    if (sim->commands.count) {
        if (sim->commands.count > sim->peaks.commands) sim->peaks.commands = sim->commands.count;
        tr_stage_begin(w, TR_STAGE_COMMANDS);
        tr_apply_commands(w);
        tr_stage_end(w);
    }
    tr_stage_sync(w);
    tr_stage_end(w);
}
