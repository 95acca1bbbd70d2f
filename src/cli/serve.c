// troupe serve and troupe host: run a game for others to join, with no player here or with one.
#include "cli/online.h"
#include "cli/project.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTEN,
    PUBLIC,
    KEY,
    PROTOCOL,
    MAX_CLIENTS,
    SPECTATORS,
    DELAY,
    RECORD,
    BUILD,
    PROFILE,
    SCENE,
    SET,
    TICKS,
    THREADS,
    SEED,
    JSON,
    LOG,
    SHARED_COUNT
};
enum { MATCHES = SHARED_COUNT, IDLE, DRAIN, MAX_LOAD, METRICS, LOG_FORMAT, SERVER_OPTION_COUNT };
enum { HEADLESS = SHARED_COUNT, INPUT, SCREENSHOT, HOST_OPTION_COUNT };

enum { DEFAULT_DRAIN = 600, DAY = 86400 }; // seconds

static const char *const log_formats[] = {"json", "text", NULL};

// clang-format off
#define SHARED_OPTIONS \
    [LISTEN] = {"--listen", "ADDRESS", .help = "Where to listen (default: 127.0.0.1:40000); port 0 takes a free one"}, \
    [PUBLIC] = {"--public", "ADDRESS", .help = "The address that players use, if it is another"}, \
    [KEY] = {"--key", "FILE", .help = "Admit the tokens of this key, which \"troupe token key\" makes"}, \
    [PROTOCOL] = {"--protocol", "N", .help = "The protocol id of those tokens, if they have their own", .min = 1, \
                  .max = UINT64_MAX}, \
    [MAX_CLIENTS] = {"--max-clients", "N", .help = "Admit N at a time (default: as troupe.json says, or 16)", \
                     .min = 1, .max = 255}, \
    [SPECTATORS] = {"--spectators", "N", .help = "Admit N more who only watch, and may see all (default: 0)", \
                    .max = 255}, \
    [DELAY] = {"--spectator-delay", "SECONDS", .help = "Keep them so far behind the match", .max = 3600}, \
    [RECORD] = RECORD_OPTION, \
    [BUILD] = {"--build", "TEXT", .help = "Admit the clients that give this, in place of those with the same code"}, \
    [PROFILE] = PROFILE_OPTION, \
    [SCENE] = {"--scene", "FILE", .help = "Start with this scene or map of the game's"}, \
    [SET] = SET_OPTION, \
    [TICKS] = {"--ticks", "N", .help = "End after N ticks", .min = 1, .max = INT64_MAX}, \
    [THREADS] = {"--threads", "N", .help = "Run systems on N threads", .min = 1, .max = TR_CONFIG_MAX_THREADS}, \
    [SEED] = {"--seed", "N", .help = "Seed the random numbers", .max = UINT64_MAX}, \
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms, net} at the end, and nothing else"}, \
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels}
// clang-format on

static const option server_options[SERVER_OPTION_COUNT] = {
    SHARED_OPTIONS,
    [MATCHES] = {"--matches", "N", .help = "Host up to N matches on the one port. The options below are for that",
                 .min = 1, .max = TR_MAX_MATCHES},
    [IDLE] = {"--idle", "SECONDS", .help = "End a match that has had no player for so long (default: 60)", .min = 1,
              .max = DAY},
    [DRAIN] = {"--drain", "SECONDS", .help = "After SIGTERM, let matches go on for so long (default: 600)", .max = DAY},
    [MAX_LOAD] = {"--max-load", "PERCENT", .help = "Refuse a match that would keep the threads busier (default: 80)",
                  .min = 1, .max = 100},
    [METRICS] = {"--metrics", "ADDRESS", .help = "Serve /metrics and /healthz there, or \"off\" (default: 127.0.0.1)"},
    [LOG_FORMAT] = {"--log-format", "FORMAT", .help = "Log as json, which is the default, or text",
                    .choices = log_formats},
};

static const option host_options[HOST_OPTION_COUNT] = {
    SHARED_OPTIONS,
    [HEADLESS] = {"--headless", .help = "Open no window"},
    [INPUT] = {"--input", "SCRIPT", .help = "Play an input script"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture after the last tick"},
};

static tr_net_options net_options_of(const tr_config *config, const given *given) {
    return (tr_net_options){
        .address = given[LISTEN].text,
        .public_address = given[PUBLIC].text,
        .protocol = given[PROTOCOL].number,
        .build = given[BUILD].text,
        .profile = given[PROFILE].text,
        .profile_seed = config->seed,
        .max_clients = (int)given[MAX_CLIENTS].number,
        .max_spectators = (int)given[SPECTATORS].number,
        .spectator_delay = (float)given[DELAY].number,
    };
}

static tr_app_options app_options_of(const given *given) {
    return (tr_app_options){
        .scene = given[SCENE].text, .set = given[SET].text, .steps = given[TICKS].number, .headless = true};
}

static bool open_game(project *project, const call *call, tr_error *error) {
    if (!project_open_served(project, call->operand, error)) return false;
    const given *given = call->options;
    tr_config *config = project->config;
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (given[SEED].text) config->seed = given[SEED].number;
    if (given[LOG].text) config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(config->log_level);
    return true;
}

// ---- One match ----

static tr_app *start(const project *project, const given *given, bool hosts, tr_error *error) {
    credentials held;
    tr_net_options net = net_options_of(project->config, given);
    net.host = hosts;
    if (!load_credentials(&held, given[KEY].text, NULL, &net, error) ||
        !check_files(given[RECORD].text, NULL, given[SCREENSHOT].text, error) ||
        project_load_code(project, error) == TR_CODE_FAILED)
        return NULL;
    catch_interrupts();
    tr_app_options app = app_options_of(given);
    app.input = given[INPUT].text;
    app.headless = !hosts || given[HEADLESS].text;
    app.serve = &net;
    return tr_app_create(project->config, &app, error);
}

// Whoever started the server may wait for this line, and need read no further.
static void announce(const tr_app *app, FILE *out, bool json) {
    if (!tr_app_net(app)) return;
    const char *address = tr_net_status_of(tr_app_net(app)).address;
    signal(SIGPIPE, SIG_IGN);
    if (json)
        tr_log(TR_LOG_INFO, "listening on %s", address);
    else
        fprintf(out, "listening on %s\n", address);
    fflush(out);
}

static int serve(const call *call, bool hosts) {
    const given *given = call->options;
    FILE *out = reserve_standard_output();
    tr_error error;
    project project;
    tr_app *app = open_game(&project, call, &error) ? start(&project, given, hosts, &error) : NULL;
    const bool started = app && record_match(tr_app_net(app), &project, given[RECORD].text, &error);
    if (started) announce(app, out, given[JSON].text != NULL);
    if (app && given[PROFILE].text) tr_app_show_net_overlay(app, true);
    if (app && given[SCREENSHOT].text) tr_app_expect_screenshot(app);
    const bool ok = started && play_online(app, &error) && write_files(app, NULL, given[SCREENSHOT].text, &error) &&
                    (!given[JSON].text || print_online_summary(out, app, &error));
    if (!ok) tr_error_print(&error);
    const bool whole = finish_match(app ? tr_app_net(app) : NULL) && ok && tr_app_report_of(app).failed_lines == 0;
    tr_app_destroy(app);
    project_close(&project);
    return whole ? STATUS_FINE : STATUS_BAD_DATA;
}

// ---- Many ----

static int serve_many(const call *call, uint16_t agones_port) {
    const given *given = call->options;
    FILE *out = reserve_standard_output();
    if (given[LOG_FORMAT].number == 0) tr_set_log_sink(tr_log_as_json, stderr);
    const char *metrics = given[METRICS].text;
    const uint64_t drain = given[DRAIN].text ? given[DRAIN].number : DEFAULT_DRAIN;
    tr_hosting_options options = {
        .matches = (int)given[MATCHES].number,
        .threads = (int)given[THREADS].number,
        .app = app_options_of(given),
        .idle = (float)given[IDLE].number,
        .max_load = (int)given[MAX_LOAD].number,
        .record = given[RECORD].text,
        .metrics = metrics && strcmp(metrics, "off") == 0 ? "" : metrics,
        .agones_port = agones_port,
    };
    tr_error error;
    project project;
    credentials held;
    bool started = open_game(&project, call, &error);
    if (started) options.net = net_options_of(project.config, given);
    started = started && load_credentials(&held, given[KEY].text, NULL, &options.net, &error) &&
              project_load_code(&project, &error) != TR_CODE_FAILED;
    if (!started) log_error(&error);
    const bool ok = started && host_matches(&project, options, (double)drain, out);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

// ---- The commands ----

static int run_server(const call *call) {
    const given *given = call->options;
    const char *agones = getenv("AGONES_SDK_HTTP_PORT");
    const unsigned long port = agones && !agones[strspn(agones, "0123456789")] ? strtoul(agones, NULL, 10) : 0;
    if (agones && *agones && (port == 0 || port > UINT16_MAX))
        return refuse_call(&serve_command, "AGONES_SDK_HTTP_PORT must be a port, not \"%s\"", agones);
    if (given[MATCHES].text || port) {
        if (given[JSON].text) return refuse_call(&serve_command, "--json sums up one match; many have /metrics");
        return serve_many(call, (uint16_t)port);
    }
    for (size_t i = MATCHES; i < SERVER_OPTION_COUNT; i++)
        if (given[i].text) return refuse_call(&serve_command, "%s needs --matches", server_options[i].name);
    return serve(call, false);
}

static int run_host(const call *call) {
    return serve(call, true);
}

#define REACH \
    "It listens on loopback, where you can join it with no key. To let others in, make a key with\n" \
    "\"troupe token key\", and give --listen and --key; on 0.0.0.0 or [::], give --public too."

const command serve_command = {
    .name = "serve",
    .operand = "GAME",
    .summary = "Run a dedicated server",
    .details =
        "Runs GAME, or a pack, for others to join, until Ctrl-C, with no window, GPU or sound. It prints its "
        "address.\n" REACH
        "\n\nWith --matches, a token's --match says where its player goes, and SIGTERM lets running matches finish.\n"
        "--threads then share the matches, --record names a folder, and --ticks ends each match. Where\n"
        "AGONES_SDK_HTTP_PORT is set, it talks to Agones, and --matches is 1 unless given.",
    .options = server_options,
    .option_count = SERVER_OPTION_COUNT,
    .run = run_server,
    .program = "troupe-server",
};

const command host_command = {
    .name = "host",
    .operand = "GAME",
    .summary = "Play a game that others can join",
    .details =
        "Plays GAME in a window and is its server too. It prints its address. F3 plots a client's connection.\n" REACH,
    .options = host_options,
    .option_count = HOST_OPTION_COUNT,
    .run = run_host,
};
