// The meshes and lights of one view, culled and grouped into instanced draws. It needs no device.
//
// Every matrix into clip space reverses depth, for the sake of a float's precision: 1 is near and 0 is far. In clip
// space y points up. Light is linear.
#ifndef TROUPE_DRAW_MESH_LIST_H
#define TROUPE_DRAW_MESH_LIST_H

#include "assets/material_data.h"
#include "assets/mesh_data.h"
#include "base/array.h"

#include <troupe/camera.h>
#include <troupe/light.h>

/// The most instances in a view, shadow casters included: half of what every Vulkan device can bind as one buffer.
enum { TR_LIST_MAX_INSTANCES = 1 << 20 };

/// The first directional light with shadows has TR_CASCADES of the shadow views, and each spot light has one.
enum { TR_CASCADES = 3, TR_MAX_SHADOW_VIEWS = 8, TR_SHADOW_SIDE = 1024 };

/// What the GPU reads for each instance.
typedef struct tr_mesh_instance {
    tr_vec4 rows[3]; ///< World x is dot(rows[0], (position, 1)), and so on. It has an inverse. Identity if skinned.
    tr_color color;  ///< In sRGB, and not premultiplied.
} tr_mesh_instance;

/// A joint's matrix, from the mesh straight into the world, laid out as an instance's.
typedef struct tr_joint_rows {
    tr_vec4 rows[3];
} tr_joint_rows;

#define TR_UNDEFORMED UINT32_MAX

/// One part of a mesh, for the instances whose numbers are in `picks` from `first` on.
typedef struct tr_mesh_draw {
    const tr_mesh_data *mesh;
    const tr_mesh_part *part;
    const tr_material_data *material; ///< Never NULL. It replaces the part's.
    uint32_t first, count;
    uint32_t first_joint;  ///< Of the mesh's joint_count in `joints`, or TR_UNDEFORMED. With any, `count` is 1.
    uint32_t first_weight; ///< Likewise of its target_count in `weights`.
    bool mirrored;         ///< Its front faces run clockwise.
    bool blended;          ///< By its material, or else by the opacity of its instances alone.
} tr_mesh_draw;

/// Some of `draws`.
typedef struct tr_draw_range {
    uint32_t first, count;
} tr_draw_range;

/// What one square shadow map of TR_SHADOW_SIDE texels shows.
typedef struct tr_shadow_view {
    tr_mat4 to_clip;       ///< From the world. A cascade's casters may lie nearer than 1: clamp their depth.
    float texel;           ///< A texel's width in the world; for a spot light, at one unit from it.
    tr_draw_range casters; ///< Triangles only, and nothing blended.
} tr_shadow_view;

typedef struct tr_list_light {
    tr_light_kind kind;
    tr_vec3 position, direction; ///< It shines along `direction`, whose length is 1.
    tr_vec3 color;               ///< Times its intensity.
    float range;                 ///< Above zero and finite, but for a directional one.
    float cos_inner, cos_outer;  ///< Of the angles from a spot's axis. The first is the greater.
    uint32_t first_shadow,
        shadow_count; ///< Of `shadows`. Cascades go from near to far: take the first that has a point.
} tr_list_light;

typedef struct tr_list_sky {
    tr_vec3 zenith, horizon, ground;
    float ambient; ///< Times those, for lighting.
    bool visible;
} tr_list_sky;

/// All zero is empty. It keeps its memory from frame to frame.
typedef struct tr_mesh_list {
    bool shown;        ///< The view has a scene with depth, though maybe no mesh. If not, the rest is stale.
    tr_mat4 to_clip;   ///< From the world.
    tr_mat4 from_clip; ///< Its inverse.
    tr_affine eye;     ///< The camera in the world, with no scale. It looks along -z.
    bool perspective;
    float exposure; ///< Multiplies the light before tone mapping.
    tr_list_sky sky;

    tr_list_light lights[TR_MAX_LIGHTS];
    tr_shadow_view shadows[TR_MAX_SHADOW_VIEWS];
    uint32_t light_count, shadow_count;

    TR_ARRAY(tr_mesh_instance) instances; ///< In no order. Some may be picked by no draw.
    TR_ARRAY(uint32_t) picks;             ///< Numbers of instances.
    TR_ARRAY(tr_joint_rows) joints;
    TR_ARRAY(float) weights;
    TR_ARRAY(tr_mesh_draw) draws;
    tr_draw_range opaque;  ///< Cut-outs too.
    tr_draw_range blended; ///< From back to front, as are the instances of each.
    uint32_t first_blended_pick;

    struct tr_mesh_work *work; // what it is made with
} tr_mesh_list;

/// The worlds that make one scene. The first has the view's camera.
typedef struct tr_worlds {
    const tr_world *const *at;
    size_t count;
} tr_worlds;

/// Fills the list with what `view` shows of the worlds at the frame's moment.
void tr_mesh_list_fill(tr_mesh_list *list, tr_worlds worlds, const tr_frame *frame, const tr_view *view);

void tr_mesh_list_free(tr_mesh_list *list);

#endif
