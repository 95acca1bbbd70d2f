// What a loader needs beyond the public calls: building objects with their hooks held back, and notes on them.
//
// A load that is all or nothing checks everything first, since even a spawn that is destroyed again changes the hash.
// Then it spawns and parents its objects, attaches their components, and announces them.
#ifndef TROUPE_WORLD_LOADING_H
#define TROUPE_WORLD_LOADING_H

#include <troupe/component.h>
#include <troupe/world.h>

enum {
    TR_MAX_OBJECTS = (1 << 28) - 1,
    TR_MAX_COMPONENTS = 4096, // on one object, needed ones included
};

typedef enum tr_activation {
    TR_ACTIVATE_BY_DEFAULT, // unless the type starts inactive
    TR_ACTIVATE_ALWAYS,
    TR_ACTIVATE_NEVER,
} tr_activation;

// A sync point that names `call` if it is reached from a hook or a system.
TR_INTERNAL void tr_settle(tr_world *w, const char *call);

// Attaches copies of `components` in order, each after what it needs, and runs no hook. A needed type that is listed
// later takes its values from there. A second one of a single type is ignored. `activations` may be NULL.
TR_INTERNAL void tr_attach_quietly(tr_world *w, tr_obj o, const tr_component *components,
                                   const tr_activation *activations, size_t count);

// Takes the handles of objects that may refer to each other. Until tr_build_quietly has had one, it can only be stored.
TR_INTERNAL void tr_take_handles(tr_world *w, tr_obj *objects, size_t count);

// Makes the object of such a handle, as tr_spawn and tr_attach_quietly would, but straight into its row if it can.
TR_INTERNAL void tr_build_quietly(tr_world *w, tr_obj o, const tr_component *components,
                                  const tr_activation *activations, size_t count);

// Runs on_attach on each component that was attached quietly, and activates it, in the order of `objects`.
TR_INTERNAL void tr_announce(tr_world *w, const tr_obj *objects, size_t count);

// Frees the lists and strings of a value that was built outside any component. Lists and strings are built with the
// functions of troupe/detail/list.h, at any time: until something in the world holds them they are not in the hash.
TR_INTERNAL void tr_value_release(tr_world *w, const tr_type *type, void *value);

// Whether two values hash alike: padding and the bytes past a text's end do not count.
TR_INTERNAL bool tr_value_same(const tr_world *w, const tr_type *type, const void *a, const void *b);

// Replaces a singleton with a copy of `value`. One that is the same as its type's defaults counts as absent, so to
// find the others, try tr_single_get on each struct among tr_type_at.
TR_INTERNAL void tr_single_set(tr_world *w, const tr_type *type, const void *value);

// Notes are bytes that stay with an object, or with the world for TR_NO_OBJ. They are rewound but not hashed.
// Saved games hold them as they are, under these numbers, so whoever reads one must survive any bytes.
typedef enum tr_note_kind {
    TR_NOTE_IDENTITY,  // a clone does not get it
    TR_NOTE_UNKNOWN,   // a clone gets a copy
    TR_NOTE_LEFTOVERS, // the world's only: what a saved game held that the game has no place for
    TR_NOTE_PREFAB,    // a clone gets a copy
    TR_NOTE_KINDS
} tr_note_kind;

// A size of zero removes the note. What tr_note_get returns is good until the next sync point; NULL if there is none.
TR_INTERNAL void tr_note_set(tr_world *w, tr_obj o, tr_note_kind kind, const void *bytes, size_t size);
TR_INTERNAL const void *tr_note_get(const tr_world *w, tr_obj o, tr_note_kind kind, size_t *size);

// Gives `copy`, in the world `to`, the note that `original` has in `from`, or none.
void tr_note_copy(tr_world *to, tr_obj copy, const tr_world *from, tr_obj original, tr_note_kind kind);

#endif
