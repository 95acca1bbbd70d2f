// troupe run: plays a game, a scene or a map.
#include "cli/command.h"
#include "cli/crash.h"
#include "cli/edit.h"
#include "cli/known.h"
#include "cli/online.h"
#include "cli/project.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <signal.h>

enum {
    SCENE,
    HEADLESS,
    TICKS,
    THREADS,
    SEED,
    INPUT,
    SETTINGS,
    SET,
    RECORD,
    SAVE,
    SCREENSHOT,
    CHECK_REWIND,
    WATCH,
    JSON,
    PROFILE,
    TRACE,
    LOG,
    PLAYERS,
    LINK,
    OPTION_COUNT
};

enum { TRACE_SPANS = 500000 };

static const option options[OPTION_COUNT] = {
    [SCENE] = {"--scene", "FILE", .help = "Start with this scene or map, and the game's code"},
    [HEADLESS] = {"--headless", .help = "Open no window, and tick as fast as possible"},
    [TICKS] = {"--ticks", "N", .help = "End after N ticks, counting those paused or rewound", .max = INT64_MAX},
    [THREADS] = {"--threads", "N", .help = "Run systems on N threads", .min = 1, .max = TR_CONFIG_MAX_THREADS},
    [SEED] = {"--seed", "N", .help = "Seed the random numbers", .max = UINT64_MAX},
    [INPUT] = {"--input", "SCRIPT", .help = "Play an input script, with lines such as \"30 jump 1\""},
    [SETTINGS] = {"--settings", "FILE", .help = "Keep the player's settings in this file, even when headless"},
    [SET] = SET_OPTION,
    [RECORD] = {"--record", "FILE", .help = "Write a recording, which \"troupe replay\" plays"},
    [SAVE] = {"--save", "FILE", .help = "Write a saved game after the last tick, or a scene if FILE ends in .json"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture after the last tick"},
    [CHECK_REWIND] = {"--check-rewind", "N", .help = "Repeat the last N ticks after each, and name what differs",
                      .min = 1, .max = TR_CHECK_MAX_TICKS},
    [WATCH] = {"--watch", .help = "Reload files as they are saved, even when headless, scripted or recorded"},
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms: {mean, p99}} and nothing else"},
    [PROFILE] = {"--profile-systems",
                 .help = "Print the time of each phase, system and hook; with --json, as \"profile\""},
    [TRACE] = {"--trace", "FILE", .help = "Write a timeline of the last ticks, which Perfetto opens"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
    [PLAYERS] = {"--players", "N", .help = "Start a server, and a window for each of N players", .min = 1,
                 .max = MAX_PARTY},
    [LINK] = PROFILE_OPTION,
};

static void override_settings(tr_config *config, const given *given) {
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (given[SEED].text) config->seed = given[SEED].number;
    if (given[LOG].text) config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(config->log_level);
}

static tr_app *start(const project *project, const given *given, tr_profile *profile, tr_error *error) {
    override_settings(project->config, given);
    if (!check_files(given[RECORD].text, given[SAVE].text, given[SCREENSHOT].text, error)) return NULL;
    if (!project->file || given[RECORD].text) remember_project(project);
    tr_code_result code = project_load_code(project, error);
    if (code == TR_CODE_FAILED) return NULL;
    catch_interrupts();
    tr_app_options app = {
        .scene = given[SCENE].text ? given[SCENE].text : project->file,
        .input = given[INPUT].text,
        .steps = given[TICKS].number,
        .headless = given[HEADLESS].text != NULL,
        .fit_view = code == TR_CODE_NONE,
        .settings = given[SETTINGS].text,
        .set = given[SET].text,
        .profile = profile,
        .check_rewind = (int)given[CHECK_REWIND].number,
    };
    return tr_app_create(project->config, &app, error);
}

// A run that should come out the same each time does not reload unless it is asked to.
static void watch(tr_app *app, const project *project, const given *given) {
    const bool is_free = !given[HEADLESS].text && !given[INPUT].text && !given[RECORD].text;
    if (given[CHECK_REWIND].text && given[WATCH].text)
        tr_log(TR_LOG_WARN, "--watch does nothing beside --check-rewind, which must repeat ticks as they were");
    else if (!given[CHECK_REWIND].text && (is_free || given[WATCH].text))
        project_watch(project, app);
}

static bool record(tr_app *app, const project *project, const char *path, tr_error *error) {
    if (!path) return true;
    // A file that cannot grow is an error to report, and no reason to end the game.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    char origin[ORIGIN_SIZE];
    const tr_recorder_options options = {
        .path = path,
        .game = project->file ? project->config->name : NULL,
        .origin = origin_of(project, origin),
    };
    tr_recorder *recorder = tr_app_record(app, &options, error);
    salvage_on_crash(recorder, path);
    return recorder != NULL;
}

// The other results are still worth having if this fails.
static bool finish_recording(tr_app *app) {
    salvage_on_crash(NULL, NULL);
    tr_error error;
    const bool whole = !app || tr_app_stop_recording(app, &error);
    if (!whole) tr_error_print(&error);
    return whole;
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
        tr_log(TR_LOG_INFO, "no tick was run: give --ticks or --input. The run still ends sooner if the game quits");
        return true;
    }
    bool headless = given[HEADLESS].text != NULL;
    if (headless && !given[TICKS].text && !given[INPUT].text)
        tr_log(TR_LOG_INFO, "with no --ticks or --input, this runs until the game quits or Ctrl-C is pressed");

    if (!headless) offer_editor(app);
    if (given[SCREENSHOT].text) tr_app_expect_screenshot(app);
    while (!interrupted() && tr_app_update(app)) {
        if (headless && progress_due()) show_progress(app, report.last_step);
    }
    progress_end();
    report = tr_app_report_of(app);
    if (report.failure) *error = *report.failure;
    return !report.failure;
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

static void print_desync_json(FILE *to, const tr_desync *desync) {
    fputs(", \"desync\": ", to);
    if (desync) {
        fprintf(to, "{\"tick\": %" PRIu64 ", \"kind\": \"%s\"", desync->tick,
                desync->kind == TR_DESYNC_REPEAT ? "repeat" : "rewind");
        print_differences_json(to, desync->diff);
    }
    fputs(desync ? "}" : "null", to);
}

static bool print_json(FILE *to, tr_app *app, const given *given, tr_profile *profile, tr_error *error) {
    begin_summary(to, app);
    if (given[PROFILE].text) print_profile_json(to, profile);
    if (given[CHECK_REWIND].text) print_desync_json(to, tr_desync_of(tr_app_world(app)));
    return end_summary(to, error);
}

static bool write_results(tr_app *app, const given *given, tr_profile *profile, FILE *json, tr_error *error) {
    if (given[PROFILE].text && !json) tr_profile_print(profile, stdout);
    return (!given[TRACE].text || tr_profile_save_trace(profile, given[TRACE].text, error)) &&
           write_files(app, given[SAVE].text, given[SCREENSHOT].text, error) &&
           (!json || print_json(json, app, given, profile, error));
}

// Each option goes to the programs that it concerns.
static int run_online(const call *call) {
    enum { SERVER, ALL, FIRST, LIST_COUNT };
    static const bool goes_to[OPTION_COUNT][LIST_COUNT] = {
        [SCENE][SERVER] = true,     [THREADS][SERVER] = true, [SEED][SERVER] = true, [LOG] = {true, true},
        [HEADLESS][ALL] = true,     [TICKS][ALL] = true,      [LINK][ALL] = true,    [INPUT][FIRST] = true,
        [SCREENSHOT][FIRST] = true, [JSON][FIRST] = true,     [SET] = {true, true},
    };
    party party = {.game = call->operand,
                   .players = call->options[PLAYERS].text ? (int)call->options[PLAYERS].number : 1};
    party_words *lists[LIST_COUNT] = {&party.for_server, &party.for_players, &party.for_first_player};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!call->options[i].text || i == PLAYERS) continue;
        if (!goes_to[i][SERVER] && !goes_to[i][ALL] && !goes_to[i][FIRST])
            return refuse_call(&run_command, "%s is for a game that runs alone, without --players or --profile",
                               options[i].name);
        for (size_t j = 0; j < LIST_COUNT; j++)
            if (goes_to[i][j]) pass_option(lists[j], &options[i], &call->options[i]);
    }
    return run_party(&party);
}

static int run(const call *call) {
    const given *given = call->options;
    if (given[PLAYERS].text || given[LINK].text) return run_online(call);
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;
    if (given[LOG].text) tr_set_log_level((tr_log_level)given[LOG].number);

    const tr_profile_options profiling = {.trace_spans = given[TRACE].text ? TRACE_SPANS : 0};
    tr_profile *profile = given[PROFILE].text || given[TRACE].text ? tr_profile_create(&profiling) : NULL;

    tr_error error;
    project project;
    tr_app *app = project_open(&project, call->operand, &error) ? start(&project, given, profile, &error) : NULL;
    if (app) watch(app, &project, given);
    bool ok = app && record(app, &project, given[RECORD].text, &error) && play(app, given, &error);
    const bool recorded = finish_recording(app);
    // What a failed check has found is a result too. The files are not written, since their state is in doubt.
    if (!ok && json && app && tr_desync_of(tr_app_world(app))) print_json(json, app, given, profile, NULL);
    ok = ok && write_results(app, given, profile, json, &error);
    if (!ok) tr_error_print(&error);
    ok = ok && tr_app_report_of(app).failed_lines == 0;
    tr_app_destroy(app);
    tr_profile_destroy(profile);
    project_close(&project);
    return ok && recorded ? STATUS_FINE : STATUS_BAD_DATA;
}

const command run_command = {
    .name = "run",
    .operand = "GAME|FILE",
    .summary = "Play a game, a scene or a map",
    .details = "Plays a GAME, which is a folder with a troupe.json, after building its C files where they are out of\n"
               "date. A FILE is a scene, a Tiled map, a model or an Aseprite sheet, shown with no game code. A\n"
               "headless run ends after --ticks, or else with its input script or the game. With --players, --input,\n"
               "--screenshot and --json are the first window's.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
