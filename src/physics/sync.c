// Finding what the game has done to bodies since the last sync, and telling Jolt.
#include "base/hash.h"
#include "physics/physics.h"

#include <troupe/tilemap.h>

#define LEFT_OUT "it is left out of the physics"

typedef struct syncing {
    tr_physics *p;
    tr_world *w;
    tr_physics_memory *memory;
    float dt;
    uint32_t next_free; // no slot before it is
} syncing;

// An object that is, or should be, a body.
typedef struct source {
    tr_obj obj;
    const tr_rigid_body *body;
    tr_rigid_state state;
    uint64_t stamp, tiles;
} source;

// ---- Listing ----

static bool has_any(const tr_world *w, const tr_type *type) {
    tr_query query = tr_query_begin(w, &(tr_query_options){.type = type});
    return tr_query_next(&query, &(tr_obj){0});
}

static bool has_physics(const tr_world *w) {
    const tr_physics_memory *memory = tr_get_single(w, tr_physics_memory);
    return memory->slots.count || memory->touches.count || memory->pushes.count || has_any(w, TR_TYPE(tr_rigid_body)) ||
           has_any(w, TR_TYPE(tr_rigid_collider)) || has_any(w, TR_TYPE(tr_character_mover));
}

static const tr_character_mover *mover_of(const tr_world *w, tr_obj o) {
    const tr_character_mover *mover = tr_get(w, o, tr_character_mover);
    return mover && tr_enabled(w, o, mover) ? mover : NULL;
}

static void check_velocities(tr_world *w, tr_obj o, const tr_rigid_body *body) {
    if (tr_amount_sound(body->velocity) && tr_amount_sound(body->angular_velocity)) return;
    tr_physics_complain(w, o, "its RigidBody.velocity or angular_velocity is not a number, or too large",
                        "it is stopped");
    tr_rigid_body *stopped = tr_mut(w, o, tr_rigid_body);
    stopped->velocity = stopped->angular_velocity = tr_v3(0, 0, 0);
}

// A kinematic body's velocities move its transform, which the body then follows.
static void advance(tr_world *w, tr_obj o, const tr_rigid_body *body, float dt) {
    if (tr_vec3_length(body->velocity) > 0)
        tr_set_world_position(w, o, tr_vec3_add(tr_world_position(w, o), tr_vec3_scale(body->velocity, dt)));
    const tr_vec3 axis = tr_quat_rotate(tr_quat_inverse(tr_world_rotation(w, tr_parent(w, o))), body->angular_velocity);
    if (tr_vec3_length(axis) > 0) tr_rotate(w, o, tr_vec3_normalize(axis), tr_vec3_length(axis) * dt);
}

static void list_sources(tr_physics *p, tr_world *w, float dt) {
    p->sources.count = p->triggers.count = p->characters.count = p->nested.count = 0;
    tr_each_object (w, o, .type = TR_TYPE(tr_character_mover)) {
        tr_array_push(&p->characters, o);
        tr_array_push(&p->sources, (tr_rigid_source){.obj = o});
    }
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_body)) {
        if (p->characters.count && mover_of(w, o)) continue;
        const tr_rigid_body *body = tr_get(w, o, tr_rigid_body);
        check_velocities(w, o, body);
        if (body->motion == TR_MOTION_KINEMATIC && dt > 0) advance(w, o, body, dt);
        tr_array_push(&p->sources, (tr_rigid_source){.obj = o});
    }
    tr_scenery_walk walk = {0};
    tr_each_object (w, o, .type = TR_TYPE(tr_rigid_collider)) {
        const tr_scenery found = tr_scenery_of(&walk, w, o);
        if (found.has_triggers) tr_array_push(&p->triggers, o);
        if (!found.body.index && found.has_solids)
            tr_array_push(&p->sources, (tr_rigid_source){o, found.has_tiles ? 0 : found.print});
    }
    if (p->sources.count + p->triggers.count == 0) return;
    tr_each_object (w, o, .type = TR_TYPE(tr_tile_layer)) {
        const tr_obj above = tr_body_above(w, o);
        const bool listed = above.index ? tr_same(above, o) : tr_scenery_of(&walk, w, o).has_solids;
        if (!listed && tr_get(w, o, tr_tile_layer)->rules.count > 0)
            tr_array_push(&p->sources, (tr_rigid_source){.obj = o});
    }
}

// ---- Making a body ----

static source describe(const syncing *s, tr_obj o) {
    tr_description *d = &s->p->description;
    tr_vec3 scale;
    source from = {.obj = o, .state.pose = tr_rigid_pose_of(s->w, o, &scale)};
    const tr_character_mover *mover = s->p->characters.count ? mover_of(s->w, o) : NULL;
    if (mover) {
        from.state.pose.rotation = tr_quat_identity();
        tr_describe_character(d, o, mover);
    } else {
        const tr_rigid_body *body = tr_get(s->w, o, tr_rigid_body);
        from.body = body && tr_enabled(s->w, o, body) ? body : NULL;
        from.tiles = tr_tiles_stamp(s->w, o);
        tr_describe_body(d, s->w, o, from.body, scale);
    }
    if (from.body && from.body->motion == TR_MOTION_DYNAMIC)
        from.state =
            (tr_rigid_state){from.state.pose, from.body->velocity, from.body->angular_velocity, from.body->asleep};
    from.stamp = tr_mix64(tr_hash_bytes(&d->make, sizeof d->make) ^ from.tiles);
    if (d->parts.count) from.stamp ^= tr_hash_bytes(d->parts.at, d->parts.count * sizeof *d->parts.at);
    if (d->points.count) from.stamp += tr_hash_bytes(d->points.at, d->points.count * sizeof *d->points.at);
    return from;
}

static bool take_slot(syncing *s, uint32_t *index) {
    while (s->next_free < s->memory->slots.count && tr_rigid_at(s->p, s->next_free)->obj.index) s->next_free++;
    if (s->next_free >= s->p->body_room) return false;
    if (s->next_free == s->memory->slots.count)
        tr_list_push(s->w, &s->memory->slots, tr_rigid_slot, (tr_rigid_slot){0});
    *index = s->next_free;
    return true;
}

static void fill_slot(const syncing *s, tr_rigid_slot *slot, const source *from) {
    tr_description *d = &s->p->description;
    if (from->tiles) tr_describe_tiles(d, s->w, from->obj);
    tr_rigid_part *parts = tr_list_resize(s->w, &slot->parts, tr_rigid_part, d->parts.count);
    tr_vec3 *points = tr_list_resize(s->w, &slot->points, tr_vec3, d->points.count);
    *slot = (tr_rigid_slot){from->obj,   from->stamp,          slot->edition + 1,     .make = d->make,
                            from->state, .parts = slot->parts, .points = slot->points};
    for (size_t i = 0; i < d->points.count; i++) points[i] = d->points.at[i];
    for (size_t i = 0; i < d->parts.count; i++) {
        parts[i] = d->parts.at[i];
        slot->layers |= parts[i].layers;
        slot->senses |= parts[i].senses;
    }
}

// Any change but of its motion makes a body anew. Gives NULL, or what is wrong with it.
static const char *make_body(syncing *s, source *from, bool known, uint32_t *index) {
    if (!known && !take_slot(s, index)) return "there are over 1,048,576 bodies";
    tr_body_unbuild(s->p, *index);
    from->state.asleep &=
        !known && tr_vec3_length(from->state.velocity) + tr_vec3_length(from->state.angular_velocity) == 0;
    tr_rigid_slot *slot = tr_rigid_mut(s->p, *index);
    fill_slot(s, slot, from);
    if (from->body && from->body->asleep && !from->state.asleep) tr_mut(s->w, from->obj, tr_rigid_body)->asleep = false;
    tr_map_set(&s->p->indices, tr_obj_key(from->obj), *index);
    const char *fault = tr_rigid_fault(s->w, slot);
    if (fault || tr_body_build(s->p, *index)) return fault;
    return "a collider has no shape: a hull needs points that are not all in one plane, and a mesh needs triangles";
}

// ---- Moving one ----

static void update_dynamic(const syncing *s, uint32_t index, const tr_rigid_state *was, tr_rigid_state *now) {
    const bool kicked =
        !TR_SAME_BITS(now->velocity, was->velocity) || !TR_SAME_BITS(now->angular_velocity, was->angular_velocity);
    if (!TR_SAME_BITS(now->pose, was->pose)) s->p->jolt->place(s->p->space, index, &now->pose);
    if (kicked && was->asleep) now->asleep = false;
    if (kicked || now->asleep != was->asleep) s->p->jolt->drive(s->p->space, index, now);
}

static const char *update_body(const syncing *s, source *from, uint32_t index, const tr_rigid_slot *slot) {
    const tr_physics *p = s->p;
    const tr_rigid_pose *pose = &from->state.pose;
    const bool character = slot->make.flags & TR_RIGID_CHARACTER, moved = !TR_SAME_BITS(*pose, slot->state.pose);
    const char *fault = moved ? tr_pose_fault(pose) : NULL;
    if (fault) return fault;
    const bool glides = slot->make.motion == TR_JOLT_KINEMATIC && !character && s->dt > 0;
    p->built.at[index].travel = glides ? tr_vec3_sub(pose->position, slot->state.pose.position) : tr_v3(0, 0, 0);
    if (slot->make.motion == TR_JOLT_DYNAMIC)
        update_dynamic(s, index, &slot->state, &from->state);
    else if (glides)
        p->jolt->glide(p->space, index, moved ? pose : NULL, s->dt);
    else if (moved)
        p->jolt->place(p->space, index, pose);
    if (character && moved && mover_of(s->w, from->obj))
        tr_mut(s->w, from->obj, tr_character_mover)->ground = TR_NO_OBJ;
    if (slot->make.motion == TR_JOLT_DYNAMIC && from->body && from->body->asleep != from->state.asleep)
        tr_mut(s->w, from->obj, tr_rigid_body)->asleep = from->state.asleep;
    if (!TR_SAME_BITS(from->state, slot->state)) tr_rigid_mut(p, index)->state = from->state;
    return NULL;
}

// ---- All of them ----

static void note_nesting(tr_physics *p, tr_obj o, uint32_t index) {
    uint32_t depth = 0;
    while ((o = tr_parent(p->w, o)).index) depth++;
    if (depth > 0) tr_array_push(&p->nested, (tr_nested){depth, index});
}

static void visit(syncing *s, tr_obj o, uint64_t print) {
    const uint32_t number = tr_rigid_number(s->p, o);
    uint32_t index = number ? number - 1 : 0;
    if (number && print && s->p->built.at[index].print == print) {
        s->p->built.at[index].visited = true;
        return;
    }
    source from = describe(s, o);
    const tr_rigid_slot *slot = number ? tr_rigid_at(s->p, index) : NULL;
    const char *fault =
        slot && slot->stamp == from.stamp ? update_body(s, &from, index, slot) : make_body(s, &from, slot, &index);
    if (fault) {
        tr_physics_complain(s->w, o, fault, LEFT_OUT);
    } else {
        s->p->built.at[index].visited = true;
        s->p->built.at[index].print = print;
    }
    const bool dynamic = !fault && s->p->built.at[index].motion == TR_JOLT_DYNAMIC;
    if (dynamic) note_nesting(s->p, o, index);
    if (from.body) tr_forces_apply(s->p, o, from.body, dynamic ? index : TR_JOLT_NO_BODY);
}

static void free_unvisited(const syncing *s) {
    size_t used = 0;
    for (uint32_t i = 0; i < s->memory->slots.count && i < s->p->built.count; i++) {
        tr_built *built = &s->p->built.at[i];
        if (built->visited) {
            built->visited = built->was_awake = false;
            used = i + 1;
        } else if (tr_rigid_at(s->p, i)->obj.index) {
            tr_rigid_slot *slot = tr_rigid_mut(s->p, i);
            uint32_t index;
            if (tr_rigid_of(s->p, slot->obj, &index) && index == i)
                tr_map_remove(&s->p->indices, tr_obj_key(slot->obj));
            tr_body_unbuild(s->p, i);
            tr_list_resize(s->w, &slot->parts, tr_rigid_part, 0);
            tr_list_resize(s->w, &slot->points, tr_vec3, 0);
            *slot = (tr_rigid_slot){.edition = slot->edition};
        }
    }
    if (used < s->memory->slots.count) tr_list_resize(s->w, &s->memory->slots, tr_rigid_slot, used);
}

tr_physics *tr_physics_gather(tr_world *w, float dt) {
    tr_physics *p = has_physics(w) ? tr_physics_open(w) : NULL;
    if (!p) return NULL;
    syncing s = {p, w, tr_single(w, tr_physics_memory), dt, 0};
    list_sources(p, w, dt);
    size_t newcomers = 0;
    for (size_t i = 0; i < p->sources.count; i++)
        newcomers += !tr_map_get(&p->indices, tr_obj_key(p->sources.at[i].obj), NULL);
    tr_physics_renew(p, s.memory->slots.count + newcomers);

    for (size_t i = 0; i < p->sources.count; i++) visit(&s, p->sources.at[i].obj, p->sources.at[i].print);
    free_unvisited(&s);
    tr_joints_gather(p);
    tr_pushes_apply(p);
    p->jolt->commit(p->space);
    s.memory->build = p->build;
    p->edition = ++s.memory->syncs + 1;
    p->unsaved = true;
    return p;
}

void tr_physics_sync(tr_world *w) {
    tr_physics_gather(w, 0);
}
