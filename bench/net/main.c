// net-bench: the netcode's figures, from a synthetic shooter on simulated links. All but the times are the same in
// every run. It fails if a game does not converge.
#include "game.h"
#include "probes.h"

#include <stdio.h>

static field EMPTY = {0, 0, 60, 0}, ARENA = {188, 0.25f, 60, 0}, IDLE = {188, 0, 0, 0}, LARGE = {2000, 0.5f, 200, 40},
             RANGE = {8, 1, 40, 0};

static tr_netsim *start(field *f, int clients, const char *profile, tr_bot *bot, tr_net_options server) {
    return warm_up((tr_netsim_options){load_field, .context = f, clients, profile, .bot = bot, .server = server});
}

// ---- Corrections ----

static void corrections(void) {
    static const char *const profiles[] = {"clean", "good", "poor", "awful"};

    for (size_t i = 0; i < sizeof profiles / sizeof *profiles; i++) {
        tr_netsim *sim = start(&EMPTY, 4, profiles[i], play_runner, (tr_net_options){0});
        tr_netsim_run(sim, 600);
        const tr_netsim_report r = tr_netsim_report_of(sim);
        printf("corrections  %-5s  %.4f%% of %llu frames; %.1f frames wait at the server; puppets are %.0f ms behind\n",
               profiles[i], 100 * (double)r.corrections / (double)r.frames, (unsigned long long)r.frames, r.buffer,
               r.lag_ms);
        finish(sim);
    }
}

// ---- The clock ----

// The seconds until the buffer, averaged over a quarter of a second, stays within a frame of what the client wants.
static double settle(tr_netsim *sim, int client) {
    enum { SAMPLES = 6 * 60, WINDOW = 15 };
    double errors[SAMPLES], settled = 0;
    for (int i = 0; i < SAMPLES; i++) {
        tr_netsim_run(sim, 1.0 / 60);
        tr_net_stats stats;
        tr_net_stats_of(tr_netsim_session(sim, client), 0, &stats);
        errors[i] = stats.buffer - stats.wanted_buffer;
        double sum = 0;
        for (int j = i; j >= 0 && j > i - WINDOW; j--) sum += errors[j];
        if (fabs(sum / (double)WINDOW) > 1) settled = (i + 1) / 60.0;
    }
    return settled;
}

static void clock_jumps(void) {
    enum { CLIENTS = 6 };
    tr_netsim *sim = start(&EMPTY, CLIENTS, "good", play_runner, (tr_net_options){0});
    double worst[2] = {0};
    for (int client = 1; client <= CLIENTS; client++) {
        for (int down = 0; down < 2; down++) {
            tr_netsim_add_delay(sim, client, down ? 0 : 100);
            worst[down] = fmax(worst[down], settle(sim, client));
        }
    }
    printf(
        "clock        settles within %.2f s of a round trip 100 ms longer, and %.2f s of one shorter (worst of %d)\n",
        worst[0], worst[1], CLIENTS);
    finish(sim);
}

// ---- Shots ----

static void shots(void) {
    for (int off = 0; off < 2; off++) {
        tr_netsim *sim = start(&RANGE, 8, "poor", play_marksman, (tr_net_options){.no_lag_compensation = off});
        shot_tally all = {0};
        for (take_shot_tally(); all.client_hits < 10000;) {
            tr_netsim_run(sim, 0.1);
            const shot_tally more = take_shot_tally();
            all = (shot_tally){all.fired + more.fired, all.client_hits + more.client_hits, all.both_hit + more.both_hit,
                               all.agreed + more.agreed};
        }
        printf("shots        compensation %-3s  %.2f%% of %ld hits on the client hit on the server; %.2f%% of all %ld "
               "agree\n",
               off ? "off" : "on", 100 * (double)all.both_hit / (double)all.client_hits, all.client_hits,
               100 * (double)all.agreed / (double)all.fired, all.fired);
        finish(sim);
    }
}

// ---- Rollback ----

static void rollback(void) {
    time_rollbacks((tr_netsim_options){load_field, .context = &ARENA, .clients = 11, .bot = play_runner}, "arena");
}

// ---- The server ----

static void serve(field *f, int clients, tr_bot *bot, const char *name) {
    tr_netsim *sim = start(f, clients, "poor", bot, (tr_net_options){0});
    tr_netsim_run(sim, 10);
    const tr_netsim_report r = tr_netsim_report_of(sim);
    printf("server       %-5s  %d players, %d objects: tick mean %.2f ms, p99 %.2f ms; %.1f KB/s down, %.1f KB/s up\n",
           name, clients, f->objects, r.server_tick_mean_ms, r.server_tick_p99_ms, r.down_bytes_per_s / 1e3,
           r.up_bytes_per_s / 1e3);
    finish(sim);
}

static void server(void) {
    serve(&IDLE, 12, play_nothing, "idle");
    serve(&ARENA, 12, play_runner, "arena");
    serve(&LARGE, 64, play_runner, "large");
}

// ---- Observers ----

// A minute is recorded. Then everyone is shown ten seconds of it, which costs the server as much as if they watched.
static void observe(field *f, const char *name) {
    tr_netsim *sim = start(f, 12, "poor", play_runner, (tr_net_options){.highlight_seconds = 600});
    const tr_netsim_report recording = record_minute(sim, &(tr_netsim_options){load_field, .context = f}, name);

    tr_netsim_reset_report(sim);
    tr_show_highlight(tr_netsim_world(sim, 0), &(tr_highlight){.to = TR_EVERYONE, .player = 1, .before = 10});
    tr_netsim_run(sim, 5);
    const tr_netsim_report r = tr_netsim_report_of(sim);
    printf("highlight    %-5s  to all 12: server tick mean %.2f ms, p99 %.2f ms; %.1f KB/s down, from %.1f\n", name,
           r.server_tick_mean_ms, r.server_tick_p99_ms, r.down_bytes_per_s / 1e3, recording.down_bytes_per_s / 1e3);
    finish(sim);
}

static void observers(void) {
    observe(&ARENA, "arena");
    observe(&(field){188, 1, 60, 0}, "busy");
}

int main(int argc, char **argv) {
    static const bench_part parts[] = {{"corrections", corrections},
                                       {"clock", clock_jumps},
                                       {"shots", shots},
                                       {"rollback", rollback},
                                       {"server", server},
                                       {"observers", observers},
                                       {0}};
    return run_parts(parts, argc, argv);
}
