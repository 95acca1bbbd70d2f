// Frame times, filtered and turned into steps.
#include "app/pacer.h"

#include <math.h>
#include <stdbool.h>

// The filter weighs about this many frames.
#define MEMORY 64

// A surprise larger than this part of a period is no noise: a frame was missed, or the rate has changed.
#define NOISE_LIMIT 0.6

static double median(const double three[3]) {
    return fmax(fmin(three[0], three[1]), fmin(fmax(three[0], three[1]), three[2]));
}

static bool is_off_beat(const tr_pacer *pacer, double seconds) {
    return fabs(seconds - pacer->period) >= NOISE_LIMIT / 2 * pacer->period;
}

// A display shows frames on an even beat, but the loop wakes up a little early or late for each, and motion that
// followed those measurements would tremble. This is an alpha-beta filter, with the gains that fit a line to the frames
// seen. What it holds back it counts later, so that no time is lost.
static double steady(tr_pacer *pacer, double measured) {
    pacer->recent[pacer->frames % 3] = measured;
    pacer->owed += measured;
    double surprise = pacer->owed - pacer->period;
    double counted = pacer->owed;
    if (fabs(surprise) < NOISE_LIMIT * pacer->period) {
        double n = pacer->seen = fmin(pacer->seen + 1, MEMORY);
        counted = pacer->period + surprise * 2 * (2 * n - 1) / (n * (n + 1));
        pacer->period += surprise * 6 / (n * (n + 1));
    } else if (!is_off_beat(pacer, measured) || is_off_beat(pacer, median(pacer->recent))) {
        // One odd frame leaves the beat as it was. This is more than that, so the fit starts again.
        pacer->period = median(pacer->recent);
        pacer->seen = 1;
    }
    counted = fmax(counted, 0);
    pacer->owed -= counted;
    return counted;
}

uint64_t tr_pacer_advance(tr_pacer *pacer, uint64_t elapsed, double steps_per_second) {
    // The first frame runs a step, and starts halfway to the next: on a display at the tick rate, that keeps every
    // frame as far as it can be from running none or two.
    if (pacer->frames++ == 0) {
        pacer->alpha = 0.5;
        return 1;
    }
    pacer->frame_time = steady(pacer, fmin((double)elapsed / (double)TR_SECOND, TR_PACER_MAX_SECONDS));
    double due = pacer->alpha + pacer->frame_time * steps_per_second;
    pacer->alpha = due - floor(due);
    return (uint64_t)due;
}

uint64_t tr_pacer_wait(tr_pacer *pacer, uint64_t now, double frames_per_second) {
    uint64_t period = (uint64_t)((double)TR_SECOND / frames_per_second);
    pacer->deadline += period;
    // Frames that came late are not made up for with a burst.
    if (pacer->deadline < now) pacer->deadline = now;
    return pacer->deadline - now;
}
