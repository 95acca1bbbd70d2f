// Editing a game's C files while it runs, with a real compiler on its thread. A process has one game's code, so the
// tests are the chapters of one session, and each builds on the last.
#include "app/app.h"
#include "app/code_build.h"
#include "app/rig.h"
#include "support/log.h"

#include <troupe/statescript.h>
#include <troupe/tool.h>
#include <troupe/unstable/reload.h>

#include <dlfcn.h>
#include <unistd.h>

static const char GAME[] =
    "#include <troupe/game.h>\n"
    "#include \"parts.h\"\n"
    "TR_COMPONENT(Ship);\n"
    "TR_SYSTEM(fly, (write, Ship, ship) (write_single, Tally, tally)) { ship->x += STEP; tally->flights++; }\n"
    "TR_STRUCT(Glow, (tr_opaque, note) (int32_t, power));\n"
    "static void light(tr_world *w, tr_obj o, Glow *self) {\n"
    "    tr_log(TR_LOG_INFO, \"lit by %d at %d from %d\", STEP, self->power, self->note.pointer != NULL);\n"
    "    self->note.pointer = self;\n"
    "}\n"
    "static void dim(tr_world *w, tr_obj o, Glow *self) { tr_log(TR_LOG_INFO, \"dimmed by %d\", STEP); }\n"
    "TR_COMPONENT(Glow, .presentation = true, .on_attach = light, .on_detach = dim);\n"
    "typedef struct { Progress progress; const char *motto; } State;\n"
    "static void count(tr_app *app, tr_world *w) { ((State *)tr_app_state(app))->progress.steps++; }\n"
    "static void greet(tr_app *app) {\n"
    "    State *state = tr_app_state(app);\n"
    "    if (!state->motto) state->motto = \"onward\";\n"
    "    tr_log(TR_LOG_INFO, \"%s, steps match: %d\", state->motto, state->progress.steps == tr_app_steps(app));\n"
    "}\n"
    "TR_GAME(.between_ticks = count, .on_reload = greet, .state_size = sizeof(State), "
    ".saved_state = TR_TYPE(Progress));\n";

static const char FIRST[] = "TR_ENUM(Mood, CALM, ANGRY, SAD);\n"
                            "TR_STRUCT(Ship, (int32_t, x) (float, fuel) (Mood, mood) (tr_string, motto) (tr_obj, foe)"
                            " (int32_t, crew) (float, speed, .init = 5) (float, size));\n"
                            "TR_STRUCT(Tally, (int32_t, flights));\n"
                            "TR_STRUCT(Progress, (uint64_t, steps));\n";

static const char EDITED[] =
    "TR_ENUM(Mood, BORED, SAD, CALM, ANGRY);\n"
    "TR_STRUCT(Ship, (int32_t, armour, .init = 3) (float, petrol) (tr_obj, foe) (double, x) (Mood, mood)"
    " (tr_string, slogan, .was = \"motto\") (float, speed, .init = 8) (tr_vec2, size) (int32_t, guns));\n"
    "TR_STRUCT(Tally, (float, spare) (int64_t, flights));\n"
    "TR_STRUCT(Progress, (double, best) (uint64_t, steps));\n";

static const char SCENE[] =
    "{\"objects\": [{\"id\": \"ship\", \"name\": \"ship\", \"components\": [{\"type\": \"Ship\", \"fuel\": 2.5, "
    "\"mood\": \"ANGRY\", \"motto\": \"go\", \"foe\": \"ship\", \"crew\": 4, \"guns\": 2}, "
    "{\"type\": \"Glow\", \"power\": 6}, {\"type\": \"Radar\", \"reach\": 30}]}]}";

static const char RADAR[] = "#include <troupe/core.h>\n"
                            "TR_STRUCT(Radar, (int32_t, reach) (int32_t, sweeps));\n"
                            "TR_COMPONENT(Radar);\n"
                            "TR_SYSTEM(sweep, (write, Radar, radar)) { radar->sweeps++; }\n";

static tr_obj ship;
static int before, after;

// By a rename, as editors do.
static void save(const char *name, const char *text) {
    assert_int_equal(rename(test_write_text("game/.saving", text), test_scratch_path(test_format("game/%s", name))), 0);
}

static void save_parts(int step, const char *types) {
    save("parts.h", test_format("#define STEP %d\n%s", step, types));
}

static tr_reload_status status(void) {
    return tr_app_reload_status(rig.app);
}

// Frames go on, but no time passes for the game.
#define await(condition) \
    do { \
        test_log_capture(); \
        for (int waited = 0; !(condition); waited++, usleep(2000), rig_frames(1, 0)) \
            if (waited > 15000) fail_msg("gave up waiting: %s", test_log_text()); \
        test_log_release(); \
    } while (0)

static void await_reload(void) {
    const uint64_t count = status().count;
    await(status().count > count);
}

static void await_error(const char *part, const char *file, int line) {
    await(status().error && strstr(status().error->message, part));
    assert_contains(status().error->file, file);
    assert_int_equal(status().error->line, line);
    assert_contains(test_log_text(), part);
}

static const void *field_in(const void *value, const char *type, const char *name) {
    const tr_type *found = tr_type_find(type);
    for (size_t i = 0; value && i < found->field_count; i++)
        if (strcmp(found->fields[i].name, name) == 0) return (const char *)value + found->fields[i].offset;
    fail_msg("there is no %s.%s", type, name);
    return NULL;
}

#define FIELD(T, type, name) \
    (*(const T *)field_in(tr_component_get(tr_app_world(rig.app), ship, tr_type_find(type)), type, name))

static void tick(int count) {
    for (int i = 0; i < count; i++) tr_app_run_step(rig.app);
}

static bool count_before(void *context, const tr_reload *reload) {
    assert_int_equal(before++, after);
    return true;
}

static void count_after(void *context, const tr_reload *reload) {
    assert_int_equal(++after, before);
}

static void a_game_that_is_not_edited_is_not_reloaded(void **state) {
    save("game.c", GAME);
    save("scene.json", SCENE);
    save_parts(1, FIRST);
    const tr_build_options build = {.compiler = getenv("CC"),
                                    .include_folder = test_source_path("include"),
                                    .cache_folder = test_scratch_path("cache")};
    rig.config = tr_config_load(test_write_text("game/troupe.json", "{\"history\": 60}"), NULL);
    assert_int_equal(tr_code_load(rig.config, &build, NULL), TR_CODE_LOADED);
    test_log_capture();
    rig.app = tr_app_create(rig.config, &(tr_app_options){.headless = true, .clock = &rig_clock}, NULL);
    ship = tr_find(tr_app_world(rig.app), "ship");
    tr_app_set_frozen(rig.app, true);
    tr_app_watch(rig.app, &build);
    tr_app_add_reload_listener(rig.app, &(tr_reload_listener){count_before, count_after, NULL});
    await(!status().building);
    tick(10);
    assert_true(status().count == 0 && !status().error && FIELD(int32_t, "Ship", "x") == 10);
}

static void an_edited_function_runs_from_the_next_tick_and_keeps_the_history(void **state) {
    save_parts(100, FIRST);
    await_reload();
    assert_contains(test_log_text(), "dimmed by 1\ninfo: lit by 100 at 6 from 0\ninfo: onward, steps match: 1");
    tick(2);
    assert_int_equal(FIELD(int32_t, "Ship", "x"), 210);
    assert_true(tr_rewind(tr_app_world(rig.app), 4));
    assert_int_equal(FIELD(int32_t, "Ship", "x"), 8);
}

static void a_struct_that_is_edited_under_a_running_game_keeps_its_state(void **state) {
    tr_world *w = tr_app_world(rig.app);
    *(float *)field_in(tr_component_mut(w, ship, tr_type_find("Ship")), "Ship", "size") = 1.5f;
    *(int32_t *)field_in(tr_component_mut(w, ship, tr_type_find("Ship")), "Ship", "crew") = 11;
    save_parts(2, EDITED);
    await_reload();
    assert_contains(test_log_text(), "onward, steps match: 1");
    rig.app->game.ticks_on_demand = rig.app->tick_once = true; // so this is a turn, which can be undone
    tick(1);
    rig.app->game.ticks_on_demand = false;
    assert_true(tr_app_world(rig.app) == w && tr_tick_count(w) == 9 && tr_rewind_reach(w) == 1);
    assert_true(FIELD(double, "Ship", "x") == 10 && FIELD(float, "Ship", "petrol") == 2.5f);
    assert_true(FIELD(int32_t, "Ship", "armour") == 3 && FIELD(int32_t, "Ship", "mood") == 3);
    assert_true(FIELD(float, "Ship", "speed") == 8 && FIELD(int32_t, "Ship", "guns") == 2);
    assert_true(tr_same(FIELD(tr_obj, "Ship", "foe"), ship) && FIELD(int32_t, "Glow", "power") == 6);
    assert_string_equal(tr_string_get(w, &FIELD(tr_string, "Ship", "slogan")), "go");
    assert_true(*(const int64_t *)field_in(tr_single_get(w, tr_type_find("Tally")), "Tally", "flights") == 9);
}

static void undoing_that_brings_back_what_had_no_place(void **state) {
    save_parts(2, FIRST);
    await_reload();
    assert_true(FIELD(int32_t, "Ship", "crew") == 11 && FIELD(float, "Ship", "size") == 1.5f);
    assert_true(FIELD(int32_t, "Ship", "x") == 10 && FIELD(int32_t, "Ship", "mood") == 1);
}

static void a_new_file_brings_its_component_to_the_objects_that_the_scene_gave_it(void **state) {
    save("radar.c", RADAR);
    await_reload();
    tick(3);
    assert_true(FIELD(int32_t, "Radar", "reach") == 30 && FIELD(int32_t, "Radar", "sweeps") == 3);
}

static void deleting_a_component_and_undoing_that_loses_nothing(void **state) {
    remove(test_scratch_path("game/radar.c"));
    await_reload();
    tick(5);
    assert_null(tr_type_find("Radar"));
    save("radar.c", RADAR);
    await_reload();
    assert_contains(test_log_text(), "onward"); // which lies in a module of long ago
    assert_true(FIELD(int32_t, "Radar", "reach") == 30 && FIELD(int32_t, "Radar", "sweeps") == 3);
}

static void an_error_has_its_file_and_line_while_the_old_code_runs_on(void **state) {
    static const struct {
        const char *text, *message;
        int line;
    } faults[] = {
        {"int a;\nint b = ;\n", "expected expression", 2},
        {"void gone(void);\nvoid call(void) { gone(); }\n", "gone is used, but no file defines it", 1},
        {"#include <troupe/system.h>\nTR_SYSTEM(fly, (world, _, w)) {}\n", "fly is defined in two files", 2},
        {"#include <troupe/system.h>\nTR_SYSTEM(hen, (world, _, w), .after = \"egg\") {}\n"
         "TR_SYSTEM(egg, (world, _, w), .after = \"hen\") {}\n",
         "cycle", 3},
        {"#include <troupe/declare.h>\n\nTR_STRUCT(Radar, (bool, on));\n", "declared twice", 3},
    };
    const uint64_t count = status().count;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        save("slip.c", faults[i].text);
        await_error(faults[i].message, "slip.c", faults[i].line);
        tick(1);
        assert_int_equal(FIELD(int32_t, "Radar", "sweeps"), 4 + i);
    }
    remove(test_scratch_path("game/slip.c"));
    await(!status().error);
    assert_true(status().count == count && after == (int)count);
}

static void a_migration_runs_for_a_struct_that_has_a_new_name_and_version(void **state) {
    save("radar.c", "#include <troupe/core.h>\n"
                    "TR_STRUCT(Sonar, (int32_t, pings));\n"
                    "TR_COMPONENT(Sonar);\n"
                    "static void upgrade(tr_migration *m, int from) {\n"
                    "    double sweeps = 0;\n"
                    "    tr_migration_number(m, \"sweeps\", &sweeps);\n"
                    "    tr_migration_set_number(m, \"pings\", 10 * sweeps);\n"
                    "}\n"
                    "TR_MIGRATION(Sonar, .was = \"Radar\", .version = 2, .migrate = upgrade);\n");
    await_reload();
    assert_int_equal(FIELD(int32_t, "Sonar", "pings"), 80);
}

static void save_node(const char *fields, const char *says) {
    save("node.c", test_format("#include <troupe/log.h>\n#include <troupe/statescript.h>\n"
                               "TR_STRUCT(Hum, %s);\n"
                               "static bool hum(tr_world *w, tr_obj o, Hum *self) {\n"
                               "    return tr_log(TR_LOG_INFO, \"%s %%d\", (int)++self->count), true;\n}\n"
                               "TR_NODE(Hum, .on_tick = hum);\n",
                               fields, says));
    await_reload();
}

static void a_script_goes_on_with_a_node_that_was_edited(void **state) {
    save("hum.states", "statescript 1\nhum count: 10\n");
    save_node("(int32_t, count)", "old");
    tr_start_statescript(tr_app_world(rig.app), ship, "hum.states");
    tick(1);
    save_node("(float, pitch) (double, count)", "new");
    test_log_capture();
    tick(2);
    assert_true(tr_remove(tr_app_world(rig.app), ship, tr_statescript));
    test_log_release();
    assert_string_equal(test_log_text(), "info: new 11\ninfo: new 12\n");
}

static void a_tool_that_old_code_added_still_runs_after_further_reloads(void **state) {
    save("console.c", "#include <troupe/log.h>\n#include <troupe/tool.h>\n"
                      "static void part(void *context) { tr_log(TR_LOG_INFO, \"the console ends\"); }\n"
                      "TR_API void add_console(tr_app *app) { tr_app_add_tool(app, &(tr_tool){.on_end = part}); }\n");
    await_reload();
    void (*add_console)(tr_app *);
    *(void **)&add_console = dlsym(tr_running_module()->library.handle, "add_console");
    add_console(rig.app);
    remove(test_scratch_path("game/console.c"));
    await_reload();
    test_log_capture();
    rig_stop(NULL);
    test_log_release();
    assert_contains(test_log_text(), "the console ends");
    assert_contains(test_log_text(), "dimmed by 2");
}

TEST_MAIN(TEST(a_game_that_is_not_edited_is_not_reloaded),
          TEST(an_edited_function_runs_from_the_next_tick_and_keeps_the_history),
          TEST(a_struct_that_is_edited_under_a_running_game_keeps_its_state),
          TEST(undoing_that_brings_back_what_had_no_place),
          TEST(a_new_file_brings_its_component_to_the_objects_that_the_scene_gave_it),
          TEST(deleting_a_component_and_undoing_that_loses_nothing),
          TEST(an_error_has_its_file_and_line_while_the_old_code_runs_on),
          TEST(a_migration_runs_for_a_struct_that_has_a_new_name_and_version),
          TEST(a_script_goes_on_with_a_node_that_was_edited),
          TEST(a_tool_that_old_code_added_still_runs_after_further_reloads))
