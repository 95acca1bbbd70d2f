// Brings back a component or an object that an instance has removed from its prefab's.
#include "scene/drafting.h"

#include "world/parts.h"

// The caller releases and frees it. `objects` stand for the prefab's.
static void *inherited_value(tr_world *w, const tr_source *base, size_t index, const tr_obj *objects) {
    void *value = tr_alloc(base->listed[index].type->size);
    tr_listed_copy(&base->listed[index], objects + base->scope, w, value);
    return value;
}

typedef struct outfit {
    TR_ARRAY(tr_component) components; // with values of their own
    TR_ARRAY(tr_activation) activations;
} outfit;

static void add_inherited(outfit *set, tr_world *w, const tr_source *base, size_t index, const tr_obj *objects) {
    tr_array_push(&set->components, (tr_component){base->listed[index].type, inherited_value(w, base, index, objects)});
    tr_array_push(&set->activations, (tr_activation)base->listed[index].activation);
}

static void add_own(outfit *set, tr_world *w, tr_obj o, tr_component own) {
    void *value = tr_alloc(own.type->size);
    tr_value_copy(w, tr_record_of(own.type), value, own.data);
    tr_array_push(&set->components, (tr_component){own.type, value});
    tr_array_push(&set->activations, tr_wants_enabling(w, o, own.data, NULL) ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER);
}

static void put_on(outfit *set, tr_world *w, tr_obj o) {
    tr_replace_components(w, o, set->components.at, set->activations.at, set->components.count);
    for (size_t i = 0; i < set->components.count; i++) tr_free((void *)(uintptr_t)set->components.at[i].data);
    tr_array_free(&set->components);
    tr_array_free(&set->activations);
}

// ---- A component ----

static bool has_needs(const tr_saver *s, const tr_type *type, tr_error *error) {
    for (size_t i = 0; i < type->need_count; i++) {
        size_t heir = 0;
        while (heir < s->heirs.count && s->heirs.at[heir].type != type->needs[i]) heir++;
        if (heir == s->heirs.count)
            return tr_error_set(error, NULL, 0, 0, "the %s needs the %s: revert that first", type->name,
                                type->needs[i]->name);
    }
    return true;
}

// One of a single type that was added again takes the place, and keeps its values.
bool tr_survey_restore_component(tr_instance_survey *survey, tr_obj o, size_t index, tr_world *w, tr_error *error) {
    const uint32_t part = tr_survey_part(survey, o);
    const tr_source *base = &survey->prefab->sources.at[part];
    const tr_type *type = base->listed[index].type;
    if (!tr_survey_compare(survey, part)) return tr_error_set(error, NULL, 0, 0, "%s", survey->saver.error.message);
    if (!has_needs(&survey->saver, type, error)) return false;
    size_t place = 0;
    for (size_t i = 0; i < index; i++) place += survey->saver.heirs.at[i].type != NULL;

    const size_t count = tr_components_of(w, o, NULL, 0);
    tr_component *own = tr_alloc(count * sizeof *own);
    tr_components_of(w, o, own, count);
    size_t again = type->multiple ? count : place;
    while (again < count && own[again].type != type) again++;
    outfit set = {0};
    for (size_t i = 0; i <= count; i++) {
        if (i == place && again < count) add_own(&set, w, o, own[again]);
        if (i == place && again == count) add_inherited(&set, w, base, index, survey->objects);
        if (i < count && i != again) add_own(&set, w, o, own[i]);
    }
    tr_free(own);
    put_on(&set, w, o);
    return true;
}

// ---- An object ----

// The fields of a part that differ from the prefab's only for want of the objects that are back refer to them again.
static void mend_references(tr_instance_survey *survey, tr_draft *draft, uint32_t part, const tr_obj *objects) {
    tr_world *w = draft->w;
    const tr_source *base = &survey->prefab->sources.at[part];
    if (!tr_survey_compare(survey, part)) return;
    for (size_t i = 0, passed = 0; i < base->count; i++) {
        const tr_type *type = survey->saver.heirs.at[i].type;
        passed += type != NULL;
        if (!type || !tr_record_of(type)->has_objs) continue;
        tr_draft_touch(draft, objects[part]);
        void *own = tr_component_at(w, objects[part], passed - 1);
        void *without = inherited_value(w, base, i, survey->objects);
        for (const tr_field *field = type->fields; field < type->fields + type->field_count; field++) {
            if (!tr_field_same(w, field, own, without)) continue;
            void *with = inherited_value(w, base, i, objects);
            tr_take_field(w, type, field, own, with);
            tr_free(with);
        }
        tr_value_release(w, type, without);
        tr_free(without);
    }
}

static void make_part(tr_draft *draft, const tr_scene *prefab, size_t part, const tr_obj *objects) {
    tr_world *w = draft->w;
    const tr_source *base = &prefab->sources.at[part];
    const tr_obj o = objects[part];
    tr_draft_set_id(draft, o, NULL);
    tr_part_set(w, o, prefab->keys[part]);
    tr_set_name(w, o, tr_name_text(base->name));
    tr_set_tag(w, o, tr_name_text(base->tag));
    tr_set_active(w, o, !base->is_off);
    outfit set = {0};
    for (size_t i = 0; i < base->count; i++) add_inherited(&set, w, base, i, objects);
    put_on(&set, w, o);
}

void tr_survey_restore_object(tr_instance_survey *survey, tr_draft *draft, uint32_t part) {
    tr_world *w = draft->w;
    const tr_scene *prefab = survey->prefab;
    const size_t count = prefab->outline.count;
    const tr_obj parent = survey->objects[prefab->outline.at[part].parent];
    tr_obj next = tr_first_child(w, parent);
    while (next.index && tr_survey_part(survey, next) != 0 && tr_survey_part(survey, next) < part)
        next = tr_next_sibling(w, next);

    tr_obj *objects = memcpy(tr_alloc(count * sizeof *objects), survey->objects, count * sizeof *objects);
    for (size_t i = part; i < count; i++) {
        const uint32_t above = prefab->outline.at[i].parent;
        const bool is_inside = objects[above].index && !survey->objects[above].index;
        if (prefab->sources.at[i].is_removed || (i != part && !is_inside)) continue;
        objects[i] = tr_spawn(w, NULL);
        tr_set_parent(w, objects[i], objects[above]);
    }
    tr_draft_adopt(draft, objects[part]);
    tr_draft_place(draft, objects[part], parent, next);
    for (uint32_t i = 0; i < count; i++) {
        if (survey->objects[i].index)
            mend_references(survey, draft, i, objects);
        else if (objects[i].index)
            make_part(draft, prefab, i, objects);
    }
    tr_free(objects);
}
