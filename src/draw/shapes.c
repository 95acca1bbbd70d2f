// Rectangles, circles, lines and text as quads of plain colour, for hooks and for the debug shapes.
#include "draw/brush.h"

// The pieces of a shape never overlap, so a translucent one is even.

static void paint_rect(const tr_brush *brush, tr_rect rect, float width) {
    float x0 = tr_min(rect.x, rect.x + rect.width), x1 = tr_max(rect.x, rect.x + rect.width);
    float y0 = tr_min(rect.y, rect.y + rect.height), y1 = tr_max(rect.y, rect.y + rect.height);
    if (width <= 0 || 2 * width >= tr_min(x1 - x0, y1 - y0)) {
        tr_brush_box(brush, x0, y0, x1, y1);
        return;
    }
    tr_brush_box(brush, x0, y0, x1, y0 + width);
    tr_brush_box(brush, x0, y1 - width, x1, y1);
    tr_brush_box(brush, x0, y0 + width, x0 + width, y1 - width);
    tr_brush_box(brush, x1 - width, y0 + width, x1, y1 - width);
}

static void paint_circle(const tr_brush *brush, tr_vec2 center, float radius, float width) {
    float pixels = radius * (float)hypot(brush->projection.x.x, brush->projection.x.y);
    if (!(pixels > 0)) return;
    // Enough sides that none is an eighth of a pixel from the arc.
    int sides = (int)tr_clamp(ceilf(2 * TR_PI * sqrtf(pixels)), 8, 512);
    float inner = width > 0 ? tr_max(radius - width, 0) : 0;
    tr_vec2 outside = tr_v2(center.x + radius, center.y), inside = tr_v2(center.x + inner, center.y);
    for (int side = 1; side <= sides; side++) {
        float angle = 2 * TR_PI * (float)(side % sides) / (float)sides;
        tr_vec2 toward = tr_v2(tr_cos(angle), tr_sin(angle));
        tr_vec2 next_outside = tr_vec2_add(center, tr_vec2_scale(toward, radius));
        tr_vec2 next_inside = tr_vec2_add(center, tr_vec2_scale(toward, inner));
        tr_brush_fill(brush, outside, next_outside, inside, next_inside);
        outside = next_outside;
        inside = next_inside;
    }
}

static void paint_line(const tr_brush *brush, tr_vec2 from, tr_vec2 to, float width) {
    tr_vec2 along = tr_vec2_normalize(tr_vec2_sub(to, from));
    tr_vec2 aside = tr_v2(-along.y * width / 2, along.x * width / 2);
    tr_brush_fill(brush, tr_vec2_add(from, aside), tr_vec2_add(to, aside), tr_vec2_sub(from, aside),
                  tr_vec2_sub(to, aside));
}

// ---- For hooks ----

static const tr_pen white = {.color = {1, 1, 1, 1}};

// The pen's width, or else one virtual pixel, but no less than a real one.
static float width_of(const tr_pen *pen, const tr_view *view) {
    if (pen->width > 0) return pen->width;
    return tr_max(view->screen_scale, 1) / (pen->screen ? view->screen_scale : view->scale);
}

void tr_draw_rect(tr_frame *frame, tr_rect rect, const tr_pen *pen) {
    if (!frame->target) return;
    if (!pen) pen = &white;
    tr_brush brush = tr_brush_of(frame->target, pen, NULL);
    paint_rect(&brush, rect, pen->width);
}

void tr_draw_circle(tr_frame *frame, tr_vec2 center, float radius, const tr_pen *pen) {
    if (!frame->target) return;
    if (!pen) pen = &white;
    tr_brush brush = tr_brush_of(frame->target, pen, NULL);
    paint_circle(&brush, center, radius, pen->width);
}

void tr_draw_line(tr_frame *frame, tr_vec2 from, tr_vec2 to, const tr_pen *pen) {
    if (!frame->target) return;
    if (!pen) pen = &white;
    tr_brush brush = tr_brush_of(frame->target, pen, NULL);
    paint_line(&brush, from, to, width_of(pen, &brush.list->view));
}

void tr_draw_text(tr_frame *frame, tr_vec2 position, const char *text, const tr_pen *pen) {
    if (!frame->target || !text) return;
    if (!pen) pen = &white;
    tr_brush brush = tr_brush_of(frame->target, pen, NULL);
    float dot = width_of(pen, &brush.list->view);
    tr_paint_text(&brush, position, tr_v2(dot, pen->screen ? dot : -dot), text);
}

// ---- Debug shapes ----

// Upright, on whole pixels, and over a shadow, so that it can be read through any view and on any background.
static void paint_label(tr_brush brush, tr_vec2 at, float dot, const char *text) {
    tr_vec2 pixel = tr_project(&brush.projection, at);
    pixel = tr_v2(roundf(pixel.x), roundf(pixel.y));
    brush.projection = (tr_projection){.x.x = 1, .y.y = 1};
    tr_brush shadow = brush;
    shadow.color = tr_rgba(0, 0, 0, brush.color.a);
    tr_paint_text(&shadow, tr_v2(pixel.x + dot, pixel.y + dot), tr_v2(dot, dot), text);
    tr_paint_text(&brush, pixel, tr_v2(dot, dot), text);
}

void tr_paint_debug_shapes(tr_draw_list *list, const tr_world *w) {
    float dot = tr_max(roundf((float)list->view.height / 480), 1); // in real pixels
    float width = dot / list->view.scale;
    size_t count;
    const tr_debug_shape *shapes = tr_debug_shapes(w, &count);
    for (size_t i = 0; i < count; i++) {
        const tr_debug_shape *shape = &shapes[i];
        tr_brush brush = tr_brush_of(list, &(tr_pen){.color = shape->color}, NULL);
        brush.depth.plane = TR_PLANE_DEBUG;
        tr_vec2 a = tr_v2(shape->a.x, shape->a.y), b = tr_v2(shape->b.x, shape->b.y);
        switch (shape->kind) {
        case TR_DEBUG_LINE: paint_line(&brush, a, b, width); break;
        case TR_DEBUG_BOX: paint_rect(&brush, (tr_rect){a.x - b.x / 2, a.y - b.y / 2, b.x, b.y}, width); break;
        case TR_DEBUG_CIRCLE: paint_circle(&brush, a, b.x, width); break;
        case TR_DEBUG_TEXT: paint_label(brush, a, dot, shape->text); break;
        }
    }
}
