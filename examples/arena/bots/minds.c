// Gives a mind to each hero that has no person, and takes it away when one sits down. A mind dies with its hero.
#include "bots/bots.h"

// None has a `.net` field, so with this group no client is told of them.
TR_COMPONENT(Gaze, .group = "server");
TR_COMPONENT(Stride, .group = "server");
TR_COMPONENT(Wish, .group = "server");
TR_COMPONENT(Bot, .needs = TR_TYPES(Hero, Gaze, Stride, Wish), .group = "server");

static const float SIGHT_RANGE = 55, PATIENT_RANGE = 24, LONG_RANGE = 25;

static bool can_mend(const HeroCard *card) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (card->abilities[slot].purpose == PURPOSE_MEND) return true;
    return false;
}

static void add_senses(tr_world *w, tr_obj o, Team team) {
    const bool mends = can_mend(card_of(w, o));
    tr_add(w, o, tr_senses, .notices = fighter_bits(other_team(team)) | (mends ? hero_bits(team) : 0),
           .eye.y = tr_get(w, o, Hero)->eye_height, .range = SIGHT_RANGE, .close_range = 2.5f, .memory = 4,
           .interval = 0.15f, .blocked_by = LAYER_WORLD);
    tr_add(w, o, tr_targeting, .name = tr_intern("foe"), .teams = fighter_bits(other_team(team)), .range = SIGHT_RANGE,
           .nearness = 3, .ahead = 1, .sight = 3, .loyalty = 0.5f);
    if (mends)
        tr_add(w, o, tr_targeting, .name = tr_intern("patient"), .teams = hero_bits(team), .range = PATIENT_RANGE,
               .nearness = 1, .ahead = 0.2f, .sight = 0.4f, .loyalty = 0.4f);
}

static void give_mind(tr_world *w, const Seat *seat) {
    const tr_obj o = seat->hero;
    const tr_vec2 angles = tr_v2(tr_wrap(tr_get(w, o, Hero)->aim.x, -TR_PI, TR_PI), tr_get(w, o, Hero)->aim.y);
    tr_add(w, o, Wish, .angles = angles);
    tr_add(w, o, Gaze, .wanted = angles);
    Bot *bot = tr_add(w, o, Bot, .rng = tr_rng_seeded((uint64_t)tr_random(w) * SEAT_COUNT + seat->number));
    const HeroCard *card = card_of(w, o);
    bot->perches = card->role == ROLE_DAMAGE && card->abilities[SLOT_WEAPON].max_range >= LONG_RANGE &&
                   tr_rng_chance(&bot->rng, 0.35f);
    add_senses(w, o, seat->team);
    // Heroes pass through each other, so there is nobody to avoid.
    tr_add(w, o, tr_nav_agent, .moves = false, .avoids = false, .acceleration = 60, .stop_distance = 0.5f);
    tr_add(w, o, tr_behavior, .tree.path = tr_intern("bots/bot.tree"));
}

static void take_mind(tr_world *w, tr_obj o) {
    tr_remove(w, o, tr_behavior);
    while (tr_remove(w, o, tr_targeting)) continue;
    tr_remove(w, o, tr_senses);
    tr_remove(w, o, tr_nav_agent);
    tr_remove(w, o, tr_point_finder);
    tr_remove(w, o, Bot);
    tr_remove(w, o, Gaze);
    tr_remove(w, o, Stride);
    tr_remove(w, o, Wish);
}

static bool needs_mind(const tr_world *w, const Seat *seat) {
    if (seat->bot) return tr_has_authority(w);
    return tr_get_single(w, BotOptions)->autopilot && seat->player == tr_local_player(w) &&
           !tr_is_puppet(w, seat->hero);
}

static Difficulty difficulty_for(const tr_world *w, Team team) {
    const int level = (int)tr_get_single(w, Plan)->difficulty + tr_get_single(w, BotOptions)->edge[team == TEAM_RED];
    return level < DIFFICULTY_EASY ? DIFFICULTY_EASY : level > DIFFICULTY_HARD ? DIFFICULTY_HARD : (Difficulty)level;
}

TR_SYSTEM(assign_minds, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "respawn") {
    for (int number = 0; number < SEAT_COUNT; number++) {
        const Seat *seat = seat_at(w, number);
        if (!seat || !tr_has(w, seat->hero, Hero)) continue;
        const bool needs = needs_mind(w, seat), has = tr_has(w, seat->hero, Bot);
        if (needs && !has) give_mind(w, seat);
        if (has && !needs) take_mind(w, seat->hero);
        if (needs) tr_mut(w, seat->hero, Bot)->difficulty = difficulty_for(w, seat->team);
    }
}

// A client has no use for the map's walkable surface, which costs much to build, unless it plays by autopilot.
TR_SYSTEM(spare_navigation, (world, tr_world, w), .phase = TR_PHASE_LATE) {
    if (tr_has_authority(w)) return;
    const bool needed = tr_get_single(w, BotOptions)->autopilot;
    tr_each_object (w, o, .type = TR_TYPE(tr_nav_surface), .inactive = true) {
        const tr_nav_surface *surface = tr_get(w, o, tr_nav_surface);
        if (tr_enabled(w, o, surface) != needed) tr_enable(w, o, surface, needed);
    }
}
