// The conditions of bot.tree, and its errands.
#include "bots/bots.h"

static const float WELL = 0.7f, PACK_REACH = 17, STAGING_RANGE = 27;

// How far in front of its team a bot may be, in metres.
static const float VANGUARD = 7;

// ---- Itself ----

TR_STRUCT(IsWaiting);
static bool is_waiting(const tr_world *w, tr_obj o, const IsWaiting *self) {
    return !is_living(w, o) || tr_get_single(w, Rules)->frozen;
}
TR_LEAF(IsWaiting, .test = is_waiting);

TR_STRUCT(IsHurt);
static bool is_hurt(const tr_world *w, tr_obj o, const IsHurt *self) {
    const Bot *bot = tr_get(w, o, Bot);
    return bot->health < skill_of(bot)->retreat_below;
}
TR_LEAF(IsHurt, .test = is_hurt);

TR_STRUCT(IsWell);
static bool is_well(const tr_world *w, tr_obj o, const IsWell *self) {
    return tr_get(w, o, Bot)->health > WELL;
}
TR_LEAF(IsWell, .test = is_well);

// A tank is there to be shot at.
TR_STRUCT(IsPinned);
static bool is_pinned(const tr_world *w, tr_obj o, const IsPinned *self) {
    const Bot *bot = tr_get(w, o, Bot);
    return bot->shock > 0.3f && skill_of(bot)->teamwork && card_of(w, o)->role != ROLE_TANK;
}
TR_LEAF(IsPinned, .test = is_pinned);

TR_STRUCT(InHazard, (float, margin, .min = 0, .doc = "Around a foe's. Paths already skirt the map's own"));
static bool in_hazard(const tr_world *w, tr_obj o, const InHazard *self) {
    tr_each_object (w, hazard, .type = TR_TYPE(DamageArea)) {
        const DamageArea *area = tr_get(w, hazard, DamageArea);
        const tr_vec3 offset = tr_vec3_sub(tr_world_position(w, o), tr_world_position(w, hazard));
        const Team owner = allegiance_of(w, hazard).team;
        const float margin = owner == TEAM_NONE ? 0 : self->margin;
        if (!area->heals && owner != allegiance_of(w, o).team && fabsf(offset.y) < area->height &&
            tr_vec3_length(on_level(offset)) < area->radius + margin)
            return true;
    }
    return false;
}
TR_LEAF(InHazard, .test = in_hazard);

// ---- The fight ----

TR_STRUCT(InFight);
static bool in_fight(const tr_world *w, tr_obj o, const InFight *self) {
    const tr_percept *foe = foe_of(w, o);
    return foe && tr_vec3_distance(foe->position, tr_world_position(w, o)) < card_of(w, o)->best_range + 14;
}
TR_LEAF(InFight, .test = in_fight);

TR_STRUCT(HasPatient);
static bool has_patient(const tr_world *w, tr_obj o, const HasPatient *self) {
    return patient_of(w, o);
}
TR_LEAF(HasPatient, .test = has_patient);

// ---- The team's plan ----

TR_STRUCT(IsAnchor);
static bool is_anchor(const tr_world *w, tr_obj o, const IsAnchor *self) {
    const int seat = allegiance_of(w, o).seat;
    return seat < SEAT_COUNT && plan_of(w, o)->anchors >> seat & 1;
}
TR_LEAF(IsAnchor, .test = is_anchor);

// Its team would lose if it left.
TR_STRUCT(IsNeeded);
static bool is_needed(const tr_world *w, tr_obj o, const IsNeeded *self) {
    return plan_of(w, o)->urgent && objective_of(w).heads[allegiance_of(w, o).team] <= 2;
}
TR_LEAF(IsNeeded, .test = is_needed);

TR_STRUCT(ShouldGather);
static bool should_gather(const tr_world *w, tr_obj o, const ShouldGather *self) {
    return plan_of(w, o)->gathering &&
           tr_vec3_distance(objective_of(w).position, tr_world_position(w, o)) < STAGING_RANGE;
}
TR_LEAF(ShouldGather, .test = should_gather);

// It would come upon its foes alone.
TR_STRUCT(IsAhead);
static bool is_ahead(const tr_world *w, tr_obj o, const IsAhead *self) {
    const Objective objective = objective_of(w);
    const Team team = allegiance_of(w, o).team;
    const float distance = tr_vec3_distance(objective.position, tr_world_position(w, o));
    return skill_of(tr_get(w, o, Bot))->teamwork && !plan_of(w, o)->urgent && objective.heads[other_team(team)] &&
           !objective.heads[team] && distance < STAGING_RANGE && distance < plan_of(w, o)->line - VANGUARD;
}
TR_LEAF(IsAhead, .test = is_ahead);

TR_STRUCT(Perches);
static bool perches(const tr_world *w, tr_obj o, const Perches *self) {
    return tr_get(w, o, Bot)->perches;
}
TR_LEAF(Perches, .test = perches);

// ---- Health packs ----

// Another floor is a long way round.
static tr_obj nearest_pack(const tr_world *w, tr_obj o) {
    tr_obj nearest = TR_NO_OBJ;
    float least = PACK_REACH;
    tr_each_object (w, pack, .type = TR_TYPE(HealthPack)) {
        const tr_vec3 offset = tr_vec3_sub(tr_world_position(w, pack), tr_world_position(w, o));
        const float distance = tr_vec3_length(offset) + 2 * fabsf(offset.y);
        if (tr_get(w, pack, HealthPack)->ready && distance < least) least = distance, nearest = pack;
    }
    return nearest;
}

TR_STRUCT(NearHealth);
static bool near_health(const tr_world *w, tr_obj o, const NearHealth *self) {
    return tr_alive(w, nearest_pack(w, o));
}
TR_LEAF(NearHealth, .test = near_health);

// It keeps to the pack that it set out for, although the way there may lead nearer to another.
TR_STRUCT(FetchHealth, (tr_obj, pack));
static tr_leaf_status fetch_health(tr_world *w, tr_obj o, FetchHealth *self, float dt) {
    if (dt == 0) self->pack = nearest_pack(w, o);
    const HealthPack *pack = tr_get(w, self->pack, HealthPack);
    if (!pack || !pack->ready) return TR_LEAF_DONE;
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    agent->goal = tr_world_position(w, self->pack);
    agent->seeking = true;
    return TR_LEAF_RUNNING;
}
TR_LEAF(FetchHealth, .on_think = fetch_health);

// ---- Picking a hero ----

// How many of its team mates have that hero, and that role.
static int crowding(const tr_world *w, const Seat *own, int choice) {
    int count = 0;
    for (int number = (int)own->team; seat_at(w, number); number += TEAM_COUNT) {
        const Seat *mate = seat_at(w, number);
        const HeroCard *card = hero_card(w, mate->choice);
        if (number != own->number && card)
            count += (mate->choice == choice) + (card->role == hero_card(w, choice)->role);
    }
    return count;
}

// It asks for what its team lacks, unless that would waste its charge. It seldom does so at once, so that two bots do
// not both rush into one gap.
TR_STRUCT(PickHero);
static void pick_hero(tr_world *w, tr_obj o, PickHero *self) {
    tr_mut(w, o, tr_nav_agent)->seeking = false;
    const Seat *seat = seat_at(w, allegiance_of(w, o).seat);
    if (!seat || !hero_card(w, seat->choice) || seat->charge > 60 || match_is_over(w)) return;
    if (!tr_rng_chance(&tr_mut(w, o, Bot)->rng, 0.4f)) return;
    int best = seat->choice;
    for (int choice = 0; hero_card(w, choice); choice++)
        if (crowding(w, seat, choice) < crowding(w, seat, best)) best = choice;
    if (best != seat->choice) tr_mut(w, o, Wish)->choice = (int16_t)best;
}
TR_LEAF(PickHero, .on_begin = pick_hero);
