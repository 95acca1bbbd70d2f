// Menus and HUDs from objects and components: a tr_canvas, and widgets under it.
//
//     tr_obj canvas = tr_ui_add(w, TR_NO_OBJ, "menu", (tr_canvas));
//     tr_obj panel = tr_ui_add(w, canvas, "panel", (tr_panel) (tr_stack));
//     tr_ui_add(w, panel, "Music", (tr_slider, .setting = tr_intern("volume.music")));
//     tr_ui_add(w, panel, "Resume", (tr_button, .pop = true, .back = true));
//
// Widgets are state like any other. Where they lie, what the pointer is over and which has the focus are not: those
// depend on the window and on the machine's fonts. What the player does comes in as a tr_ui_command in the tick's
// input, and reaches the game as a tr_ui_event.
//
// Lengths are in the canvas's units, with y down. Each `text` is translated, as all drawn text is. The calls belong to
// the thread that has the world.
#ifndef TROUPE_UI_H
#define TROUPE_UI_H

#include <troupe/sound_file.h>
#include <troupe/text.h>

// ---- Layout ----

/// What a canvas takes before the game: the pointer, and the keys and gamepad buttons that work a menu; the pointer
/// only, as suits a toolbar in play; or nothing, as suits a HUD.
TR_ENUM(tr_ui_takes, TR_TAKES_ALL, TR_TAKES_POINTER, TR_TAKES_NOTHING);

/// "Canvas": fills the window, whatever the cameras do, and shows the widgets of its object and under it. It acts for
/// the first player, unless its object has a tr_controlled.
TR_BUILTIN_STRUCT(tr_canvas,
    (tr_ui_takes, takes)
    (tr_vec2,     size,      .init = tr_v2(640, 360), .min = 1, .doc = "It is scaled so that this just fits the window")
    (bool,        pixel_art, .doc = "Each unit is a whole number of the window's pixels")
    (int32_t,     layer,     .init = 100, .doc = "In screen space. A higher one covers a lower, and has input first")
);

/// "Widget": a rectangle within its parent's. Every component here brings one along.
TR_BUILTIN_STRUCT(tr_widget,
    (tr_vec2, anchor,    .init = tr_v2(0.5f, 0.5f), .doc = "Its place, from (0, 0), the top left, to (1, 1)")
    (tr_vec2, offset,    .doc = "Moves it from its place, and moves no other")
    (tr_vec2, size,      .min = 0, .doc = "Zero fits what it holds")
    (tr_vec2, grow,      .min = 0, .doc = "The fraction of its parent that it fills; along a stack, its share")
    (float,   scale,     .init = 1, .min = 0, .doc = "About its anchor, with all that it holds. It moves no other")
    (float,   opacity,   .init = 1, .min = 0, .max = 1, .doc = "Also of all that it holds. At zero it takes no input")
    (bool,    floating,  .doc = "Takes no room in its parent, and lies at its anchor even in a stack")
    (bool,    disabled,  .doc = "It and all that it holds are greyed, and cannot be used")
    (bool,    autofocus, .doc = "Takes the focus when it appears")
);

/// Where children go that have room to spare.
TR_ENUM(tr_ui_align, TR_ALIGN_FILL, TR_ALIGN_START, TR_ALIGN_CENTER, TR_ALIGN_END);

/// "Stack": puts its children one after the other, in a column or a row.
TR_BUILTIN_STRUCT(tr_stack,
    (bool,        row)
    (float,       gap,     .init = 6)
    (tr_vec2,     padding, .min = 0, .doc = "At the left and right, and at the top and bottom")
    (tr_ui_align, align,   .doc = "Across it. To fill stretches each child that has no size of its own")
    (tr_ui_align, justify, .init = TR_ALIGN_START, .doc = "Along it, with room to spare. To fill widens the gaps")
);

/// "Scroll": cuts its children off at its edges. Along these axes it gives way where room is short, and scrolls.
TR_BUILTIN_STRUCT(tr_scroll, (bool, horizontal) (bool, vertical, .init = true));

// ---- What shows ----

/// "Panel": a background, through which no click passes.
TR_BUILTIN_STRUCT(tr_panel,
    (tr_vec2,  padding, .init = tr_v2(16, 14), .min = 0, .doc = "At the left and right, and at the top and bottom")
    (tr_color, color,   .doc = "All zero is the theme's")
    (bool,     modal,   .doc = "Shades what lies beneath it, and keeps all input from that and from the game")
);

/// "Image": a picture, by default with a unit for each pixel. With no texture, it is a plain rectangle.
TR_BUILTIN_STRUCT(tr_ui_image,
    (tr_texture, texture)
    (tr_rect,    source,  .doc = "In pixels from the picture's top left. Empty means all of it")
    (tr_color,   tint,    .init = tr_rgb(1, 1, 1))
    (bool,       stretch, .doc = "Fills its widget, where otherwise it keeps its shape")
    (bool,       smooth,  .doc = "Blends neighbouring pixels when enlarged, for art that is not pixel art")
);

/// "Label": text, which wraps where room is short.
TR_BUILTIN_STRUCT(tr_label,
    (tr_string,     text)
    (float,         size,     .min = 0, .doc = "Zero is the theme's")
    (tr_color,      color,    .doc = "All zero is the theme's")
    (tr_text_align, align)
    (bool,          bold)
    (bool,          verbatim, .doc = "Never translated, as suits a player's name")
);

// ---- Controls ----
// One that names a `setting` shows and changes that setting of the player's, outside the world: its own `value` is not
// used, and the game gets no event from it.

/// "Button". After its event, it does whatever its fields ask for, in their order.
TR_BUILTIN_STRUCT(tr_button,
    (tr_string, text)
    (bool,      back,           .doc = "Escape and the gamepad's east button press it too")
    (tr_name,   action,         .doc = "An action to tap, as a key would")
    (bool,      reset_controls, .doc = "Takes back all of the player's rebinding")
    (tr_obj,    hide,           .doc = "An object to deactivate, such as this page")
    (tr_obj,    show,           .doc = "An object to activate, such as another page")
    (bool,      pop,            .doc = "Ends this scene, so that the rest is done to the one beneath")
    (tr_name,   save,           .doc = "A slot to save the game in")
    (tr_name,   restore,        .doc = "A slot to go on from. The button is greyed while that is empty")
    (bool,      restart,        .doc = "Starts the scene again")
    (tr_name,   switch_to,      .doc = "A scene or map to switch to")
    (tr_name,   push,           .doc = "A scene to run over this one")
    (bool,      quit)
);

/// "Slider": a number within a range.
TR_BUILTIN_STRUCT(tr_slider,
    (tr_string, text)
    (float,     value)
    (float,     min)
    (float,     max,  .init = 1)
    (float,     step, .min = 0, .doc = "Values are this far apart. With zero any goes, and a key moves a twentieth")
    (tr_name,   setting)
);

/// "Toggle": on or off.
TR_BUILTIN_STRUCT(tr_toggle, (tr_string, text) (bool, value) (tr_name, setting));

/// "Choice": one of several options. A setting holds the option itself if it is text, and otherwise its index.
TR_BUILTIN_STRUCT(tr_choice,
    (tr_string,        text)
    (tr_list(tr_name), options, .doc = "For the setting \"language\", none means the game's languages")
    (int32_t,          value,   .min = 0, .doc = "The index of an option")
    (tr_name,          setting)
);

/// The bytes that a text field holds, with the zero at their end.
enum { TR_UI_TEXT_SIZE = 256 };

/// "TextField": a line that the player types.
TR_BUILTIN_STRUCT(tr_text_field,
    (tr_string, text)
    (char,      value[TR_UI_TEXT_SIZE])
    (tr_name,   hint,       .doc = "Shows while it is empty")
    (int32_t,   max_length, .min = 0, .doc = "In Unicode characters. Zero is as many as fit")
    (tr_name,   setting)
);

/// "RebindButton": shows the key of an action, and when pressed waits for another. It acts outside the world.
TR_BUILTIN_STRUCT(tr_rebind_button,
    (tr_string, text)
    (tr_name,   action,  .doc = "Such as \"jump\", or \"move-\" for one direction of an axis")
    (bool,      gamepad, .doc = "It is for the gamepad, not for the keyboard and mouse")
);

// ---- The look ----

/// A nine-slice picture in place of a plain shape.
TR_BUILTIN_STRUCT(tr_skin,
    (tr_texture, texture)
    (tr_rect,    source, .doc = "In pixels from the picture's top left. Empty means all of it")
    (tr_border,  border, .doc = "The pixels that do not stretch")
    (float,      scale,  .init = 1, .min = 0.001, .doc = "Units for each pixel of the border")
    (bool,       smooth)
);

/// "Theme": the look of its widget and of all under it. What it leaves at its default comes from the theme above.
TR_BUILTIN_STRUCT(tr_theme,
    (tr_font,  font)
    (bool,     pixelated, .doc = "The font is a pixel font, to be drawn in whole units")
    (float,    text_size, .min = 0, .doc = "Controls are sized by it too. At the top it is 12")
    (float,    radius,    .init = -1, .doc = "Of the corners of controls. At the top it is 5")
    (tr_color, text)
    (tr_color, outline,   .doc = "Around the text of labels, which keeps a HUD legible")
    (tr_color, accent,    .doc = "Of the focus, and of what is on or filled")
    (tr_color, panel)
    (tr_color, control)
    (tr_color, shade,     .doc = "Over what lies beneath a modal panel")
    (tr_skin,  panel_skin)
    (tr_skin,  button_skin)
    (tr_skin,  focus_skin, .doc = "Of the control that has the focus")
    (tr_sound, focus_sound)
    (tr_sound, press_sound)
    (tr_sound, change_sound)
);

// ---- What the player does ----

/// A button was pressed; a value changed; or Enter was pressed in a text field.
TR_ENUM(tr_ui_act, TR_UI_PRESS, TR_UI_CHANGE, TR_UI_SUBMIT);

/// The input command by which the UI acts. A bot or a test can send one too. It is dropped unless its widget is active,
/// enabled, under no modal panel and on that player's canvas; a value is brought into the widget's range.
TR_BUILTIN_STRUCT(tr_ui_command,
    (tr_ui_act, act)
    (tr_obj,    widget)
    (float,     value, .doc = "For a slider, a toggle or a choice")
    (char,      text[TR_UI_TEXT_SIZE], .doc = "For a text field")
);

/// Bubbles up from a widget among the input hooks, once it has its new value. Systems can peek at a queue of the same.
TR_BUILTIN_STRUCT(tr_ui_event,
    (tr_ui_act, act)
    (tr_obj,    widget)
    (tr_name,   name,  .doc = "Of the widget's object")
    (float,     value, .doc = "Of a slider, a toggle or a choice")
    (uint8_t,   player)
);

TR_BEGIN_C_

/// The event's data if it is a tr_ui_event from a widget of that name, else NULL.
TR_API const tr_ui_event *tr_ui_event_from(const tr_event *event, const char *name);

/// As tr_spawn_with, and then makes the object the last child of `parent`. The name is also its text, if it shows any.
#define tr_ui_add(w, parent, name, components) TR_UI_ADD_(TR_UNIQUE_, w, parent, name, components)

/// Sets the `text` of the object's label or control, formatted as by printf. The same text again writes nothing, so it
/// can be called every tick.
TR_API void tr_ui_set_text(tr_world *w, tr_obj o, const char *format, ...) TR_PRINTF_(3, 4);

TR_API tr_obj tr_ui_adopt_(tr_world *w, tr_obj parent, tr_obj child);

TR_END_C_

// clang-format off
#define TR_UI_ADD_(v, w, parent, name, components) (__extension__({ \
    tr_world *v = (w); \
    const tr_obj TR_JOIN_(v, _parent) = (parent); \
    tr_ui_adopt_(v, TR_JOIN_(v, _parent), tr_spawn_with(v, name, components)); }))
// clang-format on

#endif
