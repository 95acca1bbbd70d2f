// Who sits where. Every seat is a bot's until a person takes it, and again when they leave: the hero stays as it is,
// and only the number of the player whose input it gets changes.
#include "arena.h"

// How near to a spawn point a living hero can be exchanged for another.
static const float CHANGING_RANGE = 10;

static void make_seats(tr_world *w) {
    const int heroes = hero_count(w), count = tr_get_single(w, Rules)->team_size * TEAM_COUNT;
    for (int number = 0; number < count && number < SEAT_COUNT && heroes > 0; number++) {
        const Seat seat = {.number = (uint8_t)number,
                           .team = (Team)(number % TEAM_COUNT),
                           .player = (uint8_t)(FIRST_BOT + number),
                           .bot = true,
                           .choice = (uint8_t)(number / TEAM_COUNT % heroes)};
        const tr_obj o = tr_spawn_with(w, "seat", (tr_replicated));
        tr_add_value(w, o, Seat, &seat);
        tr_single(w, Seating)->seats[number] = o;
    }
}

// The first bot's seat in the team that has fewer people, or NULL.
static const Seat *seat_for_newcomer(const tr_world *w) {
    const Seat *vacant[TEAM_COUNT] = {NULL};
    int people[TEAM_COUNT] = {0};
    for (int number = SEAT_COUNT; number-- > 0;) {
        const Seat *seat = seat_at(w, number);
        if (seat && seat->bot) vacant[seat->team] = seat;
        if (seat && !seat->bot) people[seat->team]++;
    }
    return vacant[people[TEAM_RED] < people[TEAM_BLUE] ? TEAM_RED : TEAM_BLUE];
}

static void hand_over(tr_world *w, int number, int player) {
    Seat *seat = tr_mut(w, seat_object(w, number), Seat);
    seat->player = (uint8_t)player;
    seat->bot = player >= FIRST_BOT;
    if (seat->bot && !tr_get_single(w, Rules)->bots) tr_destroy(w, seat->hero);

    Hero *hero = tr_mut(w, seat->hero, Hero);
    if (!hero) return;
    hero->spawn_yaw = tr_wrap(hero->aim.x, -TR_PI, TR_PI);
    tr_mut(w, seat->hero, tr_controlled)->player = seat->player;
}

TR_SYSTEM(seat_players, (world, tr_world, w), .phase = TR_PHASE_EARLY, .group = "server") {
    if (!seat_at(w, 0)) make_seats(w);
    tr_each_leaving (w, player) {
        const Seat *seat = seat_of_player(w, player);
        if (seat) hand_over(w, seat->number, FIRST_BOT + seat->number);
    }
    tr_each_joining (w, player) {
        const Seat *seat = seat_for_newcomer(w);
        if (seat && player < FIRST_BOT && !tr_get_single(w, Rules)->bots_only) hand_over(w, seat->number, player);
    }
}

static bool is_at_home(const tr_world *w, const Seat *seat) {
    const tr_vec3 at = tr_world_position(w, seat->hero);
    tr_each_object (w, point, .with = TR_TYPES(SpawnPoint))
        if (tr_get(w, point, SpawnPoint)->team == seat->team &&
            tr_vec3_distance(tr_world_position(w, point), at) < CHANGING_RANGE)
            return true;
    return false;
}

TR_SYSTEM(choose_heroes, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "seat_players", .group = "server") {
    tr_each_object (w, o, .with = TR_TYPES(Seat)) {
        tr_each_command (tr_input_of(w, tr_get(w, o, Seat)->player), ChooseHero, command) {
            if (!hero_card(w, command->choice)) continue;
            Seat *seat = tr_mut(w, o, Seat);
            seat->choice = command->choice;
            if (is_living(w, seat->hero) && tr_get(w, seat->hero, Hero)->card != seat->choice && is_at_home(w, seat))
                tr_defer(w, Respawn, .seat = seat->number);
        }
    }
}
