// When a key that is held counts again. The UI and a game's actions keep the same pace.
#ifndef TROUPE_UI_REPEAT_H
#define TROUPE_UI_REPEAT_H

#include <troupe/math.h>

/// Seconds until the first repeat, and between the others.
#define TR_REPEAT_DELAY 0.4f
#define TR_REPEAT_PERIOD 0.07f

/// Counts down the seconds of `wait`, which a press sets to the delay, and gives whether a repeat is due.
static inline bool tr_repeat_due(float *wait, float dt) {
    if ((*wait -= dt) > 0) return false;
    *wait = tr_max(*wait + TR_REPEAT_PERIOD, 0);
    return true;
}

#endif
