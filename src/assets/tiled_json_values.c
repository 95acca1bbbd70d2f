// Tiled's JSON: files, single values and custom properties.
#include "assets/tiled_json.h"

#include "assets/cache.h"
#include "base/file.h"

// ---- Files ----

static bool parse(tr_tiled_reader *r, const char *type, const char *text, size_t size) {
    if (text[strspn(text, " \t\n")] == '<') {
        return tr_error_set(r->error, r->location, 1, 1,
                            "Tiled's XML formats are not supported; in Tiled, save this %s as JSON", type);
    }
    r->document = tr_json_parse(text, size, r->location, NULL, r->error);
    tr_json root = tr_json_root(r->document);
    if (!r->document || !tr_json_expect(root, TR_JSON_OBJECT, r->error)) return false;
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
    size_t size;
    tr_error failure;
    char *text = tr_file_read_text(r->location, TR_TILED_MAX_FILE_SIZE, &size, &failure);
    if (!text && failure.line == 0 && tr_json_exists(named_by))
        return tr_json_fail(named_by, r->error, "the %s %s: %s", type, r->location, failure.message);
    if (!text) *r->error = failure;
    bool ok = text && parse(r, type, text, size);
    tr_free(text);
    return ok;
}

bool tr_tiled_blame(const tr_tiled_reader *r, tr_json value, bool ok) {
    if (ok) return true;
    tr_json_place place = tr_json_place_of(value);
    return tr_error_set(r->error, place.file, place.line, place.column, "%s", r->error->message);
}

// ---- Values ----

bool tr_tiled_read_text(const tr_tiled_reader *r, tr_json json, const char *key, const char **out) {
    tr_json value = tr_json_optional(json, key);
    const char *text = NULL;
    return tr_json_string(value, &text, r->error) &&
           (!text || tr_tiled_blame(r, value, (*out = tr_tiled_keep(r->b, text)) != NULL));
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

static bool read_members(const tr_tiled_reader *r, tr_json json, int depth, tr_properties *out);

static bool refuse_list(const tr_tiled_reader *r, tr_json value) {
    return tr_json_fail(value, r->error, "list properties, from Tiled 1.12, are not supported");
}

// The members of a class are written without their types.
static tr_property_kind kind_by_look(tr_json value) {
    int64_t whole;
    switch (tr_json_kind_of(value)) {
    case TR_JSON_BOOL: return TR_PROPERTY_BOOL;
    case TR_JSON_OBJECT: return TR_PROPERTY_CLASS;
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
    if (tr_json_kind_of(value) == TR_JSON_ARRAY) return refuse_list(r, value);

    const char *text = "";
    int64_t whole = 0;
    bool flag = false, ok;
    switch (p->kind) {
    case TR_PROPERTY_FLOAT: return tr_json_double(value, &p->number, r->error);
    case TR_PROPERTY_FILE: return tr_tiled_read_path(r, value, &p->text);
    case TR_PROPERTY_CLASS: return read_members(r, value, depth + 1, &p->members);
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

static bool read_members(const tr_tiled_reader *r, tr_json json, int depth, tr_properties *out) {
    if (depth > TR_TILED_MAX_DEPTH)
        return tr_json_fail(json, r->error, "classes nest deeper than the limit of %d", TR_TILED_MAX_DEPTH);
    tr_property *members = tr_json_expect(json, TR_JSON_OBJECT, r->error) ? add_properties(r, json, out) : NULL;
    if (!members) return false;
    for (size_t i = 0; i < out->count; i++) {
        tr_json key = tr_json_key(json, i), value = tr_json_at(json, i);
        const char *name;
        members[i].kind = kind_by_look(value);
        if (!tr_json_string(key, &name, r->error) ||
            !tr_tiled_blame(r, key, (members[i].name = tr_tiled_keep(r->b, name)) != NULL) ||
            !read_value(r, value, depth, &members[i]))
            return false;
    }
    return true;
}

static bool read_property(const tr_tiled_reader *r, tr_json json, tr_property *p) {
    static const char *const kinds[] = {"string", "int", "float", "bool", "color", "file", "object", "class", "list"};
    tr_json type = tr_json_optional(json, "type"), value = tr_json_get(json, "value");
    int kind = (int)kind_by_look(value);
    if (!tr_json_expect(json, TR_JSON_OBJECT, r->error) ||
        !tr_json_expect(tr_json_get(json, "name"), TR_JSON_STRING, r->error) ||
        !tr_json_choice(type, kinds, TR_COUNT(kinds), &kind, r->error))
        return false;
    if (kind > TR_PROPERTY_CLASS) return refuse_list(r, type);
    p->kind = (tr_property_kind)kind;
    return tr_tiled_read_text(r, json, "name", &p->name) &&
           tr_tiled_read_text(r, json, "propertytype", &p->custom_type) && read_value(r, value, 0, p);
}

bool tr_tiled_read_properties(const tr_tiled_reader *r, tr_json owner, tr_properties *out) {
    tr_json json = tr_json_optional(owner, "properties");
    if (!tr_json_exists(json)) return true;
    if (tr_json_kind_of(json) == TR_JSON_OBJECT) return read_members(r, json, 0, out); // as before Tiled 1.2
    tr_property *properties = tr_json_expect(json, TR_JSON_ARRAY, r->error) ? add_properties(r, json, out) : NULL;
    if (!properties) return false;
    for (size_t i = 0; i < out->count; i++)
        if (!read_property(r, tr_json_at(json, i), &properties[i])) return false;
    return true;
}
