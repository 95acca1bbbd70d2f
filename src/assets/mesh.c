// Meshes as assets, and the components that bend them.
#include "assets/cache.h"
#include "assets/material_data.h"
#include "assets/mesh_build.h"
#include "assets/model_data.h"

#include "base/text.h"

#include <troupe/component.h>

TR_COMPONENT(tr_skeleton);
TR_COMPONENT(tr_morph);

tr_mesh tr_mesh_at(const char *path) {
    return (tr_mesh){tr_asset_name(path)};
}

// ---- The kind ----

typedef struct mesh_asset {
    tr_model_part part;
    tr_mesh_data own; // if it is no part
} mesh_asset;

static void release(void *asset) {
    tr_mesh_free(&((mesh_asset *)asset)->own);
    tr_free(asset);
}

static void *refuse_name(const char *path, tr_error *error) {
    tr_spelling spelling = {.word = path};
    for (size_t i = 0; tr_built_in_mesh_name(i); i++) tr_spelling_consider(&spelling, tr_built_in_mesh_name(i));
    const char *hint = tr_spelling_hint(&spelling);
    tr_error_set(error, path, 0, 0, "no mesh of this name is built in or has been made%s",
                 *hint ? hint : "; built in are box, sphere, capsule, cylinder and plane");
    return NULL;
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    if (tr_built_in_mesh(tr_intern(path))) return tr_alloc_zero(sizeof(mesh_asset)); // for tr_assets_check
    if (tr_is_bare_name(path)) return refuse_name(path, error);
    tr_model_part part = tr_model_part_at(assets, path);
    if (!part.model.path.hash) part.model = tr_model_at(path); // which says what is wrong with it
    if (!tr_model_part_mesh(assets, &part, error)) return NULL;
    mesh_asset *asset = tr_alloc(sizeof *asset);
    *asset = (mesh_asset){.part = part};
    return asset;
}

static void refers_to(const void *data, tr_asset_visitor *visit, void *context) {
    const mesh_asset *asset = data;
    visit(context, TR_TYPE(tr_model), asset->part.model.path);
    for (size_t i = 0; i < asset->own.part_count; i++)
        visit(context, TR_TYPE(tr_material), asset->own.parts[i].material.path);
}

TR_ASSET_KIND(mesh_kind, tr_mesh, .load = load, .release = release, .fallback = "it is not drawn",
              .refers_to = refers_to, .is_virtual = tr_is_bare_name, .simulated = true);

const tr_mesh_data *tr_assets_mesh(tr_assets *assets, tr_mesh mesh, tr_error *error) {
    const tr_mesh_data *built_in = tr_built_in_mesh(mesh.path);
    if (built_in || !tr_assets_can_find(assets, mesh.path, "mesh", error)) return built_in;
    const mesh_asset *asset = tr_assets_get(assets, &mesh_kind, mesh.path, NULL, error);
    if (!asset) return NULL;
    return asset->part.model.path.hash ? tr_model_part_mesh(assets, &asset->part, error) : &asset->own;
}

tr_bounds3 tr_mesh_bounds(tr_assets *assets, tr_mesh mesh) {
    const tr_mesh_data *data = tr_assets_mesh(assets, mesh, NULL);
    return data ? data->bounds : (tr_bounds3){0};
}

// ---- From code ----

static void fill(tr_mesh_data *mesh, const tr_mesh_options *options) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        tr_mesh_vertex *vertex = &mesh->vertices[i];
        vertex->position = options->positions[i];
        if (options->normals) vertex->normal = options->normals[i];
        if (options->uvs) vertex->uv[0] = vertex->uv[1] = options->uvs[i];
        if (options->colors) tr_vertex_set_color(vertex, tr_color_to_linear(options->colors[i]));
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) mesh->indices[i] = options->indices ? options->indices[i] : i;
    mesh->parts[0] = (tr_mesh_part){0, mesh->index_count, options->topology,
                                    options->material.path.hash ? options->material : tr_material_at("matte")};
}

static bool make(tr_mesh_data *mesh, const tr_mesh_options *options, tr_error *error) {
    const size_t indices = options->indices ? options->index_count : options->vertex_count;
    if (indices % tr_corners_of(options->topology))
        return tr_error_set(error, NULL, 0, 0, "%zu %s do not make whole %s", indices,
                            options->indices ? "indices" : "vertices",
                            options->topology == TR_LINES ? "lines" : "triangles");
    if (!tr_mesh_allocate(mesh, (tr_mesh_size){options->vertex_count, indices, .parts = 1}, error)) return false;
    fill(mesh, options);
    if (!tr_mesh_check(mesh, error)) return false;
    if (!options->normals) tr_mesh_add_normals(mesh);
    tr_mesh_add_tangents(mesh, 0);
    tr_mesh_seal(mesh);
    mesh->serial = tr_serial_take();
    return true;
}

tr_mesh tr_assets_add_mesh(tr_assets *assets, const char *name, const tr_mesh_options *options, tr_error *error) {
    const tr_mesh mesh = tr_mesh_at(name);
    TR_ASSERT(assets && mesh.path.hash && options, "tr_assets_add_mesh: it needs a cache, a name and options");
    TR_ASSERT(options->positions || !options->vertex_count, "tr_assets_add_mesh: \"%s\" has no .positions", name);
    TR_ASSERT((unsigned)options->topology <= TR_POINTS, "tr_assets_add_mesh: \"%s\" has an unknown .topology", name);
    TR_ASSERT(!tr_built_in_mesh(mesh.path), "tr_assets_add_mesh: \"%s\" is built in; choose another name", name);
    mesh_asset *asset = tr_alloc_zero(sizeof *asset);
    if (make(&asset->own, options, error)) {
        tr_assets_put(assets, &mesh_kind, mesh.path, asset);
        return mesh;
    }
    release(asset);
    if (error) tr_error_set(error, name, 0, 0, "%s", error->message);
    return (tr_mesh){0};
}
