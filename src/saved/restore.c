// From a tr_saved to a world. It is built aside, with the game's types as they are today, and takes the other's place
// only when nothing can fail any more.
#include "saved/leftovers.h"

#include "base/hash.h"
#include "world/hierarchy.h"
#include "world/parts.h"
#include "world/replace.h"

#include <inttypes.h>

#define NEEDED UINT32_MAX

enum { LARGEST_ROW = (4 << 20) - (1 << 12), LOOK_AHEAD = 16 };

// What a saved shape has become.
typedef struct new_shape {
    tr_shape *shape;
    uint32_t *sources; // for each part: its position in the saved shape, or NEEDED
    bool has_newcomers;
} new_shape;

typedef struct builder {
    tr_converter *c;
    tr_world *w;
    const tr_saved *saved;
    tr_plan **plans; // by the save's types
    new_shape *shapes;
    uint32_t *places; // as the save's `values`, for the instances that are in their pools already
    TR_ARRAY(uint32_t) parts, sources;
    tr_obj_array *newcomers;
} builder;

static bool blame(builder *b, uint32_t index) {
    const char *name = "";
    for (size_t i = 0; i < b->saved->labels[TR_LABEL_NAME].count; i++)
        if (b->saved->labels[TR_LABEL_NAME].at[i].index == index)
            name = tr_name_text(b->saved->labels[TR_LABEL_NAME].at[i].label);
    if (b->c->exhausted) return false;
    return tr_error_set(b->c->error, NULL, 0, 0, "object %" PRIu32 "%s%.100s%s: %s", index, *name ? " (\"" : "", name,
                        *name ? "\")" : "", b->c->error->message);
}

static bool plan_types(builder *b) {
    const tr_file_types types = b->saved->types;
    b->plans = (tr_plan **)tr_converter_alloc(b->c, types.count, sizeof *b->plans);
    b->shapes = tr_converter_alloc(b->c, b->saved->shapes.count, sizeof *b->shapes);
    for (size_t i = 0; i < types.count && !b->c->exhausted; i++) {
        const tr_record *today = types.at[i].claimed ? tr_type_today(b->c, &types.at[i].type) : NULL;
        if (today) b->plans[i] = tr_plan_for(b->c, &types.at[i].type, &today->type);
    }
    return !b->c->exhausted;
}

// ---- Shapes ----

// NULL if the game has no such component.
static const tr_record *component_for(const builder *b, uint32_t type) {
    return b->plans[type] && b->plans[type]->to->component ? tr_record_of(b->plans[type]->to) : NULL;
}

static bool is_listed(const builder *b, const tr_record *type) {
    for (size_t i = 0; i < b->parts.count; i++)
        if (tr_part_type(b->w, b->parts.at[i]) == type) return true;
    return false;
}

// What a type has come to need goes before it.
static bool add_part(builder *b, tr_saved_shape old, const tr_record *type, uint32_t flags, uint32_t source) {
    for (size_t i = 0; i < type->type.need_count; i++) {
        const tr_record *need = tr_admit(b->w, type->type.needs[i]);
        bool is_there = need->type.presentation || is_listed(b, need);
        for (size_t j = 0; j < old.count && !is_there; j++) is_there = component_for(b, old.at[j].type) == need;
        if (!is_there && !add_part(b, old, need, tr_first_flags(need, TR_ACTIVATE_BY_DEFAULT), NEEDED)) return false;
    }
    if (!type->type.multiple && is_listed(b, type))
        return tr_error_set(b->c->error, NULL, 0, 0, "it has more than one %s, which is not .multiple",
                            type->type.name);
    return (tr_array_try_push(&b->parts, tr_part(type, flags)) && tr_array_try_push(&b->sources, source)) ||
           tr_converter_exhaust(b->c);
}

static bool make_shape(builder *b, tr_saved_shape old, new_shape *made) {
    b->parts.count = b->sources.count = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        const tr_record *type = component_for(b, old.at[i].type);
        const uint32_t flags = (old.at[i].enabled ? TR_PART_ENABLED : 0) | (old.at[i].refused ? TR_PART_REFUSED : 0);
        if (type && !add_part(b, old, type, flags, i)) return false;
    }
    made->sources = tr_converter_alloc(b->c, b->parts.count, sizeof *made->sources);
    size_t row_size = 0;
    for (size_t i = 0; made->sources && i < b->parts.count; i++) {
        const tr_record *type = tr_part_type(b->w, b->parts.at[i]);
        made->sources[i] = b->sources.at[i];
        made->has_newcomers |= b->parts.at[i] & TR_PART_NEW;
        if (!type->pooled) row_size += type->type.size + TR_LINE;
    }
    if (b->parts.count > TR_MAX_COMPONENTS || row_size > LARGEST_ROW || b->w->shapes.count >= TR_MAX_SHAPES / 2)
        return tr_error_set(b->c->error, NULL, 0, 0, "its components are past the limit of %d, or of 4 MB",
                            TR_MAX_COMPONENTS);
    if (!made->sources || !tr_afford(b->c, 2 * row_size + b->w->shapes.count * 256)) return false;
    made->shape = tr_shape_intern(b->w, b->parts.at, (uint32_t)b->parts.count);
    return true;
}

// ---- Objects ----

static bool build_slots(builder *b) {
    const tr_saved *saved = b->saved;
    tr_world *w = b->w;
    if (!tr_afford(b->c, saved->slots.count * 4 * sizeof(tr_slot_))) return false;
    tr_obj handles[1024];
    for (size_t left = saved->slots.count - 1, count; left; left -= count)
        tr_slots_take(w, handles, count = left < TR_COUNT(handles) ? left : TR_COUNT(handles), 0);
    for (uint32_t index = 1; index < saved->slots.count; index++)
        *tr_slot_write(w, index) = (tr_slot_){saved->slots.at[index].generation, TR_PLACE_FREE};
    tr_state *state = w->state;
    tr_span_assign(w, &state->free_slots, saved->free_slots.at, saved->free_slots.count * sizeof(uint32_t));
    state->free_slots.count = (uint32_t)saved->free_slots.count;
    state->object_count = (uint32_t)saved->objects.count;
    w->epoch_tick = state->tick = saved->tick;
    state->seed = saved->seed;
    state->rng = saved->rng;
    state->dt = saved->dt;
    return true;
}

// Makes the value of an object's part, whose position in the saved shape is `source`.
static bool fill(builder *b, uint32_t index, uint32_t source, const tr_record *type, void *value) {
    if (source == NEEDED) return memcpy(value, type->defaults, type->type.size) != NULL;
    tr_plan *plan = b->plans[b->saved->shapes.at[b->saved->slots.at[index].shape].at[source].type];
    return tr_convert_anew(b->c, plan, tr_saved_component(b->saved, index, source), value) || blame(b, index);
}

static bool fill_column(builder *b, tr_rows rows, const tr_record *type, uint32_t source) {
    const tr_saved *saved = b->saved;
    unsigned char *column = tr_row_value(b->w, rows.place, type);
    const tr_saved_shape old = saved->shapes.at[saved->slots.at[rows.objs[0].index].shape];
    const tr_plan *plan = source == NEEDED ? NULL : b->plans[old.at[source].type];
    if (plan && plan->verbatim && !plan->from->sparse && !plan->from->multiple)
        return memcpy(column, tr_saved_component(saved, rows.objs[0].index, source), rows.count * type->type.size) !=
               NULL;
    for (size_t row = 0; row < rows.count; row++)
        if (!fill(b, rows.objs[row].index, source, type, column + row * type->type.size)) return false;
    return true;
}

static uint32_t flags_of(const tr_saved_slot *slot) {
    return (slot->switched_off ? TR_WORD_SWITCHED_OFF : 0) | (slot->inactive ? TR_WORD_INACTIVE : 0);
}

// Gives rows to as many of these objects, which have one shape and the same flags, as fit in a chunk. Gives how many.
static size_t build_rows(builder *b, const uint32_t *objects, size_t count) {
    tr_world *w = b->w;
    const tr_saved_slot *first = &b->saved->slots.at[objects[0]];
    new_shape *made = &b->shapes[first->shape];
    if (!made->shape && !make_shape(b, b->saved->shapes.at[first->shape], made)) return blame(b, objects[0]);
    tr_table *table = tr_table_of(w, made->shape);
    if (!tr_afford(b->c, 2 * table->row_size)) return 0;
    const tr_rows rows = tr_rows_add(w, table, count, tr_word_for(made->shape) | flags_of(first));
    for (uint32_t row = 0; row < rows.count; row++) {
        rows.objs[row] = tr_handle(w, objects[row]);
        tr_slot_write(w, objects[row])->place = rows.place + row;
        if (made->has_newcomers && !tr_array_try_push(b->newcomers, rows.objs[row])) return tr_converter_exhaust(b->c);
    }
    for (uint32_t i = 0; i < made->shape->count; i++) {
        const tr_record *type = tr_part_type(w, made->shape->parts[i]);
        if (!type->pooled && !fill_column(b, rows, type, made->sources[i])) return 0;
    }
    return rows.count;
}

static bool build_objects(builder *b) {
    const tr_indices objects = b->saved->objects;
    const tr_saved_slot *slots = b->saved->slots.at;
    for (size_t done = 0, end = 0, built; done < objects.count; done += built) {
        const tr_saved_slot *first = &slots[objects.at[done]];
        while (end < objects.count && slots[objects.at[end]].shape == first->shape &&
               flags_of(&slots[objects.at[end]]) == flags_of(first))
            end++;
        built = build_rows(b, objects.at + done, end - done);
        if (built == 0) return false;
    }
    return true;
}

// Gives the new row's place, or zero.
static uint32_t add_to_pool(builder *b, uint32_t index, uint32_t source, const tr_record *type) {
    if (!tr_afford(b->c, 2 * type->type.size)) return 0;
    const uint32_t place = tr_row_add(b->w, tr_pool_of(b->w, type), tr_handle(b->w, index), 0);
    return fill(b, index, source, type, tr_row_value(b->w, place, type)) ? place : 0;
}

// A type that had no pool gets its rows here, in the order of the objects.
static bool link_instances(builder *b, uint32_t index) {
    const tr_saved_slot *slot = &b->saved->slots.at[index];
    const new_shape *made = &b->shapes[slot->shape];
    for (uint32_t i = 0; made->shape->pooled && i < made->shape->count; i++) {
        const tr_record *type = tr_part_type(b->w, made->shape->parts[i]);
        if (!type->pooled) continue;
        const uint32_t source = made->sources[i];
        uint32_t place = source == NEEDED || !b->places ? 0 : b->places[slot->first_part + source];
        if (!place) place = add_to_pool(b, index, source, type);
        if (!place || !tr_afford(b->c, 0)) return false;
        uint32_t *newest = tr_newest_write(b->w, index, tr_pool_of(b->w, type));
        tr_row_set_older(b->w, place, *newest);
        *newest = place;
    }
    return true;
}

static bool build_pools(builder *b) {
    const tr_saved *saved = b->saved;
    if (saved->pools.count && !(b->places = tr_converter_alloc(b->c, saved->values.count, sizeof *b->places)))
        return false;
    for (const tr_saved_pool *pool = saved->pools.at; pool < saved->pools.at + saved->pools.count; pool++) {
        const tr_record *type = component_for(b, pool->type);
        for (size_t row = 0; type && type->pooled && row < pool->owners.count; row++) {
            const uint32_t index = pool->owners.at[row], source = pool->positions.at[row];
            uint32_t *place = &b->places[saved->slots.at[index].first_part + source];
            *place = add_to_pool(b, index, source, type);
            if (!*place) return false;
        }
    }
    for (size_t i = 0; i < saved->objects.count; i++)
        if (!link_instances(b, saved->objects.at[i])) return false;
    return true;
}

static bool build_labels(builder *b, tr_label_kind kind) {
    const tr_saved_label *labels = b->saved->labels[kind].at;
    const size_t count = b->saved->labels[kind].count;
    size_t different = 0;
    for (size_t i = 0; i < count; i++) different += i == 0 || !tr_name_same(labels[i].label, labels[i - 1].label);
    if (count && !tr_afford(b->c, tr_size_of(b->saved->slots.count + 4 * different, sizeof(tr_bearer)))) return false;
    tr_labels_reserve(b->w, kind, different);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) tr_label_prefetch(b->w, kind, labels[i + LOOK_AHEAD].label);
        tr_set_label(b->w, labels[i].index, kind, labels[i].label);
    }
    return true;
}

static bool build_links_and_labels(builder *b) {
    const tr_saved *saved = b->saved;
    if (saved->linked.count && !tr_afford(b->c, tr_size_of(saved->slots.count, 128))) return false;
    for (size_t i = 0; i < saved->linked.count; i++)
        tr_link(b->w, saved->linked.at[i], saved->slots.at[saved->linked.at[i]].parent);
    tr_apply_pending(b->w);
    return build_labels(b, TR_LABEL_NAME) && build_labels(b, TR_LABEL_TAG);
}

// ---- The rest ----

// `values` has room for them all. `role` is for the error.
static bool fill_loose(builder *b, tr_saved_values loose, unsigned char *values, const char *role) {
    tr_plan *plan = b->plans[loose.type];
    for (size_t i = 0; i < loose.count; i++) {
        const void *old = tr_file_value(&b->saved->types.at[loose.type], loose.first + i);
        if (tr_convert_anew(b->c, plan, old, values + i * plan->to->size)) continue;
        return !b->c->exhausted && tr_error_set(b->c->error, NULL, 0, 0, "%s: %s", role, b->c->error->message);
    }
    return true;
}

// The type of values that there is room for. NULL if it is unknown, or if there is none.
static const tr_record *loose_type(builder *b, tr_saved_values loose) {
    const tr_plan *plan = b->plans[loose.type];
    return plan && tr_afford(b->c, tr_size_of(loose.count, 2 * plan->to->size)) ? tr_record_of(plan->to) : NULL;
}

static bool build_singletons(builder *b) {
    for (size_t i = 0; i < b->saved->singletons.count; i++) {
        const tr_record *type = loose_type(b, b->saved->singletons.at[i]);
        if (!type) continue;
        if (tr_type_state_of(b->w, type).singleton)
            return tr_error_set(b->c->error, NULL, 0, 0, "two singletons have both become %s", type->type.name);
        if (!fill_loose(b, b->saved->singletons.at[i], tr_single_mut(b->w, &type->type), "a singleton")) return false;
    }
    return !b->c->exhausted;
}

static bool build_queues(builder *b) {
    for (size_t i = 0; i < b->saved->queues.count; i++) {
        const tr_saved_values items = b->saved->queues.at[i];
        const tr_record *type = loose_type(b, items);
        if (!type) continue;
        tr_span_ *queue = &tr_type_state_write(b->w, type)->queue;
        if (queue->count == 0) tr_span_push(b->w, &b->w->state->queued, uint32_t, type->id);
        if (!fill_loose(b, items, tr_span_insert(b->w, queue, queue->count, items.count, type->type.size), "a queue"))
            return false;
    }
    return !b->c->exhausted;
}

static bool assign(builder *b, tr_span_ *span, const void *items, size_t count, size_t size) {
    if (!tr_afford(b->c, 2 * count * size)) return false;
    if (count) memcpy(tr_span_insert(b->w, span, 0, count, size), items, count * size);
    return true;
}

static bool build_input(builder *b) {
    const tr_saved *saved = b->saved;
    tr_world *w = b->w;
    for (size_t i = 0; i < saved->commands.count; i++) {
        const tr_record *type = loose_type(b, saved->commands.at[i]);
        if (!type) continue;
        const tr_input_command command = {saved->commands.at[i].player, type->id, tr_cell_add(w, type->type.size)};
        tr_span_push(w, &w->state->commands, tr_input_command, command);
        if (!fill_loose(b, saved->commands.at[i], tr_cell_data(w, command.cell), "a command")) return false;
    }
    return !b->c->exhausted &&
           assign(b, &w->state->actions, saved->actions.at, saved->actions.count, sizeof(tr_action)) &&
           assign(b, &w->state->doomed, saved->doomed.at, saved->doomed.count, sizeof(tr_obj));
}

// A new watch has all its flags raised, which is right for the components that were not in the file.
static bool build_watches(builder *b) {
    const tr_saved *saved = b->saved;
    for (const tr_saved_watch *watch = saved->watches.at; watch < saved->watches.at + saved->watches.count; watch++) {
        const tr_type *old = &saved->types.at[watch->type].type;
        const tr_record *type = tr_type_today(b->c, old);
        if (!type || !type->type.component) continue;
        if (!tr_afford(b->c, saved->slots.count)) return false;
        tr_side flags = tr_watch_ensure(b->w, watch->key - tr_name_hash(old->c_name).hash + type->key, type);
        const uint32_t *raised = watch->raised.at, *end = raised + watch->raised.count;
        for (uint32_t index = 1; index < saved->slots.count; index++) {
            const bool stays = raised < end && *raised == index;
            raised += stays;
            if (stays || !tr_side_read(b->w, flags, bool, index)) continue;
            const tr_saved_shape shape = saved->shapes.at[saved->slots.at[index].shape];
            for (size_t i = 0; i < shape.count; i++)
                if (shape.at[i].type == watch->type) *tr_side_write(b->w, &flags, bool, index) = false;
        }
    }
    return true;
}

static bool build_modules_and_notes(builder *b) {
    const tr_saved *saved = b->saved;
    for (const tr_saved_bytes *old = saved->modules.at; old < saved->modules.at + saved->modules.count; old++) {
        tr_module_state module = {.name = old->owner};
        if (!assign(b, &module.bytes, old->at, old->size, 1)) return false;
        tr_span_push(b->w, &b->w->state->modules, tr_module_state, module);
    }
    for (tr_note_kind kind = 0; kind < TR_NOTE_KINDS; kind++) {
        for (size_t i = 0; kind != TR_NOTE_LEFTOVERS && i < saved->notes[kind].count; i++) {
            const tr_saved_bytes note = saved->notes[kind].at[i];
            if (!tr_afford(b->c, 2 * note.size)) return false;
            tr_note_set(b->w, tr_handle(b->w, (uint32_t)note.owner), kind, note.at, note.size);
        }
    }
    return true;
}

static bool build(builder *b) {
    const bool ok = plan_types(b) && build_slots(b) && build_objects(b) && build_pools(b) &&
                    build_links_and_labels(b) && build_singletons(b) && build_queues(b) && build_input(b) &&
                    build_watches(b) && build_modules_and_notes(b) &&
                    tr_leftovers_settle(b->c, b->saved, b->plans, b->newcomers) &&
                    tr_afford(b->c, b->w->pending.count ? b->w->store.used_bytes : 0);
    if (ok) tr_apply_pending(b->w);
    return ok;
}

bool tr_saved_build(tr_converter *c, const tr_saved *saved, tr_obj_array *newcomers) {
    builder b = {.c = c, .w = c->w, .saved = saved, .newcomers = newcomers};
    const bool ok = build(&b);
    tr_array_free(&b.parts);
    tr_array_free(&b.sources);
    return ok;
}

static void warn_of_modules(const tr_converter *c, const tr_saved *saved, const tr_world *w) {
    for (size_t i = 0; i < saved->modules.count; i++) {
        const tr_name name = {saved->modules.at[i].owner};
        size_t j = 0;
        while (j < w->modules.count && !tr_name_same(tr_name_hash(w->modules.at[j].name), name)) j++;
        if (j == w->modules.count)
            tr_converter_warn(c, "the world has no module \"%s\": its state is kept for the next save",
                              tr_name_text(name));
    }
}

bool tr_saved_restore(tr_world *w, const tr_saved *saved, tr_error *error) {
    TR_ASSERT(w->hook_depth == 0,
              "tr_world_load: called from a hook or a system, whose pointers it would end: call it between ticks");
    tr_error cause;
    tr_world donor = {0};
    tr_converter c = {.w = &donor, .error = &cause, .file = saved->file};
    if (!tr_afford(&c, 0)) return tr_error_set(error, saved->file, 0, 0, "%s", cause.message);
    tr_world_init(&donor, &(tr_world_options){0});
    tr_obj_array newcomers = {0};
    const bool ok = tr_saved_build(&c, saved, &newcomers);
    if (ok) {
        warn_of_modules(&c, saved, w);
        tr_world_replace(w, &donor);
    }
    tr_world_free(&donor);
    tr_converter_free(&c);
    if (ok) tr_announce(w, newcomers.at, newcomers.count);
    tr_array_free(&newcomers);
    return ok || tr_error_set(error, saved->file, 0, 0, "%s", cause.message);
}
