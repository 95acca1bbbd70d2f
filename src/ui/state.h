// What the UI keeps outside the simulation, and what its files ask of each other.
//
// Every event, step and frame lays the world's widgets out anew, as a flat list in the order of drawing. So nothing can
// be stale, and each walk of the tree is a loop: forwards for parents first, and backwards for children first.
#ifndef TROUPE_UI_STATE_H
#define TROUPE_UI_STATE_H

#include "base/array.h"
#include "base/map.h"
#include "draw/color.h"
#include "text/layout.h"
#include "ui/ui.h"
#include "ui/widgets.h"

/// What a widget keeps from one layout to the next, for as long as it shows.
typedef struct tr_ui_memory {
    float scrolled[2];
    float glow, knob; ///< From 0 to 1: how far it looks focused, and a toggle looks on.
    float flash;      ///< From 1, when it is pressed, to 0.
    bool drawn, offered_focus;
} tr_ui_memory;

/// A widget's length and place along one axis, in the canvas's units.
typedef struct tr_ui_span {
    float wanted, least; ///< What it takes given room, and what it can make do with.
    float content;       ///< What its children want.
    float start, length; ///< From its parent's corner.
    float overflow;      ///< How far it can scroll.
} tr_ui_span;

/// One widget. Its pointers are good until the world's next sync point.
typedef struct tr_ui_node {
    tr_obj obj;
    uint32_t parent; ///< A canvas is its own.
    uint32_t end;    ///< Its descendants follow it, up to here.
    uint32_t theme;
    int player;      ///< In whose input its commands go: the canvas's.
    int controls_of; ///< The player whose controls it rebinds, resets or taps.

    const tr_canvas *canvas; ///< The one that it is on.
    const tr_widget *widget;
    const tr_stack *stack; ///< This and the following are NULL unless it has them, active.
    const tr_scroll *scroll;
    const tr_panel *panel;
    const tr_ui_image *image;
    const tr_label *label;
    tr_ui_control control;

    tr_ui_span spans[2];
    tr_rect box, clip; ///< In real pixels.
    float scale;       ///< Real pixels to a unit.
    float opacity;
    bool disabled; ///< By a widget at or above it, or since it cannot act now.
    tr_ui_memory memory;
} tr_ui_node;

typedef TR_ARRAY(tr_ui_node) tr_ui_nodes;

enum { TR_UI_TRAIL = 16 };

/// One world's widgets. It is a module of that world, and ends with it.
typedef struct tr_ui_tree {
    uint64_t serial;
    tr_ui_nodes nodes, previous;
    tr_map places; ///< From an object to its place in `nodes`.
    TR_ARRAY(tr_obj) canvases;
    TR_ARRAY(tr_theme) themes; ///< With nothing left to inherit.
    const tr_ui_node *modal;   ///< The top one, or NULL.

    tr_obj focus;
    tr_obj trail[TR_UI_TRAIL]; ///< Where the focus was on the pages that led here.
    size_t trail_length;
} tr_ui_tree;

/// What the pointer's button is down on.
typedef struct tr_ui_grip {
    tr_obj obj;
    int bar;     ///< The axis of a scroll bar, or -1 for the control.
    float along; ///< Real pixels from the start of the bar's thumb.
} tr_ui_grip;

/// The typing in a text field. Places are in bytes.
typedef struct tr_ui_edit {
    tr_obj obj;
    size_t caret, anchor; ///< What lies between them is selected.
    char composition[TR_UI_TEXT_SIZE];
    size_t cursor; ///< Within the composition.
    float shift;   ///< The units that are scrolled out at the left.
    float idle;    ///< Seconds since the caret moved.
} tr_ui_edit;

struct tr_ui {
    tr_ui_host host;
    tr_typesetter *typesetter;
    uint64_t trees; ///< How many were made.

    // What the running call is about.
    tr_ui_scene scene;
    tr_ui_tree *tree;

    // The devices.
    tr_vec2 pointer;
    bool pointing; ///< The pointer was used since the last key.
    bool moved;    ///< And has moved since that was last looked at.
    float stick[2];
    tr_ui_key stick_key;
    tr_ui_stroke held;
    float repeat_in;

    // What goes on in the running scene.
    uint64_t running; ///< Its tree's serial, or zero.
    tr_obj hovered;
    tr_ui_grip grip;
    tr_ui_edit edit;
    bool typing, modal; ///< As the host was last told.
};

#define tr_ui_each_child(ui, node, child) \
    for (tr_ui_node *child = (node) + 1, *nodes_ = (ui)->tree->nodes.at; child < nodes_ + (node)->end; \
         child = nodes_ + child->end)

/// NULL for a canvas.
static inline tr_ui_node *tr_ui_parent(const tr_ui *ui, const tr_ui_node *node) {
    tr_ui_node *parent = &ui->tree->nodes.at[node->parent];
    return parent == node ? NULL : parent;
}

static inline const tr_theme *tr_ui_theme(const tr_ui *ui, const tr_ui_node *node) {
    return &ui->tree->themes.at[node->theme];
}

/// Of a vector or a rectangle, where axis 0 is x and 1 is y.
static inline float tr_along(tr_vec2 v, int axis) {
    return axis ? v.y : v.x;
}
static inline float tr_start_along(tr_rect r, int axis) {
    return axis ? r.y : r.x;
}
static inline float tr_length_along(tr_rect r, int axis) {
    return axis ? r.height : r.width;
}

// ---- tree.c ----

/// Makes `scene` the one that the other calls are about, and lays it out. False if it has no canvas.
bool tr_ui_open(tr_ui *ui, const tr_ui_scene *scene);

/// NULL unless the object shows.
tr_ui_node *tr_ui_node_of(const tr_ui *ui, tr_obj o);

/// Whether input gets to it, though it may be disabled; and whether it can be used.
bool tr_ui_in_reach(const tr_ui *ui, const tr_ui_node *node);
bool tr_ui_usable(const tr_ui *ui, const tr_ui_node *node);

// ---- theme.c ----

tr_theme tr_theme_default(void);

/// Gives `theme` what it leaves to the one above.
void tr_theme_inherit(tr_theme *theme, const tr_theme *above);

// ---- layout.c ----

/// Gives each node its spans; and from those and from how far things are scrolled, its box and clip.
void tr_ui_lay_out(tr_ui *ui);
void tr_ui_place(tr_ui *ui);

// ---- metrics.c ----

/// The style of a control's text and of a label's, in the canvas's units.
tr_text_style tr_ui_text_style(const tr_ui *ui, const tr_ui_node *node);
tr_text_style tr_ui_label_style(const tr_ui *ui, const tr_ui_node *node);

/// Good until the next call.
const tr_text_layout *tr_ui_typeset(const tr_ui *ui, const char *text, const tr_text_style *style);

/// The units between a node's edges and what it holds; and those that its scroll bar takes besides.
float tr_ui_padding(const tr_ui *ui, const tr_ui_node *node, int axis);
float tr_ui_gutter(const tr_ui *ui, const tr_ui_node *node, int axis);

/// The pixels of a node's image. Zero for a plain rectangle.
tr_vec2 tr_ui_picture_size(const tr_ui *ui, const tr_ui_node *node);

/// What a node's own text, picture and control want and need. For the height, it must have its width.
tr_ui_span tr_ui_measure(const tr_ui *ui, const tr_ui_node *node, int axis);

/// The units across which a label's text, and a control's, may run.
float tr_ui_label_room(const tr_ui *ui, const tr_ui_node *node);
float tr_ui_caption_room(const tr_ui *ui, const tr_ui_node *node);

/// In real pixels: the size of its text; the part beside a control's caption; where the middle of a slider's knob
/// runs; where a field's text shows; and a scroll bar's track and thumb.
float tr_ui_em(const tr_ui *ui, const tr_ui_node *node);
tr_rect tr_ui_part(const tr_ui *ui, const tr_ui_node *node);
tr_rect tr_ui_travel(const tr_ui *ui, const tr_ui_node *node);
tr_rect tr_ui_line(const tr_ui *ui, const tr_ui_node *node);
tr_rect tr_ui_track(const tr_ui *ui, const tr_ui_node *node, int axis);
tr_rect tr_ui_thumb(const tr_ui *ui, const tr_ui_node *node, int axis);

// ---- values.c ----

/// Whether using a control would do anything now.
bool tr_ui_can_act(const tr_ui *ui, const tr_ui_node *node);

/// A control's value as the player knows it: with the commands that wait for a tick, or from its setting.
float tr_ui_number(const tr_ui *ui, const tr_ui_node *node);
const char *tr_ui_text(const tr_ui *ui, const tr_ui_node *node);

/// One of a choice's options and what to show for it, or NULL past the last.
const char *tr_ui_option(const tr_ui *ui, const tr_ui_node *node, size_t index, const char **label);

void tr_ui_set_number(tr_ui *ui, const tr_ui_node *node, float number);
void tr_ui_set_typed(tr_ui *ui, const tr_ui_node *node, const char *text);

/// Moves a slider or a choice by one step, in the direction 1 or -1.
void tr_ui_nudge(tr_ui *ui, const tr_ui_node *node, int direction);

/// What accepting does to each kind of control. For a text field, that is to submit it.
void tr_ui_press(tr_ui *ui, tr_ui_node *node);

void tr_ui_play(const tr_ui *ui, tr_sound sound);

// ---- focus.c ----

bool tr_ui_focusable(const tr_ui *ui, const tr_ui_node *node);

/// Finds the focus a place if it has lost its own.
void tr_ui_settle_focus(tr_ui *ui);

/// Moves it to a node, as the player has. With `by_key`, that is scrolled into view and a field starts to listen.
void tr_ui_focus(tr_ui *ui, tr_ui_node *node, bool by_key);

/// The nearest in a direction, 1 or -1; or the next in the order of drawing. NULL if there is none.
tr_ui_node *tr_ui_neighbour(const tr_ui *ui, const tr_ui_node *from, int axis, int direction, bool wrap);
tr_ui_node *tr_ui_next(const tr_ui *ui, const tr_ui_node *from, int direction);

/// Scrolls a node by some real pixels, and gives whether it moved.
bool tr_ui_scroll_by(tr_ui *ui, tr_ui_node *node, int axis, float pixels);

// ---- editing.c ----

void tr_ui_start_editing(tr_ui *ui, const tr_ui_node *node);

/// Gives false for a key that does nothing within a field.
bool tr_ui_edit_key(tr_ui *ui, tr_ui_node *node, tr_ui_stroke stroke);

/// Puts the caret at the pointer, and unless `select`, the selection's other end too.
void tr_ui_edit_point(tr_ui *ui, const tr_ui_node *node, bool select);

/// The field that is being edited, with the composition in its place. Distances are in real pixels from the text's
/// start, which is scrolled so that the caret shows.
typedef struct tr_ui_typed {
    char text[2 * TR_UI_TEXT_SIZE];
    float start;           ///< In the window.
    float caret, from, to; ///< The last two are the ends of the selection or of the composition.
} tr_ui_typed;
void tr_ui_show_typed(tr_ui *ui, const tr_ui_node *node, tr_ui_typed *typed);

/// Tells the host whether a field is being edited, and where.
void tr_ui_ask_for_text(tr_ui *ui);

// ---- pointer.c ----

/// Acts on where the pointer is now: hovers, or drags.
void tr_ui_follow_pointer(tr_ui *ui);

// ---- ui.c ----

/// As tr_ui_open, for input: it also drops what went on in another scene, or on widgets that have gone.
bool tr_ui_listen(tr_ui *ui, const tr_ui_scene *scene);

// ---- keys.c ----

/// Presses the held key again if its time has come.
void tr_ui_repeat(tr_ui *ui, float dt);

#endif
