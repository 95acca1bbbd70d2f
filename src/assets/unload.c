// Finding the assets that something still refers to, and freeing the rest.
#include "assets/entries.h"
#include "assets/references.h"
#include "assets/upkeep.h"

#include "base/simulating.h"
#include "reflect/record.h"
#include "world/heap.h"

#include <troupe/component.h>
#include <troupe/query.h>
#include <troupe/world.h>

// ---- The references in a world ----

typedef struct walk {
    const tr_world *world;
    tr_asset_visitor *visit;
    void *context;
    tr_map verdicts; // from a type's address to whether it can hold a reference
} walk;

static bool can_refer(walk *k, const tr_type *type) {
    if (type->kind != TR_KIND_STRUCT && type->kind != TR_KIND_LIST) return type->kind == TR_KIND_ASSET;
    uint64_t can = false;
    if (tr_map_get(&k->verdicts, (uintptr_t)type, &can)) return can;
    can = type->kind == TR_KIND_LIST && can_refer(k, type->item);
    for (size_t i = 0; !can && i < type->field_count; i++) can = can_refer(k, type->fields[i].type);
    tr_map_set(&k->verdicts, (uintptr_t)type, can);
    return can;
}

static void walk_values(walk *k, const tr_type *type, const void *values, size_t count) {
    if (!can_refer(k, type)) return;
    for (size_t i = 0; i < count; i++) {
        const void *value = (const char *)values + i * type->size;
        if (type->kind == TR_KIND_ASSET) k->visit(k->context, type, *(const tr_name *)value);
        if (type->kind == TR_KIND_LIST) {
            const tr_span_ *span = value;
            walk_values(k, type->item, tr_span_items(k->world, *span), span->count);
        }
        for (size_t f = 0; f < type->field_count; f++) {
            const tr_field *field = &type->fields[f];
            walk_values(k, field->type, (const char *)value + field->offset, tr_field_elements(field));
        }
    }
}

void tr_world_list_assets(const tr_world *w, tr_asset_visitor *visit, void *context) {
    walk k = {.world = w, .visit = visit, .context = context};
    TR_ARRAY(tr_component) parts = {0};
    tr_each_object (w, obj, .inactive = true) {
        const size_t count = tr_components_of(w, obj, parts.at, parts.count);
        if (count > parts.count) {
            tr_array_resize(&parts, count);
            tr_components_of(w, obj, parts.at, count);
        }
        for (size_t i = 0; i < count; i++) walk_values(&k, parts.at[i].type, parts.at[i].data, 1);
    }
    for (size_t i = 0; i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        const void *single = type->kind == TR_KIND_STRUCT ? tr_single_get(w, type) : type->defaults;
        if (single != type->defaults) walk_values(&k, type, single, 1);
    }
    tr_array_free(&parts);
    tr_map_free(&k.verdicts);
}

// ---- Marking and sweeping ----

typedef struct marking {
    tr_assets *assets;
    tr_map kept;             // the entries' addresses
    tr_references mentioned; // of which a crowd has few that differ
} marking;

static void keep_reference(void *context, const tr_type *type, tr_name path);

static void keep(void *context, tr_entry *e) {
    marking *m = context;
    if (tr_map_get(&m->kept, (uintptr_t)e, NULL)) return;
    tr_map_set(&m->kept, (uintptr_t)e, 0);
    const void *asset = e->asset;
    if (asset && e->kind->refers_to) e->kind->refers_to(asset, keep_reference, m);
}

static void keep_reference(void *context, const tr_type *type, tr_name path) {
    marking *m = context;
    if (!tr_references_add(&m->mentioned, type, path)) return;
    const tr_asset_kind *kind = tr_asset_kind_of(type);
    if (kind) keep(m, tr_entry_for(m->assets, kind, path));
}

static const tr_world *world_at(tr_assets *assets, size_t index) {
    tr_mutex_lock(&assets->lock);
    const tr_world *w = index < assets->worlds.count ? assets->worlds.at[index]->world : NULL;
    tr_mutex_unlock(&assets->lock);
    return w;
}

static void mark(marking *m, uint64_t age) {
    const tr_world *w;
    for (size_t i = 0; (w = world_at(m->assets, i)); i++) tr_world_list_assets(w, keep_reference, m);
    tr_preloader_list(m->assets->preloader, keep, m);
    tr_entry *e;
    for (size_t i = 0; (e = tr_entry_at(m->assets, i)); i++)
        if (e->asked >= age || e->is_made) keep(m, e);
}

// A failure is remembered, so that it is not logged again.
static bool unload(tr_assets *assets, tr_entry *e, uint64_t age) {
    if (!e->asset || e->kind->stays || !tr_entry_try_lock(e)) return false;
    const bool unused = e->asked < age; // a thread may have asked since the marking
    if (unused) {
        tr_entry_replace(assets, e, NULL);
        tr_sources_free(&e->sources);
    }
    tr_mutex_unlock(&e->lock);
    return unused;
}

size_t tr_assets_unload_before(tr_assets *assets, uint64_t age) {
    marking m = {.assets = assets};
    size_t unloaded = 0;
    tr_assets_enter(assets);
    mark(&m, age);
    tr_entry *e;
    for (size_t i = 0; (e = tr_entry_at(assets, i)); i++)
        unloaded += !tr_map_get(&m.kept, (uintptr_t)e, NULL) && unload(assets, e, age);
    tr_assets_leave(assets);
    tr_map_free(&m.kept);
    tr_references_free(&m.mentioned);
    return unloaded;
}

size_t tr_assets_unload_unused(tr_assets *assets) {
    TR_ASSERT(!tr_is_simulating(), "tr_assets_unload_unused: a tick is running; call it from between_ticks");
    return tr_assets_unload_before(assets, tr_assets_new_age(assets));
}

uint64_t tr_assets_new_age(tr_assets *assets) {
    tr_mutex_lock(&assets->lock);
    const uint64_t age = ++assets->age;
    tr_mutex_unlock(&assets->lock);
    return age;
}

void tr_assets_mention(tr_assets *assets, const tr_type *type, tr_name path) {
    const tr_asset_kind *kind = tr_asset_kind_of(type);
    if (kind && path.hash) tr_entry_for(assets, kind, path);
}
