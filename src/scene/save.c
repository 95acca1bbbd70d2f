// Writes a world as a scene. An object's id, name, tag and flag share a line, and so do a component's fields: so an
// edit changes one line, even one that makes a key come or go.
#include <troupe/scene.h>

#include "base/file.h"
#include "base/hash.h"
#include "scene/kept.h"
#include "scene/order.h"
#include "scene/value.h"
#include "world/loading.h"
#include "world/parts.h"

#include <errno.h>
#include <stdlib.h>

#define NO_ENTRY SIZE_MAX

typedef struct component {
    const tr_type *type;
    const void *data;
    bool active;
} component;

typedef struct saver {
    const tr_world *w;
    tr_save_order order;
    tr_json_writer json;
    tr_value_writer values;
    tr_error error;
    // Of the object at hand.
    TR_ARRAY(component) components;
    TR_ARRAY(size_t) entry_of; // for each component, its kept entry or NO_ENTRY
    TR_ARRAY(bool) is_matched; // for each kept entry
} saver;

static void write_reference(void *context, tr_json_writer *json, tr_obj obj) {
    const char *id = tr_save_order_id(context, obj);
    if (id)
        tr_json_write_string(json, id);
    else
        tr_json_write_null(json);
}

static void begin_entry(saver *s, const tr_type *type) {
    tr_json_begin_object(&s->json, TR_JSON_ROW);
    tr_json_write_key(&s->json, "type");
    tr_json_write_string(&s->json, type->name);
}

static void write_unknown_entry(saver *s, tr_json entry) {
    tr_json source = tr_kept_source(entry);
    tr_json_begin_object(&s->json, TR_JSON_INLINE);
    for (size_t i = 0; i < tr_json_count(source); i++) tr_json_write_member_copy(&s->json, source, i);
    tr_json_end(&s->json);
}

static void write_unknown_keys(saver *s, const tr_kept *kept) {
    for (size_t i = 0; i < tr_json_count(kept->keys); i++) tr_json_write_member_copy(&s->json, kept->keys, i);
}

// ---- Components ----

// The index of the object's first component of this type, or their count.
static size_t first_of(const saver *s, const tr_type *type) {
    size_t i = 0;
    while (i < s->components.count && s->components.at[i].type != type) i++;
    return i;
}

// In attach order, except that what is needed comes first even where an older instance of it was removed: a load would
// put it there, and the file must then save to the same bytes.
static void list_components(saver *s, tr_obj o) {
    s->components.count = 0;
    tr_instance met;
    for (tr_cursor cursor = tr_cursor_of(s->w, o.index); tr_cursor_next(&cursor, &met);)
        tr_array_push(&s->components, (component){&met.type->type, met.data, met.flags & TR_PART_ENABLED});
    for (size_t i = 0, j = s->components.count; i + 1 < j; i++) { // they were met from the newest
        const component newer = s->components.at[i];
        s->components.at[i] = s->components.at[--j];
        s->components.at[j] = newer;
    }
    for (size_t i = 0, need = 0; i < s->components.count;) {
        const tr_type *type = s->components.at[i].type;
        if (need == type->need_count) {
            i++, need = 0;
            continue;
        }
        size_t found = first_of(s, type->needs[need++]);
        if (found <= i || found == s->components.count) continue;
        component moved = s->components.at[found];
        tr_array_remove(&s->components, found);
        tr_array_insert(&s->components, i, moved);
        need = 0;
    }
}

// Pairs the nth component of each type with the nth that was loaded.
static void match_entries(saver *s, tr_json entries) {
    s->entry_of.count = s->is_matched.count = 0;
    tr_array_resize(&s->is_matched, tr_json_count(entries));
    for (size_t i = 0; i < s->components.count; i++) {
        size_t match = NO_ENTRY;
        for (size_t j = 0; j < s->is_matched.count && match == NO_ENTRY; j++) {
            if (s->is_matched.at[j]) continue;
            tr_json entry = tr_json_at(entries, j);
            if (strcmp(tr_kept_type(entry), s->components.at[i].type->name) == 0 && tr_kept_is_known(entry)) match = j;
        }
        if (match != NO_ENTRY) s->is_matched.at[match] = true;
        tr_array_push(&s->entry_of, match);
    }
}

// Writes the unknown components from entry `first` up to the next one that is still attached, and gives their number.
static size_t write_unknown_run(saver *s, tr_json entries, size_t first) {
    size_t written = 0;
    for (size_t i = first; i < s->is_matched.count && !s->is_matched.at[i]; i++) {
        tr_json entry = tr_json_at(entries, i);
        if (tr_kept_is_known(entry)) continue;
        // Its code may have been loaded since, and have given the object a real one.
        const tr_type *type = tr_type_find(tr_kept_type(entry));
        if (type && !type->multiple && first_of(s, type) < s->components.count) continue;
        write_unknown_entry(s, entry);
        written++;
    }
    return written;
}

static bool write_component(saver *s, const component *c, tr_json source) {
    begin_entry(s, c->type);
    if (c->active == c->type->starts_inactive) {
        tr_json_write_key(&s->json, "active");
        tr_json_write_bool(&s->json, c->active);
    }
    if (!tr_value_write(&s->values, c->type, TR_ROLE_COMPONENT, c->data, source)) return false;
    tr_json_end(&s->json);
    return true;
}

static bool write_components(saver *s, tr_obj o, tr_json entries) {
    list_components(s, o);
    match_entries(s, entries);
    tr_json_bookmark before = tr_json_bookmark_here(&s->json);
    tr_json_write_key(&s->json, "components");
    tr_json_begin_array(&s->json, TR_JSON_LINES);
    size_t written = s->components.count + write_unknown_run(s, entries, 0);
    for (size_t i = 0; i < s->components.count; i++) {
        size_t entry = s->entry_of.at[i];
        if (!write_component(s, &s->components.at[i], tr_kept_source(tr_json_at(entries, entry)))) return false;
        if (entry != NO_ENTRY) written += write_unknown_run(s, entries, entry + 1);
    }
    tr_json_end(&s->json);
    if (written == 0) tr_json_take_back(&s->json, before);
    return written <= TR_SCENE_MAX_COMPONENTS ||
           tr_error_set(&s->error, NULL, 0, 0, "the object has more components than the limit of %d",
                        TR_SCENE_MAX_COMPONENTS);
}

// ---- Objects ----

static bool write_label(saver *s, const char *key, const char *text) {
    size_t size = strlen(text);
    if (size == 0) return true;
    if (tr_utf8_valid_length(text, size) != size)
        return tr_error_set(&s->error, NULL, 0, 0, "its %s is not UTF-8", key);
    tr_json_stay_on_line(&s->json);
    tr_json_write_key(&s->json, key);
    tr_json_write_string_bytes(&s->json, text, size);
    return true;
}

// Leaves the object open, for its children.
static bool begin_object(saver *s, size_t index) {
    const tr_outline_node *node = &s->order.outline.at[index];
    tr_json_begin_object(&s->json, TR_JSON_LINES);
    tr_json_write_key(&s->json, "id");
    tr_json_write_string(&s->json, node->id);
    if (!write_label(s, "name", node->name) || !write_label(s, "tag", tr_tag_of(s->w, node->obj))) return false;
    if (!tr_is_active_self(s->w, node->obj)) {
        tr_json_stay_on_line(&s->json);
        tr_json_write_key(&s->json, "active");
        tr_json_write_bool(&s->json, false);
    }
    tr_kept kept;
    if (!tr_kept_read(s->w, node->obj, &kept, &s->error)) return false;
    write_unknown_keys(s, &kept);
    bool ok = write_components(s, node->obj, kept.entries);
    tr_json_free(kept.document);
    return ok;
}

static bool within_limits(saver *s) {
    if (s->json.text.failed) return tr_error_set(&s->error, NULL, 0, 0, "out of memory while writing the scene");
    if (s->json.deepest > TR_JSON_MAX_DEPTH)
        return tr_error_set(&s->error, NULL, 0, 0, "unknown data would be nested deeper than the limit of %d",
                            TR_JSON_MAX_DEPTH);
    return s->json.text.count <= TR_JSON_MAX_SIZE ||
           tr_error_set(&s->error, NULL, 0, 0, "the scene is larger than the limit of %d MiB", TR_JSON_MAX_SIZE >> 20);
}

static bool write_objects(saver *s) {
    const tr_outline *outline = &s->order.outline;
    tr_json_write_key(&s->json, "objects");
    tr_json_begin_array(&s->json, TR_JSON_LINES);
    for (uint32_t i = 0, depth = 1; i < outline->count; i++) {
        bool ok = depth <= TR_SCENE_MAX_DEPTH
                      ? begin_object(s, i)
                      : tr_error_set(&s->error, NULL, 0, 0, "the hierarchy is deeper than the limit of %d levels",
                                     TR_SCENE_MAX_DEPTH);
        tr_object_path path;
        if (!ok)
            return tr_error_set(&s->error, NULL, 0, 0, "%s: %s", tr_outline_path(outline, i, &path), s->error.message);
        if (!within_limits(s)) return false;
        uint32_t next_parent = i + 1 < outline->count ? outline->at[i + 1].parent : TR_NO_PARENT;
        if (next_parent == i) {
            tr_json_write_key(&s->json, "children");
            tr_json_begin_array(&s->json, TR_JSON_LINES);
            depth++;
            continue;
        }
        tr_json_end(&s->json);
        for (uint32_t open = outline->at[i].parent; open != next_parent; open = outline->at[open].parent, depth--) {
            tr_json_end(&s->json);
            tr_json_end(&s->json);
        }
    }
    tr_json_end(&s->json);
    return true;
}

// ---- Singletons ----

static bool write_singleton(saver *s, const tr_type *type, const void *value, tr_json source) {
    begin_entry(s, type);
    if (!tr_value_write(&s->values, type, TR_ROLE_TYPED, value, source)) return false;
    tr_json_end(&s->json);
    return true;
}

// Whether a file would show a difference from the defaults, which one in an unsaved field is not. Found by writing
// both.
static bool shows_a_change(saver *s, const tr_type *type, const void *value) {
    if (value == type->defaults) return false;
    const void *values[2] = {type->defaults, value};
    uint64_t hashes[2];
    for (size_t i = 0; i < 2; i++) {
        tr_json_bookmark before = tr_json_bookmark_here(&s->json);
        bool ok = write_singleton(s, type, values[i], (tr_json){0});
        hashes[i] = ok ? tr_hash_bytes(s->json.text.at + before.size, s->json.text.count - before.size) : i;
        tr_json_take_back(&s->json, before);
    }
    return hashes[0] != hashes[1];
}

static int compare_types(const void *left, const void *right) {
    return strcmp((*(const tr_type *const *)left)->name, (*(const tr_type *const *)right)->name);
}

// The kept entry for a type, which is missing if no file listed it.
static tr_json entry_for(const tr_type *type, tr_json entries) {
    for (size_t i = 0; i < tr_json_count(entries); i++) {
        tr_json entry = tr_json_at(entries, i);
        if (strcmp(tr_kept_type(entry), type->name) == 0 && tr_kept_is_known(entry) && tr_type_find(type->name) == type)
            return entry;
    }
    return (tr_json){0};
}

// Those that a file listed or that were changed, by name; then the unknown ones. Gives their number in `written`.
static bool write_singleton_list(saver *s, tr_json entries, size_t *written) {
    TR_ARRAY(const tr_type *) types = {0};
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (type->kind != TR_KIND_STRUCT) continue;
        if (tr_json_exists(entry_for(type, entries)) || shows_a_change(s, type, tr_single_get(s->w, type)))
            tr_array_push(&types, type);
    }
    if (types.count > 1) qsort((void *)types.at, types.count, sizeof *types.at, compare_types);
    bool ok = true;
    for (size_t i = 0; ok && i < types.count; i++) {
        const tr_type *type = types.at[i], *meant = tr_type_find(type->name);
        ok = meant == type
                 ? write_singleton(s, type, tr_single_get(s->w, type), tr_kept_source(entry_for(type, entries)))
                 : tr_error_set(&s->error, NULL, 0, 0, "the singleton %s would load as %s; rename one of the two",
                                type->c_name, meant->c_name);
    }
    *written = types.count;
    for (size_t i = 0; ok && i < tr_json_count(entries); i++) {
        tr_json entry = tr_json_at(entries, i);
        const tr_type *type = tr_type_find(tr_kept_type(entry));
        if (tr_kept_is_known(entry) || (type && shows_a_change(s, type, tr_single_get(s->w, type)))) continue;
        write_unknown_entry(s, entry);
        ++*written;
    }
    tr_array_free(&types);
    return ok;
}

static bool write_singletons(saver *s, tr_json entries) {
    tr_json_bookmark before = tr_json_bookmark_here(&s->json);
    tr_json_write_key(&s->json, "singletons");
    tr_json_begin_array(&s->json, TR_JSON_LINES);
    size_t written;
    if (!write_singleton_list(s, entries, &written)) return false;
    tr_json_end(&s->json);
    if (written == 0) tr_json_take_back(&s->json, before);
    return true;
}

// ---- The file ----

static bool write_scene(saver *s) {
    tr_kept kept;
    if (!tr_kept_read(s->w, TR_NO_OBJ, &kept, &s->error)) return false;
    tr_json_begin_object(&s->json, TR_JSON_LINES);
    tr_json_write_key(&s->json, "troupe");
    tr_json_write_int(&s->json, TR_SCENE_VERSION);
    write_unknown_keys(s, &kept);
    bool ok = write_objects(s) && write_singletons(s, kept.entries);
    if (ok) tr_json_end(&s->json);
    tr_json_free(kept.document);
    return ok && within_limits(s);
}

// The scene, which the caller frees with tr_free, or NULL.
static char *scene_text(const tr_world *w, const char *file, size_t *size, tr_error *error) {
    saver s = {.w = w, .json.text.may_fail = true};
    s.values = (tr_value_writer){w, &s.json, &s.error, &s.order, write_reference};
    tr_save_order_make(&s.order, w);
    bool ok = write_scene(&s) || tr_error_set(error, file, 0, 0, "%s", s.error.message);
    *size = s.json.text.count;
    char *text = ok ? tr_text_take(&s.json.text) : NULL;
    tr_json_writer_free(&s.json);
    tr_save_order_free(&s.order);
    tr_array_free(&s.components);
    tr_array_free(&s.entry_of);
    tr_array_free(&s.is_matched);
    return text;
}

bool tr_scene_save(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_scene_save: the world or the path is NULL");
    tr_settle(w, "tr_scene_save");
    size_t size;
    char *text = scene_text(w, path, &size, error);
    bool ok = text && tr_file_write(path, text, size, error);
    tr_free(text);
    return ok;
}

bool tr_scene_print(tr_world *w, FILE *stream, tr_error *error) {
    TR_ASSERT(w && stream, "tr_scene_print: the world or the stream is NULL");
    tr_settle(w, "tr_scene_print");
    size_t size;
    char *text = scene_text(w, NULL, &size, error);
    bool ok = text != NULL;
    if (ok && (fwrite(text, 1, size, stream) != size || fflush(stream) != 0))
        ok = tr_error_set(error, NULL, 0, 0, "cannot write the scene: %s", strerror(errno));
    tr_free(text);
    return ok;
}
