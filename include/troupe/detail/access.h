// The inline path from a handle to a component. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_ACCESS_H
#define TROUPE_DETAIL_ACCESS_H

#include <troupe/declare.h>

TR_BEGIN_C_

enum {
    TR_LINE_BITS_ = 6, // changes are marked in lines of 64 bytes
    TR_ROW_BITS_ = 13, // a place is a block's number above a row's
    TR_ROW_MASK_ = (1 << TR_ROW_BITS_) - 1,
};

// Where an object is. A place with its top bit set is not a row, and takes the slow path.
typedef struct tr_slot_ {
    uint32_t generation, place;
} tr_slot_;

// A piece of the world's memory. One that holds rows says at which line each type's column starts, or zero.
typedef struct tr_block_ {
    unsigned char *data;
    unsigned char *marks; // one for each line: written since the last tick. NULL while no rewind could need them
    const uint16_t *columns;
    uint32_t column_limit; // type ids below this are in `columns`
    unsigned char marked;
} tr_block_;

// The start of every tr_world.
typedef struct tr_directory_ {
    tr_slot_ *slots;
    tr_block_ *blocks;
    const bool *watched; // by type id: something must be told of writes
    uint32_t slot_limit;
    tr_obj running; // the object whose hook a sweep last called, of use only within that call
    uint32_t running_place;
    const uint16_t *running_columns; // those of its block
} tr_directory_;

// The slow paths. That the first changes nothing lets the compiler take the directory's loads out of a loop.
TR_API const void *tr_get_elsewhere_(const tr_world *w, tr_obj o, tr_declaration_ *declaration) __attribute__((pure));
TR_API void *tr_mut_elsewhere_(tr_world *w, tr_obj o, tr_declaration_ *declaration);
TR_API void *tr_tell_watchers_(tr_world *w, tr_obj o, uint32_t type, void *component);

// Another thread may be resolving the declaration, and either value will do: zero takes the slow path. An atomic load
// would keep gcc from moving any other load across it, so gcc is given one only for ThreadSanitizer.
static inline uint32_t tr_id_of_(const tr_declaration_ *declaration) {
#if defined(__SANITIZE_THREAD__) || defined(__clang__)
    return __atomic_load_n(&declaration->id, __ATOMIC_RELAXED);
#else
    return declaration->id;
#endif
}

// Systems that run side by side may mark the same bytes, hence the atomic stores. They compile to plain ones.
static inline void tr_mark_(tr_block_ *block, size_t offset, size_t size) {
    unsigned char *marks = block->marks;
    if (!marks) return;
    const size_t first = offset >> TR_LINE_BITS_, last = (offset + size - 1) >> TR_LINE_BITS_;
    if (size > (size_t)1 << TR_LINE_BITS_)
        for (size_t line = first + 1; line < last; line++) __atomic_store_n(&marks[line], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&marks[first], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&marks[last], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&block->marked, 1, __ATOMIC_RELAXED);
}

// Where a hook is inlined in its sweep, the compiler knows that this is its own object, and less has to be looked up.
static inline bool tr_is_known_running_(const tr_directory_ *directory, tr_obj o) {
    const bool running = (o.index == directory->running.index) & (o.generation == directory->running.generation);
    return __builtin_constant_p(running) && running;
}

// The row of a living object, or else a place in block 0, which has no columns.
static inline uint32_t tr_place_of_(const tr_world *w, tr_obj o) {
    const tr_directory_ *directory = (const tr_directory_ *)(const void *)w;
    const tr_slot_ *slots = directory->slots;
    if (!TR_LIKELY_(o.index < directory->slot_limit)) return 0;
    const tr_slot_ slot = slots[o.index];
    return TR_LIKELY_(slot.generation == o.generation && slot.place <= INT32_MAX) ? slot.place : 0;
}

// Finds a component that lies in its object's row. The slow path finds the others, and tells them from none.
static inline tr_block_ *tr_locate_(const tr_world *w, tr_obj o, uint32_t type, size_t size, size_t *offset) {
    const tr_directory_ *directory = (const tr_directory_ *)(const void *)w;
    const bool running = tr_is_known_running_(directory, o);
    const uint32_t place = running ? directory->running_place : tr_place_of_(w, o);
    tr_block_ *block = &directory->blocks[place >> TR_ROW_BITS_];
    const uint16_t *columns = running ? directory->running_columns : block->columns;
    if (!TR_LIKELY_(type < block->column_limit && columns[type] != 0)) return NULL;
    *offset = ((size_t)columns[type] << TR_LINE_BITS_) + (place & TR_ROW_MASK_) * size;
    return block;
}

static inline const void *tr_get_(const tr_world *w, tr_obj o, tr_declaration_ *declaration, size_t size) {
    const uint32_t type = tr_id_of_(declaration);
    size_t offset = 0;
    const tr_block_ *block = tr_locate_(w, o, type, size, &offset);
    return TR_LIKELY_(block != NULL) ? block->data + offset : tr_get_elsewhere_(w, o, declaration);
}

static inline void *tr_mut_(tr_world *w, tr_obj o, tr_declaration_ *declaration, size_t size) {
    const uint32_t type = tr_id_of_(declaration);
    size_t offset = 0;
    tr_block_ *block = tr_locate_(w, o, type, size, &offset);
    if (!TR_LIKELY_(block != NULL)) return tr_mut_elsewhere_(w, o, declaration);
    const bool watched = ((const tr_directory_ *)(const void *)w)->watched[type];
    unsigned char *component = block->data + offset;
    tr_mark_(block, offset, size);
    return TR_LIKELY_(!watched) ? component : tr_tell_watchers_(w, o, type, component);
}

// For sweeps: says whose turn it is.
static inline tr_obj tr_set_running_(tr_world *w, tr_obj o, uint32_t place, const uint16_t *columns) {
    tr_directory_ *directory = (tr_directory_ *)(void *)w;
    directory->running.index = o.index;
    directory->running.generation = o.generation;
    directory->running_place = place;
    directory->running_columns = columns;
    return o;
}

static inline const uint16_t *tr_columns_at_(const tr_world *w, uint32_t place) {
    return ((const tr_directory_ *)(const void *)w)->blocks[place >> TR_ROW_BITS_].columns;
}

// The state of a tr_each loop.
typedef struct tr_instances_ {
    const tr_world *w;
    tr_obj obj;
    const tr_type *type;
    tr_world *writable; // NULL for reading
    const void *shown;  // where the last instance was: here for a presentation type, else in `place`
    uint32_t place;
    bool started, done;
} tr_instances_;

TR_API void *tr_next_instance_(tr_instances_ *instances);

static inline tr_instances_ tr_instances_get_(const tr_world *w, tr_obj o, const tr_type *type) {
    const tr_instances_ instances = {w, o, type, NULL, NULL, 0, false, false};
    return instances;
}

static inline tr_instances_ tr_instances_mut_(tr_world *w, tr_obj o, const tr_type *type) {
    const tr_instances_ instances = {w, o, type, w, NULL, 0, false, false};
    return instances;
}

TR_END_C_

// The outer loop runs once, to declare the state; `break` and `continue` act on the inner one.
#define TR_EACH_INSTANCE_(state, first, Pointer, it) \
    for (tr_instances_ state = first; !state.done; state.done = true) \
        for (Pointer it; (it = (Pointer)tr_next_instance_(&state)) != NULL;)

#endif
