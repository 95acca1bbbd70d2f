// What a surface is built from: the static colliders, as the physics describes them.
#include "base/hash.h"
#include "nav/nav.h"

#include <stdlib.h>

typedef struct solid {
    uint64_t hash;
    tr_rigid_part part; // with only what makes its shape
} solid;

typedef struct survey {
    tr_description description;
    TR_ARRAY(solid) solids;
    TR_ARRAY(tr_vec3) points;
    uint64_t sum; // of the hashes, since the order of objects changes for many reasons
} survey;

static tr_nav_terms terms_of(const tr_world *w, tr_obj map, const tr_nav_surface *surface) {
    tr_nav_terms terms = {.surface = true,
                          .level = true,
                          .diagonals = true,
                          .smooth = true,
                          .radius = surface->radius,
                          .across = {surface->cell_size, 0},
                          .along = {0, surface->cell_size},
                          .height = surface->height,
                          .step = surface->step_height,
                          .slope = surface->max_slope,
                          .jump_height = surface->jump_height,
                          .jump_distance = surface->jump_distance,
                          .drop = surface->drop_height};
    const tr_vec3 at = tr_nav_flip(&terms, tr_world_position(w, map));
    const tr_vec3 half = tr_nav_flip(&terms, tr_vec3_scale(surface->size, 0.5f));
    terms.low = tr_v3(half.x > 0 ? at.x - half.x : -1e9f, half.y > 0 ? at.y - half.y : -1e9f,
                      half.z > 0 ? at.z - half.z : -1e9f);
    terms.high =
        tr_v3(half.x > 0 ? at.x + half.x : 1e9f, half.y > 0 ? at.y + half.y : 1e9f, half.z > 0 ? at.z + half.z : 1e9f);
    return terms;
}

// Whether it belongs to something that is expected to come, go or move.
static bool is_loose(const tr_world *w, tr_obj o) {
    for (; o.index; o = tr_parent(w, o))
        if (tr_has(w, o, tr_nav_obstacle) || tr_has(w, o, tr_nav_agent)) return true;
    return false;
}

static void add_part(survey *s, const tr_rigid_part *part, tr_rigid_pose body) {
    const tr_quat turn = tr_quat_normalize(body.rotation);
    solid found = {.part = {.mesh = part->mesh, .shape = part->shape, .size = part->size}};
    found.part.pose = (tr_rigid_pose){tr_vec3_add(body.position, tr_quat_rotate(turn, part->pose.position)),
                                      tr_quat_mul(turn, part->pose.rotation)};
    found.hash = tr_hash_bytes(&found.part, sizeof found.part);
    if (part->point_count > 0) {
        const tr_vec3 *points = s->description.points.at + part->first_point;
        found.hash ^= tr_hash_bytes(points, part->point_count * sizeof *points);
        found.part.first_point = (uint32_t)s->points.count;
        found.part.point_count = part->point_count;
        memcpy(tr_array_add(&s->points, part->point_count), points, part->point_count * sizeof *points);
    }
    s->sum += tr_mix64(found.hash);
    tr_array_push(&s->solids, found);
}

static void add_body(survey *s, const tr_world *w, tr_obj o, const tr_rigid_body *body, uint32_t layers) {
    tr_vec3 scale;
    const tr_rigid_pose pose = tr_rigid_pose_of(w, o, &scale);
    tr_describe_body(&s->description, w, o, body, scale);
    for (size_t i = 0; i < s->description.parts.count; i++) {
        const tr_rigid_part *part = &s->description.parts.at[i];
        if (part->layers & layers && !is_loose(w, part->obj)) add_part(s, part, pose);
    }
}

static int by_hash(const void *left, const void *right) {
    const solid *a = left, *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

// In an order that follows from the stamp, as the graph must.
static void keep(tr_world *w, tr_nav_record *record, survey *s) {
    if (s->solids.count > 1) qsort(s->solids.at, s->solids.count, sizeof *s->solids.at, by_hash);
    tr_rigid_part *parts = tr_list_resize(w, &record->parts, tr_rigid_part, s->solids.count);
    tr_vec3 *points = tr_list_resize(w, &record->points, tr_vec3, s->points.count);
    for (uint32_t i = 0, taken = 0; i < s->solids.count; i++) {
        const tr_rigid_part *part = &s->solids.at[i].part;
        parts[i] = *part;
        parts[i].first_point = taken;
        for (uint32_t k = 0; k < part->point_count; k++) points[taken++] = s->points.at[part->first_point + k];
    }
}

// It differs whenever a survey would.
static uint64_t print_of(const tr_world *w, const tr_nav_terms *terms, uint32_t layers) {
    uint64_t sum = tr_hash_bytes(terms, sizeof *terms) + layers;
    tr_scenery_walk walk = {0};
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_collider)) sum += tr_scenery_of(&walk, w, o).print;
    return sum;
}

bool tr_nav_survey_surface(tr_world *w, tr_nav_record *record, const tr_nav_surface *surface) {
    const tr_nav_terms terms = terms_of(w, record->map, surface);
    const uint64_t print = print_of(w, &terms, surface->layers);
    if (tr_nav_was_surveyed(w, record, print)) return false;
    survey s = {.sum = tr_hash_bytes(&terms, sizeof terms)};
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_collider))
        if (!tr_body_above(w, o).index) add_body(&s, w, o, NULL, surface->layers);
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_body)) {
        const tr_rigid_body *body = tr_get(w, o, tr_rigid_body);
        if (body->motion == TR_MOTION_STATIC) add_body(&s, w, o, body, surface->layers);
    }
    const bool changed = s.sum != record->stamp;
    if (changed) {
        record->stamp = s.sum;
        record->terms = terms;
        keep(w, record, &s);
    }
    tr_nav_note_survey(w, record, print);
    tr_description_free(&s.description);
    tr_array_free(&s.solids);
    tr_array_free(&s.points);
    return changed;
}
