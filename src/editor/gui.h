// A thin C face on Dear ImGui. Its rules hold: widgets are called each frame, "Shown##hidden" gives a label a hidden
// part that tells it from its neighbours, and an `end` or `pop` is called only if its `begin` gave true.
//
// Positions and sizes are the window's real pixels from the top left: measure in gui_em() or multiply by gui_scale().
// A size of zero is the natural one, and one below zero leaves so much of the room. Colours are sRGB, not
// premultiplied. Text is UTF-8, and is not kept. There is one GUI at a time, on the main thread.
#ifndef TROUPE_EDITOR_GUI_H
#define TROUPE_EDITOR_GUI_H

#include <troupe/math.h>

#include <stddef.h>

TR_BEGIN_C_

#define GUI_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))

// ---- The theme ----

typedef enum gui_tone {
    GUI_TEXT,
    GUI_DIM,
    GUI_ACCENT,
    GUI_GOOD,
    GUI_WARNING,
    GUI_ERROR,
    GUI_PREFAB,
    GUI_AXIS_X,
    GUI_AXIS_Y,
    GUI_AXIS_Z,
    GUI_PANEL,
    GUI_FIELD,
    GUI_GAP,
} gui_tone;

tr_color gui_color(gui_tone tone);
float gui_scale(void);      ///< Real pixels to a point.
float gui_em(void);         ///< The height of a line of text.
float gui_row_height(void); ///< Of a button or a field.
float gui_spacing(void);    ///< Between neighbours on a line.
tr_vec2 gui_text_size(const char *text);

void gui_push_text_color(tr_color color);
void gui_pop_text_color(void);
void gui_begin_disabled(bool disabled); ///< Always ended.
void gui_end_disabled(void);

// ---- Layout ----

void gui_push_id(uint64_t id);
void gui_push_name(const char *name); ///< An id that tests can name: "Transform/position".
void gui_pop_id(void);                ///< For either.

void gui_same_line(void);
void gui_same_line_at(float x); ///< From the left of the panel or child.
void gui_align_text(void);      ///< Lowers the line's text to that of the fields on it.
void gui_next_width(float width);
void gui_indent(float width); ///< Below zero, it takes that back.
void gui_space(tr_vec2 size);
void gui_separator(void);
void gui_heading(const char *text); ///< A separator with a title.
tr_vec2 gui_cursor(void);           ///< Where the next item goes.
void gui_set_cursor(tr_vec2 at);    ///< An item must follow.
tr_vec2 gui_room(void);             ///< From the cursor to the far corner.

/// A part that scrolls by itself.
bool gui_begin_child(const char *id, tr_vec2 size);
void gui_end_child(void);
float gui_scroll(void);
float gui_scroll_limit(void);
void gui_set_scroll(float y);

/// Long lists of even rows: of `count`, only those from `first` to before `end` are to be made. The height includes
/// any spacing. Always ended, and not for a table. It stays exact with millions of rows.
typedef struct gui_rows {
    size_t first, end;
} gui_rows;
gui_rows gui_begin_rows(size_t count, float height);
void gui_end_rows(void);
float gui_line_pitch(void); ///< The `height` of rows of text, selectables or tree nodes.

enum { GUI_TABLE_STRIPED = 1, GUI_TABLE_RESIZABLE = 2, GUI_TABLE_SCROLLS = 4 };
bool gui_begin_table(const char *id, int columns, int flags);
void gui_table_column(const char *title, float width); ///< Above zero it is fixed, and else stretches by -width, or 1.
void gui_table_headers(void);
void gui_table_cell(void); ///< Moves to the next one, wrapping to a new row.
void gui_end_table(void);

// ---- Widgets. Those that give a bool give whether they were pressed or their value changed ----

void gui_text(const char *format, ...) GUI_PRINTF(1);
void gui_text_in(gui_tone tone, const char *format, ...) GUI_PRINTF(2);
void gui_paragraph(gui_tone tone, const char *format, ...) GUI_PRINTF(2); ///< Wrapped.

bool gui_button(const char *label);
bool gui_button_sized(const char *label, tr_vec2 size);
bool gui_small_button(const char *label);
bool gui_toggle(const char *label, bool on); ///< A button that is lit while `on`.
bool gui_checkbox(const char *label, bool *value);
bool gui_selectable(const char *label, bool selected);

/// An item that shows nothing and takes all three mouse buttons. Items made after it may lie on top.
bool gui_area(const char *id, tr_vec2 size);

typedef enum gui_icon {
    GUI_ICON_PLAY,
    GUI_ICON_PAUSE,
    GUI_ICON_STEP,
    GUI_ICON_STOP,
    GUI_ICON_PLUS,
    GUI_ICON_CROSS,
    GUI_ICON_MORE,
} gui_icon;
bool gui_icon_button(const char *name, gui_icon icon, bool on); ///< Square. The name is not shown.

typedef enum gui_number {
    GUI_I8,
    GUI_U8,
    GUI_I16,
    GUI_U16,
    GUI_I32,
    GUI_U32,
    GUI_I64,
    GUI_U64,
    GUI_F32,
    GUI_F64
} gui_number;

/// Drag to change; click, or Tab into it, to type. Typed text counts once it is entered. `least` and `greatest` point
/// to numbers of that kind and hold typed ones too. They and the printf `format` may be NULL.
bool gui_drag(const char *label, gui_number kind, void *value, float speed, const void *least, const void *greatest,
              const char *format);
bool gui_color_bar(const char *label, tr_color *color, float width); ///< A click opens a picker, with its numbers.

enum {
    GUI_INPUT_ON_ENTER = 1,   ///< Gives true for Enter, and not for each change.
    GUI_INPUT_SELECT_ALL = 2, ///< On getting the focus.
    GUI_INPUT_MULTILINE = 4,
};
/// `hint` shows while it is empty, and may be NULL.
bool gui_input(const char *label, const char *hint, char *text, size_t capacity, int flags);

/// For text of any length: gives the new text, which lasts until the next such call, or NULL if there is no change.
const char *gui_input_any(const char *label, const char *hint, const char *text, int flags);
void gui_focus_next(void); ///< The next widget gets the keyboard.

bool gui_begin_combo(const char *label, const char *shown);
void gui_end_combo(void);

enum {
    GUI_NODE_LEAF = 1,
    GUI_NODE_SELECTED = 2,
    GUI_NODE_OPEN = 4,   ///< At first.
    GUI_NODE_HEADER = 8, ///< A bar across the panel, which later items on its line may lie on.
    GUI_NODE_ARROW = 16, ///< Only its arrow opens it.
    GUI_NODE_SHORT = 32, ///< No wider than its label.
};
/// Gives whether it is open. It neither indents nor pushes an id, so there is nothing to end.
bool gui_node(const char *label, int flags);
void gui_next_open(bool open);

// ---- The last item ----

bool gui_item_hovered(void);
bool gui_item_active(void);
bool gui_item_activated(void);
bool gui_item_deactivated(void);
bool gui_item_finished(void); ///< Deactivated, after a change.
bool gui_item_toggled(void);  ///< A node was opened or closed.
bool gui_item_clicked(int button);
tr_rect gui_item_rect(void);
void gui_tooltip(const char *format, ...) GUI_PRINTF(1); ///< Shown once the pointer rests on it.
bool gui_any_active(void);                               ///< Some widget is being dragged or typed into.

// ---- Popups and menus ----

void gui_open_popup(const char *id);
bool gui_begin_popup(const char *id);
bool gui_begin_item_menu(const char *id); ///< Opens on a right click on the last item.
bool gui_begin_dialog(const char *title); ///< Modal and centred. Opened by gui_open_popup(title).
bool gui_appearing(void);                 ///< This is the popup's first frame.
void gui_close_popup(void);
void gui_end_popup(void); ///< For all three.

bool gui_begin_menu(const char *label, bool enabled);
bool gui_menu_item(const char *label, const char *shortcut, bool checked,
                   bool enabled); ///< The shortcut is only shown.
void gui_end_menu(void);

// ---- Drag and drop. A kind has at most 32 bytes ----

/// After an item: while it is dragged, it carries a copy of `data` and shows `text`.
bool gui_drag_source(const char *kind, const void *data, size_t size, const char *text);

/// After an item: what was just dropped on it, valid in this frame, or NULL. `hovering` may be NULL; otherwise it gets
/// whether such a thing is over the item, and the caller draws the mark.
const void *gui_drop_target(const char *kind, bool *hovering);

/// What is being dragged anywhere, if it is of that kind.
const void *gui_dragged(const char *kind);

// ---- The mouse and the keys ----

enum { GUI_LEFT, GUI_RIGHT, GUI_MIDDLE };
tr_vec2 gui_mouse(void);
tr_vec2 gui_mouse_delta(void);
tr_vec2 gui_wheel(void); ///< Notches in this frame: y is up.
bool gui_mouse_down(int button);
bool gui_mouse_pressed(int button);
bool gui_mouse_released(int button);
bool gui_mouse_double_clicked(int button);
bool gui_mouse_dragged(int button); ///< It has moved some way since the press. Still true as it is released.

bool gui_ctrl(void);
bool gui_shift(void);
bool gui_alt(void);

/// Keys are named as in "W", "F2", "Delete", "Escape", "Enter", "Up" or "Ctrl+Shift+Z", in either case. Both give false
/// while text is being typed, and under a dialog. A shortcut needs just its modifiers, and repeats if it is held.
bool gui_shortcut(const char *keys);
bool gui_key_down(const char *name);
bool gui_keys_pressed(const char *keys); ///< As gui_shortcut, but while typing and under a dialog too.

bool gui_panel_hovered(void); ///< With its children.
bool gui_panel_focused(void);
void gui_focus_panel(void);
float gui_dt(void);
double gui_time(void);

const char *gui_clipboard(void); ///< Never NULL. Valid until the next call.
void gui_set_clipboard(const char *text);

// ---- Drawing, in the order of the calls and within the panel. A width of zero fills ----

void gui_draw_line(tr_vec2 from, tr_vec2 to, tr_color color, float width);
void gui_draw_polyline(const tr_vec2 *points, size_t count, bool closed, tr_color color, float width);
void gui_draw_convex(const tr_vec2 *points, size_t count, tr_color color); ///< Wound either way.
void gui_draw_rect(tr_rect rect, float rounding, tr_color color, float width);
void gui_draw_circle(tr_vec2 center, float radius, tr_color color, float width);
void gui_draw_text(tr_vec2 at, tr_color color, const char *text);
void gui_push_clip(tr_rect rect);
void gui_pop_clip(void);

/// Draws the engine's texture of that path, fitted into `rect`.
void gui_draw_texture(tr_rect rect, const char *path);

TR_END_C_

#endif
