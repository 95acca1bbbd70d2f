// Who speaks when. The server decides, so that all hear the same, and sends only the kind of line. Each client finds
// the words in the speaker's look, and lets the more important of two lines be heard.
#include "match/match.h"
#include "view/view.h"

/// A queue, which "speak" drains.
TR_STRUCT(Remark, (uint8_t, seat, .init = NO_SEAT, .doc = "None is the announcer") (VoiceLine, said));

/// A singleton: the tick until which each seat makes no small talk.
TR_STRUCT(Chatter, (uint64_t, quiet_until[SEAT_COUNT]));

static const float QUIET_SECONDS = 12, BADLY_HURT = 0.35f;

TR_SYSTEM(remark_on_deaths, (peek, Death, death) (push, Remark, remarks), .phase = TR_PHASE_LATE,
          .after = "change_health", .group = "server") {
    if (!death->of_hero) return;
    tr_push(remarks, Remark, .seat = death->seat, .said.line = LINE_DYING);
    if (death->killer != NO_SEAT && death->killer != death->seat)
        tr_push(remarks, Remark, .seat = death->killer, .said.line = LINE_BOAST);
}

TR_SYSTEM(remark_on_wounds, (peek, HealthChanged, done) (read_any, Health, healths) (push, Remark, remarks),
          .phase = TR_PHASE_LATE, .after = "change_health", .group = "server") {
    const Health *health = tr_get_any(healths, done->change.target, Health);
    if (done->of_hero && !done->change.heals && health && health->points > 0 && health_fraction(health) < BADLY_HURT)
        tr_push(remarks, Remark, .seat = done->whose.seat, .said = ((VoiceLine){LINE_HELP, done->whose.team}));
}

TR_SYSTEM(announce_news, (peek, News, news) (push, Remark, remarks), .phase = TR_PHASE_LATE, .after = "referee",
          .group = "server") {
    static const Line lines[][2] = {
        // For the team whose doing it is, and for the other.
        [NEWS_FIGHT] = {LINE_FIGHT, LINE_FIGHT},
        [NEWS_POINT_TAKEN] = {LINE_POINT_TAKEN, LINE_POINT_LOST},
        [NEWS_CHECKPOINT] = {LINE_CHECKPOINT, LINE_CHECKPOINT},
        [NEWS_OVERTIME] = {LINE_OVERTIME, LINE_OVERTIME},
        [NEWS_VERDICT] = {LINE_VICTORY, LINE_DEFEAT},
    };
    const Line ours = lines[news->kind][0], theirs = lines[news->kind][1];
    if (ours == theirs || news->team == TEAM_NONE) {
        tr_push(remarks, Remark, .said.line = ours == theirs ? ours : LINE_DRAW);
    } else {
        tr_push(remarks, Remark, .said = ((VoiceLine){ours, news->team}));
        tr_push(remarks, Remark, .said = ((VoiceLine){theirs, other_team(news->team)}));
    }
}

TR_SYSTEM(speak,
          (drain, Remark, remark) (write_single, Chatter, chatter) (read_single, Seating, seating)
          (read_any, Seat, seats) (command, tr_commands, later),
          .phase = TR_PHASE_LATE, .after = "remark_on_deaths, remark_on_wounds, announce_news", .group = "server") {
    tr_obj speaker = TR_NO_OBJ;
    if (remark->seat < SEAT_COUNT) {
        const Seat *seat = tr_get_any(seats, seating->seats[remark->seat], Seat);
        if (!seat) return;
        if (remark->said.line < LINE_DYING) {
            if (it.tick < chatter->quiet_until[remark->seat]) return;
            chatter->quiet_until[remark->seat] = it.tick + (uint64_t)(QUIET_SECONDS / it.dt);
        }
        speaker = seat->hero;
    }
    tr_command_emit_value(later, speaker, TR_TYPE(VoiceLine), &remark->said);
}
