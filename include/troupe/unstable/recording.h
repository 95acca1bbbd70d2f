// What `troupe replay` and `check` need of recordings beyond troupe/recording.h, whose rules for threads hold here.
#ifndef TROUPE_UNSTABLE_RECORDING_H
#define TROUPE_UNSTABLE_RECORDING_H

#include <troupe/recording.h>

TR_BEGIN_C_

/// For a process that is about to die: writes what is waiting, with the input of the running tick. It neither allocates
/// nor locks, so a signal handler on any thread may call it. Gives false if it could not. Nothing is recorded after it.
TR_API bool tr_recorder_salvage(tr_recorder *recorder);

/// Whether the bytes start as a recording does. The first eight are enough.
TR_API bool tr_is_recording(const void *bytes, size_t size);

/// Checks what opening left packed, the key frames, as far as that needs none of the game's code. Gives false and an
/// error for a damaged recording, but not for one that is only cut short.
TR_API bool tr_recording_check(const tr_recording *recording, tr_error *error);

/// What the recording itself knows of a step's topmost world, whatever a replay makes of it.
typedef struct tr_recorded_step {
    bool key;      ///< It has a key frame, so a replay shows it as it was even if the game has changed.
    bool replaced; ///< It is another world than in the step before.
    bool rewound;  ///< The step went back in time.
    bool hashed;   ///< Its tick has a hash, by which a replay tells whether it has parted.
} tr_recorded_step;

/// All zero past the last step.
TR_API tr_recorded_step tr_recording_step(const tr_recording *recording, uint64_t step);

/// Goes to the last step, and runs the ticks that a salvaged recording holds beyond it, which should crash as the game
/// did. Gives false and an error if the crash was in no tick.
TR_API bool tr_replay_crash(tr_replay *replay, tr_error *error);

TR_END_C_

#endif
