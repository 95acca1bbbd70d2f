// Cues: how sounds and effects leave the simulation. A cue is any TR_STRUCT with no list or string. It is no part of
// the state, so a tick that is run again does not play it twice, and one that is undone is cancelled. The calls belong
// to the thread that has the world.
#ifndef TROUPE_CUE_H
#define TROUPE_CUE_H

#include <troupe/system.h>

TR_BEGIN_C_

// ---- In the simulation ----

/// `tr_emit(w, source, T, .field = value, ...)` emits a cue, from a hook or between ticks. `source` is the object that
/// it comes from, or TR_NO_OBJ.
#define tr_emit(w, source, ...) (TR_CALL2_(tr_emit_value, tr_world *, w, tr_obj, source, TR_TYPE, __VA_ARGS__, ))

/// `tr_command_emit(commands, source, T, ...)`: the same from a system, in its turn among the commands.
#define tr_command_emit(commands, source, ...) \
    (TR_CALL2_(tr_command_emit_value, tr_commands *, commands, tr_obj, source, TR_TYPE, __VA_ARGS__, ))

/// The same by tr_type. The value is copied, and NULL means the defaults.
TR_API void tr_emit_value(tr_world *w, tr_obj source, const tr_type *type, const void *value);
TR_API void tr_command_emit_value(tr_commands *commands, tr_obj source, const tr_type *type, const void *value);

// ---- In presentation ----

/// A cue that starts, or one that had started and did not happen after all.
typedef struct tr_cue {
    uint64_t id;   ///< Never zero, and never that of another cue in the process. A cancellation has that of the start.
    uint64_t tick; ///< The tr_tick_count when it was emitted.
    tr_obj source; ///< It may be dead. For a cancellation it may be another object by now.
    const tr_type *type;
    const void *data;
    bool cancelled;
} tr_cue;

/// The cue's data if it is a T, else NULL.
#define tr_cue_as(cue, T) ((const T *)tr_cue_data(cue, TR_TYPE(T)))

/// What has changed since the last call: first the cues that are cancelled, then those that start, in the order
/// emitted. The world owns them, until the next call. It is no sync point, and is not for a hook or a system.
///
/// What was undone and has not happened again by now is cancelled, and is new if it happens later. So call it after a
/// rollback has caught up, but straight after a rewind that the player is to see.
///
/// A world remembers the cues of its last 256 ticks, or of its whole history if that is longer. Until the first call it
/// keeps only those of the last tick.
TR_API const tr_cue *tr_cues_take(tr_world *w, size_t *count);

/// The cues that wait to be taken will never start: for after a seek, or ticks that only caught up.
TR_API void tr_cues_skip(tr_world *w);

/// tr_cue_as by tr_type.
static inline const void *tr_cue_data(const tr_cue *cue, const tr_type *type) {
    return cue->type == type ? cue->data : NULL;
}

TR_END_C_

#endif
