// What the modes, the bots, the view and the HUD all ask about a match.
#include "match/match.h"

TR_COMPONENT(CapturePoint, .needs = TR_TYPES(tr_transform, tr_zone));
TR_COMPONENT(Payload, .needs = TR_TYPES(tr_transform, tr_zone, tr_path_mover));
TR_COMPONENT(SpawnRoom, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Badge);

Objective objective_of(const tr_world *w) {
    const Plan *plan = tr_get_single(w, Plan);
    const Contest *contest = tr_get_single(w, Contest);
    if (plan->mode == MODE_PRACTICE) return (Objective){.holders = TEAM_NONE, .owners = TEAM_NONE};
    tr_each_object (w, o, .type = plan->mode == MODE_CAPTURE ? TR_TYPE(CapturePoint) : TR_TYPE(Payload)) {
        Objective objective = {.obj = o,
                               .position = tr_world_position(w, o),
                               .radius = tr_get(w, o, tr_zone)->radius,
                               .heads = {contest->heads[TEAM_BLUE], contest->heads[TEAM_RED]}};
        if (plan->mode == MODE_CAPTURE) {
            objective.holders = objective.owners = tr_get(w, o, CapturePoint)->owners;
        } else {
            const float along = tr_get(w, o, tr_path_mover)->progress;
            objective.owners = plan->attackers;
            objective.holders = other_team(plan->attackers);
            objective.progress = plan->attackers == TEAM_RED ? 1 - along : along;
        }
        return objective;
    }
    return (Objective){.holders = TEAM_NONE, .owners = TEAM_NONE};
}

const Seat *viewed_seat(const tr_world *w) {
    const Seat *own = seat_of_player(w, tr_local_player(w));
    return own ? own : seat_at(w, tr_get_single(w, Watching)->seat);
}

tr_obj viewed_hero(const tr_world *w) {
    const Seat *seat = viewed_seat(w);
    return seat ? seat->hero : TR_NO_OBJ;
}

const char *seat_name(const tr_world *w, int number) {
    static const char *const bots[SEAT_COUNT] = {"Juniper", "Rook",  "Maple", "Cinder", "Otter", "Vesper",
                                                 "Pixel",   "Brick", "Sable", "Tango",  "Comet", "Nettle"};
    const Seat *seat = seat_at(w, number);
    const Badge *badge = tr_get(w, seat_object(w, number), Badge);
    return seat && seat->bot ? bots[number] : badge ? badge->name : "";
}
