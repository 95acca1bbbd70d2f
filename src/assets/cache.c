// The table of assets, by path and kind, and how a world finds it.
#include "assets/entries.h"
#include "assets/upkeep.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/float_mode.h"

#include <troupe/log.h>
#include <troupe/world.h>

#define MODULE "assets"

// ---- Kinds ----

// Filled before main, and so read without a lock.
static const tr_asset_kind *kinds[16];

void tr_asset_kind_enlist(const tr_asset_kind *kind) {
    size_t count = 0;
    while (tr_asset_kind_at(count)) count++;
    TR_ASSERT(count < TR_COUNT(kinds), "TR_ASSET_KIND: there is no room for %s", kind->reference);
    kinds[count] = kind;
}

const tr_asset_kind *tr_asset_kind_at(size_t index) {
    return index < TR_COUNT(kinds) ? kinds[index] : NULL;
}

const tr_asset_kind *tr_asset_kind_of(const tr_type *type) {
    for (size_t i = 0; tr_asset_kind_at(i); i++)
        if (strcmp(kinds[i]->reference, type->c_name) == 0) return kinds[i];
    return NULL;
}

// ---- The cache and its worlds ----

tr_assets *tr_assets_create(const char *root) {
    tr_assets *assets = tr_alloc_zero(sizeof *assets);
    assets->root = tr_path_absolute(root ? root : ".");
    assets->preloader = tr_preloader_create(assets);
    tr_mutex_init(&assets->lock);
    return assets;
}

void tr_assets_destroy(tr_assets *assets) {
    if (!assets) return;
    tr_preloader_destroy(assets->preloader);
    for (size_t i = 0; i < assets->all.count; i++) {
        tr_entry *e = assets->all.at[i];
        if (e->asset) e->kind->release(e->asset);
        tr_sources_free(&e->sources);
        tr_mutex_destroy(&e->lock);
        tr_free(e);
    }
    for (size_t i = 0; i < assets->worlds.count; i++) assets->worlds.at[i]->assets = NULL;
    tr_array_free(&assets->worlds);
    tr_array_free(&assets->all);
    tr_array_free(&assets->retired);
    tr_map_free(&assets->index);
    tr_mutex_destroy(&assets->lock);
    tr_free(assets->root);
    tr_free(assets);
}

static void end_membership(void *data) {
    tr_membership *member = data;
    tr_assets *assets = member->assets;
    if (assets) {
        tr_mutex_lock(&assets->lock);
        size_t place = 0;
        while (assets->worlds.at[place] != member) place++;
        tr_array_remove(&assets->worlds, place);
        tr_mutex_unlock(&assets->lock);
    }
    tr_free(member);
}

void tr_world_set_assets(tr_world *w, tr_assets *assets) {
    TR_ASSERT(assets, "tr_world_set_assets: the cache is NULL; make one with tr_assets_create");
    TR_ASSERT(!tr_world_assets(w), "tr_world_set_assets: this world has a cache already; set it once");
    tr_membership *member = tr_alloc(sizeof *member);
    *member = (tr_membership){assets, w};
    tr_world_add_module(w, &(tr_module){.name = MODULE, .data = member, .destroy = end_membership});
    tr_mutex_lock(&assets->lock);
    tr_array_push(&assets->worlds, member);
    tr_mutex_unlock(&assets->lock);
}

tr_assets *tr_world_assets(const tr_world *w) {
    const tr_membership *member = tr_world_module(w, MODULE);
    return member ? member->assets : NULL;
}

_Atomic(uint64_t) *tr_assets_language_word(tr_assets *assets) {
    return &assets->language;
}

// ---- Paths ----

const char *tr_assets_root(const tr_assets *assets) {
    return assets->root;
}

char *tr_assets_locate(const tr_assets *assets, const char *path) {
    char *file = tr_path_join(assets->root, path);
    tr_sources_note(file, NULL);
    return file;
}

char *tr_assets_relate(const tr_assets *assets, const char *path) {
    char *absolute = tr_path_join(assets->root, path);
    char *relative = tr_path_relative(assets->root, absolute);
    tr_free(absolute);
    return relative;
}

tr_name tr_assets_path(const tr_assets *assets, const char *path) {
    if (!path || !*path) return (tr_name){0};
    char *relative = tr_assets_relate(assets, path);
    tr_name name = tr_intern(relative);
    tr_free(relative);
    return name;
}

tr_name tr_asset_name(const char *path) {
    return tr_path_intern(path);
}

bool tr_is_bare_name(const char *path) {
    return !strchr(path, '#') && !*tr_path_extension(path);
}

// ---- Entries ----

tr_entry *tr_entry_for(tr_assets *assets, const tr_asset_kind *kind, tr_name path) {
    tr_mutex_lock(&assets->lock);
    uint64_t address = 0;
    tr_map_get(&assets->index, path.hash, &address);
    tr_entry *first = (tr_entry *)(uintptr_t)address, *e = first;
    while (e && e->kind != kind) e = e->next;
    if (!e) {
        e = tr_alloc(sizeof *e);
        *e = (tr_entry){.kind = kind, .path = path, .next = first};
        tr_mutex_init(&e->lock);
        tr_map_set(&assets->index, path.hash, (uintptr_t)e);
        tr_array_push(&assets->all, e);
    }
    atomic_store_explicit(&e->asked, assets->age, memory_order_relaxed);
    tr_mutex_unlock(&assets->lock);
    return e;
}

tr_entry *tr_entry_at(tr_assets *assets, size_t index) {
    tr_mutex_lock(&assets->lock);
    tr_entry *e = index < assets->all.count ? assets->all.at[index] : NULL;
    tr_mutex_unlock(&assets->lock);
    return e;
}

// ---- Loading ----

void *tr_entry_load(tr_assets *assets, tr_entry *e, const void *head_start, tr_error *error) {
    tr_float_mode_reset(); // as in a tick, so that it makes no difference which thread came first
    tr_sources_free(&e->sources);
    tr_sources *outer = tr_sources_collect(&e->sources);
    void *asset = e->kind->load(assets, tr_name_text(e->path), head_start, error);
    tr_sources_collect(outer);
    return asset;
}

void tr_log_asset_failure(const tr_error *failure, const char *fallback) {
    tr_log(TR_LOG_WARN, "%s (%s)", tr_error_text(failure), fallback);
}

static void load(tr_assets *assets, tr_entry *e, const void *head_start, tr_error *error) {
    tr_error failure;
    tr_entry_replace(assets, e, tr_entry_load(assets, e, head_start, &failure));
    if (e->asset) {
        e->failure_logged = false;
    } else if (error) {
        *error = failure;
    } else {
        e->failure_logged = true;
        tr_log_asset_failure(&failure, e->kind->fallback);
    }
}

bool tr_assets_has(tr_assets *assets, const tr_asset_kind *kind, tr_name path) {
    return tr_entry_for(assets, kind, path)->asset != NULL;
}

const void *tr_assets_get(tr_assets *assets, const tr_asset_kind *kind, tr_name path, const void *head_start,
                          tr_error *error) {
    tr_entry *e = tr_entry_for(assets, kind, path);
    const void *asset = e->asset;
    if (asset) return asset;
    tr_mutex_lock(&e->lock);
    if (!e->asset && (error || !e->failure_logged)) load(assets, e, head_start, error);
    asset = e->asset;
    tr_mutex_unlock(&e->lock);
    return asset;
}

bool tr_assets_can_find(const tr_assets *assets, tr_name path, const char *noun, tr_error *error) {
    if (!path.hash) return tr_error_set(error, NULL, 0, 0, "no %s is named", noun);
    return assets || tr_error_set(error, tr_name_text(path), 0, 0,
                                  "this %s needs an asset cache (see tr_world_set_assets)", noun);
}

void tr_assets_put(tr_assets *assets, const tr_asset_kind *kind, tr_name path, void *asset) {
    tr_entry *e = tr_entry_for(assets, kind, path);
    tr_assets_enter(assets);
    tr_mutex_lock(&e->lock);
    e->is_made = true;
    tr_sources_free(&e->sources);
    tr_entry_replace(assets, e, asset);
    tr_mutex_unlock(&e->lock);
    tr_assets_leave(assets);
}

// ---- Freeing ----

void tr_entry_replace(tr_assets *assets, tr_entry *e, void *asset) {
    const tr_retired_asset old = {e->kind, atomic_exchange(&e->asset, asset)};
    if (asset) assets->loaded++;
    if (!old.asset) return;
    assets->loaded--;
    tr_mutex_lock(&assets->lock);
    tr_array_push(&assets->retired, old);
    tr_mutex_unlock(&assets->lock);
}

void tr_assets_enter(tr_assets *assets) {
    tr_mutex_lock(&assets->lock);
    assets->users++;
    tr_mutex_unlock(&assets->lock);
}

// Whoever enters after an asset was retired cannot find it, so it is free to go at the first moment with nobody inside.
void tr_assets_leave(tr_assets *assets) {
    tr_mutex_lock(&assets->lock);
    for (assets->users--; assets->users == 0 && assets->retired.count > 0;) {
        const tr_retired_asset old = tr_array_pop(&assets->retired);
        tr_mutex_unlock(&assets->lock);
        old.kind->release(old.asset);
        tr_mutex_lock(&assets->lock);
    }
    tr_mutex_unlock(&assets->lock);
}
