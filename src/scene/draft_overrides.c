// Lists the overrides of an instance, and takes single ones back. The saver decides what they are, so that they are
// just what the file will say.
#include "scene/drafting.h"

#include "world/parts.h"

// ---- Surveys ----

bool tr_survey_begin(tr_instance_survey *survey, tr_world *w, tr_obj root, tr_error *error) {
    *survey = (tr_instance_survey){0};
    tr_saver *s = &survey->saver;
    tr_saver_init(s, w);
    if (!tr_prefab_of(w, root).path.hash)
        return tr_error_set(error, NULL, 0, 0, "the object is no instance of a prefab");
    if (!tr_save_order_of_subtree(&s->order, w, root, &s->error))
        return tr_error_set(error, NULL, 0, 0, "%s", s->error.message);
    survey->prefab = s->order.instances.at[0].prefab;
    survey->objects = s->order.parts.at;
    const tr_lineage lineage = tr_lineage_of(w, root);
    return lineage.json_size == 0 || (survey->document = tr_json_parse_written(lineage.json, lineage.json_size, error));
}

void tr_survey_end(tr_instance_survey *survey) {
    tr_saver_free(&survey->saver);
    tr_json_free(survey->document);
}

// What the file said of a part.
static tr_json loaded_for(const tr_instance_survey *survey, uint32_t part) {
    const tr_json root = tr_json_root(survey->document), overrides = tr_json_get(root, "overrides");
    for (size_t i = 0; part && i < tr_json_count(overrides); i++)
        if (tr_part_for(survey->prefab, tr_json_at(overrides, i)) == part) return tr_json_at(overrides, i);
    return part ? (tr_json){0} : root;
}

bool tr_survey_compare(tr_instance_survey *survey, uint32_t part) {
    tr_saver *s = &survey->saver;
    tr_json_writer_free(&s->json);
    s->json = (tr_json_writer){0};
    tr_json_begin_object(&s->json, TR_JSON_INLINE);
    tr_saver_list_components(s, survey->objects[part]);
    if (!tr_saver_write_changes(s, (tr_standing){.part = part}, loaded_for(survey, part))) return false;
    tr_json_end(&s->json);
    return true;
}

// ---- Components by their numbers ----

static size_t index_of(const tr_world *w, tr_obj o, const void *data) {
    size_t older = tr_components_of(w, o, NULL, 0);
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next(&cursor, &instance); older--)
        if (instance.data == data) break;
    return older - 1;
}

void *tr_component_at(tr_world *w, tr_obj o, size_t index) {
    if (!tr_alive(w, o)) return NULL;
    size_t older = tr_components_of(w, o, NULL, 0);
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next(&cursor, &instance);)
        if (--older == index) return tr_instance_write(w, o, &instance);
    return NULL;
}

size_t tr_survey_base(tr_instance_survey *survey, const tr_override *override) {
    const uint32_t part = tr_survey_part(survey, override->obj);
    const size_t count = survey->prefab->sources.at[part].count;
    const tr_saver *s = &survey->saver;
    for (size_t i = tr_survey_compare(survey, part) ? 0 : count; i < count; i++)
        if (s->heirs.at[i].type && index_of(s->w, override->obj, s->heirs.at[i].data) == override->component) return i;
    return count;
}

// ---- Listing ----

typedef struct listing {
    tr_instance_survey survey;
    tr_override *overrides;
    size_t count, capacity;
} listing;

static void add(listing *l, tr_override override) {
    if (!override.name) override.name = tr_name_of(l->survey.saver.w, override.obj);
    if (l->count < l->capacity) l->overrides[l->count] = override;
    l->count++;
}

static void list_labels(listing *l, uint32_t part) {
    const tr_world *w = l->survey.saver.w;
    const tr_obj o = l->survey.objects[part];
    const tr_source *base = &l->survey.prefab->sources.at[part];
    const tr_json loaded = loaded_for(&l->survey, part);
    if (strcmp(tr_name_of(w, o), tr_name_text(base->name)) != 0 || tr_json_exists(tr_json_get(loaded, "name")))
        add(l, (tr_override){.kind = TR_OVERRIDE_NAME, .obj = o});
    if (strcmp(tr_tag_of(w, o), tr_name_text(base->tag)) != 0 || tr_json_exists(tr_json_get(loaded, "tag")))
        add(l, (tr_override){.kind = TR_OVERRIDE_TAG, .obj = o});
    if (tr_is_active_self(w, o) == base->is_off || tr_json_exists(tr_json_get(loaded, "active")))
        add(l, (tr_override){.kind = TR_OVERRIDE_ACTIVE, .obj = o});
}

static void list_change(listing *l, tr_obj o, const tr_attached *heir, tr_json change) {
    const size_t index = index_of(l->survey.saver.w, o, heir->data);
    if (tr_json_exists(tr_json_get(change, "active")))
        add(l, (tr_override){TR_OVERRIDE_ENABLED, o, index, heir->type, NULL, NULL});
    for (size_t i = 0; i < heir->type->field_count; i++)
        if (tr_json_exists(tr_json_get(change, heir->type->fields[i].name)))
            add(l, (tr_override){TR_OVERRIDE_FIELD, o, index, heir->type, &heir->type->fields[i], NULL});
}

static void list_components(listing *l, uint32_t part) {
    if (!tr_survey_compare(&l->survey, part)) return;
    const tr_saver *s = &l->survey.saver;
    const tr_obj o = l->survey.objects[part];
    const tr_source *base = &l->survey.prefab->sources.at[part];
    tr_json_document *written = tr_json_parse_written(s->json.text.at, s->json.text.count, NULL);
    const tr_json changes = tr_json_get(tr_json_root(written), "changes");
    for (size_t i = 0; i < tr_json_count(changes); i++) {
        const size_t target = tr_target_of(base, tr_json_text(tr_json_get(tr_json_at(changes, i), "type")));
        if (target < base->count) list_change(l, o, &s->heirs.at[target], tr_json_at(changes, i));
    }
    tr_json_free(written);
    for (const tr_attached *added = s->components.at; added && added < s->components.at + s->components.count; added++)
        add(l, (tr_override){TR_OVERRIDE_ADDED_COMPONENT, o, index_of(s->w, o, added->data), added->type, NULL, NULL});
    for (size_t i = 0; i < base->count; i++)
        if (!s->heirs.at[i].type)
            add(l, (tr_override){TR_OVERRIDE_REMOVED_COMPONENT, o, i, base->listed[i].type, NULL, NULL});
}

static void list_part(listing *l, uint32_t part) {
    const tr_world *w = l->survey.saver.w;
    const tr_obj o = l->survey.objects[part];
    const tr_source *base = &l->survey.prefab->sources.at[part];
    if (!o.index) {
        const tr_obj parent = l->survey.objects[l->survey.prefab->outline.at[part].parent];
        if (parent.index && !base->is_removed)
            add(l, (tr_override){TR_OVERRIDE_REMOVED_OBJECT, parent, part, NULL, NULL, tr_name_text(base->name)});
        return;
    }
    list_labels(l, part);
    list_components(l, part);
    for (tr_obj child = tr_first_child(w, o); child.index; child = tr_next_sibling(w, child))
        if (tr_survey_part(&l->survey, child) == 0)
            add(l, (tr_override){.kind = TR_OVERRIDE_ADDED_OBJECT, .obj = child});
}

size_t tr_draft_overrides(tr_draft *draft, tr_obj root, tr_override *overrides, size_t capacity) {
    listing l = {.overrides = overrides, .capacity = capacity};
    if (tr_survey_begin(&l.survey, draft->w, root, NULL))
        for (uint32_t part = 0; part < l.survey.prefab->outline.count; part++) list_part(&l, part);
    tr_survey_end(&l.survey);
    return l.count;
}

// ---- Reverting one ----

// From an instance down to a field: overrides, one of them, its changes, and one of those.
enum { NOTE_DEPTH = 5 };

static void copy_without(tr_json_writer *out, tr_json json, tr_json dropped, int depth) {
    const bool is_object = tr_json_kind_of(json) == TR_JSON_OBJECT;
    if (depth == NOTE_DEPTH || tr_json_count(json) == 0) {
        tr_json_write_copy(out, json);
        return;
    }
    (is_object ? tr_json_begin_object : tr_json_begin_array)(out, TR_JSON_INLINE);
    for (size_t i = 0; i < tr_json_count(json); i++) {
        const tr_json inner = tr_json_at(json, i);
        if (inner.node_ == dropped.node_) continue;
        if (is_object) tr_json_write_key(out, inner.key_);
        copy_without(out, inner, dropped, depth + 1);
    }
    tr_json_end(out);
}

// An override that a file had stays one whatever its value, until it is taken out of the root's note.
static void forget(const tr_instance_survey *survey, tr_world *w, tr_json loaded) {
    if (!tr_json_exists(loaded)) return;
    tr_json_writer out = {0};
    copy_without(&out, tr_json_root(survey->document), loaded, 0);
    const char *path = tr_name_text(survey->prefab->path.path);
    tr_lineage_set(w, survey->objects[0],
                   (tr_lineage){.prefab = path, .json = out.text.at, .json_size = out.text.count});
    tr_json_writer_free(&out);
}

static void swap_field(const tr_field *field, unsigned char *a, unsigned char *b) {
    const size_t end = field->offset + field->type->size * tr_field_elements(field);
    for (size_t i = field->offset; i < end; i++) {
        const unsigned char byte = a[i];
        a[i] = b[i], b[i] = byte;
    }
}

void tr_take_field(tr_world *w, const tr_type *type, const tr_field *field, void *to, void *from) {
    swap_field(field, to, from);
    if (field->count) swap_field(field->count, to, from);
    tr_value_release(w, type, from);
}

static bool revert_in_component(tr_instance_survey *survey, tr_world *w, const tr_override *override, tr_error *error) {
    const tr_source *base = &survey->prefab->sources.at[tr_survey_part(survey, override->obj)];
    const size_t index = tr_survey_base(survey, override);
    if (index == base->count) return tr_error_set(error, NULL, 0, 0, "the prefab has no such component");
    const tr_listed *listed = &base->listed[index];
    const tr_json change = survey->saver.fates.at[index].change;
    void *component = tr_component_at(w, override->obj, override->component);
    if (override->kind == TR_OVERRIDE_ENABLED) {
        const bool by_default = listed->activation == TR_ACTIVATE_BY_DEFAULT && !listed->type->starts_inactive;
        tr_enable(w, override->obj, component, by_default || listed->activation == TR_ACTIVATE_ALWAYS);
        forget(survey, w, tr_json_get(change, "active"));
        return true;
    }
    void *inherited = tr_alloc(listed->type->size);
    tr_listed_copy(listed, survey->objects + base->scope, w, inherited);
    tr_take_field(w, listed->type, override->field, component, inherited);
    tr_free(inherited);
    forget(survey, w, tr_member_for(listed->type, override->field, change));
    return true;
}

static bool revert_removed_component(tr_instance_survey *survey, tr_world *w, const tr_override *override,
                                     tr_error *error) {
    const uint32_t part = tr_survey_part(survey, override->obj);
    if (!tr_survey_restore_component(survey, override->obj, override->component, w, error)) return false;
    const tr_json without = tr_json_get(loaded_for(survey, part), "without");
    for (size_t i = 0; i < tr_json_count(without); i++)
        if (tr_target_of(&survey->prefab->sources.at[part], tr_json_text(tr_json_at(without, i))) ==
            override->component)
            forget(survey, w, tr_json_at(without, i));
    return true;
}

bool tr_survey_revert(tr_instance_survey *survey, tr_draft *draft, const tr_override *override, tr_error *error) {
    tr_world *w = draft->w;
    const tr_obj o = override->obj;
    const uint32_t part = tr_survey_part(survey, o);
    const tr_source *base = &survey->prefab->sources.at[part];
    tr_draft_touch(draft, o);
    switch (override->kind) {
    case TR_OVERRIDE_NAME: tr_set_name(w, o, tr_name_text(base->name)); break;
    case TR_OVERRIDE_TAG: tr_set_tag(w, o, tr_name_text(base->tag)); break;
    case TR_OVERRIDE_ACTIVE: tr_set_active(w, o, !base->is_off); break;
    case TR_OVERRIDE_ADDED_COMPONENT:
        return tr_detach(w, o, tr_component_at(w, o, override->component)) ||
               tr_error_set(error, NULL, 0, 0, "another component needs the %s", override->type->name);
    case TR_OVERRIDE_REMOVED_COMPONENT: return revert_removed_component(survey, w, override, error);
    case TR_OVERRIDE_ADDED_OBJECT: tr_draft_delete(draft, &o, 1); return true;
    case TR_OVERRIDE_REMOVED_OBJECT:
        tr_survey_restore_object(survey, draft, (uint32_t) override->component);
        forget(survey, w, loaded_for(survey, (uint32_t) override->component));
        return true;
    default: return revert_in_component(survey, w, override, error);
    }
    static const char *const KEYS[] = {
        [TR_OVERRIDE_NAME] = "name", [TR_OVERRIDE_TAG] = "tag", [TR_OVERRIDE_ACTIVE] = "active"};
    forget(survey, w, tr_json_get(loaded_for(survey, part), KEYS[override->kind]));
    return true;
}
