// States: all that is sent of one object, or one message, as words that never change. A timeline is an object's
// states through time. The server tests shots against its timelines and a client draws from its own, with one routine.
#ifndef TROUPE_NET_STATE_H
#define TROUPE_NET_STATE_H

#include "net/words.h"

#include <troupe/transform.h>

// ---- Parts ----
// A state is a run of parts, each a label and then that many words. An object's are its head, its transform if it has
// one, and its components in attach order. A message has one part.

enum { TR_LABEL_LENGTH_BITS = 17, TR_MAX_STATE_WORDS = 1 << 16, TR_MAX_OBJECT_WORDS = 1 << 12 };

static inline uint32_t tr_label_for(uint32_t type, tr_extent extent, bool enabled, size_t length) {
    return (type << 3 | (uint32_t)extent << 1 | enabled) << TR_LABEL_LENGTH_BITS |
           ((uint32_t)length & ((1U << TR_LABEL_LENGTH_BITS) - 1));
}

static inline uint32_t tr_label_length(uint32_t label) {
    return label & ((1U << TR_LABEL_LENGTH_BITS) - 1);
}

static inline bool tr_label_enabled(uint32_t label) {
    return label >> TR_LABEL_LENGTH_BITS & 1;
}

static inline tr_extent tr_label_extent(uint32_t label) {
    return (tr_extent)(label >> (TR_LABEL_LENGTH_BITS + 1) & 3);
}

static inline uint32_t tr_label_type(uint32_t label) {
    return label >> (TR_LABEL_LENGTH_BITS + 3);
}

static inline const tr_word_plan *tr_label_plan(const tr_schema *schema, uint32_t label) {
    return &schema->types.at[tr_label_type(label)].plans[tr_label_extent(label)];
}

/// Loops over the places of the labels among `count` words.
#define tr_each_part(words, count, at) for (size_t at = 0; at < (count); at += 1 + tr_label_length((words)[at]))

/// Where the words of an object's head are in its state. A name takes two.
enum {
    TR_HEAD_ID = 1,
    TR_HEAD_FLAGS,
    TR_HEAD_PLAYER,
    TR_HEAD_PARENT,
    TR_HEAD_STEP,  // of its position
    TR_HEAD_JUMPS, // counts its teleports
    TR_HEAD_NAME,
    TR_HEAD_TAG = TR_HEAD_NAME + 2,
    TR_HEAD_PREFAB = TR_HEAD_TAG + 2,
    TR_HEAD_END = TR_HEAD_PREFAB + 2,
    TR_TRANSFORM_WORDS = 10,
    TR_POSE_WORDS = 7, // the first of those: a position and a rotation

    // The world's own state has a head too, and singletons for components.
    TR_HEAD_TICK = TR_HEAD_PARENT, // its tick count: less the frame, unless it is paused
};

enum {
    TR_HEAD_PREDICTED = 1,
    TR_HEAD_PREDICTED_BY_ALL = 2,
    TR_HEAD_SWITCHED_OFF = 4,
    TR_HEAD_OWNED = 8,      // it has the fields for its owner
    TR_HEAD_DESTROYED = 16, // it was in the level, and clients must destroy their own copy
    TR_HEAD_PAUSED = 32,
    TR_HEAD_OWN_LOOK = 64,
};

/// Whether an object's state leaves its position and rotation to its path mover, which every client runs.
bool tr_lacks_pose(const uint32_t *words, size_t count);

static inline bool tr_is_predicted_by(const uint32_t *head, int player) {
    return (head[TR_HEAD_FLAGS] & TR_HEAD_PREDICTED_BY_ALL) ||
           ((head[TR_HEAD_FLAGS] & TR_HEAD_PREDICTED) && player > 0 && head[TR_HEAD_PLAYER] == (uint32_t)player);
}

/// With a step of zero, these are exact.
void tr_transform_to_words(const tr_transform *transform, float step, uint32_t words[TR_TRANSFORM_WORDS]);
tr_transform tr_transform_of_words(const uint32_t words[TR_TRANSFORM_WORDS], float step);

/// Whether words from outside are an object's state, or a message's.
bool tr_is_object_state(const tr_schema *schema, const uint32_t *words, size_t count);
bool tr_is_message_state(const tr_schema *schema, const uint32_t *words, size_t count);

/// tr_words_map_ids on each part that has a plan.
void tr_state_map_ids(const tr_schema *schema, uint32_t *words, size_t count, uint32_t (*map)(void *, uint32_t),
                      void *context);

// ---- Keeping them ----

/// NULL stands for an object that is not there.
typedef struct tr_held_state {
    struct tr_held_state *next_free;
    uint32_t holders;
    uint32_t count, name_count; // the names in it follow its words, two words each
    uint32_t until;             // on a server: the last frame in which it was true
    uint32_t words[];
} tr_held_state;

/// Keeps freed states for reuse, so that a session of steady size allocates nothing. All zero is empty.
typedef struct tr_state_pool {
    tr_held_state *free[32]; // by size
    size_t bytes;            // that it has allocated
} tr_state_pool;

/// With one holder. `names` may be NULL.
tr_held_state *tr_state_make(tr_state_pool *pool, const tr_words *words, const tr_name_list *names);

static inline tr_held_state *tr_state_hold(tr_held_state *state) {
    if (state) state->holders++;
    return state;
}

void tr_state_drop(tr_state_pool *pool, tr_held_state *state);

/// Makes `*place` hold `state` in place of what it held.
static inline void tr_state_put(tr_state_pool *pool, tr_held_state **place, tr_held_state *state) {
    tr_state_hold(state);
    tr_state_drop(pool, *place);
    *place = state;
}

static inline bool tr_state_is(const tr_held_state *state, const tr_words *words) {
    return state && state->count == words->count && memcmp(state->words, words->at, words->count * 4) == 0;
}

void tr_state_pool_free(tr_state_pool *pool);

// ---- Timelines ----

/// Frames count a session's ticks. They start high enough that no look back goes below zero.
enum { TR_FIRST_FRAME = 1024 };

/// A moment, in 64ths of a frame. A whole one is the end of that frame.
typedef int64_t tr_instant;
#define TR_INSTANTS 64

static inline tr_instant tr_instant_of(uint32_t frame) {
    return (tr_instant)frame * TR_INSTANTS;
}

/// A state that is known to have been true from `frame` to `until`.
typedef struct tr_key {
    uint32_t frame, until;
    tr_held_state *state;
} tr_key;

typedef TR_ARRAY(tr_key) tr_timeline; // in the order of frames

/// The key that is in force at `frame`, or NULL.
static inline tr_key *tr_timeline_at(const tr_timeline *timeline, uint32_t frame) {
    for (size_t i = timeline->count; i-- > 0;)
        if (timeline->at[i].frame <= frame) return &timeline->at[i];
    return NULL;
}

static inline tr_held_state *tr_timeline_newest(const tr_timeline *timeline) {
    return timeline->count ? timeline->at[timeline->count - 1].state : NULL;
}

/// Takes over the caller's hold. It may forget what was replaced before the frame `oldest`.
void tr_timeline_add(tr_timeline *timeline, tr_state_pool *pool, uint32_t frame, tr_held_state *state, uint32_t oldest);
void tr_timeline_free(tr_timeline *timeline, tr_state_pool *pool);

/// An object at a moment: the part `t` of the way between two states. `to` is NULL where there is nothing to blend.
typedef struct tr_sample {
    const tr_held_state *from, *to;
    float t;
} tr_sample;

tr_sample tr_timeline_sample(const tr_timeline *timeline, tr_instant when);

/// The words of a sample that has a `from`, which may be put in `scratch`. Transforms and stepped numbers are blended.
const uint32_t *tr_sample_words(const tr_schema *schema, tr_sample sample, tr_words *scratch);

/// False if it has no transform.
bool tr_sample_transform(tr_sample sample, tr_transform *transform);

#endif
