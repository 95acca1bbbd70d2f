// Telling cheaply that a level's colliders are as they were. Describing them all anew in every tick would be most of a
// tick's work, and they hardly ever change.
#include "base/hash.h"
#include "physics/physics.h"
#include "world/parts.h"

#include <troupe/mesh_renderer.h>
#include <troupe/tilemap.h>

static uint64_t fold(uint64_t print, uint64_t more) {
    return tr_mix64(print + more) | 1;
}

// Of who it is, which components it has on and off, and where it stands in its parent.
static uint64_t print_of_object(const tr_world *w, tr_obj o, uint64_t print) {
    const tr_transform *at = tr_get(w, o, tr_transform);
    print = fold(fold(print, tr_obj_key(o)), tr_shape_of(w, o.index)->key);
    return at ? fold(print, tr_hash_bytes(at, sizeof *at)) : print;
}

static uint64_t print_of_collider(const tr_world *w, tr_obj o, const tr_rigid_collider *collider, uint64_t print) {
    print = fold(print, tr_hash_bytes(collider, sizeof *collider));
    if (collider->shape < TR_COLLIDER_HULL) return print;
    const tr_mesh_renderer *renderer = tr_get(w, o, tr_mesh_renderer);
    if (renderer) print = fold(print, renderer->mesh.path.hash);
    const size_t size = collider->points.count * sizeof(tr_vec3);
    return size ? fold(print, tr_hash_bytes(tr_list_items(w, &collider->points), size)) : print;
}

static bool has_part(const tr_shape *shape, const tr_type *type, uint32_t flags) {
    return tr_shape_has(shape, tr_record_of(type)->id, flags);
}

static void learn_parent(tr_scenery_walk *walk, const tr_world *w, tr_obj parent) {
    walk->parent = parent;
    walk->parent_body = tr_body_above(w, parent);
    walk->parent_print = 0;
    for (tr_obj o = parent; o.index; o = tr_parent(w, o))
        walk->parent_print = print_of_object(w, o, walk->parent_print);
}

static void learn_shape(tr_scenery_walk *walk, const tr_shape *shape) {
    walk->shape = shape;
    walk->is_body = has_part(shape, TR_TYPE(tr_rigid_body), TR_PART_ENABLED) ||
                    has_part(shape, TR_TYPE(tr_character_mover), TR_PART_ENABLED);
    walk->has_tiles = has_part(shape, TR_TYPE(tr_tile_layer), 0);
}

tr_scenery tr_scenery_of(tr_scenery_walk *walk, const tr_world *w, tr_obj o) {
    const tr_obj parent = tr_parent(w, o);
    if (!tr_same(parent, walk->parent)) learn_parent(walk, w, parent);
    if (tr_shape_of(w, o.index) != walk->shape) learn_shape(walk, tr_shape_of(w, o.index));
    tr_scenery found = {.body = walk->is_body ? o : walk->parent_body};
    const tr_rigid_body *body = found.body.index ? tr_get(w, found.body, tr_rigid_body) : NULL;
    const bool still = !found.body.index || (body && body->motion == TR_MOTION_STATIC);
    if (still) found.print = print_of_object(w, o, walk->parent_print);

    const tr_record *colliders = tr_record_of(TR_TYPE(tr_rigid_collider));
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next(&cursor, &instance);) {
        if (instance.type != colliders || !(instance.flags & TR_PART_ENABLED)) continue;
        const tr_rigid_collider *collider = instance.data;
        *(collider->trigger ? &found.has_triggers : &found.has_solids) = true;
        if (still) found.print = print_of_collider(w, o, collider, found.print);
    }
    found.has_tiles = walk->has_tiles;
    return found;
}
