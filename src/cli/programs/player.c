// The program of a pack: plays the game that lies beside it. It has no editor, and compiles nothing.
#include "cli/command.h"
#include "cli/crash.h"
#include "cli/disk.h"
#include "cli/online.h"
#include "cli/packed.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <troupe/unstable/file.h>

#include <signal.h>

enum {
    HEADLESS,
    TICKS,
    THREADS,
    INPUT,
    SETTINGS,
    RECORD,
    SCREENSHOT,
    JSON,
    LOG,
    JOIN,
    TOKEN,
    KEY,
    BUILD,
    OPTION_COUNT
};

static const option options[OPTION_COUNT] = {
    [HEADLESS] = {"--headless", .help = "Open no window, and tick as fast as possible"},
    [TICKS] = {"--ticks", "N", .help = "End after N ticks", .min = 1, .max = INT64_MAX},
    [THREADS] = {"--threads", "N", .help = "Use N threads", .min = 1, .max = TR_CONFIG_MAX_THREADS},
    [INPUT] = {"--input", "SCRIPT", .help = "Play an input script"},
    [SETTINGS] = {"--settings", "FILE", .help = "Keep the settings in this file"},
    [RECORD] = {"--record", "FILE", .help = "Write a recording, to send with a report of a fault"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture after the last tick"},
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms: {mean, p99}} and nothing else"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
    [JOIN] = {"--join", "ADDRESS", .help = "Play on the server there"},
    [TOKEN] = {"--token", "FILE", .help = "Play on the server that this token is for"},
    [KEY] = {"--key", "FILE", .help = "With --join: the server's key"},
    [BUILD] = {"--build", "TEXT", .help = "What the server was given as --build"},
};

static tr_config *load_own_game(packed_code *code, tr_error *error) {
    char pack[PATH_MAX];
    if (!find_program(pack, NULL, error)) return NULL;
    path_parent(pack, pack);
    return load_packed_game(pack, code, error);
}

static tr_app *start(tr_config *config, const tr_build_options *built, const given *given, tr_error *error) {
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (given[LOG].text) config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(config->log_level);
    if (!check_files(given[RECORD].text, NULL, given[SCREENSHOT].text, error)) return NULL;
    credentials held;
    tr_net_options net = {.address = given[JOIN].text, .build = given[BUILD].text};
    if (!load_credentials(&held, given[KEY].text, given[TOKEN].text, &net, error)) return NULL;
    const tr_code_result code = tr_code_load(config, built, error);
    if (code == TR_CODE_FAILED) return NULL;
    catch_interrupts();
    const tr_app_options app = {
        .input = given[INPUT].text,
        .steps = given[TICKS].number,
        .headless = given[HEADLESS].text != NULL,
        .fit_view = code == TR_CODE_NONE,
        .settings = given[SETTINGS].text,
        .join = net.address || net.token ? &net : NULL,
    };
    return tr_app_create(config, &app, error);
}

static bool play(tr_app *app, const char *recording, tr_error *error) {
    if (tr_app_report_of(app).endless) return tr_error_set(error, NULL, 0, 0, "--headless needs --ticks or --input");
    if (recording && tr_app_net(app)) return tr_error_set(error, NULL, 0, 0, "--record is for a game that runs alone");
    if (recording) {
        signal(SIGXFSZ, SIG_IGN);
        tr_recorder *recorder = tr_app_record(app, &(tr_recorder_options){.path = recording}, error);
        if (!recorder) return false;
        salvage_on_crash(recorder, recording);
    }
    while (!interrupted() && tr_app_update(app)) continue;
    salvage_on_crash(NULL, NULL);
    const tr_error *failure = tr_app_report_of(app).failure;
    if (failure) *error = *failure;
    return !failure && tr_app_stop_recording(app, error);
}

static int run(const call *call) {
    const given *given = call->options;
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;
    tr_error error;
    packed_code code;
    tr_config *config = load_own_game(&code, &error);
    tr_app *app = config ? start(config, &code.options, given, &error) : NULL;
    if (app && given[SCREENSHOT].text) tr_app_expect_screenshot(app);
    bool ok = app && play(app, given[RECORD].text, &error) && write_files(app, NULL, given[SCREENSHOT].text, &error);
    if (ok && json) {
        begin_summary(json, app);
        ok = end_summary(json, &error);
    }
    if (!ok) tr_error_print(&error);
    ok = ok && tr_app_report_of(app).failed_lines == 0;
    tr_app_destroy(app);
    tr_config_free(config);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

int main(int argc, char **argv) {
    if (argc < 1) return STATUS_WRONG_CALL;
    const command player = {
        .name = tr_path_basename(argv[0]),
        .is_program = true,
        .operand = "",
        .details = "Plays the game. F11 toggles full screen.",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return command_main(&player, argv + 1);
}
