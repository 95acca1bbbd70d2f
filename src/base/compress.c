// The compressor's first stage: what was seen before becomes an order to copy it.
//
// There are two streams, of literal bytes and of orders. An order is a byte with two lengths of four bits each, of the
// literals to take and of the copy that follows them; the rest of each length that did not fit; and the distance back
// to what is copied. The earlier buffer counts as lying just before the data.
#include "base/compress.h"

#include "base/huffman.h"

enum {
    SHORTEST = 4,     // copy from a recent distance
    SHORTEST_NEW = 7, // and from any other, which costs more to say
    LONG = 15,        // a length that goes on in a number
    MOST_HASH_BITS = 16,
    PATIENCE_BITS = 5, // the search takes longer steps the longer it finds nothing
    LONGEST_STEP = 64,
};

// Two distances cost one byte: the last, and the last that reached the earlier buffer, with which data keep in step.
enum { LAST, ALIGNED, RECENT };

static void remember(size_t recent[RECENT], size_t distance, size_t position) {
    recent[LAST] = distance;
    if (distance > position) recent[ALIGNED] = distance;
}

// ---- Compressing ----

typedef struct matcher {
    const unsigned char *window; // the earlier buffer, then the data
    size_t start, end;           // of the data
    uint32_t *seen;              // by a hash of six bytes, where they last were
    unsigned bits;
    size_t recent[RECENT];
    tr_bytes literals, orders;
} matcher;

typedef struct match {
    size_t length, distance;
} match;

static inline uint64_t word_at(const unsigned char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline uint32_t *seen_at(const matcher *m, size_t at) {
    return &m->seen[(word_at(m->window + at) << 16) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - m->bits)];
}

static inline size_t common_length(const matcher *m, size_t at, size_t distance) {
    const unsigned char *here = m->window + at, *there = here - distance;
    const size_t most = m->end - at;
    size_t length = 0;
    for (; length + 8 <= most; length += 8) {
        const uint64_t difference = word_at(here + length) ^ word_at(there + length);
        if (difference) return length + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (length < most && here[length] == there[length]) length++;
    return length;
}

// Its length is zero if none is worth an order.
static inline match best_match(const matcher *m, size_t at) {
    match best = {0};
    for (size_t i = 0; i < (m->start ? RECENT : 1); i++) {
        const size_t length = m->recent[i] <= at ? common_length(m, at, m->recent[i]) : 0;
        if (length >= SHORTEST && length > best.length) best = (match){length, m->recent[i]};
    }
    uint32_t *seen = seen_at(m, at);
    const size_t distance = at - *seen, length = distance ? common_length(m, at, distance) : 0;
    *seen = (uint32_t)at;
    return length >= SHORTEST_NEW && length > best.length + 2 ? (match){length, distance} : best;
}

static void add_order(matcher *m, size_t from, size_t at, match copy) {
    const size_t taken = at - from, extra = copy.length - SHORTEST;
    const unsigned char head = (unsigned char)((taken < LONG ? taken : LONG) << 4 | (extra < LONG ? extra : LONG));
    tr_bytes_add(&m->literals, m->window + from, taken);
    tr_bytes_add(&m->orders, &head, 1);
    if (taken >= LONG) tr_bytes_add_number(&m->orders, taken - LONG);
    if (extra >= LONG) tr_bytes_add_number(&m->orders, extra - LONG);
    size_t code = 0;
    while (code < RECENT && m->recent[code] != copy.distance) code++;
    tr_bytes_add_number(&m->orders, code < RECENT ? code : copy.distance - 1 + RECENT);
    remember(m->recent, copy.distance, at - m->start);
}

static void find_matches(matcher *m) {
    for (size_t at = 0, step = (m->start >> m->bits) + 1; at + 8 <= m->start; at += step)
        *seen_at(m, at) = (uint32_t)at;
    size_t from = m->start;
    for (size_t at = from; at + 8 <= m->end;) {
        match copy = best_match(m, at);
        if (!copy.length) {
            const size_t step = ((at - from) >> PATIENCE_BITS) + 1;
            at += step < LONGEST_STEP ? step : LONGEST_STEP - 1;
            continue;
        }
        for (; at > from && at > copy.distance && m->window[at - 1] == m->window[at - 1 - copy.distance]; at--)
            copy.length++;
        add_order(m, from, at, copy);
        from = at += copy.length;
    }
    tr_bytes_add(&m->literals, m->window + from, m->end - from);
}

void tr_compress(tr_bytes *out, const void *data, size_t size, const tr_bytes *earlier) {
    const size_t start = earlier->count, first_distance = start ? start : 1;
    tr_bytes joined = {0};
    if (start) tr_bytes_add(&joined, earlier->at, start);
    if (start) tr_bytes_add(&joined, data, size);
    matcher m = {.window = start ? joined.at : data,
                 .start = start,
                 .end = start + size,
                 .bits = 8,
                 .recent = {first_distance, first_distance}};
    while (m.bits < MOST_HASH_BITS && m.end >> m.bits) m.bits++;
    m.seen = tr_try_alloc_zero(sizeof *m.seen << m.bits);
    out->failed |= joined.failed || !m.seen || !tr_array_try_reserve(&m.literals, size);
    if (m.literals.at) tr_will_fill(m.literals.at, size);
    if (size && !out->failed) find_matches(&m);
    out->failed |= m.orders.failed;
    tr_bytes_add_number(out, m.literals.count);
    tr_bytes_add_number(out, m.orders.count);
    tr_huffman_encode(out, m.literals.at, m.literals.count);
    tr_huffman_encode(out, m.orders.at, m.orders.count);
    tr_array_free(&m.literals);
    tr_array_free(&m.orders);
    tr_array_free(&joined);
    tr_free(m.seen);
}

// ---- Decompressing ----

// A copy may overlap what it makes, which repeats a pattern. Each round then has twice as much to take from.
static void copy_back(unsigned char *data, size_t at, match copy, const tr_bytes *earlier) {
    if (copy.distance > at) {
        const size_t before = copy.distance - at, length = copy.length < before ? copy.length : before;
        memcpy(data + at, earlier->at + earlier->count - before, length);
        at += length;
        copy.length -= length;
    }
    for (size_t reach = copy.distance; copy.length; reach *= 2) {
        const size_t length = copy.length < reach ? copy.length : reach;
        memcpy(data + at, data + at - reach, length);
        at += length;
        copy.length -= length;
    }
}

static size_t read_length(tr_reader *orders, size_t start, size_t most) {
    return start < LONG ? start : LONG + (size_t)tr_read_number(orders, most);
}

// The literals lie at the end of `data`, where the output catches up with them as the last is taken.
static bool follow_orders(tr_reader orders, unsigned char *data, size_t size, size_t literals,
                          const tr_bytes *earlier) {
    const size_t first_distance = earlier->count ? earlier->count : 1;
    size_t recent[RECENT] = {first_distance, first_distance}, at = 0, next_literal = size - literals;
    while (orders.left) {
        const unsigned head = *tr_read_span(&orders, 1);
        const size_t taken = read_length(&orders, head >> 4, size);
        const size_t length = read_length(&orders, head & LONG, size) + SHORTEST;
        const size_t code = (size_t)tr_read_number(&orders, size + earlier->count + RECENT);
        const size_t distance = code < RECENT ? recent[code] : code - RECENT + 1;
        if (orders.failed || taken > size - next_literal || length > next_literal - at) return false;
        memmove(data + at, data + next_literal, taken);
        at += taken;
        next_literal += taken;
        if (distance > at + earlier->count) return false;
        copy_back(data, at, (match){length, distance}, earlier);
        remember(recent, distance, at);
        at += length;
    }
    return at == next_literal;
}

bool tr_decompress(tr_reader *in, tr_bytes *out, size_t size, const tr_bytes *earlier) {
    const size_t literals = (size_t)tr_read_number(in, size);
    const size_t order_size = (size_t)tr_read_number(in, tr_size_of(in->left, 8));
    if (in->failed) return false;
    unsigned char *data = tr_bytes_extend(out, size), *orders = tr_try_alloc(order_size);
    out->failed |= !orders;
    if (data) tr_will_fill(out->at, out->capacity);
    const bool ok = data && orders && tr_huffman_decode(in, data + size - literals, literals) &&
                    tr_huffman_decode(in, orders, order_size) &&
                    follow_orders((tr_reader){orders, order_size, false}, data, size, literals, earlier);
    tr_free(orders);
    return ok;
}
