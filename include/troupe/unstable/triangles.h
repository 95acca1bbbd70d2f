// What a GUI library needs in order to be drawn by the engine: images of its own, glyphs to fill them, and triangles.
// Any thread may make the first two.
#ifndef TROUPE_UNSTABLE_TRIANGLES_H
#define TROUPE_UNSTABLE_TRIANGLES_H

#include <troupe/assets.h>
#include <troupe/camera.h>

TR_BEGIN_C_

/// A clear image that can be drawn. Its owner raises its `revision` after changing pixels, and calls tr_image_free.
TR_API tr_image tr_image_make(int width, int height);

/// The picture of a character.
typedef struct tr_glyph {
    tr_image image; ///< White. It has no pixels if the character leaves no mark. The caller frees it.
    int left, top;  ///< Where that goes from the pen on the baseline, with y down.
    float advance;
} tr_glyph;

/// A character by itself, in the default font or else one of the system's, at an em of `size` pixels. False if no font
/// has it.
TR_API bool tr_glyph_of(uint32_t character, float size, tr_glyph *glyph);

/// A corner of a triangle.
typedef struct tr_vertex {
    tr_vec2 position; ///< In screen space.
    tr_vec2 uv;       ///< In the image, from 0 to 1.
    uint8_t color[4]; ///< Red, green, blue and opacity, not premultiplied.
} tr_vertex;

/// Draws a triangle for each three of `count` indices, within tr_push_scissor and in the order of the calls. `image`
/// may be NULL for plain colour, and must last until the frame is shown. Each counts as one of the frame's quads.
TR_API void tr_draw_triangles(tr_frame *frame, const tr_image *image, const tr_vertex *vertices,
                              const uint16_t *indices, size_t count);

TR_END_C_

#endif
