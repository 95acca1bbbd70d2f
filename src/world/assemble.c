// Building objects whole, with their hooks held back until all is there: for spawning and loading.
#include "world/parts.h"
#include "world/value.h"

typedef struct listing {
    const tr_component *components;
    const tr_activation *activations;
    size_t count;
    size_t taken; // where w->bytes has a flag for each component that is already attached
} listing;

static void attach(tr_world *w, tr_obj o, const listing *order, const tr_type *type, size_t listed) {
    const tr_record *record = tr_admit_component(w, type, "tr_spawn_with");
    if (listed < order->count) w->bytes.at[order->taken + listed] = true;
    for (size_t i = 0; i < type->need_count; i++) {
        const tr_type *need = type->needs[i];
        if (tr_component_get(w, o, need)) continue;
        size_t later = 0;
        while (later < order->count && order->components[later].type != need) later++;
        attach(w, o, order, need, later);
    }
    if (!type->multiple && tr_component_get(w, o, type)) return;
    const bool given = listed < order->count;
    const tr_activation activation = given && order->activations ? order->activations[listed] : TR_ACTIVATE_BY_DEFAULT;
    tr_instance_insert(w, o, record, given ? order->components[listed].data : NULL, tr_first_flags(record, activation));
}

void tr_attach_quietly(tr_world *w, tr_obj o, const tr_component *components, const tr_activation *activations,
                       size_t count) {
    if (!tr_is_sound(w, o)) return;
    const listing order = {components, activations, count, w->bytes.count};
    tr_array_resize(&w->bytes, order.taken + count);
    for (size_t i = 0; i < count; i++)
        if (!w->bytes.at[order.taken + i]) attach(w, o, &order, components[i].type, i);
    w->bytes.count = order.taken;
}

static void announce(tr_world *w, tr_obj o) {
    if (!tr_is_alive(w, o)) return;
    const size_t base = tr_instances_stack(w, o.index, TR_LIFETIME_HOOKS);
    for (size_t i = w->instances.count; i-- > base;) tr_announce_one(w, o, w->instances.at[i]);
    w->instances.count = base;
}

void tr_announce(tr_world *w, const tr_obj *objects, size_t count) {
    for (size_t i = 0; i < count; i++) announce(w, objects[i]);
}

// The shape of an object with just these components, or NULL unless they can go straight into a row: each once, after
// what it needs, and with no hook to run. Presentation has no say, since this decides the order of rows.
static tr_shape *plain_shape(tr_world *w, const tr_component *components, size_t count) {
    if (count > TR_MAX_COMPONENTS) return NULL;
    const size_t base = w->parts.count;
    uint32_t *parts = tr_array_add(&w->parts, count), used = 0;
    w->parts.count = base;
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_record_of(components[i].type);
        if (TR_UNLIKELY_(!type->type.component || type->id >= w->types.count))
            tr_admit_component(w, &type->type, "tr_spawn_with");
        if (type->type.presentation) continue;
        const uint32_t flags = tr_first_flags(type, TR_ACTIVATE_BY_DEFAULT);
        if (type->pooled || (flags & TR_PART_NEW)) return NULL;
        parts[used++] = tr_part(type, flags);
    }
    tr_shape *shape = tr_shape_intern(w, parts, used);
    return shape->orderly ? shape : NULL;
}

// Adds the presentation components of a list whose others are in a row already, each at its place in attach order.
static void present(tr_world *w, tr_obj o, const tr_component *components, const tr_activation *activations,
                    size_t count) {
    const listing order = {components, activations, count, w->bytes.count};
    tr_array_resize(&w->bytes, order.taken + count);
    for (uint32_t i = 0, others = 0; i < count; i++) {
        if (!components[i].type->presentation) {
            others++;
        } else if (!w->bytes.at[order.taken + i]) {
            attach(w, o, &order, components[i].type, i);
            for (tr_shown *shown = tr_shown_of(w, o.index); shown && shown->after > others; shown = shown->older)
                shown->after = others;
        }
    }
    w->bytes.count = order.taken;
}

static inline bool is_recipe_for(const tr_recipe *recipe, const tr_component *components, size_t count) {
    if (!recipe->table || recipe->count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (recipe->ingredients[i].type != components[i].type) return false;
    return true;
}

// Spawns come in runs, so the last list is kept.
static void keep_recipe(tr_world *w, tr_shape *shape, const tr_component *components, size_t count) {
    tr_recipe *recipe = &w->recipe;
    if (shape->count < count || count > TR_COUNT(recipe->ingredients)) return;
    recipe->table = tr_table_of(w, shape);
    recipe->word = tr_word_for(shape);
    recipe->unfinished = shape->has_lists;
    recipe->count = count;
    recipe->chunkings = 0;
    for (size_t i = 0; i < count; i++) {
        recipe->ingredients[i].type = components[i].type;
        recipe->unfinished |= w->watched.at[tr_record_of(components[i].type)->id];
    }
}

__attribute__((noinline)) static void find_columns(const tr_world *w, tr_recipe *recipe) {
    for (struct tr_ingredient *it = recipe->ingredients; it < recipe->ingredients + recipe->count; it++) {
        it->size = it->type->size;
        it->column = tr_column(w, recipe->table->open_block, tr_record_of(it->type));
    }
    recipe->chunkings = w->chunkings;
}

// The rest of a spawn whose components' bytes are in their row.
__attribute__((noinline)) static void finish_spawn(tr_world *w, tr_obj o, const char *name,
                                                   const tr_component *components, size_t count) {
    if (name) tr_set_label(w, o.index, TR_LABEL_NAME, tr_intern(name));
    const uint32_t place = tr_slot_at(w, o.index).place;
    bool shown = false;
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_record_of(components[i].type);
        shown |= type->type.presentation;
        if (type->has_lists) tr_value_own(w, type, tr_row_value(w, place, type));
        if (w->watched.at[type->id]) tr_watch_add(w, o, type);
    }
    if (!shown) return;
    present(w, o, components, NULL, count);
    announce(w, o);
}

static tr_obj spawn_in_row(tr_world *w, const char *name, tr_shape *shape, const tr_component *components,
                           size_t count) {
    const tr_rows row = tr_rows_add(w, tr_table_of(w, shape), 1, tr_word_for(shape));
    const tr_block_ chunk = w->store.directory.blocks[tr_place_block(row.place)];
    for (const tr_component *component = components; component < components + count; component++) {
        const tr_record *type = tr_record_of(component->type);
        if (!type->type.presentation)
            tr_copy_small(tr_value_in(&chunk, type, tr_place_row(row.place)),
                          component->data ? component->data : type->defaults, type->type.size);
    }
    const tr_obj o = *row.objs = tr_slot_take(w, row.place);
    finish_spawn(w, o, name, components, count);
    return o;
}

__attribute__((noinline)) static tr_obj spawn_any(tr_world *w, const char *name, const tr_component *components,
                                                  size_t count) {
    tr_check_unlocked(w, "tr_spawn_with");
    tr_shape *shape = w->closing ? NULL : plain_shape(w, components, count);
    if (shape) {
        keep_recipe(w, shape, components, count);
        return spawn_in_row(w, name, shape, components, count);
    }
    const tr_obj o = tr_spawn(w, name);
    tr_attach_quietly(w, o, components, NULL, count);
    announce(w, o);
    return o;
}

tr_obj tr_spawn_components(tr_world *w, const char *name, const tr_component *components, size_t count) {
    tr_recipe *recipe = &w->recipe;
    if (TR_UNLIKELY_(w->locked || w->closing || !is_recipe_for(recipe, components, count)))
        return spawn_any(w, name, components, count);

    // The slot is looked up before anything is written, so that the look-up overlaps with the rest.
    const tr_obj o = tr_slot_next(w);
    const tr_rows row = tr_rows_add(w, recipe->table, 1, recipe->word);
    if (TR_UNLIKELY_(recipe->chunkings != w->chunkings)) find_columns(w, recipe);
    *row.objs = o;
    tr_slot_fill(w, o, row.place);
    for (size_t i = 0; i < count; i++) {
        const struct tr_ingredient it = recipe->ingredients[i];
        tr_copy_small(it.column + tr_place_row(row.place) * it.size,
                      TR_LIKELY_(components[i].data) ? components[i].data : it.type->defaults, it.size);
    }
    if (name || recipe->unfinished) finish_spawn(w, o, name, components, count);
    return o;
}

void tr_take_handles(tr_world *w, tr_obj *objects, size_t count) {
    for (size_t i = 0; i < count; i++) objects[i] = tr_slot_take(w, 0);
}

// The shape of an object that is being built, or NULL if it must wait for the sync point. Once one waits the later ones
// do too, so that rows keep the order of building.
static tr_shape *shape_for_building(tr_world *w, const tr_component *components, const tr_activation *activations,
                                    size_t count) {
    bool is_plain = w->pending.count == 0;
    for (size_t i = 0; activations && i < count; i++)
        is_plain &= activations[i] == TR_ACTIVATE_BY_DEFAULT || components[i].type->presentation;
    if (!is_plain) return NULL;
    if (is_recipe_for(&w->recipe, components, count)) return tr_word_shape(w, w->recipe.word);
    tr_shape *shape = plain_shape(w, components, count);
    if (shape) keep_recipe(w, shape, components, count);
    return shape;
}

void tr_build_quietly(tr_world *w, tr_obj o, const tr_component *components, const tr_activation *activations,
                      size_t count) {
    tr_shape *shape = shape_for_building(w, components, activations, count);
    if (!shape) {
        tr_start_pending(w, o);
        tr_attach_quietly(w, o, components, activations, count);
        return;
    }
    const uint32_t place = tr_row_add(w, tr_table_of(w, shape), o, tr_word_for(shape));
    tr_slot_write(w, o.index)->place = place;
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_record_of(components[i].type);
        if (type->type.presentation) continue;
        tr_value_copy(w, type, tr_row_write(w, place, type), components[i].data);
        if (w->watched.at[type->id]) tr_watch_add(w, o, type);
    }
    if (shape->count < count) present(w, o, components, activations, count);
}

static const void *value_at(tr_component column, size_t index) {
    return column.data ? (const unsigned char *)column.data + index * column.type->size : NULL;
}

static void fill_column(tr_world *w, tr_rows rows, const tr_record *type, const void *values) {
    const size_t size = type->type.size;
    unsigned char *column = tr_row_value(w, rows.place, type);
    if (values) memcpy(column, values, rows.count * size);
    for (size_t i = 0; !values && i < rows.count; i++) tr_copy_small(column + i * size, type->defaults, size);
    for (size_t i = 0; type->has_lists && i < rows.count; i++) tr_value_own(w, type, column + i * size);
    for (size_t i = 0; w->watched.at[type->id] && i < rows.count; i++) tr_watch_add(w, rows.objs[i], type);
}

static void spawn_one_by_one(tr_world *w, size_t count, tr_obj *objects, const tr_component *columns, size_t width) {
    tr_component *components = tr_alloc(width * sizeof *components);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < width; j++) components[j] = (tr_component){columns[j].type, value_at(columns[j], i)};
        const tr_obj o = tr_spawn_components(w, NULL, components, width);
        if (objects) objects[i] = o;
    }
    tr_free(components);
}

void tr_spawn_columns(tr_world *w, size_t count, tr_obj *objects, const tr_component *columns, size_t width) {
    tr_check_unlocked(w, "tr_spawn_many");
    tr_shape *shape = w->closing ? NULL : plain_shape(w, columns, width);
    if (!shape || shape->count < width) {
        spawn_one_by_one(w, count, objects, columns, width);
        return;
    }
    for (size_t done = 0; done < count;) {
        const tr_rows rows = tr_rows_add(w, tr_table_of(w, shape), count - done, tr_word_for(shape));
        tr_slots_take(w, rows.objs, rows.count, rows.place);
        for (size_t i = 0; i < width; i++)
            fill_column(w, rows, tr_record_of(columns[i].type), value_at(columns[i], done));
        if (objects) memcpy(objects + done, rows.objs, rows.count * sizeof *objects);
        done += rows.count;
    }
}
