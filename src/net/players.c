// What a simulation can ask about its players and its own part in a game. All of it is read from the state.
#include "net/players.h"

#include "base/hash.h"
#include "world/objects.h"
#include "world/puppet.h"

#include <troupe/input.h>

// A clone, or an object from a file, is a new object to the network.
static void note_birth(tr_world *w, tr_obj o, tr_replicated *self) {
    (void)o;
    self->id = 0;
    self->birth = ++tr_single(w, tr_net_part)->births;
}
TR_COMPONENT(tr_replicated, .on_attach = note_birth);

static bool runs_alone(const tr_world *w) {
    const uint64_t connected = tr_name_hash(TR_NET_CONNECTED).hash;
    const tr_action *actions = tr_span_items(w, w->state->actions);
    for (size_t i = 0; i < w->state->actions.count; i++)
        if (actions[i].name == connected) return false;
    return tr_get_single(w, tr_net_part)->role == TR_NET_ALONE;
}

// Those who share a machine were there before the scene, so to its first tick their action is held and not pressed.
static bool joins(const tr_world *w, tr_action connected) {
    return connected.pressed || (connected.value != 0 && w->state->tick == 0 && !tr_is_online(w));
}

bool tr_next_player_(const tr_world *w, bool joining, int *cursor, uint8_t *player) {
    const uint64_t connected = tr_name_hash(TR_NET_CONNECTED).hash;
    const tr_action *actions = tr_span_items(w, w->state->actions);
    for (size_t i = 0; i < w->state->actions.count; i++) {
        const tr_action action = actions[i];
        if (action.name != connected || action.player < *cursor || !(joining ? joins(w, action) : action.released))
            continue;
        *player = (uint8_t)action.player;
        *cursor = action.player + 1;
        return true;
    }
    *player = 0;
    return joining && (*cursor)++ == 0 && w->state->tick == 0 && runs_alone(w);
}

#define SEAT "net seat"

static void free_seat(void *seat) {
    tr_free(seat);
}

void tr_seat_peer(tr_world *w, int player) {
    if (!tr_world_module(w, SEAT))
        tr_world_add_module(w, &(tr_module){.name = SEAT, .data = tr_alloc(sizeof player), .destroy = free_seat});
    *(int *)tr_world_module(w, SEAT) = player;
    tr_single(w, tr_net_part)->role = TR_NET_PEER;
}

int tr_local_player(const tr_world *w) {
    const tr_net_part *part = tr_get_single(w, tr_net_part);
    const int *seat = part->role == TR_NET_PEER ? tr_world_module(w, SEAT) : NULL;
    if (seat) return *seat;
    return part->role == TR_NET_DEDICATED ? -1 : part->player;
}

tr_obj tr_possessed(const tr_world *w, int player) {
    tr_each_object (w, o, .type = TR_TYPE(tr_controlled))
        if (tr_get(w, o, tr_controlled)->player == player) return o;
    return TR_NO_OBJ;
}

uint8_t tr_player_of(const tr_world *w, tr_obj o) {
    const tr_controlled *controlled = tr_get(w, o, tr_controlled);
    if (controlled) return controlled->player;
    const tr_replicated *replicated = tr_get(w, o, tr_replicated);
    return replicated ? replicated->owner : 0;
}

bool tr_is_online(const tr_world *w) {
    return tr_get_single(w, tr_net_part)->role != TR_NET_ALONE;
}

bool tr_has_authority(const tr_world *w) {
    return tr_get_single(w, tr_net_part)->role != TR_NET_CLIENT;
}

bool tr_is_puppet(const tr_world *w, tr_obj o) {
    return tr_is_simulated_elsewhere(w, o);
}
