// Plays random operations on a real world, from outside and from its hooks, and writes down what happened as a trace.
// The model reads that trace to check it, and to learn what the rules leave open: handles and the order of objects.
#ifndef TROUPE_TESTS_CORE_PLAY_H
#define TROUPE_TESTS_CORE_PLAY_H

#include "zoo.h"

enum {
    MAX_OBJECTS = 96,
    MAX_PARTS = 40,
    MAX_LISTED = 4,
    LABEL_COUNT = 4,
    PLAYER_COUNT = 2,
    MAX_HELD = 64,
};

// Names and tags. The first is none.
extern const char *const labels[LABEL_COUNT];

// clang-format off
#define VERBS(X) \
    X(SPAWN) X(SPAWN_WITH) X(CLONE) X(DESTROY) X(DESTROY_LATER) X(SET_PARENT) X(SET_ACTIVE) X(SET_NAME) X(SET_TAG) \
    X(ADD) X(REMOVE) X(DETACH) X(ENABLE) X(WRITE) X(SEND) X(BUBBLE) X(BROADCAST) X(DEFER) X(WRITE_SINGLE) X(LOOK) \
    X(SET_INPUT) X(SEND_INPUT) X(SYNC) X(TICK) X(ADD_GLOW) X(REMOVE_GLOW) X(DRAW) X(END_WORLD)
// clang-format on
#define AS_ENUMERATOR(name) name,
typedef enum verb { VERBS(AS_ENUMERATOR) } verb;

typedef struct operation {
    verb verb;
    tr_obj obj, other; // either may be dead or zero
    species kind;
    species listed[MAX_LISTED]; // for SPAWN_WITH
    int listed_count;
    bool glowing; // SPAWN_WITH also lists a Glow
    uint32_t value;
    uint32_t pick; // which component, label or player
    bool on;
} operation;

typedef enum hook { ON_ATTACH, ON_DETACH, ON_INPUT, ON_UPDATE, ON_LATE_UPDATE, ON_EVENT } hook;

// A DID is followed by the hooks that it ran, a CALLED by the operations that it did, and each by its END.
typedef enum entry_kind { DID, CALLED, END, COPIED } entry_kind;

typedef struct entry {
    entry_kind kind;
    operation operation; // DID
    uint32_t result;     // DID: what it gave. CALLED: whether it handled the event.
    tr_obj obj;          // DID: what it spawned. CALLED: the owner. COPIED: the next object of a clone.
    hook hook;           // CALLED
    int position;        // CALLED: where `self` is among the owner's simulation components
    uint32_t argument;   // CALLED: the event's value, or a digest of the input
} entry;

typedef struct player {
    tr_world *world;
    entry *trace;
    size_t trace_count, trace_capacity;
    int depth;    // of hooks
    int blocks;   // owned by presentation components
    bool cloning; // the copies are not in the trace yet
    tr_obj clone_parent;
    void *writable[MAX_HELD]; // handed out since the last sync point
    int writable_count;
} player;

void play_begin(player *p, const tr_world_options *options);

// Frees the player, after END_WORLD or in place of it.
void play_end(player *p);

// A random operation that keeps the world neither empty nor large. `self` is the hook's object, or none.
operation play_choose(const player *p, tr_rng *rng, tr_obj self);

// Does one operation from outside, with a fresh trace.
void play(player *p, const operation *op);

void play_print_trace(const player *p, size_t mark);

// An object's simulation components in attach order.
int play_parts(const tr_world *w, tr_obj o, tr_component parts[static MAX_PARTS]);

// ---- For the zoo's hooks ----

// True if an event is to count as handled.
bool play_hook(tr_world *w, hook hook, tr_obj o, Note *self, uint32_t argument);
uint32_t play_input_digest(const tr_input *input);
void play_acquire(tr_world *w, tr_opaque *block);
void play_release(tr_world *w, tr_opaque *block);

#endif
