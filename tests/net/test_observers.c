// Spectators, highlights, match recordings, late joins and reconnects, on simulated links.
#include "game.h"

#include "base/hash.h"
#include "net/observers/observers.h"
#include "support/log.h"

#include <troupe/cue.h>

enum { MOST_TICKS = 2048, MOST_WATCHERS = 3, RED = 1, BLUE = 2 };

TR_HIGHLIGHTS(600);

// ---- What the server had in each tick ----

// Of all that is replicated, in whatever order objects and components have come.
static uint64_t digest_of(tr_world *w) {
    tr_realm *realm = tr_realm_of(w);
    uint64_t digest = (uint64_t)tr_get_single(w, Score)->joins;
    tr_each_object (w, o, .type = TR_TYPE(tr_replicated), .inactive = true) {
        tr_capture_object(realm, o, tr_has(w, o, Hero));
        uint32_t *words = realm->words.at;
        words[TR_HEAD_FLAGS] &= ~(uint32_t)TR_HEAD_PREDICTED_BY_ALL;
        tr_each_part(words, realm->words.count, at) digest +=
            tr_mix64(tr_hash_bytes(words + at, (1 + tr_label_length(words[at])) * sizeof *words) + words[TR_HEAD_ID]);
    }
    return digest;
}

static struct {
    uint64_t digest;
    float x; // of the first client's hero
} past[MOST_TICKS];

static uint64_t server_tick(void) {
    return tr_tick_count(world(0));
}

// ---- Those who watch ----

typedef struct watcher {
    tr_net *net;
    tr_world *w;
    uint64_t due;
} watcher;

static watcher watchers[MOST_WATCHERS];

// A machine's highlight, and what was seen of it.
static struct {
    tr_world *w;
    uint64_t first, last;
    int begun, bangs;
} highlights[4];

static void (*each_highlight_tick)(int machine, tr_world *w);

static void step_watcher(watcher *it) {
    tr_net_tick(it->net);
    it->due += (uint64_t)(1e9 / 60 / tr_net_pace(it->net));
    if (tr_net_status_of(it->net).state != TR_NET_LOADING) return;
    tr_world *old = it->w;
    tr_net_set_world(it->net, it->w = load_level(NULL, NULL), tr_net_status_of(it->net).scene);
    tr_world_destroy(old);
}

static void step_highlight(int machine) {
    const tr_highlight_state state = session(machine) ? tr_net_highlight(session(machine)) : TR_HIGHLIGHT_NONE;
    __typeof__(*highlights) *it = &highlights[machine];
    if (state != TR_HIGHLIGHT_PLAYING) tr_world_destroy(it->w), it->w = NULL;
    if (state == TR_HIGHLIGHT_READY) {
        tr_net_play_highlight(session(machine), it->w = load_level(NULL, NULL));
        it->first = tr_tick_count(it->w);
        it->begun++;
    }
    if (!it->w) return;
    it->last = tr_tick_count(it->w);
    size_t count;
    const tr_cue *cues = tr_cues_take(it->w, &count);
    for (size_t i = 0; i < count; i++) it->bangs += tr_cue_as(&cues[i], Bang) != NULL;
    if (each_highlight_tick) each_highlight_tick(machine, it->w);
}

// In half ticks, so that no machine's is missed.
static void run(double seconds) {
    for (int left = (int)(seconds * 120); left > 0; left--) {
        const uint64_t before = server_tick();
        tr_netsim_run(sim, 1.0 / 120);
        if (server_tick() != before) {
            assert_true(server_tick() < MOST_TICKS);
            past[server_tick()].digest = digest_of(world(0));
            past[server_tick()].x = tr_world_position(world(0), tr_possessed(world(0), 1)).x;
        }
        for (watcher *it = watchers; it < watchers + MOST_WATCHERS; it++)
            if (it->net && it->due <= sim->now) step_watcher(it);
        for (int machine = 0; machine <= sim->options.clients; machine++) step_highlight(machine);
    }
}

static uint64_t sim_time(void *context) {
    return sim->now;
}

static watcher *join_as(tr_spectating wants, int player, uint64_t client_id) {
    watcher *it = watchers;
    while (it->net) it++;
    const tr_net_options options = {.address = session(0)->address,
                                    .key = &sim->key,
                                    .clock = &(tr_clock){.now = sim_time},
                                    .client_id = client_id,
                                    .spectate = wants,
                                    .spectated = player};
    const tr_endpoint_desc wire = {.socket = tr_network_open(sim->network, &sim->link), .unix_time = 1800000000};
    *it = (watcher){tr_net_join_on(NULL, &options, wire, NULL), .due = sim->now};
    assert_non_null(it->net);
    return it;
}

static void leave(watcher *it) {
    tr_net_close(it->net);
    tr_world_destroy(it->w);
    *it = (watcher){0};
}

static void assert_refused(watcher *it, const char *reason) {
    run(0.5);
    assert_int_equal(tr_net_status_of(it->net).state, TR_NET_ENDED);
    assert_contains(tr_net_status_of(it->net).reason, reason);
    leave(it);
}

static tr_bytes recorded;
static size_t disk_size;

static int end_watching(void **state) {
    for (int i = 0; i < MOST_WATCHERS; i++) leave(&watchers[i]);
    end_game(state);
    for (size_t i = 0; i < TR_COUNT(highlights); i++) tr_world_destroy(highlights[i].w);
    memset(highlights, 0, sizeof highlights);
    each_highlight_tick = NULL;
    tr_array_free(&recorded);
    disk_size = 0;
    return 0;
}

// Player 1 is red, stealthy, and has a red trap. Player 2 is blue, and has a blue one.
static void take_sides(void) {
    tr_world *w = world(0);
    for (int player = 1; player <= 2; player++) {
        tr_mut(w, tr_possessed(w, player), tr_replicated)->team = (uint64_t)player;
        tr_spawn_with(w, player == RED ? "red trap" : "blue trap", (Chest) (tr_replicated, .shown_to = (uint64_t)player));
    }
    tr_mut(w, tr_possessed(w, 1), tr_replicated)->shown_to = RED;
    tr_set_parent(w, tr_spawn_with(w, "dagger", (Badge) (tr_replicated)), tr_possessed(w, 1));
}

static bool has(const tr_world *w, const char *name) {
    return tr_is_active(w, tr_find(w, name));
}

static int machine_of(int player) {
    return tr_local_player(world(1)) == player ? 1 : 2;
}

static void fire(int player) {
    tr_input_set(world(machine_of(player)), 0, "fire", 1);
    run(0.05);
    tr_input_set(world(machine_of(player)), 0, "fire", 0);
    run(0.05);
}

static int shots_of(const tr_world *w, int player) {
    return tr_get(w, tr_possessed(w, player), Hero)->shots;
}

// ---- Spectators ----

static void a_spectator_sees_every_tick_as_the_server_had_it_even_on_an_awful_link(void **state) {
    start_game(.clients = 2, .profile = "awful", .server.max_spectators = 1);
    each_tick = stir;
    run(0.1);
    const watcher *it = join_as(TR_SPECTATE_ALL, 0, 0);
    run(4);
    const uint64_t first = tr_tick_count(it->w);
    for (int i = 0; i < 300; i++) {
        run(1.0 / 60);
        assert_int_equal(digest_of(it->w), past[tr_tick_count(it->w)].digest);
    }
    assert_int_in_range(tr_tick_count(it->w) - first, 240, 330);
    assert_int_in_range(server_tick() - tr_tick_count(it->w), 8, 150);
    assert_int_equal(tr_audience_of(it->w), TR_AUDIENCE_SPECTATOR);
    assert_int_equal(tr_audience_of(world(1)), TR_AUDIENCE_PLAYER);
}

static int orders_heard;

static void count_orders(tr_world *w) {
    for (int player = 0; player < 8 && tr_has_authority(w); player++)
        tr_each_command (tr_input_of(w, player), Order, order) orders_heard++;
}

static void a_spectator_is_no_player_and_nothing_that_it_says_reaches_the_game(void **state) {
    start_game(.clients = 1, .bot = rest, .server.max_spectators = 1);
    const watcher *it = join_as(TR_SPECTATE_ALL, 0, 0);
    run(1);
    each_tick = count_orders;
    tr_input_set(it->w, 0, "move", 1);
    tr_net_send(it->w, TR_SERVER, Order, .amount = 3);
    tr_net_send_unreliable(it->w, TR_SERVER, Order, .amount = 3);
    for (tr_saying saying = TR_SAY_HELLO; saying <= TR_SAY_FILM; saying++) {
        const uint8_t message[16] = {(uint8_t)saying};
        tr_endpoint_send_message(it->net->endpoint, 0, message, sizeof message);
        tr_endpoint_send_packet(it->net->endpoint, 0, message, sizeof message);
    }
    run(1);
    assert_int_equal(orders_heard, 0);
    assert_int_equal(tr_get_single(world(0), Score)->joins, 1);
    assert_int_equal(tr_net_status_of(session(0)).clients, 1);
    assert_int_equal(tr_net_status_of(session(0)).spectators, 1);
    assert_int_equal(tr_local_player(it->w), 1);
    assert_true(tr_is_puppet(it->w, tr_possessed(it->w, 1)));
    assert_true(tr_world_position(it->w, tr_possessed(it->w, 1)).x == 0 && past[server_tick()].x == 0);
}

static void through_a_players_eyes_a_spectator_has_what_that_player_has(void **state) {
    start_game(.clients = 2, .bot = rest, .server.max_spectators = 2);
    take_sides();
    fire(1), fire(2);
    const watcher *it = join_as(TR_SPECTATE_PLAYER, 2, 0), *nobodys = join_as(TR_SPECTATE_PLAYER, 200, 0);
    run(1);
    assert_true(has(it->w, "blue trap") && !has(it->w, "red trap") && !tr_possessed(it->w, 1).index);
    assert_int_equal(shots_of(it->w, 2), 1);
    assert_true(has(nobodys->w, "chest") && !has(nobodys->w, "blue trap") && !has(nobodys->w, "red trap"));

    tr_net_spectate(it->net, TR_SPECTATE_PLAYER, 1);
    run(1);
    assert_int_equal(tr_local_player(it->w), 1);
    assert_true(has(it->w, "red trap") && has(it->w, "dagger") && !has(it->w, "blue trap"));
    assert_int_equal(shots_of(it->w, 1), 1);
    fire(1), fire(2);
    run(1);
    assert_int_equal(shots_of(it->w, 1), 2);
    assert_int_equal(shots_of(it->w, 2), 1);
}

static void what_jumps_out_of_a_players_range_is_never_seen_where_it_lands(void **state) {
    start_game(.clients = 1, .bot = rest, .server.max_spectators = 1);
    tr_obj moles[3];
    for (size_t i = 0; i < TR_COUNT(moles); i++)
        moles[i] = tr_spawn_with(world(0), "mole", (tr_transform) (Badge) (tr_replicated, .range = 5));
    const watcher *it = join_as(TR_SPECTATE_PLAYER, 1, 0);
    run(1);
    assert_true(has(it->w, "mole"));
    for (size_t i = 0; i < TR_COUNT(moles); i++) tr_teleport(world(0), moles[i], tr_v3(0, 99, 0));
    for (int i = 0; i < 40; i++) {
        run(1.0 / 60);
        tr_each_object (it->w, o, .type = TR_TYPE(Badge)) assert_true(tr_world_position(it->w, o).y == 0);
    }
    assert_false(has(it->w, "mole"));
}

static void delayed_spectators_are_behind_in_all_things_even_the_scene(void **state) {
    begin_game((tr_netsim_options){.server = {.max_spectators = 1, .spectator_delay = 2, .highlight_seconds = -1}});
    const watcher *it = join_as(TR_SPECTATE_ALL, 0, 0);
    run(1);
    assert_int_equal(tr_net_status_of(it->net).state, TR_NET_PLAYING);
    assert_false(has(it->w, "drone"));
    run(3);
    assert_int_in_range(server_tick() - tr_tick_count(it->w), 120, 140);
    assert_int_equal(digest_of(it->w), past[tr_tick_count(it->w)].digest);

    tr_world *old = world(0);
    tr_net_set_world(session(0), sim->machines.at[0].w = load_level(NULL, NULL), "second");
    tr_world_destroy(old);
    run(1.9);
    assert_string_equal(tr_net_status_of(it->net).scene, "");
    run(1);
    assert_string_equal(tr_net_status_of(it->net).scene, "second");
    assert_int_equal(digest_of(it->w), past[tr_tick_count(it->w)].digest);

    tr_net_set_paused(session(0), true);
    run(1);
    assert_true(tr_net_status_of(it->net).paused);
    assert_int_equal(server_tick() - tr_tick_count(it->w), 120);
}

static bool coach_or_referee(void *referee, const tr_spectator *spectator) {
    return spectator->client_id == *(uint64_t *)referee ||
           (spectator->wants == TR_SPECTATE_PLAYER && spectator->player == 2);
}

static void the_server_decides_who_spectates_and_how(void **state) {
    start_game(.clients = 1, .bot = rest);
    assert_refused(join_as(TR_SPECTATE_ALL, 0, 0), "full");
    tr_netsim_vanish(sim, 1, 100);
    run(4);
    assert_refused(join_as(TR_SPECTATE_ALL, 0, 0), "admits no spectators");
    end_game(NULL);

    start_game(.clients = 2, .bot = rest, .server.max_spectators = 2);
    take_sides();
    uint64_t referee = 77;
    tr_net_set_spectator_rule(session(0), coach_or_referee, &referee);
    assert_refused(join_as(TR_SPECTATE_ALL, 0, 76), "may not spectate");
    assert_refused(join_as(TR_SPECTATE_NO, 0, 75), "full");
    watcher *all = join_as(TR_SPECTATE_ALL, 0, 77), *coach = join_as(TR_SPECTATE_PLAYER, 2, 78);
    run(0.5);
    tr_net_spectate(coach->net, TR_SPECTATE_ALL, 0);
    run(1);
    assert_true(has(all->w, "red trap") && !has(coach->w, "red trap"));

    tr_netsim_vanish(sim, machine_of(1), 100);
    run(4);
    assert_refused(join_as(TR_SPECTATE_PLAYER, 2, 79), "all the spectators");
    referee = 0;
    tr_net_set_spectator_rule(session(0), coach_or_referee, &referee);
    assert_refused(all, "may not spectate");
    assert_int_equal(tr_net_status_of(session(0)).spectators, 1);

    tr_error error;
    assert_null(tr_net_serve(world(0), &(tr_net_options){.max_spectators = 241}, &error));
    assert_contains(error.message, "room for 240 spectators");
    assert_null(tr_net_serve(world(0), &(tr_net_options){.spectator_delay = NAN}, &error));
}

static void a_spectator_that_stalls_comes_back_to_the_present(void **state) {
    start_game(.clients = 1, .server.max_spectators = 1);
    watcher *it = join_as(TR_SPECTATE_ALL, 0, 0);
    run(1);
    it->due += 2500000000;
    run(5);
    assert_int_in_range(server_tick() - tr_tick_count(it->w), 1, 60);
    assert_int_equal(digest_of(it->w), past[tr_tick_count(it->w)].digest);
}

// ---- Highlights ----

static void check_kill_cam(int machine, tr_world *w) {
    assert_int_equal(machine, machine_of(2));
    assert_int_equal(tr_audience_of(w), TR_AUDIENCE_HIGHLIGHT);
    assert_int_equal(tr_local_player(w), 1);
    assert_true(has(w, "dagger") && !has(w, "red trap") && !has(w, "blue trap") && !has(w, "far off"));
    assert_true(tr_world_position(w, tr_possessed(w, 1)).x == past[tr_tick_count(w)].x);
    assert_int_equal(shots_of(w, 1), 0);
    assert_false(tr_possessed(world(machine), 1).index);
}

static void a_kill_cam_shows_a_hidden_killer_and_no_other_secret_while_the_match_goes_on(void **state) {
    start_game(.clients = 2, .profile = "poor", .bot = rest);
    take_sides();
    const tr_obj far = tr_spawn_with(world(0), "far off", (tr_transform, .position.y = 99) (tr_replicated, .range = 5));
    const tr_obj trap = tr_find(world(0), "red trap");
    tr_input_set(world(machine_of(1)), 0, "move", 1);
    run(5);
    fire(1), fire(1);
    tr_add(world(0), trap, Hero);
    tr_add(world(0), far, Hero);
    tr_input_set(world(0), 0, "fire", 1); // these two go bang, unseen
    run(0.5);

    const int victim = machine_of(2);
    const uint64_t death = server_tick(), corrections = stats_of(victim, 0).corrections;
    each_highlight_tick = check_kill_cam;
    tr_show_kill_cam(world(0), 2, 1);
    tr_input_set(world(victim), 0, "move", -1);
    run(1.5);
    assert_non_null(highlights[victim].w);
    run(5);
    assert_null(highlights[victim].w);
    assert_int_equal(highlights[victim].begun, 1);
    assert_int_equal(highlights[victim].first, death + 1 - 240);
    assert_int_equal(highlights[victim].last, death + 1 + 30);
    assert_int_equal(highlights[victim].bangs, 2);
    assert_int_in_range(stats_of(victim, 0).corrections - corrections, 0, 1);
    assert_true(tr_world_position(world(0), tr_possessed(world(0), 2)).x < -25);
    assert_converges();
}

static void a_game_can_reveal_more(void **state) {
    start_game(.clients = 2, .bot = rest);
    take_sides();
    fire(1), fire(2);
    run(1);
    for (tr_reveal reveals = TR_REVEAL_SEEN; reveals <= TR_REVEAL_ALL; reveals++) {
        tr_show_highlight(world(0), &(tr_highlight){.to = 2, .player = 1, .before = 0.9f, .reveals = reveals});
        run(0.5);
        const tr_world *w = highlights[machine_of(2)].w;
        assert_true(has(w, "red trap"));
        assert_int_equal(shots_of(w, 1), 1);
        assert_int_equal(has(w, "blue trap"), reveals == TR_REVEAL_ALL);
        assert_int_equal(shots_of(w, 2), reveals == TR_REVEAL_ALL);
    }
}

static void check_whole(int machine, tr_world *w) {
    assert_int_equal(digest_of(w), past[tr_tick_count(w)].digest);
}

static void the_play_of_the_game_goes_to_all_even_the_host_and_even_in_a_pause(void **state) {
    start_game(.clients = 2, .profile = "good", .server.host = true);
    each_tick = stir;
    run(3.5);
    const uint64_t moment = server_tick();
    run(4);
    tr_net_set_paused(session(0), true);
    each_highlight_tick = check_whole;
    tr_show_highlight(world(0), &(tr_highlight){TR_EVERYONE, 0, moment, .before = 1, .after = 1, TR_REVEAL_ALL});
    run(4);
    for (int machine = 0; machine <= 2; machine++) {
        assert_null(highlights[machine].w);
        assert_int_equal(highlights[machine].first, moment + 1 - 60);
        assert_int_equal(highlights[machine].last, moment + 1 + 60);
    }
}

static void a_highlight_can_be_stopped_skipped_or_too_old(void **state) {
    start_game(.clients = 2, .server.highlight_seconds = 2);
    run(8);
    tr_show_highlight(world(1), &(tr_highlight){.to = TR_EVERYONE}); // not the server
    tr_show_kill_cam(world(0), 9, 1);                                // a bot
    test_log_capture();
    tr_show_highlight(world(0), &(tr_highlight){TR_EVERYONE, .tick = 30});
    assert_int_equal(test_log_count("older than"), 1);
    test_log_release();
    run(0.5);
    assert_int_equal(highlights[1].begun + highlights[2].begun, 0);

    tr_show_highlight(world(0), &(tr_highlight){TR_EVERYONE, .before = 100});
    run(0.5);
    assert_true(highlights[1].w && highlights[2].w);
    assert_int_in_range(server_tick() - 30 - highlights[1].first, 119, 5 * 60 + 1);
    tr_stop_highlight(world(0), tr_local_player(world(1)));
    tr_net_play_highlight(session(2), NULL);
    run(0.3);
    assert_true(!highlights[1].w && !highlights[2].w);
    run(2);
    assert_int_equal(highlights[1].begun + highlights[2].begun, 2);
    assert_int_in_range(session(0)->observers->film.stretches.count, 1, 2);
}

static void skip_soon(tr_world *w) {
    if (w == highlights[1].w && highlights[1].begun && tr_tick_count(w) == highlights[1].first + 5)
        tr_net_play_highlight(session(1), NULL);
}

static void a_highlight_can_be_skipped_from_its_own_tick(void **state) {
    start_game(.clients = 1, .bot = rest);
    each_tick = skip_soon;
    tr_show_kill_cam(world(0), 1, 1);
    run(1);
    assert_int_equal(highlights[1].begun, 1);
    assert_int_equal(highlights[1].last, highlights[1].first + 5);
    assert_null(highlights[1].w);
}

static void a_server_that_keeps_no_past_films_nothing_and_says_what_to_add(void **state) {
    start_game(.clients = 1, .server.highlight_seconds = -1);
    test_log_capture();
    tr_show_kill_cam(world(0), 1, 1);
    assert_int_equal(test_log_count("TR_HIGHLIGHTS"), 1);
    test_log_release();
    assert_int_equal(session(0)->observers->film.frames, 0);
}

// ---- Recordings ----

static bool store(void *context, const void *bytes, size_t size) {
    const size_t fits = disk_size && recorded.count + size > disk_size ? disk_size - recorded.count : size;
    tr_bytes_add(&recorded, bytes, fits);
    return fits == size;
}

static void record(tr_net *net) {
    assert_true(tr_net_record(net, &(tr_recorder_options){.write = store, .game = "test"}, NULL));
}

static tr_world *load_scene(void *context, const char *scene, tr_error *error) {
    return load_level(NULL, error);
}

static tr_match_recording *open_recorded(tr_match_replay **replay) {
    tr_error error;
    tr_match_recording *match = tr_match_recording_open_bytes(recorded.at, recorded.count, "m.match", &error);
    if (!match || !tr_match_recording_check(match, &error) ||
        !(*replay = tr_match_replay_create(match, &(tr_match_replay_options){.load = load_scene}, &error)))
        fail_msg("%s", error.message);
    return match;
}

static tr_world *seek(tr_match_replay *replay, uint64_t step) {
    tr_error error;
    if (!tr_match_replay_seek(replay, step, &error)) fail_msg("%s", error.message);
    return tr_match_replay_place(replay).world;
}

static void close_recorded(tr_match_recording *match, tr_match_replay *replay) {
    tr_match_replay_destroy(replay);
    tr_match_recording_close(match);
}

static void a_servers_recording_has_every_tick_whether_played_or_sought(void **state) {
    for (int seed = 0; seed < test_iterations(2); seed++) {
        each_tick = stir;
        begin_game((tr_netsim_options){.clients = 2, .seed = (uint64_t)seed, .faults = true, .server.host = seed % 2});
        record(session(0));
        run(7);
        assert_true(tr_net_stop_recording(session(0), NULL));
        tr_match_replay *replay;
        tr_match_recording *match = open_recorded(&replay);
        const tr_recording_info *info = &tr_match_recording_info_of(match)->recording;
        assert_int_equal(info->steps, server_tick());
        assert_int_equal(info->ending, TR_RECORDING_WHOLE);
        test_random random = {(uint64_t)seed};
        for (uint64_t i = 1; i <= info->steps + 25; i++) {
            const uint64_t step = i <= info->steps ? i : 1 + test_random_below(&random, (uint32_t)info->steps);
            tr_world *w = seek(replay, step);
            if (tr_tick_count(w) != step || digest_of(w) != past[step].digest)
                fail_msg("seed %d differs at tick %d, after %d seeks", seed, (int)step, (int)i);
        }
        assert_false(tr_match_replay_place(replay).types_changed);
        close_recorded(match, replay);
        end_watching(NULL);
    }
}

static int news_heard;

static void count_news(tr_world *w) {
    tr_each_command (tr_input_of(w, 0), News, news) news_heard += news->number;
}

static int bangs_in(tr_match_replay *replay, uint64_t steps) {
    int bangs = 0;
    for (uint64_t step = 1; step <= steps; step++) {
        size_t count;
        tr_cues_take(seek(replay, step), &count);
        bangs += (int)count;
    }
    return bangs;
}

static void each_machine_records_what_it_is_sent_with_cues_and_messages(void **state) {
    for (int kind = 0; kind < 3; kind++) {
        start_game(.clients = 2, .profile = "good", .bot = rest, .server.max_spectators = 1);
        take_sides();
        const watcher *it = join_as(TR_SPECTATE_PLAYER, 2, 0);
        run(1);
        tr_net *net = kind == 0 ? session(0) : kind == 1 ? session(machine_of(2)) : it->net;
        record(net);
        assert_false(tr_net_record(net, &(tr_recorder_options){.write = store}, NULL));
        fire(1), fire(2);
        tr_net_send(world(0), TR_EVERYONE, News, .number = 1);
        tr_net_send(world(0), 2, News, .number = 10);
        run(1);
        assert_true(tr_net_stop_recording(net, NULL));

        tr_match_replay *replay;
        tr_match_recording *match = open_recorded(&replay);
        assert_int_in_range(tr_match_recording_info_of(match)->recording.steps, 68, 76);
        each_tick = count_news, news_heard = 0;
        assert_int_equal(bangs_in(replay, 76), kind == 0 ? 2 : 1);
        assert_int_equal(news_heard, kind == 1 ? 11 : 1);
        const tr_world *w = seek(replay, 60);
        assert_int_equal(tr_audience_of(w), TR_AUDIENCE_RECORDING);
        assert_int_equal(tr_local_player(w), kind == 0 ? 1 : 2);
        assert_int_equal(has(w, "red trap"), kind == 0);
        assert_int_equal(shots_of(w, 2), 1);
        tr_match_replay_watch(replay, 2);
        assert_int_equal(tr_local_player(seek(replay, 60)), 2);
        close_recorded(match, replay);
        end_watching(NULL);
    }
}

static void a_scene_of_any_name_is_filmed_and_its_name_is_given_out_printable(void **state) {
    start_game(.clients = 1, .bot = rest, .server.scene = "a\tb\xc2\x9b\xff");
    record(session(0));
    tr_show_kill_cam(world(0), 1, 1);
    run(0.5);
    assert_int_equal(highlights[1].begun, 1);
    assert_true(tr_net_stop_recording(session(0), NULL));
    tr_match_replay *replay;
    tr_match_recording *match = open_recorded(&replay);
    assert_string_equal(tr_match_recording_info_of(match)->scene, "a?b???");
    close_recorded(match, replay);
}

static void a_recording_that_could_not_be_opened_is_not_begun(void **state) {
    begin_game((tr_netsim_options){0});
    char *game = memset(tr_alloc_zero(TR_MATCH_MOST_TITLE + 1), 'g', TR_MATCH_MOST_TITLE);
    tr_error error;
    assert_false(tr_net_record(session(0), &(tr_recorder_options){.write = store, .game = game}, &error));
    assert_contains(error.message, "over 4 MiB");
    assert_int_equal(recorded.count, 0);
    tr_free(game);
}

static void on_a_full_disk_the_match_goes_on_and_what_was_written_plays(void **state) {
    begin_game((tr_netsim_options){.clients = 1});
    record(session(0));
    run(2.5);
    disk_size = recorded.count + 30;
    test_log_capture();
    run(2);
    assert_int_equal(test_log_count("it ends after 120 ticks"), 1);
    test_log_release();
    tr_error error;
    assert_false(tr_net_stop_recording(session(0), &error));
    assert_contains(error.message, "cannot write the recording");
    assert_converges();

    tr_match_replay *replay;
    tr_match_recording *match = open_recorded(&replay);
    assert_contains(tr_match_recording_info_of(match)->recording.fault->message, "cut short, and plays up to tick 120");
    assert_int_equal(digest_of(seek(replay, UINT64_MAX)), past[120].digest);
    close_recorded(match, replay);

    assert_false(tr_net_record(session(0), &(tr_recorder_options){.path = "/dev/full"}, &error));
    assert_contains(error.message, "No space left");
}

// Gives the number of the last step that played.
static uint64_t try_to_play(const unsigned char *bytes, size_t size, test_random *random) {
    tr_error error = {0};
    tr_match_recording *match = tr_match_recording_open_bytes(bytes, size, "m.match", &error);
    tr_match_replay *replay =
        match ? tr_match_replay_create(match, &(tr_match_replay_options){.load = load_scene}, &error) : NULL;
    const bool played = replay && tr_match_replay_seek(replay, test_random_below(random, 130), &error) &&
                        tr_match_replay_seek(replay, tr_match_replay_place(replay).step + 1, &error) &&
                        tr_match_replay_seek(replay, UINT64_MAX, &error) && tr_match_recording_check(match, &error);
    if (!played) assert_string_equal(error.file, "m.match");
    if (!played) assert_contains(error.message, "recording");
    const uint64_t last = played ? tr_match_replay_place(replay).step : 0;
    close_recorded(match, replay);
    return last;
}

// As a careless program would: the checksums fit, and the contents do not.
static void spoil_section(tr_bytes *file, test_random *random) {
    tr_bytes spoilt = {0}, plain = {0};
    tr_reader in = {file->at, file->count, false};
    tr_bytes_add(&spoilt, tr_read_span(&in, TR_CONTAINER_HEAD), TR_CONTAINER_HEAD);
    const uint32_t chosen = test_random_below(random, 4);
    tr_section section;
    for (uint32_t i = 0; tr_section_next(&in, &section) == TR_SECTION_SOUND; i++) {
        plain.count = 0;
        if (i == 0) assert_true(tr_section_unpack(&section, NULL, &plain, NULL, NULL));
        if (i > 0) tr_bytes_add(&plain, section.stored, section.stored_size);
        if (i == chosen)
            plain.at[test_random_below(random, (uint32_t)plain.count)] ^= (uint8_t)(1 << test_random_below(random, 8));
        if (i == 0) {
            tr_section_add(&spoilt, section.kind, plain.at, plain.count, NULL);
            continue;
        }
        memcpy(tr_bytes_extend(&spoilt, TR_SECTION_HEAD + plain.count) + TR_SECTION_HEAD, plain.at, plain.count);
        tr_section_wrap(spoilt.at + spoilt.count - plain.count - TR_SECTION_HEAD, section.kind, plain.count);
    }
    tr_array_free(&plain);
    tr_array_free(file);
    *file = spoilt;
}

static void a_damaged_recording_gives_an_error_or_plays_its_whole_blocks(void **state) {
    each_tick = stir;
    begin_game((tr_netsim_options){.clients = 2});
    record(session(0));
    run(2.2);
    end_game(NULL);
    tr_set_log_level(TR_LOG_ERROR);
    int errors = 0;
    for (int seed = 0; seed < test_iterations(120); seed++) {
        test_random random = {(uint64_t)seed};
        tr_bytes file = {0};
        tr_bytes_add(&file, recorded.at, recorded.count);
        const size_t at = test_random_below(&random, (uint32_t)file.count);
        if (seed % 8 == 0) file.count = at;
        if (seed % 8 == 1) file.at[at] ^= 0x10;
        if (seed % 8 > 1) spoil_section(&file, &random);
        const uint64_t last = try_to_play(file.at, file.count, &random);
        if (seed % 8 == 0) assert_true(last % 60 == 0 || file.count + 36 >= recorded.count);
        if (seed % 8 == 1) assert_int_equal(last, 0);
        errors += last == 0;
        tr_array_free(&file);
    }
    assert_true(errors > test_iterations(120) / 4);
}

static void a_viewer_survives_a_servers_damaged_frames(void **state) {
    start_game(.clients = 1);
    each_tick = stir;
    run(4);
    tr_set_log_level(TR_LOG_ERROR);
    const tr_film *film = &session(0)->observers->film;
    const tr_bytes *frames = &film->stretches.at[film->stretches.count - 1].frames;
    int ended_early = 0;
    for (int seed = 0; seed < test_iterations(40); seed++) {
        test_random random = {(uint64_t)seed};
        tr_bytes message = {0};
        tr_bytes_add(&message, (uint8_t[]){TR_SAY_FILM, 0, TR_FILM_BEGINS | TR_FILM_ENDS}, TR_FILM_HEAD);
        tr_reader in = {frames->at, frames->count, false};
        for (int i = 0; i < 8; i++) tr_read_frame(&in);
        tr_bytes_add(&message, frames->at, frames->count - in.left);
        message.at[test_random_int(&random, TR_FILM_HEAD, (int)message.count - 1)] ^= (uint8_t)(1 << seed % 8);
        tr_screening_hear(&session(1)->observers->screening, message.at, message.count);
        tr_world *w = load_level(NULL, NULL);
        int ticks = 0;
        if (tr_net_highlight(session(1)) == TR_HIGHLIGHT_READY) tr_net_play_highlight(session(1), w);
        for (; tr_net_highlight(session(1)) == TR_HIGHLIGHT_PLAYING; ticks++) tr_screening_tick(session(1));
        ended_early += ticks < 8;
        tr_world_destroy(w);
        tr_array_free(&message);
    }
    assert_int_in_range(ended_early, 1, test_iterations(40) - 1);
    assert_converges();
}

// ---- Joining late, and coming back ----

static void whoever_joins_late_or_comes_back_has_the_match_as_it_is_now(void **state) {
    start_game(.clients = 3, .profile = "poor", .bot = rest);
    tr_netsim_vanish(sim, 3, 100);
    tr_destroy(world(0), tr_find(world(0), "chest"));
    tr_spawn_with(world(0), "crate", (Chest, .wide = 1 << 30) (tr_replicated));
    run(4);
    watcher *it = join_as(TR_SPECTATE_NO, 0, 0);
    run(2);
    assert_false(tr_find(it->w, "chest").index);
    assert_int_equal(tr_get(it->w, tr_find(it->w, "crate"), Chest)->wide, 1 << 30);
    assert_int_equal(tr_get_single(it->w, Score)->leaves, 1);

    const int player = tr_local_player(it->w), other = tr_local_player(world(1));
    const uint64_t client_id = stats_of(0, player).client_id;
    tr_netsim_vanish(sim, 1, 100);
    run(4);
    leave(it);
    run(1);
    it = join_as(TR_SPECTATE_NO, 0, client_id);
    run(2);
    assert_int_not_equal(player, other);
    assert_int_equal(tr_local_player(it->w), player);
    assert_false(tr_is_puppet(it->w, tr_possessed(it->w, player)));
    assert_int_equal(tr_get_single(it->w, Score)->joins, 5);
}

#define WATCHED(function) cmocka_unit_test_teardown(function, end_watching)

TEST_MAIN(WATCHED(a_spectator_sees_every_tick_as_the_server_had_it_even_on_an_awful_link),
          WATCHED(a_spectator_is_no_player_and_nothing_that_it_says_reaches_the_game),
          WATCHED(through_a_players_eyes_a_spectator_has_what_that_player_has),
          WATCHED(what_jumps_out_of_a_players_range_is_never_seen_where_it_lands),
          WATCHED(delayed_spectators_are_behind_in_all_things_even_the_scene),
          WATCHED(the_server_decides_who_spectates_and_how), WATCHED(a_spectator_that_stalls_comes_back_to_the_present),
          WATCHED(a_kill_cam_shows_a_hidden_killer_and_no_other_secret_while_the_match_goes_on),
          WATCHED(a_game_can_reveal_more), WATCHED(the_play_of_the_game_goes_to_all_even_the_host_and_even_in_a_pause),
          WATCHED(a_highlight_can_be_stopped_skipped_or_too_old), WATCHED(a_highlight_can_be_skipped_from_its_own_tick),
          WATCHED(a_server_that_keeps_no_past_films_nothing_and_says_what_to_add),
          WATCHED(a_servers_recording_has_every_tick_whether_played_or_sought),
          WATCHED(each_machine_records_what_it_is_sent_with_cues_and_messages),
          WATCHED(a_scene_of_any_name_is_filmed_and_its_name_is_given_out_printable),
          WATCHED(a_recording_that_could_not_be_opened_is_not_begun),
          WATCHED(on_a_full_disk_the_match_goes_on_and_what_was_written_plays),
          WATCHED(a_damaged_recording_gives_an_error_or_plays_its_whole_blocks),
          WATCHED(a_viewer_survives_a_servers_damaged_frames),
          WATCHED(whoever_joins_late_or_comes_back_has_the_match_as_it_is_now))
