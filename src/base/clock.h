// The system's steady clock, in nanoseconds.
#ifndef TROUPE_BASE_CLOCK_H
#define TROUPE_BASE_CLOCK_H

#include "base/memory.h"

#include <troupe/clock.h>

TR_INTERNAL uint64_t tr_clock_now(void);

/// Gives the processor up for this long. It may wake a fraction of a millisecond late, so keep to deadlines.
TR_INTERNAL void tr_clock_sleep(uint64_t nanoseconds);

/// A copy of `given`, or for NULL a clock made of the two above.
TR_INTERNAL tr_clock tr_clock_or_system(const tr_clock *given);

#endif
