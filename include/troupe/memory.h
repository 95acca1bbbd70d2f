// Where troupe gets its memory. Any thread may allocate and free, but set the allocator before there are others.
#ifndef TROUPE_MEMORY_H
#define TROUPE_MEMORY_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// A replacement for malloc, realloc and free. Any thread may call it.
typedef struct tr_allocator {
    /// Allocates if `block` is NULL, else resizes as realloc does. `size` is never zero. Gives memory aligned to 16
    /// bytes, or NULL, leaving `block` as it was.
    void *(*reallocate)(void *context, void *block, size_t size);
    /// `block` is never NULL.
    void (*release)(void *context, void *block);
    void *context;
} tr_allocator;

/// Copies `allocator` and uses it from now on; NULL brings back the C library's. Blocks are released through whichever
/// allocator is then in force, so call this before anything else, unless the new one wraps the old.
TR_API void tr_set_allocator(const tr_allocator *allocator);

/// Frees the bytes or the text that a call has given to its caller. NULL does nothing. Any thread may call it.
TR_API void tr_bytes_free(void *bytes);

TR_END_C_

#endif
