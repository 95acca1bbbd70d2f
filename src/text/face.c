// Opening faces, and rasterising with FreeType.
#include "text/face.h"

#include <troupe/assets.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <stdatomic.h>

// No glyph reaches further from its origin, in ems. A damaged one that says so would take any amount of memory.
enum { MAX_REACH = 16 };

// ---- The set ----

static void measure_line(tr_face *face) {
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(face->shaper, HB_DIRECTION_LTR, &extents);
    const float gap = tr_max((float)extents.line_gap, 0) / TR_EM;
    face->ascent = (float)extents.ascender / TR_EM + gap / 2;
    face->height = ((float)extents.ascender - (float)extents.descender) / TR_EM + gap;
    if (face->height > 0) return;
    face->ascent = 0.8f;
    face->height = 1;
}

// It stays with the file, so a face that is opened again finds its glyphs in the atlas.
static uint32_t number_of(hb_face_t *file) {
    static hb_user_data_key_t key;
    static atomic_uintptr_t last;
    hb_face_set_user_data(file, &key, (void *)++last, NULL,
                          false); // NOLINT(performance-no-int-to-ptr): unless it has one
    return (uint32_t)(uintptr_t)hb_face_get_user_data(file, &key);
}

static tr_face *open_face(tr_faces *faces, hb_face_t *file) {
    tr_face *face = tr_alloc(sizeof *face);
    *face = (tr_face){.file = hb_face_reference(file), .shaper = hb_font_create(file), .number = number_of(file)};
    hb_font_set_scale(face->shaper, (int)TR_EM, (int)TR_EM);
    measure_line(face);

    hb_blob_t *blob = hb_face_reference_blob(file);
    unsigned size;
    const char *bytes = hb_blob_get_data(blob, &size);
    if ((!faces->library && FT_Init_FreeType(&faces->library)) ||
        FT_New_Memory_Face(faces->library, (const FT_Byte *)bytes, size, hb_face_get_index(file), &face->rasteriser))
        face->rasteriser = NULL;
    hb_blob_destroy(blob); // the file keeps the bytes
    return face;
}

static void close_face(tr_face *face) {
    if (face->rasteriser) FT_Done_Face(face->rasteriser);
    hb_font_destroy(face->shaper);
    hb_face_destroy(face->file);
    tr_free(face);
}

tr_face *tr_faces_get(tr_faces *faces, hb_face_t *file) {
    for (size_t i = 0; i < faces->all.count; i++)
        if (faces->all.at[i]->file == file) return faces->all.at[i];
    tr_array_push(&faces->all, open_face(faces, file));
    return faces->all.at[faces->all.count - 1];
}

void tr_faces_sweep(tr_faces *faces) {
    size_t kept = 0;
    for (size_t i = 0; i < faces->all.count; i++) {
        tr_face *face = faces->all.at[i];
        if (face->used) {
            face->used = false;
            faces->all.at[kept++] = face;
        } else {
            close_face(face);
        }
    }
    faces->all.count = kept;
}

void tr_faces_free(tr_faces *faces) {
    for (size_t i = 0; i < faces->all.count; i++) close_face(faces->all.at[i]);
    tr_array_free(&faces->all);
    if (faces->library) FT_Done_FreeType(faces->library);
}

// ---- Rasterising ----

static FT_Pos sixty_fourths(float pixels) {
    return lroundf(pixels * 64);
}

// Of a font that has only pictures: the smallest that are large enough, or else the largest.
static int nearest_strike(FT_Face font, FT_Pos size) {
    int best = 0;
    for (int i = 1; i < font->num_fixed_sizes; i++) {
        const FT_Pos this = font->available_sizes[i].y_ppem, that = font->available_sizes[best].y_ppem;
        if (that < size ? this > that : this >= size && this < that) best = i;
    }
    return best;
}

static bool load_glyph(tr_face *face, uint32_t glyph, const tr_glyph_look *look) {
    FT_Face font = face->rasteriser;
    if (!font) return false;
    if (face->pixels != look->size) {
        const FT_Pos size = sixty_fourths(look->size);
        const bool refused = FT_IS_SCALABLE(font) ? FT_Set_Char_Size(font, 0, size, 0, 0)
                                                  : FT_Select_Size(font, nearest_strike(font, size));
        face->pixels = refused ? 0 : look->size;
        if (refused) return false;
    }
    // A pixel font lies on the grid already, and guessing hints for it could only move it off.
    const FT_Int32 on_or_off = FT_LOAD_TARGET_MONO | FT_LOAD_NO_AUTOHINT;
    FT_Int32 flags = look->pixelated ? on_or_off : look->hinted ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
    const bool reshaped = look->bold || look->italic;
    if (FT_IS_SCALABLE(font) && (reshaped || !(look->pixelated || FT_HAS_COLOR(font)))) flags |= FT_LOAD_NO_BITMAP;

    return !FT_Load_Glyph(font, glyph, flags | FT_LOAD_COLOR);
}

static bool is_within_reach(const FT_Outline *outline, float size) {
    FT_BBox box;
    FT_Outline_Get_CBox(outline, &box);
    const FT_Pos reach = sixty_fourths(size) * MAX_REACH;
    return box.xMin > -reach && box.yMin > -reach && box.xMax < reach && box.yMax < reach;
}

static void restyle(FT_Outline *outline, const tr_glyph_look *look) {
    const FT_Pos boldness = sixty_fourths(tr_boldness(look->size, look->pixelated));
    if (look->bold) FT_Outline_EmboldenXY(outline, boldness, look->pixelated ? 0 : boldness / 2);
    if (look->italic) FT_Outline_Transform(outline, &(FT_Matrix){.xx = 0x10000, .xy = 0x3600, .yy = 0x10000});
    FT_Outline_Translate(outline, sixty_fourths(look->shift), 0);
}

bool tr_face_rasterise(tr_face *face, uint32_t glyph, const tr_glyph_look *look, tr_glyph_bitmap *bitmap) {
    if (!load_glyph(face, glyph, look)) return false;
    FT_Face font = face->rasteriser;
    FT_GlyphSlot slot = font->glyph;
    if (slot->format == FT_GLYPH_FORMAT_OUTLINE) {
        if (!is_within_reach(&slot->outline, look->size)) return false;
        restyle(&slot->outline, look);
        if (FT_Render_Glyph(slot, look->pixelated ? FT_RENDER_MODE_MONO : FT_RENDER_MODE_NORMAL)) return false;
    }
    const FT_Bitmap *pixels = &slot->bitmap;
    const float made_for = FT_IS_SCALABLE(font) ? look->size : tr_max(font->size->metrics.y_ppem, 1);
    *bitmap = (tr_glyph_bitmap){
        .pixels = pixels,
        .width = (int)pixels->width,
        .height = (int)pixels->rows,
        .left = slot->bitmap_left,
        .top = -slot->bitmap_top,
        .scale = look->size / made_for,
        .in_colour = pixels->pixel_mode == FT_PIXEL_MODE_BGRA,
    };
    const bool is_known =
        bitmap->in_colour || pixels->pixel_mode == FT_PIXEL_MODE_GRAY || pixels->pixel_mode == FT_PIXEL_MODE_MONO;
    return slot->format == FT_GLYPH_FORMAT_BITMAP && is_known && pixels->width > 0 && pixels->rows > 0;
}

static void copy_pixel(const FT_Bitmap *from, const uint8_t *row, int x, uint8_t *to) {
    if (from->pixel_mode != FT_PIXEL_MODE_BGRA) {
        memset(to, 255, 3);
        to[3] = from->pixel_mode == FT_PIXEL_MODE_GRAY ? row[x] : (row[x / 8] << x % 8 & 0x80) ? 255 : 0;
        return;
    }
    const uint8_t *premultiplied = row + 4 * x;
    const int alpha = to[3] = premultiplied[3];
    for (int c = 0; c < 3; c++) {
        const int value = premultiplied[2 - c];
        to[c] = (uint8_t)(value >= alpha ? 255 : value * 255 / alpha);
    }
}

void tr_glyph_bitmap_copy(const tr_glyph_bitmap *bitmap, uint8_t *to, size_t stride) {
    const FT_Bitmap *from = bitmap->pixels;
    for (int y = 0; y < bitmap->height; y++, to += stride)
        for (int x = 0; x < bitmap->width; x++) copy_pixel(from, from->buffer + y * from->pitch, x, to + 4 * x);
}

float tr_face_whole_advance(tr_face *face, uint32_t glyph, float size) {
    if (load_glyph(face, glyph, &(tr_glyph_look){.size = size, .pixelated = true}) && FT_IS_SCALABLE(face->rasteriser))
        return roundf((float)face->rasteriser->glyph->advance.x / 64);
    return roundf((float)hb_font_get_glyph_h_advance(face->shaper, glyph) * size / TR_EM);
}
