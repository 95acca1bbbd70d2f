// A recording, opened. Its worlds pass through states, which form a forest:
//
//     key frame - tick - tick - tick - tick (with a key frame) - tick
//                           |
//                           + - tick - tick        <- after a rewind
//
// A state follows from its parent by input and mostly a tick, or is a key frame that follows from nothing. A step names
// the state of each world at its end. So a rewind is only a step that names an earlier state, and any state can be made
// from the nearest key frame above it, whatever history the world has.
#ifndef TROUPE_REPLAY_RECORDED_H
#define TROUPE_REPLAY_RECORDED_H

#include "base/container.h"
#include "sim/kept_input.h"

#include <troupe/recording.h>

// States and key frames are numbered from 1. The first of each list stands for none.
typedef struct tr_recorded_state {
    uint32_t parent;
    uint32_t key;     // a key frame that holds it
    uint32_t earlier; // of a tick: where a rewind by one leads
    uint32_t step;    // in which it arose

    // Its input: the actions that differ from the parent's, and all commands. The next state's start where these end.
    uint32_t actions_end, commands_end;

    int32_t reach; // of rewinds, during its tick
    uint16_t check;
    uint8_t layer;
    bool ticked, has_check;
    bool new_world; // it is the first of a world, and no edit
} tr_recorded_state;

typedef struct tr_recorded_key {
    tr_section section;
    uint32_t base; // the key frame that it was compressed against, which has no base itself
    uint64_t hash;
} tr_recorded_key;

// One world at the end of one step.
typedef struct tr_placing {
    uint32_t state;
    int32_t reach;
} tr_placing;

typedef struct tr_step_entry {
    uint32_t states_end, placings_end; // as above
    uint32_t note;                     // from 1; zero for none yet
    bool replaced, rewound;
} tr_step_entry;

// A note, whole or as changes to the one before, in the recording's `note_bytes`.
typedef struct tr_recorded_note {
    uint32_t offset, stored_size, size;
    bool whole;
} tr_recorded_note;

struct tr_recording {
    tr_recording_info info;
    tr_error fault;
    char *file; // or NULL
    unsigned char *bytes;
    tr_bytes head, build; // which hold the texts of `info`
    int history;          // the longest of any world

    TR_ARRAY(tr_step_entry) steps;
    TR_ARRAY(tr_placing) placings;
    TR_ARRAY(tr_recorded_state) states;
    TR_ARRAY(tr_recorded_key) keys;
    tr_actions actions;
    tr_bytes commands;
    TR_ARRAY(tr_recorded_note) notes;
    tr_bytes note_bytes;
    bool crashed_in_tick; // the last state is that tick's
};

// The worlds at the end of a step, the lowest first.
static inline const tr_placing *tr_placings_of(const tr_recording *recording, size_t step, size_t *count) {
    const uint32_t first = step ? recording->steps.at[step - 1].placings_end : 0;
    *count = recording->steps.at[step].placings_end - first;
    return recording->placings.at + first;
}

// The first of the states that arose in a step, which end at its `states_end`.
static inline uint32_t tr_first_state_of(const tr_recording *recording, size_t step) {
    return step ? recording->steps.at[step - 1].states_end : 1;
}

// Unpacks key frames, and keeps the last base for the next. All zero is the start.
typedef struct tr_key_reader {
    tr_bytes base, plain;
    uint32_t base_key;
} tr_key_reader;

// The caller closes it with tr_saved_close. NULL on failure.
struct tr_saved *tr_recorded_key_open(const tr_recording *recording, uint32_t key, tr_key_reader *reader,
                                      tr_error *error);
void tr_key_reader_free(tr_key_reader *reader);

// Replaces what `out` holds with a note.
void tr_recorded_note_get(const tr_recording *recording, uint32_t note, tr_bytes *out);

#endif
