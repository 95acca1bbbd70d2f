// Pairs overrides with a prefab's components.
#include "scene/fates.h"

#include "base/text.h"
#include "reflect/json_document.h"

size_t tr_target_of(const tr_source *base, const char *name) {
    if (!name) return base->count;
    const char *mark = strchr(name, '#');
    char *type_name = mark ? tr_text_copy_bytes(name, (size_t)(mark - name)) : NULL;
    const tr_type *type = tr_type_find(mark ? type_name : name);
    tr_free(type_name);
    uint64_t nth = 1;
    if (mark && !tr_parse_uint64(mark + 1, strlen(mark + 1), &nth)) return base->count;
    size_t i = 0;
    while (i < base->count && (base->listed[i].type != type || --nth != 0)) i++;
    return i;
}

char *tr_target_name(const tr_source *base, size_t index) {
    const tr_type *type = base->listed[index].type;
    int nth = 0;
    for (size_t i = 0; i <= index; i++) nth += base->listed[i].type == type;
    return nth == 1 ? tr_text_copy(type->name) : tr_text_format("%s#%d", type->name, nth);
}

static size_t first_staying(const tr_source *base, const tr_fate *fates, const tr_type *type) {
    size_t i = 0;
    while (i < base->count && (base->listed[i].type != type || fates[i].is_dropped)) i++;
    return i;
}

size_t tr_target_of_added(const tr_source *base, const tr_fate *fates, const tr_type *type) {
    return type && !type->multiple ? first_staying(base, fates, type) : base->count;
}

// What a component needs comes before it, so one walk from the end is enough.
static void spare_the_needed(const tr_source *base, tr_fate *fates) {
    for (size_t i = base->count; i-- > 0;) {
        const tr_type *type = base->listed[i].type;
        for (size_t j = 0; !fates[i].is_dropped && j < type->need_count; j++) {
            if (first_staying(base, fates, type->needs[j]) < base->count) continue;
            size_t first = 0;
            while (base->listed[first].type != type->needs[j]) first++;
            fates[first].is_dropped = false;
        }
    }
}

void tr_fates_of(const tr_source *base, tr_json json, tr_fate *fates) {
    const tr_json without = tr_json_get(json, "without"), changes = tr_json_get(json, "changes"),
                  added = tr_json_get(json, "components");
    for (size_t i = 0; i < base->count; i++) fates[i] = (tr_fate){0};
    for (size_t i = 0; i < tr_json_count(without); i++) {
        const size_t target = tr_target_of(base, tr_json_text(tr_json_at(without, i)));
        if (target < base->count) fates[target].is_dropped = true;
    }
    if (tr_json_count(without) > 0) spare_the_needed(base, fates);
    for (size_t i = 0, count = tr_json_count(changes); i < count + tr_json_count(added); i++) {
        const tr_json entry = i < count ? tr_json_at(changes, i) : tr_json_at(added, i - count);
        const char *name = tr_json_text(tr_json_get(entry, "type"));
        const size_t target =
            i < count ? tr_target_of(base, name) : tr_target_of_added(base, fates, name ? tr_type_find(name) : NULL);
        if (target < base->count && !tr_json_exists(fates[target].change)) fates[target].change = entry;
    }
}

uint32_t tr_part_for(const tr_scene *prefab, tr_json override) {
    const char *id = tr_json_text(tr_json_get(override, "id"));
    uint64_t key;
    uint32_t part;
    return prefab && id && tr_scene_find(prefab, id, strlen(id), &key, &part) ? part : 0;
}

bool tr_is_removal(tr_json override) {
    bool is_removed = false;
    return tr_json_bool(tr_json_optional(override, "removed"), &is_removed, NULL) && is_removed;
}
