// What the platformer's tests ask of the running game.
#ifndef TROUPE_TESTS_EXAMPLES_PROBES_H
#define TROUPE_TESTS_EXAMPLES_PROBES_H

#include "platformer.h"
#include "play.h"
#include "support/log.h"
#include "support/test.h"

#define assert_between(value, low, high) \
    do { \
        const double value_ = (value); \
        if (!(value_ >= (low) && value_ <= (high))) fail_msg("%s is %g, not %s to %s", #value, value_, #low, #high); \
    } while (0)

static inline const Level *level(void) {
    return tr_get_single(play_world(), Level);
}

static inline bool exists(const char *name) {
    return tr_alive(play_world(), tr_find(play_world(), name));
}

static inline tr_vec3 place_of(const char *name) {
    assert_true(exists(name));
    return tr_world_position(play_world(), tr_find(play_world(), name));
}

static inline tr_vec3 feet(void) {
    return place_of("player");
}

static inline const tr_body *body(void) {
    return tr_get(play_world(), level()->player, tr_body);
}

static inline int hearts(void) {
    return tr_get(play_world(), level()->player, Health)->points;
}

static inline const char *clip_of(const char *name) {
    return tr_name_text(tr_get(play_world(), tr_find(play_world(), name), tr_animator)->playing);
}

/// The running map's file name.
static inline const char *map_name(void) {
    return strrchr(tr_app_scene(play_app()), '/') + 1;
}

/// Runs steps until the condition holds, and gives the step. Fails after `limit` steps in all.
#define play_to(condition, limit) \
    __extension__({ \
        while (!(condition)) \
            if (play_step() > (limit)) fail_msg("not within %d steps: %s", limit, #condition); \
        (int)tr_app_steps(play_app()); \
    })

/// The greatest height of the player's feet from now until `step`.
static inline float peak_until(int step) {
    float peak = feet().y;
    while (play_step() < step) peak = tr_max(peak, feet().y);
    return peak;
}

#endif
