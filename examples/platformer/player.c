// The player: Controls turns input into wishes, and Player turns wishes into motion.
#include "platformer.h"

// Tiles a second.
static const float RUN_SPEED = 7.5f, CLIMB_SPEED = 5;
static const float JUMP_SPEED = 17.7f, CUT_JUMP_SPEED = 7.5f;
static const float BOUNCE_SPEED = 15.2f, HIGH_BOUNCE_SPEED = 19;
static const tr_vec2 KNOCK_BACK = {5, 11};

// Tiles a second squared, and the share of gravity that is added on the way down.
static const float GROUND_GRIP = 65, AIR_GRIP = 45, TURN_GRIP = 110;
static const float FALL_BOOST = 0.45f;

// Seconds. A jump may be pressed a little early or a little late.
static const float JUMP_BUFFER = 0.12f, COYOTE_TIME = 0.1f;
static const float HANG_TIME = 0.14f, STUN_TIME = 0.3f, DEATH_TIME = 1.2f, LET_GO_TIME = 0.25f;

static void read_controls(tr_world *w, tr_obj player, Controls *self, const tr_input *input) {
    self->run = tr_axis(input, "move_right") - tr_axis(input, "move_left");
    self->climb = roundf(tr_axis(input, "move_up") - tr_axis(input, "move_down"));
    self->jump_held = tr_held(input, "jump");
    self->jump_wanted = tr_pressed(input, "jump") ? JUMP_BUFFER : tr_approach(self->jump_wanted, 0, tr_dt(w));
}
TR_COMPONENT(Controls, .on_input = read_controls);

// ---- Moving ----

static void run(tr_body *body, const Controls *controls, float dt) {
    bool turning = controls->run * body->velocity.x < 0;
    float grip = turning ? TURN_GRIP : body->on_ground ? GROUND_GRIP : AIR_GRIP;
    body->velocity.x = tr_approach(body->velocity.x, controls->run * RUN_SPEED, grip * dt);
}

// Up or down catches a ladder, even in mid-air. Left or right alone steps off it.
static void climb(const Player *self, tr_body *body, const Controls *controls) {
    bool catches = controls->climb > 0 ? body->on_ladder : controls->climb < 0 && body->over_ladder;
    if (catches && self->letting_go == 0) body->climbing = true;
    if (controls->climb == 0 && fabsf(controls->run) > 0.5f) body->climbing = false;
    if (body->climbing) body->velocity = tr_v2(0, controls->climb * CLIMB_SPEED);
}

// With down held, it drops from a one-way platform or a ladder instead.
static void jump(tr_world *w, tr_obj player, Player *self, tr_body *body, Controls *controls) {
    if (controls->climb < 0 && (body->on_one_way || body->climbing)) {
        body->drop_through = true;
    } else {
        if (body->on_ground) tr_defer(w, Effect, .kind = DUST, .at = tr_world_position(w, player), .by = player);
        tr_play_sound(w, player, "assets/sounds/jump.wav", .volume = 0.6f);
        body->velocity.y = JUMP_SPEED;
        self->jumping = true;
        self->hang = HANG_TIME;
    }
    if (body->climbing) self->letting_go = LET_GO_TIME;
    body->climbing = false;
    self->coyote = controls->jump_wanted = 0;
}

// Letting go of jump ends the rise early, and the way down is quicker than the way up. A held jump slides along a
// ceiling for a moment, so that it carries nearly as far in a tunnel.
static void shape_arc(Player *self, tr_body *body, const Controls *controls, float dt) {
    if (body->velocity.y <= CUT_JUMP_SPEED) self->jumping = false;
    if (self->jumping && !controls->jump_held) body->velocity.y = CUT_JUMP_SPEED;
    if (body->hit_ceiling && controls->jump_held && self->hang > 0) {
        self->hang -= dt;
        body->velocity.y = body->gravity * dt;
    }
    if (body->velocity.y < 0 && !body->climbing) body->velocity.y -= body->gravity * FALL_BOOST * dt;
}

static void move(tr_world *w, tr_obj player, Player *self, float dt) {
    tr_body *body = tr_mut(w, player, tr_body);
    Controls *controls = tr_mut(w, player, Controls);

    self->airborne = !body->on_ground;
    self->altitude = tr_body_bounds(w, player).y;
    self->coyote = body->on_ground || body->climbing ? COYOTE_TIME : tr_approach(self->coyote, 0, dt);
    self->stunned = tr_approach(self->stunned, 0, dt);
    self->letting_go = tr_approach(self->letting_go, 0, dt);

    if (self->stunned == 0) {
        if (controls->run != 0) tr_mut(w, player, Pose)->facing = controls->run < 0 ? -1 : 1;
        run(body, controls, dt);
        climb(self, body, controls);
        if (controls->jump_wanted > 0 && self->coyote > 0) jump(w, player, self, body, controls);
    }
    shape_arc(self, body, controls, dt);
}

// ---- Meeting things ----

static void launch(Player *self, tr_body *body, tr_vec2 velocity) {
    body->velocity = velocity;
    body->climbing = self->jumping = false;
    self->coyote = 0;
}

// Feet that were anywhere above an enemy's middle are safe, and stomp it as soon as they close in.
static void meet_enemy(tr_world *w, tr_obj player, Player *self, tr_obj enemy) {
    tr_body *body = tr_mut(w, player, tr_body);
    const tr_body *other = tr_get(w, enemy, tr_body);
    if (!other) return;

    tr_rect box = tr_body_bounds(w, enemy);
    if (!self->airborne || self->altitude < box.y + box.height / 2) {
        bool on_its_left = tr_world_position(w, player).x < tr_world_position(w, enemy).x;
        tr_send(w, player, Damage, .push = on_its_left ? -1 : 1);
    } else if (body->velocity.y <= other->velocity.y) {
        bool high = tr_get(w, player, Controls)->jump_held;
        launch(self, body, tr_v2(body->velocity.x, high ? HIGH_BOUNCE_SPEED : BOUNCE_SPEED));
        tr_send(w, enemy, Damage, .by = player);
    }
}

static void react(tr_world *w, tr_obj player, Player *self, tr_event *event) {
    const tr_overlap *overlap = tr_event_as(event, tr_overlap);
    if (overlap && overlap->phase != TR_OVERLAP_LEAVE) {
        if (overlap->layers & LAYER_ENEMY) meet_enemy(w, player, self, overlap->other);
        if (overlap->layers & LAYER_HAZARD) tr_send(w, player, Damage, .push = -tr_get(w, player, Pose)->facing);
    }

    const Damage *damage = tr_event_as(event, Damage);
    if (damage) {
        launch(self, tr_mut(w, player, tr_body), tr_v2(damage->push * KNOCK_BACK.x, KNOCK_BACK.y));
        bool dies = tr_get(w, player, Health)->points == 0;
        self->stunned = dies ? DEATH_TIME : STUN_TIME;
        tr_play_sound(w, player, dies ? "assets/sounds/die.wav" : "assets/sounds/hurt.wav");
        if (!tr_same(player, tr_get_single(w, Level)->player)) return;
        if (!dies) tr_add_shake(w, tr_find(w, "camera"), 0.6f); // time stops at a death, and the shake would with it
        tr_emit(w, player, tr_rumble);
        if (dies && !tr_is_online(w)) tr_single(w, Level)->outcome = DIED;
    }
}

// ---- Showing it ----

static const char *clip_for(const Player *self, const tr_body *body) {
    if (self->stunned > 0) return "hurt";
    if (body->climbing) return "climb";
    if (!body->on_ground) return body->velocity.y > 0 ? "jump" : "fall";
    return fabsf(body->velocity.x) > 0.5f ? "walk" : "idle";
}

static void animate(tr_world *w, tr_obj player, Player *self, float dt) {
    const tr_body *body = tr_get(w, player, tr_body);
    tr_play_clip(w, player, clip_for(self, body));
    tr_mut(w, player, tr_animator)->speed = body->climbing && body->velocity.y == 0 ? 0 : 1;

    bool landed = self->airborne && body->on_ground && tr_tick_count(w) > 0;
    if (!landed) return;
    tr_defer(w, Effect, .kind = DUST, .at = tr_world_position(w, player), .by = player);
    tr_play_sound(w, player, "assets/sounds/land.wav", .volume = 0.4f);
}

TR_COMPONENT(Player, .needs = TR_TYPES(tr_sprite, tr_body, Controls, Health, tr_animator, Pose), .on_update = move,
             .on_event = react, .on_late_update = animate);
