// A handle as one number, for maps and hashes.
#ifndef TROUPE_WORLD_OBJ_KEY_H
#define TROUPE_WORLD_OBJ_KEY_H

#include <troupe/object.h>

static inline uint64_t tr_obj_key(tr_obj o) {
    return (uint64_t)o.generation << 32 | o.index;
}

static inline tr_obj tr_obj_of_key(uint64_t key) {
    return (tr_obj){(uint32_t)key, (uint32_t)(key >> 32)};
}

#endif
