// Whole instances in a draft: starting one afresh, moving its overrides into its prefab, and making objects one.
#include "scene/drafting.h"

#include "base/hush.h"
#include "world/parts.h"

#include <troupe/transform.h>

// The position and the rotation of an instance are its own.
static void keep_place(tr_world *w, tr_obj o, const tr_transform *place) {
    tr_transform *at = place ? tr_add(w, o, tr_transform) : NULL;
    if (!at) return;
    at->position = place->position;
    at->rotation = place->rotation;
}

// ---- Reverting ----

static tr_obj start_afresh(tr_draft *draft, const tr_instance_survey *old) {
    tr_world *w = draft->w;
    const tr_obj root = old->objects[0], parent = tr_parent(w, root);
    const tr_obj fresh = tr_spawn_prefab(w, old->prefab->path, &(tr_spawn_options){.parent = parent});
    tr_draft_adopt(draft, fresh);
    tr_draft_move(draft, fresh, parent, root, NULL);
    tr_draft_set_id(draft, fresh, tr_identity_of(w, root).id);
    tr_set_name(w, fresh, tr_name_of(w, root));
    keep_place(w, fresh, tr_get(w, root, tr_transform));

    tr_instance_survey heir;
    tr_map heirs = {0};
    const size_t count = tr_survey_begin(&heir, w, fresh, NULL) ? old->prefab->outline.count : 0;
    for (size_t i = 0; i < count; i++)
        if (old->objects[i].index) tr_map_set(&heirs, tr_obj_key(old->objects[i]), tr_obj_key(heir.objects[i]));
    tr_survey_end(&heir);
    tr_draft_redirect(draft, &heirs);
    tr_map_free(&heirs);
    tr_draft_delete(draft, &root, 1);
    return fresh;
}

tr_obj tr_draft_revert(tr_draft *draft, tr_obj root, const tr_override *only, tr_error *error) {
    tr_instance_survey survey;
    if (!tr_survey_begin(&survey, draft->w, root, error) || (only && !tr_survey_revert(&survey, draft, only, error)))
        root = TR_NO_OBJ;
    else if (!only)
        root = start_afresh(draft, &survey);
    tr_survey_end(&survey);
    return root;
}

// ---- Applying ----

typedef struct applier {
    tr_draft *draft, *prefab;
    tr_instance_survey survey;
    tr_obj *parts; // for each of the prefab's objects, that in its draft
    tr_map twins;  // from the handles of the instance to those
    bool has_left; // a reference that was copied leads out of the instance
} applier;

static tr_obj twin_of(void *context, tr_obj o) {
    applier *a = context;
    uint64_t bits = 0;
    a->has_left |= !tr_map_get(&a->twins, tr_obj_key(o), &bits) && tr_alive(a->draft->w, o);
    return tr_obj_of_key(bits);
}

// A variant's file has the id of its root before those of its parts.
static tr_obj find_part(const tr_map *named, const tr_scene *prefab, size_t part) {
    const char *id = prefab->outline.at[part].id;
    uint64_t bits = 0;
    if (!id || tr_map_get(named, tr_name_hash(id).hash, &bits)) return tr_obj_of_key(bits);
    char *longer = tr_text_format("%s/%s", prefab->outline.at[0].id, id);
    tr_map_get(named, tr_name_hash(longer).hash, &bits);
    tr_free(longer);
    return tr_obj_of_key(bits);
}

static bool find_twins(applier *a, tr_error *error) {
    const tr_scene *prefab = a->survey.prefab;
    tr_save_order order;
    tr_error cause;
    tr_map named = {0};
    bool ok = tr_save_order_make(&order, a->prefab->w, &cause);
    for (size_t i = 0; ok && i < order.outline.count; i++) {
        const tr_obj o = order.outline.at[i].obj;
        tr_map_set(&named, tr_name_hash(tr_save_order_id(&order, o)).hash, tr_obj_key(o));
    }
    a->parts = tr_alloc_zero(prefab->outline.count * sizeof *a->parts);
    for (size_t i = 0; ok && i < prefab->outline.count; i++) {
        if (prefab->sources.at[i].is_removed) continue;
        ok = (a->parts[i] = find_part(&named, prefab, i)).index != 0;
        const tr_obj own = a->survey.objects[i];
        if (own.index) tr_map_set(&a->twins, tr_obj_key(own), tr_obj_key(a->parts[i]));
    }
    tr_map_free(&named);
    tr_save_order_free(&order);
    return ok || tr_error_set(error, a->prefab->file, 0, 0, "the prefab has changed since the instance was made");
}

// A copy for the prefab's world, which the caller releases and frees.
static void *carry_over(applier *a, const tr_type *type, const void *value) {
    void *copy = memcpy(tr_alloc(type->size), value, type->size);
    tr_value_adopt(a->prefab->w, a->draft->w, tr_record_of(type), copy);
    tr_value_remap(a->prefab->w, tr_record_of(type), copy, twin_of, a);
    return copy;
}

static void apply_field(applier *a, const tr_override *only, const void *component, void *twin) {
    // The other fields start as their defaults, so that only this one's references count.
    const tr_type *type = only->type;
    void *alone = memcpy(tr_alloc(type->size), type->defaults, type->size);
    void *whole = tr_alloc(type->size);
    tr_value_copy(a->draft->w, tr_record_of(type), whole, component);
    tr_take_field(a->draft->w, type, only->field, alone, whole);
    void *copy = carry_over(a, type, alone);
    tr_take_field(a->prefab->w, type, only->field, twin, copy);
    tr_value_release(a->draft->w, type, alone);
    tr_free(copy);
    tr_free(whole);
    tr_free(alone);
}

static bool apply_in_component(applier *a, const tr_override *only, tr_obj twin, tr_error *error) {
    tr_world *w = a->draft->w, *to = a->prefab->w;
    const void *component = tr_component_at(w, only->obj, only->component);
    void *heir;
    if (only->kind == TR_OVERRIDE_ADDED_COMPONENT) {
        void *copy = carry_over(a, only->type, component);
        heir = tr_component_add(to, twin, only->type, copy);
        tr_value_release(to, only->type, copy);
        tr_free(copy);
    } else {
        heir = tr_component_at(to, twin, tr_survey_base(&a->survey, only));
    }
    tr_instance found;
    if (!tr_instance_find(to, twin, heir, &found) || &found.type->type != only->type)
        return tr_error_set(error, a->prefab->file, 0, 0, "the prefab has no such component");
    if (only->kind == TR_OVERRIDE_FIELD)
        apply_field(a, only, component, heir);
    else
        tr_enable(to, twin, heir, tr_wants_enabling(w, only->obj, component, NULL));
    return !a->has_left || tr_error_set(error, NULL, 0, 0, "a prefab cannot refer to an object outside it");
}

// Overrides name a component by its type and its rank, so those of the instance's others would lose their target.
static bool apply_removal(applier *a, const tr_override *only, tr_obj twin, tr_error *error) {
    tr_world *to = a->prefab->w;
    if (tr_component_get(a->draft->w, only->obj, only->type)) {
        const tr_source *base = &a->survey.prefab->sources.at[tr_survey_part(&a->survey, only->obj)];
        bool is_last = only->type->multiple;
        for (size_t i = only->component + 1; i < base->count; i++) is_last &= base->listed[i].type != only->type;
        if (!is_last) return tr_error_set(error, NULL, 0, 0, "the object has another %s: apply all", only->type->name);
    }
    void *heir = tr_component_at(to, twin, only->component);
    tr_instance found;
    if (!tr_instance_find(to, twin, heir, &found) || &found.type->type != only->type)
        return tr_error_set(error, a->prefab->file, 0, 0, "the prefab has no such component");
    return tr_detach(to, twin, heir) ||
           tr_error_set(error, a->prefab->file, 0, 0, "another component needs the %s", only->type->name);
}

// What was removed comes back here, so that the reload takes it away and leaves no override behind.
static bool apply_one(applier *a, const tr_override *only, tr_error *error) {
    tr_world *w = a->draft->w, *to = a->prefab->w;
    const tr_obj o = only->obj, twin = twin_of(a, o);
    if (only->kind == TR_OVERRIDE_NAME) tr_set_name(to, twin, tr_name_of(w, o));
    if (only->kind == TR_OVERRIDE_TAG) tr_set_tag(to, twin, tr_tag_of(w, o));
    if (only->kind == TR_OVERRIDE_ACTIVE) tr_set_active(to, twin, tr_is_active_self(w, o));
    if (only->kind == TR_OVERRIDE_REMOVED_OBJECT) tr_draft_delete(a->prefab, &a->parts[only->component], 1);
    if (only->kind == TR_OVERRIDE_REMOVED_COMPONENT && !apply_removal(a, only, twin, error)) return false;
    const bool is_in_component = only->kind >= TR_OVERRIDE_ENABLED && only->kind <= TR_OVERRIDE_ADDED_COMPONENT;
    return (!is_in_component || apply_in_component(a, only, twin, error)) &&
           tr_survey_revert(&a->survey, a->draft, only, error);
}

static void add_twin(applier *a, tr_obj o) {
    tr_world *w = a->draft->w, *to = a->prefab->w;
    const tr_obj twin = tr_spawn(to, NULL);
    tr_set_parent(to, twin, twin_of(a, tr_parent(w, o)));
    tr_draft_give_id(a->prefab, twin);
    tr_note_copy(to, twin, w, o, TR_NOTE_PREFAB);
    tr_note_copy(to, twin, w, o, TR_NOTE_UNKNOWN);
    tr_map_set(&a->twins, tr_obj_key(o), tr_obj_key(twin));
}

static void copy_object(applier *a, tr_obj o) {
    tr_world *w = a->draft->w, *to = a->prefab->w;
    const tr_obj twin = twin_of(a, o);
    const size_t count = tr_components_of(w, o, NULL, 0);
    tr_component *components = tr_alloc(count * sizeof *components);
    tr_activation *activations = tr_alloc(count * sizeof *activations);
    tr_components_of(w, o, components, count);
    for (size_t i = 0; i < count; i++) {
        activations[i] = tr_wants_enabling(w, o, components[i].data, NULL) ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER;
        components[i].data = carry_over(a, components[i].type, components[i].data);
    }
    tr_replace_components(to, twin, components, activations, count);
    for (size_t i = 0; i < count; i++) tr_free((void *)(uintptr_t)components[i].data);
    tr_free(activations);
    tr_free(components);
    tr_set_name(to, twin, tr_name_of(w, o));
    tr_set_tag(to, twin, tr_tag_of(w, o));
    tr_set_active(to, twin, tr_is_active_self(w, o));
}

// It stays in the instance until tr_draft_give_way.
static bool apply_added(applier *a, tr_obj top, tr_error *error) {
    const tr_world *w = a->draft->w;
    for (tr_obj o = top; o.index; o = tr_next_within(w, o, top)) add_twin(a, o);
    for (tr_obj o = top; o.index; o = tr_next_within(w, o, top)) copy_object(a, o);
    return !a->has_left || tr_error_set(error, NULL, 0, 0, "a prefab cannot refer to an object outside it");
}

static void make_plain(applier *a) {
    for (size_t i = 0; i < a->survey.prefab->outline.count; i++) {
        const tr_obj o = a->survey.objects[i];
        if (!o.index) continue;
        tr_draft_touch(a->draft, o);
        tr_lineage_set(a->draft->w, o, (tr_lineage){0});
        if (i > 0) tr_draft_give_id(a->draft, o);
    }
}

static bool apply_all(applier *a, tr_error *error) {
    tr_world *w = a->draft->w, *to = a->prefab->w;
    const tr_obj root = a->survey.objects[0];
    for (size_t i = 0; i < a->survey.prefab->outline.count; i++) {
        const tr_obj o = a->survey.objects[i];
        if (!o.index) tr_destroy(to, a->parts[i]);
        if (o.index && tr_note_get(w, o, TR_NOTE_UNKNOWN, NULL))
            return tr_error_set(error, NULL, 0, 0, "\"%s\" has unknown data, which would be lost", tr_name_of(w, o));
    }
    for (tr_obj o = root; o.index; o = tr_next_within(w, o, root))
        if (!tr_map_get(&a->twins, tr_obj_key(o), NULL)) add_twin(a, o);
    const char *name = tr_name_of(to, a->parts[0]);
    const tr_transform *own = tr_get(to, a->parts[0], tr_transform);
    const tr_transform place = own ? *own : *(const tr_transform *)TR_TYPE(tr_transform)->defaults;
    for (tr_obj o = root; o.index; o = tr_next_within(w, o, root)) copy_object(a, o);
    tr_set_name(to, a->parts[0], name);
    if (tr_has(to, a->parts[0], tr_transform)) keep_place(to, a->parts[0], &place);
    make_plain(a);
    return true;
}

bool tr_draft_apply(tr_draft *draft, tr_obj root, const tr_override *only, tr_draft *prefab, tr_error *error) {
    applier a = {.draft = draft, .prefab = prefab};
    const bool ok = tr_survey_begin(&a.survey, draft->w, root, error) && find_twins(&a, error) &&
                    (!only                                    ? apply_all(&a, error)
                     : only->kind == TR_OVERRIDE_ADDED_OBJECT ? apply_added(&a, only->obj, error)
                                                              : apply_one(&a, only, error));
    tr_survey_end(&a.survey);
    tr_map_free(&a.twins);
    tr_free(a.parts);
    return ok;
}

// ---- Linking ----

static bool have_one_shape(const tr_world *a, tr_obj a_root, const tr_world *b, tr_obj b_root) {
    for (tr_obj x = a_root, y = b_root; x.index; x = tr_next_within(a, x, a_root), y = tr_next_within(b, y, b_root)) {
        if (!tr_first_child(a, x).index != !tr_first_child(b, y).index) return false;
        if (!tr_same(x, a_root) && !tr_next_sibling(a, x).index != !tr_next_sibling(b, y).index) return false;
    }
    return true;
}

bool tr_draft_give_way(tr_draft *draft, tr_obj added, tr_error *error) {
    tr_world *w = draft->w;
    tr_obj part = TR_NO_OBJ;
    for (tr_obj o = tr_first_child(w, tr_parent(w, added)); o.index; o = tr_next_sibling(w, o))
        if (tr_lineage_of(w, o).is_part) part = o;
    if (!part.index || !have_one_shape(w, added, w, part))
        return tr_error_set(error, NULL, 0, 0, "the prefab has not gained \"%s\"", tr_name_of(w, added));
    tr_map heirs = {0};
    for (tr_obj o = added, heir = part; o.index; o = tr_next_within(w, o, added), heir = tr_next_within(w, heir, part))
        tr_map_set(&heirs, tr_obj_key(o), tr_obj_key(heir));
    tr_draft_redirect(draft, &heirs);
    tr_map_free(&heirs);
    tr_draft_delete(draft, &added, 1);
    return true;
}

bool tr_draft_link(tr_draft *draft, tr_obj root, tr_prefab prefab, tr_error *error) {
    tr_world *w = draft->w;
    if (!tr_alive(w, root) || tr_lineage_of(w, root).is_part)
        return tr_error_set(error, NULL, 0, 0, "a part of an instance cannot be an instance itself");
    if (!tr_prefabs_load(tr_world_prefabs(w), prefab, error)) return false;
    tr_world *aside = tr_world_create(NULL);
    aside->inert = true;
    tr_world_set_prefabs(aside, tr_world_prefabs(w));
    const bool was_hushed = tr_log_hush(true); // with no assets there, on_enable would complain
    const tr_obj model = tr_spawn_prefab(aside, prefab, NULL);
    tr_log_hush(was_hushed);
    const bool fits = have_one_shape(w, root, aside, model);
    for (tr_obj o = root; fits && o.index; o = tr_next_within(w, o, root)) tr_draft_touch(draft, o);
    for (tr_obj o = root, twin = model; fits && o.index;
         o = tr_next_within(w, o, root), twin = tr_next_within(aside, twin, model)) {
        tr_note_copy(w, o, aside, twin, TR_NOTE_PREFAB);
        tr_note_set(w, o, TR_NOTE_UNKNOWN, NULL, 0);
    }
    tr_world_destroy(aside);
    return fits || tr_error_set(error, tr_name_text(prefab.path), 0, 0, "the prefab has other objects than \"%s\"",
                                tr_name_of(w, root));
}
