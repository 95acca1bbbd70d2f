// The TextRenderer component.
#include <troupe/text.h>

// In a component, a colour of no opacity is clear. In a style, it might be taken for the default.
static tr_color literally(tr_color color) {
    return color.a > 0 ? color : tr_rgba(1, 1, 1, 0);
}

static void draw_label(const tr_world *w, tr_obj obj, const tr_text_renderer *self, tr_frame *frame) {
    if (!frame->target) return;
    const tr_affine matrix = tr_draw_matrix(w, frame, obj);
    const tr_text_style style = {
        .font = self->font,
        .size = self->size,
        .width = self->width,
        .line_spacing = self->line_spacing,
        .align = self->align,
        .valign = self->valign,
        .color = literally(self->color),
        .outline = self->outline,
        .outline_color = literally(self->outline_color),
        .shadow = self->shadow,
        .shadow_color = literally(self->shadow_color),
        .matrix = &matrix,
        .layer = self->layer,
        .order = self->order,
        .bold = self->bold,
        .italic = self->italic,
        .pixelated = self->pixelated,
        .verbatim = self->verbatim,
    };
    tr_draw_text(frame, tr_v2(0, 0), tr_string_get(w, &self->text), &style);
}

TR_COMPONENT(tr_text_renderer, .needs = TR_TYPES(tr_transform), .on_render = draw_label);
