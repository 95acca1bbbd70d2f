// The escort mode: the attackers walk a payload along its path, past checkpoints that win them time.
#include "match/match.h"

// Of the mover's speed: what each further attacker adds, up to so many; and how fast it rolls back.
static const float HELP = 0.2f, ROLLING_BACK = 0.5f;
enum { MOST_PUSHERS = 3 };

// Towards the goal. It stops a tick's way short of the last checkpoint, and so never behind it.
static float pace_of(const Payload *payload, int pushers, int defenders, bool is_past_checkpoint) {
    if (pushers) return defenders ? 0 : 1 + HELP * (tr_min((float)pushers, MOST_PUSHERS) - 1);
    return payload->abandoned >= payload->patience && is_past_checkpoint ? -ROLLING_BACK : 0;
}

TR_SYSTEM(escort,
          (write, Payload, payload) (write, tr_path_mover, mover) (read_single, Plan, plan) (read_single, Match, match)
              (read_single, Contest, contest) (push, Verdict, verdicts) (push, News, news),
          .phase = TR_PHASE_LATE, .after = "count_heads", .group = "server") {
    mover->rate = 0;
    if (match->phase != PHASE_PLAY) return;
    const Team attackers = plan->attackers == TEAM_RED ? TEAM_RED : TEAM_BLUE, defenders = other_team(attackers);
    const int pushers = contest->heads[attackers];
    const float progress = attackers == TEAM_RED ? 1 - mover->progress : mover->progress;
    const float legs = (float)payload->checkpoints + 1;
    const float step = it.dt / tr_max((float)tr_path_mover_seconds(it, mover), it.dt);

    const bool arrives = progress >= 1, passes = !arrives && progress * legs >= (float)payload->passed + 1;
    if (passes) {
        payload->passed++;
        tr_push(news, News, .kind = NEWS_CHECKPOINT, .team = attackers);
    }
    payload->abandoned = pushers ? 0 : payload->abandoned + it.dt;
    const float pace = pace_of(payload, pushers, contest->heads[defenders], (progress - step) * legs > payload->passed);
    if (pace != 0) mover->rate = attackers == TEAM_RED ? -pace : pace;
    tr_push(verdicts, Verdict, .leaders = arrives ? attackers : defenders, .decided = arrives, .disputed = pushers > 0,
            .extra_time = passes ? payload->bonus_seconds : 0);
}
