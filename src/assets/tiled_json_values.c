// Tiled's JSON: files, single values and custom properties.
#include "assets/tiled_json.h"

#include "assets/cache.h"
#include "assets/tiled_xml.h"
#include "base/file.h"

#include <troupe/unstable/tiled.h>

// ---- Files ----

// Takes over `text`.
static tr_json_document *parse(char *text, size_t size, const char *file, tr_error *error) {
    if (text[strspn(text, " \t\n")] == '<') return tr_tiled_translate(text, size, file, error);
    tr_json_document *document = tr_json_load_text(text, size, file, NULL, error);
    tr_free(text);
    return document;
}

tr_json_document *tr_tiled_parse(const char *path, tr_error *error) {
    size_t size;
    char *text = tr_file_read_text(path, TR_TILED_MAX_FILE_SIZE, &size, error);
    return text ? parse(text, size, path, error) : NULL;
}

static bool expect_type(const tr_tiled_reader *r, const char *type) {
    tr_json root = tr_json_root(r->document);
    if (!tr_json_expect(root, TR_JSON_OBJECT, r->error)) return false;
    const char *found = tr_json_text(tr_json_optional(root, "type"));
    return !found || strcmp(found, type) == 0 ||
           tr_json_fail(tr_json_get(root, "type"), r->error, "expected a Tiled %s, but the type is \"%s\"", type,
                        found);
}

bool tr_tiled_begin(tr_tiled_reader *r, tr_tiled_builder *b, const char *path) {
    char *location = tr_assets_locate(b->assets, path);
    *r = (tr_tiled_reader){.b = b, .error = b->error, .path = path, .location = tr_tiled_keep(b, location)};
    tr_free(location);
    return r->location != NULL;
}

bool tr_tiled_open(tr_tiled_reader *r, tr_tiled_builder *b, const char *path, const char *type, tr_json named_by) {
    if (!tr_tiled_begin(r, b, path)) return false;
    r->document = tr_tiled_parse(r->location, r->error);
    if (r->document) return expect_type(r, type);
    if (r->error->line == 0 && tr_json_exists(named_by))
        tr_json_fail(named_by, r->error, "the %s %s: %s", type, r->location, r->error->message);
    return false;
}

bool tr_tiled_blame(const tr_tiled_reader *r, tr_json value, bool ok) {
    if (ok) return true;
    tr_json_place place = tr_json_place_of(value);
    return tr_error_set(r->error, place.file, place.line, place.column, "%s", r->error->message);
}

// ---- Values ----

bool tr_tiled_read_text(const tr_tiled_reader *r, tr_json json, const char *key, const char **out) {
    tr_json value = tr_json_optional(json, key);
    const char *text = "";
    return tr_json_string(value, &text, r->error) &&
           (!*text || tr_tiled_blame(r, value, (*out = tr_tiled_keep(r->b, text)) != NULL));
}

bool tr_tiled_read_flag(const tr_tiled_reader *r, tr_json json, const char *key, bool *out) {
    return tr_json_bool(tr_json_optional(json, key), out, r->error);
}

bool tr_tiled_read_size(const tr_tiled_reader *r, tr_json json, const char *key, int *out) {
    return tr_json_int(tr_json_optional(json, key), 0, TR_TILED_MAX_PIXEL, out, r->error);
}

bool tr_tiled_read_number(const tr_tiled_reader *r, tr_json json, const char *key, float *out) {
    tr_json value = tr_json_optional(json, key);
    return tr_json_float(value, out, r->error) &&
           (fabsf(*out) <= (float)TR_TILED_MAX_PIXEL ||
            tr_json_fail(value, r->error, "\"%s\" is past the limit of %d", key, TR_TILED_MAX_PIXEL));
}

bool tr_tiled_read_pair(const tr_tiled_reader *r, tr_json json, const char *x, const char *y, tr_vec2 *out) {
    return tr_json_expect(json, TR_JSON_OBJECT, r->error) && tr_tiled_read_number(r, json, x, &out->x) &&
           tr_tiled_read_number(r, json, y, &out->y);
}

bool tr_tiled_read_color(const tr_tiled_reader *r, tr_json json, const char *key, tr_color *out) {
    tr_json value = tr_json_optional(json, key);
    const char *text = "";
    return tr_json_string(value, &text, r->error) && tr_tiled_blame(r, value, tr_tiled_color(r->b, text, out));
}

bool tr_tiled_read_opacity(const tr_tiled_reader *r, tr_json json, float *out) {
    return tr_tiled_read_number(r, json, "opacity", out) &&
           ((*out >= 0 && *out <= 1) ||
            tr_json_fail(tr_json_get(json, "opacity"), r->error, "\"opacity\" must be from 0 to 1"));
}

bool tr_tiled_read_image(const tr_tiled_reader *r, tr_json json, tr_texture *out) {
    tr_json value = tr_json_optional(json, "image");
    const char *path = "";
    tr_color transparent = {0};
    return tr_json_string(value, &path, r->error) && tr_tiled_read_color(r, json, "transparentcolor", &transparent) &&
           tr_tiled_blame(r, value, tr_tiled_texture(r->b, r->path, path, transparent, out));
}

bool tr_tiled_read_path(const tr_tiled_reader *r, tr_json value, const char **out) {
    const char *path = "";
    return tr_json_string(value, &path, r->error) &&
           tr_tiled_blame(r, value, (*out = tr_tiled_resolve(r->b, r->path, path)) != NULL);
}

// ---- Properties ----

static bool read_members(const tr_tiled_reader *r, tr_json json, int depth, bool named, tr_properties *out);

// The members of a class are written without their types.
static tr_property_kind kind_by_look(tr_json value) {
    int64_t whole;
    switch (tr_json_kind_of(value)) {
    case TR_JSON_BOOL: return TR_PROPERTY_BOOL;
    case TR_JSON_OBJECT: return TR_PROPERTY_CLASS;
    case TR_JSON_ARRAY: return TR_PROPERTY_LIST;
    case TR_JSON_NUMBER:
        return tr_json_int64(value, INT32_MIN, INT32_MAX, &whole, NULL) ? TR_PROPERTY_INT : TR_PROPERTY_FLOAT;
    default: return TR_PROPERTY_STRING;
    }
}

static bool read_value(const tr_tiled_reader *r, tr_json value, int depth, tr_property *p) {
    tr_json_place place = tr_json_place_of(value);
    p->file = r->location;
    p->line = place.line;
    p->column = place.column;

    const char *text = "";
    int64_t whole = 0;
    bool flag = false, ok;
    switch (p->kind) {
    case TR_PROPERTY_FLOAT: return tr_json_double(value, &p->number, r->error);
    case TR_PROPERTY_FILE: return tr_tiled_read_path(r, value, &p->text);
    case TR_PROPERTY_CLASS: return read_members(r, value, depth + 1, true, &p->members);
    case TR_PROPERTY_LIST:
        return tr_json_expect(value, TR_JSON_ARRAY, r->error) && read_members(r, value, depth + 1, false, &p->members);
    case TR_PROPERTY_STRING:
        return tr_json_string(value, &text, r->error) &&
               tr_tiled_blame(r, value, (p->text = tr_tiled_keep(r->b, text)) != NULL);
    case TR_PROPERTY_COLOR:
        return tr_json_string(value, &text, r->error) &&
               tr_tiled_blame(r, value, tr_tiled_color(r->b, text, &p->color));
    case TR_PROPERTY_BOOL:
        ok = tr_json_bool(value, &flag, r->error);
        p->number = flag;
        return ok;
    default:
        ok = tr_json_int64(value, INT32_MIN, UINT32_MAX, &whole, r->error);
        p->number = (double)whole;
        return ok;
    }
}

static tr_property *add_properties(const tr_tiled_reader *r, tr_json json, tr_properties *out) {
    size_t count = tr_json_count(json);
    if (count > TR_TILED_MAX_PROPERTIES) {
        tr_json_fail(json, r->error, "there are more than the limit of %d properties", TR_TILED_MAX_PROPERTIES);
        return NULL;
    }
    tr_property *properties = tr_tiled_alloc(r->b, count, sizeof *properties);
    if (!tr_tiled_blame(r, json, properties != NULL)) return NULL;
    for (size_t i = 0; i < count; i++) properties[i] = (tr_property){.name = "", .custom_type = "", .text = ""};
    *out = (tr_properties){properties, count};
    return properties;
}

static bool read_kind(const tr_tiled_reader *r, tr_json type, tr_json value, tr_property *p) {
    static const char *const kinds[] = {"string", "int", "float", "bool", "color", "file", "object", "class", "list"};
    int kind = (int)kind_by_look(value);
    if (tr_json_exists(type) && !tr_json_choice(type, kinds, TR_COUNT(kinds), &kind, r->error)) return false;
    p->kind = (tr_property_kind)kind;
    return true;
}

static bool read_typed(const tr_tiled_reader *r, tr_json json, int depth, bool named, tr_property *p) {
    const tr_json value = tr_json_get(json, "value");
    return tr_json_expect(json, TR_JSON_OBJECT, r->error) &&
           (!named || tr_json_expect(tr_json_get(json, "name"), TR_JSON_STRING, r->error)) &&
           read_kind(r, tr_json_optional(json, "type"), value, p) && tr_tiled_read_text(r, json, "name", &p->name) &&
           tr_tiled_read_text(r, json, "propertytype", &p->custom_type) && read_value(r, value, depth, p);
}

// `key` is missing for the item of a list.
static bool read_bare(const tr_tiled_reader *r, tr_json key, tr_json value, tr_json types, int depth, tr_property *p) {
    const char *name = "";
    return (!tr_json_exists(key) || tr_json_string(key, &name, r->error)) &&
           read_kind(r, tr_json_optional(types, name), value, p) &&
           tr_tiled_blame(r, key, (p->name = tr_tiled_keep(r->b, name)) != NULL) && read_value(r, value, depth, p);
}

// An array has a type for each value. An object, which is how JSON has a class, has bare values.
static bool read_members(const tr_tiled_reader *r, tr_json json, int depth, bool named, tr_properties *out) {
    if (depth > TR_TILED_MAX_DEPTH)
        return tr_json_fail(json, r->error, "classes nest deeper than the limit of %d", TR_TILED_MAX_DEPTH);
    const bool listed = tr_json_kind_of(json) == TR_JSON_ARRAY;
    if (!listed && tr_json_kind_of(json) != TR_JSON_OBJECT)
        return tr_json_expect(json, depth ? TR_JSON_OBJECT : TR_JSON_ARRAY, r->error);
    tr_property *members = add_properties(r, json, out);
    for (size_t i = 0; members && i < out->count; i++) {
        const tr_json value = tr_json_at(json, i);
        const bool typed = listed && (named || tr_json_exists(tr_json_get(value, "value")));
        const bool ok = typed ? read_typed(r, value, depth, named, &members[i])
                              : read_bare(r, tr_json_key(json, i), value, (tr_json){0}, depth, &members[i]);
        if (!tr_tiled_go_on(r->b, ok)) return false;
    }
    return members != NULL;
}

bool tr_tiled_read_old_properties(const tr_tiled_reader *r, tr_json values, tr_json types, tr_properties *out) {
    tr_property *all = tr_json_expect(values, TR_JSON_OBJECT, r->error) ? add_properties(r, values, out) : NULL;
    for (size_t i = 0; all && i < out->count; i++)
        if (!tr_tiled_go_on(r->b, read_bare(r, tr_json_key(values, i), tr_json_at(values, i), types, 0, &all[i])))
            return false;
    return all != NULL;
}

bool tr_tiled_read_properties(const tr_tiled_reader *r, tr_json owner, tr_properties *out) {
    tr_json json = tr_json_optional(owner, "properties");
    if (tr_json_kind_of(json) == TR_JSON_OBJECT)
        return tr_tiled_read_old_properties(r, json, tr_json_optional(owner, "propertytypes"), out);
    return !tr_json_exists(json) || read_members(r, json, 0, true, out);
}
