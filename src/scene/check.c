// The walk over a file: lists its objects, and has their ids and components read.
#include "scene/loader.h"

#include "base/hash.h"

// How many objects early memory is fetched. In a large scene each would else cost cache misses.
enum { LOOK_AHEAD = 8 };

// What has been done, as a share of the time, once the text is parsed and once its objects are listed.
static const float PARSED = 0.5f, LISTED = 0.6f;

// ---- Objects ----

static bool read_label(tr_loader *l, tr_json json, tr_name *label) {
    const char *text = NULL;
    if (!tr_json_string(json, &text, l->error)) return false;
    return tr_try_intern(text, label, l->error) || tr_json_fail(json, l->error, "%s", l->error->message);
}

static bool check_member(tr_loader *l, tr_key key, tr_json value) {
    tr_source *source = &l->scene->sources.at[l->current];
    switch (key) {
    case TR_KEY_ID: return tr_scene_is_part(l->scene, l->current) || tr_loader_add_id(l, value);
    case TR_KEY_NAME:
        l->scene->outline.at[l->current].name = tr_json_text(value);
        return read_label(l, value, &source->name);
    case TR_KEY_TAG: return read_label(l, value, &source->tag);
    case TR_KEY_ACTIVE: source->is_off = tr_json_first_byte(value) == 'f'; // fall through
    case TR_KEY_REMOVED: return tr_json_expect(value, TR_JSON_BOOL, l->error);
    case TR_KEY_PREFAB: return true;
    default: return tr_json_expect(value, TR_JSON_ARRAY, l->error);
    }
}

// Everything about an object but its components, which may refer to objects that come later.
static bool check_members(tr_loader *l, tr_json json, tr_key_set known) {
    bool is_usual = true;
    for (size_t i = 0, count = tr_json_count(json); i < count; i++) {
        const tr_json member = tr_json_member_at(json, i);
        const tr_key key = tr_key_named(member.key_);
        is_usual &= (known & TR_KEY_BIT(key)) && tr_json_has_plain_key(member);
        if ((known & TR_KEY_BIT(key)) && !tr_loader_passed(l, check_member(l, key, member))) return false;
    }
    return is_usual || tr_loader_passed(l, tr_loader_check_keys(l, json, known));
}

// The roots, an object's children or an instance's overrides, and how many of them have been listed.
typedef struct level {
    tr_json items;
    uint32_t owner, done;
    uint32_t depth;
    bool has_overrides;
} level;

typedef TR_ARRAY(level) level_stack;

static inline bool open_level(tr_loader *l, level_stack *levels, level opened) {
    return tr_json_kind_of(opened.items) != TR_JSON_ARRAY ||
           tr_loader_needs(l, tr_array_try_push(levels, opened) || tr_loader_out_of_memory(l, opened.items));
}

static bool add_object(tr_loader *l, tr_json json, level within) {
    tr_scene *scene = l->scene;
    if (within.depth > TR_SCENE_MAX_DEPTH)
        return tr_json_fail(json, l->error, "the hierarchy is deeper than the limit of %d levels", TR_SCENE_MAX_DEPTH);
    tr_source *source = tr_array_try_add(&scene->sources, 1);
    tr_outline_node *node = source ? tr_array_try_add(&scene->outline, 1) : NULL;
    if (!node) return tr_loader_out_of_memory(l, json);
    *source = (tr_source){.node = json.node_, .instance = TR_NO_INSTANCE, .is_written = true};
    *node = (tr_outline_node){
        .name = tr_json_text(tr_json_get(json, "name")), .parent = within.owner, .place = within.done};
    l->current = (uint32_t)scene->outline.count - 1;
    return true;
}

// First an object's text and members are fetched, and some objects later the place of its id.
static inline void look_ahead(const tr_scene *scene, level within) {
    const tr_json far = tr_json_at(within.items, within.done + 2 * LOOK_AHEAD);
    if (far.role_ != TR_JSON_ITEM) return;
    const tr_json_node node = tr_json_node_of(far);
    tr_prefetch(far.document_->text, node.offset);
    tr_prefetch(far.document_->text, node.offset + TR_CACHE_LINE);
    tr_prefetch(far.document_->nodes.at, node.payload * sizeof node);
    tr_prefetch(far.document_->nodes.at, (node.payload + 4) * sizeof node);
    const char *id = tr_json_text(tr_json_at(tr_json_at(within.items, within.done + LOOK_AHEAD), 0));
    if (id) tr_map_prefetch(&scene->ids, tr_hash_bytes(id, strlen(id)));
}

static bool list_object(tr_loader *l, level_stack *levels, level within) {
    const tr_json json = tr_json_at(within.items, within.done), prefab = tr_json_get(json, "prefab");
    look_ahead(l->scene, within);
    if (!tr_loader_needs(l, add_object(l, json, within))) return false;
    if (tr_json_kind_of(json) != TR_JSON_OBJECT) {
        l->lacks_ids = true;
        return tr_loader_passed(l, tr_json_expect(json, TR_JSON_OBJECT, l->error));
    }
    const bool is_instance = tr_json_exists(prefab);
    if (is_instance && !tr_loader_place(l, prefab)) return false;
    if (!check_members(l, json, is_instance ? TR_KEYS_OF_INSTANCES : TR_KEYS_OF_OBJECTS)) return false;
    l->lacks_ids |= !l->scene->outline.at[l->current].id;
    if (!open_level(l, levels, (level){tr_json_get(json, "children"), l->current, 0, within.depth + 1, false}))
        return false;
    if (!is_instance) return true;
    const tr_json overrides = tr_if_array(tr_json_get(json, "overrides"));
    tr_loader_remove_parts(l, overrides);
    return open_level(l, levels, (level){overrides, l->current, 0, within.depth, true});
}

// Children that were added to a part which is gone go to the instance's root, since references may lead to them.
static bool list_override(tr_loader *l, level_stack *levels, level within) {
    const tr_json json = tr_json_at(within.items, within.done), children = tr_json_get(json, "children");
    uint32_t part;
    l->current = within.owner;
    if (!tr_loader_find_part(l, json, &part)) return false;
    if (part != TR_NO_PARENT) {
        l->current = part;
        if (!check_members(l, json, TR_KEYS_OF_OVERRIDES)) return false;
    }
    const bool is_there = part != TR_NO_PARENT && !l->scene->sources.at[part].is_removed;
    if (!is_there && tr_json_count(children) > 0 && !l->has_failed &&
        tr_loader_deserves_warning(l, "<children>", tr_json_get(json, "id")))
        tr_loader_warn(l, children, "\"%s\" is gone, so the children that were added to it go to the instance itself",
                       tr_json_text(tr_json_get(json, "id")));
    return open_level(l, levels, (level){children, is_there ? part : within.owner, 0, within.depth + 1, false});
}

static void reserve(tr_scene *scene, size_t count) {
    if (!tr_map_try_reserve(&scene->ids, count) || !tr_array_try_reserve(&scene->outline, count) ||
        !tr_array_try_reserve(&scene->sources, count))
        return;
    tr_will_fill(scene->outline.at, count * sizeof *scene->outline.at);
    tr_will_fill(scene->sources.at, count * sizeof *scene->sources.at);
}

static bool list_objects(tr_loader *l) {
    tr_scene *scene = l->scene;
    const tr_json roots = tr_json_get(scene->root, "objects");
    scene->root_count = tr_json_count(roots);
    if (tr_json_kind_of(tr_json_at(roots, 0)) == TR_JSON_OBJECT) reserve(scene, scene->root_count);
    level_stack levels = {0};
    bool go_on = open_level(l, &levels, (level){roots, TR_NO_PARENT, 0, 1, false});
    while (go_on && levels.count > 0) {
        const level top = levels.at[levels.count - 1];
        levels.at[levels.count - 1].done++;
        if (top.done == tr_json_count(top.items))
            levels.count--;
        else if (top.owner == TR_NO_PARENT && !tr_loader_progress(l, top.done, scene->root_count, PARSED, LISTED))
            go_on = false;
        else
            go_on = top.has_overrides ? list_override(l, &levels, top) : list_object(l, &levels, top);
    }
    tr_array_free(&levels);
    l->current = TR_NO_PARENT;
    return go_on && (!l->lacks_ids || tr_loader_needs(l, tr_loader_derive_ids(l)));
}

// ---- Components ----

bool tr_loader_keep_note(tr_loader *l, tr_note_kind kind, tr_text *text) {
    char *bytes = text->failed ? NULL : tr_arena_try_alloc(&l->scene->arena, text->count);
    const bool ok = bytes && tr_array_try_push(&l->scene->notes, (tr_ready_note){memcpy(bytes, text->at, text->count),
                                                                                 text->count, l->current, kind});
    tr_text_free(text);
    return ok || tr_loader_out_of_memory(l, tr_scene_json_of(l->scene, l->current));
}

// An object's text follows its start, and its values' nodes come before its own.
static inline void fetch_whole(const tr_scene *scene, size_t object) {
    const tr_json json = tr_scene_json_of(scene, object);
    const tr_json_node node = tr_json_node_of(json);
    for (size_t line = 0; line < 6; line++) {
        tr_prefetch(json.document_->text, node.offset + line * TR_CACHE_LINE);
        tr_prefetch(json.document_->nodes.at, node.payload * sizeof node - line * TR_CACHE_LINE);
    }
}

static bool read_components(tr_loader *l) {
    if (l->current + LOOK_AHEAD < l->scene->outline.count) fetch_whole(l->scene, l->current + LOOK_AHEAD);
    tr_source *source = &l->scene->sources.at[l->current];
    if (!source->is_written || source->is_removed) return true;
    const tr_json json = tr_scene_json_of(l->scene, l->current);
    if (source->instance != TR_NO_INSTANCE) return tr_loader_override(l, json);
    const tr_json entries = tr_if_array(tr_json_get(json, "components"));
    if (!tr_loader_read_entries(l, entries, TR_ROLE_COMPONENT, &source->listed)) return false;
    source->count = source->listed ? (uint16_t)tr_json_count(entries) : 0;
    for (size_t i = 0; i < source->count; i++) source->has_unknown |= source->listed[i].has_unknown;
    if (!source->has_unknown || l->is_prefab || l->has_failed) return true;
    tr_text note = tr_unknown_note(json, TR_KEYS_OF_OBJECTS, source->listed);
    return tr_loader_passed(l, tr_loader_keep_note(l, TR_NOTE_UNKNOWN, &note));
}

// ---- The file ----

static bool check_format(tr_loader *l) {
    if (tr_json_kind_of(l->scene->root) != TR_JSON_OBJECT)
        return tr_json_fail(l->scene->root, l->error, "this is not a scene, which looks like {\"objects\": [...]}");
    tr_json stated = tr_json_optional(l->scene->root, "troupe");
    uint64_t version = TR_SCENE_VERSION;
    if (!tr_json_uint64(stated, UINT64_MAX, &version, NULL) || version == 0)
        return tr_json_mismatch(stated, l->error, "the format's version, such as %d", TR_SCENE_VERSION);
    if (version > TR_SCENE_VERSION)
        return tr_json_fail(stated, l->error,
                            "this scene needs a newer troupe: its format is version %llu, and this one reads up to %d",
                            (unsigned long long)version, TR_SCENE_VERSION);
    return tr_json_expect(tr_json_get(l->scene->root, "objects"), TR_JSON_ARRAY, l->error);
}

bool tr_loader_check(tr_loader *l) {
    tr_scene *scene = l->scene;
    l->current = TR_NO_PARENT;
    if (!tr_loader_needs(l, check_format(l))) return false;
    const tr_json singletons = tr_json_optional(scene->root, "singletons");
    bool go_on = tr_loader_passed(l, tr_json_expect(singletons, TR_JSON_ARRAY, l->error)) &&
                 tr_loader_passed(l, tr_loader_check_keys(l, scene->root, TR_KEYS_OF_SCENES)) && list_objects(l);
    for (l->current = 0; go_on && l->current < scene->outline.count; l->current++)
        go_on = tr_loader_progress(l, l->current, scene->outline.count, LISTED, 1) && read_components(l);
    l->current = TR_NO_PARENT;
    scene->singleton_count = tr_json_count(singletons);
    if (!go_on || !tr_loader_read_entries(l, tr_if_array(singletons), TR_ROLE_TYPED, &scene->singletons)) return false;
    if (!l->has_failed) tr_loader_store_lists(l);
    if (!l->has_failed && l->has_slashed_id && !l->is_prefab) tr_loader_needs(l, tr_loader_uncover_parts(l));
    return !l->has_failed;
}
