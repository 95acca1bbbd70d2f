// A stage for meshes, and the formulas that its pixels are held to.
#ifndef TROUPE_TESTS_RENDER_STUDIO_H
#define TROUPE_TESTS_RENDER_STUDIO_H

#include "stage.h"

#include <troupe/mesh_renderer.h>

/// A dark stage of 64 by 64 pixels. From z = 10, an orthographic camera sees x and y from -2 to 2.
stage *studio_open(void);

/// Its sky, which starts invisible and gives no light.
tr_sky *studio_sky(stage *s);

/// A square of side 2 that faces +z, with all of a texture upright on it.
tr_obj studio_card(stage *s, tr_vec3 position, tr_material material);
tr_obj studio_mesh(stage *s, tr_vec3 position, tr_mesh mesh, tr_material material);

/// The material "subject", made afresh from these fields of tr_material_options.
#define studio_material(s, ...) \
    tr_assets_add_material((s)->assets, "subject", tr_value(tr_material_options, __VA_ARGS__))

/// A light at `position` that shines toward the origin.
tr_obj studio_light(stage *s, tr_vec3 position, tr_light light);

/// The pixel that holds a point, as the camera first was.
uint32_t studio_pixel(const stage *s, float x, float y);

/// Linear light as a pixel: as it is, and by way of tone mapping.
uint32_t encoded(tr_vec3 light);
uint32_t toned(tr_vec3 light);

/// GPUs differ a little in how they round, filter and decode.
#define assert_color(actual, expected) studio_compare(actual, expected, __FILE__, __LINE__)
void studio_compare(uint32_t actual, uint32_t expected, const char *file, int line);

#endif
