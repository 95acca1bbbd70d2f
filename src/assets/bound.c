// Keeping an asset's reading in step with the game's code.
#include "assets/bound.h"

#include "base/error_text.h"
#include "base/thread.h"
#include "reflect/record.h"

#include <troupe/log.h>

#include <stdatomic.h>

typedef struct bound {
    const tr_binder *binder;
    _Atomic(uint32_t) registry; // the version that `last` is for
    _Atomic(void *) last;       // NULL if the file does not fit that code
    TR_ARRAY(void *) all;       // another thread may still have an earlier one
    tr_mutex lock;
} bound;

static void keep(bound *b, void *reading, uint32_t registry) {
    if (reading) tr_array_push(&b->all, reading);
    b->last = reading;
    b->registry = registry;
}

void *tr_bound_load(const tr_binder *binder, tr_assets *assets, const char *path, tr_error *error) {
    const uint32_t registry = tr_registry_settle();
    void *reading = binder->read(assets, path, error);
    if (!reading) return NULL;
    bound *b = tr_alloc_zero(sizeof *b);
    b->binder = binder;
    tr_mutex_init(&b->lock);
    keep(b, reading, registry);
    return b;
}

void tr_bound_release(void *asset) {
    bound *b = asset;
    for (size_t i = 0; i < b->all.count; i++) b->binder->release(b->all.at[i]);
    tr_array_free(&b->all);
    tr_mutex_destroy(&b->lock);
    tr_free(b);
}

const void *tr_bound_last(const void *asset) {
    return ((const bound *)asset)->last;
}

static void read_again(bound *b, tr_assets *assets, const tr_asset_kind *kind, tr_name path, uint32_t registry) {
    tr_mutex_lock(&b->lock);
    if (b->registry != registry) {
        tr_error error;
        void *reading = b->binder->read(assets, tr_name_text(path), &error);
        if (!reading) tr_log(TR_LOG_WARN, "%s (%s)", tr_error_text(&error), kind->fallback);
        keep(b, reading, registry);
    }
    tr_mutex_unlock(&b->lock);
}

const void *tr_bound_get(const tr_world *w, const tr_asset_kind *kind, tr_name path, const char *noun) {
    tr_assets *assets = tr_world_assets(w);
    tr_error error;
    if (!path.hash) return NULL;
    if (!tr_assets_can_find(assets, path, noun, &error)) {
        tr_log_once(TR_LOG_WARN, "%s", tr_error_text(&error));
        return NULL;
    }
    bound *b = (bound *)tr_assets_get(assets, kind, path, NULL, NULL);
    const uint32_t registry = tr_registry_settle();
    if (b && b->registry != registry) read_again(b, assets, kind, path, registry);
    return b ? b->last : NULL;
}
