// The viewport's state, and the parts that its panel is made of.
#ifndef TROUPE_EDITOR_VIEWPORT_H
#define TROUPE_EDITOR_VIEWPORT_H

#include "alloc.h"
#include "editor.h"
#include "gizmo.h"
#include "gui.h"

#include <troupe/unstable/pick.h>

/// What the mouse is doing, from a press to its release.
typedef enum view_gesture {
    VIEW_IDLE,
    VIEW_PRESSED, ///< Too short a way yet to be more than a click.
    VIEW_BOXING,
    VIEW_DRAGGING, ///< A handle. The document has an edit open.
    VIEW_PANNING,
    VIEW_ORBITING,
    VIEW_FLYING,
} view_gesture;

typedef struct view_settings {
    gizmo_tool tool;
    bool local, snapping;
    float steps[GIZMO_TOOLS];
    bool grid, colliders, icons;
    bool game_camera;
} view_settings;

typedef struct viewport {
    view_settings settings;
    view_camera camera;
    tr_name scene; ///< The file that the camera was set up for.
    uint64_t epoch;
    tr_picker *picker;

    editor *ed; ///< These are set anew in each frame.
    tr_rect area;
    tr_frame frame;
    tr_view view;
    int visits_left; ///< How many more objects the outlines may look at, so that no selection makes the editor crawl.

    view_gesture gesture;
    int button;
    tr_vec2 press;
    tr_vec2 last_click;
    bool dropping; ///< An asset is held over the view, and would go to `drop_point`.
    tr_vec3 drop_point;

    TR_ARRAY(gizmo_subject) subjects; ///< The selected objects that the gizmo changes, as they were before any drag.
    gizmo gizmo;
    gizmo_handle handle; ///< Under the pointer, or held.
    gizmo_drag drag;
    tr_view grabbed_through; ///< The view at the press. The game's camera may be among what is moved.
    struct document *dragged_in;
} viewport;

static const tr_color VIEW_SELECTED = {1, 0.62f, 0.15f, 1};

/// The editor's, which is made on first use.
viewport *viewport_of(editor *ed);

/// The step that the tool snaps by now, or zero.
static inline float viewport_step(const viewport *v, gizmo_tool tool) {
    return v->settings.snapping != gui_ctrl() ? v->settings.steps[tool] : 0;
}

static inline tr_color view_axis_color(int axis) {
    return gui_color((gui_tone)(GUI_AXIS_X + axis));
}

// ---- view_navigate.c ----

/// Sets the camera up for the world: in 2D or 3D, and as the game would show it.
void navigate_to_scene(viewport *v);

/// Makes this frame's view from the editor's camera or the game's.
void navigate_update_view(viewport *v);

/// Before the editor's camera is moved: takes over from the game's, if that is shown.
void navigate_take_over(viewport *v);

/// Shows the selection, or with none the whole scene.
void navigate_frame(viewport *v);

/// One frame of panning, orbiting or flying; and of the wheel.
void navigate_follow_mouse(viewport *v);
void navigate_follow_wheel(viewport *v);

// ---- view_controls.c ----

/// The row of buttons, at the top of `panel`. Gives its height.
float controls_toolbar(viewport *v, tr_rect panel);
void controls_keys(viewport *v);

/// The axes in the corner of a 3D view, which can be clicked to look along them.
void controls_compass(viewport *v);

// ---- pick.c ----

void pick_click(viewport *v, tr_vec2 pixel);
void pick_box(viewport *v, tr_rect pixels);

/// Takes an asset that is dropped on the last item.
void pick_drop(viewport *v);

// ---- gizmo_tool.c ----

/// Unless a handle is being dragged, gathers the subjects and places the gizmo.
void tool_update(viewport *v);
void tool_begin_drag(viewport *v);
void tool_continue_drag(viewport *v);
void tool_end_drag(viewport *v, bool keep);
void tool_draw(const viewport *v);

// ---- outline.c ----

/// Finds the box around all that an object and its descendants draw, along its own axes. False if they draw nothing.
/// It takes in as many descendants as `visits_left` allows.
bool outline_box_of(viewport *v, tr_obj obj, tr_drawn_box *box);

/// The box along the world's axes that holds both.
tr_bounds3 outline_join(tr_bounds3 bounds, const tr_drawn_box *box);

/// Draws a line of the world over the picture. The width is in points.
void outline_line(const viewport *v, tr_vec3 from, tr_vec3 to, tr_color color, float width);

/// The part of the xy plane that a 2D view shows. Empty in 3D.
tr_rect outline_visible_area(const viewport *v);

void outline_colliders(viewport *v);
void outline_selection(viewport *v);

// ---- outline_reach.c ----

/// What an object's camera sees, and how far its lights and sounds reach.
void outline_reach(const viewport *v, tr_obj obj);

// ---- view_icons.c ----

typedef struct view_icon {
    tr_obj obj;
    tr_vec2 pixel;
    void (*draw)(tr_vec2 center, float radius, tr_color color);
} view_icon;

enum { VIEW_MAX_ICONS = 256 };

/// Those in view of the objects that have nothing else to be seen by. Later ones cover earlier ones.
size_t icons_find(const viewport *v, view_icon icons[VIEW_MAX_ICONS]);
float icons_radius(void);
void icons_draw(const viewport *v);

// ---- grid.c ----

/// The grid of a 2D view lies over the picture. That of a 3D view is an editor_painter, so that meshes hide it.
void grid_draw_flat(const viewport *v);
void grid_paint_floor(void *context, const tr_world *w, tr_frame *frame);

#endif
