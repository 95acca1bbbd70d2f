// The server that is put under load: a process of its own, which is known only by its metrics.
#ifndef TROUPE_TESTS_SERVER_LOAD_CHILD_H
#define TROUPE_TESTS_SERVER_LOAD_CHILD_H

#include "base/text.h"

#include <sys/types.h>

typedef struct child {
    pid_t id;
    char address[64];
    uint16_t metrics_port;
} child;

/// Starts a command line, which ends with NULL, and waits until it listens. It ends with this process at the latest.
bool child_start(child *c, const char *const *words);

/// Interrupts it, and gives whether it ended in good order.
bool child_end(child *c);

bool child_scrape(const child *c, tr_text *page);

/// The value of a series in such a page, or zero.
double series(const tr_text *page, const char *name);

/// A quantile of what a histogram has gained between two pages, in seconds, as Prometheus would interpolate it:
/// so it is at most the last bound.
double quantile(const tr_text *before, const tr_text *after, const char *histogram, double share);

#endif
