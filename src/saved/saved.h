// A saved game, opened: checked through and through, and readable with none of the game's code.
//
//     world --tr_saved_encode--> plain bytes --tr_saved_open--> tr_saved --tr_saved_restore--> world
//
// A file is the plain bytes in a container. All that a tr_saved points to lasts as long as it does.
#ifndef TROUPE_SAVED_SAVED_H
#define TROUPE_SAVED_SAVED_H

#include "reflect/columns.h"
#include "reflect/json_writer.h"
#include "world/state.h"

#include <troupe/save.h>

#define TR_SAVED_ARRAY(T) \
    struct { \
        T *at; \
        size_t count; \
    }

typedef TR_SAVED_ARRAY(uint32_t) tr_indices;

typedef struct tr_saved_part {
    uint32_t type;
    bool enabled, refused; // the second by its on_enable
} tr_saved_part;

enum { TR_SAVED_ENABLED = 1, TR_SAVED_REFUSED = 2 }; // the same in a file

/// An object's components, in attach order.
typedef TR_SAVED_ARRAY(tr_saved_part) tr_saved_shape;

/// What has one index, be it alive or not. The links are indices, or zero.
typedef struct tr_saved_slot {
    uint32_t generation;
    uint32_t shape;      // of the living
    uint32_t first_part; // in the save's `values`
    uint32_t parent, first_child, next;
    bool alive, switched_off, inactive;
} tr_saved_slot;

/// The rows of a type that was sparse or multiple: for each, its object and the position in that one's shape.
typedef struct tr_saved_pool {
    uint32_t type;
    tr_indices owners, positions;
} tr_saved_pool;

/// An object's name or tag. Those that share one are listed together, in the order that they took it.
typedef struct tr_saved_label {
    tr_name label;
    uint32_t index;
} tr_saved_label;

/// Values that no object has: a singleton, the items of a queue, or an input command.
typedef struct tr_saved_values {
    uint32_t type, first, count; // in the type's column
    uint32_t player;             // of a command
} tr_saved_values;

typedef struct tr_saved_watch {
    uint64_t key;
    uint32_t type;
    tr_indices raised; // rising
} tr_saved_watch;

/// A module's state, or a note.
typedef struct tr_saved_bytes {
    uint64_t owner; // the hash of the module's name, or the index of the note's object
    const unsigned char *at;
    size_t size;
} tr_saved_bytes;

typedef struct tr_saved {
    const char *file; // or NULL
    int version;
    uint64_t tick, seed;
    tr_rng rng;
    float dt;

    tr_file_types types;
    TR_SAVED_ARRAY(tr_saved_shape) shapes;
    TR_SAVED_ARRAY(tr_saved_slot) slots; // by index; slot 0 is no object's
    tr_indices objects;                  // the living, in the order of their rows
    tr_indices linked;                   // those with a parent, each after its parent and its earlier siblings
    tr_indices free_slots;               // the last is given out first
    tr_indices values;                   // for each part of each object, where its value is in its type's column
    TR_SAVED_ARRAY(tr_saved_pool) pools;
    TR_SAVED_ARRAY(tr_saved_label) labels[TR_LABEL_KINDS];

    TR_SAVED_ARRAY(tr_saved_values) singletons, queues, commands; // no singleton that had its defaults is listed
    TR_SAVED_ARRAY(tr_obj) doomed;
    TR_SAVED_ARRAY(tr_action) actions;
    TR_SAVED_ARRAY(tr_saved_watch) watches;
    TR_SAVED_ARRAY(tr_saved_bytes) modules, notes[TR_NOTE_KINDS];

    tr_arena arena;
} tr_saved;

/// The value of a living object's component, by its position in the object's shape.
static inline const void *tr_saved_component(const tr_saved *saved, uint32_t index, size_t position) {
    const tr_saved_slot *slot = &saved->slots.at[index];
    const uint32_t type = saved->shapes.at[slot->shape].at[position].type;
    return tr_file_value(&saved->types.at[type], saved->values.at[slot->first_part + position]);
}

/// The next object in a walk of a root's subtree, parents first, or zero.
static inline uint32_t tr_saved_walk(const tr_saved *saved, uint32_t index) {
    const tr_saved_slot *slots = saved->slots.at;
    if (slots[index].first_child) return slots[index].first_child;
    while (index && !slots[index].next) index = slots[index].parent;
    return slots[index].next;
}

/// Replaces what `out` holds with the world's plain bytes. It is a sync point. The error has no place.
TR_INTERNAL bool tr_saved_encode(tr_world *w, tr_bytes *out, tr_error *error);

/// From plain bytes, which the caller may free afterwards. `file` is for errors, and may be NULL.
TR_INTERNAL tr_saved *tr_saved_open(const void *plain, size_t size, const char *file, tr_error *error);

/// From a whole file's bytes, and from a file.
TR_INTERNAL tr_saved *tr_saved_unpack(const void *bytes, size_t size, const char *file, tr_error *error);
TR_INTERNAL tr_saved *tr_saved_read(const char *path, tr_error *error);

/// Replaces what `out` holds with a whole file. The attachment is the caller's own, and may be empty.
TR_INTERNAL bool tr_saved_pack(tr_world *w, const void *attachment, size_t size, tr_bytes *out, tr_error *error);

/// Replaces what `out` holds with the attachment in a whole file's bytes, without unpacking the world.
TR_INTERNAL bool tr_saved_attachment(const void *bytes, size_t size, const char *file, tr_bytes *out, tr_error *error);

/// NULL does nothing.
TR_INTERNAL void tr_saved_close(tr_saved *saved);

/// The rest of tr_world_load. It can be done any number of times.
TR_INTERNAL bool tr_saved_restore(tr_world *w, const tr_saved *saved, tr_error *error);

/// How many of a field's elements count in the struct at `owner`.
TR_INTERNAL size_t tr_saved_elements_in_use(const tr_field *field, const void *owner);

/// Writes a value of one of a file's types, spelled as in a scene, with an object as "index:generation" and a number
/// that JSON lacks as "nan", "inf" or "-inf".
TR_INTERNAL void tr_saved_write_value(tr_json_writer *json, const tr_type *type, const void *value);

#endif
