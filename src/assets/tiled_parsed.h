// For a caller that must parse a file to learn that it is a map, and would not have it parsed again.
#ifndef TROUPE_ASSETS_TILED_PARSED_H
#define TROUPE_ASSETS_TILED_PARSED_H

#include <troupe/json.h>
#include <troupe/tiled.h>

/// Whether the cache holds this map already.
bool tr_assets_has_tiled(tr_assets *assets, tr_tiled_file file);

/// As tr_assets_tiled, where `root` is the file's content, parsed from `size` bytes.
const tr_tiled_map *tr_assets_tiled_parsed(tr_assets *assets, tr_tiled_file file, tr_json root, size_t size,
                                           tr_error *error);

#endif
