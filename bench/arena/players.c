// The stand-ins, and two systems that compare their hits outside the worlds.
#include "players.h"

static const float LEASH = 7; // from the middle of the map

// Starts and stops at random, for stretches of about so many seconds.
static void fidget(tr_world *w, tr_rng *rng, const char *action, float held, float idle) {
    const bool is_held = tr_held(tr_input_of(w, 0), action);
    if (tr_rng_chance(rng, tr_dt(w) / (is_held ? held : idle))) tr_input_set(w, 0, action, !is_held);
}

static void dodge(tr_world *w, tr_rng *rng) {
    if (tr_rng_chance(rng, tr_dt(w) / 0.4f)) tr_input_set(w, 0, "strafe", (float)tr_rng_int(rng, -1, 1));
    fidget(w, rng, "jump", 0.1f, 1.5f);
    fidget(w, rng, "ability1", 0.1f, 2);
}

void play_rover(tr_world *w, tr_rng *rng) {
    const tr_vec3 eye = eye_of(w, tr_possessed(w, tr_local_player(w)));
    tr_vec2 angles = tr_view_angles(tr_input_of(w, 0));
    const tr_vec3 ahead = tr_vec3_add(eye, tr_vec3_scale(aim_direction(tr_v2(angles.x, 0)), 2));
    if (tr_physics_raycast(w, eye, ahead, &(tr_physics_filter){.layers = LAYER_WORLD | LAYER_FENCE}, NULL))
        angles.x += 0.1f;
    angles = tr_vec2_add(angles, tr_rng_in_circle(rng, 0.04f));
    tr_input_set_view_angles(w, 0, tr_v2(tr_wrap(angles.x, -TR_PI, TR_PI), tr_clamp(angles.y, -0.6f, 0.6f)));

    dodge(w, rng);
    fidget(w, rng, "walk", 3, 0.3f);
    fidget(w, rng, "fire", 1.5f, 0.7f);
    fidget(w, rng, "reload", 0.1f, 8);
    fidget(w, rng, "ability2", 0.1f, 3);
    fidget(w, rng, "ultimate", 0.1f, 3);
}

// ---- Marksmen ----

shot_tally tally;

enum { REMEMBERED = 128 };

static struct {
    uint64_t fresh; // the first tick that its client has yet to run
    struct client_hit {
        uint64_t tick;
        uint8_t victim;
    } hits[REMEMBERED];
} marksmen[SEAT_COUNT];

static tr_obj nearest_foe_of(const tr_world *w, tr_obj o) {
    tr_obj nearest = TR_NO_OBJ;
    float least = INFINITY;
    tr_each_object (w, other, .with = TR_TYPES(Hero)) {
        const float distance = tr_vec3_distance(tr_world_position(w, o), tr_world_position(w, other));
        if (allegiance_of(w, other).team != allegiance_of(w, o).team && distance < least)
            least = distance, nearest = other;
    }
    return nearest;
}

void play_marksman(tr_world *w, tr_rng *rng) {
    const Seat *seat = seat_of_player(w, tr_local_player(w));
    const tr_obj o = tr_possessed(w, tr_local_player(w)), foe = nearest_foe_of(w, o);
    if (!seat || !tr_alive(w, foe)) return;
    marksmen[seat->number].fresh = tr_tick_count(w);

    const tr_vec3 mark = tr_vec3_add(middle_of(w, foe), tr_rng_in_sphere(rng, 0.6f)), at = tr_world_position(w, o);
    const tr_vec2 angles = aim_angles(tr_vec3_sub(mark, eye_of(w, o)));
    tr_input_set_view_angles(w, 0, angles);
    tr_input_set(w, 0, "fire", !tally.cease_fire);
    dodge(w, rng);

    const tr_vec2 home = tr_vec2_rotate(tr_v2(-at.x, at.z), -angles.x);
    if (tr_vec2_length(home) > LEASH) {
        tr_input_set(w, 0, "strafe", tr_sign(home.x));
        tr_input_set(w, 0, "walk", tr_sign(home.y));
    } else if (tr_rng_chance(rng, tr_dt(w) / 0.6f)) {
        tr_input_set(w, 0, "walk", (float)tr_rng_int(rng, -1, 1));
    }
}

// A tick that is run again does not count: the player has seen the first.
TR_SYSTEM(note_client_hits, (peek, HealthChange, change) (read_any, Allegiance, sides), .group = "client") {
    const Allegiance *victim = tr_get_any(sides, change->target, Allegiance);
    if (!victim || change->by.seat >= SEAT_COUNT || it.tick < marksmen[change->by.seat].fresh) return;
    marksmen[change->by.seat].hits[it.tick % REMEMBERED] = (struct client_hit){it.tick, victim->seat};
    tally.client_hits++;
}

TR_SYSTEM(note_server_hits, (peek, HealthChange, change) (read_any, Allegiance, sides), .group = "server") {
    const Allegiance *victim = tr_get_any(sides, change->target, Allegiance);
    if (!victim || change->by.seat >= SEAT_COUNT) return;
    const struct client_hit hit = marksmen[change->by.seat].hits[it.tick % REMEMBERED];
    tally.both_hit += hit.tick == it.tick && hit.victim == victim->seat;
}
