// Writes components and singletons whole, each on one line, with the unknown ones that a load kept.
#include "scene/saver.h"

#include "base/hash.h"
#include "world/parts.h"

#include <stdlib.h>

#define NO_ENTRY SIZE_MAX

static void begin_entry(tr_saver *s, const tr_type *type) {
    tr_json_begin_with(&s->json, TR_JSON_ROW, "type", type->name);
}

void tr_saver_copy_entry(tr_saver *s, tr_json entry) {
    if (tr_json_kind_of(entry) != TR_JSON_OBJECT) return; // only in a damaged note
    tr_json_begin_object(&s->json, TR_JSON_INLINE);
    for (size_t i = 0; i < tr_json_count(entry); i++) tr_json_write_member_copy(&s->json, entry, i);
    tr_json_end(&s->json);
}

// ---- Components ----

// The index of the object's first component of this type, or their count.
static size_t first_of(const tr_saver *s, const tr_type *type) {
    size_t i = 0;
    while (i < s->components.count && s->components.at[i].type != type) i++;
    return i;
}

// In attach order, except that what is needed comes first even where an older instance of it was removed: a load would
// put it there, and the file must then save to the same bytes.
void tr_saver_list_components(tr_saver *s, tr_obj o) {
    s->components.count = 0;
    tr_instance met;
    for (tr_cursor cursor = tr_cursor_of(s->w, o.index); tr_cursor_next(&cursor, &met);)
        tr_array_push(&s->components, (tr_attached){&met.type->type, met.data,
                                                    met.flags & (TR_PART_ENABLED | TR_PART_WANTED | TR_PART_REFUSED)});
    for (size_t i = 0, j = s->components.count; i + 1 < j; i++) { // they were met from the newest
        const tr_attached newer = s->components.at[i];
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
        tr_attached moved = s->components.at[found];
        tr_array_remove(&s->components, found);
        tr_array_insert(&s->components, i, moved);
        need = 0;
    }
}

// Pairs the nth component of each type with the nth that was loaded.
static void match_entries(tr_saver *s, tr_json entries) {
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
static size_t write_unknown_run(tr_saver *s, tr_json entries, size_t first) {
    size_t written = 0;
    for (size_t i = first; i < s->is_matched.count && !s->is_matched.at[i]; i++) {
        tr_json entry = tr_json_at(entries, i);
        if (tr_kept_is_known(entry)) continue;
        // Its code may have been loaded since, and have given the object a real one.
        const tr_type *type = tr_type_find(tr_kept_type(entry));
        if (type && !type->multiple && first_of(s, type) < s->components.count) continue;
        tr_saver_copy_entry(s, tr_kept_source(entry));
        written++;
    }
    return written;
}

static bool write_component(tr_saver *s, const tr_attached *c, tr_json source) {
    begin_entry(s, c->type);
    if (c->active == c->type->starts_inactive) {
        tr_json_write_key(&s->json, "active");
        tr_json_write_bool(&s->json, c->active);
    }
    if (!tr_value_write(&s->values, c->type, TR_ROLE_COMPONENT, c->data, source)) return false;
    tr_json_end(&s->json);
    return true;
}

bool tr_saver_write_components(tr_saver *s, tr_json entries, size_t inherited) {
    match_entries(s, entries);
    const tr_json_bookmark before = tr_saver_begin_list(s, "components", TR_JSON_LINES);
    size_t written = s->components.count + write_unknown_run(s, entries, 0);
    for (size_t i = 0; i < s->components.count; i++) {
        const size_t entry = s->entry_of.at[i];
        const tr_json source = entry == NO_ENTRY ? (tr_json){0} : tr_kept_source(tr_json_at(entries, entry));
        if (!write_component(s, &s->components.at[i], source)) return false;
        if (entry != NO_ENTRY) written += write_unknown_run(s, entries, entry + 1);
    }
    tr_saver_end_list(s, before);
    return inherited + written <= TR_SCENE_MAX_COMPONENTS ||
           tr_error_set(&s->error, NULL, 0, 0, "the object has more components than the limit of %d",
                        TR_SCENE_MAX_COMPONENTS);
}

// ---- Singletons ----

static bool write_singleton(tr_saver *s, const tr_type *type, const void *value, tr_json source) {
    begin_entry(s, type);
    if (!tr_value_write(&s->values, type, TR_ROLE_TYPED, value, source)) return false;
    tr_json_end(&s->json);
    return true;
}

// Whether a file would show a difference from the defaults, which one in an unsaved field is not. Found by writing
// both.
static bool shows_a_change(tr_saver *s, const tr_type *type, const void *value) {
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

// Those that a file listed or that were changed, by name; then the unknown ones.
bool tr_saver_write_singletons(tr_saver *s, tr_json entries) {
    const tr_json_bookmark before = tr_saver_begin_list(s, "singletons", TR_JSON_LINES);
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
    for (size_t i = 0; ok && i < tr_json_count(entries); i++) {
        tr_json entry = tr_json_at(entries, i);
        const tr_type *type = tr_type_find(tr_kept_type(entry));
        if (tr_kept_is_known(entry) || (type && shows_a_change(s, type, tr_single_get(s->w, type)))) continue;
        tr_saver_copy_entry(s, tr_kept_source(entry));
    }
    if (ok) tr_saver_end_list(s, before);
    tr_array_free(&types);
    return ok;
}
