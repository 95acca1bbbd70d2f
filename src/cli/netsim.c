// troupe netsim: plays a game's server and clients against each other on a simulated link.
#include "cli/command.h"
#include "cli/online.h"
#include "cli/output.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <troupe/unstable/net_session.h>
#include <troupe/unstable/netsim.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CLIENTS, PROFILE, SECONDS, SEED, SCENE, SET, FAULTS, HOST, BANDWIDTH, RECORD, JSON, OPTION_COUNT };
enum { MOST_CLIENTS = TR_MAX_PLAYERS - 1, MOST_TYPES = 8, MOST_MISSES = 64, MISSES_SHOWN = 5 };

static const char *const profiles[] = {"clean", "good", "poor", "awful", NULL};

static const option options[OPTION_COUNT] = {
    [CLIENTS] = {"--clients", "N", .help = "How many clients join: 4, or all that the game has room for", .min = 1,
                 .max = MOST_CLIENTS},
    [PROFILE] = {"--profile", "NAME", "Each client's link: clean, good (the default), poor or awful",
                 .choices = profiles},
    [SECONDS] = {"--seconds", "S", .help = "Of simulated play: 10", .min = 1, .max = 86400},
    [SEED] = {"--seed", "K", .help = "For the links, the bots and the faults: 0", .min = 0, .max = UINT64_MAX},
    [SCENE] = {"--scene", "FILE", .help = "Play this scene or map, in place of the game's first"},
    [SET] = SET_OPTION,
    [FAULTS] = {"--faults", .help = "Also cut links, drift clocks, and let clients stall, vanish and come back"},
    [HOST] = {"--host", .help = "The server has a player of its own"},
    [BANDWIDTH] = {"--bandwidth", "BYTES", .help = "The most that each client is sent in a second: 40000", .min = 1,
                   .max = 10000000},
    [RECORD] = RECORD_OPTION,
    [JSON] = {"--json", .help = "Print {converged, corrections_pct, down_bytes_per_s, up_bytes_per_s, ...} alone"},
};

// ---- Worlds. Each is loaded by an app of its own, which never takes a step. ----

typedef struct loader {
    const tr_config *config;
    const char *scene, *set;
    bool hosts;
    tr_app *apps[MOST_CLIENTS + 1];
    char shared_name[1024]; // the scene's path from the game's folder
} loader;

static void name_scene(loader *l, const char *path) {
    char folder[PATH_MAX], scene[PATH_MAX];
    if (!realpath(l->config->folder, folder) || !realpath(path, scene)) return;
    const size_t length = strlen(folder);
    const char *name = strncmp(scene, folder, length) == 0 && scene[length] == '/' ? scene + length + 1 : scene;
    if (strlen(name) < sizeof l->shared_name) memcpy(l->shared_name, name, strlen(name) + 1);
}

static tr_world *load(void *context, tr_error *error) {
    loader *l = context;
    tr_app **app = l->apps;
    while (*app) app++;
    const tr_app_mode mode = app > l->apps ? TR_APP_CLIENT : l->hosts ? TR_APP_HOST : TR_APP_SERVER;
    *app = tr_app_create(
        l->config, &(tr_app_options){.scene = l->scene, .headless = true, .loads_for = mode, .set = l->set}, error);
    if (*app) name_scene(l, tr_app_scene(*app));
    return *app ? tr_app_world(*app) : NULL;
}

static void unload(void *context, tr_world *w) {
    loader *l = context;
    tr_app **app = l->apps;
    while (!*app || tr_app_world(*app) != w) app++;
    tr_app_destroy(*app);
    *app = NULL;
}

// ---- The report ----

typedef struct outcome {
    tr_netsim_report report;
    bool converged;
    tr_net_traffic types[MOST_TYPES];
    size_t type_count;
    tr_net_miss misses[MOST_MISSES]; // the commonest first
    size_t miss_count;
    double client_seconds;
    size_t replicated;
} outcome;

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100 * (double)part / (double)whole : 0;
}

static void print_json(FILE *to, const outcome *o) {
    const tr_netsim_report *r = &o->report;
    fprintf(to, "{\"converged\": %s, \"corrections_pct\": %.4f, \"starved_pct\": %.4f, \"frames\": %" PRIu64 ",\n",
            o->converged ? "true" : "false", percent(r->corrections, r->frames), percent(r->starved, r->frames),
            r->frames);
    fprintf(to, " \"down_bytes_per_s\": %.0f, \"up_bytes_per_s\": %.0f, \"round_trip_ms\": %.1f, \"lag_ms\": %.1f,\n",
            r->down_bytes_per_s, r->up_bytes_per_s, r->round_trip_ms, r->lag_ms);
    fprintf(to, " \"rollbacks_pct\": %.4f,", percent(r->rollbacks, r->frames));
    fprintf(to, " \"replicated_objects\": %zu, \"server_tick_ms\": {\"mean\": %.4f, \"p99\": %.4f}}\n", o->replicated,
            r->server_tick_mean_ms, r->server_tick_p99_ms);
}

static void print_peers(FILE *to, const outcome *o) {
    const tr_netsim_report *r = &o->report;
    fprintf(to, "converged    %s, on the whole world\n", o->converged ? "yes" : "no");
    fprintf(to, "rollbacks    %.3f%% of %" PRIu64 " frames; the host waited for %.3f%%\n",
            percent(r->corrections, r->frames), r->frames, percent(r->starved, r->frames));
    fprintf(to, "delay        %.0f ms round trip; %.0f ms are guessed\n", r->round_trip_ms, r->lag_ms);
    fprintf(to, "host tick    mean %.3f ms, p99 %.3f ms\n", r->server_tick_mean_ms, r->server_tick_p99_ms);
    fprintf(to, "each guest   %.1f KB/s down, %.1f KB/s up\n", r->down_bytes_per_s / 1e3, r->up_bytes_per_s / 1e3);
}

static void print_miss(FILE *to, const tr_net_miss *miss) {
    fprintf(to, "%17" PRIu64 " for %s%s%s", miss->count, miss->type, *miss->type ? "." : "", miss->field);
    if (*miss->object) fprintf(to, " of \"%s\"", miss->object);
    fputc('\n', to);
}

static void print_text(FILE *to, const outcome *o) {
    const tr_netsim_report *r = &o->report;
    fprintf(to, "converged    %s, on %zu replicated objects\n", o->converged ? "yes" : "no", o->replicated);
    if (*r->unsent) fprintf(to, "never sent   %s\n", r->unsent);
    fprintf(to, "corrections  %.3f%% of %" PRIu64 " frames; the server lacked the input of %.3f%%\n",
            percent(r->corrections, r->frames), r->frames, percent(r->starved, r->frames));
    for (size_t i = 0; i < o->miss_count && i < MISSES_SHOWN; i++) print_miss(to, &o->misses[i]);
    fprintf(to, "rollbacks    %.3f%% of frames, for those and for what all predict\n",
            percent(r->rollbacks, r->frames));
    fprintf(to, "delay        %.0f ms round trip; puppets are seen %.0f ms behind\n", r->round_trip_ms, r->lag_ms);
    fprintf(to, "server tick  mean %.3f ms, p99 %.3f ms\n", r->server_tick_mean_ms, r->server_tick_p99_ms);
    fprintf(to, "each client  %.1f KB/s down, %.1f KB/s up\n", r->down_bytes_per_s / 1e3, r->up_bytes_per_s / 1e3);
    for (size_t i = 0; i < o->type_count; i++)
        fprintf(to, "%17.0f B/s of %s\n", (double)o->types[i].bytes / o->client_seconds, o->types[i].name);
}

// ---- Running ----

static bool is_same_miss(const tr_net_miss *a, const tr_net_miss *b) {
    return strcmp(a->object, b->object) == 0 && strcmp(a->type, b->type) == 0 && strcmp(a->field, b->field) == 0;
}

static void add_miss(outcome *o, tr_net_miss miss) {
    size_t at = 0;
    while (at < o->miss_count && !is_same_miss(&o->misses[at], &miss)) at++;
    if (at == MOST_MISSES) return;
    o->miss_count += at == o->miss_count;
    miss.count += o->misses[at].count;
    for (; at > 0 && o->misses[at - 1].count < miss.count; at--) o->misses[at] = o->misses[at - 1];
    o->misses[at] = miss;
}

static outcome play(tr_netsim *sim, int clients, uint64_t seconds, tr_error *error) {
    for (uint64_t second = 0; second < seconds; second++) {
        if (progress_due()) progress_show("second %" PRIu64 " of %" PRIu64, second + 1, seconds);
        tr_netsim_run(sim, 1);
    }
    progress_end();
    outcome o = {tr_netsim_report_of(sim), .client_seconds = (double)clients * (double)seconds};
    o.type_count = tr_net_traffic_of(tr_netsim_session(sim, 0), o.types, MOST_TYPES);
    for (int client = 1; client <= clients; client++) {
        const tr_net *net = tr_netsim_session(sim, client);
        tr_net_miss misses[MOST_MISSES];
        for (size_t i = 0, count = net ? tr_net_misses_of(net, misses, MOST_MISSES) : 0; i < count; i++)
            add_miss(&o, misses[i]);
    }
    o.converged = tr_netsim_converge(sim, error);
    tr_each_object (tr_netsim_world(sim, 0), obj, .type = TR_TYPE(tr_replicated), .inactive = true) o.replicated++;
    return o;
}

static bool simulate(FILE *to, const project *project, const given *given, tr_error *error) {
    loader l = {.config = project->config,
                .scene = given[SCENE].text ? given[SCENE].text : project->file,
                .set = given[SET].text,
                .hosts = given[HOST].text};
    const tr_rollback_options rollback = project->config->rollback;
    const int seats = rollback.peers ? rollback.peers : project->config->max_players;
    const int usual_clients = seats > 0 && seats <= 4 ? seats - l.hosts : 4;
    const tr_netsim_options wanted = {
        load,
        unload,
        &l,
        .clients = given[CLIENTS].text ? (int)given[CLIENTS].number : usual_clients,
        .profile = given[PROFILE].text ? given[PROFILE].text : "good",
        .seed = given[SEED].number,
        .faults = given[FAULTS].text,
        .server = {.scene = l.shared_name,
                   .host = given[HOST].text,
                   .bytes_per_second = (int)given[BANDWIDTH].number,
                   .rollback = rollback},
    };
    tr_netsim *sim = tr_netsim_create(&wanted, error);
    if (!sim || !check_files(given[RECORD].text, NULL, NULL, error) ||
        !record_match(tr_netsim_session(sim, 0), project, given[RECORD].text, error)) {
        tr_netsim_destroy(sim);
        return false;
    }
    const outcome o = play(sim, wanted.clients, given[SECONDS].text ? given[SECONDS].number : 10, error);
    const bool recorded = tr_net_stop_recording(tr_netsim_session(sim, 0), o.converged ? error : NULL);
    tr_netsim_destroy(sim);
    if (o.replicated == 0 && !rollback.peers)
        tr_log(TR_LOG_WARN,
               "nothing is replicated%s%s: give the objects that clients should get a tr_replicated; "
               "or if this is a menu, name the match with --scene, or load that in on_start when online",
               *l.shared_name ? " in " : "", l.shared_name);
    (given[JSON].text ? print_json : rollback.peers ? print_peers : print_text)(to, &o);
    if (!o.converged)
        return tr_error_set(error, NULL, 0, 0, "with --seed %" PRIu64 ", %s", wanted.seed, error->message);
    return recorded && finish_output(to, error);
}

static int run(const call *call) {
    FILE *to = reserve_standard_output();
    tr_error error;
    project project;
    bool ok = project_open(&project, call->operand, &error) && project_load_code(&project, &error) != TR_CODE_FAILED;
    if (ok && project.config->log_level == TR_LOG_INFO) project.config->log_level = TR_LOG_WARN; // not each join
    if (ok) tr_set_log_level(project.config->log_level);
    ok = ok && simulate(to, &project, call->options, &error);
    if (!ok) tr_error_print(&error);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command netsim_command = {
    .name = "netsim",
    .operand = "GAME",
    .summary = "Test a game's multiplayer on a simulated link",
    .details = "Runs a server and its clients in this process, faster than real time and the same for the same seed.\n"
               "The game's TR_BOT plays each client; with none, actions are pressed at random. At the end the server\n"
               "pauses, and it is a failure unless every client comes to equal it in all that it may see.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
