// The transport, before and after authentication: a real server and a real client, with the fuzzer between them. Each
// piece is a move, whose first byte says what it is and at which end. An outsider has the first moves, and a peer with
// the keys the later ones.
#include "harness/fuzz.h"

#include "net/transport/octets.h"
#include "net/transport/state.h"

#include <sodium.h>

enum { PASS_TIME, SEND_MESSAGE, SEND_PACKET, LEAVE, INJECT, TAMPER, REPLAY, SEAL, MAKE_TOKEN, LOAD_TOKEN, MOVES };
enum { SERVER, CLIENT, STRANGER };
enum { DATE = 1800000000, MOST_MOVES = 48, ON_THE_WAY = 32 };

typedef struct end {
    tr_socket socket;
    tr_endpoint *endpoint;
    tr_datagram coming[ON_THE_WAY], last; // the second for playing again
    size_t came, taken;
    uint8_t messages_sent, messages_heard;
    bool connected;
} end;

static struct {
    end ends[2];
    uint64_t now;
    size_t from_stranger, to_stranger;
    bool has_keys; // the fuzzer has used them, so what arrives need not be what was sent
} wire;

static const tr_token_key key = {{1}};
static tr_token token;
static tr_token_public contents;

static tr_address address_of(int who) {
    return (tr_address){TR_ADDRESS_IPV4, {127, 0, 0, 1}, (uint16_t)(1 + who)};
}

// ---- The same random numbers in each run ----

static test_random entropy;

static void fill_randomly(void *const bytes, const size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)test_random_bits(&entropy);
}

static randombytes_implementation repeatable = {.buf = fill_randomly};

// ---- Sockets ----

static void post(end *to, tr_address from, const void *bytes, size_t size) {
    if (to->came - to->taken == ON_THE_WAY) return;
    tr_datagram *datagram = &to->coming[to->came++ % ON_THE_WAY];
    datagram->from = from;
    datagram->size = size;
    memcpy(datagram->bytes, bytes, size < TR_MAX_DATAGRAM ? size : TR_MAX_DATAGRAM);
    if (from.port == address_of(STRANGER).port) wire.from_stranger += size;
}

static void send_to(tr_socket *self, const tr_address *to, const void *bytes, size_t size) {
    assert_true(size <= TR_MAX_DATAGRAM);
    const int who = to->port - 1;
    if (who == STRANGER) wire.to_stranger += size;
    if (who == SERVER || who == CLIENT) post(&wire.ends[who], self->address, bytes, size);
}

static bool receive(tr_socket *self, tr_address *from, uint8_t bytes[TR_MAX_DATAGRAM], size_t *size) {
    end *e = (end *)self;
    if (e->taken == e->came) return false;
    e->last = e->coming[e->taken++ % ON_THE_WAY];
    *from = e->last.from;
    *size = e->last.size;
    memcpy(bytes, e->last.bytes, TR_MAX_DATAGRAM);
    return true;
}

static void leave_open(tr_socket *self) {}

static uint64_t now(void *context) {
    return wire.now;
}

static tr_endpoint_desc describe(int who, const tr_token *with) {
    wire.ends[who].socket = (tr_socket){send_to, receive, leave_open, address_of(who)};
    return (tr_endpoint_desc){{.now = now}, DATE,       .socket = &wire.ends[who].socket,
                              .key = &key,  .slots = 2, .token = with};
}

// ---- What the ends hear ----

// A message's bytes are all its number, and a packet's all its size.
static void check_data(end *e, const tr_wire_event *event) {
    const uint8_t wanted = event->kind == TR_WIRE_MESSAGE ? e->messages_heard++ : (uint8_t)event->size;
    size_t others = 0;
    for (size_t i = 0; i < event->size; i++) others += event->data[i] != wanted;
    assert_true(others == 0 || wire.has_keys);
}

static void hear(end *e) {
    for (tr_wire_event event; tr_endpoint_poll(e->endpoint, &event);) {
        assert_true(event.slot == 0 || wire.has_keys);
        if (event.kind == TR_WIRE_CONNECTED) {
            assert_true(!e->connected || wire.has_keys); // a token is good once
            e->connected = true;
        } else if (event.kind == TR_WIRE_DISCONNECTED) {
            assert_int_equal(tr_utf8_valid_length(event.reason, strlen(event.reason)), strlen(event.reason));
            assert_null(strpbrk(event.reason, "\n\x1b"));
        } else if (event.kind != TR_WIRE_ACKED) {
            check_data(e, &event);
        }
    }
    const tr_wire_stats stats = tr_endpoint_stats(e->endpoint, 0);
    assert_true(stats.round_trip_ms >= 0 && stats.loss >= 0 && stats.loss <= 1);
    tr_endpoint_flush(e->endpoint);
}

// ---- Moves ----

static void send_data(end *e, bool as_message, tr_reader *piece) {
    static uint8_t bytes[1 << 13];
    const size_t size = (size_t)tr_read_fixed(piece, 2) % (as_message ? sizeof bytes : TR_WIRE_MAX_PACKET);
    memset(bytes, as_message ? e->messages_sent : (int)size + 1, size + 1);
    if (as_message)
        e->messages_sent += tr_endpoint_send_message(e->endpoint, 0, bytes, size);
    else
        tr_endpoint_send_packet(e->endpoint, 0, bytes, size + 1);
}

// Changes the newest datagram that is on its way.
static void tamper(end *e, tr_address from, tr_reader *piece) {
    if (e->came == e->taken) return;
    tr_datagram *datagram = &e->coming[(e->came - 1) % ON_THE_WAY];
    if (from.port == address_of(STRANGER).port) wire.from_stranger += datagram->size;
    datagram->from = from;
    datagram->size -= fuzz_byte(piece) % (datagram->size + 1);
    for (size_t at = (size_t)tr_read_fixed(piece, 2); piece->left && at < TR_MAX_DATAGRAM; at++)
        datagram->bytes[at] ^= fuzz_byte(piece);
}

static void seal(int who, tr_address from, tr_reader *piece) {
    tr_packet packet = {.type = (tr_packet_type)(fuzz_byte(piece) % 16)};
    packet.sequence = tr_read_number(piece, UINT64_MAX);
    packet.body = piece->at;
    packet.size = piece->left < TR_MAX_PAYLOAD ? piece->left : TR_MAX_PAYLOAD;
    uint8_t bytes[TR_MAX_DATAGRAM];
    const tr_token_key *with = who == SERVER ? &contents.terms.to_server : &contents.terms.to_client;
    post(&wire.ends[who], from, bytes, tr_packet_seal(bytes, &packet, TR_TOKEN_PROTOCOL, with));
}

// As a back end would that has the server's key, and a fault.
static void make_token(tr_address from, tr_reader *piece) {
    uint8_t plain[TR_SEALED_TOKEN_SIZE - TR_MAC_SIZE] = {0}, request[TR_REQUEST_SIZE];
    tr_read_bytes(piece, plain, piece->left < sizeof plain ? piece->left : sizeof plain);
    tr_token_sealed sealed = contents.sealed;
    tr_request_write(request, &sealed);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.bytes, NULL, plain, sizeof plain, request + 1,
                                               sizeof TR_NETCODE_VERSION + 16, NULL, sealed.nonce, key.bytes);
    tr_request_write(request, &sealed);
    post(&wire.ends[SERVER], from, request, sizeof request);
}

// The piece is a token's file, or else what to change in a sound token. The client starts again with it.
static void load_token(tr_reader *piece) {
    tr_token loaded = token;
    const size_t start = (size_t)tr_read_fixed(piece, 2);
    fuzz_put_file("in.token", piece->at, piece->left);
    for (size_t at = start; piece->left && at < sizeof loaded; at++) loaded.bytes[at] ^= fuzz_byte(piece);
    if (start < sizeof loaded) fuzz_put_file("in.token", &loaded, sizeof loaded);
    tr_error error = {0};
    if (!tr_token_key_load("in.token", &(tr_token_key){0}, &error)) fuzz_refused(&error);
    if (!tr_token_load("in.token", &loaded, &error) && !fuzz_refused(&error)) return;
    tr_endpoint_close(wire.ends[CLIENT].endpoint);
    const tr_endpoint_desc desc = describe(CLIENT, &loaded);
    wire.ends[CLIENT].endpoint = tr_endpoint_connect(&desc, &error);
    fuzz_expect(wire.ends[CLIENT].endpoint, &error);
}

static uint8_t move_of(int move, int who, bool as_stranger) {
    return (uint8_t)(move << 2 | as_stranger << 1 | who);
}

static void make_move(tr_reader *piece) {
    const uint8_t first = fuzz_byte(piece);
    const int move = (first >> 2) % MOVES, who = first & 1;
    const tr_address from = address_of(first & 2 ? STRANGER : !who);
    end *e = &wire.ends[who];
    wire.has_keys |= move >= SEAL;
    switch (move) {
    case PASS_TIME:
        wire.now += tr_read_fixed(piece, 2) * TR_WIRE_MS;
        hear(e);
        break;
    case SEND_MESSAGE:
    case SEND_PACKET: send_data(e, move == SEND_MESSAGE, piece); break;
    case LEAVE: tr_endpoint_disconnect(e->endpoint, 0, TR_GOODBYE_KICKED, first & 2 ? NULL : "enough"); break;
    case INJECT: post(e, from, piece->at, piece->left); break;
    case TAMPER: tamper(e, from, piece); break;
    case REPLAY: post(e, from, e->last.bytes, e->last.size); break;
    case SEAL: seal(who, from, piece); break;
    case MAKE_TOKEN: make_token(from, piece); break;
    default: load_token(piece);
    }
}

static bool run(tr_reader input) {
    memset(&wire, 0, sizeof wire);
    entropy = (test_random){1};
    const tr_endpoint_desc descs[] = {describe(SERVER, NULL), describe(CLIENT, &token)};
    wire.ends[SERVER].endpoint = tr_endpoint_listen(&descs[SERVER], NULL);
    wire.ends[CLIENT].endpoint = tr_endpoint_connect(&descs[CLIENT], NULL);
    tr_reader piece;
    for (int i = 0; i < MOST_MOVES && fuzz_next_piece(&input, &piece); i++) make_move(&piece);
    for (int who = SERVER; who <= CLIENT; who++) hear(&wire.ends[who]);

    // Nobody can have the server flood a third party. Whoever passes on all of a handshake is the client.
    assert_true(wire.to_stranger <= wire.from_stranger || wire.ends[SERVER].connected);
    for (int who = SERVER; who <= CLIENT; who++) tr_endpoint_close(wire.ends[who].endpoint);
    return wire.ends[SERVER].connected && wire.ends[CLIENT].connected;
}

// ---- Seeds ----

static void add_move(tr_bytes *seed, uint8_t first, const void *bytes, size_t size) {
    fuzz_add_piece(seed, &first, 1);
    tr_bytes_add(seed, bytes, size);
}

static void add_turns(tr_bytes *seed, int count) {
    for (int i = 0; i < count; i++) add_move(seed, move_of(PASS_TIME, !(i % 2), false), "\x20", 2);
}

// The move comes once within the handshake, and once after it.
static void seed_with(uint8_t first, const void *bytes, size_t size) {
    tr_bytes seed = {0};
    add_turns(&seed, 3);
    if ((first >> 2) != LEAVE && (first >> 2) != LOAD_TOKEN) add_move(&seed, first, bytes, size);
    add_turns(&seed, 12);
    add_move(&seed, first, bytes, size);
    add_move(&seed, move_of(SEND_MESSAGE, first & 1, false), "\0\x09", 2);
    add_turns(&seed, 4);
    fuzz_seed_bytes(&seed);
}

static void seed_with_payload(int who) {
    uint8_t move[2 + TR_MAX_PAYLOAD] = {TR_PACKET_PAYLOAD, 100};
    tr_channel *channel = tr_channel_create();
    tr_stream_write(&channel->out, "message", 7);
    seed_with(move_of(SEAL, who, false), move,
              2 + tr_channel_write(channel, move + 2, 100, TR_WIRE_SECOND, "packet", 6));
    tr_channel_destroy(channel);
}

static void prepare(void) {
    randombytes_set_implementation(&repeatable);
    const tr_token_options desc = {&key, (const char *[]){"127.0.0.1:1", "[::1]:9"}, 2, .client_id = 7,
                                   .created = DATE};
    assert_true(tr_token_make(&desc, &token, NULL) && tr_token_read(&contents, &token, NULL));
    for (int who = SERVER; who <= CLIENT; who++) {
        seed_with(move_of(SEND_PACKET, who, false), "\x40", 2);
        seed_with(move_of(LEAVE, who, false), "", 0);
        seed_with(move_of(INJECT, who, true), "\x15\1a payload, and no MAC at all", 30);
        seed_with(move_of(TAMPER, who, false), "\0\2\0\1", 4);
        seed_with(move_of(REPLAY, who, true), "", 0);
        seed_with_payload(who);
    }
    seed_with(move_of(MAKE_TOKEN, SERVER, true), "clientid\5\0\0\0\1\0\0\0\1\x7f\0\0\1\1\0", 23);
    seed_with(move_of(LOAD_TOKEN, CLIENT, false), "\x25\4\1", 3);
    const char *text =
        test_format("\xff\xff%s", test_read_text(test_source_path("tests/net/fixtures/netcode-1.02.token")));
    seed_with(move_of(LOAD_TOKEN, CLIENT, false), text, strlen(text));
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
