// The game's folder is made of links to the real one's, but for its map and its matches.
#include "lobby.h"

#include "support/log.h"

#include <unistd.h>

enum { MOST_APPS = 4 };

static tr_config *config;
static tr_app *apps[MOST_APPS];
static uint64_t time_now;

static uint64_t read_clock(void *context) {
    return time_now;
}

static void stay_awake(void *context, uint64_t nanoseconds) {}

static void link_to(const char *source, const char *name) {
    assert_int_equal(symlink(test_source_path(source), test_scratch_path(test_format("arena/%s", name))), 0);
}

static void write_match(const char *name, const char *plan, const char *next) {
    test_write_text(
        test_format("arena/match/%s.json", name),
        test_format("{\"objects\": [{\"prefab\": \"heroes/roster.json\"}, {\"prefab\": \"scenes/map.json\"}],"
                    " \"singletons\": [{\"type\": \"Rules\", \"team_size\": 2, \"bots\": false},"
                    " {\"type\": \"Plan\", %s, \"setup\": 0.25, \"online_setup\": 0.25,"
                    " \"adjustable\": true, \"next\": \"match/%s.json\"}]}",
                    plan, next));
}

static void make_folder(void) {
    static const char *const shared[] = {"troupe.json", "heroes", "ui", "assets", "bots"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        link_to(test_format("examples/arena/%s", shared[i]), shared[i]);
    link_to("tests/arena/data/bare_map.json", "scenes/map.json");
    write_match("capture", "\"mode\": \"MODE_CAPTURE\"", "escort");
    write_match("escort", "\"mode\": \"MODE_ESCORT\"", "capture");
    setenv("XDG_DATA_HOME", test_scratch_path("data"), 1);
}

tr_app *lobby_start(const char *script, tr_app_options options) {
    static const tr_clock clock = {read_clock, stay_awake, NULL};
    if (access(test_scratch_path("arena/ui"), F_OK) != 0) make_folder();
    tr_error error;
    if (!config) test_log_capture();
    if (!config && !(config = tr_config_load(test_scratch_path("arena"), &error))) fail_msg("%s", error.message);
    options.headless = true;
    options.clock = &clock;
    if (script) options.input = test_write_text("script.input", script);
    if (script) options.steps = UINT32_MAX;

    tr_app **place = apps;
    while (*place) assert_true(++place < apps + MOST_APPS);
    if (!(*place = tr_app_create(config, &options, &error)))
        fail_msg("%s:%d: %s", error.file, error.line, error.message);
    return *place;
}

void lobby_run(int steps) {
    for (; steps > 0; steps--) {
        time_now += 1000000000 / 60;
        for (int i = 0; i < MOST_APPS; i++)
            if (apps[i]) tr_app_run_step(apps[i]);
    }
}

// A held app runs no step, however much time has passed since its last frame.
void lobby_draw(void) {
    for (int i = 0; i < MOST_APPS; i++) {
        if (!apps[i]) continue;
        tr_app_set_frozen(apps[i], true);
        tr_app_update(apps[i]);
        tr_app_set_frozen(apps[i], false);
    }
}

void lobby_press(tr_app *app, const char *widget) {
    const tr_world *w = tr_app_world(app);
    tr_each_object (w, o, .type = TR_TYPE(tr_button)) {
        if (strcmp(tr_name_of(w, o), widget) != 0) continue;
        tr_app_send(app, 0, tr_ui_command, .widget = o);
        lobby_run(4);
        return;
    }
    fail_msg("no button \"%s\" shows in %s", widget, tr_app_scene(app));
}

void lobby_tap(tr_app *app, const char *action) {
    tr_app_set_action(app, 0, action, 1);
    tr_app_set_action(app, 0, action, 0);
    lobby_run(4);
}

void lobby_kill(tr_app *app, int killer, int victim) {
    tr_world *w = match_of(app);
    assert_true(is_living(w, seat_at(w, victim)->hero));
    tr_defer(w, HealthChange, .target = seat_at(w, victim)->hero, .amount = 1000,
             .by = ((Allegiance){(Team)(killer % TEAM_COUNT), (uint8_t)killer}));
    lobby_run(1);
}

void lobby_quit(tr_app *app) {
    for (int i = 0; i < MOST_APPS; i++)
        if (apps[i] == app) apps[i] = NULL;
    tr_app_destroy(app);
}

int lobby_close(void **state) {
    for (int i = MOST_APPS; i-- > 0;) lobby_quit(apps[i]);
    if (config) test_log_release();
    tr_config_free(config);
    config = NULL;
    return 0;
}
