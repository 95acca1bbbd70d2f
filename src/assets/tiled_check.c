// Reading one of Tiled's files for the sake of its errors.
#include "assets/tiled_json.h"

#include "base/file.h"
#include "base/text.h"

#include <troupe/unstable/tiled.h>

// Tools other than Tiled may leave out the type.
static bool is_a(tr_json root, const char *type, const char *telling_key) {
    const char *stated = tr_json_text(tr_json_get(root, "type"));
    return stated ? tr_text_same(stated, type) : tr_json_exists(tr_json_get(root, telling_key));
}

static bool read_any(tr_tiled_builder *b, const char *path, tr_json root) {
    if (is_a(root, "map", "layers")) return tr_tiled_read_json(b, path, &root);
    tr_tiled_reader r;
    tr_tiled_object object;
    if (!tr_tiled_begin(&r, b, path) || !tr_json_expect(root, TR_JSON_OBJECT, b->error)) return false;
    if (is_a(root, "template", "object")) return tr_tiled_read_template(&r, root, false, &object);
    return tr_tiled_read_tileset(&r, root, 1) != NULL;
}

bool tr_tiled_check(tr_json root, tr_error_handler *handler, void *context) {
    const char *file = tr_json_place_of(root).file;
    char *folder = tr_path_dirname(file);
    tr_error error;
    tr_tiled_builder b = {.assets = tr_assets_create(folder), .error = &error, .on_error = handler, .context = context};
    b.store = tr_alloc_zero(sizeof *b.store);
    const bool ok = tr_tiled_go_on(&b, read_any(&b, tr_path_basename(file), root));
    tr_map_free(&b.tileset_files);
    tr_map_free(&b.template_files);
    tr_tiled_store_free(b.store);
    tr_assets_destroy(b.assets);
    tr_free(folder);
    return ok && b.error_count == 0;
}
