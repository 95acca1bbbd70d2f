// Setting a component's field from a Tiled property. The property is spelled as a scene would have it, and read as one,
// so the two have the same checks.
#include "spatial/tilemap_class.h"

#include "assets/tiled_build.h"
#include "base/file.h"
#include "reflect/floats.h"
#include "scene/value.h"

tr_name tr_property_path(const tr_world *w, const tr_property *property) {
    if (property->kind == TR_PROPERTY_FILE || !*property->text)
        return tr_assets_path(tr_world_assets(w), property->text);
    char *folder = tr_path_dirname(property->file), *path = tr_path_join(folder, property->text);
    const tr_name name = tr_assets_path(tr_world_assets(w), path);
    tr_free(path);
    tr_free(folder);
    return name;
}

// ---- Spelling ----

typedef struct speller {
    const tr_world *w;
    tr_json_writer json;
} speller;

// `type` is that of the field, or NULL if there is no such field. For an array or a list, it is that of the items.
typedef struct target {
    const tr_type *type;
    bool many;
} target;

static void spell(speller *s, target to, const tr_property *p);

static bool is_kind(target to, tr_kind kind) {
    return to.type && !to.many && to.type->kind == kind;
}

static target target_of(const tr_type *type, size_t length) {
    if (type->kind == TR_KIND_LIST && length == 0) return (target){type->item, true};
    return (target){type, length > 0 && type->kind != TR_KIND_CHAR};
}

static void spell_member(speller *s, const tr_type *owner, const char *name, const tr_property *p) {
    const tr_field *field = owner ? tr_field_named(owner, name, 0) : NULL;
    tr_json_write_key(&s->json, name);
    spell(s, field ? target_of(field->type, field->length) : (target){0}, p);
}

static void spell_color(speller *s, tr_color color) {
    const float parts[] = {color.r, color.g, color.b, color.a};
    tr_json_begin_array(&s->json, TR_JSON_INLINE);
    for (size_t i = 0; i < TR_COUNT(parts); i++) tr_json_write_float(&s->json, parts[i]);
    tr_json_end(&s->json);
}

// Tiled leaves out the members that were not set.
static void spell_vector(speller *s, const tr_type *type, tr_properties members) {
    tr_json_begin_array(&s->json, TR_JSON_INLINE);
    for (size_t i = 0; i < type->size / sizeof(float); i++) {
        const tr_property *part = tr_property_find(members, tr_float_names(type)[i]);
        if (part)
            spell(s, (target){0}, part);
        else
            tr_json_write_int(&s->json, 0);
    }
    tr_json_end(&s->json);
}

static void spell_class(speller *s, target to, tr_properties members) {
    if (is_kind(to, TR_KIND_VECTOR)) {
        spell_vector(s, to.type, members);
        return;
    }
    const tr_type *type = is_kind(to, TR_KIND_STRUCT) ? to.type : NULL;
    tr_json_begin_object(&s->json, TR_JSON_INLINE);
    if (type) tr_value_write_version(&s->json, type);
    for (size_t i = 0; i < members.count; i++) spell_member(s, type, members.at[i].name, &members.at[i]);
    tr_json_end(&s->json);
}

static void spell_list(speller *s, target to, tr_properties items) {
    tr_json_begin_array(&s->json, TR_JSON_INLINE);
    for (size_t i = 0; i < items.count; i++) spell(s, to.many ? target_of(to.type, 0) : (target){0}, &items.at[i]);
    tr_json_end(&s->json);
}

// Text stands for several values as JSON, where the outer brackets of an array may be left out: "1, 2".
static bool spell_as_json(speller *s, target to, const char *text) {
    const bool is_struct = is_kind(to, TR_KIND_STRUCT);
    if (!to.many && !is_struct && !is_kind(to, TR_KIND_VECTOR)) return false;
    char *wrapped = tr_text_format("[%s]", text);
    tr_json_document *document = tr_json_load_text(wrapped, strlen(wrapped), NULL, NULL, NULL);
    const tr_json all = tr_json_root(document), first = tr_json_at(all, 0);
    const bool whole = tr_json_count(all) == 1 && (is_struct || tr_json_kind_of(first) == TR_JSON_ARRAY);
    if (document) tr_json_write_copy(&s->json, whole ? first : all);
    tr_json_free(document);
    tr_free(wrapped);
    return document != NULL;
}

static bool is_choices(target to) {
    return to.type && to.many && to.type->kind == TR_KIND_ENUM;
}

// An enum of Tiled's that allows several values is saved as their names with commas between, or as a bit for each.
static void spell_choices(speller *s, const tr_type *type, const char *names, uint32_t bits) {
    tr_json_begin_array(&s->json, TR_JSON_INLINE);
    for (size_t size; *(names += strspn(names, ", ")); names += size)
        tr_json_write_string_bytes(&s->json, names, size = strcspn(names, ", "));
    for (size_t i = 0; bits; i++, bits >>= 1) {
        if (!(bits & 1)) continue;
        if (i < type->member_count)
            tr_json_write_string(&s->json, type->members[i].name);
        else
            tr_json_write_uint(&s->json, i); // which the reader refuses
    }
    tr_json_end(&s->json);
}

// In JSON, the members of a class have lost their types: a colour and a file are strings, and an object is an int.
static void spell_text(speller *s, target to, const tr_property *p) {
    tr_color color = {0};
    if (is_kind(to, TR_KIND_COLOR) && tr_tiled_color(&(tr_tiled_builder){0}, p->text, &color))
        spell_color(s, color);
    else if (is_kind(to, TR_KIND_ASSET))
        tr_json_write_string(&s->json, tr_name_text(tr_property_path(s->w, p)));
    else if (is_choices(to) && !strpbrk(p->text, "[\""))
        spell_choices(s, to.type, p->text, 0);
    else if (!spell_as_json(s, to, p->text))
        tr_json_write_string(&s->json, p->text);
}

static void spell_whole(speller *s, target to, int64_t number) {
    for (size_t i = 0; is_kind(to, TR_KIND_ENUM) && i < to.type->member_count; i++) {
        if (to.type->members[i].value != number) continue;
        tr_json_write_string(&s->json, to.type->members[i].name);
        return;
    }
    char id[TR_NUMBER_SIZE];
    tr_text_print_into(id, sizeof id, "%lld", (long long)number);
    if (is_choices(to))
        spell_choices(s, to.type, "", (uint32_t)number);
    else if (!is_kind(to, TR_KIND_OBJ))
        tr_json_write_int(&s->json, number);
    else if (number == 0)
        tr_json_write_null(&s->json);
    else
        tr_json_write_string(&s->json, id);
}

static void spell(speller *s, target to, const tr_property *p) {
    switch (p->kind) {
    case TR_PROPERTY_STRING:
    case TR_PROPERTY_FILE: spell_text(s, to, p); break;
    case TR_PROPERTY_INT:
    case TR_PROPERTY_OBJECT: spell_whole(s, to, (int64_t)p->number); break;
    case TR_PROPERTY_FLOAT: tr_json_write_double(&s->json, p->number); break;
    case TR_PROPERTY_BOOL: tr_json_write_bool(&s->json, p->number != 0); break;
    case TR_PROPERTY_COLOR: spell_color(s, p->color); break;
    case TR_PROPERTY_CLASS: spell_class(s, to, p->members); break;
    case TR_PROPERTY_LIST: spell_list(s, to, p->members); break;
    }
}

// ---- Reading ----

static bool resolve(void *context, tr_json id, tr_obj *obj, tr_error *error) {
    const tr_class_reader *r = context;
    const char *text = tr_json_text(id);
    uint64_t number, index;
    if (!tr_parse_uint64(text, strlen(text), &number) || !tr_map_get(&r->ids, number, &index))
        return tr_error_set(error, NULL, 0, 0, "the map has no object with the id %s", text);
    *obj = r->things[index].obj;
    return true;
}

bool tr_property_read(const tr_class_reader *r, const tr_type *type, const char *field, const tr_property *property,
                      bool real, void *value) {
    speller s = {.w = r->w, .json.text.may_fail = true};
    tr_json_begin_object(&s.json, TR_JSON_INLINE);
    tr_value_write_version(&s.json, type);
    spell_member(&s, type, field, property);
    tr_json_end(&s.json);

    tr_json_document *document = tr_json_derived(&s.json, r->error);
    tr_arena scratch = {0};
    const tr_value_reader reader = {
        .world = real ? r->w : NULL, .error = r->error, .scratch = &scratch, .context = (void *)r, .resolve = resolve};
    const bool ok = document && tr_value_read(&reader, type, TR_ROLE_FIELD, tr_json_root(document), value);
    tr_arena_free(&scratch);
    tr_json_free(document);
    return ok || tr_error_set(r->error, property->file, property->line, property->column, "%s", r->error->message);
}
