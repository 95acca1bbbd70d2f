// Zones: who is in them, and the events when that changes.
#include "motion/motion.h"

// ---- Shapes. Each asks whether the line from `from`, by `way`, passes through one that is around the origin. ----

typedef struct stretch {
    float first, last; // as parts of the way
} stretch;

// What is left of it within `half` of zero along one axis.
static stretch clip(stretch s, float from, float way, float half) {
    if (way == 0) return fabsf(from) <= half ? s : (stretch){1, 0};
    const float a = (-half - from) / way, b = (half - from) / way;
    return (stretch){tr_max(s.first, tr_min(a, b)), tr_min(s.last, tr_max(a, b))};
}

static bool comes_within(stretch s, tr_vec3 from, tr_vec3 way, float radius) {
    if (!(s.first <= s.last)) return false;
    const float length = tr_vec3_dot(way, way);
    const tr_vec3 nearest =
        tr_vec3_along(from, way, tr_clamp(length > 0 ? -tr_vec3_dot(from, way) / length : 0, s.first, s.last));
    return tr_vec3_length(nearest) <= radius;
}

static bool passes_through(const tr_zone *zone, tr_vec3 from, tr_vec3 way) {
    stretch s = {0, 1};
    switch (zone->shape) {
    case TR_ZONE_BOX:
        s = clip(s, from.x, way.x, zone->size.x / 2);
        s = clip(s, from.y, way.y, zone->size.y / 2);
        s = clip(s, from.z, way.z, zone->size.z / 2);
        return s.first <= s.last;
    case TR_ZONE_SPHERE: return comes_within(s, from, way, zone->radius);
    case TR_ZONE_CYLINDER:
        return comes_within(clip(s, from.y, way.y, zone->height / 2), tr_v3(from.x, 0, from.z), tr_v3(way.x, 0, way.z),
                            zone->radius);
    }
    return false;
}

static bool locate(const tr_world *w, tr_obj o, const tr_zone *zone, tr_affine *to_zone) {
    if (!tr_amount_sound(zone->size) || !tr_amount_sound(zone->center) ||
        !tr_amount_sound(tr_v3(zone->radius, zone->height, 0))) {
        tr_physics_complain(w, o, "a size or the center of its Zone is not a number, or too large", "nothing is in it");
        return false;
    }
    if (!tr_affine_invert(tr_world_matrix(w, o), to_zone)) return false;
    to_zone->position = tr_vec3_sub(to_zone->position, zone->center);
    return tr_amount_sound(to_zone->position);
}

bool tr_zone_place(const tr_world *w, tr_obj o, tr_placed_zone *placed) {
    *placed = (tr_placed_zone){.obj = o, .own = tr_body_above(w, o), .zone = tr_get(w, o, tr_zone)};
    return tr_is_at_work(w, o, placed->zone) && locate(w, o, placed->zone, &placed->to_zone);
}

bool tr_zone_holds(const tr_placed_zone *placed, const tr_zone_visitor *visitor) {
    return (visitor->layers & placed->zone->senses) && !tr_same(visitor->obj, placed->own) &&
           passes_through(placed->zone, tr_affine_point(placed->to_zone, visitor->feet),
                          tr_affine_direction(placed->to_zone, tr_v3(0, visitor->height, 0)));
}

bool tr_zone_contains(const tr_world *w, tr_obj zone, tr_vec3 point) {
    const tr_zone *shape = tr_get(w, zone, tr_zone);
    tr_affine to_zone;
    return shape && tr_amount_sound(point) && locate(w, zone, shape, &to_zone) &&
           passes_through(shape, tr_affine_point(to_zone, point), tr_v3(0, 0, 0));
}

// ---- Visitors ----

static uint32_t layers_of(const tr_world *w, tr_obj body) {
    uint32_t layers = 0;
    for (tr_obj o = body; o.index; o = tr_next_within(w, o, body))
        tr_each (w, o, tr_rigid_collider, collider)
            if (tr_is_at_work(w, o, collider) && tr_same(tr_body_above(w, o), body)) layers |= collider->layers;
    return layers;
}

static void add_visitor(const tr_world *w, tr_motion_scratch *scratch, tr_obj o, float height, uint32_t layers) {
    const tr_zone_visitor visitor = {o, tr_world_position(w, o), height, layers, TR_NO_OBJ};
    if (tr_amount_sound(visitor.feet) && tr_is_between(height, 0, 1e6)) tr_array_push(&scratch->visitors, visitor);
}

void tr_zone_list_visitors(const tr_world *w, tr_motion_scratch *scratch) {
    scratch->visitors.count = 0;
    tr_each_object (w, o, .type = TR_TYPE(tr_character_mover)) {
        const tr_character_mover *mover = tr_get(w, o, tr_character_mover);
        add_visitor(w, scratch, o, mover->height, mover->layers);
    }
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_body))
        if (tr_get(w, o, tr_rigid_body)->motion != TR_MOTION_STATIC &&
            !tr_is_at_work(w, o, tr_get(w, o, tr_character_mover)))
            add_visitor(w, scratch, o, 0, layers_of(w, o));
}

// ---- Coming and going ----

static void find_crossings(const tr_world *w, tr_obj o, tr_motion_scratch *scratch) {
    tr_placed_zone placed;
    const bool open = tr_zone_place(w, o, &placed);
    const tr_obj *inside = tr_list_items(w, &placed.zone->inside);
    for (size_t i = 0; i < placed.zone->inside.count; i++) {
        uint64_t place;
        if (open && tr_map_get(&scratch->visitor_places, tr_obj_key(inside[i]), &place) &&
            tr_zone_holds(&placed, &scratch->visitors.at[place]))
            scratch->visitors.at[place].listed_in = o;
        else
            tr_array_push(&scratch->crossings, (tr_zone_crossing){false, o, inside[i]});
    }
    for (size_t i = 0; open && i < scratch->visitors.count; i++) {
        const tr_zone_visitor *visitor = &scratch->visitors.at[i];
        if (!tr_same(visitor->listed_in, o) && tr_zone_holds(&placed, visitor))
            tr_array_push(&scratch->crossings, (tr_zone_crossing){true, o, visitor->obj});
    }
}

// The list changes with each event, so that the two agree whatever a handler does.
static void cross(tr_world *w, tr_zone *zone, tr_zone_crossing crossing) {
    if (crossing.entered) {
        tr_list_push(w, &zone->inside, tr_obj, crossing.visitor);
    } else {
        size_t i = 0;
        while (i < zone->inside.count && !tr_same(*tr_list_get(w, &zone->inside, i), crossing.visitor)) i++;
        if (!tr_list_remove(w, &zone->inside, tr_obj, i)) return;
    }
    tr_motion_tell(w, TR_TYPE(tr_zone_crossing), &crossing, crossing.zone, crossing.visitor);
}

// A copy has met nobody yet.
static void forget(tr_world *w, tr_obj o, tr_zone *self) {
    (void)o;
    tr_list_resize(w, &self->inside, tr_obj, 0);
}

static void turn_out(tr_world *w, tr_obj o, tr_zone *self) {
    while (self->inside.count) cross(w, self, (tr_zone_crossing){false, o, *tr_list_get(w, &self->inside, 0)});
}
TR_COMPONENT(tr_zone, .needs = TR_TYPES(tr_transform), .on_attach = forget, .on_detach = turn_out);

static tr_motion_scratch *begin(tr_world *w) {
    tr_motion_scratch *scratch = tr_motion_scratch_of(w);
    scratch->crossings.count = 0;
    tr_zone_list_visitors(w, scratch);
    tr_map_clear(&scratch->visitor_places);
    for (size_t i = 0; i < scratch->visitors.count; i++)
        tr_map_set(&scratch->visitor_places, tr_obj_key(scratch->visitors.at[i].obj), i);
    return scratch;
}

TR_SYSTEM(tr_watch_zones, (world, tr_world, w), .phase = TR_PHASE_PHYSICS, .after = "tr_step_physics") {
    tr_motion_scratch *scratch = NULL;
    tr_each_object (w, o, .type = TR_TYPE(tr_zone), .inactive = true) {
        if (!scratch) scratch = begin(w);
        find_crossings(w, o, scratch);
    }
    for (int entering = 0; scratch && entering < 2; entering++) {
        for (size_t i = 0; i < scratch->crossings.count; i++) {
            const tr_zone_crossing crossing = scratch->crossings.at[i];
            tr_zone *zone = crossing.entered == entering ? tr_mut(w, crossing.zone, tr_zone) : NULL;
            if (zone) cross(w, zone, crossing);
        }
    }
}
