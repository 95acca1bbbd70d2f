// Sets reflected values from JSON.
#include "scene/value.h"

#include "base/file.h"
#include "scene/respell.h"

#include <troupe/list.h>
#include <troupe/scene.h>

#include <stdlib.h>

enum { MOST_LIST_BYTES = 1 << 30 };

// Where a value goes, and the rules for it.
typedef struct slot {
    const tr_type *type;
    const tr_field *field; // that it is, or is an item of. NULL for the outermost value
    unsigned char *data;
    const tr_trail *trail;
} slot;

// The field whose range applies, or NULL.
static const tr_field *bounds_of(const tr_value_reader *r, slot to) {
    return r->is_state ? NULL : to.field;
}

static tr_json named(tr_json json, const tr_trail *trail, tr_trail_text *name) {
    return tr_json_named(json, tr_trail_print(trail, name));
}

static bool out_of_memory(tr_json json, tr_error *error) {
    return tr_json_fail(json, error, "out of memory while reading the file");
}

// ---- Values with no fields or items ----
// These run first with no error to fill and `json` unnamed, and only on failure again with both.

static bool read_whole(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    uint64_t bits = 0;
    int64_t number = 0;
    bool is_whole = to.type->kind == TR_KIND_UINT ? tr_json_uint64(json, UINT64_MAX, &bits, NULL)
                                                  : tr_json_int64(json, INT64_MIN, INT64_MAX, &number, NULL);
    bits |= (uint64_t)number;
    tr_trail_text range;
    if (!is_whole || !tr_whole_is_within(to.type, tr_whole_range_of(to.type, bounds_of(r, to)), bits))
        return tr_json_mismatch(json, error, "%s", tr_range_print(to.type, bounds_of(r, to), &range));
    memcpy(to.data, &bits, to.type->size);
    return true;
}

static bool read_real(const tr_value_reader *r, slot to, bool single, tr_json json, tr_error *error) {
    float narrow = 0;
    double wide = 0;
    if (r->is_state && tr_json_not_finite(json, &wide))
        narrow = (float)wide;
    else if (!(single ? tr_json_float(json, &narrow, error) : tr_json_double(json, &wide, error)))
        return false;
    tr_trail_text range;
    if (!r->is_state && !tr_real_is_within(to.field, single, single ? narrow : wide))
        return tr_json_mismatch(json, error, "%s", tr_range_print(to.type, to.field, &range));
    if (single)
        memcpy(to.data, &narrow, sizeof narrow);
    else
        memcpy(to.data, &wide, sizeof wide);
    return true;
}

// Whoever writes a rotation by hand thinks in degrees, and is told what to write for them.
static bool refuse_rotation(tr_json json, tr_error *error) {
    static const char WANTED[] = "an array of 4 numbers, a quaternion's [x, y, z, w]";
    float degrees[3] = {0};
    if (!tr_json_floats(json, degrees, 3, NULL) && !tr_json_float(json, &degrees[2], NULL))
        return tr_json_mismatch(json, error, "%s", WANTED);
    const tr_quat q = tr_quat_from_euler(tr_v3(tr_radians(degrees[0]), tr_radians(degrees[1]), tr_radians(degrees[2])));
    return tr_json_mismatch(json, error, "%s (for so many degrees, write [%.4g, %.4g, %.4g, %.4g])", WANTED, q.x, q.y,
                            q.z, q.w);
}

static bool read_parts(const tr_value_reader *r, slot to, tr_json json, size_t count, tr_error *error) {
    if (tr_json_kind_of(json) != TR_JSON_ARRAY || tr_json_count(json) != count)
        return strcmp(to.type->c_name, "tr_quat") == 0
                   ? refuse_rotation(json, error)
                   : tr_json_mismatch(json, error, "an array of %zu numbers", count);
    for (size_t i = 0; i < count; i++, to.data += sizeof(float))
        if (!read_real(r, to, true, tr_json_at(json, i), error)) return false;
    return true;
}

static bool read_color(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    float parts[4] = {0, 0, 0, 1};
    const char *text = tr_json_text(json);
    size_t digits = text && text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    size_t count = tr_json_kind_of(json) == TR_JSON_ARRAY ? tr_json_count(json) : 0;
    if (count == 3 || count == 4) {
        if (!read_parts(r, (slot){to.type, to.field, (unsigned char *)parts, to.trail}, json, count, error))
            return false;
    } else if ((digits == 6 || digits == 8) && text[1 + digits] == '\0') {
        unsigned long bits = strtoul(text + 1, NULL, 16);
        for (size_t i = digits / 2; i-- > 0; bits >>= 8) parts[i] = (float)(bits & 0xff) / 255;
    } else {
        return tr_json_mismatch(json, error, "a colour: [r, g, b], [r, g, b, a], \"#rrggbb\" or \"#rrggbbaa\"");
    }
    tr_trail_text range;
    for (size_t i = 0; !r->is_state && i < TR_COUNT(parts); i++)
        if (!tr_real_is_within(to.field, true, parts[i]))
            return tr_json_mismatch(json, error, "a colour with each part %s",
                                    tr_range_print(to.type, to.field, &range));
    memcpy(to.data, parts, sizeof parts);
    return true;
}

static bool read_enum(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    const tr_type *type = to.type;
    const char *text = NULL;
    const tr_member *member = tr_json_string(json, &text, NULL) ? tr_member_named(type, text) : NULL;
    int number = member ? member->value : 0;
    if (member || (r->is_state && tr_json_int(json, INT32_MIN, INT32_MAX, &number, NULL))) {
        memcpy(to.data, &number, sizeof(int32_t));
        return true;
    }
    if (!error) return false;
    const char **names = tr_arena_try_alloc(r->scratch, type->member_count * sizeof *names);
    if (!names) return out_of_memory(json, error);
    for (size_t i = 0; i < type->member_count; i++) names[i] = type->members[i].name;
    int unused;
    return tr_json_choice(json, names, type->member_count, &unused, error);
}

// A lone char holds one byte or none; an array keeps one for the zero.
static bool read_text(slot to, tr_json json, tr_error *error) {
    size_t size = to.field && to.field->type == to.type && to.field->length ? to.field->length : 0;
    size_t most = size ? size - 1 : 1;
    const char *text = "";
    if (!tr_json_string(json, &text, error)) return false;
    size_t length = strlen(text);
    if (length > most) return tr_json_mismatch(json, error, "text of at most %zu byte%s", most, most == 1 ? "" : "s");
    memset(to.data, 0, size ? size : 1);
    memcpy(to.data, text, length);
    return true;
}

static bool read_name(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    const char *text = "";
    bool is_asset = to.type->kind == TR_KIND_ASSET;
    if (!(is_asset && tr_json_kind_of(json) == TR_JSON_NULL) && !tr_json_string(json, &text, error)) return false;
    char *path = NULL;
    if (is_asset && text[0]) {
        path = tr_try_alloc(strlen(text) + 2);
        if (!path) return out_of_memory(json, error);
        text = tr_path_normalize_into(path, text);
    }
    tr_name name;
    bool ok = tr_try_intern(text, &name, error) || (error && tr_json_fail(json, error, "%s", error->message));
    if (ok && path && r->asset) r->asset(r->context, json, to.type, name);
    tr_free(path);
    if (ok) memcpy(to.data, &name, sizeof name);
    return ok;
}

static bool needs_a_world(slot to, tr_json json, tr_error *error) {
    tr_trail_text name;
    return tr_json_fail(json, error, "\"%s\" cannot be set from here: only a scene or code can set a %s",
                        tr_trail_print(to.trail, &name), to.type->kind == TR_KIND_LIST ? "list" : to.type->c_name);
}

static bool read_reference(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    tr_obj obj = {0, 0};
    if (tr_json_kind_of(json) != TR_JSON_NULL) {
        if (!r->resolve) return needs_a_world(to, json, error);
        if (!tr_json_text(json)) return tr_json_mismatch(json, error, "an object's id or null");
        tr_trail_text name;
        if (!r->resolve(r->context, json, &obj, error))
            return error && tr_json_fail(json, error, "\"%s\": %s", tr_trail_print(to.trail, &name), error->message);
    }
    memcpy(to.data, &obj, sizeof obj);
    return true;
}

static bool read_string(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    const char *text = "";
    if (!r->resolve) return needs_a_world(to, json, error);
    if (!tr_json_string(json, &text, error)) return false;
    if (r->list_bytes) *r->list_bytes += strlen(text);
    if (r->world) tr_string_set_(r->world, (tr_string *)(void *)to.data, text);
    return true;
}

static bool read_leaf(const tr_value_reader *r, slot to, tr_json json, tr_error *error) {
    switch (to.type->kind) {
    case TR_KIND_BOOL: return tr_json_bool(json, (bool *)to.data, error);
    case TR_KIND_CHAR: return read_text(to, json, error);
    case TR_KIND_INT:
    case TR_KIND_UINT: return read_whole(r, to, json, error);
    case TR_KIND_FLOAT: return read_real(r, to, to.type->size == sizeof(float), json, error);
    case TR_KIND_VECTOR: return read_parts(r, to, json, to.type->size / sizeof(float), error);
    case TR_KIND_COLOR: return read_color(r, to, json, error);
    case TR_KIND_ENUM: return read_enum(r, to, json, error);
    case TR_KIND_OBJ: return read_reference(r, to, json, error);
    case TR_KIND_NAME:
    case TR_KIND_ASSET: return read_name(r, to, json, error);
    case TR_KIND_STRING: return read_string(r, to, json, error);
    default: return tr_json_mismatch(json, error, "left out");
    }
}

// ---- Lists, arrays and structs ----

static bool read_value(const tr_value_reader *r, slot to, tr_struct_role role, tr_json json);

static bool recovered(const tr_value_reader *r) {
    return r->recover && r->recover(r->context);
}

// `stride` is zero where each item is only checked, in the same bytes.
static bool read_items(const tr_value_reader *r, slot first, size_t stride, tr_json json) {
    for (size_t i = 0, count = tr_json_count(json); i < count; i++) {
        const tr_trail trail = {first.trail, NULL, i};
        if (stride == 0) memcpy(first.data, first.type->defaults, first.type->size);
        slot item = {first.type, first.field, first.data + i * stride, &trail};
        if (!read_value(r, item, TR_ROLE_FIELD, tr_json_at(json, i)) && !recovered(r)) return false;
    }
    return true;
}

static bool expect_array(const tr_value_reader *r, slot to, size_t most, tr_json json) {
    tr_trail_text name;
    if (tr_json_kind_of(json) != TR_JSON_ARRAY)
        return tr_json_mismatch(named(json, to.trail, &name), r->error, "an array");
    return tr_json_count(json) <= most ||
           tr_json_mismatch(named(json, to.trail, &name), r->error, "an array of at most %zu items", most);
}

static bool read_list(const tr_value_reader *r, slot to, tr_json json) {
    const tr_type *item = to.type->item;
    if (!r->resolve) return needs_a_world(to, json, r->error);
    if (!expect_array(r, to, MOST_LIST_BYTES / (item->size ? item->size : 1), json)) return false;
    if (r->world) tr_list_resize_(r->world, (tr_span_ *)(void *)to.data, item, 0);
    if (tr_json_count(json) == 0) return true;
    if (r->list_bytes) *r->list_bytes += tr_json_count(json) * item->size;
    unsigned char *items = r->world ? tr_list_resize_(r->world, (tr_span_ *)(void *)to.data, item, tr_json_count(json))
                                    : tr_arena_try_alloc(r->scratch, item->size);
    if (!items) return out_of_memory(json, r->error);
    return read_items(r, (slot){item, to.field, items, to.trail}, r->world ? item->size : 0, json);
}

// The items that a file gives are the count. If it gives the count too, or another array that shares it, they agree.
static bool settle_count(const tr_value_reader *r, slot owner, const tr_field *array, tr_json json) {
    const tr_field *count = array->count;
    tr_json items = tr_member_for(owner.type, array, json), stated = tr_member_for(owner.type, count, json);
    const tr_trail count_trail = {owner.trail, count->name, 0}, array_trail = {owner.trail, array->name, 0};
    tr_trail_text name, range;
    uint64_t number = tr_whole_get(count->type, owner.data + count->offset), given = tr_json_count(items);
    if (r->is_state && tr_json_exists(stated)) return true;
    if (array->unsaved || tr_json_kind_of(items) != TR_JSON_ARRAY)
        return !tr_json_exists(stated) || number <= array->length ||
               tr_json_mismatch(named(stated, &count_trail, &name), r->error, "from 0 to %zu, the room in \"%s\"",
                                array->length, array->name);
    if (tr_json_uint64(stated, UINT64_MAX, &number, NULL) && number != given)
        return tr_json_mismatch(named(stated, &count_trail, &name), r->error,
                                "left out, or %zu, the number of items in \"%s\"", (size_t)given, array->name);
    if (!tr_whole_is_within(count->type, tr_whole_range_of(count->type, count), given))
        return tr_json_mismatch(named(items, &array_trail, &name), r->error, "an array whose length is %s",
                                tr_range_print(count->type, count, &range));
    for (const tr_field *other = owner.type->fields; other < array; other++) {
        tr_json others =
            other->count == count && !other->unsaved ? tr_member_for(owner.type, other, json) : (tr_json){0};
        if (tr_json_exists(others) && tr_json_count(others) != given)
            return tr_json_mismatch(named(items, &array_trail, &name), r->error, "an array as long as \"%s\"",
                                    other->name);
    }
    memcpy(owner.data + count->offset, &given, count->type->size);
    return true;
}

tr_spelling tr_nearest_field(const tr_type *type, const char *key) {
    tr_spelling spelling = {.word = key};
    for (size_t i = 0; i < type->field_count; i++) tr_spelling_consider(&spelling, type->fields[i].name);
    return spelling;
}

// Fails if the member at `index`, which holds `field`, is not the one that tr_member_for finds.
static bool is_given_once(const tr_type *type, const tr_field *field, tr_json object, size_t index, tr_error *error) {
    const tr_json member = tr_json_member_at(object, index), first = tr_member_for(type, field, object);
    if (first.node_ == member.node_) return true;
    if (strcmp(first.key_, field->name) != 0)
        return tr_json_fail(tr_json_key(object, index), error,
                            "\"%s\" and \"%s\" are both former names of \"%s.%s\"; remove one", first.key_, member.key_,
                            type->name, field->name);
    return tr_json_fail(tr_json_key(object, index), error,
                        "\"%s\" is the former name of \"%s.%s\", which is here too; remove one", member.key_,
                        type->name, field->name);
}

// `likely` is the index of the field that a saved file has next.
static bool read_member(const tr_value_reader *r, slot owner, tr_struct_role role, tr_json json, size_t index,
                        size_t *likely) {
    tr_json key = tr_json_key(json, index), member = tr_json_at(json, index);
    const char *text = "";
    if (!tr_json_string(key, &text, r->error)) return false;
    if (tr_is_reserved_key(role, text)) return true;
    const tr_field *field = tr_field_named(owner.type, text, *likely);
    if (field && field->was && tr_is_outranked_guess(owner.type, field, json, index)) field = NULL;
    if (r->skip && (!field || (field->unsaved && !r->is_state) || field->type->kind == TR_KIND_OPAQUE)) {
        r->skip(r->context, key, owner.type, field);
        return true;
    }
    if (!field) {
        tr_spelling spelling = tr_nearest_field(owner.type, text);
        return tr_json_fail(key, r->error, "%s has no field \"%s\"%s", owner.type->name, text,
                            tr_spelling_hint(&spelling));
    }
    if (field->was && !is_given_once(owner.type, field, json, index, r->error)) return false;
    *likely = (size_t)(field - owner.type->fields) + 1;
    const tr_trail trail = {owner.trail, field->name, 0};
    slot to = {field->type, field, owner.data + field->offset, &trail};
    if (field->length == 0 || field->type->kind == TR_KIND_CHAR) return read_value(r, to, TR_ROLE_FIELD, member);
    return expect_array(r, to, field->length, member) && read_items(r, to, field->type->size, member);
}

// Gives false, with no error, for all but a value that is plainly sound.
static inline bool read_plain_floats(const tr_float_field *field, tr_json value, unsigned char *owner) {
    const size_t count = field->count;
    if (count > 1 && (tr_json_first_byte(value) != '[' || tr_json_count(value) != count)) return false;
    if (count > 1) value.node_ = tr_json_node_of(value).payload + 1;
    for (size_t i = 0; i < count; i++, value.node_++) {
        float part;
        if (!tr_json_short_float(value, &part) || part < field->min || part > field->max) return false;
        memcpy(owner + field->offset + i * sizeof part, &part, sizeof part);
    }
    return true;
}

// Whether a key is spelled `name`, with no escapes.
static inline bool is_spelled(const tr_json_document *document, tr_json_node key, const char *name, size_t size) {
    if (key.payload != size) return false;
    for (size_t i = 0; i < size; i++)
        if (document->text[key.offset + 1 + i] != name[i]) return false;
    return true;
}

// Goes on from member `index` while the members are the type's name, or need no more than the above and come in the
// order of the fields. Gives where it stopped.
static inline size_t read_plain_members(const tr_type *type, tr_struct_role role, tr_json object, size_t index,
                                        size_t *likely, unsigned char *owner) {
    // A copy of what is needed, which no write to `owner` can change.
    const tr_json_document document = {.text = object.document_->text, .nodes.at = object.document_->nodes.at};
    const tr_float_field *fields = tr_record_of(type)->floats.at;
    const uint32_t head = document.nodes.at[object.node_].payload;
    size_t next = *likely;
    for (const size_t count = document.nodes.at[head].payload; index < count; index++) {
        const tr_json value = {&document, NULL, head + 2 + 2 * (uint32_t)index, TR_JSON_MEMBER};
        const tr_json_node key = document.nodes.at[value.node_ - 1];
        if (index == 0 && role != TR_ROLE_FIELD && is_spelled(&document, key, "type", strlen("type"))) continue;
        if (next == type->field_count || fields[next].count == 0) break;
        if (!is_spelled(&document, key, fields[next].lead + TR_LEAD_BEFORE_NAME, fields[next].name_size)) break;
        if (!read_plain_floats(&fields[next], value, owner)) break;
        next++;
    }
    *likely = next;
    return index;
}

static bool read_members(const tr_value_reader *r, slot to, tr_struct_role role, tr_json json) {
    bool is_sound = true;
    for (size_t i = 0, count = tr_json_count(json), likely = 0; i < count; i++) {
        i = read_plain_members(to.type, role, json, i, &likely, to.data);
        if (i == count || read_member(r, to, role, json, i, &likely)) continue;
        if (!recovered(r)) return false;
        is_sound = false;
    }
    for (size_t i = 0; is_sound && i < to.type->field_count; i++)
        if (to.type->fields[i].count && !settle_count(r, to, &to.type->fields[i], json) && !recovered(r)) return false;
    return true;
}

static bool read_struct(const tr_value_reader *r, slot to, tr_struct_role role, tr_json json) {
    tr_trail_text name;
    if (tr_json_kind_of(json) != TR_JSON_OBJECT)
        return tr_json_mismatch(named(json, to.trail, &name), r->error, "an object");
    if (TR_LIKELY_(to.type->version == 1 && !tr_json_exists(tr_json_get(json, TR_VERSION_KEY))))
        return read_members(r, to, role, json);
    tr_json_document *migrated;
    const bool ok = tr_migrate(to.type, &json, &migrated, r->error) && read_members(r, to, role, json);
    tr_json_free(migrated);
    return ok;
}

static bool read_value(const tr_value_reader *r, slot to, tr_struct_role role, tr_json json) {
    if (to.type->kind == TR_KIND_STRUCT) return read_struct(r, to, role, json);
    if (to.type->kind == TR_KIND_LIST) return read_list(r, to, json);
    tr_trail_text name;
    return read_leaf(r, to, json, NULL) || read_leaf(r, to, named(json, to.trail, &name), r->error);
}

bool tr_value_read(const tr_value_reader *reader, const tr_type *type, tr_struct_role role, tr_json json, void *value) {
    // Most components need no more than this. The others start again below.
    size_t likely = 0;
    if (type->kind == TR_KIND_STRUCT && type->version == 1 && tr_json_kind_of(json) == TR_JSON_OBJECT &&
        read_plain_members(type, role, json, 0, &likely, value) == tr_json_count(json))
        return true;
    // A value that is no struct goes by its key, if it has one.
    const tr_trail trail = {NULL, type->kind != TR_KIND_STRUCT && json.key_ ? json.key_ : type->name, 0};
    return read_value(reader, (slot){type, NULL, value, &trail}, role, json);
}

bool tr_value_from_json(const tr_type *type, tr_json json, void *value, tr_error *error) {
    TR_ASSERT(type && value, "tr_value_from_json: the type or the value is NULL");
    if (!tr_json_exists(json)) return tr_json_mismatch(json, error, "a %s", type->name);
    tr_arena scratch = {0};
    const tr_value_reader reader = {.error = error, .scratch = &scratch};
    void *draft = tr_arena_try_alloc(&scratch, type->size);
    if (!draft) return out_of_memory(json, error);
    bool ok = tr_value_read(&reader, type, TR_ROLE_TYPED, json, memcpy(draft, value, type->size));
    if (ok) memcpy(value, draft, type->size);
    tr_arena_free(&scratch);
    return ok;
}
