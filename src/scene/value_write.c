// Writes reflected values as JSON, and refuses what the reader would.
#include "scene/value.h"

#include "base/file.h"
#include "scene/respell.h"
#include "world/loading.h"

#include <troupe/list.h>

#include <inttypes.h>

enum { ITEMS_IN_A_ROW = 16 };

// A value to write, and what is known about it.
typedef struct slot {
    const tr_type *type;
    const tr_field *field; // that it is, or is an item of. NULL for the outermost value
    const unsigned char *data;
    const unsigned char *start; // what a load starts it as
    tr_json source;             // what it was read from, if that had unknown keys
    const tr_trail *trail;
} slot;

TR_PRINTF_(3, 4) static bool refuse(const tr_value_writer *v, const tr_trail *trail, const char *format, ...) {
    tr_trail_text name, cause;
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    return tr_error_set(v->error, NULL, 0, 0, "\"%s\" %s", tr_trail_print(trail, &name), cause.text);
}

// ---- Values with no fields or items ----

static bool check_whole(const tr_value_writer *v, slot from, tr_whole_range range) {
    uint64_t bits = tr_whole_get(from.type, from.data);
    if (tr_whole_is_within(from.type, range, bits)) return true;
    tr_trail_text wanted;
    bool negative = from.type->kind == TR_KIND_INT && (int64_t)bits < 0;
    return refuse(v, from.trail, "must be %s, not %s%" PRIu64, tr_range_print(from.type, from.field, &wanted),
                  negative ? "-" : "", negative ? 0 - bits : bits);
}

static bool write_whole(const tr_value_writer *v, slot from) {
    if (!check_whole(v, from, tr_whole_range_of(from.type, from.field))) return false;
    if (from.type->kind == TR_KIND_UINT)
        tr_json_write_uint(v->json, tr_whole_get(from.type, from.data));
    else
        tr_json_write_int(v->json, (int64_t)tr_whole_get(from.type, from.data));
    return true;
}

static bool write_real(const tr_value_writer *v, slot from, bool single) {
    float narrow = 0;
    double wide = 0;
    if (single)
        memcpy(&narrow, from.data, sizeof narrow), wide = narrow;
    else
        memcpy(&wide, from.data, sizeof wide);
    if (isnan(wide)) return refuse(v, from.trail, "is NaN, which JSON cannot hold");
    if (isinf(wide)) return refuse(v, from.trail, "is infinite, which JSON cannot hold");
    if (!tr_real_is_within(from.field, single, wide)) {
        tr_trail_text wanted;
        char number[TR_NUMBER_SIZE];
        (void)(single ? tr_print_float(number, narrow) : tr_print_double(number, wide));
        return refuse(v, from.trail, "must be %s, not %s", tr_range_print(from.type, from.field, &wanted), number);
    }
    if (single)
        tr_json_write_float(v->json, narrow);
    else
        tr_json_write_double(v->json, wide);
    return true;
}

static bool write_parts(const tr_value_writer *v, slot from) {
    tr_json_begin_array(v->json, TR_JSON_INLINE);
    for (size_t i = 0; i < from.type->size / sizeof(float); i++) {
        const tr_trail trail = {from.trail, NULL, i};
        slot part = {.type = from.type, .field = from.field, .data = from.data + i * sizeof(float), .trail = &trail};
        if (!write_real(v, part, true)) return false;
    }
    tr_json_end(v->json);
    return true;
}

static bool write_enum(const tr_value_writer *v, slot from) {
    int32_t number;
    memcpy(&number, from.data, sizeof number);
    for (size_t i = 0; i < from.type->member_count; i++) {
        if (from.type->members[i].value != number) continue;
        tr_json_write_string(v->json, from.type->members[i].name);
        return true;
    }
    return refuse(v, from.trail, "is %" PRId32 ", which is no member of %s", number, from.type->c_name);
}

static bool write_utf8(const tr_value_writer *v, slot from, const char *text, size_t size) {
    if (tr_utf8_valid_length(text, size) != size) return refuse(v, from.trail, "is not UTF-8");
    tr_json_write_string_bytes(v->json, text, size);
    return true;
}

static bool write_text(const tr_value_writer *v, slot from) {
    const char *text = (const char *)from.data;
    size_t size = from.field && from.field->type == from.type ? from.field->length : 0;
    size_t length = strnlen(text, size ? size : 1);
    if (size > 0 && length == size) return refuse(v, from.trail, "fills its %zu bytes, with no zero to end it", size);
    return write_utf8(v, from, text, length);
}

static bool write_name(const tr_value_writer *v, slot from) {
    tr_name name;
    memcpy(&name, from.data, sizeof name);
    const char *text = tr_name_text(name);
    if (name.hash != 0 && !text[0]) return refuse(v, from.trail, "is a name that did not come from tr_intern");
    char *path = from.type->kind == TR_KIND_ASSET && text[0] ? tr_path_normalize(text) : NULL;
    bool ok = write_utf8(v, from, path ? path : text, strlen(path ? path : text));
    tr_free(path);
    return ok;
}

static void write_reference(const tr_value_writer *v, slot from) {
    const tr_obj obj = *(const tr_obj *)(const void *)from.data;
    const char *id = v->id_of ? v->id_of(v->context, obj, tr_json_text(from.source)) : NULL;
    if (id)
        tr_json_write_string(v->json, id);
    else
        tr_json_write_null(v->json);
}

// ---- Lists, arrays and structs ----

static bool write_value(const tr_value_writer *v, slot from);

// A list of structs or of texts, such as the rows of a map, has a line for each, and a long list of anything else is
// folded. An array stays on its line.
static bool write_items(const tr_value_writer *v, slot first, size_t count, bool is_list) {
    const tr_kind kind = first.type->kind;
    const bool is_long = kind == TR_KIND_STRUCT || (is_list && (kind == TR_KIND_NAME || kind == TR_KIND_STRING));
    const size_t size = first.type->size, per_line = is_long ? 1 : ITEMS_IN_A_ROW;
    tr_json_begin_array(v->json, is_list && (per_line == 1 || count > per_line) ? TR_JSON_LINES : TR_JSON_ROW);
    for (size_t i = 0; i < count; i++) {
        const tr_trail trail = {first.trail, NULL, i};
        slot item = {first.type,
                     first.field,
                     first.data + i * size,
                     first.start + (is_list ? 0 : i * size),
                     tr_json_at(first.source, i),
                     &trail};
        if (i % per_line != 0) tr_json_stay_on_line(v->json);
        if (!write_value(v, item)) return false;
    }
    tr_json_end(v->json);
    return true;
}

static bool write_list(const tr_value_writer *v, slot from) {
    const tr_span_ *list = (const tr_span_ *)(const void *)from.data;
    const tr_type *item = from.type->item;
    slot first = {item, from.field, tr_list_get_(v->world, list, 0, 0), item->defaults, from.source, from.trail};
    return write_items(v, first, list->count, true);
}

static bool is_saved(const tr_field *field) {
    return !field->unsaved && field->type->kind != TR_KIND_OPAQUE;
}

// Whether the length of an array in the file stands for this field.
static bool is_a_count(const tr_type *owner, const tr_field *field) {
    if (field->type->kind != TR_KIND_INT && field->type->kind != TR_KIND_UINT) return false;
    for (size_t i = 0; i < owner->field_count; i++)
        if (owner->fields[i].count == field && is_saved(&owner->fields[i])) return true;
    return false;
}

static bool count_items(const tr_value_writer *v, slot owner, const tr_field *array, size_t *items) {
    const tr_field *field = array->count;
    const tr_trail trail = {owner.trail, field->name, 0};
    slot count = {.type = field->type, .field = field, .data = owner.data + field->offset, .trail = &trail};
    uint64_t number = tr_whole_get(count.type, count.data);
    if (number > array->length)
        return refuse(v, &trail, "must be from 0 to %zu, the room in \"%s\", not %" PRId64, array->length, array->name,
                      (int64_t)number);
    *items = (size_t)number;
    return check_whole(v, count, tr_whole_range_of(count.type, field));
}

static bool write_field(const tr_value_writer *v, slot owner, const tr_field *field) {
    size_t items = field->length;
    if (field->count && !count_items(v, owner, field, &items)) return false;
    if (!is_saved(field) || is_a_count(owner.type, field)) return true;
    const tr_trail trail = {owner.trail, field->name, 0};
    const tr_json source = tr_member_for(owner.type, field, owner.source);
    slot from = {field->type, field, owner.data + field->offset, owner.start + field->offset, source, &trail};
    tr_json_write_key(v->json, field->name);
    return field->length && field->type->kind != TR_KIND_CHAR ? write_items(v, from, items, false)
                                                              : write_value(v, from);
}

static bool is_as_it_starts(slot owner, const tr_field *field) {
    size_t size = field->type->size * tr_field_elements(field);
    return memcmp(owner.data + field->offset, owner.start + field->offset, size) == 0 &&
           (!field->count || is_as_it_starts(owner, field->count));
}

// Gives false, with nothing written and no error, for all but floats that are plainly sound.
static inline bool write_plain_floats(tr_json_writer *json, const tr_float_field *field, const unsigned char *owner) {
    const size_t count = field->count;
    const float *parts = (const float *)(const void *)(owner + field->offset);
    for (size_t i = 0; i < count; i++)
        if (!(parts[i] >= field->min && parts[i] <= field->max)) return false;
    bool is_first;
    char *out = count ? tr_json_begin_run(json, sizeof field->lead + 4 * (TR_NUMBER_SIZE + 3), &is_first) : NULL;
    if (!out) return false;
    const size_t skipped = is_first ? strlen(", ") : 0;
    memcpy(out, field->lead + skipped, sizeof field->lead - strlen(", "));
    out += field->name_size + TR_LEAD_PUNCTUATION - skipped;
    if (count > 1) *out++ = '[';
    out += tr_print_float(out, parts[0]);
    for (size_t i = 1; i < count; i++) {
        *out++ = ',', *out++ = ' ';
        out += tr_print_float(out, parts[i]);
    }
    if (count > 1) *out++ = ']';
    tr_json_end_run(json, out);
    return true;
}

static bool write_or_leave_out(const tr_value_writer *v, slot owner, const tr_field *field) {
    const tr_json_bookmark before = tr_json_bookmark_here(v->json);
    if (write_field(v, owner, field)) return true;
    // A default that no file may spell, such as infinity, is still what a file means by leaving the field out.
    if (!is_as_it_starts(owner, field)) return false;
    tr_json_take_back(v->json, before);
    return true;
}

// Gives their number.
static size_t write_unknown_members(const tr_value_writer *v, slot from, tr_struct_role role) {
    size_t written = 0;
    for (size_t i = 0; tr_json_kind_of(from.source) == TR_JSON_OBJECT && i < tr_json_count(from.source); i++) {
        const char *key = tr_json_text(tr_json_key(from.source, i));
        const tr_field *field = tr_field_named(from.type, key, 0);
        if (tr_is_reserved_key(role, key) || (field && !tr_is_outranked_guess(from.type, field, from.source, i)))
            continue;
        tr_json_write_member_copy(v->json, from.source, i);
        written++;
    }
    return written;
}

// What a migration uses up is not unknown, so the source goes through it again. The caller frees `*made`.
static bool migrate_source(const tr_value_writer *v, slot *from, tr_json_document **made) {
    *made = NULL;
    return tr_json_kind_of(from->source) != TR_JSON_OBJECT || tr_migrate(from->type, &from->source, made, v->error);
}

static bool write_members(const tr_value_writer *v, slot from, tr_struct_role role) {
    tr_json_document *migrated;
    bool ok = migrate_source(v, &from, &migrated);
    tr_value_write_version(v->json, from.type);
    const tr_float_field *floats = tr_record_of(from.type)->floats.at;
    for (size_t i = 0; ok && i < from.type->field_count; i++)
        ok = write_plain_floats(v->json, &floats[i], from.data) || write_or_leave_out(v, from, &from.type->fields[i]);
    if (ok && tr_json_exists(from.source)) write_unknown_members(v, from, role);
    if (migrated) tr_json_free(migrated);
    return ok;
}

static bool write_value(const tr_value_writer *v, slot from) {
    switch (from.type->kind) {
    case TR_KIND_BOOL: tr_json_write_bool(v->json, from.data[0] != 0); return true;
    case TR_KIND_CHAR: return write_text(v, from);
    case TR_KIND_INT:
    case TR_KIND_UINT: return write_whole(v, from);
    case TR_KIND_FLOAT: return write_real(v, from, from.type->size == sizeof(float));
    case TR_KIND_VECTOR:
    case TR_KIND_COLOR: return write_parts(v, from);
    case TR_KIND_ENUM: return write_enum(v, from);
    case TR_KIND_OBJ: write_reference(v, from); return true;
    case TR_KIND_NAME:
    case TR_KIND_ASSET: return write_name(v, from);
    case TR_KIND_LIST: return write_list(v, from);
    case TR_KIND_STRING: {
        const char *text = tr_string_get_(v->world, (const tr_string *)(const void *)from.data);
        return write_utf8(v, from, text, strlen(text));
    }
    case TR_KIND_STRUCT:
        tr_json_begin_object(v->json, TR_JSON_ROW);
        if (!write_members(v, from, TR_ROLE_FIELD)) return false;
        tr_json_end(v->json);
        return true;
    default: return refuse(v, from.trail, "is a pointer, which no file can hold; mark its field .unsaved");
    }
}

bool tr_value_write(const tr_value_writer *writer, const tr_type *type, tr_struct_role role, const void *value,
                    tr_json source) {
    const tr_trail trail = {NULL, type->name, 0};
    return write_members(writer, (slot){type, NULL, value, type->defaults, source, &trail}, role);
}

// ---- Changes, where a slot starts as the base ----

static bool differs(const tr_value_writer *v, slot owner, const tr_field *field) {
    const unsigned char *value = owner.data + field->offset, *base = owner.start + field->offset;
    if (field->type->kind == TR_KIND_CHAR) return strncmp((const char *)value, (const char *)base, field->length) != 0;
    size_t items = tr_field_elements(field);
    if (field->count) {
        const uint64_t used = tr_whole_get(field->count->type, owner.data + field->count->offset);
        if (used > items || differs(v, owner, field->count)) return true;
        items = (size_t)used;
    }
    for (size_t at = 0; at < items * field->type->size; at += field->type->size)
        if (!tr_value_same(v->world, field->type, value + at, base + at)) return true;
    return false;
}

static bool write_changes(const tr_value_writer *v, slot from, tr_struct_role role, size_t *written);

static bool write_change(const tr_value_writer *v, slot owner, const tr_field *field) {
    if (!is_saved(field)) return true;
    const tr_json source = tr_member_for(owner.type, field, owner.source);
    if (!tr_json_exists(source) && !differs(v, owner, field)) return true;
    if (field->type->kind != TR_KIND_STRUCT || field->length) return write_or_leave_out(v, owner, field);

    const tr_json_bookmark before = tr_json_bookmark_here(v->json);
    const tr_trail trail = {owner.trail, field->name, 0};
    const slot inner = {field->type, field, owner.data + field->offset, owner.start + field->offset, source, &trail};
    size_t written;
    tr_json_write_key(v->json, field->name);
    tr_json_begin_object(v->json, TR_JSON_ROW);
    if (!write_changes(v, inner, TR_ROLE_FIELD, &written)) return false;
    tr_json_end(v->json);
    if (written == 0 && !tr_json_exists(source)) tr_json_take_back(v->json, before);
    return true;
}

static bool write_changes(const tr_value_writer *v, slot from, tr_struct_role role, size_t *written) {
    tr_json_document *migrated;
    bool ok = migrate_source(v, &from, &migrated);
    tr_value_write_version(v->json, from.type);
    *written = 0;
    for (size_t i = 0; ok && i < from.type->field_count; i++) {
        const size_t before = v->json->text.count;
        ok = write_change(v, from, &from.type->fields[i]);
        *written += v->json->text.count > before;
    }
    if (ok) *written += write_unknown_members(v, from, role);
    tr_json_free(migrated);
    return ok;
}

bool tr_value_write_changes(const tr_value_writer *writer, const tr_type *type, const void *value, const void *base,
                            tr_json source, size_t *written) {
    const tr_trail trail = {NULL, type->name, 0};
    return write_changes(writer, (slot){type, NULL, value, base, source, &trail}, TR_ROLE_COMPONENT, written);
}
