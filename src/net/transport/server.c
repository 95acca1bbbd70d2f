// A server's side of the handshake, step by step as the standard has it. All that it needs is allocated at the start.
#include "net/transport/state.h"

#include "base/map.h"
#include "net/transport/octets.h"
#include "platform/folder.h"

#include <sodium.h>

enum { DEFAULT_SLOTS = 16, GUESTS_PER_SLOT = 4, SPARE_GUESTS = 16, TOKEN_HISTORY = 4096 };

// Someone who has shown a token, and is still to answer the challenge: the standard's encryption mapping.
typedef struct guest {
    tr_address address;
    tr_token_key to_server, to_client;
    uint64_t client_id, token_id;
    int32_t timeout;
    uint64_t expires_at; // zero if the place is free
} guest;

typedef struct known_token {
    uint64_t id;
    tr_address shown_from;
    bool is_spent;
} known_token;

struct tr_wire_server {
    tr_token_key key, challenge_key;
    uint64_t challenge_sequence;
    uint64_t sequence; // of packets to guests
    char *key_file;

    guest *guests;
    size_t guest_count;

    known_token tokens[TOKEN_HISTORY]; // a ring
    size_t tokens_seen;
    tr_map token_places;
};

// ---- Who is here ----

static tr_connection *connection_at(const tr_endpoint *endpoint, const tr_address *address) {
    for (tr_connection *c = endpoint->connections; c < endpoint->connections + endpoint->slots; c++)
        if (c->phase != TR_CONNECTION_NONE && tr_address_equal(&c->peer, address)) return c;
    return NULL;
}

bool tr_endpoint_has_peer(const tr_endpoint *endpoint, const tr_address *address) {
    return connection_at(endpoint, address) != NULL;
}

static bool is_connected(const tr_endpoint *endpoint, uint64_t client_id) {
    for (const tr_connection *c = endpoint->connections; c < endpoint->connections + endpoint->slots; c++)
        if (c->phase == TR_CONNECTION_OPEN && c->holder.client_id == client_id) return true;
    return false;
}

// The lowest free slot, or else one whose client is only being told why it left.
static tr_connection *free_slot(tr_endpoint *endpoint) {
    tr_connection *leaving = NULL;
    for (tr_connection *c = endpoint->connections; c < endpoint->connections + endpoint->slots; c++) {
        if (c->phase == TR_CONNECTION_OPEN || c->end_untold) continue;
        if (c->phase == TR_CONNECTION_NONE) return c;
        leaving = c;
    }
    return leaving;
}

// With a NULL address, a free place.
static guest *guest_at(tr_endpoint *endpoint, const tr_address *address) {
    tr_wire_server *server = endpoint->server;
    for (guest *g = server->guests; g < server->guests + server->guest_count; g++) {
        const bool is_free = g->expires_at <= endpoint->now;
        if (address ? !is_free && tr_address_equal(&g->address, address) : is_free) return g;
    }
    return NULL;
}

// Gives what is known of a token, which is new if it is.
static known_token *remember_token(tr_wire_server *server, uint64_t id, const tr_address *from) {
    uint64_t place;
    if (tr_map_get(&server->token_places, id, &place)) return &server->tokens[place];
    place = server->tokens_seen % TOKEN_HISTORY;
    if (server->tokens_seen++ >= TOKEN_HISTORY) tr_map_remove(&server->token_places, server->tokens[place].id);
    tr_map_set(&server->token_places, id, place);
    server->tokens[place] = (known_token){.id = id, .shown_from = *from};
    return &server->tokens[place];
}

// ---- The handshake ----

static tr_drop reply(tr_endpoint *endpoint, const tr_token_key *key, tr_packet_type type, const void *body,
                     size_t size) {
    uint8_t bytes[TR_MAX_DATAGRAM];
    const tr_packet packet = {type, endpoint->server->sequence++, body, size};
    const size_t count = tr_packet_seal(bytes, &packet, endpoint->protocol, key);
    endpoint->socket->send(endpoint->socket, &endpoint->datagram.from, bytes, count);
    return TR_KEEP;
}

static tr_drop challenge(tr_endpoint *endpoint, const tr_token_private *token, uint64_t token_id) {
    tr_wire_server *server = endpoint->server;
    guest *g = guest_at(endpoint, &endpoint->datagram.from);
    if (!g) g = guest_at(endpoint, NULL);
    if (!g) return TR_DROP_UNEXPECTED;
    const int32_t timeout = token->terms.timeout;
    *g = (guest){
        .address = endpoint->datagram.from,
        .to_server = token->terms.to_server,
        .to_client = token->terms.to_client,
        .client_id = token->holder.client_id,
        .token_id = token_id,
        .timeout = timeout,
        .expires_at = endpoint->now + tr_timeout_of(timeout < 0 ? TR_DEFAULT_TIMEOUT : timeout),
    };
    uint8_t body[TR_CHALLENGE_SIZE];
    const uint64_t sequence = server->challenge_sequence++;
    tr_challenge_seal(tr_put_number(body, sequence, 8), &token->holder, sequence, &server->challenge_key);
    return reply(endpoint, &g->to_client, TR_PACKET_CHALLENGE, body, sizeof body);
}

static bool names_server(const tr_token_terms *terms, const tr_address *server) {
    for (size_t i = 0; i < terms->server_count; i++)
        if (tr_address_equal(&terms->servers[i], server)) return true;
    return false;
}

tr_drop tr_request_open(tr_token_private *token, tr_token_sealed *sealed, const tr_datagram *datagram,
                        uint64_t protocol, const tr_token_key *key, const tr_address *server, uint64_t date) {
    const tr_drop drop = tr_request_read(sealed, datagram, protocol);
    if (drop != TR_KEEP) return drop;
    if (sealed->expires <= date) return TR_DROP_TOKEN_EXPIRED;
    if (!tr_token_unseal(token, sealed, key)) return TR_DROP_FORGED;
    return names_server(&token->terms, server) ? TR_KEEP : TR_DROP_TOKEN_ELSEWHERE;
}

static tr_drop take_request(tr_endpoint *endpoint) {
    const tr_address *from = &endpoint->datagram.from;
    tr_token_sealed sealed;
    tr_token_private token;
    const tr_drop drop = tr_request_open(&token, &sealed, &endpoint->datagram, endpoint->protocol,
                                         &endpoint->server->key, &endpoint->address, tr_endpoint_date(endpoint));
    if (drop != TR_KEEP) return drop;
    if (connection_at(endpoint, from) || is_connected(endpoint, token.holder.client_id)) return TR_DROP_UNEXPECTED;

    // The standard would take a spent token again from the same address. Its keys would then meet the same nonces
    // twice, and a recorded session could be played back.
    const uint64_t token_id = tr_token_id(&sealed);
    const known_token *known = remember_token(endpoint->server, token_id, from);
    if (known->is_spent || !tr_address_equal(&known->shown_from, from)) return TR_DROP_TOKEN_REUSED;

    if (!free_slot(endpoint)) return reply(endpoint, &token.terms.to_client, TR_PACKET_DENIED, NULL, 0);
    return challenge(endpoint, &token, token_id);
}

static tr_drop take_response(tr_endpoint *endpoint, guest *g, const tr_packet *packet) {
    tr_reader reader = {.at = packet->body, .left = packet->size};
    const uint64_t sequence = tr_read_fixed(&reader, 8);
    tr_token_holder holder;
    if (!tr_challenge_unseal(&holder, reader.at, sequence, &endpoint->server->challenge_key)) return TR_DROP_FORGED;
    if (holder.client_id != g->client_id) return TR_DROP_FORGED;
    if (is_connected(endpoint, holder.client_id)) return TR_DROP_UNEXPECTED;
    tr_connection *c = free_slot(endpoint);
    if (!c) return reply(endpoint, &g->to_client, TR_PACKET_DENIED, NULL, 0);

    tr_connection_hang_up(endpoint, c);
    *c = (tr_connection){
        .peer = g->address,
        .sending_key = g->to_client,
        .receiving_key = g->to_server,
        .holder = holder,
        .timeout = tr_timeout_of(g->timeout),
    };
    remember_token(endpoint->server, g->token_id, &g->address)->is_spent = true;
    *g = (guest){0};
    tr_connection_open(endpoint, c);
    return TR_KEEP;
}

tr_drop tr_wire_server_receive(tr_endpoint *endpoint) {
    tr_datagram *datagram = &endpoint->datagram;
    if (datagram->size > 0 && datagram->bytes[0] == TR_PACKET_REQUEST) return take_request(endpoint);
    tr_packet packet;
    tr_drop drop = tr_packet_peek(&packet, datagram, true);
    if (drop != TR_KEEP) return drop;
    tr_connection *c = connection_at(endpoint, &datagram->from);
    if (c) return tr_connection_receive(endpoint, c, &packet);

    guest *g = guest_at(endpoint, &datagram->from);
    if (!g) return TR_DROP_STRANGER;
    if (packet.type != TR_PACKET_RESPONSE) return TR_DROP_UNEXPECTED;
    drop = tr_packet_open(&packet, datagram, endpoint->protocol, &g->to_server, NULL);
    return drop == TR_KEEP ? take_response(endpoint, g, &packet) : drop;
}

// ---- Opening and closing ----

bool tr_endpoint_may_listen(const tr_endpoint_desc *desc, const tr_address *address, tr_error *error) {
    if (desc->slots > TR_WIRE_MAX_SLOTS)
        return tr_error_set(error, NULL, 0, 0, "a server has at most %d slots, not %u", TR_WIRE_MAX_SLOTS, desc->slots);
    if (desc->key && sodium_is_zero(desc->key->bytes, sizeof desc->key->bytes))
        return tr_error_set(error, NULL, 0, 0, "the key is all zeros, which is no secret; troupe token key makes one");
    if (!desc->key && !tr_address_is_loopback(address))
        return tr_error_set(error, NULL, 0, 0,
                            "%s is not on loopback, so the server needs a key; troupe token key makes one",
                            tr_address_text(address));
    if (tr_address_is_any(address) && !desc->public_address)
        return tr_error_set(error, NULL, 0, 0,
                            "a server on %s must be told its public address, the one that its tokens name",
                            tr_address_text(address));
    return true;
}

static bool start_listening(tr_endpoint *endpoint, const tr_endpoint_desc *desc, tr_error *error) {
    tr_address address;
    if (desc->socket)
        address = desc->socket->address;
    else if (!tr_address_parse(&address, desc->address ? desc->address : "127.0.0.1", TR_DEFAULT_PORT, error))
        return false;
    if (!tr_endpoint_may_listen(desc, &address, error) || !tr_endpoint_bind(endpoint, desc, &address, error))
        return false;
    endpoint->address = endpoint->socket->address;
    if (desc->public_address &&
        !tr_address_parse(&endpoint->address, desc->public_address, endpoint->address.port, error))
        return false;
    if (desc->key) return true;
    endpoint->server->key_file = tr_local_key_leave(&endpoint->server->key, &endpoint->address, error);
    return endpoint->server->key_file != NULL;
}

// A connection's packets have the same key and count from zero, and a door's denials from 3 * 2^62. The place between
// is random, since another server that the token names has that key too, as has this one when it is started again.
static uint64_t first_guest_sequence(void) {
    uint64_t random;
    randombytes_buf(&random, sizeof random);
    return UINT64_C(1) << 63 | random >> 3;
}

tr_endpoint *tr_endpoint_listen(const tr_endpoint_desc *desc, tr_error *error) {
    tr_endpoint *endpoint =
        tr_endpoint_create(desc, desc->slots && desc->slots <= TR_WIRE_MAX_SLOTS ? desc->slots : DEFAULT_SLOTS);
    tr_wire_server *server = endpoint->server = tr_alloc_zero(sizeof *server);
    server->key = desc->key ? *desc->key : tr_token_key_make();
    server->challenge_key = tr_token_key_make();
    server->sequence = first_guest_sequence();
    server->guest_count = endpoint->slots * GUESTS_PER_SLOT + SPARE_GUESTS;
    server->guests = tr_alloc_zero(server->guest_count * sizeof *server->guests);
    if (!tr_map_try_reserve(&server->token_places, TOKEN_HISTORY)) tr_out_of_memory(sizeof server->tokens);
    if (start_listening(endpoint, desc, error)) return endpoint;
    tr_endpoint_close(endpoint);
    return NULL;
}

void tr_wire_server_destroy(tr_wire_server *server) {
    if (!server) return;
    if (server->key_file) tr_file_remove(server->key_file, NULL);
    tr_free(server->key_file);
    sodium_memzero(server->guests, server->guest_count * sizeof *server->guests);
    tr_free(server->guests);
    tr_map_free(&server->token_places);
    sodium_memzero(&server->key, sizeof server->key);
    tr_free(server);
}
