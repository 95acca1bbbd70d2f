// The phases of a match, and its clock. However the teams play, it ends within its set-up, its time limit with what
// checkpoints add, and `max_overtime`.
#include "match/stats.h"

// Seconds for which overtime outlasts the last contester: at its start, and by its end.
static const float LONGEST_FUSE = 3, SHORTEST_FUSE = 1;

// Seconds of the phases after the end.
static const float VERDICT_SECONDS = 4, RESULTS_SECONDS = 12;

static void wind_clock(Match *match, float seconds) {
    match->exact_clock = tr_max(seconds, 0);
    match->clock = (uint16_t)ceilf(match->exact_clock);
}

static void begin_phase(Match *match, Phase phase, float seconds) {
    match->phase = phase;
    wind_clock(match, seconds);
}

TR_SYSTEM(open_match, (world, tr_world, w), .phase = TR_PHASE_EARLY, .before = "seat_players", .group = "server") {
    if (it.tick > 0) return;
    const Plan *plan = tr_get_single(w, Plan);
    tr_each_object (w, o, .type = TR_TYPE(CapturePoint)) tr_set_active(w, o, plan->mode == MODE_CAPTURE);
    tr_each_object (w, o, .type = TR_TYPE(Payload)) {
        tr_path_mover *mover = tr_mut(w, o, tr_path_mover);
        if (plan->attackers == TEAM_RED) mover->time = tr_path_mover_seconds(w, mover);
        tr_set_active(w, o, plan->mode == MODE_ESCORT);
    }
    if (plan->mode == MODE_PRACTICE) return;
    if (!tr_alive(w, objective_of(w).obj))
        tr_log(TR_LOG_ERROR, "the scene's mode needs a %s", plan->mode == MODE_CAPTURE ? "CapturePoint" : "Payload");
    begin_phase(tr_single(w, Match), PHASE_SETUP, tr_is_online(w) ? plan->online_setup : plan->setup);
}

TR_SYSTEM(enforce_phase, (read_single, Plan, plan) (read_single, Match, match) (write_single, Rules, rules),
          .phase = TR_PHASE_EARLY, .after = "open_match", .group = "server") {
    if (plan->mode == MODE_PRACTICE) return;
    rules->truce = match->phase != PHASE_PLAY;
    rules->frozen = match->phase != PHASE_PLAY && match->phase != PHASE_VERDICT;
}

TR_SYSTEM(count_heads, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    const tr_zone *zone = tr_get(w, objective_of(w).obj, tr_zone);
    if (!zone) return;
    Contest contest = {0};
    for (size_t i = 0; i < zone->inside.count; i++) {
        const tr_obj o = *tr_list_get(w, &zone->inside, i);
        const Allegiance side = allegiance_of(w, o);
        if (!tr_has(w, o, Hero) || !is_living(w, o) || side.seat >= SEAT_COUNT) continue;
        contest.heads[side.team]++;
        contest.seats |= (uint16_t)(1 << side.seat);
    }
    *tr_single(w, Contest) = contest;
}

// Whether the match goes on, though the leaders would otherwise have won.
static bool burn_overtime(Match *match, const Plan *plan, bool disputed, float dt) {
    if ((!disputed && !match->overtime) || match->overtime_spent >= plan->max_overtime) return false;
    const float fuse_seconds = tr_lerp(LONGEST_FUSE, SHORTEST_FUSE, match->overtime_spent / plan->max_overtime);
    match->overtime_spent += dt;
    match->exact_fuse = disputed ? 1 : tr_max(match->exact_fuse - dt / fuse_seconds, 0);
    match->fuse = match->exact_fuse;
    return match->exact_fuse > 0;
}

TR_SYSTEM(referee, (drain, Verdict, verdict) (read_single, Plan, plan) (write_single, Match, match) (push, News, news),
          .phase = TR_PHASE_LATE, .after = "capture, escort", .group = "server") {
    wind_clock(match, match->exact_clock + verdict->extra_time - it.dt);
    const bool is_due = verdict->reached || match->exact_clock == 0;
    const bool goes_on = !verdict->decided && (!is_due || burn_overtime(match, plan, verdict->disputed, it.dt));
    if (goes_on && is_due && !match->overtime) tr_push(news, News, .kind = NEWS_OVERTIME);
    match->overtime = goes_on && is_due;
    if (goes_on) return;
    match->winners = verdict->leaders;
    begin_phase(match, PHASE_VERDICT, VERDICT_SECONDS);
    tr_push(news, News, .kind = NEWS_VERDICT, .team = match->winners);
}

// The phases that only wait for their clock.
TR_SYSTEM(keep_schedule, (world, tr_world, w), .phase = TR_PHASE_LATE, .before = "capture, escort", .group = "server") {
    const Plan *plan = tr_get_single(w, Plan);
    if (tr_get_single(w, Match)->phase == PHASE_PLAY) return;
    Match *match = tr_single(w, Match);
    const bool had_run_out = match->exact_clock == 0;
    wind_clock(match, match->exact_clock - it.dt);
    if (match->exact_clock > 0) return;

    if (match->phase == PHASE_SETUP) {
        begin_phase(match, PHASE_PLAY, plan->time_limit);
        tr_defer(w, News, .kind = NEWS_FIGHT);
    } else if (match->phase == PHASE_VERDICT && tr_get_single(w, BestPlay)->seat != NO_SEAT) {
        begin_phase(match, PHASE_BEST_PLAY, BEST_PLAY_BEFORE + BEST_PLAY_AFTER + 1);
    } else if (match->phase != PHASE_RESULTS) {
        begin_phase(match, PHASE_RESULTS, RESULTS_SECONDS);
    } else if (!had_run_out && plan->last) {
        tr_quit_game(w);
    } else if (!had_run_out && plan->next.hash) {
        tr_switch_scene(w, tr_name_text(plan->next));
    }
}

TR_SYSTEM(publish_news, (peek, News, news) (write_single, Match, match), .phase = TR_PHASE_LATE, .after = "referee",
          .group = "server") {
    match->latest = *news;
    match->latest.tick = (uint32_t)it.tick;
}
