// The format of a recording: a container of sections, whose steps are a stream of operations. docs/recordings.md
// describes it. None of these numbers may change.
#ifndef TROUPE_REPLAY_RECORDING_FORMAT_H
#define TROUPE_REPLAY_RECORDING_FORMAT_H

#include "base/container.h"

#include <troupe/recording.h>

extern const tr_container_format tr_recording_format;

enum {
    TR_SECTION_TITLE = 'T', // two texts: the game and the origin
    TR_SECTION_BUILD = 'B', // a text: the build of the physics, once a world has used it
    TR_SECTION_KEY = 'K',   // a saved game's plain bytes
    TR_SECTION_STEPS = 'S', // the block's number, operations, their noise, and its size in four bytes
    TR_SECTION_CRASH = 'C', // the same, not compressed, and the last in the file
    TR_SECTION_END = 'E',   // how many blocks there were
};

// A block of steps is compressed against the one before. What would spoil the operations' patterns, which is the checks
// and the actions' values, lies apart in the noise.
//
// An operation is a byte and what follows it. Those from WORLD to COMMANDS act on the chosen layer's world.
typedef enum tr_operation {
    TR_OP_STEP,         // ends a step
    TR_OP_LAYERS,       // how many worlds there are from here on
    TR_OP_LAYER,        // chooses one
    TR_OP_WORLD,        // its history, and the rest of an EDIT: this is another world, with no past
    TR_OP_EDIT,         // its reach plus one, and the rest of a KEY: it was changed to this
    TR_OP_KEY,          // a key frame's number, and for a new one its base's and its hash: it is like this already
    TR_OP_TICK,         // it took the input since its last state, and ticked
    TR_OP_CHECKED_TICK, // the same, and the noise has two bytes of the result's hash
    TR_OP_INPUT,        // it only took the input
    TR_OP_REWIND,       // by how many ticks
    TR_OP_COMMANDS,     // the size and bytes of all that wait
    TR_OP_CHANNEL,      // a player and a text, with a number if that is empty: an action, which gets the next index
    TR_OP_NOTE,         // its size, and the size and bytes of its changes
    TR_OP_CRASH,        // 1 if that was within a tick of the chosen layer, else 0

    // With the bits below, an action's new state. If the index does not fit, it follows. The noise has 0 for a value of
    // zero, or 1 more than the zigzag of how its bits differ from the course's guess.
    TR_OP_ACTION = 0x80,
    TR_ACTION_PRESSED = 0x40,
    TR_ACTION_RELEASED = 0x20,
    TR_ACTION_INDEX = 0x1f, // all ones: it follows
} tr_operation;

// The course of an action's values other than zero, as bits. The guess is that they go on changing as they last did,
// which suits a pointer that a camera carries. Whole numbers make that the same guess on every machine.
typedef struct tr_course {
    uint32_t last, change;
} tr_course;

static inline void tr_course_take(tr_course *course, uint32_t bits) {
    const uint32_t change = bits - course->last;
    *course = (tr_course){bits, change + (1u << 22) < 1u << 23 ? change : 0}; // a leap is not likely to go on
}

static inline uint32_t tr_course_encode(tr_course *course, uint32_t bits) {
    const uint32_t miss = bits - course->last - course->change;
    tr_course_take(course, bits);
    return miss << 1 ^ (0 - (miss >> 31));
}

static inline uint32_t tr_course_decode(tr_course *course, uint32_t zigzag) {
    tr_course_take(course, course->last + course->change + (zigzag >> 1 ^ (0 - (zigzag & 1))));
    return course->last;
}

// ---- recording.c. Match recordings are opened with these too. ----

// A text, in which all that is not printable is replaced where it lies.
TR_INTERNAL const char *tr_read_printable(tr_reader *in);

// Says how a recording that is not whole ends, at that byte.
TR_INTERNAL void tr_describe_fault(const tr_recording_info *info, size_t offset, bool plays, const char *file,
                                   tr_error *fault);

// The caller frees it. NULL and an error if it is too large.
TR_INTERNAL unsigned char *tr_copy_recording(const void *bytes, size_t size, const char *file, tr_error *error);

// ---- recording_notes.c ----
// A note's changes are runs: how many bytes to pass, how many follow, and what to add to each.

// Appends what turns `from` into `to`, which are both `size` bytes.
void tr_note_changes(tr_bytes *out, const unsigned char *from, const unsigned char *to, size_t size);

// False if they do not fit the note.
bool tr_note_change(tr_bytes *note, tr_reader changes);

#endif
