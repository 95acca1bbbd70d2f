// A model as the engine keeps it, whatever its format was. It is valid, as its meshes are.
#ifndef TROUPE_ASSETS_MODEL_DATA_H
#define TROUPE_ASSETS_MODEL_DATA_H

#include "assets/material_data.h"
#include "assets/mesh_data.h"
#include "base/arena.h"
#include "base/thread.h"

#include <troupe/model.h>
#include <troupe/transform.h>
#include <troupe/unstable/model.h>

/// No node, mesh or clip.
#define TR_MODEL_NONE UINT32_MAX

// ---- Nodes ----

typedef struct tr_model_camera {
    bool is_orthographic;
    float extent; ///< From bottom to top: in radians, or else in units.
    float near_plane, far_plane;
} tr_model_camera;

typedef enum tr_model_light_kind { TR_MODEL_POINT, TR_MODEL_SPOT, TR_MODEL_DIRECTIONAL } tr_model_light_kind;

/// As in KHR_lights_punctual.
typedef struct tr_model_light {
    tr_model_light_kind kind;
    tr_vec3 color;
    float intensity, range, inner_angle, outer_angle;
} tr_model_light;

typedef struct tr_model_node {
    uint32_t parent, end; ///< Its descendants follow it, up to `end`.
    uint32_t mesh;
    tr_transform rest;
    const uint32_t *joints; ///< A node, or none, for each joint of the mesh. NULL leaves the mesh rigid.
    const float *weights;   ///< One for each morph target of the mesh.
    const tr_model_camera *camera;
    const tr_model_light *light;
    bool is_hidden; ///< With all that is under it.
} tr_model_node;

// ---- Clips ----

typedef enum tr_node_property { TR_POSITION, TR_ROTATION, TR_SCALE, TR_WEIGHTS, TR_PROPERTY_COUNT } tr_node_property;
typedef enum tr_keying { TR_KEYS_LINEAR, TR_KEYS_STEP, TR_KEYS_CUBIC } tr_keying;

/// One property of one node over time.
typedef struct tr_track {
    uint32_t channel; ///< node * TR_PROPERTY_COUNT + property.
    tr_keying keying;
    uint32_t key_count, width; ///< The floats in a value. Neither is zero.
    const float *times;        ///< They never fall.
    const float *values;       ///< A cubic key has three: the slope before it, its value and the slope after it.
} tr_track;

typedef struct tr_model_tracks {
    tr_track *at; ///< By channel.
    size_t count;
} tr_model_tracks;

// ---- The whole ----

/// An image's file, held within the model's.
typedef struct tr_model_image {
    const uint8_t *bytes;
    size_t size;
} tr_model_image;

/// The arrays run alongside those of `info`.
typedef struct tr_model_data {
    tr_model_info info;
    tr_model_node *nodes;
    tr_mesh_data *meshes;
    tr_material_data *materials;
    tr_model_tracks *clips;
    tr_model_image *images;
    uint32_t *channels; ///< Those that any clip has a track for, in order.
    size_t image_count, channel_count;
    tr_arena arena;

    tr_mutex lock;      // for `whole`
    tr_mesh_data whole; // made when it is first asked for
} tr_model_data;

/// Reads a model past the cache. Its parts are named after `path`. Gives NULL and an error, which may not be NULL.
tr_model_data *tr_model_import(const char *file, const char *path, tr_error *error);
void tr_model_free(tr_model_data *model);

static inline const tr_model_data *tr_assets_model_data(tr_assets *assets, tr_model model, tr_error *error) {
    return (const tr_model_data *)tr_assets_model(assets, model, error);
}

/// The floats in a value of a channel.
uint32_t tr_channel_width(const tr_model_data *model, uint32_t channel);

/// Whether a file's extension is `wanted`, which is in lower case, in either case.
bool tr_has_extension(const char *file, const char *wanted);

/// The number that `text` is, if it is only digits, or none.
uint32_t tr_number_in(const char *text);

/// The place of a clip, by its name or else its number, or none.
uint32_t tr_model_find_clip(const tr_model_data *model, tr_name name);

// ---- Parts: "fox.glb#tail" ----

/// It is looked up at each use, and so follows a model that is reloaded.
typedef struct tr_model_part {
    tr_model model; ///< None if this is no part.
    tr_name name;   ///< None for the whole model.
    uint32_t number;
} tr_model_part;

/// What `path` means, if it is a model or a part of one. An asset that is loading then comes to depend on the file.
tr_model_part tr_model_part_at(const tr_assets *assets, const char *path);

/// Each gives NULL if the model cannot be loaded or has no such part. `error` is as for tr_assets_get.
const tr_mesh_data *tr_model_part_mesh(tr_assets *assets, const tr_model_part *part, tr_error *error);
const tr_material_data *tr_model_part_material(tr_assets *assets, const tr_model_part *part, tr_error *error);
const tr_model_image *tr_model_part_image(tr_assets *assets, const tr_model_part *part, tr_error *error);

#endif
