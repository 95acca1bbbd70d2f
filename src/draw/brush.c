// Projecting quads to pixels, culling them, and adding them to a list.
#include "draw/brush.h"

static tr_projection world_projection(const tr_view *view) {
    double c = (double)view->right.x * view->scale, s = (double)view->right.y * view->scale;
    return (tr_projection){
        .x = {c, s},
        .y = {s, -c},
        .origin = {view->width / 2.0 - c * view->center.x - s * view->center.y,
                   view->height / 2.0 - s * view->center.x + c * view->center.y},
    };
}

tr_projection tr_projection_of(const tr_view *view, bool screen, const tr_affine *m) {
    tr_projection p =
        screen ? (tr_projection){.x.x = view->screen_scale, .y.y = view->screen_scale} : world_projection(view);
    if (!m) return p;
    return (tr_projection){
        .x = {p.x.x * m->x.x + p.y.x * m->x.y, p.x.y * m->x.x + p.y.y * m->x.y},
        .y = {p.x.x * m->y.x + p.y.x * m->y.y, p.x.y * m->y.x + p.y.y * m->y.y},
        .origin = {p.origin.x + p.x.x * m->position.x + p.y.x * m->position.y,
                   p.origin.y + p.x.y * m->position.x + p.y.y * m->position.y},
    };
}

tr_rect tr_unproject(const tr_projection *p, tr_rect pixels) {
    double determinant = p->x.x * p->y.y - p->y.x * p->x.y;
    double x = pixels.x + pixels.width / 2.0 - p->origin.x, y = pixels.y + pixels.height / 2.0 - p->origin.y;
    double width = (fabs(p->y.y) * pixels.width + fabs(p->y.x) * pixels.height) / fabs(determinant);
    double height = (fabs(p->x.y) * pixels.width + fabs(p->x.x) * pixels.height) / fabs(determinant);
    tr_rect rect = {(float)((p->y.y * x - p->y.x * y) / determinant - width / 2),
                    (float)((p->x.x * y - p->x.y * x) / determinant - height / 2), (float)width, (float)height};
    return isfinite(rect.x + rect.y + rect.width + rect.height) ? rect : (tr_rect){0};
}

tr_brush tr_brush_of(tr_draw_list *list, const tr_pen *pen, const tr_affine *matrix) {
    float order = isnan(pen->order) ? 0 : pen->order;
    return (tr_brush){
        .list = list,
        .projection = tr_projection_of(&list->view, pen->screen, matrix),
        .depth = {pen->screen ? TR_PLANE_SCREEN : TR_PLANE_WORLD, pen->layer, order, UINT32_MAX, UINT32_MAX},
        .color = tr_premultiply(pen->color),
    };
}

static bool touches(const tr_vec2 c[4], tr_rect clip) {
    float left = tr_min(tr_min(c[0].x, c[1].x), tr_min(c[2].x, c[3].x));
    float right = tr_max(tr_max(c[0].x, c[1].x), tr_max(c[2].x, c[3].x));
    float top = tr_min(tr_min(c[0].y, c[1].y), tr_min(c[2].y, c[3].y));
    float bottom = tr_max(tr_max(c[0].y, c[1].y), tr_max(c[2].y, c[3].y));
    return right > clip.x && left < clip.x + clip.width && bottom > clip.y && top < clip.y + clip.height &&
           isfinite(c[0].x + c[0].y + c[1].x + c[1].y + c[2].x + c[2].y + c[3].x + c[3].y);
}

// Halves are common, and a rounding error must not send one corner up and another down: so the tie lies elsewhere.
static void snap(tr_list_quad *quad) {
    for (int i = 0; i < 4; i++) {
        quad->corners[i] = tr_v2(floorf(quad->corners[i].x + 0.51f), floorf(quad->corners[i].y + 0.51f));
    }
}

static bool continues(const tr_list_entry *entry, const tr_brush *brush) {
    return entry->run.image == brush->image && entry->run.smooth == brush->smooth &&
           tr_depth_compare(&entry->depth, &brush->depth) == 0;
}

void tr_brush_quad(const tr_brush *brush, const tr_vec2 corners[4], tr_rect source) {
    tr_draw_list *list = brush->list;
    tr_vec2 inset = tr_v2(tr_min(source.width, 1) / 2, tr_min(source.height, 1) / 2); // to the outer pixels' centres
    tr_list_quad quad = {
        .source = source,
        .least = {source.x + inset.x, source.y + inset.y},
        .greatest = {source.x + source.width - inset.x, source.y + source.height - inset.y},
        .color = brush->color,
    };
    for (int i = 0; i < 4; i++) quad.corners[i] = tr_project(&brush->projection, corners[i]);
    if (!(quad.color.a > 0) || !touches(quad.corners, list->clip)) return;
    if (list->drawn.count == TR_LIST_MAX_QUADS) {
        list->overflowed = true;
        return;
    }
    if (list->view.pixel_art && brush->image && !brush->smooth && tr_is_upright(&quad)) snap(&quad);

    if (list->entries.count == 0 || !continues(&list->entries.at[list->entries.count - 1], brush)) {
        tr_list_run run = {.image = brush->image, .first = (uint32_t)list->drawn.count, .smooth = brush->smooth};
        tr_array_push(&list->entries, (tr_list_entry){brush->depth, run});
    }
    list->entries.at[list->entries.count - 1].run.count++;
    tr_array_push(&list->drawn, quad);
}
