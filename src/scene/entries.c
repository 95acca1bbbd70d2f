// Reads the components and singletons that a file lists.
#include "base/reserve.h"
#include "scene/loader.h"

#include "world/value.h"

#include <troupe/unstable/authoring.h>

// ---- Types ----

static const tr_type *find_type(tr_loader *l, const char *name) {
    uint64_t key = tr_name_hash(name).hash, known;
    if (!tr_map_get(&l->types, key, &known)) {
        known = (uintptr_t)tr_type_find(name);
        (void)tr_map_try_set(&l->types, key, known);
    }
    return (const tr_type *)(uintptr_t)known; // NOLINT(performance-no-int-to-ptr)
}

// The type of entry `place` in a list, or NULL if it is unknown. Objects come in runs that list the same ones.
static inline const tr_type *type_named(tr_loader *l, const char *name, size_t place, tr_struct_role role) {
    tr_spelled_type *recent = &l->recent[place % TR_COUNT(l->recent)];
    if (!recent->name || !tr_text_same(recent->name, name)) *recent = (tr_spelled_type){name, find_type(l, name)};
    return recent->type && role == TR_ROLE_COMPONENT && !recent->type->component ? NULL : recent->type;
}

bool tr_type_can_be_state(const tr_type *type) {
    return !type->presentation && !tr_record_of(type)->has_opaque;
}

static bool check_is_first(tr_loader *l, tr_json name, const tr_type *type, tr_struct_role role) {
    if (role == TR_ROLE_COMPONENT && type->multiple) return true;
    const size_t id = tr_record_of(type)->id;
    if (id >= l->owners.count && !tr_array_try_resize(&l->owners, id + 1)) return tr_loader_out_of_memory(l, name);
    const uint64_t last = l->owners.at[id];
    l->owners.at[id] = (uint64_t)l->current + 1;
    if (l->owners.at[id] != last) return true;
    if (role != TR_ROLE_COMPONENT) return tr_json_fail(name, l->error, "the singleton %s is listed twice", type->name);
    return tr_json_fail(name, l->error, "%s is listed twice, but an object can have only one", type->name);
}

bool tr_loader_begin_entry(tr_loader *l, tr_json entry, size_t place, tr_struct_role role, tr_listed *listed) {
    const tr_json first = tr_json_at(entry, 0); // where a save puts it
    const bool is_first =
        first.role_ == TR_JSON_MEMBER && tr_json_has_plain_key(first) && tr_text_same(first.key_, "type");
    const tr_json name = is_first ? first : tr_json_get(entry, "type");
    const char *text = "";
    *listed = (tr_listed){0};
    if (!tr_json_expect(entry, TR_JSON_OBJECT, l->error) || !tr_json_string(name, &text, l->error)) return false;
    const tr_type *type = type_named(l, text, place, role);
    if (!type) {
        listed->has_unknown = true;
        tr_loader_warn_of_type(l, name, role);
        return true;
    }
    if (role != TR_ROLE_COMPONENT && !tr_type_can_be_state(type))
        return tr_json_fail(name, l->error, "%s is no part of the simulation, so it cannot be a singleton", type->name);
    listed->type = type;
    listed->value = type->defaults;
    return check_is_first(l, name, type, role);
}

// ---- Values ----

static void warn_of_field(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    tr_loader *l = context;
    if (!unsaved) l->reading_into->has_unknown = true;
    if (!tr_loader_deserves_warning(l, owner->c_name, key)) return;
    tr_spelling spelling = tr_nearest_field(owner, tr_json_text(key));
    if (unsaved)
        tr_loader_warn(l, key, "\"%s.%s\" is no part of scenes, and is ignored", owner->name, unsaved->name);
    else
        tr_loader_warn(l, key, "unknown field \"%s\" of %s is kept as it is%s", spelling.word, owner->name,
                       tr_spelling_hint(&spelling));
}

static void ignore_field(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    (void)context, (void)key, (void)owner, (void)unsaved;
}

static bool recover(void *context) {
    return tr_loader_report(context);
}

static tr_obj move_mention(void *context, tr_obj mention) {
    return mention.generation ? tr_mention(mention.index + *(const uint32_t *)context) : mention;
}

// Copies a value that is about to be changed, which may be a prefab's, into the scope of this file.
static inline void take_over(tr_loader *l, const tr_listed *start, void *value) {
    const tr_record *type = tr_record_of(start->type);
    uint32_t scope = start->scope;
    tr_copy_small(value, start->value, type->type.size);
    if (!start->origin) return;
    if (type->has_lists) tr_value_adopt(l->scene->lists, start->origin->lists, type, value);
    tr_value_remap(l->scene->lists, type, value, move_mention, &scope);
}

// Gives room in which to check the entry meanwhile, or NULL.
static void *postpone(tr_loader *l, tr_postponed later) {
    const size_t size = later.start.type->size;
    void *room = tr_array_try_push(&l->postponed, later) ? tr_arena_try_alloc(&l->scratch, size) : NULL;
    return room ? memcpy(room, later.start.value, size) : NULL;
}

bool tr_loader_apply_entry(tr_loader *l, tr_json entry, tr_struct_role role, tr_listed *listed) {
    const tr_json active = tr_json_optional(entry, "active");
    if (role == TR_ROLE_COMPONENT && tr_json_exists(active)) {
        if (!tr_json_expect(active, TR_JSON_BOOL, l->error)) return false;
        const bool is_on = tr_json_first_byte(active) == 't';
        listed->activation = is_on ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER;
    }
    if (l->scratch.current) tr_arena_reset(&l->scratch);
    void *value = tr_arena_try_alloc(&l->scene->arena, listed->type->size), *room = value;
    if (value && tr_record_of(listed->type)->has_lists)
        room = postpone(l, (tr_postponed){*listed, entry, role, value});
    else if (value)
        take_over(l, listed, value);
    if (!room) return tr_loader_out_of_memory(l, entry);
    listed->value = value;
    listed->origin = l->scene;
    listed->scope = 0;
    l->reading_into = listed;
    const tr_value_reader reader = {.error = l->error,
                                    .scratch = &l->scratch,
                                    .context = l,
                                    .resolve = tr_loader_resolve,
                                    .skip = warn_of_field,
                                    .recover = recover,
                                    .asset = tr_loader_meet_asset,
                                    .list_bytes = &l->list_bytes};
    return tr_value_read(&reader, listed->type, role, entry, room);
}

void tr_loader_store_lists(tr_loader *l) {
    l->scene->list_bytes = l->list_bytes;
    for (size_t i = 0; i < l->scene->instances.count; i++)
        l->scene->list_bytes += l->scene->instances.at[i].prefab->list_bytes;
    if (l->postponed.count == 0) return;
    // A list's room is rounded up, to as much as twice its size.
    if (!tr_can_afford(tr_size_of(l->list_bytes, 2))) {
        tr_loader_needs(l, tr_loader_out_of_memory(l, l->scene->root));
        return;
    }
    l->scene->lists = tr_lists_create();
    l->reading_into = NULL;
    const tr_value_reader reader = {.world = l->scene->lists,
                                    .error = l->error,
                                    .scratch = &l->scratch,
                                    .context = l,
                                    .resolve = tr_loader_resolve,
                                    .skip = ignore_field};
    for (const tr_postponed *later = l->postponed.at; later < l->postponed.at + l->postponed.count; later++) {
        tr_arena_reset(&l->scratch);
        take_over(l, &later->start, later->value);
        // It was sound the first time, so only memory can be lacking.
        if (!tr_loader_needs(l, tr_value_read(&reader, later->start.type, later->role, later->entry, later->value)))
            return;
    }
}

// ---- Lists of entries ----

tr_listed *tr_loader_new_list(tr_loader *l, tr_json json, size_t count, tr_struct_role role) {
    if (role == TR_ROLE_COMPONENT && count > TR_SCENE_MAX_COMPONENTS) {
        tr_json_fail(json, l->error, "the object has more components than the limit of %d", TR_SCENE_MAX_COMPONENTS);
        return NULL;
    }
    tr_listed *list = tr_arena_try_alloc(&l->scene->arena, tr_size_of(count, sizeof *list));
    if (!list) tr_loader_out_of_memory(l, json);
    return list;
}

bool tr_loader_read_entries(tr_loader *l, tr_json entries, tr_struct_role role, const tr_listed **listed) {
    const size_t count = tr_json_count(entries);
    if (count == 0) return true;
    tr_listed *list = tr_loader_new_list(l, entries, count, role);
    if (!list) return tr_loader_report(l);
    *listed = list;
    for (size_t i = 0; i < count; i++) {
        const tr_json entry = tr_json_at(entries, i);
        const bool ok = tr_loader_begin_entry(l, entry, i, role, &list[i]) &&
                        (!list[i].type || tr_loader_apply_entry(l, entry, role, &list[i]));
        if (!tr_loader_passed(l, ok)) return false;
    }
    return true;
}
