// troupe join: plays on a server.
#include "cli/online.h"
#include "cli/project.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    TOKEN,
    KEY,
    CLIENT_ID,
    MATCH,
    SPECTATE,
    PLAYER,
    RECORD,
    BUILD,
    PROFILE,
    OVERLAY,
    TILE,
    BOT,
    HEADLESS,
    TICKS,
    INPUT,
    SET,
    SCREENSHOT,
    JSON,
    LOG,
    OPTION_COUNT
};

static const option options[OPTION_COUNT] = {
    [TOKEN] = {"--token", "FILE", .help = "Be admitted by this token, which names the server itself"},
    [KEY] = {"--key", "FILE", .help = "Or by the server's key"},
    [CLIENT_ID] = {"--client-id", "N", .help = "With no token: who you are, to come back as the same player", .min = 1,
                   .max = UINT64_MAX},
    [MATCH] = {"--match", "N", .help = "With no token: which match, on a server of many (default: 1)", .min = 1,
               .max = UINT64_MAX},
    [SPECTATE] = {"--spectate", .help = "Only watch, if the server allows it, and see everything"},
    [PLAYER] = {"--player", "N", .help = "With --spectate: see only what that player does", .max = TR_MAX_PLAYERS - 1},
    [RECORD] = RECORD_OPTION,
    [BUILD] = {"--build", "TEXT", .help = "What the server was given as --build"},
    [PROFILE] = PROFILE_OPTION,
    [OVERLAY] = {"--overlay", .help = "Start with the plots shown, as --profile does"},
    [TILE] = {"--tile", "I/N", .help = "Put the window in the Ith of N parts of the screen"},
    [BOT] = {"--bot", .help = "Let the game's bot play, or random input"},
    [HEADLESS] = {"--headless", .help = "Open no window; ticks still keep to the server's pace"},
    [TICKS] = {"--ticks", "N", .help = "End after N ticks, counting those spent connecting", .min = 1,
               .max = INT64_MAX},
    [INPUT] = {"--input", "SCRIPT", .help = "Play an input script"},
    [SET] = SET_OPTION,
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture after the last tick"},
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms, net} at the end, and nothing else"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
};

typedef struct bot {
    tr_app *app;
    tr_rng rng;
} bot;

static void let_bot_play(void *context) {
    bot *b = context;
    const bool plays = tr_app_net(b->app) && tr_net_status_of(tr_app_net(b->app)).state == TR_NET_PLAYING;
    if (plays && tr_app_depth(b->app) == 1) tr_bot_play(tr_app_world(b->app), &b->rng);
}

static bool read_tile(const char *text, tr_app_options *app) {
    char *end;
    const long tile = strtol(text, &end, 10), tiles = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || tile < 1 || tile > tiles || tiles > MAX_PARTY) return false;
    app->tile = (int)tile - 1;
    app->tiles = (int)tiles;
    return true;
}

static tr_app *start(const project *project, const call *call, tr_app_options app, tr_error *error) {
    const given *given = call->options;
    if (given[LOG].text) project->config->log_level = (tr_log_level)given[LOG].number;
    tr_set_log_level(project->config->log_level);

    credentials held;
    tr_net_options net = {
        .address = call->operand_count > 1 ? call->operands[1] : NULL,
        .build = given[BUILD].text,
        .profile = given[PROFILE].text,
        .profile_seed = (uint64_t)getpid(),
        .client_id = given[CLIENT_ID].number,
        .match = given[MATCH].number,
        .spectated = (int)given[PLAYER].number,
    };
    if (given[SPECTATE].text) net.spectate = given[PLAYER].text ? TR_SPECTATE_PLAYER : TR_SPECTATE_ALL;
    if (!load_credentials(&held, given[KEY].text, given[TOKEN].text, &net, error) ||
        !check_files(given[RECORD].text, NULL, given[SCREENSHOT].text, error) ||
        project_load_code(project, error) == TR_CODE_FAILED)
        return NULL;
    catch_interrupts();
    app.join = &net;
    return tr_app_create(project->config, &app, error);
}

// With no window, nobody is there to use the menu that the game might go back to.
static void end_with_connection(void *app) {
    if (tr_app_net(app) && tr_net_status_of(tr_app_net(app)).state == TR_NET_ENDED) tr_app_quit(app);
}

static int run(const call *call) {
    const given *given = call->options;
    tr_app_options wanted = {.input = given[INPUT].text,
                             .steps = given[TICKS].number,
                             .headless = given[HEADLESS].text != NULL,
                             .set = given[SET].text};
    if (given[TILE].text && !read_tile(given[TILE].text, &wanted))
        return refuse_call(&join_command, "--tile takes two numbers up to %d, such as 1/2", MAX_PARTY);
    if (given[TOKEN].text && (given[KEY].text || given[CLIENT_ID].text || given[MATCH].text))
        return refuse_call(&join_command,
                           "a token says who you are and where, and takes no --key, --client-id or --match");
    if (given[PLAYER].text && !given[SPECTATE].text)
        return refuse_call(&join_command, "--player is for --spectate: the server gives those who play their numbers");
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;

    tr_error error;
    project project;
    tr_app *app = project_open_folder(&project, call->operand, &error) ? start(&project, call, wanted, &error) : NULL;
    bot bot = {app, tr_rng_seeded(given[CLIENT_ID].text ? given[CLIENT_ID].number : (uint64_t)getpid())};
    if (app && given[BOT].text) tr_app_add_tool(app, &(tr_tool){.on_step = let_bot_play, .context = &bot});
    if (app && wanted.headless) tr_app_add_tool(app, &(tr_tool){.on_step = end_with_connection, .context = app});
    if (app && (given[OVERLAY].text || given[PROFILE].text)) tr_app_show_net_overlay(app, true);
    if (app && given[SCREENSHOT].text) tr_app_expect_screenshot(app);
    const bool ok = app && record_match(tr_app_net(app), &project, given[RECORD].text, &error) &&
                    play_online(app, &error) && write_files(app, NULL, given[SCREENSHOT].text, &error) &&
                    (!json || print_online_summary(json, app, &error));
    if (!ok) tr_error_print(&error);
    const bool whole = finish_match(app ? tr_app_net(app) : NULL) && ok && tr_app_report_of(app).failed_lines == 0;
    tr_app_destroy(app);
    project_close(&project);
    return whole ? STATUS_FINE : STATUS_BAD_DATA;
}

const command join_command = {
    .name = "join",
    .operand = "GAME [ADDRESS]",
    .summary = "Play on a server",
    .details =
        "Plays GAME on the server at ADDRESS, such as 192.0.2.7:40000 or [::1]:40000 (default: 127.0.0.1:40000).\n"
        "Your own server on loopback needs no key or token. F3 plots the connection.\n"
        "For a spectator, F4 goes on to the next player.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
