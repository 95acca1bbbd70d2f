// Clocks. No result of a simulation depends on one.
#ifndef TROUPE_CLOCK_H
#define TROUPE_CLOCK_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// A source of time that never runs backwards, in nanoseconds from any origin.
typedef struct tr_clock {
    uint64_t (*now)(void *context);
    void (*sleep)(void *context, uint64_t nanoseconds); ///< For the main loop. A world never calls it.
    void *context;
} tr_clock;

TR_END_C_

#endif
