// troupe-load: fills a server's matches with scripted clients over UDP on loopback, and reports what that costs it.
#include "app/bindings.h"
#include "app/pacer.h"
#include "base/clock.h"
#include "cli/online.h"
#include "net/transport/tokens.h"
#include "server/extra.h"
#include "server/load/child.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { MATCHES, PLAYERS, UP_TO, STEP, WARM_UP, SECONDS, THREADS, MAX_LOAD, SET, PRESS, OPTION_COUNT };
enum { SLICES = 4, JOINING_SECONDS = 60, MOST_ACTIONS = 60 };

static const double MOST_LATE = 0.01; // of ticks

static const option options[OPTION_COUNT] = {
    [MATCHES] = {"--matches", "N", .help = "Start with N matches (default: 20)", 1, TR_MAX_MATCHES},
    [PLAYERS] = {"--players", "N", .help = "Of N clients each (default: 12)", 1, 255},
    [UP_TO] = {"--up-to", "N", .help = "Then add matches until the server gives way, or has N", 1, TR_MAX_MATCHES},
    [STEP] = {"--step", "N", .help = "N at a time (default: 4)", 1, TR_MAX_MATCHES},
    [WARM_UP] = {"--warm-up", "SECONDS", .help = "Let new matches play so long unmeasured (default: 3)", .max = 600},
    [SECONDS] = {"--seconds", "SECONDS", .help = "Measure each load for so long (default: 10)", 1, 3600},
    [THREADS] = {"--threads", "N", .help = "As for troupe serve (default: 1)", 1, TR_CONFIG_MAX_THREADS},
    [MAX_LOAD] = {"--max-load", "PERCENT", .help = "As for troupe serve", 1, 100},
    [SET] = SET_OPTION,
    [PRESS] = {"--press", "ACTION", .help = "Press only this, and others given so (default: all)", .repeats = true},
};

typedef struct crowd {
    const tr_config *config;
    const char *actions[MOST_ACTIONS + 1];
    child server;
    tr_token_key key;
    TR_ARRAY(tr_net *) clients;
    int matches, players;
    uint64_t next_slice, slices;
} crowd;

static int number_or(const given *given, int otherwise) {
    return given->text ? (int)given->number : otherwise;
}

// ---- The clients ----

// They take turns within a tick, as those of different machines would.
static void play_for(crowd *c, double seconds) {
    const uint64_t end = tr_clock_now() + (uint64_t)(seconds * (double)TR_SECOND);
    for (uint64_t now; (now = tr_clock_now()) < end; c->slices++) {
        if (now < c->next_slice) tr_clock_sleep(c->next_slice - now);
        if (now > c->next_slice + TR_SECOND / 10) c->next_slice = now;
        c->next_slice += (uint64_t)((double)TR_SECOND / c->config->tick_rate / (double)SLICES);
        for (size_t i = c->slices % SLICES; i < c->clients.count; i += SLICES) tr_net_tick(c->clients.at[i]);
    }
}

static size_t clients_that_are(const crowd *c, tr_net_state state) {
    size_t count = 0;
    for (size_t i = 0; i < c->clients.count; i++) count += tr_net_status_of(c->clients.at[i]).state == state;
    return count;
}

// Leaves `error` with the reason if it is turned away.
static bool add_match(crowd *c, tr_error *error) {
    const size_t first = c->clients.count;
    const tr_token_options desc = {&c->key, (const char *[]){c->server.address}, 1, .timeout = JOINING_SECONDS,
                                   .match = (uint64_t)c->matches + 1};
    bool ok = true;
    for (int i = 0; ok && i < c->players; i++) {
        tr_token token;
        const tr_net_options net = {.token = &token, .build = "load"};
        tr_net *client =
            tr_token_make(&desc, &token, error) ? extra_join(&net, c->actions, c->clients.count, error) : NULL;
        if ((ok = client != NULL)) tr_array_push(&c->clients, client);
    }
    while (ok && clients_that_are(c, TR_NET_CONNECTING) > 0) play_for(c, 0.02);
    for (size_t i = first; ok && i < c->clients.count; i++) {
        const tr_net_status status = tr_net_status_of(c->clients.at[i]);
        ok = status.state == TR_NET_PLAYING || tr_error_set(error, NULL, 0, 0, "%s", status.reason);
    }
    while (!ok && c->clients.count > first) tr_net_close(tr_array_pop(&c->clients));
    c->matches += ok;
    return ok;
}

// ---- Measuring ----

typedef struct sample {
    tr_text page;
    double time, own_time;
    TR_ARRAY(uint64_t) snapshots; // by client
} sample;

static sample take_sample(const crowd *c) {
    sample s = {0};
    child_scrape(&c->server, &s.page);
    s.time = (double)tr_clock_now() / (double)TR_SECOND;
    s.own_time = (double)clock() / CLOCKS_PER_SEC;
    for (size_t i = 0; i < c->clients.count; i++) {
        tr_net_stats stats;
        tr_array_push(&s.snapshots, tr_net_stats_of(c->clients.at[i], 0, &stats) ? stats.frames : 0);
    }
    return s;
}

typedef struct verdict {
    bool served;  // every client had snapshots, and is still there
    bool on_time; // and so were the ticks
} verdict;

#define GAIN(name) (series(&b->page, name) - series(&a->page, name))

static verdict report(const crowd *c, const sample *a, const sample *b) {
    const double time = b->time - a->time, clients = (double)c->clients.count,
                 ticks = GAIN("troupe_tick_seconds_count");
    const double skipped = GAIN("troupe_skipped_ticks_total"),
                 late = (GAIN("troupe_late_ticks_total") + skipped) / (ticks + skipped);
    double fewest = 1e9;
    for (size_t i = 0; i < c->clients.count; i++) {
        const double had = (double)b->snapshots.at[i] - (double)a->snapshots.at[i];
        if (had < fewest) fewest = had;
    }
    printf("%7d %7.0f %7.2f %6.2f %7.2f %6.2f %6.2f %7.1f %6.2f %7.0f %7.1f %6.1f %8.2f\n", c->matches, clients,
           1000 * GAIN("troupe_tick_seconds_sum") / ticks,
           1000 * quantile(&a->page, &b->page, "troupe_tick_seconds", 0.99),
           1000 * GAIN("troupe_tick_cpu_seconds_sum") / ticks,
           1000 * quantile(&a->page, &b->page, "troupe_tick_cpu_seconds", 0.99), 100 * late, fewest / time,
           GAIN("process_cpu_seconds_total") / time, series(&b->page, "process_resident_memory_bytes") / 1e6,
           GAIN("troupe_sent_bytes_total") / time / clients / 1000,
           GAIN("troupe_received_bytes_total") / time / clients / 1000, (b->own_time - a->own_time) / time);
    fflush(stdout);
    return (verdict){fewest > 0 && ticks > 0 && series(&b->page, "troupe_players") == clients, late <= MOST_LATE};
}

static verdict measure(crowd *c, const given *given) {
    play_for(c, number_or(&given[WARM_UP], 3));
    sample samples[2] = {take_sample(c)};
    play_for(c, number_or(&given[SECONDS], 10));
    samples[1] = take_sample(c);
    const verdict found = report(c, &samples[0], &samples[1]);
    for (size_t i = 0; i < 2; i++) {
        tr_text_free(&samples[i].page);
        tr_array_free(&samples[i].snapshots);
    }
    return found;
}

// Gives whether the first load was let in, and every client was served to the end.
static bool load(crowd *c, const given *given) {
    const int first = number_or(&given[MATCHES], 20), last = number_or(&given[UP_TO], first);
    puts("                 tick, ms    its CPU, ms    late  fewest  ---- server ----  KB/s a client  clients'\n"
         "matches clients    mean    p99    mean    p99      % snaps/s  cores      MB    down     up    cores");
    for (int wanted = first;; wanted += number_or(&given[STEP], 4)) {
        if (wanted > last && wanted > first) wanted = last;
        tr_error error;
        while (c->matches < wanted && add_match(c, &error)) continue;
        const verdict found = c->matches ? measure(c, given) : (verdict){0};
        if (c->matches < wanted) printf("Match %d was refused: %s.\n", c->matches + 1, error.message);
        if (!found.on_time) printf("At %d matches over 1%% of the ticks were late.\n", c->matches);
        if (!found.served) puts("Some clients were not served.");
        if (!found.served || !found.on_time || c->matches < wanted || wanted >= last)
            return found.served && c->matches >= first;
    }
}

// ---- Starting ----

static bool start_server(crowd *c, const call *call, tr_error *error) {
    const given *given = call->options;
    char program[PATH_MAX], rooms[16], players[16];
    if (!find_program(program, "troupe-server", error)) return false;
    const int first = number_or(&given[MATCHES], 20), last = number_or(&given[UP_TO], first);
    snprintf(rooms, sizeof rooms, "%d", last > first ? last : first);
    snprintf(players, sizeof players, "%d", c->players);
    // clang-format off
    const char *words[] = {
        program, "--listen", "127.0.0.1:0", "--build", "load", "--log", "warn", "--log-format", "text",
        "--matches", rooms, "--max-clients", players,
        "--threads", given[THREADS].text ? given[THREADS].text : "1",
        "--max-load", given[MAX_LOAD].text ? given[MAX_LOAD].text : "80",
        call->operand, given[SET].text ? "--set" : NULL, given[SET].text, NULL,
    };
    // clang-format on
    tr_address address;
    if (!child_start(&c->server, words)) return tr_error_set(error, NULL, 0, 0, "the server did not start");
    return tr_address_parse(&address, c->server.address, 0, error) && tr_local_key_find(&c->key, &address, error);
}

static void choose_actions(crowd *c, const call *call) {
    const tr_bindings *bindings = c->config->bindings;
    const size_t count = call->repeated_count ? call->repeated_count : bindings->actions.count;
    for (size_t i = 0; i < count && i < MOST_ACTIONS; i++)
        c->actions[i] = call->repeated_count ? call->repeated[i] : tr_name_text(bindings->actions.at[i].name);
}

static int run(const call *call) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    tr_error error;
    project project;
    crowd c = {.players = number_or(&call->options[PLAYERS], 12)};
    const bool started = project_open_game(&project, call->operand, &error) && start_server(&c, call, &error);
    c.config = project.config;
    if (started) choose_actions(&c, call);
    if (!started) tr_error_print(&error);
    const bool served = started && load(&c, call->options);
    while (c.clients.count) tr_net_close(tr_array_pop(&c.clients));
    tr_array_free(&c.clients);
    const bool ended = child_end(&c.server);
    project_close(&project);
    return served && ended ? STATUS_FINE : STATUS_BAD_DATA;
}

int main(int argc, char **argv) {
    static const command load_command = {
        .name = "troupe-load",
        .operand = "GAME",
        .details =
            "Starts the troupe-server that lies beside it on loopback, fills its matches with clients that press\n"
            "the game's actions at random, and prints a line of figures for each load.",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
        .is_program = true,
    };
    return argc < 1 ? STATUS_WRONG_CALL : command_main(&load_command, argv + 1);
}
