// Controls: every key, button and axis as one number, and their names.
#ifndef TROUPE_PLATFORM_CONTROLS_H
#define TROUPE_PLATFORM_CONTROLS_H

#include "base/text.h"

/// One of the bases below, plus SDL's number for the key's position, the button or the axis.
typedef int tr_control;

enum {
    TR_CONTROL_KEY = 0,
    TR_CONTROL_MOUSE = 512,
    TR_CONTROL_WHEEL_UP = 520,
    TR_CONTROL_WHEEL_DOWN,
    TR_CONTROL_PAD_BUTTON,
    TR_CONTROL_PAD_AXIS = TR_CONTROL_PAD_BUTTON + 32,
    TR_CONTROL_COUNT = TR_CONTROL_PAD_AXIS + 6,
};

/// Finds the control called `spelling->word`, without regard to case, with a space for `_` or neither. If there is
/// none, `spelling` holds the nearest name.
bool tr_control_find(tr_spelling *spelling, tr_control *control);

static inline bool tr_control_is_axis(tr_control control) {
    return control >= TR_CONTROL_PAD_AXIS;
}

#endif
