// Cloning a subtree. The copies are built whole before any hook runs.
#include "world/hierarchy.h"
#include "world/parts.h"
#include "world/value.h"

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

static void copy_note(tr_world *w, tr_obj from, tr_obj to, tr_note_kind kind) {
    size_t size;
    const void *note = tr_note_get(w, from, kind, &size);
    if (size > 0) tr_note_set(w, to, kind, note, size);
}

static void copy_identity(tr_world *w, tr_obj from, tr_obj to) {
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++)
        tr_set_label(w, to.index, kind, tr_bearer_at(w, kind, from.index).label);
    copy_note(w, from, to, TR_NOTE_UNKNOWN);
    copy_note(w, from, to, TR_NOTE_PREFAB);
    tr_set_active(w, to, tr_is_active_self(w, from));
}

static void copy_components(tr_world *w, tr_obj from, tr_obj to, copy_map *copies) {
    const size_t base = tr_instances_stack(w, from.index, 0);
    for (size_t i = w->instances.count; i-- > base;) {
        const tr_instance original = w->instances.at[i];
        const tr_record *type = original.type;
        const bool active = original.flags & (TR_PART_ENABLED | TR_PART_WANTED | TR_PART_REFUSED);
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
    for (size_t i = base; i < end; i++) {
        const tr_obj copy = w->objects.at[i]; // hooks can move the stack
        tr_announce(w, &copy, 1);
    }
    w->objects.count = base;
    return clone;
}
