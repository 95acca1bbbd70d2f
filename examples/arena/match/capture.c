// The capture mode: one point, which scores for whoever owns it.
#include "match/match.h"

// How much faster each further hero takes the point, up to so many; and how fast a take fades when its team is gone.
static const float HELP = 0.25f, FADING = 0.5f;
enum { MOST_TAKERS = 3 };

// True as the point changes hands. While both teams stand on it, nothing changes.
static bool advance_take(CapturePoint *point, const Contest *contest, float dt) {
    if (contest->heads[TEAM_BLUE] && contest->heads[TEAM_RED]) return false;
    const Team there = contest->heads[TEAM_BLUE] ? TEAM_BLUE : contest->heads[TEAM_RED] ? TEAM_RED : TEAM_NONE;
    const float pace = there == TEAM_NONE ? FADING : 1 + HELP * (tr_min(contest->heads[there], MOST_TAKERS) - 1);
    if (point->exact_taken == 0) point->takers = there == point->owners ? TEAM_NONE : there;
    const bool gains = there != TEAM_NONE && there == point->takers;
    point->exact_taken = tr_max(point->exact_taken + (gains ? 100 : -100) * pace * dt / point->take_seconds, 0);
    if (point->exact_taken < 100) return false;
    point->owners = there;
    point->takers = TEAM_NONE;
    point->exact_taken = 0;
    return true;
}

static Team leaders_of(const CapturePoint *point) {
    const float lead = point->exact_score[TEAM_BLUE] - point->exact_score[TEAM_RED];
    return lead > 0 ? TEAM_BLUE : lead < 0 ? TEAM_RED : point->owners;
}

TR_SYSTEM(capture,
          (write, CapturePoint, point) (read_single, Contest, contest) (read_single, Match, match)
              (push, Verdict, verdicts) (push, News, news),
          .phase = TR_PHASE_LATE, .after = "count_heads", .group = "server") {
    const Team owners = point->owners;
    if (match->phase > PHASE_PLAY && owners != TEAM_NONE) point->score[owners] = (uint8_t)point->exact_score[owners];
    if (match->phase != PHASE_PLAY) return;

    if (advance_take(point, contest, it.dt)) tr_push(news, News, .kind = NEWS_POINT_TAKEN, .team = point->owners);
    point->taken = (uint8_t)point->exact_taken;
    if (owners != TEAM_NONE) {
        point->exact_score[owners] = tr_min(point->exact_score[owners] + 100 * it.dt / point->hold_seconds, 100);
        point->score[owners] = (uint8_t)tr_min(point->exact_score[owners], 99); // the last comes with the win
    }

    const Team leaders = leaders_of(point), others = other_team(leaders);
    tr_push(verdicts, Verdict, .leaders = leaders,
            .reached = leaders != TEAM_NONE && leaders == point->owners && point->exact_score[leaders] == 100,
            .disputed = others == TEAM_NONE ? contest->seats != 0 : contest->heads[others] || point->owners == others);
}
