// Connections, packets and messages over simulated links, and the links themselves.
#include "net/wire_rig.h"

#include "net/transport/tokens.h"

#include "base/memory.h"
#include "support/allocator.h"

// ---- Connecting and leaving ----

static void a_client_connects_and_the_server_learns_who_it_is(void **state) {
    rig_open(2, 1);
    const tr_token token = rig_token((tr_token_options){.client_id = 77, .user_data = "Ada", .user_data_size = 3});
    rig_connect((tr_endpoint_desc){.token = &token}, NULL);
    assert_int_equal(server->last.kind, TR_WIRE_CONNECTED);
    assert_int_equal(server->last.client_id, 77);
    assert_string_equal((char *)server->data, "Ada");
    rig_connect((tr_endpoint_desc){0}, NULL);
    assert_int_equal(server->last.slot, 1);
    rig_run(15000); // longer than the timeout, with nothing to say
    assert_int_equal(server->events[TR_WIRE_DISCONNECTED], 0);
}

static void a_full_server_says_so_and_has_room_again_when_someone_leaves(void **state) {
    rig_open(1, 1);
    peer *first = rig_connect((tr_endpoint_desc){0}, NULL), *second = rig_join((tr_endpoint_desc){0}, NULL);
    rig_await(second, TR_WIRE_DISCONNECTED, 100);
    assert_int_equal(second->goodbye, TR_GOODBYE_FULL);
    assert_string_equal(second->reason, "the server is full");
    tr_endpoint_close(first->endpoint);
    first->endpoint = NULL;
    rig_await(server, TR_WIRE_DISCONNECTED, 20);
    assert_int_equal(server->goodbye, TR_GOODBYE_CLOSED);
    rig_connect((tr_endpoint_desc){0}, NULL);
}

static void two_who_race_for_the_last_slot_get_it_and_a_refusal(void **state) {
    rig_open(1, 1);
    peer *first = rig_join((tr_endpoint_desc){0}, NULL), *second = rig_join((tr_endpoint_desc){0}, NULL);
    rig_run(100);
    assert_int_equal(first->events[TR_WIRE_CONNECTED], 1);
    assert_int_equal(second->events[TR_WIRE_CONNECTED], 0);
    assert_int_equal(second->goodbye, TR_GOODBYE_FULL);
}

static void a_reason_gets_through_an_awful_link(void **state) {
    const tr_link_profile awful = profile_named("awful");
    for (uint64_t seed = 0; seed < 20; seed++) {
        rig_open(1, seed);
        peer *client = rig_join((tr_endpoint_desc){0}, &awful);
        rig_await(server, TR_WIRE_CONNECTED, 9000);
        tr_endpoint_disconnect(server->endpoint, 0, TR_GOODBYE_WRONG_VERSION, "Ship \x1b[2J\xff differs");
        rig_run(1500);
        assert_int_equal(client->goodbye, TR_GOODBYE_WRONG_VERSION);
        assert_string_equal(client->reason, "the server has another version of the game: Ship  [2J? differs");
        assert_int_equal(client->events[TR_WIRE_DISCONNECTED], 1);
        assert_int_equal(server->events[TR_WIRE_DISCONNECTED], 1);
    }
}

static void a_partition_times_out_both_sides_and_a_shorter_one_neither(void **state) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){.timeout = 2}, NULL);
    const tr_link_profile cut = {.cut_sending = true, .cut_receiving = true};
    tr_link_set(client->socket, &cut);
    rig_run(1700);
    tr_link_set(client->socket, &(tr_link_profile){0});
    rig_run(1000);
    assert_int_equal(client->events[TR_WIRE_DISCONNECTED] + server->events[TR_WIRE_DISCONNECTED], 0);
    tr_link_set(client->socket, &cut);
    rig_run(2100);
    assert_int_equal(server->goodbye, TR_GOODBYE_TIMED_OUT);
    assert_string_equal(client->reason, "the connection to the server timed out");
    assert_int_equal(tr_endpoint_send_packet(client->endpoint, 0, "x", 1), 0);
    assert_false(tr_endpoint_send_message(server->endpoint, 9, "x", 1));
}

static void a_server_that_paused_does_not_blame_its_clients(void **state) {
    rig_open(1, 1);
    rig_connect((tr_endpoint_desc){.timeout = 2}, NULL);
    server->stalled = true;
    rig_run(1900);
    rig.now += 150 * MS;
    peer_poll(server);
    assert_int_equal(server->events[TR_WIRE_DISCONNECTED], 0);
}

static void a_client_tries_each_server_of_its_token(void **state) {
    rig_open(1, 1);
    const tr_token token = rig_token(
        (tr_token_options){.servers = (const char *[]){"10.9.9.9:1", server_text()}, .server_count = 2, .timeout = 1});
    rig_connect((tr_endpoint_desc){.token = &token}, NULL);
    assert_int_in_range((int)(rig.now / MS), 1000, 1100);
}

static void tokens_that_are_not_for_here_and_now_are_dropped_and_counted(void **state) {
    const tr_token_key other = tr_token_key_make();
    const struct {
        tr_token_options desc;
        tr_drop drop;
        tr_goodbye goodbye;
    } cases[] = {
        {{.key = &other}, TR_DROP_FORGED, TR_GOODBYE_NO_ANSWER},
        {{.protocol = 5}, TR_DROP_WRONG_PROTOCOL, TR_GOODBYE_NO_ANSWER},
        {{.created = DATE - 30, .lifetime = 30}, TR_DROP_TOKEN_EXPIRED, TR_GOODBYE_TOKEN_EXPIRED},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        rig_open(1, 1);
        tr_token_options desc = cases[i].desc;
        desc.timeout = 1;
        const tr_token token = rig_token(desc);
        peer *client = rig_join((tr_endpoint_desc){.token = &token}, NULL);
        rig_run(1100);
        assert_dropped(server, cases[i].drop, 10);
        assert_int_equal(client->goodbye, cases[i].goodbye);
        assert_int_equal(server->events[TR_WIRE_CONNECTED], 0);
    }
    peer *renamed = rig_add(tr_endpoint_listen, (tr_endpoint_desc){.public_address = "192.0.2.1"}, NULL);
    rig_join((tr_endpoint_desc){.address = tr_address_text(&renamed->socket->address)}, NULL);
    rig_run(50);
    assert_dropped(renamed, TR_DROP_TOKEN_ELSEWHERE, 1);
}

static void a_client_gives_up_when_its_token_runs_out(void **state) {
    rig_open(1, 1);
    server->stalled = true;
    const tr_token token = rig_token((tr_token_options){.lifetime = 1, .timeout = -1});
    peer *client = rig_join((tr_endpoint_desc){.token = &token}, NULL);
    rig_await(client, TR_WIRE_DISCONNECTED, 1010);
    assert_string_equal(client->reason, "the token has expired");
}

static void one_client_id_is_admitted_once_at_a_time(void **state) {
    rig_open(2, 1);
    peer *first = rig_connect((tr_endpoint_desc){.client_id = 5}, NULL);
    peer *second = rig_join((tr_endpoint_desc){.client_id = 5}, NULL);
    rig_run(500);
    assert_int_equal(second->events[TR_WIRE_CONNECTED], 0);
    tr_endpoint_disconnect(first->endpoint, 0, TR_GOODBYE_CLOSED, NULL);
    rig_await(second, TR_WIRE_CONNECTED, 200);
}

// ---- Packets and messages ----

enum { MOST_NUMBERS = 8192 };

// What one side has sent and got. Contents follow from a message's place in the order, and from a packet's number.
static struct side {
    uint32_t messages_sent, messages_got;
    bool got[MOST_NUMBERS], acked[MOST_NUMBERS];
    uint8_t mark[MOST_NUMBERS];
} sides[2];
static uint64_t running_seed;

#define check(condition) \
    do { \
        if (!(condition)) fail_msg("with the seed %llu: %s", (unsigned long long)running_seed, #condition); \
    } while (0)

static size_t fill_message(uint8_t *bytes, uint32_t index) {
    test_random random = {running_seed << 32 | index};
    const uint32_t kind = test_random_below(&random, 20);
    const size_t size = kind == 0 ? 0 : test_random_below(&random, kind == 1 ? 9000 : 80);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(index + i * 7 + (i >> 8));
    return size;
}

static void check_event(peer *self, const tr_wire_event *event) {
    struct side *mine = &sides[self != server], *theirs = &sides[self == server];
    uint8_t expected[9000];
    if (event->kind == TR_WIRE_MESSAGE) {
        check(event->size == fill_message(expected, mine->messages_got++));
        check(memcmp(event->data, expected, event->size) == 0);
    } else if (event->kind == TR_WIRE_PACKET) {
        check(!mine->got[event->number] && event->data[event->size - 1] == theirs->mark[event->number]);
        mine->got[event->number] = true;
    } else if (event->kind == TR_WIRE_ACKED) {
        check(!mine->acked[event->number] && theirs->got[event->number]);
        mine->acked[event->number] = true;
    }
}

static void chatter(peer *p, test_random *random) {
    struct side *side = &sides[p != server];
    uint8_t bytes[9000];
    if (test_random_below(random, 3) == 0)
        check(tr_endpoint_send_message(p->endpoint, 0, bytes, fill_message(bytes, side->messages_sent++)));
    if (test_random_below(random, 2) == 0) return;
    const size_t size = test_random_below(random, 9) ? 1 + test_random_below(random, 60) : TR_WIRE_MAX_PACKET;
    memset(bytes, test_random_int(random, 0, 255), size);
    const uint64_t number = tr_endpoint_send_packet(p->endpoint, 0, bytes, size);
    check(number > 0 && number < MOST_NUMBERS);
    side->mark[number] = bytes[0];
}

static void under_any_faults_messages_arrive_in_order_and_only_delivered_packets_are_acked(void **state) {
    for (running_seed = 0; running_seed < (uint64_t)test_iterations(25); running_seed++) {
        test_random random = {running_seed};
        memset(sides, 0, sizeof sides);
        rig_open(1, running_seed);
        peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
        client->hear = server->hear = check_event;
        for (int step = 0; step < 600; step++) {
            if (step % 100 == 0) {
                tr_link_profile faults = {.reorder = 0.2f, .duplicate = 0.2f, .jitter_ms = 40, .burst = 4};
                faults.round_trip_ms = test_random_float(&random, 0, 400);
                faults.loss = test_random_float(&random, 0, 0.4f);
                faults.cut_sending = test_random_below(&random, 6) == 0;
                faults.cut_receiving = test_random_below(&random, 6) == 0;
                tr_link_set(client->socket, &faults);
                client->stalled = test_random_below(&random, 6) == 0;
            }
            chatter(server, &random);
            if (!client->stalled) chatter(client, &random);
            rig_run(10);
        }
        client->stalled = false;
        tr_link_set(client->socket, &(tr_link_profile){0});
        rig_run(3000);
        check(sides[0].messages_got == sides[1].messages_sent && sides[1].messages_got == sides[0].messages_sent);
        check(tr_endpoint_stats(server->endpoint, 0).backlog == 0);
        check(tr_endpoint_dropped(server->endpoint, TR_DROP_MALFORMED) == 0);
        check(tr_endpoint_dropped(server->endpoint, TR_DROP_TOO_FAST) == 0);
    }
}

static void every_packet_of_a_burst_is_acked_on_a_perfect_link(void **state) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
    for (int i = 0; i < 100; i++) tr_endpoint_send_packet(server->endpoint, 0, "x", 1);
    rig_run(100);
    assert_int_equal(client->events[TR_WIRE_PACKET], 100);
    assert_int_equal(server->events[TR_WIRE_ACKED], 100);
}

static void counters_wrap_without_harm(void **state) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
    enum { ROUNDS = 2100, EACH = 32 }; // more than 65,536 packets, each with a fragment
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < EACH; i++) {
            tr_endpoint_send_message(server->endpoint, 0, "m", 1);
            tr_endpoint_send_packet(server->endpoint, 0, "p", 1);
        }
        rig_run(20);
    }
    assert_int_equal(client->events[TR_WIRE_MESSAGE], ROUNDS * EACH);
    assert_int_equal(server->events[TR_WIRE_ACKED], ROUNDS * EACH);
}

static uint8_t large[TR_WIRE_MAX_SERVER_MESSAGE + 1];

static void expect_large(peer *self, const tr_wire_event *event) {
    assert_int_equal(event->size, self == server ? TR_WIRE_MAX_CLIENT_MESSAGE : TR_WIRE_MAX_SERVER_MESSAGE);
    assert_int_equal(memcmp(event->data, large, event->size), 0);
}

static void the_largest_messages_arrive_and_larger_ones_are_refused(void **state) {
    rig_open(1, 1);
    const tr_link_profile good = profile_named("good");
    peer *client = rig_connect((tr_endpoint_desc){0}, &good);
    client->hear = server->hear = expect_large;
    for (size_t i = 0; i < sizeof large; i += 61) large[i] = (uint8_t)(i / 61);
    assert_false(tr_endpoint_send_message(client->endpoint, 0, large, TR_WIRE_MAX_CLIENT_MESSAGE + 1));
    assert_false(tr_endpoint_send_message(server->endpoint, 0, large, TR_WIRE_MAX_SERVER_MESSAGE + 1));
    assert_true(tr_endpoint_send_message(client->endpoint, 0, large, TR_WIRE_MAX_CLIENT_MESSAGE));
    assert_true(tr_endpoint_send_message(server->endpoint, 0, large, TR_WIRE_MAX_SERVER_MESSAGE));
    rig_await(server, TR_WIRE_MESSAGE, 1000);
    rig_await(client, TR_WIRE_MESSAGE, 20000);
}

static void a_backlog_past_the_limit_ends_the_connection(void **state) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
    assert_true(tr_endpoint_send_message(server->endpoint, 0, large, TR_WIRE_MAX_SERVER_MESSAGE));
    assert_true(tr_endpoint_send_message(server->endpoint, 0, large, TR_WIRE_MAX_SERVER_MESSAGE - 100));
    assert_false(tr_endpoint_send_message(server->endpoint, 0, large, 100));
    rig_run(50);
    assert_int_equal(client->goodbye, TR_GOODBYE_TOO_SLOW);
}

static void play_for(peer *client, int steps) {
    for (int i = 0; i < steps; i++) {
        tr_endpoint_send_packet(server->endpoint, 0, large, 100);
        tr_endpoint_send_packet(client->endpoint, 0, large, 20);
        rig_run(10);
    }
}

static void the_statistics_measure_the_link(void **state) {
    rig_open(1, 3);
    const tr_link_profile poor = profile_named("poor");
    peer *client = rig_connect((tr_endpoint_desc){0}, &poor);
    play_for(client, 1000);
    const tr_wire_stats before = tr_endpoint_stats(server->endpoint, 0);
    assert_float_equal(before.round_trip_ms, 165, 15);
    assert_float_equal(before.jitter_ms, 8, 7);
    assert_float_equal(before.loss, 0.05f, 0.03f);
    play_for(client, 100);
    assert_int_equal(tr_endpoint_stats(server->endpoint, 0).bytes_sent - before.bytes_sent, 100 * (28 + 19 + 8 + 100));
}

static void steady_play_allocates_nothing(void **state) {
    rig_open(1, 1);
    peer *client = rig_connect((tr_endpoint_desc){0}, NULL);
    int left = 1000;
    for (int i = 0; i < 60; i++) {
        if (i == 20) test_ration_memory(&left);
        tr_endpoint_send_message(server->endpoint, 0, large, 300);
        play_for(client, 3);
    }
    tr_set_allocator(NULL);
    assert_int_equal(left, 1000);
}

// ---- Links ----

typedef struct trial {
    int arrived, runs_lost, overtaken, repeated;
    uint64_t least, most, digest;
} trial;

enum { TRIAL_SIZE = 8000 };

// Sends a datagram each millisecond.
static trial try_link(tr_link_profile profile, uint64_t seed, bool wrapped) {
    rig.now = 0;
    tr_network *network = tr_network_create(rig_clock, seed);
    tr_socket *from = tr_network_open(network, wrapped ? NULL : &profile), *to = tr_network_open(network, NULL);
    if (wrapped) from = tr_link_wrap(from, &profile, rig_clock, seed);
    trial t = {.least = UINT64_MAX};
    bool seen[TRIAL_SIZE] = {0};
    for (uint64_t ms = 0, newest = 0; ms < TRIAL_SIZE + 300; ms++, rig.now += MS) {
        uint8_t data[TR_MAX_DATAGRAM];
        tr_address sender;
        size_t size;
        if (ms < TRIAL_SIZE) from->send(from, &to->address, &ms, sizeof ms);
        assert_false(from->receive(from, &sender, data, &size));
        for (uint64_t sent; to->receive(to, &sender, data, &size);) {
            memcpy(&sent, data, sizeof sent);
            *(seen[sent] ? &t.repeated : &t.arrived) += 1;
            seen[sent] = true;
            t.overtaken += sent < newest;
            newest = sent > newest ? sent : newest;
            t.least = ms - sent < t.least ? ms - sent : t.least;
            t.most = ms - sent > t.most ? ms - sent : t.most;
            t.digest = t.digest * 31 + sent + ms;
        }
    }
    for (int i = 1; i < TRIAL_SIZE; i++) t.runs_lost += seen[i - 1] && !seen[i];
    from->close(from);
    to->close(to);
    tr_network_destroy(network);
    return t;
}

// The other end answers at once, so all that is added is the wrapper's.
static void a_link_that_is_looked_at_once_a_frame_keeps_its_round_trip(void **state) {
    rig.now = 0;
    tr_network *network = tr_network_create(rig_clock, 1);
    tr_socket *echo = tr_network_open(network, NULL), *near = tr_network_open(network, NULL);
    near = tr_link_wrap(near, &(tr_link_profile){.round_trip_ms = 160, .jitter_ms = 20}, rig_clock, 1);
    uint64_t total = 0, count = 0;
    for (int frame = 0; frame < 600; frame++, rig.now += 50 * MS / 3) {
        uint8_t data[TR_MAX_DATAGRAM];
        tr_address from;
        size_t size;
        for (uint64_t sent; near->receive(near, &from, data, &size); count++)
            total += rig.now - *(uint64_t *)memcpy(&sent, data, sizeof sent);
        near->send(near, &echo->address, &rig.now, sizeof rig.now);
        while (echo->receive(echo, &from, data, &size)) echo->send(echo, &from, data, size);
    }
    assert_int_in_range(total / count / MS, 160, 180); // the answer itself waits a frame to be seen
    near->close(near);
    echo->close(echo);
    tr_network_destroy(network);
}

static void each_profile_has_its_delay_and_its_loss(void **state) {
    const struct {
        const char *name;
        uint64_t least, most;
        int percent_lost;
    } cases[] = {{"clean", 10, 10, 0}, {"good", 28, 33, 1}, {"poor", 71, 90, 5}, {"awful", 111, 140, 10}};
    for (size_t i = 0; i < 2 * TR_COUNT(cases); i++) {
        const trial t = try_link(profile_named(cases[i / 2].name), 1, i % 2);
        const int lost = TRIAL_SIZE - t.arrived, expected = TRIAL_SIZE * cases[i / 2].percent_lost / 100;
        // A wrapper takes the nearest millisecond, and not the next.
        assert_int_in_range(t.least, cases[i / 2].least - i % 2, cases[i / 2].least);
        assert_int_in_range(t.most, cases[i / 2].most - i % 2, cases[i / 2].most);
        assert_int_in_range(lost, expected * 3 / 4, expected * 5 / 4);
        assert_int_equal(lost > 2 * t.runs_lost, cases[i / 2].percent_lost == 10);
    }
    tr_error error;
    assert_false(tr_link_profile_named(&(tr_link_profile){0}, "bad", &error));
    assert_contains(error.message, "clean, good, poor or awful");
}

static void a_link_reorders_and_repeats_the_same_way_for_one_seed(void **state) {
    const tr_link_profile profile = {.round_trip_ms = 20, .reorder = 0.1f, .duplicate = 0.2f};
    const trial t = try_link(profile, 7, false);
    assert_int_equal(t.arrived, TRIAL_SIZE);
    assert_int_in_range(t.repeated, 1450, 1750);
    assert_int_in_range(t.overtaken, 800, 1100);
    assert_int_equal(t.digest, try_link(profile, 7, false).digest);
    assert_int_not_equal(t.digest, try_link(profile, 8, false).digest);
}

// ---- Real sockets ----

static void addresses_are_read_as_people_write_them(void **state) {
    const char *const good[][2] = {
        {"1.2.3.4:5", "1.2.3.4:5"},
        {"1.2.3.4", "1.2.3.4:9"},
        {"[::1]:65535", "[::1]:65535"},
        {"::1", "[::1]:9"},
        {"[fe80:0::A]", "[fe80::a]:9"},
        {"4000", "127.0.0.1:4000"},
        {":0", "127.0.0.1:0"},
        {"localhost:7", "127.0.0.1:7"},
        {"::", "[::]:9"},
        {"[::ffff:1.2.3.4]:5", "1.2.3.4:5"},
    };
    const char *const bad[] = {"", ":", "1.2.3", "1.2.3.4:", "1.2.3.4:65536", "[::1", "[::1]x", "a:b:c", "udp://h:1"};
    tr_address address;
    for (size_t i = 0; i < TR_COUNT(good); i++) {
        assert_true(tr_address_parse(&address, good[i][0], 9, NULL));
        assert_string_equal(tr_address_text(&address), good[i][1]);
    }
    for (size_t i = 0; i < TR_COUNT(bad); i++) {
        tr_error error;
        assert_false(tr_address_parse(&address, bad[i], 9, &error));
        assert_contains(error.message, test_format("\"%s\"", bad[i]));
    }
}

static void a_token_may_give_an_ipv4_address_as_ipv6_maps_it(void **state) {
    const tr_token_key key = tr_token_key_make();
    tr_token token;
    assert_true(tr_token_make(
        &(tr_token_options){.key = &key, .servers = (const char *[]){"[::1]:5"}, .server_count = 1}, &token, NULL));
    enum { PUBLIC_HOST = 1094 };
    memcpy(token.bytes + PUBLIC_HOST + 10, (uint8_t[]){0xff, 0xff, 0, 127}, 4);
    tr_token_public contents;
    assert_true(tr_token_read(&contents, &token, NULL));
    assert_string_equal(tr_address_text(contents.terms.servers), "127.0.0.1:5");
}

static void assert_refused(tr_endpoint *(*open)(const tr_endpoint_desc *, tr_error *), tr_endpoint_desc desc,
                           const char *cause) {
    tr_error error;
    desc.clock = rig_clock;
    assert_null(open(&desc, &error));
    assert_contains(error.message, cause);
}

static void close_nothing(tr_socket *socket) {}

static void beyond_loopback_nothing_works_without_a_key(void **state) {
    rig_open(1, 1);
    assert_refused(tr_endpoint_listen, (tr_endpoint_desc){.socket = tr_network_open(rig.network, NULL)}, "needs a key");
    assert_refused(tr_endpoint_connect,
                   (tr_endpoint_desc){.socket = tr_network_open(rig.network, NULL), .address = server_text()},
                   "takes a token");
    tr_socket named_any = {.close = close_nothing, .address.family = TR_ADDRESS_IPV4};
    assert_refused(tr_endpoint_listen, (tr_endpoint_desc){.socket = &named_any, .key = &rig.key}, "public address");
    assert_refused(tr_endpoint_listen, (tr_endpoint_desc){.address = ":0", .key = &(tr_token_key){{0}}}, "all zeros");
    assert_refused(tr_endpoint_listen, (tr_endpoint_desc){.address = ":0", .slots = 257}, "at most 256");
}

static void talk_over_udp(const char *where) {
    setenv("XDG_DATA_HOME", test_scratch_path("data"), 1);
    tr_error error;
    server->endpoint = tr_endpoint_listen(&(tr_endpoint_desc){.clock = rig_clock, .address = where}, &error);
    if (!server->endpoint && strchr(where, '[')) skip();
    assert_non_null(server->endpoint);
    const char *address = server_text();
    assert_refused(tr_endpoint_listen, (tr_endpoint_desc){.address = address}, "another program has that port");

    peer *client = &rig.peers[1];
    rig.peer_count = 2;
    const tr_link_profile poor = profile_named("poor");
    client->endpoint =
        tr_endpoint_connect(&(tr_endpoint_desc){.clock = rig_clock, .address = address, .link = &poor}, &error);
    rig_await(client, TR_WIRE_CONNECTED, 9000);
    assert_true(rig.now >= 280 * MS);
    assert_true(tr_endpoint_send_message(client->endpoint, 0, large, 5000));
    rig_await(server, TR_WIRE_MESSAGE, 9000);
    assert_int_equal(server->last.size, 5000);

    tr_endpoint_close(server->endpoint);
    server->endpoint = NULL;
    rig_await(client, TR_WIRE_DISCONNECTED, 1000);
    assert_refused(tr_endpoint_connect, (tr_endpoint_desc){.address = address}, "no server of yours is running");
}

static void on_ipv4_loopback_a_user_joins_their_own_server_with_no_key(void **state) {
    talk_over_udp("127.0.0.1:0");
}

static void on_ipv6_loopback_a_user_joins_their_own_server_with_no_key(void **state) {
    talk_over_udp("[::1]:0");
}

TEST_MAIN(WIRE_TEST(a_client_connects_and_the_server_learns_who_it_is),
          WIRE_TEST(a_full_server_says_so_and_has_room_again_when_someone_leaves),
          WIRE_TEST(two_who_race_for_the_last_slot_get_it_and_a_refusal),
          WIRE_TEST(a_reason_gets_through_an_awful_link),
          WIRE_TEST(a_partition_times_out_both_sides_and_a_shorter_one_neither),
          WIRE_TEST(a_server_that_paused_does_not_blame_its_clients),
          WIRE_TEST(a_client_tries_each_server_of_its_token),
          WIRE_TEST(tokens_that_are_not_for_here_and_now_are_dropped_and_counted),
          WIRE_TEST(a_client_gives_up_when_its_token_runs_out), WIRE_TEST(one_client_id_is_admitted_once_at_a_time),
          WIRE_TEST(under_any_faults_messages_arrive_in_order_and_only_delivered_packets_are_acked),
          WIRE_TEST(every_packet_of_a_burst_is_acked_on_a_perfect_link), WIRE_TEST(counters_wrap_without_harm),
          WIRE_TEST(the_largest_messages_arrive_and_larger_ones_are_refused),
          WIRE_TEST(a_backlog_past_the_limit_ends_the_connection), WIRE_TEST(the_statistics_measure_the_link),
          WIRE_TEST(steady_play_allocates_nothing), WIRE_TEST(each_profile_has_its_delay_and_its_loss),
          TEST(a_link_that_is_looked_at_once_a_frame_keeps_its_round_trip),
          WIRE_TEST(a_link_reorders_and_repeats_the_same_way_for_one_seed),
          TEST(addresses_are_read_as_people_write_them), TEST(a_token_may_give_an_ipv4_address_as_ipv6_maps_it),
          WIRE_TEST(beyond_loopback_nothing_works_without_a_key),
          WIRE_TEST(on_ipv4_loopback_a_user_joins_their_own_server_with_no_key),
          WIRE_TEST(on_ipv6_loopback_a_user_joins_their_own_server_with_no_key))
