// The table of assets, by path and kind, and how a world finds it.
#include "assets/cache.h"

#include "base/file.h"
#include "base/map.h"
#include "base/thread.h"

#include <troupe/log.h>
#include <troupe/world.h>

#include <stdatomic.h>

#define MODULE "assets"

// An entry never moves. It has a lock of its own, so that a slow load holds up only those who want that file.
typedef struct entry {
    const tr_asset_kind *kind;
    struct entry *next; // with the same path
    _Atomic(void *) asset;
    tr_mutex loading;
    bool failure_logged;
} entry;

struct tr_assets {
    char *root;
    tr_mutex lock;
    tr_map entries; // from a path's hash to its first entry
};

static entry *entry_at(uint64_t address) {
    return (entry *)(uintptr_t)address;
}

tr_assets *tr_assets_create(const char *root) {
    tr_assets *assets = tr_alloc_zero(sizeof *assets);
    assets->root = tr_path_absolute(root ? root : ".");
    tr_mutex_init(&assets->lock);
    return assets;
}

void tr_assets_destroy(tr_assets *assets) {
    if (!assets) return;
    tr_map_entry slot;
    for (size_t cursor = 0; tr_map_next(&assets->entries, &cursor, &slot);) {
        for (entry *e = entry_at(slot.value), *next; e; e = next) {
            next = e->next;
            if (e->asset) e->kind->release(e->asset);
            tr_mutex_destroy(&e->loading);
            tr_free(e);
        }
    }
    tr_map_free(&assets->entries);
    tr_mutex_destroy(&assets->lock);
    tr_free(assets->root);
    tr_free(assets);
}

void tr_world_set_assets(tr_world *w, tr_assets *assets) {
    TR_ASSERT(assets, "tr_world_set_assets: the cache is NULL; make one with tr_assets_create");
    TR_ASSERT(!tr_world_assets(w), "tr_world_set_assets: this world has a cache already; set it once");
    tr_world_add_module(w, &(tr_module){.name = MODULE, .data = assets});
}

tr_assets *tr_world_assets(const tr_world *w) {
    return tr_world_module(w, MODULE);
}

// ---- Paths ----

const char *tr_assets_root(const tr_assets *assets) {
    return assets->root;
}

char *tr_assets_locate(const tr_assets *assets, const char *path) {
    return tr_path_join(assets->root, path);
}

char *tr_assets_relate(const tr_assets *assets, const char *path) {
    char *absolute = tr_assets_locate(assets, path);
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
    if (!path || !*path) return (tr_name){0};
    char *normal = tr_path_normalize(path);
    tr_name name = tr_intern(normal);
    tr_free(normal);
    return name;
}

// ---- Loading ----

static entry *find_or_add(tr_assets *assets, const tr_asset_kind *kind, tr_name path) {
    tr_mutex_lock(&assets->lock);
    uint64_t first = 0;
    tr_map_get(&assets->entries, path.hash, &first);
    entry *e = entry_at(first);
    while (e && e->kind != kind) e = e->next;
    if (!e) {
        e = tr_alloc(sizeof *e);
        *e = (entry){.kind = kind, .next = entry_at(first)};
        tr_mutex_init(&e->loading);
        tr_map_set(&assets->entries, path.hash, (uintptr_t)e);
    }
    tr_mutex_unlock(&assets->lock);
    return e;
}

static void load(tr_assets *assets, entry *e, tr_name path, const void *head_start, tr_error *error) {
    tr_error failure;
    e->asset = e->kind->load(assets, tr_name_text(path), head_start, &failure);
    if (e->asset) return;
    if (error) {
        *error = failure;
        return;
    }
    e->failure_logged = true;
    if (failure.line > 0) {
        tr_log(TR_LOG_WARN, "%s:%d:%d: %s (%s)", failure.file, failure.line, failure.column, failure.message,
               e->kind->fallback);
    } else {
        tr_log(TR_LOG_WARN, "%s: %s (%s)", failure.file, failure.message, e->kind->fallback);
    }
}

bool tr_assets_has(tr_assets *assets, const tr_asset_kind *kind, tr_name path) {
    return find_or_add(assets, kind, path)->asset != NULL;
}

const void *tr_assets_get(tr_assets *assets, const tr_asset_kind *kind, tr_name path, const void *head_start,
                          tr_error *error) {
    entry *e = find_or_add(assets, kind, path);
    if (!e->asset) {
        tr_mutex_lock(&e->loading);
        if (!e->asset && (error || !e->failure_logged)) load(assets, e, path, head_start, error);
        tr_mutex_unlock(&e->loading);
    }
    return e->asset;
}
