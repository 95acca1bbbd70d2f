// Searching the spatial index.
//
// One measure serves for nodes and entries alike, and each step of it is monotonic. So however it rounds, a node never
// measures more than an entry under it, and pruning needs no margin. It works in doubles, where no float overflows.
#include "spatial/index_tree.h"

#include <string.h>

#define INLINE __attribute__((always_inline)) static inline

typedef enum probe_kind { OVERLAP, NEAREST, RAY } probe_kind;

typedef struct point {
    double x, y;
} point;

typedef struct probe {
    point low, high; // a box, which but for tr_search_box is one point
    double radius;   // around that
    point direction; // of a ray
    float limit;     // of a hit's distance
} probe;

typedef struct span {
    double low, high;
} span;

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double from_zero(span s) {
    const double gap = greater(s.low, -s.high);
    return (gap + fabs(gap)) / 2; // the greater of that and zero, with no jump
}

static span scaled(span s, double factor) {
    return factor < 0 ? (span){s.high * factor, s.low * factor} : (span){s.low * factor, s.high * factor};
}

static span dot(span x, span y, double along_x, double along_y) {
    const span a = scaled(x, along_x), b = scaled(y, along_y);
    return (span){a.low + b.low, a.high + b.high};
}

// Whether anything under the node can be hit at all; and if so, the least distance that it can have.
INLINE bool measure(probe_kind kind, const probe *p, tr_index_node node, float *distance) {
    const span x = {node.low.x - p->high.x, node.high.x - p->low.x},
               y = {node.low.y - p->high.y, node.high.y - p->low.y};
    if (kind == RAY) {
        const double aside = from_zero(dot(x, y, p->direction.y, -p->direction.x)), radius = node.radius;
        if (aside > radius) return false;
        const span along = dot(x, y, p->direction.x, p->direction.y);
        const double half = sqrt(radius * radius - aside * aside);
        *distance = (float)greater(along.low - half, 0);
        return along.high + half >= 0;
    }
    const double gap_x = from_zero(x), gap_y = from_zero(y), squared = gap_x * gap_x + gap_y * gap_y;
    *distance = kind == NEAREST ? (float)sqrt(squared) : 0;
    return kind == NEAREST || squared <= (p->radius + node.radius) * (p->radius + node.radius);
}

typedef struct harvest {
    tr_search_hit *hits;
    size_t count, capacity;
    float limit;
} harvest;

// Once it is full, a tie is no better. That keeps a search short where everything is in one spot.
static bool has_room_for(const harvest *h, float distance) {
    return h->count < h->capacity ? distance <= h->limit : distance < h->limit;
}

INLINE void take(probe_kind kind, const probe *p, harvest *h, const tr_index_entry *entry, float distance) {
    size_t at = h->count < h->capacity ? h->count++ : h->count - 1;
    if (kind == OVERLAP) {
        const double x = entry->position.x - (p->low.x + p->high.x) / 2,
                     y = entry->position.y - (p->low.y + p->high.y) / 2;
        h->hits[at] = (tr_search_hit){entry->obj, entry->position, (float)sqrt(x * x + y * y), entry->layers};
        return;
    }
    for (; at > 0 && h->hits[at - 1].distance > distance; at--) h->hits[at] = h->hits[at - 1];
    h->hits[at] = (tr_search_hit){entry->obj, entry->position, distance, entry->layers};
    if (h->count == h->capacity) h->limit = h->hits[h->count - 1].distance;
}

INLINE void take_from_leaf(probe_kind kind, const tr_search *search, const probe *p, uint32_t first, harvest *h) {
    for (uint32_t i = first, end = tr_branch_end(first, search->count_); i < end; i++) {
        const tr_index_entry *entry = &search->entries_[i];
        float distance;
        if (!(entry->layers & search->layers) || !measure(kind, p, tr_node_of(entry), &distance)) continue;
        if (has_room_for(h, distance) && !tr_same(entry->obj, search->ignore)) take(kind, p, h, entry, distance);
    }
}

typedef struct visit {
    uint32_t level, number; // within that level
    float distance;
} visit;

// Stacks those of a node's branches that may hold a hit, with the nearest on top, and returns how many. Sorting them
// all would cost more in mispredicted jumps than it saves.
INLINE size_t stack_branches(probe_kind kind, const tr_search *search, const probe *p, const tr_levels *levels,
                             visit node, float limit, visit *stack) {
    const uint32_t first = node.number * TR_BRANCHES, start = levels->starts[node.level - 1];
    const uint32_t end = tr_branch_end(first, levels->starts[node.level] - start);
    size_t count = 0;
    uint64_t nearest = UINT64_MAX; // the bits of its distance, which order as it does, above its place
    for (uint32_t i = first; i < end; i++) {
        const tr_index_node *branch = &search->nodes_[start + i];
        float distance;
        if (!(branch->layers & search->layers) || !measure(kind, p, *branch, &distance) || distance > limit) continue;
        uint32_t bits;
        memcpy(&bits, &distance, sizeof bits);
        const uint64_t key = (uint64_t)bits << 32 | count;
        nearest = key < nearest ? key : nearest;
        stack[count++] = (visit){node.level - 1, i, distance};
    }
    if (kind == OVERLAP || count == 0) return count;
    const visit top = stack[(uint32_t)nearest];
    stack[(uint32_t)nearest] = stack[count - 1];
    stack[count - 1] = top;
    return count;
}

INLINE size_t walk(probe_kind kind, const tr_search *search, const probe *p, tr_search_hit *hits, size_t capacity) {
    if (!search->count_ || !capacity || !isfinite(p->low.x + p->low.y + p->high.x + p->high.y)) return 0;
    tr_levels levels;
    tr_levels_for(search->count_, &levels);
    harvest h = {hits, 0, capacity, p->limit};
    visit stack[TR_MAX_LEVELS * TR_BRANCHES];
    stack[0] = (visit){levels.count - 1, 0, 0};
    for (size_t height = 1; height > 0;) {
        const visit node = stack[--height];
        if (!has_room_for(&h, node.distance)) continue;
        if (node.level == 0)
            take_from_leaf(kind, search, p, node.number * TR_BRANCHES, &h);
        else
            height += stack_branches(kind, search, p, &levels, node, h.limit, stack + height);
    }
    return h.count;
}

tr_search tr_search_of(const tr_world *w, const tr_spatial_index *index, uint32_t layers, tr_obj ignore) {
    return (tr_search){tr_list_items(w, &index->entries), tr_list_items(w, &index->nodes), index->entries.count, layers,
                       ignore};
}

static probe probe_at(tr_vec2 at) {
    return (probe){.low = {at.x, at.y}, .high = {at.x, at.y}};
}

size_t tr_search_circle(tr_search search, tr_vec2 center, float radius, tr_search_hit *hits, size_t capacity) {
    probe p = probe_at(center);
    p.radius = radius;
    return radius >= 0 ? walk(OVERLAP, &search, &p, hits, capacity) : 0;
}

size_t tr_search_box(tr_search search, tr_rect box, tr_search_hit *hits, size_t capacity) {
    const probe p = {.low = {box.x, box.y}, .high = {(double)box.x + box.width, (double)box.y + box.height}};
    return box.width >= 0 && box.height >= 0 ? walk(OVERLAP, &search, &p, hits, capacity) : 0;
}

size_t tr_search_nearest(tr_search search, tr_vec2 center, float radius, tr_search_hit *hits, size_t capacity) {
    probe p = probe_at(center);
    p.limit = radius;
    return walk(NEAREST, &search, &p, hits, capacity);
}

size_t tr_search_ray(tr_search search, tr_vec2 from, tr_vec2 to, tr_search_hit *hits, size_t capacity) {
    const double x = (double)to.x - from.x, y = (double)to.y - from.y, length = sqrt(x * x + y * y);
    probe p = probe_at(from);
    p.direction = length > 0 ? (point){x / length, y / length} : (point){1, 0};
    p.limit = (float)length;
    return isfinite(length) ? walk(RAY, &search, &p, hits, capacity) : 0;
}
