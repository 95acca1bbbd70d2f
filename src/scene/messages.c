// What a loader says: errors with the way to their object, warnings, and its progress.
#include "scene/loader.h"

#include "base/file.h"
#include "base/hash.h"

// Past this, a flood of messages would hide the first ones.
enum { MOST_WARNINGS = 100 };

enum { OBJECTS_BETWEEN_REPORTS = 1024 };

static void add_whereabouts(const tr_loader *l, tr_error *error) {
    tr_object_path path;
    if (l->current != TR_NO_PARENT)
        tr_error_set(error, error->file, error->line, error->column, "%s: %s",
                     tr_outline_path(&l->scene->outline, l->current, &path), error->message);
    for (const tr_loader *outer = l->outer; outer; outer = outer->outer) {
        const tr_json_place place = tr_json_place_of(tr_scene_json_of(outer->scene, outer->current));
        tr_error_set(
            error, error->file, error->line, error->column, "%s%s the instance %s at %s:%d", error->message,
            outer == l->outer ? "; in" : ", in", tr_outline_path(&outer->scene->outline, outer->current, &path),
            outer->is_prefab ? tr_name_text(outer->scene->path.path) : tr_path_basename(place.file), place.line);
    }
}

bool tr_loader_report(tr_loader *l) {
    tr_reading *reading = l->reading;
    l->has_failed = true;
    if (reading->has_stopped) return false; // on the way out
    add_whereabouts(l, l->error);
    if (reading->error_count++ == 0) reading->first_error = *l->error;
    if (reading->options.on_error) reading->options.on_error(reading->options.context, l->error);
    reading->has_stopped = !reading->options.on_error;
    return !reading->has_stopped;
}

bool tr_loader_out_of_memory(tr_loader *l, tr_json json) {
    return tr_json_fail(json, l->error, "out of memory while reading the file");
}

bool tr_loader_progress(tr_loader *l, size_t done, size_t count, float from, float to) {
    const tr_scene_options *options = &l->reading->options;
    if (!options->on_progress || l->is_prefab || done % OBJECTS_BETWEEN_REPORTS != 0) return true;
    if (options->on_progress(options->context, from + (to - from) * (float)done / (float)count)) return true;
    l->current = TR_NO_PARENT;
    tr_error_set(l->error, l->reading->file, 0, 0, "the reading was called off");
    tr_loader_report(l);
    l->reading->has_stopped = true;
    return false;
}

bool tr_loader_deserves_warning(tr_loader *l, const char *owner, tr_json name) {
    uint64_t hash = tr_mix64(tr_name_hash(owner).hash) ^ tr_name_hash(tr_json_text(name)).hash;
    if (l->warned.count > MOST_WARNINGS || tr_map_get(&l->warned, hash, NULL)) return false;
    (void)tr_map_try_set(&l->warned, hash, 0);
    if (l->warned.count > MOST_WARNINGS) tr_json_warn(name, "more is unknown from here on, and is kept as it is");
    return l->warned.count <= MOST_WARNINGS;
}

void tr_loader_warn(tr_loader *l, tr_json json, const char *format, ...) {
    char cause[sizeof l->error->message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tr_object_path path;
    if (l->current == TR_NO_PARENT)
        tr_json_warn(json, "%s", cause);
    else
        tr_json_warn(json, "%s: %s", tr_outline_path(&l->scene->outline, l->current, &path), cause);
}

// What does the job of a component of Unity's, whose nearest spelling would often be of the wrong kind; or NULL.
static const char *counterpart_of(const char *name) {
    static const struct {
        const char *ending, *ours;
    } table[] = {
        {"Collider", "RigidCollider"}, {"Collider2D", "Collider"},
        {"Joint", "RigidJoint"},       {"CharacterController", "CharacterMover"},
        {"Rigidbody2D", "Body"},       {"NavMeshAgent", "NavAgent"},
        {"SpriteRenderer", "Sprite"},  {"ParticleSystem", "Particles"},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (tr_text_ends_with(name, table[i].ending) && tr_type_find(table[i].ours)) return table[i].ours;
    return NULL;
}

void tr_loader_warn_of_type(tr_loader *l, tr_json name, tr_struct_role role) {
    const char *kind = role == TR_ROLE_COMPONENT ? "component" : "singleton";
    if (!tr_loader_deserves_warning(l, role == TR_ROLE_COMPONENT ? "<component>" : "<singleton>", name)) return;
    const tr_type *plain = tr_type_find(tr_json_text(name));
    if (plain) {
        tr_loader_warn(
            l, name,
            "unknown component type \"%s\" is kept as it is; it is a TR_STRUCT, but no file has TR_COMPONENT(%s)",
            tr_json_text(name), plain->c_name);
        return;
    }
    tr_spelling spelling = {.word = tr_json_text(name)};
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (role == TR_ROLE_COMPONENT ? type->component : type->kind == TR_KIND_STRUCT)
            tr_spelling_consider(&spelling, type->name);
    }
    const bool is_a_slip = spelling.nearest && spelling.distance <= 1;
    const char *ours = role == TR_ROLE_COMPONENT && !is_a_slip ? counterpart_of(spelling.word) : NULL;
    if (ours) spelling.nearest = ours;
    tr_loader_warn(l, name, "unknown %s type \"%s\" is kept as it is%s", kind, spelling.word,
                   tr_spelling_hint(&spelling));
}

static bool is_a_field_of_transforms(const char *key) {
    const tr_type *transform = tr_type_find("Transform");
    return transform && tr_field_named(transform, key, 0);
}

bool tr_loader_check_keys(tr_loader *l, tr_json object, tr_key_set known) {
    for (size_t i = 0; i < tr_json_count(object); i++) {
        tr_json key = tr_json_key(object, i);
        const char *text = "";
        if (!tr_json_string(key, &text, l->error)) return false;
        if (tr_is_key_of(known, text)) continue;
        if (l->current != TR_NO_PARENT) l->scene->sources.at[l->current].has_unknown = true;
        if (!tr_loader_deserves_warning(l, "<key>", key)) continue;
        tr_spelling spelling =
            tr_nearest_key(known | (known == TR_KEYS_OF_OBJECTS ? TR_KEY_BIT(TR_KEY_PREFAB) : 0), text);
        const char *hint = tr_spelling_hint(&spelling);
        if (l->current != TR_NO_PARENT && is_a_field_of_transforms(text))
            hint = "; it is a field of Transform, which goes in \"components\"";
        else if (known == TR_KEYS_OF_OBJECTS && tr_is_key_of(TR_KEYS_OF_INSTANCES, text))
            hint = "; it belongs to an object that has a \"prefab\"";
        tr_loader_warn(l, key, "unknown key \"%s\" is kept as it is%s", text, hint);
    }
    return true;
}
