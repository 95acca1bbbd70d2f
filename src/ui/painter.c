// The pieces that widgets are drawn from.
#include "ui/painter.h"

static tr_rect snapped(tr_rect box) {
    return (tr_rect){roundf(box.x), roundf(box.y), roundf(box.width), roundf(box.height)};
}

static tr_pen pen_of(const tr_ui_painter *p, tr_color color) {
    return (tr_pen){
        .color = tr_color_fade(color, p->opacity),
        .layer = p->node->canvas->layer,
        .screen = true,
        .matrix = &p->to_screen,
    };
}

void tr_paint_outline(const tr_ui_painter *p, tr_rect box, float radius, float width, tr_color color) {
    tr_pen pen = pen_of(p, color);
    pen.width = width;
    if (pen.color.a > 0 && box.width > 0 && box.height > 0) tr_draw_rounded_rect(p->frame, snapped(box), radius, &pen);
}

void tr_paint_box(const tr_ui_painter *p, tr_rect box, float radius, tr_color color) {
    tr_paint_outline(p, box, radius, 0, color);
}

void tr_paint_shadow(const tr_ui_painter *p, tr_rect box, float radius, float blur, float strength) {
    tr_pen pen = pen_of(p, tr_rgba(0, 0, 0, strength * p->opacity)); // it fades sooner than what casts it
    pen.softness = blur;
    box.y += blur / 4;
    tr_draw_rounded_rect(p->frame, box, radius, &pen);
}

void tr_paint_stroke(const tr_ui_painter *p, const tr_vec2 *points, size_t count, float width, tr_color color) {
    tr_pen pen = pen_of(p, color);
    pen.width = width;
    pen.round = true;
    tr_draw_polyline(p->frame, points, count, &pen);
}

// To a quad, a zero size or tint would mean the default.
void tr_paint_picture(const tr_ui_painter *p, tr_rect box, tr_quad quad) {
    box = snapped(box);
    quad.position = tr_v2(box.x, box.y);
    quad.size = tr_v2(box.width, box.height);
    quad.tint = tr_color_fade(quad.tint, p->opacity);
    quad.matrix = &p->to_screen;
    quad.layer = p->node->canvas->layer;
    quad.screen = true;
    if (box.width > 0 && box.height > 0 && quad.tint.a > 0) tr_draw_quad(p->frame, &quad);
}

bool tr_paint_skin(const tr_ui_painter *p, tr_rect box, const tr_skin *skin, tr_color tint) {
    if (!skin->texture.path.hash) return false;
    tr_paint_picture(p, box,
                     (tr_quad){.texture = skin->texture,
                               .source = skin->source,
                               .tint = tint,
                               .smooth = skin->smooth,
                               .border = skin->border,
                               .border_scale = skin->scale * p->node->scale});
    return true;
}

void tr_paint_words(const tr_ui_painter *p, tr_rect box, const char *text, tr_text_style style) {
    const float across = style.align == TR_TEXT_CENTER ? 0.5f : style.align == TR_TEXT_RIGHT ? 1 : 0;
    const tr_vec3 at = tr_v3(roundf(box.x + across * box.width), roundf(box.y + box.height / 2), 0);
    const tr_affine place = tr_affine_compose(at, tr_quat_identity(), tr_v3(p->node->scale, p->node->scale, 1));
    const tr_affine matrix = tr_affine_mul(p->to_screen, place);
    style.matrix = &matrix;
    style.valign = TR_TEXT_MIDDLE;
    style.layer = p->node->canvas->layer;
    style.color = tr_color_fade(style.color, p->opacity);
    if (*text && style.color.a > 0) tr_draw_text(p->frame, tr_v2(0, 0), text, &style);
}

void tr_paint_within(const tr_ui_painter *p, tr_rect box) {
    box = snapped(box);
    const tr_vec3 corner = tr_affine_point(p->to_screen, tr_v3(box.x, box.y, 0));
    tr_push_scissor(p->frame,
                    (tr_rect){corner.x, corner.y, box.width * p->to_screen.x.x, box.height * p->to_screen.y.y});
}
