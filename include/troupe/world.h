// Worlds. A world holds all the state of a simulation, and a process can hold any number of them. Each is used by one
// thread at a time, so unless a declaration says otherwise, a call belongs to the thread that has its world.
#ifndef TROUPE_WORLD_H
#define TROUPE_WORLD_H

#include <troupe/clock.h>
#include <troupe/declare.h>
#include <troupe/random.h>

TR_BEGIN_C_

/// Zero means the default.
typedef struct tr_world_options {
    double tick_rate;   ///< Ticks a second: 60.
    int threads;        ///< How many run systems, the caller's included: 1. The results are the same for any number.
    int history;        ///< How many ticks tr_rewind can go back: none.
    uint64_t seed;      ///< For the random numbers.
    const char *groups; ///< The groups of systems to run, such as "server, editor": all. Ungrouped systems always run.

    /// Times systems, for profiles and to tell which are worth several threads: the system's. It is copied, and any of
    /// the world's threads may read it.
    const tr_clock *clock;
} tr_world_options;

/// An empty world, which the caller destroys. `options` may be NULL. This is where faulty declarations are reported,
/// by a failed assertion.
TR_API tr_world *tr_world_create(const tr_world_options *options);

/// Destroys every object as tr_destroy does, then the singletons and the world. NULL does nothing.
TR_API void tr_world_destroy(tr_world *w);

/// Runs one tick: input hooks, update hooks, the four phases of systems, and late update hooks, with a sync point after
/// each. Not from a hook or a system.
TR_API void tr_tick(tr_world *w);

/// A sync point: moves the objects that gained or lost components to their places, which ends the life of every
/// component pointer. Ticks, hashes, snapshots, rewinds and scene files do the same. Not from a hook or a system.
TR_API void tr_sync(tr_world *w);

/// The number of ticks completed.
TR_API uint64_t tr_tick_count(const tr_world *w);

/// The length of a tick, in seconds.
TR_API float tr_dt(const tr_world *w);

/// The world's own generator, for the tr_rng_ functions, and 32 bits from it. It is part of the state. Draw one number
/// to a statement: compilers evaluate a call's arguments in different orders.
TR_API tr_rng *tr_world_rng(tr_world *w);
TR_API uint32_t tr_random(tr_world *w);

/// The world's one T, writable. Any TR_STRUCT can be a singleton, and starts with its defaults.
#define tr_single(w, T) ((T *)tr_single_mut(w, TR_TYPE(T)))

/// The same to read, from a const world. Never NULL: until the first tr_single, it points to the defaults themselves.
#define tr_get_single(w, T) ((const T *)tr_single_get(w, TR_TYPE(T)))

/// The same by tr_type.
TR_API void *tr_single_mut(tr_world *w, const tr_type *type);
TR_API const void *tr_single_get(const tr_world *w, const tr_type *type);

/// Something that belongs to a world but lives outside it, such as a cache of assets or a physics library.
typedef struct tr_module {
    const char *name;
    void *data;
    /// For a module with state: writes it, if it fits in `capacity` bytes, and returns its size either way. The bytes
    /// are hashed, kept in the history and in snapshots, so equal states must give equal bytes.
    size_t (*save)(void *data, void *bytes, size_t capacity);
    /// Takes back what `save` wrote, after a rewind or a restore. The size is zero if that world had no such module.
    void (*restore)(void *data, const void *bytes, size_t size);
    /// Called when the world is destroyed, after its objects.
    void (*destroy)(void *data);
} tr_module;

/// In one world. The engine has up to 16 of them.
enum { TR_MAX_MODULES = 64 };

/// Copies `module` into the world. Its name must be new there, and its functions may be NULL. One thread at a time may
/// add, while others look up.
TR_API void tr_world_add_module(tr_world *w, const tr_module *module);

/// The `data` of the module of that name, or NULL.
TR_API void *tr_world_module(const tr_world *w, const char *name);

TR_END_C_

#endif
