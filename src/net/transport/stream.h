// Reliable, ordered messages. They are laid end to end, each after its size, and that stream is cut into fragments to
// fit whatever room packets have. So a large message spans many fragments, and many small ones share one.
#ifndef TROUPE_NET_TRANSPORT_STREAM_H
#define TROUPE_NET_TRANSPORT_STREAM_H

#include "base/array.h"
#include "net/transport/endpoint.h"

enum {
    TR_STREAM_WINDOW = 64, // fragments from the oldest unacknowledged one
    TR_MAX_FRAGMENT = TR_WIRE_MAX_PACKET,
};

typedef struct tr_fragment {
    uint16_t id;
    const uint8_t *data;
    size_t size;
} tr_fragment;

/// Bytes that are added at the back and taken from the front.
typedef struct tr_byte_queue {
    TR_ARRAY(uint8_t) bytes;
    size_t taken;
} tr_byte_queue;

// ---- Sending ----

typedef struct tr_flying_fragment {
    uint64_t offset, sent_at;
    size_t size;
    bool acked;
} tr_flying_fragment;

/// All zero is empty. Offsets count from the start of the stream.
typedef struct tr_stream_out {
    tr_byte_queue queue;
    uint64_t acked_offset, cut_offset; // of the queue's front, and of the first byte that is in no fragment yet
    uint16_t oldest, next;             // the fragments in flight
    tr_flying_fragment flying[TR_STREAM_WINDOW];
    uint64_t waiting_since; // for the oldest
} tr_stream_out;

void tr_stream_write(tr_stream_out *out, const void *message, size_t size);

/// The bytes that are written and not acknowledged.
size_t tr_stream_backlog(const tr_stream_out *out);

/// Gives a fragment of at most `room` bytes to send now: one that has waited `patience` for its ack, or else a new one.
/// It lasts until the next call for this stream.
bool tr_stream_next_fragment(tr_stream_out *out, size_t room, uint64_t now, uint64_t patience, tr_fragment *fragment);

void tr_stream_acknowledge(tr_stream_out *out, uint16_t id, uint64_t now);

/// For how long the peer has let the stream stand still.
uint64_t tr_stream_stalled_for(const tr_stream_out *out, uint64_t now);

void tr_stream_out_free(tr_stream_out *out);

// ---- Receiving ----

/// All zero is empty.
typedef struct tr_stream_in {
    tr_byte_queue queue;
    uint16_t next;
    struct {
        uint16_t size; // zero if it has not come
        uint8_t data[TR_MAX_FRAGMENT];
    } early[TR_STREAM_WINDOW];
} tr_stream_in;

/// Whether a sender that keeps to the rules could have sent this.
bool tr_stream_accepts(const tr_stream_in *in, const tr_fragment *fragment);
void tr_stream_receive(tr_stream_in *in, const tr_fragment *fragment);

typedef enum tr_stream_result { TR_STREAM_EMPTY, TR_STREAM_MESSAGE, TR_STREAM_TOO_LARGE } tr_stream_result;

/// Gives the next whole message, which lasts until the next call for this stream.
tr_stream_result tr_stream_read(tr_stream_in *in, size_t limit, const uint8_t **message, size_t *size);

void tr_stream_in_free(tr_stream_in *in);

#endif
