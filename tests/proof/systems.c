// The scenario's systems.
#include "scenario.h"

static const float arena_radius = 12;

TR_SYSTEM(wander, (write, Creature, self) (read, tr_transform, at) (read_optional, Charm, charm) (random, tr_rng, rng),
          .without = TR_TYPES(Stunned), .phase = TR_PHASE_EARLY) {
    work(it.tick);
    const tr_vec3 push = tr_rng_in_sphere(rng, charm ? charm->power : 0.3f + (float)self->bias / 500);
    self->velocity = tr_vec3_limit(tr_vec3_add(self->velocity, push), self->mood == MOOD_AFRAID ? 7 : 3);
    if (tr_vec3_length(at->position) > arena_radius && tr_vec3_dot(self->velocity, at->position) > 0)
        self->velocity = tr_vec3_reflect(self->velocity, tr_vec3_normalize(at->position));
    if (tr_rng_chance(rng, 0.02f)) self->mood = (Mood)tr_rng_int(rng, MOOD_AFRAID, MOOD_HUNGRY);
    const int often_zero = self->bias / 32;
    self->undefined = (float)self->mood / (float)often_zero;
}

TR_SYSTEM(swing, (write, Moon, moon) (write, tr_transform, at) (random, tr_rng, rng)) {
    work(it.tick);
    moon->phase += moon->speed * it.dt;
    if (moon->phase >= 1) {
        moon->phase = 0;
        moon->goal = tr_rng_rotation(rng);
        at->scale = tr_rng_vec3(rng, tr_v3(0.8f, 0.8f, 0.8f), tr_v3(1.2f, 1.2f, 1.2f));
    }
    at->position.x = 1 + tr_ease(moon->curve, moon->phase);
    at->rotation = tr_quat_nlerp(at->rotation, moon->goal, 0.02f);
}

TR_SYSTEM(hunt, (read, Creature, self) (read_any, tr_transform, places) (random, tr_rng, rng) (push, Bite, bites),
          .after = "swing") {
    if (self->mood != MOOD_HUNGRY || !tr_rng_chance(rng, 0.1f)) return;
    const float reach =
        tr_vec3_distance(tr_world_position_any(places, it.obj), tr_world_position_any(places, self->prey));
    if (reach < 14) tr_push(bites, Bite, .from = it.obj, .to = self->prey, .depth = tr_rng_int(rng, 1, 6));
}

TR_SYSTEM(watch, (peek, Bite, bite) (write_single, Tally, tally), .after = "hunt", .before = "wound") {
    tally->digest = stir(tally->digest, bite->from.index);
    tally->uses[PEEK]++;
}

TR_SYSTEM(wound, (drain, Bite, bite) (write_any, Health, healths) (write_single, Tally, tally)
                 (command, tr_commands, later)) {
    Health *health = tr_mut_any(healths, bite->to, Health);
    if (!health) return;
    health->points -= bite->depth;
    tr_command_send(later, bite->to, Hurt, .by = bite->from, .depth = bite->depth);
    tally->uses[QUEUE]++;
}

TR_SYSTEM(die, (changed, Health, health) (write_single, Tally, tally) (command, tr_commands, later), .after = "wound") {
    tally->uses[CHANGED]++;
    if (health->points <= 0) tr_command_destroy(later, it.obj);
}

TR_SYSTEM(shed, (read, Creature, self) (read, tr_transform, at) (random, tr_rng, rng) (command, tr_commands, later),
          .phase = TR_PHASE_LATE) {
    work(it.tick);
    const int32_t roll = tr_rng_int(rng, 0, 1999);
    if (roll < 12) {
        const tr_obj spark = tr_command_spawn(later, NULL);
        tr_command_add(later, spark, tr_transform, .position = at->position);
        tr_command_add(later, spark, Spark, .drift = tr_rng_in_circle(rng, 2), .from = it.obj);
        if (roll < 4) tr_command_set_parent(later, spark, it.obj);
        tr_command_emit(later, it.obj, Cry, .pitch = (float)self->age);
        if (roll == 0) tr_command_clone(later, spark);
    } else if (roll == 12) {
        tr_command_remove(later, it.obj, Diary);
    } else if (roll == 13 && self->age > 1) {
        tr_command_add(later, it.obj, Diary);
    } else if (roll == 14 && it.tick % 4 == 0) {
        tr_command_spawn_prefab(later, tr_prefab_at("satellite.json"), &(tr_spawn_options){.parent = it.obj});
    }
}

TR_CHUNK_SYSTEM(move, (read, Creature, creatures) (write, tr_transform, places), .phase = TR_PHASE_PHYSICS) {
    for (size_t i = 0; i < it.count; i++)
        places[i].position = tr_vec3_add(places[i].position, tr_vec3_scale(creatures[i].velocity, it.dt));
}

TR_SYSTEM(drift, (write, Spark, spark) (write, tr_transform, at) (input, tr_input, input), .phase = TR_PHASE_PHYSICS) {
    at->position.x += spark->drift.x * it.dt + tr_axis(tr_input_for(input, 1), "move") * 0.01f;
    at->position.y += spark->drift.y * it.dt;
    spark->fading *= 0.4f;
}

TR_SYSTEM(wane, (write, Charm, charm) (read_single, Tally, tally), .group = "server") {
    charm->power *= tally->uses[ORDER] % 2 ? 0.999f : 0.998f;
}

TR_SYSTEM(never, (write, Health, health), .group = "editor") {
    health->points = 0;
}

TR_SYSTEM(survey, (world, tr_world, w), .phase = TR_PHASE_LATE) {
    if (it.tick % 8 != 0) return;
    if (it.tick % 16 == 0) tr_update_transforms(w);
    Tally *tally = tr_single(w, Tally);
    tr_each_object (w, o, .with = TR_TYPES(Moon)) STIR(tally->digest, tr_world_matrix(w, o));
    tr_each_object (w, o, .with = TR_TYPES(Spark))
        tally->uses[COMMAND] += tr_has(w, tr_get(w, o, Spark)->from, Creature);
    tally->uses[WORLD_SYSTEM]++;
}
