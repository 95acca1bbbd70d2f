// What is in the triggers, and in the tiles that are triggers. They are no bodies, but queries: so they notice sleepers
// too, and have no state.
#include "assets/mesh_build.h"
#include "physics/physics.h"
#include "spatial/tile_pieces.h"

#include <troupe/assets.h>

// A solid tile lets nothing in, and so is felt from as far as a contact is.
#define TOUCHING 0.02

// ---- Sizes ----

static tr_vec3 half_of(tr_bounds3 box) {
    return tr_vec3_scale(tr_vec3_sub(box.max, box.min), 0.5f);
}

static tr_bounds3 bounds_of(const tr_world *w, const tr_rigid_part *part, const tr_vec3 *points) {
    if (part->shape < TR_JOLT_HULL) return (tr_bounds3){tr_vec3_scale(part->size, -1), part->size};
    tr_bounds3 box = tr_bounds3_empty();
    for (size_t i = 0; i < part->point_count; i++) tr_bounds3_add(&box, points[part->first_point + i]);
    if (part->point_count == 0) box = tr_mesh_bounds(tr_world_assets(w), (tr_mesh){part->mesh});
    return (tr_bounds3){tr_vec3_mul(box.min, part->size), tr_vec3_mul(box.max, part->size)};
}

static tr_rigid_bulk bulk_of(const tr_world *w, const tr_rigid_part *parts, size_t count, const tr_vec3 *points) {
    tr_rigid_bulk bulk = {.least = INFINITY};
    for (size_t i = 0; i < count; i++) {
        const tr_bounds3 box = bounds_of(w, &parts[i], points);
        const tr_vec3 half = half_of(box);
        const float out = tr_vec3_length(parts[i].pose.position) + tr_vec3_length(tr_vec3_add(box.min, half));
        bulk.reach = tr_max(bulk.reach, out + tr_vec3_length(half));
        bulk.least = tr_min(bulk.least, tr_min(fabsf(half.x), tr_min(fabsf(half.y), fabsf(half.z))));
    }
    return bulk;
}

void tr_visitors_list(tr_physics *p, bool all) {
    p->visitors.count = 0;
    for (uint32_t i = 0, count = tr_get_single(p->w, tr_physics_memory)->slots.count; i < count; i++) {
        const tr_built *built = &p->built.at[i];
        const float way = tr_vec3_length(built->travel);
        if (!built->present || built->motion == TR_JOLT_STATIC || (!all && way == 0)) continue;
        const tr_rigid_slot *slot = tr_rigid_at(p, i);
        const tr_rigid_bulk bulk =
            bulk_of(p->w, tr_list_items(p->w, &slot->parts), slot->parts.count, tr_list_items(p->w, &slot->points));
        const tr_rigid_visitor visitor = {slot, built->travel, bulk, .is_fast = way > bulk.least};
        if (slot->parts.count > 0 && (all || visitor.is_fast)) tr_array_push(&p->visitors, visitor);
    }
}

// ---- Looking ----

typedef struct watch {
    tr_physics *p;
    tr_rigid_touch touch; // but for what is seen
    tr_obj own;           // the body that the trigger is on
    const tr_rigid_part *shape;
    const tr_vec3 *points;
    tr_rigid_pose pose;

    // The search at hand
    const tr_rigid_slot *only; // or else anything that is not fast
    bool sweeps;
} watch;

static bool is_fast(const tr_physics *p, const tr_rigid_slot *slot) {
    for (size_t i = 0; i < p->visitors.count; i++)
        if (p->visitors.at[i].slot == slot) return true;
    return false;
}

// What was inside already and has left is met by a sweep too, and must not count for that.
static void note_hit(void *context, const tr_rigid_hit *hit) {
    const watch *by = context;
    if (by->sweeps && !by->only && is_fast(by->p, hit->slot)) return;
    tr_rigid_touch touch = by->touch;
    touch.objs[1] = hit->slot->obj;
    touch.layers[1] = hit->part->layers;
    touch.senses[1] = hit->part->senses;
    if (!by->sweeps || !tr_contacts_had(by->p, &touch)) tr_contacts_note_trigger(by->p, &touch);
}

// Looks where the trigger is, or with a `travel` that is not zero, along the way by which it came there. False if it
// has no shape.
static bool look(watch *by, const tr_rigid_slot *only, tr_vec3 travel) {
    by->only = only;
    by->sweeps = tr_vec3_length(travel) > 0;
    const tr_jolt_query query = {by->shape,
                                 tr_geometry_of(by->p->w, by->shape, by->points),
                                 by->pose,
                                 tr_vec3_scale(travel, -1),
                                 .skip_static = true,
                                 .ignored = tr_rigid_number(by->p, by->own),
                                 .only = only ? tr_rigid_number(by->p, only->obj) : 0};
    return tr_physics_search(by->p, query, note_hit, by);
}

// ---- Colliders ----

float tr_distance_to_way(tr_vec3 point, tr_vec3 end, tr_vec3 way) {
    const tr_vec3 to_end = tr_vec3_sub(end, point);
    const float length = tr_vec3_dot(way, way),
                back = length > 0 ? tr_clamp(tr_vec3_dot(to_end, way) / length, 0, 1) : 0;
    return tr_vec3_length(tr_vec3_sub(to_end, tr_vec3_scale(way, back)));
}

// To a body, it is the trigger that has come by. Turning is left out.
static void look_for_crossers(watch *by) {
    const tr_physics *p = by->p;
    uint32_t index;
    const tr_vec3 own = tr_rigid_of(p, by->own, &index) ? p->built.at[index].travel : tr_v3(0, 0, 0);
    const tr_rigid_bulk bulk = bulk_of(p->w, by->shape, 1, by->points);
    if (tr_vec3_length(own) > bulk.least) look(by, NULL, own);
    for (size_t i = 0; i < p->visitors.count; i++) {
        const tr_rigid_visitor *v = &p->visitors.at[i];
        const tr_vec3 way = tr_vec3_sub(own, v->travel);
        if (tr_vec3_length(way) > bulk.least + v->bulk.least &&
            tr_distance_to_way(v->slot->state.pose.position, by->pose.position, way) < bulk.reach + v->bulk.reach)
            look(by, v->slot, way);
    }
}

static void look_into(tr_physics *p, tr_obj o, const tr_rigid_collider *trigger) {
    tr_description *d = &p->description;
    tr_vec3 scale;
    const tr_rigid_pose pose = tr_rigid_pose_of(p->w, o, &scale);
    const char *fault = tr_describe_probe(d, p->w, o, trigger, scale);
    if (!fault) fault = tr_pose_fault(&pose);
    const tr_rigid_touch touch = {
        .objs = {o}, .layers = {trigger->layers}, .senses = {trigger->senses}, .trigger = true};
    watch by = {p, touch, tr_body_above(p->w, o), d->parts.at, d->points.at, .pose = pose};
    if (!fault && !look(&by, NULL, tr_v3(0, 0, 0))) fault = TR_FLAT_HULL;
    if (fault)
        tr_physics_complain(p->w, o, fault, "the trigger notices nothing");
    else
        look_for_crossers(&by);
}

// ---- Tiles ----

static bool has_trigger_tiles(const tr_world *w, tr_obj o) {
    const tr_tile_layer *layer = tr_get(w, o, tr_tile_layer);
    for (size_t i = 0; i < layer->rules.count; i++)
        if (tr_list_get(w, &layer->rules, i)->trigger) return true;
    return false;
}

// All of the layer's plane that the body may have covered in this step.
static tr_bounds area_of(const tr_rigid_visitor *v, tr_rigid_pose layer) {
    const tr_quat to_layer = tr_quat_inverse(tr_quat_normalize(layer.rotation));
    const tr_vec3 end = tr_quat_rotate(to_layer, tr_vec3_sub(v->slot->state.pose.position, layer.position));
    const tr_vec3 start = tr_vec3_sub(end, tr_quat_rotate(to_layer, v->travel));
    const tr_bounds way = {tr_min(start.x, end.x), tr_min(start.y, end.y), tr_max(start.x, end.x),
                           tr_max(start.y, end.y)};
    return tr_bounds_grow(way, v->bulk.reach + TOUCHING);
}

static void feel_piece(tr_physics *p, const tr_rigid_visitor *v, tr_piece piece, tr_rigid_pose layer) {
    if (piece.solid || piece.platform) {
        piece.box = tr_bounds_grow(piece.box, TOUCHING);
        piece.distance += TOUCHING;
        piece.under_distance += TOUCHING;
    }
    tr_description *d = &p->description;
    d->parts.count = d->points.count = 0;
    tr_describe_piece(d, p->w, &piece, (tr_rigid_part){0});
    if (d->parts.count == 0 || tr_part_fault(p->w, d->parts.at, d->points.at, d->points.count)) return;
    const tr_rigid_touch touch = {
        .objs = {piece.owner}, .layers = {piece.layers}, .trigger = true, .tiles = piece.layers};
    watch by = {p, touch, piece.owner, d->parts.at, d->points.at, .pose = layer};
    if (look(&by, v->slot, tr_v3(0, 0, 0)) && v->is_fast) look(&by, v->slot, tr_vec3_scale(v->travel, -1));
}

// A layer may have any number of such tiles, so each body looks for those that are near it.
static void feel_tiles(tr_physics *p, tr_obj o) {
    tr_vec3 scale;
    const tr_rigid_pose layer = tr_rigid_pose_of(p->w, o, &scale);
    tr_grid grid;
    if (tr_pose_fault(&layer) || !tr_grid_of(p->w, o, &grid)) return;
    grid.origin = (tr_point){0, 0};
    tr_pieces pieces = {0};
    for (size_t i = 0; i < p->visitors.count; i++) {
        const tr_rigid_visitor *v = &p->visitors.at[i];
        const tr_bounds area = area_of(v, layer);
        pieces.count = 0;
        if (v->slot->senses && tr_bounds_sound(area)) tr_grid_find_pieces(&grid, area, v->slot->senses, &pieces);
        for (size_t k = 0; k < pieces.count; k++) feel_piece(p, v, pieces.at[k], layer);
    }
    tr_array_free(&pieces);
}

void tr_triggers_look(tr_physics *p) {
    bool listed = false;
    tr_each_object (p->w, o, .type = TR_TYPE(tr_tile_layer)) {
        if (!has_trigger_tiles(p->w, o)) continue;
        if (!listed) tr_visitors_list(p, true);
        listed = true;
        feel_tiles(p, o);
    }
    if (p->triggers.count > 0) tr_visitors_list(p, false);
    for (size_t i = 0; i < p->triggers.count; i++)
        tr_each (p->w, p->triggers.at[i], tr_rigid_collider, trigger)
            if (trigger->trigger && tr_enabled(p->w, p->triggers.at[i], trigger))
                look_into(p, p->triggers.at[i], trigger);
}
