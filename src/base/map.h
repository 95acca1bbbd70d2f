// The hash map, from any 64-bit key to a 64-bit value. All zero is empty.
#ifndef TROUPE_BASE_MAP_H
#define TROUPE_BASE_MAP_H

#include <troupe/detail/compiler.h>

typedef struct tr_map_entry {
    uint64_t key, value;
} tr_map_entry;

/// Open addressing with linear probing, at most half full. A slot whose key is zero is free, so that key is kept apart.
typedef struct tr_map {
    tr_map_entry *slots;
    size_t count;    // of keys
    size_t capacity; // of slots: zero or a power of two
    uint64_t zero_value;
    bool has_zero;
} tr_map;

static inline size_t tr_map_home_(const tr_map *map, uint64_t key) {
    uint64_t spread = (key ^ (key >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return (size_t)(spread >> (64 - __builtin_ctzll(map->capacity)));
}

/// Whether `key` is there. If so, stores its value, unless `value` is NULL.
static inline bool tr_map_get(const tr_map *map, uint64_t key, uint64_t *value) {
    if (TR_UNLIKELY_(key == 0)) {
        if (map->has_zero && value) *value = map->zero_value;
        return map->has_zero;
    }
    if (map->capacity == 0) return false;
    for (size_t i = tr_map_home_(map, key);; i = (i + 1) & (map->capacity - 1)) {
        if (map->slots[i].key == key) {
            if (value) *value = map->slots[i].value;
            return true;
        }
        if (map->slots[i].key == 0) return false;
    }
}

/// Starts to fetch the memory that a look-up of `key` will need.
static inline void tr_map_prefetch(const tr_map *map, uint64_t key) {
    if (map->capacity > 0) __builtin_prefetch(&map->slots[tr_map_home_(map, key)]);
}

/// Adds `key` or replaces its value. The try form gives false, and changes nothing, when memory runs out.
TR_INTERNAL void tr_map_set(tr_map *map, uint64_t key, uint64_t value);
TR_INTERNAL bool tr_map_try_set(tr_map *map, uint64_t key, uint64_t value);

/// Makes room for `count` keys in all. Gives false, and changes nothing, when memory runs out.
TR_INTERNAL bool tr_map_try_reserve(tr_map *map, size_t count);

/// Gives whether `key` was there.
TR_INTERNAL bool tr_map_remove(tr_map *map, uint64_t key);

/// Visits every entry of a map that does not change meanwhile, in no useful order:
/// `for (size_t cursor = 0; tr_map_next(&map, &cursor, &entry);)`.
TR_INTERNAL bool tr_map_next(const tr_map *map, size_t *cursor, tr_map_entry *entry);

/// Both leave the map empty; clearing keeps its memory.
TR_INTERNAL void tr_map_clear(tr_map *map);
TR_INTERNAL void tr_map_free(tr_map *map);

#endif
