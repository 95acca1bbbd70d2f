// Names and tags. The bearers of each are linked in the order that they took it, and a hash table finds the first.
#include "base/hash.h"
#include "world/objects.h"

typedef struct bucket {
    uint64_t label; // zero if free
    uint32_t first, unused;
} bucket;

enum { FIRST_BUCKETS = 16 };

// The bucket that holds the label, or the free one where it would go.
static size_t probe(const tr_world *w, tr_span_ buckets, uint64_t label) {
    const bucket *at = tr_span_items(w, buckets);
    size_t i = label & (buckets.count - 1);
    while (at[i].label && at[i].label != label) i = (i + 1) & (buckets.count - 1);
    return i;
}

static bucket *write_bucket(tr_world *w, const tr_labels *labels, size_t i) {
    return tr_span_write(w, labels->buckets, i, 1, sizeof(bucket));
}

static uint32_t first_bearer(const tr_world *w, const tr_labels *labels, tr_name label) {
    if (!labels->count || !label.hash) return 0;
    return ((const bucket *)tr_span_items(w, labels->buckets))[probe(w, labels->buckets, label.hash)].first;
}

// Gives the table the fewest buckets that leave it at most half full with this many labels.
static void fit(tr_world *w, tr_labels *labels, size_t used) {
    tr_span_ old = labels->buckets;
    size_t count = FIRST_BUCKETS;
    while (count < 2 * used) count *= 2;
    if (count == old.count) return;
    labels->buckets = (tr_span_){0};
    bucket *to = memset(tr_span_insert(w, &labels->buckets, 0, count, sizeof *to), 0, count * sizeof *to);
    const bucket *from = tr_span_items(w, old);
    for (size_t i = 0; i < old.count; i++)
        if (from[i].label) to[probe(w, labels->buckets, from[i].label)] = from[i];
    tr_span_drop(w, &old);
}

void tr_labels_shrink(tr_world *w, tr_label_kind kind) {
    if (w->state->labels[kind].buckets.count) fit(w, &w->state->labels[kind], w->state->labels[kind].count);
}

void tr_labels_reserve(tr_world *w, tr_label_kind kind, size_t more) {
    tr_labels *labels = &w->state->labels[kind];
    if (2 * (labels->count + more) > labels->buckets.count) fit(w, labels, labels->count + more);
}

void tr_label_prefetch(const tr_world *w, tr_label_kind kind, tr_name label) {
    const tr_span_ buckets = w->state->labels[kind].buckets;
    if (buckets.count)
        __builtin_prefetch((const bucket *)tr_span_items(w, buckets) + (label.hash & (buckets.count - 1)));
}

static void set_first(tr_world *w, tr_labels *labels, tr_name label, uint32_t first) {
    *write_bucket(w, labels, probe(w, labels->buckets, label.hash)) = (bucket){label.hash, first, 0};
}

// Frees a bucket, and moves back the later ones that had to probe past it.
static void erase(tr_world *w, tr_labels *labels, tr_name label) {
    const bucket *at = tr_span_items(w, labels->buckets);
    const size_t mask = labels->buckets.count - 1;
    size_t gap = probe(w, labels->buckets, label.hash);
    for (size_t i = (gap + 1) & mask; at[i].label; i = (i + 1) & mask) {
        if (((i - at[i].label) & mask) < ((i - gap) & mask)) continue;
        *write_bucket(w, labels, gap) = at[i];
        gap = i;
    }
    *write_bucket(w, labels, gap) = (bucket){0};
    labels->count--;
}

static tr_bearer *write_bearer(tr_world *w, tr_labels *labels, uint32_t index) {
    return tr_side_write(w, &labels->bearers, tr_bearer, index);
}

static void take_off(tr_world *w, tr_labels *labels, uint32_t index, tr_bearer bearer) {
    const uint32_t first = first_bearer(w, labels, bearer.label);
    *write_bearer(w, labels, index) = (tr_bearer){0};
    if (index == first && !bearer.next) {
        erase(w, labels, bearer.label);
        return;
    }
    if (index == first)
        set_first(w, labels, bearer.label, bearer.next);
    else
        write_bearer(w, labels, bearer.previous)->next = bearer.next;
    write_bearer(w, labels, bearer.next ? bearer.next : first)->previous = bearer.previous;
}

static void put_on(tr_world *w, tr_labels *labels, uint32_t index, tr_name label) {
    const uint32_t first = first_bearer(w, labels, label);
    uint32_t last = index;
    if (first) {
        tr_bearer *head = write_bearer(w, labels, first);
        last = head->previous;
        head->previous = index;
        write_bearer(w, labels, last)->next = index;
    } else {
        if (2 * ++labels->count > labels->buckets.count) fit(w, labels, labels->count);
        set_first(w, labels, label, index);
    }
    *write_bearer(w, labels, index) = (tr_bearer){.label = label, .previous = last};
}

void tr_set_label(tr_world *w, uint32_t index, tr_label_kind kind, tr_name label) {
    const tr_bearer bearer = tr_bearer_at(w, kind, index);
    if (tr_name_same(bearer.label, label)) return;
    if (bearer.label.hash) take_off(w, &w->state->labels[kind], index, bearer);
    if (label.hash) {
        put_on(w, &w->state->labels[kind], index, label);
        tr_set_flags(w, index, TR_WORD_LABELLED, true);
    }
}

static tr_bearer bearer_of(const tr_world *w, tr_obj o, tr_label_kind kind) {
    return tr_is_alive(w, o) ? tr_bearer_at(w, kind, o.index) : (tr_bearer){0};
}

void tr_set_name(tr_world *w, tr_obj o, const char *name) {
    tr_check_unlocked(w, "tr_set_name");
    if (tr_is_alive(w, o)) tr_set_label(w, o.index, TR_LABEL_NAME, tr_intern(name));
}

void tr_set_tag(tr_world *w, tr_obj o, const char *tag) {
    tr_check_unlocked(w, "tr_set_tag");
    if (tr_is_alive(w, o)) tr_set_label(w, o.index, TR_LABEL_TAG, tr_intern(tag));
}

const char *tr_name_of(const tr_world *w, tr_obj o) {
    return tr_name_text(bearer_of(w, o, TR_LABEL_NAME).label);
}

const char *tr_tag_of(const tr_world *w, tr_obj o) {
    return tr_name_text(bearer_of(w, o, TR_LABEL_TAG).label);
}

tr_obj tr_find(const tr_world *w, const char *name) {
    return tr_handle(w, first_bearer(w, &w->state->labels[TR_LABEL_NAME], tr_name_hash(name)));
}

tr_obj tr_find_tagged(const tr_world *w, const char *tag) {
    return tr_handle(w, first_bearer(w, &w->state->labels[TR_LABEL_TAG], tr_name_hash(tag)));
}

tr_obj tr_next_tagged(const tr_world *w, tr_obj o) {
    return tr_handle(w, bearer_of(w, o, TR_LABEL_TAG).next);
}
