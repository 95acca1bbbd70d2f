// Laying obstacles and links on a graph, at a cost that follows the size of those that have changed.
#include "nav/overlay.h"

#include <limits.h>

// ---- Bits ----

static tr_nav_bits make_bits(int lines, int length) {
    const ptrdiff_t stride = (length + 63) / 64 + 2;
    return (tr_nav_bits){tr_alloc_zero((size_t)(stride * (lines + 2)) * sizeof(uint64_t)), stride};
}

static void flip_bit(tr_nav_bits bits, int line, int at) {
    bits.words[(line + 1) * bits.stride + at / 64 + 1] ^= UINT64_C(1) << at % 64;
}

static void flip_node(tr_nav_overlay *v, uint32_t n) {
    if (!v->rows.words) return;
    const tr_nav_node *node = &v->graph->nodes.at[n];
    flip_bit(v->rows, node->y, node->x);
    flip_bit(v->columns, node->x, node->y);
}

void tr_nav_overlay_init(tr_nav_overlay *v, const tr_nav_graph *g) {
    *v = (tr_nav_overlay){g, .marks = tr_alloc_zero(g->nodes.count)};
    if (g->terms.surface || !g->terms.diagonals || g->least_cost != g->most_cost) return;
    v->rows = make_bits(g->terms.rows, g->terms.columns);
    v->columns = make_bits(g->terms.columns, g->terms.rows);
    for (uint32_t n = 0; n < g->nodes.count; n++) flip_node(v, n);
}

void tr_nav_overlay_free(tr_nav_overlay *v) {
    tr_free(v->marks);
    tr_free(v->rows.words);
    tr_free(v->columns.words);
    tr_array_free(&v->blocks);
    tr_array_free(&v->bridges);
    tr_array_free(&v->links);
}

// ---- Obstacles ----

// Where cells are wider than agents, one is closed if the block reaches into its middle.
static float berth_of(const tr_nav_graph *g, const tr_nav_block *block) {
    return block->rounding + tr_max(g->terms.radius, 0.49f * g->pitch);
}

static bool covers(const tr_nav_graph *g, const tr_nav_block *block, uint32_t node) {
    const tr_vec3 offset = tr_vec3_sub(tr_nav_flat(g, tr_nav_middle(g, node)), block->center);
    if (g->terms.surface && (offset.z >= block->half.z - 0.01f || offset.z + g->terms.height <= -block->half.z))
        return false;
    const float along = fabsf(tr_vec2_dot(block->axis, tr_nav_xy(offset))) - block->half.x;
    const float aside = fabsf(tr_vec2_cross(block->axis, tr_nav_xy(offset))) - block->half.y;
    return tr_vec2_length(tr_v2(tr_max(along, 0), tr_max(aside, 0))) < berth_of(g, block);
}

static int cell_within(float at, int count) {
    return tr_to_int(tr_clamp(at, 0, (float)count));
}

// Some cells: from the first corner, up to but not including the second.
typedef struct patch {
    int left, bottom, right, top;
} patch;

// It is empty for a block that is not sound.
static patch patch_of(const tr_nav_graph *g, const tr_nav_block *block) {
    if (!tr_nav_is_sound(block->center) || !tr_nav_is_sound(block->half) || !isfinite(block->rounding))
        return (patch){0};
    const tr_vec2 middle = tr_nav_spot(&g->terms, block->center);
    const float reach = (tr_vec2_length(tr_nav_xy(block->half)) + berth_of(g, block)) / g->pitch + 1;
    const int columns = g->terms.columns, rows = g->terms.rows;
    return (patch){cell_within(middle.x - reach, columns), cell_within(middle.y - reach, rows),
                   cell_within(middle.x + reach, columns), cell_within(middle.y + reach, rows)};
}

static bool overlap(patch a, patch b) {
    return a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;
}

static patch around(patch a, patch b) {
    return (patch){a.left < b.left ? a.left : b.left, a.bottom < b.bottom ? a.bottom : b.bottom,
                   a.right > b.right ? a.right : b.right, a.top > b.top ? a.top : b.top};
}

// Closes the nodes there that the block covers, or with none, opens them all.
static void paint(tr_nav_overlay *v, patch cells, const tr_nav_block *block) {
    const tr_nav_graph *g = v->graph;
    for (int y = cells.bottom; y < cells.top; y++) {
        const uint32_t *row = &g->first.at[(ptrdiff_t)y * g->terms.columns];
        for (uint32_t n = row[cells.left]; n < row[cells.right]; n++) {
            const bool closed = v->marks[n] & TR_NODE_CLOSED;
            if (block ? closed || !covers(g, block, n) : !closed) continue;
            v->marks[n] ^= TR_NODE_CLOSED;
            flip_node(v, n);
        }
    }
}

static bool is_kept(const tr_nav_overlay *v, const tr_nav_block *blocks, size_t count, size_t i) {
    return i < count && i < v->blocks.count &&
           memcmp((const void *)&blocks[i], (const void *)&v->blocks.at[i], sizeof *blocks) == 0;
}

// Wipes where blocks have gone from, and then lays the new ones and those that may have been wiped with them.
static void lay_blocks(tr_nav_overlay *v, const tr_nav_block *blocks, size_t count) {
    patch wiped = {INT_MAX, INT_MAX, 0, 0};
    for (size_t i = 0; i < v->blocks.count; i++) {
        if (is_kept(v, blocks, count, i)) continue;
        const patch cells = patch_of(v->graph, &v->blocks.at[i]);
        paint(v, cells, NULL);
        wiped = around(wiped, cells);
    }
    for (size_t i = 0; i < count; i++) {
        const patch cells = patch_of(v->graph, &blocks[i]);
        if (!is_kept(v, blocks, count, i) || overlap(cells, wiped)) paint(v, cells, &blocks[i]);
    }
    v->blocks.count = 0;
    for (size_t i = 0; i < count; i++) tr_array_push(&v->blocks, blocks[i]);
}

// ---- Links ----

static void lay_bridge(tr_nav_overlay *v, const tr_nav_bridge *bridge) {
    const tr_nav_graph *g = v->graph;
    const uint32_t from = tr_nav_snap(v, bridge->from).node;
    const uint32_t to = tr_nav_snap(v, bridge->to).node;
    if (from == TR_NO_NODE || to == TR_NO_NODE || from == to) return;
    const tr_nav_node *a = &g->nodes.at[from], *b = &g->nodes.at[to];
    const float climb = g->terms.surface ? fabsf(g->floors.at[to].height - g->floors.at[from].height) : 0;
    const uint64_t cost = bridge->cost > 0 ? tr_nav_cost_of(g, tr_min(bridge->cost, 1e6f))
                                           : tr_nav_octile(b->x - a->x, b->y - a->y) + tr_nav_cost_of(g, climb);
    tr_array_push(&v->links, (tr_nav_leap){from, to, cost, bridge->way, bridge->link});
    v->marks[from] |= TR_NODE_LINKED;
}

const tr_nav_leap *tr_nav_next_leap(const tr_nav_overlay *v, uint32_t node, size_t *cursor) {
    const tr_nav_graph *g = v->graph;
    const size_t links = v->marks[node] & TR_NODE_LINKED ? v->links.count : 0;
    for (;;) {
        const size_t i = (*cursor)++, found = g->nodes.at[node].first_leap + i - links;
        if (i >= links && (found >= g->leaps.count || g->leaps.at[found].from != node)) return NULL;
        const tr_nav_leap *leap = i < links ? &v->links.at[i] : &g->leaps.at[found];
        if (leap->from == node && !(v->marks[leap->to] & TR_NODE_CLOSED)) return leap;
    }
}

// On the bare graph, so that an obstacle on the end of a link closes it and does not move it.
static void lay_bridges(tr_nav_overlay *v, const tr_nav_bridge *bridges, size_t count) {
    if (count == v->bridges.count &&
        (count == 0 || memcmp((const void *)bridges, (const void *)v->bridges.at, count * sizeof *bridges) == 0))
        return;
    lay_blocks(v, NULL, 0);
    while (v->links.count > 0) v->marks[tr_array_pop(&v->links).from] = 0;
    v->bridges.count = 0;
    for (size_t i = 0; i < count; i++) {
        lay_bridge(v, &bridges[i]);
        tr_array_push(&v->bridges, bridges[i]);
    }
}

void tr_nav_overlay_lay(tr_nav_overlay *v, const tr_nav_block *blocks, size_t block_count, const tr_nav_bridge *bridges,
                        size_t bridge_count) {
    if (v->graph->nodes.count == 0) return;
    lay_bridges(v, bridges, bridge_count);
    lay_blocks(v, blocks, block_count);
}
