// Matches between bots.
#include "scrimmage.h"

#include "match/stats.h"

Scrimmage scrimmage_open_in(const char *folder, const char *scene, uint64_t seed, Difficulty blue, Difficulty red) {
    Scrimmage s = {.w = tr_world_create(&(tr_world_options){.seed = seed, .groups = "server, everywhere"}),
                   .assets = tr_assets_create(folder)};
    tr_world_set_assets(s.w, s.assets);
    tr_prefabs *prefabs = tr_prefabs_create(folder);
    tr_world_set_prefabs(s.w, prefabs);
    tr_prefabs_release(prefabs);
    tr_error error;
    if (!tr_scene_load(s.w, test_format("%s/%s", folder, scene), &error)) fail_msg("%s", error.message);
    tr_single(s.w, Rules)->bots_only = true;
    tr_single(s.w, Plan)->difficulty = blue;
    tr_single(s.w, BotOptions)->edge[TEAM_RED] = (int8_t)((int)red - (int)blue);
    return s;
}

Scrimmage scrimmage_open(const char *scene, uint64_t seed, Difficulty blue, Difficulty red) {
    return scrimmage_open_in(test_source_path("examples/arena"), scene, seed, blue, red);
}

void scrimmage_close(Scrimmage *s) {
    tr_world_destroy(s->w);
    tr_assets_destroy(s->assets);
}

static void watch_feet(Scrimmage *s, Watch *watch, tr_vec3 objective) {
    const tr_vec3 here = tr_world_position(s->w, watch->hero);
    const tr_nav_agent *agent = tr_get(s->w, watch->hero, tr_nav_agent);
    if (tr_vec3_distance(here, watch->place) > 2) watch->place = here, watch->held_up = watch->idle = 0;
    if (agent && agent->seeking && tr_vec3_distance(agent->goal, here) > 3) watch->held_up += tr_dt(s->w);
    if (tr_vec3_distance(here, objective) > 30) watch->idle += tr_dt(s->w);
    if (watch->held_up > s->held_up) s->held_up = watch->held_up, s->held_up_at = here;
    if (watch->idle > s->idle) s->idle = watch->idle, s->idle_at = here;
}

static void watch_hands(Scrimmage *s, Watch *watch) {
    const Hero *hero = tr_get(s->w, watch->hero, Hero);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const bool engaged = tr_get(s->w, watch->hero, Stance)->engaged[slot];
        s->uses[hero->card][slot] += engaged && !watch->engaged[slot];
        watch->engaged[slot] = engaged;
    }
    const float turn = (hero->aim.x - watch->yaw) / tr_dt(s->w);
    s->jerk = tr_max(s->jerk, fabsf(turn - watch->turn));
    watch->yaw = hero->aim.x, watch->turn = turn;
}

void scrimmage_play(Scrimmage *s, float seconds) {
    for (int ticks = (int)(seconds * 60); ticks > 0 && !match_is_over(s->w); ticks--) {
        tr_tick(s->w);
        s->seconds = (float)tr_tick_count(s->w) / 60;
        if (tr_get_single(s->w, Rules)->frozen) continue;
        const tr_vec3 objective = objective_of(s->w).position;
        for (int number = 0; seat_at(s->w, number); number++) {
            const tr_obj hero = seat_at(s->w, number)->hero;
            Watch *watch = &s->watches[number];
            if (!is_living(s->w, hero)) continue;
            if (!tr_same(hero, watch->hero)) *watch = (Watch){.hero = hero, .yaw = tr_get(s->w, hero, Hero)->aim.x};
            watch_feet(s, watch, objective);
            watch_hands(s, watch);
        }
    }
}

void scrimmage_assert_none_stuck(const Scrimmage *s) {
    if (s->held_up > STUCK_SECONDS)
        fail_msg("a bot was stuck for %.1f s at %.1f %.1f %.1f", s->held_up, s->held_up_at.x, s->held_up_at.y,
                 s->held_up_at.z);
    if (s->idle > IDLE_SECONDS)
        fail_msg("a bot idled for %.1f s at %.1f %.1f %.1f", s->idle, s->idle_at.x, s->idle_at.y, s->idle_at.z);
}

int scrimmage_kills(const Scrimmage *s, Team team) {
    int kills = 0;
    for (int number = (int)team; seat_at(s->w, number); number += TEAM_COUNT)
        kills += tr_get(s->w, seat_object(s->w, number), Stats)->exact.kills;
    return kills;
}
