// From components to what a body is made of. It uses only local transforms, so a description stays the same to the bit
// however its body moves.
#include "assets/mesh_data.h"
#include "physics/physics.h"
#include "world/enabled.h"

#include <troupe/assets.h>
#include <troupe/mesh_renderer.h>

static bool is_body(const tr_world *w, tr_obj o) {
    return tr_get_enabled(w, o, tr_rigid_body) || tr_get_enabled(w, o, tr_character_mover);
}

tr_obj tr_body_above(const tr_world *w, tr_obj o) {
    while (o.index && !is_body(w, o)) o = tr_parent(w, o);
    return o;
}

tr_rigid_pose tr_rigid_pose_of(const tr_world *w, tr_obj o, tr_vec3 *scale) {
    const tr_transform *own = tr_get(w, o, tr_transform);
    tr_obj above = tr_parent(w, o);
    *scale = own ? own->scale : tr_v3(1, 1, 1);
    if (own && !above.index) return (tr_rigid_pose){own->position, own->rotation};
    for (; above.index; above = tr_parent(w, above)) {
        const tr_transform *local = tr_get(w, above, tr_transform);
        if (local) *scale = tr_vec3_mul(*scale, local->scale);
    }
    return (tr_rigid_pose){tr_world_position(w, o), tr_world_rotation(w, o)};
}

// ---- A collider ----

// Takes a part that is turned and scaled into a space with that scale, as nearly as one without shear can.
static void stretch(tr_rigid_pose *pose, tr_vec3 *scale, tr_vec3 by) {
    tr_quat *q = &pose->rotation;
    pose->position = tr_vec3_mul(pose->position, by);
    if (q->x == 0 && q->y == 0 && q->z == 0) {
        *scale = tr_vec3_mul(*scale, by);
        return;
    }
    const tr_vec3 signs = tr_v3(copysignf(1, by.x), copysignf(1, by.y), copysignf(1, by.z));
    const tr_quat unit = tr_quat_normalize(*q);
    scale->x *= signs.x * tr_vec3_length(tr_vec3_mul(by, tr_quat_rotate(unit, tr_v3(1, 0, 0))));
    scale->y *= signs.y * tr_vec3_length(tr_vec3_mul(by, tr_quat_rotate(unit, tr_v3(0, 1, 0))));
    scale->z *= signs.z * tr_vec3_length(tr_vec3_mul(by, tr_quat_rotate(unit, tr_v3(0, 0, 1))));
    q->x *= signs.y * signs.z; // its image in the mirrors
    q->y *= signs.x * signs.z;
    q->z *= signs.x * signs.y;
}

// What is round stays round, and takes the greatest of its scales.
static tr_vec3 size_of(const tr_rigid_collider *collider, tr_vec3 scale) {
    const tr_vec3 s = tr_v3(fabsf(scale.x), fabsf(scale.y), fabsf(scale.z));
    if (collider->shape >= TR_COLLIDER_HULL || !(s.x > 0 && s.y > 0 && s.z > 0)) return scale;
    if (collider->shape == TR_COLLIDER_BOX) return tr_vec3_scale(tr_vec3_mul(collider->size, s), 0.5f);
    if (collider->shape == TR_COLLIDER_SPHERE) {
        const float radius = collider->radius * tr_max(s.x, tr_max(s.y, s.z));
        return tr_v3(radius, radius, radius);
    }
    const float radius = collider->radius * tr_max(s.x, s.z);
    const float height_of_mesh = collider->shape == TR_COLLIDER_CAPSULE ? 2 : 1;
    return tr_v3(radius, (collider->height == 0 ? height_of_mesh : collider->height) * s.y / 2, radius);
}

// The collider is on `o`, which is `body` or under it.
static void add_part(tr_description *d, const tr_world *w, const tr_rigid_collider *collider, tr_obj o, tr_obj body,
                     tr_vec3 body_scale) {
    tr_rigid_part part = {.obj = o,
                          .shape = (uint32_t)collider->shape,
                          .pose = {collider->center, collider->rotation},
                          .friction = collider->friction,
                          .bounce = collider->bounce,
                          .layers = collider->layers,
                          .blocked_by = collider->blocked_by,
                          .senses = collider->senses};
    tr_vec3 scale = tr_v3(1, 1, 1);
    for (; !tr_same(o, body); o = tr_parent(w, o)) {
        const tr_transform *local = tr_get(w, o, tr_transform);
        if (!local) continue;
        stretch(&part.pose, &scale, local->scale);
        part.pose.position = tr_vec3_add(local->position, tr_quat_rotate(local->rotation, part.pose.position));
        part.pose.rotation = tr_quat_mul(local->rotation, part.pose.rotation);
    }
    stretch(&part.pose, &scale, body_scale);
    part.size = size_of(collider, scale);
    if (collider->shape == TR_COLLIDER_HULL && collider->points.count > 0) {
        part.first_point = (uint32_t)d->points.count;
        part.point_count = collider->points.count;
        memcpy(tr_array_add(&d->points, part.point_count), tr_list_items(w, &collider->points),
               part.point_count * sizeof(tr_vec3));
    } else if (collider->shape >= TR_COLLIDER_HULL) {
        const tr_mesh_renderer *renderer = collider->mesh.path.hash ? NULL : tr_get(w, part.obj, tr_mesh_renderer);
        part.mesh = renderer ? renderer->mesh.path : collider->mesh.path;
    }
    tr_array_push(&d->parts, part);
}

const char *tr_describe_probe(tr_description *d, const tr_world *w, tr_obj o, const tr_rigid_collider *collider,
                              tr_vec3 scale) {
    d->parts.count = d->points.count = 0;
    add_part(d, w, collider, o, o, scale);
    if (d->parts.at->shape == TR_JOLT_MESH) d->parts.at->shape = TR_JOLT_HULL;
    return tr_part_fault(w, d->parts.at, d->points.at, d->points.count);
}

// ---- A body ----

static void begin(tr_description *d, tr_rigid_make make) {
    d->make = make;
    d->parts.count = d->points.count = 0;
}

void tr_describe_character(tr_description *d, tr_obj o, const tr_character_mover *mover) {
    begin(d, (tr_rigid_make){TR_JOLT_KINEMATIC, TR_RIGID_CHARACTER | TR_JOLT_CAN_SLEEP, .mass = 1});
    const float half = mover->radius > mover->height / 2 ? mover->radius : mover->height / 2;
    tr_array_push(&d->parts, (tr_rigid_part){.obj = o,
                                             .shape = TR_JOLT_CAPSULE,
                                             .pose = {tr_v3(0, half, 0), tr_quat_identity()},
                                             .size = tr_v3(mover->radius, half, mover->radius),
                                             .friction = 0.5f,
                                             .layers = mover->layers,
                                             .blocked_by = mover->blocked_by,
                                             .senses = mover->senses});
}

static tr_rigid_make make_of(const tr_rigid_body *body) {
    if (!body) return (tr_rigid_make){TR_JOLT_STATIC, .mass = 1};
    if (body->motion != TR_MOTION_DYNAMIC) return (tr_rigid_make){(uint32_t)body->motion, TR_JOLT_CAN_SLEEP, .mass = 1};
    const uint32_t flags = (body->planar ? TR_JOLT_PLANAR : 0U) | (body->fixed_rotation ? TR_JOLT_FIXED_ROTATION : 0U) |
                           (body->continuous ? TR_JOLT_CONTINUOUS : 0U) | (body->can_sleep ? TR_JOLT_CAN_SLEEP : 0U);
    return (tr_rigid_make){TR_JOLT_DYNAMIC, flags, body->mass, body->gravity_scale, body->drag, body->angular_drag};
}

static void add_parts(tr_description *d, const tr_world *w, tr_obj o, tr_obj body, tr_vec3 scale) {
    tr_each (w, o, tr_rigid_collider, collider)
        if (!collider->trigger && tr_enabled(w, o, collider)) add_part(d, w, collider, o, body, scale);
}

// The next object under `root` that is not under `o`.
static tr_obj next_past(const tr_world *w, tr_obj o, tr_obj root) {
    for (; !tr_same(o, root); o = tr_parent(w, o))
        if (tr_next_sibling(w, o).index) return tr_next_sibling(w, o);
    return TR_NO_OBJ;
}

void tr_describe_body(tr_description *d, const tr_world *w, tr_obj o, const tr_rigid_body *body, tr_vec3 scale) {
    begin(d, make_of(body));
    add_parts(d, w, o, o, scale);
    for (tr_obj under = body ? tr_first_child(w, o) : TR_NO_OBJ; under.index;) {
        const bool own = tr_is_active_self(w, under) && !is_body(w, under);
        if (own) add_parts(d, w, under, o, scale);
        under = own ? tr_next_within(w, under, o) : next_past(w, under, o);
    }
}

void tr_description_free(tr_description *d) {
    tr_array_free(&d->parts);
    tr_array_free(&d->points);
}

// ---- Hulls and meshes ----

tr_jolt_geometry tr_geometry_of(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points) {
    if (part->shape < TR_JOLT_HULL) return (tr_jolt_geometry){0};
    if (part->point_count > 0)
        return (tr_jolt_geometry){.points = points + part->first_point, part->point_count, sizeof *points};
    const tr_mesh_data *mesh = tr_assets_mesh(tr_world_assets(w), (tr_mesh){part->mesh}, NULL);
    if (!mesh) return (tr_jolt_geometry){0};
    TR_ARRAY(uint32_t) indices = {0};
    for (const tr_mesh_part *run = mesh->parts; part->shape == TR_JOLT_MESH && run < mesh->parts + mesh->part_count;
         run++)
        if (run->topology == TR_TRIANGLES)
            memcpy(tr_array_add(&indices, run->index_count), mesh->indices + run->first_index,
                   run->index_count * sizeof *indices.at);
    return (tr_jolt_geometry){
        mesh->serial, &mesh->vertices->position, mesh->vertex_count, sizeof *mesh->vertices, indices.at, indices.count};
}
