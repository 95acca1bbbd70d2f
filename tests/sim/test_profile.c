// Profiles, on a clock that moves only when a hook or a system says that it took time.
#include "support/world.h"

#include <sched.h>
#include <stdatomic.h>

static _Atomic uint64_t nanoseconds, readings;
static tr_profile *profile;

static uint64_t read_clock(void *context) {
    readings++;
    return nanoseconds;
}
static const tr_clock fake_clock = {.now = read_clock};

TR_STRUCT(Walker, (uint32_t, steps));
TR_STRUCT(Talker, (tr_obj, listener));
TR_STRUCT(Echo);
TR_STRUCT(Load, (uint32_t, value));
TR_STRUCT(Ping, (int32_t, left));

static void walk(tr_world *world, tr_obj o, Walker *self, float dt) {
    nanoseconds += 100 + 1000 * (++self->steps == 2);
}
static void show(const tr_world *world, tr_obj o, const Walker *self, tr_frame *frame) {
    nanoseconds += 9;
}
TR_COMPONENT(Walker, .on_update = walk, .on_render = show);

static void talk(tr_world *world, tr_obj o, Talker *self, float dt) {
    nanoseconds += 30;
    tr_send(world, self->listener, Ping);
}
TR_COMPONENT(Talker, .on_update = talk);

static void arrive(tr_world *world, tr_obj o, Echo *self) {
    nanoseconds += 7;
}
static void answer(tr_world *world, tr_obj o, Echo *self, tr_event *event) {
    nanoseconds += 5;
    const Ping *ping = event->data;
    if (ping->left) tr_send(world, o, Ping, .left = ping->left - 1);
}
TR_COMPONENT(Echo, .on_attach = arrive, .on_event = answer);
TR_COMPONENT(Load);

TR_SYSTEM(light, (read, Load, load), .group = "timed") {
    nanoseconds += 10;
}
TR_SYSTEM(weighty, (write, Load, load), .group = "timed") {
    nanoseconds += 2000;
    load->value++;
}
TR_SYSTEM(breed, (command, tr_commands, later), .phase = TR_PHASE_LATE, .group = "breeding") {
    tr_command_add(later, tr_command_spawn(later, NULL), Echo);
}

static void restore_nothing(void *data, const void *bytes, size_t size) {}
static size_t save_slowly(void *data, void *bytes, size_t capacity) {
    nanoseconds += 400;
    return 0;
}

static void start(const char *groups, int threads, size_t spans) {
    restart((tr_world_options){.groups = groups, .threads = threads, .history = 2, .clock = &fake_clock});
    tr_profile_destroy(profile);
    profile = tr_profile_create(&(tr_profile_options){.trace_spans = spans});
    tr_world_set_profile(w, profile);
}

static int end(void **state) {
    tear_down_world(state);
    tr_profile_destroy(profile);
    profile = NULL;
    return 0;
}
#define PROFILE_TEST(function) cmocka_unit_test_teardown(function, end)

// By a path such as "tick/update/light". All zero if there is none.
static tr_profile_entry entry_at(const char *path) {
    size_t count;
    const tr_profile_entry *entries = tr_profile_entries(profile, &count);
    const char *paths[32];
    for (size_t i = 0; i < count; i++) {
        const int depth = entries[i].depth;
        paths[depth] = depth ? test_format("%s/%s", paths[depth - 1], entries[i].name) : entries[i].name;
        if (strcmp(paths[depth], path) == 0) return entries[i];
    }
    return (tr_profile_entry){0};
}

#define assert_took(path, expected_calls, expected_ns) \
    do { \
        assert_int_equal(entry_at(path).calls, expected_calls); \
        assert_int_equal(entry_at(path).wall_ns, expected_ns); \
        assert_int_equal(entry_at(path).cpu_ns, expected_ns); \
    } while (0)

static void time_goes_to_the_system_and_its_phase_and_the_tick(void **state) {
    start("timed", 1, 0);
    for (int i = 0; i < 3; i++) tr_spawn_with(w, NULL, (Load));
    tr_tick(w);
    tr_tick(w);
    assert_int_equal(tr_profile_ticks(profile), 2);
    assert_took("tick/update/light", 2, 60);
    assert_took("tick/update/weighty", 2, 12000);
    assert_took("tick/update", 2, 12060);
    assert_took("tick", 2, 12060);
    assert_int_equal(entry_at("tick/update/light").rows, 6);
    assert_int_equal(entry_at("tick/update/light").kind, TR_PROFILE_SYSTEM);
}

static void hooks_are_told_apart_by_type_and_hook_whether_swept_or_called(void **state) {
    start("", 1, 0);
    const tr_obj listener = tr_spawn_with(w, NULL, (Echo));
    for (int i = 0; i < 4; i++) tr_spawn_with(w, NULL, (Walker));
    tr_spawn_with(w, NULL, (Walker) (Talker, .listener = listener));
    for (int i = 0; i < 3; i++) tr_tick(w);
    tr_frame_render(w, &(tr_frame){0});
    assert_took("tick/on_update/Walker.on_update", 15, 6500);
    assert_int_equal(entry_at("tick/on_update/Walker.on_update").worst_ns, 5500);
    assert_took("tick/on_update/Talker.on_update", 3, 105);
    assert_took("tick/on_update/Talker.on_update/Echo.on_event", 3, 15);
    assert_took("on_render/Walker.on_render", 5, 45);
    assert_took("Echo.on_attach", 1, 7);
}

static void commands_and_sync_points_and_the_history_have_entries(void **state) {
    start("breeding", 1, 0);
    tr_world_add_module(w, &(tr_module){.name = "slow", .save = save_slowly, .restore = restore_nothing});
    tr_tick(w);
    assert_took("tick/late/deliver", 1, 0);
    assert_took("tick/late/commands", 1, 7);
    assert_took("tick/late/commands/Echo.on_attach", 1, 7);
    assert_took("tick/late/sync", 1, 0);
    assert_took("tick/history", 1, 400);
}

static void hooks_that_nest_too_deep_count_as_their_caller(void **state) {
    start("", 1, 0);
    tr_send(w, tr_spawn_with(w, NULL, (Echo)), Ping, .left = 99);
    size_t count;
    const tr_profile_entry *entries = tr_profile_entries(profile, &count);
    assert_int_equal(count, 17);
    assert_took("Echo.on_event", 1, 500);
    assert_int_equal(entries[15].wall_ns, 85 * 5);
}

static void a_profile_changes_no_hash_and_without_one_the_clock_is_not_read(void **state) {
    uint64_t hashes[2];
    for (int profiled = 0; profiled < 2; profiled++) {
        start("timed, breeding", 1, 16);
        if (!profiled) tr_world_set_profile(w, NULL);
        readings = 0;
        for (int i = 0; i < 10; i++) {
            tr_spawn_with(w, NULL, (Walker) (Load));
            tr_tick(w);
        }
        assert_int_equal(readings > 0, profiled);
        hashes[profiled] = tr_hash(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_reset_forgets_everything(void **state) {
    start("timed", 1, 0);
    const tr_obj walker = tr_spawn_with(w, NULL, (Walker) (Load));
    tr_tick(w);
    tr_remove(w, walker, Walker);
    tr_profile_reset(profile);
    tr_tick(w);
    assert_int_equal(tr_profile_ticks(profile), 1);
    assert_took("tick", 1, 2010);
    assert_null(entry_at("tick/on_update/Walker.on_update").name);
}

static const char *table(void) {
    const char *path = test_scratch_path("table.txt");
    FILE *file = fopen(path, "w");
    tr_profile_print(profile, file);
    fclose(file);
    return test_read_text(path);
}

static void the_table_has_phases_in_order_and_the_slowest_first(void **state) {
    start("timed", 1, 0);
    assert_string_equal(table(), "No tick was measured.\n");
    for (int i = 0; i < 50; i++) tr_spawn_with(w, NULL, (Load));
    tr_sync(w);
    tr_tick(w);
    tr_tick(w);
    assert_string_equal(table(), "2 ticks, with times in microseconds for one:\n"
                                 "                       wall    share        cpu      worst      calls   rows/call\n"
                                 "tick                  100.5   100.0%      100.5      100.5          2\n"
                                 "  on_input              0.0     0.0%        0.0        0.0          2\n"
                                 "  on_update             0.0     0.0%        0.0        0.0          2\n"
                                 "  update              100.5   100.0%      100.5      100.5          2\n"
                                 "    weighty           100.0    99.5%      100.0      100.0          2        50.0\n"
                                 "    light               0.5     0.5%        0.5        0.5          2        50.0\n"
                                 "  on_late_update        0.0     0.0%        0.0        0.0          2\n"
                                 "  cleanup               0.0     0.0%        0.0        0.0          2\n"
                                 "  history               0.0     0.0%        0.0        0.0          2\n");
}

// ---- Threads and traces ----

static atomic_int arrived, passed;
static _Thread_local bool has_arrived;

// Two threads are inside it while 3,000 ns pass.
TR_CHUNK_SYSTEM(together, (write, Load, loads), .group = "meeting") {
    if (has_arrived) return;
    has_arrived = true;
    if (++arrived == 2) {
        nanoseconds += 3000;
        passed = 1;
    }
    while (!passed) sched_yield();
}

static tr_json_document *saved_trace(void) {
    const char *path = test_scratch_path("trace.json");
    assert_true(tr_profile_save_trace(profile, path, NULL));
    tr_json_document *trace = tr_json_load(path, &(tr_json_options){.strict = true}, NULL);
    assert_non_null(trace);
    return trace;
}

static double number_in(tr_json object, const char *key) {
    double number = -1;
    assert_true(tr_json_double(tr_json_get(object, key), &number, NULL));
    return number;
}

// Traces "name@thread:start+length" for each event that took time, and the names of threads.
static void trace_events(void) {
    tr_json_document *document = saved_trace();
    const tr_json events = tr_json_get(tr_json_root(document), "traceEvents");
    for (size_t i = 0; i < tr_json_count(events); i++) {
        const tr_json event = tr_json_at(events, i);
        const char *name = tr_json_text(tr_json_get(event, "name"));
        assert_true(number_in(event, "pid") == 1);
        if (strcmp(name, "thread_name") == 0)
            trace("%g=%s", number_in(event, "tid"), tr_json_text(tr_json_get(tr_json_get(event, "args"), "name")));
        else if (strcmp(tr_json_text(tr_json_get(event, "ph")), "X") == 0 && number_in(event, "dur") > 0)
            trace("%s@%g:%g+%g", name, number_in(event, "tid"), number_in(event, "ts"), number_in(event, "dur"));
    }
    tr_json_free(document);
}

static void threads_that_overlap_add_to_cpu_time_and_have_a_track_each(void **state) {
    start("meeting", 2, 1000);
    for (int i = 0; i < 20000; i++) tr_spawn_with(w, NULL, (Load));
    tr_tick(w);
    const char *const paths[] = {"tick", "tick/update", "tick/update/together"};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(entry_at(paths[i]).calls, 1);
        assert_int_equal(entry_at(paths[i]).wall_ns, 3000);
        assert_int_equal(entry_at(paths[i]).cpu_ns, 6000);
    }
    assert_int_equal(entry_at("tick/update/together").rows, 20000);
    trace_events();
    assert_contains(traced, "1=main 2=worker 1 tick@1:0+3 update@1:0+3 together@");
    assert_contains(traced, "together@1:0+3");
    assert_contains(traced, "together@2:0+3");
}

static void a_trace_nests_in_microseconds_and_joins_a_run_of_one_hook(void **state) {
    start("timed", 1, 1000);
    for (int i = 0; i < 2; i++) tr_spawn_with(w, NULL, (Talker) (Load));
    tr_spawn_with(w, NULL, (Talker));
    tr_tick(w);
    trace_events();
    assert_traced("1=main tick@1:0+4.11 on_update@1:0+0.09 Talker.on_update@1:0+0.09 update@1:0.09+4.02 "
                  "light@1:0.09+0.02 weighty@1:0.11+4");
}

static void a_full_trace_keeps_the_latest_spans(void **state) {
    start("timed", 1, 20);
    tr_spawn_with(w, NULL, (Load));
    for (int i = 0; i < 100; i++) tr_tick(w);
    tr_json_document *document = saved_trace();
    const tr_json events = tr_json_get(tr_json_root(document), "traceEvents");
    assert_int_equal(tr_json_count(events), 2 + 20);
    assert_true(number_in(tr_json_get(tr_json_root(document), "otherData"), "dropped_spans") > 800);
    tr_json_free(document);
    assert_contains(test_read_text(test_scratch_path("trace.json")), "\"tick\": 100");

    tr_error error;
    assert_false(tr_profile_save_trace(profile, test_scratch_path("."), &error));
    start("", 1, 0);
    assert_aborts(".trace_spans", tr_profile_save_trace(profile, test_scratch_path("none.json"), NULL));
}

TEST_MAIN(PROFILE_TEST(time_goes_to_the_system_and_its_phase_and_the_tick),
          PROFILE_TEST(hooks_are_told_apart_by_type_and_hook_whether_swept_or_called),
          PROFILE_TEST(commands_and_sync_points_and_the_history_have_entries),
          PROFILE_TEST(hooks_that_nest_too_deep_count_as_their_caller),
          PROFILE_TEST(a_profile_changes_no_hash_and_without_one_the_clock_is_not_read),
          PROFILE_TEST(a_reset_forgets_everything), PROFILE_TEST(the_table_has_phases_in_order_and_the_slowest_first),
          PROFILE_TEST(threads_that_overlap_add_to_cpu_time_and_have_a_track_each),
          PROFILE_TEST(a_trace_nests_in_microseconds_and_joins_a_run_of_one_hook),
          PROFILE_TEST(a_full_trace_keeps_the_latest_spans))
