// troupe run: plays a game, a scene or a map.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { SCENE, HEADLESS, TICKS, THREADS, SEED, INPUT, SAVE, SCREENSHOT, JSON, LOG, OPTION_COUNT };

static const char *const log_levels[] = {"debug", "info", "warn", "error", NULL};

static const option options[OPTION_COUNT] = {
    [SCENE] = {"--scene", "FILE", .help = "Start with this scene or map, and the game's code"},
    [HEADLESS] = {"--headless", .help = "Open no window, and tick as fast as possible"},
    [TICKS] = {"--ticks", "N", .help = "End after N ticks, counting those paused or rewound", .max = INT64_MAX},
    [THREADS] = {"--threads", "N", .help = "Run systems on N threads", .min = 1, .max = TR_CONFIG_MAX_THREADS},
    [SEED] = {"--seed", "N", .help = "Seed the random numbers", .max = UINT64_MAX},
    [INPUT] = {"--input", "SCRIPT", .help = "Play an input script, with lines such as \"30 jump 1\""},
    [SAVE] = {"--save", "FILE", .help = "Write the world as a scene after the last tick"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture after the last tick"},
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms: {mean, p99}} and nothing else"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
};

static void override_settings(tr_config *config, const given *given) {
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (given[SEED].text) config->seed = given[SEED].number;
    if (given[LOG].text) config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(config->log_level);
}

static tr_app *start(const project *project, const given *given, tr_error *error) {
    override_settings(project->config, given);
    if (!check_scene_output(given[SAVE].text, error) || !check_picture_output(given[SCREENSHOT].text, error))
        return NULL;
    tr_code_result code = project_load_code(project, error);
    if (code == TR_CODE_FAILED) return NULL;
    catch_interrupts();
    tr_app_options app = {
        .scene = given[SCENE].text ? given[SCENE].text : project->file,
        .input = given[INPUT].text,
        .steps = given[TICKS].number,
        .headless = given[HEADLESS].text != NULL,
        .fit_view = code == TR_CODE_NONE,
    };
    return tr_app_create(project->config, &app, error);
}

static void show_progress(const tr_app *app, uint64_t last_step) {
    if (last_step > 0)
        progress_show("tick %" PRIu64 " of %" PRIu64, tr_app_steps(app), last_step);
    else
        progress_show("tick %" PRIu64, tr_app_steps(app));
}

static bool play(tr_app *app, const given *given, tr_error *error) {
    tr_app_report report = tr_app_report_of(app);
    if (!*tr_app_scene(app) && tr_object_count(tr_app_world(app)) == 0)
        tr_log(TR_LOG_INFO, "the world starts empty: there is no scene.json, and troupe.json names no \"scene\"");
    if (given[TICKS].text && given[TICKS].number == 0) return true;
    if (report.endless) {
        tr_log(TR_LOG_INFO, "no tick was run, since nothing would end the game: give --ticks or --input");
        return true;
    }
    bool headless = given[HEADLESS].text != NULL;
    if (headless && !given[TICKS].text && !given[INPUT].text)
        tr_log(TR_LOG_INFO, "with no --ticks or --input, this runs until the game quits or Ctrl-C is pressed");

    while (!interrupted() && tr_app_update(app)) {
        if (headless && progress_due()) show_progress(app, report.last_step);
    }
    progress_end();
    report = tr_app_report_of(app);
    if (report.failure) *error = *report.failure;
    return !report.failure;
}

// %f would follow a locale that the game has set.
static void print_milliseconds(FILE *to, double milliseconds) {
    uint64_t nanoseconds = (uint64_t)(milliseconds * 1e6 + 0.5);
    fprintf(to, "%" PRIu64 ".%06" PRIu64, nanoseconds / 1000000, nanoseconds % 1000000);
}

static bool print_json(FILE *to, tr_app *app, tr_error *error) {
    tr_world *w = tr_app_world(app);
    tr_app_report report = tr_app_report_of(app);
    uint64_t hash = tr_hash(w);
    fprintf(to, "{\"ticks\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\", \"objects\": %zu, \"tick_ms\": {\"mean\": ",
            tr_app_steps(app), hash, tr_object_count(w));
    print_milliseconds(to, report.tick_mean_ms);
    fputs(", \"p99\": ", to);
    print_milliseconds(to, report.tick_p99_ms);
    fputs("}}\n", to);
    return fflush(to) == 0 || tr_error_set(error, NULL, 0, 0, "cannot write to standard output: %s", strerror(errno));
}

static bool write_results(tr_app *app, const given *given, FILE *json, tr_error *error) {
    return (!given[SAVE].text || tr_scene_save(tr_app_world(app), given[SAVE].text, error)) &&
           (!given[SCREENSHOT].text || tr_app_screenshot(app, given[SCREENSHOT].text, error)) &&
           (!json || print_json(json, app, error));
}

static int run(const call *call) {
    const given *given = call->options;
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;
    if (given[LOG].text) tr_set_log_level((tr_log_level)given[LOG].number);

    tr_error error;
    project project;
    tr_app *app = project_open(&project, call->operand, &error) ? start(&project, given, &error) : NULL;
    bool ok = app && play(app, given, &error) && write_results(app, given, json, &error);
    if (!ok) tr_error_print(&error);
    tr_app_destroy(app);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command run_command = {
    .name = "run",
    .operand = "GAME|FILE",
    .summary = "Play a game, a scene or a map",
    .details = "Plays a GAME, which is a folder with a troupe.json, after building its C files where they are out of\n"
               "date. A FILE is a scene or a Tiled map, shown with no game code. A headless run ends after --ticks,\n"
               "or else with its input script or the game.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
