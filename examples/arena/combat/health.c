// The one place where health changes. Bullets, blasts, beams, areas, packs and falls all come here through a queue, so
// the rules of armour, friendly fire, credit and death are written once, and apply in one order.
#include "arena.h"

// Armour takes this much off a hit, but never more than half of it.
enum { ARMOR_SAVING = 5 };

// For how long hurting a victim, or healing its killer, earns an assist.
static const float ASSIST_SECONDS = 6;

static int least(int a, int b) {
    return a < b ? a : b;
}

// Each gives how much was really lost or gained.
static int wound(Health *health, int amount) {
    if (health->armor > 0) amount -= least(ARMOR_SAVING, amount / 2);
    const int of_armor = least(amount, health->armor), of_points = least(amount - of_armor, health->points);
    health->armor = (int16_t)(health->armor - of_armor);
    health->points = (int16_t)(health->points - of_points);
    return of_armor + of_points;
}

static int mend(Health *health, int amount) {
    const int of_points = least(amount, health->max_points - health->points);
    const int of_armor = least(amount - of_points, health->max_armor - health->armor);
    health->points = (int16_t)(health->points + of_points);
    health->armor = (int16_t)(health->armor + of_armor);
    return of_points + of_armor;
}

static bool is_allowed(const HealthChange *change, Team whose, const Stance *stance, const Rules *rules) {
    const bool from_friend = change->by.team == whose && whose != TEAM_NONE;
    if (change->heals) return from_friend || change->by.team == TEAM_NONE;
    return !from_friend && !(stance && stance->phased) && (!rules->truce || change->amount == LETHAL);
}

// A hero who falls, or walks into a hazard, was killed by whoever hurt it last.
static uint8_t latest_seat(const uint32_t until[SEAT_COUNT], uint64_t now) {
    uint8_t latest = NO_SEAT;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (until[seat] > (latest == NO_SEAT ? now : until[latest])) latest = (uint8_t)seat;
    return latest;
}

static uint16_t recent_seats(const uint32_t until[SEAT_COUNT], uint64_t now) {
    uint16_t seats = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++) seats |= (uint16_t)((until[seat] > now) << seat);
    return seats;
}

TR_SYSTEM(change_health,
          (drain, HealthChange, change) (write_any, Health, healths) (write_any, Assist, assists)
          (read_any, Allegiance, allegiances) (read_any, Stance, stances) (read_any, Seat, seats)
          (read_single, Seating, seating) (read_single, Rules, rules)
          (push, HealthChanged, changes) (push, Death, deaths) (command, tr_commands, later),
          .phase = TR_PHASE_LATE, .group = "server") {
    const Allegiance *allegiance = tr_get_any(allegiances, change->target, Allegiance);
    const Allegiance whose = allegiance ? *allegiance : tr_value(Allegiance);
    Health *health = tr_mut_any(healths, change->target, Health);
    if (!health || (health->points <= 0 && !change->revives) || change->amount <= 0) return;
    if (!is_allowed(change, whose.team, tr_get_any(stances, change->target, Stance), rules)) return;

    HealthChange done = *change;
    done.amount = (int16_t)(change->heals ? mend(health, change->amount) : wound(health, change->amount));
    if (done.amount <= 0) return;

    Assist *assist = tr_mut_any(assists, change->target, Assist); // which every hero has, and nothing else
    if (assist && done.by.seat < SEAT_COUNT)
        (done.heals ? assist->healed : assist->hurt)[done.by.seat] =
            (uint32_t)it.tick + (uint32_t)(ASSIST_SECONDS / it.dt);
    tr_push(changes, HealthChanged, .change = done, .whose = whose, .of_hero = assist != NULL);
    tr_command_emit(later, done.target, Hit, .by = done.by.seat, .amount = done.amount, .heals = done.heals,
                    .critical = done.critical, .fatal = health->points == 0);
    if (health->points > 0) return;

    const uint8_t killer = assist && done.by.seat == NO_SEAT ? latest_seat(assist->hurt, it.tick) : done.by.seat;
    const Seat *seat = killer < SEAT_COUNT ? tr_get_any(seats, seating->seats[killer], Seat) : NULL;
    const Assist *killers = seat && assist ? tr_get_any(assists, seat->hero, Assist) : NULL;
    const int helpers =
        killers ? (recent_seats(assist->hurt, it.tick) | recent_seats(killers->healed, it.tick)) & ~(1 << killer) : 0;
    tr_push(deaths, Death, .victim = done.target, .of_hero = assist != NULL, .seat = whose.seat, .killer = killer,
            .assists = (uint16_t)helpers, .ability = done.ability, .critical = done.critical);
}
