// Building the spatial index: afresh each tick, in time linear in its objects, however they lie.
#include "base/array.h"
#include "spatial/index_tree.h"
#include "world/modules.h"

#include <float.h>

enum { MOST_BITS = 8 }; // of a grid's side, so that a cell's number fits in 16

// Memory that one build leaves for the next. Nothing in it outlasts a build.
typedef struct workshop {
    TR_ARRAY(tr_index_entry) loose;
    TR_ARRAY(uint16_t) cells, sorted_cells;
    TR_ARRAY(uint32_t) starts;
} workshop;

static void destroy_workshop(void *data) {
    workshop *shop = data;
    tr_array_free(&shop->loose);
    tr_array_free(&shop->cells);
    tr_array_free(&shop->sorted_cells);
    tr_array_free(&shop->starts);
    tr_free(shop);
}

static workshop *workshop_of(tr_world *w) {
    return tr_world_scratch(w, "tr_index", sizeof(workshop), destroy_workshop);
}

static void collect(const tr_world *w, workshop *shop) {
    shop->loose.count = 0;
    tr_each_slice (w, slice, .type = TR_TYPE(tr_indexed)) {
        const tr_indexed *indexed = tr_slice_get(&slice, tr_indexed);
        const tr_transform *transforms = tr_slice_get(&slice, tr_transform);
        tr_array_reserve(&shop->loose, shop->loose.count + slice.count);
        tr_index_entry *next = shop->loose.at + shop->loose.count;
        for (size_t i = 0; i < slice.count; i++) {
            const tr_vec3 at = slice.linked ? tr_world_position(w, slice.objs[i]) : transforms[i].position;
            if (!isfinite(at.x) || !isfinite(at.y)) continue;
            const float radius = tr_min(tr_max(0, indexed[i].radius), FLT_MAX); // NaN becomes zero
            *next++ = (tr_index_entry){slice.objs[i], {at.x, at.y}, radius, indexed[i].layers};
        }
        shop->loose.count = (size_t)(next - shop->loose.at);
    }
}

static tr_index_node joined(tr_index_node a, tr_index_node b) {
    return (tr_index_node){{tr_min(a.low.x, b.low.x), tr_min(a.low.y, b.low.y)},
                           {tr_max(a.high.x, b.high.x), tr_max(a.high.y, b.high.y)},
                           tr_max(a.radius, b.radius),
                           a.layers | b.layers};
}

static tr_index_node node_around(const tr_index_entry *entries, size_t count) {
    tr_index_node node = tr_node_of(entries);
    for (size_t i = 1; i < count; i++) node = joined(node, tr_node_of(&entries[i]));
    return node;
}

// ---- Ordering ----

// A cell's place on the Hilbert curve through a grid of 256 by 256. Each bit of x and y picks a quadrant, within which
// the curve is the whole one again, mirrored in one diagonal or the other. It has no branch, and so is vectorised.
static uint16_t place_on_curve(uint16_t x, uint16_t y) {
    uint16_t place = 0;
#pragma GCC unroll 8
    for (int bit = MOST_BITS - 1; bit >= 0; bit--) {
        const uint16_t right = x >> bit & 1, low = ~y >> bit & 1;
        place = (uint16_t)(place << 2 | right << 1 | (right ^ low ^ 1));
        const uint16_t change = (uint16_t)(((x ^ y) ^ -right) & -low);
        x ^= change;
        y ^= change;
    }
    return place;
}

// Gives each entry a cell in a square grid of 2^bits to a side that just holds them. False if they are all in one spot.
static bool find_cells(const tr_index_entry *entries, size_t count, int bits, uint16_t *cells) {
    const tr_index_node all = node_around(entries, count);
    const double width = (double)all.high.x - all.low.x, height = (double)all.high.y - all.low.y;
    if (width == 0 && height == 0) return false;
    const double scale = ((1 << MOST_BITS) - 0.001) / (width > height ? width : height);
    for (size_t i = 0; i < count; i++) {
        const int x = (int)(((double)entries[i].position.x - all.low.x) * scale);
        const int y = (int)(((double)entries[i].position.y - all.low.y) * scale);
        cells[i] = (uint16_t)(x << MOST_BITS | y);
    }
    for (size_t i = 0; i < count; i++)
        cells[i] = (uint16_t)(place_on_curve(cells[i] >> MOST_BITS, cells[i] & 0xff) >> 2 * (MOST_BITS - bits));
    return true;
}

// Copies some loose entries to the same places in `entries`, in the curve's order. A crowded cell gets a grid of its
// own, so one far-off object does not leave the rest in a heap. Each such step narrows them at least fourfold, which
// the range of a float allows only so often.
static void arrange(workshop *shop, tr_index_entry *entries, size_t first, size_t count) {
    int bits = 2;
    while (bits < MOST_BITS && (size_t)1 << 2 * bits < count) bits++;
    const tr_index_entry *loose = shop->loose.at + first;
    uint16_t *cells = shop->cells.at, *sorted_cells = shop->sorted_cells.at + first;
    if (!find_cells(loose, count, bits, cells)) {
        memcpy(entries + first, loose, count * sizeof *loose);
        return;
    }

    shop->starts.count = 0;
    tr_array_resize(&shop->starts, ((size_t)1 << 2 * bits) + 1);
    uint32_t *starts = shop->starts.at;
    for (size_t i = 0; i < count; i++) starts[cells[i] + 1]++;
    for (size_t cell = 1; cell < shop->starts.count; cell++) starts[cell] += starts[cell - 1];
    for (size_t i = 0; i < count; i++) {
        const uint32_t to = starts[cells[i]]++;
        entries[first + to] = loose[i];
        sorted_cells[to] = cells[i];
    }

    const size_t crowded = (size_t)3 * TR_BRANCHES;
    for (size_t start = 0; start + crowded < count;) {
        if (sorted_cells[start] != sorted_cells[start + crowded]) {
            start++;
            continue;
        }
        size_t end = start + crowded;
        while (end < count && sorted_cells[end] == sorted_cells[start]) end++;
        memcpy(shop->loose.at + first + start, entries + first + start, (end - start) * sizeof *entries);
        arrange(shop, entries, first + start, end - start);
        start = end;
    }
}

// ---- The tree ----

static void build_nodes(const tr_index_entry *entries, uint32_t count, const tr_levels *levels, tr_index_node *nodes) {
    tr_index_node *next = nodes;
    for (uint32_t first = 0; first < count; first += TR_BRANCHES)
        *next++ = node_around(entries + first, tr_branch_end(first, count) - first);
    for (uint32_t level = 1; level < levels->count; level++) {
        const uint32_t end = levels->starts[level];
        for (uint32_t first = levels->starts[level - 1]; first < end; first += TR_BRANCHES) {
            tr_index_node node = nodes[first];
            for (uint32_t i = first + 1; i < tr_branch_end(first, end); i++) node = joined(node, nodes[i]);
            *next++ = node;
        }
    }
}

void tr_index_sync(tr_world *w) {
    if (!tr_get_single(w, tr_spatial_index)->in_use) return;
    workshop *shop = workshop_of(w);
    collect(w, shop);
    const uint32_t count = (uint32_t)shop->loose.count;
    tr_levels levels;
    tr_levels_for(count, &levels);

    tr_spatial_index *index = tr_single(w, tr_spatial_index);
    tr_index_entry *entries = tr_list_resize(w, &index->entries, tr_index_entry, count);
    tr_index_node *nodes = tr_list_resize(w, &index->nodes, tr_index_node, levels.starts[levels.count]);
    if (count == 0) return;
    tr_array_reserve(&shop->cells, count);
    tr_array_reserve(&shop->sorted_cells, count);
    arrange(shop, entries, 0, count);
    build_nodes(entries, count, &levels, nodes);
}

static void start_using(tr_world *w, tr_obj obj, tr_indexed *self) {
    (void)obj, (void)self;
    tr_single(w, tr_spatial_index)->in_use = true;
}
TR_COMPONENT(tr_indexed, .needs = TR_TYPES(tr_transform), .on_attach = start_using);

TR_SYSTEM(tr_update_index, (world, tr_world, w), .phase = TR_PHASE_EARLY) {
    tr_index_sync(w);
}
