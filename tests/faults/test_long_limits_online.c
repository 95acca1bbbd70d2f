// The limits of netcode, of match recordings and of a hosting. They have a program of their own, since a session
// describes every type in its process, and the other tries have huge ones.
#include "faults/stated.h"

#include "net/game.h"
#include "net/observers/match_file.h"
#include "net/observers/types.h"
#include "net/predictor.h"
#include "net/server.h"
#include "server/state.h"

enum { WORD = 4, PLENTY = 4000000 }; // bytes, and bytes a second

TR_STRUCT(Cargo, (tr_list(uint32_t), words, .net = true));
TR_COMPONENT(Cargo);
TR_STRUCT(Hoard, (tr_list(uint32_t), words, .net = true));

static size_t wanted, seen;

static tr_world *load_nothing(void *context, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_input_declare(w, "move");
    tr_input_declare(w, "fire");
    return w;
}

static void start_alone(void) {
    start_game(load_nothing, .clients = 1, .bot = rest, .server.bytes_per_second = PLENTY);
}

static tr_server *the_server(void) {
    return (tr_server *)session(0);
}

// With numbers that do not pack.
static void scramble(uint32_t *words, size_t count) {
    tr_rng rng = tr_rng_seeded(1);
    for (size_t i = 0; i < count; i++) words[i] = (uint32_t)tr_rng_int(&rng, INT32_MAX / 2, INT32_MAX);
}

#define fill(w, list, count) scramble(tr_list_resize(w, list, uint32_t, count), count)

// ---- Who plays ----

static bool admit_clients(size_t amount, tr_error *error) {
    begin_game((tr_netsim_options){load_nothing, .clients = (int)limit_figure, .bot = rest});
    tr_netsim_run(sim, 0.3);
    assert_int_equal(tr_net_status_of(session(0)).clients, limit_figure);
    if (amount == limit_figure) return true;
    const tr_net_options options = {.key = &sim->key, .address = session(0)->address, .clock = &session(0)->clock};
    const tr_endpoint_desc wire = {.socket = tr_network_open(sim->network, NULL), .unix_time = 1800000000};
    tr_net *late = tr_net_join_on(load_nothing(NULL, NULL), &options, wire, error);
    for (int i = 0; i < 5; i++, tr_netsim_run(sim, 0.02)) tr_net_tick(late);
    assert_int_equal(tr_net_status_of(session(0)).clients, limit_figure);
    return tr_error_set(error, NULL, 0, 0, "%s", tr_net_status_of(late).reason);
}

static bool seat_spectators(size_t amount, tr_error *error) {
    return tr_netsim_create(&(tr_netsim_options){load_nothing, .clients = 6, .server.max_spectators = (int)amount - 6},
                            error);
}

// ---- Objects ----

static size_t count_on_client(const tr_type *type) {
    size_t count = 0;
    tr_each_object (world(1), o, .type = type) count++;
    return count;
}

// The hero is one.
static bool replicate_objects(size_t amount, tr_error *error) {
    start_alone();
    for (size_t i = 1; i < amount; i++) tr_spawn_with(world(0), NULL, (tr_replicated));
    for (int i = 0; i < 50 && count_on_client(TR_TYPE(tr_replicated)) < limit_figure; i++) tr_netsim_run(sim, 0.1);
    tr_netsim_run(sim, 0.2);
    return held_to(count_on_client(TR_TYPE(tr_replicated)), amount);
}

// The numbers that a list can add to what the server holds for a slot.
static size_t room_in(size_t slot, size_t bytes) {
    return (bytes + WORD - 1) / WORD - the_server()->source.entities.at[slot].open->count;
}

static bool replicate_large_object(size_t amount, tr_error *error) {
    start_alone();
    const tr_obj o = tr_spawn_with(world(0), "ship", (Cargo) (tr_replicated));
    fill(world(0), &tr_mut(world(0), o, Cargo)->words, 1);
    tr_netsim_run(sim, 0.3);
    const size_t count = 1 + room_in(the_server()->source.entities.count - 1, amount);
    fill(world(0), &tr_mut(world(0), o, Cargo)->words, count);
    tr_netsim_run(sim, 0.5);
    const size_t shown = tr_get(world(1), tr_find(world(1), "ship"), Cargo)->words.count;
    assert_true(shown == count || shown == 1);
    return shown == count;
}

static bool replicate_large_singletons(size_t amount, tr_error *error) {
    start_alone();
    fill(world(0), &tr_single(world(0), Hoard)->words, 1);
    tr_netsim_run(sim, 0.3);
    const size_t count = 1 + room_in(0, amount);
    fill(world(0), &tr_single(world(0), Hoard)->words, count);
    tr_netsim_run(sim, 0.5);
    const size_t shown = tr_get_single(world(1), Hoard)->words.count;
    assert_true(shown == count || shown == 1);
    return shown == count;
}

// Several snapshots' worth appear at once. The figure is the whole KiB of the largest.
static bool fill_snapshots(size_t amount, tr_error *error) {
    enum { OBJECTS = 2000 };
    start_alone();
    for (size_t i = 0; i < OBJECTS; i++)
        fill(world(0), &tr_mut(world(0), tr_spawn_with(world(0), NULL, (Cargo) (tr_replicated)), Cargo)->words, 16);
    size_t largest = 0;
    for (int frame = 0; frame < 60; frame++) {
        tr_netsim_run(sim, 1 / 60.0);
        const size_t sent = the_server()->seats[1].peer->last_size, piece = TR_PIECE_SIZE + TR_PACKET_OVERHEAD;
        const size_t size = sent - (sent + piece - 1) / piece * TR_PACKET_OVERHEAD;
        if (size > largest) largest = size;
    }
    assert_int_equal(count_on_client(TR_TYPE(Cargo)), OBJECTS);
    return held_to(largest / 1024 * 1024, amount);
}

// ---- Messages ----

static int sender; // a machine

static void take_cargo(tr_world *w) {
    if (w != world(!sender)) return;
    tr_each_command (tr_input_of(w, sender), Cargo, cargo) seen = cargo->words.count;
}

// Each of the `ones` takes less than a byte.
static bool carries(size_t numbers, size_t ones, bool reliably) {
    tr_world *w = world(sender);
    Cargo cargo = {0};
    uint32_t *words = tr_list_resize(w, &cargo.words, uint32_t, numbers + ones);
    scramble(words, numbers);
    for (size_t i = 0; i < ones; i++) words[numbers + i] = 1;
    (reliably ? tr_net_send_value : tr_net_send_unreliable_value)(w, sender ? TR_SERVER : 1, TR_TYPE(Cargo), &cargo);
    seen = 0;
    each_tick = take_cargo;
    tr_netsim_run(sim, reliably ? 3 : 0.3);
    return seen == numbers + ones;
}

// Its type and the length of its list are two more numbers.
static bool send_reliably(size_t amount, tr_error *error) {
    start_alone();
    sender = *limit_text == 'c';
    return carries((amount + WORD - 1) / WORD - 2, 0, true);
}

static size_t largest_packet;
static void (*send_datagram)(tr_socket *self, const tr_address *to, const void *data, size_t size);

static void measure_packet(tr_socket *self, const tr_address *to, const void *data, size_t size) {
    enum { PREFIX = 1, ACKS = 8 };
    const size_t around = PREFIX + (size_t)(*(const uint8_t *)data >> 4) + ACKS + TR_MAC_SIZE;
    if (size > around + largest_packet) largest_packet = size - around;
    send_datagram(self, to, data, size);
}

// It grows until it is not sent, first by numbers and then by bits.
static bool send_unreliably(size_t amount, tr_error *error) {
    start_alone();
    sender = *limit_text == 'c';
    send_datagram = sim->machines.at[sender].socket->send;
    sim->machines.at[sender].socket->send = measure_packet;
    size_t numbers = 200, ones = 0;
    while (carries(numbers + 1, 0, false)) numbers++;
    while (carries(numbers, ones + 1, false)) ones++;
    return held_to(largest_packet, amount);
}

// ---- Input, cues and time ----

static const char *action_name(size_t index) {
    return index == 0 ? "move" : index == 1 ? "fire" : test_format("a%zu", index);
}

static void count_actions(tr_world *w) {
    if (!tr_has_authority(w)) return;
    seen = 0;
    for (size_t i = 0; i < wanted; i++) seen += tr_held(tr_input_of(w, 1), action_name(i));
}

static bool hold_actions(size_t amount, tr_error *error) {
    start_alone();
    for (size_t i = 0; i < amount; i++) {
        for (int machine = 0; machine <= 1; machine++) tr_input_declare(world(machine), action_name(i));
        tr_input_set(world(1), 0, action_name(i), 1);
    }
    wanted = amount;
    each_tick = count_actions;
    tr_netsim_run(sim, 1);
    return held_to(seen, amount);
}

static void bang_once(tr_world *w) {
    for (; tr_has_authority(w) && wanted > 0; wanted--) tr_emit(w, TR_NO_OBJ, Bang, .number = (int32_t)wanted);
}

static bool emit_cues(size_t amount, tr_error *error) {
    start_alone();
    wanted = amount;
    each_tick = bang_once;
    for (int frame = 0; frame < 30; frame++) {
        size_t count;
        tr_netsim_run(sim, 1 / 60.0);
        tr_cues_take(world(1), &count);
        seen += count;
    }
    return held_to(seen, amount);
}

// The count starts two seconds short. The client's input must still act, and the last frame reach it.
static bool run_frames(size_t amount, tr_error *error) {
    begin_game((tr_netsim_options){load_nothing, .clients = 1, .bot = rest});
    the_server()->frame = (uint32_t)amount - 120;
    tr_netsim_run(sim, 1);
    tr_input_set(world(1), 0, "move", 1);
    while (the_server()->frame < amount) tr_netsim_run(sim, 0.001);
    sim->machines.at[0].due = UINT64_MAX;
    tr_netsim_run(sim, 0.1);
    if (*sim->failure.message) return tr_error_set(error, NULL, 0, 0, "the client is told: %s", sim->failure.message);
    assert_true(tr_world_position(world(0), hero_of(1, 0)).x > 1);
    return tr_net_predictor(session(1))->mirror.newest == amount - 1;
}

// The figure is a rough one, so past it is by a quarter of a second.
static bool play_from_afar(size_t amount, tr_error *error) {
    begin_game((tr_netsim_options){load_nothing, .clients = 1, .bot = rest});
    const size_t frames = amount > limit_figure ? amount + 15 : amount;
    sim->link = (tr_link_profile){.round_trip_ms = (float)frames * 1000 / 60};
    tr_link_set(sim->machines.at[1].socket, &sim->link);
    tr_netsim_run(sim, 30);
    const tr_net_stats before = stats_of(0, 1);
    tr_netsim_run(sim, 5);
    assert_string_equal(sim->failure.message, "");
    return stats_of(0, 1).frames - before.frames >= 299 && stats_of(0, 1).starved == before.starved;
}

// ---- Match recordings ----

static bool discard(void *context, const void *bytes, size_t size) {
    return true;
}

static bool record_ticks(size_t amount, tr_error *error) {
    start_alone();
    const tr_still still = {.dt = 1 / 1000.0f};
    tr_match_writer *writer =
        tr_match_writer_open(&(tr_recorder_options){.write = discard}, &session(0)->schema, error);
    for (size_t i = 0; i < amount; i++) tr_match_writer_add(writer, (tr_reader){.at = (const void *)"", 1}, &still);
    return tr_match_writer_close(writer, &still, error);
}

// The game's name makes up what the types lack. It and the origin each end with a zero.
static bool record_title(size_t amount, tr_error *error) {
    start_alone();
    tr_bytes types = {0};
    tr_schema_describe(&session(0)->schema, &types);
    const tr_recorder_options options = {.path = test_scratch_path("a.match"),
                                         .game = test_format("%*s", (int)(amount - types.count - 2), "")};
    if (!tr_net_record(session(0), &options, error)) return false;
    tr_netsim_run(sim, 0.1);
    return tr_net_stop_recording(session(0), error) && tr_match_recording_open(options.path, error);
}

// ---- A hosting, on loopback ----

static bool host_matches(size_t amount, tr_error *error) {
    const tr_config *config = tr_config_load(test_write_text("game/troupe.json", "{\"tick_rate\": 2}"), error);
    const tr_token_key key = tr_token_key_make();
    const tr_hosting_options options = {.matches = (int)amount,
                                        .threads = 1,
                                        .max_load = 100,
                                        .metrics = "",
                                        .net = {.address = "127.0.0.1:0", .key = &key}};
    tr_set_log_level(TR_LOG_WARN);
    tr_hosting *h = tr_hosting_create(config, &options, error);
    if (!h) return false;
    while (!tr_hosting_status_of(h).ready) assert_true(tr_hosting_update(h));
    bool refused = false;
    tr_mutex_lock(&h->lock);
    for (size_t match = 1; match <= amount + 1; match++) tr_find_room(h, match, &refused);
    tr_mutex_unlock(&h->lock);
    assert_true(refused);
    assert_int_equal(tr_hosting_status_of(h).matches, amount);
    tr_hosting_destroy(h); // which gives each a tick
    return true;
}

static const limit online_limits[] = {
    {"Clients", admit_clients, "the server is full", .seconds = 20, .mebibytes = 1000},
    {"Connections of a server, for players and spectators together", seat_spectators, "spectators", .seconds = 2},
    {"Replicated objects", replicate_objects, "over 65535 objects", .seconds = 30, .mebibytes = 600},
    {"What is sent of one object, or of all singletons", replicate_large_object, "over 16 KiB", .seconds = 2},
    {"What is sent of one object, or of all singletons", replicate_large_singletons, "over 16 KiB", .seconds = 2},
    {"A snapshot", fill_snapshots, .refusal = "", .seconds = 3},
    {"A message", send_reliably, "over 256 KiB", .seconds = 2, .text = "server"},
    {"A message|server, ", send_reliably, "over 32 KiB", .seconds = 2, .text = "client"},
    {"A message|packet of ", send_unreliably, "fit in 1180 bytes", .seconds = 3, .text = "server"},
    {"A message|packet of ", send_unreliably, "fit in 1180 bytes", .seconds = 3, .text = "client"},
    {"Frames of one server", run_frames, "connection: the server has run out of frames", .seconds = 2},
    {"Actions of one client", hold_actions, "can send 60 actions", .seconds = 2},
    {"Cues to one client", emit_cues, .refusal = "", .seconds = 2},
    {"Round trip", play_from_afar, .refusal = "", .seconds = 5},
    {"A match recording's file|GiB, ", record_ticks, "33554432 ticks", .seconds = 10},
    {"A match recording's file|and ", record_title, "over 4 MiB", .seconds = 2},
    {"Matches of one server", host_matches, "from 1 to 1024 matches", .seconds = 30, .mebibytes = 3000},
    {0},
};

static void the_limits_of_online_play_are_where_the_manual_says(void **state) {
    try_limits(online_limits, true);
}

TEST_MAIN(TEST(the_limits_of_online_play_are_where_the_manual_says))
