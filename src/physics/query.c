// Asking where things are. Jolt gives every hit, and the choice among them never depends on their order.
#include "physics/physics.h"

#include <stdlib.h>

// ---- Searching ----

typedef struct search {
    const tr_physics *p;
    tr_hit_visitor *visit;
    void *context;
} search;

static void resolve(void *context, const tr_jolt_hit *at) {
    const search *s = context;
    tr_rigid_hit hit = {*at, tr_rigid_at(s->p, at->index), NULL};
    if ((hit.part = tr_list_get(s->p->w, &hit.slot->parts, at->part))) s->visit(s->context, &hit);
}

bool tr_physics_search(const tr_physics *p, tr_jolt_query query, tr_hit_visitor *visit, void *context) {
    query.found = resolve;
    query.context = &(search){p, visit, context};
    return p->jolt->query(p->space, &query);
}

static const char *way_fault(const tr_jolt_query *query) {
    const char *fault = tr_pose_fault(&query->pose);
    const tr_rigid_pose end = {tr_vec3_add(query->pose.position, query->travel), query->pose.rotation};
    return fault ? fault : tr_pose_fault(&end);
}

// For what a collider overlaps or meets on its way. Gives NULL, or what is wrong with it.
static const char *search_with(const tr_physics *p, const tr_rigid_collider *collider, tr_jolt_query query,
                               tr_hit_visitor *visit, void *context) {
    tr_description d = {0};
    const char *fault = way_fault(&query);
    if (!fault) fault = tr_describe_probe(&d, p->w, TR_NO_OBJ, collider, tr_v3(1, 1, 1));
    if (!fault) {
        query.shape = d.parts.at;
        query.geometry = tr_geometry_of(p->w, d.parts.at, d.points.at);
        if (!tr_physics_search(p, query, visit, context)) fault = TR_FLAT_HULL;
    }
    tr_description_free(&d);
    return fault;
}

static bool precedes(const tr_jolt_hit *a, const tr_jolt_hit *b) {
    if (a->fraction != b->fraction) return a->fraction < b->fraction;
    if (a->depth != b->depth) return a->depth > b->depth;
    return a->index != b->index ? a->index < b->index : a->feature < b->feature;
}

void tr_hit_keep_first(tr_rigid_hit *best, const tr_rigid_hit *hit) {
    if (!best->slot || precedes(&hit->at, &best->at)) *best = *hit;
}

// ---- A game's queries ----

typedef struct asking {
    tr_rigid_hit first;
    TR_ARRAY(tr_obj) all;
} asking;

static void keep_first(void *context, const tr_rigid_hit *hit) {
    asking *a = context;
    tr_hit_keep_first(&a->first, hit);
}

static void keep_all(void *context, const tr_rigid_hit *hit) {
    asking *a = context;
    tr_array_push(&a->all, hit->slot->obj);
}

// With no shape, along a ray.
static asking ask(const char *call, const tr_world *w, const tr_rigid_collider *shape, tr_vec3 from, tr_vec3 to,
                  const tr_physics_filter *filter, tr_hit_visitor *visit) {
    asking a = {0};
    const tr_physics *p = tr_get_single(w, tr_physics_memory)->slots.count ? tr_physics_open(w) : NULL;
    if (!p) return a;
    const tr_jolt_query query = {.pose = {from, tr_quat_identity()},
                                 .travel = tr_vec3_sub(to, from),
                                 .nearest = true,
                                 .layers = filter ? filter->layers : 0,
                                 .ignored = filter ? tr_rigid_number(p, filter->ignore) : 0};
    const char *fault = shape ? search_with(p, shape, query, visit, &a) : way_fault(&query);
    if (fault)
        tr_log_once(TR_LOG_ERROR, "%s: %s; it finds nothing", call, fault);
    else if (!shape)
        tr_physics_search(p, query, visit, &a);
    return a;
}

static bool answer(tr_rigid_hit first, float length, tr_physics_hit *hit) {
    if (first.slot && hit)
        *hit = (tr_physics_hit){first.slot->obj, first.part->obj, first.at.point, first.at.normal,
                                first.at.fraction * length};
    return first.slot;
}

bool(tr_physics_raycast)(const tr_world *w, tr_vec3 from, tr_vec3 to, const tr_physics_filter *filter,
                         tr_physics_hit *hit) {
    return answer(ask("tr_physics_raycast", w, NULL, from, to, filter, keep_first).first, tr_vec3_distance(from, to),
                  hit);
}

bool(tr_physics_sweep)(const tr_world *w, const tr_rigid_collider *shape, tr_vec3 from, tr_vec3 to,
                       const tr_physics_filter *filter, tr_physics_hit *hit) {
    TR_ASSERT(shape, "tr_physics_sweep: the shape is NULL: for a ray, use tr_physics_raycast");
    return answer(ask("tr_physics_sweep", w, shape, from, to, filter, keep_first).first, tr_vec3_distance(from, to),
                  hit);
}

static int by_index(const void *left, const void *right) {
    const tr_obj *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

size_t(tr_physics_overlap)(const tr_world *w, const tr_rigid_collider *shape, tr_vec3 at,
                           const tr_physics_filter *filter, tr_obj *found, size_t capacity) {
    TR_ASSERT(shape, "tr_physics_overlap: the shape is NULL: pass a tr_rigid_collider");
    asking a = ask("tr_physics_overlap", w, shape, at, at, filter, keep_all);
    if (a.all.count > 1) qsort(a.all.at, a.all.count, sizeof *a.all.at, by_index);
    size_t count = 0;
    for (size_t i = 0; i < a.all.count; i++) {
        if (i > 0 && tr_same(a.all.at[i], a.all.at[i - 1])) continue;
        if (count < capacity) found[count] = a.all.at[i];
        count++;
    }
    tr_array_free(&a.all);
    return count;
}
