// The platformer online: its rules on a simulated link, and its menus and levels in apps over loopback.
#include "examples/probes.h"

#include <troupe/unstable/netsim.h>

#include <unistd.h>

enum { MACHINES = 6 };
static tr_config *config;
static tr_app *apps[MACHINES];
static tr_netsim *sim;

// Clients load only what lies in the game's folder, so the scratch folder is made one.
static void configure(const char *plan) {
    static const char *const parts[] = {"assets", "scenes", "languages"};
    for (size_t i = 0; i < 3; i++)
        if (access(test_scratch_path(parts[i]), F_OK) != 0)
            assert_int_equal(
                symlink(test_source_path(test_format("examples/platformer/%s", parts[i])), test_scratch_path(parts[i])),
                0);
    setenv("XDG_DATA_HOME", test_scratch_path("data"), 1);
    config = tr_config_load(
        test_write_text("troupe.json", test_read_text(test_source_path("examples/platformer/troupe.json"))), NULL);
    assert_non_null(config);
    tr_set_log_level(config->log_level = TR_LOG_WARN);
    if (plan) config->scene = play_map("first.tmj", plan);
}

static tr_app *add_app(tr_app_options options) {
    tr_app **app = apps;
    while (*app) app++;
    options.headless = true;
    tr_error error;
    if (!(*app = tr_app_create(config, &options, &error))) fail_msg("%s", error.message);
    return *app;
}

static int end(void **state) {
    tr_netsim_destroy(sim);
    for (int i = MACHINES; i-- > 0;) tr_app_destroy(apps[i]), apps[i] = NULL;
    tr_config_free(config);
    sim = NULL;
    return 0;
}

static int count_of(const tr_world *w, const tr_type *type) {
    int count = 0;
    tr_each_object (w, o, .type = type) count++;
    return count;
}

// ---- On a simulated link ----

static tr_world *load(void *context, tr_error *error) {
    return tr_app_world(add_app((tr_app_options){.loads_for = apps[0] ? TR_APP_CLIENT : TR_APP_SERVER}));
}

static void unload(void *context, tr_world *w) {
    for (int i = 0; i < MACHINES; i++)
        if (apps[i] && tr_app_world(apps[i]) == w) tr_app_destroy(apps[i]), apps[i] = NULL;
}

static void rest(tr_world *w, tr_rng *rng) {}

static tr_world *world(int machine) {
    return tr_netsim_world(sim, machine);
}

static tr_obj own(int client) {
    return tr_get_single(world(client), Level)->player;
}

static void simulate(const char *plan, int clients) {
    configure(plan);
    sim = tr_netsim_create(&(tr_netsim_options){load, unload, .clients = clients, "poor", .bot = rest}, NULL);
    tr_netsim_run(sim, 1.6);
    assert_int_equal(count_of(world(0), TR_TYPE(Player)), clients);
}

static void assert_converges(void) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
}

static void note_sounds(int client, char *heard) {
    size_t count;
    for (const tr_cue *cue = tr_cues_take(world(client), &count); count > 0; cue++, count--) {
        const tr_sound_cue *sound = tr_cue_as(cue, tr_sound_cue);
        if (sound)
            sprintf(heard + strlen(heard), "%s%s ", cue->cancelled ? "not " : "",
                    strrchr(tr_name_text(sound->sound.path), '/') + 1);
    }
}

static void a_gem_and_a_stomp_are_predicted_shared_and_heard_once_by_each(void **state) {
    simulate("@ *     \n"
             "###     \n"
             "###     \n"
             "### w###\n"
             "########\n",
             2);
    char heard[2][512] = {"", ""};
    tr_cues_skip(world(1)), tr_cues_skip(world(2));
    tr_input_set(world(1), 0, "move_right", 1);
    for (int step = 0; step < 120; step++, tr_netsim_run(sim, 1.0 / 60)) {
        if (tr_world_position(world(1), own(1)).x > 3.2f) tr_input_set(world(1), 0, "move_right", 0);
        for (int client = 1; client <= 2; client++) note_sounds(client, heard[client - 1]);
    }
    for (int client = 1; client <= 2; client++) {
        assert_string_equal(heard[client - 1], "gem.wav stomp.wav land.wav ");
        assert_int_equal(tr_get_single(world(client), Level)->gems, 1);
        assert_int_equal(count_of(world(client), TR_TYPE(Enemy)) + count_of(world(client), TR_TYPE(Item)), 0);
    }
    assert_int_equal(tr_netsim_report_of(sim).corrections, 0);
    assert_converges();
}

static void one_who_dies_comes_back_while_the_others_play_on(void **state) {
    simulate("      \n @    \n###   \n", 2);
    const tr_obj first = own(1), other = own(2);
    tr_input_set(world(1), 0, "move_right", 1);
    tr_netsim_run(sim, 1.2);
    tr_input_set(world(1), 0, "move_right", 0);
    assert_int_equal(tr_get(world(1), first, Health)->points, 0);
    tr_netsim_run(sim, 1.4);
    assert_false(tr_same(own(1), first));
    assert_true(tr_same(own(2), other));
    assert_true(tr_get(world(1), own(1), Health)->points > 0 && tr_get(world(1), own(1), tr_body)->on_ground);
    assert_true(tr_same(tr_get(world(1), tr_find(world(1), "camera"), tr_follow)->target, own(1)));
    assert_int_equal(tr_get_single(world(2), Level)->outcome, PLAYING);
    assert_converges();
}

static void four_at_random_on_the_first_level_end_equal_to_the_server(void **state) {
    configure(NULL);
    for (int seed = 0; seed < test_iterations(1); seed++) {
        tr_netsim_destroy(sim);
        sim = tr_netsim_create(&(tr_netsim_options){load, unload, .clients = 3, "good", (uint64_t)seed,
                                                    .faults = seed > 0, .server.host = true},
                               NULL);
        tr_netsim_run(sim, seed ? 8 : 1.5);
        tr_error error;
        if (!tr_netsim_converge(sim, &error)) fail_msg("seed %d: %s", seed, error.message);
        if (seed == 0) assert_int_equal(count_of(world(3), TR_TYPE(Player)), 4);
    }
}

// ---- In apps ----

static uint64_t time_now;

static uint64_t read_clock(void *context) {
    return time_now;
}

static void stay_awake(void *context, uint64_t nanoseconds) {}

static const tr_clock own_clock = {read_clock, stay_awake, NULL};

static tr_app *join(const tr_app *host) {
    return add_app((tr_app_options){.clock = &own_clock,
                                    .join = &(tr_net_options){.address = tr_net_status_of(tr_app_net(host)).address}});
}

static void run(int steps) {
    for (; steps > 0; steps--, time_now += 1000000000 / 60)
        for (int i = 0; i < MACHINES; i++)
            if (apps[i]) tr_app_update(apps[i]);
}

static void hold(tr_app *app, const char *action, int steps) {
    tr_app_set_action(app, 0, action, 1);
    run(steps);
    tr_app_set_action(app, 0, action, 0);
}

static void a_client_takes_all_past_the_hosts_menu_to_the_next_level_and_the_end(void **state) {
    configure("      \n@ * > \n######\n");
    play_map("next.tmj", "      \n@ X  *\n######\n");
    tr_app *host =
        add_app((tr_app_options){.clock = &own_clock, .serve = &(tr_net_options){.address = ":0", .host = true}});
    tr_app *client = join(host);
    run(20);
    hold(host, "pause", 1);
    hold(host, "rewind", 5);
    assert_int_equal(tr_app_depth(host), 2);
    hold(client, "move_right", 40);
    run(50);
    for (int i = 0; i < 2; i++) {
        const tr_world *w = tr_app_world(apps[i]);
        assert_contains(tr_app_scene(apps[i]), "next.tmj");
        assert_int_equal(count_of(w, TR_TYPE(Player)), 2);
        assert_int_equal(tr_get_single(w, Level)->gems, 1);
        assert_int_equal(tr_get_single(w, Level)->gems_total, 2);
        assert_int_equal(tr_player_of(w, tr_get_single(w, Level)->player), i);
    }

    hold(client, "move_right", 40);
    assert_int_equal(tr_get_single(tr_app_world(host), Level)->outcome, WON);
    run(10 * PAUSE + 10);
    assert_contains(tr_app_scene(client), "first.tmj");
    assert_int_equal(tr_get_single(tr_app_world(client), Level)->gems, 0);
}

static void latecomers_find_what_is_left_and_a_fifth_finds_no_room(void **state) {
    configure("      \n@ *  *\n######\n");
    tr_app *host =
        add_app((tr_app_options){.clock = &own_clock, .serve = &(tr_net_options){.address = ":0", .host = true}});
    hold(host, "move_right", 20);
    for (int i = 0; i < 4; i++) join(host), run(10);
    run(10);
    assert_contains(tr_app_report_of(apps[4]).failure->message, "full");
    assert_int_equal(count_of(tr_app_world(apps[3]), TR_TYPE(Player)), 4);
    assert_int_equal(count_of(tr_app_world(apps[3]), TR_TYPE(Item)), 1);
    assert_int_equal(tr_get_single(tr_app_world(apps[3]), Level)->gems, 1);
    tr_app_destroy(apps[1]), apps[1] = NULL;
    run(15);
    assert_int_equal(count_of(tr_app_world(apps[3]), TR_TYPE(Player)), 3);
}

#define COOP_TEST(function) cmocka_unit_test_teardown(function, end)

TEST_MAIN(COOP_TEST(a_gem_and_a_stomp_are_predicted_shared_and_heard_once_by_each),
          COOP_TEST(one_who_dies_comes_back_while_the_others_play_on),
          COOP_TEST(four_at_random_on_the_first_level_end_equal_to_the_server),
          COOP_TEST(a_client_takes_all_past_the_hosts_menu_to_the_next_level_and_the_end),
          COOP_TEST(latecomers_find_what_is_left_and_a_fifth_finds_no_room))
