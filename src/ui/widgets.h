// What the simulation and the presentation of widgets agree on.
#ifndef TROUPE_UI_WIDGETS_H
#define TROUPE_UI_WIDGETS_H

#include "world/enabled.h"

#include <troupe/ui.h>

typedef enum tr_control_kind {
    TR_NO_CONTROL,
    TR_BUTTON,
    TR_SLIDER,
    TR_TOGGLE,
    TR_CHOICE,
    TR_TEXT_FIELD,
    TR_REBIND_BUTTON,
} tr_control_kind;

/// The component that makes an object usable. Of several, the first kind counts.
typedef struct tr_ui_control {
    tr_control_kind kind;
    union {
        const tr_string *text; ///< Each kind starts with it.
        const tr_button *button;
        const tr_slider *slider;
        const tr_toggle *toggle;
        const tr_choice *choice;
        const tr_text_field *field;
        const tr_rebind_button *rebind;
    };
    tr_name setting;
} tr_ui_control;

tr_ui_control tr_ui_control_of(const tr_world *w, tr_obj o);

/// The nearest object at or above `o` with a canvas, active or not.
tr_obj tr_ui_canvas_of(const tr_world *w, tr_obj o);

/// Whether one canvas is drawn over another.
bool tr_ui_covers(const tr_world *w, tr_obj canvas, tr_obj other);

/// The nearest value that a slider can have.
float tr_slider_nearest(const tr_slider *slider, float value);

/// Copies what the field allows of the first `size` bytes of `text`: UTF-8 with no control characters, cut where it
/// would pass the field's limits together with `kept`. Gives the length.
size_t tr_text_field_admit(const tr_text_field *field, const char *kept, const char *text, size_t size,
                           char out[TR_UI_TEXT_SIZE]);

/// The canvas's input hook: checks and applies the commands for its widgets.
void tr_ui_take_commands(tr_world *w, tr_obj canvas, tr_canvas *self, const tr_input *input);

#endif
