// Keys, the loop and the summary of the commands that play online.
#include "cli/online.h"

#include "cli/disk.h"
#include "cli/known.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <troupe/unstable/json.h>
#include <troupe/unstable/net_session.h>

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

const char *const link_profiles[] = {"clean", "good", "poor", "awful", NULL};

bool load_credentials(credentials *held, const char *key, const char *token, tr_net_options *net, tr_error *error) {
    net->key = key ? &held->key : NULL;
    net->token = token ? &held->token : NULL;
    return (!key || tr_token_key_load(key, &held->key, error)) && (!token || tr_token_load(token, &held->token, error));
}

bool record_match(tr_net *net, const project *project, const char *path, tr_error *error) {
    if (!path || !net) return true;
    // A file that cannot grow is an error to report, and no reason to end the match.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    remember_project(project);
    char origin[ORIGIN_SIZE];
    const tr_recorder_options options = {
        .path = path, .game = project->config->id, .origin = origin_of(project, origin)};
    return tr_net_record(net, &options, error);
}

bool finish_match(tr_net *net) {
    tr_error error;
    const bool whole = !net || tr_net_stop_recording(net, &error);
    if (!whole) tr_error_print(&error);
    return whole;
}

bool play_online(tr_app *app, tr_error *error) {
    while (!interrupted() && tr_app_update(app)) continue;
    const tr_error *failure = tr_app_report_of(app).failure;
    if (failure) *error = *failure;
    return !failure;
}

// %f would follow a locale that the game has set.
static void print_thousandths(FILE *to, const char *name, float value) {
    const long long thousandths = llabs((long long)((double)value * 1000));
    fprintf(to, ", \"%s\": %s%lld.%03lld", name, value < 0 ? "-" : "", thousandths / 1000, thousandths % 1000);
}

static void print_connection(FILE *to, int player, const tr_net_stats *stats) {
    fprintf(to, "{\"player\": %d, \"frames\": %" PRIu64 ", \"corrections\": %" PRIu64 ", \"starved\": %" PRIu64, player,
            stats->frames, stats->corrections, stats->starved);
    fprintf(to, ", \"bytes_sent\": %" PRIu64 ", \"bytes_received\": %" PRIu64, stats->bytes_sent,
            stats->bytes_received);
    print_thousandths(to, "round_trip_ms", stats->round_trip_ms);
    print_thousandths(to, "loss", stats->loss);
    print_thousandths(to, "buffer", stats->buffer);
    fputc('}', to);
}

// The names need no escapes.
static void print_drops(FILE *to, const tr_net *net) {
    tr_net_drop drops[32];
    const size_t count = tr_net_drops_of(net, drops, sizeof drops / sizeof *drops);
    fputs(", \"dropped\": {", to);
    for (size_t i = 0; i < count; i++) fprintf(to, "%s\"%s\": %" PRIu64, i ? ", " : "", drops[i].cause, drops[i].count);
    fputc('}', to);
}

static void print_session(FILE *to, const tr_net *net, bool is_client) {
    const tr_net_status status = tr_net_status_of(net);
    fputs(", \"net\": {\"address\": ", to);
    tr_json_print_string(to, status.address);
    fputs(", \"scene\": ", to);
    tr_json_print_string(to, status.scene);
    fputs(", \"connections\": [", to);
    const char *comma = "";
    for (int player = 0; player < (is_client ? 1 : TR_MAX_PLAYERS); player++) {
        tr_net_stats stats;
        if (!tr_net_stats_of(net, player, &stats)) continue;
        fputs(comma, to);
        print_connection(to, is_client ? status.player : player, &stats);
        comma = ", ";
    }
    fputc(']', to);
    print_drops(to, net);
    fputc('}', to);
}

bool print_online_summary(FILE *to, tr_app *app, tr_error *error) {
    begin_summary(to, app);
    if (tr_app_net(app)) print_session(to, tr_app_net(app), tr_app_mode_of(app) == TR_APP_CLIENT);
    return end_summary(to, error);
}

bool find_program(char path[PATH_MAX], const char *name, tr_error *error) {
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", name ? own : path))
        return disk_failed(error, "/proc/self/exe", "tell where troupe is");
    if (!name) return true;
    path_parent(own, own);
    return path_resolve(path, own, name, error);
}
