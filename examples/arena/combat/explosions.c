// Warheads and explosions. A client predicts that its rocket bursts, and the server alone says whom that hurts.
#include "arena.h"

// The part of an explosion's force that is left at its rim.
static const float AT_RIM = 0.3f;

// How far from a surface an explosion is set, so that the surface hides nothing from it.
static const float STAND_OFF = 0.1f;

static void leave_behind(tr_world *w, tr_prefab prefab, tr_vec3 at, Allegiance by) {
    const tr_vec3 floor = floor_under(w, at);
    const tr_obj left = tr_spawn_prefab(w, prefab, &(tr_spawn_options){.position = &floor});
    Allegiance *allegiance = tr_mut(w, left, Allegiance);
    if (allegiance) *allegiance = by;
}

TR_SYSTEM(detonate, (drain, tr_projectile_hit, hit) (world, tr_world, w), .phase = TR_PHASE_LATE) {
    const Warhead *warhead = tr_get(w, hit->projectile, Warhead);
    if (!warhead || hit->outcome == TR_HIT_BOUNCED) return;
    const Allegiance by = allegiance_of(w, hit->projectile);
    const tr_vec3 at = tr_vec3_add(hit->point, tr_vec3_scale(hit->normal, STAND_OFF));
    tr_defer(w, HealthChange, .target = hit->obj, .amount = warhead->impact, .by = by, .ability = warhead->ability,
             .from = at);
    if (hit->outcome == TR_HIT_PIERCED) return;

    const bool scorches = struck_by(w, hit->obj) == STRUCK_WORLD;
    tr_emit(w, hit->projectile, Blast, .at = hit->point, .normal = scorches ? hit->normal : tr_v3(0, 0, 0),
            .radius = warhead->radius, .team = by.team);
    tr_defer(w, Explosion, .at = at, .radius = warhead->radius, .damage = warhead->splash, .knock = warhead->knock,
             .by = by, .ability = warhead->ability);
    if (tr_has_authority(w)) leave_behind(w, warhead->leaves, at, by);
}

// The point of a hero's spine, or the middle of anything else, that is nearest.
static tr_vec3 nearest_part(const tr_world *w, tr_obj o, tr_vec3 to) {
    const tr_character_mover *body = tr_get(w, o, tr_character_mover);
    if (!body) return middle_of(w, o);
    const tr_vec3 feet = tr_world_position(w, o);
    return tr_v3(feet.x, tr_clamp(to.y, feet.y + body->radius, feet.y + body->height - body->radius), feet.z);
}

TR_SYSTEM(explode, (drain, Explosion, explosion) (world, tr_world, w),
          .phase = TR_PHASE_LATE, .after = "detonate", .before = "change_health", .group = "server") {
    tr_each_object (w, o, .with = TR_TYPES(Health)) {
        const tr_vec3 part = nearest_part(w, o, explosion->at), away = tr_vec3_sub(part, explosion->at);
        const float distance = tr_vec3_length(away);
        if (distance >= explosion->radius || allegiance_of(w, o).team == explosion->by.team) continue;
        if (!is_living(w, o) || !is_exposed(w, o, part, explosion->at, explosion->by.team)) continue;

        const float force = tr_lerp(1, AT_RIM, distance / explosion->radius);
        tr_defer(w, HealthChange, .target = o, .amount = (int16_t)(force * explosion->damage), .by = explosion->by,
                 .ability = explosion->ability, .from = explosion->at);
        const tr_vec3 across = tr_vec3_normalize(tr_v3(away.x, 0, away.z));
        if (explosion->knock > 0 && !tr_get_single(w, Rules)->truce)
            tr_defer(w, Shove, .target = o,
                     .velocity = tr_vec3_scale(tr_v3(across.x, 0.8f, across.z), force * explosion->knock));
    }
}
