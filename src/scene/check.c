// The first reading of a scene: lists its objects, and finds whatever is wrong with it.
#include "scene/loader.h"

#include "base/hash.h"
#include "reflect/record.h"
#include "world/loading.h"

// Past these, a flood of messages would hide the first ones, and finding their hints would take longer than the load.
enum { MOST_WARNINGS = 100, MOST_HINTS = 20 };

// A larger value is read again when it is built, so that a small file cannot make the check take much memory.
enum { LARGEST_KEPT_VALUE = 256 };

// ---- Messages ----

// Takes in the error that was just filled, and gives whether to go on.
TR_COLD_ static bool report(tr_loader *l) {
    if (l->error_count > 0 && !l->handler) return false; // on the way out from the first
    l->error_count++;
    tr_object_path path;
    if (l->current != TR_NO_PARENT)
        tr_error_set(&l->error, l->error.file, l->error.line, l->error.column, "%s: %s",
                     tr_outline_path(&l->outline, l->current, &path), l->error.message);
    if (l->handler) l->handler(l->handler_context, &l->error);
    return l->handler != NULL;
}

// Takes the outcome of a step, and gives whether to go on.
static inline bool passed(tr_loader *l, bool ok) {
    return ok || report(l);
}

// For an error after which nothing more can be checked.
static bool give_up(tr_loader *l) {
    report(l);
    return false;
}

static bool recover(void *context) {
    return report(context);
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
    if (!unsaved) l->listed.at[l->listed.count - 1].has_unknown = true;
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
    const tr_type *plain = tr_type_find(tr_json_text(name));
    if (plain) {
        warn(l, name,
             "unknown component type \"%s\" is kept as it is; it is a TR_STRUCT, but no file has TR_COMPONENT(%s)",
             tr_json_text(name), plain->c_name);
        return;
    }
    tr_spelling spelling = {.word = tr_json_text(name)};
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (role == TR_ROLE_COMPONENT ? type->component : type->kind == TR_KIND_STRUCT)
            tr_spelling_consider(&spelling, type->name);
    }
    warn(l, name, "unknown %s type \"%s\" is kept as it is%s", kind, spelling.word, tr_spelling_hint(&spelling));
}

static bool is_a_field_of_transforms(const char *key) {
    const tr_type *transform = tr_type_find("Transform");
    return transform && tr_field_named(transform, key, 0);
}

static bool check_keys(tr_loader *l, tr_json object, bool (*is_known)(const char *, tr_spelling *)) {
    for (size_t i = 0; i < tr_json_count(object); i++) {
        tr_json key = tr_json_key(object, i);
        const char *text = "";
        if (!tr_json_string(key, &text, &l->error)) return false;
        if (is_known(text, NULL)) continue;
        if (l->current != TR_NO_PARENT) l->sources.at[l->current].has_unknown = true;
        if (!deserves_warning(l, "<key>", key)) continue;
        tr_spelling spelling = {.word = text};
        is_known(text, &spelling);
        warn(l, key, "unknown key \"%s\" is kept as it is%s", text,
             l->current != TR_NO_PARENT && is_a_field_of_transforms(text)
                 ? "; it is a field of Transform, which goes in \"components\""
                 : tr_spelling_hint(&spelling));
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
    uint64_t key, other;
    if (find_id(l, id, &key, &other))
        return tr_json_fail(json, &l->error, "the id \"%s\" is already taken, by the object on line %d", id,
                            tr_json_place_of(tr_loader_json_of(l, other)).line);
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

static inline tr_activation activation_of(tr_json active) {
    if (tr_json_kind_of(active) != TR_JSON_BOOL) return TR_ACTIVATE_BY_DEFAULT;
    return tr_json_first_byte(active) == 't' ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER;
}

static bool check_label(tr_loader *l, tr_json json) {
    const char *text = NULL;
    tr_name name;
    if (!tr_json_string(json, &text, &l->error)) return false;
    return tr_try_intern(text, &name, &l->error) || tr_json_fail(json, &l->error, "%s", l->error.message);
}

static bool check_member(tr_loader *l, tr_object_key key, tr_json value) {
    switch (key) {
    case TR_KEY_ID: return add_id(l, value);
    case TR_KEY_NAME: return check_label(l, value);
    case TR_KEY_TAG: l->sources.at[l->current].has_tag = true; return check_label(l, value);
    case TR_KEY_ACTIVE:
        l->sources.at[l->current].is_off = activation_of(value) == TR_ACTIVATE_NEVER;
        return tr_json_expect(value, TR_JSON_BOOL, &l->error);
    default: return tr_json_expect(value, TR_JSON_ARRAY, &l->error);
    }
}

// Everything about an object but its components, which may refer to objects that come later.
static bool check_object(tr_loader *l, tr_json json) {
    if (tr_json_kind_of(json) != TR_JSON_OBJECT) return passed(l, tr_json_expect(json, TR_JSON_OBJECT, &l->error));
    l->outline.at[l->current].name = tr_json_text(tr_json_get(json, "name"));
    bool is_usual = true;
    for (size_t i = 0, count = tr_json_count(json); i < count; i++) {
        const tr_json member = tr_json_member_at(json, i);
        const tr_object_key key = tr_object_key_of(member.key_);
        is_usual &= key != TR_OBJECT_KEYS && tr_json_has_plain_key(member);
        if (key != TR_OBJECT_KEYS && !passed(l, check_member(l, key, member))) return false;
    }
    return is_usual || passed(l, check_keys(l, json, tr_is_object_key));
}

// An array, or nothing if it is absent or was found to be something else.
static inline tr_json if_array(tr_json json) {
    return tr_json_kind_of(json) == TR_JSON_ARRAY ? json : (tr_json){0};
}

// The roots or an object's children, and how many of them have been listed.
typedef struct level {
    tr_json objects;
    uint32_t parent, done;
} level;

typedef TR_ARRAY(level) level_stack;

// Lists the next object of the innermost level, and opens a level for its children.
static bool list_object(tr_loader *l, level_stack *levels) {
    level *top = &levels->at[levels->count - 1];
    const tr_outline_node node = {.parent = top->parent, .place = top->done++};
    const tr_json json = tr_json_at(top->objects, node.place), children = if_array(tr_json_get(json, "children"));
    const uint32_t index = (uint32_t)l->outline.count;
    const char *later_id = tr_json_text(tr_json_get(tr_json_at(top->objects, node.place + TR_LOOK_AHEAD), "id"));
    if (later_id) tr_map_prefetch(&l->ids, tr_name_hash(later_id).hash);
    bool fits =
        levels->count <= TR_SCENE_MAX_DEPTH ||
        tr_json_fail(json, &l->error, "the hierarchy is deeper than the limit of %d levels", TR_SCENE_MAX_DEPTH);
    if (fits)
        fits =
            (tr_array_try_push(&l->outline, node) && tr_array_try_push(&l->sources, (tr_source){.node = json.node_}) &&
             (!tr_json_exists(children) || tr_array_try_push(levels, (level){children, index, 0}))) ||
            out_of_memory(l, json);
    if (!fits) return give_up(l);
    l->current = index;
    return check_object(l, json);
}

static bool list_objects(tr_loader *l) {
    const tr_json roots = tr_json_get(l->root, "objects");
    if (tr_json_exists(tr_json_get(tr_json_at(roots, 0), "id")))
        (void)tr_map_try_reserve(&l->ids, tr_json_count(roots));
    level_stack levels = {0};
    bool go_on = tr_array_try_push(&levels, (level){roots, TR_NO_PARENT, 0}) || out_of_memory(l, roots) || give_up(l);
    while (go_on && levels.count > 0) {
        const level *top = &levels.at[levels.count - 1];
        if (top->done < tr_json_count(top->objects))
            go_on = list_object(l, &levels);
        else
            levels.count--;
    }
    tr_array_free(&levels);
    return go_on;
}

// ---- Components and singletons ----

static const tr_type *find_type(tr_loader *l, const char *name) {
    uint64_t key = tr_name_hash(name).hash, known;
    if (!tr_map_get(&l->types, key, &known)) {
        known = (uintptr_t)tr_type_find(name);
        (void)tr_map_try_set(&l->types, key, known);
    }
    return (const tr_type *)(uintptr_t)known; // NOLINT(performance-no-int-to-ptr)
}

// The type of entry `place` in a list, or NULL if it is unknown. Objects come in runs that list the same ones.
static const tr_type *type_named(tr_loader *l, const char *name, size_t place, tr_struct_role role) {
    tr_spelled_type *recent = &l->recent[place % TR_COUNT(l->recent)];
    if (!recent->name || !tr_text_same(recent->name, name)) *recent = (tr_spelled_type){name, find_type(l, name)};
    return recent->type && role == TR_ROLE_COMPONENT && !recent->type->component ? NULL : recent->type;
}

static bool holds_pointer(const tr_type *type) {
    for (size_t i = 0; i < type->field_count; i++)
        if (holds_pointer(type->fields[i].type)) return true;
    return type->kind == TR_KIND_OPAQUE || (type->item && holds_pointer(type->item));
}

static bool check_is_first(tr_loader *l, tr_json name, const tr_type *type, tr_struct_role role) {
    if (role == TR_ROLE_COMPONENT && type->multiple) return true;
    const size_t id = tr_record_of(type)->id;
    if (id >= l->owners.count && !tr_array_try_resize(&l->owners, id + 1)) return out_of_memory(l, name);
    const uint64_t last = l->owners.at[id];
    l->owners.at[id] = (uint64_t)l->current + 1;
    if (l->owners.at[id] != last) return true;
    if (role != TR_ROLE_COMPONENT) return tr_json_fail(name, &l->error, "the singleton %s is listed twice", type->name);
    return tr_json_fail(name, &l->error, "%s is listed twice, but an object can have only one", type->name);
}

// A value with no lists and no references is complete without a world, so the build need not read it again.
static bool check_value(tr_loader *l, tr_listed *listed, tr_json entry, tr_struct_role role) {
    const tr_type *type = listed->type;
    const tr_record *record = tr_record_of(type);
    const bool keep = l->keeps_values && !record->has_lists && !record->has_objs && type->size <= LARGEST_KEPT_VALUE;
    if (l->scratch.current) tr_arena_reset(&l->scratch);
    void *value = tr_arena_try_alloc(keep ? &l->values : &l->scratch, type->size);
    if (!value) return out_of_memory(l, entry);
    if (keep) listed->value = value;
    const tr_value_reader reader = {.error = &l->error,
                                    .scratch = &l->scratch,
                                    .context = l,
                                    .resolve = tr_loader_resolve,
                                    .skip = warn_of_field,
                                    .recover = recover};
    return tr_value_read(&reader, type, role, entry, memcpy(value, type->defaults, type->size));
}

static bool check_entry(tr_loader *l, tr_json entries, size_t place, tr_struct_role role) {
    const tr_json entry = tr_json_at(entries, place), name = tr_json_get(entry, "type");
    const char *text = "";
    if (!tr_json_expect(entry, TR_JSON_OBJECT, &l->error) || !tr_json_string(name, &text, &l->error)) return false;
    const tr_type *type = type_named(l, text, place, role);
    tr_listed *listed = tr_array_try_add(&l->listed, 1);
    if (!listed) return out_of_memory(l, entry);
    *listed = (tr_listed){.type = type, .has_unknown = !type};
    if (!type) {
        warn_of_type(l, name, role);
        return true;
    }
    if (role != TR_ROLE_COMPONENT && (type->presentation || holds_pointer(type)))
        return tr_json_fail(name, &l->error, "%s is no part of the simulation, so it cannot be a singleton",
                            type->name);
    if (!check_is_first(l, name, type, role)) return false;
    const tr_json active = tr_json_optional(entry, "active");
    if (role == TR_ROLE_COMPONENT && !tr_json_expect(active, TR_JSON_BOOL, &l->error)) return false;
    listed->activation = (uint8_t)activation_of(active);
    return check_value(l, listed, entry, role);
}

static bool check_entries(tr_loader *l, tr_json entries, tr_struct_role role) {
    const size_t count = tr_json_count(entries);
    if (role == TR_ROLE_COMPONENT && count > TR_SCENE_MAX_COMPONENTS)
        return passed(l, tr_json_fail(entries, &l->error, "the object has more components than the limit of %d",
                                      TR_SCENE_MAX_COMPONENTS));
    if (role == TR_ROLE_COMPONENT) l->sources.at[l->current].components = (uint16_t)count;
    for (size_t i = 0; i < count; i++)
        if (!passed(l, check_entry(l, entries, i, role))) return false;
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
        go_on =
            check_entries(l, if_array(tr_json_get(tr_loader_json_of(l, l->current), "components")), TR_ROLE_COMPONENT);
    l->current = TR_NO_PARENT;
    return go_on && check_entries(l, if_array(tr_json_get(l->root, "singletons")), TR_ROLE_TYPED) &&
           l->error_count == 0;
}

void tr_loader_free(tr_loader *loader) {
    tr_array_free(&loader->outline);
    tr_array_free(&loader->sources);
    tr_array_free(&loader->listed);
    tr_arena_free(&loader->values);
    tr_map_free(&loader->ids);
    tr_map_free(&loader->types);
    tr_array_free(&loader->owners);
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
