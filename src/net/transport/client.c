// A client's side of the handshake: the standard's state machine, up to "connected".
#include "net/transport/state.h"

#include <sodium.h>

struct tr_wire_client {
    tr_token_public token;
    size_t server_index;
    uint8_t challenge[TR_CHALLENGE_SIZE];
    bool was_denied; // by any of the servers
};

// The sequence goes on from one server to the next, since the key does.
static void try_server(tr_endpoint *endpoint, size_t index) {
    tr_connection *c = endpoint->connections;
    endpoint->client->server_index = index;
    endpoint->address = c->peer = endpoint->client->token.terms.servers[index];
    c->phase = TR_CONNECTION_REQUESTING;
    c->window = (tr_replay_window){0};
    c->heard_at = c->next_beat_at = endpoint->now;
}

static void give_up_on_server(tr_endpoint *endpoint) {
    const tr_wire_client *client = endpoint->client;
    if (client->server_index + 1 < client->token.terms.server_count) {
        try_server(endpoint, client->server_index + 1);
        return;
    }
    // A server ignores a token that has expired, so only the date here can tell the player that.
    const tr_goodbye goodbye = client->was_denied                                           ? TR_GOODBYE_FULL
                               : endpoint->connections->phase == TR_CONNECTION_RESPONDING   ? TR_GOODBYE_TIMED_OUT
                               : client->token.sealed.expires <= tr_endpoint_date(endpoint) ? TR_GOODBYE_TOKEN_EXPIRED
                                                                                            : TR_GOODBYE_NO_ANSWER;
    tr_connection_end(endpoint, endpoint->connections, goodbye, NULL, 0);
}

void tr_wire_client_check_time(tr_endpoint *endpoint) {
    tr_connection *c = endpoint->connections;
    const tr_token_public *token = &endpoint->client->token;
    if ((endpoint->now - endpoint->opened_at) / TR_WIRE_SECOND >= token->sealed.expires - token->created)
        tr_connection_end(endpoint, c, TR_GOODBYE_TOKEN_EXPIRED, NULL, 0);
    else if (endpoint->now - c->heard_at > c->timeout)
        give_up_on_server(endpoint);
}

void tr_wire_client_flush(tr_endpoint *endpoint) {
    tr_connection *c = endpoint->connections;
    if (endpoint->now < c->next_beat_at) return;
    if (c->phase == TR_CONNECTION_RESPONDING) {
        tr_connection_send(endpoint, c, TR_PACKET_RESPONSE, endpoint->client->challenge, TR_CHALLENGE_SIZE);
        return;
    }
    uint8_t request[TR_REQUEST_SIZE];
    tr_request_write(request, &endpoint->client->token.sealed);
    endpoint->socket->send(endpoint->socket, &c->peer, request, sizeof request);
    c->next_beat_at = endpoint->now + TR_WIRE_BEAT;
}

tr_drop tr_wire_client_receive(tr_endpoint *endpoint) {
    tr_connection *c = endpoint->connections;
    tr_packet packet;
    tr_drop drop = tr_packet_peek(&packet, &endpoint->datagram, false);
    if (drop != TR_KEEP) return drop;
    if (!tr_address_equal(&endpoint->datagram.from, &c->peer)) return TR_DROP_STRANGER;
    if (c->phase == TR_CONNECTION_NONE) return TR_DROP_UNEXPECTED;
    if (c->phase >= TR_CONNECTION_OPEN) return tr_connection_receive(endpoint, c, &packet);

    drop = tr_packet_open(&packet, &endpoint->datagram, endpoint->protocol, &c->receiving_key, &c->window);
    if (drop != TR_KEEP) return drop;
    if (packet.type == TR_PACKET_DENIED) {
        endpoint->client->was_denied = true;
        give_up_on_server(endpoint);
    } else if (packet.type == TR_PACKET_CHALLENGE && c->phase == TR_CONNECTION_REQUESTING) {
        memcpy(endpoint->client->challenge, packet.body, TR_CHALLENGE_SIZE);
        c->phase = TR_CONNECTION_RESPONDING;
        c->heard_at = c->next_beat_at = endpoint->now;
    } else if (packet.type == TR_PACKET_KEEP_ALIVE && c->phase == TR_CONNECTION_RESPONDING) {
        tr_connection_open(endpoint, c);
    } else {
        return TR_DROP_UNEXPECTED;
    }
    return TR_KEEP;
}

// ---- Opening and closing ----

static bool make_own_token(tr_token *token, const tr_endpoint *endpoint, const tr_endpoint_desc *desc,
                           tr_error *error) {
    tr_address server;
    if (!tr_address_parse(&server, desc->address ? desc->address : "127.0.0.1", TR_DEFAULT_PORT, error)) return false;
    if (!desc->key && !tr_address_is_loopback(&server))
        return tr_error_set(error, NULL, 0, 0,
                            "%s is not on loopback, so joining it takes a token, or the server's key",
                            tr_address_text(&server));
    tr_token_key local_key;
    if (!desc->key && !tr_local_key_find(&local_key, &server, error)) return false;
    const tr_token_options wanted = {
        .key = desc->key ? desc->key : &local_key,
        .servers = (const char *[]){tr_address_text(&server)},
        .server_count = 1,
        .client_id = desc->client_id,
        .match = desc->match,
        .protocol = desc->protocol,
        .created = tr_endpoint_date(endpoint),
        .timeout = desc->timeout,
    };
    return tr_token_make(&wanted, token, error);
}

// The narrowest address from which all of the servers can be reached.
static tr_address own_address(const tr_token_terms *terms) {
    bool any_six = false, all_six = true, all_loopback = true;
    for (size_t i = 0; i < terms->server_count; i++) {
        any_six |= terms->servers[i].family == TR_ADDRESS_IPV6;
        all_six &= terms->servers[i].family == TR_ADDRESS_IPV6;
        all_loopback &= tr_address_is_loopback(&terms->servers[i]);
    }
    if (all_loopback && all_six) return (tr_address){.family = TR_ADDRESS_IPV6, .host = {[15] = 1}};
    if (all_loopback && !any_six) return (tr_address){.family = TR_ADDRESS_IPV4, .host = {127, 0, 0, 1}};
    return (tr_address){.family = any_six ? TR_ADDRESS_IPV6 : TR_ADDRESS_IPV4};
}

static bool start_connecting(tr_endpoint *endpoint, const tr_endpoint_desc *desc, tr_error *error) {
    tr_token own;
    tr_token_public *token = &endpoint->client->token;
    if (!desc->token && !make_own_token(&own, endpoint, desc, error)) return false;
    if (!tr_token_read(token, desc->token ? desc->token : &own, error)) return false;
    const tr_address address = own_address(&token->terms);
    if (!tr_endpoint_bind(endpoint, desc, &address, error)) return false;

    endpoint->protocol = token->sealed.protocol;
    endpoint->opened_at = endpoint->now = endpoint->clock.now(endpoint->clock.context); // a look-up takes time
    *endpoint->connections = (tr_connection){.sending_key = token->terms.to_server,
                                             .receiving_key = token->terms.to_client,
                                             .timeout = tr_timeout_of(token->terms.timeout)};
    try_server(endpoint, 0);
    return true;
}

tr_endpoint *tr_endpoint_connect(const tr_endpoint_desc *desc, tr_error *error) {
    tr_endpoint *endpoint = tr_endpoint_create(desc, 1);
    endpoint->client = tr_alloc_zero(sizeof *endpoint->client);
    if (start_connecting(endpoint, desc, error)) return endpoint;
    tr_endpoint_close(endpoint);
    return NULL;
}

void tr_wire_client_destroy(tr_wire_client *client) {
    if (client) sodium_memzero(client, sizeof *client);
    tr_free(client);
}
