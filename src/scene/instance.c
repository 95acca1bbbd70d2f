// Instances in a file: lays out a prefab's objects after the one that asks for it, and applies the overrides.
#include "scene/fates.h"
#include "scene/loader.h"

static const tr_placed *instance_of(const tr_loader *l) {
    return &l->scene->instances.at[l->scene->sources.at[l->current].instance];
}

// ---- Objects ----

static bool make_room(tr_loader *l, tr_json path, size_t parts) {
    tr_scene *scene = l->scene;
    if (l->is_prefab && scene->outline.count + parts > TR_PREFAB_MAX_OBJECTS)
        return tr_json_fail(path, l->error, "the prefab would have more objects than the limit of %d",
                            TR_PREFAB_MAX_OBJECTS);
    if ((l->instanced += parts + 1) > TR_SCENE_MAX_INSTANCED)
        return tr_json_fail(path, l->error, "the file's instances would bring more objects than the limit of %d",
                            TR_SCENE_MAX_INSTANCED);
    return (tr_array_try_add(&scene->sources, parts) && tr_array_try_add(&scene->outline, parts)) ||
           tr_loader_out_of_memory(l, path);
}

static void lay_out(tr_scene *scene, const tr_scene *prefab, uint32_t root) {
    const tr_source written = scene->sources.at[root];
    for (uint32_t i = 0; i < prefab->outline.count; i++) {
        tr_source *source = &scene->sources.at[root + i];
        *source = prefab->sources.at[i];
        source->instance = written.instance;
        source->scope += root;
        source->node = written.node;
        source->is_written = i == 0;
        source->has_unknown = false;
        const tr_outline_node *node = &prefab->outline.at[i];
        if (i > 0)
            scene->outline.at[root + i] =
                (tr_outline_node){.name = node->name, .parent = root + node->parent, .place = node->place};
    }
    if (!scene->outline.at[root].name) scene->outline.at[root].name = prefab->outline.at[0].name;
}

bool tr_loader_place(tr_loader *l, tr_json path) {
    tr_scene *scene = l->scene;
    const tr_scene *prefab = tr_loader_prefab(l, path);
    l->has_failed |= !prefab;
    if (l->reading->has_stopped) return false;
    if (!tr_array_try_push(&scene->instances, (tr_placed){prefab, l->current}))
        return tr_loader_needs(l, tr_loader_out_of_memory(l, path));
    scene->sources.at[l->current].instance = (uint32_t)scene->instances.count - 1;
    if (!prefab) return true;
    if (!tr_loader_needs(l, make_room(l, path, prefab->outline.count - 1))) return false;
    lay_out(scene, prefab, l->current);
    return true;
}

void tr_loader_remove_parts(tr_loader *l, tr_json overrides) {
    const tr_scene *prefab = instance_of(l)->prefab;
    tr_source *sources = &l->scene->sources.at[l->current];
    bool has_removed = false;
    for (size_t i = 0; i < tr_json_count(overrides); i++) {
        const tr_json override = tr_json_at(overrides, i);
        const uint32_t part = tr_is_removal(override) ? tr_part_for(prefab, override) : 0;
        if (part) has_removed = sources[part].is_removed = true;
    }
    for (size_t i = 1; has_removed && i < prefab->outline.count; i++)
        sources[i].is_removed |= sources[prefab->outline.at[i].parent].is_removed;
}

static void warn_of_part(tr_loader *l, const tr_scene *prefab, tr_json id) {
    const char *path = tr_name_text(prefab->path.path), *text = tr_json_text(id);
    if (!tr_loader_deserves_warning(l, path, id)) return;
    tr_spelling spelling = {.word = text};
    for (size_t i = 1; i < prefab->outline.count; i++) tr_spelling_consider(&spelling, prefab->outline.at[i].id);
    if (strcmp(text, prefab->outline.at[0].id) == 0)
        tr_loader_warn(l, id,
                       "the override of \"%s\" is kept, but does nothing: that is the root of %s, so the instance "
                       "itself stands for it",
                       text, path);
    else
        tr_loader_warn(l, id, "the override of \"%s\" is kept, but does nothing: %s has no object with that id%s", text,
                       path, tr_spelling_hint(&spelling));
}

bool tr_loader_find_part(tr_loader *l, tr_json override, uint32_t *part) {
    const tr_scene *prefab = instance_of(l)->prefab;
    const tr_json id = tr_json_get(override, "id");
    const char *text = "";
    *part = TR_NO_PARENT;
    if (!tr_json_expect(override, TR_JSON_OBJECT, l->error) || !tr_json_string(id, &text, l->error))
        return tr_loader_report(l);
    const uint32_t index = tr_part_for(prefab, override);
    if (index == 0) {
        if (prefab) warn_of_part(l, prefab, id);
        return tr_loader_passed(l, tr_json_expect(tr_json_optional(override, "children"), TR_JSON_ARRAY, l->error));
    }
    tr_source *source = &l->scene->sources.at[l->current + index];
    if (source->is_written)
        return tr_loader_passed(l, tr_json_fail(id, l->error, "\"%s\" already has an override, on line %d", text,
                                                tr_json_place_of(tr_scene_json_of(l->scene, l->current + index)).line));
    if (source->is_removed && !tr_is_removal(override) && tr_loader_deserves_warning(l, "<removed>", id))
        tr_loader_warn(l, id, "the override of \"%s\" is kept, but does nothing: it lies under a part that is removed",
                       text);
    source->is_written = true;
    source->node = override.node_;
    *part = l->current + index;
    return true;
}

// ---- Components ----

// An object of an instance, while its list of components is being made.
typedef struct overriding {
    tr_loader *l;
    const char *path; // of the prefab
    tr_source base;
    tr_fate *fates;
    tr_listed *list; // the prefab's, and then one for each in "components"
} overriding;

static void warn_of_component(const overriding *o, tr_json name, const char *what, const char *why) {
    if (tr_loader_deserves_warning(o->l, o->path, name))
        tr_loader_warn(o->l, name, "the %s \"%s\" is kept, but does nothing: in %s %s", what, tr_json_text(name),
                       o->path, why);
}

static void warn_of_absent(const overriding *o, tr_json name, const char *what) {
    tr_spelling spelling = {.word = tr_json_text(name)};
    for (size_t i = 0; i < o->base.count; i++) tr_spelling_consider(&spelling, o->base.listed[i].type->name);
    char why[64 + sizeof spelling.hint];
    tr_text_print_into(why, sizeof why, "the object has no such component, or its type is unknown%s",
                       tr_spelling_hint(&spelling));
    warn_of_component(o, name, what, why);
}

static bool check_without(const overriding *o, tr_json name) {
    const char *text = "";
    if (!tr_json_string(name, &text, o->l->error)) return false;
    const size_t target = tr_target_of(&o->base, text);
    if (target == o->base.count)
        warn_of_absent(o, name, "removal of");
    else if (!o->fates[target].is_dropped)
        warn_of_component(o, name, "removal of", "another component needs it");
    return true;
}

static bool change(const overriding *o, tr_json entry, size_t target) {
    const tr_json first = o->fates[target].change;
    if (first.node_ != entry.node_)
        return tr_json_fail(tr_json_get(entry, "type"), o->l->error, "%s is already changed, on line %d",
                            o->list[target].type->name, tr_json_place_of(first).line);
    return tr_loader_apply_entry(o->l, entry, TR_ROLE_COMPONENT, &o->list[target]);
}

static bool read_change(const overriding *o, tr_json entry) {
    const tr_json name = tr_json_get(entry, "type");
    const char *text = "";
    if (!tr_json_expect(entry, TR_JSON_OBJECT, o->l->error) || !tr_json_string(name, &text, o->l->error)) return false;
    const size_t target = tr_target_of(&o->base, text);
    if (target < o->base.count) return change(o, entry, target);
    warn_of_absent(o, name, "change to");
    return true;
}

static bool read_added(const overriding *o, tr_json entry, size_t place) {
    tr_listed *listed = &o->list[o->base.count + place];
    if (!tr_loader_begin_entry(o->l, entry, place, TR_ROLE_COMPONENT, listed)) return false;
    const size_t target = tr_target_of_added(&o->base, o->fates, listed->type);
    if (target < o->base.count) return change(o, entry, target);
    return !listed->type || tr_loader_apply_entry(o->l, entry, TR_ROLE_COMPONENT, listed);
}

static bool read_all(const overriding *o, tr_json json) {
    const tr_json without = tr_if_array(tr_json_get(json, "without")),
                  changes = tr_if_array(tr_json_get(json, "changes")),
                  added = tr_if_array(tr_json_get(json, "components"));
    bool go_on = true;
    for (size_t i = 0; go_on && i < tr_json_count(without); i++)
        go_on = tr_loader_passed(o->l, check_without(o, tr_json_at(without, i)));
    for (size_t i = 0; go_on && i < tr_json_count(changes); i++)
        go_on = tr_loader_passed(o->l, read_change(o, tr_json_at(changes, i)));
    for (size_t i = 0; go_on && i < tr_json_count(added); i++)
        go_on = tr_loader_passed(o->l, read_added(o, tr_json_at(added, i), i));
    return go_on;
}

static bool keep_notes(const overriding *o, tr_json json, size_t count) {
    tr_loader *l = o->l;
    const bool is_root = !tr_scene_is_part(l->scene, l->current);
    bool has_unknown = l->scene->sources.at[l->current].has_unknown;
    for (size_t i = o->base.count; i < count; i++) has_unknown |= o->list[i].has_unknown;
    if (has_unknown) {
        tr_text note =
            tr_unknown_note(json, is_root ? TR_KEYS_OF_INSTANCES : TR_KEYS_OF_OVERRIDES, o->list + o->base.count);
        if (!tr_loader_keep_note(l, TR_NOTE_UNKNOWN, &note)) return false;
    }
    if (!is_root) return true;
    tr_text note = tr_instance_note(instance_of(l)->prefab->path, json);
    return tr_loader_keep_note(l, TR_NOTE_PREFAB, &note);
}

// Leaves out what was dropped, and the entries of "components" that were changes.
static uint16_t close_gaps(const overriding *o, size_t count) {
    uint16_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (i < o->base.count ? !o->fates[i].is_dropped : o->list[i].origin != NULL) o->list[kept++] = o->list[i];
    return kept;
}

bool tr_loader_override(tr_loader *l, tr_json json) {
    tr_source *source = &l->scene->sources.at[l->current];
    const tr_scene *prefab = instance_of(l)->prefab;
    const tr_json added = tr_if_array(tr_json_get(json, "components"));
    if (!prefab) return tr_loader_read_entries(l, added, TR_ROLE_COMPONENT, &source->listed);

    const size_t count = source->count + tr_json_count(added);
    overriding o = {.l = l, .path = tr_name_text(prefab->path.path), .base = *source};
    if (!(o.list = tr_loader_new_list(l, json, count, TR_ROLE_COMPONENT))) return tr_loader_report(l);
    if (!(o.fates = tr_try_alloc(source->count * sizeof *o.fates)))
        return tr_loader_passed(l, tr_loader_out_of_memory(l, json));
    for (size_t i = 0; i < source->count; i++) {
        o.list[i] = source->listed[i];
        o.list[i].scope += source->scope;
    }
    tr_fates_of(&o.base, json, o.fates);
    const bool go_on =
        read_all(&o, json) && (l->is_prefab || l->has_failed || tr_loader_passed(l, keep_notes(&o, json, count)));
    if (go_on) source->count = close_gaps(&o, count), source->listed = o.list, source->scope = 0;
    tr_free(o.fates);
    return go_on;
}
