// Interning shapes, remembering the ways between them, and collecting those that fell out of use.
#include "world/shape.h"

#include "base/hash.h"
#include "world/recipe.h"

enum { FIRST_COLLECTION = 4096 };

static uint64_t key_of(const tr_world *w, const uint32_t *parts, uint32_t count) {
    uint64_t key = 1;
    for (uint32_t i = 0; i < count; i++)
        key = tr_mix64(key + tr_part_type(w, parts[i])->key) + (parts[i] & TR_PART_FLAGS);
    return key;
}

static tr_shape *make(tr_world *w, uint32_t id, const uint32_t *parts, uint32_t count) {
    tr_shape *shape = tr_alloc(sizeof *shape + count * sizeof *parts);
    *shape = (tr_shape){.key = key_of(w, parts, count), .last_left = w->state->tick, .id = id, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        const tr_record *type = tr_part_type(w, parts[i]);
        shape->parts[i] = parts[i];
        shape->hooks |= type->hooks;
        shape->partial |= !(parts[i] & TR_PART_ENABLED);
        shape->pooled |= type->pooled;
        shape->has_lists |= type->has_lists;
        shape->has_needs |= type->type.need_count != 0;
    }
    if (id >= w->shapes.count) tr_array_resize(&w->shapes, id + 1);
    w->shapes.at[id] = shape;
    tr_map_set(&w->shapes_by_key, shape->key, id);
    return shape;
}

void tr_shape_add_as(tr_world *w, uint32_t id, const uint32_t *parts, uint32_t count) {
    for (uint32_t skipped = (uint32_t)w->shapes.count; skipped && skipped < id; skipped++)
        tr_array_push(&w->unused_shapes, skipped);
    make(w, id, parts, count);
}

// Two shapes with one key would hash alike, so the key is trusted here as far as it is there.
tr_shape *tr_shape_intern(tr_world *w, const uint32_t *parts, uint32_t count) {
    uint64_t id;
    if (tr_map_get(&w->shapes_by_key, key_of(w, parts, count), &id)) return w->shapes.at[id];
    TR_ASSERT(count <= TR_MAX_COMPONENTS, "tr_add: an object holds at most %d components: spread them over children",
              TR_MAX_COMPONENTS);
    id = w->unused_shapes.count ? tr_array_pop(&w->unused_shapes) : w->shapes.count;
    TR_ASSERT(id < TR_MAX_SHAPES, "a world holds at most %d different lists of components", TR_MAX_SHAPES);
    return make(w, (uint32_t)id, parts, count);
}

tr_shape *tr_shape_follow(tr_world *w, const tr_shape *shape, uint32_t position, uint32_t part) {
    const uint64_t edge = tr_shape_edge(shape, position, part);
    uint64_t id;
    if (TR_LIKELY_(tr_map_get(&w->shape_edges, edge, &id))) return w->shapes.at[id];

    const size_t base = w->parts.count;
    for (uint32_t i = 0; i < shape->count || i == position; i++)
        if (i != position || part) tr_array_push(&w->parts, i == position ? part : shape->parts[i]);
    tr_shape *result = tr_shape_intern(w, w->parts.at + base, (uint32_t)(w->parts.count - base));
    w->parts.count = base;
    tr_map_set(&w->shape_edges, edge, result->id);
    return result;
}

// Forgets all that leads to a shape.
static void forget_ways(tr_world *w) {
    tr_map_free(&w->shape_edges);
    tr_recipes_clear(w);
    for (size_t id = 0; id < w->shapes.count; id++)
        if (w->shapes.at[id]) w->shapes.at[id]->last_edge = 0;
}

void tr_shapes_collect(tr_world *w, uint64_t tick) {
    if (w->shapes_by_key.count < w->shape_limit + FIRST_COLLECTION) return;
    bool *used = tr_alloc_zero(w->shapes.count);
    used[TR_EMPTY_SHAPE] = true;
    for (size_t i = 0; i < w->sorted_tables.count; i++) {
        tr_each_chunk(w, w->sorted_tables.at[i], block) {
            const tr_chunk_head *chunk = tr_chunk_at(w, block);
            for (uint32_t row = 0; row < chunk->count; row++) used[tr_chunk_words(chunk)[row] >> TR_WORD_BITS] = true;
        }
    }
    for (uint32_t id = 1; id < w->shapes.count; id++) {
        tr_shape *shape = w->shapes.at[id];
        if (!shape || used[id] || shape->last_left >= tick) continue;
        tr_map_remove(&w->shapes_by_key, shape->key);
        tr_array_push(&w->unused_shapes, id);
        w->shapes.at[id] = NULL;
        tr_free(shape);
    }
    tr_free(used);
    forget_ways(w);
    w->shape_limit = 2 * w->shapes_by_key.count + w->state->object_count / 64;
}

void tr_shapes_clear(tr_world *w) {
    for (size_t id = 0; id < w->shapes.count; id++) tr_free(w->shapes.at[id]);
    tr_array_free(&w->shapes);
    tr_array_free(&w->unused_shapes);
    tr_map_free(&w->shapes_by_key);
    forget_ways(w);
}
