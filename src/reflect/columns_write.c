// Writing a layout and its columns. A struct's column is those of its fields, one after the other, down to numbers.
#include "reflect/columns.h"

// ---- Gathering ----

static const tr_type *item_of(const tr_type *type) {
    return type->kind == TR_KIND_STRING && !type->item ? TR_TYPE(char) : type->item;
}

static void include(tr_columns *columns, tr_gathered *whole, const tr_type *part, size_t count) {
    const uint32_t index = tr_columns_type(columns, part);
    if (columns->failed) return;
    const tr_gathered *gathered = &columns->types.at[index];
    whole->packed_size += count * gathered->packed_size;
    if (whole->depth <= gathered->depth) whole->depth = gathered->depth + 1;
}

uint32_t tr_columns_type(tr_columns *columns, const tr_type *type) {
    uint64_t index = 0;
    if (columns->failed || tr_map_get(&columns->index_of, (uintptr_t)type, &index)) return (uint32_t)index;
    tr_gathered gathered = {.type = type, .packed_size = type->field_count ? 0 : tr_packed_size(type)};
    for (const tr_field *field = type->fields; type->field_count && field < type->fields + type->field_count; field++)
        include(columns, &gathered, field->type, tr_field_elements(field));
    if (item_of(type)) include(columns, &gathered, item_of(type), 0);
    index = columns->types.count;
    columns->failed |=
        !tr_array_try_push(&columns->types, gathered) || !tr_map_try_set(&columns->index_of, (uintptr_t)type, index);
    return (uint32_t)index;
}

void tr_columns_add(tr_columns *columns, uint32_t type, const void *values, size_t count) {
    if (columns->failed || count == 0) return;
    tr_gathered *gathered = &columns->types.at[type];
    tr_value_run *last = gathered->runs.count ? &gathered->runs.at[gathered->runs.count - 1] : NULL;
    if (last && last->values + last->count * gathered->type->size == values)
        last->count += count;
    else
        columns->failed |= !tr_array_try_push(&gathered->runs, (tr_value_run){values, count});
    gathered->count += count;
}

void tr_columns_free(tr_columns *columns) {
    for (size_t i = 0; i < columns->types.count; i++) tr_array_free(&columns->types.at[i].runs);
    tr_array_free(&columns->types);
    tr_map_free(&columns->index_of);
}

// ---- The layout ----

static void write_fields(tr_columns *columns, const tr_type *type, tr_bytes *out) {
    tr_bytes_add_number(out, (uint64_t)type->version);
    tr_bytes_add_number(out, (type->component ? TR_LAYOUT_COMPONENT : 0) | (type->multiple ? TR_LAYOUT_MULTIPLE : 0) |
                                 (type->sparse ? TR_LAYOUT_SPARSE : 0));
    tr_bytes_add_number(out, type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        tr_bytes_add_text(out, field->name);
        tr_bytes_add_number(out, tr_columns_type(columns, field->type));
        tr_bytes_add_number(out, field->length);
        tr_bytes_add_number(out, field->count ? (size_t)(field->count - type->fields) + 1 : 0);
    }
}

static void write_type(tr_columns *columns, const tr_gathered *gathered, tr_bytes *out) {
    const tr_type *type = gathered->type;
    tr_bytes_add_number(out, type->kind);
    tr_bytes_add_text(out, type->name);
    tr_bytes_add_text(out, strcmp(type->c_name, type->name) == 0 ? "" : type->c_name);
    tr_bytes_add_number(out, gathered->count);
    if (type->kind == TR_KIND_STRUCT) {
        write_fields(columns, type, out);
    } else if (type->kind == TR_KIND_ENUM) {
        tr_bytes_add_number(out, type->member_count);
        for (size_t i = 0; i < type->member_count; i++) {
            tr_bytes_add_text(out, type->members[i].name);
            tr_bytes_add_number(out, (uint32_t)type->members[i].value);
        }
    } else {
        tr_bytes_add_number(out, item_of(type) ? tr_columns_type(columns, item_of(type)) : type->size);
    }
}

// ---- The columns ----

typedef struct packer {
    tr_columns *columns;
    const tr_gathered *column;
    unsigned char *next;
    TR_ARRAY(tr_name) names; // in the order that they were met
    tr_map name_numbers;
} packer;

enum { BATCH = 256 };

void tr_bytes_add_name(tr_bytes *out, tr_name name) {
    const char *text = tr_name_text(name);
    tr_bytes_add_text(out, text);
    if (!*text) tr_bytes_add(out, &name.hash, sizeof name.hash);
}

void tr_bytes_add_names(tr_bytes *out, const tr_name *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i % TR_NAMES_AT_ONCE == 0)
            for (size_t j = i; j < count && j < i + TR_NAMES_AT_ONCE; j++) __builtin_prefetch(tr_name_text(names[j]));
        tr_bytes_add_name(out, names[i]);
    }
}

static uint32_t number_of(packer *p, tr_name name) {
    uint64_t number = 0;
    if (!name.hash || tr_map_get(&p->name_numbers, name.hash, &number)) return (uint32_t)number;
    number = p->name_numbers.count + 1;
    p->columns->failed |= !tr_map_try_set(&p->name_numbers, name.hash, number) || !tr_array_try_push(&p->names, name);
    return (uint32_t)number;
}

// Each of these turns up to a batch of values into the numbers that stand for them.

static void number_names(packer *p, const unsigned char *from, size_t count, uint32_t *numbers) {
    for (size_t i = 0; i < count; i++, from += p->column->type->size)
        numbers[i] = number_of(p, *(const tr_name *)(const void *)from);
}

static void number_lists(packer *p, const tr_type *list, const unsigned char *from, size_t count, uint32_t *numbers) {
    tr_columns *columns = p->columns;
    const uint32_t item = tr_columns_type(columns, item_of(list));
    for (size_t i = 0; i < count; i++, from += p->column->type->size) {
        numbers[i] = ((const tr_span_ *)(const void *)from)->count;
        if (numbers[i]) tr_columns_add(columns, item, columns->items(columns->context, list, from), numbers[i]);
    }
}

// Processors disagree on the bits of a NaN, so all are written as one.
static void number_floats(const unsigned char *from, size_t count, size_t stride, uint32_t *numbers) {
    for (size_t i = 0; i < count; i++) memcpy(&numbers[i], from + i * stride, sizeof *numbers);
    for (size_t i = 0; i < count; i++) numbers[i] = (numbers[i] & INT32_MAX) > 0x7f800000 ? 0x7fc00000 : numbers[i];
}

static void number_doubles(const unsigned char *from, size_t count, size_t stride, uint64_t *numbers) {
    for (size_t i = 0; i < count; i++) {
        memcpy(&numbers[i], from + i * stride, sizeof *numbers);
        if ((numbers[i] & INT64_MAX) > UINT64_C(0x7ff0000000000000)) numbers[i] = UINT64_C(0x7ff8000000000000);
    }
}

static void pack_batch(packer *p, tr_planes *planes, const tr_type *type, const unsigned char *from, size_t count) {
    const size_t stride = p->column->type->size;
    union {
        uint32_t narrow[BATCH];
        uint64_t wide[BATCH];
    } numbers;
    switch (type->kind) {
    case TR_KIND_NAME:
    case TR_KIND_ASSET: number_names(p, from, count, numbers.narrow); break;
    case TR_KIND_LIST:
    case TR_KIND_STRING: number_lists(p, type, from, count, numbers.narrow); break;
    case TR_KIND_FLOAT:
    case TR_KIND_VECTOR:
    case TR_KIND_COLOR:
        if (planes->width == sizeof(float))
            number_floats(from, count, stride, numbers.narrow);
        else
            number_doubles(from, count, stride, numbers.wide);
        break;
    default: tr_planes_split(planes, from, count, stride); return;
    }
    tr_planes_split(planes, &numbers, count, planes->width);
}

#define each_run(p, run) \
    for (const tr_value_run *run = (p)->column->runs.at; run < (p)->column->runs.at + (p)->column->runs.count; run++)

static void pack_numbers(packer *p, const tr_type *type, size_t offset) {
    tr_planes planes = {p->next, p->column->count, tr_number_width(type), 0};
    p->next += planes.count * planes.width;
    each_run(p, run) for (size_t done = 0; done < run->count; done += BATCH)
        pack_batch(p, &planes, type, run->values + done * p->column->type->size + offset,
                   run->count - done < BATCH ? run->count - done : BATCH);
}

// Text stays in one piece, with zeros after its end.
static void pack_text(packer *p, size_t offset, size_t size) {
    each_run(p, run) {
        for (size_t i = 0; i < run->count; i++, p->next += size) {
            const char *text = (const char *)run->values + i * p->column->type->size + offset;
            const size_t length = strnlen(text, size);
            memcpy(p->next, text, length);
            memset(p->next + length, 0, size - length);
        }
    }
}

static void pack(packer *p, const tr_type *type, size_t offset) {
    if (type->kind == TR_KIND_CHAR) {
        each_run(p, run) p->next = (unsigned char *)memcpy(p->next, run->values, run->count) + run->count;
    } else if (type->kind != TR_KIND_STRUCT) {
        for (size_t at = 0; at < tr_packed_size(type); at += tr_number_width(type)) pack_numbers(p, type, offset + at);
    } else if (type->field_count == 0) {
        p->next = (unsigned char *)memset(p->next, 0, p->column->count) + p->column->count;
    }
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        if (field->type->kind == TR_KIND_CHAR)
            pack_text(p, offset + field->offset, field->length);
        else
            for (size_t j = 0; j < tr_field_elements(field); j++)
                pack(p, field->type, offset + field->offset + j * field->type->size);
    }
}

// Owners go before the types of their items, which they add to.
static bool pack_all(packer *p, tr_bytes *out, size_t limit) {
    size_t expected = 0;
    for (size_t i = 0; i < p->columns->types.count; i++)
        expected += p->columns->types.at[i].count * p->columns->types.at[i].packed_size;
    if (expected > limit) return false;
    if (tr_array_try_reserve(out, out->count + expected + expected / 8)) tr_will_fill(out->at, out->capacity);
    for (size_t i = p->columns->types.count; i-- > 0 && !p->columns->failed;) {
        p->column = &p->columns->types.at[i];
        const size_t size = tr_size_of(p->column->count, p->column->packed_size);
        if (size > limit || out->count > limit - size) return false;
        p->next = tr_bytes_extend(out, size);
        if (p->next && size) pack(p, p->column->type, 0);
    }
    return true;
}

bool tr_columns_write(tr_columns *columns, tr_bytes *out, size_t limit, tr_error *error) {
    tr_bytes_add_number(out, columns->types.count);
    for (size_t i = 0; i < columns->types.count && !columns->failed; i++) {
        const tr_gathered *gathered = &columns->types.at[i];
        if (gathered->depth > TR_MAX_TYPE_DEPTH || gathered->type->size > TR_MAX_TYPE_SIZE)
            return tr_error_set(error, NULL, 0, 0,
                                "%s is past the limit of %d levels or %d MiB for a type that is saved",
                                gathered->type->c_name, TR_MAX_TYPE_DEPTH, TR_MAX_TYPE_SIZE >> 20);
        write_type(columns, gathered, out);
    }
    packer p = {.columns = columns};
    const size_t start = tr_bytes_begin_part(out);
    const bool fits = pack_all(&p, out, limit);
    tr_bytes_end_part(out, start);
    tr_bytes_add_number(out, p.names.count);
    tr_bytes_add_names(out, p.names.at, p.names.count);
    out->failed |= columns->failed;
    tr_array_free(&p.names);
    tr_map_free(&p.name_numbers);
    return (fits && out->count <= limit) ||
           tr_error_set(error, NULL, 0, 0, "the world is larger than the limit of %zu MiB for saving", limit >> 20);
}
