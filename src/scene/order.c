// Orders a world's objects for a save, and gives each an id, without changing the world.
#include "scene/order.h"

#include "base/hash.h"
#include "base/reserve.h"
#include "scene/prefabs.h"

#include <troupe/history.h>
#include <troupe/object.h>
#include <troupe/query.h>

#include <stdlib.h>

// ---- Objects ----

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
    tr_array_push(&order->standings, (tr_standing){.instance = TR_NO_INSTANCE});
    return (uint32_t)order->outline.count - 1;
}

static void add_tree(tr_save_order *order, const tr_world *w, tr_obj top, uint32_t place) {
    for (uint32_t at = add_node(order, w, top, TR_NO_PARENT, place);;) {
        tr_obj next = tr_first_child(w, order->outline.at[at].obj);
        for (place = 0; tr_same(next, TR_NO_OBJ); at = order->outline.at[at].parent) {
            order->standings.at[at].end = (uint32_t)order->outline.count;
            if (order->outline.at[at].parent == TR_NO_PARENT) return;
            next = tr_next_sibling(w, order->outline.at[at].obj);
            place = order->outline.at[at].place + 1;
        }
        at = add_node(order, w, next, at, place);
    }
}

static void list_objects(tr_save_order *order, const tr_world *w) {
    TR_ARRAY(root) roots = {0};
    tr_each_object (w, obj, .inactive = true) {
        if (!tr_same(tr_parent(w, obj), TR_NO_OBJ)) continue;
        uint64_t loaded = tr_identity_of(w, obj).order;
        tr_array_push(&roots, (root){loaded ? loaded : UINT64_MAX, obj});
    }
    sort_roots(roots.at, roots.count);
    tr_array_reserve(&order->outline, tr_object_count(w));
    tr_array_reserve(&order->standings, tr_object_count(w));
    for (size_t i = 0; i < roots.count; i++) add_tree(order, w, roots.at[i].obj, (uint32_t)i);
    tr_array_free(&roots);
}

// ---- Instances ----

static bool add_instance(tr_save_order *order, tr_world *w, uint32_t node, const char *path, size_t *instanced,
                         tr_error *error) {
    tr_object_path name;
    const tr_scene *prefab = tr_prefabs_read(tr_world_prefabs(w), tr_prefab_at(path), error);
    if (!prefab)
        return tr_error_set(error, NULL, 0, 0, "%s: its prefab \"%s\" cannot be read: %s",
                            tr_outline_path(&order->outline, node, &name), path, error->message);
    if ((*instanced += prefab->outline.count) > TR_SCENE_MAX_INSTANCED)
        return tr_error_set(error, NULL, 0, 0, "the instances have more objects than the limit of %d",
                            TR_SCENE_MAX_INSTANCED);
    const size_t first = order->parts.count;
    order->standings.at[node].instance = (uint32_t)order->instances.count;
    tr_array_push(&order->instances, (tr_saved_instance){prefab, node, first});
    tr_array_resize(&order->parts, first + prefab->outline.count);
    order->parts.at[first] = order->outline.at[node].obj;
    return true;
}

// A load gives an object its prefab's children, in their order, and then the added ones. So a child is a part only
// while all before it are too, and are before it in the prefab.
static void find_parts_among_children(tr_save_order *order, const tr_world *w, uint32_t node) {
    const tr_standing parent = order->standings.at[node];
    const tr_saved_instance *instance = &order->instances.at[parent.instance];
    uint64_t last = 0, part;
    for (uint32_t child = node + 1; child < parent.end; child = order->standings.at[child].end, last = part) {
        const tr_lineage lineage = tr_lineage_of(w, order->outline.at[child].obj);
        if (!lineage.is_part || !tr_map_get(&instance->prefab->ids, lineage.key, &part) || part <= last ||
            instance->prefab->outline.at[part].parent != parent.part)
            return;
        order->standings.at[child].instance = parent.instance;
        order->standings.at[child].part = (uint32_t)part;
        order->parts.at[instance->first + part] = order->outline.at[child].obj;
    }
}

static bool find_instances(tr_save_order *order, tr_world *w, tr_error *error) {
    size_t instanced = 0;
    for (uint32_t i = 0; i < order->outline.count; i++) {
        const char *path = tr_lineage_of(w, order->outline.at[i].obj).prefab;
        if (path && !add_instance(order, w, i, path, &instanced, error)) return false;
        if (order->standings.at[i].instance != TR_NO_INSTANCE) find_parts_among_children(order, w, i);
    }
    return true;
}

// ---- Ids ----

static const char *id_of_part(tr_save_order *order, const tr_saved_instance *instance, size_t part) {
    tr_text_truncate(&order->part_id, 0);
    tr_text_printf(&order->part_id, "%s/%s", order->outline.at[instance->root].id,
                   instance->prefab->outline.at[part].id);
    return order->part_id.at;
}

static bool claim(tr_map *taken, uint64_t hash) {
    const size_t before = taken->count;
    tr_map_set(taken, hash, 0);
    return taken->count > before;
}

// An id may have a slash in it, and so be what a reference to a part would say. The instance then gives its own up.
static void claim_ids_of_parts(tr_save_order *order, tr_map *taken) {
    for (size_t i = 0; i < order->instances.count; i++) {
        const tr_saved_instance *instance = &order->instances.at[i];
        const char **id = &order->outline.at[instance->root].id;
        for (size_t part = 1; *id && part < instance->prefab->outline.count; part++)
            if (instance->prefab->outline.at[part].id &&
                !claim(taken, tr_name_hash(id_of_part(order, instance, part)).hash))
                *id = NULL;
    }
}

// Hashing and claiming are separate loops, so that the map's memory can be fetched early.
static inline void look_ahead(const tr_save_order *order, const tr_map *taken, const uint64_t *hashes, size_t at) {
    enum { DISTANCE = 16 };
    if (at + DISTANCE < order->outline.count && hashes[at + DISTANCE]) tr_map_prefetch(taken, hashes[at + DISTANCE]);
}

static void claim_kept_ids(tr_save_order *order, const tr_world *w, tr_map *taken, uint64_t *hashes) {
    tr_outline_node *nodes = order->outline.at;
    bool has_slash = false;
    for (size_t i = 0; i < order->outline.count; i++) {
        nodes[i].id = tr_is_saved_as_part(order, i) ? NULL : tr_identity_of(w, nodes[i].obj).id;
        if (!nodes[i].id) continue;
        hashes[i] = tr_hash_bytes(nodes[i].id, strlen(nodes[i].id));
        has_slash |= order->instances.count > 0 && strchr(nodes[i].id, '/');
    }
    for (size_t i = 0; i < order->outline.count; i++) {
        look_ahead(order, taken, hashes, i);
        if (nodes[i].id && !claim(taken, hashes[i])) nodes[i].id = NULL;
    }
    if (has_slash) claim_ids_of_parts(order, taken);
}

static uint64_t spell(char id[TR_FRESH_ID_DIGITS + 1], uint32_t bits) {
    tr_spell_id(id, bits);
    return tr_hash_bytes(id, TR_FRESH_ID_DIGITS);
}

// Two people who each add an object to one scene get the same handle, but must get different ids. So an id is drawn
// from the whole world's hash too; and it is remembered, so that no edit changes it from one save to the next.
static void give_fresh_ids(tr_save_order *order, tr_world *w, tr_map *taken, uint64_t *hashes) {
    tr_outline_node *nodes = order->outline.at;
    tr_scene_side *side = tr_scene_side_of(w);
    uint64_t salt = 0;
    order->fresh_ids = tr_alloc(order->outline.count * sizeof *order->fresh_ids);
    for (size_t i = 0; i < order->outline.count; i++) {
        if (nodes[i].id || tr_is_saved_as_part(order, i)) continue;
        const tr_obj obj = nodes[i].obj;
        if (obj.index >= side->fresh_ids.count) tr_array_resize(&side->fresh_ids, order->nodes.count);
        tr_fresh_id *fresh = &side->fresh_ids.at[obj.index];
        if (fresh->generation != obj.generation) {
            if (salt == 0) salt = tr_hash(w);
            *fresh = (tr_fresh_id){obj.generation, (uint32_t)tr_mix64(salt + obj.index)};
        }
        hashes[i] = spell(order->fresh_ids[i], fresh->bits);
    }
    for (size_t i = 0; i < order->outline.count; i++) {
        look_ahead(order, taken, hashes, i);
        if (nodes[i].id || tr_is_saved_as_part(order, i)) continue;
        nodes[i].id = order->fresh_ids[i];
        while (!claim(taken, hashes[i]))
            hashes[i] = spell(order->fresh_ids[i], ++side->fresh_ids.at[nodes[i].obj.index].bits);
    }
}

static bool name_objects(tr_save_order *order, tr_world *w, tr_error *error) {
    if (!find_instances(order, w, error)) return false;
    // All the ids that came from files are claimed first, so that a fresh one never displaces one.
    uint64_t *hashes = tr_alloc_zero(order->outline.count * sizeof *hashes);
    tr_map taken = {0};
    (void)tr_map_try_reserve(&taken, order->outline.count);
    claim_kept_ids(order, w, &taken, hashes);
    give_fresh_ids(order, w, &taken, hashes);
    tr_map_free(&taken);
    tr_free(hashes);
    return true;
}

bool tr_save_order_make(tr_save_order *order, tr_world *w, tr_error *error) {
    enum { BYTES_FOR_IDS = 128 }; // of each object, in the lists and the map above, at their emptiest
    *order = (tr_save_order){0};
    if (!tr_can_afford(tr_size_of(tr_object_count(w), sizeof(tr_outline_node) + sizeof(tr_standing) + BYTES_FOR_IDS)))
        return tr_error_set(error, NULL, 0, 0, "out of memory while writing the scene");
    list_objects(order, w);
    return name_objects(order, w, error);
}

bool tr_save_order_of_subtree(tr_save_order *order, tr_world *w, tr_obj top, tr_error *error) {
    *order = (tr_save_order){0};
    add_tree(order, w, top, 0);
    return name_objects(order, w, error);
}

const char *tr_save_order_id(tr_save_order *order, tr_obj obj) {
    if (obj.index >= order->nodes.count) return NULL;
    const uint32_t node = order->nodes.at[obj.index];
    if (!tr_same(order->outline.at[node].obj, obj)) return NULL;
    const tr_standing standing = order->standings.at[node];
    return standing.part ? id_of_part(order, &order->instances.at[standing.instance], standing.part)
                         : order->outline.at[node].id;
}

static bool find_named(tr_save_order *order, const char *id, size_t size, uint64_t *node) {
    for (size_t i = 0, count = order->named.count ? 0 : order->outline.count; i < count; i++) {
        const char *own = order->outline.at[i].id;
        if (own) tr_map_set(&order->named, tr_hash_bytes(own, strlen(own)), i);
    }
    return tr_map_get(&order->named, tr_hash_bytes(id, size), node);
}

bool tr_save_order_lacks_part(tr_save_order *order, const char *id) {
    const size_t size = strlen(id);
    bool has_instance = false;
    uint64_t node, key;
    uint32_t part;
    for (size_t cut = tr_first_cut(size); cut < size; cut++) {
        if (id[cut] != '/' || !find_named(order, id, cut, &node)) continue;
        const uint32_t instance = order->standings.at[node].instance;
        if (instance == TR_NO_INSTANCE) continue;
        if (tr_scene_find(order->instances.at[instance].prefab, id + cut + 1, size - cut - 1, &key, &part))
            return false;
        has_instance = true;
    }
    return has_instance && !find_named(order, id, size, &node);
}

void tr_save_order_free(tr_save_order *order) {
    tr_map_free(&order->named);
    tr_array_free(&order->outline);
    tr_array_free(&order->standings);
    tr_array_free(&order->nodes);
    tr_array_free(&order->instances);
    tr_array_free(&order->parts);
    tr_free(order->fresh_ids);
    tr_text_free(&order->part_id);
}
