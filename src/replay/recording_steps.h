// Reading a recording's blocks of operations into its lists of steps and states.
#ifndef TROUPE_REPLAY_RECORDING_STEPS_H
#define TROUPE_REPLAY_RECORDING_STEPS_H

#include "replay/recorded.h"
#include "replay/recording_format.h"

typedef struct tr_read_layer {
    uint32_t state, last_tick; // the latter is where a rewind by zero leads
    int32_t reach, history;
} tr_read_layer;

typedef struct tr_read_channel {
    uint64_t name;
    tr_course course;
    uint16_t player;
} tr_read_channel;

// What lasts from one block to the next. All zero but for `recording` is the start.
typedef struct tr_step_reader {
    tr_recording *recording;
    uint32_t blocks, named_keys;
    tr_read_layer layers[TR_RECORDING_MAX_WORLDS];
    uint32_t layer_count, chosen;
    TR_ARRAY(tr_read_channel) channels;
    tr_bytes note;
    size_t note_changes; // bytes since the last whole note
    tr_step_entry step;  // so far
    bool crashed;
    bool too_large; // for the limits or for the memory
    tr_reader in, noise;
} tr_step_reader;

// False if the block makes no sense or is `too_large`. The steps before the fault stay good.
bool tr_read_steps(tr_step_reader *reader, const unsigned char *block, size_t size);

void tr_step_reader_free(tr_step_reader *reader);

#endif
