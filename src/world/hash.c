// The hash of a world. It walks the state by meaning, not by bytes, so that it does not depend on ids, on where things
// happen to lie in the store, or on how rows are cut into chunks.
#include "world/hierarchy.h"
#include "world/value.h"

#include <troupe/history.h>
#include <troupe/query.h>

// Ends a section whose length is not known beforehand.
static void end_section(tr_hasher *hasher) {
    tr_hasher_add64(hasher, UINT64_MAX);
}

// The handles that will be given out next. Those of the living are in their rows.
static void hash_slots(const tr_world *w, tr_hasher *hasher) {
    const tr_span_ free_slots = w->state->free_slots;
    tr_hasher_add64(hasher, (uint64_t)w->state->slot_count << 32 | free_slots.count);
    const uint32_t *indices = tr_span_items(w, free_slots);
    for (size_t i = 0; i < free_slots.count; i++) {
        const tr_obj next = tr_handle(w, indices[i]);
        tr_hasher_add(hasher, &next, sizeof next);
    }
}

// Neighbours mostly share their shape and flag, so this hashes the rows at which those change.
static void hash_words(const tr_world *w, const tr_table *table, tr_hasher *hasher) {
    const uint32_t counted = ~(uint32_t)TR_WORD_FLAGS | TR_WORD_SWITCHED_OFF;
    uint64_t position = 0;
    uint32_t last = 0;
    tr_each_chunk(w, table, block) {
        const tr_chunk_head *chunk = tr_chunk_at(w, block);
        const uint32_t *words = tr_chunk_words(chunk);
        for (uint32_t row = 0; row < chunk->count; row++) {
            if ((words[row] & counted) == last) continue;
            last = words[row] & counted;
            tr_hasher_add64(hasher, (position + row) << 1 | (last & TR_WORD_SWITCHED_OFF));
            tr_hasher_add64(hasher, tr_word_shape(w, last)->key);
        }
        position += chunk->count;
    }
    end_section(hasher);
}

// The order of an object's instances is the order of their links, given here as rows of the pool.
static void hash_instance_links(tr_world *w, const tr_table *pool, tr_hasher *hasher) {
    tr_map *first_rows = &w->scratch_map;
    uint64_t rows = 0;
    tr_each_chunk(w, pool, block) {
        tr_map_set(first_rows, block, rows);
        rows += tr_chunk_at(w, block)->count;
    }
    tr_each_chunk(w, pool, block) {
        const tr_chunk_head *chunk = tr_chunk_at(w, block);
        for (uint32_t row = 0; row < chunk->count; row++) {
            const uint32_t older = tr_chunk_words(chunk)[row];
            uint64_t first = UINT64_MAX;
            tr_map_get(first_rows, tr_place_block(older), &first);
            tr_hasher_add64(hasher, first + tr_place_row(older));
        }
    }
    tr_each_chunk(w, pool, block) tr_map_remove(first_rows, block);
}

static void hash_table(tr_world *w, const tr_table *table, tr_hasher *hasher) {
    if (!tr_chain_of(w, table).first) return;
    tr_hasher_add64(hasher, table->key);
    tr_each_chunk(w, table, block)
        tr_hasher_add(hasher, tr_chunk_objs(tr_chunk_at(w, block)), tr_chunk_at(w, block)->count * sizeof(tr_obj));
    end_section(hasher);
    if (!table->pool)
        hash_words(w, table, hasher);
    else if (table->types[0]->type.multiple)
        hash_instance_links(w, table, hasher);
    for (size_t i = 0; i < table->type_count; i++) {
        const tr_record *type = table->types[i];
        tr_each_chunk(w, table, block)
            tr_values_hash(w, type, tr_column(w, block, type), tr_chunk_at(w, block)->count, hasher);
    }
}

static void hash_links_and_labels(const tr_world *w, tr_hasher *hasher) {
    for (size_t index = 0; index < tr_side_limit(w->state->links, tr_links); index++) {
        const tr_links links = tr_links_of(w, index);
        const uint32_t facts[] = {(uint32_t)index, links.parent, links.next};
        if (links.parent) tr_hasher_add(hasher, facts, sizeof facts);
    }
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) {
        end_section(hasher);
        for (size_t index = 0; index < tr_side_limit(w->state->labels[kind].bearers, tr_bearer); index++) {
            const tr_bearer bearer = tr_bearer_at(w, kind, index);
            const uint64_t facts[] = {(uint64_t)index << 32 | bearer.next, bearer.label.hash};
            if (bearer.label.hash) tr_hasher_add(hasher, facts, sizeof facts);
        }
    }
    end_section(hasher);
}

static void hash_span(const tr_world *w, tr_span_ span, size_t size, tr_hasher *hasher) {
    tr_hasher_add64(hasher, span.count);
    tr_hasher_add(hasher, tr_span_items(w, span), span.count * size);
}

// A singleton that still has its defaults counts as absent, so that reading one changes nothing.
static void hash_singletons_and_queues(const tr_world *w, tr_hasher *hasher) {
    for (size_t i = 0; i < w->sorted_types.count; i++) {
        const tr_record *type = w->sorted_types.at[i];
        const tr_type_state state = tr_type_state_of(w, type);
        const void *single = state.singleton ? tr_cell_data(w, state.singleton) : type->defaults;
        if (!tr_value_same(w, &type->type, single, type->defaults)) {
            tr_hasher_add64(hasher, type->key);
            tr_values_hash(w, type, single, 1, hasher);
        }
        if (state.queue.count) {
            tr_hasher_add64(hasher, ~type->key);
            tr_hasher_add64(hasher, state.queue.count);
            tr_values_hash(w, type, tr_span_items(w, state.queue), state.queue.count, hasher);
        }
    }
    end_section(hasher);
}

static void hash_input(const tr_world *w, tr_hasher *hasher) {
    hash_span(w, w->state->actions, sizeof(tr_action), hasher);
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    for (size_t i = 0; i < w->state->commands.count; i++) {
        const tr_record *type = w->types.at[commands[i].type];
        tr_hasher_add64(hasher, type->key + commands[i].player);
        tr_values_hash(w, type, tr_cell_data(w, commands[i].cell), 1, hasher);
    }
    end_section(hasher);
}

static void hash_watches(const tr_world *w, tr_hasher *hasher) {
    const tr_watch *watches = tr_span_items(w, w->state->watches);
    for (size_t i = 0; i < w->state->watches.count; i++)
        tr_each_object (w, o, .type = &w->types.at[watches[i].type]->type, .inactive = true)
            if (tr_side_read(w, watches[i].flags, bool, o.index)) tr_hasher_add64(hasher, watches[i].key + o.index);
    end_section(hasher);
}

static void hash_modules(const tr_world *w, tr_hasher *hasher) {
    const tr_module_state *modules = tr_span_items(w, w->state->modules);
    for (size_t i = 0; i < w->state->modules.count; i++) {
        if (modules[i].bytes.count == 0) continue;
        tr_hasher_add64(hasher, modules[i].name);
        hash_span(w, modules[i].bytes, 1, hasher);
    }
}

uint64_t tr_hash(tr_world *w) {
    tr_settle(w, "tr_hash");
    tr_modules_save(w);
    const tr_state *state = w->state;
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    const uint64_t counters[] = {state->tick, state->seed, state->rng.state};
    tr_hasher_add(&hasher, counters, sizeof counters);
    tr_hasher_add(&hasher, &state->dt, sizeof state->dt);
    hash_slots(w, &hasher);
    for (size_t i = 0; i < w->sorted_tables.count; i++) hash_table(w, w->sorted_tables.at[i], &hasher);
    end_section(&hasher);
    for (size_t i = 0; i < w->sorted_pools.count; i++) hash_table(w, w->sorted_pools.at[i], &hasher);
    end_section(&hasher);
    hash_links_and_labels(w, &hasher);
    hash_singletons_and_queues(w, &hasher);
    hash_span(w, state->doomed, sizeof(tr_obj), &hasher);
    hash_input(w, &hasher);
    hash_watches(w, &hasher);
    hash_modules(w, &hasher);
    return tr_hasher_end(&hasher);
}
