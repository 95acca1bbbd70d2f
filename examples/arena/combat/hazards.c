// What the map does to health: areas that hurt or heal, packs, long falls, and things that break.
#include "arena.h"

static const float PACK_REACH = 1.3f, ABYSS = -20;

static bool is_in_area(const DamageArea *area, tr_vec3 base, tr_vec3 feet, float height) {
    return tr_vec2_length(tr_v2(feet.x - base.x, feet.z - base.z)) <= area->radius && feet.y <= base.y + area->height &&
           feet.y + height >= base.y;
}

TR_SYSTEM(pulse_areas, (write, DamageArea, area) (read_optional, Allegiance, allegiance) (read_any, tr_transform, places)
                       (read_any, tr_character_mover, bodies) (push, HealthChange, out),
          .phase = TR_PHASE_LATE, .before = "change_health", .group = "server") {
    if ((area->next_in -= it.dt) > it.dt / 2) return;
    area->next_in = area->period;
    const tr_vec3 base = tr_world_position_any(places, it.obj);
    tr_each_any (bodies, o, tr_character_mover)
        if (is_in_area(area, base, tr_world_position_any(places, o), tr_get_any(bodies, o, tr_character_mover)->height))
            tr_push(out, HealthChange, .target = o, .amount = area->amount, .heals = area->heals,
                    .by = allegiance ? *allegiance : tr_value(Allegiance), .ability = area->ability, .from = base);
}

TR_SYSTEM(offer_packs, (write, HealthPack, pack) (read_any, tr_transform, places) (read_any, Hero, heroes)
                       (read_any, Health, healths) (push, HealthChange, out),
          .phase = TR_PHASE_LATE, .before = "change_health", .group = "server") {
    pack->refills_in = tr_max(pack->refills_in - it.dt, 0);
    pack->ready = pack->refills_in == 0;
    if (!pack->ready) return;
    const tr_vec3 at = tr_world_position_any(places, it.obj);
    tr_each_any (heroes, o, Hero) {
        const Health *health = tr_get_any(healths, o, Health);
        if (health->points == 0 || health_fraction(health) >= 1) continue;
        if (tr_vec3_distance(tr_world_position_any(places, o), at) > PACK_REACH) continue;
        tr_push(out, HealthChange, .target = o, .amount = pack->amount, .heals = true, .from = at);
        pack->refills_in = pack->refill_seconds;
        pack->ready = false;
        return;
    }
}

TR_SYSTEM(claim_fallen, (read, Hero, hero) (read, tr_transform, at) (push, HealthChange, out), .without = TR_TYPES(Dead),
          .phase = TR_PHASE_LATE, .before = "change_health", .group = "server") {
    if (at->position.y < ABYSS) tr_push(out, HealthChange, .target = it.obj, .amount = LETHAL, .from = at->position);
}

TR_SYSTEM(shatter, (peek, Death, death) (write_any, Breakable, breakables) (read_any, tr_transform, places)
                   (read_any, Allegiance, allegiances) (command, tr_commands, later),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    if (death->of_hero) return;
    const Allegiance *allegiance = tr_get_any(allegiances, death->victim, Allegiance);
    tr_command_emit(later, death->victim, Shatter, .at = tr_world_position_any(places, death->victim),
                    .team = allegiance ? allegiance->team : TEAM_NONE);
    Breakable *breakable = tr_mut_any(breakables, death->victim, Breakable);
    if (breakable) {
        breakable->mends_in = breakable->mend_seconds;
        tr_command_set_active(later, death->victim, false);
    } else {
        tr_command_destroy(later, death->victim);
    }
}

// It has the world because what it looks for is inactive.
TR_SYSTEM(mend_breakables, (world, tr_world, w), .group = "server") {
    tr_each_object (w, o, .with = TR_TYPES(Breakable), .inactive = true) {
        if (tr_get(w, o, Health)->points > 0 || (tr_mut(w, o, Breakable)->mends_in -= it.dt) > 0) continue;
        tr_set_active(w, o, true);
        tr_defer(w, HealthChange, .target = o, .amount = INT16_MAX, .heals = true, .revives = true);
    }
}
