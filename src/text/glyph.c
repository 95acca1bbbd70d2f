// Single characters as pictures, for those who lay text out by themselves.
#include "text/face.h"
#include "text/font.h"

#include <troupe/unstable/triangles.h>

static bool draw_from(hb_face_t *file, uint32_t character, float size, tr_glyph *glyph) {
    if (!file) return false;
    tr_faces faces = {0};
    tr_face *face = tr_faces_get(&faces, file);
    hb_codepoint_t number;
    const bool has = hb_font_get_nominal_glyph(face->shaper, character, &number);
    if (has) glyph->advance = (float)hb_font_get_glyph_h_advance(face->shaper, number) / TR_EM * size;

    tr_glyph_bitmap bitmap;
    const tr_glyph_look look = {.size = size, .hinted = true};
    if (has && tr_face_rasterise(face, number, &look, &bitmap) && bitmap.scale == 1) {
        glyph->image = tr_image_make(bitmap.width, bitmap.height);
        glyph->left = bitmap.left;
        glyph->top = bitmap.top;
        tr_glyph_bitmap_copy(&bitmap, glyph->image.pixels, (size_t)bitmap.width * 4);
    }
    tr_faces_free(&faces);
    return has;
}

bool tr_glyph_of(uint32_t character, float size, tr_glyph *glyph) {
    *glyph = (tr_glyph){0};
    size = tr_clamp(size, 1, TR_MAX_RASTER);
    return draw_from(tr_default_font(), character, size, glyph) ||
           draw_from(tr_system_font(&character, 1, "", false), character, size, glyph);
}
