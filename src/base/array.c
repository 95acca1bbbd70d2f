// The slow path of the growable array.
#include "base/array.h"

enum { FIRST_CAPACITY = 4 };

void *tr_array_grow_(void *at, size_t *capacity, size_t count, size_t more, size_t item_size, bool must) {
    size_t needed = more <= SIZE_MAX - count ? count + more : SIZE_MAX;
    size_t wanted = *capacity ? tr_size_of(*capacity, 2) : FIRST_CAPACITY;
    if (wanted < needed) wanted = needed;
    void *grown = tr_try_realloc(at, tr_size_of(wanted, item_size));
    if (!grown) {
        if (!must) return at;
        grown = tr_alloc(tr_size_of(wanted, item_size));
        if (at) memcpy(grown, at, *capacity * item_size);
        tr_free(at);
    }
    *capacity = wanted;
    return grown;
}
