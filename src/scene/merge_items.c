// Finds the items of a scene's versions, and pairs them up.
#include "scene/merger.h"

#include "base/hash.h"

uint64_t tr_merge_key_of(const char *id, size_t size) {
    return tr_hash_bytes(id, size);
}

bool tr_merge_is_list(const tr_item *item, tr_json member) {
    enum {
        OF_FILES = TR_KEY_BIT(TR_KEY_OBJECTS) | TR_KEY_BIT(TR_KEY_SINGLETONS),
        OF_OBJECTS = TR_KEY_BIT(TR_KEY_CHANGES) | TR_KEY_BIT(TR_KEY_WITHOUT) | TR_KEY_BIT(TR_KEY_COMPONENTS) |
                     TR_KEY_BIT(TR_KEY_OVERRIDES) | TR_KEY_BIT(TR_KEY_CHILDREN),
    };
    const tr_key_set keys = item->role == TR_KEY_TROUPE ? OF_FILES : item->id ? OF_OBJECTS : 0;
    return tr_is_key_of(keys, member.key_);
}

static uint32_t list_of(tr_merger *m, uint32_t owner, tr_key key) {
    uint32_t list = m->items.at[owner].lists;
    while (list && m->lists.at[list].key != key) list = m->lists.at[list].next;
    if (list) return list;
    tr_array_push(&m->lists, (tr_item_list){.owner = owner, .next = m->items.at[owner].lists, .key = key});
    return m->items.at[owner].lists = (uint32_t)m->lists.count - 1;
}

static uint64_t count_one_more(tr_map *counts, uint64_t key) {
    uint64_t count = 0;
    tr_map_get(counts, key, &count);
    tr_map_set(counts, key, ++count);
    return count;
}

static const char *derived_id(tr_merger *m, tr_merge_side side, const tr_item *parent, tr_json json) {
    const char *name = tr_json_text(tr_json_get(json, "name"));
    const uint64_t seed = tr_id_seed(parent->id, parent->part, tr_name_hash(name ? name : ""));
    char *id = tr_arena_alloc(&m->ids, TR_FRESH_ID_DIGITS + 1);
    tr_derive_id(id, seed, count_one_more(&m->counts[side], seed));
    return id;
}

// Fills what says which item this is, and gives its key.
static bool identify(tr_merger *m, tr_merge_side side, uint32_t list, tr_json json, tr_item *item, uint64_t *key) {
    const tr_item_list *within = &m->lists.at[list];
    const tr_item *owner = &m->items.at[within->owner];
    const char *text = NULL;
    item->role = within->key == TR_KEY_OBJECTS ? TR_KEY_CHILDREN : within->key;
    if (item->role != TR_KEY_WITHOUT && !tr_json_expect(json, TR_JSON_OBJECT, &m->error)) return false;
    if (item->role == TR_KEY_CHILDREN) {
        if (!tr_json_string(tr_json_optional(json, "id"), &text, &m->error)) return false;
        item->id = text ? text : derived_id(m, side, owner, json);
        *key = tr_merge_key_of(item->id, strlen(item->id));
        return true;
    }
    const bool is_override = item->role == TR_KEY_OVERRIDES;
    if (!tr_json_string(item->role == TR_KEY_WITHOUT ? json : tr_json_get(json, is_override ? "id" : "type"), &text,
                        &m->error))
        return false;
    const uint64_t name = text ? tr_hash_bytes(text, strlen(text)) : 0;
    if (is_override) item->id = owner->id, item->part = name;
    item->kind = tr_mix64(list) ^ name;
    *key = tr_mix64(item->kind + count_one_more(&m->counts[side], item->kind));
    return true;
}

static bool add_item(tr_merger *m, tr_merge_side side, uint32_t list, tr_json json, uint32_t place) {
    tr_item found = {0};
    uint64_t key = 0, index = m->items.count;
    if (!identify(m, side, list, json, &found, &key)) return false;
    if (!tr_map_get(&m->by_key, key, &index)) {
        tr_map_set(&m->by_key, key, index);
        tr_array_push(&m->items, found);
    }
    tr_item *item = &m->items.at[index];
    if (item->list[side])
        return tr_json_fail(json, &m->error, "the id \"%s\" is already taken, by the object on line %d", item->id,
                            tr_json_place_of(item->json[side]).line);
    item->json[side] = json;
    item->list[side] = list;
    item->place[side] = place;
    tr_array_push(&m->order[side], (uint32_t)index);
    return true;
}

static bool add_list(tr_merger *m, tr_merge_side side, uint32_t owner, tr_json array) {
    if (!tr_json_expect(array, TR_JSON_ARRAY, &m->error)) return false;
    const uint32_t list = list_of(m, owner, tr_key_named(array.key_));
    for (uint32_t i = 0, reached = 0; i < tr_json_count(array); i++) {
        if (!add_item(m, side, list, tr_json_at(array, i), i)) return false;
        const tr_item *item = &m->items.at[m->order[side].at[m->order[side].count - 1]];
        if (item->list[TR_BASE] != list) continue;
        m->lists.at[list].is_reordered[side] |= item->place[TR_BASE] < reached;
        reached = item->place[TR_BASE];
    }
    return true;
}

bool tr_merge_find_items(tr_merger *m, tr_merge_side side) {
    const tr_json root = m->items.at[0].json[side] = tr_json_root(m->documents[side]);
    uint64_t format = TR_SCENE_VERSION;
    if (!tr_json_expect(tr_json_get(root, "objects"), TR_JSON_ARRAY, &m->error) ||
        !tr_json_uint64(tr_json_optional(root, "troupe"), TR_SCENE_VERSION, &format, &m->error))
        return false;
    tr_array_push(&m->order[side], 0);
    for (size_t i = 0; i < m->order[side].count; i++) {
        const uint32_t owner = m->order[side].at[i];
        const tr_json json = m->items.at[owner].json[side];
        for (size_t j = 0; j < tr_json_count(json); j++) {
            const tr_json member = tr_json_at(json, j);
            if (tr_merge_is_list(&m->items.at[owner], member) && !add_list(m, side, owner, member)) return false;
        }
    }
    return true;
}
