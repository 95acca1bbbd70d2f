// Recipes: all that follows from a list of component types, worked out once, for spawning straight into a row.
#ifndef TROUPE_WORLD_RECIPE_H
#define TROUPE_WORLD_RECIPE_H

#include "world/objects.h"

#include <troupe/component.h>

typedef struct tr_ingredient {
    const tr_type *type;
    size_t size;           // zero for a presentation type, which is in no row
    unsigned char *column; // in the recipe's chunk
} tr_ingredient;

struct tr_recipe {
    // NULL unless the components can go straight into a row: each once, after what it needs, and with no hook to run.
    // Presentation has no say, since this decides the order of rows.
    tr_table *table;
    uint32_t word;
    uint32_t capacity; // of the chunk, which with its address fixes where its columns are
    const tr_chunk_head *chunk;
    bool presents;   // some type is for presentation
    bool unfinished; // by copying bytes: it presents, or has lists or a type that is watched
    size_t count;
    tr_ingredient ingredients[];
};

static inline bool tr_recipe_is_for(const tr_recipe *recipe, const tr_component *components, size_t count) {
    if (!recipe || recipe->count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (recipe->ingredients[i].type != components[i].type) return false;
    return true;
}

tr_recipe *tr_recipe_find(tr_world *w, const tr_component *components, size_t count);

// Good until the next call, or the next hook. Spawns come in runs, so the last one is tried first.
static inline tr_recipe *tr_recipe_for(tr_world *w, const tr_component *components, size_t count) {
    return TR_LIKELY_(tr_recipe_is_for(w->recipe, components, count)) ? w->recipe
                                                                      : tr_recipe_find(w, components, count);
}

// Points the recipe at its table's open chunk.
void tr_recipe_bind(const tr_world *w, tr_recipe *recipe);

// Call it when shapes or tables go, or another type is watched.
void tr_recipes_clear(tr_world *w);

#endif
