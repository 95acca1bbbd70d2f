// The calls on an endpoint. A poll reads one datagram at a time, and gives all that it brought before it reads the
// next, so nothing is queued, however much is sent.
#include "net/transport/state.h"

#include "base/text.h"

#include <sodium.h>

#include <time.h>

// The datagrams that are read before a poll gives false.
enum { ROUND_BASE = 1024, ROUND_PER_SLOT = 16 };

// ---- Opening and closing ----

static void read_clock(tr_endpoint *endpoint) {
    endpoint->now = endpoint->clock.now(endpoint->clock.context);
}

tr_endpoint *tr_endpoint_create(const tr_endpoint_desc *desc, uint32_t slots) {
    TR_ASSERT(desc->clock.now, "an endpoint needs a .clock");
    tr_crypto_start();
    tr_endpoint *endpoint = tr_alloc(sizeof *endpoint);
    *endpoint = (tr_endpoint){
        .socket = desc->socket,
        .protocol = desc->protocol ? desc->protocol : TR_TOKEN_PROTOCOL,
        .clock = desc->clock,
        .unix_time = desc->unix_time,
        .connections = tr_alloc_zero(slots * sizeof *endpoint->connections),
        .slots = slots,
    };
    read_clock(endpoint);
    endpoint->opened_at = endpoint->now;
    return endpoint;
}

bool tr_endpoint_bind(tr_endpoint *endpoint, const tr_endpoint_desc *desc, const tr_address *address, tr_error *error) {
    if (!endpoint->socket) endpoint->socket = tr_udp_open(address, error);
    if (!endpoint->socket) return false;
    if (desc->link) endpoint->socket = tr_link_wrap(endpoint->socket, desc->link, desc->clock, desc->link_seed);
    return true;
}

void tr_endpoint_close(tr_endpoint *endpoint) {
    if (!endpoint) return;
    for (tr_connection *c = endpoint->connections; c < endpoint->connections + endpoint->slots; c++) {
        tr_connection_hang_up(endpoint, c);
        tr_channel_destroy(c->channel);
    }
    tr_wire_server_destroy(endpoint->server); // while the port is still ours, since a key's file is named for it
    tr_wire_client_destroy(endpoint->client);
    if (endpoint->socket) endpoint->socket->close(endpoint->socket);
    sodium_memzero(endpoint->connections, endpoint->slots * sizeof *endpoint->connections);
    tr_free(endpoint->connections);
    tr_free(endpoint);
}

const tr_address *tr_endpoint_address(const tr_endpoint *endpoint) {
    return &endpoint->address;
}

uint64_t tr_endpoint_date(const tr_endpoint *endpoint) {
    if (!endpoint->unix_time) return (uint64_t)time(NULL);
    return endpoint->unix_time + (endpoint->now - endpoint->opened_at) / TR_WIRE_SECOND;
}

static tr_connection *open_connection(const tr_endpoint *endpoint, uint32_t slot) {
    tr_connection *c = slot < endpoint->slots ? &endpoint->connections[slot] : NULL;
    return c && c->phase == TR_CONNECTION_OPEN ? c : NULL;
}

static bool is_in_handshake(const tr_connection *c) {
    return c->phase == TR_CONNECTION_REQUESTING || c->phase == TR_CONNECTION_RESPONDING;
}

// ---- Receiving ----

static const char *reason_of(tr_endpoint *endpoint, const tr_connection *c) {
    static const struct {
        const char *on_client, *on_server;
    } sentences[TR_GOODBYE_COUNT] = {
        [TR_GOODBYE_CLOSED] = {"the server has closed the connection", "the connection was closed"},
        [TR_GOODBYE_KICKED] = {"the server removed you from the game", "the player was removed"},
        [TR_GOODBYE_WRONG_VERSION] = {"the server has another version of the game",
                                      "the player has another version of the game"},
        [TR_GOODBYE_MISBEHAVED] = {"something was sent that the protocol does not allow", NULL},
        [TR_GOODBYE_TOO_SLOW] = {"the connection could not keep up", NULL},
        [TR_GOODBYE_TIMED_OUT] = {"the connection to the server timed out", "the connection timed out"},
        [TR_GOODBYE_FULL] = {"the server is full", NULL},
        [TR_GOODBYE_NO_ANSWER] =
            {"connecting timed out: no server answers there, or it does not accept this key or token", NULL},
        [TR_GOODBYE_TOKEN_EXPIRED] = {"the token has expired", NULL},
    };
    const char *sentence = endpoint->server ? sentences[c->goodbye].on_server : NULL;
    tr_text_print_into(endpoint->reason, sizeof endpoint->reason, "%s%s%s",
                       sentence ? sentence : sentences[c->goodbye].on_client, c->detail[0] ? ": " : "", c->detail);
    return endpoint->reason;
}

static tr_wire_event event_of(const tr_endpoint *endpoint, const tr_connection *c, tr_wire_event_kind kind) {
    return (tr_wire_event){
        .kind = kind, .slot = (uint32_t)(c - endpoint->connections), .client_id = c->holder.client_id};
}

static void tell_start_or_end(tr_endpoint *endpoint, tr_wire_event *event) {
    tr_connection *c = endpoint->connections;
    while (!c->start_untold && !c->end_untold) c++;
    endpoint->untold--;
    if (c->start_untold) {
        c->start_untold = false;
        *event = event_of(endpoint, c, TR_WIRE_CONNECTED);
        event->data = c->holder.user_data;
        event->size = endpoint->server ? sizeof c->holder.user_data : 0;
        return;
    }
    c->end_untold = false;
    tr_channel_destroy(c->channel); // only now, since the last event may have pointed into it
    c->channel = NULL;
    *event = event_of(endpoint, c, TR_WIRE_DISCONNECTED);
    event->goodbye = c->goodbye;
    event->reason = reason_of(endpoint, c);
}

// Gives the next of what the last payload brought.
static bool deliver(tr_endpoint *endpoint, tr_connection *c, tr_wire_event *event) {
    tr_delivery *delivery = &endpoint->delivery;
    if (c->phase != TR_CONNECTION_OPEN) return false;
    if (delivery->acked_count) {
        *event = event_of(endpoint, c, TR_WIRE_ACKED);
        event->number = delivery->acked[--delivery->acked_count];
        return true;
    }
    *event = event_of(endpoint, c, TR_WIRE_MESSAGE);
    const size_t limit = endpoint->server ? TR_WIRE_MAX_CLIENT_MESSAGE : TR_WIRE_MAX_SERVER_MESSAGE;
    const tr_stream_result result = tr_stream_read(&c->channel->in, limit, &event->data, &event->size);
    if (result == TR_STREAM_MESSAGE) return true;
    if (result == TR_STREAM_TOO_LARGE) {
        tr_connection_leave(endpoint, c, TR_GOODBYE_MISBEHAVED, "a message is too large");
        return false;
    }
    if (delivery->size) {
        event->kind = TR_WIRE_PACKET;
        event->number = delivery->number;
        event->data = delivery->packet;
        event->size = delivery->size;
        delivery->size = 0;
        return true;
    }
    if (tr_channel_acks_press(c->channel)) tr_connection_send_payload(endpoint, c, NULL, 0);
    return false;
}

static bool read_datagram(tr_endpoint *endpoint) {
    tr_datagram *datagram = &endpoint->datagram;
    if (endpoint->datagrams_read >= ROUND_BASE + ROUND_PER_SLOT * endpoint->slots) return false;
    if (!endpoint->socket->receive(endpoint->socket, &datagram->from, datagram->bytes, &datagram->size)) return false;
    endpoint->datagrams_read++;
    const tr_drop drop = endpoint->server ? tr_wire_server_receive(endpoint) : tr_wire_client_receive(endpoint);
    if (drop != TR_KEEP) endpoint->dropped[drop]++;
    return true;
}

static void check_times(tr_endpoint *endpoint) {
    if (is_in_handshake(endpoint->connections)) tr_wire_client_check_time(endpoint);
    for (uint32_t slot = 0; slot < endpoint->slots; slot++)
        tr_connection_check_time(endpoint, &endpoint->connections[slot]);
}

bool tr_endpoint_poll(tr_endpoint *endpoint, tr_wire_event *event) {
    read_clock(endpoint);
    for (;;) {
        if (endpoint->delivering && deliver(endpoint, endpoint->delivering, event)) return true;
        endpoint->delivering = NULL;
        if (endpoint->untold) break;
        if (read_datagram(endpoint)) continue;
        check_times(endpoint); // after reading, or a pause here would be taken for the peer's silence
        if (endpoint->untold) break;
        endpoint->datagrams_read = 0;
        return false;
    }
    tell_start_or_end(endpoint, event);
    return true;
}

// ---- Sending ----

uint64_t tr_endpoint_send_packet(tr_endpoint *endpoint, uint32_t slot, const void *data, size_t size) {
    TR_ASSERT(size >= 1 && size <= TR_WIRE_MAX_PACKET, "tr_endpoint_send_packet: send 1 to %d bytes, not %zu",
              TR_WIRE_MAX_PACKET, size);
    tr_connection *c = open_connection(endpoint, slot);
    read_clock(endpoint);
    return c ? tr_connection_send_payload(endpoint, c, data, size) : 0;
}

bool tr_endpoint_send_message(tr_endpoint *endpoint, uint32_t slot, const void *data, size_t size) {
    tr_connection *c = open_connection(endpoint, slot);
    if (!c || size > (endpoint->server ? TR_WIRE_MAX_SERVER_MESSAGE : TR_WIRE_MAX_CLIENT_MESSAGE)) return false;
    if (tr_stream_backlog(&c->channel->out) + size > TR_WIRE_MAX_BACKLOG) {
        tr_endpoint_disconnect(endpoint, slot, TR_GOODBYE_TOO_SLOW, NULL);
        return false;
    }
    tr_stream_write(&c->channel->out, data, size);
    return true;
}

void tr_endpoint_flush(tr_endpoint *endpoint) {
    read_clock(endpoint);
    if (is_in_handshake(endpoint->connections)) tr_wire_client_flush(endpoint);
    for (uint32_t slot = 0; slot < endpoint->slots; slot++) tr_connection_flush(endpoint, &endpoint->connections[slot]);
}

void tr_endpoint_disconnect(tr_endpoint *endpoint, uint32_t slot, tr_goodbye goodbye, const char *detail) {
    tr_connection *c = slot < endpoint->slots ? &endpoint->connections[slot] : NULL;
    read_clock(endpoint);
    if (c && (c->phase == TR_CONNECTION_OPEN || is_in_handshake(c))) tr_connection_leave(endpoint, c, goodbye, detail);
}

// ---- Statistics ----

tr_wire_stats tr_endpoint_stats(const tr_endpoint *endpoint, uint32_t slot) {
    const tr_connection *c = open_connection(endpoint, slot);
    if (!c) return (tr_wire_stats){0};
    tr_wire_stats stats = c->stats;
    stats.round_trip_ms = c->channel->round_trip_ms;
    stats.jitter_ms = c->channel->jitter_ms;
    stats.loss = c->channel->loss;
    stats.backlog = tr_stream_backlog(&c->channel->out);
    return stats;
}

uint64_t tr_endpoint_dropped(const tr_endpoint *endpoint, tr_drop why) {
    return endpoint->dropped[why];
}

const char *tr_drop_name(tr_drop why) {
    static const char *const names[TR_DROP_COUNT] = {
        [TR_DROP_MALFORMED] = "malformed",
        [TR_DROP_WRONG_PROTOCOL] = "wrong_protocol",
        [TR_DROP_FORGED] = "forged",
        [TR_DROP_REPLAYED] = "replayed",
        [TR_DROP_STRANGER] = "stranger",
        [TR_DROP_UNEXPECTED] = "unexpected",
        [TR_DROP_TOO_FAST] = "too_fast",
        [TR_DROP_TOKEN_EXPIRED] = "token_expired",
        [TR_DROP_TOKEN_REUSED] = "token_reused",
        [TR_DROP_TOKEN_ELSEWHERE] = "token_elsewhere",
    };
    return names[why];
}
