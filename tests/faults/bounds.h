// Caps on the processor time and the memory that a stretch of a test may take.
#ifndef TROUPE_TESTS_FAULTS_BOUNDS_H
#define TROUPE_TESTS_FAULTS_BOUNDS_H

#include <stddef.h>

/// Until bounds_end, running out of time ends the program, and so does a crash, with `what` as the last words. The time
/// is for an optimised build, and others get more.
void bounds_begin(const char *what, int seconds, size_t mebibytes);

/// Fails the test if the stretch took more memory than it was given.
void bounds_end(void);

#endif
