// `troupe schedule`, and `troupe run` with a profile or a trace.
#include "support/test.h"

#include <troupe/troupe.h>

#define SHOOTER test_source_path("tests/cli/shooter")
#define PLAY "run", SHOOTER, "--headless", "--ticks", "60", "--input", test_source_path("tests/cli/shooter/play.input")

static int set_up(void **state) {
    return setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
}
#define CLI_TEST(function) cmocka_unit_test_setup(function, set_up)

static tr_json_document *parsed(const char *text) {
    tr_json_document *document = tr_json_load_text(text, strlen(text), NULL, &(tr_json_options){.strict = true}, NULL);
    if (!document) fail_msg("not JSON: %s", text);
    return document;
}

static tr_json named(tr_json entries, const char *name) {
    size_t i = 0;
    while (i < tr_json_count(entries) && strcmp(tr_json_text(tr_json_get(tr_json_at(entries, i), "name")), name) != 0)
        i++;
    assert_true(i < tr_json_count(entries));
    return tr_json_at(entries, i);
}

static void the_profile_is_a_table_or_a_key_and_leaves_the_hash_alone(void **state) {
    const char *table = test_run_troupe(PLAY, "--profile-systems").out;
    assert_contains(table, "60 ticks, with");
    assert_contains(table, "\n    Ship.on_input ");
    assert_contains(table, "\n    fly ");

    tr_json_document *plain = parsed(test_run_troupe(PLAY, "--json").out);
    tr_json_document *profiled = parsed(test_run_troupe(PLAY, "--json", "--profile-systems", "--threads", "2").out);
    assert_string_equal(tr_json_text(tr_json_get(tr_json_root(plain), "hash")),
                        tr_json_text(tr_json_get(tr_json_root(profiled), "hash")));
    const tr_json entries = tr_json_get(tr_json_get(tr_json_root(profiled), "profile"), "entries");
    assert_true(tr_json_int(tr_json_get(named(entries, "Ship.on_input"), "calls"), 60, 60, &(int){0}, NULL));
    assert_string_equal(tr_json_text(tr_json_get(named(entries, "fly"), "kind")), "system");
    tr_json_free(plain);
    tr_json_free(profiled);
}

static void a_trace_is_written_or_the_run_fails(void **state) {
    const char *path = test_scratch_path("轨迹 1.json");
    assert_int_equal(test_run_troupe(PLAY, "--trace", path).status, 0);
    tr_json_document *trace = parsed(test_read_text(path));
    assert_string_equal(tr_json_text(tr_json_get(named(tr_json_get(tr_json_root(trace), "traceEvents"), "fly"), "ph")),
                        "X");
    tr_json_free(trace);

    const test_process refused = test_run_troupe(PLAY, "--trace", test_format("%s/inside.json", path));
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "inside.json");
}

static void the_schedule_shows_waves_and_waits_for_the_chosen_groups(void **state) {
    test_write_text("game/troupe.json", "{}");
    test_write_text("game/game.c",
                    "#include <troupe/core.h>\n"
                    "TR_STRUCT(Fuel, (float, left));\n"
                    "TR_COMPONENT(Fuel);\n"
                    "TR_SYSTEM(refill, (write, Fuel, fuel), .group = \"server\") {}\n"
                    "TR_SYSTEM(burn, (write, Fuel, fuel), .phase = TR_PHASE_EARLY) {}\n"
                    "TR_SYSTEM(gauge, (read, Fuel, fuel), .phase = TR_PHASE_EARLY, .group = \"client\") {}\n");
    const char *game = test_scratch_path("game");
    const test_process text = test_run_troupe("schedule", game);
    assert_int_equal(text.status, 0);
    assert_contains(text.out, "early: systems\n  wave 1\n    burn ");
    assert_contains(text.out, "split over threads\n      waits for burn: burn writes Fuel, and gauge reads Fuel\n");
    const char *server = test_run_troupe("schedule", game, "--groups", "server").out;
    assert_true(strstr(server, "burn") && strstr(server, "refill") && !strstr(server, "gauge"));
    const test_process misspelt = test_run_troupe("schedule", game, "--groups", "client,clint");
    assert_int_equal(misspelt.status, 2);
    assert_contains(misspelt.err, "did you mean \"client\"");

    tr_json_document *json = parsed(test_run_troupe("schedule", game, "--json", "--groups", "client").out);
    const tr_json wait = tr_json_at(tr_json_get(named(tr_json_root(json), "gauge"), "waits"), 0);
    assert_string_equal(tr_json_text(tr_json_get(wait, "system")), "burn");
    tr_json_free(json);
    assert_int_equal(test_run_troupe("schedule", test_scratch_path("nowhere")).status, 1);
}

TEST_MAIN(CLI_TEST(the_profile_is_a_table_or_a_key_and_leaves_the_hash_alone),
          CLI_TEST(a_trace_is_written_or_the_run_fails),
          CLI_TEST(the_schedule_shows_waves_and_waits_for_the_chosen_groups))
