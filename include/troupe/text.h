// Text in any script: drawing it, measuring it, and a component that shows it. It needs no set-up: there is a default
// font, and what a font lacks is taken from the system's fonts.
//
// So the size of a text depends on the machine, and only a frame can measure it. Keep sizes out of the simulation. A
// call that takes a frame belongs to the thread that has it.
#ifndef TROUPE_TEXT_H
#define TROUPE_TEXT_H

#include <troupe/draw.h>

TR_BEGIN_C_

/// A TrueType or OpenType file, by its path from the game's folder. Zero is the default font, which also stands in for
/// a file that cannot be loaded.
TR_ASSET(tr_font);

/// The font at a path such as "fonts/title.ttf". It reads no file, and any thread may call it. A path that ends in
/// "?face=2" asks for that face of a collection, counted from 0.
TR_API tr_font tr_font_at(const char *path);

/// Which part of each line lies at the text's position. Justified lines start there, and are widened at their spaces.
TR_ENUM(tr_text_align, TR_TEXT_LEFT, TR_TEXT_CENTER, TR_TEXT_RIGHT, TR_TEXT_JUSTIFY);

/// Which part of the whole text lies at its position. The baseline is that of the first line.
TR_ENUM(tr_text_valign, TR_TEXT_TOP, TR_TEXT_MIDDLE, TR_TEXT_BOTTOM, TR_TEXT_BASELINE);

/// The most bytes of one text that are drawn.
enum { TR_TEXT_MAX_SIZE = 1 << 16 };

/// How a text is drawn. Zero means the default everywhere, and NULL stands for all zero. Lengths are units in the
/// world, and virtual pixels on the screen.
typedef struct tr_text_style {
    tr_font font;
    float size;         ///< The font's em. Default: 12 pixels, in the world over TR_PIXELS_PER_UNIT.
    float width;        ///< Lines wrap to fit in it. Default: only "\n" ends a line.
    float line_spacing; ///< Multiplies the font's distance from line to line.
    tr_text_align align;
    tr_text_valign valign;
    tr_color color;          ///< All zero means white. Its opacity fades the outline and the shadow too.
    float outline;           ///< The width of a band around the letters, up to half their size.
    tr_color outline_color;  ///< All zero means black.
    tr_vec2 shadow;          ///< How far a copy beneath the text lies to the right and down, in either space.
    tr_color shadow_color;   ///< All zero means translucent black.
    const tr_affine *matrix; ///< Applied last. See tr_draw_matrix.
    int32_t layer;
    float order;
    bool screen;       ///< In screen space.
    bool bold, italic; ///< Thicken and slant the letters. A font that was drawn so looks better.
    bool pixelated;    ///< Whole virtual pixels, each on or off: for a pixel font, at the size that it was made for.
    bool verbatim;     ///< Never taken for a key of a string table: for what a player typed. See language.h.
} tr_text_style;

/// Draws UTF-8 text from a render hook: tr_draw_text(frame, tr_v2(4, 4), "Hello", &(tr_text_style){.screen = true}).
/// A byte that is not UTF-8 is drawn as U+FFFD, and NULL as nothing.
TR_API void tr_draw_text(tr_frame *frame, tr_vec2 position, const char *text, const tr_text_style *style);

/// The width of the text's widest line and the height of its lines, before the matrix and without outline and shadow.
/// An empty text is one line high. Zero if the frame has no target.
TR_API tr_vec2 tr_measure_text(const tr_frame *frame, const char *text, const tr_text_style *style);

TR_END_C_

/// "TextRenderer": words at their object's transform, in the world. The fields mean what they do in a tr_text_style.
TR_BUILTIN_STRUCT(tr_text_renderer,
    (tr_string,      text,          .doc = "The words, or their key in the string tables")
    (tr_font,        font)
    (float,          size,          .init = 0.75f, .min = 0.001, .doc = "The font's em, in units")
    (float,          width,         .min = 0, .doc = "Lines wrap to fit in it. Zero never wraps")
    (float,          line_spacing,  .init = 1, .min = 0.001)
    (tr_text_align,  align,         .init = TR_TEXT_CENTER)
    (tr_text_valign, valign,        .init = TR_TEXT_MIDDLE)
    (tr_color,       color,         .init = tr_rgb(1, 1, 1))
    (float,          outline,       .min = 0, .doc = "The width of a band around the letters, in units")
    (tr_color,       outline_color, .init = tr_rgb(0, 0, 0))
    (tr_vec2,        shadow,        .doc = "How far a copy beneath the text lies to the right and down")
    (tr_color,       shadow_color,  .init = tr_rgba(0, 0, 0, 0.6f))
    (int32_t,        layer)
    (float,          order)
    (bool,           bold)
    (bool,           italic)
    (bool,           pixelated,     .doc = "Whole pixels, 16 to a unit, each on or off: for a pixel font")
    (bool,           verbatim,      .doc = "Never looked up in the string tables")
);

#endif
