// Reading and checking Tiled's files with no world. Any thread may call these.
#ifndef TROUPE_UNSTABLE_TILED_H
#define TROUPE_UNSTABLE_TILED_H

#include <troupe/json.h>
#include <troupe/tiled.h>

TR_BEGIN_C_

/// The map at `file`, in XML or JSON, with its tile sets and templates, read once. On failure it gives NULL and fills
/// `error`, and the next such call tries again; with no `error`, a failure is logged once and remembered.
TR_API const tr_tiled_map *tr_assets_tiled(tr_assets *assets, tr_tiled_file file, tr_error *error);

/// What Tiled's own picture of the map covers, in whole pixels: its grid, or the used part of an infinite one, grown to
/// fit offset layers and image layers. It loads the images of those.
TR_API tr_rect tr_tiled_extent(tr_assets *assets, const tr_tiled_map *map);

/// Parses one map, tile set or template, and checks only its syntax. XML comes as the JSON that Tiled would
/// write, with each value placed in the XML; but listed cells are one string, and a class's members are listed as
/// properties are. The caller frees the document. Gives NULL and an error on failure.
TR_API tr_json_document *tr_tiled_parse(const char *path, tr_error *error);

/// Reads a map, a tile set or a template that tr_tiled_parse gave, with the sets and templates that it names, and
/// passes every error to `handler`, not only the first. Gives whether there was none. It decodes no image whose size it
/// knows.
TR_API bool tr_tiled_check(tr_json root, tr_error_handler *handler, void *context);

TR_END_C_

#endif
