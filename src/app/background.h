// Files that are read on a thread while the game runs on. Each scene has a queue of them, of which the first is being
// read. Only the reading leaves the loop's thread.
#ifndef TROUPE_APP_BACKGROUND_H
#define TROUPE_APP_BACKGROUND_H

#include "app/level_file.h"

#include <pthread.h>

typedef struct tr_load {
    tr_scene_change change; ///< Its name is interned.
    uint64_t asked;         ///< The world's tick count after the tick that asked, or zero.
    tr_read_progress reading;

    // The thread's, until `finished`.
    tr_level_file file;
    bool ok;
    tr_error error;

    atomic_bool finished;
    bool started, has_thread;
    pthread_t thread;
} tr_load;

typedef TR_ARRAY(tr_load *) tr_loads;

/// Takes over `file`, which is yet to be read.
void tr_loads_add(tr_loads *queue, tr_scene_change change, uint64_t asked, tr_level_file file);

/// Whether the queue has a load of this kind and name.
bool tr_loads_have(const tr_loads *queue, tr_change_kind kind, const char *name);

/// Takes out the first load, for the caller to free, if it has been read; with `wait`, once it has. Otherwise NULL.
tr_load *tr_loads_take(tr_loads *queue, bool wait);

/// Tells a load to stop, and without waiting for that moves it to `cancelled`.
void tr_loads_cancel(tr_loads *queue, size_t index, tr_loads *cancelled);

/// Frees the cancelled loads that have stopped; with `wait`, all of them.
void tr_loads_reap(tr_loads *cancelled, bool wait);

/// Waits for the load's thread.
void tr_load_free(tr_load *load);

#endif
