// Building objects whole, with their hooks held back until all is there: for spawning and loading.
#include "world/parts.h"
#include "world/recipe.h"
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

__attribute__((noinline)) static tr_obj spawn_pending(tr_world *w, const char *name, const tr_component *components,
                                                      size_t count) {
    const tr_obj o = tr_spawn(w, name);
    tr_attach_quietly(w, o, components, NULL, count);
    announce(w, o);
    return o;
}

tr_obj tr_spawn_components(tr_world *w, const char *name, const tr_component *components, size_t count) {
    tr_check_unlocked(w, "tr_spawn_with");
    tr_recipe *recipe = tr_recipe_for(w, components, count);
    if (TR_UNLIKELY_(!recipe->table || w->closing)) return spawn_pending(w, name, components, count);

    // The slot is looked up before anything is written, so that the look-up overlaps with the rest.
    const tr_obj o = tr_slot_next(w);
    const tr_rows row = tr_rows_add(w, recipe->table, 1, recipe->word);
    const tr_chunk_head *chunk = recipe->table->open;
    if (TR_UNLIKELY_(recipe->chunk != chunk || recipe->capacity != chunk->capacity)) tr_recipe_bind(w, recipe);
    *row.objs = o;
    tr_slot_fill(w, o, row.place);
    for (size_t i = 0; i < count; i++) {
        const tr_ingredient it = recipe->ingredients[i];
        tr_copy_small(it.column + tr_place_row(row.place) * it.size,
                      TR_LIKELY_(components[i].data) ? components[i].data : it.type->defaults, it.size);
    }
    if (name || recipe->unfinished) finish_spawn(w, o, name, components, count);
    return o;
}

void tr_take_handles(tr_world *w, tr_obj *objects, size_t count) {
    for (size_t i = 0; i < count; i++) objects[i] = tr_slot_take(w, 0);
}

// Whether an object that is being built may go straight into a row. Once one waits for the sync point the later ones do
// too, so that rows keep the order of building.
static bool may_skip_waiting(const tr_world *w, const tr_component *components, const tr_activation *activations,
                             size_t count) {
    for (size_t i = 0; activations && i < count; i++)
        if (activations[i] != TR_ACTIVATE_BY_DEFAULT && !components[i].type->presentation) return false;
    return w->pending.count == 0;
}

void tr_build_quietly(tr_world *w, tr_obj o, const tr_component *components, const tr_activation *activations,
                      size_t count) {
    const tr_recipe *recipe =
        may_skip_waiting(w, components, activations, count) ? tr_recipe_for(w, components, count) : NULL;
    if (!recipe || !recipe->table) {
        tr_start_pending(w, o);
        tr_attach_quietly(w, o, components, activations, count);
        return;
    }
    const uint32_t place = tr_row_add(w, recipe->table, o, recipe->word);
    tr_slot_write(w, o.index)->place = place;
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_record_of(components[i].type);
        if (type->type.presentation) continue;
        tr_value_copy(w, type, tr_row_write(w, place, type), components[i].data);
        if (w->watched.at[type->id]) tr_watch_add(w, o, type);
    }
    if (recipe->presents) present(w, o, components, activations, count);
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
    const tr_recipe *recipe = tr_recipe_for(w, columns, width);
    if (!recipe->table || recipe->presents || w->closing) {
        spawn_one_by_one(w, count, objects, columns, width);
        return;
    }
    for (size_t done = 0; done < count;) {
        const tr_rows rows = tr_rows_add(w, recipe->table, count - done, recipe->word);
        tr_slots_take(w, rows.objs, rows.count, rows.place);
        for (size_t i = 0; i < width; i++)
            fill_column(w, rows, tr_record_of(columns[i].type), value_at(columns[i], done));
        if (objects) memcpy(objects + done, rows.objs, rows.count * sizeof *objects);
        done += rows.count;
    }
}
