// Working out recipes, and keeping them by a hash of their types.
#include "world/recipe.h"

#include "world/parts.h"

static tr_shape *plain_shape(tr_world *w, const tr_component *components, size_t count) {
    tr_shape *shape = w->shapes.at[TR_EMPTY_SHAPE];
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_admit_component(w, components[i].type, "tr_spawn_with");
        if (type->type.presentation) continue;
        const uint32_t flags = tr_first_flags(type, TR_ACTIVATE_BY_DEFAULT);
        if (type->pooled || (flags & TR_PART_NEW) || tr_shape_has(shape, type->id, 0)) return NULL;
        for (size_t j = 0; j < type->type.need_count; j++)
            if (!tr_shape_has(shape, tr_record_of(type->type.needs[j])->id, 0)) return NULL;
        shape = tr_shape_with(w, shape, shape->count, tr_part(type, flags));
    }
    return shape;
}

static tr_recipe *make(tr_world *w, const tr_component *components, size_t count) {
    tr_shape *shape = plain_shape(w, components, count);
    tr_recipe *recipe = tr_alloc(sizeof *recipe + tr_size_of(count, sizeof(tr_ingredient)));
    *recipe = (tr_recipe){.count = count};
    for (size_t i = 0; i < count; i++) {
        const tr_type *type = components[i].type;
        recipe->ingredients[i] = (tr_ingredient){.type = type, .size = type->presentation ? 0 : type->size};
        recipe->presents |= type->presentation;
        recipe->unfinished |= shape && w->watched.at[tr_record_of(type)->id];
    }
    if (!shape) return recipe;
    recipe->table = tr_table_of(w, shape);
    recipe->word = tr_word_for(shape);
    recipe->unfinished |= recipe->presents || shape->has_lists;
    return recipe;
}

tr_recipe *tr_recipe_find(tr_world *w, const tr_component *components, size_t count) {
    uint64_t key = 1, at;
    for (size_t i = 0; i < count; i++) key = key * UINT64_C(0x9e3779b97f4a7c15) + tr_record_of(components[i].type)->key;
    for (; tr_map_get(&w->recipes_by_key, key, &at); key++)
        if (TR_LIKELY_(tr_recipe_is_for(w->recipes.at[at], components, count))) return w->recipe = w->recipes.at[at];

    w->recipe = make(w, components, count);
    tr_map_set(&w->recipes_by_key, key, w->recipes.count);
    tr_array_push(&w->recipes, w->recipe);
    return w->recipe;
}

void tr_recipe_bind(const tr_world *w, tr_recipe *recipe) {
    const tr_table *table = recipe->table;
    recipe->chunk = table->open;
    recipe->capacity = table->open->capacity;
    for (tr_ingredient *it = recipe->ingredients; it < recipe->ingredients + recipe->count; it++)
        it->column = it->size ? tr_column(w, table->open_block, tr_record_of(it->type)) : (unsigned char *)table->open;
}

void tr_recipes_clear(tr_world *w) {
    for (size_t i = 0; i < w->recipes.count; i++) tr_free(w->recipes.at[i]);
    tr_array_free(&w->recipes);
    tr_map_free(&w->recipes_by_key);
    w->recipe = NULL;
}
