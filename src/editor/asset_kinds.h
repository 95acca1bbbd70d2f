// What the files of a game are, as far as their names and their first bytes tell.
#ifndef TROUPE_EDITOR_ASSET_KINDS_H
#define TROUPE_EDITOR_ASSET_KINDS_H

#include <troupe/type.h>

typedef enum asset_kind {
    ASSET_OTHER,
    ASSET_SCENE, ///< Or a prefab.
    ASSET_MODEL,
    ASSET_MAP,
    ASSET_TEXTURE,
    ASSET_SHEET,
    ASSET_MATERIAL,
    ASSET_SHADER,
    ASSET_SOUND,
    ASSET_FONT,
    ASSET_STATESCRIPT,
    ASSET_BEHAVIOR,
    ASSET_KINDS
} asset_kind;

/// Of the file at `path` from `folder`.
asset_kind asset_kind_of(const char *folder, const char *path);

const char *asset_kind_name(asset_kind kind);

/// Whether a field of this type can hold such a file. One of a type that the game declares can hold any.
bool asset_fits(asset_kind kind, const tr_type *type);

#endif
