// Building a map's spots, keeping them, and walking over them.
#include "ai/spots.h"

#include "base/hash.h"
#include "base/map.h"
#include "world/modules.h"

#include <troupe/ai.h>

#include <stdlib.h>

#define MODULE "ai"

// ---- Building ----

typedef TR_ARRAY(uint32_t) node_list;

// Gives the spot's number to all that is joined to `seed` within its square, and lists those.
static void claim(tr_ai_spots *s, const tr_nav_graph *g, int side, uint32_t seed, node_list *members) {
    const int column = g->nodes.at[seed].x / side, row = g->nodes.at[seed].y / side;
    members->count = 0;
    s->of_node.at[seed] = (uint32_t)s->all.count;
    tr_array_push(members, seed);
    for (size_t i = 0; i < members->count; i++)
        for (int way = 0; way < 4; way++) {
            const uint32_t next = g->nodes.at[members->at[i]].next[way];
            if (next == TR_NO_NODE || s->of_node.at[next] != TR_NO_AI_SPOT) continue;
            if (g->nodes.at[next].x / side != column || g->nodes.at[next].y / side != row) continue;
            s->of_node.at[next] = (uint32_t)s->all.count;
            tr_array_push(members, next);
        }
}

static uint32_t most_central(const tr_nav_graph *g, const node_list *members) {
    double x = 0, y = 0, least = INFINITY;
    for (size_t i = 0; i < members->count; i++) x += g->nodes.at[members->at[i]].x, y += g->nodes.at[members->at[i]].y;
    uint32_t best = members->at[0];
    for (size_t i = 0; i < members->count; i++) {
        const tr_nav_node *node = &g->nodes.at[members->at[i]];
        const double dx = node->x - x / (double)members->count, dy = node->y - y / (double)members->count;
        if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, best = members->at[i];
    }
    return best;
}

static void gather(tr_ai_spots *s, const tr_nav_graph *g, int side) {
    node_list members = {0};
    tr_array_resize(&s->of_node, g->nodes.count);
    for (size_t n = 0; n < g->nodes.count; n++) s->of_node.at[n] = TR_NO_AI_SPOT;
    for (uint32_t n = 0; n < g->nodes.count; n++) {
        if (s->of_node.at[n] != TR_NO_AI_SPOT) continue;
        claim(s, g, side, n, &members);
        const uint32_t middle = most_central(g, &members);
        tr_array_push(&s->all, (tr_ai_spot){tr_nav_world(g, tr_nav_middle(g, middle)), middle, 0});
    }
    s->count = s->all.count;
    tr_array_free(&members);
}

static uint32_t beside(const tr_nav_graph *g, uint32_t node, int side) {
    return node == TR_NO_NODE ? node : g->nodes.at[node].next[side % 4];
}

// A pair of spots is one number, which sorts by where it starts.
static void note_pair(const tr_ai_spots *s, tr_map *pairs, uint32_t from, uint32_t to) {
    if (to != TR_NO_NODE && s->of_node.at[from] != s->of_node.at[to])
        tr_map_set(pairs, (uint64_t)s->of_node.at[from] << 32 | s->of_node.at[to], true);
}

static int by_number(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void join(tr_ai_spots *s, const tr_nav_graph *g) {
    tr_map pairs = {0};
    for (uint32_t n = 0; n < g->nodes.count; n++)
        for (int side = 0; side < 4; side++) {
            const uint32_t corner = beside(g, beside(g, n, side), side + 1);
            note_pair(s, &pairs, n, beside(g, n, side));
            if (corner == beside(g, beside(g, n, side + 1), side)) note_pair(s, &pairs, n, corner);
        }
    for (size_t i = 0; i < g->leaps.count; i++) note_pair(s, &pairs, g->leaps.at[i].from, g->leaps.at[i].to);

    TR_ARRAY(uint64_t) sorted = {0};
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&pairs, &cursor, &entry);) tr_array_push(&sorted, entry.key);
    if (sorted.count) qsort(sorted.at, sorted.count, sizeof *sorted.at, by_number);
    tr_array_push(&s->all, (tr_ai_spot){0});
    for (size_t from = 0, i = 0; from < s->all.count; from++) {
        s->all.at[from].first_way = (uint32_t)i;
        for (; i < sorted.count && sorted.at[i] >> 32 == from; i++) {
            const uint32_t to = (uint32_t)sorted.at[i];
            tr_array_push(&s->ways, (tr_ai_way){to, tr_vec3_distance(s->all.at[from].point, s->all.at[to].point)});
        }
    }
    tr_array_free(&sorted);
    tr_map_free(&pairs);
}

// ---- The cache, which the lock of the navigation's charts guards too ----

// Rewinding back and forth over a change of a few maps builds nothing again.
enum { MOST_KEPT = 8 };

typedef TR_ARRAY(tr_ai_spots *) spot_cache; // the last built first

static void free_spots(tr_ai_spots *s) {
    tr_array_free(&s->all);
    tr_array_free(&s->ways);
    tr_array_free(&s->of_node);
    tr_array_free(&s->reached);
    tr_array_free(&s->heap);
    tr_array_free(&s->lengths);
    tr_free(s);
}

static void destroy(void *data) {
    spot_cache *cache = data;
    while (cache->count) free_spots(tr_array_pop(cache));
    tr_array_free(cache);
    tr_free(cache);
}

static tr_ai_spots *spots_of(const tr_world *w, const tr_nav_chart *chart, int side) {
    // A cache is no part of what is const.
    spot_cache *cache = tr_world_scratch((tr_world *)w, MODULE, sizeof *cache, destroy);
    const uint64_t stamp = tr_mix64(chart->stamp + (uint64_t)side);
    for (size_t i = 0; i < cache->count; i++) {
        tr_ai_spots *kept = cache->at[i];
        if (kept->stamp == stamp && kept->meshes == chart->meshes && tr_same(kept->map, chart->map)) return kept;
    }
    if (cache->count == MOST_KEPT) free_spots(tr_array_pop(cache));
    tr_ai_spots *s = tr_alloc(sizeof *s);
    *s = (tr_ai_spots){.map = chart->map, .stamp = stamp, .meshes = chart->meshes};
    gather(s, &chart->graph, side);
    join(s, &chart->graph);
    for (size_t i = 0; i < s->count; i++) tr_array_push(&s->lengths, INFINITY);
    tr_array_insert(cache, 0, s);
    return s;
}

tr_ai_spots *tr_ai_spots_open(const tr_world *w, tr_obj map) {
    const tr_nav_record *record = tr_nav_record_of(w, map);
    if (!record) return NULL;
    tr_nav_chart *chart = tr_nav_chart_open(w, record);
    const int32_t side = tr_to_int(tr_get_single(w, tr_ai_settings)->spacing / chart->graph.pitch + 0.5f);
    tr_ai_spots *spots = spots_of(w, chart, side > 1 ? side : 1);
    spots->chart = chart;
    return spots;
}

void tr_ai_spots_close(tr_ai_spots *spots) {
    tr_nav_chart_close(spots->chart);
}

// ---- Walking ----

uint32_t tr_ai_spot_at(tr_ai_spots *spots, tr_vec3 point) {
    tr_nav_chart *chart = spots->chart;
    const uint32_t node = tr_nav_snap(&chart->present, tr_nav_flip(&chart->graph.terms, point)).node;
    return node == TR_NO_NODE ? TR_NO_AI_SPOT : spots->of_node.at[node];
}

static void offer(tr_ai_spots *s, tr_ai_way way) {
    s->lengths.at[way.to] = way.length;
    size_t at = s->heap.count;
    tr_array_push(&s->heap, way);
    for (; at > 0 && s->heap.at[(at - 1) / 2].length > way.length; at = (at - 1) / 2)
        s->heap.at[at] = s->heap.at[(at - 1) / 2];
    s->heap.at[at] = way;
}

static tr_ai_way take_nearest(tr_ai_spots *s) {
    const tr_ai_way nearest = s->heap.at[0], last = tr_array_pop(&s->heap);
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->heap.count; at = child) {
        child += child + 1 < s->heap.count && s->heap.at[child + 1].length < s->heap.at[child].length;
        if (s->heap.at[child].length >= last.length) break;
        s->heap.at[at] = s->heap.at[child];
    }
    s->heap.at[at] = last;
    return nearest;
}

void tr_ai_flood(tr_ai_spots *s, tr_vec3 from, float radius) {
    s->reached.count = 0;
    const uint32_t start = tr_ai_spot_at(s, from);
    if (start != TR_NO_AI_SPOT) offer(s, (tr_ai_way){start, 0});
    while (s->heap.count) {
        const tr_ai_way here = take_nearest(s);
        if (here.length > s->lengths.at[here.to]) continue;
        tr_array_push(&s->reached, here);
        for (uint32_t i = s->all.at[here.to].first_way; i < s->all.at[here.to + 1].first_way; i++) {
            const tr_ai_way on = {s->ways.at[i].to, here.length + s->ways.at[i].length};
            if (on.length <= radius && on.length < s->lengths.at[on.to]) offer(s, on);
        }
    }
    for (size_t i = 0; i < s->reached.count; i++) s->lengths.at[s->reached.at[i].to] = INFINITY;
}
