// arena-bench: the netcode's figures, from examples/arena on its own map and simulated links. All but the times are the
// same in every run. It fails if a game does not converge.
#include "../net/probes.h"
#include "match/match.h"
#include "players.h"

#include <troupe/app.h>

#include <stdio.h>

static const char *const PROFILES[] = {"clean", "good", "poor", "awful"};
enum { PROFILE_COUNT = sizeof PROFILES / sizeof *PROFILES, SHOTS = 10000 };

// ---- Worlds. Each is loaded by an app of its own, which never takes a step. ----

typedef struct game {
    bool peaceful; // no mode, no bots and no damage
    bool hosted;
    tr_config *config;
    tr_app *apps[SEAT_COUNT + 2]; // a server, its clients, and a replay
} game;

static tr_world *load(void *context, tr_error *error) {
    game *g = context;
    tr_app **app = g->apps;
    while (*app) app++;
    const tr_app_mode mode = app > g->apps ? TR_APP_CLIENT : g->hosted ? TR_APP_HOST : TR_APP_SERVER;
    if (!g->config && !(g->config = tr_config_load(BENCH_ARENA, error))) return NULL;
    const tr_app_options options = {.scene = BENCH_ARENA "/match/capture.json", .headless = true, .loads_for = mode};
    if (!(*app = tr_app_create(g->config, &options, error))) return NULL;

    tr_world *w = tr_app_world(*app);
    tr_single(w, Plan)->online_setup = 1;
    if (g->peaceful) {
        tr_single(w, Plan)->mode = MODE_PRACTICE;
        *tr_single(w, Rules) = tr_value(Rules, .bots = false, .truce = true);
    }
    return w;
}

// The server's goes last.
static void unload(void *context, tr_world *w) {
    game *g = context;
    tr_app **app = g->apps;
    while (!*app || tr_app_world(*app) != w) app++;
    tr_app_destroy(*app);
    *app = NULL;
    if (app == g->apps) tr_config_free(g->config);
}

static tr_netsim_options options_for(game *g, int clients, const char *profile, tr_bot *bot) {
    return (tr_netsim_options){load, unload, g, clients, profile, .bot = bot};
}

static double percent(uint64_t part, uint64_t whole) {
    return 100 * (double)part / (double)whole;
}

// Makes every player that hero, somewhere near the middle of the map.
static void gather_as(tr_netsim *sim, int card) {
    tr_world *w = tr_netsim_world(sim, 0);
    for (int number = 0; number < SEAT_COUNT; number++) {
        tr_mut(w, seat_object(w, number), Seat)->choice = (uint8_t)card;
        tr_defer(w, Respawn, .seat = (uint8_t)number);
    }
    tr_netsim_run(sim, 0.1);
    for (int number = 0; number < SEAT_COUNT; number++) {
        const tr_vec2 place = tr_vec2_scale(tr_vec2_from_angle((float)number), 4);
        tr_teleport(w, seat_at(w, number)->hero, floor_under(w, tr_v3(place.x, 3, place.y)));
    }
    tr_netsim_run(sim, 2);
    tr_netsim_reset_report(sim);
}

// ---- The parts ----

// One player has the map to itself, for 200 seconds as each hero, and is given an ultimate in every 20.
static void corrections(void) {
    for (int i = 0; i < PROFILE_COUNT; i++) {
        tr_netsim *sim = warm_up(options_for(&(game){.peaceful = true}, 1, PROFILES[i], play_rover));
        tr_world *w = tr_netsim_world(sim, 0);
        uint64_t frames = 0, corrected = 0;
        for (int card = 0; card < hero_count(w); card++) {
            gather_as(sim, card);
            for (int ultimates = 0; ultimates < 10; ultimates++) {
                tr_mut(w, seat_object(w, 0), Seat)->exact_charge = 100;
                tr_netsim_run(sim, 20);
            }
            frames += tr_netsim_report_of(sim).frames;
            corrected += tr_netsim_report_of(sim).corrections;
        }
        printf("corrections  %-5s  %.3f%% of %llu frames\n", PROFILES[i], percent(corrected, frames),
               (unsigned long long)frames);
        finish(sim);
    }
}

static void shots(void) {
    for (int off = 0; off < 2; off++) {
        tr_netsim_options options = options_for(&(game){.peaceful = true}, 6, "poor", play_marksman);
        options.server.no_lag_compensation = off;
        tally.cease_fire = true;
        tr_netsim *sim = warm_up(options);
        gather_as(sim, 0);
        for (tally = (shot_tally){0}; tally.client_hits < SHOTS;) tr_netsim_run(sim, 0.1);
        tally.cease_fire = true;
        tr_netsim_run(sim, 1);
        printf("shots        compensation %-3s  %.2f%% of %ld hits on the client hit on the server\n",
               off ? "off" : "on", percent((uint64_t)tally.both_hit, (uint64_t)tally.client_hits), tally.client_hits);
        finish(sim);
    }
}

static void measure_traffic(const char *profile, tr_bot *bot, double seconds, const char *name) {
    tr_netsim *sim = warm_up(options_for(&(game){0}, SEAT_COUNT, profile, bot));
    tr_netsim_run(sim, 10); // in which the teams meet
    tr_netsim_reset_report(sim);
    tr_netsim_run(sim, seconds);
    const tr_netsim_report r = tr_netsim_report_of(sim);
    printf("traffic      %-5s  %-5s  %.1f KB/s down, %.1f KB/s up; %.1f%% of frames corrected; server tick mean %.2f "
           "ms, p99 %.2f ms\n",
           profile, name, r.down_bytes_per_s / 1e3, r.up_bytes_per_s / 1e3, percent(r.corrections, r.frames),
           r.server_tick_mean_ms, r.server_tick_p99_ms);
    finish(sim);
}

// Twelve clients fight for the point.
static void traffic(void) {
    for (int i = 0; i < PROFILE_COUNT; i++) measure_traffic(PROFILES[i], tr_bot_play, 30, "fight");
}

static void idle(void) {
    measure_traffic("poor", play_nothing, 10, "idle");
}

// The other seats have the server's bots. The game's own would think on this client, and be timed too.
static void rollback(void) {
    time_rollbacks(options_for(&(game){.hosted = true}, 1, "clean", play_rover), "fight");
}

static void recording(void) {
    const tr_netsim_options options = options_for(&(game){0}, 1, "poor", tr_bot_play);
    tr_netsim *sim = warm_up(options);
    tr_netsim_run(sim, 10);
    record_minute(sim, &options, "fight");
    finish(sim);
}

int main(int argc, char **argv) {
    static const bench_part parts[] = {{"corrections", corrections},
                                       {"shots", shots},
                                       {"traffic", traffic},
                                       {"idle", idle},
                                       {"rollback", rollback},
                                       {"recording", recording},
                                       {0}};
    return run_parts(parts, argc, argv);
}
