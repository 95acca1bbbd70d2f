// Recordings: what happened to a world, step by step, in a form that plays bit for bit on any machine.
//
// A recorder follows worlds by itself. It keeps the input of each tick, each rewind, and a key frame wherever a world
// was changed in any other way, so nothing that runs between ticks has to run again in a replay.
//
//     tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.path = "run.rec"}, &error);
//     do tr_recorder_step(recorder, &(tr_recorder_view){.world = w}, NULL);
//     while (play_one_step(w));
//     tr_recorder_finish(recorder, &error);
//
// A step is one turn of the loop: mostly one tick, but it may hold several, a rewind or nothing. Step 0 is the start.
// A recorder or a replay belongs to the thread that has its worlds. Any number of threads may share a tr_recording.
#ifndef TROUPE_RECORDING_H
#define TROUPE_RECORDING_H

#include <troupe/error.h>
#include <troupe/world.h>

TR_BEGIN_C_

/// The format's version and limits.
enum {
    TR_RECORDING_VERSION = 1,         ///< Of the format: what is written, and the newest that is read.
    TR_RECORDING_MAX_SIZE = 1 << 30,  ///< Bytes in a file, and in all its steps once they are unpacked.
    TR_RECORDING_MAX_STEPS = 1 << 25, ///< Steps, and ticks: six days at 60 a second.
    TR_RECORDING_MAX_WORLDS = 256,    ///< In one step.
    TR_RECORDING_MAX_NOTE = 1 << 20,  ///< Bytes in one step's note.
};

// ---- Recording ----

/// A recording that is being made.
typedef struct tr_recorder tr_recorder;

/// Zero means the default, but one of `path` and `write` is needed.
typedef struct tr_recorder_options {
    const char *path; ///< The file to make or replace. It grows as the game goes on.

    /// In place of a file: takes the next bytes of the recording, or gives false to stop it.
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;

    const char *game;   ///< The game's name.
    const char *origin; ///< Any text by which its maker may find the game again.

    /// The ticks from one key frame to the next, which is the most that a seek has to run, and from one hash to the
    /// next: 300 and 1, and further apart in a large world.
    int key_interval, hash_interval;
} tr_recorder_options;

/// How things stand at the end of a step.
typedef struct tr_recorder_view {
    tr_world *world;
    tr_world *const *beneath; ///< Other worlds that are shown, such as a level under a menu, the lowest first.
    size_t beneath_count;
    const void *note; ///< Any bytes to keep with the step, such as what a HUD shows. Only their changes take room.
    size_t note_size;
} tr_recorder_view;

/// Gives NULL and an error if the file cannot be made.
TR_API tr_recorder *tr_recorder_create(const tr_recorder_options *options, tr_error *error);

/// Ends a step, and follows the view's worlds from here on; any may be destroyed meanwhile, and none may have another
/// recorder. It ends the life of component pointers but is no sync point, which would alter the run: a world with
/// changes pending is shown as it last was, until it is settled.
///
/// False and an error mean that recording has stopped for good, as on a full disk. What was written still plays.
TR_API bool tr_recorder_step(tr_recorder *recorder, const tr_recorder_view *view, tr_error *error);

/// Writes the steps so far, which otherwise happens once in 60. It fails as tr_recorder_step does.
TR_API bool tr_recorder_flush(tr_recorder *recorder, tr_error *error);

/// Ends the recording and frees the recorder. Gives false and an error unless all was written. NULL gives true.
TR_API bool tr_recorder_finish(tr_recorder *recorder, tr_error *error);

// ---- Opening ----

/// A recording that has been read. It never changes.
typedef struct tr_recording tr_recording;

/// Reads a recording and checks its checksums, with none of the game's code. One that is cut short or damaged opens
/// with the steps before the fault: see its `ending`. Gives NULL and an error if not even its start is there.
TR_API tr_recording *tr_recording_open(const char *path, tr_error *error);

/// The same from `size` bytes, which are copied. `file` is for errors, and may be NULL.
TR_API tr_recording *tr_recording_open_bytes(const void *bytes, size_t size, const char *file, tr_error *error);

/// Call it once its replays are gone. NULL does nothing.
TR_API void tr_recording_close(tr_recording *recording);

/// Why a recording has no more steps.
typedef enum tr_recording_ending {
    TR_RECORDING_WHOLE,
    TR_RECORDING_CUT,     ///< It was never finished, or the file has lost its end.
    TR_RECORDING_CRASHED, ///< The game crashed, and this is what it had by then.
    TR_RECORDING_DAMAGED, ///< What follows its last step here is not what was written.
} tr_recording_ending;

/// The plain facts of a recording.
typedef struct tr_recording_info {
    int version;               ///< Of the format.
    const char *game, *origin; ///< As the recorder was given them, but printable. Never NULL.
    uint64_t steps;            ///< The number of the last.
    uint64_t ticks, rewinds, key_frames;
    size_t size; ///< Of the file.
    tr_recording_ending ending;
    const tr_error *fault;     ///< Says how it ends, and where. NULL if it is whole.
    const char *physics_build; ///< What tr_physics_build gave, but printable. NULL if no rigid body was simulated.
} tr_recording_info;

/// It lasts as long as the recording.
TR_API const tr_recording_info *tr_recording_info_of(const tr_recording *recording);

// ---- Playing ----

/// A recording that is being played.
typedef struct tr_replay tr_replay;

/// Zero means the default.
typedef struct tr_replay_options {
    /// The world to play the lowest recorded one in, with the modules and groups that the game gives it. It stays the
    /// caller's, who leaves it alone until the replay is destroyed. Otherwise the replay makes one.
    tr_world *world;

    /// Makes each other world that is needed, with the game's settings and assets, for the replay to destroy. Its
    /// history only makes going back faster. By default a world has one thread and the recorded history.
    tr_world *(*make_world)(void *context);
    void *context;

    bool check_keys; ///< Stepping past a key frame also loads it and checks it, as a seek would need it.
} tr_replay_options;

/// A replay at step 0. `options` may be NULL. Gives NULL and an error if this game cannot load the first key frame.
TR_API tr_replay *tr_replay_create(const tr_recording *recording, const tr_replay_options *options, tr_error *error);

/// NULL does nothing.
TR_API void tr_replay_destroy(tr_replay *replay);

/// Goes to the end of any step, or of the last if there is no such step. Going to the next one checks every hash on the
/// way; going further checks where it lands. Gives false and an error if a key frame cannot be loaded, and the worlds
/// then hold some other moment of the recording.
TR_API bool tr_replay_seek(tr_replay *replay, uint64_t step, tr_error *error);

/// The step that it is at.
TR_API uint64_t tr_replay_position(const tr_replay *replay);

/// This step's topmost world, and all that the recorder was shown. They are good until the next seek, to read, draw,
/// hash or save, but not to change. tr_rewind_reach gives what it gave in the recorded run.
TR_API tr_world *tr_replay_world(const tr_replay *replay);
TR_API tr_recorder_view tr_replay_view(const tr_replay *replay);

/// Where a replay and its recording part. From each later key frame it goes on as recorded.
typedef struct tr_parting {
    /// The game's types are not those recorded, so hashes say nothing and only key frames are compared.
    bool types_changed;

    bool parted;          ///< A difference was found, and the rest is filled in.
    uint64_t first, last; ///< It arose in one of these steps, which are the same where each tick has a hash.
    uint64_t key_step;    ///< The first key frame that showed it, or zero if there has been none yet.
    char field[512];      ///< The first object, component and field that differed there, with both values.

    char text[1024]; ///< All of that as a sentence, or "" if there is nothing to tell.
} tr_parting;

/// The earliest found so far. It lasts as long as the replay.
TR_API const tr_parting *tr_replay_parting(const tr_replay *replay);

TR_END_C_

#endif
