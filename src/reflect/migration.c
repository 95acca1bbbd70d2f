// What a type's `.migrate` works with. Documents never change, so each edit derives a new one from the last.
#include "reflect/migration.h"

#include "base/hash.h"
#include "base/map.h"
#include "reflect/json_writer.h"
#include "reflect/record.h"

#include <limits.h>

struct tr_migration {
    const tr_type *type;
    int from;
    tr_json value;
    TR_ARRAY(tr_json_document *) drafts; // all of them, since the function may hold values of any
    tr_json last_read;                   // what a new field is most likely made from, and so gets the place of
    tr_map written;                      // the hashes of the names that have been set
    tr_error *error;
    bool failed;
};

void tr_define_migration_(const tr_type *type, const tr_migration_options_ *options) {
    tr_record *record = (tr_record *)type; // only entries change a record, under the lock
    const char *name = type->c_name;
    const int version = options->version ? options->version : 1;
    TR_ASSERT(version >= 1, "TR_MIGRATION(%s): versions start at 1", name);
    TR_ASSERT(version == 1 || type->kind == TR_KIND_STRUCT,
              "TR_MIGRATION(%s): only a struct has a version: migrate the structs that hold one of these", name);
    TR_ASSERT(version == 1 || options->migrate,
              "TR_MIGRATION(%s): a .version needs a .migrate, to say what older values mean now", name);
    TR_ASSERT(version > 1 || !options->migrate,
              "TR_MIGRATION(%s): .migrate would never run: what is in files now is version 1, so give .version = 2",
              name);
    TR_ASSERT(version == 1 || type->version == 1 || type->version == version,
              "TR_MIGRATION(%s) stands in two places, with versions %d and %d: keep one", name, type->version, version);
    tr_add_former_names(&record->type.was, options->was);
    if (version == 1) return;
    record->type.version = version;
    record->migrate = options->migrate;
}

// ---- Paths ----

// The first name of a path, as it applies to one object.
typedef struct step {
    const char *name, *rest; // `rest` is NULL at the last
    size_t length;
    const tr_type *inner; // the declared type of what it leads to, or NULL
    size_t index;         // of the member that it means, or the object's count
} step;

static const tr_field *field_spelled(const tr_type *type, const char *name, size_t length) {
    for (size_t i = 0; type && i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        if (tr_is_former_name(field->name, name, length) || tr_is_former_name(field->was, name, length)) return field;
    }
    return NULL;
}

static size_t member_count(tr_json json) {
    return tr_json_kind_of(json) == TR_JSON_OBJECT ? tr_json_count(json) : 0;
}

static step first_step(const tr_type *type, tr_json object, const char *path) {
    step s = {.name = path, .length = strcspn(path, ".")};
    s.rest = path[s.length] ? path + s.length + 1 : NULL;
    const tr_field *field = field_spelled(type, s.name, s.length);
    s.inner = field ? field->type : NULL;
    for (; s.index < member_count(object); s.index++) {
        size_t size;
        const char *key = tr_json_bytes(tr_json_key(object, s.index), &size);
        if (field ? field_spelled(type, key, size) == field : size == s.length && memcmp(key, s.name, size) == 0) break;
    }
    return s;
}

tr_json tr_migration_get(const tr_migration *m, const char *field) {
    TR_ASSERT(m && field, "tr_migration_get: the migration or the field is NULL");
    const tr_type *type = m->type;
    tr_json json = m->value;
    for (const char *path = field; path;) {
        const step s = first_step(type, json, path);
        if (s.index == member_count(json)) return (tr_json){json.document_, field, json.node_, TR_JSON_ABSENT_MEMBER};
        json = tr_json_member_at(json, s.index);
        type = s.inner;
        path = s.rest;
    }
    return json;
}

// ---- Failing ----

// Where the next failure's error goes: nowhere, if there has been one.
static tr_error *error_of(const tr_migration *m) {
    return m->failed ? NULL : m->error;
}

// Takes the outcome of something that was given error_of.
static bool passed(tr_migration *m, bool ok) {
    tr_error *error = error_of(m);
    if (!ok && error)
        tr_error_set(error, error->file, error->line, error->column, "migrating %s from version %d: %s", m->type->name,
                     m->from, error->message);
    m->failed |= !ok;
    return ok;
}

void tr_migration_fail(tr_migration *m, const char *field, const char *format, ...) {
    char cause[sizeof m->error->message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    passed(m, tr_json_fail(tr_migration_get(m, field ? field : ""), error_of(m), "%s", cause));
}

// ---- Reading ----

bool tr_json_not_finite(tr_json json, double *out) {
    const char *text = tr_json_text(json);
    if (!text || (strcmp(text, "nan") != 0 && strcmp(text + (*text == '-'), "inf") != 0)) return false;
    *out = *text == 'n' ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return true;
}

static bool find(tr_migration *m, const char *field, tr_json *json) {
    *json = tr_migration_get(m, field);
    if (tr_json_exists(*json)) m->last_read = *json;
    return tr_json_exists(*json);
}

static bool read_number(tr_migration *m, tr_json json, double *out) {
    return tr_json_not_finite(json, out) || passed(m, tr_json_double(json, out, error_of(m)));
}

bool tr_migration_number(tr_migration *m, const char *field, double *out) {
    tr_json json;
    return find(m, field, &json) && read_number(m, json, out);
}

bool tr_migration_numbers(tr_migration *m, const char *field, double *out, size_t count) {
    tr_json json;
    if (!find(m, field, &json)) return false;
    if (tr_json_kind_of(json) != TR_JSON_ARRAY || tr_json_count(json) != count)
        return passed(m, tr_json_mismatch(json, error_of(m), "an array of %zu numbers", count));
    for (size_t i = 0; i < count; i++)
        if (!read_number(m, tr_json_at(json, i), &out[i])) return false;
    return true;
}

bool tr_migration_bool(tr_migration *m, const char *field, bool *out) {
    tr_json json;
    return find(m, field, &json) && passed(m, tr_json_bool(json, out, error_of(m)));
}

bool tr_migration_text(tr_migration *m, const char *field, const char **out) {
    tr_json json;
    return find(m, field, &json) && passed(m, tr_json_string(json, out, error_of(m)));
}

// ---- Changing ----

typedef struct edit {
    enum { REMOVE, NUMBER, NUMBERS, BOOL, TEXT, JSON } kind;
    const double *numbers;
    size_t count;
    bool flag;
    const char *text;
    tr_json json;
} edit;

static void write_number(tr_json_writer *out, double value) {
    if (isfinite(value))
        tr_json_write_double(out, value);
    else
        tr_json_write_string(out, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

static void write_new_value(tr_json_writer *out, const edit *e) {
    if (e->kind == NUMBERS) tr_json_begin_array(out, TR_JSON_INLINE);
    for (size_t i = 0; i < e->count; i++) write_number(out, e->numbers[i]);
    if (e->kind == NUMBERS) tr_json_end(out);
    if (e->kind == BOOL) tr_json_write_bool(out, e->flag);
    if (e->kind == TEXT) tr_json_write_string(out, e->text);
    if (e->kind == JSON) tr_json_write_copy(out, e->json);
}

// Writes `object` with the edit made at `path`. What is no object gives way to one.
static void write_edited(const tr_migration *m, tr_json_writer *out, const tr_type *type, tr_json object,
                         const char *path, const edit *e) {
    const step s = first_step(type, object, path);
    const size_t count = member_count(object);
    tr_json_begin_object(out, TR_JSON_INLINE);
    for (size_t i = 0; i < count || i == s.index; i++) {
        if (i != s.index) tr_json_write_member_copy(out, object, i);
        if (i != s.index || (e->kind == REMOVE && !s.rest)) continue;
        const tr_json old = i < count ? tr_json_member_at(object, i) : (tr_json){0};
        char *key = tr_text_copy_bytes(s.name, s.length);
        tr_json_take_place_of(out, i < count ? old : m->last_read);
        tr_json_write_key(out, key);
        tr_free(key);
        if (s.rest)
            write_edited(m, out, s.inner, old, s.rest, e);
        else
            write_new_value(out, e);
    }
    tr_json_end(out);
}

static const char *last_name(const char *path) {
    return strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
}

static void change(tr_migration *m, const char *field, edit e) {
    TR_ASSERT(m && field && *field, "tr_migration: say which field to change");
    TR_ASSERT(strcmp(field, TR_VERSION_KEY) != 0, "tr_migration: \"%s\" is no field", field);
    if (m->failed) return;
    tr_json_writer out = tr_json_derive_from(m->value);
    write_edited(m, &out, m->type, m->value, field, &e);
    tr_json_document *draft = tr_json_derived(&out, m->error);
    if (!passed(m, draft != NULL)) return;
    tr_array_push(&m->drafts, draft);
    m->value = tr_json_root(draft);
    if (e.kind != REMOVE) tr_map_set(&m->written, tr_name_hash(last_name(field)).hash, 0);
}

void tr_migration_set_number(tr_migration *m, const char *field, double value) {
    change(m, field, (edit){NUMBER, .numbers = &value, .count = 1});
}

void tr_migration_set_numbers(tr_migration *m, const char *field, const double *values, size_t count) {
    change(m, field, (edit){NUMBERS, .numbers = values, .count = count});
}

void tr_migration_set_bool(tr_migration *m, const char *field, bool value) {
    change(m, field, (edit){BOOL, .flag = value});
}

void tr_migration_set_text(tr_migration *m, const char *field, const char *text) {
    change(m, field, (edit){TEXT, .text = text ? text : ""});
}

void tr_migration_set(tr_migration *m, const char *field, tr_json value) {
    if (tr_json_exists(value)) change(m, field, (edit){JSON, .json = value});
}

void tr_migration_remove(tr_migration *m, const char *field) {
    tr_json json;
    if (!find(m, field, &json)) return;
    // Setting "radians" and then removing "degrees" must not lose the value where that is its former name.
    if (strcmp(json.key_, last_name(field)) != 0 && tr_map_get(&m->written, tr_name_hash(json.key_).hash, NULL)) return;
    change(m, field, (edit){.kind = REMOVE});
}

// ---- Running ----

static bool read_version(const tr_type *type, tr_json json, int *version, tr_error *error) {
    const tr_json stated = tr_json_optional(json, TR_VERSION_KEY);
    *version = 1;
    if (!tr_json_int(stated, 1, INT_MAX, version, NULL))
        return tr_json_mismatch(stated, error, "the version of %s, such as %d", type->name, type->version);
    return *version <= type->version ||
           tr_json_fail(stated, error, "this %s needs newer code: it is version %d, and the game reads up to %d",
                        type->name, *version, type->version);
}

bool tr_migrate(const tr_type *type, tr_json *json, tr_json_document **made, tr_error *error) {
    tr_migration m = {.type = type, .value = *json, .last_read = *json, .error = error};
    *made = NULL;
    if (!read_version(type, *json, &m.from, error)) return false;
    if (m.from == type->version) return true;
    tr_record_of(type)->migrate(&m, m.from);
    if (!m.failed && m.drafts.count > 0) {
        *made = tr_array_pop(&m.drafts);
        *json = m.value;
    }
    for (size_t i = 0; i < m.drafts.count; i++) tr_json_free(m.drafts.at[i]);
    tr_array_free(&m.drafts);
    tr_map_free(&m.written);
    return !m.failed;
}
