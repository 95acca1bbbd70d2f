// What a model's file holds. Any thread may call these.
#ifndef TROUPE_UNSTABLE_MODEL_H
#define TROUPE_UNSTABLE_MODEL_H

#include <troupe/model.h>

TR_BEGIN_C_

/// Whether the file at `path` is meant as a model: by its start if it is glTF, and else by its extension.
TR_API bool tr_is_model_file(const char *path);

/// One of a model's nodes.
typedef struct tr_model_node_info {
    tr_name name;
    tr_name id;       ///< For a scene's overrides: the name, or "#" and the number if that is missing or taken.
    uint32_t number;  ///< In the file, from 0.
    tr_affine matrix; ///< From the node to the model's root, at rest.
} tr_model_node_info;

/// One of a model's clips.
typedef struct tr_model_clip_info {
    tr_name name;
    float seconds;
} tr_model_clip_info;

/// What a model holds. A name may be none. A mesh, a material or a clip also goes by its place here, as "0".
typedef struct tr_model_info {
    uint64_t triangles; ///< Of every node.
    tr_bounds3 bounds;  ///< Under the nodes' transforms at rest, with no skin or morph target applied.
    size_t node_count, mesh_count, material_count, clip_count, camera_count, light_count;
    const tr_model_node_info *nodes; ///< Depth first.
    const tr_name *meshes, *materials;
    const tr_model_clip_info *clips;
} tr_model_info;

/// The model, which the cache owns, or NULL if it cannot be loaded. With an `error`, an earlier failure is tried again;
/// without one, it is logged once.
TR_API const tr_model_info *tr_assets_model(tr_assets *assets, tr_model model, tr_error *error);

TR_END_C_

#endif
