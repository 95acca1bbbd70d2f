// Changing a hash map.
#include "base/map.h"

#include "base/memory.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

// The slot that holds `key`, or the free one where it would go.
static tr_map_entry *slot_for(const tr_map *map, uint64_t key) {
    size_t i = tr_map_home_(map, key);
    while (map->slots[i].key != key && map->slots[i].key != 0) i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

static size_t next_capacity(const tr_map *map) {
    return map->capacity ? map->capacity * 2 : FIRST_CAPACITY;
}

static bool grow(tr_map *map, size_t capacity, bool must) {
    tr_map grown = *map;
    grown.capacity = capacity;
    grown.slots = (must ? tr_alloc_zero : tr_try_alloc_zero)(tr_size_of(grown.capacity, sizeof *grown.slots));
    if (!grown.slots) return false;
    tr_will_fill(grown.slots, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key != 0) *slot_for(&grown, map->slots[i].key) = map->slots[i];
    tr_free(map->slots);
    *map = grown;
    return true;
}

bool tr_map_try_reserve(tr_map *map, size_t count) {
    if (count <= map->capacity / 2) return true;
    size_t capacity = next_capacity(map);
    while (capacity / 2 < count && capacity <= SIZE_MAX / 2) capacity *= 2;
    return grow(map, capacity, false);
}

bool tr_map_try_set(tr_map *map, uint64_t key, uint64_t value) {
    if (key == 0) {
        map->count += !map->has_zero;
        map->has_zero = true;
        map->zero_value = value;
        return true;
    }
    tr_map_entry *slot = map->capacity ? slot_for(map, key) : NULL;
    if (!slot || (slot->key == 0 && map->count >= map->capacity / 2)) {
        if (!grow(map, next_capacity(map), false)) return false;
        slot = slot_for(map, key);
    }
    map->count += slot->key == 0;
    *slot = (tr_map_entry){key, value};
    return true;
}

void tr_map_set(tr_map *map, uint64_t key, uint64_t value) {
    while (!tr_map_try_set(map, key, value)) grow(map, next_capacity(map), true);
}

bool tr_map_remove(tr_map *map, uint64_t key) {
    if (!tr_map_get(map, key, NULL)) return false;
    map->count--;
    if (key == 0) {
        map->has_zero = false;
        return true;
    }
    // Later entries move into the gap wherever that keeps them reachable, so there are no tombstones.
    size_t mask = map->capacity - 1, gap = (size_t)(slot_for(map, key) - map->slots);
    for (size_t i = (gap + 1) & mask; map->slots[i].key != 0; i = (i + 1) & mask) {
        size_t from_home = (i - tr_map_home_(map, map->slots[i].key)) & mask;
        if (from_home < ((i - gap) & mask)) continue;
        map->slots[gap] = map->slots[i];
        gap = i;
    }
    map->slots[gap].key = 0;
    return true;
}

bool tr_map_next(const tr_map *map, size_t *cursor, tr_map_entry *entry) {
    while (*cursor < map->capacity) {
        *entry = map->slots[(*cursor)++];
        if (entry->key != 0) return true;
    }
    *entry = (tr_map_entry){0, map->zero_value};
    return (*cursor)++ == map->capacity && map->has_zero;
}

void tr_map_clear(tr_map *map) {
    if (map->count > 0 && map->slots) memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
    map->has_zero = false;
}

void tr_map_free(tr_map *map) {
    tr_free(map->slots);
    *map = (tr_map){0};
}
