// Whole values of any type, by the steps of its record: copying, releasing, hashing and remapping them.
#ifndef TROUPE_WORLD_VALUE_H
#define TROUPE_WORLD_VALUE_H

#include "base/hash.h"
#include "world/heap.h"

// A copy of `size` bytes that does without a call for the small sizes that most components have. It goes by four bytes
// because the fields were often just written, and a load that spans two recent stores waits until they reach the cache.
static inline void tr_copy_small(void *to, const void *from, size_t size) {
    unsigned char *out = to;
    const unsigned char *in = from;
    if (TR_UNLIKELY_(size % 4 || size - 4 > 12)) {
        memcpy(out, in, size);
        return;
    }
    memcpy(out, in, 4);
    if (size > 4) memcpy(out + 4, in + 4, 4);
    if (size > 8) memcpy(out + 8, in + 8, 4);
    if (size > 12) memcpy(out + 12, in + 12, 4);
}

// Gives a value that was copied byte by byte its own lists and strings. Those that it has now are in `from`, which
// is only read.
void tr_value_adopt(tr_world *w, const tr_world *from, const tr_record *type, void *value);

static inline void tr_value_own(tr_world *w, const tr_record *type, void *value) {
    tr_value_adopt(w, w, type, value);
}

// Copies a value with its lists and strings. NULL stands for the defaults.
static inline void tr_value_copy(tr_world *w, const tr_record *type, void *to, const void *from) {
    tr_copy_small(to, from ? from : type->defaults, type->type.size);
    if (TR_UNLIKELY_(type->has_lists)) tr_value_own(w, type, to);
}

// Releases a component's lists at the next sync point, since it can be used until then.
void tr_value_discard(tr_world *w, const tr_record *type, void *value);

void tr_values_hash(const tr_world *w, const tr_record *type, const void *values, size_t count, tr_hasher *hasher);

// Replaces each object reference in a writable value.
typedef tr_obj tr_remap(void *context, tr_obj o);
void tr_value_remap(tr_world *w, const tr_record *type, void *value, tr_remap *remap, void *context);

// Fails an assertion unless the type can be part of the state.
static inline void tr_check_plain(const tr_record *type, const char *call) {
    TR_ASSERT(!type->has_opaque && !type->type.presentation,
              "%s: %s is for presentation, and cannot be part of the simulation: use a type without .presentation or "
              "a tr_opaque",
              call, type->type.c_name);
}

// Whether two structs agree in one field.
static inline bool tr_field_same(const tr_world *w, const tr_field *field, const void *a, const void *b) {
    for (size_t i = 0, at = field->offset; i < tr_field_elements(field); i++, at += field->type->size)
        if (!tr_value_same(w, field->type, (const char *)a + at, (const char *)b + at)) return false;
    return true;
}

#endif
