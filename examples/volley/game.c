// Volleyball for two, on one keyboard or online. Nothing here knows which: "rollback" in troupe.json does the rest.
#include "volley.h"

static const float RUN_SPEED = 14, JUMP_SPEED = 21, BLOB_GRAVITY = 60;
static const float BALL_GRAVITY = 24, HIT_SPEED = 19, TOP_SPEED = 27;
static const tr_vec2 SERVE = {9.4f, 9};

static tr_vec2 place_of(const tr_world *w, tr_obj o) {
    return tr_vec3_xy(tr_world_position(w, o));
}

static void steer(tr_world *w, tr_obj blob, Blob *self, const tr_input *input) {
    tr_vec3 *at = &tr_mut(w, blob, tr_transform)->position;
    const float dt = tr_dt(w);
    self->playing = tr_held(input, TR_CONNECTED);
    self->velocity.x = tr_approach(self->velocity.x, tr_axis(input, "move") * RUN_SPEED, 140 * dt);
    self->velocity.y = at->y > 0 ? self->velocity.y - BLOB_GRAVITY * dt : tr_held(input, "jump") ? JUMP_SPEED : 0;

    const float from_net = (at->x + self->velocity.x * dt) * self->side;
    at->x = tr_clamp(from_net, BLOB_RADIUS + NET_RADIUS, COURT - BLOB_RADIUS) * self->side;
    at->y = tr_max(at->y + self->velocity.y * dt, 0);
}
TR_COMPONENT(Blob, .needs = TR_TYPES(tr_transform, tr_controlled), .on_input = steer, .on_render = draw_blob);

// Puts the ball outside a circle. If it was flying into that, it leaves with at least `kick`, and this gives true.
static bool bounce(Ball *self, tr_vec2 *at, tr_vec2 center, float radius, tr_vec2 velocity, float kick) {
    if (tr_vec2_distance(*at, center) >= radius + BALL_RADIUS) return false;
    const tr_vec2 normal = tr_vec2_normalize(tr_vec2_sub(*at, center));
    const float closing = -tr_vec2_dot(tr_vec2_sub(self->velocity, velocity), normal);
    *at = tr_vec2_add(center, tr_vec2_scale(normal, radius + BALL_RADIUS));
    if (closing <= 0) return false;
    const tr_vec2 push = tr_vec2_scale(normal, closing + tr_max(0.7f * closing, kick));
    self->velocity = tr_vec2_limit(tr_vec2_add(self->velocity, push), TOP_SPEED);
    return true;
}

// The winner of a point serves the next.
static void score(tr_world *w, tr_obj ball, Ball *self, float landed) {
    Blob *winner = tr_mut(w, tr_find(w, landed < 0 ? "right" : "left"), Blob);
    *self = (Ball){.wait = ++winner->score == WINNING_SCORE ? 3 : 1};
    tr_teleport(w, ball, tr_v3(SERVE.x * winner->side, SERVE.y, 0));
    tr_play_sound(w, TR_NO_OBJ, "point.wav", .volume = 0.6f);
    tr_spawn_with(w, "spray",
        (tr_transform, .position = tr_v3(landed, 0, 0))
        (tr_particles, .burst = 60, .once = true, .spread = 1.6f, .speed = tr_v2(4, 14), .gravity = tr_v2(0, -30),
                       .lifetime = tr_v2(0.4f, 0.9f), .size = tr_v2(0.2f, 0.45f), .smooth = true,
                       .color = tr_rgb(1, 0.9f, 0.7f), .layer = 1));
}

static void await_serve(tr_world *w, Ball *self, float dt) {
    Blob *left = tr_mut(w, tr_find(w, "left"), Blob), *right = tr_mut(w, tr_find(w, "right"), Blob);
    if (left->playing && right->playing) self->wait = tr_approach(self->wait, 0, dt);
    if (self->wait == 0 && (left->score == WINNING_SCORE || right->score == WINNING_SCORE))
        left->score = right->score = 0;
}

static void fly(tr_world *w, tr_obj ball, Ball *self, float dt) {
    if (self->wait > 0) {
        await_serve(w, self, dt);
        return;
    }
    self->velocity.y -= BALL_GRAVITY * dt;
    tr_vec2 at = tr_vec2_add(place_of(w, ball), tr_vec2_scale(self->velocity, dt));
    tr_each_object (w, blob, .type = TR_TYPE(Blob))
        if (bounce(self, &at, place_of(w, blob), BLOB_RADIUS, tr_get(w, blob, Blob)->velocity, HIT_SPEED))
            tr_play_sound(w, blob, "hit.wav");
    bounce(self, &at, tr_v2(0, tr_min(at.y, NET_HEIGHT)), NET_RADIUS, tr_v2(0, 0), 0);
    if (fabsf(at.x) > COURT - BALL_RADIUS) self->velocity.x = -tr_sign(at.x) * fabsf(self->velocity.x);

    tr_transform *transform = tr_mut(w, ball, tr_transform);
    transform->position = tr_vec3_from_xy(at);
    transform->rotation = tr_quat_from_angle(-at.x / 2);
    if (at.y < BALL_RADIUS) score(w, ball, self, at.x);
}
TR_COMPONENT(Ball, .needs = TR_TYPES(tr_transform), .on_update = fly, .on_render = draw_ball);

// For `troupe netsim` and `troupe join --bot`: it gets behind the spot where the ball will come down.
static void play(tr_world *w, tr_rng *rng) {
    const tr_obj blob = tr_possessed(w, tr_local_player(w)), ball = tr_find(w, "ball");
    if (!tr_alive(w, blob)) return;
    const tr_vec2 at = place_of(w, ball), velocity = tr_get(w, ball, Ball)->velocity;
    const float side = tr_get(w, blob, Blob)->side, drop = tr_max(at.y - BLOB_RADIUS - BALL_RADIUS, 0);
    const float seconds = (velocity.y + sqrtf(velocity.y * velocity.y + 2 * BALL_GRAVITY * drop)) / BALL_GRAVITY;
    const float lands = at.x + velocity.x * seconds, goal = lands * side > 0 ? lands + side : SERVE.x * side;
    const float gap = goal - place_of(w, blob).x;
    tr_input_set(w, 0, "move", fabsf(gap) > 0.6f ? tr_sign(gap) : 0);
    tr_input_set(w, 0, "jump", lands * side > 0 && seconds < 0.3f && tr_rng_int(rng, 0, 9) == 0);
}
TR_BOT(play);
