// Playing online: who is in the level, what follows a death, and the way to the next. Alone, none of this acts.
#include "platformer.h"

#include <string.h>

// Every client runs the enemies and the items ahead of the server, so that a stomp or a gem counts at once.
void share_level(tr_world *w, tr_name first_level) {
    tr_obj mould = tr_get_single(w, Level)->player;
    *tr_single(w, Party) = (Party){.mould = mould, .camp = tr_world_position(w, mould), .first_level = first_level};
    tr_add(w, mould, tr_replicated, .predicted = true);
    tr_set_active(w, mould, false);
    const tr_type *shared[] = {TR_TYPE(Enemy), TR_TYPE(Item), TR_TYPE(Exit)};
    for (int i = 0; i < 3; i++)
        tr_each_object (w, o, .type = shared[i])
            tr_add(w, o, tr_replicated, .predicted_by_all = true, .own_look = true);
}

static void enter(tr_world *w, const Party *party, uint8_t number) {
    static const tr_color tints[] = {{1, 0.7f, 0.9f, 1}, {1, 1, 1, 1}, {0.65f, 0.85f, 1, 1}, {1, 0.9f, 0.45f, 1}};
    tr_obj player = tr_clone(w, party->mould);
    if (!tr_add(w, player, tr_controlled, .player = number)) return;
    tr_set_active(w, player, true);
    tr_teleport(w, player, party->camp);
    tr_mut(w, player, tr_sprite)->tint = tints[number % 4];
    tr_mut(w, player, Health)->immune = tr_get(w, player, Health)->grace;
}

TR_SYSTEM(gather, (world, tr_world, w), .group = "server", .phase = TR_PHASE_EARLY) {
    if (!tr_is_online(w)) return;
    Party *party = tr_single(w, Party);
    tr_each_leaving (w, number) tr_destroy(w, tr_possessed(w, number));
    tr_each_joining (w, number) enter(w, party, number);
    tr_each_object (w, player, .type = TR_TYPE(Player)) {
        const Health *health = tr_get(w, player, Health);
        if (health->points > 0 && health->immune == 0 && tr_get(w, player, tr_body)->on_ground)
            party->camp = tr_world_position(w, player);
        if (health->points > 0 || tr_get(w, player, Player)->stunned > 0) continue;
        enter(w, party, tr_player_of(w, player));
        tr_destroy(w, player);
    }
}

// The first to reach an exit takes all along. If the next map does not load, or there is none, the game starts over.
TR_SYSTEM(move_on, (world, tr_world, w), .group = "server") {
    const Level *level = tr_get_single(w, Level);
    if (!tr_is_online(w) || level->outcome == PLAYING) return;
    Party *party = tr_single(w, Party);
    const char *first = tr_name_text(party->first_level), *extension = strrchr(first, '.');
    const char *next = tr_format("%s%s", tr_name_text(level->next), extension ? extension : "");
    if (++party->stopped == PAUSE - 1 && level->outcome == LEFT) tr_switch_scene(w, next);
    if (party->stopped == 10 * PAUSE) tr_switch_scene(w, first);
}

// The camera is not replicated, so each machine aims its own.
TR_SYSTEM(watch, (world, tr_world, w), .group = "client", .phase = TR_PHASE_LATE) {
    tr_follow *follow = tr_is_online(w) ? tr_mut(w, tr_find(w, "camera"), tr_follow) : NULL;
    if (follow) follow->target = tr_single(w, Level)->player = tr_possessed(w, tr_local_player(w));
}
