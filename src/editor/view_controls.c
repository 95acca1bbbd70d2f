// The viewport's buttons and keys, and the compass in its corner.
#include "viewport.h"

static const struct {
    const char *name, *key, *step, *format;
    float least, greatest, speed;
} tools[GIZMO_TOOLS] = {
    {"Move", "W", "Move step", "%g", 0.0001f, 10000, 0.01f},
    {"Rotate", "E", "Rotate step", "%g°", 0.1f, 180, 0.25f},
    {"Scale", "R", "Scale step", "%g", 0.001f, 10, 0.005f},
};

// ---- The toolbar ----

// Its buttons go on in another row where the panel is narrow.
typedef struct toolbar {
    tr_rect panel;
    float margin, height;
    float next; // where a button would start
} toolbar;

static void add_row(toolbar *bar) {
    const float height = gui_row_height() + (bar->height > 0 ? bar->margin : 2 * bar->margin);
    gui_draw_rect((tr_rect){bar->panel.x, bar->panel.y + bar->height, bar->panel.width, height}, 0,
                  gui_color(GUI_PANEL), 0);
    bar->height += height;
    bar->next = bar->panel.x + bar->margin;
}

static void make_room(toolbar *bar, float width) {
    if (bar->next + width > bar->panel.x + bar->panel.width) add_row(bar);
    gui_set_cursor(tr_v2(bar->next, bar->panel.y + bar->height - bar->margin - gui_row_height()));
}

// Gives whether it was pressed.
static bool button(toolbar *bar, const char *label, bool on, const char *tip) {
    make_room(bar, gui_text_size(label).x + gui_em());
    const bool pressed = gui_toggle(label, on);
    bar->next += gui_item_rect().width + gui_spacing();
    gui_tooltip("%s", tip);
    return pressed;
}

static void flag_button(toolbar *bar, const char *label, bool *flag, const char *tip) {
    if (button(bar, label, *flag, tip)) *flag = !*flag;
}

static void gap(toolbar *bar) {
    bar->next += 1.5f * gui_spacing();
}

static void set_lens(viewport *v, tr_lens lens) {
    navigate_take_over(v);
    v->camera.lens = lens;
}

static void more_settings(viewport *v) {
    view_settings *s = &v->settings;
    if (gui_icon_button("View settings", GUI_ICON_MORE, false)) gui_open_popup("View settings");
    if (!gui_begin_popup("View settings")) return;
    gui_checkbox("Grid", &s->grid);
    gui_checkbox("Icons", &s->icons);
    bool orthographic = v->view.lens == TR_LENS_ORTHOGRAPHIC;
    if (gui_checkbox("Orthographic 3D", &orthographic))
        set_lens(v, orthographic ? TR_LENS_ORTHOGRAPHIC : TR_LENS_PERSPECTIVE);
    gui_heading("Snapping");
    for (int i = 0; i < GIZMO_TOOLS; i++) {
        gui_next_width(5 * gui_em());
        gui_drag(tools[i].step, GUI_F32, &s->steps[i], tools[i].speed, &tools[i].least, &tools[i].greatest,
                 tools[i].format);
    }
    gui_end_popup();
}

float controls_toolbar(viewport *v, tr_rect panel) {
    view_settings *s = &v->settings;
    toolbar bar = {.panel = panel, .margin = roundf(4 * gui_scale())};
    add_row(&bar);
    for (gizmo_tool tool = GIZMO_MOVE; tool < GIZMO_TOOLS; tool++)
        if (button(&bar, tools[tool].name, s->tool == tool, tools[tool].key)) s->tool = tool;
    gap(&bar);
    flag_button(&bar, "Local", &s->local, "Move and rotate along the object's own axes (X)");
    flag_button(&bar, "Snap", &s->snapping, "Go by whole steps. Hold Ctrl for the opposite");
    gap(&bar);
    const bool flat = v->view.lens == TR_LENS_2D;
    if (button(&bar, "2D", flat, "Drag with the right or the middle button to pan")) set_lens(v, TR_LENS_2D);
    if (button(&bar, "3D", !flat, "Alt and drag to orbit. Hold the right button to look, and to fly with W A S D Q E"))
        set_lens(v, TR_LENS_PERSPECTIVE);
    flag_button(&bar, "Camera", &s->game_camera, "Look through the game's own camera");
    gap(&bar);
    flag_button(&bar, "Colliders", &s->colliders, "Show all colliders, and not only those of the selection");
    make_room(&bar, gui_row_height());
    more_settings(v);
    return bar.height;
}

void controls_keys(viewport *v) {
    // While a game runs, its keys are taken only with the pointer or the focus here.
    if (v->ed->mode != EDITOR_EDITING && !gui_panel_hovered() && !gui_panel_focused()) return;
    for (gizmo_tool tool = GIZMO_MOVE; tool < GIZMO_TOOLS; tool++)
        if (gui_shortcut(tools[tool].key)) v->settings.tool = tool;
    if (gui_shortcut("X")) v->settings.local = !v->settings.local;
    if (gui_shortcut("F")) navigate_frame(v);
}

// ---- The compass ----

// One end of an axis.
typedef struct pole {
    int axis;
    bool positive;
    tr_vec3 seen; // in the eye's space
} pole;

static void look_from(viewport *v, pole p) {
    navigate_take_over(v);
    const float quarter = p.positive ? TR_PI / 2 : -TR_PI / 2;
    v->camera.pitch = p.axis == 1 ? -quarter : 0;
    v->camera.yaw = p.axis == 0 ? quarter : p.axis == 2 && !p.positive ? TR_PI : 0;
}

// The furthest first.
static void find_poles(const tr_affine *eye, pole poles[6]) {
    const tr_vec3 axes[] = {
        {eye->x.x, eye->y.x, eye->z.x}, {eye->x.y, eye->y.y, eye->z.y}, {eye->x.z, eye->y.z, eye->z.z}};
    for (int i = 0; i < 6; i++) {
        const pole next = {i / 2, i % 2, tr_vec3_scale(axes[i / 2], i % 2 ? 1 : -1)};
        int place = i;
        for (; place > 0 && poles[place - 1].seen.z > next.seen.z; place--) poles[place] = poles[place - 1];
        poles[place] = next;
    }
}

void controls_compass(viewport *v) {
    static const char *const names[3][2] = {{"##-X", "##X"}, {"##-Y", "##Y"}, {"##-Z", "##Z"}};
    const float arm = 30 * gui_scale(), radius = 9 * gui_scale(), reach = arm + radius + 2 * gui_scale();
    const tr_vec2 center = tr_v2(v->area.x + v->area.width - reach - radius, v->area.y + reach + radius);
    gui_draw_circle(center, reach, tr_color_fade(gui_color(GUI_GAP), 0.45f), 0);
    pole poles[6];
    find_poles(&v->view.eye, poles);
    for (const pole *p = poles; p < poles + 6; p++) {
        const tr_vec2 at = tr_v2(center.x + p->seen.x * arm, center.y - p->seen.y * arm);
        const char *name = names[p->axis][p->positive];
        gui_set_cursor(tr_v2(at.x - radius, at.y - radius));
        if (gui_area(name, tr_v2(2 * radius, 2 * radius))) look_from(v, *p);
        const tr_color color = gui_item_hovered() ? gui_color(GUI_TEXT) : view_axis_color(p->axis);
        if (!p->positive) {
            gui_draw_circle(at, 0.7f * radius, tr_color_fade(color, 0.55f), 0);
            continue;
        }
        gui_draw_line(center, at, color, 2 * gui_scale());
        gui_draw_circle(at, radius, color, 0);
        gui_draw_text(tr_vec2_sub(at, tr_vec2_scale(gui_text_size(name + 2), 0.5f)), gui_color(GUI_GAP), name + 2);
    }
}
