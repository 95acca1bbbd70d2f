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
    return m ? tr_projection_after(&p, m) : p;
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
        .depth = {pen->screen ? TR_PLANE_SCREEN : TR_PLANE_WORLD, pen->layer, order, TR_NO_BATCH},
        .color = tr_premultiply(pen->color),
    };
}

// Two numbers at once, an x and a y; and two such points.
typedef double pair __attribute__((vector_size(16)));
typedef float four __attribute__((vector_size(16)));
typedef float two __attribute__((vector_size(8)));
typedef int32_t four_flags __attribute__((vector_size(16)));

typedef struct outline {
    four top, bottom;
} outline;

// As tr_project on each.
static inline outline project(const tr_projection *p, const pair xs[4], const pair ys[4]) {
    const pair x = {p->x.x, p->x.y}, y = {p->y.x, p->y.y}, origin = {p->origin.x, p->origin.y};
    two c[4];
    for (int i = 0; i < 4; i++) c[i] = __builtin_convertvector(origin + x * xs[i] + y * ys[i], two);
    return (outline){__builtin_shufflevector(c[0], c[1], 0, 1, 2, 3), __builtin_shufflevector(c[2], c[3], 0, 1, 2, 3)};
}

// Whether the box around it reaches between `low` and `high`, and it is finite.
static inline bool touches(outline o, four low, four high) {
    const four_flags above = (o.top > low) | (o.bottom > low), below = (o.top < high) | (o.bottom < high);
    const four_flags reaches =
        __builtin_shufflevector(above, below, 0, 1, 4, 5) | __builtin_shufflevector(above, below, 2, 3, 6, 7);
    const four_flags all = reaches & ((o.top + o.bottom) * 0 == 0);
    uint64_t halves[2];
    memcpy(halves, &all, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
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

// What the quads of one call share. It is all that the loop over a crowd reads, and so can stay in registers.
typedef struct stencil {
    pair xs[4], ys[4];
    four low, high;
    tr_rect source;
    tr_vec2 least, greatest;
    bool snaps;
} stencil;

static inline stencil stencil_of(const tr_brush *brush, const tr_vec2 corners[4], tr_rect source) {
    const tr_rect clip = brush->list->clip;
    tr_vec2 inset = tr_v2(tr_min(source.width, 1) / 2, tr_min(source.height, 1) / 2); // to the outer pixels' centres
    stencil s;
    for (int i = 0; i < 4; i++) {
        s.xs[i] = (pair){corners[i].x, corners[i].x};
        s.ys[i] = (pair){corners[i].y, corners[i].y};
    }
    s.low = (four){clip.x, clip.y, clip.x, clip.y};
    s.high = s.low + (four){clip.width, clip.height, clip.width, clip.height};
    s.source = source;
    s.least = tr_v2(source.x + inset.x, source.y + inset.y);
    s.greatest = tr_v2(source.x + source.width - inset.x, source.y + source.height - inset.y);
    s.snaps = brush->list->view.pixel_art && brush->image && !brush->smooth;
    return s;
}

static inline void stamp(const stencil *s, outline o, tr_color color, tr_list_quad *quad) {
    memcpy(&quad->corners[0], &o.top, sizeof o.top);
    memcpy(&quad->corners[2], &o.bottom, sizeof o.bottom);
    quad->source = s->source;
    quad->least = s->least;
    quad->greatest = s->greatest;
    quad->color = color;
    if (s->snaps && tr_is_upright(quad)) snap(quad);
}

// Makes room past the list's end, where quads are written before keep takes them in.
static void make_room(tr_draw_list *list, size_t count) {
    tr_array_reserve(&list->quads, list->quads.count + count);
    tr_array_reserve(&list->owners, list->quads.capacity);
}

static void keep(const tr_brush *brush, size_t count) {
    tr_draw_list *list = brush->list;
    if (count > TR_LIST_MAX_QUADS - list->quads.count) {
        count = TR_LIST_MAX_QUADS - list->quads.count;
        list->overflowed = true;
    }
    if (count == 0) return;
    if (list->entries.count == 0 || !continues(&list->entries.at[list->entries.count - 1], brush)) {
        tr_list_run run = {.image = brush->image, .first = (uint32_t)list->quads.count, .smooth = brush->smooth};
        tr_array_push(&list->entries, (tr_list_entry){brush->depth, run});
    }
    list->entries.at[list->entries.count - 1].run.count += (uint32_t)count;
    list->owners.count = list->quads.count += count;
}

void tr_brush_quad(const tr_brush *brush, const tr_vec2 corners[4], tr_rect source) {
    tr_draw_list *list = brush->list;
    const stencil s = stencil_of(brush, corners, source);
    const outline o = project(&brush->projection, s.xs, s.ys);
    if (!(brush->color.a > 0) || !touches(o, s.low, s.high)) return;
    make_room(list, 1);
    stamp(&s, o, brush->color, &list->quads.at[list->quads.count]);
    list->owners.at[list->quads.count] = brush->owner;
    keep(brush, 1);
}

void tr_brush_crowd(const tr_brush *brush, const tr_vec2 corners[4], tr_rect source, const tr_crowd *crowd) {
    tr_draw_list *list = brush->list;
    make_room(list, crowd->count);
    tr_list_quad *quads = list->quads.at + list->quads.count;
    uint32_t *owners = list->owners.at + list->quads.count;
    const stencil s = stencil_of(brush, corners, source);
    const tr_projection view = brush->projection;
    const tr_crowd c = *crowd;
    outline outlines[TR_MAX_SLICE]; // the rounds of two short loops overlap, where one long one's do not
    for (size_t i = 0; i < c.count; i++) {
        tr_prefetch(&c.sprites[i], TR_MAX_SLICE * sizeof *c.sprites); // the next slice most likely follows this one
        const tr_projection projection = tr_projection_after(&view, &c.matrices[i]);
        outlines[i] = project(&projection, s.xs, s.ys);
    }
    size_t shown = 0;
    for (size_t i = 0; i < c.count; i++) {
        tr_prefetch(&c.sprites[i], TR_MAX_SLICE * sizeof *c.sprites + TR_CACHE_LINE);
        const outline o = outlines[i];
        if (!touches(o, s.low, s.high) || !(c.sprites[i].tint.a > 0)) continue;
        stamp(&s, o, tr_premultiply(c.sprites[i].tint), &quads[shown]);
        owners[shown++] = c.objs[i].index;
    }
    keep(brush, shown);
}
