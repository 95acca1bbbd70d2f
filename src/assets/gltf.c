// Opening a glTF file, as text or GLB, and its images.
#include "assets/gltf.h"

#include "base/file.h"
#include "base/text.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

// ---- The container ----

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool split_glb(tr_gltf *g, tr_gltf_bytes file, tr_gltf_bytes *text) {
    if (file.size < GLB_HEADER + CHUNK_HEADER) return tr_import_fail(g->im, "the file is cut short, within its header");
    if (word_at(file.at + 4) != 2)
        return tr_import_fail(g->im, "this is glTF %u; only 2 is read", word_at(file.at + 4));
    const size_t size = word_at(file.at + 8);
    if (size > file.size)
        return tr_import_fail(g->im, "the file is cut short: it has %zu of %zu bytes", file.size, size);
    *text = (tr_gltf_bytes){0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= size;) {
        const tr_gltf_bytes chunk = {file.at + at + CHUNK_HEADER, word_at(file.at + at)};
        if (chunk.size > size - at - CHUNK_HEADER)
            return tr_import_fail(g->im, "the chunk at byte %zu runs past the end of the file", at);
        if (!text->at && memcmp(file.at + at + 4, "JSON", 4) == 0) *text = chunk;
        if (!g->binary.at && memcmp(file.at + at + 4, "BIN", 4) == 0) g->binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    while (text->size > 0 && text->at[text->size - 1] == 0) text->size--; // some exporters pad with zeros
    return text->at || tr_import_fail(g->im, "the file has no JSON chunk");
}

static tr_json_document *parse(tr_gltf *g, tr_gltf_bytes file) {
    tr_gltf_bytes text = file;
    if (file.size >= 4 && memcmp(file.at, "glTF", 4) == 0 && !split_glb(g, file, &text)) return NULL;
    return tr_json_load_text(text.at, text.size, g->im->file, NULL, g->error);
}

// ---- What is supported ----

static bool check_extension(const tr_gltf *g, tr_json json) {
    static const char *const known[] = {"EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_mesh_quantization",
                                        "KHR_node_visibility", "KHR_texture_transform"};
    const char *name = "";
    if (!tr_json_string(json, &name, g->error)) return false;
    for (size_t i = 0; i < TR_COUNT(known); i++)
        if (tr_text_same(name, known[i])) return true;
    if (tr_text_starts_with(name, "KHR_materials_")) return true; // the plain material is near enough
    const bool is_draco = tr_text_same(name, "KHR_draco_mesh_compression");
    return tr_json_fail(json, g->error, "the model needs %s%s, which is not supported; export it without",
                        is_draco ? "Draco compression, " : "", name);
}

// A later 2.x is read as 2.0, unless it says that this will not do.
static bool check_version(const tr_gltf *g) {
    const tr_json asset = tr_json_get(g->root, "asset");
    const tr_json version = tr_json_get(asset, "version"), least = tr_json_optional(asset, "minVersion");
    const char *text = "", *needed = "2.0";
    if (!tr_json_string(version, &text, g->error) || !tr_json_string(least, &needed, g->error)) return false;
    if (!tr_text_starts_with(text, "2."))
        return tr_json_fail(version, g->error, "this is glTF %s; only 2 is read", text);
    return strcmp(needed, "2.0") <= 0 ||
           tr_json_fail(least, g->error, "the model needs glTF %s; export it as 2.0", needed);
}

static bool check_outline(const tr_gltf *g) {
    static const char *const lists[] = {"accessors", "animations", "buffers", "bufferViews", "cameras",
                                        "images",    "materials",  "meshes",  "nodes",       "samplers",
                                        "scenes",    "skins",      "textures"};
    const tr_json required = tr_gltf_list(g, "extensionsRequired");
    if (!check_version(g)) return false;
    for (size_t i = 0; i < tr_json_count(required); i++)
        if (!check_extension(g, tr_json_at(required, i))) return false;
    for (size_t i = 0; i < TR_COUNT(lists); i++) {
        const tr_json list = tr_gltf_list(g, lists[i]);
        if (!tr_json_expect(list, TR_JSON_ARRAY, g->error)) return false;
        for (size_t item = 0; item < tr_json_count(list); item++)
            if (!tr_json_expect(tr_json_at(list, item), TR_JSON_OBJECT, g->error)) return false;
    }
    return true;
}

// ---- Images ----

static bool add_image(tr_gltf *g, tr_json json, size_t index, tr_texture *texture) {
    const tr_json view = tr_json_get(json, "bufferView");
    tr_gltf_bytes bytes = {0};
    const char *path = NULL;
    if (tr_json_exists(view) ? !tr_gltf_view(g, view, &bytes, &(size_t){0})
                             : !tr_gltf_uri(g, tr_json_get(json, "uri"), &bytes, &path))
        return false;
    *texture = path ? tr_import_texture_beside(g->im, path) : (tr_texture){tr_import_part_name(g->im, index)};
    uint8_t *copy = tr_import_keep(g->im, bytes.size, 1);
    if (copy && bytes.size)
        g->im->model->images[index] = (tr_model_image){memcpy(copy, bytes.at, bytes.size), bytes.size};
    return copy != NULL;
}

static bool add_images(tr_gltf *g) {
    tr_importer *im = g->im;
    const tr_json images = tr_gltf_list(g, "images");
    const size_t count = tr_json_count(images);
    tr_texture *textures = tr_import_borrow(im, count, sizeof *textures);
    if (!textures || !(im->model->images = tr_import_keep(im, count, sizeof *im->model->images))) return false;
    im->gltf_images = textures;
    im->gltf_image_count = im->model->image_count = count;
    for (size_t i = 0; i < count; i++)
        if (!add_image(g, tr_json_at(images, i), i, &textures[i])) return false;
    return true;
}

bool tr_import_gltf(tr_importer *im) {
    tr_gltf g = {.im = im, .error = im->error};
    size_t size;
    uint8_t *bytes = tr_file_read(im->file, TR_MODEL_MAX_SIZE, &size, im->error);
    tr_json_document *document = bytes ? parse(&g, (tr_gltf_bytes){bytes, size}) : NULL;
    g.root = tr_json_root(document);
    const bool ok = document && check_outline(&g) &&
                    (g.buffers = tr_import_borrow(im, tr_json_count(tr_gltf_list(&g, "buffers")), sizeof *g.buffers)) &&
                    add_images(&g) && tr_gltf_add_nodes(&g) && tr_gltf_add_meshes(&g) && tr_gltf_bind_nodes(&g) &&
                    tr_gltf_add_clips(&g);
    tr_array_free(&g.pairings);
    tr_json_free(document);
    tr_free(bytes);
    return ok;
}
