// The machines of a simulated game take their steps in the order of a shared time. Each has a clock of its own.
#include "net/netsim.h"

#include "net/oversights.h"
#include "net/peer/rollback.h"

#include <stdlib.h>
#include <time.h>

enum { TIMEOUT = 3, SOME_DATE = 1800000000, FRAMES_BETWEEN_SURVEYS = 30 };

// In seconds.
static const double REJOIN_TIME = 0.5, CONVERGE_TIME = 30, CONVERGE_STEP = 0.25, TIME_BETWEEN_FAULTS = 2;
static const double LONGEST_FAULT = 2.5, MOST_DRIFT = 0.02;

static uint64_t after(const tr_netsim *sim, double seconds) {
    return sim->now + (uint64_t)(seconds * 1e9);
}

static uint64_t shared_time(void *sim) {
    return ((const tr_netsim *)sim)->now;
}

static uint64_t own_time(void *context) {
    const tr_machine *machine = context;
    return (uint64_t)((double)machine->sim->now * machine->rate);
}

// Unlike the time of day, it is much the same on a busy machine.
static uint64_t processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// ---- Machines ----

static void stop(tr_netsim *sim, tr_machine *machine) {
    tr_net_close(machine->net);
    if (machine->w && sim->options.unload)
        sim->options.unload(sim->options.context, machine->w);
    else
        tr_world_destroy(machine->w);
    *machine = (tr_machine){sim, .rng = machine->rng, machine->rate, machine->due};
}

static bool start(tr_netsim *sim, tr_machine *machine, tr_error *error) {
    const bool serves = machine == sim->machines.at;
    tr_net_options options = {.key = &sim->key, .clock = &(tr_clock){.now = own_time, .context = machine}};
    if (!(machine->w = sim->options.load(sim->options.context, error))) return false;
    options.rollback = sim->options.server.rollback;
    options.scene = sim->options.server.scene;
    if (serves) {
        options.host = sim->options.server.host;
        options.bytes_per_second = sim->options.server.bytes_per_second;
        options.no_lag_compensation = sim->options.server.no_lag_compensation;
        options.max_clients = sim->options.clients;
        options.max_spectators = sim->options.server.max_spectators;
        options.spectator_delay = sim->options.server.spectator_delay;
        options.highlight_seconds = sim->options.server.highlight_seconds;
        if (!tr_net_check_server_options(machine->w, &options, error)) return false;
    } else {
        options.address = sim->machines.at[0].net->address;
        options.client_id = (uint64_t)(machine - sim->machines.at);
    }
    machine->socket = tr_network_open(sim->network, serves ? NULL : &sim->link);
    const tr_endpoint_desc wire = {
        .socket = machine->socket, .unix_time = SOME_DATE + sim->now / 1000000000, .timeout = TIMEOUT};
    machine->net = (serves ? tr_net_serve_on : tr_net_join_on)(machine->w, &options, wire, error);
    return machine->net != NULL;
}

// ---- Faults ----

void tr_netsim_vanish(tr_netsim *sim, int client, double seconds) {
    tr_machine *machine = &sim->machines.at[client];
    if (machine->net) tr_link_set(machine->socket, &(tr_link_profile){.cut_sending = true, .cut_receiving = true});
    stop(sim, machine);
    machine->due = after(sim, seconds);
}

static void spoil_link(tr_netsim *sim, tr_machine *machine, bool cut, double seconds) {
    tr_link_profile link = sim->link;
    if (cut) {
        const int32_t ways = tr_rng_int(&sim->rng, 1, 3);
        link.cut_sending = ways & 1;
        link.cut_receiving = ways & 2;
    } else {
        link.round_trip_ms += tr_rng_range(&sim->rng, 0, 400);
        link.loss = tr_rng_range(&sim->rng, 0, 0.4f);
        link.burst = tr_rng_range(&sim->rng, 1, 6);
        link.reorder = tr_rng_range(&sim->rng, 0, 0.3f);
        link.duplicate = tr_rng_range(&sim->rng, 0, 0.3f);
    }
    tr_link_set(machine->socket, &link);
    machine->mended = after(sim, seconds);
}

// Any machine may stall, and the server does so more seldom.
static void maybe_fail(tr_netsim *sim, tr_machine *machine) {
    const int number = (int)(machine - sim->machines.at);
    if (!tr_rng_chance(&sim->rng, tr_dt(machine->w) / (float)TIME_BETWEEN_FAULTS / (number ? 1 : 8))) return;
    const double seconds = tr_rng_float(&sim->rng) * LONGEST_FAULT;
    const int32_t kind = number ? tr_rng_int(&sim->rng, 0, 9) : 0;
    if (kind < 2) {
        machine->due = after(sim, seconds);
    } else if (kind < 8) {
        spoil_link(sim, machine, kind < 5, seconds);
    } else if (kind == 8) {
        tr_netsim_vanish(sim, number, seconds);
    } else {
        stop(sim, machine);
        machine->due = after(sim, seconds);
    }
}

// ---- Steps ----

static uint64_t growth(uint64_t now, uint64_t before) {
    return now >= before ? now - before : now;
}

static void count(tr_netsim *sim, tr_machine *client) {
    tr_net_stats own, served;
    if (!tr_net_stats_of(client->net, 0, &own)) return;
    tr_net_stats_of(sim->machines.at[0].net, tr_net_status_of(client->net).player, &served);
    if (sim->reporting) {
        sim->report.frames += own.frames - client->counted.frames;
        sim->report.corrections += own.corrections - client->counted.corrections;
        sim->report.rollbacks += own.rollbacks - client->counted.rollbacks;
        sim->report.starved += growth(served.starved, client->counted_by_server.starved);
        sim->report.up_bytes_per_s += (double)(own.bytes_sent - client->counted.bytes_sent);
        sim->report.down_bytes_per_s += (double)growth(served.bytes_sent, client->counted_by_server.bytes_sent);
    }
    client->counted = own;
    client->counted_by_server = served;
}

static void survey(tr_netsim *sim, tr_net *client) {
    const tr_predictor *predictor = client->rollback ? NULL : tr_net_predictor(client);
    if (!sim->reporting || !predictor || !predictor->frame || predictor->frame % FRAMES_BETWEEN_SURVEYS) return;
    tr_list_unsent(tr_net_source(sim->machines.at[0].net)->realm, &predictor->realm, sim->report.unsent,
                   sizeof sim->report.unsent);
}

static void step(tr_netsim *sim, tr_machine *machine) {
    const bool serves = machine == sim->machines.at;
    if (!machine->net ? !start(sim, machine, &sim->failure) : tr_net_status_of(machine->net).state == TR_NET_ENDED) {
        if (machine->net) tr_error_set(&sim->failure, NULL, 0, 0, "%s", tr_net_status_of(machine->net).reason);
        if (machine->net && machine->net->desynced && !*sim->desync.message) sim->desync = sim->failure;
        stop(sim, machine);
        machine->due = after(sim, REJOIN_TIME);
        return;
    }
    if (machine->mended && (machine->mended <= sim->now || !sim->options.faults)) {
        tr_link_set(machine->socket, &sim->link);
        machine->mended = 0;
    }
    if (!serves || sim->options.server.host) sim->options.bot(machine->w, &machine->rng);
    const uint64_t began = serves ? processor_time() : 0;
    tr_net_tick(machine->net);
    if (serves && sim->reporting) tr_array_push(&sim->tick_ms, (float)(processor_time() - began) / 1e6f);
    if (!serves) count(sim, machine);
    if (machine == sim->machines.at + 1) survey(sim, machine->net);
    machine->due = after(sim, tr_dt(machine->w) / tr_net_pace(machine->net) / machine->rate);
    if (sim->options.faults) maybe_fail(sim, machine);
}

static void run(tr_netsim *sim, double seconds) {
    for (const uint64_t end = after(sim, seconds);;) {
        tr_machine *next = sim->machines.at;
        for (size_t i = 1; i < sim->machines.count; i++)
            if (sim->machines.at[i].due < next->due) next = &sim->machines.at[i];
        sim->now = next->due < end ? next->due : end;
        if (next->due >= end) return;
        step(sim, next);
    }
}

// ---- The simulation ----

tr_netsim *tr_netsim_create(const tr_netsim_options *options, tr_error *error) {
    TR_ASSERT(options && options->load,
              "tr_netsim_create: give the options a `load`, which makes each machine's world");
    tr_link_profile link;
    if (!tr_link_profile_named(&link, options->profile ? options->profile : "clean", error)) return NULL;
    if (options->clients < 0 || options->clients >= TR_MAX_PLAYERS) {
        tr_error_set(error, NULL, 0, 0, "a server has at most %d clients, not %d", TR_MAX_PLAYERS - 1,
                     options->clients);
        return NULL;
    }
    const int peers = options->server.rollback.peers, players = options->clients + options->server.host;
    if (peers > 0 && players > peers) {
        tr_error_set(error, NULL, 0, 0, "the game's rollback is for %d players, not %d", peers, players);
        return NULL;
    }
    tr_netsim *sim = tr_alloc(sizeof *sim);
    *sim = (tr_netsim){*options, link, .key = tr_token_key_make(), .rng = tr_rng_seeded(options->seed)};
    if (!options->bot) sim->options.bot = tr_bot_play;
    sim->network = tr_network_create((tr_clock){.now = shared_time, .context = sim}, options->seed);
    tr_array_resize(&sim->machines, (size_t)options->clients + 1);
    for (tr_machine *machine = sim->machines.at; machine < sim->machines.at + sim->machines.count; machine++) {
        *machine = (tr_machine){sim, .rng = tr_rng_split(&sim->rng), .rate = 1};
        if (options->faults) machine->rate += tr_rng_range(&sim->rng, -1, 1) * MOST_DRIFT;
        if (!start(sim, machine, error)) {
            tr_netsim_destroy(sim);
            return NULL;
        }
        machine->due = after(sim, tr_rng_float(&sim->rng) * tr_dt(machine->w));
    }
    return sim;
}

void tr_netsim_destroy(tr_netsim *sim) {
    if (!sim) return;
    for (size_t i = sim->machines.count; i-- > 0;) stop(sim, &sim->machines.at[i]);
    tr_network_destroy(sim->network);
    tr_array_free(&sim->machines);
    tr_array_free(&sim->tick_ms);
    tr_free(sim);
}

void tr_netsim_run(tr_netsim *sim, double seconds) {
    if (!(seconds > 0)) return;
    sim->reporting = true;
    run(sim, seconds);
    sim->reporting = false;
    sim->report.seconds += seconds;
}

tr_world *tr_netsim_world(const tr_netsim *sim, int machine) {
    return machine >= 0 && (size_t)machine < sim->machines.count ? sim->machines.at[machine].w : NULL;
}

tr_net *tr_netsim_session(const tr_netsim *sim, int machine) {
    return machine >= 0 && (size_t)machine < sim->machines.count ? sim->machines.at[machine].net : NULL;
}

void tr_netsim_add_delay(tr_netsim *sim, int client, float round_trip_ms) {
    if (client < 1 || !tr_netsim_session(sim, client)) return;
    tr_link_profile link = sim->link;
    link.round_trip_ms += tr_max(round_trip_ms, 0);
    tr_link_set(sim->machines.at[client].socket, &link);
}

static bool plays(tr_net *net) {
    if (!net || tr_net_status_of(net).state != TR_NET_PLAYING) return false;
    return net->rollback ? tr_rollback_of(net)->w != NULL : tr_net_predictor(net)->frame > 0;
}

static bool agrees(tr_net *server, tr_net *client, tr_error *error) {
    return server->rollback ? tr_rollback_agrees(tr_rollback_of(server), tr_rollback_of(client), error)
                            : tr_net_agrees(tr_net_source(server), tr_net_predictor(client), error);
}

static bool all_play(const tr_netsim *sim, tr_error *error) {
    for (size_t i = 1; i < sim->machines.count; i++) {
        if (!plays(sim->machines.at[i].net))
            return tr_error_set(error, NULL, 0, 0, "client %zu is not in the game%s%s", i,
                                *sim->failure.message ? ": " : "", sim->failure.message);
    }
    return true;
}

static bool all_agree(const tr_netsim *sim, tr_error *error) {
    if (*sim->desync.message) return tr_error_set(error, NULL, 0, 0, "%s", sim->desync.message);
    if (!all_play(sim, error)) return false;
    for (size_t i = 1; i < sim->machines.count; i++)
        if (!agrees(sim->machines.at[0].net, sim->machines.at[i].net, error)) return false;
    return true;
}

bool tr_netsim_converge(tr_netsim *sim, tr_error *error) {
    sim->options.faults = false;
    for (const uint64_t end = after(sim, CONVERGE_TIME); sim->now < end && !all_play(sim, NULL);)
        run(sim, CONVERGE_STEP);
    tr_net_set_paused(sim->machines.at[0].net, true);
    const uint64_t end = after(sim, CONVERGE_TIME);
    do run(sim, CONVERGE_STEP);
    while (sim->now < end && !*sim->desync.message && !all_agree(sim, NULL));
    return all_agree(sim, error);
}

// ---- The report ----

static int by_size(const void *left, const void *right) {
    const float *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

tr_netsim_report tr_netsim_report_of(const tr_netsim *sim) {
    tr_netsim_report report = sim->report;
    const double clients = sim->options.clients, client_seconds = clients * report.seconds;
    report.down_bytes_per_s = client_seconds > 0 ? report.down_bytes_per_s / client_seconds : 0;
    report.up_bytes_per_s = client_seconds > 0 ? report.up_bytes_per_s / client_seconds : 0;
    for (size_t i = 1; i < sim->machines.count; i++) {
        report.round_trip_ms += sim->machines.at[i].counted.round_trip_ms / clients;
        report.lag_ms += sim->machines.at[i].counted.lag_ms / clients;
        report.buffer += sim->machines.at[i].counted.buffer / clients;
    }
    const size_t ticks = sim->tick_ms.count;
    if (ticks == 0) return report;
    qsort(sim->tick_ms.at, ticks, sizeof *sim->tick_ms.at, by_size); // their order means nothing
    for (size_t i = 0; i < ticks; i++) report.server_tick_mean_ms += sim->tick_ms.at[i] / (double)ticks;
    report.server_tick_p99_ms = sim->tick_ms.at[(ticks * 99 + 99) / 100 - 1];
    return report;
}

void tr_netsim_reset_report(tr_netsim *sim) {
    sim->report = (tr_netsim_report){0};
    sim->tick_ms.count = 0;
}
