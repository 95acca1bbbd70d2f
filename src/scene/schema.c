// Describes scenes as a JSON Schema: a fixed part for objects, and a definition for each declared struct and enum.
#include <troupe/unstable/authoring.h>

#include "scene/value.h"

#include <troupe/world.h>

#include <errno.h>
#include <stdlib.h>

// clang-format off
#define REF(name) "{'$ref': '#/definitions/" name "'}"
#define LIST(of, description) "{'type': 'array', 'items': " of ", 'description': '" description "'}"
#define OBJECT_KEYS \
    "'name': {'type': 'string', 'description': 'It need not be unique'}," \
    "'tag': {'type': 'string', 'description': 'It need not be unique'}," \
    "'active': {'type': 'boolean', 'default': true}," \
    "'components': " LIST(REF("a-component"), "Those that it adds, in attach order") "," \
    "'children': " LIST(REF("an-object"), "Those that it adds, in order") "," \
    "'changes': " LIST(REF("a-change"), "Fields that differ from the prefab") "," \
    "'without': " LIST(REF("an-instance-name"), "Components of the prefab that it lacks")

// These have ' for ". No C name has a hyphen, so no type's definition can clash with theirs.
static const char HEAD[] =
    "{'$schema': 'http://json-schema.org/draft-07/schema#', 'title': 'A troupe scene or prefab',"
    " 'allowComments': true, 'allowTrailingCommas': true,"
    " 'type': 'object', 'required': ['objects'], 'additionalProperties': false, 'properties': {"
    "  '$schema': {'type': 'string'},"
    "  'troupe': " REF("a-format") ","
    "  'objects': " LIST(REF("an-object"), "The roots. A prefab has one") ","
    "  'singletons': " LIST(REF("a-singleton"), "A load replaces those that it lists") "}}";

static const char DEFINITIONS[] =
    "{'an-object': {'type': 'object', 'additionalProperties': false,"
    "  'dependencies': {'changes': ['prefab'], 'without': ['prefab'], 'overrides': ['prefab']}, 'properties': {"
    "   'id': {'type': 'string', 'description': 'Unique in the file. References use it'},"
    "   'prefab': {'type': 'string', 'minLength': 1, 'description': 'Makes it an instance of the prefab at this path'},"
    "   'overrides': " LIST(REF("an-override"), "How objects inside the instance differ from the prefab") ","
        OBJECT_KEYS "}},"
    " 'an-override': {'type': 'object', 'required': ['id'], 'additionalProperties': false, 'properties': {"
    "   'id': {'type': 'string', 'description': 'That of an object in the prefab; through a nested one, outer/inner'},"
    "   'removed': {'type': 'boolean', 'default': true},"
        OBJECT_KEYS "}},"
    " 'a-component': {'type': 'object', 'required': ['type'], 'allOf': [" REF("the-fields") "],"
    "  'properties': {'type': " REF("a-component-name") ", 'active': {'type': 'boolean'}}},"
    " 'a-change': {'type': 'object', 'required': ['type'], 'allOf': [" REF("the-fields") "],"
    "  'properties': {'type': " REF("an-instance-name") ", 'active': {'type': 'boolean'}}},"
    " 'a-singleton': {'type': 'object', 'required': ['type'], 'allOf': [" REF("the-fields") "],"
    "  'properties': {'type': " REF("a-singleton-name") "}}}";
// clang-format on

typedef struct schema {
    tr_json_writer json;
    tr_world *world;                 // for writing defaults
    TR_ARRAY(const tr_type *) types; // the structs and enums, by C name
} schema;

// ---- Writing ----

// Adds the members of an object that is spelled with ' for ".
TR_PRINTF_(2, 3) static void add(schema *s, const char *format, ...) {
    tr_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprintf(&text, format, arguments);
    va_end(arguments);
    for (char *quote = text.at; (quote = strchr(quote, '\''));) *quote = '"';
    tr_json_document *document = tr_json_load_text(text.at, text.count, NULL, NULL, NULL);
    TR_ASSERT(document, "tr_scene_print_schema: out of memory");
    const tr_json root = tr_json_root(document);
    for (size_t i = 0; i < tr_json_count(root); i++) tr_json_write_member_copy(&s->json, root, i);
    tr_json_free(document);
    tr_text_free(&text);
}

// Each opens a member, or an item if `key` is NULL.
static void open_object(schema *s, const char *key, tr_json_layout layout) {
    if (key) tr_json_write_key(&s->json, key);
    tr_json_begin_object(&s->json, layout);
}
static void open_array(schema *s, const char *key, tr_json_layout layout) {
    tr_json_write_key(&s->json, key);
    tr_json_begin_array(&s->json, layout);
}
static void end(schema *s, int levels) {
    while (levels-- > 0) tr_json_end(&s->json);
}

// Does nothing for NULL.
static void add_text(schema *s, const char *key, const char *text) {
    if (!text) return;
    tr_json_write_key(&s->json, key);
    tr_json_write_string(&s->json, text);
}

// Editors then accept a spelling, but do not offer it.
static void add_deprecation(schema *s, const char *present) {
    add(s, "{'deprecated': true, 'doNotSuggest': true, 'description': 'A former name of %s'}", present);
}

// ---- Values ----

static void add_bound(schema *s, const char *key, double bound, bool single) {
    if (fabs(bound) >= (single ? FLT_MAX : DBL_MAX)) return;
    tr_json_write_key(&s->json, key);
    if (single)
        tr_json_write_float(&s->json, (float)bound);
    else
        tr_json_write_double(&s->json, bound);
}

static void add_real(schema *s, const tr_field *field, bool single) {
    add_text(s, "type", "number");
    add_bound(s, "minimum", field->min, single);
    add_bound(s, "maximum", field->max, single);
}

static void add_whole(schema *s, const tr_type *type, const tr_field *field) {
    const tr_whole_range range = tr_whole_range_of(type, field);
    add_text(s, "type", "integer");
    tr_json_write_key(&s->json, "minimum");
    tr_json_write_int(&s->json, range.min);
    tr_json_write_key(&s->json, "maximum");
    if (type->kind == TR_KIND_INT)
        tr_json_write_int(&s->json, (int64_t)range.max);
    else
        tr_json_write_uint(&s->json, range.max);
}

static void add_parts(schema *s, const tr_field *field, size_t least, size_t most) {
    add(s, "{'minItems': %zu, 'maxItems': %zu}", least, most);
    open_object(s, "items", TR_JSON_INLINE);
    add_real(s, field, true);
    end(s, 1);
}

// For one value of `type`, which is or is in `field`.
static void add_rules(schema *s, const tr_type *type, const tr_field *field) {
    switch (type->kind) {
    case TR_KIND_BOOL: add_text(s, "type", "boolean"); break;
    case TR_KIND_CHAR: add(s, "{'type': 'string', 'maxLength': %zu}", field->length - 1); break;
    case TR_KIND_INT:
    case TR_KIND_UINT: add_whole(s, type, field); break;
    case TR_KIND_FLOAT: add_real(s, field, type->size == sizeof(float)); break;
    case TR_KIND_VECTOR:
        add_text(s, "type", "array");
        add_parts(s, field, type->size / sizeof(float), type->size / sizeof(float));
        break;
    case TR_KIND_COLOR:
        add(s, "{'type': ['array', 'string'], 'format': 'color-hex', 'pattern': '^#([0-9a-fA-F]{2}){3,4}$'}");
        add_parts(s, field, 3, 4);
        break;
    case TR_KIND_OBJ:
    case TR_KIND_ASSET: add(s, "{'type': ['string', 'null']}"); break;
    case TR_KIND_NAME:
    case TR_KIND_STRING: add_text(s, "type", "string"); break;
    case TR_KIND_LIST:
        add_text(s, "type", "array");
        open_object(s, "items", TR_JSON_INLINE);
        add_rules(s, type->item, field);
        end(s, 1);
        break;
    // In draft 7, a bare reference would hide the description and the default beside it.
    case TR_KIND_ENUM:
    case TR_KIND_STRUCT: add(s, "{'allOf': [" REF("%s") "]}", type->c_name); break;
    case TR_KIND_OPAQUE: break;
    }
}

static void add_field_rules(schema *s, const tr_field *field) {
    const bool is_array = field->length && field->type->kind != TR_KIND_CHAR;
    if (is_array) add(s, "{'type': 'array', 'maxItems': %zu}", field->length);
    if (is_array) open_object(s, "items", TR_JSON_INLINE);
    add_rules(s, field->type, field);
    end(s, is_array);
}

// ---- Structs and enums ----

// A struct's defaults, less those that no file can spell.
static tr_json_document *defaults_of(const schema *s, const tr_type *type) {
    tr_json_writer json = {0};
    const tr_value_writer writer = {.world = s->world, .json = &json};
    tr_json_begin_object(&json, TR_JSON_INLINE);
    const bool ok = tr_value_write(&writer, type, TR_ROLE_FIELD, type->defaults, (tr_json){0});
    if (ok) tr_json_end(&json);
    tr_json_document *document = ok ? tr_json_parse_written(json.text.at, json.text.count, NULL) : NULL;
    tr_json_writer_free(&json);
    return document;
}

static void add_field(schema *s, const tr_field *field, tr_json defaults) {
    open_object(s, field->name, TR_JSON_INLINE);
    add_field_rules(s, field);
    add_text(s, "description", field->doc);
    if (tr_json_exists(tr_json_get(defaults, field->name))) {
        tr_json_write_key(&s->json, "default");
        tr_json_write_copy(&s->json, tr_json_get(defaults, field->name));
    }
    end(s, 1);
    size_t length;
    for (const char *was = field->was, *former; (former = tr_next_former_name(&was, &length));) {
        char *key = tr_text_copy_bytes(former, length);
        if (strcmp(key, field->name) != 0) {
            open_object(s, key, TR_JSON_INLINE);
            add_field_rules(s, field);
            add_deprecation(s, field->name);
            end(s, 1);
        }
        tr_free(key);
    }
}

static void add_struct(schema *s, const tr_type *type) {
    add(s, "{'type': 'object', 'additionalProperties': false}");
    // Without its version, what someone types today would be migrated as if it were old.
    if (type->version > 1) add(s, "{'required': ['" TR_VERSION_KEY "']}");
    open_object(s, "properties", TR_JSON_LINES);
    add(s, "{'type': {'doNotSuggest': true}, 'active': {'doNotSuggest': true}}"); // which an entry has
    open_object(s, TR_VERSION_KEY, TR_JSON_INLINE);
    add(s, "{'const': %d, 'doNotSuggest': %s, 'description': 'troupe fmt -w upgrades an older value'}", type->version,
        type->version > 1 ? "false" : "true");
    end(s, 1);
    tr_json_document *defaults = defaults_of(s, type);
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        if (!field->unsaved && field->type->kind != TR_KIND_OPAQUE) add_field(s, field, tr_json_root(defaults));
    }
    tr_json_free(defaults);
    end(s, 1);
}

static void add_enum(schema *s, const tr_type *type) {
    open_array(s, "anyOf", TR_JSON_LINES);
    open_object(s, NULL, TR_JSON_INLINE);
    open_array(s, "enum", TR_JSON_INLINE);
    for (size_t i = 0; i < type->member_count; i++) tr_json_write_string(&s->json, type->members[i].name);
    end(s, 1);
    open_array(s, "enumDescriptions", TR_JSON_INLINE);
    for (size_t i = 0; i < type->member_count; i++)
        tr_json_write_string(&s->json, type->members[i].doc ? type->members[i].doc : "");
    end(s, 2);
    for (size_t i = 0, length; i < type->member_count; i++) {
        if (!type->members[i].was) continue;
        open_object(s, NULL, TR_JSON_INLINE);
        add_deprecation(s, type->members[i].name);
        open_array(s, "enum", TR_JSON_INLINE);
        for (const char *was = type->members[i].was, *former; (former = tr_next_former_name(&was, &length));)
            tr_json_write_string_bytes(&s->json, former, length);
        end(s, 2);
    }
    end(s, 1);
}

// ---- The names of types ----

static bool can_be_listed(const tr_type *type) {
    return type->kind == TR_KIND_STRUCT && tr_type_find(type->name) == type;
}
static bool is_a_component(const tr_type *type) {
    return can_be_listed(type) && type->component;
}
static bool can_be_a_singleton(const tr_type *type) {
    return can_be_listed(type) && !type->presentation && !tr_record_of(type)->has_opaque;
}

// Adds a spelling to the alternatives of a pattern, if files mean the type by it.
static void add_spelling(tr_text *pattern, const tr_type *type, const char *name, size_t length) {
    char *word = tr_text_copy_bytes(name, length);
    const bool means_it = tr_type_find(word) == type;
    if (means_it) tr_text_add(pattern, pattern->count ? "|" : "^(");
    for (const char *c = word; means_it && *c; c++)
        tr_text_printf(pattern, "%s%c", strchr("\\^$.|?*+()[]{}", *c) ? "\\" : "", *c);
    tr_free(word);
}

static void add_spellings(tr_text *pattern, const tr_type *type) {
    size_t length;
    add_spelling(pattern, type, type->name, strlen(type->name));
    if (strcmp(type->c_name, type->name) != 0) add_spelling(pattern, type, type->c_name, strlen(type->c_name));
    for (const char *was = type->was, *former; (former = tr_next_former_name(&was, &length));)
        add_spelling(pattern, type, former, length);
}

#define SUFFIX "(Component)?"
#define NUMBER "(#[1-9][0-9]*)?"

// Frees the alternatives.
static void add_pattern(schema *s, tr_text *pattern, const char *ending) {
    tr_text_printf(pattern, ")%s$", ending);
    add_text(s, "pattern", pattern->at);
    tr_text_free(pattern);
}

static void define_names(schema *s, const char *key, bool (*fits)(const tr_type *), const char *ending) {
    tr_text pattern = {0};
    open_object(s, key, TR_JSON_LINES);
    add_text(s, "type", "string");
    open_array(s, "anyOf", TR_JSON_LINES);
    open_object(s, NULL, TR_JSON_INLINE);
    open_array(s, "enum", TR_JSON_INLINE);
    for (size_t i = 0; i < s->types.count; i++) {
        if (!fits(s->types.at[i])) continue;
        tr_json_write_string(&s->json, s->types.at[i]->name);
        add_spellings(&pattern, s->types.at[i]);
    }
    end(s, 2);
    open_object(s, NULL, TR_JSON_INLINE);
    add_pattern(s, &pattern, ending);
    end(s, 3);
}

// Chooses an entry's fields by its "type".
static void define_fields(schema *s) {
    open_object(s, "the-fields", TR_JSON_LINES);
    open_array(s, "allOf", TR_JSON_LINES);
    for (size_t i = 0; i < s->types.count; i++) {
        const tr_type *type = s->types.at[i];
        if (!can_be_listed(type)) continue;
        tr_text pattern = {0};
        add_spellings(&pattern, type);
        char *suffixed = tr_text_format("%sComponent", type->name); // which may be another type's own name
        open_object(s, NULL, TR_JSON_INLINE);
        open_object(s, "if", TR_JSON_INLINE);
        add(s, "{'required': ['type']}");
        open_object(s, "properties", TR_JSON_INLINE);
        open_object(s, "type", TR_JSON_INLINE);
        add_text(s, "type", "string");
        add_pattern(s, &pattern, tr_type_find(suffixed) == type ? SUFFIX NUMBER : NUMBER);
        end(s, 3);
        add(s, "{'then': " REF("%s") "}", type->c_name);
        end(s, 1);
        tr_free(suffixed);
    }
    end(s, 2);
}

// ---- The whole ----

static int by_c_name(const void *left, const void *right) {
    return strcmp((*(const tr_type *const *)left)->c_name, (*(const tr_type *const *)right)->c_name);
}

static void write_schema(schema *s) {
    open_object(s, NULL, TR_JSON_LINES);
    add(s, "%s", HEAD);
    open_object(s, "definitions", TR_JSON_LINES);
    add(s, "{'a-format': {'type': 'integer', 'minimum': 1, 'maximum': %d, 'default': %d}}", TR_SCENE_VERSION,
        TR_SCENE_VERSION);
    add(s, "%s", DEFINITIONS);
    define_names(s, "a-component-name", is_a_component, SUFFIX);
    define_names(s, "an-instance-name", is_a_component, SUFFIX NUMBER);
    define_names(s, "a-singleton-name", can_be_a_singleton, SUFFIX);
    define_fields(s);
    for (size_t i = 0; i < s->types.count; i++) {
        open_object(s, s->types.at[i]->c_name, TR_JSON_LINES);
        (s->types.at[i]->kind == TR_KIND_ENUM ? add_enum : add_struct)(s, s->types.at[i]);
        end(s, 1);
    }
    end(s, 2);
}

bool tr_scene_print_schema(FILE *stream, tr_error *error) {
    TR_ASSERT(stream, "tr_scene_print_schema: the stream is NULL");
    schema s = {.world = tr_world_create(&(tr_world_options){.groups = ""})};
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (type->kind == TR_KIND_STRUCT || type->kind == TR_KIND_ENUM) tr_array_push(&s.types, type);
    }
    if (s.types.count > 1) qsort((void *)s.types.at, s.types.count, sizeof *s.types.at, by_c_name);
    write_schema(&s);
    const bool ok = (fputs(s.json.text.at, stream) >= 0 && fflush(stream) == 0) ||
                    tr_error_set(error, NULL, 0, 0, "cannot write the schema: %s", strerror(errno));
    tr_json_writer_free(&s.json);
    tr_array_free(&s.types);
    tr_world_destroy(s.world);
    return ok;
}
