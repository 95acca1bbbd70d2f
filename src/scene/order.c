// Orders a world's objects for a save, and gives each an id, without changing the world.
#include "scene/order.h"

#include "base/hash.h"
#include "base/map.h"
#include "scene/kept.h"

#include <troupe/object.h>
#include <troupe/query.h>

#include <stdlib.h>

typedef struct root {
    uint64_t order;
    tr_obj obj;
} root;

static int compare_roots(const void *left, const void *right) {
    const root *a = left, *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->obj.index > b->obj.index) - (a->obj.index < b->obj.index);
}

static void sort_roots(root *roots, size_t count) {
    size_t sorted = 1;
    while (sorted < count && compare_roots(&roots[sorted - 1], &roots[sorted]) < 0) sorted++;
    if (sorted < count) qsort(roots, count, sizeof *roots, compare_roots);
}

static uint32_t add_node(tr_save_order *order, const tr_world *w, tr_obj obj, uint32_t parent, uint32_t place) {
    tr_outline_node node = {.obj = obj, .name = tr_name_of(w, obj), .parent = parent, .place = place};
    if (obj.index >= order->nodes.count) tr_array_resize(&order->nodes, 2 * (size_t)obj.index);
    order->nodes.at[obj.index] = (uint32_t)order->outline.count;
    tr_array_push(&order->outline, node);
    return (uint32_t)order->outline.count - 1;
}

static void add_tree(tr_save_order *order, const tr_world *w, tr_obj top, uint32_t place) {
    for (uint32_t at = add_node(order, w, top, TR_NO_PARENT, place);;) {
        tr_obj next = tr_first_child(w, order->outline.at[at].obj);
        for (place = 0; tr_same(next, TR_NO_OBJ); at = order->outline.at[at].parent) {
            if (order->outline.at[at].parent == TR_NO_PARENT) return;
            next = tr_next_sibling(w, order->outline.at[at].obj);
            place = order->outline.at[at].place + 1;
        }
        at = add_node(order, w, next, at, place);
    }
}

static bool claim(tr_map *taken, uint64_t hash) {
    const size_t before = taken->count;
    tr_map_set(taken, hash, 0);
    return taken->count > before;
}

// Fresh ids come from the handle alone, so no edit changes one from one save to the next.
static tr_rng ids_for(tr_obj obj) {
    return tr_rng_seeded((uint64_t)obj.generation << 32 | obj.index);
}

// Writes the next of them, and gives its hash.
static uint64_t draw_id(tr_rng *ids, char id[TR_FRESH_ID_DIGITS + 1]) {
    uint64_t text = 0;
    for (uint32_t bits = tr_rng_next(ids), i = 0; i < TR_FRESH_ID_DIGITS; i++, bits >>= 4)
        text |= (uint64_t)"0123456789abcdef"[bits & 15] << 8 * i;
    memcpy(id, &text, TR_FRESH_ID_DIGITS);
    id[TR_FRESH_ID_DIGITS] = '\0';
    return tr_hash_bytes(id, TR_FRESH_ID_DIGITS);
}

// All the ids that came from files are claimed first, so that a fresh one never displaces one. Hashing and claiming are
// separate loops, because in a short one the map's cache misses overlap.
static void give_ids(tr_save_order *order, const tr_world *w) {
    tr_outline_node *nodes = order->outline.at;
    const size_t count = order->outline.count;
    uint64_t *hashes = tr_alloc(count * sizeof *hashes);
    tr_map taken = {0};
    (void)tr_map_try_reserve(&taken, count);
    for (size_t i = 0; i < count; i++) {
        nodes[i].id = tr_identity_of(w, nodes[i].obj).id;
        if (nodes[i].id) hashes[i] = tr_hash_bytes(nodes[i].id, strlen(nodes[i].id));
    }
    for (size_t i = 0; i < count; i++)
        if (nodes[i].id && !claim(&taken, hashes[i])) nodes[i].id = NULL;

    order->fresh_ids = tr_alloc(count * sizeof *order->fresh_ids);
    for (size_t i = 0; i < count; i++) {
        tr_rng ids = ids_for(nodes[i].obj);
        if (!nodes[i].id) hashes[i] = draw_id(&ids, order->fresh_ids[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].id) continue;
        nodes[i].id = order->fresh_ids[i];
        if (claim(&taken, hashes[i])) continue;
        for (tr_rng ids = ids_for(nodes[i].obj); !claim(&taken, draw_id(&ids, order->fresh_ids[i]));) continue;
    }
    tr_map_free(&taken);
    tr_free(hashes);
}

void tr_save_order_make(tr_save_order *order, const tr_world *w) {
    *order = (tr_save_order){0};
    TR_ARRAY(root) roots = {0};
    tr_each_object (w, obj, .inactive = true) {
        if (!tr_same(tr_parent(w, obj), TR_NO_OBJ)) continue;
        uint64_t loaded = tr_identity_of(w, obj).order;
        tr_array_push(&roots, (root){loaded ? loaded : UINT64_MAX, obj});
    }
    sort_roots(roots.at, roots.count);
    tr_array_reserve(&order->outline, tr_object_count(w));
    for (size_t i = 0; i < roots.count; i++) add_tree(order, w, roots.at[i].obj, (uint32_t)i);
    tr_array_free(&roots);
    give_ids(order, w);
}

const char *tr_save_order_id(const tr_save_order *order, tr_obj obj) {
    if (obj.index >= order->nodes.count) return NULL;
    const tr_outline_node *node = &order->outline.at[order->nodes.at[obj.index]];
    return tr_same(node->obj, obj) ? node->id : NULL;
}

void tr_save_order_free(tr_save_order *order) {
    tr_array_free(&order->outline);
    tr_array_free(&order->nodes);
    tr_free(order->fresh_ids);
}
