// Whether this thread is running a tick's game code, as opposed to presentation. It serves warnings, and no result.
#ifndef TROUPE_BASE_SIMULATING_H
#define TROUPE_BASE_SIMULATING_H

#include <troupe/detail/compiler.h>

TR_INTERNAL bool tr_is_simulating(void);

/// Gives what it was. Workers take it from the thread that hands them jobs.
bool tr_set_simulating(bool simulating);

#endif
