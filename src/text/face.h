// A font as one thread uses it: to shape, and to turn glyphs into pixels.
#ifndef TROUPE_TEXT_FACE_H
#define TROUPE_TEXT_FACE_H

#include "base/array.h"

#include <hb.h>

/// How many of HarfBuzz's units make an em.
#define TR_EM 16384.0f

typedef struct tr_face {
    hb_face_t *file; ///< Referenced, so it outlives its place in the cache.
    hb_font_t *shaper;
    struct FT_FaceRec_ *rasteriser; ///< NULL if FreeType refuses the file.
    float ascent, height;           ///< Of a line, in ems.
    float pixels;                   ///< The size that the rasteriser is set to.
    uint32_t number;                ///< Its file's, which no other file ever has.
    bool used;                      ///< Since tr_faces_sweep.
} tr_face;

/// All zero is empty.
typedef struct tr_faces {
    struct FT_LibraryRec_ *library;
    TR_ARRAY(tr_face *) all;
} tr_faces;

/// The face of a file, which is opened if it is new.
tr_face *tr_faces_get(tr_faces *faces, hb_face_t *file);

/// Closes the faces that are not marked `used`, and takes the mark off the rest.
void tr_faces_sweep(tr_faces *faces);

void tr_faces_free(tr_faces *faces);

/// The largest em and outline that are rasterised, in pixels. Larger ones are enlarged from these.
#define TR_MAX_RASTER 512.0f
#define TR_MAX_OUTLINE 32.0f

/// How a glyph is turned into pixels. It has no padding, so that its bytes can be hashed.
typedef struct tr_glyph_look {
    float size, outline; ///< In pixels. With an outline, the picture is the glyph grown by it.
    float shift;         ///< To the right, by a fraction of a pixel.
    bool bold, italic, pixelated;
    bool hinted; ///< Heights are fitted to the pixels.
} tr_glyph_look;

/// A glyph's pixels, which last until its face is used again.
typedef struct tr_glyph_bitmap {
    const struct FT_Bitmap_ *pixels;
    int width, height;
    int left, top; ///< From the glyph's origin, with y down.
    float scale;   ///< Not 1 where the font has only pictures, of another size.
    bool in_colour;
} tr_glyph_bitmap;

/// False if the glyph leaves no mark, or is damaged.
bool tr_face_rasterise(tr_face *face, uint32_t glyph, const tr_glyph_look *look, tr_glyph_bitmap *bitmap);

/// Writes the pixels as a tr_image holds them, white unless they are in colour. `stride` is in bytes.
void tr_glyph_bitmap_copy(const tr_glyph_bitmap *bitmap, uint8_t *to, size_t stride);

/// The whole pixels that a pixelated glyph takes up.
float tr_face_whole_advance(tr_face *face, uint32_t glyph, float size);

/// How much wider a glyph is for being bold.
static inline float tr_boldness(float size, bool pixelated) {
    return pixelated ? (float)(1 + (int)(size / 32)) : size / 24;
}

#endif
