// From a layout to quads: the shadow, the outline and then the letters, each glyph on the real pixels where it can be.
#include "draw/brush.h"
#include "draw/color.h"
#include "text/typesetter.h"

// Below this size in pixels, glyphs are placed to a quarter of a pixel, which keeps their spacing even.
#define FINE_BELOW 40.0f

static const tr_text_style plain = {0};

typedef struct painter {
    tr_brush brush; // from the layout's pixels, or with `on_pixels` from real ones
    tr_typesetter *typesetter;
    const tr_text_layout *layout;
    tr_glyph_look look; // with no outline
    tr_rect visible;    // in the layout's pixels: where a glyph's origin must be for it to show
    float scale;        // real pixels to one of the layout's
    float texel;        // what a pixel of the atlas measures for the brush
    bool on_pixels;
} painter;

static float drop_of(const tr_text_layout *layout, const tr_text_style *style) {
    switch (style->valign) {
    case TR_TEXT_MIDDLE: return style->pixelated ? roundf(layout->size.y / 2) : layout->size.y / 2;
    case TR_TEXT_BOTTOM: return layout->size.y;
    case TR_TEXT_BASELINE: return layout->baseline;
    default: return 0;
    }
}

static void move_origin(tr_projection *p, double x, double y) {
    p->origin.x += p->x.x * x + p->y.x * y;
    p->origin.y += p->x.y * x + p->y.y * y;
}

// From the layout's pixels to real ones, given the same from the style's space.
static tr_projection place(tr_projection p, tr_vec2 position, const tr_text_layout *layout,
                           const tr_text_style *style) {
    const double across = 1.0 / tr_pixels_per_length(style), down = style->screen ? across : -across;
    move_origin(&p, position.x, position.y);
    p = (tr_projection){{p.x.x * across, p.x.y * across}, {p.y.x * down, p.y.y * down}, {p.origin.x, p.origin.y}};
    move_origin(&p, -layout->lead, -drop_of(layout, style));
    return p;
}

static bool is_square_on(const tr_projection *p) {
    const double tolerance = p->x.x * 1e-5;
    return fabs(p->x.y) < tolerance && fabs(p->y.x) < tolerance && fabs(p->y.y - p->x.x) < tolerance;
}

// Chooses the size to rasterise at. `outline` is in the layout's pixels.
static void choose_look(painter *p, const tr_text_style *style, float outline) {
    tr_projection *projection = &p->brush.projection;
    const float em = p->layout->em, wanted = em * p->scale;
    const float largest = outline > 0 ? tr_min(TR_MAX_RASTER, TR_MAX_OUTLINE * em / outline) : TR_MAX_RASTER;
    const bool square_on = is_square_on(projection);
    p->on_pixels = !style->pixelated && square_on && wanted >= 1 && wanted <= largest &&
                   tr_zoom_is_at_rest(&p->typesetter->zoom, p->brush.list->frame, wanted);
    p->look = (tr_glyph_look){
        .size = style->pixelated ? em
                : p->on_pixels   ? roundf(wanted * 4) / 4
                                 : tr_min(tr_zoom_rung(tr_clamp(wanted, 4, TR_MAX_RASTER)), largest),
        .bold = style->bold,
        .italic = style->italic,
        .pixelated = style->pixelated,
        .hinted = p->on_pixels,
    };
    p->texel = p->on_pixels ? 1 : em / p->look.size;
    p->brush.smooth = !style->pixelated;
    if (!p->on_pixels && !(style->pixelated && square_on)) return;

    // The baseline is what must lie on a whole pixel, and the text moves as one so that its lines keep their distance.
    const double baseline = p->layout->baseline * p->scale;
    projection->origin.x = floor(projection->origin.x + 0.51);
    projection->origin.y = floor(projection->origin.y + baseline + 0.51) - baseline;
    if (p->on_pixels) projection->x.x = projection->y.y = 1, projection->x.y = projection->y.x = 0;
}

// An outline's width in the atlas, from few enough values that one which grows does not fill it.
static float outline_in_atlas(const painter *p, float outline) {
    if (!(outline > 0)) return 0;
    const float pixels = outline * p->look.size / p->layout->em;
    return p->look.pixelated ? tr_max(roundf(pixels), 1) : tr_max(roundf(pixels * 4), 1) / 4;
}

static tr_vec2 snap(const painter *p, tr_vec2 origin, float *shift) {
    const float steps = p->look.size < FINE_BELOW ? 4 : 1, x = roundf(origin.x * p->scale * steps) / steps;
    const float baseline = p->layout->baseline;
    *shift = x - floorf(x);
    return tr_v2(floorf(x), baseline * p->scale + roundf((origin.y - baseline) * p->scale));
}

// `offset` and `outline` are in the layout's pixels. Only the letters themselves keep an emoji's colours.
static void paint(painter *p, tr_color color, tr_vec2 offset, float outline, bool letters) {
    tr_glyph_look look = p->look;
    look.outline = outline_in_atlas(p, outline);
    if (p->on_pixels) offset = tr_vec2_scale(offset, p->scale);
    if (p->on_pixels || look.pixelated) offset = tr_v2(roundf(offset.x), roundf(offset.y));
    const tr_color tinted = tr_premultiply(color), untinted = tr_premultiply(tr_rgba(1, 1, 1, color.a));

    for (size_t i = 0; i < p->layout->glyphs.count && tinted.a > 0; i++) {
        const tr_placed_glyph *placed = &p->layout->glyphs.at[i];
        if (!tr_rect_contains(p->visible, placed->origin)) continue;
        const tr_vec2 at = tr_vec2_add(p->on_pixels ? snap(p, placed->origin, &look.shift) : placed->origin, offset);
        const tr_atlas_glyph *glyph =
            tr_atlas_get(&p->typesetter->atlas, p->brush.list->frame, placed->face, placed->id, &look, &p->brush.image);
        if (!glyph) continue;
        const float x0 = at.x + glyph->area.x * p->texel, x1 = x0 + glyph->area.width * p->texel;
        const float y0 = at.y + glyph->area.y * p->texel, y1 = y0 + glyph->area.height * p->texel;
        p->brush.color = letters && glyph->in_colour ? untinted : tinted;
        tr_brush_quad(&p->brush, (tr_vec2[]){{x0, y0}, {x1, y0}, {x0, y1}, {x1, y1}}, glyph->source);
    }
}

void tr_draw_text(tr_frame *frame, tr_vec2 position, const char *text, const tr_text_style *style) {
    tr_draw_list *list = frame->target;
    if (!list || !text || !*text) return;
    if (!style) style = &plain;
    const tr_color color = tr_color_or(style->color, tr_rgb(1, 1, 1));
    if (!(color.a > 0) || !tr_list_shows(list, style->screen ? TR_PLANE_SCREEN : TR_PLANE_WORLD, style->layer)) return;

    const tr_pen pen = {.layer = style->layer, .order = style->order, .screen = style->screen};
    painter p = {.brush = tr_brush_of(list, &pen, style->matrix), .typesetter = tr_typesetter_of(list)};
    p.layout = tr_typeset(p.typesetter, list->assets, text, style);
    const tr_projection to = p.brush.projection = place(p.brush.projection, position, p.layout, style);
    if (list->picking) {
        p.brush.color = tr_premultiply(color);
        tr_brush_box(&p.brush, 0, 0, p.layout->size.x, p.layout->size.y);
        return;
    }
    p.scale = (float)fmax(hypot(to.x.x, to.x.y), hypot(to.y.x, to.y.y));

    const float outline = tr_min(style->outline * tr_pixels_per_length(style), p.layout->em / 2);
    const tr_vec2 shadow = tr_vec2_scale(style->shadow, tr_pixels_per_length(style));
    const float reach = 4 * p.layout->em + tr_vec2_length(shadow);
    const tr_rect view = tr_unproject(&to, tr_brush_clip(&p.brush));
    p.visible = (tr_rect){view.x - reach, view.y - reach, view.width + 2 * reach, view.height + 2 * reach};
    if (!(view.width > 0) || !tr_rect_overlaps(p.visible, (tr_rect){0, 0, p.layout->size.x + 1, p.layout->size.y}))
        return;

    choose_look(&p, style, outline);
    if (shadow.x != 0 || shadow.y != 0)
        paint(&p, tr_color_fade(tr_color_or(style->shadow_color, tr_rgba(0, 0, 0, 0.6f)), color.a), shadow, outline,
              false);
    if (outline > 0)
        paint(&p, tr_color_fade(tr_color_or(style->outline_color, tr_rgb(0, 0, 0)), color.a), tr_v2(0, 0), outline,
              false);
    paint(&p, color, tr_v2(0, 0), 0, true);
}

tr_vec2 tr_measure_text(const tr_frame *frame, const char *text, const tr_text_style *style) {
    tr_draw_list *list = frame->target;
    if (!list) return tr_v2(0, 0);
    if (!style) style = &plain;
    const tr_text_layout *layout = tr_typeset(tr_typesetter_of(list), list->assets, text, style);
    return tr_vec2_scale(layout->size, 1 / tr_pixels_per_length(style));
}
