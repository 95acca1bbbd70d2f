// Puts a scene in canonical form, and finds for each of its values the one that stands for it there.
#include <troupe/unstable/authoring.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "reflect/json_comments.h"
#include "reflect/record.h"
#include "scene/rewrite.h"
#include "scene/save.h"

#include <troupe/world.h>

#include <errno.h>

// ---- Twins ----

typedef struct pair {
    tr_json old, fresh;
    const tr_type *type; // of the value or its items, if it is a field
} pair;

typedef struct matcher {
    uint32_t *twins;
    TR_ARRAY(pair) waiting;
} matcher;

// The type that an entry names, perhaps with the number of an instance.
static const tr_type *type_of_entry(tr_json entry, const char **instance) {
    const char *name = tr_json_text(tr_json_get(entry, "type"));
    if (!name) return NULL;
    *instance = name + strcspn(name, "#");
    char *bare = tr_text_copy_bytes(name, (size_t)(*instance - name));
    const tr_type *type = tr_type_find(bare);
    tr_free(bare);
    return type;
}

// What tells a member or an item from its siblings, whatever their order and spelling. Zero if only its place does.
static uint64_t identity_of(tr_json container, size_t index, const tr_type *type) {
    const tr_json value = tr_json_at(container, index);
    if (tr_json_kind_of(container) == TR_JSON_OBJECT) {
        const tr_field *field = type ? tr_field_named(type, value.key_, index) : NULL;
        return tr_name_hash(field ? field->name : value.key_).hash;
    }
    if (type) return 0;
    const char *instance = "", *name = tr_json_text(tr_json_get(value, "type"));
    const tr_type *named = type_of_entry(value, &instance);
    if (named) return tr_record_of(named)->key ^ tr_name_hash(strcmp(instance, "#1") == 0 ? "" : instance).hash;
    if (!name) name = tr_json_text(tr_json_get(value, "id"));
    if (!name) name = tr_json_text(value);
    return name ? tr_name_hash(name).hash : 0;
}

// The type of what a member or an item holds, where `type` is that of its container.
static const tr_type *type_within(tr_json container, size_t index, const tr_type *type) {
    if (!type || tr_json_kind_of(container) == TR_JSON_ARRAY) return type && type->item ? type->item : type;
    const tr_field *field = tr_field_named(type, tr_json_member_at(container, index).key_, index);
    return field ? field->type : NULL;
}

// The nth with an identity is paired with the nth that has the same.
static void match_inside(matcher *m, pair p) {
    const char *instance;
    const tr_type *type = p.type ? p.type : type_of_entry(p.old, &instance);
    const size_t count = tr_json_count(p.fresh);
    const bool by_place = tr_json_kind_of(p.old) == TR_JSON_ARRAY && tr_json_count(p.old) == count;
    tr_map firsts = {0};
    uint64_t *nexts = tr_alloc((count + 1) * sizeof *nexts);
    for (size_t i = count; i-- > 0;) {
        const uint64_t identity = identity_of(p.fresh, i, type);
        if (!tr_map_get(&firsts, identity, &nexts[i])) nexts[i] = count;
        tr_map_set(&firsts, identity, i);
    }
    for (size_t i = 0; i < tr_json_count(p.old); i++) {
        const uint64_t identity = identity_of(p.old, i, type);
        uint64_t twin = by_place ? i : count;
        if (identity && tr_map_get(&firsts, identity, &twin) && twin < count)
            tr_map_set(&firsts, identity, nexts[twin]);
        if (twin < count)
            tr_array_push(&m->waiting,
                          (pair){tr_json_at(p.old, i), tr_json_at(p.fresh, (size_t)twin), type_within(p.old, i, type)});
    }
    tr_free(nexts);
    tr_map_free(&firsts);
}

uint32_t *tr_scene_twins(const tr_json_document *old, const tr_json_document *fresh) {
    const size_t size = old->nodes.count * sizeof(uint32_t);
    matcher m = {.twins = memset(tr_alloc(size), 0xff, size)};
    tr_array_push(&m.waiting, (pair){tr_json_root(old), tr_json_root(fresh), NULL});
    while (m.waiting.count > 0) {
        const pair p = tr_array_pop(&m.waiting);
        m.twins[p.old.node_] = p.fresh.node_;
        if (tr_json_count(p.old) > 0 && tr_json_kind_of(p.old) == tr_json_kind_of(p.fresh)) match_inside(&m, p);
    }
    tr_array_free(&m.waiting);
    return m.twins;
}

// ---- The file ----

char *tr_scene_with_comments(const tr_json_document *old, char *text, size_t *size, tr_error *error) {
    tr_json_document *fresh = tr_json_parse_written(text, *size, error);
    tr_text out = {0};
    if (fresh) {
        uint32_t *twins = tr_scene_twins(old, fresh);
        tr_json_restore_comments(old, fresh, text, twins, &out);
        tr_free(twins);
    }
    tr_json_free(fresh);
    tr_free(text);
    *size = out.count;
    if (out.count <= TR_JSON_MAX_SIZE) return out.at;
    tr_text_free(&out);
    tr_error_set(error, old->file, 0, 0, "the scene would be larger than the limit of %d MiB", TR_JSON_MAX_SIZE >> 20);
    return NULL;
}

char *tr_scene_canonical(const tr_json_document *document, tr_prefabs *prefabs, size_t *size, tr_error *error) {
    tr_scene *scene = tr_scene_read_json(tr_json_root(document), &(tr_scene_options){.prefabs = prefabs}, error);
    if (!scene) return NULL;
    tr_world *w = tr_scene_preview(scene);
    char *text = tr_scene_text(w, document->file, size, error);
    tr_world_destroy(w);
    tr_scene_free(scene);
    return text;
}

static bool print(FILE *stream, const char *text, size_t size, tr_error *error) {
    return (fwrite(text, 1, size, stream) == size && fflush(stream) == 0) ||
           tr_error_set(error, NULL, 0, 0, "cannot write the scene: %s", strerror(errno));
}

bool tr_scene_format(const char *path, const tr_format_options *options, bool *differs, tr_error *error) {
    TR_ASSERT(path, "tr_scene_format: the path is NULL");
    const tr_format_options chosen = options ? *options : (tr_format_options){0};
    size_t old_size = 0, size = 0;
    char *old = tr_file_read(path, TR_JSON_MAX_SIZE, &old_size, error);
    tr_json_document *document = old ? tr_json_load_text(old, old_size, path, NULL, error) : NULL;
    char *text = document ? tr_scene_canonical(document, chosen.prefabs, &size, error) : NULL;
    if (text && document->has_comments) text = tr_scene_with_comments(document, text, &size, error);
    const bool same = text && size == old_size && memcmp(text, old, size) == 0;
    const bool ok = text && (!chosen.stream || print(chosen.stream, text, size, error)) &&
                    (!chosen.rewrite || same || tr_file_write(path, text, size, error));
    if (ok && differs) *differs = !same;
    tr_free(text);
    tr_json_free(document);
    tr_free(old);
    return ok;
}
