// Adding matches to a career, and what a career earns.
#include "match/career.h"

#include <string.h>

#define FILE_NAME "career"

// ---- Adding up ----

// A file that was edited to the brim stays there.
static void add(int32_t *to, int32_t more) {
    const int64_t sum = (int64_t)*to + (more > 0 ? more : 0);
    *to = sum < INT32_MAX ? (int32_t)sum : INT32_MAX;
}

static void add_figures(Figures *to, const Figures *now, const Figures *before) {
    add(&to->kills, now->kills - before->kills);
    add(&to->assists, now->assists - before->assists);
    add(&to->deaths, now->deaths - before->deaths);
    add(&to->damage, now->damage - before->damage);
    add(&to->healing, now->healing - before->healing);
    add(&to->blocked, now->blocked - before->blocked);
    add(&to->objective_seconds, now->objective_seconds - before->objective_seconds);
    add(&to->critical_kills, now->critical_kills - before->critical_kills);
    add(&to->ultimate_kills, now->ultimate_kills - before->ultimate_kills);
    if (now->best_streak > to->best_streak) to->best_streak = now->best_streak;
    if (now->best_spree > to->best_spree) to->best_spree = now->best_spree;
}

Career career_of(const Ledger *ledger) {
    Career career = ledger->saved;
    add_figures(&career.figures, &ledger->unsaved.figures, &(Figures){0});
    add(&career.matches, ledger->unsaved.matches);
    add(&career.capture_wins, ledger->unsaved.capture_wins);
    add(&career.escort_wins, ledger->unsaved.escort_wins);
    add(&career.hard_wins, ledger->unsaved.hard_wins);
    add(&career.best_plays, ledger->unsaved.best_plays);
    return career;
}

void count_match(Ledger *ledger, const tr_world *match) {
    const Plan *plan = tr_get_single(match, Plan);
    const Seat *seat = seat_of_player(match, tr_local_player(match));
    const Stats *stats = seat ? tr_get(match, seat_object(match, seat->number), Stats) : NULL;
    if (!stats || plan->mode == MODE_PRACTICE || tr_audience_of(match) != TR_AUDIENCE_PLAYER) return;
    Career *career = &ledger->unsaved;
    add_figures(&career->figures, &stats->shown, &ledger->counted);
    ledger->counted = stats->shown;

    // One who comes in for the results has played no match.
    if (!match_is_over(match) || ledger->concluded || memcmp(&stats->shown, &(Figures){0}, sizeof(Figures)) == 0)
        return;
    const bool won = tr_get_single(match, Match)->winners == seat->team;
    const BestPlay *best = tr_get_single(match, BestPlay);
    ledger->concluded = true;
    career->matches++;
    career->capture_wins += won && plan->mode == MODE_CAPTURE;
    career->escort_wins += won && plan->mode == MODE_ESCORT;
    career->hard_wins += won && plan->difficulty == DIFFICULTY_HARD;
    career->best_plays += best->seat == seat->number && best->player == seat->player;
}

// ---- The file ----

void open_ledger(const tr_app *app, Ledger *ledger) {
    tr_error error;
    *ledger = (Ledger){0};
    if (!tr_player_data_load(app, FILE_NAME, Career, &ledger->saved, &error))
        tr_log(TR_LOG_WARN, "%s:%d: %s; the career starts from nothing", error.file, error.line, error.message);
}

// If the file has broken since it was read, it is written anew from what was read then.
void save_ledger(tr_app *app, Ledger *ledger) {
    if (memcmp(&ledger->unsaved, &(Career){0}, sizeof(Career)) == 0) return;
    tr_error error;
    tr_player_data_load(app, FILE_NAME, Career, &ledger->saved, NULL);
    const Career career = career_of(ledger);
    if (!tr_player_data_save(app, FILE_NAME, Career, &career, &error)) {
        tr_log_once(TR_LOG_WARN, "%s:%d: %s; the career is not saved", error.file, error.line, error.message);
        return;
    }
    ledger->saved = career;
    ledger->unsaved = (Career){0};
}

// ---- What it earns ----

// Each level takes 500 more than the last, from 2,000.
Rank rank_of(const Career *career) {
    const Figures *f = &career->figures;
    const int64_t wins = (int64_t)career->capture_wins + career->escort_wins;
    Rank rank = {.level = 1};
    rank.experience = 300 * (int64_t)career->matches + 400 * wins + 200 * (int64_t)career->best_plays +
                      50 * (int64_t)f->kills + 25 * (int64_t)f->assists + 4 * (int64_t)f->objective_seconds +
                      ((int64_t)f->damage + f->healing + f->blocked) / 20;
    int64_t left = rank.experience, cost = 2000;
    for (; left >= cost; rank.level++, cost += 500) left -= cost;
    rank.progress = (float)left / (float)cost;
    return rank;
}

Achievement achievement_of(const Career *career, int index) {
    const Figures *f = &career->figures;
    const Achievement all[ACHIEVEMENT_COUNT] = {
        {"First blood", "Get a kill", f->kills, 1},
        {"King of the hill", "Win a capture match", career->capture_wins, 1},
        {"Special delivery", "Win an escort match, on either side", career->escort_wins, 1},
        {"Triple", "Get three kills in quick succession", f->best_spree, 3},
        {"Untouchable", "Get eight kills in one life", f->best_streak, 8},
        {"Star of the show", "Make the play of the game", career->best_plays, 1},
        {"Sharp eye", "Get 25 kills with critical hits", f->critical_kills, 25},
        {"Grand finale", "Get 25 kills with ultimates", f->ultimate_kills, 25},
        {"Field medic", "Heal 10,000 health", f->healing, 10000},
        {"Brick wall", "Block 10,000 damage", f->blocked, 10000},
        {"Team player", "Spend 600 seconds at the objective", f->objective_seconds, 600},
        {"Machine breaker", "Win with the bots on hard", career->hard_wins, 1},
    };
    return all[index];
}
