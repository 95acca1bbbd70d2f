// `troupe netsim`, on a game that has no bot.
#include "support/test.h"

static const char *game;

static int write_game(void **state) {
    test_write_text("game/troupe.json", "{\"troupe\": 1, \"input\": {\"move\": [\"d\"]}}");
    test_write_text(
        "game/game.c",
        "#include <troupe/net.h>\n"
        "TR_STRUCT(Hero, (int32_t, steps, .net = true));\n"
        "static void walk(tr_world *w, tr_obj o, Hero *self, const tr_input *input) {\n"
        "    (void)w, (void)o;\n"
        "    self->steps += tr_held(input, \"move\");\n"
        "}\n"
        "TR_COMPONENT(Hero, .on_input = walk);\n"
        "TR_SYSTEM(welcome, (world, tr_world, w), .group = \"server\") {\n"
        "    tr_each_joining (w, p)\n"
        "        tr_spawn_with(w, 0, (Hero) (tr_controlled, .player = p) (tr_replicated, .predicted = true));\n"
        "}\n");
    game = test_scratch_path("game");
    return setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
}

// All that comes before the times.
static const char *outcome_of(const char *seed) {
    const test_process run = test_run_troupe("netsim", game, "--clients", "3", "--profile", "poor", "--seconds", "3",
                                             "--seed", seed, "--json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"server_tick_ms\": {\"mean\": ");
    return test_format("%.*s", (int)(strstr(run.out, "\"server_tick_ms") - run.out), run.out);
}

static void it_plays_any_game_the_same_for_the_same_seed(void **state) {
    const char *outcome = outcome_of("1");
    assert_contains(outcome, "{\"converged\": true, \"corrections_pct\": 0.");
    assert_contains(outcome, "\"replicated_objects\": 3,");
    assert_string_equal(outcome, outcome_of("1"));
    assert_string_not_equal(outcome, outcome_of("2"));
    assert_contains(test_run_troupe("netsim", game, "--seconds", "2", "--faults").out, " B/s of Hero");

    assert_int_equal(test_run_troupe("netsim", game, "--profile", "pour").status, 2);
    const test_process starved = test_run_troupe("netsim", game, "--bandwidth", "10");
    assert_int_equal(starved.status, 1);
    assert_contains(starved.err, "bytes a second, not 10");
}

static void it_names_what_a_newcomer_forgets(void **state) {
    const test_process careful = test_run_troupe("netsim", game, "--seconds", "2");
    assert_null(strstr(careful.out, "never sent"));
    assert_string_equal(careful.err, "");

    test_write_text("game/careless.c",
                    "#include <troupe/net.h>\n"
                    "TR_STRUCT(Round, (int32_t, sent, .net = true) (int32_t, clock) (int32_t, unused));\n"
                    "TR_STRUCT(Gun, (int32_t, side) (int32_t, ammo, .net = TR_NET_OWNER) (tr_vec2, aim));\n"
                    "TR_STRUCT(Smoke);\n"
                    "TR_COMPONENT(Smoke, .group = \"Client\");\n"
                    "static void fire(tr_world *w, tr_obj o, Gun *self, const tr_input *input) {\n"
                    "    self->aim.y++, self->ammo++;\n"
                    "    if (!tr_pressed(input, \"move\")) return;\n"
                    "    tr_spawn_with(w, \"shot\", (tr_replicated, .predicted = true));\n"
                    "    tr_spawn_with(w, \"puff\", (Smoke));\n"
                    "}\n"
                    "TR_COMPONENT(Gun, .on_input = fire);\n"
                    "TR_SYSTEM(arm, (world, tr_world, w), .group = \"server\") {\n"
                    "    tr_single(w, Round)->sent++, tr_single(w, Round)->clock++;\n"
                    "    for (int p = 1; p <= 2; p++) tr_add(w, tr_possessed(w, p), Gun);\n"
                    "}\n"
                    "TR_SYSTEM(idle, (world, tr_world, w), .group = \"sever, observer\") {}\n");
    const test_process run = test_run_troupe("netsim", game, "--seconds", "4", "--clients", "2");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "never sent   Round.clock, Gun.aim, objects with a Smoke\n");
    assert_contains(run.err, "\"shot\" is spawned as predicted, but shows only when the server's comes");
    assert_contains(run.err, "idle is in the group \"sever\", which runs on the server and on clients alike; did you");
    assert_contains(run.err, "Smoke is in the group \"Client\"");
    assert_null(strstr(run.err, "observer"));
}

TEST_MAIN(cmocka_unit_test_setup(it_plays_any_game_the_same_for_the_same_seed, write_game),
          cmocka_unit_test_setup(it_names_what_a_newcomer_forgets, write_game))
