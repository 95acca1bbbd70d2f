// `troupe run --check-rewind` and `troupe diff`, on a game with planted faults.
#include "support/test.h"

#include <troupe/json.h>

#include <unistd.h>

#define HAUNTED test_source_path("tests/cli/haunted")

static int set_up(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    unsetenv("TROUPE_CC");
    unsetenv("TROUPE_CFLAGS");
    return chdir(test_scratch_path("."));
}
#define DESYNC_TEST(function) cmocka_unit_test_setup(function, set_up)

static const char *scene_with(const char *component) {
    return test_write_text(test_format("%s.json", component),
                           test_format("{\"objects\": [{\"name\": \"cellar\", \"components\": [{\"type\": \"Walker\"}],"
                                       " \"children\": [{\"name\": \"ghost\", \"components\": [{\"type\": \"%s\"}]}]},"
                                       " {\"name\": \"victim\", \"components\": [{\"type\": \"Victim\"}]}]}",
                                       component));
}

#define haunt(component, ...) \
    test_run_troupe("run", HAUNTED, "--headless", "--ticks", "40", "--scene", scene_with(component), __VA_ARGS__)

static const char *output_of(test_process run, int status) {
    if (run.status != status) fail_msg("status %d: %s%s", run.status, run.out, run.err);
    return run.out;
}

static const char *hash_of(test_process run) {
    const char *hash = strstr(output_of(run, 0), "\"hash\"");
    assert_non_null(hash);
    return test_format("%.26s", hash);
}

static tr_json_document *json_of(test_process run, int status) {
    const char *text = output_of(run, status);
    tr_json_document *document = tr_json_load_text(text, strlen(text), NULL, &(tr_json_options){.strict = true}, NULL);
    assert_non_null(document);
    return document;
}

// ---- --check-rewind ----

static const char *desync_of(const char *component) {
    const test_process run = haunt(component, "--check-rewind", "3");
    output_of(run, 1);
    return run.err;
}

static void a_static_variable_in_a_hook_is_named(void **state) {
    const char *report = desync_of("Spawner");
    assert_contains(report, "tick 12 differs when it is run again: cellar/ghost (2:1) Spawner.last_serial: 1 != 2");
    assert_contains(report, "1 != 2\nerror: The likely cause is state outside the world: a static or global variable");
}

static void rand_is_named(void **state) {
    assert_contains(desync_of("Gambler"), "tick 1 differs when it is run again: cellar/ghost (2:1) Gambler.roll: ");
}

static void a_write_through_a_stale_pointer_is_named(void **state) {
    const char *report = desync_of("Archer");
    assert_contains(report, "tick 9 is not undone by a rewind: victim (3:1) Victim.health: 10 != 9");
    assert_contains(report, "The likely cause is a write through a stale or const pointer");
}

static void a_game_that_rewinds_edits_and_loads_ends_as_it_would_unchecked(void **state) {
    const char *script =
        test_write_text("busy.input", "2 move 1\n5 again 1\n14 back 1\n15 back 0\n16 back 1\n20 pay 1\n"
                                      "24 pay 0\n24 back 0\n26 back 1\n30 move 0\n");
    const char *hash = hash_of(haunt("Walker", "--json", "--input", script));
    assert_string_equal(hash_of(haunt("Walker", "--json", "--input", script, "--check-rewind", "9")), hash);
    assert_contains(haunt("Spawner", "--input", script, "--check-rewind", "9").err, "tick 12 differs");
}

static void a_check_gives_its_finding_in_json_too(void **state) {
    assert_contains(output_of(haunt("Walker", "--check-rewind", "3", "--json"), 0), "\"desync\": null}");
    const test_process failed = haunt("Spawner", "--check-rewind", "3", "--json");
    tr_json_free(json_of(failed, 1));
    assert_contains(failed.out, "\"desync\": {\"tick\": 12, \"kind\": \"repeat\", \"total\": 1, \"differences\": [");
    assert_contains(failed.out, "\"object\": \"cellar/ghost\", \"type\": \"Spawner\", \"field\": \"last_serial\"");
}

// ---- diff ----

static void saves_are_compared_with_or_without_the_game(void **state) {
    output_of(haunt("Walker", "--save", "idle.save"), 0);
    output_of(haunt("Walker", "--save", "busy.save", "--input", test_write_text("a.input", "39 move 1\n40 pay 1\n")),
              0);
    assert_string_equal(output_of(test_run_troupe("diff", "idle.save", "idle.save"), 0), "");

    const char *walkers = "cellar (1:1) Walker.x: 0 != 2\ncellar/ghost (2:1) Walker.x: 0 != 2\n";
    assert_contains(output_of(test_run_troupe("diff", "idle.save", "busy.save"), 1),
                    test_format("%ssingleton Purse: its defaults != {\"coins\": 4}\n", walkers));
    assert_contains(output_of(test_run_troupe("diff", "idle.save", "busy.save", "--game", HAUNTED), 1),
                    test_format("%ssingleton Purse.coins: 3 != 4\n", walkers));
    assert_string_equal(output_of(test_run_troupe("diff", "idle.save", "busy.save", "--limit", "1"), 1),
                        "cellar (1:1) Walker.x: 0 != 2\n1 of 5 differences are listed: see --limit.\n");

    tr_json_document *document = json_of(test_run_troupe("diff", "idle.save", "busy.save", "--json"), 1);
    const tr_json second = tr_json_at(tr_json_get(tr_json_root(document), "differences"), 1);
    const char *const members[][2] = {{"kind", "component"},
                                      {"handle", "2:1"},
                                      {"object", "cellar/ghost"},
                                      {"type", "Walker"},
                                      {"field", "x"},
                                      {"a", "0"},
                                      {"b", "2"}};
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        assert_string_equal(tr_json_text(tr_json_get(second, members[i][0])), members[i][1]);
    tr_json_free(document);
}

static void saves_of_two_editions_are_compared_by_the_names_of_fields(void **state) {
    output_of(haunt("Walker", "--save", "first.save"), 0);
    setenv("TROUPE_CFLAGS", "-DSECOND_EDITION", 1);
    output_of(haunt("Walker", "--save", "second.save"), 0);
    assert_string_equal(output_of(test_run_troupe("diff", "first.save", "second.save"), 1),
                        "victim (3:1) Victim.armour[0]: absent != 0\n"
                        "victim (3:1) Victim.armour[1]: absent != 0\n");
    assert_string_equal(output_of(test_run_troupe("diff", "first.save", "second.save", "--game", HAUNTED), 0), "");
}

static const char *record(const char *name, const char *script) {
    output_of(haunt("Walker", "--record", name, "--input", test_write_text("record.input", script)), 0);
    return name;
}

static void recordings_say_where_their_inputs_and_states_part(void **state) {
    const char *early = record("early.rec", "3 move 1\n10 move 0\n"),
               *late = record("late.rec", "3 move 1\n12 move 0\n");
    assert_string_equal(output_of(test_run_troupe("diff", early, record("same.rec", "3 move 1\n10 move 0\n")), 0), "");
    const char *parting = "They part at tick 10.\n"
                          "Their inputs differ at tick 10: input player 0 \"move\": 0, released != 1\n";
    assert_contains(output_of(test_run_troupe("diff", early, late), 1),
                    test_format("%sIn the key frames of tick 40:\ncellar (1:1) Walker.x: 7 != 9\n", parting));
    assert_contains(output_of(test_run_troupe("diff", early, late, "--game", HAUNTED), 1),
                    test_format("%sReplayed to tick 10:\ncellar (1:1) Walker.x: 7 != 8\n", parting));

    const test_process json = test_run_troupe("diff", early, late, "--json");
    tr_json_free(json_of(json, 1));
    assert_contains(json.out,
                    "\"ticks\": [40, 40], \"parting\": {\"first\": 10, \"last\": 10}, \"input\": {\"tick\": 10,");

    output_of(haunt("Walker", "--record", "short.rec", "--ticks", "2"), 0);
    assert_string_equal(output_of(test_run_troupe("diff", early, "short.rec"), 1),
                        "The recordings have 40 and 2 ticks.\nTheir states are the same for as long as both last.\n");
    output_of(haunt("Walker", "--record", "seeded.rec", "--seed", "5"), 0);
    const char *seeded = output_of(test_run_troupe("diff", early, "seeded.rec"), 1);
    assert_contains(seeded, "They differ from the start.\nIn the key frames of tick 0:\nworld seed: 0 != 5\n");
}

static void two_draws_in_one_call_part_a_gcc_build_from_a_clang_build(void **state) {
    static const char *const compilers[] = {"gcc", "clang"};
    for (int i = 0; i < 2; i++) {
        if (test_run((const char *const[]){"sh", "-c", "command -v \"$0\"", compilers[i], NULL}).status != 0) {
            if (getenv("CI")) fail_msg("there is no %s, and CI is set", compilers[i]);
            print_message("there is no %s to build the game with\n", compilers[i]);
            skip();
        }
        setenv("TROUPE_CC", compilers[i], 1);
        output_of(haunt("Scatterer", "--check-rewind", "2", "--record", test_format("%s.rec", compilers[i]), "--save",
                        test_format("%s.save", compilers[i])),
                  0);
    }
    const char *fields = output_of(test_run_troupe("diff", "gcc.save", "clang.save"), 1);
    const char *x = strstr(fields, "Scatterer.aim.x: ");
    assert_non_null(x);
    char *rest;
    const int a = (int)strtol(strchr(x, ' '), &rest, 10), b = (int)strtol(rest + strlen(" != "), NULL, 10);
    assert_string_equal(fields, test_format("cellar/ghost (2:1) Scatterer.aim.x: %d != %d\n"
                                            "cellar/ghost (2:1) Scatterer.aim.y: %d != %d\n",
                                            a, b, b, a));

    // Replaying both with clang's build would make them the same.
    const test_process diff = test_run_troupe("diff", "gcc.rec", "clang.rec", "--game", HAUNTED);
    assert_contains(output_of(diff, 1), "They part at tick 20.\nTheir inputs are the same");
    assert_contains(diff.out, fields);
    assert_contains(diff.err, "this build does not reproduce gcc.rec at tick 20");
    assert_null(strstr(diff.err, "clang.rec"));
}

static void files_that_cannot_be_compared_are_refused_by_name(void **state) {
    output_of(haunt("Walker", "--record", "a.rec", "--save", "a.save"), 0);
    size_t size;
    const void *whole = test_read_bytes("a.rec", &size);
    unsigned char *damaged = memcpy(malloc(size), whole, size);
    damaged[size - 40] ^= 1;
    test_write_bytes("damaged.rec", damaged, size);
    free(damaged);
    const char *const cases[][2] = {
        {"a.save", "a.save: this is a saved game, and the other file is not"},
        {scene_with("Walker"), "Walker.json: this is neither a saved game nor a recording"},
        {"none.rec", "none.rec: "},
        {"damaged.rec", "damaged.rec: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const test_process run = test_run_troupe("diff", "a.rec", cases[i][0], "--json");
        assert_string_equal(output_of(run, 1), "");
        assert_contains(run.err, cases[i][1]);
    }
    output_of(test_run_troupe("diff", "a.rec"), 2);
}

TEST_MAIN(DESYNC_TEST(a_static_variable_in_a_hook_is_named), DESYNC_TEST(rand_is_named),
          DESYNC_TEST(a_write_through_a_stale_pointer_is_named),
          DESYNC_TEST(a_game_that_rewinds_edits_and_loads_ends_as_it_would_unchecked),
          DESYNC_TEST(saves_of_two_editions_are_compared_by_the_names_of_fields),
          DESYNC_TEST(a_check_gives_its_finding_in_json_too), DESYNC_TEST(saves_are_compared_with_or_without_the_game),
          DESYNC_TEST(recordings_say_where_their_inputs_and_states_part),
          DESYNC_TEST(two_draws_in_one_call_part_a_gcc_build_from_a_clang_build),
          DESYNC_TEST(files_that_cannot_be_compared_are_refused_by_name))
