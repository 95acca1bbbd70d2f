// A pool of threads that share out numbered jobs.
#ifndef TROUPE_BASE_WORKERS_H
#define TROUPE_BASE_WORKERS_H

#include <troupe/detail/compiler.h>

typedef struct tr_workers tr_workers;

/// `worker` is below tr_workers_count, and no two jobs with the same one run at once.
typedef void tr_job(void *context, size_t index, int worker);

/// A pool of `threads` workers, the caller among them. It has fewer if the system refuses a thread, and at least one.
TR_INTERNAL tr_workers *tr_workers_create(int threads);

TR_INTERNAL int tr_workers_count(const tr_workers *workers);

/// Runs `job` once for each index below `count`, and returns when all are done and their writes are visible. The caller
/// is worker 0. It allocates nothing. One run at a time, so not from a job. A NULL pool runs them all here, in order.
TR_INTERNAL void tr_workers_run(tr_workers *workers, size_t count, tr_job *job, void *context);

/// Ends the threads. NULL is fine.
TR_INTERNAL void tr_workers_destroy(tr_workers *workers);

#endif
