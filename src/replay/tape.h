// The writing end of a recording: it turns operations and key frames into sections, and knows nothing of why they come.
// After a failure every call does nothing, so a run of them needs one check.
#ifndef TROUPE_REPLAY_TAPE_H
#define TROUPE_REPLAY_TAPE_H

#include "replay/outlet.h"
#include "replay/recording_format.h"
#include "sim/kept_input.h"

// A key frame that later ones are compressed against.
typedef struct tr_base_key {
    tr_bytes plain;
    size_t stored_size;
    uint32_t number;
} tr_base_key;

typedef struct tr_tape {
    tr_outlet outlet;

    tr_bytes block; // room for a section's head, then the operations that wait
    tr_bytes noise; // their checks and values
    tr_bytes last_block;
    uint32_t blocks, steps, states, waiting_steps, placings;
    size_t unpacked; // bytes, for the limit
    int layer;
    bool build_named;

    tr_map channels;             // from a player and an action to an index
    TR_ARRAY(tr_course) courses; // by that index
    tr_bytes note;

    TR_ARRAY(tr_base_key) bases; // the last used is last
    uint32_t keys;
    uint64_t last_hash; // of the last key frame
    size_t last_size;   // unpacked
    tr_bytes plain, section, scratch;
} tr_tape;

// Starts a tape that is all zero. Close it after a failure too.
void tr_tape_open(tr_tape *tape, const tr_recorder_options *options);

// Writes the end, and frees all but the failure.
void tr_tape_close(tr_tape *tape);

// Each of these appends to the operations.
void tr_tape_choose(tr_tape *tape, int layer);
void tr_tape_put(tr_tape *tape, tr_operation operation);
void tr_tape_number(tr_tape *tape, uint64_t number);
void tr_tape_action(tr_tape *tape, tr_action action);
void tr_tape_commands(tr_tape *tape, const tr_world *w);
void tr_tape_tick(tr_tape *tape, const uint64_t *hash);
void tr_tape_note(tr_tape *tape, const void *note, size_t size);

// Writes a settled world as a key frame, and appends the reference to it.
void tr_tape_key(tr_tape *tape, tr_world *w);

// Writes the build of the world's physics, if it has any and none has been written.
void tr_tape_name_build(tr_tape *tape, const tr_world *w);

// Ends a step of so many worlds, and writes the block if that is due.
void tr_tape_step(tr_tape *tape, size_t worlds);
void tr_tape_flush(tr_tape *tape);

// Makes the room that tr_tape_salvage needs. Call it after each run of operations.
void tr_tape_prepare_salvage(tr_tape *tape);
bool tr_tape_salvage(tr_tape *tape, bool in_tick);

// ---- For tape_keys.c ----

// Writes `section`, and empties it.
void tr_tape_write_section(tr_tape *tape);

#endif
