// Memory for the helpers' results, which tests never free.
#ifndef TROUPE_TESTS_SUPPORT_MEMORY_H
#define TROUPE_TESTS_SUPPORT_MEMORY_H

#include <stddef.h>

/// Zeroed memory that lives until the program ends, and that a leak checker does not report.
void *test_keep(size_t size);

#endif
