// The mesh renderer component. It has no render hook: the mesh list reads it many rows at a time.
#include "assets/material_data.h"
#include "assets/mesh_data.h"

#include <troupe/mesh_renderer.h>

static const char *check_assets(const tr_world *w, tr_obj obj, const tr_mesh_renderer *self) {
    (void)obj;
    tr_assets *assets = tr_world_assets(w);
    if (!self->mesh.path.hash) return "it has no mesh";
    const tr_mesh_data *mesh = tr_assets_mesh(assets, self->mesh, NULL);
    if (!mesh) return assets ? "its mesh cannot be loaded" : "its mesh needs an asset cache (see tr_world_set_assets)";
    if (self->material.path.hash)
        return tr_assets_material(assets, self->material, NULL) ? NULL : "its material cannot be loaded";
    for (uint32_t i = 0; i < mesh->part_count; i++)
        if (!tr_assets_material(assets, mesh->parts[i].material, NULL)) return "its mesh's material cannot be loaded";
    return NULL;
}

TR_COMPONENT(tr_mesh_renderer, .needs = TR_TYPES(tr_transform), .on_enable = check_assets);
