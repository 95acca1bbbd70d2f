// A server and clients on a simulated network and clock, for the tests of the transport.
#ifndef TROUPE_TESTS_NET_WIRE_RIG_H
#define TROUPE_TESTS_NET_WIRE_RIG_H

#include "net/transport/endpoint.h"
#include "support/test.h"

#define MS UINT64_C(1000000)
#define DATE UINT64_C(1800000000)

/// An endpoint, and what it has been told.
typedef struct peer peer;
struct peer {
    tr_endpoint *endpoint;
    tr_socket *socket;
    bool stalled;
    void (*hear)(peer *self, const tr_wire_event *event);
    int events[TR_WIRE_PACKET + 1];
    tr_wire_event last; // with no pointers
    uint8_t data[TR_WIRE_MAX_PACKET + 1];
    tr_goodbye goodbye;
    char reason[600];
};

static struct {
    uint64_t now;
    tr_network *network;
    tr_token_key key;
    peer peers[8]; // the server first
    size_t peer_count;
} rig;

static peer *const server = &rig.peers[0];

static uint64_t rig_now(void *context) {
    return rig.now;
}

static const tr_clock rig_clock = {.now = rig_now};

static inline int rig_close(void **state) {
    for (size_t i = 0; i < rig.peer_count; i++) tr_endpoint_close(rig.peers[i].endpoint);
    tr_network_destroy(rig.network);
    memset(&rig, 0, sizeof rig);
    return 0;
}

#define WIRE_TEST(function) cmocka_unit_test_teardown(function, rig_close)

static inline peer *rig_add(tr_endpoint *(*open)(const tr_endpoint_desc *, tr_error *), tr_endpoint_desc desc,
                            const tr_link_profile *profile) {
    peer *added = &rig.peers[rig.peer_count++];
    added->socket = desc.socket = desc.socket ? desc.socket : tr_network_open(rig.network, profile);
    desc.clock = rig_clock;
    desc.unix_time = DATE + rig.now / (1000 * MS);
    if (!desc.key) desc.key = &rig.key;
    tr_error error;
    added->endpoint = open(&desc, &error);
    if (!added->endpoint) fail_msg("%s", error.message);
    return added;
}

static inline void rig_open(uint32_t slots, uint64_t seed) {
    rig_close(NULL);
    rig.network = tr_network_create(rig_clock, seed);
    rig.key = tr_token_key_make();
    rig_add(tr_endpoint_listen, (tr_endpoint_desc){.slots = slots}, NULL);
}

static inline const char *server_text(void) {
    return test_format("%s", tr_address_text(tr_endpoint_address(server->endpoint)));
}

static inline peer *rig_join(tr_endpoint_desc desc, const tr_link_profile *profile) {
    if (!desc.address) desc.address = server_text();
    return rig_add(tr_endpoint_connect, desc, profile);
}

static inline tr_token rig_token(tr_token_options desc) {
    const char *address = server_text();
    if (!desc.key) desc.key = &rig.key;
    if (!desc.created) desc.created = DATE;
    if (!desc.servers) desc.servers = &address, desc.server_count = 1;
    tr_token token;
    assert_true(tr_token_make(&desc, &token, NULL));
    return token;
}

static inline void peer_poll(peer *p) {
    for (tr_wire_event event; tr_endpoint_poll(p->endpoint, &event);) {
        p->events[event.kind]++;
        p->last = event;
        if (event.size && event.size < sizeof p->data) {
            memcpy(p->data, event.data, event.size);
            p->data[event.size] = 0;
        }
        if (event.kind == TR_WIRE_DISCONNECTED) {
            p->goodbye = event.goodbye;
            snprintf(p->reason, sizeof p->reason, "%s", event.reason);
        }
        if (p->hear) p->hear(p, &event);
    }
}

/// Runs everyone in steps of 10 ms.
static inline void rig_run(int ms) {
    for (int done = 0; done < ms; done += 10) {
        rig.now += 10 * MS;
        for (peer *p = rig.peers; p < rig.peers + rig.peer_count; p++) {
            if (!p->endpoint || p->stalled) continue;
            peer_poll(p);
            tr_endpoint_flush(p->endpoint);
        }
    }
}

static inline void rig_await(const peer *p, tr_wire_event_kind kind, int most_ms) {
    for (int ms = 0; !p->events[kind]; ms += 10) {
        if (ms >= most_ms) fail_msg("no event of kind %d came in %d ms; the last reason was: %s", kind, ms, p->reason);
        rig_run(10);
    }
}

static inline peer *rig_connect(tr_endpoint_desc desc, const tr_link_profile *profile) {
    peer *client = rig_join(desc, profile);
    rig_await(client, TR_WIRE_CONNECTED, 9000);
    return client;
}

static inline tr_link_profile profile_named(const char *name) {
    tr_link_profile profile;
    assert_true(tr_link_profile_named(&profile, name, NULL));
    return profile;
}

#define assert_dropped(p, why, count) assert_int_equal(tr_endpoint_dropped((p)->endpoint, why), count)

#endif
