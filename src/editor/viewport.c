// The viewport's panel: one frame of it, and what a press of the mouse turns into.
#include "viewport.h"

#include "document.h"

viewport *viewport_of(editor *ed) {
    if (ed->viewport) return ed->viewport;
    viewport *v = ed->viewport = editor_alloc(sizeof *v);
    *v = (viewport){
        .settings = {.steps = {1, 15, 0.1f}, .grid = true, .icons = true},
        .camera = view_camera_default(TR_LENS_2D),
        .picker = tr_picker_create(),
        .handle = GIZMO_NONE,
    };
    return v;
}

void viewport_free(viewport *v) {
    if (!v) return;
    tr_picker_destroy(v->picker);
    tr_array_free(&v->subjects);
    free(v);
}

// A scene keeps its camera through playing and reloading.
static void follow_document(viewport *v) {
    const editor *ed = v->ed;
    if (v->epoch != ed->epoch && v->gesture == VIEW_DRAGGING) {
        tool_end_drag(v, false);
        v->gesture = VIEW_IDLE;
    }
    v->epoch = ed->epoch;
    const char *path = document_path(ed->document);
    const tr_name scene = tr_intern(path ? path : "no file");
    if (tr_name_same(scene, v->scene) || (ed->mode == EDITOR_PLAYING && v->scene.hash)) return;
    v->scene = scene;
    navigate_to_scene(v);
}

// ---- Gestures ----

static tr_rect dragged_box(const viewport *v) {
    const tr_vec2 a = v->press, b = gui_mouse();
    return (tr_rect){tr_min(a.x, b.x), tr_min(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

static view_gesture gesture_for(const viewport *v, int button) {
    const bool flat = v->view.lens == TR_LENS_2D;
    if (button == GUI_MIDDLE || (button == GUI_LEFT && gui_key_down("Space"))) return VIEW_PANNING;
    if (button == GUI_LEFT && !gui_alt()) return VIEW_PRESSED;
    if (flat) return VIEW_PANNING;
    return button == GUI_RIGHT && v->view.lens == TR_LENS_PERSPECTIVE ? VIEW_FLYING : VIEW_ORBITING;
}

static void await_press(viewport *v, bool hovered) {
    v->handle = hovered && v->subjects.count > 0 ? gizmo_handle_at(&v->gizmo, &v->view, gui_mouse()) : GIZMO_NONE;
    for (int button = GUI_LEFT; hovered && button <= GUI_MIDDLE; button++) {
        if (!gui_mouse_pressed(button)) continue;
        v->gesture = gesture_for(v, button);
        v->button = button;
        v->press = gui_mouse();
        gui_focus_panel();
    }
}

static void finish_gesture(viewport *v, bool keep) {
    if (v->gesture == VIEW_DRAGGING) tool_end_drag(v, keep);
    if (v->gesture == VIEW_PRESSED && keep) pick_click(v, v->press);
    if (v->gesture == VIEW_BOXING && keep) pick_box(v, dragged_box(v));
    v->gesture = VIEW_IDLE;
}

static void continue_gesture(viewport *v) {
    if (v->gesture == VIEW_PRESSED && gui_mouse_dragged(GUI_LEFT)) {
        v->gesture = v->handle != GIZMO_NONE && v->subjects.count > 0 ? VIEW_DRAGGING : VIEW_BOXING;
        if (v->gesture == VIEW_DRAGGING) tool_begin_drag(v);
    }
    if (v->gesture == VIEW_DRAGGING && (gui_mouse_down(GUI_LEFT) || gui_mouse_released(GUI_LEFT)))
        tool_continue_drag(v);
    if (v->gesture >= VIEW_PANNING) navigate_follow_mouse(v);
    if (gui_key_down("Escape"))
        finish_gesture(v, false);
    else if (!gui_mouse_down(v->button))
        finish_gesture(v, true);
}

static void take_input(viewport *v) {
    gui_set_cursor(tr_v2(v->area.x, v->area.y));
    gui_area("##view", tr_v2(v->area.width, v->area.height));
    const bool hovered = gui_item_hovered();
    pick_drop(v);
    if (v->gesture == VIEW_IDLE) {
        controls_keys(v);
        await_press(v, hovered);
    } else {
        continue_gesture(v);
    }
    if (hovered && (v->gesture == VIEW_IDLE || v->gesture >= VIEW_PANNING)) navigate_follow_wheel(v);
}

// ---- The panel ----

static void draw_overlay(viewport *v) {
    gui_push_clip(tr_view_area(&v->view));
    if (v->settings.grid && v->view.lens == TR_LENS_2D) grid_draw_flat(v);
    outline_colliders(v);
    outline_selection(v);
    icons_draw(v);
    gui_pop_clip();

    gui_push_clip(v->area);
    tool_draw(v);
    if (v->gesture == VIEW_BOXING) {
        gui_draw_rect(dragged_box(v), 0, tr_color_fade(gui_color(GUI_ACCENT), 0.15f), 0);
        gui_draw_rect(dragged_box(v), 0, gui_color(GUI_ACCENT), gui_scale());
    }
    tr_vec2 mark;
    if (v->dropping && tr_view_project(&v->view, v->drop_point, &mark))
        gui_draw_circle(mark, 7 * gui_scale(), gui_color(GUI_ACCENT), 2 * gui_scale());
    if (v->view.lens != TR_LENS_2D) controls_compass(v);
    gui_pop_clip();
}

void viewport_panel(editor *ed) {
    viewport *v = viewport_of(ed);
    v->ed = ed;
    v->frame = (tr_frame){.alpha = editor_alpha(ed)};
    const tr_vec2 corner = gui_cursor(), room = gui_room();
    const float bar = controls_toolbar(v, (tr_rect){corner.x, corner.y, room.x, room.y});
    v->area =
        (tr_rect){floorf(corner.x), floorf(corner.y + bar), tr_max(ceilf(room.x), 1), tr_max(ceilf(room.y - bar), 1)};

    document_preview(ed->document, false); // so that a sprite is picked and outlined as it is drawn
    follow_document(v);
    navigate_update_view(v);
    tool_update(v);
    take_input(v);

    // The input may have moved the camera, and changed the world or the selection.
    navigate_update_view(v);
    tool_update(v);
    document_preview(ed->document, false);
    draw_overlay(v);
    document_end_preview(ed->document);
    editor_show_view(ed, &v->view, v->settings.grid && v->view.lens != TR_LENS_2D ? grid_paint_floor : NULL, v);
}
