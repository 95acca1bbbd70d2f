// Spawn rooms mend their team and drive the other out, so that nobody is killed as it appears.
#include "match/match.h"

enum { PULSE_TICKS = 15, PULSE_AMOUNT = 30 };

static bool holds(const SpawnRoom *room, tr_vec3 from_floor) {
    return fabsf(from_floor.x) <= room->size.x / 2 && fabsf(from_floor.z) <= room->size.z / 2 && from_floor.y > -0.5f &&
           from_floor.y <= room->size.y;
}

TR_SYSTEM(tend_spawn_rooms, (world, tr_world, w), .group = "server") {
    if (it.tick % PULSE_TICKS) return;
    tr_each_object (w, o, .type = TR_TYPE(SpawnRoom)) {
        const SpawnRoom *room = tr_get(w, o, SpawnRoom);
        const tr_vec3 floor = tr_world_position(w, o);
        tr_each_object (w, hero, .type = TR_TYPE(Hero)) {
            if (!is_living(w, hero) || !holds(room, tr_vec3_sub(tr_world_position(w, hero), floor))) continue;
            tr_defer(w, HealthChange, .target = hero, .amount = PULSE_AMOUNT, .from = floor,
                     .heals = allegiance_of(w, hero).team == room->team, .by.team = room->team);
        }
    }
}
