// Finding where an agent can drop or jump: from each node at an edge it looks out in eight directions for other ground,
// and tries the flight there and the flight back.
#include "nav/solids.h"

#include <stdlib.h>

#define JUMP_TOLL 1.0f // a leap counts as so much further than it is, so that one that saves little is not taken
#define DROP_TOLL 0.5f
#define SLACK 1e-3f

enum { MOST_CELLS = 256 }; // that a leap crosses

typedef struct finder {
    tr_nav_graph *g;
    const tr_nav_spans *spans;
    float hop; // how far it is from the top of a wall to its foot, at most
} finder;

// A straight line of cells from a node.
typedef struct flight {
    uint32_t from;
    int x, y, direction;
    float height, stride; // of the start, and from cell to cell
} flight;

static flight flight_from(const finder *f, uint32_t node, int direction) {
    const tr_nav_floor *floor = &f->g->floors.at[node];
    return (flight){node,
                    f->g->nodes.at[node].x,
                    f->g->nodes.at[node].y,
                    direction,
                    floor->height + (fabsf(floor->rise.x) + fabsf(floor->rise.y)) / 2,
                    f->g->pitch * (direction % 2 ? 1.4142135f : 1)};
}

// The highest span of a cell that starts under `limit`, or NULL.
static const tr_nav_span *span_under(const finder *f, int x, int y, float limit) {
    const tr_nav_terms *terms = &f->g->terms;
    if (x < 0 || y < 0 || x >= terms->columns || y >= terms->rows) return NULL;
    const uint32_t *first = &f->spans->first[y * terms->columns + x];
    for (uint32_t i = first[1]; i-- > first[0];)
        if (f->spans->all.at[i].bottom < limit) return &f->spans->all.at[i];
    return NULL;
}

static const tr_nav_span *span_along(const finder *f, const flight *line, int cells, float rise) {
    return span_under(f, line->x + cells * tr_nav_dx[line->direction], line->y + cells * tr_nav_dy[line->direction],
                      line->height + rise + f->g->terms.height - SLACK);
}

// How high above the start anything reaches that the agent's width must pass over, so many cells out.
static float hurdle_at(const finder *f, const flight *line, int cells, float rise) {
    const int d = line->direction, aside = (d + 2) % 8, width = tr_to_int(f->g->terms.radius / line->stride + 0.49f);
    const float limit = line->height + rise + f->g->terms.height - SLACK;
    float top = -INFINITY;
    for (int i = -width; i <= width; i++) {
        const int x = line->x + cells * tr_nav_dx[d] + i * tr_nav_dx[aside];
        const int y = line->y + cells * tr_nav_dy[d] + i * tr_nav_dy[aside];
        for (int back = 0; back <= (d % 2 && cells > 0 ? 2 : 0); back++) { // a diagonal grazes two more
            const tr_nav_span *span =
                span_under(f, x - (back == 1 ? tr_nav_dx[d] : 0), y - (back == 2 ? tr_nav_dy[d] : 0), limit);
            if (span) top = tr_max(top, span->top);
        }
    }
    return top - line->height;
}

// ---- Flights ----

static bool lands_on(const finder *f, const flight *line, int cells, float rise, uint32_t node) {
    const tr_nav_span *span = span_along(f, line, cells, rise);
    return span && span->node == node;
}

// Whether the agent fits down to a node from a height. A deck that is too high to narrow the floor there would still
// catch it by the edge.
static bool has_shaft(const finder *f, uint32_t node, float top) {
    const tr_nav_terms *terms = &f->g->terms;
    const flight end = flight_from(f, node, 0);
    const int reach = tr_to_int(tr_min(terms->radius / f->g->pitch + 0.5f, MOST_CELLS));
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            const tr_vec2 gap = tr_v2(tr_max((float)abs(x) - 0.5f, 0), tr_max((float)abs(y) - 0.5f, 0));
            if (tr_vec2_length(gap) * f->g->pitch >= terms->radius - SLACK) continue;
            const tr_nav_span *span = span_under(f, end.x + x, end.y + y, top + terms->height - SLACK);
            if (span && span->bottom >= end.height + terms->height - SLACK) return false;
        }
    }
    return true;
}

static bool can_drop(const finder *f, const flight *line, int cells, float climb) {
    if (climb >= 0 || (float)cells * line->stride > f->hop) return false;
    for (int i = 1; i <= cells; i++)
        if (hurdle_at(f, line, i, 0) > f->g->terms.step) return false;
    return true;
}

// How far a jump has gone when it passes a height, on the way up or down.
static float distance_at(const tr_nav_terms *terms, float height, float sign) {
    return terms->jump_distance / 2 * (1 + sign * sqrtf(tr_max(1 - height / terms->jump_height, 0)));
}

// The agent may go slower than it can. So it must get past each hurdle before it sinks below that, and from a hurdle
// that has held it up, to the end. The ground that it leaves and lands on is under its feet for half of its width.
static bool can_jump(const finder *f, const flight *line, int cells, float climb) {
    const tr_nav_terms *terms = &f->g->terms;
    const float length = (float)cells * line->stride, landing = distance_at(terms, climb, 1);
    if (length > landing) return false;
    for (int i = 0; i <= cells; i++) {
        const float hurdle = hurdle_at(f, line, i, terms->jump_height), out = (float)i * line->stride;
        if (hurdle > terms->jump_height + SLACK) return false;
        if (hurdle > climb + terms->step && out + terms->radius > distance_at(terms, hurdle, 1)) return false;
        if (hurdle > terms->step && length - out > landing - distance_at(terms, hurdle, -1) + terms->radius)
            return false;
    }
    return true;
}

static void try_leap(const finder *f, uint32_t from, uint32_t to, int direction, int cells) {
    tr_nav_graph *g = f->g;
    const tr_nav_terms *terms = &g->terms;
    const flight line = flight_from(f, from, direction);
    const float climb = flight_from(f, to, direction).height - line.height;
    if (climb > terms->jump_height + SLACK || -climb > tr_max(terms->drop, terms->step) + SLACK) return;
    const bool drops = terms->drop > 0 && lands_on(f, &line, cells, 0, to) && can_drop(f, &line, cells, climb);
    if (!drops && !(terms->jump_height > 0 && lands_on(f, &line, cells, terms->jump_height, to) &&
                    can_jump(f, &line, cells, climb)))
        return;
    if (climb < 0 && !has_shaft(f, to, line.height)) return;
    const uint64_t cost = (uint64_t)cells * (direction % 2 ? TR_DIAGONAL : TR_STRAIGHT) +
                          tr_nav_cost_of(g, (drops ? DROP_TOLL : JUMP_TOLL) + fabsf(climb) / 2);
    tr_array_push(&g->leaps, (tr_nav_leap){from, to, cost, drops ? TR_NAV_DROP : TR_NAV_JUMP, TR_NO_OBJ});
}

// ---- Looking out ----

// Tries the first node past each break in the ground that leaves the agent room to come down.
static void look_out(const finder *f, uint32_t node, int direction, float rise) {
    const tr_nav_terms *terms = &f->g->terms;
    const flight line = flight_from(f, node, direction);
    const float reach = rise > 0 ? tr_max(f->hop, distance_at(terms, -terms->drop, 1)) : f->hop;
    const float even = tr_max(terms->step, terms->slope * line.stride) + SLACK;
    float last = line.height;
    int broken = 0; // the cell after the last break, until a node past it is found
    for (int i = 1; i <= MOST_CELLS && (float)i * line.stride <= reach; i++) {
        const tr_nav_span *span = span_along(f, &line, i, rise);
        if (span && span->top > line.height + tr_max(rise, terms->step) + SLACK) return;
        if (!span || fabsf(span->top - last) > even || span->top - span->tread > even) broken = i;
        last = span ? span->top : -INFINITY;
        if (!span || span->node == TR_NO_NODE || !broken) continue;
        if (((float)(i - broken) + 0.5f) * f->g->pitch < terms->radius - SLACK) continue;
        try_leap(f, node, span->node, direction, i);
        try_leap(f, span->node, node, (direction + 4) % 8, i);
        broken = 0;
    }
}

static int by_ends(const void *left, const void *right) {
    const tr_nav_leap *a = left, *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

// One that was found from both ends is there twice, alike.
static void file_leaps(tr_nav_graph *g) {
    if (g->leaps.count > 1) qsort(g->leaps.at, g->leaps.count, sizeof *g->leaps.at, by_ends);
    size_t count = 0;
    for (size_t i = 0; i < g->leaps.count; i++)
        if (count == 0 || by_ends(&g->leaps.at[count - 1], &g->leaps.at[i])) g->leaps.at[count++] = g->leaps.at[i];
    g->leaps.count = count;
    while (count-- > 0) g->nodes.at[g->leaps.at[count].from].first_leap = (uint32_t)count;
}

void tr_nav_find_leaps(tr_nav_graph *g, const tr_nav_spans *spans) {
    const finder f = {g, spans, tr_nav_hop_length(g)};
    for (uint32_t node = 0; node < g->nodes.count; node++) {
        const uint32_t *next = g->nodes.at[node].next;
        for (int d = 0; d < 8; d++) {
            if (next[d / 2] != TR_NO_NODE || (d % 2 && next[(d / 2 + 1) % 4] != TR_NO_NODE)) continue;
            if (g->terms.drop > 0) look_out(&f, node, d, 0);
            if (g->terms.jump_height > 0) look_out(&f, node, d, g->terms.jump_height);
        }
    }
    file_leaps(g);
}
