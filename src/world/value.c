// The walk over a value's steps. It recurses only as deep as list types are nested in their declarations.
#include "world/value.h"

#include "world/nan.h"

static tr_span_ *span_at(void *value, const tr_step *step) {
    return (tr_span_ *)(void *)((unsigned char *)value + step->offset);
}

// A string keeps a zero after its text.
static size_t bytes_in(tr_span_ span, const tr_step *step) {
    if (span.count == 0) return 0;
    return step->item ? span.count * step->item->type.size : (size_t)span.count + 1;
}

void tr_value_adopt(tr_world *w, const tr_world *from, const tr_record *type, void *value) {
    for (const tr_step *step = type->steps.at; step < type->steps.at + type->steps.count; step++) {
        if (step->kind != TR_STEP_LIST) continue;
        tr_span_ *span = span_at(value, step);
        const size_t size = bytes_in(*span, step);
        const void *items = tr_span_items(from, *span);
        span->cell = size ? tr_cell_add(w, size) : 0;
        if (!size) continue;
        unsigned char *copy = memcpy(tr_cell_data(w, span->cell), items, size);
        for (size_t i = 0; step->item && step->item->has_lists && i < span->count; i++)
            tr_value_adopt(w, from, step->item, copy + i * step->item->type.size);
    }
}

// It leaves the value's bytes alone, so it needs no marks.
void tr_value_release(tr_world *w, const tr_type *type, void *value) {
    const tr_record *record = tr_record_of(type);
    if (!record->has_lists) return;
    for (const tr_step *step = record->steps.at; step < record->steps.at + record->steps.count; step++) {
        if (step->kind != TR_STEP_LIST) continue;
        const tr_span_ span = *span_at(value, step);
        for (size_t i = 0; step->item && step->item->has_lists && i < span.count; i++)
            tr_value_release(w, &step->item->type,
                             (unsigned char *)tr_cell_data(w, span.cell) + i * step->item->type.size);
        tr_cell_drop(w, span.cell);
    }
}

void tr_value_discard(tr_world *w, const tr_record *type, void *value) {
    if (!type->has_lists) return;
    tr_array_push(&w->discards, (tr_discard){type, value});
    w->unsettled = true;
}

static void hash_step(const tr_world *w, const tr_step *step, const unsigned char *at, tr_hasher *hasher) {
    if (step->kind == TR_STEP_TEXT) {
        const size_t length = strnlen((const char *)at, step->size);
        tr_hasher_add(hasher, at, length < step->size ? length + 1 : length);
    } else if (step->kind == TR_STEP_LIST) {
        tr_span_ span;
        memcpy(&span, at, sizeof span);
        tr_hasher_add64(hasher, span.count);
        if (step->item)
            tr_values_hash(w, step->item, tr_span_items(w, span), span.count, hasher);
        else
            tr_hasher_add(hasher, tr_span_items(w, span), span.count);
    } else if (step->kind != TR_STEP_OPAQUE) {
        tr_hasher_add(hasher, at, step->size);
    }
}

static void hash_as_they_are(const tr_world *w, const tr_record *type, const void *values, size_t count,
                             tr_hasher *hasher) {
    if (type->dense) {
        tr_hasher_add(hasher, values, count * type->type.size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const unsigned char *value = (const unsigned char *)values + i * type->type.size;
        for (size_t j = 0; j < type->steps.count; j++)
            hash_step(w, &type->steps.at[j], value + type->steps.at[j].offset, hasher);
    }
}

void tr_values_hash(const tr_world *w, const tr_record *type, const void *values, size_t count, tr_hasher *hasher) {
    const size_t size = type->type.size;
    unsigned char *unified = NULL;
    for (const unsigned char *next = values; count > 0;) {
        const size_t plain = tr_nan_find(&type->type, next, count);
        hash_as_they_are(w, type, next, plain, hasher);
        if (plain == count) break;
        if (!unified) unified = tr_alloc(size);
        tr_nan_unify(&type->type, memcpy(unified, next + plain * size, size));
        hash_as_they_are(w, type, unified, 1, hasher);
        next += (plain + 1) * size;
        count -= plain + 1;
    }
    if (unified) tr_free(unified);
}

static uint64_t hash_of(const tr_world *w, const tr_type *type, const void *value) {
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    tr_values_hash(w, tr_record_of(type), value, 1, &hasher);
    return tr_hasher_end(&hasher);
}

bool tr_value_same(const tr_world *w, const tr_type *type, const void *a, const void *b) {
    return a == b || hash_of(w, type, a) == hash_of(w, type, b);
}

void tr_value_remap(tr_world *w, const tr_record *type, void *value, tr_remap *remap, void *context) {
    if (!type->has_objs) return;
    for (const tr_step *step = type->steps.at; step < type->steps.at + type->steps.count; step++) {
        if (step->kind == TR_STEP_OBJ) {
            tr_obj *reference = (tr_obj *)(void *)((unsigned char *)value + step->offset);
            *reference = remap(context, *reference);
        } else if (step->item && step->item->has_objs) {
            const tr_span_ span = *span_at(value, step);
            const size_t size = step->item->type.size;
            unsigned char *items = tr_span_write(w, span, 0, span.count, size);
            for (size_t i = 0; i < span.count; i++) tr_value_remap(w, step->item, items + i * size, remap, context);
        }
    }
}
