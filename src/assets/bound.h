// Assets that point at the game's types or functions, and so are read again once its code has been reloaded.
#ifndef TROUPE_ASSETS_BOUND_H
#define TROUPE_ASSETS_BOUND_H

#include "assets/cache.h"

/// Binds a file to the present code. `read` gives NULL and an error if it is bad, or does not fit.
typedef struct tr_binder {
    void *(*read)(tr_assets *assets, const char *path, tr_error *error);
    void (*release)(void *reading);
} tr_binder;

/// For a kind's `load` and `release`. The binder must outlast the asset.
void *tr_bound_load(const tr_binder *binder, tr_assets *assets, const char *path, tr_error *error);
void tr_bound_release(void *asset);

/// The asset's last reading, or NULL if that failed.
const void *tr_bound_last(const void *asset);

/// The reading for the present code, from the world's cache. NULL for no path or a failure, which is logged once.
/// `noun` is as for tr_assets_can_find. Any thread may call it.
const void *tr_bound_get(const tr_world *w, const tr_asset_kind *kind, tr_name path, const char *noun);

#endif
