// Starting and ending an app.
#include "app/app.h"

#include "app/reload.h"
#include "assets/upkeep.h"
#include "base/clock.h"
#include "base/file.h"
#include "scene/importer.h"

#include <troupe/unstable/app.h>

static bool choose_game(tr_app *app, const tr_game *game, tr_error *error) {
    if (game) app->game = *game;
    app->game_is_registered = !game;
    return game || tr_registered_game(&app->game, error);
}

static bool read_script(tr_app *app, const tr_app_options *options, tr_error *error) {
    if (options->input && !tr_script_load(&app->script, options->input, app->config->bindings, error)) return false;
    app->has_last_step = options->steps > 0 || (options->input && options->headless);
    if (app->has_last_step) app->last_step = options->steps > 0 ? options->steps : tr_script_last_step(&app->script);
    return true;
}

static void make_state(tr_app *app) {
    const tr_type *saved = app->game.saved_state;
    if (app->game.state_size > 0) app->state = tr_alloc_zero(app->game.state_size);
    TR_ASSERT(tr_game_is_sound(&app->game), TR_SAVED_STATE_RULE);
    if (saved) memcpy(app->state, saved->defaults, saved->size);
}

static bool start_game(tr_app *app, const char *scene, tr_error *error) {
    make_state(app);
    app->started = true;
    app->turn = TR_TURN_GAME;
    if (app->game.on_start) app->game.on_start(app);
    app->turn = TR_TURN_HOST;
    return tr_app_load_first(app, scene, error);
}

static void finish_game(tr_app *app) {
    tr_app_end_levels(app, tr_app_depth(app));
    tr_app_drop_retired(app);
    tr_loads_reap(&app->cancelled, true);
    app->turn = TR_TURN_WORLD;
    if (app->started && app->game.on_quit) app->game.on_quit(app);
    app->turn = TR_TURN_HOST;
    app->started = false;
    tr_free(app->state);
    app->state = NULL;
    tr_app_drop_draft(app);
}

void tr_app_end_game(tr_app *app) {
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_app_end_game: the game is running this code; call it from a tool");
    const bool was_heard = app->started && app->audible;
    finish_game(app);
    if (was_heard) tr_app_open_audio(app, TR_AUDIO_DEVICE); // or its sounds would go on in the next game
    tr_app_begin_level(app, (tr_level){.world = tr_app_new_world(app)});
    tr_reload_list_files(app); // the next game may have the same scene with another text
    tr_app_release_controls(app);
    tr_app_cancel_rebind(app);
    tr_app_stop_typing(app);
    tr_app_capture_pointer(app, false);
    tr_live_input_free(&app->input);
    app->input = (tr_live_input){0};
    for (int i = 0; i < app->devices.player_count; i++)
        app->devices.players[i].has_pad = app->devices.players[i].connected = false;
    tr_app_set_paused(app, false);
    tr_app_set_frozen(app, true);
    app->time_scale = 1;
    app->steps = app->upkeep.unload_step = 0;
    app->change_failed = false;
}

bool tr_app_begin_game(tr_app *app, const char *path, const char *text, tr_error *error) {
    char *absolute = tr_path_absolute(path); // `path` may be the running scene's
    tr_app_end_game(app);
    finish_game(app);
    app->tools.draft_path = absolute;
    app->tools.draft = tr_text_copy(text);
    tr_app_set_frozen(app, false);
    tr_app_work_out_actions(app);
    if (start_game(app, absolute, error)) return true;
    tr_app_end_game(app);
    return false;
}

static bool start(tr_app *app, const tr_app_options *options, tr_error *error) {
    if (!app->paced) tr_assets_preload_at_once(app->assets);
    app->prefabs = tr_prefabs_create(app->config->folder);
    tr_prefabs_set_library(app->prefabs, app->assets);
    if (options->idle) tr_app_end_game(app);
    return options->idle || (tr_online_start(app, options, error) && start_game(app, options->scene, error));
}

tr_app *tr_app_create(const tr_config *config, const tr_app_options *options, tr_error *error) {
    return tr_app_create_hosted(config, options, NULL, error);
}

tr_app *tr_app_create_hosted(const tr_config *config, const tr_app_options *options, struct tr_socket *socket,
                             tr_error *error) {
    TR_ASSERT(config, "tr_app_create: there is no configuration; tr_config_load(NULL, NULL) gives the defaults");
    static const tr_app_options defaults;
    if (!options) options = &defaults;

    tr_app *app = tr_alloc_zero(sizeof *app);
    app->config = config;
    app->hosted = socket;
    app->clock = tr_clock_or_system(options->clock);
    app->paced = options->clock || !options->headless;
    app->upkeep.watching = !options->headless && !options->input;
    app->time_scale = 1;
    app->profile = options->profile;
    app->fit_view = options->fit_view;
    app->check_rewind = options->check_rewind;
    app->save_folder = options->save_folder ? tr_path_absolute(options->save_folder) : tr_default_save_folder(config);
    app->assets = tr_assets_create(config->folder);

    tr_app_open_devices(app);
    tr_app_open_ui(app);
    tr_app_open_settings(app, options);
    tr_app_open_audio(app, options->headless ? TR_AUDIO_NONE : TR_AUDIO_DEVICE);

    // The window comes last, so that a bad file does not flash one.
    if (tr_app_override_settings(app, options->set, error) && choose_game(app, options->game, error) &&
        read_script(app, options, error) && start(app, options, error) &&
        (options->headless || tr_app_open_window(app, options, error)))
        return app;
    tr_app_destroy(app);
    return NULL;
}

void tr_app_destroy(tr_app *app) {
    if (!app) return;
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_app_destroy: the app is running this code; call tr_app_quit instead");
    tr_tools_end(app);
    tr_app_end_loop(app);
    finish_game(app);

    tr_app_close_settings(app);
    tr_app_close_ui(app);
    tr_app_close_devices(app);
    tr_audio_destroy(app->audio);
    tr_renderer_destroy(app->renderer);
    tr_window_destroy(app->window);
    tr_passes_free(&app->passes);
    tr_prefabs_set_library(app->prefabs, NULL);
    tr_assets_destroy(app->assets);
    tr_prefabs_release(app->prefabs);
    tr_live_input_free(&app->input);
    tr_script_free(&app->script);
    tr_array_free(&app->beneath);
    tr_array_free(&app->retired);
    tr_array_free(&app->cancelled);
    tr_reload_free(app);
    tr_free(app->save_folder);
    tr_free(app);
}

const tr_config *tr_app_config(const tr_app *app) {
    return app->config;
}

tr_app_report tr_app_report_of(const tr_app *app) {
    return (tr_app_report){
        .last_step = app->last_step,
        .endless = !app->has_last_step && !app->window && !app->game.between_ticks && !app->online.net,
        .frames = app->frames,
        .tick_mean_ms = tr_timings_mean(&app->tick_times),
        .tick_p99_ms = tr_timings_percentile(&app->tick_times, 99),
        .failed_lines = app->failed_lines,
        .failure = app->failed || *app->online.ending ? &app->failure : NULL,
    };
}

int tr_run(const char *game, const tr_app_options *options) {
    tr_error error;
    tr_config *config = tr_config_load(game, &error);
    if (config && game) tr_set_log_level(config->log_level);
    tr_app *app = config ? tr_app_create(config, options, &error) : NULL;
    while (app && tr_app_update(app)) continue;

    bool ok = app && !tr_app_report_of(app).failure;
    if (!ok) tr_error_print(app ? &app->failure : &error);
    tr_app_destroy(app);
    tr_config_free(config);
    return ok ? 0 : 1;
}
