// What each kind of asset needs of the cache.
#ifndef TROUPE_ASSETS_CACHE_H
#define TROUPE_ASSETS_CACHE_H

#include <troupe/assets.h>

/// A kind of asset, known by its address.
typedef struct tr_asset_kind {
    /// Gives NULL and fills `error`, which is never NULL, on failure. It may ask the cache for assets of other kinds.
    /// `head_start` is NULL, or what the asker has made of the file already, in a form that the kind chooses.
    void *(*load)(tr_assets *assets, const char *path, const void *head_start, tr_error *error);
    void (*release)(void *asset);
    const char *fallback; // what the log says is done without it
} tr_asset_kind;

/// The asset at `path`, loaded by the first thread to ask, or NULL. With an `error`, an earlier failure is tried again;
/// without one, it is logged once.
const void *tr_assets_get(tr_assets *assets, const tr_asset_kind *kind, tr_name path, const void *head_start,
                          tr_error *error);

/// Whether the asset is loaded.
bool tr_assets_has(tr_assets *assets, const tr_asset_kind *kind, tr_name path);

/// The absolute path of an asset's file, which the caller frees.
char *tr_assets_locate(const tr_assets *assets, const char *path);

/// What tr_assets_path interns, which the caller frees.
char *tr_assets_relate(const tr_assets *assets, const char *path);

/// What state calls the file at `path` where no root is known. NULL and "" give zero.
tr_name tr_asset_name(const char *path);

/// What follows a texture's file in its path, before six hex digits, to name a colour that is left out.
#define TR_TRANSPARENT_SUFFIX "?transparent="

#endif
