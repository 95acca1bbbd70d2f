// The limits of the transport, and of a server's door and metrics.
#include "faults/stated.h"

#include "net/transport/native.h"
#include "net/wire_rig.h"
#include "server/porch.h"
#include "server/state.h"

enum { MESSAGE_HEAD = 3 };

// ---- The transport ----

static peer *connect_one(void) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
    rig_run(200);
    return client;
}

static bool connect_many(size_t amount, tr_error *error) {
    rig.network = tr_network_create(rig_clock, 1);
    rig.key = tr_token_key_make();
    tr_endpoint_desc desc = {rig_clock, DATE, .socket = tr_network_open(rig.network, NULL), .key = &rig.key,
                             .slots = (uint32_t)amount};
    if (!(server->endpoint = tr_endpoint_listen(&desc, error))) return false;
    rig.peer_count = 1;
    desc.address = server_text();
    for (size_t i = 0; i < amount; i++) {
        desc.socket = tr_network_open(rig.network, NULL);
        peer client = {.endpoint = tr_endpoint_connect(&desc, error)};
        for (int step = 0; step < 3; step++, peer_poll(server), peer_poll(&client)) tr_endpoint_flush(client.endpoint);
        assert_int_equal(client.events[TR_WIRE_CONNECTED], 1);
    }
    return server->events[TR_WIRE_CONNECTED] == (int)amount && !server->events[TR_WIRE_DISCONNECTED];
}

static bool seal_payload(size_t amount, tr_error *error) {
    const tr_token_key key = tr_token_key_make();
    tr_packet packet = {TR_PACKET_PAYLOAD, 1, calloc(amount, 1), amount};
    tr_datagram datagram;
    datagram.size = tr_packet_seal(datagram.bytes, &packet, 1, &key);
    return tr_packet_peek(&packet, &datagram, true) == TR_KEEP &&
           tr_packet_open(&packet, &datagram, 1, &key, &(tr_replay_window){0}) == TR_KEEP && packet.size == amount;
}

static bool send_message(peer *from, const peer *to, size_t size) {
    if (!tr_endpoint_send_message(from->endpoint, 0, calloc(size, 1), size)) return false;
    rig_await(to, TR_WIRE_MESSAGE, 20000);
    return to->last.size == size;
}

static bool send_down(size_t amount, tr_error *error) {
    return send_message(server, connect_one(), amount);
}

static bool send_up(size_t amount, tr_error *error) {
    return send_message(connect_one(), server, amount);
}

static bool pile_up_messages(size_t amount, tr_error *error) {
    const peer *client = connect_one();
    const size_t first = TR_WIRE_MAX_SERVER_MESSAGE;
    const void *bytes = calloc(first, 1);
    assert_true(tr_endpoint_send_message(server->endpoint, 0, bytes, first));
    const bool sent = tr_endpoint_send_message(server->endpoint, 0, bytes, amount - first - MESSAGE_HEAD);
    rig_run(50);
    return sent ? !client->events[TR_WIRE_DISCONNECTED] : tr_error_set(error, NULL, 0, 0, "%s", client->reason);
}

// Once the first burst is over.
static bool send_for_a_second(size_t amount, tr_error *error) {
    connect_one();
    tr_endpoint_send_message(server->endpoint, 0, calloc(1 << 20, 1), 1 << 20);
    rig_run(110);
    const uint64_t before = tr_endpoint_stats(server->endpoint, 0).packets_sent;
    rig_run(1000);
    return held_to(tr_endpoint_stats(server->endpoint, 0).packets_sent - before, amount);
}

// The server hears no ack until the client has read all that was sent.
static bool send_unacknowledged(size_t amount, tr_error *error) {
    peer *client = connect_one();
    const size_t size = amount * TR_WIRE_MAX_PACKET - MESSAGE_HEAD;
    tr_endpoint_send_message(server->endpoint, 0, calloc(size, 1), size);
    client->stalled = true;
    rig_run(1000);
    peer_poll(client);
    const bool has_come = client->events[TR_WIRE_MESSAGE];
    client->stalled = false;
    rig_await(client, TR_WIRE_MESSAGE, 5000);
    return has_come;
}

static void send_packets(const peer *client, size_t count) {
    while (count-- > 0) tr_endpoint_send_packet(client->endpoint, 0, "x", 1);
    rig_run(10);
}

static bool send_at_once(size_t amount, tr_error *error) {
    peer *client = connect_one();
    client->stalled = true;
    rig_run(100);
    send_packets(client, amount);
    assert_dropped(server, TR_DROP_TOO_FAST, amount - limit_figure);
    return held_to((size_t)server->events[TR_WIRE_PACKET], amount);
}

// For three seconds, after a burst that has used up the rest of the allowance.
static bool send_steadily(size_t amount, tr_error *error) {
    peer *client = connect_one();
    client->stalled = true;
    send_packets(client, 300);
    const uint64_t before = tr_endpoint_dropped(server->endpoint, TR_DROP_TOO_FAST);
    assert_true(before > 0);
    for (size_t step = 0; step < 300; step++) send_packets(client, amount * (step + 1) / 100 - amount * step / 100);
    return tr_endpoint_dropped(server->endpoint, TR_DROP_TOO_FAST) == before;
}

static bool reads_at_once(uint32_t slots, size_t count) {
    rig_open(slots, 1);
    tr_socket *stranger = tr_network_open(rig.network, NULL);
    for (size_t i = 0; i < count; i++) stranger->send(stranger, tr_endpoint_address(server->endpoint), "\1", 1);
    rig_run(10);
    const bool has_all = tr_endpoint_dropped(server->endpoint, TR_DROP_MALFORMED) == count;
    rig_run(10);
    assert_dropped(server, TR_DROP_MALFORMED, count);
    return has_all;
}

static bool read_datagrams(size_t amount, tr_error *error) {
    return reads_at_once(1, amount + 16);
}

static bool read_for_slots(size_t amount, tr_error *error) {
    return reads_at_once(3, 1024 + 2 * limit_figure + amount);
}

static void show_token(tr_socket *from, tr_token token) {
    tr_token_public contents;
    uint8_t request[TR_REQUEST_SIZE];
    assert_true(tr_token_read(&contents, &token, NULL));
    tr_request_write(request, &contents.sealed);
    from->send(from, tr_endpoint_address(server->endpoint), request, sizeof request);
    peer_poll(server);
}

// The first of them then comes from another address.
static bool remember_tokens(size_t amount, tr_error *error) {
    rig_open(1, 1);
    tr_socket *owner = tr_network_open(rig.network, NULL);
    const tr_token first = rig_token((tr_token_options){0});
    for (size_t i = 0; i < amount; i++) show_token(owner, i ? rig_token((tr_token_options){0}) : first);
    show_token(tr_network_open(rig.network, NULL), first);
    return tr_endpoint_dropped(server->endpoint, TR_DROP_TOKEN_REUSED) == 1;
}

// ---- The door ----

static bool remember_at_the_door(size_t amount, tr_error *error) {
    porch_open();
    const tr_datagram first = porch_request(1);
    for (size_t i = 0; i < amount; i++) porch_knock(1, i ? porch_request(1) : first, 1);
    porch_knock(2, first, 1);
    return porch.door.dropped[TR_DROP_TOKEN_REUSED] == 1;
}

// They are noted as an end under Agones notes them, without having been played.
static bool remember_matches(size_t amount, tr_error *error) {
    tr_hosting hosting = {.options.matches = 1, .rooms = &(tr_room){0}};
    for (size_t match = 1; match <= amount; match++) tr_recent_add(&hosting.past_matches, match, 0);
    bool refused = false;
    tr_find_room(&hosting, 1, &refused);
    return refused;
}

// Gives how many of one caller's get through, after so many of the others'.
static size_t queue_behind(size_t others, size_t own) {
    enum { CALLERS = 9 };
    porch_open();
    for (uint16_t caller = 0; caller < (uint16_t)CALLERS; caller++) porch_knock(caller, porch_request(1), 1);
    porch_read(1, 0);
    for (size_t i = 0; i < others; i++) porch_knock((uint16_t)(1 + i % (CALLERS - 1)), porch_payload(20), 1);
    porch_knock(0, porch_payload(20), own);
    const size_t count = porch_read(1, 0);
    assert_int_equal(porch.door.dropped[TR_DROP_TOO_FAST], own - count);
    return count;
}

static bool queue_alone(size_t amount, tr_error *error) {
    return held_to(queue_behind(0, amount), amount);
}

static bool queue_in_a_crowd(size_t amount, tr_error *error) {
    return held_to(queue_behind(1024, amount), amount);
}

static bool crowd_a_match(size_t amount, tr_error *error) {
    return queue_behind(amount - 17, 17) == 17;
}

// ---- Metrics, on loopback ----

static tr_http_server http;

static int give_page(void *context, const char *path, tr_text *body) {
    return 200;
}

static int visit(void) {
    tr_native_address native;
    const socklen_t length = tr_to_native(&native, &http.address, http.address.family);
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(connection, &native.any, length), 0);
    tr_http_serve(&http, 1000, give_page, NULL);
    return connection;
}

// The first of the visitors asks, once all have come.
static bool ask(size_t visitors, size_t size, tr_error *error) {
    assert_true(tr_http_listen(&http, &(tr_address){TR_ADDRESS_IPV4, .host = {127, 0, 0, 1}}, error));
    const int first = visit();
    for (size_t i = 1; i < visitors; i++) visit();
    const char *request = test_format("GET /%*s\r\n\r\n", (int)(size - strlen("GET /\r\n\r\n")), "");
    assert_int_equal(send(first, request, size, MSG_NOSIGNAL), size);
    char answer[64] = "closed";
    for (int turn = 0; turn < 1000 && recv(first, answer, sizeof answer - 1, MSG_DONTWAIT) < 0; turn++)
        tr_http_serve(&http, 10, give_page, NULL);
    return strstr(answer, "200 OK") || tr_error_set(error, NULL, 0, 0, "%s", answer);
}

static bool ask_at_length(size_t amount, tr_error *error) {
    return ask(1, amount, error);
}

static bool ask_in_a_crowd(size_t amount, tr_error *error) {
    return ask(amount, 20, error);
}

const limit wire_limits[] = {
    {"Connections of a server, for players and spectators together", connect_many, "at most 256 slots", .seconds = 3,
     .mebibytes = 200},
    {"Payload of a packet", seal_payload, .refusal = ""},
    {"A message from the server, and from a client", send_down, .refusal = "", .seconds = 2},
    {"A message from the server, and from a client|MiB and ", send_up, .refusal = ""},
    {"Unacknowledged messages of one connection", pile_up_messages, "could not keep up", .seconds = 2},
    {"Packets sent for messages alone", send_for_a_second, .refusal = ""},
    {"Packets sent for messages alone|; ", send_unacknowledged, .refusal = ""},
    {"Packets taken from one client", send_steadily, .refusal = "", .seconds = 2},
    {"Packets taken from one client|and ", send_at_once, .refusal = ""},
    {"Datagrams read in one update", read_datagrams, .refusal = ""},
    {"Datagrams read in one update|and ", read_for_slots, .refusal = ""},
    {"Tokens that a server remembers as used", remember_tokens, .refusal = "", .seconds = 3},
    {"Tokens and ended matches that such a server remembers", remember_at_the_door, .refusal = "", .seconds = 5},
    {"Tokens and ended matches that such a server remembers", remember_matches, .refusal = ""},
    {"Datagrams from one address that wait for a match's tick", queue_alone, .refusal = ""},
    {"Datagrams from one address that wait for a match's tick|or ", queue_in_a_crowd, .refusal = ""},
    {"Datagrams from one address that wait for a match's tick|once ", crowd_a_match, .refusal = ""},
    {"A request for metrics", ask_at_length, .refusal = "431"},
    {"A request for metrics|on ", ask_in_a_crowd, .refusal = "closed"},
    {0},
};
