// Questions about where a world's meshes are: which one a ray meets, and what box holds them all.
#include "draw/pick.h"

#include "base/memory.h"

bool tr_pose_renderer(const tr_world *w, const tr_frame *frame, tr_obj obj, tr_posed *posed) {
    const tr_mesh_data *mesh = tr_assets_mesh(tr_world_assets(w), tr_get(w, obj, tr_mesh_renderer)->mesh, NULL);
    if (!mesh || mesh->vertex_count == 0) return false;
    *posed = tr_posed_of(w, frame, obj, mesh, frame ? tr_frame_matrix(w, frame, obj) : tr_world_matrix(w, obj));
    return posed->skinned || tr_affine_invert(posed->matrix, &(tr_affine){0});
}

// ---- Picking ----

// Narrows `span`, along the ray, to where it is between two planes of one axis. A little is spared for rounding.
static void keep_between(tr_vec2 *span, float origin, float direction, float low, float high) {
    const float slack = 1e-5f * (fabsf(origin) + fabsf(low) + fabsf(high));
    low -= slack + origin, high += slack - origin;
    if (direction == 0) {
        if (low > 0 || high < 0) span->x = INFINITY, span->y = 0;
        return;
    }
    const float a = low / direction, b = high / direction;
    *span = tr_v2(tr_max(span->x, tr_min(a, b)), tr_min(span->y, tr_max(a, b)));
}

static bool crosses(tr_ray ray, tr_bounds3 box, float reach) {
    tr_vec2 span = {0, reach};
    keep_between(&span, ray.origin.x, ray.direction.x, box.min.x, box.max.x);
    keep_between(&span, ray.origin.y, ray.direction.y, box.min.y, box.max.y);
    keep_between(&span, ray.origin.z, ray.direction.z, box.min.z, box.max.z);
    return span.x <= span.y;
}

// After Moller and Trumbore. Neighbours overlap by a hair, so that no ray slips between them.
static bool meets_nearer(tr_ray ray, tr_vec3 a, tr_vec3 b, tr_vec3 c, tr_mesh_hit *hit) {
    const float hair = 1e-4f;
    const tr_vec3 ab = tr_vec3_sub(b, a), ac = tr_vec3_sub(c, a), from = tr_vec3_sub(ray.origin, a);
    const tr_vec3 normal = tr_vec3_cross(ab, ac), turn = tr_vec3_cross(from, ray.direction);
    const float facing = -tr_vec3_dot(normal, ray.direction);
    if (facing == 0) return false;
    const float u = tr_vec3_dot(ac, turn) / facing, v = -tr_vec3_dot(ab, turn) / facing;
    const float distance = tr_vec3_dot(from, normal) / facing;
    if (!(u >= -hair && v >= -hair && u + v <= 1 + hair && distance >= 0 && distance < hit->distance)) return false;
    hit->distance = distance;
    hit->normal = tr_vec3_scale(tr_vec3_normalize(normal), tr_sign(facing));
    return true;
}

bool tr_posed_meets_nearer(tr_ray ray, const tr_posed *posed, tr_mesh_hit *hit) {
    const tr_mesh_data *mesh = posed->mesh;
    if (!posed->skinned && !posed->morphed &&
        !crosses(ray, tr_bounds_under(posed->matrix, mesh->bounds), hit->distance))
        return false;
    tr_vec3 *points = tr_posed_vertices(posed);
    bool met = false;
    for (const tr_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const uint32_t *at = mesh->indices + part->first_index;
        for (uint32_t i = 0; part->topology == TR_TRIANGLES && i + 2 < part->index_count; i += 3)
            met |= meets_nearer(ray, points[at[i]], points[at[i + 1]], points[at[i + 2]], hit);
    }
    tr_free(points);
    return met;
}

bool tr_pick_mesh(const tr_world *w, tr_ray ray, uint64_t layers, tr_mesh_hit *hit) {
    ray.direction = tr_vec3_normalize(ray.direction);
    tr_mesh_hit nearest = {.distance = INFINITY};
    tr_each_object (w, obj, .type = TR_TYPE(tr_mesh_renderer)) {
        tr_posed posed;
        if (layers && !(layers & TR_LAYER(tr_get(w, obj, tr_mesh_renderer)->layer))) continue;
        if (tr_pose_renderer(w, NULL, obj, &posed) && tr_posed_meets_nearer(ray, &posed, &nearest)) nearest.obj = obj;
    }
    if (tr_same(nearest.obj, TR_NO_OBJ)) return false;
    nearest.point = tr_ray_point(ray, nearest.distance);
    if (hit) *hit = nearest;
    return true;
}

// ---- The box around them all ----

static tr_bounds3 bounds_of(const tr_posed *posed) {
    if (!posed->skinned && !posed->morphed) return tr_bounds_under(posed->matrix, posed->mesh->bounds);
    tr_vec3 *points = tr_posed_vertices(posed);
    tr_bounds3 box = tr_bounds3_empty();
    for (uint32_t i = 0; i < posed->mesh->vertex_count; i++) tr_bounds3_add(&box, points[i]);
    tr_free(points);
    return box;
}

bool tr_mesh_extent(const tr_world *w, tr_bounds3 *box) {
    tr_bounds3 all = tr_bounds3_empty();
    tr_each_object (w, obj, .type = TR_TYPE(tr_mesh_renderer)) {
        tr_posed posed;
        if (!tr_pose_renderer(w, NULL, obj, &posed)) continue;
        const tr_bounds3 own = bounds_of(&posed);
        if (isfinite(tr_vec3_distance(own.min, own.max))) all = tr_bounds3_join(all, own);
    }
    if (!tr_bounds3_is_empty(all)) *box = all;
    return !tr_bounds3_is_empty(all);
}
