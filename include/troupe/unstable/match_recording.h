// Opening and playing what tr_net_record wrote, as `troupe replay` does. A replay belongs to the thread that has its
// world.
#ifndef TROUPE_UNSTABLE_MATCH_RECORDING_H
#define TROUPE_UNSTABLE_MATCH_RECORDING_H

#include <troupe/recording.h>

TR_BEGIN_C_

enum { TR_MATCH_RECORDING_VERSION = 1 }; ///< Of the format: what is written, and the newest that is read.

/// Any number of threads may share one.
typedef struct tr_match_recording tr_match_recording;

/// Whether the bytes start as a match recording does. The first eight are enough.
TR_API bool tr_is_match_recording(const void *bytes, size_t size);

/// As tr_recording_open and its kin, with the same limit on size.
TR_API tr_match_recording *tr_match_recording_open(const char *path, tr_error *error);
TR_API tr_match_recording *tr_match_recording_open_bytes(const void *bytes, size_t size, const char *file,
                                                         tr_error *error);
TR_API void tr_match_recording_close(tr_match_recording *match);

/// Reads every tick and checks its hashes, with none of the game's code. False and an error for a damaged recording,
/// but not for one that is only cut short.
TR_API bool tr_match_recording_check(const tr_match_recording *match, tr_error *error);

/// The plain facts of a match recording.
typedef struct tr_match_recording_info {
    tr_recording_info recording;  ///< Each step is a tick. They count from 1, and step 0 shows the first too.
    const char *scene;            ///< The first, but printable.
    size_t scenes;                ///< How many were played, one after another.
    const uint64_t *scene_starts; ///< The step at which each began.
    float dt;
} tr_match_recording_info;

/// It lasts as long as the recording.
TR_API const tr_match_recording_info *tr_match_recording_info_of(const tr_match_recording *match);

/// A match recording that is being played.
typedef struct tr_match_replay tr_match_replay;

/// How a replay gets its worlds. `load` is needed.
typedef struct tr_match_replay_options {
    /// Gives a freshly loaded world of a scene, or NULL and an error. The name comes from the file: do not trust it.
    tr_world *(*load)(void *context, const char *scene, tr_error *error);
    void (*unload)(void *context, tr_world *w); ///< NULL means tr_world_destroy.
    void *context;
} tr_match_replay_options;

/// A replay at step 0, which the caller destroys before it closes the recording. NULL and an error if that fails.
TR_API tr_match_replay *tr_match_replay_create(const tr_match_recording *match, const tr_match_replay_options *options,
                                               tr_error *error);
TR_API void tr_match_replay_destroy(tr_match_replay *replay); ///< NULL does nothing.

/// Goes to any step, or to the last if there is no such step. Only going to the next one emits cues. False and an error
/// if the recording is damaged there or its scene cannot be loaded, and the world then holds some other moment.
TR_API bool tr_match_replay_seek(tr_match_replay *replay, uint64_t step, tr_error *error);

/// Chooses who is watched, from the next seek on. Zero, as at first, leaves that to the recording.
TR_API void tr_match_replay_watch(tr_match_replay *replay, int player);

/// A moment of a replay.
typedef struct tr_match_place {
    tr_world *world; ///< Good until the next seek, to read or draw.
    uint64_t step;
    bool types_changed; ///< Some type that it has met so far is no longer declared as it was.
} tr_match_place;

/// Where the replay is now.
TR_API tr_match_place tr_match_replay_place(const tr_match_replay *replay);

TR_END_C_

#endif
