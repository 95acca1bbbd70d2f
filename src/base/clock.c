// The system's steady clock, on POSIX.
#include "base/clock.h"

#include <errno.h>
#include <time.h>

enum { SECOND = 1000000000 };

uint64_t tr_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void tr_clock_sleep(uint64_t nanoseconds) {
    struct timespec left = {.tv_sec = (time_t)(nanoseconds / SECOND), .tv_nsec = (long)(nanoseconds % SECOND)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

static uint64_t system_now(void *context) {
    (void)context;
    return tr_clock_now();
}

static void system_sleep(void *context, uint64_t nanoseconds) {
    (void)context;
    tr_clock_sleep(nanoseconds);
}

tr_clock tr_clock_or_system(const tr_clock *given) {
    return given ? *given : (tr_clock){.now = system_now, .sleep = system_sleep};
}
