// Cutting a stream of messages into fragments, and joining them again.
#include "net/transport/stream.h"

#include "net/transport/octets.h"

enum {
    SIZE_WIDTH = 3,
    SMALLEST_CUT = 64,      // less room than this is not worth a place in the window
    KEPT_MEMORY = 64 << 10, // by a queue that is empty
};
_Static_assert(TR_WIRE_MAX_SERVER_MESSAGE < 1 << 8 * SIZE_WIDTH, "a message's size must fit its field");

static size_t queued(const tr_byte_queue *queue) {
    return queue->bytes.count - queue->taken;
}

// Forgets what was taken, once that costs no more than taking it did.
static void settle(tr_byte_queue *queue) {
    const size_t left = queued(queue);
    if (queue->taken == 0 || queue->taken < left) return;
    memmove(queue->bytes.at, queue->bytes.at + queue->taken, left);
    queue->bytes.count = left;
    queue->taken = 0;
    if (left == 0 && queue->bytes.capacity > KEPT_MEMORY) tr_array_free(&queue->bytes);
}

// ---- Sending ----

void tr_stream_write(tr_stream_out *out, const void *message, size_t size) {
    uint8_t *at = tr_array_add(&out->queue.bytes, SIZE_WIDTH + size);
    tr_put_bytes(tr_put_number(at, size, SIZE_WIDTH), message, size);
}

size_t tr_stream_backlog(const tr_stream_out *out) {
    return queued(&out->queue);
}

static tr_flying_fragment *flying(tr_stream_out *out, uint16_t id) {
    return &out->flying[id % TR_STREAM_WINDOW];
}

static bool cut_fragment(tr_stream_out *out, size_t room, uint64_t now) {
    const size_t uncut = queued(&out->queue) - (size_t)(out->cut_offset - out->acked_offset);
    if (uncut == 0 || (uint16_t)(out->next - out->oldest) == TR_STREAM_WINDOW) return false;
    if (room > TR_MAX_FRAGMENT) room = TR_MAX_FRAGMENT;
    if (room < uncut && room < SMALLEST_CUT) return false;
    if (out->next == out->oldest) out->waiting_since = now;
    const size_t size = uncut < room ? uncut : room;
    *flying(out, out->next++) = (tr_flying_fragment){.offset = out->cut_offset, .size = size};
    out->cut_offset += size;
    return true;
}

bool tr_stream_next_fragment(tr_stream_out *out, size_t room, uint64_t now, uint64_t patience, tr_fragment *fragment) {
    uint16_t id = out->oldest;
    for (; id != out->next; id++) {
        const tr_flying_fragment *each = flying(out, id);
        if (!each->acked && now - each->sent_at >= patience && each->size <= room) break;
    }
    if (id == out->next && !cut_fragment(out, room, now)) return false;
    tr_flying_fragment *chosen = flying(out, id);
    chosen->sent_at = now;
    const uint8_t *front = out->queue.bytes.at + out->queue.taken;
    *fragment = (tr_fragment){id, front + (chosen->offset - out->acked_offset), chosen->size};
    return true;
}

void tr_stream_acknowledge(tr_stream_out *out, uint16_t id, uint64_t now) {
    if ((uint16_t)(id - out->oldest) >= (uint16_t)(out->next - out->oldest)) return; // another copy was acked before
    flying(out, id)->acked = true;
    while (out->oldest != out->next && flying(out, out->oldest)->acked) {
        const size_t size = flying(out, out->oldest++)->size;
        out->queue.taken += size;
        out->acked_offset += size;
        out->waiting_since = now;
    }
    settle(&out->queue);
}

uint64_t tr_stream_stalled_for(const tr_stream_out *out, uint64_t now) {
    return out->oldest == out->next ? 0 : now - out->waiting_since;
}

void tr_stream_out_free(tr_stream_out *out) {
    tr_array_free(&out->queue.bytes);
}

// ---- Receiving ----

bool tr_stream_accepts(const tr_stream_in *in, const tr_fragment *fragment) {
    const uint16_t ahead = (uint16_t)(fragment->id - in->next);
    return fragment->size >= 1 && fragment->size <= TR_MAX_FRAGMENT && (ahead < TR_STREAM_WINDOW || ahead > INT16_MAX);
}

void tr_stream_receive(tr_stream_in *in, const tr_fragment *fragment) {
    if ((uint16_t)(fragment->id - in->next) >= TR_STREAM_WINDOW) return; // it came before
    in->early[fragment->id % TR_STREAM_WINDOW].size = (uint16_t)fragment->size;
    memcpy(in->early[fragment->id % TR_STREAM_WINDOW].data, fragment->data, fragment->size);
}

static bool join_fragment(tr_stream_in *in) {
    const size_t place = in->next % TR_STREAM_WINDOW, size = in->early[place].size;
    if (size == 0) return false;
    memcpy(tr_array_add(&in->queue.bytes, size), in->early[place].data, size);
    in->early[place].size = 0;
    in->next++;
    return true;
}

// Memory grows with the bytes that have come, and never with the size that a message claims.
tr_stream_result tr_stream_read(tr_stream_in *in, size_t limit, const uint8_t **message, size_t *size) {
    settle(&in->queue);
    do {
        if (queued(&in->queue) < SIZE_WIDTH) continue;
        tr_reader reader = {.at = in->queue.bytes.at + in->queue.taken, .left = queued(&in->queue)};
        *size = (size_t)tr_read_fixed(&reader, SIZE_WIDTH);
        if (*size > limit) return TR_STREAM_TOO_LARGE;
        if (*size > reader.left) continue;
        *message = reader.at;
        in->queue.taken += SIZE_WIDTH + *size;
        return TR_STREAM_MESSAGE;
    } while (join_fragment(in));
    return TR_STREAM_EMPTY;
}

void tr_stream_in_free(tr_stream_in *in) {
    tr_array_free(&in->queue.bytes);
}
