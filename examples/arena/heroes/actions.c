// The words with which a hero's script acts. None knows of any one hero. They run on the predicting client too, where
// the cues play at once, and the queues that only the server drains come to nothing.
#include "arena.h"

// ---- engage SLOT_FIRST: a state. The ability is in force, for all to see ----

TR_STRUCT(Engage, (AbilitySlot, slot));

static void show_engaged(tr_world *w, tr_obj o, AbilitySlot slot, bool engaged) {
    Stance *stance = tr_mut(w, o, Stance);
    if (stance) stance->engaged[slot] = engaged;
}

static void engage(tr_world *w, tr_obj o, Engage *self) {
    show_engaged(w, o, self->slot, true);
    if (self->slot == SLOT_WEAPON) return;
    const AbilityUsed used = {self->slot, allegiance_of(w, o).seat};
    tr_emit_value(w, o, TR_TYPE(AbilityUsed), &used);
    tr_queue_push(w, TR_TYPE(AbilityUsed), &used);
}

static void disengage(tr_world *w, tr_obj o, Engage *self) {
    show_engaged(w, o, self->slot, false);
}
TR_NODE(Engage, .on_begin = engage, .on_end = disengage);

// ---- shoot aim, 20: a bullet, which hits what its shooter saw ----

TR_STRUCT(Shoot,
    (tr_vec3,     direction)
    (float,       damage,  .min = 0, .max = 10000)
    (float,       falloff, .init = 20, .min = 1, .doc = "Past this range it weakens, to half at twice as far")
    (float,       head,    .init = 2, .min = 1, .max = 3, .doc = "The factor for a hit on the head")
    (float,       range,   .init = 100, .min = 0)
    (AbilitySlot, ability)
);

static void shoot(tr_world *w, tr_obj o, Shoot *self) {
    const Allegiance by = allegiance_of(w, o);
    const tr_vec3 from = eye_of(w, o);
    const tr_vec3 to = tr_vec3_add(from, tr_vec3_scale(tr_vec3_normalize(self->direction), self->range));

    // A turret sees the present, whatever its master's lag, as does a player who sits at the server.
    const int viewer = tr_has(w, o, Hero) ? tr_player_of(w, o) : 0;
    tr_physics_hit hit;
    if (!tr_seen_raycast(w, viewer, from, to, &(tr_physics_filter){shot_layers(by.team), .ignore = o}, &hit))
        hit = (tr_physics_hit){.point = to};
    tr_emit(w, o, Shot, .to = hit.point, .normal = hit.normal, .struck = struck_by(w, hit.obj));
    if (!tr_has(w, hit.obj, Health)) return;

    const Hero *victim = tr_get(w, hit.obj, Hero);
    const float height = hit.point.y - tr_seen_position(w, viewer, hit.obj).y;
    const bool critical = victim && self->head > 1 && height > victim->head_height;
    const float strength = tr_lerp(1, 0.5f, tr_clamp(hit.distance / self->falloff - 1, 0, 1));
    tr_defer(w, HealthChange, .target = hit.obj,
             .amount = (int16_t)(self->damage * strength * (critical ? self->head : 1)), .critical = critical, .by = by,
             .ability = self->ability, .from = from);
}
TR_NODE(Shoot, .on_begin = shoot);

// ---- throw "rocket.json", aim * 30: a projectile, from the eye ----

TR_STRUCT(Throw, (tr_prefab, prefab) (tr_vec3, velocity));

static void throw_projectile(tr_world *w, tr_obj o, Throw *self) {
    const Allegiance by = allegiance_of(w, o);
    const tr_vec3 from = eye_of(w, o);
    const tr_quat facing = tr_quat_look(self->velocity, tr_v3(0, 1, 0));
    const tr_obj shot = tr_spawn_prefab(w, self->prefab, &(tr_spawn_options){.position = &from, .rotation = &facing});
    const Warhead *warhead = tr_get(w, shot, Warhead);
    if (!warhead) return;

    tr_projectile *projectile = tr_mut(w, shot, tr_projectile);
    projectile->velocity = self->velocity;
    projectile->blocked_by = shot_layers(by.team);
    *tr_mut(w, shot, Allegiance) = by;
    tr_mut(w, shot, tr_replicated)->owner = tr_player_of(w, o);
    tr_emit(w, o, Launch, .ability = warhead->ability);
}
TR_NODE(Throw, .on_begin = throw_projectile);

// ---- hurt foe, 10 and heal friend, 10 ----

TR_STRUCT(Hurt, (tr_obj, target) (int16_t, amount, .min = 0) (AbilitySlot, ability));
TR_STRUCT(Heal, (tr_obj, target) (int16_t, amount, .min = 0) (AbilitySlot, ability));

static void hurt(tr_world *w, tr_obj o, Hurt *self) {
    tr_defer(w, HealthChange, .target = self->target, .amount = self->amount, .by = allegiance_of(w, o),
             .ability = self->ability, .from = eye_of(w, o));
}
TR_NODE(Hurt, .on_begin = hurt);

static void heal(tr_world *w, tr_obj o, Heal *self) {
    tr_defer(w, HealthChange, .target = self->target, .amount = self->amount, .heals = true, .by = allegiance_of(w, o),
             .ability = self->ability, .from = eye_of(w, o));
}
TR_NODE(Heal, .on_begin = heal);

// ---- burst 4, damage: 30: an explosion around the script's object ----

TR_STRUCT(Burst, (float, radius, .min = 0) (int16_t, damage, .min = 0) (float, knock, .min = 0) (AbilitySlot, ability));

static void burst(tr_world *w, tr_obj o, Burst *self) {
    const Allegiance by = allegiance_of(w, o);
    tr_emit(w, o, Blast, .at = tr_world_position(w, o), .normal = tr_v3(0, 1, 0), .radius = self->radius,
            .team = by.team);
    tr_defer(w, Explosion, .at = middle_of(w, o), .radius = self->radius, .damage = self->damage, .knock = self->knock,
             .by = by, .ability = self->ability);
}
TR_NODE(Burst, .on_begin = burst);

// ---- enlist turret: puts what was spawned on this side, and its colliders on this team's layers ----

TR_STRUCT(Enlist, (tr_obj, recruit));

static void enlist(tr_world *w, tr_obj o, Enlist *self) {
    Allegiance *allegiance = tr_mut(w, self->recruit, Allegiance);
    if (!allegiance || allegiance->team != TEAM_NONE) return;
    *allegiance = allegiance_of(w, o);
    tr_each_mut (w, self->recruit, tr_rigid_collider, collider)
        collider->layers = team_layers(allegiance->team, collider->layers);
}
TR_NODE(Enlist, .on_begin = enlist);

// ---- mount turret: if it stands on the payload or a platform, it rides along ----

TR_STRUCT(Mount, (tr_obj, rider));

static void mount(tr_world *w, tr_obj o, Mount *self) {
    const tr_vec3 at = tr_world_position(w, self->rider);
    tr_physics_hit floor;
    if (tr_physics_raycast(w, tr_v3(at.x, at.y + 0.1f, at.z), tr_v3(at.x, at.y - 1, at.z),
                           &(tr_physics_filter){.layers = LAYER_WORLD}, &floor) &&
        tr_has(w, floor.obj, tr_path_mover)) {
        tr_add(w, self->rider, tr_rigid_body, .motion = TR_MOTION_KINEMATIC); // or its shape would be the platform's
        tr_set_parent_keep_world(w, self->rider, floor.obj);
    }
}
TR_NODE(Mount, .on_begin = mount);
