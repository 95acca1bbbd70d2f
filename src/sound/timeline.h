// How time passes in a sound, for the simulation and the mixer alike.
#ifndef TROUPE_SOUND_TIMELINE_H
#define TROUPE_SOUND_TIMELINE_H

#include <troupe/sound.h>

/// The seconds of a sound that repeat. All zero is no loop.
typedef struct tr_sound_loop {
    double start, end;
} tr_sound_loop;

/// Puts loop points inside the sound. Those that are too close give way to its ends: each round of a stream is a seek.
static inline tr_sound_loop tr_sound_loop_of(const tr_sound_info *info, bool loop, double start, double end) {
    if (!loop) return (tr_sound_loop){0};
    const double shortest = (info->seconds < 25 ? info->seconds / 100 : 0.25) + 1.0 / info->rate;
    if (!(end >= shortest && end < info->seconds)) end = info->seconds;
    return (tr_sound_loop){start > 0 && end - start >= shortest ? start : 0, end};
}

/// Where playing for `time` from the start leads. Code can put anything into a field, and what is no time gives zero.
static inline double tr_sound_wrap(tr_sound_loop loop, double time) {
    if (!(time > 0 && isfinite(time))) return 0;
    return loop.end > 0 && time >= loop.end ? loop.start + fmod(time - loop.start, loop.end - loop.start) : time;
}

/// A volume or a pitch from a field: zero unless it is positive and finite.
static inline float tr_sound_factor(float value) {
    return value > 0 && isfinite(value) ? value : 0;
}

#endif
