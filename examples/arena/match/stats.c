// Keeping the figures. These systems only peek at what combat has done, so it knows nothing of them.
#include "match/stats.h"

#include <stdio.h>
#include <string.h>

TR_COMPONENT(Stats);
TR_COMPONENT(KillCam);

enum { PUBLISH_TICKS = 30 };
static const float SPREE_GAP = 5; // seconds between kills

// What a kill adds to the worth of a play.
enum { WORTH = 100, CRITICAL_WORTH = 20, OBJECTIVE_WORTH = 30, PERSON_WORTH = 25 };

// A person has no claim to the figures of the bot that kept the seat warm.
TR_SYSTEM(change_sitters, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "seat_players", .group = "server") {
    tr_each_object (w, o, .type = TR_TYPE(Seat)) {
        const uint8_t player = tr_get(w, o, Seat)->player;
        const Badge *badge = tr_get(w, o, Badge);
        if (badge && badge->player == player) continue;
        Badge fresh = {.player = player, .name = "Player"};
        if (player > 0 && player < FIRST_BOT) snprintf(fresh.name, sizeof fresh.name, "Player %d", player);
        *tr_add(w, o, Badge) = fresh;
        *tr_add(w, o, Stats) = tr_value(Stats);
        *tr_add(w, o, KillCam) = tr_value(KillCam);
    }
}

// The engine has held the text to UTF-8. It is drawn on one line.
TR_SYSTEM(take_names, (write, Badge, badge) (input, tr_input, input), .group = "server") {
    tr_each_command (tr_input_for(input, badge->player), Introduce, introduce) {
        if (!*introduce->name) continue;
        memset(badge->name, 0, sizeof badge->name);
        for (size_t i = 0; i + 1 < NAME_SIZE && introduce->name[i]; i++)
            badge->name[i] = (unsigned char)introduce->name[i] < ' ' ? ' ' : introduce->name[i];
    }
}

static tr_obj seated(const Seating *seating, uint8_t number) {
    return number < SEAT_COUNT ? seating->seats[number] : TR_NO_OBJ;
}

TR_SYSTEM(count_health, (peek, HealthChanged, changed) (read_single, Seating, seating) (write_any, Stats, all),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    const HealthChange *change = &changed->change;
    Stats *stats = tr_mut_any(all, seated(seating, changed->of_hero ? change->by.seat : changed->whose.seat), Stats);
    if (!stats || change->by.seat == changed->whose.seat) return;
    if (changed->of_hero)
        *(change->heals ? &stats->exact.healing : &stats->exact.damage) += change->amount;
    else if (!change->heals)
        stats->exact.blocked += change->amount;
}

static void credit_kill(Stats *stats, const Death *death, int32_t worth, uint64_t tick, float dt) {
    Figures *figures = &stats->exact;
    if ((float)(tick - stats->last_kill) * dt > SPREE_GAP) stats->spree = stats->spree_worth = 0;
    stats->last_kill = tick;
    stats->spree_worth += worth;
    figures->kills++;
    figures->critical_kills += death->critical;
    figures->ultimate_kills += death->ability == SLOT_ULTIMATE;
    if (++stats->streak > figures->best_streak) figures->best_streak = stats->streak;
    if (++stats->spree > figures->best_spree) figures->best_spree = stats->spree;
}

static uint8_t hero_of(const tr_world *w, const Seat *seat) {
    const Hero *hero = seat ? tr_get(w, seat->hero, Hero) : NULL;
    return hero ? hero->card : 0;
}

static void judge_kill(tr_world *w, const Death *death, const Seat *killer) {
    const bool at_objective = tr_get_single(w, Contest)->seats & (1 << death->seat | 1 << killer->number);
    const int32_t worth =
        WORTH + CRITICAL_WORTH * death->critical + OBJECTIVE_WORTH * at_objective + PERSON_WORTH * !killer->bot;
    Stats *stats = tr_mut(w, seat_object(w, killer->number), Stats);
    credit_kill(stats, death, worth, tr_tick_count(w), tr_dt(w));
    if (stats->spree_worth <= tr_get_single(w, BestPlay)->worth) return;
    *tr_single(w, BestPlay) =
        (BestPlay){killer->number,     killer->player,   hero_of(w, killer), (uint8_t)stats->spree,
                   stats->spree_worth, tr_tick_count(w), .shown = false};
}

// A system that has the world cannot peek, so this one passes heroes' deaths on to a queue of the scorer's own.
TR_STRUCT(Obituary, (Death, death));

TR_SYSTEM(note_deaths, (peek, Death, death) (push, Obituary, out), .phase = TR_PHASE_LATE, .after = "change_health",
          .group = "server") {
    if (death->of_hero && death->seat < SEAT_COUNT) tr_push(out, Obituary, .death = *death);
}

// Before the heads are counted again, so that the victim is still at the objective.
TR_SYSTEM(count_deaths, (drain, Obituary, obituary) (world, tr_world, w), .phase = TR_PHASE_LATE,
          .after = "note_deaths", .before = "count_heads", .group = "server") {
    const Death *death = &obituary->death;
    const tr_obj seat = seat_object(w, death->seat);
    const Seat *killer = death->killer == death->seat ? NULL : seat_at(w, death->killer);
    Stats *victim = tr_mut(w, seat, Stats);
    if (!victim) return;
    victim->exact.deaths++;
    victim->streak = 0;
    for (int number = 0; number < SEAT_COUNT; number++) {
        Stats *helper = death->assists >> number & 1 ? tr_mut(w, seat_object(w, number), Stats) : NULL;
        if (helper) helper->exact.assists++;
    }
    if (killer) judge_kill(w, death, killer);
    if (killer) *tr_mut(w, seat, KillCam) = (KillCam){it.tick, killer->player};

    KillFeed *feed = tr_single(w, KillFeed);
    feed->kills[feed->count++ % FEED_SIZE] = (Kill){.tick = (uint32_t)it.tick,
                                                    .killer = killer ? killer->number : NO_SEAT,
                                                    .killer_hero = hero_of(w, killer),
                                                    .victim = death->seat,
                                                    .victim_hero = hero_of(w, seat_at(w, death->seat)),
                                                    .assists = death->assists,
                                                    .ability = death->ability,
                                                    .critical = death->critical};
}

TR_SYSTEM(publish_stats,
          (write, Stats, stats) (read, Seat, seat) (read_single, Contest, contest) (read_single, Match, match),
          .phase = TR_PHASE_LATE, .after = "count_health, count_deaths, referee", .group = "server") {
    if (match->phase == PHASE_PLAY && contest->seats >> seat->number & 1) stats->at_objective += it.dt;
    stats->exact.objective_seconds = (int32_t)stats->at_objective;
    if (match->phase != PHASE_PLAY || (it.tick + seat->number) % PUBLISH_TICKS == 0) stats->shown = stats->exact;
}
