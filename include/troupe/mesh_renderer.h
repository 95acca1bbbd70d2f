// Showing a mesh on an object. See docs/3d.md. The calls belong to the thread that has the world.
#ifndef TROUPE_MESH_RENDERER_H
#define TROUPE_MESH_RENDERER_H

#include <troupe/camera.h>
#include <troupe/mesh.h>

/// "MeshRenderer": a mesh at its object's transform. It refuses to activate unless its mesh and its material can be
/// loaded. Those that share both are drawn together, whatever their colours.
TR_BUILTIN_STRUCT(tr_mesh_renderer,
    (tr_mesh,     mesh)
    (tr_material, material,     .doc = "For all of the mesh. None leaves each part its own")
    (tr_color,    color,        .init = tr_rgb(1, 1, 1), .doc = "Multiplies the material's. Opacity under 1 blends it")
    (int32_t,     layer,        .doc = "For the masks of cameras")
    (bool,        casts_shadow, .init = true)
);

/// "Billboard": before a 3D camera, the object's sprite, text and other flat drawing turn to face the view.
TR_BUILTIN_STRUCT(tr_billboard, (bool, upright, .doc = "Turns about the world's y axis only, as suits a tree"));

TR_BEGIN_C_

/// Where a ray meets a mesh, in world space.
typedef struct tr_mesh_hit {
    tr_obj obj;
    tr_vec3 point, normal; ///< The normal is the triangle's, on the side that the ray comes from.
    float distance;
} tr_mesh_hit;

/// Finds the first triangle of an active renderer that the ray meets, from either side, with skeletons and morphs as
/// they are now. `layers` has TR_LAYER bits, and zero means all. `hit` may be NULL. It visits every renderer: it is for
/// a click, and not for each bullet.
TR_API bool tr_pick_mesh(const tr_world *w, tr_ray ray, uint64_t layers, tr_mesh_hit *hit);

TR_END_C_

#endif
