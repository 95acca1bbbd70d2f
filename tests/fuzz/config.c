// What an app reads: troupe.json, the player's settings, input scripts, and what it keeps with a saved game or a
// recorded step. The first byte chooses which, and a headless app then runs with it.
#include "harness/fuzz.h"

#include "app/app.h"
#include "app/saved_game.h"
#include "app/taping.h"
#include "saved/saved.h"

#include <troupe/troupe.h>
#include <troupe/unstable/app.h>

TR_STRUCT(Order, (int32_t, amount, .min = 0) (tr_name, item) (tr_vec2, at) (char, code[4]));
TR_STRUCT(Progress, (int32_t, lives));

enum { STEPS = 8 };

static const tr_game game = {.state_size = sizeof(Progress), .plain_state = true};
static tr_config *usual;

static tr_app *start(const tr_config *config, const char *script, tr_error *error) {
    const tr_app_options options = {
        .headless = true, .game = &game, .input = script, .steps = STEPS, .settings = "settings.json"};
    return tr_app_create(config, &options, error);
}

// The settings are saved at the end.
static void finish(tr_app *app) {
    while (tr_app_update(app)) continue;
    tr_app_destroy(app);
}

static void count_error(void *context, const tr_error *error) {
    tr_error copy = *error;
    fuzz_refused(&copy);
    ++*(int *)context;
}

static bool read_config(tr_error *error) {
    int errors = 0;
    tr_config_free(tr_config_check("troupe.json", count_error, &errors));
    tr_config *config = tr_config_load("troupe.json", error);
    assert_int_equal(config == NULL, errors > 0);
    if (!config) return false;
    config->threads = 1;
    config->scene = NULL;
    tr_app *app = start(config, NULL, error);
    fuzz_expect(app, error);
    finish(app);
    tr_config_free(config);
    return true;
}

// Whatever the file holds, a change is there at the next start, unless a newer engine wrote it.
static bool read_settings(tr_error *error) {
    tr_app *app = start(usual, NULL, error);
    fuzz_expect(app, error);
    const double volume = tr_setting_number(app, "volume.music") == 0.125 ? 0.75 : 0.125;
    assert_true(tr_setting_set_number(app, "volume.music", volume));
    tr_app_reset_controls(app, 0, NULL);
    tr_settings_save(app);
    const bool saved = !app->settings.unsaved;
    tr_app_destroy(app);
    app = start(usual, NULL, error);
    assert_true(!saved || tr_setting_number(app, "volume.music") == volume);
    tr_app_destroy(app);
    return true;
}

static bool read_script(tr_error *error) {
    tr_app *app = start(usual, "in.input", error);
    fuzz_expect(app || error->line > 0, error);
    if (app) finish(app);
    return app;
}

// The input is both the attachment of a saved game and the note of a step.
static bool read_attachment(tr_reader input, tr_error *error) {
    tr_app *app = start(usual, NULL, error);
    tr_bytes file = {0};
    assert_true(tr_saved_pack(tr_app_world(app), input.at, input.left, &file, NULL));
    tr_saved_stage *stage = tr_saved_stage_open(file.at, file.count, "in.save", error);
    const bool loaded = stage && tr_saved_stage_restore(app, stage, error);
    tr_saved_stage_close(stage);
    tr_array_free(&file);
    tr_app_update(app);
    tr_step_note_show(app, 1, input.at, input.left);
    tr_app_destroy(app);
    return loaded;
}

static bool run(tr_reader input) {
    const uint8_t kind = fuzz_byte(&input);
    fuzz_put_file(kind == 'C' ? "troupe.json" : kind == 'S' ? "settings.json" : "in.input", input.at, input.left);
    tr_error error = {0};
    const bool taken = kind == 'C'   ? read_config(&error)
                       : kind == 'S' ? read_settings(&error)
                       : kind == 'A' ? read_attachment(input, &error)
                                     : read_script(&error);
    return taken || fuzz_refused(&error);
}

static void seed_with_attachment(void) {
    size_t size;
    const void *file = test_read_bytes(test_source_path("tests/app/data/version1.save"), &size);
    tr_bytes attachment = {0}, seed = {0};
    assert_true(tr_saved_attachment(file, size, NULL, &attachment, NULL));
    tr_bytes_add(&seed, "A", 1);
    tr_bytes_add(&seed, attachment.at, attachment.count);
    tr_array_free(&attachment);
    fuzz_seed_bytes(&seed);
}

static void prepare(void) {
    fuzz_put_files("tests/fuzz/seeds/troupe.json");
    fuzz_put_json(
        "scene.json",
        "{'objects': [{'name': 'menu', 'components': [{'type': 'Panel'}], 'children': [{'name': 'go', "
        "'components': [{'type': 'Button'}]}, {'name': 'level', 'components': [{'type': 'Slider'}]}, {'name': "
        "'who', 'components': [{'type': 'TextField'}]}]}]}");
    tr_error error = {0};
    usual = tr_config_load("troupe.json", &error);
    fuzz_expect(usual, &error);
    fuzz_seed_files("C", "tests/fuzz/seeds/troupe.json examples/[iuv]*/troupe.json");
    fuzz_seed_files("S", "tests/app/data/version-1/settings.json");
    fuzz_seed_files("I", "tests/fuzz/seeds/*.input");
    seed_with_attachment();
}

const fuzz_target fuzz_this = {
    prepare, run,
    "src/app/config.c src/app/setting*.c src/app/bindings*.c src/app/script_verbs.c src/platform/controls.c"};
