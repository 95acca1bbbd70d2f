// Sorting datagrams by match.
#include "server/door.h"

#include "net/transport/octets.h"
#include "platform/folder.h"

#include <sodium.h>

#include <time.h>

enum { MOST_SORTED = 512, MOST_RECENT = 1 << 14 };

// The datagrams that may wait for a tick. Each caller is sure of a share, and may have more while its mailbox has room.
// An endpoint reads as many in one update, so none waits behind another caller's.
enum { SURE_SHARE = 16, LARGEST_SHARE = 256, COMMON_ROOM = 1024 };

// How long an address has from its last request until it must be connected.
static const uint64_t HANDSHAKE_TIME = TR_DEFAULT_TIMEOUT * UINT64_C(1000000000);

// A token's key seals a connection's packets from zero, and a match's challenges from past 2^63. No nonce may repeat.
static const uint64_t FIRST_DENIAL = UINT64_C(3) << 62;

typedef struct envelope {
    tr_address from;
    size_t size;
} envelope;

// All its memory is taken at once, so that a server's does not creep.
void tr_recent_add(tr_recent *recent, uint64_t key, uint64_t value) {
    tr_array_reserve(&recent->keys, MOST_RECENT);
    (void)tr_map_try_reserve(&recent->values, MOST_RECENT);
    if (recent->keys.count < MOST_RECENT) {
        tr_array_push(&recent->keys, key);
    } else {
        tr_map_remove(&recent->values, recent->keys.at[recent->oldest]);
        recent->keys.at[recent->oldest] = key;
        recent->oldest = (recent->oldest + 1) % MOST_RECENT;
    }
    tr_map_set(&recent->values, key, value);
}

void tr_recent_free(tr_recent *recent) {
    tr_map_free(&recent->values);
    tr_array_free(&recent->keys);
}

// ---- Routes ----

// Salted, so that nobody can choose an address that passes for another.
static uint64_t hash_of(const tr_door *door, const tr_address *address) {
    uint8_t bytes[1 + sizeof address->host + 2];
    tr_put_number(tr_put_bytes(tr_put_number(bytes, address->family, 1), address->host, sizeof address->host),
                  address->port, 2);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes, sizeof bytes, door->salt);
    return hash;
}

static tr_mailbox *route_of(const tr_door *door, const tr_address *address) {
    uint64_t box = 0;
    tr_map_get(&door->routes, hash_of(door, address), &box);
    return (tr_mailbox *)(uintptr_t)box; // NOLINT(performance-no-int-to-ptr)
}

static tr_caller *caller_at(tr_mailbox *box, const tr_address *address) {
    tr_caller *caller = box->callers.at;
    while (!tr_address_equal(&caller->address, address)) caller++;
    return caller;
}

static void forget(tr_door *door, tr_mailbox *box, tr_caller *caller) {
    tr_map_remove(&door->routes, hash_of(door, &caller->address));
    *caller = box->callers.at[--box->callers.count];
}

static void lay_route(tr_door *door, const tr_address *from, tr_mailbox *box) {
    tr_mailbox *old = route_of(door, from);
    if (old == box) return;
    if (old) forget(door, old, caller_at(old, from));
    tr_array_push(&box->callers, (tr_caller){.address = *from});
    tr_map_set(&door->routes, hash_of(door, from), (uintptr_t)box);
}

// ---- Sorting, with the lock ----

static tr_drop post(tr_mailbox *box, const tr_datagram *datagram) {
    tr_caller *caller = caller_at(box, &datagram->from);
    if (caller->waiting >= (box->waiting < COMMON_ROOM ? LARGEST_SHARE : SURE_SHARE)) return TR_DROP_TOO_FAST;
    caller->waiting++;
    box->waiting++;
    const envelope head = {datagram->from, datagram->size};
    uint8_t *at = tr_array_add(&box->arriving, sizeof head + head.size);
    tr_put_bytes(tr_put_bytes(at, &head, sizeof head), datagram->bytes, head.size);
    return TR_KEEP;
}

// A match remembers its tokens only while it lasts, so the door holds each to one address and one match. A token that
// reaches the usher and is given a match is always remembered, and so never starts another.
static tr_drop admit(tr_door *door, const tr_datagram *datagram, uint64_t id, uint64_t match, uint64_t now,
                     bool *refused) {
    tr_mailbox *box = route_of(door, &datagram->from);
    // Anyone can write a player's address on a request, which must not take that player from its match.
    if (box && caller_at(box, &datagram->from)->connected) return TR_DROP_UNEXPECTED;
    const uint64_t from = hash_of(door, &datagram->from);
    uint64_t first_use;
    if (!tr_map_get(&door->tokens.values, id, &first_use)) {
        box = door->usher(door->context, match, refused);
        if (!box) return TR_DROP_UNEXPECTED;
        lay_route(door, &datagram->from, box);
        tr_recent_add(&door->tokens, id, from + box->serial);
    } else if (!box || first_use != from + box->serial) {
        return TR_DROP_TOKEN_REUSED;
    }
    caller_at(box, &datagram->from)->asked_at = now;
    return post(box, datagram);
}

// ---- Sorting, without it ----

// One call's copy of what the lock guards, and what it has to add to the door's counts.
typedef struct sorting {
    tr_address address;
    uint64_t now, bytes_received, bytes_sent, dropped[TR_DROP_COUNT];
} sorting;

static void lock(tr_door *door) {
    if (door->lock) tr_mutex_lock(door->lock);
}

static void unlock(tr_door *door) {
    if (door->lock) tr_mutex_unlock(door->lock);
}

static tr_drop deny(tr_door *door, sorting *s, const tr_address *to, const tr_token_key *key) {
    uint8_t bytes[TR_MAX_DATAGRAM];
    const tr_packet packet = {.type = TR_PACKET_DENIED, .sequence = FIRST_DENIAL + door->denials++};
    const size_t size = tr_packet_seal(bytes, &packet, door->protocol, key);
    door->socket->send(door->socket, to, bytes, size);
    s->bytes_sent += size + tr_address_overhead(to);
    return TR_KEEP;
}

static tr_drop take_request(tr_door *door, sorting *s, const tr_datagram *datagram) {
    tr_token_sealed sealed;
    tr_token_private token;
    tr_drop drop =
        tr_request_open(&token, &sealed, datagram, door->protocol, &door->key, &s->address, (uint64_t)time(NULL));
    if (drop != TR_KEEP) return drop;
    bool refused = false;
    lock(door);
    drop = admit(door, datagram, tr_token_id(&sealed), tr_token_match(&token.holder), s->now, &refused);
    unlock(door);
    return refused ? deny(door, s, &datagram->from, &token.terms.to_client) : drop;
}

static tr_drop take(tr_door *door, sorting *s, const tr_datagram *datagram) {
    if (datagram->size == 0 || datagram->size > TR_MAX_DATAGRAM) return TR_DROP_MALFORMED;
    if (datagram->bytes[0] == TR_PACKET_REQUEST) return take_request(door, s, datagram);
    lock(door);
    tr_mailbox *box = route_of(door, &datagram->from);
    const tr_drop drop = box ? post(box, datagram) : TR_DROP_STRANGER;
    unlock(door);
    return drop;
}

bool tr_door_sort(tr_door *door, uint64_t now) {
    lock(door);
    sorting s = {door->address, .now = now};
    unlock(door);

    tr_datagram datagram;
    int count = 0;
    for (; count < MOST_SORTED; count++) {
        if (!door->socket->receive(door->socket, &datagram.from, datagram.bytes, &datagram.size)) break;
        s.bytes_received += datagram.size + tr_address_overhead(&datagram.from);
        const tr_drop drop = take(door, &s, &datagram);
        if (drop != TR_KEEP) s.dropped[drop]++;
    }

    lock(door);
    door->bytes_received += s.bytes_received;
    door->bytes_sent += s.bytes_sent;
    for (tr_drop why = 0; why < TR_DROP_COUNT; why++) door->dropped[why] += s.dropped[why];
    unlock(door);
    return count == MOST_SORTED;
}

// ---- Mailboxes ----

static void send_out(tr_socket *self, const tr_address *to, const void *data, size_t size) {
    tr_mailbox *box = (tr_mailbox *)self;
    box->outside->send(box->outside, to, data, size);
    box->bytes_sent += size + tr_address_overhead(to);
}

static bool read_mail(tr_socket *self, tr_address *from, uint8_t data[TR_MAX_DATAGRAM], size_t *size) {
    tr_mailbox *box = (tr_mailbox *)self;
    if (box->read == box->reading.count) return false;
    envelope head;
    memcpy(&head, box->reading.at + box->read, sizeof head);
    memcpy(data, box->reading.at + box->read + sizeof head, head.size);
    box->read += sizeof head + head.size;
    *from = head.from;
    *size = head.size;
    return true;
}

static void leave_open(tr_socket *self) {
    (void)self;
}

tr_socket *tr_mailbox_open(tr_door *door, tr_mailbox *box) {
    *box = (tr_mailbox){{send_out, read_mail, leave_open, door->address}, door->socket, .serial = ++door->serials};
    return &box->socket;
}

void tr_mailbox_close(tr_door *door, tr_mailbox *box) {
    while (box->callers.count) forget(door, box, box->callers.at);
    door->bytes_sent += box->bytes_sent;
    tr_array_free(&box->callers);
    tr_array_free(&box->arriving);
    tr_array_free(&box->reading);
    *box = (tr_mailbox){0};
}

void tr_mailbox_collect(tr_mailbox *box) {
    if (box->read < box->reading.count) return;
    const tr_mail done = box->reading;
    box->reading = box->arriving;
    box->arriving = done;
    box->arriving.count = box->waiting = box->read = 0;
    for (size_t i = 0; i < box->callers.count; i++) box->callers.at[i].waiting = 0;
}

void tr_mailbox_review(tr_door *door, tr_mailbox *box, const tr_endpoint *endpoint, uint64_t now) {
    door->bytes_sent += box->bytes_sent;
    box->bytes_sent = 0;
    for (size_t i = box->callers.count; i-- > 0;) {
        tr_caller *caller = &box->callers.at[i];
        if (tr_endpoint_has_peer(endpoint, &caller->address))
            caller->connected = true;
        else if (caller->connected || now > caller->asked_at + HANDSHAKE_TIME)
            forget(door, box, caller);
    }
}

// ---- The door ----

bool tr_door_open(tr_door *door, const tr_net_options *options, bool address_comes_later, tr_error *error) {
    door->key = options->key ? *options->key : tr_token_key_make();
    door->protocol = options->protocol ? options->protocol : TR_TOKEN_PROTOCOL;
    memcpy(door->salt, tr_token_key_make().bytes, sizeof door->salt);

    const char *named = options->public_address;
    const tr_endpoint_desc desc = {.key = options->key, .public_address = address_comes_later ? "" : named};
    tr_address address;
    if (!tr_address_parse(&address, options->address ? options->address : "127.0.0.1", TR_DEFAULT_PORT, error) ||
        !tr_endpoint_may_listen(&desc, &address, error) || !(door->socket = tr_udp_open(&address, error)))
        return false;
    door->address = door->socket->address;
    if (named && !tr_address_parse(&door->address, named, door->address.port, error)) return false;
    return options->key || (door->key_file = tr_local_key_leave(&door->key, &door->address, error));
}

void tr_door_close(tr_door *door) {
    if (door->key_file) tr_file_remove(door->key_file, NULL); // while the port is still ours
    tr_free(door->key_file);
    if (door->socket) door->socket->close(door->socket);
    tr_map_free(&door->routes);
    tr_recent_free(&door->tokens);
    sodium_memzero(&door->key, sizeof door->key);
}
