// The charge of ultimates. It is the seat's, so it outlasts a death; and no client predicts a seat, so earning it
// corrects nobody.
#include "arena.h"

// Percent in each second, for doing nothing.
static const float TRICKLE = 0.5f;

TR_SYSTEM(earn_charge, (peek, HealthChanged, changed) (read_single, Seating, seating) (write_any, Seat, seats)
                       (read_any, Hero, heroes),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    const HealthChange *change = &changed->change;
    if (!changed->of_hero || change->by.seat >= SEAT_COUNT || change->ability == SLOT_ULTIMATE) return;
    Seat *seat = tr_mut_any(seats, seating->seats[change->by.seat], Seat);
    const Hero *hero = seat ? tr_get_any(heroes, seat->hero, Hero) : NULL;
    if (hero) seat->exact_charge += 100 * (float)change->amount / hero->charge_cost;
}

TR_SYSTEM(spend_charge, (peek, AbilityUsed, used) (read_single, Seating, seating) (write_any, Seat, seats),
          .phase = TR_PHASE_LATE, .after = "earn_charge", .group = "server") {
    if (used->slot != SLOT_ULTIMATE || used->seat >= SEAT_COUNT) return;
    tr_mut_any(seats, seating->seats[used->seat], Seat)->exact_charge = 0;
}

TR_SYSTEM(show_charge, (write, Seat, seat) (read_any, Stance, stances) (read_single, Rules, rules),
          .phase = TR_PHASE_LATE, .after = "spend_charge", .before = "respawn", .group = "server") {
    const Stance *stance = tr_get_any(stances, seat->hero, Stance);
    if (stance && stance->engaged[SLOT_ULTIMATE])
        seat->exact_charge = 0;
    else if (stance && !rules->truce && !rules->frozen)
        seat->exact_charge += TRICKLE * it.dt;
    seat->exact_charge = tr_min(seat->exact_charge, 100);
    seat->charge = (uint8_t)seat->exact_charge;
}
