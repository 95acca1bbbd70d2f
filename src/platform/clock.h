// The system's steady clock, in nanoseconds.
#ifndef TROUPE_PLATFORM_CLOCK_H
#define TROUPE_PLATFORM_CLOCK_H

#include <stdint.h>

uint64_t tr_clock_now(void);

/// Gives the processor up for this long. It may wake a fraction of a millisecond late, so keep to deadlines.
void tr_clock_sleep(uint64_t nanoseconds);

#endif
