// From a world to a saved game's plain bytes. Like the hash it walks the state by meaning, so equal worlds give equal
// bytes. read.c has the same parts in the same order.
#include "saved/saved.h"

#include "world/hierarchy.h"
#include "world/parts.h"

typedef TR_ARRAY(uint32_t) numbers;

typedef struct writer {
    tr_world *w;
    tr_bytes *out;
    tr_columns columns;
    numbers first, second; // the columns of the part at hand
    tr_bytes text;         // and what goes with them
} writer;

static inline void push(writer *s, numbers *column, uint32_t number) {
    if (!tr_array_try_push(column, number)) s->out->failed = true;
}

static void write_counted(writer *s, numbers *column) {
    tr_bytes_add_number(s->out, column->count);
    tr_bytes_add_column(s->out, column->at, column->count);
    column->count = 0;
}

// Two columns of one length.
static void write_pairs(writer *s) {
    write_counted(s, &s->first);
    tr_bytes_add_column(s->out, s->second.at, s->second.count);
    s->second.count = 0;
}

static void write_text(writer *s) {
    tr_bytes_add(s->out, s->text.at, s->text.count);
    s->text.count = 0;
}

static uint32_t type_number(writer *s, const tr_record *type) {
    return tr_columns_type(&s->columns, &type->type);
}

static void write_slots(writer *s) {
    const tr_state *state = s->w->state;
    const uint64_t counters[] = {state->tick, state->seed, state->rng.state};
    tr_bytes_add(s->out, counters, sizeof counters);
    tr_bytes_add(s->out, &state->dt, sizeof state->dt);
    for (uint32_t index = 1; index < state->slot_count; index++) push(s, &s->first, tr_slot_at(s->w, index).generation);
    write_counted(s, &s->first);
    tr_bytes_add_number(s->out, state->free_slots.count);
    tr_bytes_add_column(s->out, tr_span_items(s->w, state->free_slots), state->free_slots.count);
}

static void add_shape(writer *s, const tr_shape *shape) {
    tr_bytes_add_number(&s->text, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        const uint32_t part = shape->parts[i];
        tr_bytes_add_number(&s->text, type_number(s, tr_part_type(s->w, part)));
        tr_bytes_add_number(&s->text, (part & TR_PART_ENABLED ? TR_SAVED_ENABLED : 0) |
                                          (part & TR_PART_REFUSED ? TR_SAVED_REFUSED : 0));
    }
}

static void add_values(writer *s, const tr_table *table, uint32_t block) {
    for (size_t i = 0; i < table->type_count; i++)
        tr_columns_add(&s->columns, type_number(s, table->types[i]), tr_column(s->w, block, table->types[i]),
                       tr_chunk_at(s->w, block)->count);
}

// Shapes are numbered as they are first met.
static void write_objects(writer *s) {
    const tr_world *w = s->w;
    uint32_t *shape_numbers = tr_try_alloc_zero(w->shapes.count * sizeof *shape_numbers), shapes = 0;
    s->out->failed |= !shape_numbers;
    for (size_t i = 0; shape_numbers && i < w->sorted_tables.count; i++) {
        tr_each_chunk(w, w->sorted_tables.at[i], block) {
            const tr_chunk_head *chunk = tr_chunk_at(w, block);
            for (uint32_t row = 0; row < chunk->count; row++) {
                const uint32_t word = tr_chunk_words(chunk)[row];
                uint32_t *number = &shape_numbers[word >> TR_WORD_BITS];
                if (!*number) {
                    *number = ++shapes;
                    add_shape(s, tr_word_shape(w, word));
                }
                push(s, &s->first, tr_chunk_objs(chunk)[row].index);
                push(s, &s->second, (*number - 1) << 1 | ((word & TR_WORD_SWITCHED_OFF) != 0));
            }
            add_values(s, w->sorted_tables.at[i], block);
        }
    }
    tr_free(shape_numbers);
    tr_bytes_add_number(s->out, shapes);
    write_text(s);
    write_pairs(s);
}

// `first_rows` has room for each block.
static void write_pool(writer *s, const tr_table *pool, uint32_t *first_rows) {
    const tr_world *w = s->w;
    const tr_record *type = pool->types[0];
    tr_each_chunk(w, pool, block) {
        const tr_chunk_head *chunk = tr_chunk_at(w, block);
        first_rows[block] = (uint32_t)s->first.count;
        for (uint32_t row = 0; row < chunk->count; row++) push(s, &s->first, tr_chunk_objs(chunk)[row].index);
        add_values(s, pool, block);
    }
    s->out->failed |= !tr_array_try_resize(&s->second, s->first.count);
    for (size_t row = 0; row < s->first.count && !s->out->failed; row++) {
        const uint32_t newest = tr_newest_place(w, s->first.at[row], type);
        if (first_rows[tr_place_block(newest)] + tr_place_row(newest) != row) continue;
        tr_instance instance;
        for (tr_cursor cursor = tr_cursor_of(w, s->first.at[row]); tr_cursor_next_of(&cursor, type, &instance);)
            s->second.at[first_rows[tr_place_block(instance.place)] + tr_place_row(instance.place)] = instance.position;
    }
    tr_bytes_add_number(s->out, type_number(s, type));
    write_pairs(s);
}

static void write_pools(writer *s) {
    const tr_world *w = s->w;
    size_t count = 0;
    for (size_t i = 0; i < w->sorted_pools.count; i++) count += tr_chain_of(w, w->sorted_pools.at[i]).first != 0;
    tr_bytes_add_number(s->out, count);
    uint32_t *first_rows = tr_try_alloc(w->store.views.count * sizeof *first_rows);
    s->out->failed |= !first_rows;
    for (size_t i = 0; first_rows && i < w->sorted_pools.count; i++)
        if (tr_chain_of(w, w->sorted_pools.at[i]).first) write_pool(s, w->sorted_pools.at[i], first_rows);
    tr_free(first_rows);
}

static void write_links(writer *s) {
    const tr_world *w = s->w;
    for (uint32_t parent = 1; w->state->links.pages.count && parent < w->state->slot_count; parent++) {
        for (uint32_t child = tr_links_of(w, parent).first_child; child; child = tr_links_of(w, child).next) {
            push(s, &s->first, child);
            push(s, &s->second, parent);
        }
    }
    write_pairs(s);
}

// Each bearer, with whether it is the first of its label.
static void write_labels(writer *s, tr_label_kind kind) {
    const tr_world *w = s->w;
    TR_ARRAY(tr_name) labels = {0};
    for (uint32_t first = 1; w->state->labels[kind].count && first < w->state->slot_count; first++) {
        const tr_bearer bearer = tr_bearer_at(w, kind, first);
        if (!bearer.label.hash || tr_bearer_at(w, kind, bearer.previous).next) continue;
        s->out->failed |= !tr_array_try_push(&labels, bearer.label);
        for (uint32_t index = first; index; index = tr_bearer_at(w, kind, index).next) {
            push(s, &s->first, index);
            push(s, &s->second, index == first);
        }
    }
    write_pairs(s);
    tr_bytes_add_names(s->out, labels.at, labels.count);
    tr_array_free(&labels);
}

static void add_loose(writer *s, const tr_record *type, const void *values, uint32_t count, uint32_t beside) {
    push(s, &s->first, type_number(s, type));
    push(s, &s->second, beside);
    tr_columns_add(&s->columns, type_number(s, type), values, count);
}

static void write_singletons_and_queues(writer *s) {
    const tr_world *w = s->w;
    for (size_t i = 0; i < w->sorted_types.count; i++) {
        const tr_record *type = w->sorted_types.at[i];
        const void *single = tr_single_get(w, &type->type);
        if (!tr_value_same(w, &type->type, single, type->defaults)) add_loose(s, type, single, 1, 0);
    }
    write_pairs(s);
    for (size_t i = 0; i < w->sorted_types.count; i++) {
        const tr_span_ queue = tr_type_state_of(w, w->sorted_types.at[i]).queue;
        if (queue.count) add_loose(s, w->sorted_types.at[i], tr_span_items(w, queue), queue.count, queue.count);
    }
    write_pairs(s);
}

static void write_input(writer *s) {
    const tr_world *w = s->w;
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    for (size_t i = 0; i < w->state->commands.count; i++)
        add_loose(s, w->types.at[commands[i].type], tr_cell_data(w, commands[i].cell), 1, commands[i].player);
    write_pairs(s);

    const tr_action *actions = tr_span_items(w, w->state->actions);
    tr_bytes_add_number(s->out, w->state->actions.count);
    for (size_t i = 0; i < w->state->actions.count; i++) {
        tr_bytes_add_number(s->out, actions[i].player);
        tr_bytes_add_number(s->out, actions[i].name != 0);
        if (actions[i].name) tr_bytes_add_name(s->out, (tr_name){actions[i].name});
        tr_bytes_add(s->out, &actions[i].value, sizeof actions[i].value);
        tr_bytes_add_number(s->out, actions[i].pressed + 2U * actions[i].released);
    }
}

static void write_doomed(writer *s) {
    const tr_obj *doomed = tr_span_items(s->w, s->w->state->doomed);
    for (size_t i = 0; i < s->w->state->doomed.count; i++) {
        push(s, &s->first, doomed[i].index);
        push(s, &s->second, doomed[i].generation);
    }
    write_pairs(s);
}

// A key goes without its type's share, so that it follows the type through a change of name.
static void write_watches(writer *s) {
    tr_world *w = s->w;
    const tr_watch *watches = tr_span_items(w, w->state->watches);
    tr_bytes_add_number(s->out, w->state->watches.count);
    for (size_t i = 0; i < w->state->watches.count; i++) {
        const tr_record *type = w->types.at[watches[i].type];
        tr_bytes_add(s->out, &(uint64_t){watches[i].key - type->key}, sizeof(uint64_t));
        tr_bytes_add_number(s->out, type_number(s, type));
        for (uint32_t index = 1; index < w->state->slot_count; index++)
            if (tr_side_read(w, watches[i].flags, bool, index) && tr_component_get(w, tr_handle(w, index), &type->type))
                push(s, &s->first, index);
        write_counted(s, &s->first);
    }
}

static void write_modules(writer *s) {
    const tr_module_state *modules = tr_span_items(s->w, s->w->state->modules);
    size_t count = 0;
    for (size_t i = 0; i < s->w->state->modules.count; i++) {
        if (modules[i].bytes.count == 0) continue;
        tr_bytes_add_name(&s->text, (tr_name){modules[i].name});
        tr_bytes_add_number(&s->text, modules[i].bytes.count);
        tr_bytes_add(&s->text, tr_span_items(s->w, modules[i].bytes), modules[i].bytes.count);
        count++;
    }
    tr_bytes_add_number(s->out, count);
    write_text(s);
}

// Only the kinds that are in use, so that a new kind does not change the files of worlds without it.
static void write_notes(writer *s) {
    const tr_world *w = s->w;
    for (tr_note_kind kind = 0; kind < TR_NOTE_KINDS && w->state->notes.pages.count; kind++) {
        for (uint32_t index = 0; index < w->state->slot_count; index++) {
            size_t size;
            const void *note = tr_note_get(w, tr_handle(w, index), kind, &size);
            if (!note) continue;
            push(s, &s->first, index);
            push(s, &s->second, (uint32_t)size);
            tr_bytes_add(&s->text, note, size);
        }
        if (s->first.count == 0) continue;
        tr_bytes_add_number(s->out, kind);
        write_pairs(s);
        write_text(s);
    }
}

static const void *items_in_world(const void *w, const tr_type *list, const void *value) {
    (void)list;
    return tr_span_items(w, *(const tr_span_ *)value);
}

bool tr_saved_encode(tr_world *w, tr_bytes *out, tr_error *error) {
    tr_settle(w, "tr_world_save");
    tr_modules_save(w);
    writer s = {.w = w, .out = out, .columns = {.items = items_in_world, .context = w}};
    out->count = 0;
    out->failed = false;
    tr_bytes_add_number(out, TR_SAVE_VERSION);
    const size_t start = tr_bytes_begin_part(out);
    write_slots(&s);
    write_objects(&s);
    write_pools(&s);
    write_links(&s);
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) write_labels(&s, kind);
    write_singletons_and_queues(&s);
    write_input(&s);
    write_doomed(&s);
    write_watches(&s);
    write_modules(&s);
    write_notes(&s);
    tr_bytes_end_part(out, start);
    out->failed |= s.text.failed;
    tr_array_free(&s.first);
    tr_array_free(&s.second);
    tr_array_free(&s.text);
    const bool fits = tr_columns_write(&s.columns, out, TR_SAVE_MAX_SIZE, error);
    tr_columns_free(&s.columns);
    return fits && (!out->failed || tr_error_set(error, NULL, 0, 0, "out of memory while saving the world"));
}
