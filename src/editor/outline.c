// The lines over the viewport's picture that show the selection and the colliders.
#include "viewport.h"

#include <troupe/tilemap.h>
#include <troupe/unstable/wire.h>

// What one frame may spend.
enum { MOST_OUTLINED = 256, MOST_VISITS = 2048, MOST_MEASURED_CELLS = 1 << 14, MOST_WIRES = 30000 };

void outline_line(const viewport *v, tr_vec3 from, tr_vec3 to, tr_color color, float width) {
    tr_vec2 ends[2];
    if (view_project_line(&v->view, from, to, ends)) gui_draw_line(ends[0], ends[1], color, width * gui_scale());
}

// ---- Boxes ----

static tr_vec3 corner_of(const tr_drawn_box *box, int i) {
    const tr_vec3 low = box->bounds.min, high = box->bounds.max;
    return tr_affine_point(box->matrix, tr_v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z));
}

tr_bounds3 outline_join(tr_bounds3 b, const tr_drawn_box *box) {
    for (int i = 0; i < 8; i++) {
        const tr_vec3 at = corner_of(box, i);
        b.min = tr_v3(tr_min(b.min.x, at.x), tr_min(b.min.y, at.y), tr_min(b.min.z, at.z));
        b.max = tr_v3(tr_max(b.max.x, at.x), tr_max(b.max.y, at.y), tr_max(b.max.z, at.z));
    }
    return b;
}

// A large tile layer is not drawn to find out: its corner cells say enough.
static bool own_box_of(viewport *v, tr_obj obj, tr_drawn_box *box) {
    tr_world *w = v->ed->world;
    const tr_tile_layer *tiles = tr_get(w, obj, tr_tile_layer);
    if (!tiles || tiles->cells.count <= MOST_MEASURED_CELLS)
        return tr_drawn_box_of(v->picker, w, &v->frame, &v->view, obj, box);
    const tr_vec3 origin = tr_world_position(w, obj);
    *box = (tr_drawn_box){.matrix = tr_frame_matrix(w, &v->frame, obj)};
    for (int i = 0; i < 4; i++) {
        const tr_vec2 cell = tr_tile_center(w, obj, i & 1 ? tiles->columns - 1 : 0, i & 2 ? tiles->rows - 1 : 0);
        box->bounds.max.x = tr_max(box->bounds.max.x, cell.x - origin.x + tiles->cell_size.x / 2);
        box->bounds.max.y = tr_max(box->bounds.max.y, cell.y - origin.y + tiles->cell_size.y / 2);
    }
    return true;
}

bool outline_box_of(viewport *v, tr_obj obj, tr_drawn_box *box) {
    const tr_world *w = v->ed->world;
    tr_drawn_box all = {tr_frame_matrix(w, &v->frame, obj),
                        {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    bool found = own_box_of(v, obj, &all);
    tr_affine into;
    tr_obj next = tr_affine_invert(all.matrix, &into) ? tr_next_within(w, obj, obj) : TR_NO_OBJ;
    for (; v->visits_left > 0 && tr_alive(w, next); v->visits_left--, next = tr_next_within(w, next, obj)) {
        tr_drawn_box part;
        if (!own_box_of(v, next, &part)) continue;
        part.matrix = tr_affine_mul(into, part.matrix);
        all.bounds = outline_join(all.bounds, &part);
        found = true;
    }
    if (found) *box = all;
    return found;
}

static void draw_box(const viewport *v, const tr_drawn_box *box, tr_color color, float width) {
    const int corners = box->bounds.min.z == box->bounds.max.z ? 4 : 8;
    for (int i = 0; i < corners; i++)
        for (int axis = 1; axis < corners; axis *= 2)
            if (!(i & axis)) outline_line(v, corner_of(box, i), corner_of(box, i | axis), color, width);
}

void outline_selection(viewport *v) {
    const size_t count = editor_selection_count(v->ed);
    v->visits_left = MOST_VISITS;
    for (size_t i = count > MOST_OUTLINED ? count - MOST_OUTLINED : 0; i < count; i++) {
        const tr_obj obj = editor_selection(v->ed)[i];
        tr_drawn_box box;
        outline_reach(v, obj);
        if (!outline_box_of(v, obj, &box)) continue;
        draw_box(v, &box, tr_rgba(0, 0, 0, 0.3f), 3.5f);
        draw_box(v, &box, VIEW_SELECTED, 1.5f);
    }
}

// ---- Colliders ----

tr_rect outline_visible_area(const viewport *v) {
    const tr_view *view = &v->view;
    if (view->lens != TR_LENS_2D) return (tr_rect){0};
    const float c = fabsf(view->right.x) / view->scale, s = fabsf(view->right.y) / view->scale;
    const float width = c * (float)view->width + s * (float)view->height;
    const float height = s * (float)view->width + c * (float)view->height;
    return (tr_rect){view->center.x - width / 2, view->center.y - height / 2, width, height};
}

typedef struct wire_pen {
    const viewport *v;
    int left;
} wire_pen;

static bool draw_wire(void *context, const tr_wire *wire) {
    static const tr_color colors[] = {
        [TR_WIRE_SOLID] = {0.35f, 1, 0.5f, 1}, [TR_WIRE_PLATFORM] = {0.75f, 0.6f, 1, 1},
        [TR_WIRE_BODY] = {0.3f, 0.9f, 1, 1},   [TR_WIRE_TRIGGER] = {1, 0.92f, 0.35f, 1},
        [TR_WIRE_JOINT] = {1, 0.4f, 0.75f, 1},
    };
    wire_pen *pen = context;
    const bool flat = pen->v->view.lens == TR_LENS_2D;
    if (flat) outline_line(pen->v, wire->from, wire->to, tr_rgba(0, 0, 0, 0.55f), 3.5f); // for bright art
    outline_line(pen->v, wire->from, wire->to, tr_color_fade(colors[wire->kind], flat ? 1 : 0.75f), flat ? 1.5f : 1);
    return --pen->left > 0;
}

// Pays for a look at the object and all its descendants, if that can be afforded.
static bool can_visit(viewport *v, tr_obj root) {
    for (tr_obj obj = root; tr_alive(v->ed->world, obj); obj = tr_next_within(v->ed->world, obj, root))
        if (v->visits_left-- <= 0) return false;
    return true;
}

void outline_colliders(viewport *v) {
    wire_pen pen = {v, MOST_WIRES};
    tr_wire_options options = {&v->frame, .area = outline_visible_area(v)};
    if (v->settings.colliders) {
        tr_wires_visit(v->ed->world, &options, draw_wire, &pen);
        return;
    }
    v->visits_left = MOST_VISITS;
    for (size_t i = editor_selection_count(v->ed); i-- > 0;) {
        options.root = editor_selection(v->ed)[i];
        if (!can_visit(v, options.root) || !tr_wires_visit(v->ed->world, &options, draw_wire, &pen)) return;
    }
}
