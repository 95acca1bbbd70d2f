// Lag compensation. Nothing is moved back: a ray is instead carried from where a body was seen to where it is now.
#include "net/realm.h"
#include "physics/physics.h"

typedef enum sighting { AS_IT_IS, ELSEWHERE, UNSEEN } sighting;

// NULL where everybody sees the present.
static const tr_realm *lagging_realm(const tr_world *w) {
    const tr_realm *realm = tr_realm_of(w);
    return realm && realm->seen ? realm : NULL;
}

// Gives the matrix only if it is ELSEWHERE.
static sighting look(const tr_realm *realm, int player, tr_obj o, tr_affine *matrix) {
    const tr_world *w = realm->w;
    sighting result = AS_IT_IS;
    *matrix = tr_affine_identity();
    for (; o.index; o = tr_parent(w, o)) {
        const tr_replicated *replicated = tr_get(w, o, tr_replicated);
        const tr_transform *at = tr_get(w, o, tr_transform);
        tr_sample sample;
        tr_transform then;
        if (replicated && realm->seen(realm->seen_context, player, replicated->id, &sample)) {
            if (!sample.from) return UNSEEN;
            if (tr_sample_transform(sample, &then)) {
                at = &then;
                result = ELSEWHERE;
            }
        }
        if (at) *matrix = tr_affine_mul(tr_affine_compose(at->position, at->rotation, at->scale), *matrix);
    }
    return result;
}

tr_affine(tr_seen_matrix)(const tr_world *w, int player, tr_obj o) {
    const tr_realm *realm = lagging_realm(w);
    tr_affine matrix;
    return realm && look(realm, player, o, &matrix) == ELSEWHERE ? matrix : tr_world_matrix(w, o);
}

tr_vec3(tr_seen_position)(const tr_world *w, int player, tr_obj o) {
    return tr_seen_matrix(w, player, o).position;
}

// ---- Rays ----

typedef struct casting {
    const tr_realm *realm;
    int player;
    tr_physics_filter filter;
    const tr_rigid_slot *only; // the body that the ray was carried to, or NULL for those that are as they were seen
    tr_rigid_pose seen;        // of that body
    tr_rigid_hit first;
} casting;

static tr_vec3 turn(tr_vec3 v, tr_rigid_pose from, tr_rigid_pose to) {
    return tr_quat_rotate(to.rotation, tr_quat_rotate(tr_quat_inverse(from.rotation), v));
}

static tr_vec3 carry(tr_vec3 point, tr_rigid_pose from, tr_rigid_pose to) {
    return tr_vec3_add(to.position, turn(tr_vec3_sub(point, from.position), from, to));
}

static void consider(void *context, const tr_rigid_hit *found) {
    casting *c = context;
    tr_rigid_hit hit = *found;
    if ((c->filter.layers && !(hit.part->layers & c->filter.layers)) || tr_same(hit.slot->obj, c->filter.ignore))
        return;
    if (c->only ? hit.slot != c->only : look(c->realm, c->player, hit.slot->obj, &(tr_affine){0}) != AS_IT_IS) return;
    if (c->only) {
        hit.at.point = carry(hit.at.point, c->only->state.pose, c->seen);
        hit.at.normal = turn(hit.at.normal, c->only->state.pose, c->seen);
    }
    tr_hit_keep_first(&c->first, &hit);
}

// Whether the line comes near enough to the body's origin. How far a hull or a mesh reaches is not at hand.
static bool may_hit(const tr_world *w, const tr_rigid_slot *slot, tr_vec3 origin, tr_vec3 from, tr_vec3 travel) {
    const float length = tr_vec3_dot(travel, travel);
    const float t = length > 0 ? tr_clamp(tr_vec3_dot(tr_vec3_sub(origin, from), travel) / length, 0, 1) : 0;
    const float distance = tr_vec3_distance(tr_vec3_add(from, tr_vec3_scale(travel, t)), origin);
    const tr_rigid_part *parts = tr_list_items(w, &slot->parts);
    for (size_t i = 0; i < slot->parts.count; i++)
        if (parts[i].shape >= TR_JOLT_HULL ||
            distance <= tr_vec3_length(parts[i].pose.position) + tr_vec3_length(parts[i].size))
            return true;
    return false;
}

static void cast_at_moved(const tr_physics *p, casting *c, const tr_rigid_slot *slot, tr_vec3 from, tr_vec3 travel) {
    tr_affine matrix;
    if (look(c->realm, c->player, slot->obj, &matrix) != ELSEWHERE ||
        !may_hit(p->w, slot, matrix.position, from, travel))
        return;
    c->only = slot;
    tr_affine_decompose(matrix, &c->seen.position, &c->seen.rotation, &(tr_vec3){0});
    if (slot->make.flags & TR_RIGID_CHARACTER) c->seen.rotation = slot->state.pose.rotation; // always upright
    const tr_jolt_query query = {.pose = {carry(from, c->seen, slot->state.pose), tr_quat_identity()},
                                 .travel = turn(travel, c->seen, slot->state.pose)};
    if (!tr_pose_fault(&query.pose)) tr_physics_search(p, query, consider, c);
}

bool(tr_seen_raycast)(const tr_world *w, int player, tr_vec3 from, tr_vec3 to, const tr_physics_filter *filter,
                      tr_physics_hit *hit) {
    const tr_realm *realm = lagging_realm(w);
    const tr_physics_memory *memory = tr_get_single(w, tr_physics_memory);
    const tr_jolt_query query = {.pose = {from, tr_quat_identity()}, .travel = tr_vec3_sub(to, from)};
    const bool sound = !tr_pose_fault(&query.pose) && !tr_pose_fault(&(tr_rigid_pose){to, tr_quat_identity()});
    const tr_physics *p = realm && sound && memory->slots.count ? tr_physics_open(w) : NULL;
    if (!p) return tr_physics_raycast(w, from, to, filter, hit);

    casting c = {.realm = realm, .player = player, .filter = filter ? *filter : (tr_physics_filter){0}};
    tr_physics_search(p, query, consider, &c);
    const tr_rigid_slot *slots = tr_list_items(w, &memory->slots);
    for (size_t i = 0; i < memory->slots.count; i++) cast_at_moved(p, &c, &slots[i], from, query.travel);
    if (c.first.slot && hit)
        *hit = (tr_physics_hit){c.first.slot->obj, c.first.part->obj, c.first.at.point, c.first.at.normal,
                                c.first.at.fraction * tr_vec3_length(query.travel)};
    return c.first.slot;
}
