// Running a hook over one object, or over the world.
//
// Rows stay where they are until the sync point, so a pass just walks those that were there when it began. An object's
// turn is decided when it comes, and each component's again if an earlier hook changed any object at all.
#include "sim/sim.h"

#include <troupe/event.h>

// The hooks that are phases of a tick. They begin in a settled world, and leave out what is attached meanwhile.
static bool is_phase(tr_hook_ hook) {
    return hook == TR_INPUT_ || hook == TR_UPDATE_ || hook == TR_LATE_UPDATE_;
}

static bool is_new(const tr_world *w, const tr_instance *instance) {
    return !instance->place ||
           tr_place_row(instance->place) >= tr_chunk_at(w, tr_place_block(instance->place))->settled;
}

static bool is_running(const tr_instance *instance) {
    return (instance->flags & (TR_PART_ENABLED | TR_PART_NEW | TR_PART_LEAVING)) == TR_PART_ENABLED;
}

static bool is_over(tr_hook_ hook, const void *argument) {
    return hook == TR_EVENT_ && ((const tr_event *)argument)->handled;
}

static void *input_for(const tr_world *w, tr_obj o) {
    const tr_controlled *controlled = tr_get(w, o, tr_controlled);
    return &w->sim->inputs[controlled ? controlled->player : 0];
}

void tr_run_hook_on(tr_world *w, tr_obj o, tr_hook_ hook, void *argument) {
    if (is_over(hook, argument) || !tr_is_active(w, o)) return;
    const size_t base = tr_instances_stack(w, o.index, TR_HOOK_BIT(hook));
    const uint64_t edits = w->edits;
    w->hook_depth++;
    for (size_t i = w->instances.count; i-- > base;) {
        tr_instance instance = w->instances.at[i];
        if (w->edits != edits && !(tr_is_active(w, o) && tr_instance_refresh(w, o, &instance))) continue;
        if (!is_running(&instance) || (is_phase(hook) && is_new(w, &instance))) continue;
        void *self = hook == TR_RENDER_ ? instance.data : tr_instance_write(w, o, &instance);
        instance.type->call(hook, w, o, self, hook == TR_INPUT_ ? input_for(w, o) : argument);
        if (is_over(hook, argument)) break;
    }
    w->hook_depth--;
    w->instances.count = base;
}

// The type whose compiled sweep can run rows with this word, if it is the only one there with the hook.
static const tr_record *sole_sweeper(const tr_world *w, uint32_t word, tr_hook_ hook) {
    if ((hook != TR_UPDATE_ && hook != TR_LATE_UPDATE_) || (word & (TR_WORD_MOVING | TR_WORD_INACTIVE))) return NULL;
    const tr_shape *shape = tr_word_shape(w, word);
    const tr_record *sole = NULL;
    for (uint32_t i = 0; i < shape->count; i++) {
        const tr_record *type = tr_part_type(w, shape->parts[i]);
        if (!(type->hooks & TR_HOOK_BIT(hook))) continue;
        if (sole || type->pooled || w->watched.at[type->id] || !(shape->parts[i] & TR_PART_ENABLED)) return NULL;
        sole = type;
    }
    return sole;
}

static void run_chunk(tr_world *w, uint32_t block, tr_hook_ hook, void *argument) {
    const tr_chunk_head *chunk = tr_chunk_at(w, block);
    const tr_obj *objs = tr_chunk_objs(chunk);
    const uint32_t *words = tr_chunk_words(chunk);
    const size_t count = chunk->settled;
    for (size_t row = 0; row < count;) {
        const tr_record *type = words[row] ? sole_sweeper(w, words[row], hook) : NULL;
        if (!type) {
            if (words[row]) tr_run_hook_on(w, objs[row], hook, argument);
            row++;
            continue;
        }
        void *column = tr_column(w, block, type) + row * type->type.size;
        const size_t ran =
            type->sweep(hook, w, &(tr_sweep_){objs + row, words + row, column, count - row, w->state->dt});
        if (w->journal.started) tr_block_write_all(&w->store, block, column, ran * type->type.size);
        row += ran;
    }
}

// Whether the pass over the tables comes to this object.
static bool is_in_a_pass(const tr_world *w, uint32_t index, tr_hook_ hook) {
    const tr_pending *pending = tr_pending_of(w, index);
    const uint32_t place = pending ? pending->home : tr_slot_at(w, index).place;
    if (!place) return false;
    const tr_chunk_head *chunk = tr_chunk_at(w, tr_place_block(place));
    return tr_place_row(place) < chunk->settled && (w->tables.at[chunk->table]->hooks & TR_HOOK_BIT(hook));
}

// Stacks an object on w->objects, unless it is there already or will have its turn anyway.
static void gather(tr_world *w, tr_obj o, tr_hook_ hook) {
    if (!o.index || is_in_a_pass(w, o.index, hook)) return;
    uint64_t *bits = &w->sim->gathered.at[o.index / 64];
    const uint64_t bit = UINT64_C(1) << o.index % 64;
    if (!(*bits & bit)) tr_array_push(&w->objects, o);
    *bits |= bit;
}

static void gather_rows(tr_world *w, const tr_table *table, tr_hook_ hook) {
    if (!(table->hooks & TR_HOOK_BIT(hook))) return;
    // In a table of objects, only its last chunks can have rows that are not settled.
    for (uint32_t block = tr_chain_of(w, table).last; block; block = tr_chunk_at(w, block)->previous) {
        const tr_chunk_head *chunk = tr_chunk_at(w, block);
        const uint32_t first = table->pool ? 0 : chunk->settled;
        for (uint32_t row = chunk->count; row-- > first;) gather(w, tr_chunk_objs(chunk)[row], hook);
        if (first) break;
    }
}

// The objects that have the hook but no settled row in a table that has it.
static void gather_others(tr_world *w, tr_hook_ hook) {
    const size_t base = w->objects.count;
    if (w->sim->gathered.count <= w->state->slot_count / 64)
        tr_array_resize(&w->sim->gathered, w->state->slot_count / 64 + 1);
    for (size_t i = 0; i < w->sorted_pools.count; i++) gather_rows(w, w->sorted_pools.at[i], hook);
    for (size_t i = 0; w->grown.count && i < w->sorted_tables.count; i++) gather_rows(w, w->sorted_tables.at[i], hook);
    for (size_t i = 0; i < w->pending.count; i++) {
        const tr_pending *pending = &w->pending.at[i];
        if (pending->word && (tr_word_shape(w, pending->word)->hooks & TR_HOOK_BIT(hook)))
            gather(w, pending->obj, hook);
    }
    for (size_t i = 0; (hook == TR_FRAME_ || hook == TR_RENDER_) && i < w->shown.count; i++)
        if (w->shown.at[i]->type->hooks & TR_HOOK_BIT(hook)) gather(w, w->shown.at[i]->obj, hook);
    for (size_t i = base; i < w->objects.count; i++) w->sim->gathered.at[w->objects.at[i].index / 64] = 0;
}

void tr_run_hook(tr_world *w, tr_hook_ hook, void *argument) {
    const size_t base = w->objects.count;
    gather_others(w, hook);
    const size_t end = w->objects.count;

    w->hook_depth++;
    for (const tr_table *table = w->sorted_tables.count ? w->sorted_tables.at[0] : NULL; table; table = table->next)
        if (table->hooks & TR_HOOK_BIT(hook)) tr_each_chunk(w, table, block) run_chunk(w, block, hook, argument);
    for (size_t i = base; i < end; i++) tr_run_hook_on(w, w->objects.at[i], hook, argument);
    w->hook_depth--;
    w->objects.count = base;
}
