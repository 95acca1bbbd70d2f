// Builds the scene that check.c has found sound.
#include "scene/loader.h"

#include "reflect/record.h"
#include "world/loading.h"

typedef struct builder {
    tr_loader *loader;
    tr_world *w;
    uint64_t first_order;
    // Of the object at hand, or of the singletons.
    TR_ARRAY(tr_component) components;
    TR_ARRAY(tr_activation) activations;
    bool has_unknown, has_lists;
} builder;

static void ignore_field(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    (void)context, (void)key, (void)owner, (void)unsaved;
}

static void *read_again(builder *b, const tr_type *type, tr_struct_role role, tr_json entry) {
    tr_loader *l = b->loader;
    const tr_value_reader reader = {.world = b->w,
                                    .error = &l->error,
                                    .scratch = &l->scratch,
                                    .context = l,
                                    .resolve = tr_loader_resolve,
                                    .skip = ignore_field};
    void *value = memcpy(tr_arena_alloc(&l->scratch, type->size), type->defaults, type->size);
    if (!tr_value_read(&reader, type, role, entry, value))
        tr_fail("tr_scene_load: the types changed during the load: %s", l->error.message);
    b->has_lists |= tr_record_of(type)->has_lists;
    return value;
}

// Fills the builder from the "components" of an object, or the "singletons" of the file.
static void gather(builder *b, tr_json owner, tr_struct_role role, const tr_listed *listed, size_t count) {
    const char *key = role == TR_ROLE_COMPONENT ? "components" : "singletons";
    b->components.count = b->activations.count = 0;
    b->has_unknown = b->has_lists = false;
    if (b->loader->scratch.current) tr_arena_reset(&b->loader->scratch);
    for (size_t i = 0; i < count; i++) {
        const tr_type *type = listed[i].type;
        b->has_unknown |= listed[i].has_unknown;
        if (!type) continue;
        const void *value = listed[i].value;
        if (!value) value = read_again(b, type, role, tr_json_at(tr_json_get(owner, key), i));
        tr_array_push(&b->components, (tr_component){type, value});
        tr_array_push(&b->activations, (tr_activation)listed[i].activation);
    }
}

// The world has taken copies of the values' lists.
static void release(builder *b) {
    for (size_t i = 0; b->has_lists && i < b->components.count; i++)
        tr_value_release(b->w, b->components.at[i].type, (void *)b->components.at[i].data);
}

// An object gets its parent and its flag while it has no children, so that neither costs a walk.
static void build_object(builder *b, size_t index, const tr_listed *listed) {
    const tr_loader *l = b->loader;
    const tr_outline_node *node = &l->outline.at[index];
    const tr_source source = l->sources.at[index];
    const tr_json json = tr_loader_json_of(l, index);
    const tr_obj o = node->obj;
    const bool is_root = node->parent == TR_NO_PARENT;
    if (index + TR_LOOK_AHEAD < l->outline.count) __builtin_prefetch(node[TR_LOOK_AHEAD].id);
    gather(b, json, TR_ROLE_COMPONENT, listed, source.components);
    tr_build_quietly(b->w, o, b->components.at, b->activations.at, b->components.count);
    release(b);
    if (node->name) tr_set_name(b->w, o, node->name);
    if (source.has_tag) tr_set_tag(b->w, o, tr_json_text(tr_json_get(json, "tag")));
    if (!is_root) tr_set_parent(b->w, o, l->outline.at[node->parent].obj);
    if (source.is_off) tr_set_active(b->w, o, false);
    tr_identity_set(b->w, o, (tr_identity){is_root ? b->first_order + node->place : 0, node->id});
    if (source.has_unknown || b->has_unknown) tr_keep_with_object(b->w, o, json, listed);
}

static void build_singletons(builder *b, const tr_listed *listed, size_t count) {
    gather(b, b->loader->root, TR_ROLE_TYPED, listed, count);
    for (size_t i = 0; i < b->components.count; i++)
        tr_single_set(b->w, b->components.at[i].type, b->components.at[i].data);
    release(b);
    tr_keep_with_world(b->w, b->loader->root, listed);
}

static void build(tr_loader *l, tr_world *w, tr_obj *objects) {
    builder b = {.loader = l, .w = w, .first_order = tr_take_orders(w, tr_json_count(tr_json_get(l->root, "objects")))};
    tr_take_handles(w, objects, l->outline.count);
    for (size_t i = 0; i < l->outline.count; i++) l->outline.at[i].obj = objects[i];
    tr_array_reserve(&l->listed, 1); // so that even an empty one has an address
    size_t used = 0;
    for (size_t i = 0; i < l->outline.count; used += l->sources.at[i++].components)
        build_object(&b, i, l->listed.at + used);
    build_singletons(&b, l->listed.at + used, l->listed.count - used);
    tr_array_free(&b.components);
    tr_array_free(&b.activations);
}

static bool load(tr_world *w, tr_json root, tr_error *error) {
    tr_loader l = {.root = root, .keeps_values = true};
    tr_obj *objects = NULL;
    if (tr_loader_check(&l)) {
        if (l.outline.count > TR_MAX_OBJECTS - tr_object_count(w))
            tr_json_fail(l.root, &l.error, "the world would have more objects than the limit of %d", TR_MAX_OBJECTS);
        else if (!(objects = tr_try_alloc(l.outline.count * sizeof *objects)))
            tr_json_fail(l.root, &l.error, "out of memory while reading the file");
    }
    size_t count = l.outline.count;
    if (objects)
        build(&l, w, objects);
    else if (error)
        *error = l.error;
    tr_loader_free(&l);
    if (!objects) return false;
    tr_announce(w, objects, count);
    tr_free(objects);
    return true;
}

// Takes over `document`, which is NULL if `error` is already filled.
static bool load_document(tr_world *w, tr_json_document *document, tr_error *error) {
    const bool ok = document && load(w, tr_json_root(document), error);
    tr_json_free(document);
    return ok;
}

bool tr_scene_load_json(tr_world *w, tr_json scene, tr_error *error) {
    TR_ASSERT(w, "tr_scene_load_json: the world is NULL");
    tr_settle(w, "tr_scene_load_json");
    return load(w, scene, error);
}

bool tr_scene_load(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_scene_load: the world or the path is NULL");
    tr_settle(w, "tr_scene_load");
    return load_document(w, tr_json_load(path, NULL, error), error);
}

bool tr_scene_load_text(tr_world *w, const void *text, size_t size, const char *file, tr_error *error) {
    TR_ASSERT(w && (text || size == 0), "tr_scene_load_text: the world or the text is NULL");
    tr_settle(w, "tr_scene_load_text");
    return load_document(w, tr_json_parse(text, size, file, NULL, error), error);
}
