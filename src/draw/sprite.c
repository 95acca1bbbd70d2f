// The sprite and parallax components.
#include "draw/brush.h"

#include <troupe/sprite.h>

TR_COMPONENT(tr_parallax);

tr_affine tr_draw_matrix(const tr_world *w, const tr_frame *frame, tr_obj obj) {
    tr_affine matrix = tr_frame_matrix(w, frame, obj);
    const tr_draw_list *list = frame->target;
    if (!list || list->measuring) return matrix;

    const tr_parallax *nearest = NULL;
    tr_vec2 factor = tr_v2(1, 1);
    for (; !tr_same(obj, TR_NO_OBJ); obj = tr_parent(w, obj)) {
        const tr_parallax *parallax = tr_get(w, obj, tr_parallax);
        if (!parallax || !tr_enabled(w, obj, parallax)) continue;
        if (!nearest) nearest = parallax;
        factor = tr_vec2_mul(factor, parallax->factor);
    }
    if (nearest) {
        matrix.position.x += (list->view.center.x - nearest->origin.x) * (1 - factor.x);
        matrix.position.y += (list->view.center.y - nearest->origin.y) * (1 - factor.y);
    }
    return matrix;
}

static void render_sprite(const tr_world *w, tr_obj obj, const tr_sprite *self, tr_frame *frame) {
    if (!frame->target) return;
    const tr_affine matrix = tr_draw_matrix(w, frame, obj);
    const tr_quad quad = {
        .texture = self->texture,
        .source = self->source,
        .size = self->size,
        .pivot = self->pivot,
        .matrix = &matrix,
        .tint = self->tint,
        .layer = self->layer,
        .order = self->order,
        .flip_x = self->flip_x,
        .flip_y = self->flip_y,
        .flip_diagonal = self->flip_diagonal,
        .repeat_x = self->repeat_x,
        .repeat_y = self->repeat_y,
        .smooth = self->smooth,
    };
    tr_paint_quad(frame->target, &quad, self->pixels_per_unit, obj);
}
TR_COMPONENT(tr_sprite, .needs = TR_TYPES(tr_transform), .on_render = render_sprite);
