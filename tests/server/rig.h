// A hosting and its clients in one process, over UDP on loopback, with a small game.
#ifndef TROUPE_TESTS_SERVER_RIG_H
#define TROUPE_TESTS_SERVER_RIG_H

#include "base/clock.h"
#include "server/extra.h"
#include "server/state.h"
#include "support/test.h"

#include <troupe/troupe.h>

#include <stdatomic.h>

// ---- The game ----

TR_STRUCT(Runner, (int32_t, steps, .net = true) (bool, grounded, .net = true));
TR_STRUCT(Banner, (uint64_t, match, .net = true) (uint64_t, luck, .net = true));

static void run(tr_world *w, tr_obj o, Runner *self, const tr_input *input) {
    self->steps += tr_held(input, "run");
    self->grounded = tr_physics_raycast(w, tr_v3(5, 1, 0), tr_v3(5, -1, 0), NULL, &(tr_physics_hit){0});
    if (tr_pressed(input, "run")) tr_log(TR_LOG_DEBUG, "%s runs", tr_name_text(tr_intern("someone")));
    if (tr_held(input, "resign")) tr_quit_game(w);
}
TR_COMPONENT(Runner, .needs = TR_TYPES(tr_transform), .group = "server", .on_input = run);

TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
    tr_each_joining (w, player) tr_spawn_with(w, "runner", (Runner) (tr_controlled, .player = player) (tr_replicated));
    tr_each_leaving (w, player) tr_destroy(w, tr_possessed(w, player));
}

// What the test does to matches from outside.
static atomic_uint_fast64_t stuck_match, slow_match;
static atomic_bool all_are_slow;

static void between_ticks(tr_app *app, tr_world *w) {
    const uint64_t match = tr_hosted_match();
    if (match && !tr_get_single(w, Banner)->match) *tr_single(w, Banner) = (Banner){match, tr_app_config(app)->seed};
    while (match && match == stuck_match) tr_clock_sleep(TR_SECOND / 500);
    if (match && (match == slow_match || all_are_slow)) tr_clock_sleep(TR_SECOND / 70);
}

static const tr_game game = {.between_ticks = between_ticks};

// ---- The rig ----

enum { MOST_CLIENTS = 64, PATIENCE = 60 };

typedef struct rig {
    tr_config *config;
    tr_token_key key;
    tr_hosting *hosting;
    bool running;
    tr_net *clients[MOST_CLIENTS];
    uint64_t joins;
} rig;

static inline void turn(rig *r) {
    r->running = tr_hosting_update(r->hosting);
    for (size_t i = 0; i < MOST_CLIENTS; i++)
        if (r->clients[i]) tr_net_tick(r->clients[i]);
}

#define until(r, ...) \
    for (const uint64_t end_ = tr_clock_now() + PATIENCE * TR_SECOND; !(__VA_ARGS__); turn(r)) \
        if (tr_clock_now() > end_) fail_msg("it never came to %s", #__VA_ARGS__)

#define status(r) tr_hosting_status_of((r)->hosting)
#define state_of(net) tr_net_status_of(net).state

/// It takes a free port, and refuses no match for the machine's load unless the options say so.
static inline void launch(rig *r, tr_hosting_options options) {
    test_write_text("game/field.json",
                    "{\"objects\": [{\"name\": \"floor\", \"components\": [{\"type\": \"Transform\"},"
                    " {\"type\": \"RigidCollider\", \"size\": [20, 0.2, 20]}]}]}");
    const char *path =
        test_write_text("game/troupe.json",
                        "{\"name\": \"Race\", \"scene\": \"field.json\", \"input\": {\"run\": [], \"resign\": []}}");
    tr_error error;
    *r = (rig){.config = tr_config_load(path, &error), .key = tr_token_key_make(), .running = true};
    if (!r->config) fail_msg("%s", error.message);
    if (!options.net.address) options.net.address = "127.0.0.1:0";
    if (!options.max_load) options.max_load = 100;
    options.net.key = &r->key;
    options.net.build = "test";
    options.app.game = &game;
    tr_set_log_level(TR_LOG_ERROR);
    if (!(r->hosting = tr_hosting_create(r->config, &options, &error))) fail_msg("%s", error.message);
}

static inline void start(rig *r, tr_hosting_options options) {
    launch(r, options);
    until(r, status(r).ready || !r->running);
    if (status(r).failure) fail_msg("%s", status(r).failure->message);
}

static inline void leave(rig *r, tr_net *client) {
    for (size_t i = 0; i < MOST_CLIENTS; i++)
        if (r->clients[i] == client) r->clients[i] = NULL;
    tr_net_close(client);
}

static inline void finish(rig *r) {
    tr_hosting_destroy(r->hosting);
    for (size_t i = 0; i < MOST_CLIENTS; i++) tr_net_close(r->clients[i]);
    tr_config_free(r->config);
}

static inline tr_net *keep(rig *r, tr_net *client) {
    assert_non_null(client);
    size_t place = 0;
    while (r->clients[place]) place++;
    return r->clients[place] = client;
}

/// Its timeout is long, since the machine may be busy.
static inline tr_token token_for(rig *r, uint64_t match) {
    const tr_token_options desc = {&r->key, (const char *[]){status(r).address}, 1, .timeout = PATIENCE,
                                   .match = match};
    tr_token token;
    assert_true(tr_token_make(&desc, &token, NULL));
    return token;
}

/// An extra that presses one action now and then.
static inline tr_net *bring(rig *r, tr_token token, const char *action) {
    const tr_net_options options = {.token = &token, .build = "test"};
    return keep(r, extra_join(&options, (const char *[]){action, NULL}, ++r->joins, NULL));
}

static inline uint64_t snapshots_of(const tr_net *extra) {
    tr_net_stats stats;
    return tr_net_stats_of(extra, 0, &stats) ? stats.frames : 0;
}

static inline void expect_play(rig *r, const tr_net *extra) {
    const uint64_t before = snapshots_of(extra);
    until(r, snapshots_of(extra) > before + 2 || state_of(extra) == TR_NET_ENDED);
    assert_string_equal(tr_net_status_of(extra).reason, "");
}

static inline tr_net *play(rig *r, uint64_t match) {
    tr_net *extra = bring(r, token_for(r, match), "run");
    expect_play(r, extra);
    return extra;
}

static inline void expect_end(rig *r, const tr_net *client, const char *reason) {
    until(r, state_of(client) == TR_NET_ENDED);
    assert_contains(tr_net_status_of(client).reason, reason);
}

/// The value on the line of /metrics that starts so.
static inline double metric(rig *r, const char *name) {
    tr_text page = {0};
    char start[128];
    snprintf(start, sizeof start, "\n%s ", name);
    assert_int_equal(tr_hosting_page(r->hosting, "/metrics", &page), 200);
    assert_contains(page.at, start);
    const double value = strtod(strstr(page.at, start) + strlen(start), NULL);
    tr_text_free(&page);
    return value;
}

#endif
