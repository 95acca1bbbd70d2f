// Patching. Objects are matched by a key: that of an id, or for a part that of its instance and its key in the prefab.
// So the old file, the new one and the world all speak of the same objects.
#include "scene/patch.h"

#include "base/hash.h"
#include "scene/kept.h"
#include "world/parts.h"
#include "world/value.h"

#include <troupe/query.h>
#include <troupe/stage.h>

#define NONE UINT32_MAX

// One reading of the file, by the nodes of its outline.
typedef struct side {
    const tr_scene *scene;
    TR_ARRAY(uint64_t) keys;
    TR_ARRAY(uint64_t) places; // a hash of each one's parent and its previous sibling
    TR_ARRAY(tr_obj) objects;  // no object for one that is not in the world
    tr_map nodes;              // by key, of those that are not removed
} side;

typedef struct patcher {
    tr_world *w;
    const tr_patch *patch;
    bool is_prefab;
    tr_obj holder;
    side old, new;
    tr_map living;            // from a key to an object's index
    TR_ARRAY(bool) reordered; // by the new nodes: whether a child of that one has been put last
    tr_arena values;
} patcher;

// ---- Keys ----

// An object that has become an instance, or one of another prefab, is made anew.
static uint64_t key_of_id(const char *id, const char *prefab) {
    return tr_mix64(tr_name_hash(id).hash) + (prefab ? tr_name_hash(prefab).hash : 0);
}

static uint64_t key_of_part(uint64_t instance, uint64_t part) {
    return tr_mix64(instance + 1) + part;
}

static uint64_t key_of_node(const patcher *p, const side *s, uint32_t node) {
    const tr_scene *scene = s->scene;
    if (p->is_prefab) return node == 0 ? 0 : key_of_part(0, scene->keys[node]);
    const uint32_t instance = scene->sources.at[node].instance;
    if (instance == TR_NO_INSTANCE) return key_of_id(scene->outline.at[node].id, NULL);
    const tr_placed placed = scene->instances.at[instance];
    return placed.root == node ? key_of_id(scene->outline.at[node].id, tr_name_text(placed.prefab->path.path))
                               : key_of_part(s->keys.at[placed.root], placed.prefab->keys[node - placed.root]);
}

static uint64_t key_of_parent(const side *s, uint32_t node) {
    const uint32_t parent = s->scene->outline.at[node].parent;
    return parent == TR_NO_PARENT ? UINT64_MAX : s->keys.at[parent];
}

static void survey(const patcher *p, side *s, const tr_scene *scene) {
    s->scene = scene;
    tr_map last_child = {0};
    tr_array_reserve(&s->objects, 1); // the singletons of a scene with no objects still point here
    tr_array_resize(&s->objects, scene->outline.count);
    for (uint32_t i = 0; i < scene->outline.count; i++) {
        uint64_t previous = 0;
        tr_array_push(&s->keys, key_of_node(p, s, i));
        tr_map_get(&last_child, key_of_parent(s, i), &previous);
        tr_array_push(&s->places, tr_mix64(key_of_parent(s, i)) + previous);
        if (scene->sources.at[i].is_removed) continue;
        tr_map_set(&last_child, key_of_parent(s, i), s->keys.at[i]);
        tr_map_set(&s->nodes, s->keys.at[i], i);
    }
    tr_map_free(&last_child);
}

static uint32_t node_with(const side *s, uint64_t key) {
    uint64_t node = NONE;
    tr_map_get(&s->nodes, key, &node);
    return (uint32_t)node;
}

// The next object under `root` that is not under `o`.
static tr_obj skip_subtree(const tr_world *w, tr_obj o, tr_obj root) {
    while (!tr_same(o, root) && !tr_next_sibling(w, o).index) o = tr_parent(w, o);
    return tr_same(o, root) ? TR_NO_OBJ : tr_next_sibling(w, o);
}

// Of a part and its clone, the first counts.
static void find_parts(patcher *p, tr_obj root, uint64_t key) {
    for (tr_obj o = tr_first_child(p->w, root); o.index;) {
        const tr_lineage lineage = tr_lineage_of(p->w, o);
        const uint64_t part = key_of_part(key, lineage.key);
        if (lineage.is_part && !tr_map_get(&p->living, part, NULL)) tr_map_set(&p->living, part, o.index);
        o = lineage.prefab ? skip_subtree(p->w, o, root) : tr_next_within(p->w, o, root);
    }
}

static tr_obj holder_of(const tr_world *w, tr_obj o) {
    do o = tr_parent(w, o);
    while (o.index && !(tr_has(w, o, tr_added_scene) && tr_get(w, o, tr_added_scene)->status == TR_SCENE_LOADED));
    return o;
}

static void find_living(patcher *p, tr_map *patched) {
    tr_each_object (p->w, o, .inactive = true) {
        const char *id = tr_identity_of(p->w, o).id, *prefab = id ? tr_lineage_of(p->w, o).prefab : NULL;
        if (!id || !tr_same(holder_of(p->w, o), p->holder)) continue;
        const uint64_t key = key_of_id(id, prefab);
        tr_map_set(&p->living, key, o.index);
        if (!prefab || node_with(&p->new, key) == NONE) continue;
        find_parts(p, o, key);
        tr_map_set(patched, o.index, 0);
    }
}

static void bind(const patcher *p, side *s) {
    for (uint32_t i = 0; i < s->objects.count; i++) {
        uint64_t index = 0;
        const bool lives = !s->scene->sources.at[i].is_removed && tr_map_get(&p->living, s->keys.at[i], &index);
        s->objects.at[i] = lives ? tr_handle(p->w, (uint32_t)index) : TR_NO_OBJ;
    }
}

// ---- Values ----

static bool was_unknown(const patcher *p, const tr_type *type, const tr_field *field) {
    return p->patch->was_unknown && p->patch->was_unknown(p->patch->context, type, field);
}

static bool has_news(const patcher *p, const tr_type *type) {
    for (size_t i = 0; p->patch->was_unknown && i < type->field_count; i++)
        if (was_unknown(p, type, &type->fields[i]) || has_news(p, type->fields[i].type)) return true;
    return false;
}

// A copy with its references in the world. The caller releases it.
static unsigned char *value_of(patcher *p, const side *s, uint32_t scope, const tr_listed *listed) {
    unsigned char *value = tr_arena_alloc(&p->values, listed->type->size);
    tr_listed_copy(listed, s->objects.at + scope, p->w, value);
    return value;
}

// Sets the fields of `value` in which `new` differs from `old`, and those that are new and have not been set yet.
static void merge(patcher *p, const tr_type *type, const unsigned char *old, const unsigned char *new,
                  unsigned char *value) {
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        const size_t at = field->offset, size = field->type->size;
        const bool is_new = was_unknown(p, type, field) && tr_field_same(p->w, field, value, type->defaults);
        if (field->type->kind == TR_KIND_STRUCT && !field->length && !is_new) {
            merge(p, field->type, old + at, new + at, value + at);
        } else if (field->type->kind != TR_KIND_OPAQUE && (is_new || !tr_field_same(p->w, field, old, new))) {
            for (size_t j = 0; j < tr_field_elements(field); j++) {
                tr_value_release(p->w, field->type, value + at + j * size);
                tr_value_copy(p->w, tr_record_of(field->type), value + at + j * size, new + at + j * size);
            }
        }
    }
}

// A spawned instance stands where it was put, or has gone since.
static void keep_place(const tr_world *w, const tr_transform *old, tr_transform *new, const tr_transform *now) {
    if (!tr_value_same(w, TR_TYPE(tr_vec3), &old->position, &now->position)) new->position = old->position;
    if (!tr_value_same(w, TR_TYPE(tr_quat), &old->rotation, &now->rotation)) new->rotation = old->rotation;
}

// ---- Components ----

static size_t rank_of(const tr_source *source, size_t index) {
    size_t rank = 0;
    for (size_t i = 0; i < index; i++) rank += source->listed[i].type == source->listed[index].type;
    return rank;
}

static const tr_listed *listed_at(const tr_source *source, const tr_type *type, size_t rank) {
    for (size_t i = 0; source && i < source->count; i++)
        if (source->listed[i].type == type && rank-- == 0) return &source->listed[i];
    return NULL;
}

// The object's instance that has so many older ones of its type.
static bool instance_at(const tr_world *w, tr_obj o, const tr_type *type, size_t rank, tr_instance *instance) {
    size_t count = 0;
    if (!tr_is_alive(w, o)) return false;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next_of(&cursor, tr_record_of(type), instance);)
        count++;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next_of(&cursor, tr_record_of(type), instance);)
        if (--count == rank) return true;
    return false;
}

static bool starts_active(const tr_listed *listed) {
    return listed->activation == TR_ACTIVATE_BY_DEFAULT ? !listed->type->starts_inactive
                                                        : listed->activation == TR_ACTIVATE_ALWAYS;
}

// `was` is NULL if the component is new to the file, but was there already, as one that another needs is.
static void change_component(patcher *p, uint32_t node, const tr_source *former, const tr_listed *was,
                             const tr_listed *listed, const tr_instance *instance) {
    const tr_type *type = listed->type;
    const tr_obj o = p->new.objects.at[node];
    unsigned char *new = value_of(p, &p->new, p->new.scene->sources.at[node].scope, listed);
    unsigned char *old = was ? value_of(p, &p->old, former->scope, was) : NULL;
    const void *base = old ? old : type->defaults;
    if (p->is_prefab && node == 0 && type == TR_TYPE(tr_transform)) keep_place(p->w, base, (void *)new, instance->data);
    if (has_news(p, type) || !tr_value_same(p->w, type, base, new))
        merge(p, type, base, new, tr_instance_write(p->w, o, instance));
    tr_value_release(p->w, type, new);
    if (old) tr_value_release(p->w, type, old);
    if (was && starts_active(was) != starts_active(listed)) tr_enable(p->w, o, instance->data, starts_active(listed));
}

// `former` is NULL for a new object. A component that play has removed stays away.
static void patch_components(patcher *p, uint32_t node, const tr_source *former) {
    const tr_source *source = &p->new.scene->sources.at[node];
    const tr_obj o = p->new.objects.at[node];
    tr_component *added = tr_arena_alloc(&p->values, (source->count + 1U) * sizeof *added);
    tr_activation *activations = tr_arena_alloc(&p->values, (source->count + 1U) * sizeof *activations);
    size_t count = 0;
    for (size_t i = 0; i < source->count; i++) {
        const tr_listed *listed = &source->listed[i];
        if (!listed->type) continue;
        const tr_listed *was = listed_at(former, listed->type, rank_of(source, i));
        tr_instance instance;
        if (instance_at(p->w, o, listed->type, rank_of(source, i), &instance)) {
            change_component(p, node, former, was, listed, &instance);
        } else if (!was || was_unknown(p, listed->type, NULL)) {
            activations[count] = (tr_activation)listed->activation;
            added[count++] = (tr_component){listed->type, value_of(p, &p->new, source->scope, listed)};
        }
    }
    if (count > 0) tr_attach_quietly(p->w, o, added, activations, count);
    for (size_t i = 0; i < count; i++) tr_value_release(p->w, added[i].type, (void *)added[i].data);
}

// Last first, so that none is still needed.
static void remove_components(patcher *p, uint32_t node, const tr_source *former) {
    const tr_obj o = p->new.objects.at[node];
    for (size_t i = former->count; i-- > 0;) {
        const tr_type *type = former->listed[i].type;
        tr_instance instance;
        if (type && !listed_at(&p->new.scene->sources.at[node], type, rank_of(former, i)) &&
            instance_at(p->w, o, type, rank_of(former, i), &instance))
            tr_detach(p->w, o, instance.data);
    }
}

static void patch_singletons(patcher *p) {
    const tr_source former = {.listed = p->old.scene->singletons, .count = (uint16_t)p->old.scene->singleton_count};
    const tr_source source = {.listed = p->new.scene->singletons, .count = (uint16_t)p->new.scene->singleton_count};
    for (size_t i = 0; i < (size_t)source.count + former.count; i++) {
        const tr_type *type = i < source.count ? source.listed[i].type : former.listed[i - source.count].type;
        const tr_listed *was = listed_at(&former, type, 0), *listed = listed_at(&source, type, 0);
        if (!type || (listed && i >= source.count)) continue;
        unsigned char *old = was ? value_of(p, &p->old, 0, was) : NULL;
        unsigned char *new = listed ? value_of(p, &p->new, 0, listed) : NULL;
        merge(p, type, old ? old : type->defaults, new ? new : type->defaults, tr_single_mut(p->w, type));
        if (old) tr_value_release(p->w, type, old);
        if (new) tr_value_release(p->w, type, new);
    }
    tr_keep_with_world(p->w, p->new.scene->root, p->new.scene->singletons);
}

// ---- Objects ----

static tr_obj parent_for(const patcher *p, uint32_t node) {
    const uint32_t parent = p->new.scene->outline.at[node].parent;
    return parent == TR_NO_PARENT ? p->holder : p->new.objects.at[parent];
}

static void note_origin(patcher *p, uint32_t node) {
    const tr_scene *scene = p->new.scene;
    const tr_obj o = p->new.objects.at[node];
    if (p->is_prefab) {
        tr_part_set(p->w, o, scene->keys[node]);
    } else if (tr_scene_is_part(scene, node)) {
        const tr_placed instance = scene->instances.at[scene->sources.at[node].instance];
        tr_part_set(p->w, o, instance.prefab->keys[node - instance.root]);
    } else {
        const uint64_t order = parent_for(p, node).index ? 0 : tr_take_orders(p->w, 1);
        tr_identity_set(p->w, o, (tr_identity){order, scene->outline.at[node].id});
    }
}

// What play has destroyed stays away, and gets no new children.
static void spawn_newcomers(patcher *p) {
    for (uint32_t i = 0; i < p->new.objects.count; i++) {
        const bool is_new = !p->new.objects.at[i].index && node_with(&p->old, p->new.keys.at[i]) == NONE;
        const bool has_home = p->new.scene->outline.at[i].parent == TR_NO_PARENT || parent_for(p, i).index;
        if (!is_new || !has_home || p->new.scene->sources.at[i].is_removed) continue;
        p->new.objects.at[i] = tr_spawn(p->w, NULL);
        note_origin(p, i);
    }
}

// Siblings get their order by being put last in turn, from the first that is out of place.
static void place_object(patcher *p, uint32_t node, uint32_t old) {
    const uint32_t above = p->new.scene->outline.at[node].parent;
    const tr_obj o = p->new.objects.at[node], parent = parent_for(p, node);
    if (above == TR_NO_PARENT ? p->is_prefab : !parent.index) return;
    bool *reordered = &p->reordered.at[above == TR_NO_PARENT ? p->new.objects.count : above];
    const bool moves = old == NONE || key_of_parent(&p->old, old) != key_of_parent(&p->new, node);
    *reordered |= moves || p->old.places.at[old] != p->new.places.at[node];
    if (moves || (*reordered && tr_same(tr_parent(p->w, o), parent))) tr_set_parent(p->w, o, parent);
}

static void patch_object(patcher *p, uint32_t node) {
    static const tr_source blank;
    const uint32_t old = node_with(&p->old, p->new.keys.at[node]);
    const tr_source *source = &p->new.scene->sources.at[node];
    const tr_source *former = old == NONE ? &blank : &p->old.scene->sources.at[old];
    const tr_obj o = p->new.objects.at[node];
    place_object(p, node, old);
    if (!tr_name_same(former->name, source->name)) tr_set_name(p->w, o, tr_name_text(source->name));
    if (!tr_name_same(former->tag, source->tag)) tr_set_tag(p->w, o, tr_name_text(source->tag));
    if (former->is_off != source->is_off) tr_set_active(p->w, o, !source->is_off);
    remove_components(p, node, former);
    patch_components(p, node, former);
    tr_arena_reset(&p->values);
}

// So that a save of the world writes what the new file has.
static void renew_notes(patcher *p) {
    for (size_t i = 0; i < p->old.scene->notes.count; i++) {
        const tr_ready_note *note = &p->old.scene->notes.at[i];
        const tr_obj o = p->old.objects.at[note->object];
        if (tr_alive(p->w, o) && note->kind == TR_NOTE_UNKNOWN) tr_note_set(p->w, o, note->kind, NULL, 0);
    }
    for (size_t i = 0; i < p->new.scene->notes.count; i++) {
        const tr_ready_note *note = &p->new.scene->notes.at[i];
        const tr_obj o = p->new.objects.at[note->object];
        if (tr_alive(p->w, o)) tr_note_set(p->w, o, note->kind, note->bytes, note->size);
    }
}

// As in a load, `on_attach` runs once all is in place.
static void patch_living(patcher *p) {
    bind(p, &p->old);
    bind(p, &p->new);
    spawn_newcomers(p);
    p->reordered.count = 0;
    tr_array_resize(&p->reordered, p->new.objects.count + 1);
    for (uint32_t i = 0; i < p->new.objects.count; i++)
        if (tr_alive(p->w, p->new.objects.at[i])) patch_object(p, i);
    if (!p->is_prefab) {
        renew_notes(p);
        patch_singletons(p);
    }
    for (uint32_t i = 0; i < p->old.objects.count; i++)
        if (node_with(&p->new, p->old.keys.at[i]) == NONE) tr_destroy(p->w, p->old.objects.at[i]);
    tr_announce(p->w, p->new.objects.at, p->new.objects.count);
}

// ---- Scenes and prefabs ----

static void begin(patcher *p) {
    tr_settle(p->w, "a reload");
    survey(p, &p->old, p->patch->old);
    survey(p, &p->new, p->patch->new);
}

static void free_side(side *s) {
    tr_array_free(&s->keys);
    tr_array_free(&s->places);
    tr_array_free(&s->objects);
    tr_map_free(&s->nodes);
}

static void end(patcher *p) {
    free_side(&p->old);
    free_side(&p->new);
    tr_map_free(&p->living);
    tr_array_free(&p->reordered);
    tr_arena_free(&p->values);
    tr_settle(p->w, "a reload");
}

void tr_patch_scene(tr_world *w, const tr_patch *patch, tr_obj holder, tr_map *patched) {
    patcher p = {.w = w, .patch = patch, .holder = holder};
    begin(&p);
    find_living(&p, patched);
    patch_living(&p);
    end(&p);
}

void tr_patch_instances(tr_world *w, const tr_patch *patch, const tr_map *patched) {
    patcher p = {.w = w, .patch = patch, .is_prefab = true};
    begin(&p);
    TR_ARRAY(tr_obj) roots = {0};
    tr_each_object (w, o, .inactive = true) {
        const char *prefab = tr_lineage_of(w, o).prefab;
        if (prefab && tr_name_same(tr_name_hash(prefab), patch->new->path.path) && !tr_map_get(patched, o.index, NULL))
            tr_array_push(&roots, o);
    }
    for (size_t i = 0; i < roots.count; i++) {
        if (!tr_alive(w, roots.at[i])) continue;
        tr_map_clear(&p.living);
        tr_map_set(&p.living, 0, roots.at[i].index);
        find_parts(&p, roots.at[i], 0);
        patch_living(&p);
    }
    tr_array_free(&roots);
    end(&p);
}
