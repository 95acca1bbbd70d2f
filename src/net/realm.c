// Tying a world to a session, and the ids of its objects.
#include "net/realm.h"

#include "base/hash.h"
#include "sim/sim.h"

#include <stdlib.h>

#define MODULE "net"

// A world keeps its modules to its end, so either of the two may go first.
typedef struct tr_realm_link {
    tr_realm *realm;
} tr_realm_link;

static void end_link(void *data) {
    tr_realm_link *link = data;
    if (link->realm) link->realm->link = NULL;
    tr_free(link);
}

tr_realm *tr_realm_of(const tr_world *w) {
    const tr_realm_link *link = tr_world_module(w, MODULE);
    return link ? link->realm : NULL;
}

// ---- Ids ----

uint32_t tr_realm_id_of(const tr_realm *realm, tr_obj o) {
    const tr_replicated *replicated = tr_get(realm->w, o, tr_replicated);
    if (replicated && !realm->onlooker) return replicated->id;
    uint64_t id = 0;
    if (tr_is_alive(realm->w, o)) tr_map_get(&realm->level_ids, tr_obj_key(o), &id);
    return (uint32_t)id;
}

tr_obj tr_realm_object_of(const tr_realm *realm, uint32_t id) {
    uint64_t key = 0;
    if (!tr_map_get(&realm->objects, id, &key)) tr_map_get(&realm->level_objects, id, &key);
    const tr_obj o = {(uint32_t)key, (uint32_t)(key >> 32)};
    return tr_is_alive(realm->w, o) ? o : TR_NO_OBJ;
}

static uint32_t id_of(void *realm, tr_obj o) {
    return tr_realm_id_of(realm, o);
}

static tr_obj object_of(void *realm, uint32_t id) {
    return tr_realm_object_of(realm, id);
}

static uint32_t free_id(const tr_realm *realm, tr_id_kind kind, uint64_t hash) {
    for (;; hash = tr_mix64(hash + 1)) {
        const uint32_t id = (uint32_t)kind << TR_ID_KIND_SHIFT | (uint32_t)(hash >> (64 - TR_ID_KIND_SHIFT));
        if (!tr_map_get(&realm->objects, id, NULL) && !tr_map_get(&realm->level_objects, id, NULL)) return id;
    }
}

void tr_realm_enrol(tr_realm *realm, tr_obj o, uint32_t id) {
    if (realm->onlooker)
        tr_map_set(&realm->level_ids, tr_obj_key(o), id);
    else
        tr_mut(realm->w, o, tr_replicated)->id = id;
    tr_map_set(&realm->objects, id, tr_obj_key(o));
    tr_array_push(&realm->present, o);
}

// An object is known by its name, its tag, its parent, and how many of those alike came before it. So the objects that
// only one machine has disturb no others.
static void name_level_object(tr_realm *realm, tr_obj o, tr_map *alike) {
    const tr_world *w = realm->w;
    const bool replicated = tr_has(w, o, tr_replicated);
    uint64_t hash = tr_mix64((uint64_t)tr_realm_id_of(realm, tr_parent(w, o)) << 1 | replicated), earlier = 0;
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++)
        hash = tr_mix64(hash + tr_bearer_at(w, kind, o.index).label.hash + 1);
    tr_map_get(alike, hash, &earlier);
    tr_map_set(alike, hash, earlier + 1);

    const uint32_t id = free_id(realm, TR_ID_LEVEL, tr_mix64(hash + earlier));
    if (replicated) {
        tr_realm_enrol(realm, o, id);
    } else {
        tr_map_set(&realm->level_ids, tr_obj_key(o), id);
        tr_map_set(&realm->level_objects, id, tr_obj_key(o));
    }
}

static void name_level(tr_realm *realm) {
    const tr_world *w = realm->w;
    tr_map alike = {0};
    for (uint32_t index = 1; index < w->state->slot_count; index++) {
        const tr_obj root = tr_handle(w, index);
        if (!tr_is_alive(w, root) || tr_parent(w, root).index) continue;
        for (tr_obj o = root; o.index; o = tr_next_within(w, o, root)) name_level_object(realm, o, &alike);
    }
    tr_map_free(&alike);
}

static int by_birth(const void *left, const void *right) {
    const tr_newcomer *a = left, *b = right;
    return (a->birth > b->birth) - (a->birth < b->birth);
}

void tr_realm_call_roll(tr_realm *realm) {
    const tr_map spare = realm->objects_before;
    realm->objects_before = realm->objects;
    realm->objects = spare;
    tr_map_clear(&realm->objects);
    realm->present.count = realm->newcomers.count = 0;
    tr_each_slice (realm->w, slice, .type = TR_TYPE(tr_replicated), .inactive = true) {
        const tr_replicated *replicated = tr_slice_get(&slice, tr_replicated);
        for (size_t i = 0; i < slice.count; i++) {
            const uint32_t id = tr_replicated_id(realm, slice.objs[i], &replicated[i]);
            if (!id || tr_map_get(&realm->objects, id, NULL)) {
                tr_array_push(&realm->newcomers, (tr_newcomer){slice.objs[i], replicated[i].birth});
                continue;
            }
            tr_map_set(&realm->objects, id, tr_obj_key(slice.objs[i]));
            tr_array_push(&realm->present, slice.objs[i]);
        }
    }
    if (realm->newcomers.count > 1) qsort(realm->newcomers.at, realm->newcomers.count, sizeof(tr_newcomer), by_birth);
}

void tr_realm_name_newcomers(tr_realm *realm, uint32_t frame) {
    uint16_t earlier[TR_MAX_PLAYERS] = {0};
    for (size_t i = 0; i < realm->newcomers.count; i++) {
        const tr_obj o = realm->newcomers.at[i].obj;
        const tr_replicated *replicated = tr_get(realm->w, o, tr_replicated);
        if (!replicated) continue;
        const uint64_t player = tr_player_of(realm->w, o);
        if (replicated->predicted && player) {
            const uint64_t hash = tr_mix64((uint64_t)frame << 32 | player << 16 | earlier[player]++);
            tr_realm_enrol(realm, o, free_id(realm, TR_ID_PREDICTED, hash));
            continue;
        }
        do realm->last_counted = (realm->last_counted + 1) % (1U << TR_ID_KIND_SHIFT);
        while (realm->last_counted <= TR_WORLD_ID || tr_map_get(&realm->objects, realm->last_counted, NULL));
        tr_realm_enrol(realm, o, realm->last_counted);
    }
    realm->newcomers.count = 0;
}

// ---- Opening and closing ----

void tr_realm_open(tr_realm *realm, tr_world *w, const tr_schema *schema, tr_state_pool *pool, tr_net_role role,
                   int player) {
    tr_realm_link *link = tr_world_module(w, MODULE);
    TR_ASSERT(!link || (role == TR_NET_ALONE && !link->realm),
              "tr_net: this world has been in a session before: load it anew");
    if (!link) {
        link = tr_alloc(sizeof *link);
        tr_world_add_module(w, &(tr_module){.name = MODULE, .data = link, .destroy = end_link});
    }
    *realm = (tr_realm){.w = w, .schema = schema, .pool = pool, .link = link, .onlooker = role == TR_NET_ALONE};
    realm->codec = (tr_codec){.w = w, .id_of = id_of, .object_of = object_of, .context = realm, .names = &realm->names};
    realm->link->realm = realm;

    if (!realm->onlooker) {
        tr_sync(w);
        if (role != TR_NET_HOST) tr_shun_group(w, role == TR_NET_CLIENT ? "server" : "client");
        tr_net_part *part = tr_single(w, tr_net_part);
        part->role = role;
        part->player = (uint8_t)player;
    }
    name_level(realm);
}

void tr_realm_close(tr_realm *realm) {
    if (realm->link) realm->link->realm = NULL;
    tr_postings_clear(realm);
    tr_map_free(&realm->level_ids);
    tr_map_free(&realm->level_objects);
    tr_map_free(&realm->objects);
    tr_map_free(&realm->objects_before);
    tr_array_free(&realm->present);
    tr_array_free(&realm->newcomers);
    tr_array_free(&realm->words);
    tr_array_free(&realm->names);
    tr_array_free(&realm->instances);
    tr_array_free(&realm->value);
    tr_array_free(&realm->unannounced);
    tr_array_free(&realm->postings);
    tr_array_free(&realm->mentioned);
    *realm = (tr_realm){0};
}
