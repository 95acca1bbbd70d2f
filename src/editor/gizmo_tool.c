// The gizmo in the viewport: which objects it changes, a drag as one edit, and how it looks.
#include "viewport.h"

#include "document.h"

#include <stdio.h>

// In points.
static const float ARM = 90;

// ---- The subjects ----

// One that a selected ancestor carries along would move twice.
static bool is_carried(const editor *ed, tr_obj obj) {
    const tr_world *w = ed->world;
    for (obj = tr_parent(w, obj); tr_alive(w, obj); obj = tr_parent(w, obj))
        if (editor_is_selected(ed, obj) && tr_has(w, obj, tr_transform)) return true;
    return false;
}

void tool_update(viewport *v) {
    if (v->gesture == VIEW_DRAGGING) return;
    const editor *ed = v->ed;
    const size_t count = document_read_only(ed->document) ? 0 : editor_selection_count(ed);
    v->subjects.count = 0;
    for (size_t i = 0; i < count; i++) {
        const tr_obj obj = editor_selection(ed)[i];
        const tr_transform *local = tr_get(ed->world, obj, tr_transform);
        if (local && !is_carried(ed, obj))
            tr_array_push(&v->subjects,
                          (gizmo_subject){obj, tr_world_matrix(ed->world, tr_parent(ed->world, obj)), *local});
    }
    if (v->subjects.count == 0) return;
    v->gizmo = gizmo_around(v->subjects.at, v->subjects.count, v->settings.tool, v->settings.local,
                            v->view.lens == TR_LENS_2D);
    v->gizmo.size = ARM * gui_scale();
}

// ---- Dragging ----

static void write_subjects(const viewport *v, const gizmo_drag *drag) {
    for (const gizmo_subject *s = v->subjects.at; s < v->subjects.at + v->subjects.count; s++) {
        tr_transform *local = tr_mut(v->ed->world, s->obj, tr_transform);
        if (local) *local = drag ? gizmo_apply(drag, s) : s->start;
    }
}

void tool_begin_drag(viewport *v) {
    static const char *const labels[GIZMO_TOOLS] = {"Move", "Rotate", "Scale"};
    v->drag = gizmo_grab(&v->gizmo, &v->view, v->handle, v->press);
    v->grabbed_through = v->view;
    v->dragged_in = v->ed->document;
    document_begin(v->dragged_in, labels[v->gizmo.tool]);
    for (size_t i = 0; i < v->subjects.count; i++) document_touch(v->dragged_in, v->subjects.at[i].obj);
}

// Whether the edit that the drag began is still the one that is open.
static bool is_in_edit(const viewport *v) {
    return v->dragged_in == v->ed->document && document_is_editing(v->dragged_in);
}

void tool_continue_drag(viewport *v) {
    if (!is_in_edit(v)) return;
    gizmo_follow(&v->drag, &v->grabbed_through, gui_mouse(), viewport_step(v, v->gizmo.tool));
    write_subjects(v, &v->drag);
}

void tool_end_drag(viewport *v, bool keep) {
    if (!is_in_edit(v)) return;
    if (keep) {
        document_end(v->dragged_in);
        return;
    }
    if (v->epoch == v->ed->epoch) write_subjects(v, NULL); // a running world has no history to go back by
    document_cancel(v->dragged_in);
}

// ---- Drawing ----

static const tr_color SHADOW = {0, 0, 0, 0.35f}, LIT = {1, 0.87f, 0.3f, 1}, PLAIN = {0.95f, 0.95f, 0.97f, 1};

static void draw_solid(const tr_vec2 *points, size_t count, tr_color color) {
    gui_draw_polyline(points, count, true, SHADOW, 2 * gui_scale());
    gui_draw_convex(points, count, color);
}

// An arrow's head, or a square.
static void draw_tip(gizmo_tool tool, tr_vec2 from, tr_vec2 to, tr_color color) {
    const tr_vec2 way = tr_vec2_scale(tr_vec2_normalize(tr_vec2_sub(to, from)), 5.5f * gui_scale());
    const tr_vec2 side = tr_vec2_perpendicular(way), back = tr_vec2_sub(to, tr_vec2_scale(way, 1.5f));
    const tr_vec2 left = tr_vec2_add(back, side), right = tr_vec2_sub(back, side), length = tr_vec2_scale(way, 2);
    if (tool == GIZMO_MOVE)
        draw_solid((tr_vec2[]){left, right, tr_vec2_add(to, tr_vec2_scale(way, 1.4f))}, 3, color);
    else
        draw_solid((tr_vec2[]){left, right, tr_vec2_add(right, length), tr_vec2_add(left, length)}, 4, color);
}

static void draw_handle(const viewport *v, const gizmo *g, gizmo_handle handle) {
    const gizmo_shape shape = gizmo_shape_of(g, &v->view, handle);
    if (shape.count == 0) return;
    const bool lit = handle == v->handle;
    const tr_color color = lit ? LIT : handle == GIZMO_FREE ? PLAIN : view_axis_color((int)handle % 3);
    const float width = (shape.filled || handle == GIZMO_FREE ? 1.5f : lit ? 3.5f : 2.5f) * gui_scale();
    if (shape.filled) gui_draw_convex(shape.points, shape.count, tr_color_fade(color, lit ? 0.6f : 0.3f));
    gui_draw_polyline(shape.points, shape.count, shape.filled, SHADOW, width + 2 * gui_scale());
    gui_draw_polyline(shape.points, shape.count, shape.filled, color, width);
    if (g->tool != GIZMO_ROTATE && handle <= GIZMO_Z) draw_tip(g->tool, shape.points[0], shape.points[1], color);
}

// The slice that a turn has swept.
static void draw_sweep(const viewport *v) {
    const gizmo_drag *drag = &v->drag;
    const tr_vec3 origin = drag->gizmo.origin;
    tr_vec3 start;
    tr_vec2 points[GIZMO_RING_SIDES + 2];
    if (!view_plane_point(&v->view, drag->press, origin, drag->axis, &start) ||
        !tr_view_project(&v->view, origin, points))
        return;
    const float radius = drag->gizmo.size * view_pixel_size(&v->view, origin), sweep = fmodf(drag->angle, 2 * TR_PI);
    for (int i = 0; i <= GIZMO_RING_SIDES; i++) {
        const tr_quat turn = tr_quat_axis_angle(drag->axis, sweep * (float)i / (float)GIZMO_RING_SIDES);
        const tr_vec3 spoke = tr_quat_rotate(turn, tr_vec3_normalize(tr_vec3_sub(start, origin)));
        if (!tr_view_project(&v->view, view_along(origin, spoke, radius), &points[i + 1])) return;
    }
    gui_draw_convex(points, GIZMO_RING_SIDES + 2, tr_color_fade(LIT, 0.25f)); // a fan from its first point
    gui_draw_polyline((tr_vec2[]){points[1], points[0], points[GIZMO_RING_SIDES + 1]}, 3, false, LIT, gui_scale());
}

// How far the drag has gone, beside the pointer.
static void draw_amount(const gizmo_drag *drag) {
    char text[96];
    const tr_vec3 shift = drag->shift;
    const float *factors = drag->factors;
    if (drag->gizmo.tool == GIZMO_ROTATE)
        snprintf(text, sizeof text, "%.4g°", tr_degrees(drag->angle));
    else if (drag->gizmo.tool == GIZMO_SCALE)
        snprintf(text, sizeof text, "× %.4g", factors[factors[0] != 1 ? 0 : factors[1] != 1 ? 1 : 2]);
    else if (drag->gizmo.flat)
        snprintf(text, sizeof text, "%.4g, %.4g", shift.x, shift.y);
    else
        snprintf(text, sizeof text, "%.4g, %.4g, %.4g", shift.x, shift.y, shift.z);
    const float pad = 4 * gui_scale();
    const tr_vec2 at = tr_vec2_add(gui_mouse(), tr_v2(5 * pad, 5 * pad)), size = gui_text_size(text);
    gui_draw_rect((tr_rect){at.x - pad, at.y - pad / 2, size.x + 2 * pad, size.y + pad}, pad, gui_color(GUI_GAP), 0);
    gui_draw_text(at, gui_color(GUI_TEXT), text);
}

void tool_draw(const viewport *v) {
    if (v->subjects.count == 0) return;
    if (v->gesture != VIEW_DRAGGING) {
        for (int handle = GIZMO_FREE; handle >= GIZMO_X; handle--) draw_handle(v, &v->gizmo, (gizmo_handle)handle);
        return;
    }
    gizmo moved = v->drag.gizmo;
    moved.origin = tr_vec3_add(moved.origin, v->drag.shift);
    if (moved.tool == GIZMO_ROTATE) {
        draw_sweep(v);
    } else if (v->handle <= GIZMO_Z) {
        const tr_vec3 axis = moved.axes[v->handle];
        const float far = 4 * v->area.width * view_pixel_size(&v->view, moved.origin);
        outline_line(v, view_along(moved.origin, axis, -far), view_along(moved.origin, axis, far),
                     tr_color_fade(view_axis_color((int)v->handle), 0.7f), 1);
    }
    draw_handle(v, &moved, v->handle);
    draw_amount(&v->drag);
}
