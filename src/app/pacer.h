// Turning real time into steps of a fixed length, and frames into a steady beat. It reads no clock itself.
#ifndef TROUPE_APP_PACER_H
#define TROUPE_APP_PACER_H

#include <stdint.h>

#define TR_SECOND UINT64_C(1000000000)

/// The most time that one frame makes up for. After a longer stall the rest is given up.
#define TR_PACER_MAX_SECONDS 0.25

/// All zero is the start. Times are in seconds.
typedef struct tr_pacer {
    double frame_time; ///< What the last frame counted for.
    double alpha;      ///< How far the time is from the last step to the next, from 0 to 1.

    double period;    // the estimate of a frame's true length
    double seen;      // how many frames that rests on
    double owed;      // measured, but not yet counted
    double recent[3]; // the last measurements
    uint64_t frames;
    uint64_t deadline; // of the next frame, on the clock
} tr_pacer;

/// Starts a frame, `elapsed` nanoseconds after the one before, and gives how many steps it should run.
uint64_t tr_pacer_advance(tr_pacer *pacer, uint64_t elapsed, double steps_per_second);

/// How long to sleep from `now` to hold frames to this rate. Sleeping too long once shortens the next sleep.
uint64_t tr_pacer_wait(tr_pacer *pacer, uint64_t now, double frames_per_second);

#endif
