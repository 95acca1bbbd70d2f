// Kill cams and the play of the game. The engine films the match, so all that is left is to say when and whom.
#include "match/stats.h"

TR_HIGHLIGHTS(420); // the longest match, so that its first play can be its best

// In seconds. The player first sees itself fall, and is back in the match before it respawns.
static const float KILL_CAM_WAIT = 1, KILL_CAM_BEFORE = 3, KILL_CAM_AFTER = 0.75f;

TR_SYSTEM(show_kill_cams, (world, tr_world, w), .group = "server") {
    const uint64_t wait = (uint64_t)(KILL_CAM_WAIT / it.dt);
    tr_each_object (w, o, .with = TR_TYPES(Seat, KillCam)) {
        const Seat *seat = tr_get(w, o, Seat);
        const KillCam *cam = tr_get(w, o, KillCam);
        if (!cam->tick) continue;
        if (is_living(w, seat->hero) || match_is_over(w)) {
            tr_stop_highlight(w, seat->player);
            tr_mut(w, o, KillCam)->tick = 0;
        } else if (it.tick == cam->tick + wait) {
            tr_show_highlight(w, &(tr_highlight){.to = seat->player,
                                                 .player = cam->killer,
                                                 .tick = cam->tick,
                                                 .before = KILL_CAM_BEFORE,
                                                 .after = KILL_CAM_AFTER});
        }
    }
}

TR_SYSTEM(show_best_play, (world, tr_world, w), .group = "server") {
    const BestPlay *best = tr_get_single(w, BestPlay);
    if (tr_get_single(w, Match)->phase != PHASE_BEST_PLAY || best->shown) return;
    tr_single(w, BestPlay)->shown = true;
    tr_show_highlight(w, &(tr_highlight){.to = TR_EVERYONE,
                                         .player = best->player,
                                         .tick = best->tick,
                                         .before = BEST_PLAY_BEFORE,
                                         .after = BEST_PLAY_AFTER,
                                         .reveals = TR_REVEAL_ALL});
}
