// Has a small world share its systems among threads, and sees that it did.
//
// A world shares only what its clock says is costly, so in one stretch of ticks out of four, each row moves its
// thread's clock on by a long time. Nothing here reaches the state.
#include "scenario.h"

#include <stdatomic.h>
#include <time.h>

enum { STRETCH = 128, ROW_NS = 40000, MOST_NAPS = 20, TICKS_PER_SHARED = 50 };

static _Thread_local uint64_t spent;
static _Thread_local bool on_main_thread;
static atomic_bool helped;
static bool worked, has_helpers;
static uint64_t ticks, shared;

static uint64_t now(void *context) {
    (void)context;
    return spent;
}

const tr_clock effort_clock = {.now = now};

void effort_begin(int threads) {
    on_main_thread = true;
    has_helpers = threads > 1;
}

void work(uint64_t tick) {
    if (tick / STRETCH % 4 != 0) return;
    spent += ROW_NS;
    if (!on_main_thread) {
        atomic_store_explicit(&helped, true, memory_order_relaxed);
    } else if (!worked) {
        worked = true;
        // On a busy machine the main thread would do every row before a helper woke.
        const int naps = has_helpers && shared <= ticks / TICKS_PER_SHARED ? MOST_NAPS : 0;
        for (int i = 0; i < naps && !atomic_load_explicit(&helped, memory_order_relaxed); i++)
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

uint64_t effort_count_shared(void) {
    ticks++;
    shared += atomic_exchange(&helped, false) && worked;
    worked = false;
    return shared;
}
