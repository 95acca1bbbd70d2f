// A stand-in for Agones' sidecar, on a free port of loopback. It follows the REST reference and the sidecar's source:
// the paths, methods and bodies, 64-bit numbers as strings, and counter changes that a watch shows only later.
#ifndef TROUPE_TESTS_SERVER_SIDECAR_H
#define TROUPE_TESTS_SERVER_SIDECAR_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/// Whoever touches it holds the sidecar's lock.
typedef struct sidecar_facts {
    const char *state, *address;
    const char *external; // an ExternalIP among its addresses, or NULL
    int game_port;
    bool has_counter;
    int64_t count, capacity; // as the cluster has them
    int64_t waiting;         // a difference that is yet to be applied
    bool batches;            // it stays so until the next change
    int failures;            // the next so many requests get a 500
    bool loses_answer;       // the next difference is taken, and never answered
    int healths, readies, allocates, shutdowns, watches;
    int wrong; // requests that the sidecar would refuse, or that came after the shutdown
} sidecar_facts;

typedef struct sidecar {
    uint16_t port;
    int listener, watcher;
    pthread_t thread;
    pthread_mutex_t lock;
    bool started;
    sidecar_facts facts;
} sidecar;

/// Takes a port, on which connections are refused until it starts.
void sidecar_open(sidecar *s);
void sidecar_start(sidecar *s);
void sidecar_close(sidecar *s);

sidecar_facts sidecar_look(sidecar *s);

/// Runs the statements with `f` pointing to the facts, and then tells the watcher.
#define sidecar_change(s, ...) \
    do { \
        pthread_mutex_lock(&(s)->lock); \
        sidecar_facts *f = &(s)->facts; \
        __VA_ARGS__; \
        sidecar_publish(s); \
        pthread_mutex_unlock(&(s)->lock); \
    } while (0)
void sidecar_publish(sidecar *s);

/// What a GameServerAllocation does. False if there is no capacity for it.
bool sidecar_allocate(sidecar *s);

#endif
