// Comparing two values, whose types may come from different builds. It recurses only as deep as types are nested.
#include "reflect/floats.h"
#include "saved/diff.h"

#include <inttypes.h>

static const tr_compared absent;

// A registered type's defaults have empty lists, which have no column.
static const void *items_of(tr_compared list, size_t *count) {
    tr_span_ span;
    memcpy(&span, list.data, sizeof span);
    *count = 0;
    return span.count ? tr_column_items(list.type, list.data, count) : "";
}

// ---- Printing ----

static void print_real(tr_text *out, const void *data, size_t size) {
    char number[TR_NUMBER_SIZE];
    if (size == sizeof(float))
        tr_print_float(number, *(const float *)data);
    else
        tr_print_double(number, *(const double *)data);
    tr_text_add(out, number);
}

static void print_member(tr_text *out, const tr_type *type, int32_t value) {
    for (size_t i = 0; i < type->member_count; i++) {
        if (type->members[i].value != value) continue;
        tr_text_add(out, type->members[i].name);
        return;
    }
    tr_text_printf(out, "%" PRId32, value);
}

void tr_diff_print_value(tr_comparison *c, size_t side, tr_compared value) {
    tr_text *out = &c->values[side];
    const tr_type *type = value.type;
    const unsigned char *bytes = value.data;
    size_t count;
    switch (type ? type->kind : TR_KIND_OPAQUE) {
    case TR_KIND_BOOL: tr_text_printf(out, *bytes > 1 ? "true (%d)" : *bytes ? "true" : "false", *bytes); break;
    case TR_KIND_CHAR: tr_diff_print_text(c, side, value.data, strnlen(value.data, type->size)); break;
    case TR_KIND_INT: tr_text_printf(out, "%" PRId64, (int64_t)tr_whole_get(type, bytes)); break;
    case TR_KIND_UINT: tr_text_printf(out, "%" PRIu64, tr_whole_get(type, bytes)); break;
    case TR_KIND_FLOAT: print_real(out, bytes, type->size); break;
    case TR_KIND_VECTOR:
    case TR_KIND_COLOR:
        for (size_t at = 0; at < type->size; at += sizeof(float)) {
            tr_text_add(out, at ? ", " : "[");
            print_real(out, bytes + at, sizeof(float));
        }
        tr_text_add_char(out, ']');
        break;
    case TR_KIND_ENUM: print_member(out, type, *(const int32_t *)value.data); break;
    case TR_KIND_OBJ: tr_diff_print_handle(c, side, *(const tr_obj *)value.data); break;
    case TR_KIND_NAME:
    case TR_KIND_ASSET: tr_diff_print_name(c, side, *(const tr_name *)value.data); break;
    case TR_KIND_STRING: {
        const char *text = items_of(value, &count);
        tr_diff_print_text(c, side, text, count);
        break;
    }
    case TR_KIND_STRUCT: tr_text_printf(out, "a %s", type->name); break;
    case TR_KIND_LIST:
        items_of(value, &count);
        tr_text_printf(out, "a list of %zu", count);
        break;
    case TR_KIND_OPAQUE: tr_text_add(out, "absent"); break;
    }
}

// ---- Comparing ----

// Equal values print alike, all NaNs included, and so do those whose type only changed its width or its numbers.
static void diff_printed(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b) {
    tr_each_side(side) tr_diff_print_value(c, side, side ? b : a);
    tr_trail_text path;
    if (strcmp(tr_text_string(&c->values[0]), tr_text_string(&c->values[1])) != 0)
        tr_difference_add(c, trail ? tr_trail_print(trail, &path) : "");
    tr_each_side(side) tr_text_truncate(&c->values[side], 0);
}

static tr_compared item(const tr_type *type, const void *items, size_t index) {
    return (tr_compared){type, (const unsigned char *)items + index * type->size};
}

static void diff_floats(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b) {
    const char *const *names = tr_float_names(a.type);
    for (size_t i = 0; i < a.type->size / sizeof(float); i++)
        tr_diff_values(c, &(tr_trail){trail, names[i], 0}, item(TR_TYPE(float), a.data, i),
                       item(TR_TYPE(float), b.data, i));
}

static void diff_lists(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b) {
    size_t a_count, b_count;
    const void *a_items = items_of(a, &a_count), *b_items = items_of(b, &b_count);
    tr_trail_text path;
    if (a_count != b_count) tr_diff_numbers(c, tr_trail_print(&(tr_trail){trail, "count", 0}, &path), a_count, b_count);
    for (size_t i = 0; i < a_count && i < b_count; i++)
        tr_diff_values(c, &(tr_trail){trail, NULL, i}, item(a.type->item, a_items, i), item(b.type->item, b_items, i));
}

// A field's elements, of which a text is one. Either field may be NULL.
static void diff_fields(tr_comparison *c, const tr_trail *outer, const tr_field *const fields[TR_SIDES],
                        const void *const structs[TR_SIDES]) {
    tr_type texts[TR_SIDES];
    tr_compared first[TR_SIDES] = {{0}};
    size_t counts[TR_SIDES] = {0};
    bool indexed = false;
    tr_each_side(side) {
        const tr_field *field = fields[side];
        if (!field) continue;
        first[side] = (tr_compared){field->type, (const unsigned char *)structs[side] + field->offset};
        counts[side] = tr_field_elements(field);
        if (field->type->kind == TR_KIND_CHAR) {
            texts[side] = (tr_type){.kind = TR_KIND_CHAR, .size = counts[side]};
            first[side].type = &texts[side];
            counts[side] = 1;
        } else {
            indexed |= field->length > 0;
        }
    }
    const tr_trail trail = {outer, fields[fields[0] ? 0 : 1]->name, 0};
    for (size_t i = 0; i < counts[0] || i < counts[1]; i++)
        tr_diff_values(c, indexed ? &(tr_trail){&trail, NULL, i} : &trail,
                       i < counts[0] ? item(first[0].type, first[0].data, i) : absent,
                       i < counts[1] ? item(first[1].type, first[1].data, i) : absent);
}

static const tr_field *counterpart(const tr_type *type, const tr_field *field, size_t likely) {
    return type ? tr_field_named(type, field->name, likely) : NULL;
}

// One of them may be absent.
static void diff_structs(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b) {
    const void *const structs[] = {a.data, b.data};
    for (size_t i = 0; a.type && i < a.type->field_count; i++)
        diff_fields(c, trail, (const tr_field *[]){&a.type->fields[i], counterpart(b.type, &a.type->fields[i], i)},
                    structs);
    for (size_t i = 0; b.type && i < b.type->field_count; i++)
        if (!counterpart(a.type, &b.type->fields[i], i))
            diff_fields(c, trail, (const tr_field *[]){NULL, &b.type->fields[i]}, structs);
}

void tr_diff_values(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b) {
    const tr_type *type = a.type ? a.type : b.type;
    const bool same_kind = a.type && b.type && a.type->kind == b.type->kind;
    const bool same_size = same_kind && a.type->size == b.type->size;
    const bool by_bytes = same_size && type->kind != TR_KIND_STRING && type->kind != TR_KIND_ENUM;
    if (type->kind == TR_KIND_STRUCT && (same_kind || (type->field_count && !(a.type && b.type))))
        diff_structs(c, trail, a, b);
    else if (same_kind && type->kind == TR_KIND_LIST)
        diff_lists(c, trail, a, b);
    else if (by_bytes && memcmp(a.data, b.data, type->size) == 0)
        return;
    else if (same_size && tr_is_floats(type))
        diff_floats(c, trail, a, b);
    else
        diff_printed(c, trail, a, b);
}
