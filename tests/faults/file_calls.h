// The engine's file calls, which the linker leads through here in the programs test_failing_*.c.
#ifndef TROUPE_TESTS_FAULTS_FILE_CALLS_H
#define TROUPE_TESTS_FAULTS_FILE_CALLS_H

#include <stdbool.h>

/// Is asked before each call. If it gives true, the call fails with EIO. May be NULL.
extern bool (*file_call_fails)(void);

#endif
