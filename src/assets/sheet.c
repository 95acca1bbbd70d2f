// Sheets as assets: their files, their pictures, and looking things up in them.
#include "assets/cache.h"
#include "assets/image_file.h"
#include "assets/sheet_parsed.h"
#include "assets/sheet_reader.h"

#include "base/file.h"
#include "base/text.h"

tr_sheet tr_sheet_at(const char *path) {
    return (tr_sheet){tr_asset_name(path)};
}

// ---- The file ----

bool tr_is_sheet(tr_json root) {
    return tr_json_exists(tr_json_get(root, "frames")) && !tr_json_exists(tr_json_get(root, "objects")) &&
           !tr_json_exists(tr_json_get(root, "troupe"));
}

// Where the names of frames have no number, Aseprite writes one key many times, which only strict JSON allows.
tr_json_document *tr_sheet_parse_text(const char *text, size_t size, const char *path, tr_error *error) {
    tr_json_document *document = tr_json_load_text(text, size, path, NULL, error);
    if (document || !strstr(text, "\"frames\"")) return document;
    document = tr_json_load_text(text, size, path, &(tr_json_options){.strict = true}, NULL);
    if (tr_is_sheet(tr_json_root(document))) return document;
    tr_json_free(document);
    return NULL;
}

static bool is_aseprite_file(const unsigned char *bytes, size_t count) {
    return count >= 6 && bytes[4] == 0xe0 && bytes[5] == 0xa5 && memchr(bytes, 0, count < 128 ? count : 128);
}

tr_json_document *tr_sheet_parse(const char *path, tr_error *error) {
    size_t count, size;
    unsigned char *bytes = tr_file_read(path, TR_JSON_MAX_SIZE, &count, error);
    char *text = NULL;
    if (bytes && is_aseprite_file(bytes, count))
        tr_error_set(error, path, 0, 0, "this is Aseprite's own file; use File > Export Sprite Sheet, with JSON Data");
    else if (bytes && tr_is_image_file(bytes, count))
        tr_error_set(error, path, 0, 0, "this is a picture; a sheet is the JSON file that Aseprite exports with it");
    else if (bytes)
        text = tr_file_decode_text(bytes, count, path, &size, error);
    tr_free(bytes);
    tr_json_document *document = text ? tr_sheet_parse_text(text, size, path, error) : NULL;
    tr_free(text);
    return document;
}

// ---- The picture ----

static tr_texture texture_beside(const tr_assets *assets, const char *sheet, const char *path) {
    char *folder = tr_path_dirname(sheet), *joined = tr_path_join(folder, path);
    const tr_texture texture = {tr_assets_path(assets, joined)};
    tr_free(folder);
    tr_free(joined);
    return texture;
}

static bool frames_fit(const tr_sheet_reader *r, int width, int height) {
    const tr_sheet_data *sheet = &r->store->sheet;
    for (size_t i = 0; i < sheet->frame_count; i++) {
        const tr_rect source = sheet->frames[i].source;
        if (source.x + source.width <= (float)width && source.y + source.height <= (float)height) continue;
        return tr_json_fail(tr_json_get(tr_json_at(tr_json_get(r->root, "frames"), i), "frame"), r->error,
                            "frame %zu reaches outside \"%s\", which has %d by %d pixels; export both files again", i,
                            tr_name_text(sheet->texture.path), width, height);
    }
    return true;
}

// The file may name no picture, or where one lay on the artist's machine, or one that has since been renamed.
static bool find_picture(tr_sheet_reader *r, const tr_assets *assets, const char *path) {
    const char *named = "", *own = tr_path_basename(path);
    if (!tr_json_string(tr_json_optional(r->meta, "image"), &named, r->error)) return false;
    char *namesake = tr_text_format("%.*s.png", (int)(tr_path_extension(own) - own), own);
    const char *const places[] = {tr_path_is_absolute(named) ? "" : named, tr_path_basename(named), namesake,
                                  tr_path_is_absolute(named) ? named : ""};
    tr_texture *texture = &r->store->sheet.texture;
    int width, height;
    bool found = false;
    for (size_t i = 0; !found && i < TR_COUNT(places); i++) {
        if (!*places[i]) continue;
        const tr_texture candidate = texture_beside(assets, path, places[i]);
        found = tr_assets_image_size(assets, candidate, &width, &height);
        if (found || !texture->path.hash) *texture = candidate;
    }
    tr_free(namesake);
    return !found || frames_fit(r, width, height);
}

// ---- The kind ----

static void release(void *asset) {
    tr_sheet_store *store = asset;
    tr_arena_free(&store->arena);
    tr_map_free(&store->tags);
    tr_map_free(&store->slices);
    tr_free(store);
}

static tr_sheet_store *read_sheet(const tr_assets *assets, const char *path, tr_json root, tr_error *error) {
    tr_sheet_reader r = {
        .store = tr_alloc_zero(sizeof *r.store), .root = root, .meta = tr_json_optional(root, "meta"), .error = error};
    const bool ok =
        tr_sheet_read_parts(&r) && tr_sheet_lay_out(&r) && tr_sheet_read_tags(&r) && find_picture(&r, assets, path);
    tr_array_free(&r.labels);
    tr_map_free(&r.places);
    tr_map_free(&r.split_tags);
    if (!ok) release(r.store);
    return ok ? r.store : NULL;
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    char *file = tr_assets_locate(assets, path);
    tr_json_document *document = tr_sheet_parse(file, error);
    tr_sheet_store *store = document ? read_sheet(assets, path, tr_json_root(document), error) : NULL;
    tr_json_free(document);
    tr_free(file);
    return store;
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)path, (void)size;
    return strstr(head, "\"frames\"") && strstr(head, "\"frame\"") && strstr(head, "\"w\"");
}

static void refers_to(const void *asset, tr_asset_visitor *visit, void *context) {
    visit(context, TR_TYPE(tr_texture), ((const tr_sheet_data *)asset)->texture.path);
}

TR_ASSET_KIND(sheet_kind, tr_sheet, .load = load, .release = release, .fallback = "nothing is animated with it",
              .claims = claims, .refers_to = refers_to, .simulated = true);

const tr_sheet_data *tr_assets_sheet(tr_assets *assets, tr_sheet sheet, tr_error *error) {
    if (assets && sheet.path.hash) return tr_assets_get(assets, &sheet_kind, sheet.path, NULL, error);
    tr_error_set(error, tr_name_text(sheet.path), 0, 0, "%s",
                 assets ? "the sheet's path is empty" : "a sheet needs an asset cache; see tr_world_set_assets");
    return NULL;
}

// ---- Looking up ----

const tr_sheet_tag *tr_sheet_tag_named(const tr_sheet_data *sheet, tr_name name) {
    uint64_t index;
    return sheet && tr_map_get(&((const tr_sheet_store *)sheet)->tags, name.hash, &index) ? &sheet->tags[index] : NULL;
}

const tr_sheet_key *tr_sheet_slice_in(const tr_sheet_data *sheet, tr_name name, int32_t number) {
    uint64_t index;
    if (!sheet || !tr_map_get(&((const tr_sheet_store *)sheet)->slices, name.hash, &index)) return NULL;
    const tr_sheet_slice *slice = &sheet->slices[index];
    const tr_sheet_key *found = NULL;
    for (const tr_sheet_key *key = slice->keys; key < slice->keys + slice->key_count; key++)
        if (key->number <= number && (!found || key->number >= found->number)) found = key;
    return found && found->bounds.width > 0 && found->bounds.height > 0 ? found : NULL;
}
