// The first reading of a scene: lists its objects, and finds whatever is wrong with it.
#include "scene/loader.h"

#include "base/hash.h"
#include "reflect/json_document.h"
#include "scene/kept.h"

// Past these, a flood of messages would hide the first ones, and finding their hints would take longer than the load.
enum { MOST_WARNINGS = 100, MOST_HINTS = 20 };

// ---- Messages ----

// Takes the outcome of a step, and gives whether to go on.
static bool passed(tr_loader *l, bool ok) {
    if (ok) return true;
    if (l->error_count > 0 && !l->handler) return false; // on the way out from the first
    l->error_count++;
    tr_object_path path;
    if (l->current != TR_NO_PARENT)
        tr_error_set(&l->error, l->error.file, l->error.line, l->error.column, "%s: %s",
                     tr_outline_path(&l->outline, l->current, &path), l->error.message);
    if (l->handler) l->handler(l->handler_context, &l->error);
    return l->handler != NULL;
}

// For an error after which nothing more can be checked.
static bool give_up(tr_loader *l) {
    passed(l, false);
    return false;
}

static bool recover(void *context) {
    return passed(context, false);
}

static bool out_of_memory(tr_loader *l, tr_json json) {
    return tr_json_fail(json, &l->error, "out of memory while reading the file");
}

// Each unknown thing gets one warning, however often the file has it.
static bool deserves_warning(tr_loader *l, const char *owner, tr_json name) {
    uint64_t hash = tr_mix64(tr_name_hash(owner).hash) ^ tr_name_hash(tr_json_text(name)).hash;
    if (l->warned.count > MOST_WARNINGS || tr_map_get(&l->warned, hash, NULL)) return false;
    (void)tr_map_try_set(&l->warned, hash, 0);
    if (l->warned.count > MOST_WARNINGS) tr_json_warn(name, "more is unknown from here on, and is kept as it is");
    return l->warned.count <= MOST_WARNINGS;
}

TR_PRINTF_(3, 4) static void warn(tr_loader *l, tr_json json, const char *format, ...) {
    char cause[sizeof l->error.message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tr_object_path path;
    if (l->current == TR_NO_PARENT)
        tr_json_warn(json, "%s", cause);
    else
        tr_json_warn(json, "%s: %s", tr_outline_path(&l->outline, l->current, &path), cause);
}

static void warn_of_field(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    tr_loader *l = context;
    if (!deserves_warning(l, owner->c_name, key)) return;
    tr_spelling spelling = tr_nearest_field(owner, tr_json_text(key));
    if (unsaved)
        warn(l, key, "\"%s.%s\" is no part of scenes, and is ignored", owner->name, unsaved->name);
    else
        warn(l, key, "unknown field \"%s\" of %s is kept as it is%s", spelling.word, owner->name,
             tr_spelling_hint(&spelling));
}

static void warn_of_type(tr_loader *l, tr_json name, tr_struct_role role) {
    const char *kind = role == TR_ROLE_COMPONENT ? "component" : "singleton";
    if (!deserves_warning(l, role == TR_ROLE_COMPONENT ? "<component>" : "<singleton>", name)) return;
    tr_spelling spelling = {.word = tr_json_text(name)};
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (role == TR_ROLE_COMPONENT ? type->component : type->kind == TR_KIND_STRUCT)
            tr_spelling_consider(&spelling, type->name);
    }
    warn(l, name, "unknown %s type \"%s\" is kept as it is%s", kind, spelling.word, tr_spelling_hint(&spelling));
}

static bool check_keys(tr_loader *l, tr_json object, bool (*is_known)(const char *, tr_spelling *)) {
    for (size_t i = 0; i < tr_json_count(object); i++) {
        tr_json key = tr_json_key(object, i);
        const char *text = "";
        if (!tr_json_string(key, &text, &l->error)) return false;
        if (is_known(text, NULL) || !deserves_warning(l, "<key>", key)) continue;
        tr_spelling spelling = {.word = text};
        is_known(text, &spelling);
        warn(l, key, "unknown key \"%s\" is kept as it is%s", text, tr_spelling_hint(&spelling));
    }
    return true;
}

// ---- Objects and their ids ----

// Gives whether some object has the id. Either way `key` is where it belongs in the map.
static bool find_id(const tr_loader *l, const char *id, uint64_t *key, uint64_t *index) {
    for (*key = tr_name_hash(id).hash; tr_map_get(&l->ids, *key, index); ++*key)
        if (strcmp(l->outline.at[*index].id, id) == 0) return true;
    return false;
}

static bool add_id(tr_loader *l, tr_json json) {
    if (!tr_json_string(json, &l->outline.at[l->current].id, &l->error)) return false;
    const char *id = l->outline.at[l->current].id;
    if (!id) return true;
    uint64_t key, other;
    if (find_id(l, id, &key, &other))
        return tr_json_fail(json, &l->error, "the id \"%s\" is already taken, by the object on line %d", id,
                            tr_json_place_of(l->outline.at[other].json).line);
    return tr_map_try_set(&l->ids, key, l->current) || out_of_memory(l, json);
}

bool tr_loader_resolve(void *context, tr_json id, tr_obj *obj, tr_error *error) {
    const tr_loader *l = context;
    const char *text = "";
    uint64_t key, index;
    if (!tr_json_string(id, &text, error)) return false;
    if (find_id(l, text, &key, &index)) {
        *obj = l->outline.at[index].obj;
        return true;
    }
    tr_spelling spelling = {.word = text};
    bool is_a_name = false;
    for (size_t i = 0; error && l->error_count < MOST_HINTS && i < l->outline.count; i++) {
        tr_spelling_consider(&spelling, l->outline.at[i].id);
        is_a_name |= l->outline.at[i].name && strcmp(l->outline.at[i].name, text) == 0;
    }
    return tr_json_fail(id, error, "no object in this file has the id \"%s\"%s", text,
                        is_a_name && !spelling.nearest ? "; one has that name, but a reference needs its \"id\""
                                                       : tr_spelling_hint(&spelling));
}

static bool check_label(tr_loader *l, tr_json json) {
    const char *text = NULL;
    tr_name name;
    if (!tr_json_string(json, &text, &l->error)) return false;
    return tr_try_intern(text, &name, &l->error) || tr_json_fail(json, &l->error, "%s", l->error.message);
}

// Everything about an object but its components, which may refer to objects that come later.
static bool check_object(tr_loader *l, tr_json json) {
    if (tr_json_kind_of(json) != TR_JSON_OBJECT) return passed(l, tr_json_expect(json, TR_JSON_OBJECT, &l->error));
    return passed(l, add_id(l, tr_json_optional(json, "id"))) &&
           passed(l, check_label(l, tr_json_optional(json, "name"))) &&
           passed(l, check_label(l, tr_json_optional(json, "tag"))) &&
           passed(l, tr_json_expect(tr_json_optional(json, "active"), TR_JSON_BOOL, &l->error)) &&
           passed(l, tr_json_expect(tr_json_optional(json, "components"), TR_JSON_ARRAY, &l->error)) &&
           passed(l, tr_json_expect(tr_json_optional(json, "children"), TR_JSON_ARRAY, &l->error)) &&
           passed(l, check_keys(l, json, tr_is_object_key));
}

// The items of an object's array, or nothing if it is absent or was found to be something else.
static tr_json array_in(tr_json object, const char *key) {
    tr_json array = tr_json_get(object, key);
    return tr_json_kind_of(array) == TR_JSON_ARRAY ? array : (tr_json){0};
}

// Goes down to each object's children, and when they run out, back up through the outline.
static bool list_objects(tr_loader *l) {
    const tr_json roots = array_in(l->root, "objects");
    uint32_t parent = TR_NO_PARENT, place = 0, depth = 0;
    for (;;) {
        tr_json json = tr_json_at(parent == TR_NO_PARENT ? roots : l->outline.at[parent].children, place);
        if (!tr_json_exists(json)) {
            if (parent == TR_NO_PARENT) return true;
            place = l->outline.at[parent].place + 1;
            parent = l->outline.at[parent].parent;
            depth--;
            continue;
        }
        tr_outline_node node = {.json = json, .children = array_in(json, "children"), .parent = parent, .place = place};
        node.name = tr_json_text(tr_json_get(json, "name"));
        bool fits = ++depth <= TR_SCENE_MAX_DEPTH
                        ? tr_array_try_push(&l->outline, node) || out_of_memory(l, json)
                        : tr_json_fail(json, &l->error, "the hierarchy is deeper than the limit of %d levels",
                                       TR_SCENE_MAX_DEPTH);
        if (!fits) return give_up(l);
        l->current = parent = (uint32_t)l->outline.count - 1;
        place = 0;
        if (!check_object(l, json)) return false;
    }
}

// ---- Components and singletons ----

const tr_type *tr_loader_type_of(tr_loader *loader, tr_json entry, tr_struct_role role) {
    const char *name = tr_json_text(tr_json_get(entry, "type"));
    uint64_t key = tr_name_hash(name).hash, known;
    if (!tr_map_get(&loader->types, key, &known)) {
        known = (uintptr_t)tr_type_find(name);
        (void)tr_map_try_set(&loader->types, key, known);
    }
    const tr_type *type = (const tr_type *)(uintptr_t)known; // NOLINT(performance-no-int-to-ptr)
    return type && role == TR_ROLE_COMPONENT && !type->component ? NULL : type;
}

static bool holds_pointer(const tr_type *type) {
    for (size_t i = 0; i < type->field_count; i++)
        if (holds_pointer(type->fields[i].type)) return true;
    return type->kind == TR_KIND_OPAQUE || (type->item && holds_pointer(type->item));
}

static bool check_is_first(tr_loader *l, tr_json name, const tr_type *type, tr_struct_role role) {
    uint64_t owner;
    if (role == TR_ROLE_COMPONENT && type->multiple) return true;
    if (!tr_map_get(&l->owners, (uintptr_t)type, &owner) || owner != l->current)
        return tr_map_try_set(&l->owners, (uintptr_t)type, l->current) || out_of_memory(l, name);
    if (role != TR_ROLE_COMPONENT) return tr_json_fail(name, &l->error, "the singleton %s is listed twice", type->name);
    return tr_json_fail(name, &l->error, "%s is listed twice, but an object can have only one", type->name);
}

static bool check_entry(tr_loader *l, tr_json entry, tr_struct_role role) {
    tr_json name = tr_json_get(entry, "type");
    const char *text = "";
    if (!tr_json_expect(entry, TR_JSON_OBJECT, &l->error) || !tr_json_string(name, &text, &l->error)) return false;
    const tr_type *type = tr_loader_type_of(l, entry, role);
    if (!type) {
        warn_of_type(l, name, role);
        return true;
    }
    if (role != TR_ROLE_COMPONENT && (type->presentation || holds_pointer(type)))
        return tr_json_fail(name, &l->error, "%s is no part of the simulation, so it cannot be a singleton",
                            type->name);
    if (!check_is_first(l, name, type, role)) return false;
    if (role == TR_ROLE_COMPONENT && !tr_json_expect(tr_json_optional(entry, "active"), TR_JSON_BOOL, &l->error))
        return false;
    tr_arena_reset(&l->scratch);
    void *value = tr_arena_try_alloc(&l->scratch, type->size);
    if (!value) return out_of_memory(l, entry);
    const tr_value_reader reader = {.error = &l->error,
                                    .scratch = &l->scratch,
                                    .context = l,
                                    .resolve = tr_loader_resolve,
                                    .skip = warn_of_field,
                                    .recover = recover};
    return tr_value_read(&reader, type, role, entry, memcpy(value, type->defaults, type->size));
}

static bool check_entries(tr_loader *l, tr_json entries, tr_struct_role role) {
    if (role == TR_ROLE_COMPONENT && tr_json_count(entries) > TR_SCENE_MAX_COMPONENTS)
        return passed(l, tr_json_fail(entries, &l->error, "the object has more components than the limit of %d",
                                      TR_SCENE_MAX_COMPONENTS));
    for (size_t i = 0; i < tr_json_count(entries); i++)
        if (!passed(l, check_entry(l, tr_json_at(entries, i), role))) return false;
    return true;
}

// ---- The file ----

static bool check_format(tr_loader *l) {
    if (tr_json_kind_of(l->root) != TR_JSON_OBJECT)
        return tr_json_fail(l->root, &l->error, "this is not a scene, which looks like {\"objects\": [...]}");
    tr_json stated = tr_json_optional(l->root, "troupe");
    uint64_t version = TR_SCENE_VERSION;
    if (!tr_json_uint64(stated, UINT64_MAX, &version, NULL) || version == 0)
        return tr_json_mismatch(stated, &l->error, "the format's version, such as %d", TR_SCENE_VERSION);
    if (version > TR_SCENE_VERSION)
        return tr_json_fail(stated, &l->error,
                            "this scene needs a newer troupe: its format is version %llu, and this one reads up to %d",
                            (unsigned long long)version, TR_SCENE_VERSION);
    return tr_json_expect(tr_json_get(l->root, "objects"), TR_JSON_ARRAY, &l->error);
}

bool tr_loader_check(tr_loader *l) {
    l->current = TR_NO_PARENT;
    if (!check_format(l)) return give_up(l);
    bool go_on = passed(l, tr_json_expect(tr_json_optional(l->root, "singletons"), TR_JSON_ARRAY, &l->error)) &&
                 passed(l, check_keys(l, l->root, tr_is_scene_key)) && list_objects(l);
    for (l->current = 0; go_on && l->current < l->outline.count; l->current++)
        go_on = check_entries(l, array_in(l->outline.at[l->current].json, "components"), TR_ROLE_COMPONENT);
    l->current = TR_NO_PARENT;
    return go_on && check_entries(l, array_in(l->root, "singletons"), TR_ROLE_TYPED) && l->error_count == 0;
}

void tr_loader_free(tr_loader *loader) {
    tr_array_free(&loader->outline);
    tr_map_free(&loader->ids);
    tr_map_free(&loader->types);
    tr_map_free(&loader->owners);
    tr_map_free(&loader->warned);
    tr_arena_free(&loader->scratch);
}

static void ignore_error(void *context, const tr_error *error) {
    (void)context, (void)error;
}

size_t tr_scene_check(const char *path, tr_error_handler *handler, void *context) {
    TR_ASSERT(path, "tr_scene_check: the path is NULL");
    tr_loader loader = {.handler = handler ? handler : ignore_error, .handler_context = context};
    tr_json_document *document = tr_json_load(path, NULL, &loader.error);
    if (!document) {
        loader.handler(context, &loader.error);
        return 1;
    }
    loader.root = tr_json_root(document);
    tr_loader_check(&loader);
    tr_loader_free(&loader);
    tr_json_free(document);
    return loader.error_count;
}
