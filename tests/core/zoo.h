// The types that the random tests play with: one of each kind that the rules tell apart.
#ifndef TROUPE_TESTS_CORE_ZOO_H
#define TROUPE_TESTS_CORE_ZOO_H

#include <troupe/core.h>

// What every component but the transform and the marker starts with. The rest of it follows from `value`. Hooks and
// systems add to `tally`, so a visit too many or too few shows.
TR_STRUCT(Note, (uint32_t, value) (uint32_t, tally) (tr_obj, ref));

TR_STRUCT(Pocket, (tr_list(uint32_t), coins) (tr_obj, ref));

TR_STRUCT(Marker);
TR_STRUCT(Plain, (Note, note));
TR_STRUCT(Large, (Note, note) (char, text[13]) (uint32_t, words[1100]));
TR_STRUCT(Bag, (Note, note) (tr_string, label) (tr_list(Pocket), pockets));
TR_STRUCT(Agent, (Note, note));
TR_STRUCT(Spark, (Note, note));
TR_STRUCT(Stack, (Note, note));
TR_STRUCT(Swarm, (Note, note));
TR_STRUCT(Sleeper, (Note, note));
TR_STRUCT(Rider, (Note, note));
TR_STRUCT(Captain, (Note, note));

// Presentation. Each owns a block of memory, and Captain needs Skin.
TR_STRUCT(Glow, (tr_opaque, block));
TR_STRUCT(Skin, (tr_opaque, block));

TR_STRUCT(Post, (uint32_t, value));                   // an event, a queue item and an input command
TR_STRUCT(Ledger, (uint32_t, value) (uint32_t, posts)); // a singleton

typedef enum species {
    TRANSFORM,
    MARKER,
    PLAIN,
    LARGE,
    BAG,
    AGENT,
    SPARK,
    STACK,
    SWARM,
    SLEEPER,
    RIDER,
    CAPTAIN,
    SPECIES_COUNT,
} species;

// What the declarations in zoo.c say, written out again so that the model does not ask the engine.
typedef struct traits {
    const char *name;
    bool hooks, multiple, starts_inactive;
    int need_count;
    species needs[2];
} traits;
extern const traits zoo[SPECIES_COUNT];

const tr_type *zoo_type(species kind);
species zoo_species(const tr_type *type);

// Whether on_enable refuses.
bool zoo_refuses(species kind, uint32_t value);

// A transform whose products are exact. A system moves it along x by its tally.
tr_transform zoo_transform(Note note);

// Room for any species.
typedef union specimen {
    tr_transform transform;
    Note note;
    Large large;
    Bag bag;
} specimen;

// The value that a component is added with. A bag starts empty, so its `value` becomes zero.
specimen zoo_specimen(species kind, Note note);
Note zoo_first_note(species kind, Note note);

// Gives a component another value and reference, and rewrites all that follows from them.
void zoo_write(tr_world *w, species kind, void *component, uint32_t value, tr_obj ref);

// Reads a component back. False if the rest of it does not follow from its note.
bool zoo_read(const tr_world *w, species kind, const void *component, Note *note);

static inline uint32_t fold(uint32_t digest, uint32_t value) {
    return (digest ^ value) * 0x01000193u + 1;
}

#endif
