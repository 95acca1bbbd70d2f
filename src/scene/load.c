// The second reading of a scene: builds what the first has found sound.
#include "scene/loader.h"

#include "scene/kept.h"
#include "world/loading.h"

typedef struct builder {
    tr_loader *loader;
    tr_world *w;
    bool met_unknown_field;
    // Of the object at hand.
    TR_ARRAY(tr_listed) listed;
    TR_ARRAY(tr_component) components;
    TR_ARRAY(tr_activation) activations;
} builder;

static bool resolve(void *context, tr_json id, tr_obj *obj, tr_error *error) {
    return tr_loader_resolve(((builder *)context)->loader, id, obj, error);
}

static void notice_field(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    (void)key, (void)owner;
    if (!unsaved) ((builder *)context)->met_unknown_field = true;
}

static tr_activation activation_of(tr_json entry) {
    bool active;
    if (!tr_json_bool(tr_json_get(entry, "active"), &active, NULL)) return TR_ACTIVATE_BY_DEFAULT;
    return active ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER;
}

// Fills the builder's arrays from "components" or "singletons".
static void read_entries(builder *b, tr_json entries, tr_struct_role role) {
    tr_loader *l = b->loader;
    const tr_value_reader reader = {b->w, &l->error, &l->scratch, b, resolve, notice_field, NULL};
    b->listed.count = b->components.count = b->activations.count = 0;
    tr_arena_reset(&l->scratch);
    for (size_t i = 0; i < tr_json_count(entries); i++) {
        tr_json entry = tr_json_at(entries, i);
        const tr_type *type = tr_loader_type_of(l, entry, role);
        b->met_unknown_field = false;
        if (type) {
            void *value = memcpy(tr_arena_alloc(&l->scratch, type->size), type->defaults, type->size);
            if (!tr_value_read(&reader, type, role, entry, value))
                tr_fail("tr_scene_load: the types changed during the load: %s", l->error.message);
            tr_array_push(&b->components, (tr_component){type, value});
            tr_array_push(&b->activations, activation_of(entry));
        }
        tr_array_push(&b->listed, (tr_listed){type, entry, b->met_unknown_field});
    }
}

// The world has taken copies of the values' lists.
static void release_entries(builder *b) {
    for (size_t i = 0; i < b->components.count; i++)
        tr_value_release(b->w, b->components.at[i].type, (void *)b->components.at[i].data);
}

// Each object gets its parent and its flag while it has no children, so that neither costs a walk.
static void spawn_objects(builder *b, tr_obj *objects) {
    tr_outline *outline = &b->loader->outline;
    uint64_t first_order = tr_take_orders(b->w, tr_json_count(tr_json_get(b->loader->root, "objects")));
    for (size_t i = 0; i < outline->count; i++) {
        tr_outline_node *node = &outline->at[i];
        tr_obj o = objects[i] = node->obj = tr_spawn(b->w, node->name);
        const char *tag = tr_json_text(tr_json_get(node->json, "tag"));
        bool is_root = node->parent == TR_NO_PARENT, active = true;
        if (tag) tr_set_tag(b->w, o, tag);
        if (!is_root) tr_set_parent(b->w, o, objects[node->parent]);
        if (tr_json_bool(tr_json_get(node->json, "active"), &active, NULL)) tr_set_active(b->w, o, active);
        tr_identity_set(b->w, o, (tr_identity){is_root ? first_order + node->place : 0, node->id});
    }
}

static void build(tr_loader *l, tr_world *w, tr_obj *objects) {
    builder b = {.loader = l, .w = w};
    spawn_objects(&b, objects);
    for (size_t i = 0; i < l->outline.count; i++) {
        const tr_outline_node *node = &l->outline.at[i];
        read_entries(&b, tr_json_get(node->json, "components"), TR_ROLE_COMPONENT);
        if (b.components.count > 0)
            tr_attach_quietly(w, node->obj, b.components.at, b.activations.at, b.components.count);
        release_entries(&b);
        tr_keep_with_object(w, node->obj, node->json, b.listed.at, b.listed.count);
    }
    read_entries(&b, tr_json_get(l->root, "singletons"), TR_ROLE_TYPED);
    for (size_t i = 0; i < b.components.count; i++) tr_single_set(w, b.components.at[i].type, b.components.at[i].data);
    release_entries(&b);
    tr_keep_with_world(w, l->root, b.listed.at, b.listed.count);
    tr_array_free(&b.listed);
    tr_array_free(&b.components);
    tr_array_free(&b.activations);
}

// Takes over `document`, which is NULL if `error` is already filled.
static bool load(tr_world *w, tr_json_document *document, tr_error *error) {
    if (!document) return false;
    tr_loader l = {.root = tr_json_root(document)};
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
    tr_json_free(document);
    if (!objects) return false;
    tr_announce(w, objects, count);
    tr_free(objects);
    return true;
}

bool tr_scene_load(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_scene_load: the world or the path is NULL");
    tr_settle(w, "tr_scene_load");
    return load(w, tr_json_load(path, NULL, error), error);
}

bool tr_scene_load_text(tr_world *w, const void *text, size_t size, const char *file, tr_error *error) {
    TR_ASSERT(w && (text || size == 0), "tr_scene_load_text: the world or the text is NULL");
    tr_settle(w, "tr_scene_load_text");
    return load(w, tr_json_parse(text, size, file, NULL, error), error);
}
