// What follows a death, and how a seat comes by its next hero.
#include "arena.h"

#include <math.h>

// A hero's scripts stop by themselves, and so take with them all that they had started.
TR_SYSTEM(bury, (peek, Death, death) (read_single, Seating, seating) (read_single, Rules, rules) (write_any, Seat, seats)
                (write_any, tr_character_mover, bodies) (command, tr_commands, later),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    if (!death->of_hero) return;
    tr_mut_any(bodies, death->victim, tr_character_mover)->layers = LAYER_FALLEN;
    tr_command_add(later, death->victim, Dead, .killer = death->killer);
    tr_command_emit_value(later, TR_NO_OBJ, TR_TYPE(Death), death);

    Seat *seat = death->seat < SEAT_COUNT ? tr_mut_any(seats, seating->seats[death->seat], Seat) : NULL;
    if (seat) seat->exact_respawn_in = rules->respawn_seconds;
}

TR_SYSTEM(await_respawn, (write, Seat, seat) (read_any, Health, healths) (read_single, Rules, rules) (push, Respawn, out),
          .phase = TR_PHASE_LATE, .after = "bury", .group = "server") {
    const Health *health = tr_get_any(healths, seat->hero, Health);
    if ((health && health->points > 0) || (seat->bot && !rules->bots)) return;
    seat->exact_respawn_in = tr_max(seat->exact_respawn_in - it.dt, 0);
    seat->respawn_in = (uint8_t)tr_min(ceilf(seat->exact_respawn_in), UINT8_MAX);
    if (seat->respawn_in == 0) tr_push(out, Respawn, .seat = seat->number);
}

// Each of a team's seats has its own, if there are enough.
static tr_obj spawn_point_for(const tr_world *w, const Seat *seat) {
    tr_obj points[TEAM_SIZE] = {TR_NO_OBJ};
    int count = 0;
    tr_each_object (w, o, .with = TR_TYPES(SpawnPoint))
        if (count < TEAM_SIZE && tr_get(w, o, SpawnPoint)->team == seat->team) points[count++] = o;
    return points[count ? seat->number / TEAM_COUNT % count : 0];
}

static tr_obj spawn_hero(tr_world *w, const Seat *seat, const HeroCard *card) {
    const tr_affine point = tr_world_matrix(w, spawn_point_for(w, seat));
    const tr_obj o = tr_spawn_prefab(w, card->body, &(tr_spawn_options){.position = &point.position});
    Hero *hero = tr_mut(w, o, Hero);
    if (!hero) {
        tr_log(TR_LOG_ERROR, "the body of %s, \"%s\", must be a prefab with a Hero", tr_name_text(card->title),
               tr_name_text(card->body.path));
        tr_destroy(w, o);
        return TR_NO_OBJ;
    }
    hero->card = seat->choice;
    hero->aim.x = hero->spawn_yaw = aim_angles(tr_vec3_scale(point.z, -1)).x;
    *tr_mut(w, o, Allegiance) = (Allegiance){seat->team, seat->number};
    tr_mut(w, o, tr_controlled)->player = seat->player;

    tr_character_mover *body = tr_mut(w, o, tr_character_mover);
    body->layers = team_layers(seat->team, LAYER_HERO);
    body->blocked_by = LAYER_WORLD | LAYER_FENCE;
    body->senses = 0;
    return o;
}

TR_SYSTEM(respawn, (drain, Respawn, order) (world, tr_world, w),
          .phase = TR_PHASE_LATE, .after = "await_respawn", .group = "server") {
    Seat *seat = tr_mut(w, seat_object(w, order->seat), Seat);
    const HeroCard *card = seat ? hero_card(w, seat->choice) : NULL;
    if (!card || (seat->bot && !tr_get_single(w, Rules)->bots)) return;

    const Hero *last = tr_get(w, seat->hero, Hero);
    if (order->clear_charge || (last && last->card != seat->choice)) seat->exact_charge = seat->charge = 0;
    tr_destroy(w, seat->hero);
    seat->hero = spawn_hero(w, seat, card);
    seat->exact_respawn_in = tr_alive(w, seat->hero) ? 0 : tr_get_single(w, Rules)->respawn_seconds;
    seat->respawn_in = 0;
}
