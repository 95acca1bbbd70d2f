// Teams, and the twelve seats at the match. A seat outlives its heroes and its players: a person or a bot sits in it,
// and possesses the hero that it spawns.
#ifndef ARENA_SEATS_H
#define ARENA_SEATS_H

#include <troupe/troupe.h>

TR_ENUM(Team, TEAM_BLUE, TEAM_RED, TEAM_NONE);

enum {
    TEAM_COUNT = 2,
    TEAM_SIZE = 6,
    SEAT_COUNT = TEAM_COUNT * TEAM_SIZE, // even seats are blue, and odd ones red
    NO_SEAT = 255,
    FIRST_BOT = 200, // the bot in seat n is player FIRST_BOT + n, with input like any other's
};

/// Collision layers. A team's are one bit up from the other's. Heroes are blocked by the world alone, so that nothing
/// that a client sees late can spoil its prediction.
enum {
    LAYER_WORLD = 1 << 0,     // walls, floors, platforms and the payload
    LAYER_BREAKABLE = 1 << 1, // stops shots, but not heroes
    LAYER_HERO = 1 << 2,      // blue's, and << 1 red's
    LAYER_DEVICE = 1 << 4,    // turrets
    LAYER_BARRIER = 1 << 6,
    LAYER_FENCE = 1 << 8,  // stops heroes, but not shots or sight
    LAYER_FALLEN = 1 << 9, // dead heroes
    LAYER_ANY_HERO = LAYER_HERO | LAYER_HERO << 1,
};

/// A singleton, by which the mode steers the fighting. A scene may set it.
TR_STRUCT(Rules,
    (uint8_t, team_size,       .init = TEAM_SIZE, .max = TEAM_SIZE, .doc = "Read in the first tick")
    (bool,    bots,            .init = true, .doc = "Otherwise a seat that has no person has no hero")
    (bool,    bots_only,       .doc = "Nobody who joins is seated")
    (bool,    frozen,          .net = true, .doc = "Heroes can look around, and no more")
    (bool,    truce,           .doc = "Nobody takes damage or gains charge")
    (float,   respawn_seconds, .init = 6, .min = 0)
);

/// On a replicated object that no client predicts. Statistics and a bot's mind are further components of it.
TR_STRUCT(Seat,
    (uint8_t, number,     .net = true)
    (Team,    team,       .net = true)
    (uint8_t, player,     .net = true, .doc = "Whose input its hero gets")
    (bool,    bot,        .net = true)
    (uint8_t, choice,     .net = true, .doc = "The place in the roster of the hero that it spawns next")
    (tr_obj,  hero,       .net = true, .doc = "Living, or lying where it died")
    (uint8_t, charge,     .net = true, .max = 100, .doc = "Of the ultimate, in percent")
    (uint8_t, respawn_in, .net = true, .doc = "Whole seconds, rounded up")
    (float,   exact_charge)
    (float,   exact_respawn_in)
);

/// A singleton: the seats' objects, by number.
TR_STRUCT(Seating, (tr_obj, seats[SEAT_COUNT], .net = true));

/// Whose side a hero is on, and all that it makes: shots, barriers, turrets and areas.
TR_STRUCT(Allegiance,
    (Team,    team, .net = true, .init = TEAM_NONE)
    (uint8_t, seat, .net = true, .init = NO_SEAT, .doc = "Who is credited with what it does")
);

/// In the map. Heroes appear here, and look along its -z. Those that are inactive are passed over.
TR_STRUCT(SpawnPoint, (Team, team));

/// A player's command. It takes effect at once near one of its team's spawn points, and otherwise after its next death.
TR_STRUCT(ChooseHero, (uint8_t, choice));

/// A queue, which "respawn" drains: gives the seat a fresh hero now, as at the start of a round.
TR_STRUCT(Respawn, (uint8_t, seat) (bool, clear_charge));

// ---- Utilities ----

static inline Team other_team(Team team) {
    return team == TEAM_NONE ? TEAM_NONE : team == TEAM_BLUE ? TEAM_RED : TEAM_BLUE;
}

/// That team's bits of LAYER_HERO, LAYER_DEVICE and LAYER_BARRIER. For TEAM_NONE, those of both.
static inline uint32_t team_layers(Team team, uint32_t layers) {
    return team == TEAM_NONE ? layers | layers << 1 : layers << team;
}

/// All that stops a shot of that team's.
static inline uint32_t shot_layers(Team team) {
    return LAYER_WORLD | LAYER_BREAKABLE | team_layers(other_team(team), LAYER_HERO | LAYER_DEVICE | LAYER_BARRIER);
}

/// The object of that seat, or none.
static inline tr_obj seat_object(const tr_world *w, int number) {
    return number >= 0 && number < SEAT_COUNT ? tr_get_single(w, Seating)->seats[number] : TR_NO_OBJ;
}

/// That seat, or NULL.
static inline const Seat *seat_at(const tr_world *w, int number) {
    return tr_get(w, seat_object(w, number), Seat);
}

/// The seat in which that player sits, or NULL.
static inline const Seat *seat_of_player(const tr_world *w, int player) {
    for (int number = 0; number < SEAT_COUNT; number++) {
        const Seat *seat = seat_at(w, number);
        if (seat && seat->player == player) return seat;
    }
    return NULL;
}

/// TEAM_NONE and NO_SEAT, for what is nobody's.
static inline Allegiance allegiance_of(const tr_world *w, tr_obj o) {
    const Allegiance *allegiance = tr_get(w, o, Allegiance);
    return allegiance ? *allegiance : (Allegiance){TEAM_NONE, NO_SEAT};
}

#endif
