// Writing and reading payloads, and what their acks tell of the link.
#include "net/transport/channel.h"

#include "net/transport/octets.h"

#include <troupe/math.h>

#include <math.h>

enum {
    HEADER_SIZE = 8,
    FRAGMENT_HEADER_SIZE = 4,
    HELD_TOO_LONG = 255,     // milliseconds, or more
    ACK_DELAY_MS = 50,       // for which an ack waits for a packet to take it along
    FIRST_PATIENCE_MS = 300, // before a fragment is sent again, while the round trip is unknown
    MOST_PATIENCE_MS = 1000, // since a peer that stalls makes the round trip look far longer than it is
    SLACK_MS = 40,           // for the ticks at both ends
    FRAGMENT_RATE = 240,     // payloads a second
    FRAGMENT_BURST = 16,
    LOSS_MEMORY = 128, // payloads
};
_Static_assert(HEADER_SIZE + FRAGMENT_HEADER_SIZE + TR_MAX_FRAGMENT <= TR_MAX_PAYLOAD, "a fragment must fit");

tr_channel *tr_channel_create(void) {
    tr_channel *channel = tr_alloc_zero(sizeof *channel);
    channel->pace = (tr_pace){.per_second = FRAGMENT_RATE, .burst = FRAGMENT_BURST};
    return channel;
}

void tr_channel_destroy(tr_channel *channel) {
    if (!channel) return;
    tr_stream_out_free(&channel->out);
    tr_stream_in_free(&channel->in);
    tr_free(channel);
}

// ---- Writing ----

static uint64_t patience_of(const tr_channel *channel) {
    if (!channel->is_measured) return FIRST_PATIENCE_MS * TR_WIRE_MS;
    const uint64_t ms = (uint64_t)(channel->round_trip_ms + 4 * channel->jitter_ms) + SLACK_MS;
    return (ms < MOST_PATIENCE_MS ? ms : MOST_PATIENCE_MS) * TR_WIRE_MS;
}

static uint8_t *put_fragments(tr_channel *channel, uint8_t *at, const uint8_t *end, tr_sent_payload *sent) {
    tr_fragment fragment;
    while (sent->fragment_count < TR_MAX_FRAGMENTS && end - at > FRAGMENT_HEADER_SIZE &&
           tr_stream_next_fragment(&channel->out, (size_t)(end - at) - FRAGMENT_HEADER_SIZE, sent->at,
                                   patience_of(channel), &fragment)) {
        sent->fragments[sent->fragment_count++] = fragment.id;
        at = tr_put_number(at, fragment.id, 2);
        at = tr_put_number(at, fragment.size, 2);
        at = tr_put_bytes(at, fragment.data, fragment.size);
    }
    return at;
}

static void put_header(const tr_channel *channel, uint8_t *at, size_t fragment_count, uint64_t now) {
    const uint64_t held = (now - channel->newest_at + TR_WIRE_MS / 2) / TR_WIRE_MS;
    at = tr_put_number(at, fragment_count, 1);
    at = tr_put_number(at, channel->newest, 2);
    at = tr_put_number(at, channel->received, 4);
    tr_put_number(at, held < HELD_TOO_LONG ? held : HELD_TOO_LONG, 1);
}

size_t tr_channel_write(tr_channel *channel, uint8_t payload[TR_MAX_PAYLOAD], uint64_t number, uint64_t now,
                        const void *packet, size_t size) {
    tr_sent_payload sent = {.number = number, .at = now, .has_packet = size > 0};
    uint8_t *at = payload + HEADER_SIZE;
    if (sent.has_packet || tr_pace_allows(&channel->pace, now))
        at = put_fragments(channel, at, payload + TR_MAX_PAYLOAD - size, &sent);
    if (!sent.has_packet && sent.fragment_count) tr_pace_spend(&channel->pace, now);

    if (sent.has_packet || sent.fragment_count)
        channel->sent[number % TR_SENT_HISTORY] = sent;
    else if (!tr_channel_acks_press(channel) && !(channel->owed && now >= channel->ack_due))
        return 0;
    put_header(channel, payload, sent.fragment_count, now);
    channel->owed = 0;
    channel->last_sent = number;
    return (size_t)(tr_put_bytes(at, packet, size) - payload);
}

// ---- Reading ----

typedef struct header {
    size_t fragment_count;
    uint16_t ack;
    uint32_t ack_bits;
    uint8_t held_ms;
} header;

static tr_sent_payload *sent_payload(tr_channel *channel, uint64_t number) {
    tr_sent_payload *sent = &channel->sent[number % TR_SENT_HISTORY];
    return sent->number == number && (sent->has_packet || sent->fragment_count) ? sent : NULL;
}

// The smoothing is TCP's, from RFC 6298.
static void measure(tr_channel *channel, uint64_t elapsed, uint8_t held_ms) {
    const float sample = tr_max((float)elapsed / (float)TR_WIRE_MS - (float)held_ms, 0);
    if (!channel->is_measured) channel->round_trip_ms = sample;
    channel->is_measured = true;
    channel->jitter_ms += (fabsf(sample - channel->round_trip_ms) - channel->jitter_ms) / 4;
    channel->round_trip_ms += (sample - channel->round_trip_ms) / 8;
}

// A payload is lost if it has no ack by the time that acks no longer reach it.
static void judge_losses(tr_channel *channel, uint64_t newest_acked) {
    if (newest_acked > channel->last_judged + TR_SENT_HISTORY) channel->last_judged = newest_acked - TR_SENT_HISTORY;
    while (channel->last_judged + TR_ACK_BITS < newest_acked) {
        const tr_sent_payload *sent = sent_payload(channel, ++channel->last_judged);
        if (sent) channel->loss += ((sent->acked ? 0.0f : 1.0f) - channel->loss) / (float)LOSS_MEMORY;
    }
}

static void take_acks(tr_channel *channel, const header *header, uint64_t now, tr_delivery *delivery) {
    const uint16_t behind = (uint16_t)(channel->last_sent - header->ack);
    if (!header->ack_bits || behind > channel->last_sent || behind >= TR_SENT_HISTORY) return;
    const uint64_t newest = channel->last_sent - behind;
    for (uint32_t i = 0; i < TR_ACK_BITS && i <= newest; i++) {
        tr_sent_payload *sent = header->ack_bits >> i & 1 ? sent_payload(channel, newest - i) : NULL;
        if (!sent || sent->acked) continue;
        sent->acked = true;
        if (i == 0 && header->held_ms != HELD_TOO_LONG) measure(channel, now - sent->at, header->held_ms);
        for (size_t f = 0; f < sent->fragment_count; f++) tr_stream_acknowledge(&channel->out, sent->fragments[f], now);
        if (sent->has_packet) delivery->acked[delivery->acked_count++] = sent->number;
    }
    judge_losses(channel, newest);
}

static uint32_t bit_of(const tr_channel *channel, uint64_t number) {
    return channel->newest - number < TR_ACK_BITS ? UINT32_C(1) << (channel->newest - number) : 0;
}

static void note_received(tr_channel *channel, uint64_t number, uint64_t now) {
    if (number >= channel->newest) {
        channel->received =
            number - channel->newest < TR_ACK_BITS ? channel->received << (number - channel->newest) : 0;
        channel->newest = number;
        channel->newest_at = now;
    }
    channel->received |= bit_of(channel, number);
}

static void owe_ack(tr_channel *channel, uint64_t due) {
    if (channel->owed++ == 0 || due < channel->ack_due) channel->ack_due = due;
}

bool tr_channel_read(tr_channel *channel, const tr_packet *payload, uint64_t now, tr_delivery *delivery) {
    tr_reader reader = {.at = payload->body, .left = payload->size};
    header header;
    header.fragment_count = (size_t)tr_read_fixed(&reader, 1);
    header.ack = (uint16_t)tr_read_fixed(&reader, 2);
    header.ack_bits = (uint32_t)tr_read_fixed(&reader, 4);
    header.held_ms = (uint8_t)tr_read_fixed(&reader, 1);
    if (header.fragment_count > TR_MAX_FRAGMENTS) return false;
    tr_fragment fragments[TR_MAX_FRAGMENTS];
    for (size_t i = 0; i < header.fragment_count; i++) {
        fragments[i].id = (uint16_t)tr_read_fixed(&reader, 2);
        fragments[i].size = (size_t)tr_read_fixed(&reader, 2);
        fragments[i].data = tr_read_span(&reader, fragments[i].size);
        if (!tr_stream_accepts(&channel->in, &fragments[i])) return false;
    }
    if (reader.failed || reader.left > TR_WIRE_MAX_PACKET) return false;

    *delivery = (tr_delivery){.number = payload->sequence, .packet = reader.at, .size = reader.left};
    take_acks(channel, &header, now, delivery);
    note_received(channel, payload->sequence, now);
    for (size_t i = 0; i < header.fragment_count; i++) tr_stream_receive(&channel->in, &fragments[i]);
    if (header.fragment_count || delivery->size)
        owe_ack(channel, header.fragment_count ? now : now + ACK_DELAY_MS * TR_WIRE_MS);
    return true;
}
