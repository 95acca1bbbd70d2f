// Multiplayer, as a game sees it. A server runs the game, and each client predicts its own player and shows the rest a
// moment late. The same code runs alone, as a host, or against a dedicated server. See docs/netcode.md.
//
//     TR_STRUCT(Hero, (int32_t, health, .net = true) (int32_t, ammo, .net = TR_NET_OWNER));
//     TR_COMPONENT(Hero, .needs = TR_TYPES(tr_transform), .on_input = run_and_shoot);
//
//     TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
//         tr_each_joining (w, player)
//             tr_spawn_with(w, "hero", (Hero) (tr_controlled, .player = player) (tr_replicated, .predicted = true));
//         tr_each_leaving (w, player) tr_destroy(w, tr_possessed(w, player));
//     }
//
// On a client, a replicated object that it does not predict is a puppet, which moves only as the server says. The
// `.group` of a system or a component says where its code runs:
//
//     none          On the server, and on clients for all but puppets.
//     "server"      On the server alone.
//     "client"      On clients, for puppets too. A host, and a game that runs alone, is both.
//     "everywhere"  In every world, for puppets too.
//
// Where a call says that `w` may be `it`, systems may make it side by side. The rest belong to the thread that has the
// world.
#ifndef TROUPE_NET_H
#define TROUPE_NET_H

#include <troupe/physics.h>

/// "Replicated": clients get this object, with its name, tag, parent, transform and components. Of a game's components
/// they get the `.net` fields. A client makes it from its own copy in the level, or from its prefab, if it has either.
TR_BUILTIN_STRUCT(tr_replicated,
    (bool,     predicted,        .doc = "Its player's client runs it ahead of the server")
    (bool,     predicted_by_all, .doc = "Every client does, as suits a moving platform")
    (bool,     own_look,         .doc = "Its sprite and what animates that are not sent: each machine runs its own")
    (uint8_t,  owner,            .doc = "Its player, unless it is tr_controlled: whose shot or turret it is")
    (float,    step,             .min = 0, .doc = "Its position is rounded to this after each tick. Zero leaves it exact")
    (float,    range,            .min = 0, .doc = "It is sent to players who are this near. Zero means anywhere")
    (float,    priority,         .init = 1, .min = 0, .doc = "Its share of the bandwidth, when that is short")
    (uint64_t, shown_to,         .init = UINT64_MAX, .doc = "The teams that may see it. Its own player always may")
    (uint64_t, team,             .init = 1, .doc = "The teams of whoever controls it")

    // The engine's.
    (uint32_t, id,               .unsaved = true, .doc = "The same on the server and on every client")
    (uint32_t, birth,            .unsaved = true)
);

TR_BEGIN_C_

// ---- Players ----
// Player 0 is whoever sits at this machine, and clients are numbered from 1. An object's `on_input` hooks get the input
// of the player in its tr_controlled, which the server may change at any time.

/// Loop over the players who join or leave in this tick, as the uint8_t `player`. Both are input, so they are recorded
/// and rewound. In a game that runs alone, player 0 joins in each scene's first tick; or if `local_players` share the
/// machine, each who has keys or a gamepad. On a client nobody does. `w` may be `it`.
#define tr_each_joining(w, player) TR_EACH_PLAYER_(TR_UNIQUE_, w, player, true)
#define tr_each_leaving(w, player) TR_EACH_PLAYER_(TR_UNIQUE_, w, player, false)

/// The number under which this machine's player is in the game: 0 alone and on a host, and -1 on a dedicated server.
/// With rollback it is no part of the state, and no tick may depend on it.
TR_API int tr_local_player(const tr_world *w);

/// The first active object that `player` controls, or none.
TR_API tr_obj tr_possessed(const tr_world *w, int player);

/// The player who controls or else owns an object, or 0.
TR_API uint8_t tr_player_of(const tr_world *w, tr_obj o);

/// Whether the world has been given to a session, of any kind. In `on_load` it has not yet.
TR_API bool tr_is_online(const tr_world *w);

/// Whether this world decides what happens: false on a client alone.
TR_API bool tr_has_authority(const tr_world *w);

/// Whether this is a client's copy of an object that it does not predict.
TR_API bool tr_is_puppet(const tr_world *w, tr_obj o);

// ---- Peer rollback ----

/// The most players, and the most ticks of `input_delay` and of `prediction`.
enum { TR_MAX_PEERS = 4, TR_MAX_INPUT_DELAY = 30, TR_MAX_PREDICTION = 60 };

/// The other way to play online: every machine runs the whole game, and only input travels. Nothing needs a mark, and
/// players are numbered from 0. See docs/rollback.md. Each machine may have its own delay and prediction.
typedef struct tr_rollback_options {
    int peers;       ///< The most players, from 2. Zero means no rollback, but a server and its clients.
    int input_delay; ///< Ticks that this player's input waits, so that the others have to guess less.
    int prediction;  ///< The most ticks that are run on guesses, after which the game waits. Zero means 20.
} tr_rollback_options;

// ---- Messages ----

/// Whom a message can be for, beside one player.
enum { TR_SERVER = -1, TR_EVERYONE = -2 };

/// `tr_net_send(w, to, T, .field = value, ...)` sends any TR_STRUCT, whole, to a player, TR_EVERYONE or TR_SERVER. It
/// arrives once and in order, as a command for tr_each_command: on the server in its sender's input, and at a player in
/// player 0's. Only a server sends to players, and only a player to the server: elsewhere the call does nothing. From
/// a hook, a system that has the world, or between ticks.
#define tr_net_send(w, to, ...) (TR_CALL2_(tr_net_send_value, tr_world *, w, int, to, TR_TYPE, __VA_ARGS__, ))

/// The same for what may be lost or overtaken.
#define tr_net_send_unreliable(w, to, ...) \
    (TR_CALL2_(tr_net_send_unreliable_value, tr_world *, w, int, to, TR_TYPE, __VA_ARGS__, ))

/// The same by tr_type. The message is copied.
TR_API void tr_net_send_value(tr_world *w, int to, const tr_type *type, const void *message);
TR_API void tr_net_send_unreliable_value(tr_world *w, int to, const tr_type *type, const void *message);

// ---- Lag compensation ----
// Test a shot with these, and the server finds what its shooter saw, up to 350 ms ago. They change nothing, work the
// same on the client that predicts the shot, and for a player with no lag see the present. `w` may be `it`.

/// The object's world matrix, or its position, as `player` saw it when giving this tick's input.
TR_API tr_affine tr_seen_matrix(const tr_world *w, int player, tr_obj o);
TR_API tr_vec3 tr_seen_position(const tr_world *w, int player, tr_obj o);

/// As tr_physics_raycast, with every replicated body where `player` saw it. The hit's point is where it was seen too.
TR_API bool tr_seen_raycast(const tr_world *w, int player, tr_vec3 from, tr_vec3 to, const tr_physics_filter *filter,
                            tr_physics_hit *hit);

#define tr_seen_matrix(w, ...) (tr_seen_matrix)(TR_WORLD_(w), __VA_ARGS__)
#define tr_seen_position(w, ...) (tr_seen_position)(TR_WORLD_(w), __VA_ARGS__)
#define tr_seen_raycast(w, ...) (tr_seen_raycast)(TR_WORLD_(w), __VA_ARGS__)

TR_API bool tr_next_player_(const tr_world *w, bool joining, int *cursor, uint8_t *player);

TR_END_C_

#define TR_EACH_PLAYER_(v, w, player, joining) \
    for (int v = 0; v >= 0; v = -1) \
        for (uint8_t player; tr_next_player_(TR_WORLD_(w), joining, &v, &player);)

#endif
