// Moving a character: it is carried, walks, and then rises or falls, each by sweeping its capsule and sliding along
// what that meets. All that it remembers is in its component.
#include "base/vec3.h"
#include "physics/physics.h"

#define SKIN 0.002f    // the gap that it keeps
#define LEAST 1e-5f    // a shorter move is none
#define FASTEST 500.0f // as for bodies
#define LOOK 0.02f     // how far past an edge it looks for a floor
#define GRACE 0.05f    // how far its feet may be under a one-way top
#define MOST_WEIGHT 4  // what is under it bears no more than so many times its own weight, to stay steady

enum { SLIDES = 4 };

typedef struct walker {
    tr_physics *p;
    tr_obj obj, passes; // and another that is nothing to it
    tr_character_mover *mover;
    tr_rigid_part capsule;
    uint32_t index;
    float least_up;   // the y of the normal of its steepest floor
    tr_vec3 velocity; // its own and all that acts on it

    // The search at hand
    tr_vec3 from, direction;
    tr_rigid_hit first;
} walker;

static tr_vec3 level(tr_vec3 v) {
    return tr_v3(v.x, 0, v.z);
}

// ---- Looking ----

static bool blocks(const walker *k, const tr_rigid_hit *hit) {
    const tr_rigid_part *part = hit->part;
    if (tr_same(hit->slot->obj, k->passes)) return false;
    if (part->one_way && k->from.y + GRACE < hit->slot->state.pose.position.y + part->top) return false;
    return (part->layers & k->mover->blocked_by) && (k->mover->layers & part->blocked_by);
}

static void keep_obstacle(void *context, const tr_rigid_hit *hit) {
    walker *k = context;
    if (blocks(k, hit) && tr_vec3_dot(hit->at.normal, k->direction) < -1e-3f) tr_hit_keep_first(&k->first, hit);
}

// A dynamic body that is no floor gets out of the way by itself.
static void keep_intruder(void *context, const tr_rigid_hit *hit) {
    walker *k = context;
    const bool yields = hit->slot->make.motion == TR_JOLT_DYNAMIC && hit->at.normal.y < k->least_up;
    if (blocks(k, hit) && !yields && hit->at.depth > 0) tr_hit_keep_first(&k->first, hit);
}

// The hit has no slot if there is none.
static tr_rigid_hit look(walker *k, const tr_rigid_part *shape, tr_vec3 from, tr_vec3 travel, tr_hit_visitor *keep) {
    k->from = from;
    k->direction = tr_vec3_normalize(travel);
    k->first = (tr_rigid_hit){0};
    const tr_jolt_query query = {shape, .pose = {from, tr_quat_identity()}, .travel = travel,
                                 .layers = k->mover->blocked_by, .ignored = k->index + 1};
    tr_physics_search(k->p, query, keep, k);
    if (k->mover->planar) k->first.at.normal = tr_vec3_normalize(tr_v3(k->first.at.normal.x, k->first.at.normal.y, 0));
    return k->first;
}

// Moves `at` by as much of `rest` as it can, and leaves the remainder there.
static tr_rigid_hit advance(walker *k, tr_vec3 *at, tr_vec3 *rest) {
    const float length = tr_vec3_length(*rest), reach = length + 4 * SKIN;
    if (length < LEAST) return (tr_rigid_hit){0};
    const tr_vec3 direction = tr_vec3_scale(*rest, 1 / length);
    const tr_rigid_hit hit = look(k, &k->capsule, *at, tr_vec3_scale(direction, reach), keep_obstacle);
    const float gap = SKIN / tr_max(-tr_vec3_dot(hit.at.normal, direction), 0.25f);
    const float free = hit.slot ? tr_clamp(hit.at.fraction * reach - gap, 0, length) : length;
    *at = tr_vec3_along(*at, direction, free);
    *rest = tr_vec3_scale(direction, length - free);
    return free < length ? hit : (tr_rigid_hit){0};
}

// The capsule meets the edge of a step at a slant, so the floor past that edge decides, and its normal is taken.
static bool can_stand(walker *k, tr_rigid_hit *hit) {
    if (!hit->slot || hit->at.normal.y < 0.05f) return false;
    const tr_vec3 past = tr_vec3_along(hit->at.point, tr_vec3_normalize(level(hit->at.normal)), -LOOK);
    if (hit->at.normal.y >= k->least_up) return true;
    const tr_rigid_hit floor =
        look(k, NULL, tr_vec3_along(past, tr_v3(0, 1, 0), 5 * LOOK), tr_v3(0, -10 * LOOK, 0), keep_obstacle);
    if (!floor.slot || floor.at.fraction == 0 || floor.at.normal.y < k->least_up) return false;
    hit->at.normal = floor.at.normal;
    return true;
}

static void touch(const walker *k, const tr_rigid_hit *hit) {
    const float speed = -tr_vec3_dot(k->velocity, hit->at.normal);
    tr_contacts_note(k->p, &(tr_jolt_touch){hit->at.index, k->index, hit->at.point, hit->at.normal, speed});
}

// ---- Moving ----

static tr_vec3 carry(walker *k, tr_vec3 at) {
    uint32_t index;
    const tr_rigid_slot *ground = tr_rigid_of(k->p, k->mover->ground, &index);
    const tr_rigid_pose was = {k->mover->ground_position, k->mover->ground_rotation};
    if (!ground || TR_SAME_BITS(was, ground->state.pose) || tr_pose_fault(&was)) return at;
    const tr_quat turn = tr_quat_normalize(tr_quat_mul(ground->state.pose.rotation, tr_quat_inverse(was.rotation)));
    const tr_vec3 arm = tr_vec3_sub(at, was.position);
    tr_vec3 rest = tr_vec3_add(tr_vec3_sub(ground->state.pose.position, was.position),
                               tr_vec3_sub(tr_quat_rotate(turn, arm), arm));
    if (k->mover->planar) rest.z = 0;
    k->passes = ground->obj;
    for (int i = 0; i < SLIDES; i++) {
        const tr_rigid_hit hit = advance(k, &at, &rest);
        if (!hit.slot) break;
        rest = tr_vec3_slide(rest, hit.at.normal);
    }
    k->passes = TR_NO_OBJ;
    return at;
}

// Out of a floor it goes straight up, so as not to creep down a slope.
static tr_vec3 get_clear(walker *k, tr_vec3 at) {
    for (int i = 0; i < SLIDES; i++) {
        const tr_rigid_hit hit = look(k, &k->capsule, at, tr_v3(0, 0, 0), keep_intruder);
        if (!hit.slot) break;
        const tr_vec3 n = hit.at.normal;
        at = tr_vec3_along(at, n.y >= k->least_up ? tr_v3(0, 1 / n.y, 0) : n, hit.at.depth + SKIN);
    }
    return at;
}

// Goes up slopes at its speed across, and along walls. Gives the first of those.
static tr_rigid_hit walk(walker *k, tr_vec3 *at, tr_vec3 stride) {
    tr_rigid_hit wall = {0};
    tr_vec3 rest = stride;
    for (int i = 0; i < SLIDES && tr_vec3_dot(rest, stride) > 0; i++) {
        const tr_rigid_hit hit = advance(k, at, &rest);
        if (!hit.slot) break;
        const tr_vec3 n = hit.at.normal;
        if (n.y >= k->least_up) {
            rest.y = -tr_vec3_dot(level(n), rest) / n.y;
        } else {
            rest = tr_vec3_slide(level(rest), tr_vec3_normalize(level(n)));
            if (!wall.slot) wall = hit;
        }
    }
    return wall;
}

// Tries the stride from higher up, and takes it if that gets further than `at` and ends on a floor.
static bool climb_step(walker *k, tr_vec3 from, tr_vec3 stride, tr_vec3 *at, tr_rigid_hit *floor) {
    tr_vec3 to = from, rest = tr_v3(0, k->mover->step_height, 0);
    advance(k, &to, &rest);
    walk(k, &to, stride);
    if (tr_vec3_dot(tr_vec3_sub(to, *at), tr_vec3_normalize(stride)) < 0.1f * tr_vec3_length(stride)) return false;
    rest = tr_v3(0, from.y - to.y - 2 * SKIN, 0);
    tr_rigid_hit hit = advance(k, &to, &rest);
    if (hit.at.point.y - from.y > k->mover->step_height + SKIN || !can_stand(k, &hit)) return false;
    *at = to;
    *floor = hit;
    return true;
}

// Gives the floor that it has kept to, if there is one within a step, or a slope's fall over that stride.
static tr_rigid_hit keep_down(walker *k, tr_vec3 *at, float stride) {
    tr_vec3 to = *at, rest = tr_v3(0, -tr_max(k->mover->step_height, stride * k->mover->max_slope) - 2 * SKIN, 0);
    tr_rigid_hit hit = advance(k, &to, &rest);
    if (!can_stand(k, &hit)) return (tr_rigid_hit){0};
    if (at->y - to.y > SKIN / 4) *at = to;
    return hit;
}

// Gives the floor that it has landed on, if any.
static tr_rigid_hit fly(walker *k, tr_vec3 *at, float dt) {
    const float start = at->y, wanted = k->velocity.y * dt;
    tr_vec3 rest = tr_v3(0, wanted, 0);
    for (int i = 0; i < SLIDES && rest.y * wanted > 0; i++) {
        tr_rigid_hit hit = advance(k, at, &rest);
        if (!hit.slot) break;
        if (wanted < 0 && can_stand(k, &hit)) return hit;
        touch(k, &hit);
        if ((k->mover->hit_ceiling = wanted > 0 && hit.at.normal.y < -0.5f)) break;
        rest = tr_vec3_slide(rest, hit.at.normal);
    }
    const bool wedged = fabsf(wanted) > 10 * SKIN && fabsf(at->y - start) < 0.1f * fabsf(wanted);
    if (k->mover->hit_ceiling || wedged) k->mover->velocity.y = 0;
    return (tr_rigid_hit){0};
}

// ---- What it does to bodies ----

static const tr_rigid_body *dynamic_body(const walker *k, const tr_rigid_hit *hit) {
    return hit->slot->make.motion == TR_JOLT_DYNAMIC ? tr_get(k->p->w, hit->slot->obj, tr_rigid_body) : NULL;
}

static void shove(const walker *k, const tr_rigid_hit *wall, float dt) {
    const tr_rigid_body *body = dynamic_body(k, wall);
    if (!body) return;
    const tr_vec3 away = tr_vec3_normalize(tr_vec3_scale(level(wall->at.normal), -1));
    const float lacking = tr_vec3_dot(tr_vec3_sub(k->velocity, body->velocity), away);
    const float impulse = tr_min(lacking * body->mass, k->mover->strength * dt);
    if (impulse > 0) tr_add_impulse(k->p->w, wall->slot->obj, tr_vec3_scale(away, impulse));
}

static void stand(const walker *k, const tr_rigid_hit *floor, float gravity) {
    tr_character_mover *mover = k->mover;
    const tr_rigid_pose pose = floor->slot ? floor->slot->state.pose : (tr_rigid_pose){.rotation = tr_quat_identity()};
    mover->on_ground = floor->slot;
    mover->ground = floor->slot ? floor->slot->obj : TR_NO_OBJ;
    mover->ground_normal = floor->at.normal;
    mover->ground_position = pose.position;
    mover->ground_rotation = pose.rotation;
    if (!floor->slot) return;
    touch(k, floor);
    mover->velocity.y = 0;
    mover->momentum = tr_v3(0, 0, 0);
    const tr_rigid_body *body = dynamic_body(k, floor);
    const float weight = body ? gravity * tr_min(mover->mass, MOST_WEIGHT * body->mass) : 0;
    if (weight < 0) tr_add_force_at(k->p->w, mover->ground, tr_v3(0, weight, 0), floor->at.point);
}

// ---- A tick ----

// Uses up what lasts for one move.
static tr_vec3 take_velocity(tr_character_mover *mover) {
    tr_vec3 velocity =
        tr_vec3_along(tr_vec3_add(level(mover->momentum), mover->drift), level(mover->velocity), mover->pace);
    velocity.y += mover->velocity.y;
    if (mover->planar) velocity.z = 0;
    mover->drift = tr_v3(0, 0, 0);
    mover->pace = 1;
    return tr_vec3_limit(velocity, FASTEST);
}

static tr_vec3 move(walker *k, tr_vec3 at, float gravity, float dt) {
    tr_character_mover *mover = k->mover;
    mover->velocity.y = tr_max(mover->velocity.y + gravity * dt, -FASTEST);
    k->velocity = take_velocity(mover);
    const bool grounded = mover->on_ground && k->velocity.y <= 0;
    const tr_vec3 from = get_clear(k, carry(k, at)), stride = tr_vec3_scale(level(k->velocity), dt);

    at = from;
    tr_rigid_hit floor = {0};
    const tr_rigid_hit wall = walk(k, &at, stride);
    mover->hit_wall = wall.slot && !(grounded && climb_step(k, from, stride, &at, &floor));
    mover->hit_ceiling = false;
    if (mover->hit_wall) {
        touch(k, &wall);
        shove(k, &wall, dt);
        const tr_vec3 out = tr_vec3_normalize(level(wall.at.normal));
        if (tr_vec3_dot(mover->momentum, out) < 0) mover->momentum = tr_vec3_slide(mover->momentum, out);
    }
    if (grounded && !floor.slot) floor = keep_down(k, &at, tr_vec3_length(stride));
    if (!floor.slot) floor = fly(k, &at, dt);
    stand(k, &floor, gravity);
    return at;
}

static bool is_sound(const tr_character_mover *mover) {
    return mover->max_slope >= 0 && mover->max_slope <= 8 && mover->step_height >= 0 && mover->step_height <= 1e3f &&
           fabsf(mover->gravity_scale) <= 1e3f && mover->mass >= 0 && mover->strength >= 0;
}

void tr_character_move(tr_physics *p, tr_obj o, float gravity, float dt) {
    walker k = {.p = p, .obj = o, .mover = tr_mut(p->w, o, tr_character_mover)};
    const tr_rigid_slot *slot = tr_rigid_of(p, o, &k.index);
    if (!slot || slot->parts.count == 0 || tr_list_get(p->w, &slot->parts, 0)->shape != TR_JOLT_CAPSULE) return;
    if (!is_sound(k.mover)) {
        tr_physics_complain(p->w, o, "a setting of its CharacterMover is not a number, or out of range",
                            "it stays still");
        return;
    }
    if (!tr_amount_sound(k.mover->velocity)) {
        tr_physics_complain(p->w, o, "its CharacterMover.velocity is not a number, or too large", "it is stopped");
        k.mover->velocity = tr_v3(0, 0, 0);
    }
    if (!tr_amount_sound(k.mover->momentum) || !tr_amount_sound(k.mover->drift) || !(fabsf(k.mover->pace) <= 1e6f)) {
        tr_physics_complain(p->w, o, "its CharacterMover.momentum, drift or pace is not a number, or too large",
                            "they are ignored");
        k.mover->momentum = k.mover->drift = tr_v3(0, 0, 0);
        k.mover->pace = 1;
    }
    k.mover->velocity = tr_vec3_limit(k.mover->velocity, FASTEST);
    if (k.mover->planar) k.mover->velocity.z = 0;
    k.capsule = *tr_list_get(p->w, &slot->parts, 0);
    k.least_up = 1 / sqrtf(1 + k.mover->max_slope * k.mover->max_slope) - 1e-4f;

    const tr_vec3 from = slot->state.pose.position, to = move(&k, from, gravity * k.mover->gravity_scale, dt);
    const tr_vec3 shown = tr_world_position(p->w, o); // a parent may have moved in the step
    if (TR_SAME_BITS(from, to) && TR_SAME_BITS(from, shown)) return;
    tr_set_world_position(p->w, o, to);
    tr_vec3 scale;
    const tr_rigid_pose pose = {tr_rigid_pose_of(p->w, o, &scale).position, tr_quat_identity()};
    if (tr_pose_fault(&pose)) return; // which the next sync reports
    p->built.at[k.index].travel = tr_vec3_sub(pose.position, from);
    tr_rigid_mut(p, k.index)->state.pose = pose;
    p->jolt->place(p->space, k.index, &pose);
}
