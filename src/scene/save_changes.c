// Writes how the components of an object in an instance differ from those that its prefab gives it.
#include "scene/saver.h"

#include "world/value.h"

#include <troupe/object.h>

typedef struct comparison {
    tr_saver *s;
    const tr_source *base;
    const tr_obj *objects; // for the mentions in the base's values
} comparison;

// A component and the prefab's, in forms that can be compared: in one world, and with no object for a dead one.
typedef struct pair {
    const tr_world *world;
    const void *value, *base;
} pair;

static tr_obj if_alive(void *context, tr_obj o) {
    return tr_alive(((const tr_saver *)context)->w, o) ? o : TR_NO_OBJ;
}

static pair pair_up(const comparison *c, const tr_attached *heir, size_t index) {
    tr_saver *s = c->s;
    const tr_listed *listed = &c->base->listed[index];
    const tr_record *type = tr_record_of(listed->type);
    if (!type->has_lists && !type->has_objs) return (pair){s->w, heir->data, listed->value};
    if (type->has_lists && !s->lists) s->lists = tr_lists_create();
    tr_arena_reset(&s->scratch);
    void *base = tr_arena_alloc(&s->scratch, type->type.size), *value = tr_arena_alloc(&s->scratch, type->type.size);
    tr_listed_copy(listed, c->objects, s->lists, base);
    memcpy(value, heir->data, type->type.size);
    if (type->has_lists) tr_value_adopt(s->lists, s->w, type, value);
    tr_value_remap(s->lists, type, value, if_alive, s);
    return (pair){type->has_lists ? s->lists : s->w, value, base};
}

// ---- Which stands for which ----

static size_t next_of_type(const comparison *c, const tr_type *type, size_t index) {
    while (index < c->base->count && (c->base->listed[index].type != type || c->s->fates.at[index].is_dropped)) index++;
    return index;
}

// Where instances of a multiple type were removed, an equal value tells which ones are left.
static size_t find_base(const comparison *c, size_t component, size_t from) {
    const tr_attached *heir = &c->s->components.at[component];
    const size_t first = next_of_type(c, heir->type, from);
    if (!heir->type->multiple) return first;
    ptrdiff_t surplus = 0;
    for (size_t i = first; i < c->base->count; i = next_of_type(c, heir->type, i + 1)) surplus++;
    for (size_t i = component; i < c->s->components.count; i++) surplus -= c->s->components.at[i].type == heir->type;
    for (size_t i = first, passed = 0; surplus > 0 && passed <= (size_t)surplus; passed++) {
        const pair both = pair_up(c, heir, i);
        if (tr_value_same(both.world, heir->type, both.value, both.base)) return i;
        i = next_of_type(c, heir->type, i + 1);
    }
    return first;
}

// A load attaches the prefab's components in their order, and then the added ones. So from the first that does not fit
// that order, all count as added.
static void find_heirs(const comparison *c) {
    tr_saver *s = c->s;
    s->heirs.count = 0;
    tr_array_resize(&s->heirs, c->base->count);
    size_t inherited = 0;
    for (size_t next = 0; inherited < s->components.count; inherited++) {
        const size_t index = find_base(c, inherited, next);
        if (index == c->base->count) break;
        s->heirs.at[index] = s->components.at[inherited];
        next = index + 1;
    }
    s->components.count -= inherited;
    for (size_t i = 0; i < s->components.count; i++) s->components.at[i] = s->components.at[inherited + i];
}

static bool is_listed(tr_json entries, const tr_type *type) {
    for (size_t i = 0; i < tr_json_count(entries); i++) {
        const char *name = tr_json_text(tr_json_get(tr_json_at(entries, i), "type"));
        if (name && tr_type_find(name) == type) return true;
    }
    return false;
}

// Whether a load would attach just this, just here, because the next needs it.
static bool is_implied(const tr_attached *added, const tr_type *next) {
    const tr_type *type = added->type;
    bool is_needed = false;
    for (size_t i = 0; i < next->need_count; i++) is_needed |= next->needs[i] == type;
    return is_needed && !type->multiple && added->active != type->starts_inactive &&
           memcmp(added->data, type->defaults, type->size) == 0;
}

// Written down, such a component would override the prefab's in every field: once that gets one, or already, if it has
// one through a type that is unknown today.
static void leave_out_implied(tr_saver *s, tr_json loaded) {
    size_t kept = 0;
    for (size_t i = 0; i < s->components.count; i++) {
        const tr_attached added = s->components.at[i];
        if (i + 1 == s->components.count || !is_implied(&added, s->components.at[i + 1].type) ||
            is_listed(loaded, added.type))
            s->components.at[kept++] = added;
    }
    s->components.count = kept;
}

// ---- Writing ----

static void write_target(const comparison *c, size_t index) {
    const tr_type *type = c->base->listed[index].type;
    char *name = type->multiple ? tr_target_name(c->base, index) : NULL;
    tr_json_write_string(&c->s->json, name ? name : type->name);
    tr_free(name);
}

static bool write_change(const comparison *c, size_t index) {
    tr_saver *s = c->s;
    const tr_attached *heir = &s->heirs.at[index];
    const tr_json loaded = s->fates.at[index].change;
    const tr_activation activation = (tr_activation)c->base->listed[index].activation;
    const bool starts_active =
        activation == TR_ACTIVATE_BY_DEFAULT ? !heir->type->starts_inactive : activation == TR_ACTIVATE_ALWAYS;
    const bool sets_flag = heir->active != starts_active || tr_json_exists(tr_json_get(loaded, "active"));
    const pair both = pair_up(c, heir, index);
    if (!sets_flag && !tr_json_exists(loaded) && memcmp(both.value, both.base, heir->type->size) == 0) return true;

    const tr_json_bookmark before = tr_json_bookmark_here(&s->json);
    tr_json_begin_object(&s->json, TR_JSON_ROW);
    tr_json_write_key(&s->json, "type");
    write_target(c, index);
    if (sets_flag) {
        tr_json_write_key(&s->json, "active");
        tr_json_write_bool(&s->json, heir->active);
    }
    tr_value_writer values = s->values;
    values.world = both.world;
    size_t written = 0;
    if (!tr_value_write_changes(&values, heir->type, both.value, both.base, loaded, &written)) return false;
    tr_json_end(&s->json);
    if (!sets_flag && written == 0) tr_json_take_back(&s->json, before);
    return true;
}

// In both lists, what was loaded and has no target comes last.
static bool write_change_list(const comparison *c, tr_json loaded) {
    tr_saver *s = c->s;
    const tr_json_bookmark before = tr_saver_begin_list(s, "changes", TR_JSON_LINES);
    for (size_t i = 0; i < c->base->count; i++)
        if (s->heirs.at[i].type && !write_change(c, i)) return false;
    for (size_t i = 0; i < tr_json_count(loaded); i++) {
        const tr_json entry = tr_json_at(loaded, i);
        if (tr_target_of(c->base, tr_json_text(tr_json_get(entry, "type"))) == c->base->count)
            tr_saver_copy_entry(s, entry);
    }
    tr_saver_end_list(s, before);
    return true;
}

static void write_without(const comparison *c, tr_json loaded) {
    tr_saver *s = c->s;
    const tr_json_bookmark before = tr_saver_begin_list(s, "without", TR_JSON_INLINE);
    for (size_t i = 0; i < c->base->count; i++)
        if (!s->heirs.at[i].type) write_target(c, i);
    for (size_t i = 0; i < tr_json_count(loaded); i++) {
        const size_t target = tr_target_of(c->base, tr_json_text(tr_json_at(loaded, i)));
        if (target == c->base->count || s->heirs.at[target].type) tr_json_write_copy(&s->json, tr_json_at(loaded, i));
    }
    tr_saver_end_list(s, before);
}

bool tr_saver_write_changes(tr_saver *s, tr_standing standing, tr_json loaded) {
    const tr_saved_instance *instance = &s->order.instances.at[standing.instance];
    const tr_source *base = &instance->prefab->sources.at[standing.part];
    const comparison c = {s, base, s->order.parts.at + instance->first + base->scope};
    tr_array_resize(&s->fates, base->count);
    tr_fates_of(base, loaded, s->fates.at);
    find_heirs(&c);
    leave_out_implied(s, tr_json_get(loaded, "components"));
    if (!write_change_list(&c, tr_json_get(loaded, "changes"))) return false;
    write_without(&c, tr_json_get(loaded, "without"));
    return true;
}
