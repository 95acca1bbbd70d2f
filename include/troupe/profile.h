// Where the time goes: by phase, system and hook, as numbers, as a table, and as a trace for Perfetto.
//
//     tr_profile *profile = tr_profile_create(NULL);
//     tr_world_set_profile(w, profile);
//     for (int i = 0; i < 600; i++) tr_tick(w);
//     tr_profile_print(profile, stderr);
//
// Times come from the world's clock. A profile changes no result, and belongs to the thread that has its worlds.
#ifndef TROUPE_PROFILE_H
#define TROUPE_PROFILE_H

#include <troupe/error.h>
#include <troupe/world.h>

#include <stdio.h>

TR_BEGIN_C_

/// The times that have been measured.
typedef struct tr_profile tr_profile;

/// Zero means the default.
typedef struct tr_profile_options {
    size_t trace_spans; ///< How many of the latest spans to keep for tr_profile_save_trace, at 32 bytes each: none.
} tr_profile_options;

/// An empty profile, which the caller destroys. `options` may be NULL.
TR_API tr_profile *tr_profile_create(const tr_profile_options *options);

/// No world may still have it. NULL does nothing.
TR_API void tr_profile_destroy(tr_profile *profile);

/// From now on the world adds its times to `profile`, or with NULL to none. Several worlds with one clock can share a
/// profile. Not from a hook or a system.
TR_API void tr_world_set_profile(tr_world *w, tr_profile *profile);

/// Forgets all that was measured. Not from a hook or a system.
TR_API void tr_profile_reset(tr_profile *profile);

/// What an entry measures.
typedef enum tr_profile_kind {
    TR_PROFILE_PHASE,  ///< A tick, a frame's hooks, or a part of a tick such as "physics", "sync" or "history".
    TR_PROFILE_SYSTEM, ///< Named as it was declared.
    TR_PROFILE_HOOK,   ///< Named for its type and itself: "Bullet.on_update".
} tr_profile_kind;

/// The totals of one thing in one place. Its times include those of the entries inside it.
typedef struct tr_profile_entry {
    const char *name; ///< Lasts as long as the process.
    tr_profile_kind kind;
    int depth;         ///< It is inside the nearest earlier entry that is less deep.
    uint64_t calls;    ///< How often it ran.
    uint64_t rows;     ///< For a system: the rows or queue items that it was offered.
    uint64_t wall_ns;  ///< From its start to its end.
    uint64_t cpu_ns;   ///< The time that threads worked on it, added up. Waiting for another thread does not count.
    uint64_t worst_ns; ///< The most wall time that it took in one tick or frame.
} tr_profile_entry;

/// The entries as an outline, with phases in their order and systems and hooks slowest first. The profile owns them
/// until the next call of this or of tr_profile_print.
TR_API const tr_profile_entry *tr_profile_entries(tr_profile *profile, size_t *count);

/// The number of ticks measured.
TR_API uint64_t tr_profile_ticks(const tr_profile *profile);

/// Writes the entries as a table, with the mean times for a tick.
TR_API void tr_profile_print(tr_profile *profile, FILE *to);

/// Writes the kept spans as Trace Event JSON, with a track for each thread. Gives false and an error if it cannot.
TR_API bool tr_profile_save_trace(const tr_profile *profile, const char *path, tr_error *error);

TR_END_C_

#endif
