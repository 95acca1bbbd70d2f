// Capturing the engine's log.
#ifndef TROUPE_TESTS_SUPPORT_LOG_H
#define TROUPE_TESTS_SUPPORT_LOG_H

#include <troupe/log.h>

/// Collects the log from now on instead of printing it. Forgets what was collected before, as does tr_log_once.
void test_log_capture(void);

/// Prints the log again. What was collected stays readable.
void test_log_release(void);

/// A copy of what was collected, a line for each message, such as "warn: no texture".
const char *test_log_text(void);

/// How many of the collected messages contain `part`.
int test_log_count(const char *part);

#endif
