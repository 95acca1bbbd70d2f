// A room to walk through. All that is in it stands in scene.json and the prefabs; this is what they cannot say.
#include <troupe/troupe.h>

static const tr_vec3 UP = {0, 1, 0};

// ---- The visitor ----

TR_STRUCT(Visitor,
    (tr_obj,    eyes,          .doc = "A Fly with no speed lets the player turn them")
    (tr_prefab, ball)
    (float,     speed,         .init = 4)
    (float,     jump_speed,    .init = 4.5f)
    (float,     throw_impulse, .init = 70)
);

static void walk(tr_character_mover *mover, const Visitor *self, float yaw, const tr_input *input) {
    const tr_vec3 wish = tr_vec3_limit(tr_v3(tr_axis(input, "strafe"), 0, -tr_axis(input, "forward")), 1);
    const tr_vec3 way = tr_quat_rotate(tr_quat_axis_angle(UP, yaw), wish);
    mover->velocity.x = way.x * self->speed;
    mover->velocity.z = way.z * self->speed;
    if (mover->on_ground && tr_pressed(input, "jump")) mover->velocity.y = self->jump_speed;
}

static void throw_ball(tr_world *w, const Visitor *self) {
    const tr_affine eyes = tr_world_matrix(w, self->eyes);
    const tr_vec3 hand = tr_affine_point(eyes, tr_v3(0, -0.25f, -0.5f));
    const tr_obj ball = tr_spawn_prefab(w, self->ball, &(tr_spawn_options){.position = &hand});
    tr_add_impulse(w, ball, tr_vec3_scale(tr_affine_direction(eyes, tr_v3(0, 0.15f, -1)), self->throw_impulse));
}

static void visit(tr_world *w, tr_obj visitor, Visitor *self, const tr_input *input) {
    walk(tr_mut(w, visitor, tr_character_mover), self, tr_quat_euler(tr_world_rotation(w, self->eyes)).y, input);
    if (tr_pressed(input, "throw")) throw_ball(w, self);
}
TR_COMPONENT(Visitor, .needs = TR_TYPES(tr_character_mover), .on_input = visit);

// ---- The exhibits ----

// Makes a weightless body fly: it chases a point that goes round a circle, faces where it goes, and leans into the
// turn.
TR_STRUCT(FlyingControl, (tr_vec3, center) (float, radius, .init = 4) (float, rate, .init = 0.5f) (float, angle));

static void fly(tr_world *w, tr_obj car, FlyingControl *self, float dt) {
    const float mass = tr_get(w, car, tr_rigid_body)->mass;
    self->angle = tr_wrap(self->angle + self->rate * dt, -TR_PI, TR_PI);

    const tr_vec3 spoke = tr_quat_rotate(tr_quat_axis_angle(UP, self->angle), tr_v3(self->radius, 0, 0));
    const tr_vec3 pull = tr_vec3_sub(tr_vec3_add(self->center, spoke), tr_world_position(w, car));
    tr_add_force(w, car, tr_vec3_scale(pull, 3 * mass));

    const float heading = self->angle - self->rate; // its drag keeps it a second behind
    const tr_quat wanted = tr_quat_from_euler(tr_v3(0, heading, 0.1f));
    const tr_quat turn = tr_quat_mul(wanted, tr_quat_inverse(tr_world_rotation(w, car)));
    tr_add_torque(w, car, tr_vec3_scale(tr_v3(turn.x, turn.y, turn.z), 6 * mass * tr_sign(turn.w)));
}
TR_COMPONENT(FlyingControl, .needs = TR_TYPES(tr_rigid_body), .on_update = fly);

// Strolls in a circle, and stops to wave at a guest who comes near.
TR_STRUCT(Host, (tr_obj, guest) (float, reach, .init = 5));

static void greet(tr_world *w, tr_obj host, Host *self, float dt) {
    const tr_vec3 to_guest = tr_vec3_sub(tr_world_position(w, self->guest), tr_world_position(w, host));
    const bool near = tr_vec3_length(to_guest) < self->reach;
    tr_cross_fade(w, host, near ? "idle" : "walk", 0.3f);
    tr_play_layer(w, host, "arm", near ? "wave" : NULL, 0.3f);

    tr_transform *at = tr_mut(w, host, tr_transform);
    const tr_quat facing = tr_quat_axis_angle(UP, tr_atan2(to_guest.x, to_guest.z));
    at->rotation = near ? tr_quat_approach(at->rotation, facing, 4 * dt)
                        : tr_quat_normalize(tr_quat_mul(tr_quat_axis_angle(UP, 0.8f * dt), at->rotation));
    tr_mut(w, host, tr_character_mover)->velocity = tr_quat_rotate(at->rotation, tr_v3(0, -1, near ? 0 : 1.1f));
}
TR_COMPONENT(Host, .needs = TR_TYPES(tr_character_mover), .on_update = greet);

// Sounds when it is struck, and the louder the harder.
TR_STRUCT(Knock, (float, pitch, .init = 1));

static void knock(tr_world *w, tr_obj o, Knock *self, tr_event *event) {
    const tr_rigid_contact *contact = tr_event_as(event, tr_rigid_contact);
    if (contact && contact->speed > 1)
        tr_play_sound(w, o, "assets/knock.wav", .volume = tr_min(contact->speed / 8, 1), .pitch = self->pitch);
}
TR_COMPONENT(Knock, .on_event = knock);

// ---- Outside the world ----

static void between_ticks(tr_app *app, tr_world *w) {
    if (tr_app_steps(app) == 1 || tr_app_pressed(app, "throw")) tr_app_capture_pointer(app, true);
    if (tr_app_pressed(app, "free_mouse")) tr_app_capture_pointer(app, false);
}

static void draw_hint(tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_vec2 screen = tr_screen_size(frame);
    if (tr_app_held(app, "rewind"))
        tr_draw_rect(frame, tr_rect_of(0, 0, screen.x, screen.y),
                     &(tr_pen){.color = {0.2f, 0.3f, 0.9f, 0.2f}, .screen = true});
    tr_draw_circle(frame, tr_vec2_scale(screen, 0.5f), 1, &(tr_pen){.color = {1, 1, 1, 0.8f}, .screen = true});

    const char *hint = tr_format("%s throws  ·  %s jumps  ·  hold %s to rewind", tr_app_prompt(app, "throw"),
                                 tr_app_prompt(app, "jump"), tr_app_prompt(app, "rewind"));
    tr_draw_text(frame, tr_v2(screen.x / 2, screen.y - 20), hint,
                 &(tr_text_style){.size = 9, .align = TR_TEXT_CENTER, .outline = 0.7f, .screen = true});
}
TR_GAME(.between_ticks = between_ticks, .on_draw = draw_hint, .rewind_action = "rewind");
