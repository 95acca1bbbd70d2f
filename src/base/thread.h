// The lock. It is not recursive.
#ifndef TROUPE_BASE_THREAD_H
#define TROUPE_BASE_THREAD_H

#include <pthread.h>

typedef struct tr_mutex {
    pthread_mutex_t handle;
} tr_mutex;

/// For a static lock, which needs neither tr_mutex_init nor tr_mutex_destroy.
#define TR_MUTEX_INIT {PTHREAD_MUTEX_INITIALIZER}

static inline void tr_mutex_init(tr_mutex *mutex) {
    pthread_mutex_init(&mutex->handle, NULL);
}
static inline void tr_mutex_lock(tr_mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}
static inline void tr_mutex_unlock(tr_mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}
static inline void tr_mutex_destroy(tr_mutex *mutex) {
    pthread_mutex_destroy(&mutex->handle);
}

#endif
