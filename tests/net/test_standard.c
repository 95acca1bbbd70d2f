// The transport against netcode 1.02, and against peers that break it. The peer here is written from the standard's
// text on libsodium alone, and shares no code with the engine's.
#include "net/wire_rig.h"

#include "base/memory.h"
#include "support/allocator.h"

#include <sodium.h>

#include <sys/stat.h>

enum { DENIED = 1, CHALLENGE, RESPONSE, KEEP_ALIVE, PAYLOAD, DISCONNECT };
enum { TERMS = 13 + 8 + 8 + 8 + 24 + 1024, KEYS = TERMS + 4 + 4 + 7 }; // in a token with one IPv4 address

static uint8_t *put(uint8_t *at, uint64_t number, int width) {
    for (int i = 0; i < width; i++) *at++ = (uint8_t)(number >> 8 * i);
    return at;
}

static uint64_t get(const uint8_t *at, int width) {
    uint64_t number = 0;
    while (width--) number = number << 8 | at[width];
    return number;
}

typedef struct datagram {
    uint8_t bytes[1400];
    size_t size;
} datagram;

typedef struct bare_peer {
    tr_socket *socket;
    tr_address other;
    tr_token token;
    const uint8_t *sending_key, *receiving_key;
    uint64_t sequence;
    int type; // of what it last got
    uint64_t got_sequence;
    uint8_t body[1400];
    size_t size, datagram_size;
} bare_peer;

static bare_peer bare;

static int close_all(void **state) {
    if (bare.socket) bare.socket->close(bare.socket);
    bare = (bare_peer){0};
    return rig_close(state);
}

static void start(tr_token_options desc) {
    close_all(NULL);
    rig_open(2, 1);
    bare = (bare_peer){.socket = tr_network_open(rig.network, NULL), .other = server->socket->address};
    bare.token = rig_token(desc);
    bare.sending_key = bare.token.bytes + KEYS;
    bare.receiving_key = bare.token.bytes + KEYS + 32;
}

static void fill_cipher_inputs(uint8_t associated[22], uint8_t nonce[12], uint8_t prefix, uint64_t sequence) {
    memcpy(associated, "NETCODE 1.02", 13);
    *put(associated + 13, TR_TOKEN_PROTOCOL, 8) = prefix;
    put(put(nonce, 0, 4), sequence, 8);
}

static datagram sealed(int type, const void *body, size_t size) {
    int width = 1;
    while (width < 8 && bare.sequence >> 8 * width) width++;
    datagram d = {{(uint8_t)(width << 4 | type)}, 1 + (size_t)width + size + 16};
    uint8_t associated[22], nonce[12];
    fill_cipher_inputs(associated, nonce, d.bytes[0], bare.sequence);
    crypto_aead_chacha20poly1305_ietf_encrypt(put(d.bytes + 1, bare.sequence++, width), NULL, body, size, associated,
                                              22, NULL, nonce, bare.sending_key);
    return d;
}

static datagram request(void) {
    datagram d = {.size = 1078};
    memcpy(d.bytes + 1, bare.token.bytes, 13 + 8);
    memcpy(d.bytes + 22, bare.token.bytes + 29, 8 + 24 + 1024);
    return d;
}

static void post(datagram d) {
    bare.socket->send(bare.socket, &bare.other, d.bytes, d.size);
}

static void send_now(datagram d) {
    post(d);
    peer_poll(&rig.peers[rig.peer_count - 1]);
}

static bool receive(void) {
    uint8_t bytes[TR_MAX_DATAGRAM], associated[22], nonce[12];
    if (!bare.socket->receive(bare.socket, &bare.other, bytes, &bare.datagram_size)) return false;
    const int width = bytes[0] >> 4;
    bare.type = bytes[0] & 15;
    if (bytes[0] == 0) return true;
    bare.got_sequence = get(bytes + 1, width);
    bare.size = bare.datagram_size - 1 - (size_t)width - 16;
    fill_cipher_inputs(associated, nonce, bytes[0], bare.got_sequence);
    assert_int_equal(crypto_aead_chacha20poly1305_ietf_decrypt(bare.body, NULL, NULL, bytes + 1 + width, bare.size + 16,
                                                               associated, 22, nonce, bare.receiving_key),
                     0);
    return true;
}

static void expect(int type, size_t size) {
    assert_true(receive());
    assert_int_equal(bare.type, type);
    assert_int_equal(bare.size, size);
}

// Gives the response.
static datagram shake_hands(void) {
    send_now(request());
    expect(CHALLENGE, 308);
    const datagram response = sealed(RESPONSE, bare.body, 308);
    send_now(response);
    expect(KEEP_ALIVE, 8);
    return response;
}

static datagram hello(void) {
    return sealed(PAYLOAD, "\0\0\0\0\0\0\0\0hello", 13);
}

static uint64_t all_dropped(const peer *p) {
    uint64_t count = 0;
    for (tr_drop why = 0; why < TR_DROP_COUNT; why++) count += tr_endpoint_dropped(p->endpoint, why);
    return count;
}

// ---- The standard ----

static void a_token_is_laid_out_as_the_standard_says(void **state) {
    const tr_token_key key = tr_token_key_make();
    tr_token token;
    const tr_token_options desc = {&key,
                                   (const char *[]){"1.2.3.4:258", "[102:304::a0b]:5"},
                                   2,
                                   .client_id = 9,
                                   .protocol = 0x1122,
                                   .created = 1000,
                                   .lifetime = 30,
                                   .timeout = -1,
                                   "hi",
                                   2};
    assert_true(tr_token_make(&desc, &token, NULL));
    const char head[] = "NETCODE 1.02\0\x22\x11\0\0\0\0\0\0\xe8\x03\0\0\0\0\0\0\x06\x04\0\0\0\0\0";
    const char terms[] = "\xff\xff\xff\xff\2\0\0\0\1\1\2\3\4\2\1\2\2\1\4\3\0\0\0\0\0\0\0\0\0\0\x0b\x0a\5";
    assert_memory_equal(token.bytes, head, sizeof head);
    assert_memory_equal(token.bytes + TERMS, terms, sizeof terms);
    const size_t end = TERMS + sizeof terms + 64;
    assert_true(sodium_is_zero(token.bytes + end, 2048 - end));

    uint8_t associated[29], plain[1008];
    memcpy(associated, head, 21);
    memcpy(associated + 21, head + 29, 8);
    assert_int_equal(crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, token.bytes + 61, 1024, associated,
                                                                29, token.bytes + 37, key.bytes),
                     0);
    assert_int_equal(get(plain, 8), 9);
    assert_memory_equal(plain + 8, token.bytes + TERMS, sizeof terms + 64);
    const uint8_t *user_data = plain + 8 + sizeof terms + 64;
    assert_memory_equal(user_data, "hi", 2);
    assert_true(sodium_is_zero(user_data + 2, (size_t)(plain + 1008 - user_data - 2)));
}

static void a_client_by_the_book_connects_talks_and_leaves(void **state) {
    start((tr_token_options){0});
    for (uint64_t i = 0; i < 2; i++) {
        send_now(request());
        expect(CHALLENGE, 308);
        assert_int_equal(bare.got_sequence >> 62, 2);
        assert_int_equal(get(bare.body, 8), i);
        assert_true(bare.datagram_size < 1078);
    }
    const datagram response = sealed(RESPONSE, bare.body, 308);
    send_now(response);
    expect(KEEP_ALIVE, 8);
    assert_true(bare.datagram_size < response.size);
    assert_int_equal(bare.got_sequence, 0);
    assert_memory_equal(bare.body, "\0\0\0\0\2\0\0\0", 8);

    tr_endpoint_send_packet(server->endpoint, 0, "a", 1);
    expect(KEEP_ALIVE, 8); // since the slot is not confirmed
    expect(PAYLOAD, 9);
    send_now(hello());
    assert_string_equal((char *)server->data, "hello");
    tr_endpoint_send_packet(server->endpoint, 0, "b", 1);
    expect(PAYLOAD, 9);
    assert_memory_equal(bare.body, "\0\1\0\1\0\0\0\0b", 9);
    send_now(sealed(DISCONNECT, NULL, 0));
    assert_int_equal(server->events[TR_WIRE_DISCONNECTED], 1);
    assert_int_equal(all_dropped(server), 0);
}

// A token may be shown to both, and its key must not seal two challenges under one nonce.
static void no_two_servers_number_their_challenges_alike(void **state) {
    uint64_t firsts[2];
    for (size_t i = 0; i < TR_COUNT(firsts); i++) {
        start((tr_token_options){0});
        send_now(request());
        expect(CHALLENGE, 308);
        firsts[i] = bare.got_sequence;
        send_now(request());
        expect(CHALLENGE, 308);
        assert_int_equal(bare.got_sequence, firsts[i] + 1);
    }
    assert_int_not_equal(firsts[0], firsts[1]);
}

static void the_replay_window_holds_to_the_top_of_the_range(void **state) {
    start((tr_token_options){0});
    shake_hands();
    const uint64_t top = UINT64_MAX;
    const struct {
        uint64_t sequence;
        bool is_new;
    } steps[] = {{5, true},    {5, false},       {3, true},          {300, true}, {44, false},       {45, true},
                 {261, true},  {261, false},     {top - 9, true},    {top, true}, {top - 255, true}, {top - 1, true},
                 {top, false}, {top - 9, false}, {top - 256, false}, {301, false}};
    for (size_t i = 0; i < TR_COUNT(steps); i++) {
        const int before = server->events[TR_WIRE_PACKET];
        bare.sequence = steps[i].sequence;
        send_now(hello());
        assert_int_equal(server->events[TR_WIRE_PACKET] - before, steps[i].is_new);
    }
    assert_dropped(server, TR_DROP_REPLAYED, 7);
}

// ---- Bad clients ----

static void every_cut_and_every_changed_byte_is_dropped_unanswered(void **state) {
    start((tr_token_options){0});
    for (int stage = 0; stage < 3; stage++) {
        const datagram whole = stage == 0 ? request() : stage == 1 ? sealed(RESPONSE, bare.body, 308) : hello();
        const uint64_t before = all_dropped(server);
        const int connected = server->events[TR_WIRE_CONNECTED];
        for (size_t i = 0; i < whole.size; i++) {
            datagram cut = whole, changed = whole, padded = whole;
            cut.size = i;
            changed.bytes[i] ^= (uint8_t)(1 << i % 8);
            padded.size = whole.size + 1 + i * 37 % (sizeof padded.bytes - whole.size);
            send_now(cut);
            send_now(changed);
            send_now(padded);
        }
        assert_int_equal(all_dropped(server) - before, 3 * whole.size);
        assert_false(receive());
        assert_int_equal(server->events[TR_WIRE_CONNECTED], connected);
        assert_int_equal(server->events[TR_WIRE_PACKET], 0);
        send_now(whole);
        assert_int_equal(receive(), stage < 2);
    }
    assert_int_equal(server->events[TR_WIRE_PACKET], 1);
}

static void a_recorded_session_cannot_be_played_back(void **state) {
    start((tr_token_options){0});
    const datagram response = shake_hands(), payload = hello();
    send_now(payload);
    send_now(sealed(DISCONNECT, NULL, 0));
    send_now(request());
    send_now(response);
    send_now(payload);
    assert_false(receive());
    assert_dropped(server, TR_DROP_TOKEN_REUSED, 1);
    assert_dropped(server, TR_DROP_STRANGER, 2);
    assert_int_equal(server->events[TR_WIRE_PACKET], 1);
}

static void a_token_seen_from_one_address_is_of_no_use_from_another(void **state) {
    start((tr_token_options){0});
    send_now(request());
    rig_join((tr_endpoint_desc){.token = &bare.token}, NULL);
    rig_run(50);
    assert_dropped(server, TR_DROP_TOKEN_REUSED, 1);
}

static void a_challenge_must_be_answered_as_it_was_and_in_time(void **state) {
    start((tr_token_options){.timeout = 1});
    send_now(request());
    expect(CHALLENGE, 308);
    bare.body[100] ^= 1;
    send_now(sealed(RESPONSE, bare.body, 308));
    assert_dropped(server, TR_DROP_FORGED, 1);
    bare.body[100] ^= 1;
    rig_run(1000);
    send_now(sealed(RESPONSE, bare.body, 308));
    assert_dropped(server, TR_DROP_STRANGER, 1);
}

static void nothing_is_allocated_before_a_client_is_authenticated(void **state) {
    start((tr_token_options){0});
    for (int i = 0; i < 4200; i++) { // more tokens than the server remembers
        bare.token = rig_token((tr_token_options){.servers = (const char *[]){"10.0.0.1"}, .server_count = 1});
        int left = 1;
        if (i > 0) test_ration_memory(&left); // once the simulated network has its queues
        send_now(request());
        tr_set_allocator(NULL);
        assert_int_equal(left, 1);
        expect(CHALLENGE, 308);
    }
    shake_hands();
}

static void a_flood_is_cut_off_and_costs_another_player_nothing(void **state) {
    start((tr_token_options){0});
    shake_hands();
    peer *other = rig_connect((tr_endpoint_desc){0}, NULL);
    for (int step = 0; step < 50; step++) {
        for (int i = 0; i < 100; i++) post(hello());
        tr_endpoint_send_packet(other->endpoint, 0, "x", 1);
        rig_run(10);
    }
    rig_run(100);
    assert_int_equal(other->events[TR_WIRE_ACKED], 50);
    const int taken = server->events[TR_WIRE_PACKET] - 50;
    assert_int_in_range(taken, 256 + 290, 256 + 300);
    assert_dropped(server, TR_DROP_TOO_FAST, 5000 - taken);
}

static void a_poll_ends_however_much_is_waiting(void **state) {
    start((tr_token_options){0});
    for (int i = 0; i < 3000; i++) post((datagram){.bytes = {1}, .size = 1});
    peer_poll(server);
    assert_dropped(server, TR_DROP_MALFORMED, 1024 + 2 * 16);
}

static void a_client_that_never_acknowledges_is_let_go(void **state) {
    start((tr_token_options){.timeout = 1});
    shake_hands();
    tr_endpoint_send_message(server->endpoint, 0, "m", 1);
    while (!server->events[TR_WIRE_DISCONNECTED] && rig.now < 3000 * MS) {
        post(hello());
        rig_run(50);
    }
    assert_int_equal(server->goodbye, TR_GOODBYE_TOO_SLOW);
    assert_int_in_range((int)(rig.now / MS), 2000, 2100);
}

static void payloads_that_break_the_rules_are_dropped_or_end_the_connection(void **state) {
    start((tr_token_options){0});
    shake_hands();
    static const uint8_t zeros[1201];
    send_now(sealed(PAYLOAD, NULL, 0));
    send_now(sealed(PAYLOAD, zeros, 1201));
    send_now(sealed(PAYLOAD, zeros, 7));
    send_now(sealed(KEEP_ALIVE, zeros, 7));
    send_now(sealed(DISCONNECT, zeros, 1));
    send_now(sealed(CHALLENGE, zeros, 308));
    send_now(sealed(PAYLOAD, "\1\0\0\0\0\0\0\0\x40\0\1\0x", 13)); // a fragment beyond the window
    send_now(sealed(PAYLOAD, "\1\0\0\0\0\0\0\0\0\0\2\0x", 13));   // and one beyond the payload
    assert_dropped(server, TR_DROP_MALFORMED, 8);
    assert_int_equal(server->events[TR_WIRE_DISCONNECTED], 0);
    send_now(sealed(PAYLOAD, "\1\0\0\0\0\0\0\0\0\0\3\0\1\0\1", 15)); // the start of a message of 65,537 bytes
    assert_int_equal(server->goodbye, TR_GOODBYE_MISBEHAVED);
}

// ---- Either side against noise that is properly encrypted ----

static void check_bounds(peer *self, const tr_wire_event *event) {
    assert_true(event->size <= (event->kind == TR_WIRE_MESSAGE ? TR_WIRE_MAX_SERVER_MESSAGE : TR_WIRE_MAX_PACKET));
    if (event->kind == TR_WIRE_DISCONNECTED) assert_null(strpbrk(event->reason, "\n\r\x1b\x7f\xff"));
}

// Mostly well-formed, so that it gets past the first checks.
static datagram noise(test_random *random, uint16_t *fragment) {
    uint8_t body[1300] = {0};
    size_t size = test_random_below(random, test_random_below(random, 9) ? 40 : sizeof body);
    for (size_t i = 0; i < size; i++) body[i] = (uint8_t)test_random_below(random, 256);
    const uint32_t kind = test_random_below(random, 400);
    if (kind == 0) return sealed(test_random_int(random, 1, 15), body, size);
    if (kind == 1) body[0] = 0x80;
    if (kind >= 10) {
        put(put(body, kind % 2, 1), test_random_below(random, 300), 2);
        if (kind % 2) {
            const uint32_t length = test_random_below(random, 8);
            put(put(put(body + 8, *fragment + (kind < 30 ? kind : 0), 2), 3 + length, 2), length + (kind == 11), 3);
            if (kind >= 30) ++*fragment;
            size += 15 + (size < 1200 ? length : 0);
        }
    }
    return sealed(PAYLOAD, body, size < sizeof body ? size : sizeof body);
}

static int make_noise(peer *victim, uint64_t seed) {
    test_random random = {seed};
    uint16_t fragment = 0;
    victim->hear = check_bounds;
    for (int i = 0; i < 300; i++) {
        tr_endpoint_send_message(victim->endpoint, 0, "message", 7);
        tr_endpoint_send_packet(victim->endpoint, 0, "packet", 6);
        post(noise(&random, &fragment));
        rig_run(10);
    }
    assert_true(victim->events[TR_WIRE_DISCONNECTED] <= 1);
    return victim->events[TR_WIRE_MESSAGE];
}

static void a_server_survives_a_bad_client(void **state) {
    int messages = 0;
    for (int seed = 0; seed < test_iterations(15); seed++) {
        start((tr_token_options){0});
        shake_hands();
        messages += make_noise(server, (uint64_t)seed);
        rig_connect((tr_endpoint_desc){0}, NULL);
    }
    assert_true(messages > 50);
}

static void a_client_survives_a_bad_server(void **state) {
    int messages = 0;
    for (int seed = 0; seed < test_iterations(15); seed++) {
        start((tr_token_options){0});
        bare.token = rig_token(
            (tr_token_options){.servers = (const char *[]){tr_address_text(&bare.socket->address)}, .server_count = 1});
        bare.sending_key = bare.token.bytes + KEYS + 32;
        bare.receiving_key = bare.token.bytes + KEYS;
        peer *client = rig_join((tr_endpoint_desc){.token = &bare.token}, NULL);
        rig_run(10);
        assert_true(receive() && bare.datagram_size == 1078);
        const uint8_t challenge[308] = {1, 2, 3};
        send_now(hello());
        send_now(sealed(KEEP_ALIVE, challenge, 8));
        assert_dropped(client, TR_DROP_UNEXPECTED, 2);
        send_now(sealed(CHALLENGE, challenge, 308));
        rig_run(10);
        expect(RESPONSE, 308);
        assert_memory_equal(bare.body, challenge, 308);
        send_now(sealed(KEEP_ALIVE, "\xff\xff\xff\xff\0\0\0\0", 8));
        send_now(sealed(DENIED, NULL, 0));
        assert_int_equal(client->last.kind, TR_WIRE_CONNECTED);
        messages += make_noise(client, (uint64_t)seed);
    }
    assert_true(messages > 50);
}

// ---- Files ----

static void a_key_loads_however_it_was_saved(void **state) {
    tr_token_key key, loaded;
    for (size_t i = 0; i < 32; i++) key.bytes[i] = (uint8_t)(255 - i);
    const char *const paths[] = {
        test_write_bytes("plain", &key, 32),
        test_write_text("base64", "\xef\xbb\xbf//79/Pv6+fj39vX08/Lx8O/u7ezr\r\n6uno5+bl5OPi4eA=\r\n"),
        test_write_text("url", "__79_Pv6-fj39vX08_Lx8O_u7ezr6uno5-bl5OPi4eA"),
        test_write_text("hex", " FFFEFDFCFBFAF9F8F7F6F5F4F3F2F1F0\nefeeedecebeae9e8e7e6e5e4e3e2e1e0\n"),
    };
    for (size_t i = 0; i < TR_COUNT(paths); i++) {
        loaded = (tr_token_key){0};
        assert_true(tr_token_key_load(paths[i], &loaded, NULL));
        assert_memory_equal(&loaded, &key, 32);
    }
    const char *const bad[] = {"", "correct horse battery staple 123", "//79/Pv6+fj39vX08/Lx8O/u7ezr6uno5+bl5OPi4Q=="};
    for (size_t i = 0; i < TR_COUNT(bad); i++) {
        tr_error error;
        assert_false(tr_token_key_load(test_write_text("bad", bad[i]), &loaded, &error));
        assert_contains(error.message, "this is no key");
    }
}

static void a_token_from_an_earlier_build_still_admits(void **state) {
    tr_token token;
    assert_true(tr_token_load(test_source_path("tests/net/fixtures/netcode-1.02.token"), &token, NULL));
    rig.network = tr_network_create(rig_clock, 1);
    for (size_t i = 0; i < 32; i++) rig.key.bytes[i] = (uint8_t)(255 - i);
    rig_add(tr_endpoint_listen, (tr_endpoint_desc){0}, NULL);
    rig_connect((tr_endpoint_desc){.token = &token}, NULL);
    assert_int_equal(server->last.client_id, 102);
    assert_string_equal((char *)server->data, "Ada");
}

static void saving_is_private_and_never_replaces_a_key(void **state) {
    start((tr_token_options){0});
    const char *key_path = test_scratch_path("server.key"), *token_path = test_scratch_path("ada.token");
    tr_error error;
    assert_true(tr_token_key_save(&rig.key, key_path, NULL));
    assert_false(tr_token_key_save(&(tr_token_key){{1}}, key_path, &error));
    assert_false(tr_token_save(&bare.token, key_path, &error));
    assert_contains(error.message, "there is one already");
    struct stat status;
    assert_true(stat(key_path, &status) == 0 && (status.st_mode & 0777) == 0600);

    tr_token token = rig_token((tr_token_options){0});
    assert_true(tr_token_save(&token, token_path, NULL) && tr_token_save(&bare.token, token_path, NULL));
    assert_true(tr_token_load(token_path, &token, NULL));
    assert_memory_equal(&token, &bare.token, sizeof token);
}

static void a_token_that_the_standard_calls_invalid_is_refused(void **state) {
    start((tr_token_options){0});
    const struct {
        size_t place;
        uint8_t value;
    } changes[] = {{11, '1'}, {28, 1}, {TERMS + 4, 0}, {TERMS + 4, 33}, {TERMS + 8, 0}, {TERMS + 8, 3}};
    for (size_t i = 0; i < TR_COUNT(changes); i++) {
        tr_token token = bare.token;
        token.bytes[changes[i].place] = changes[i].value;
        tr_error error;
        assert_false(tr_token_load(test_write_bytes("bad.token", &token, sizeof token), &token, &error));
        assert_contains(error.message, i == 0 ? "netcode 1.02" : "damaged");
    }
}

#define BARE_TEST(function) cmocka_unit_test_teardown(function, close_all)

TEST_MAIN(BARE_TEST(a_token_is_laid_out_as_the_standard_says),
          BARE_TEST(a_client_by_the_book_connects_talks_and_leaves),
          BARE_TEST(no_two_servers_number_their_challenges_alike),
          BARE_TEST(the_replay_window_holds_to_the_top_of_the_range),
          BARE_TEST(every_cut_and_every_changed_byte_is_dropped_unanswered),
          BARE_TEST(a_recorded_session_cannot_be_played_back),
          BARE_TEST(a_token_seen_from_one_address_is_of_no_use_from_another),
          BARE_TEST(a_challenge_must_be_answered_as_it_was_and_in_time),
          BARE_TEST(nothing_is_allocated_before_a_client_is_authenticated),
          BARE_TEST(a_flood_is_cut_off_and_costs_another_player_nothing),
          BARE_TEST(a_poll_ends_however_much_is_waiting), BARE_TEST(a_client_that_never_acknowledges_is_let_go),
          BARE_TEST(payloads_that_break_the_rules_are_dropped_or_end_the_connection),
          BARE_TEST(a_server_survives_a_bad_client), BARE_TEST(a_client_survives_a_bad_server),
          BARE_TEST(a_key_loads_however_it_was_saved), BARE_TEST(a_token_from_an_earlier_build_still_admits),
          BARE_TEST(saving_is_private_and_never_replaces_a_key),
          BARE_TEST(a_token_that_the_standard_calls_invalid_is_refused))
