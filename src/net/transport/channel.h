// What troupe puts in the standard's payloads: acks, fragments of messages, and the caller's packet. docs/transport.md
// has the layout. A payload is known by the sequence number of the packet around it, which is authenticated, never
// wraps and never comes twice.
#ifndef TROUPE_NET_TRANSPORT_CHANNEL_H
#define TROUPE_NET_TRANSPORT_CHANNEL_H

#include "net/transport/pace.h"
#include "net/transport/packet.h"
#include "net/transport/stream.h"

enum {
    TR_ACK_BITS = 32,
    TR_SENT_HISTORY = 512,
    TR_MAX_FRAGMENTS = 8,   // in one payload
    TR_GOODBYE_MARK = 0x80, // as the first byte, of a payload that is not the channel's
};

/// A payload that asked for an ack.
typedef struct tr_sent_payload {
    uint64_t number, at;
    uint16_t fragments[TR_MAX_FRAGMENTS];
    uint8_t fragment_count;
    bool has_packet, acked;
} tr_sent_payload;

typedef struct tr_channel {
    tr_sent_payload sent[TR_SENT_HISTORY]; // by the remainder of the number
    uint64_t last_sent, last_judged;
    float round_trip_ms, jitter_ms, loss;
    bool is_measured;

    uint64_t newest, newest_at; // of what was received
    uint32_t received;          // bit i stands for newest - i
    uint32_t owed;              // acks that the peer waits for
    uint64_t ack_due;

    tr_pace pace; // of payloads that are sent for their fragments
    tr_stream_out out;
    tr_stream_in in;
} tr_channel;

/// What a payload brought, apart from messages, which are in the stream.
typedef struct tr_delivery {
    uint64_t acked[TR_ACK_BITS]; // the caller's packets, the newest first
    size_t acked_count;
    uint64_t number;
    const uint8_t *packet; // in the payload
    size_t size;           // zero if there was none
} tr_delivery;

tr_channel *tr_channel_create(void);
void tr_channel_destroy(tr_channel *channel);

/// Fills the payload `number` and gives its size. With no packet, that is zero if nothing else is due either.
size_t tr_channel_write(tr_channel *channel, uint8_t payload[TR_MAX_PAYLOAD], uint64_t number, uint64_t now,
                        const void *packet, size_t size);

/// Gives false, and changes nothing, if the payload is malformed.
bool tr_channel_read(tr_channel *channel, const tr_packet *payload, uint64_t now, tr_delivery *delivery);

/// Whether so many acks are owed that the next few payloads would push some out of reach.
static inline bool tr_channel_acks_press(const tr_channel *channel) {
    return channel->owed >= TR_ACK_BITS / 2;
}

#endif
