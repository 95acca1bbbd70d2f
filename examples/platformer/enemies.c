// The three kinds of enemy. Those that look around are hooks; the one that only needs its own row is a system.
#include "platformer.h"

static const tr_vec2 HOP = {3.5f, 14}; // tiles a second
static const float HOP_LENGTH = 2.2f, SIGHT = 8;

static void die(tr_world *w, tr_obj enemy, Enemy *self, tr_event *event) {
    const Damage *damage = tr_event_as(event, Damage);
    if (!damage || tr_get(w, enemy, Health)->points > 0) return;
    tr_vec3 middle = tr_world_position(w, enemy);
    middle.y += tr_get(w, enemy, tr_body)->box.height / 2;
    tr_defer(w, Effect, .kind = POOF, .at = middle, .by = damage->by);
    tr_play_sound(w, enemy, "assets/sounds/stomp.wav");
    tr_destroy(w, enemy);
}
TR_COMPONENT(Enemy, .needs = TR_TYPES(tr_body, Health, Pose), .on_event = die);

// A walker turns at walls and ledges.
static void patrol(tr_world *w, tr_obj enemy, Walker *self, float dt) {
    tr_body *body = tr_mut(w, enemy, tr_body);
    Pose *pose = tr_mut(w, enemy, Pose);
    bool wall = pose->facing < 0 ? body->hit_left : body->hit_right;
    bool ledge = body->on_ground && !tr_ground_ahead(w, enemy, pose->facing * self->speed * dt);
    if (wall || ledge) pose->facing = -pose->facing;
    body->velocity.x = body->on_ground ? pose->facing * self->speed : 0;
}
TR_COMPONENT(Walker, .needs = TR_TYPES(Enemy), .on_update = patrol);

static tr_vec3 way_to_player(const tr_world *w, tr_vec3 from) {
    tr_vec3 nearest = tr_v3(-1000, 0, 0);
    tr_each_object (w, player, .type = TR_TYPE(Player)) {
        tr_vec3 way = tr_vec3_sub(tr_world_position(w, player), from);
        if (tr_vec3_length(way) < tr_vec3_length(nearest)) nearest = way;
    }
    return nearest;
}

// A hopper rests, then leaps at a player that it can see, or on the spot where that would take it over an edge.
static void hop(tr_world *w, tr_obj enemy, Hopper *self, float dt) {
    tr_body *body = tr_mut(w, enemy, tr_body);
    tr_play_clip(w, enemy, body->on_ground ? "idle" : body->velocity.y > 0 ? "jump" : "fall");
    if (!body->on_ground) return;

    tr_vec3 to_player = way_to_player(w, tr_world_position(w, enemy));
    float facing = tr_mut(w, enemy, Pose)->facing = to_player.x < 0 ? -1 : 1;
    body->velocity.x = 0;
    if ((self->rested += dt) < self->rest) return;

    bool chases = tr_vec3_length(to_player) < SIGHT && tr_ground_ahead(w, enemy, facing * HOP_LENGTH);
    body->velocity = tr_v2(chases ? facing * HOP.x : 0, HOP.y);
    self->rested = 0;
}
TR_COMPONENT(Hopper, .needs = TR_TYPES(Enemy), .on_update = hop);

// A flyer rises from its place and sinks back, on a sine wave.
TR_COMPONENT(Flyer, .needs = TR_TYPES(Enemy));

TR_SYSTEM(bob, (write, Flyer, flyer) (write, tr_body, body)) {
    float pace = 2 * TR_PI / flyer->period;
    if ((flyer->time += it.dt) >= flyer->period) flyer->time -= flyer->period;
    body->velocity.y = flyer->rise / 2 * pace * tr_sin(flyer->time * pace);
}
