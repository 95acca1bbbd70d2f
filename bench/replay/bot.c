// The bot's routes and moods.
#include "bot.h"

#include "platformer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const KEYS[] = {"move_left", "move_right", "move_up", "jump", "rewind"};
enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS, LEFT_KEY = 1, RIGHT_KEY = 2, JUMP_KEY = 8, REWIND_KEY = 16 };

static bool read_route(unsigned char *route, const char *path, tr_error *error) {
    FILE *file = fopen(path, "r");
    if (!file) return tr_error_set(error, path, 0, 0, "cannot open it");
    for (char line[256], key[32], value[32], *rest; fgets(line, sizeof line, file);) {
        const unsigned long tick = strtoul(line, &rest, 10);
        if (sscanf(rest, "%31s %31s", key, value) != 2) continue;
        for (unsigned i = 0; i < KEY_COUNT; i++)
            for (unsigned long t = tick; t < LONGEST_ROUTE && strcmp(key, KEYS[i]) == 0; t++)
                route[t] = (unsigned char)(*value == '0' ? route[t] & ~(1u << i) : route[t] | 1u << i);
    }
    fclose(file);
    return true;
}

bool bot_start(bot *bot, const char *folder, uint64_t seed, tr_error *error) {
    *bot = (struct bot){.rng = tr_rng_seeded(seed)};
    for (int level = 0; level < LEVELS; level++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/level%d.input", folder, level + 1);
        if (!read_route(bot->routes[level], path, error)) return false;
    }
    return true;
}

static int below(bot *bot, uint32_t bound) {
    return (int)(tr_rng_next(&bot->rng) % bound);
}

static unsigned route_at(const bot *bot, const tr_app *app, uint64_t tick) {
    return tick < LONGEST_ROUTE ? bot->routes[strstr(tr_app_scene(app), "level2.") != NULL][tick] : 0;
}

// Most rewinds go back to the route and a little further, and some as far as the history reaches.
static void start_rewinding(bot *bot, const tr_world *w) {
    const int back = bot->mood == STRAYING ? (int)(tr_tick_count(w) - bot->strayed_at) : 0;
    bot->steps_left = below(bot, 12) == 0 ? tr_rewind_reach(w) : back + below(bot, 30);
    bot->mood = REWINDING;
}

// Time stands still. After a moment, jump starts over.
static unsigned face_outcome(bot *bot, const tr_world *w, Outcome outcome) {
    if (bot->waited++ == 0) *(outcome == DIED ? &bot->deaths : &bot->levels_finished) += 1;
    if (outcome == DIED && bot->waited == 20 && below(bot, 5) > 0) start_rewinding(bot, w);
    if (bot->mood != REWINDING && bot->waited == 45) bot->restarts += outcome == DIED;
    if (bot->mood != REWINDING && bot->waited > 20) bot->mood = FOLLOWING;
    return bot->waited == 45 ? JUMP_KEY : 0;
}

static unsigned choose_keys(bot *bot, const tr_app *app, const tr_world *w) {
    const uint64_t tick = tr_tick_count(w);
    const Outcome outcome = tr_get_single(w, Level)->outcome;
    if (bot->mood == REWINDING && bot->steps_left-- > 0) return REWIND_KEY | route_at(bot, app, tick - 1);
    if (bot->mood == REWINDING) bot->mood = FOLLOWING;
    if (outcome != PLAYING) return face_outcome(bot, w, outcome);
    bot->waited = 0;

    if (bot->mood == FOLLOWING && tick > 1 && below(bot, 500) == 0) {
        bot->mood = STRAYING;
        bot->strayed_at = tick;
        bot->steps_left = 60 + below(bot, 300);
    }
    if (bot->mood == FOLLOWING) return route_at(bot, app, tick + 1);
    if (bot->steps_left-- == 0) start_rewinding(bot, w);
    if (bot->mood == REWINDING) return choose_keys(bot, app, w);
    if (below(bot, 12) > 0) return bot->keys;
    const unsigned way = below(bot, 5) ? RIGHT_KEY : LEFT_KEY;
    return below(bot, 3) ? way : way | JUMP_KEY;
}

void bot_play(bot *bot, tr_app *app, bool mouse) {
    const tr_world *w = tr_app_world(app);
    bot->keys = choose_keys(bot, app, w);
    for (unsigned i = 0; i < KEY_COUNT; i++) tr_app_set_action(app, 0, KEYS[i], (float)(bot->keys >> i & 1));
    if (!mouse) return;
    // The game does not use the pointer, but a mouse that lies in the window moves over the world with the camera.
    if (below(bot, 600) == 0) bot->mouse.x = (float)below(bot, 1000) / 100;
    const tr_vec3 camera = tr_world_position(w, tr_find(w, "camera"));
    tr_app_set_pointer(app, 0, tr_v2(camera.x + bot->mouse.x, camera.y + bot->mouse.y));
}
