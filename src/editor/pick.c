// Choosing objects in the viewport with a click or a box, and dropping assets into it.
#include "viewport.h"

#include "panels.h"

#include <troupe/unstable/wire.h>

// In points: how near a line must be to be clicked, and a click to the last one to count as a repeat.
static const float NEAR = 4;

// ---- Clicking ----

enum { MOST_CANDIDATES = 64 };

// What a click may mean, the likeliest first.
typedef struct candidates {
    viewport *v;
    tr_vec2 pixel;
    tr_obj at[MOST_CANDIDATES];
    size_t count;
} candidates;

static size_t place_of(const candidates *c, tr_obj obj) {
    size_t place = 0;
    while (place < c->count && !tr_same(c->at[place], obj)) place++;
    return place;
}

// The outermost root of a prefab's instance that lies above `obj` and under `below`, which may be none. Else `obj`.
static tr_obj instance_around(const tr_world *w, tr_obj obj, tr_obj below) {
    tr_obj found = obj;
    for (; tr_alive(w, obj) && !tr_same(obj, below); obj = tr_parent(w, obj))
        if (tr_prefab_of(w, obj).path.hash) found = obj;
    return found;
}

// The instances around it come before the object itself.
static void propose(candidates *c, tr_obj obj) {
    for (tr_obj next = TR_NO_OBJ; !tr_same(next, obj) && c->count < MOST_CANDIDATES;) {
        next = instance_around(c->v->ed->world, obj, next);
        if (place_of(c, next) == c->count) c->at[c->count++] = next;
    }
}

typedef struct wire_search {
    const candidates *c;
    tr_obj nearest;
    float distance;
} wire_search;

// In 3D a solid's lines show through walls, and would take the clicks that are meant for those.
static bool note_wire(void *context, const tr_wire *wire) {
    wire_search *search = context;
    const tr_view *view = &search->c->v->view;
    tr_vec2 ends[2];
    if ((view->lens != TR_LENS_2D && wire->kind != TR_WIRE_TRIGGER) ||
        !view_project_line(view, wire->from, wire->to, ends))
        return true;
    const float distance = view_distance_to_line(search->c->pixel, ends[0], ends[1]);
    if (distance < search->distance) search->nearest = wire->obj, search->distance = distance;
    return true;
}

// For what has nothing but its collider to be clicked on.
static void propose_wire(candidates *c) {
    viewport *v = c->v;
    wire_search search = {c, .distance = NEAR * gui_scale()};
    tr_wires_visit(v->ed->world, &(tr_wire_options){&v->frame, .area = outline_visible_area(v)}, note_wire, &search);
    if (tr_alive(v->ed->world, search.nearest) &&
        !tr_drawn_box_of(v->picker, v->ed->world, &v->frame, &v->view, search.nearest, &(tr_drawn_box){0}))
        propose(c, search.nearest);
}

static void find_candidates(candidates *c) {
    viewport *v = c->v;
    view_icon icons[VIEW_MAX_ICONS];
    for (size_t i = icons_find(v, icons); i-- > 0;)
        if (tr_vec2_distance(icons[i].pixel, c->pixel) <= icons_radius()) propose(c, icons[i].obj);
    if (v->settings.colliders) propose_wire(c);
    size_t count;
    const tr_pick *picks = tr_pick_at(v->picker, v->ed->world, &v->frame, &v->view, c->pixel, &count);
    for (size_t i = 0; i < count; i++) propose(c, picks[i].obj);
}

void pick_click(viewport *v, tr_vec2 pixel) {
    editor *ed = v->ed;
    const bool again = tr_vec2_distance(pixel, v->last_click) <= NEAR * gui_scale();
    v->last_click = pixel;
    if (v->handle < GIZMO_FREE && !again) return; // it was meant as a drag
    candidates c = {v, .pixel = pixel};
    find_candidates(&c);
    if (gui_shift() || gui_ctrl()) {
        if (c.count > 0) editor_set_selected(ed, c.at[0], !editor_is_selected(ed, c.at[0]));
        return;
    }
    const size_t next = again && editor_selection_count(ed) == 1 ? place_of(&c, editor_selected(ed)) + 1 : 0;
    editor_select(ed, c.count == 0 ? TR_NO_OBJ : c.at[next < c.count ? next : 0]);
}

// ---- A box ----

static void take(editor *ed, tr_obj obj) {
    editor_set_selected(ed, instance_around(ed->world, obj, TR_NO_OBJ), !gui_ctrl());
}

void pick_box(viewport *v, tr_rect pixels) {
    editor *ed = v->ed;
    if (!gui_shift() && !gui_ctrl()) editor_select(ed, TR_NO_OBJ);
    size_t count;
    const tr_obj *objs = tr_pick_within(v->picker, ed->world, &v->frame, &v->view, pixels, &count);
    for (size_t i = 0; i < count; i++) take(ed, objs[i]);
    view_icon icons[VIEW_MAX_ICONS];
    count = icons_find(v, icons);
    for (size_t i = 0; i < count; i++)
        if (tr_rect_contains(pixels, icons[i].pixel)) take(ed, icons[i].obj);
}

// ---- Dropping ----

// In 3D it is on what is drawn there, or else on the ground, or else as far off as the camera's pivot.
static tr_vec3 point_under(viewport *v, tr_vec2 pixel) {
    const tr_view *view = &v->view;
    const bool flat = view->lens == TR_LENS_2D;
    size_t count = 0;
    const tr_pick *picks = flat ? NULL : tr_pick_at(v->picker, v->ed->world, &v->frame, view, pixel, &count);
    tr_vec3 point = count > 0 ? picks->point : v->camera.pivot;
    if (count == 0 && !view_plane_point(view, pixel, tr_v3(0, 0, 0), flat ? tr_v3(0, 0, 1) : tr_v3(0, 1, 0), &point))
        view_plane_point(view, pixel, v->camera.pivot, view->eye.z, &point);

    const float step = viewport_step(v, GIZMO_MOVE), grain = view_pixel_size(view, point);
    const float y = flat ? gizmo_snap(point.y, step, grain) : gizmo_snap(point.y, 0, grain / 10);
    return tr_v3(gizmo_snap(point.x, step, grain), y, gizmo_snap(point.z, step, grain));
}

void pick_drop(viewport *v) {
    editor *ed = v->ed;
    const char *asset = gui_drop_target(EDITOR_DRAG_ASSET, &v->dropping);
    if (!asset && !v->dropping) return;
    v->drop_point = point_under(v, gui_mouse());
    if (!asset) return;
    tr_error error;
    const tr_obj made = edit_instantiate(ed->document, asset, panel_home(ed), &v->drop_point, &error);
    if (tr_alive(ed->world, made))
        editor_select(ed, made);
    else
        editor_report(ed, &error);
}
