// Giving back the memory that a world needed for its ticks when it was larger.
#include "sim/sim.h"

enum { TICKS_BETWEEN_TRIMS = 256, SMALL_ENOUGH = 64 * 1024, SLACK = 8 };

// Frees an array of scratch that is far larger than the `peak` of items that it has lately held. The margin keeps a
// world of steady size from ever coming here.
#define trim(array, peak) \
    do { \
        if ((array)->capacity * sizeof *(array)->at > SMALL_ENOUGH && (array)->capacity / SLACK > (peak)) \
            tr_array_free(array); \
    } while (0)

void tr_sim_trim(tr_world *w) {
    tr_sim *sim = w->sim;
    if (++sim->ticks_since_trim < TICKS_BETWEEN_TRIMS) return;
    sim->ticks_since_trim = 0;
    tr_occupancy_trim(w);

    const tr_peaks peaks = sim->peaks;
    sim->peaks = (tr_peaks){0};
    for (int i = 0; i < sim->outbox_count; i++) {
        trim(&sim->outboxes[i].letters, peaks.letters);
        trim(&sim->outboxes[i].moved, peaks.moved);
    }
    trim(&sim->commands, peaks.commands);
    trim(&sim->spawned, peaks.commands / sizeof(tr_obj));
    trim(&sim->gathered, peaks.gathered);
}
