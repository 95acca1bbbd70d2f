// troupe run: plays a game, a scene or a map.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { SCENE, HEADLESS, TICKS, THREADS, SEED, INPUT, SAVE, SCREENSHOT, JSON, PROFILE, TRACE, LOG, OPTION_COUNT };

enum { TRACE_SPANS = 500000 };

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
    [PROFILE] = {"--profile-systems",
                 .help = "Print the time of each phase, system and hook; with --json, as \"profile\""},
    [TRACE] = {"--trace", "FILE", .help = "Write a timeline of the last ticks, which Perfetto opens"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
};

static void override_settings(tr_config *config, const given *given) {
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (given[SEED].text) config->seed = given[SEED].number;
    if (given[LOG].text) config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(config->log_level);
}

static tr_app *start(const project *project, const given *given, tr_profile *profile, tr_error *error) {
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
        .profile = profile,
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

// The names are C identifiers, which need no escapes.
static void print_profile_json(FILE *to, tr_profile *profile) {
    static const char *const kinds[] = {
        [TR_PROFILE_PHASE] = "phase", [TR_PROFILE_SYSTEM] = "system", [TR_PROFILE_HOOK] = "hook"};
    size_t count;
    const tr_profile_entry *entries = tr_profile_entries(profile, &count);
    fprintf(to, ", \"profile\": {\"ticks\": %" PRIu64 ", \"entries\": [", tr_profile_ticks(profile));
    for (size_t i = 0; i < count; i++) {
        const tr_profile_entry *entry = &entries[i];
        fprintf(to,
                "%s\n  {\"name\": \"%s\", \"kind\": \"%s\", \"depth\": %d, \"calls\": %" PRIu64 ", \"rows\": %" PRIu64,
                i ? "," : "", entry->name, kinds[entry->kind], entry->depth, entry->calls, entry->rows);
        fprintf(to, ", \"wall_ns\": %" PRIu64 ", \"cpu_ns\": %" PRIu64 ", \"worst_ns\": %" PRIu64 "}", entry->wall_ns,
                entry->cpu_ns, entry->worst_ns);
    }
    fputs("\n]}", to);
}

static bool print_json(FILE *to, tr_app *app, tr_profile *profile, tr_error *error) {
    tr_world *w = tr_app_world(app);
    tr_app_report report = tr_app_report_of(app);
    uint64_t hash = tr_hash(w);
    fprintf(to, "{\"ticks\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\", \"objects\": %zu, \"tick_ms\": {\"mean\": ",
            tr_app_steps(app), hash, tr_object_count(w));
    print_milliseconds(to, report.tick_mean_ms);
    fputs(", \"p99\": ", to);
    print_milliseconds(to, report.tick_p99_ms);
    fputc('}', to);
    if (profile) print_profile_json(to, profile);
    fputs("}\n", to);
    return fflush(to) == 0 || tr_error_set(error, NULL, 0, 0, "cannot write to standard output: %s", strerror(errno));
}

static bool write_results(tr_app *app, const given *given, tr_profile *profile, FILE *json, tr_error *error) {
    if (given[PROFILE].text && !json) tr_profile_print(profile, stdout);
    return (!given[TRACE].text || tr_profile_save_trace(profile, given[TRACE].text, error)) &&
           (!given[SAVE].text || tr_scene_save(tr_app_world(app), given[SAVE].text, error)) &&
           (!given[SCREENSHOT].text || tr_app_screenshot(app, given[SCREENSHOT].text, error)) &&
           (!json || print_json(json, app, given[PROFILE].text ? profile : NULL, error));
}

static int run(const call *call) {
    const given *given = call->options;
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;
    if (given[LOG].text) tr_set_log_level((tr_log_level)given[LOG].number);

    const tr_profile_options profiling = {.trace_spans = given[TRACE].text ? TRACE_SPANS : 0};
    tr_profile *profile = given[PROFILE].text || given[TRACE].text ? tr_profile_create(&profiling) : NULL;

    tr_error error;
    project project;
    tr_app *app = project_open(&project, call->operand, &error) ? start(&project, given, profile, &error) : NULL;
    bool ok = app && play(app, given, &error) && write_results(app, given, profile, json, &error);
    if (!ok) tr_error_print(&error);
    tr_app_destroy(app);
    tr_profile_destroy(profile);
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
