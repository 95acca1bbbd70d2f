// What is said over a connection that is authentic, as heard by a server, a client, a spectator, or either kind of
// peer. The first byte chooses which, and each later piece is an event of the transport or a tick. The seeds are what
// real sessions heard on a network in memory.
#include "harness/studio.h"

#include "../net/game.h"
#include "world/value.h"

enum { SERVER, CLIENT, SPECTATOR, HOST, GUEST, ROLES };
enum { SLOTS = 3, MOST_TICKS = 48, SEED_TICKS = 30, DATE = 1800000000, TICK_TIME = 16666667 };

// A piece's first byte has its kind, and above that its slot.
enum { TICK = TR_WIRE_PACKET + 1, USUAL_HELLO, KINDS = 8 };

typedef struct machine {
    int role;
    tr_world *w, *highlight;
    tr_net *net;
    int steps;
    tr_bytes heard;
} machine;

static const tr_token_key key = {{1}};
static uint64_t time_now;
static tr_bytes hellos[ROLES]; // which list every type, and would take most of the fuzzer's attention

// ---- In place of the transport ----

static machine *running;

static struct {
    bool in_force;
    tr_reader input;
    bool connected[SLOTS], dismissed[SLOTS];
    uint64_t number;
    uint8_t *data; // of just the event's size, so that a read past it is noticed
} fake;

static bool is_serving(int role) {
    return role == SERVER || role == HOST;
}

static void note_event(const tr_wire_event *event) {
    const bool is_hello = event->kind == TR_WIRE_MESSAGE && is_serving(running->role) && event->data[0] == TR_SAY_HELLO;
    if (is_hello && event->slot == 0 && !hellos[running->role].count)
        tr_bytes_add(&hellos[running->role], event->data, event->size);
    const bool is_usual = is_hello && event->size == hellos[running->role].count;
    if (event->kind == TR_WIRE_ACKED) return;
    fuzz_add_piece(&running->heard, &(uint8_t){(uint8_t)(event->slot * KINDS + (is_usual ? USUAL_HELLO : event->kind))},
                   1);
    if (event->kind >= TR_WIRE_MESSAGE && !is_usual) tr_bytes_add(&running->heard, event->data, event->size);
}

// Gives false for what the transport never would.
static bool make_event(uint8_t first, tr_reader piece, tr_wire_event *event) {
    static const uint8_t user_data[TR_TOKEN_USER_DATA_SIZE];
    const uint32_t slot = is_serving(running->role) ? first / KINDS % SLOTS : 0;
    const tr_wire_event_kind kind = first % KINDS < TICK ? first % KINDS : TR_WIRE_MESSAGE;
    if (fake.connected[slot] == (kind == TR_WIRE_CONNECTED)) return false;
    if (kind == TR_WIRE_PACKET && (piece.left == 0 || piece.left > TR_WIRE_MAX_PACKET)) return false;
    fake.connected[slot] = kind != TR_WIRE_DISCONNECTED;
    if (first % KINDS == USUAL_HELLO) piece = (tr_reader){hellos[running->role].at, hellos[running->role].count, false};
    *event = (tr_wire_event){kind, slot, user_data, .number = ++fake.number, .client_id = 1 + slot, .reason = "gone"};
    if (kind < TR_WIRE_MESSAGE) return true;
    event->size = piece.left;
    event->data = fake.data = tr_realloc(fake.data, piece.left);
    tr_read_bytes(&piece, fake.data, piece.left);
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier)

bool __real_tr_endpoint_poll(tr_endpoint *endpoint, tr_wire_event *event);
void __real_tr_endpoint_disconnect(tr_endpoint *endpoint, uint32_t slot, tr_goodbye goodbye, const char *detail);

bool __wrap_tr_endpoint_poll(tr_endpoint *endpoint, tr_wire_event *event) {
    if (!fake.in_force) {
        const bool heard = __real_tr_endpoint_poll(endpoint, event);
        if (heard) note_event(event);
        return heard;
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        const bool dismissed = fake.dismissed[slot];
        fake.dismissed[slot] = false;
        if (dismissed && make_event((uint8_t)(slot * KINDS + TR_WIRE_DISCONNECTED), (tr_reader){0}, event)) return true;
    }
    for (tr_reader piece; fuzz_next_piece(&fake.input, &piece);) {
        const uint8_t first = fuzz_byte(&piece);
        if (first % KINDS == TICK) break;
        if (make_event(first, piece, event)) return true;
    }
    return false;
}

void __wrap_tr_endpoint_disconnect(tr_endpoint *endpoint, uint32_t slot, tr_goodbye goodbye, const char *detail) {
    if (fake.in_force && slot < SLOTS) fake.dismissed[slot] = true;
    __real_tr_endpoint_disconnect(endpoint, slot, goodbye, detail);
}

// NOLINTEND(bugprone-reserved-identifier)

// ---- Machines ----

static uint64_t now(void *context) {
    return time_now;
}

static const tr_clock ticking = {.now = now};

static tr_world *load(void) {
    tr_world *w = load_level(NULL, NULL);
    tr_world_set_assets(w, studio.assets);
    return w;
}

static void start(machine *m, int role, tr_network *network, const char *address, uint64_t id) {
    *m = (machine){role, .w = load()};
    tr_net_options options = {address, .key = &key, .clock = &ticking, .client_id = id};
    if (role == SERVER) options.max_clients = 2, options.max_spectators = 1, options.highlight_seconds = 1;
    if (role == SPECTATOR) options.spectate = TR_SPECTATE_ALL;
    if (role >= HOST) options.rollback.peers = 3, options.host = role == HOST;
    const tr_endpoint_desc wire = {.socket = tr_network_open(network, NULL), .unix_time = DATE};
    tr_error error = {0};
    m->net = (is_serving(role) ? tr_net_serve_on : tr_net_join_on)(m->w, &options, wire, &error);
    fuzz_expect(m->net, &error);
}

static void finish(machine *m) {
    tr_net_close(m->net);
    tr_world_destroy(m->w);
    tr_world_destroy(m->highlight);
}

static void replace_world(tr_world **w, tr_world *fresh) {
    tr_world_destroy(*w);
    *w = fresh;
}

// Says one of everything that it can, in turn.
static void act(machine *m) {
    const int turn = m->steps++ % 8;
    if (m->role == SERVER) {
        for (tr_net_asked asked; tr_net_take_request(m->net, &asked);)
            assert_int_equal(tr_utf8_valid_length(asked.text, strlen(asked.text)), strlen(asked.text));
    } else if (m->role == SPECTATOR) {
        if (turn == 7) tr_net_spectate(m->net, TR_SPECTATE_PLAYER, 1);
    } else {
        tr_input_set(m->w, 0, "move", turn < 5 ? 1 : -0.5f);
        tr_input_set(m->w, 0, "fire", turn == 2);
        Order order = {.amount = 3, .target = tr_find(m->w, "chest")};
        if (turn == 4 && m->role == CLIENT) tr_list_resize(m->w, &order.bulk, int32_t, 100);
        if (turn == 1 || turn == 4) tr_input_send_value(m->w, 0, TR_TYPE(Order), &order);
        tr_value_release(m->w, TR_TYPE(Order), &order);
        if (turn == 5 && m->role == CLIENT) tr_net_send_unreliable(m->w, 0, News, .number = 1);
        if (turn == 6) tr_net_request(m->net, "ready");
    }
}

// As an app would.
static void step(machine *m) {
    running = m;
    act(m);
    tr_net_tick(m->net);
    tr_cues_take(m->w, &(size_t){0});
    const tr_net_status status = tr_net_status_of(m->net);
    if (status.state == TR_NET_LOADING || tr_net_highlight(m->net) == TR_HIGHLIGHT_READY) {
        tr_world *fresh = load();
        if (status.state == TR_NET_LOADING)
            tr_net_set_world(m->net, fresh, status.scene);
        else
            tr_net_play_highlight(m->net, fresh);
        replace_world(status.state == TR_NET_LOADING ? &m->w : &m->highlight, fresh);
    }
}

// Whatever a client says, the game gets input that is within its ranges.
static void check_input(tr_world *w) {
    for (int player = 0; is_serving(running->role) && player <= SLOTS; player++) {
        const tr_input *input = tr_input_of(w, player);
        assert_true(fabsf(tr_axis(input, "move")) <= 1);
        assert_true(isfinite(tr_pointer(input).x) && isfinite(tr_view_angles(input).y));
        tr_each_command (input, Order, order)
            assert_true(order->amount >= 0 && order->amount <= 10 && isfinite(order->power));
    }
}

static bool run(tr_reader input) {
    tr_reader first;
    fuzz_next_piece(&input, &first);
    memset(&fake, 0, sizeof fake);
    fake.in_force = true;
    fake.input = input;
    time_now = 0;
    each_tick = check_input;
    studio_open();
    tr_network *network = tr_network_create(ticking, 0);
    machine m;
    start(&m, fuzz_byte(&first) % ROLES, network, "127.0.0.1:1", 1);
    for (int i = 0; i < MOST_TICKS && fake.input.left; i++, time_now += TICK_TIME) step(&m);

    tr_net_stats stats;
    const bool taken = tr_net_stats_of(m.net, 1, &stats) && stats.refused == 0 && tr_find(m.w, "hero").index;
    studio_play(m.w, 0);
    tr_world *other = load();
    if (input.left % 4 == 0) fuzz_check_saving(m.w, other);
    tr_world_destroy(other);
    finish(&m);
    tr_network_destroy(network);
    tr_free(fake.data);
    studio_close();
    return taken;
}

// ---- Seeds ----

static void stage_kill_cam(tr_world *w) {
    stir(w);
    if (tr_has_authority(w) && tr_tick_count(w) == 14) tr_show_highlight(w, &(tr_highlight){1, 2, .before = 0.05f});
}

// A server can send any of the engine's components that has a replicated field.
static size_t next_type;

static void stage_engine(tr_world *w) {
    if (!tr_has_authority(w) || tr_tick_count(w) != 9) return;
    for (int added = 0; added < 4 && next_type < tr_type_count(); next_type++) {
        const tr_type *type = tr_type_at(next_type);
        bool is_sent = false;
        for (size_t i = 0; i < type->field_count; i++) is_sent |= type->fields[i].net;
        if (!type->component || !is_sent || !tr_text_starts_with(type->c_name, "tr_")) continue;
        const tr_obj o = tr_spawn_with(w, NULL, (tr_transform) (tr_replicated, .predicted = true, .owner = 1));
        if (!tr_component_get(w, o, type)) tr_component_add(w, o, type, type->defaults);
        if (type == TR_TYPE(tr_statescript)) tr_mut(w, o, tr_statescript)->script.path = tr_intern("states.states");
        added++;
    }
}

// What the machines from `first_seeded` to `last_seeded` hear is a seed each.
static void seed_with_game(const int *roles, size_t count, size_t first_seeded, size_t last_seeded) {
    machine machines[4];
    tr_network *network = tr_network_create(ticking, 0);
    time_now = 0;
    for (size_t i = 0; i < count; i++) {
        start(&machines[i], roles[i], network, i ? machines[0].net->address : NULL, i ? i : 1);
        tr_bytes_add(&machines[i].heard, &(uint8_t){(uint8_t)roles[i]}, 1);
    }
    for (int tick = 0; tick < SEED_TICKS; tick++, time_now += TICK_TIME) {
        for (size_t i = 0; i < count; i++) {
            step(&machines[i]);
            fuzz_add_piece(&machines[i].heard, &(uint8_t){TICK}, 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        finish(&machines[i]);
        if (i >= first_seeded && i <= last_seeded) fuzz_seed_bytes(&machines[i].heard);
        tr_array_free(&machines[i].heard);
    }
    tr_network_destroy(network);
}

static void prepare(void) {
    fuzz_put_files("tests/fuzz/seeds/states.states");
    studio_open();
    each_tick = stage_kill_cam;
    seed_with_game((const int[]){SERVER, CLIENT, CLIENT}, 3, 0, 1);
    seed_with_game((const int[]){SERVER, CLIENT, SPECTATOR}, 3, 0, 2);
    each_tick = NULL;
    seed_with_game((const int[]){HOST, GUEST, GUEST}, 3, 0, 1);
    each_tick = stage_engine;
    while (next_type < tr_type_count()) seed_with_game((const int[]){SERVER, CLIENT}, 2, 1, 1);
    studio_close();
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
