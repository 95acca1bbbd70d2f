// Stills: all that is replicated in one tick. A run of them is what spectators, highlights and match recordings get.
//
// No frame of such a stream is ever lost, so each is coded against the motion of those before it, in about a quarter of
// the bytes of a snapshot. The code knows nothing of types. docs/observers.md has the layout, which may not change.
#ifndef TROUPE_NET_OBSERVERS_STILL_H
#define TROUPE_NET_OBSERVERS_STILL_H

#include "base/bytes.h"
#include "net/session.h"

/// The words of a slot are these, and then its object's state. Only a server's own stills fill them in.
enum {
    TR_SIGHT_LIMITED,                      // 1 if not everyone is shown it, and then the rest counts
    TR_SIGHT_BEARER,                       // 1 more than the player who controls it or an ancestor
    TR_SIGHT_TEAMS,                        // its `shown_to`
    TR_SIGHT_PLAYERS = TR_SIGHT_TEAMS + 2, // a bit for each who is shown it
    TR_SIGHT_END = TR_SIGHT_PLAYERS + TR_MAX_PLAYERS / 32,

    // In the world's slot
    TR_SIGHT_WATCHED = TR_SIGHT_BEARER, // the player whose view this is
    TR_SIGHT_ALL = TR_SIGHT_TEAMS,      // 1 if nothing is left out
};

/// Whether a player is shown the object of a slot whose sight is limited.
static inline bool tr_sight_has(const uint32_t *words, int player) {
    return words[TR_SIGHT_PLAYERS + player / 32] >> player % 32 & 1;
}

/// A letter's words are these, and then its state.
enum { TR_LETTER_SLOT, TR_LETTER_SOURCE, TR_LETTER_END };

/// The slot of a letter that is no cue.
#define TR_LETTER_MESSAGE UINT32_MAX

/// All zero is empty. The world's state has its true tick count.
typedef struct tr_still {
    uint32_t world; // changes when the scene is loaded anew
    float dt;
    char scene[TR_MAX_SCENE];
    TR_ARRAY(tr_words) slots; // empty where there is no object
    tr_words letters;         // each is its length and then its words
} tr_still;

/// Loops over the places of a still's letters, whose lengths lie before them.
#define tr_each_letter(still, i) for (size_t i = 1; i < (still)->letters.count; i += 1 + (still)->letters.at[i - 1])

/// Empties it, and keeps its memory.
void tr_still_begin(tr_still *still, uint32_t world, float dt, const char *scene);
void tr_still_free(tr_still *still);

/// Makes a slot a blank sight and `count` words of state, and gives the slot.
tr_words *tr_still_put(tr_still *still, size_t slot, const uint32_t *state, size_t count);

/// A letter that is too large for an object's state is left out.
void tr_still_add_letter(tr_still *still, uint32_t slot, uint32_t source, const uint32_t *state, size_t count);

/// Empty if there is no such slot.
static inline const tr_words *tr_still_slot(const tr_still *still, size_t slot) {
    static const tr_words empty;
    return slot < still->slots.count ? &still->slots.at[slot] : &empty;
}

/// The id of the object in a slot, or zero.
static inline uint32_t tr_still_id(const tr_still *still, size_t slot) {
    const tr_words *words = tr_still_slot(still, slot);
    return words->count > TR_SIGHT_END + TR_HEAD_ID ? words->at[TR_SIGHT_END + TR_HEAD_ID] : 0;
}

uint64_t tr_still_hash(const tr_still *still);

// ---- Frames: stills as bytes ----

/// A word that has changed of late, and is expected to go on as it did.
typedef struct tr_mover {
    uint32_t trend;
    uint16_t word;
    uint8_t order, idle; // about how many bits the guesses miss by, and for how many frames it has not changed
} tr_mover;

typedef TR_ARRAY(tr_mover) tr_movers;

/// One end of a stream. All zero is at its start.
typedef struct tr_coder {
    tr_still still; // as of the last frame
    bool begun;
    TR_ARRAY(tr_movers) movers; // by slot
    tr_words patterns[16];      // the last new run of words, by its length

    tr_map told; // a writer's names
    tr_name_list names;
    TR_ARRAY(uint8_t) bits;
    size_t reserved, name_bytes; // what a reader has been made to keep
    TR_ARRAY(uint64_t) changed;  // a reader's: a bit for each slot that the last frame wrote to
} tr_coder;

/// Whether the still has to be a key frame, which needs none before it.
static inline bool tr_coder_needs_key(const tr_coder *coder, const tr_still *still) {
    return !coder->begun || coder->still.world != still->world;
}

/// Appends a frame. The still's states are sound ones of `schema`, by which it finds their names.
void tr_coder_write(tr_coder *coder, const tr_schema *schema, const tr_still *still, bool key, tr_bytes *to);

/// Reads the next frame into the coder's still, whose states have yet to be checked. After a failure it needs a key.
bool tr_coder_read(tr_coder *coder, tr_reader *from);

/// Loops over the slots that the last frame to be read wrote to. A frame of two bytes can stand for a still of any
/// size, so whoever reads many must not walk all of each.
#define tr_each_changed_slot(coder, slot) \
    for (size_t slot = tr_coder_next_changed(coder, 0); slot != SIZE_MAX; slot = tr_coder_next_changed(coder, slot + 1))
size_t tr_coder_next_changed(const tr_coder *coder, size_t from);

void tr_coder_free(tr_coder *coder);

/// Passes a frame, and gives its bits.
static inline tr_bit_reader tr_read_frame(tr_reader *in) {
    const size_t size = tr_read_count(in, 1);
    const uint8_t *bytes = tr_read_span(in, size);
    return (tr_bit_reader){bytes, size, 0, in->failed};
}

/// If the frame is a sound key frame, reads its world, its tick's length and its scene into `still`.
bool tr_read_key(tr_bit_reader *frame, tr_still *still);

#endif
