// What plays a client when nobody does.
#include "sim/kept_input.h"

#include <troupe/input.h>
#include <troupe/unstable/netsim.h>

// In seconds, on average.
static const float HELD_FOR = 0.4f, IDLE_FOR = 0.6f;

// The most that the view turns in a second, in radians.
static const float TURNING = 6;

static tr_bot *game_bot;

void tr_register_bot(tr_bot *bot) {
    game_bot = bot;
}

static void play_at_random(tr_world *w, tr_rng *rng) {
    const tr_input *input = tr_input_of(w, 0);
    const float dt = tr_dt(w);
    const uint64_t draw = tr_rng_split(rng).state;
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&w->declared_actions, &cursor, &entry);) {
        const char *action = tr_name_text((tr_name){entry.key});
        tr_rng own = tr_rng_seeded(draw + entry.key); // whatever the order of the map
        const bool held = tr_held(input, action);
        if (*action != '@' && tr_rng_chance(&own, dt / (held ? HELD_FOR : IDLE_FOR))) tr_input_set(w, 0, action, !held);
    }
    const tr_vec2 turn = tr_rng_in_circle(rng, TURNING * dt), angles = tr_vec2_add(tr_view_angles(input), turn);
    tr_input_set_view_angles(w, 0, tr_v2(angles.x, tr_clamp(angles.y, -1, 1)));
}

void tr_bot_play(tr_world *w, tr_rng *rng) {
    (game_bot ? game_bot : play_at_random)(w, rng);
}
