// The notes that a load leaves for the next save.
#include "scene/kept.h"

#include "base/hash.h"
#include "base/map.h"
#include "reflect/json_writer.h"
#include "world/loading.h"

// ---- Identities ----
// An object's note is its order, then its id with the zero that ends it. The world's is the last order given out.

void tr_identity_set(tr_world *w, tr_obj o, tr_identity identity) {
    if (identity.order == 0 && !identity.id) return;
    char small[64];
    size_t id_size = identity.id ? strlen(identity.id) + 1 : 0, size = sizeof identity.order + id_size;
    char *note = size <= sizeof small ? small : tr_alloc(size);
    memcpy(note, &identity.order, sizeof identity.order);
    if (identity.id) memcpy(note + sizeof identity.order, identity.id, id_size);
    tr_note_set(w, o, TR_NOTE_IDENTITY, note, size);
    if (note != small) tr_free(note);
}

tr_identity tr_identity_of(const tr_world *w, tr_obj o) {
    tr_identity identity = {0};
    size_t size = 0;
    const char *note = tr_note_get(w, o, TR_NOTE_IDENTITY, &size);
    if (size >= sizeof identity.order) memcpy(&identity.order, note, sizeof identity.order);
    if (size > sizeof identity.order) identity.id = note + sizeof identity.order;
    return identity;
}

uint64_t tr_take_orders(tr_world *w, uint64_t count) {
    uint64_t last = tr_identity_of(w, TR_NO_OBJ).order;
    tr_identity_set(w, TR_NO_OBJ, (tr_identity){.order = last + count});
    return last + 1;
}

// ---- Unknown data ----
// The note is JSON: {"keys": {...}, "entries": [...]}.

static bool is_among(const char *key, const char *const *keys, size_t count, tr_spelling *spelling) {
    for (size_t i = 0; i < count; i++) {
        if (tr_text_same(key, keys[i])) return true;
        if (spelling) tr_spelling_consider(spelling, keys[i]);
    }
    return false;
}

static const char *const OBJECT_KEYS[TR_OBJECT_KEYS] = {"id", "components", "name", "children", "tag", "active"};

tr_object_key tr_object_key_of(const char *key) {
    tr_object_key which = TR_KEY_ID;
    while (which < TR_OBJECT_KEYS && !tr_text_same(key, OBJECT_KEYS[which])) which++;
    return which;
}

bool tr_is_object_key(const char *key, tr_spelling *spelling) {
    return is_among(key, OBJECT_KEYS, TR_OBJECT_KEYS, spelling);
}

bool tr_is_scene_key(const char *key, tr_spelling *spelling) {
    static const char *const keys[] = {"troupe", "objects", "singletons"};
    return is_among(key, keys, TR_COUNT(keys), spelling);
}

static const char *key_at(tr_json object, size_t index) {
    return tr_json_text(tr_json_key(object, index));
}

static const char *type_name_of(const tr_listed *listed, tr_json entry) {
    return listed->type ? listed->type->name : tr_json_text(tr_json_get(entry, "type"));
}

static void begin_note(tr_json_writer *note) {
    tr_json_begin_object(note, TR_JSON_INLINE);
    tr_json_write_key(note, "keys");
    tr_json_begin_object(note, TR_JSON_INLINE);
}

static void begin_entries(tr_json_writer *note) {
    tr_json_end(note);
    tr_json_write_key(note, "entries");
    tr_json_begin_array(note, TR_JSON_INLINE);
}

static void end_note(tr_world *w, tr_obj o, tr_json_writer *note, const tr_listed *listed, tr_json entries) {
    for (size_t i = 0; i < tr_json_count(entries); i++) {
        tr_json_begin_object(note, TR_JSON_INLINE);
        tr_json_write_key(note, "type");
        tr_json_write_string(note, type_name_of(&listed[i], tr_json_at(entries, i)));
        if (listed[i].type) {
            tr_json_write_key(note, "known");
            tr_json_write_bool(note, true);
        }
        if (listed[i].has_unknown) {
            tr_json_write_key(note, "source");
            tr_json_write_copy(note, tr_json_at(entries, i));
        }
        tr_json_end(note);
    }
    tr_json_end(note);
    tr_json_end(note);
    tr_note_set(w, o, TR_NOTE_UNKNOWN, note->text.at, note->text.count);
    tr_json_writer_free(note);
}

void tr_keep_with_object(tr_world *w, tr_obj o, tr_json json, const tr_listed *components) {
    tr_json_writer note = {0};
    begin_note(&note);
    for (size_t i = 0; i < tr_json_count(json); i++)
        if (!tr_is_object_key(key_at(json, i), NULL)) tr_json_write_member_copy(&note, json, i);
    begin_entries(&note);
    end_note(w, o, &note, components, tr_json_get(json, "components"));
}

static bool has_name(const tr_map *names, const char *name) {
    return tr_map_get(names, tr_name_hash(name).hash, NULL);
}

void tr_keep_with_world(tr_world *w, tr_json json, const tr_listed *singletons) {
    const tr_json entries = tr_json_get(json, "singletons");
    tr_kept old;
    tr_error error;
    if (!tr_kept_read(w, TR_NO_OBJ, &old, &error)) tr_fail("tr_scene_load: %s", error.message);
    tr_json_writer note = {0};
    tr_map replaced = {0};

    begin_note(&note);
    for (size_t i = 0; i < tr_json_count(json); i++) tr_map_set(&replaced, tr_name_hash(key_at(json, i)).hash, 0);
    for (size_t i = 0; i < tr_json_count(old.keys); i++)
        if (!has_name(&replaced, key_at(old.keys, i))) tr_json_write_member_copy(&note, old.keys, i);
    for (size_t i = 0; i < tr_json_count(json); i++)
        if (!tr_is_scene_key(key_at(json, i), NULL)) tr_json_write_member_copy(&note, json, i);

    begin_entries(&note);
    tr_map_clear(&replaced);
    for (size_t i = 0; i < tr_json_count(entries); i++)
        tr_map_set(&replaced, tr_name_hash(type_name_of(&singletons[i], tr_json_at(entries, i))).hash, 0);
    for (size_t i = 0; i < tr_json_count(old.entries); i++) {
        tr_json entry = tr_json_at(old.entries, i);
        if (!has_name(&replaced, tr_kept_type(entry))) tr_json_write_copy(&note, entry);
    }
    end_note(w, TR_NO_OBJ, &note, singletons, entries);
    tr_map_free(&replaced);
    tr_json_free(old.document);
}

bool tr_kept_read(const tr_world *w, tr_obj o, tr_kept *kept, tr_error *error) {
    *kept = (tr_kept){0};
    size_t size = 0;
    const void *note = tr_note_get(w, o, TR_NOTE_UNKNOWN, &size);
    if (size == 0) return true;
    kept->document = tr_json_parse_written(note, size, error);
    kept->keys = tr_json_get(tr_json_root(kept->document), "keys");
    kept->entries = tr_json_get(tr_json_root(kept->document), "entries");
    return kept->document != NULL;
}
