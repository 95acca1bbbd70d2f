// Respells the JSON of a value for today's code, without reading it: what a file left out stays out.
#include "scene/value.h"

static bool upgrade(tr_json_writer *out, const tr_type *type, bool is_array, tr_json json, tr_error *error);

static bool upgrade_members(tr_json_writer *out, const tr_type *type, tr_json json, tr_error *error) {
    const size_t count = tr_json_count(json), typed = count > 0 && strcmp(tr_json_member_at(json, 0).key_, "type") == 0;
    tr_json_begin_object(out, TR_JSON_INLINE);
    if (typed) tr_json_write_member_copy(out, json, 0);
    tr_value_write_version(out, type);
    for (size_t i = typed; i < count; i++) {
        const tr_json member = tr_json_member_at(json, i);
        const tr_field *field = tr_field_named(type, member.key_, 0);
        if (!field) {
            if (strcmp(member.key_, TR_VERSION_KEY) != 0) tr_json_write_member_copy(out, json, i);
            continue;
        }
        if (field->was && !tr_field_is_given_once(type, field, json, i, error)) return false;
        tr_json_take_place_of(out, tr_json_key(json, i));
        tr_json_write_key(out, field->name);
        if (!upgrade(out, field->type, field->length > 0, member, error)) return false;
    }
    tr_json_end(out);
    return true;
}

static bool upgrade(tr_json_writer *out, const tr_type *type, bool is_array, tr_json json, tr_error *error) {
    const tr_json_kind kind = tr_json_kind_of(json);
    const tr_member *member = kind == TR_JSON_STRING ? tr_member_named(type, tr_json_text(json)) : NULL;
    bool ok = true;
    tr_json_take_place_of(out, json);
    if (kind == TR_JSON_ARRAY && (is_array || type->item)) {
        tr_json_begin_array(out, TR_JSON_INLINE);
        for (size_t i = 0; ok && i < tr_json_count(json); i++)
            ok = upgrade(out, is_array ? type : type->item, false, tr_json_at(json, i), error);
        if (ok) tr_json_end(out);
    } else if (kind == TR_JSON_OBJECT && type->kind == TR_KIND_STRUCT) {
        tr_json_document *migrated;
        ok = tr_migrate(type, &json, &migrated, error) && upgrade_members(out, type, json, error);
        tr_json_free(migrated);
    } else if (member) {
        tr_json_write_string(out, member->name);
    } else {
        tr_json_write_copy(out, json);
    }
    return ok;
}

tr_json_document *tr_value_upgrade(const tr_type *type, tr_json json, tr_error *error) {
    tr_json_writer out = tr_json_derive_from(json);
    if (upgrade(&out, type, false, json, error)) return tr_json_derived(&out, error);
    tr_json_writer_free(&out);
    return NULL;
}
