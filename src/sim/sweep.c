// Running one task: finding the rows that a system wants, and handing them over in batches as long as can be.
//
// This runs on any thread. It writes to its own rows, their marks and its outbox, and only reads the rest.
#include "sim/sim.h"
#include "world/transforms.h"

typedef struct sweep {
    tr_world *w;
    const tr_scheduled *entry;
    const tr_system *system;
    tr_outbox *outbox;
    void *pointers[TR_MAX_TERMS];
    tr_batch_ batch;
} sweep;

static void run_batch(sweep *s, const tr_obj *objs, size_t count) {
    s->batch.rows.objs = objs;
    s->batch.rows.count = count;
    s->system->run(&s->batch);
}

// Tells the watchers of a type about rows that are about to be written.
static void announce_writes(const sweep *s, const tr_record *type, const tr_obj *objs, const void *values,
                            size_t count) {
    tr_world *w = s->w;
    for (size_t i = 0; w->state->watches.count && i < count; i++) tr_watch_flag(w, objs[i].index, type);
    if (type != w->transform) return;
    for (size_t i = 0; w->drawn && i < count; i++) tr_pose_keep(w, objs[i], (const tr_transform *)values + i);
}

static void run_rows(sweep *s, uint32_t block, uint32_t first, uint32_t count, const tr_shape *partial) {
    tr_world *w = s->w;
    const tr_chunk_head *chunk = tr_chunk_at(w, block);
    const tr_obj *objs = tr_chunk_objs(chunk) + first;
    for (size_t i = 0; i < s->system->terms.count; i++) {
        const tr_term *term = &s->system->terms.at[i];
        if (!tr_term_is_sibling(term)) continue;
        const tr_record *type = term->type;
        unsigned char *column = tr_column(w, block, type);
        const bool present = column && (!partial || tr_shape_has(partial, type->id, TR_PART_ENABLED));
        s->pointers[i] = present ? column + first * type->type.size : NULL;
        if (!present || !tr_term_writes(term)) continue;

        tr_block_write_all(&w->store, block, s->pointers[i], count * type->type.size);
        if (w->watched.at[type->id]) announce_writes(s, type, objs, s->pointers[i], count);
        for (uint32_t row = 0; type == w->transform && w->state->links.pages.count && row < count; row++)
            if (tr_chunk_words(chunk)[first + row] & TR_WORD_LINKED) tr_outbox_moved(s->outbox, objs[row]);
    }
    run_batch(s, objs, count);
}

static bool accepts(const sweep *s, uint32_t word) {
    if (word & TR_WORD_INACTIVE) return false;
    const tr_shape *shape = tr_word_shape(s->w, word);
    for (size_t i = 0; i < s->system->terms.count; i++) {
        const tr_term *term = &s->system->terms.at[i];
        if (tr_term_is_required(term) && !tr_shape_has(shape, term->type->id, TR_PART_ENABLED)) return false;
    }
    for (size_t i = 0; i < s->system->without.count; i++)
        if (tr_shape_has(shape, s->system->without.at[i]->id, 0)) return false;
    return true;
}

// Whether any of the system's `changed` terms has news of the object.
static bool has_changed(const sweep *s, uint32_t index, bool lower) {
    bool changed = false;
    for (size_t i = 0; i < s->system->terms.count; i++) {
        tr_side flags = s->entry->flags[i];
        if (!tr_side_read(s->w, flags, bool, index)) continue;
        changed = true;
        if (lower) *tr_side_write(s->w, &flags, bool, index) = false;
    }
    return changed;
}

// The object's newest active instance, or the one at `place` if that is given and active. `age` counts the newer ones.
static bool find_active(const tr_world *w, tr_obj o, const tr_record *type, uint32_t place, tr_instance *instance,
                        uint32_t *age) {
    *age = 0;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next_of(&cursor, type, instance); ++*age)
        if ((instance->flags & TR_PART_ENABLED) && (!place || instance->place == place)) return true;
    return false;
}

// For terms that are not side by side. `place` is the primary's, if that is pooled.
static void run_object(sweep *s, tr_obj o, uint32_t place) {
    tr_world *w = s->w;
    const tr_system *system = s->system;
    tr_instance primary, instance;
    uint32_t age, sibling_age;
    if (!find_active(w, o, system->primary->type, place, &primary, &age)) return;
    if (system->filtered && !has_changed(s, o.index, !primary.type->type.multiple)) return;
    for (size_t i = 0; i < system->terms.count; i++) {
        const tr_term *term = &system->terms.at[i];
        if (!tr_term_is_sibling(term)) continue;
        instance = primary;
        const bool present = term == system->primary || find_active(w, o, term->type, 0, &instance, &sibling_age);
        s->pointers[i] = present ? instance.data : NULL;
        if (!present || !tr_term_writes(term)) continue;

        tr_block_write(&w->store, tr_place_block(instance.place), instance.data, term->type->type.size);
        if (w->watched.at[term->type->id]) announce_writes(s, term->type, &o, instance.data, 1);
        if (term->type == w->transform && (tr_word_of(w, o.index) & TR_WORD_LINKED)) tr_outbox_moved(s->outbox, o);
    }
    s->batch.seed = s->entry->seed + tr_mix_(age);
    run_batch(s, &o, 1);
}

// Rows with one word, which the system accepts.
static void run_alike(sweep *s, uint32_t block, uint32_t first, uint32_t end, const tr_shape *shape) {
    const tr_obj *objs = tr_chunk_objs(tr_chunk_at(s->w, block));
    if (s->system->by_object) {
        for (uint32_t row = first; row < end; row++) run_object(s, objs[row], 0);
        return;
    }
    for (uint32_t row = first; row < end; first = ++row) {
        while (row < end && (!s->system->filtered || has_changed(s, objs[row].index, true))) row++;
        if (row > first) run_rows(s, block, first, row - first, shape->partial ? shape : NULL);
    }
}

static void run_chunk(sweep *s, const tr_task *task) {
    const tr_chunk_head *chunk = tr_chunk_at(s->w, task->block);
    if (!s->system->picky && !chunk->dormant) {
        run_rows(s, task->block, task->first_row, task->end_row - task->first_row, NULL);
        return;
    }
    const uint32_t *words = tr_chunk_words(chunk);
    for (uint32_t first = task->first_row, end = first; first < task->end_row; first = end) {
        while (end < task->end_row && words[end] == words[first]) end++;
        if (accepts(s, words[first])) run_alike(s, task->block, first, end, tr_word_shape(s->w, words[first]));
    }
}

static void run_pool_chunk(sweep *s, const tr_task *task) {
    const tr_chunk_head *chunk = tr_chunk_at(s->w, task->block);
    for (uint32_t row = task->first_row; row < task->end_row; row++) {
        const tr_obj o = tr_chunk_objs(chunk)[row];
        if (accepts(s, tr_word_of(s->w, o.index))) run_object(s, o, tr_place(task->block, row));
    }
}

// Queue items, or the one run of a system that has neither a queue nor a primary.
static void run_items(sweep *s) {
    static const tr_obj nobody[256];
    const tr_term *queue = s->system->queue;
    const unsigned char *items = queue ? tr_span_items(s->w, tr_type_state_of(s->w, queue->type).queue) : NULL;
    s->batch.seed_step = 1;
    for (size_t first = 0; first < s->entry->items; first += TR_COUNT(nobody)) {
        const size_t left = s->entry->items - first;
        if (queue) s->pointers[queue - s->system->terms.at] = (void *)(items + first * queue->type->type.size);
        s->batch.seed = s->entry->seed + first;
        run_batch(s, nobody, left < TR_COUNT(nobody) ? left : TR_COUNT(nobody));
    }
}

void tr_run_task(tr_world *w, const tr_task *task, tr_outbox *outbox) {
    sweep s;
    s.w = w;
    s.entry = task->entry;
    s.system = task->entry->system;
    s.outbox = outbox;
    s.batch = (tr_batch_){.rows = {.dt = w->state->dt, .tick = w->state->tick, .world_ = w},
                          .pointers = s.pointers,
                          .seed = s.entry->seed};
    for (size_t i = 0; i < s.system->terms.count; i++) {
        const tr_access_ access = s.system->terms.at[i].access;
        s.pointers[i] = access == TR_ACCESS_PUSH_ || access == TR_ACCESS_COMMAND_ ? outbox : s.entry->fixed[i];
    }
    if (!s.system->primary)
        run_items(&s);
    else if (s.system->primary->type->pooled)
        run_pool_chunk(&s, task);
    else
        run_chunk(&s, task);
}

void tr_finish_task(tr_world *w, const tr_task *task) {
    const tr_system *system = task->entry->system;
    if (!system->filtered || !system->primary->type->type.multiple) return;
    const sweep s = {.w = w, .entry = task->entry, .system = system};
    const tr_chunk_head *chunk = tr_chunk_at(w, task->block);
    for (uint32_t row = 0; row < chunk->count; row++) {
        const uint32_t index = tr_chunk_objs(chunk)[row].index;
        if (accepts(&s, tr_word_of(w, index))) has_changed(&s, index, true);
    }
}
