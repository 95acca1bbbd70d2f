// Materials: what a mesh's surface is like, in glTF's metallic-roughness terms. See docs/models.md. Any thread may call
// these.
#ifndef TROUPE_MATERIAL_H
#define TROUPE_MATERIAL_H

#include <troupe/assets.h>

/// A material. Zero is none. The built-in ones are white, for a renderer to tint:
///
///     "matte", "plastic", "metal", "glass", "unlit"
///     "brick.material"   a JSON file with the fields of tr_material_options
///     "kit.glb#brass"    one material of a model, by its name or its number from 0
TR_ASSET(tr_material);

/// What lies past a texture's edge.
TR_ENUM(tr_edge, TR_EDGE_REPEAT, TR_EDGE_CLAMP, TR_EDGE_MIRROR);

/// What opacity does: nothing, cut holes where it is under `cutoff`, or let what is behind show through.
TR_ENUM(tr_alpha, TR_ALPHA_OPAQUE, TR_ALPHA_CUTOUT, TR_ALPHA_BLEND);

/// A texture, and how it lies on a mesh: coordinates are scaled, then rotated, then offset.
TR_BUILTIN_STRUCT(tr_material_map,
    (tr_texture, texture)
    (tr_vec2, scale,     .init = tr_v2(1, 1))
    (float,   rotation,  .doc = "Radians, as in KHR_texture_transform")
    (tr_vec2, offset)
    (int32_t, uv_set,    .min = 0, .max = 1)
    (tr_edge, edge_u)
    (tr_edge, edge_v)
    (bool,    pixelated, .doc = "Shows the nearest texel instead of a blend")
);

/// Colours are sRGB, as everywhere. Each map multiplies the numbers that it goes with.
TR_BUILTIN_STRUCT(tr_material_options,
    (tr_color, color,              .init = tr_rgb(1, 1, 1))
    (float,    metallic,           .min = 0, .max = 1)
    (float,    roughness,          .init = 0.8f, .min = 0, .max = 1)
    (tr_color, emissive,           .init = tr_rgb(0, 0, 0))
    (float,    emissive_strength,  .init = 1, .min = 0)
    (float,    normal_strength,    .init = 1)
    (float,    occlusion_strength, .init = 1, .min = 0, .max = 1)
    (tr_alpha, alpha)
    (float,    cutoff,             .init = 0.5f, .min = 0)
    (bool,     unlit)
    (bool,     two_sided)
    (tr_material_map, color_map)
    (tr_material_map, metallic_roughness_map, .doc = "Roughness in green, metal in blue")
    (tr_material_map, normal_map,             .doc = "In tangent space, with green up")
    (tr_material_map, occlusion_map,          .doc = "In red")
    (tr_material_map, emissive_map)
);

TR_BEGIN_C_

/// The material of such a name. It reads no file, and any thread may call it.
TR_API tr_material tr_material_at(const char *path);

/// Puts a material into the cache, in place of any called `name`, to stay as long as the cache does. It is not state: a
/// saved game holds only the name.
///
///     tr_assets_add_material(assets, "gold", tr_value(tr_material_options, .color = tr_rgb(1, 0.8f, 0.3f), .metallic =
///     1));
TR_API tr_material tr_assets_add_material(tr_assets *assets, const char *name, tr_material_options options);

TR_END_C_

#endif
