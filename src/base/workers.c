// The thread pool. A run opens a gate; helpers that arrive in time go in and claim jobs; the caller closes the gate
// when none are left, and waits only for those inside. So a helper that is slow to wake holds nobody up.
#include "base/workers.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/simulating.h"
#include "base/thread.h"

#include <stdatomic.h>

enum { GATE_OPEN = 1 << 30, SPINS = 400, MOST_WORKERS = 1024 };

typedef struct helper {
    tr_workers *pool;
    pthread_t thread;
    int number;
} helper;

// A place to sleep until an atomic changes, which costs whoever changes it nothing while it is empty.
typedef struct bedroom {
    pthread_cond_t changed;
    atomic_int sleepers;
} bedroom;

struct tr_workers {
    // The run. Written only while the gate is closed and nobody is inside.
    tr_job *job;
    void *context;
    size_t count;
    bool simulating;

    atomic_size_t next;
    atomic_uint gate; // GATE_OPEN, plus the number of helpers inside
    atomic_uint runs; // changes to call the helpers
    atomic_bool ending;
    tr_mutex lock;
    bedroom idle, finishing;
    int helper_count;
    helper helpers[];
};

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// Gives the new value.
static unsigned wait_for_change(tr_workers *pool, bedroom *room, atomic_uint *watched, unsigned old) {
    for (int i = 0; i < SPINS && atomic_load_explicit(watched, memory_order_relaxed) == old; i++) relax();
    unsigned now = atomic_load(watched);
    if (now != old) return now;
    tr_mutex_lock(&pool->lock);
    atomic_fetch_add(&room->sleepers, 1);
    while ((now = atomic_load(watched)) == old) pthread_cond_wait(&room->changed, &pool->lock.handle);
    atomic_fetch_sub(&room->sleepers, 1);
    tr_mutex_unlock(&pool->lock);
    return now;
}

static void wake(tr_workers *pool, bedroom *room) {
    if (atomic_load(&room->sleepers) == 0) return;
    // Passing through the lock ensures that whoever counted as a sleeper is by now waiting for the signal.
    tr_mutex_lock(&pool->lock);
    tr_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&room->changed);
}

static void work(tr_workers *pool, int worker) {
    for (size_t index; (index = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed)) < pool->count;)
        pool->job(pool->context, index, worker);
}

static bool enter(tr_workers *pool) {
    for (unsigned gate = atomic_load(&pool->gate); gate & GATE_OPEN;)
        if (atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1)) return true;
    return false;
}

static void *help(void *argument) {
    const helper *self = argument;
    tr_workers *pool = self->pool;
    for (unsigned seen = 0;;) {
        seen = wait_for_change(pool, &pool->idle, &pool->runs, seen);
        if (atomic_load(&pool->ending)) return NULL;
        if (!enter(pool)) continue;
        tr_float_mode_reset();
        tr_set_simulating(pool->simulating);
        work(pool, self->number);
        if (atomic_fetch_sub(&pool->gate, 1) == 1) wake(pool, &pool->finishing);
    }
}

tr_workers *tr_workers_create(int threads) {
    int wanted = threads < 1 ? 0 : threads > MOST_WORKERS ? MOST_WORKERS - 1 : threads - 1;
    tr_workers *pool = tr_alloc_zero(sizeof *pool + (size_t)wanted * sizeof *pool->helpers);
    tr_mutex_init(&pool->lock);
    pthread_cond_init(&pool->idle.changed, NULL);
    pthread_cond_init(&pool->finishing.changed, NULL);
    for (; pool->helper_count < wanted; pool->helper_count++) {
        helper *added = &pool->helpers[pool->helper_count];
        added->pool = pool;
        added->number = pool->helper_count + 1;
        if (pthread_create(&added->thread, NULL, help, added) != 0) break;
    }
    return pool;
}

int tr_workers_count(const tr_workers *workers) {
    return workers ? workers->helper_count + 1 : 1;
}

void tr_workers_run(tr_workers *workers, size_t count, tr_job *job, void *context) {
    if (tr_workers_count(workers) == 1 || count <= 1) {
        for (size_t i = 0; i < count; i++) job(context, i, 0);
        return;
    }
    TR_ASSERT(atomic_load(&workers->gate) == 0, "tr_workers_run: a run is under way; do not start one from a job");
    workers->job = job;
    workers->context = context;
    workers->count = count;
    workers->simulating = tr_is_simulating();
    atomic_store_explicit(&workers->next, 0, memory_order_relaxed);
    atomic_store(&workers->gate, GATE_OPEN);
    atomic_fetch_add(&workers->runs, 1);
    wake(workers, &workers->idle);

    work(workers, 0);

    unsigned inside = atomic_fetch_sub(&workers->gate, GATE_OPEN) - GATE_OPEN;
    while (inside > 0) inside = wait_for_change(workers, &workers->finishing, &workers->gate, inside);
}

void tr_workers_destroy(tr_workers *workers) {
    if (!workers) return;
    atomic_store(&workers->ending, true);
    atomic_fetch_add(&workers->runs, 1);
    wake(workers, &workers->idle);
    for (int i = 0; i < workers->helper_count; i++) pthread_join(workers->helpers[i].thread, NULL);
    pthread_cond_destroy(&workers->idle.changed);
    pthread_cond_destroy(&workers->finishing.changed);
    tr_mutex_destroy(&workers->lock);
    tr_free(workers);
}
