// Building objects whole, with their hooks held back until all is there: spawning with components, cloning, loading.
#include "world/hierarchy.h"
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
    const size_t base =
        tr_instances_stack(w, o.index, TR_HOOK_BIT(TR_ATTACH_) | TR_HOOK_BIT(TR_DETACH_) | TR_HOOK_BIT(TR_ENABLE_));
    for (size_t i = w->instances.count; i-- > base;) tr_announce_one(w, o, w->instances.at[i]);
    w->instances.count = base;
}

void tr_announce(tr_world *w, const tr_obj *objects, size_t count) {
    for (size_t i = 0; i < count; i++) announce(w, objects[i]);
}

// The shape of an object with just these components, or NULL unless they can go straight into a row: each once, after
// what it needs, and with no hook to run. Presentation has no say, since this decides the order of rows.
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

// Adds the presentation components of a list whose others are in a row already, each at its place in attach order.
static void present(tr_world *w, tr_obj o, const tr_component *components, size_t count) {
    const listing order = {components, NULL, count, w->bytes.count};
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
    announce(w, o);
}

tr_obj tr_spawn_components(tr_world *w, const char *name, const tr_component *components, size_t count) {
    tr_check_unlocked(w, "tr_spawn_with");
    tr_shape *shape = w->closing ? NULL : plain_shape(w, components, count);
    if (!shape) {
        const tr_obj o = tr_spawn(w, name);
        tr_attach_quietly(w, o, components, NULL, count);
        announce(w, o);
        return o;
    }
    const tr_obj o = tr_slot_take(w);
    const uint32_t place = tr_row_add(w, tr_table_of(w, shape), o, tr_word_for(shape));
    tr_slot_write(w, o.index)->place = place;
    for (size_t i = 0; i < count; i++) {
        const tr_record *type = tr_record_of(components[i].type);
        if (type->type.presentation) continue;
        tr_value_copy(w, type, tr_row_write(w, place, type), components[i].data);
        if (w->watched.at[type->id]) tr_watch_add(w, o, type);
    }
    if (name) tr_set_label(w, o.index, TR_LABEL_NAME, tr_intern(name));
    if (shape->count < count) present(w, o, components, count);
    return o;
}

// ---- Clones ----

typedef struct copy_map {
    tr_world *w;
    tr_map of; // from an original's index to its copy's
} copy_map;

static tr_obj copy_of(void *context, tr_obj original) {
    const copy_map *copies = context;
    uint64_t index;
    const bool copied = tr_is_alive(copies->w, original) && tr_map_get(&copies->of, original.index, &index);
    return copied ? tr_handle(copies->w, (uint32_t)index) : original;
}

static void copy_identity(tr_world *w, tr_obj from, tr_obj to) {
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++)
        tr_set_label(w, to.index, kind, tr_bearer_at(w, kind, from.index).label);
    size_t size;
    const void *unknown = tr_note_get(w, from, TR_NOTE_UNKNOWN, &size);
    tr_note_set(w, to, TR_NOTE_UNKNOWN, unknown, size);
    tr_set_active(w, to, tr_is_active_self(w, from));
}

static void copy_components(tr_world *w, tr_obj from, tr_obj to, copy_map *copies) {
    const size_t base = tr_instances_stack(w, from.index, 0);
    for (size_t i = w->instances.count; i-- > base;) {
        const tr_instance original = w->instances.at[i];
        const tr_record *type = original.type;
        const bool active = original.flags & (TR_PART_ENABLED | TR_PART_WANTED);
        unsigned char *copy = tr_instance_insert(w, to, type, original.data,
                                                 tr_first_flags(type, active ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER));
        tr_value_remap(w, type, copy, copy_of, copies);
        for (size_t j = 0; type->has_opaque && j < type->steps.count; j++)
            if (type->steps.at[j].kind == TR_STEP_OPAQUE) memset(copy + type->steps.at[j].offset, 0, sizeof(tr_opaque));
    }
    w->instances.count = base;
}

tr_obj tr_clone(tr_world *w, tr_obj o) {
    tr_check_unlocked(w, "tr_clone");
    const tr_obj parent = tr_parent(w, o);
    if (!tr_is_alive(w, o) || w->closing || (parent.index && !tr_is_sound(w, parent))) return TR_NO_OBJ;

    // The originals are stacked first, and then each gives way to its copy.
    const size_t base = w->objects.count;
    for (uint32_t index = o.index; index; index = tr_walk(w, index, o.index, true))
        tr_array_push(&w->objects, tr_handle(w, index));
    const size_t end = w->objects.count;
    copy_map copies = {.w = w, .of = w->scratch_map};
    for (size_t i = base; i < end; i++) tr_map_set(&copies.of, w->objects.at[i].index, tr_spawn(w, NULL).index);
    for (size_t i = base; i < end; i++) {
        const tr_obj original = w->objects.at[i], copy = copy_of(&copies, original);
        if (i > base || parent.index) tr_set_parent(w, copy, copy_of(&copies, tr_parent(w, original)));
        copy_identity(w, original, copy);
        copy_components(w, original, copy, &copies);
    }
    for (size_t i = base; i < end; i++) {
        const tr_obj original = w->objects.at[i];
        w->objects.at[i] = copy_of(&copies, original);
        tr_map_remove(&copies.of, original.index);
    }
    w->scratch_map = copies.of;

    const tr_obj clone = w->objects.at[base];
    for (size_t i = base; i < end; i++) announce(w, w->objects.at[i]);
    w->objects.count = base;
    return clone;
}
