// A connection from the end of its handshake, which is alike on both sides.
#include "net/transport/state.h"

#include "base/text.h"
#include "net/transport/octets.h"

enum {
    CLIENT_PACKET_RATE = 600, // a second
    CLIENT_PACKET_BURST = 256,
    DISCONNECT_COPIES = 10,
};

#define GOODBYE_BEAT (50 * TR_WIRE_MS)
#define GOODBYE_TIME TR_WIRE_SECOND

// ---- Sending ----

void tr_connection_send(tr_endpoint *endpoint, tr_connection *c, tr_packet_type type, const void *body, size_t size) {
    uint8_t bytes[TR_MAX_DATAGRAM];
    const tr_packet packet = {type, c->sequence++, body, size};
    const size_t count = tr_packet_seal(bytes, &packet, endpoint->protocol, &c->sending_key);
    endpoint->socket->send(endpoint->socket, &c->peer, bytes, count);
    c->next_beat_at = endpoint->now + TR_WIRE_BEAT;
    c->stats.packets_sent++;
    c->stats.bytes_sent += count + tr_address_overhead(&c->peer);
}

static void send_keep_alive(tr_endpoint *endpoint, tr_connection *c) {
    uint8_t body[TR_KEEP_ALIVE_SIZE] = {0};
    if (endpoint->server)
        tr_put_number(tr_put_number(body, (uint64_t)(c - endpoint->connections), 4), endpoint->slots, 4);
    tr_connection_send(endpoint, c, TR_PACKET_KEEP_ALIVE, body, sizeof body);
}

// A client takes no payload before a keep-alive, so until it is known to have had one, one goes before each.
static void send_as_payload(tr_endpoint *endpoint, tr_connection *c, const uint8_t *payload, size_t size) {
    if (!c->confirmed) send_keep_alive(endpoint, c);
    tr_connection_send(endpoint, c, TR_PACKET_PAYLOAD, payload, size);
}

uint64_t tr_connection_send_payload(tr_endpoint *endpoint, tr_connection *c, const void *packet, size_t size) {
    uint8_t payload[TR_MAX_PAYLOAD];
    const uint64_t number = c->sequence + !c->confirmed;
    const size_t count = tr_channel_write(c->channel, payload, number, endpoint->now, packet, size);
    if (count == 0) return 0;
    send_as_payload(endpoint, c, payload, count);
    return number;
}

static void send_goodbye(tr_endpoint *endpoint, tr_connection *c) {
    uint8_t payload[2 + TR_WIRE_MAX_REASON] = {TR_GOODBYE_MARK, (uint8_t)c->goodbye};
    const uint8_t *end = tr_put_bytes(payload + 2, c->detail, strlen(c->detail));
    send_as_payload(endpoint, c, payload, (size_t)(end - payload));
    c->next_beat_at = endpoint->now + GOODBYE_BEAT;
}

void tr_connection_flush(tr_endpoint *endpoint, tr_connection *c) {
    if (c->phase == TR_CONNECTION_OPEN) {
        while (tr_connection_send_payload(endpoint, c, NULL, 0)) continue;
        if (endpoint->now >= c->next_beat_at) send_keep_alive(endpoint, c);
    } else if (c->phase == TR_CONNECTION_LEAVING && endpoint->now >= c->next_beat_at) {
        send_goodbye(endpoint, c);
    }
}

// ---- Starting and ending ----

void tr_connection_open(tr_endpoint *endpoint, tr_connection *c) {
    c->phase = TR_CONNECTION_OPEN;
    c->channel = tr_channel_create();
    c->pace = (tr_pace){.per_second = CLIENT_PACKET_RATE, .burst = CLIENT_PACKET_BURST};
    c->heard_at = endpoint->now;
    c->confirmed = !endpoint->server;
    c->start_untold = true;
    endpoint->untold++;
    send_keep_alive(endpoint, c);
}

// The text may be the peer's, and will be shown or logged.
static void copy_printable(char detail[TR_WIRE_MAX_REASON + 1], const char *text, size_t size) {
    if (size > TR_WIRE_MAX_REASON) size = tr_utf8_trim(text, TR_WIRE_MAX_REASON);
    size_t count = 0;
    for (size_t i = 0; i < size;) {
        uint32_t character;
        const size_t length = tr_utf8_decode(text + i, size - i, &character);
        if (length && character >= ' ' && (character < 0x7f || character >= 0xa0)) {
            memcpy(detail + count, text + i, length);
            count += length;
        } else {
            detail[count++] = length ? ' ' : '?';
        }
        i += length ? length : 1;
    }
    detail[count] = '\0';
}

void tr_connection_end(tr_endpoint *endpoint, tr_connection *c, tr_goodbye goodbye, const char *detail, size_t size) {
    c->phase = TR_CONNECTION_NONE;
    c->goodbye = goodbye;
    c->ended_at = endpoint->now;
    copy_printable(c->detail, detail, size);
    c->end_untold = true;
    endpoint->untold++;
}

// The standard's disconnect packet has no room for a reason, and could overtake a payload that has. So the reason goes
// first, again and again, until the peer hangs up or a second has passed.
void tr_connection_leave(tr_endpoint *endpoint, tr_connection *c, tr_goodbye goodbye, const char *detail) {
    const bool has_news = c->phase == TR_CONNECTION_OPEN && (goodbye != TR_GOODBYE_CLOSED || detail);
    if (!has_news) tr_connection_hang_up(endpoint, c);
    tr_connection_end(endpoint, c, goodbye, detail, detail ? strlen(detail) : 0);
    if (!has_news) return;
    c->phase = TR_CONNECTION_LEAVING;
    send_goodbye(endpoint, c);
}

void tr_connection_hang_up(tr_endpoint *endpoint, tr_connection *c) {
    const bool peer_may_know_us = c->phase >= TR_CONNECTION_RESPONDING;
    for (int i = 0; peer_may_know_us && i < DISCONNECT_COPIES; i++)
        tr_connection_send(endpoint, c, TR_PACKET_DISCONNECT, NULL, 0);
    c->phase = TR_CONNECTION_NONE;
}

void tr_connection_check_time(tr_endpoint *endpoint, tr_connection *c) {
    const uint64_t now = endpoint->now;
    if (c->phase == TR_CONNECTION_LEAVING && now - c->ended_at >= GOODBYE_TIME) tr_connection_hang_up(endpoint, c);
    if (c->phase != TR_CONNECTION_OPEN) return;
    // Acks get twice as long, since a silence that is just short of the timeout holds them up too.
    if (now - c->heard_at > c->timeout)
        tr_connection_leave(endpoint, c, TR_GOODBYE_TIMED_OUT, NULL);
    else if (tr_stream_stalled_for(&c->channel->out, now) / 2 > c->timeout)
        tr_connection_leave(endpoint, c, TR_GOODBYE_TOO_SLOW, NULL);
}

// ---- Receiving ----

static tr_drop take_goodbye(tr_endpoint *endpoint, tr_connection *c, const tr_packet *packet) {
    if (packet->size < 2) return TR_DROP_MALFORMED;
    const tr_goodbye goodbye = packet->body[1] < TR_GOODBYE_COUNT ? (tr_goodbye)packet->body[1] : TR_GOODBYE_CLOSED;
    tr_connection_hang_up(endpoint, c);
    tr_connection_end(endpoint, c, goodbye, (const char *)packet->body + 2, packet->size - 2);
    return TR_KEEP;
}

static tr_drop take_payload(tr_endpoint *endpoint, tr_connection *c, const tr_packet *packet) {
    if (packet->body[0] == TR_GOODBYE_MARK) return take_goodbye(endpoint, c, packet);
    if (!tr_channel_read(c->channel, packet, endpoint->now, &endpoint->delivery)) return TR_DROP_MALFORMED;
    endpoint->delivering = c;
    return TR_KEEP;
}

tr_drop tr_connection_receive(tr_endpoint *endpoint, tr_connection *c, tr_packet *packet) {
    // Only authentic packets are charged, or anyone could spend a client's allowance by forging its address.
    if (endpoint->server && !tr_pace_allows(&c->pace, endpoint->now)) return TR_DROP_TOO_FAST;
    const tr_drop drop = tr_packet_open(packet, &endpoint->datagram, endpoint->protocol, &c->receiving_key, &c->window);
    if (drop != TR_KEEP) return drop;
    if (packet->type < TR_PACKET_KEEP_ALIVE)
        return TR_DROP_UNEXPECTED; // these can be replayed, so they count for nothing
    tr_pace_spend(&c->pace, endpoint->now);
    c->stats.bytes_received += endpoint->datagram.size + tr_address_overhead(&c->peer);
    c->heard_at = endpoint->now;
    c->confirmed = true;

    if (packet->type == TR_PACKET_DISCONNECT) {
        if (c->phase == TR_CONNECTION_OPEN) tr_connection_end(endpoint, c, TR_GOODBYE_CLOSED, NULL, 0);
        c->phase = TR_CONNECTION_NONE;
        return TR_KEEP;
    }
    if (c->phase != TR_CONNECTION_OPEN) return TR_DROP_UNEXPECTED;
    return packet->type == TR_PACKET_PAYLOAD ? take_payload(endpoint, c, packet) : TR_KEEP;
}
