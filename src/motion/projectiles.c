// Flying projectiles, after the bodies' step. Each is swept against what stands still, and against each body that has
// moved as that body saw it come: so neither's speed takes one through the other.
#include "motion/motion.h"
#include "world/puppet.h"

#define SKIN 0.002f  // the gap that a bounce leaves
#define GENTLE 0.5f  // what could bounce, and closes more slowly than this, only slides
#define FASTEST 1e5f // so that a tick's way keeps some precision
#define THINNEST 1e-3f

enum { MOST_HITS = 32 }; // in a tick, after which it waits for the next

TR_COMPONENT(tr_projectile, .needs = TR_TYPES(tr_transform));

typedef struct flight {
    tr_world *w;
    const tr_physics *p; // NULL in a world with no bodies
    tr_motion_scratch *scratch;
    tr_obj obj;
    tr_projectile *self;
    float dt;

    tr_vec3 at, rest; // where it is, and the way that it has yet to go
    float left;       // the part of the tick in which it does
    float seconds;    // that it flies for in this tick, which in its last may be few

    // The search at hand
    const tr_rigid_slot *only; // or else whatever stands still
    tr_rigid_hit first;
} flight;

// ---- Looking ----

static bool is_within(const tr_world *w, tr_obj o, tr_obj root) {
    while (o.index && !tr_same(o, root)) o = tr_parent(w, o);
    return o.index;
}

static bool can_meet(const flight *f, const tr_rigid_hit *hit) {
    const tr_projectile *self = f->self;
    if (!(hit->part->layers & self->blocked_by) || (hit->part->layers & self->passes)) return false;
    if (is_within(f->w, hit->part->obj, self->owner) || is_within(f->w, hit->part->obj, f->obj)) return false;
    for (size_t i = 0; i < self->pierced.count; i++)
        if (tr_same(*tr_list_get(f->w, &self->pierced, i), hit->slot->obj)) return false;
    return true;
}

static tr_vec3 travel_of(const flight *f, const tr_rigid_hit *hit) {
    return f->p->built.at[hit->at.index].travel;
}

static void consider(void *context, const tr_rigid_hit *hit) {
    flight *f = context;
    if ((f->only || tr_vec3_is_zero(travel_of(f, hit))) && can_meet(f, hit)) tr_hit_keep_first(&f->first, hit);
}

static void sweep(flight *f, const tr_rigid_slot *only, tr_vec3 from, tr_vec3 way) {
    const float r = f->self->radius;
    const tr_rigid_part ball = {.shape = TR_JOLT_SPHERE, .pose.rotation = tr_quat_identity(), .size = {r, r, r}};
    const tr_jolt_query query = {r >= THINNEST ? &ball : NULL,
                                 .pose = {from, tr_quat_identity()},
                                 .travel = way,
                                 .skip_static = only,
                                 .layers = f->self->blocked_by,
                                 .ignored = tr_rigid_number(f->p, f->self->owner),
                                 .only = only ? tr_rigid_number(f->p, only->obj) : 0};
    f->only = only;
    tr_physics_search(f->p, query, consider, f);
}

// The hit has no slot if there is none.
static tr_rigid_hit look_ahead(flight *f) {
    f->first = (tr_rigid_hit){0};
    if (!f->p) return f->first;
    sweep(f, NULL, f->at, f->rest);
    for (size_t i = 0; i < f->p->visitors.count; i++) {
        const tr_rigid_visitor *v = &f->p->visitors.at[i];
        if (tr_vec3_is_zero(v->travel) || !(v->slot->layers & f->self->blocked_by)) continue;
        const tr_vec3 end = tr_vec3_add(f->at, f->rest), way = tr_vec3_along(f->rest, v->travel, -f->left);
        if (tr_distance_to_way(v->slot->state.pose.position, end, way) <= v->bulk.reach + f->self->radius)
            sweep(f, v->slot, tr_vec3_along(f->at, v->travel, f->left), way);
    }
    return f->first;
}

// ---- Hitting ----

static void report(const flight *f, tr_projectile_hit hit) {
    hit.projectile = f->obj;
    hit.owner = f->self->owner;
    hit.velocity = f->self->velocity;
    tr_array_push(&f->scratch->hits, hit);
}

static tr_hit_outcome outcome_of(const tr_projectile *self, uint32_t layers) {
    if (self->pierces != 0 && (layers & self->pierce_layers)) return TR_HIT_PIERCED;
    return self->bounces != 0 && (layers & self->bounce_layers) ? TR_HIT_BOUNCED : TR_HIT_STOPPED;
}

// From a surface that moves at `ground`.
static void bounce(flight *f, const tr_rigid_hit *hit, tr_vec3 ground, bool gentle) {
    const tr_vec3 normal = hit->at.normal, closing = tr_vec3_sub(f->self->velocity, ground);
    const tr_vec3 away = gentle                             ? tr_vec3_slide(closing, normal)
                         : tr_vec3_dot(closing, normal) < 0 ? tr_vec3_reflect(closing, normal)
                                                            : closing;
    f->self->velocity = tr_vec3_along(ground, away, f->self->bounciness);
    f->rest = tr_vec3_scale(f->self->velocity, f->left * f->seconds);
    f->at = tr_vec3_along(f->at, normal, (hit->at.fraction == 0 ? tr_max(hit->at.depth, 0) : 0) + SKIN);
}

static void meet(flight *f, const tr_rigid_hit *hit) {
    tr_projectile *self = f->self;
    f->at = tr_vec3_along(f->at, f->rest, hit->at.fraction);
    f->rest = tr_vec3_scale(f->rest, 1 - hit->at.fraction);
    f->left *= 1 - hit->at.fraction;

    const tr_vec3 travel = travel_of(f, hit), ground = tr_vec3_scale(travel, 1 / f->dt);
    const tr_hit_outcome outcome = outcome_of(self, hit->part->layers);
    const bool gentle =
        outcome == TR_HIT_BOUNCED && tr_vec3_dot(tr_vec3_sub(ground, self->velocity), hit->at.normal) < GENTLE;
    if (!gentle)
        report(f,
               (tr_projectile_hit){outcome, .obj = hit->slot->obj, .collider = hit->part->obj,
                                   .point = tr_vec3_along(hit->at.point, travel, -f->left), .normal = hit->at.normal});
    if (outcome == TR_HIT_PIERCED) {
        self->pierces -= self->pierces > 0;
        tr_list_push(f->w, &self->pierced, tr_obj, hit->slot->obj);
    } else if (outcome == TR_HIT_BOUNCED) {
        self->bounces -= !gentle && self->bounces > 0;
        bounce(f, hit, ground, gentle);
    } else {
        self->ended = true;
    }
}

// ---- A tick ----

static tr_vec3 homed(const flight *f, float seconds) {
    const tr_projectile *self = f->self;
    if (!tr_is_active(f->w, self->target)) return self->velocity;
    const tr_character_mover *character = tr_get(f->w, self->target, tr_character_mover);
    tr_vec3 to = tr_vec3_sub(tr_world_position(f->w, self->target), f->at);
    if (character) to.y += character->height / 2;
    if (!tr_amount_sound(to) || tr_vec3_is_zero(to) || tr_vec3_is_zero(self->velocity)) return self->velocity;
    const tr_quat turn =
        tr_quat_approach(tr_quat_identity(), tr_quat_between(self->velocity, to), self->turn_rate * seconds);
    return tr_vec3_scale(tr_vec3_normalize(tr_quat_rotate(turn, self->velocity)), tr_vec3_length(self->velocity));
}

// By the mean of its two velocities, so that it follows a true parabola.
static void steer(flight *f, float seconds) {
    tr_projectile *self = f->self;
    const tr_vec3 before = tr_vec3_limit(homed(f, seconds), FASTEST);
    const tr_vec3 pulled = tr_vec3_along(before, tr_physics_gravity(f->w), self->gravity_scale * seconds);
    self->velocity = tr_vec3_limit(tr_vec3_scale(pulled, tr_max(1 - self->drag * seconds, 0)), FASTEST);
    f->rest = tr_vec3_scale(tr_vec3_add(before, self->velocity), seconds / 2);
}

static void arrive(const flight *f) {
    tr_set_world_position(f->w, f->obj, f->at);
    if (tr_vec3_is_zero(f->self->velocity)) return;
    const tr_quat facing = tr_quat_look(f->self->velocity, tr_v3(0, 1, 0));
    const tr_obj parent = tr_parent(f->w, f->obj);
    const tr_quat local = parent.index ? tr_quat_mul(tr_quat_inverse(tr_world_rotation(f->w, parent)), facing) : facing;
    tr_mut(f->w, f->obj, tr_transform)->rotation = local;
}

static bool is_sound(const tr_projectile *self) {
    return tr_amount_sound(self->velocity) && tr_is_between(self->radius, 0, 1e3) && self->lifetime >= 0 &&
           tr_is_between(self->gravity_scale, -1e3, 1e3) && tr_is_between(self->drag, 0, 1e3) &&
           tr_is_between(self->turn_rate, 0, 1e4) && tr_is_between(self->bounciness, 0, 1);
}

static void expire(const flight *f) {
    f->self->ended = true;
    report(f, (tr_projectile_hit){TR_HIT_EXPIRED, .point = f->at});
}

static void fly(flight *f) {
    tr_projectile *self = f->self;
    if (!is_sound(self) || tr_pose_fault(&(tr_rigid_pose){f->at, tr_quat_identity()})) {
        tr_physics_complain(f->w, f->obj, "its position or a field of its Projectile is not a number, or out of range",
                            "it expires");
        expire(f);
        return;
    }
    const bool last = self->lifetime < f->dt * 1.01f; // or rounding would leave a crumb for one more tick
    f->seconds = last ? self->lifetime : f->dt;
    self->lifetime -= f->seconds;
    steer(f, f->seconds);
    for (int i = 0; i < MOST_HITS && !self->ended; i++) {
        const tr_rigid_hit hit = look_ahead(f);
        if (!hit.slot) {
            f->at = tr_vec3_add(f->at, f->rest);
            break;
        }
        meet(f, &hit);
    }
    arrive(f);
    if (!self->ended && (last || tr_pose_fault(&(tr_rigid_pose){f->at, tr_quat_identity()}))) expire(f);
}

// A handler may send one that has ended on its way again.
static void deliver(tr_world *w, const tr_projectile_hit *hit) {
    tr_motion_tell(w, TR_TYPE(tr_projectile_hit), hit, hit->projectile, hit->obj);
    const tr_projectile *self = tr_get(w, hit->projectile, tr_projectile);
    if (!self || !self->ended || hit->outcome == TR_HIT_PIERCED || hit->outcome == TR_HIT_BOUNCED) return;
    if (self->then == TR_THEN_DEACTIVATE) tr_set_active(w, hit->projectile, false);
    if (self->then == TR_THEN_DESTROY) tr_destroy_later(w, hit->projectile);
}

TR_SYSTEM(tr_fly_projectiles, (world, tr_world, w), .phase = TR_PHASE_PHYSICS, .after = "tr_step_physics") {
    tr_motion_scratch *scratch = NULL;
    tr_physics *p = NULL;
    tr_each_object (w, o, .type = TR_TYPE(tr_projectile)) {
        if (tr_get(w, o, tr_projectile)->ended || tr_is_simulated_elsewhere(w, o)) continue;
        if (!scratch) {
            (scratch = tr_motion_scratch_of(w))->hits.count = 0;
            p = tr_get_single(w, tr_physics_memory)->slots.count ? tr_physics_open(w) : NULL;
            if (p) tr_visitors_list(p, true);
        }
        fly(&(flight){w, p, scratch, o, tr_mut(w, o, tr_projectile), it.dt, tr_world_position(w, o), .left = 1});
    }
    for (size_t i = 0; scratch && i < scratch->hits.count; i++) deliver(w, &scratch->hits.at[i]);
}
