// What an editor asks of any world, with or without a draft: about instances, activation and unknown data.
#include "scene/drafting.h"

#include "scene/respell.h"
#include "world/parts.h"

tr_obj tr_instance_root(const tr_world *w, tr_obj o) {
    while (tr_alive(w, o) && tr_lineage_of(w, o).is_part) o = tr_parent(w, o);
    return tr_alive(w, o) && tr_lineage_of(w, o).prefab ? o : TR_NO_OBJ;
}

bool tr_wants_enabling(tr_world *w, tr_obj o, const void *component, const char **refusal) {
    tr_instance instance = {0};
    const uint32_t flags = tr_instance_find(w, o, component, &instance) ? instance.flags : 0;
    if (refusal) *refusal = flags & TR_PART_REFUSED ? tr_call_hook(w, o, &instance, TR_ENABLE_) : NULL;
    return flags & (TR_PART_ENABLED | TR_PART_WANTED | TR_PART_REFUSED);
}

typedef struct name_list {
    tr_name *at;
    size_t count, capacity;
} name_list;

static void add_name(name_list *list, const char *type, const char *key) {
    char *text = tr_text_format("%s%s%s", type, *type && *key ? "." : "", key);
    list->count += list->count >= list->capacity || tr_try_intern(text, &list->at[list->count], NULL);
    tr_free(text);
}

size_t tr_unknown_names(const tr_world *w, tr_obj o, tr_name *names, size_t capacity) {
    name_list list = {names, 0, capacity};
    tr_kept kept;
    (void)tr_kept_read(w, o, &kept, NULL); // a damaged note has none
    for (size_t i = 0; o.index && i < tr_json_count(kept.keys); i++) add_name(&list, "", tr_json_at(kept.keys, i).key_);
    for (size_t i = 0; i < tr_json_count(kept.entries); i++) {
        const tr_json entry = tr_json_at(kept.entries, i), source = tr_kept_source(entry);
        const tr_type *type = tr_kept_is_known(entry) ? tr_type_find(tr_kept_type(entry)) : NULL;
        if (!type) add_name(&list, tr_kept_type(entry), "");
        if (!type || tr_json_kind_of(source) != TR_JSON_OBJECT || (o.index && !tr_component_get(w, o, type))) continue;
        for (size_t j = 0; j < tr_json_count(source); j++) {
            const char *key = tr_json_at(source, j).key_;
            const tr_field *field = tr_field_named(type, key, 0);
            if (!tr_is_reserved_key(TR_ROLE_COMPONENT, key) &&
                (!field || tr_is_outranked_guess(type, field, source, j)))
                add_name(&list, type->name, key);
        }
    }
    tr_json_free(kept.document);
    return list.count;
}

void tr_drop_unknown(tr_world *w, tr_obj o) {
    if (o.index) tr_note_set(w, o, TR_NOTE_UNKNOWN, NULL, 0);
}
