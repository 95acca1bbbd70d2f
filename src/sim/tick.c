// The life of a world: its start, its tick and its end.
#include "sim/sim.h"
#include "world/destroy.h"

enum { MAX_THREADS = 256 };

static tr_sim *create_sim(tr_world *w, const tr_world_options *options) {
    TR_ASSERT(options->threads >= 0, "tr_world_create: the number of threads cannot be negative: use 0 for one");
    tr_sim *sim = tr_alloc_zero(sizeof *sim);
    sim->all_groups = !options->groups;
    tr_names_parse(&sim->groups, options->groups);
    if (options->threads > 1)
        sim->workers = tr_workers_create(options->threads < MAX_THREADS ? options->threads : MAX_THREADS);
    sim->outbox_count = sim->workers ? tr_workers_count(sim->workers) : 1;
    sim->outboxes = tr_alloc_aligned((size_t)sim->outbox_count * sizeof *sim->outboxes);
    for (int i = 0; i < sim->outbox_count; i++) sim->outboxes[i] = (tr_outbox){.w = w};
    for (int player = 0; player < TR_MAX_PLAYERS; player++) sim->inputs[player] = (tr_input){w, (uint16_t)player};
    tr_mutex_init(&sim->debug_lock);
    return sim;
}

static void destroy_sim(tr_sim *sim) {
    tr_workers_destroy(sim->workers);
    tr_schedule_free(sim);
    for (int i = 0; i < sim->outbox_count; i++) {
        tr_array_free(&sim->outboxes[i].letters);
        tr_array_free(&sim->outboxes[i].moved);
    }
    tr_free_aligned(sim->outboxes);
    tr_array_free(&sim->groups);
    tr_array_free(&sim->tasks);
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
    tr_world *w = tr_alloc_zero(sizeof *w);
    tr_world_init(w, options);
    w->sim = create_sim(w, options);
    tr_schedule_update(w);
    return w;
}

void tr_world_destroy(tr_world *w) {
    if (!w) return;
    TR_ASSERT(w->hook_depth == 0,
              "tr_world_destroy: called from one of its own hooks or systems: call it between ticks");
    tr_destroy_all(w);
    tr_sim *sim = w->sim;
    tr_world_free(w);
    destroy_sim(sim);
    tr_free(w);
}

static void run_hook_phase(tr_world *w, tr_hook_ hook) {
    float dt = w->state->dt;
    tr_run_hook(w, hook, &dt);
    tr_apply_pending(w);
}

void tr_tick(tr_world *w) {
    tr_settle(w, "tr_tick");
    tr_schedule_update(w);
    w->epoch++;

    run_hook_phase(w, TR_INPUT_);
    run_hook_phase(w, TR_UPDATE_);
    for (int phase = TR_PHASE_EARLY; phase <= TR_PHASE_LATE; phase++) {
        tr_run_phase(w, (tr_phase)phase);
        tr_apply_pending(w);
    }
    run_hook_phase(w, TR_LATE_UPDATE_);

    tr_destroy_doomed(w);
    tr_queues_end_tick(w);
    tr_input_end_tick(w);
    tr_apply_pending(w);
    w->state->tick++;
    tr_commit_tick(w);
}
