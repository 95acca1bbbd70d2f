// Measurements that suit any game.
#include "probes.h"

#include <troupe/unstable/match_recording.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP = 5 }; // seconds, in which clients join and are sent the world

tr_netsim *warm_up(tr_netsim_options options) {
    tr_error error;
    options.seed = 1;
    tr_netsim *sim = tr_netsim_create(&options, &error);
    if (!sim) tr_fail("%s", error.message);
    tr_netsim_run(sim, WARM_UP);
    tr_netsim_reset_report(sim);
    return sim;
}

void finish(tr_netsim *sim) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) {
        tr_error_print(&error);
        exit(1);
    }
    tr_netsim_destroy(sim);
}

void play_nothing(tr_world *w, tr_rng *rng) {
    (void)w, (void)rng;
}

// ---- Rollback ----

static long allocations;

static void *count_allocation(void *context, void *block, size_t size) {
    (void)context;
    allocations++;
    return realloc(block, size);
}

static void release(void *context, void *block) {
    (void)context;
    free(block);
}

static double milliseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// A step of the first client, from when its bot has played until the next machine's turn.
static struct {
    tr_netsim *sim;
    tr_bot *bot;
    double began, times[1 << 14];
    long allocations_before, allocated;
    uint64_t replayed, frames;
    size_t count;
    bool open;
} steps;

static void close_step(void) {
    const double time = milliseconds() - steps.began;
    tr_net_stats stats;
    if (!steps.open || !tr_net_stats_of(tr_netsim_session(steps.sim, 1), 0, &stats)) return;
    if (stats.replayed - steps.replayed >= 16 && steps.count < sizeof steps.times / sizeof *steps.times) {
        steps.times[steps.count++] = time;
        steps.frames += stats.replayed - steps.replayed;
        steps.allocated += allocations != steps.allocations_before;
    }
    steps.replayed = stats.replayed;
    steps.open = false;
}

// The host's bot shoves the first client's object in every tick, so that each snapshot is a surprise.
static void play_and_time(tr_world *w, tr_rng *rng) {
    close_step();
    steps.bot(w, rng);
    if (!steps.sim) return;
    if (tr_has_authority(w))
        tr_translate(w, tr_possessed(w, tr_net_status_of(tr_netsim_session(steps.sim, 1)).player), tr_v3(0.002f, 0, 0));
    steps.open = w == tr_netsim_world(steps.sim, 1);
    steps.allocations_before = allocations;
    steps.began = milliseconds();
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void time_rollbacks(tr_netsim_options options, const char *name) {
    memset(&steps, 0, sizeof steps);
    steps.bot = options.bot;
    options.bot = play_and_time;
    options.server.host = true;
    tr_netsim *sim = steps.sim = warm_up(options);
    tr_netsim_add_delay(sim, 1, 220);
    tr_netsim_run(sim, 15);
    steps.count = steps.frames = 0;
    steps.allocated = 0;
    tr_netsim_run(sim, 20);
    qsort(steps.times, steps.count, sizeof *steps.times, by_value);
    printf(
        "rollback     %-5s  %zu steps that ran %.1f frames again: median %.2f ms, p99 %.2f ms; %ld of them allocated\n",
        name, steps.count, (double)steps.frames / (double)steps.count, steps.times[steps.count / 2],
        steps.times[steps.count * 99 / 100], steps.allocated);
    steps.sim = NULL;
    steps.open = false;
    finish(sim);
}

// ---- Recording ----

static struct {
    unsigned char *bytes;
    size_t size;
} file;

static bool store(void *context, const void *bytes, size_t size) {
    (void)context;
    void *grown = realloc(file.bytes, file.size + size);
    if (!grown) return false;
    file.bytes = grown;
    memcpy(file.bytes + file.size, bytes, size);
    file.size += size;
    return true;
}

static tr_world *load_scene(void *options, const char *scene, tr_error *error) {
    (void)scene;
    const tr_netsim_options *game = options;
    return game->load(game->context, error);
}

static void unload_scene(void *options, tr_world *w) {
    const tr_netsim_options *game = options;
    game->unload ? game->unload(game->context, w) : tr_world_destroy(w);
}

static double slowest_seek(tr_netsim_options game) {
    tr_error error;
    tr_match_recording *match = tr_match_recording_open_bytes(file.bytes, file.size, NULL, &error);
    tr_match_replay *replay =
        match ? tr_match_replay_create(match, &(tr_match_replay_options){load_scene, unload_scene, &game}, &error)
              : NULL;
    tr_rng rng = tr_rng_seeded(1);
    double slowest = 0;
    for (int i = 0; i < 500; i++) {
        const double began = milliseconds();
        if (!replay || !tr_match_replay_seek(replay, (uint64_t)tr_rng_int(&rng, 0, 3600), &error))
            tr_fail("%s", error.message);
        slowest = fmax(slowest, milliseconds() - began);
    }
    tr_match_replay_destroy(replay);
    tr_match_recording_close(match);
    return slowest;
}

tr_netsim_report record_minute(tr_netsim *sim, const tr_netsim_options *game, const char *name) {
    tr_net *server = tr_netsim_session(sim, 0);
    tr_net_record(server, &(tr_recorder_options){.write = store}, NULL);
    tr_netsim_run(sim, 60);
    tr_net_stop_recording(server, NULL);
    const tr_netsim_report report = tr_netsim_report_of(sim);
    printf("recording    %-5s  %.2f MB a minute, slowest of 500 seeks %.1f ms; server tick mean %.2f ms, p99 %.2f ms\n",
           name, (double)file.size / 1e6, slowest_seek(*game), report.server_tick_mean_ms, report.server_tick_p99_ms);
    free(file.bytes);
    memset(&file, 0, sizeof file);
    return report;
}

// ---- The program ----

int run_parts(const bench_part *parts, int argc, char **argv) {
    tr_set_allocator(&(tr_allocator){.reallocate = count_allocation, .release = release});
    tr_set_log_level(TR_LOG_WARN);
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool any = false;
    for (const bench_part *part = parts; part->name; part++) {
        if (argc > 2 || (argc == 2 && strcmp(argv[1], part->name) != 0)) continue;
        part->run();
        any = true;
    }
    if (any) return 0;
    fprintf(stderr, "usage: %s [", argv[0]);
    for (const bench_part *part = parts; part->name; part++)
        fprintf(stderr, "%s%s", part->name, part[1].name ? " | " : "]\n");
    return 2;
}
