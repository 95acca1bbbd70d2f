// Copies a scene that has been read into a world: as a load, or as a new instance of a prefab. Once begun, that cannot
// fail.
#include "base/reserve.h"
#include "scene/kept.h"
#include "scene/prefabs.h"
#include "world/parts.h"

typedef struct builder {
    tr_world *w;
    tr_scene_side *side;
    const tr_scene *scene;
    const tr_obj *objects; // one for each node of the outline, on the world's stack
    tr_obj parent;
    bool has_hooks; // perhaps, among the components so far
} builder;

// Stacks the handles on w->objects, and gives where they start.
static size_t begin(builder *b) {
    const tr_scene *scene = b->scene;
    const size_t base = b->w->objects.count, count = scene->outline.count;
    tr_obj *objects = tr_array_add(&b->w->objects, count);
    for (size_t i = 0, end; i < count; i = end + 1) {
        for (end = i; end < count && !scene->sources.at[end].is_removed;) end++;
        tr_take_handles(b->w, objects + i, end - i);
        if (end < count) objects[end] = TR_NO_OBJ;
    }
    b->objects = objects;
    return base;
}

static void announce(const builder *b, size_t base) {
    tr_world *w = b->w;
    for (size_t i = base, end = b->has_hooks ? w->objects.count : base; i < end; i++) {
        const tr_obj o = w->objects.at[i]; // hooks can move the stack
        tr_announce(w, &o, 1);
    }
    w->objects.count = base;
}

// Lists an object's components in the side. Those with lists start as their defaults, and the result says if any do.
static bool gather(builder *b, const tr_source *source) {
    tr_scene_side *side = b->side;
    bool has_lists = false;
    side->components.count = side->activations.count = 0;
    if (side->values.current) tr_arena_reset(&side->values);
    for (size_t i = 0; i < source->count; i++) {
        const tr_listed *listed = &source->listed[i];
        if (!listed->type) continue;
        const tr_record *type = tr_record_of(listed->type);
        const void *value = type->has_lists ? type->defaults : listed->value;
        if (type->has_objs && !type->has_lists) {
            void *copy = tr_arena_alloc(&side->values, type->type.size);
            tr_listed_copy(listed, b->objects + source->scope, b->w, copy);
            value = copy;
        }
        has_lists |= type->has_lists;
        b->has_hooks |= (type->hooks & TR_LIFETIME_HOOKS) || type->type.need_count > 0;
        tr_array_push(&side->components, (tr_component){listed->type, value});
        tr_array_push(&side->activations, (tr_activation)listed->activation);
    }
    return has_lists;
}

// Sets those in their places, so that each list is copied once. Of one type, the newest was listed last.
static void fill_lists(const builder *b, tr_obj o, const tr_source *source) {
    for (size_t i = source->count; i-- > 0;) {
        const tr_type *type = source->listed[i].type;
        if (!type || !tr_record_of(type)->has_lists) continue;
        tr_cursor cursor = tr_cursor_of(b->w, o.index);
        tr_instance instance = {0};
        for (size_t later = i; later < source->count; later++)
            if (source->listed[later].type == type) tr_cursor_next_of(&cursor, tr_record_of(type), &instance);
        tr_listed_copy(&source->listed[i], b->objects + source->scope, b->w, instance.data);
    }
}

// Sets the transform among the components that were gathered.
static void place(tr_scene_side *side, const tr_spawn_options *options) {
    size_t i = 0;
    while (i < side->components.count && side->components.at[i].type != TR_TYPE(tr_transform)) i++;
    if (i == side->components.count) {
        tr_array_push(&side->components, (tr_component){TR_TYPE(tr_transform), TR_TYPE(tr_transform)->defaults});
        tr_array_push(&side->activations, TR_ACTIVATE_BY_DEFAULT);
    }
    tr_transform *at = memcpy(tr_arena_alloc(&side->values, sizeof *at), side->components.at[i].data, sizeof *at);
    if (options->position) at->position = *options->position;
    if (options->rotation) at->rotation = *options->rotation;
    side->components.at[i].data = at;
}

// An object gets its parent and its flag while it has no children, so that neither costs a walk.
static void build_object(builder *b, size_t index, const tr_spawn_options *placing) {
    const tr_source *source = &b->scene->sources.at[index];
    const uint32_t above = b->scene->outline.at[index].parent;
    const tr_obj o = b->objects[index], parent = above == TR_NO_PARENT ? b->parent : b->objects[above];
    const bool has_lists = gather(b, source);
    if (placing) place(b->side, placing);
    tr_build_quietly(b->w, o, b->side->components.at, b->side->activations.at, b->side->components.count);
    if (has_lists) fill_lists(b, o, source);
    if (source->name.hash) tr_set_label(b->w, o.index, TR_LABEL_NAME, source->name);
    if (source->tag.hash) tr_set_label(b->w, o.index, TR_LABEL_TAG, source->tag);
    if (parent.index) tr_set_parent(b->w, o, parent);
    if (source->is_off) tr_set_active(b->w, o, false);
}

static void set_notes(const builder *b) {
    for (size_t i = 0; i < b->scene->notes.count; i++) {
        const tr_ready_note *note = &b->scene->notes.at[i];
        tr_note_set(b->w, b->objects[note->object], note->kind, note->bytes, note->size);
    }
}

// ---- Loading ----

// How many objects early an id is fetched. In a large scene each would else be a cache miss.
enum { LOOK_AHEAD = 8 };

static void build_objects(builder *b, tr_obj *roots) {
    const tr_scene *scene = b->scene;
    const uint64_t first_order = b->parent.index ? 0 : tr_take_orders(b->w, scene->root_count);
    for (size_t i = 0; i < scene->outline.count; i++) {
        const tr_outline_node *node = &scene->outline.at[i];
        const bool is_root = node->parent == TR_NO_PARENT;
        if (scene->sources.at[i].is_removed) continue;
        if (i + LOOK_AHEAD < scene->outline.count) __builtin_prefetch(node[LOOK_AHEAD].id);
        build_object(b, i, NULL);
        if (is_root && roots) roots[node->place] = b->objects[i];
        if (tr_scene_is_part(scene, i)) {
            const tr_placed instance = scene->instances.at[scene->sources.at[i].instance];
            tr_part_set(b->w, b->objects[i], instance.prefab->keys[i - instance.root]);
        } else {
            const uint64_t order = is_root && first_order ? first_order + node->place : 0;
            tr_identity_set(b->w, b->objects[i], (tr_identity){order, node->id});
        }
    }
    set_notes(b);
}

static void build_singletons(builder *b) {
    for (size_t i = 0; i < b->scene->singleton_count; i++) {
        const tr_listed *listed = &b->scene->singletons[i];
        if (!listed->type) continue;
        void *value = tr_arena_alloc(&b->side->values, listed->type->size);
        tr_listed_copy(listed, b->objects, b->w, value);
        tr_single_set(b->w, listed->type, value);
        tr_value_release(b->w, listed->type, value);
    }
    tr_arena_reset(&b->side->values);
    tr_keep_with_world(b->w, b->scene->root, b->scene->singletons);
}

// Leaves the objects on the world's stack, and gives where they start.
static size_t build_scene(builder *b, tr_obj *roots) {
    b->side = tr_scene_side_of(b->w);
    if (!b->side->prefabs) b->side->prefabs = tr_prefabs_hold(b->scene->prefabs);
    const size_t base = begin(b);
    build_objects(b, roots);
    build_singletons(b);
    return base;
}

static bool can_be_parent(const tr_world *w, tr_obj parent) {
    return tr_same(parent, TR_NO_OBJ) || tr_is_sound(w, parent);
}

// Somewhat more than the scene will take in a world.
static size_t bulk_of(const tr_scene *scene) {
    enum { BYTES_FOR_AN_OBJECT = 256 }; // its slot, labels, links, matrix and id
    uint64_t bytes = (uint64_t)scene->outline.count * BYTES_FOR_AN_OBJECT;
    bytes += 2 * scene->list_bytes;
    for (size_t object = 0; object < scene->outline.count; object++) {
        const tr_source *source = &scene->sources.at[object];
        for (size_t i = 0; i < source->count; i++) bytes += source->listed[i].type ? source->listed[i].type->size : 0;
    }
    for (size_t i = 0; i < scene->notes.count; i++) bytes += 2 * scene->notes.at[i].size;
    bytes += bytes / 4;
    return bytes < PTRDIFF_MAX ? (size_t)bytes : SIZE_MAX;
}

bool tr_scene_add(tr_world *w, const tr_scene *scene, tr_obj parent, tr_obj *roots, tr_error *error) {
    TR_ASSERT(w && scene, "tr_scene_add: the world or the scene is NULL");
    tr_settle(w, "tr_scene_add");
    if (!can_be_parent(w, parent)) return tr_json_fail(scene->root, error, "the parent for the scene is dead");
    if (scene->outline.count > TR_MAX_OBJECTS - tr_object_count(w))
        return tr_json_fail(scene->root, error, "the world would have more objects than the limit of %d",
                            TR_MAX_OBJECTS);
    if (!tr_can_afford(bulk_of(scene)))
        return tr_json_fail(scene->root, error, "out of memory for the scene's objects");
    builder b = {.w = w, .scene = scene, .parent = parent};
    announce(&b, build_scene(&b, roots));
    return true;
}

tr_world *tr_scene_preview(const tr_scene *scene) {
    TR_ASSERT(scene, "tr_scene_preview: the scene is NULL");
    tr_world *w = tr_world_create(NULL);
    w->objects.count = build_scene(&(builder){.w = w, .scene = scene}, NULL);
    return w;
}

// Takes over `scene`, which is NULL if `error` is already filled.
static bool load(tr_world *w, tr_scene *scene, tr_error *error) {
    const bool ok = scene && tr_scene_add(w, scene, TR_NO_OBJ, NULL, error);
    tr_scene_free(scene);
    return ok;
}

bool tr_scene_load(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_scene_load: the world or the path is NULL");
    tr_settle(w, "tr_scene_load");
    return load(w, tr_scene_read(path, &(tr_scene_options){.prefabs = tr_prefabs_if_any(w)}, error), error);
}

bool tr_scene_load_text(tr_world *w, const void *text, size_t size, const char *file, tr_error *error) {
    TR_ASSERT(w && (text || size == 0), "tr_scene_load_text: the world or the text is NULL");
    tr_settle(w, "tr_scene_load_text");
    tr_json_document *document = tr_json_load_text(text, size, file, NULL, error);
    const tr_scene_options options = {.prefabs = tr_prefabs_if_any(w)};
    const bool ok = document && load(w, tr_scene_read_json(tr_json_root(document), &options, error), error);
    tr_json_free(document);
    return ok;
}

// ---- Spawning ----

tr_obj tr_spawn_prefab(tr_world *w, tr_prefab prefab, const tr_spawn_options *options) {
    tr_check_unlocked(w, "tr_spawn_prefab");
    builder b = {.w = w, .parent = options ? options->parent : TR_NO_OBJ};
    if (prefab.path.hash == 0 || w->closing || !can_be_parent(w, b.parent)) return TR_NO_OBJ;
    b.side = tr_scene_side_of(w);
    b.scene = tr_prefabs_for_spawning(b.side->prefabs ? b.side->prefabs : tr_world_prefabs(w), prefab);
    if (!b.scene) return TR_NO_OBJ;

    const size_t base = begin(&b);
    const tr_obj root = b.objects[0];
    build_object(&b, 0, options && (options->position || options->rotation) ? options : NULL);
    set_notes(&b);
    for (size_t i = 1; i < b.scene->outline.count; i++) {
        if (b.scene->sources.at[i].is_removed) continue;
        build_object(&b, i, NULL);
        tr_part_set(w, b.objects[i], b.scene->keys[i]);
    }
    announce(&b, base);
    return root;
}

tr_prefab tr_prefab_of(const tr_world *w, tr_obj o) {
    return tr_prefab_at(tr_is_alive(w, o) ? tr_lineage_of(w, o).prefab : NULL);
}
