// Apps as host and client in one process, over loopback on a clock of the test's.
#include "app/observing.h"
#include "net/session.h"
#include "platform/folder.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/app.h>
#include <troupe/unstable/reload.h>

TR_STRUCT(Pacer, (int32_t, steps, .net = true));

static void pace(tr_world *w, tr_obj o, Pacer *self, const tr_input *input) {
    self->steps += tr_held(input, "move");
    if (tr_pressed(input, "onward")) tr_switch_scene(w, "levels/second.json");
}
TR_COMPONENT(Pacer, .needs = TR_TYPES(tr_transform), .on_input = pace);

TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
    tr_each_joining (w, player)
        tr_spawn_with(w, "pacer", (Pacer) (tr_controlled, .player = player) (tr_replicated, .predicted = true));
    tr_each_leaving (w, player) tr_destroy(w, tr_possessed(w, player));
}

TR_HIGHLIGHTS(10);

static uint64_t time_now;
static tr_config *config;
static tr_app *host, *client;
static tr_app_mode mode_in_load;
static const tr_world *last_drawn;

static uint64_t read_clock(void *context) {
    return time_now;
}

static void stay_awake(void *context, uint64_t nanoseconds) {}

static bool note_mode(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    mode_in_load = tr_app_mode_of(app);
    return true;
}

static void note_drawing(tr_app *app, const tr_world *w, tr_frame *frame) {
    last_drawn = w;
}

static bool rewinding;

static const char **ending; // where the game notes why its connection ended, if it minds that

static void turn_back(tr_app *app, tr_world *w) {
    if (rewinding) assert_false(tr_rewind(w, 1));
    if (!ending || !tr_app_net(app) || tr_net_status_of(tr_app_net(app)).state != TR_NET_ENDED) return;
    *ending = test_format("%s", tr_net_status_of(tr_app_net(app)).reason);
    assert_true(tr_app_load(app, "menu.json", NULL));
}

static tr_app *make_app(const tr_net_options *serve, const tr_net_options *join) {
    const tr_app_options options = {
        .headless = true,
        .clock = &(tr_clock){read_clock, stay_awake, NULL},
        .game = &(tr_game){.between_ticks = turn_back, .on_load = note_mode, .on_draw = note_drawing},
        .serve = serve,
        .join = join};
    tr_error error;
    tr_app *app = tr_app_create(config, &options, &error);
    if (!app) fail_msg("%s", error.message);
    return app;
}

static void run(int frames) {
    for (int i = 0; i < frames; i++) {
        time_now += 1000000000 / 60;
        if (host) tr_app_update(host);
        if (client) tr_app_update(client);
    }
}

static const char *host_address(void) {
    return test_format("%s", tr_net_status_of(tr_app_net(host)).address);
}

static int set_up_alone(void **state) {
    setenv("XDG_DATA_HOME", test_scratch_path("data"), 1);
    test_write_text("game/first.json", "{\"objects\": []}");
    test_write_text("game/menu.json", "{\"objects\": []}");
    test_write_text("game/levels/second.json", "{\"objects\": []}");
    test_write_text("game/troupe.json",
                    "{\"scene\": \"first.json\", \"input\": {\"move\": [\"d\"], \"onward\": [\"e\"]}}");
    config = tr_config_load(test_scratch_path("game"), NULL);
    test_log_capture();
    return !config;
}

static int set_up(void **state) {
    set_up_alone(state);
    host = make_app(&(tr_net_options){.address = ":0", .host = true}, NULL);
    client = make_app(NULL, &(tr_net_options){.address = host_address()});
    run(40);
    return 0;
}

static int tear_down(void **state) {
    tr_app_destroy(client);
    tr_app_destroy(host);
    tr_config_free(config);
    host = client = NULL;
    test_log_release();
    return 0;
}

// -1 if the player has no object there.
static int steps_of(const tr_world *w, int player) {
    const Pacer *pacer = tr_get(w, tr_possessed(w, player), Pacer);
    return pacer ? pacer->steps : -1;
}

static void hold(tr_app *app, const char *action, int frames) {
    tr_app_set_action(app, 0, action, 1);
    run(frames);
    tr_app_set_action(app, 0, action, 0);
    run(40);
}

static void change(tr_app *app, tr_scene_change wanted) {
    assert_true(tr_app_change(app, &wanted, NULL));
}

static void one_key_in_the_configuration_plays_the_same_game_by_rollback(void **state) {
    tr_config_free(config);
    test_write_text("game/troupe.json", "{\"scene\": \"first.json\", \"rollback\": {\"input_delay\": 1},"
                                        " \"input\": {\"move\": [\"d\"], \"onward\": [\"e\"]}}");
    config = tr_config_load(test_scratch_path("game"), NULL);
    host = make_app(&(tr_net_options){.address = ":0", .host = true}, NULL);
    client = make_app(NULL, &(tr_net_options){.address = host_address()});
    run(40);
    hold(host, "move", 20);
    hold(client, "move", 5);
    assert_true(tr_has_authority(tr_app_world(client)));
    assert_int_equal(steps_of(tr_app_world(client), 0), 20);
    assert_int_in_range(steps_of(tr_app_world(host), 1), 4, 6);

    hold(client, "onward", 1);
    assert_contains(tr_app_scene(client), "second.json");
    assert_int_equal(steps_of(tr_app_world(client), 1), 0);
}

static void each_machine_moves_its_own_player_and_sees_the_other(void **state) {
    tr_app_set_action(host, 1, "move", 1); // a second pad at the host must not move the client's player
    hold(host, "move", 20);
    assert_int_equal(steps_of(tr_app_world(client), 0), 20);
    assert_int_equal(steps_of(tr_app_world(host), 1), 0);
    hold(client, "move", 10);
    assert_int_in_range(steps_of(tr_app_world(host), 1), 9, 11);
    assert_int_equal(steps_of(tr_app_world(client), 1), steps_of(tr_app_world(host), 1));
    assert_int_equal(mode_in_load, TR_APP_CLIENT);
}

static void clients_follow_the_servers_scene_and_late_ones_start_there(void **state) {
    hold(client, "onward", 2);
    assert_contains(tr_app_scene(host), "levels/second.json");
    assert_string_equal(tr_app_scene(client), tr_app_scene(host));
    assert_int_equal(steps_of(tr_app_world(client), 1), 0);
    assert_int_equal(test_log_count("error:"), 0);

    tr_app_destroy(client);
    client = make_app(NULL, &(tr_net_options){.address = host_address()});
    run(40);
    assert_string_equal(tr_app_scene(client), tr_app_scene(host));
}

static void a_client_can_neither_switch_nor_pause_the_match(void **state) {
    tr_error error;
    assert_false(tr_app_load(client, "levels/second.json", &error));
    assert_contains(error.message, "the server chooses the scene");
    tr_app_set_paused(client, true);
    hold(host, "move", 5);
    assert_int_equal(steps_of(tr_app_world(client), 0), 5);
}

static void a_kill_cam_is_drawn_in_place_of_the_match_which_goes_on_and_comes_back(void **state) {
    hold(host, "move", 20);
    tr_show_kill_cam(tr_app_world(host), 1, 0);
    tr_show_kill_cam(tr_app_world(host), 0, 1);
    run(15);
    for (int player = 0; player < 2; player++) {
        tr_app *app = player ? client : host;
        tr_app_update(app);
        assert_non_null(tr_app_highlight(app));
        assert_ptr_equal(last_drawn, tr_app_highlight(app));
        assert_int_equal(tr_local_player(last_drawn), !player);
        assert_int_equal(steps_of(last_drawn, 0), 0);
    }
    assert_int_equal(mode_in_load, TR_APP_CLIENT);
    hold(client, "move", 10);
    run(10);
    assert_int_equal(steps_of(tr_app_highlight(client), 0), 20);
    assert_int_in_range(steps_of(tr_app_world(host), 1), 9, 11);
    run(90);
    assert_null(tr_app_highlight(client));
    assert_ptr_equal(last_drawn, tr_app_world(client));

    tr_show_kill_cam(tr_app_world(host), TR_EVERYONE, 0);
    run(20);
    assert_true(tr_app_highlight(host) && tr_app_highlight(client));
    tr_app_leave(host);
    run(10);
    assert_true(!tr_app_highlight(host) && !tr_app_highlight(client));
}

static void a_host_that_comes_back_from_a_menu_is_still_in_its_match(void **state) {
    change(host, (tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"});
    run(3);
    change(host, (tr_scene_change){.kind = TR_CHANGE_POP});
    run(3);
    hold(host, "move", 5);
    assert_int_equal(steps_of(tr_app_world(client), 0), 5);
}

static int open_files(void) {
    tr_paths files = {0};
    tr_folder_list("/proc/self/fd", &files, NULL);
    const int count = (int)files.count;
    tr_paths_free(&files);
    return count;
}

static void a_game_that_runs_alone_has_kill_cams_and_opens_no_socket(void **state) {
    host = make_app(NULL, NULL);
    const int files = open_files();
    run(1);
    hold(host, "move", 20);
    tr_show_kill_cam(tr_app_world(host), 0, 0);
    run(12);
    assert_ptr_equal(last_drawn, tr_app_highlight(host));
    assert_int_equal(tr_audience_of(last_drawn), TR_AUDIENCE_HIGHLIGHT);
    assert_int_in_range(steps_of(last_drawn, 0), 1, 12);
    assert_true(tr_app_mode_of(host) == TR_APP_ALONE && !tr_app_net(host) && !tr_is_online(tr_app_world(host)));
    assert_int_equal(open_files(), files);

    // It waits under a menu, as the match does.
    const int shown = steps_of(last_drawn, 0);
    change(host, (tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"});
    run(200);
    assert_int_equal(steps_of(tr_app_highlight(host), 0), shown);
    assert_int_equal(steps_of(tr_app_world_at(host, 0), 0), 20);
    assert_true(tr_app_world_at(host, 1) == tr_app_world(host) && !tr_app_world_at(host, 2));
    change(host, (tr_scene_change){.kind = TR_CHANGE_POP});
    run(30);
    assert_int_equal(steps_of(tr_app_highlight(host), 0), 20);
    run(70);
    assert_null(tr_app_highlight(host));
}

static void a_highlight_alone_ends_with_a_skip_a_switch_or_a_jump_in_time(void **state) {
    host = make_app(NULL, NULL);
    for (int way = 0; way < 3; way++) {
        tr_snapshot *earlier = tr_snapshot_take(tr_app_world(host));
        run(30);
        tr_show_kill_cam(tr_app_world(host), 0, 0);
        run(12);
        assert_non_null(tr_app_highlight(host));
        if (way == 0) tr_app_skip_highlight(host);
        if (way == 1) change(host, (tr_scene_change){.name = "levels/second.json"});
        if (way == 2) tr_snapshot_restore(tr_app_world(host), earlier);
        run(2);
        assert_null(tr_app_highlight(host));
        tr_snapshot_free(earlier);
    }
}

static void filming_a_game_that_runs_alone_leaves_its_hash_as_it_is(void **state) {
    host = make_app(NULL, NULL);
    client = tr_app_create(config, &(tr_app_options){.headless = true, .game = &(tr_game){0}}, NULL); // is not filmed
    for (tr_app **app = (tr_app *[]){host, client, NULL}; *app; app++) {
        tr_world *w = tr_app_world(*app);
        tr_spawn_with(w, "off the step", (tr_transform, .position = tr_v3(0.3f, 0, 0)) (tr_replicated, .step = 1));
        tr_app_set_action(*app, 0, "move", 1);
        while (tr_tick_count(w) < 30) tr_app_run_step(*app);
        tr_show_kill_cam(w, 0, 0);
        while (tr_tick_count(w) < 50) tr_app_run_step(*app);
    }
    assert_true(tr_app_highlight(host) && !tr_app_highlight(client));
    assert_int_equal(tr_hash(tr_app_world(host)), tr_hash(tr_app_world(client)));
}

static void requests_reach_a_paused_server_in_order_and_a_flood_is_cut_short(void **state) {
    tr_net *server = tr_app_net(host), *asker = tr_app_net(client);
    tr_net_set_paused(server, true);
    run(20);
    assert_false(tr_net_request(server, "hosts need none") || tr_net_request(asker, "two\nlines"));
    assert_false(tr_net_request(asker, test_format("%*s", TR_NET_REQUEST_SIZE, "long")));
    for (int i = 0; i < 9; i++) assert_true(tr_net_request(asker, test_format("请 %d", i)));
    run(10);
    tr_net_asked asked;
    for (int i = 0; i < TR_NET_MAX_REQUESTS; i++) {
        assert_true(tr_net_take_request(server, &asked) && asked.player == 1);
        assert_string_equal(asked.text, test_format("请 %d", i));
    }
    assert_false(tr_net_take_request(server, &asked) || tr_net_take_request(asker, &asked));
}

static void a_spectator_follows_the_scene_and_a_recording_of_it_all_replays(void **state) {
    const char *path = test_scratch_path("all.match");
    host = make_app(&(tr_net_options){.address = ":0", .host = true, .max_spectators = 1}, NULL);
    client = make_app(NULL, &(tr_net_options){.address = host_address(), .spectate = TR_SPECTATE_ALL});
    assert_true(tr_net_record(tr_app_net(host), &(tr_recorder_options){.path = path}, NULL));
    run(40);
    hold(host, "move", 20);
    hold(client, "onward", 2);
    assert_int_equal(steps_of(tr_app_world(client), 0), 20);
    hold(host, "onward", 2);
    assert_contains(tr_app_scene(client), "levels/second.json");
    assert_int_equal(steps_of(tr_app_world(client), 0), 0);

    tr_app_leave(host);
    test_write_text("game/levels/decor.json", "{\"objects\": [{\"name\": \"vase\"}]}");
    test_write_text("game/levels/second.json", "{\"objects\": [{\"components\": [{\"type\": \"AddedScene\", "
                                               "\"file\": \"decor.json\", \"background\": true}]}]}");
    tr_match_recording *match = tr_match_recording_open(path, NULL);
    assert_int_equal(tr_match_recording_info_of(match)->scenes, 2);
    assert_non_null(tr_app_replay_match(client, match, 0, NULL));
    assert_true(tr_app_seek(client, tr_match_recording_info_of(match)->scene_starts[1], NULL));
    assert_contains(tr_app_scene(client), "levels/second.json");
    assert_true(tr_find(tr_app_world(client), "vase").index);
    assert_true(tr_app_seek(client, 5, NULL));
    run(70);
    assert_contains(tr_app_scene(client), "first.json");
    assert_int_equal(steps_of(tr_app_world(client), 0), 20);
    tr_app_destroy(client);
    client = NULL;
    tr_match_recording_close(match);
    assert_int_equal(test_log_count("error:"), 0);
}

static void a_recording_cannot_name_a_scene_outside_the_game(void **state) {
    const char *path = test_scratch_path("stranger.match");
    test_write_text("outside.json", "{\"objects\": []}");
    tr_world *w = tr_world_create(NULL);
    tr_net *net = tr_net_serve(w, &(tr_net_options){.address = ":0", .scene = "../outside.json"}, NULL);
    assert_true(tr_net_record(net, &(tr_recorder_options){.path = path}, NULL));
    tr_net_tick(net);
    tr_net_close(net);
    tr_world_destroy(w);

    tr_error error;
    tr_match_recording *match = tr_match_recording_open(path, NULL);
    client = make_app(NULL, NULL);
    assert_null(tr_app_replay_match(client, match, 0, &error));
    assert_contains(error.message, "lies outside the game's folder");
    assert_contains(tr_app_scene(client), "first.json");
    tr_match_recording_close(match);
}

static void a_host_that_pauses_stops_everyone(void **state) {
    tr_app_set_paused(host, true);
    run(10);
    const uint64_t tick = tr_tick_count(tr_app_world(host));
    run(20);
    assert_int_equal(tr_tick_count(tr_app_world(host)), tick);
    assert_true(tr_net_status_of(tr_app_net(client)).paused);
    tr_app_set_paused(host, false);
    run(40);
    hold(client, "move", 10);
    assert_int_in_range(steps_of(tr_app_world(host), 1), 9, 11);
}

static void under_a_menu_the_match_goes_on_without_the_players_keys(void **state) {
    const tr_world *match = tr_app_world(client);
    tr_app_set_action(client, 0, "move", 1);
    run(5);
    change(client, (tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"});
    hold(host, "move", 20);
    assert_int_equal(steps_of(match, 0), 20);
    assert_int_in_range(steps_of(match, 1), 4, 6);
    assert_int_equal(tr_app_depth(host), 1);

    change(client, (tr_scene_change){.kind = TR_CHANGE_POP});
    run(10);
    assert_int_in_range(steps_of(match, 1), 13, 17);
}

static void a_switch_of_the_match_closes_the_menus_over_it(void **state) {
    change(host, (tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"});
    hold(client, "onward", 2);
    assert_int_equal(tr_app_depth(host), 1);
    assert_contains(tr_app_scene(client), "second.json");
}

static void a_client_leaves_by_clearing_the_stack_from_a_menu(void **state) {
    change(client, (tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"});
    change(client, (tr_scene_change){.kind = TR_CHANGE_SWITCH, .name = "first.json", .clear_stack = true});
    assert_int_equal(mode_in_load, TR_APP_ALONE);
    run(5);
    assert_int_equal(steps_of(tr_app_world(host), 1), -1);
    assert_int_equal(steps_of(tr_app_world(client), 0), 0);
}

static size_t quads_over(const tr_app *app) {
    return app->passes.all.at[app->passes.count - 1]->list.quads.count;
}

static void f3_shows_plots_that_fill_as_time_passes(void **state) {
    assert_int_equal(quads_over(client), 0);
    tr_app_inject(client, &(tr_tool_event){.kind = TR_TOOL_CONTROL, .control = "f3", .down = true});
    run(1);
    const size_t early = quads_over(client);
    assert_true(early > 50);
    run(70);
    assert_true(quads_over(client) >= early + 2 * 9); // at least the bytes each way have ten more samples
    tr_app_show_net_overlay(client, false);
    run(1);
    assert_int_equal(quads_over(client), 0);
}

static void a_client_with_no_window_fails_with_the_reason(void **state) {
    tr_net_kick(tr_app_net(host), 1, "no running");
    run(5);
    assert_false(tr_app_update(client));
    assert_contains(tr_app_report_of(client).failure->message, "no running");
}

static void a_game_cannot_rewind_its_match(void **state) {
    assert_true(tr_rewind_reach(tr_app_world(client)) > 1);
    rewinding = true;
    hold(client, "move", 10);
    rewinding = false;
    assert_int_in_range(steps_of(tr_app_world(client), 1), 9, 11);
}

static void a_saved_scene_is_not_reloaded_until_the_game_is_alone_again(void **state) {
    tr_app_watch(host, NULL);
    run(20);
    const char *path = test_scratch_path("game/first.json");
    for (const uint64_t old = tr_file_change_time(path); tr_file_change_time(path) == old;)
        test_write_text("game/first.json", "{\"objects\": [{\"name\": \"tree\"}]}");
    run(40);
    assert_false(tr_find(tr_app_world(host), "tree").index);
    tr_app_leave(host);
    run(40);
    assert_true(tr_find(tr_app_world(host), "tree").index);
}

// Gives why a client fails at a server that names this scene.
static const char *failure_at(const char *scene) {
    tr_world *w = tr_world_create(NULL);
    tr_net *server = tr_net_serve(w, &(tr_net_options){.address = ":0", .build = "1", .scene = scene}, NULL);
    tr_app_destroy(client);
    client = make_app(NULL, &(tr_net_options){.address = tr_net_status_of(server).address, .build = "1"});
    for (int i = 0; i < 40; i++) {
        tr_net_tick(server);
        run(1);
    }
    tr_net_close(server);
    tr_world_destroy(w);
    return tr_app_report_of(client).failure->message;
}

static void a_client_loads_nothing_from_outside_its_game(void **state) {
    test_write_text("outside.json", "{\"objects\": []}");
    assert_contains(failure_at("levels/../../outside.json"), "outside the game's folder");
    assert_contains(failure_at("\x1b[2Jfirst.json"), "not plain text");
    assert_contains(failure_at("第二.json"), "cannot load the server's scene");
}

static void no_match_is_served_or_replayed_in_a_scene_whose_name_is_not_plain_text(void **state) {
    test_write_text("game/odd\xc2\x9b.json", "{\"objects\": []}");
    host = make_app(NULL, NULL);
    tr_error error;
    const tr_net_options options = {.address = ":0", .scene = test_scratch_path("game/odd\xc2\x9b.json")};
    assert_false(tr_app_serve(host, &options, &error));
    assert_contains(error.message, "must be plain text");
    assert_false(tr_level_of_match(host, "odd\xc2\x9b.json", &(tr_level){0}, &error));
    assert_contains(error.message, "not plain text");
}

static void a_game_hosts_and_joins_from_its_menu(void **state) {
    host = make_app(NULL, NULL);
    client = make_app(NULL, NULL);
    run(3);
    tr_error error;
    assert_false(tr_app_serve(host, &(tr_net_options){.address = ":0", .scene = "missing.json"}, &error));
    assert_int_equal(tr_app_mode_of(host), TR_APP_ALONE);
    assert_true(
        tr_app_serve(host, &(tr_net_options){.address = ":0", .scene = "levels/second.json", .host = true}, NULL));
    assert_int_equal(mode_in_load, TR_APP_HOST);
    assert_true(tr_app_join(client, &(tr_net_options){.address = host_address()}, NULL));
    assert_false(tr_app_join(client, NULL, &error));
    assert_contains(error.message, "online already");
    run(40);
    assert_contains(tr_app_scene(client), "second.json");
    assert_int_equal(steps_of(tr_app_world(client), 0), 0);

    tr_app_leave(host);
    hold(host, "move", 3);
    assert_int_equal(steps_of(tr_app_world(host), 0), 3);
    assert_contains(tr_app_report_of(client).failure->message, "closed");
}

static void a_game_with_no_window_can_go_back_to_its_menu_and_come_back_as_the_same_player(void **state) {
    const char *reason = "";
    ending = &reason;
    const uint64_t id = tr_app_net(client)->client_id;
    tr_net_kick(tr_app_net(host), 1, "no running");
    run(5);
    ending = NULL;
    assert_contains(reason, "no running");
    assert_int_equal(test_log_count(test_format("warn: %s", reason)), 1);
    assert_contains(tr_app_scene(client), "menu.json");
    assert_null(tr_app_report_of(client).failure);

    assert_true(tr_app_join(client, &(tr_net_options){.address = host_address()}, NULL));
    run(40);
    tr_net_stats stats;
    assert_true(tr_net_stats_of(tr_app_net(host), 1, &stats));
    assert_int_equal(stats.client_id, id);
}

static void share_the_keyboard(void) {
    tr_config_free(config);
    test_write_text("game/troupe.json", "{\"scene\": \"first.json\", \"input\": {\"move\": [], \"onward\": []},"
                                        " \"local_players\": [{\"move\": \"d\"}, {\"move\": \"right\"}]}");
    config = tr_config_load(test_scratch_path("game"), NULL);
}

static int pacers_in(tr_app *app) {
    int count = 0;
    tr_each_object (tr_app_world(app), o, .type = TR_TYPE(Pacer)) count++;
    return count;
}

static void those_who_share_a_keyboard_join_each_scene_once(void **state) {
    share_the_keyboard();
    host = make_app(NULL, NULL);
    run(5);
    assert_int_equal(pacers_in(host), 2);
    hold(host, "onward", 1);
    assert_contains(tr_app_scene(host), "second.json");
    assert_int_equal(pacers_in(host), 2);
}

static void online_the_session_and_not_the_keyboard_says_who_has_joined(void **state) {
    share_the_keyboard();
    host = make_app(&(tr_net_options){.address = ":0", .host = true}, NULL);
    run(5);
    assert_int_equal(pacers_in(host), 1);
    client = make_app(NULL, &(tr_net_options){.address = host_address()});
    run(40);
    assert_int_equal(pacers_in(host), 2);
    assert_false(tr_held(tr_input_of(tr_app_world(client), 0), TR_CONNECTED));
}

static void hold_key(tr_app *app, const char *name, int frames) {
    tr_device_event key = {.kind = TR_DEVICE_CONTROL, .value = 1};
    assert_true(tr_control_find(&(tr_spelling){.word = name}, &key.control));
    tr_app_take_event(app, &key);
    run(frames);
    assert_true(tr_app_held(app, "move") && tr_app_action(app, 1, "move").value == 0);
    key.value = 0;
    tr_app_take_event(app, &key);
    run(40);
}

static void online_the_one_player_has_the_keys_of_all_who_could_share_the_machine(void **state) {
    share_the_keyboard();
    host = make_app(&(tr_net_options){.address = ":0", .host = true}, NULL);
    client = make_app(NULL, &(tr_net_options){.address = host_address()});
    run(40);
    hold_key(client, "d", 3);
    hold_key(client, "right", 4);
    hold_key(host, "right", 5);
    assert_int_equal(steps_of(tr_app_world(host), 0), 5);
    assert_int_equal(steps_of(tr_app_world(host), 1), 7);
}

static void an_ending_that_the_report_tells_of_is_not_logged_as_well(void **state) {
    tr_net_kick(tr_app_net(host), 1, "no running");
    run(5);
    assert_contains(tr_app_report_of(client).failure->message, "no running");
    const size_t logged = strlen(test_log_text());
    tr_app_destroy(client);
    client = NULL;
    assert_int_equal(strlen(test_log_text()), logged);
}

#define ONLINE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
#define ALONE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up_alone, tear_down)

TEST_MAIN(cmocka_unit_test_setup_teardown(one_key_in_the_configuration_plays_the_same_game_by_rollback, set_up_alone,
                                          tear_down),
          ONLINE_TEST(each_machine_moves_its_own_player_and_sees_the_other),
          ONLINE_TEST(clients_follow_the_servers_scene_and_late_ones_start_there),
          ONLINE_TEST(a_client_can_neither_switch_nor_pause_the_match), ONLINE_TEST(a_host_that_pauses_stops_everyone),
          ONLINE_TEST(under_a_menu_the_match_goes_on_without_the_players_keys),
          ONLINE_TEST(a_switch_of_the_match_closes_the_menus_over_it),
          ONLINE_TEST(a_client_leaves_by_clearing_the_stack_from_a_menu),
          ONLINE_TEST(a_kill_cam_is_drawn_in_place_of_the_match_which_goes_on_and_comes_back),
          ALONE_TEST(a_game_that_runs_alone_has_kill_cams_and_opens_no_socket),
          ALONE_TEST(a_highlight_alone_ends_with_a_skip_a_switch_or_a_jump_in_time),
          ALONE_TEST(filming_a_game_that_runs_alone_leaves_its_hash_as_it_is),
          ONLINE_TEST(a_host_that_comes_back_from_a_menu_is_still_in_its_match),
          ONLINE_TEST(requests_reach_a_paused_server_in_order_and_a_flood_is_cut_short),
          ALONE_TEST(a_spectator_follows_the_scene_and_a_recording_of_it_all_replays),
          ALONE_TEST(a_recording_cannot_name_a_scene_outside_the_game),
          ONLINE_TEST(f3_shows_plots_that_fill_as_time_passes),
          ONLINE_TEST(a_client_with_no_window_fails_with_the_reason), ONLINE_TEST(a_game_cannot_rewind_its_match),
          ONLINE_TEST(a_saved_scene_is_not_reloaded_until_the_game_is_alone_again),
          ALONE_TEST(a_client_loads_nothing_from_outside_its_game),
          ALONE_TEST(no_match_is_served_or_replayed_in_a_scene_whose_name_is_not_plain_text),
          ONLINE_TEST(a_game_with_no_window_can_go_back_to_its_menu_and_come_back_as_the_same_player),
          ALONE_TEST(those_who_share_a_keyboard_join_each_scene_once),
          ALONE_TEST(online_the_session_and_not_the_keyboard_says_who_has_joined),
          ALONE_TEST(online_the_one_player_has_the_keys_of_all_who_could_share_the_machine),
          ONLINE_TEST(an_ending_that_the_report_tells_of_is_not_logged_as_well),
          ALONE_TEST(a_game_hosts_and_joins_from_its_menu))
