// The life of a world: its start, its tick and its end.
#include "sim/tick.h"

#include "base/clock.h"
#include "base/float_mode.h"
#include "base/simulating.h"
#include "sim/cues.h"
#include "sim/profile.h"
#include "world/destroy.h"
#include "world/witness.h"

#include <time.h>

enum { MAX_THREADS = 256 };

static tr_sim *create_sim(tr_world *w, const tr_world_options *options) {
    TR_ASSERT(options->threads >= 0, "tr_world_create: the number of threads cannot be negative: use 0 for one");
    TR_ASSERT(!options->clock || options->clock->now,
              "tr_world_create: the clock has no `now`: use NULL for the system's");
    tr_sim *sim = tr_alloc_zero(sizeof *sim);
    sim->clock = tr_clock_or_system(options->clock);
    sim->all_groups = !options->groups;
    tr_names_parse(&sim->groups, options->groups);
    if (options->threads > 1)
        sim->workers = tr_workers_create(options->threads < MAX_THREADS ? options->threads : MAX_THREADS);
    sim->outbox_count = sim->workers ? tr_workers_count(sim->workers) : 1;
    sim->outboxes = tr_alloc_aligned((size_t)sim->outbox_count * sizeof *sim->outboxes);
    for (int i = 0; i < sim->outbox_count; i++) sim->outboxes[i] = (tr_outbox){.w = w};
    for (int player = 0; player < TR_MAX_PLAYERS; player++) sim->inputs[player] = (tr_input){w, (uint16_t)player};
    tr_mutex_init(&sim->debug_lock);
    sim->cues = tr_cues_create(w);
    return sim;
}

static void destroy_sim(tr_sim *sim) {
    if (sim->check) sim->check->destroy(sim->check);
    tr_workers_destroy(sim->workers);
    tr_schedule_clear(sim);
    for (int i = 0; i < sim->outbox_count; i++) {
        tr_array_free(&sim->outboxes[i].letters);
        tr_array_free(&sim->outboxes[i].moved);
    }
    tr_free_aligned(sim->outboxes);
    tr_array_free(&sim->groups);
    tr_array_free(&sim->lanes);
    tr_array_free(&sim->commands);
    tr_array_free(&sim->spawned);
    tr_array_free(&sim->gathered);
    tr_array_free(&sim->debug_shapes);
    tr_mutex_destroy(&sim->debug_lock);
    tr_free(sim);
}

tr_world *tr_world_create(const tr_world_options *options) {
    static const tr_world_options defaults;
    if (!options) options = &defaults;
    tr_float_mode_reset();
    tr_world *w = tr_alloc_zero(sizeof *w);
    tr_world_init(w, options);
    w->sim = create_sim(w, options);
    tr_schedule_update(w);
    tr_roster_join(&tr_all_worlds, &w->sim->listing, w);
    return w;
}

void tr_world_destroy(tr_world *w) {
    if (!w) return;
    TR_ASSERT(w->hook_depth == 0,
              "tr_world_destroy: called from one of its own hooks or systems: call it between ticks");
    tr_tell_witness(w, TR_BEFORE_DESTROY);
    tr_destroy_all(w);
    tr_sim *sim = w->sim;
    tr_roster_leave(&tr_all_worlds, &sim->listing);
    tr_world_free(w);
    destroy_sim(sim);
    tr_free(w);
}

static void run_hook_phase(tr_world *w, tr_hook_ hook, tr_stage stage) {
    float dt = w->state->dt;
    tr_stage_begin(w, stage);
    tr_run_hook(w, hook, &dt);
    tr_stage_sync(w);
    tr_stage_end(w);
}

static void clean_up(tr_world *w) {
    tr_stage_begin(w, TR_STAGE_CLEANUP);
    tr_destroy_doomed(w);
    tr_queues_end_tick(w);
    tr_input_end_tick(w);
    tr_stage_sync(w);
    tr_sim_trim(w);
    tr_stage_end(w);
}

void tr_run_tick(tr_world *w) {
    tr_cues_begin_tick(w);
    w->epoch++;
    w->epoch_tick = w->state->tick;

    const bool was_simulating = tr_set_simulating(true);
    w->sim->ticking = true;
    run_hook_phase(w, TR_INPUT_, TR_STAGE_ON_INPUT);
    run_hook_phase(w, TR_UPDATE_, TR_STAGE_ON_UPDATE);
    for (int phase = TR_PHASE_EARLY; phase <= TR_PHASE_LATE; phase++) tr_run_phase(w, (tr_phase)phase);
    run_hook_phase(w, TR_LATE_UPDATE_, TR_STAGE_ON_LATE_UPDATE);
    clean_up(w);
    w->sim->ticking = false;
    tr_set_simulating(was_simulating);

    w->state->tick++;
    tr_stage_begin(w, TR_STAGE_HISTORY);
    tr_commit_tick(w, w->sim->workers);
    tr_stage_end(w);
}

void tr_tick(tr_world *w) {
    TR_ASSERT(w->hook_depth == 0,
              "tr_tick: called from a hook or a system, whose pointers it would end: call it between ticks");
    tr_float_mode_reset();
    tr_stage_begin(w, TR_STAGE_TICK);
    tr_stage_sync(w);
    tr_schedule_update(w);
    tr_tell_witness(w, TR_BEFORE_TICK);
    if (TR_UNLIKELY_(w->sim->check != NULL))
        w->sim->check->tick(w);
    else
        tr_run_tick(w);
    tr_stage_end(w);
    tr_tell_witness(w, TR_AFTER_TICK);
}
