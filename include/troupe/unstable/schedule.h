// A world's schedule, for people to read: what runs in which order, what runs side by side, and why the rest waits. The
// calls belong to the thread that has the world.
#ifndef TROUPE_UNSTABLE_SCHEDULE_H
#define TROUPE_UNSTABLE_SCHEDULE_H

#include <troupe/world.h>

TR_BEGIN_C_

/// How an entry can use the world's threads.
typedef enum tr_sharing {
    TR_SHARING_SPLIT,      ///< Its rows are split over threads, where that pays, beside the rest of its wave.
    TR_SHARING_ONE_THREAD, ///< It runs on one thread, beside the rest of its wave.
    TR_SHARING_ALONE,      ///< Nothing else runs meanwhile.
} tr_sharing;

/// An earlier system that keeps one from an earlier wave.
typedef struct tr_schedule_wait {
    const char *system;
    const char *reason; ///< The access or the constraint, such as "move writes Position, and aim reads Position".
} tr_schedule_wait;

/// A system, or one type's hook.
typedef struct tr_schedule_entry {
    const char *name;  ///< As in a profile: "move", or "Bullet.on_update".
    const char *phase; ///< "on_input", "on_update", "early", "update", "physics", "late" or "on_late_update".
    int wave;          ///< From 1 in each phase. The systems of one wave run side by side. Zero for a hook.
    tr_sharing sharing;
    const char *reason; ///< Why it is not split, or "".

    /// All that would have to change for it to run a wave earlier.
    const tr_schedule_wait *waits;
    size_t wait_count;
} tr_schedule_entry;

/// What a tick runs, in order. The hooks of one phase take turns, object by object, and are listed by name.
typedef struct tr_schedule {
    const tr_schedule_entry *entries;
    size_t count;
    const char *const *groups; ///< All that any system names, whether or not this world chose them.
    size_t group_count;
} tr_schedule;

/// Describes the schedule, which follows from the declarations and the world's groups, and not from its objects. The
/// caller frees the result, which may outlast the world. Not from a hook or a system.
TR_API tr_schedule *tr_schedule_describe(tr_world *w);

/// NULL does nothing.
TR_API void tr_schedule_free(tr_schedule *schedule);

TR_END_C_

#endif
