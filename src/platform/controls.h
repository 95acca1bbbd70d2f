// Controls: every key, button and axis as one number, and their names.
#ifndef TROUPE_PLATFORM_CONTROLS_H
#define TROUPE_PLATFORM_CONTROLS_H

#include "base/text.h"

/// One of the bases below, plus SDL's number for the key's position, the button or the axis.
typedef int tr_control;

enum {
    TR_CONTROL_KEY = 0,
    TR_CONTROL_LEFT_CTRL = 224,
    TR_CONTROL_LEFT_SHIFT,
    TR_CONTROL_RIGHT_CTRL = 228,
    TR_CONTROL_RIGHT_SHIFT,
    TR_CONTROL_MOUSE = 512,
    TR_CONTROL_MOUSE_LEFT,
    TR_CONTROL_WHEEL_UP = 520,
    TR_CONTROL_WHEEL_DOWN,
    TR_CONTROL_WHEEL_LEFT,
    TR_CONTROL_WHEEL_RIGHT,
    TR_CONTROL_PAD_BUTTON,
    TR_CONTROL_PAD_AXIS = TR_CONTROL_PAD_BUTTON + 32,
    TR_CONTROL_TRIGGER = TR_CONTROL_PAD_AXIS + 4,
    TR_CONTROL_COUNT = TR_CONTROL_TRIGGER + 2,
};

/// Whose markings a gamepad's buttons have.
typedef enum tr_pad_kind { TR_PAD_XBOX, TR_PAD_PLAYSTATION, TR_PAD_NINTENDO } tr_pad_kind;

/// Finds the control called `spelling->word`, without regard to case, with a space for `_` or neither. If there is
/// none, `spelling` holds the nearest name.
bool tr_control_find(tr_spelling *spelling, tr_control *control);

/// The name that files have for a control, or NULL if it has none.
const char *tr_control_name(tr_control control);

/// Whether `name` is that name.
bool tr_control_is(tr_control control, const char *name);

/// What to show a player, by the keyboard's layout and the pad's kind. `half` is 1 or -1 for one way of a stick. The
/// text lasts as long as the process.
const char *tr_control_label(tr_control control, float half, tr_pad_kind pad);

static inline bool tr_control_is_key(tr_control control) {
    return control < TR_CONTROL_MOUSE;
}

static inline bool tr_control_is_pad(tr_control control) {
    return control >= TR_CONTROL_PAD_BUTTON;
}

static inline bool tr_control_is_stick(tr_control control) {
    return control >= TR_CONTROL_PAD_AXIS && control < TR_CONTROL_TRIGGER;
}

/// The other axis of the same stick.
static inline tr_control tr_control_across(tr_control stick) {
    return TR_CONTROL_PAD_AXIS + ((stick - TR_CONTROL_PAD_AXIS) ^ 1);
}

static inline bool tr_control_is_axis(tr_control control) {
    return control >= TR_CONTROL_PAD_AXIS;
}

#endif
