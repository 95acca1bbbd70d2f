// Writes a world as a scene. An object's id, name, tag and flag share a line, and so do a component's fields: so an
// edit changes one line, even one that makes a key come or go.
#include "scene/save.h"

#include "base/file.h"
#include "scene/saver.h"

#include <troupe/object.h>
#include <troupe/unstable/draft.h>

static const char *id_of(void *context, tr_obj obj, const char *loaded) {
    if (loaded && obj.index == 0 && tr_save_order_lacks_part(context, loaded)) return loaded;
    return tr_save_order_id(context, obj);
}

static void write_unknown_keys(tr_saver *s, const tr_kept *kept) {
    for (size_t i = 0; i < tr_json_count(kept->keys); i++) tr_json_write_member_copy(&s->json, kept->keys, i);
}

// ---- One object ----

// A label is written if it is not what a load would start it as, or if it was an override already.
static inline bool write_label(tr_saver *s, const char *key, const char *text, tr_name start, tr_json loaded) {
    if (tr_text_same(text, start.hash ? tr_name_text(start) : "") && !tr_json_exists(tr_json_get(loaded, key)))
        return true;
    const size_t size = strlen(text);
    if (tr_utf8_valid_length(text, size) != size)
        return tr_error_set(&s->error, NULL, 0, 0, "its %s is not UTF-8", key);
    tr_json_stay_on_line(&s->json);
    tr_json_write_key(&s->json, key);
    tr_json_write_string_bytes(&s->json, text, size);
    return true;
}

static inline bool write_labels(tr_saver *s, const tr_outline_node *node, const tr_source *start, tr_json loaded) {
    if (!write_label(s, "name", node->name, start->name, loaded) ||
        !write_label(s, "tag", tr_tag_of(s->w, node->obj), start->tag, loaded))
        return false;
    const bool is_active = tr_is_active_self(s->w, node->obj);
    if (is_active == start->is_off || tr_json_exists(tr_json_get(loaded, "active"))) {
        tr_json_stay_on_line(&s->json);
        tr_json_write_key(&s->json, "active");
        tr_json_write_bool(&s->json, is_active);
    }
    return true;
}

static void begin_object(tr_saver *s, const char *id) {
    tr_json_begin_with(&s->json, TR_JSON_LINES, "id", id);
}

// All of an open object but its id, its overrides and its children.
static bool write_members(tr_saver *s, uint32_t index, tr_json loaded) {
    static const tr_source blank;
    const tr_outline_node *node = &s->order.outline.at[index];
    const tr_standing standing = s->order.standings.at[index];
    const tr_scene *prefab =
        standing.instance == TR_NO_INSTANCE ? NULL : s->order.instances.at[standing.instance].prefab;
    const tr_source *start = prefab ? &prefab->sources.at[standing.part] : &blank;
    if (prefab && standing.part == 0) {
        tr_json_stay_on_line(&s->json);
        tr_json_write_key(&s->json, "prefab");
        tr_json_write_string(&s->json, tr_name_text(prefab->path.path));
    }
    tr_kept kept;
    if (!write_labels(s, node, start, loaded) || !tr_kept_read(s->w, node->obj, &kept, &s->error)) return false;
    write_unknown_keys(s, &kept);
    tr_saver_list_components(s, node->obj);
    const bool ok = (!prefab || tr_saver_write_changes(s, standing, loaded)) &&
                    tr_saver_write_components(s, kept.entries, start->count);
    if (kept.document) tr_json_free(kept.document);
    return ok;
}

// An override as it was loaded, in the layout of one that is made.
static void copy_override(tr_saver *s, tr_json loaded) {
    tr_json_begin_object(&s->json, TR_JSON_LINES);
    for (size_t i = 0; i < tr_json_count(loaded); i++) {
        const tr_json member = tr_json_at(loaded, i);
        if (i > 0 && tr_json_kind_of(member) < TR_JSON_ARRAY &&
            tr_json_kind_of(tr_json_at(loaded, i - 1)) < TR_JSON_ARRAY)
            tr_json_stay_on_line(&s->json);
        bool has_entries = tr_json_kind_of(member) == TR_JSON_ARRAY && tr_json_count(member) > 0;
        for (size_t j = 0; j < tr_json_count(member); j++)
            has_entries &= tr_json_kind_of(tr_json_at(member, j)) == TR_JSON_OBJECT;
        if (!has_entries) {
            tr_json_write_member_copy(&s->json, loaded, i);
            continue;
        }
        const tr_json_bookmark before = tr_saver_begin_list(s, member.key_, TR_JSON_LINES);
        for (size_t j = 0; j < tr_json_count(member); j++) tr_saver_copy_entry(s, tr_json_at(member, j));
        tr_saver_end_list(s, before);
    }
    tr_json_end(&s->json);
}

// ---- The walk ----

// What an instance's file said of a part.
typedef struct loaded_part {
    tr_json override;
    bool is_removed; // or under one that is. Set as the walk reaches it
} loaded_part;

// A list that is open: the roots, an object's own children, or an instance's overrides.
typedef struct level {
    uint32_t next, end; // in the outline, or for overrides in the prefab's
    uint32_t depth;
    uint32_t instance; // whose overrides these are, or TR_NO_INSTANCE
    // Only for overrides.
    tr_json_bookmark before;
    tr_json_document *document; // of the instance as it was loaded, or NULL
    loaded_part *loaded;        // for each part. NULL if none has an override
} level;

typedef TR_ARRAY(level) level_stack;

static bool blame(tr_saver *s, uint32_t index) {
    tr_object_path path;
    return tr_error_set(&s->error, NULL, 0, 0, "%s: %s", tr_outline_path(&s->order.outline, index, &path),
                        s->error.message);
}

// Closes an object, or leaves it open for the children that are no parts.
static void end_object(tr_saver *s, level_stack *levels, uint32_t index, uint32_t depth) {
    const uint32_t end = s->order.standings.at[index].end;
    uint32_t child = index + 1;
    while (child < end && tr_is_saved_as_part(&s->order, child)) child = s->order.standings.at[child].end;
    if (child == end) {
        tr_json_end(&s->json);
        return;
    }
    tr_json_write_key(&s->json, "children");
    tr_json_begin_array(&s->json, TR_JSON_LINES);
    tr_array_push(levels, (level){.next = child, .end = end, .depth = depth + 1, .instance = TR_NO_INSTANCE});
}

static bool begin_instance(tr_saver *s, level_stack *levels, uint32_t index, uint32_t depth) {
    const uint32_t instance = s->order.standings.at[index].instance;
    const tr_scene *prefab = s->order.instances.at[instance].prefab;
    const tr_lineage lineage = tr_lineage_of(s->w, s->order.outline.at[index].obj);
    tr_array_push(levels,
                  (level){.next = 1, .end = (uint32_t)prefab->outline.count, .depth = depth, .instance = instance});
    level *opened = &levels->at[levels->count - 1];
    if (lineage.json_size > 0 &&
        !(opened->document = tr_json_parse_written(lineage.json, lineage.json_size, &s->error)))
        return false;
    const tr_json loaded = tr_json_root(opened->document), overrides = tr_json_get(loaded, "overrides");
    if (tr_json_count(overrides) > 0) opened->loaded = tr_alloc_zero(prefab->outline.count * sizeof *opened->loaded);
    for (size_t i = 0; i < tr_json_count(overrides); i++)
        opened->loaded[tr_part_for(prefab, tr_json_at(overrides, i))].override = tr_json_at(overrides, i);
    if (!write_members(s, index, loaded)) return false;
    opened->before = tr_saver_begin_list(s, "overrides", TR_JSON_LINES);
    return true;
}

static bool write_object(tr_saver *s, level_stack *levels, uint32_t index, uint32_t depth) {
    if (depth > TR_SCENE_MAX_DEPTH)
        return tr_error_set(&s->error, NULL, 0, 0, "the hierarchy is deeper than the limit of %d levels",
                            TR_SCENE_MAX_DEPTH);
    begin_object(s, s->order.outline.at[index].id);
    if (s->order.standings.at[index].instance != TR_NO_INSTANCE) return begin_instance(s, levels, index, depth);
    if (!write_members(s, index, (tr_json){0})) return false;
    end_object(s, levels, index, depth);
    return true;
}

// What was removed when it was loaded keeps its override, for the day that the removal is taken out.
static void write_removal(tr_saver *s, level within, const tr_outline_node *part, bool has_parent) {
    loaded_part *loaded = within.loaded ? &within.loaded[within.next] : NULL;
    if (loaded) loaded->is_removed = tr_is_removal(loaded->override) || within.loaded[part->parent].is_removed;
    if (loaded && loaded->is_removed) {
        if (tr_json_exists(loaded->override)) copy_override(s, loaded->override);
    } else if (part->id && has_parent) {
        begin_object(s, part->id);
        tr_json_stay_on_line(&s->json);
        tr_json_write_key(&s->json, "removed");
        tr_json_write_bool(&s->json, true);
        tr_json_end(&s->json);
    }
}

static bool write_override(tr_saver *s, level_stack *levels, level within) {
    const tr_saved_instance *instance = &s->order.instances.at[within.instance];
    const tr_outline_node *part = &instance->prefab->outline.at[within.next];
    const tr_obj *objects = s->order.parts.at + instance->first;
    const tr_json loaded = within.loaded ? within.loaded[within.next].override : (tr_json){0};
    if (objects[within.next].index == 0) {
        write_removal(s, within, part, objects[part->parent].index != 0);
        return true;
    }
    const uint32_t index = s->order.nodes.at[objects[within.next].index];
    const tr_json_bookmark before = tr_json_bookmark_here(&s->json);
    begin_object(s, part->id);
    const size_t bare = s->json.text.count, open = levels->count;
    if (!write_members(s, index, loaded)) return blame(s, index);
    const bool says_nothing = s->json.text.count == bare;
    end_object(s, levels, index, within.depth);
    if (says_nothing && levels->count == open) tr_json_take_back(&s->json, before);
    return true;
}

static void free_level(level closed) {
    tr_json_free(closed.document);
    tr_free(closed.loaded);
}

// The overrides whose parts are not in the prefab come last.
static void end_level(tr_saver *s, level_stack *levels) {
    const level closed = tr_array_pop(levels);
    if (closed.instance == TR_NO_INSTANCE) {
        tr_json_end(&s->json);
        if (levels->count > 0) tr_json_end(&s->json);
        return;
    }
    const tr_saved_instance *instance = &s->order.instances.at[closed.instance];
    const tr_json overrides = tr_json_get(tr_json_root(closed.document), "overrides");
    for (size_t i = 0; i < tr_json_count(overrides); i++) {
        const tr_json loaded = tr_json_at(overrides, i);
        if (tr_json_exists(tr_json_get(loaded, "id")) && tr_part_for(instance->prefab, loaded) == 0)
            copy_override(s, loaded);
    }
    tr_saver_end_list(s, closed.before);
    free_level(closed);
    end_object(s, levels, instance->root, closed.depth);
}

static bool within_limits(tr_saver *s) {
    if (s->json.text.failed) return tr_error_set(&s->error, NULL, 0, 0, "out of memory while writing the scene");
    if (s->json.deepest > TR_JSON_MAX_DEPTH)
        return tr_error_set(&s->error, NULL, 0, 0, "the file would be nested deeper than the limit of %d",
                            TR_JSON_MAX_DEPTH);
    return s->json.text.count <= TR_JSON_MAX_SIZE ||
           tr_error_set(&s->error, NULL, 0, 0, "the scene is larger than the limit of %d MiB", TR_JSON_MAX_SIZE >> 20);
}

static bool write_objects(tr_saver *s) {
    level_stack levels = {0};
    tr_json_write_key(&s->json, "objects");
    tr_json_begin_array(&s->json, TR_JSON_LINES);
    tr_array_push(&levels, (level){.end = (uint32_t)s->order.outline.count, .depth = 1, .instance = TR_NO_INSTANCE});
    bool ok = true;
    while (ok && levels.count > 0) {
        level *top = &levels.at[levels.count - 1];
        const level within = *top;
        if (within.next == within.end) {
            end_level(s, &levels);
        } else if (within.instance != TR_NO_INSTANCE) {
            top->next++;
            ok = write_override(s, &levels, within);
        } else {
            top->next = s->order.standings.at[within.next].end;
            ok = write_object(s, &levels, within.next, within.depth) || blame(s, within.next);
        }
        ok = ok && within_limits(s);
    }
    while (levels.count > 0) free_level(tr_array_pop(&levels));
    tr_array_free(&levels);
    return ok;
}

// ---- The file ----

// A subtree goes without what belongs to the whole world.
static bool write_scene(tr_saver *s, bool is_whole) {
    tr_kept kept = {0};
    if (is_whole && !tr_kept_read(s->w, TR_NO_OBJ, &kept, &s->error)) return false;
    tr_json_begin_object(&s->json, TR_JSON_LINES);
    tr_json_write_key(&s->json, "troupe");
    tr_json_write_int(&s->json, TR_SCENE_VERSION);
    write_unknown_keys(s, &kept);
    bool ok = write_objects(s) && (!is_whole || tr_saver_write_singletons(s, kept.entries));
    if (ok) tr_json_end(&s->json);
    tr_json_free(kept.document);
    return ok && within_limits(s);
}

void tr_saver_init(tr_saver *s, const tr_world *w) {
    *s = (tr_saver){.w = w, .json.text.may_fail = true};
    s->values =
        (tr_value_writer){.world = w, .json = &s->json, .error = &s->error, .context = &s->order, .id_of = id_of};
}

void tr_saver_free(tr_saver *s) {
    tr_json_writer_free(&s->json);
    tr_save_order_free(&s->order);
    tr_array_free(&s->components);
    tr_array_free(&s->entry_of);
    tr_array_free(&s->is_matched);
    tr_array_free(&s->fates);
    tr_array_free(&s->heirs);
    tr_arena_free(&s->scratch);
    tr_lists_destroy(s->lists);
}

// Of the whole world, for TR_NO_OBJ.
static char *text_of(tr_world *w, tr_obj top, const char *file, size_t *size, tr_error *error) {
    tr_saver s;
    tr_saver_init(&s, w);
    const bool is_ordered =
        top.index ? tr_save_order_of_subtree(&s.order, w, top, &s.error) : tr_save_order_make(&s.order, w, &s.error);
    const bool ok =
        (is_ordered && write_scene(&s, !top.index)) || tr_error_set(error, file, 0, 0, "%s", s.error.message);
    if (size) *size = s.json.text.count;
    char *text = ok ? tr_text_take(&s.json.text) : NULL;
    tr_saver_free(&s);
    return text;
}

char *tr_scene_text(tr_world *w, const char *file, size_t *size, tr_error *error) {
    tr_settle(w, "tr_scene_text");
    return text_of(w, TR_NO_OBJ, file, size, error);
}

char *tr_scene_save_subtree(tr_world *w, tr_obj root, size_t *size, tr_error *error) {
    TR_ASSERT(w && tr_alive(w, root), "tr_scene_save_subtree: the world is NULL or the object is dead");
    tr_settle(w, "tr_scene_save_subtree");
    return text_of(w, root, NULL, size, error);
}

bool tr_scene_save(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_scene_save: the world or the path is NULL");
    tr_settle(w, "tr_scene_save");
    size_t size;
    char *text = tr_scene_text(w, path, &size, error);
    bool ok = text && tr_file_write(path, text, size, error);
    tr_free(text);
    return ok;
}

char *tr_scene_save_text(tr_world *w, size_t *size, tr_error *error) {
    TR_ASSERT(w, "tr_scene_save_text: the world is NULL");
    tr_settle(w, "tr_scene_save_text");
    return text_of(w, TR_NO_OBJ, NULL, size, error);
}
