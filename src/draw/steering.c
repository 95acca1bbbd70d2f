// The components that let a player steer a 3D camera. A game binds those of their actions that it wants.
#include "draw/view.h"
#include "sim/kept_input.h"

// Short of straight up or down, where turning about y would be a roll.
static const float STEEPEST = 1.55f;

// Radians for a drag across one unit of a perspective lens's plane, which is about the height of a view.
static const float DRAG_TURN = 2.5f;

static float axis(const tr_input *input, const char *action) {
    return tr_input_optional(input, action).value;
}

static bool pressed(const tr_input *input, const char *action) {
    return tr_input_optional(input, action).pressed;
}

// The yaw and pitch that a stick or keys add in a tick.
static tr_vec2 stick_turn(const tr_world *w, const tr_input *input, float speed) {
    return tr_vec2_scale(tr_v2(-axis(input, "turn"), axis(input, "tilt")), speed * tr_dt(w));
}

// The same since the last tick, by dragging or with a captured mouse.
static tr_vec2 mouse_turn(const tr_world *w, tr_obj obj, tr_look_input *last, const tr_input *input, float drag) {
    const tr_look_input was = *last;
    *last = (tr_look_input){tr_pointer(input), tr_view_angles(input), true};
    if (!was.known) return tr_v2(0, 0);
    const tr_vec2 turn = {tr_angle_difference(was.angles.x, last->angles.x), last->angles.y - was.angles.y};
    if (axis(input, "look") == 0 || pressed(input, "look")) return turn;
    const tr_camera *camera = tr_get(w, obj, tr_camera);
    if (camera && camera->lens == TR_LENS_ORTHOGRAPHIC) drag *= camera->zoom / camera->height;
    const tr_vec2 moved = tr_vec2_scale(tr_vec2_sub(last->pointer, was.pointer), drag);
    return isfinite(moved.x + moved.y) ? tr_v2(turn.x - moved.x, turn.y + moved.y) : turn;
}

// ---- Orbiting ----

static void steer_orbit(tr_world *w, tr_obj obj, tr_orbit *self, const tr_input *input) {
    const tr_vec2 turn =
        tr_vec2_add(mouse_turn(w, obj, &self->last, input, DRAG_TURN), stick_turn(w, input, self->turn_speed));
    self->yaw = tr_wrap(self->yaw + turn.x, -TR_PI, TR_PI);
    self->pitch = tr_clamp(tr_clamp(self->pitch + turn.y, self->min_pitch, self->max_pitch), -STEEPEST, STEEPEST);
    const int notches = pressed(input, "zoom_out") - pressed(input, "zoom_in");
    if (notches == 0) return;
    const float was = self->distance;
    self->distance = tr_clamp(notches > 0 ? was * 1.15f : was / 1.15f, self->min_distance, self->max_distance);
    const tr_camera *camera = tr_get(w, obj, tr_camera);
    if (camera && camera->lens == TR_LENS_ORTHOGRAPHIC && was > 0 && self->distance > 0)
        tr_mut(w, obj, tr_camera)->zoom *= was / self->distance;
}

tr_transform tr_orbit_place(const tr_world *w, const tr_orbit *orbit) {
    const tr_quat rotation = tr_quat_from_euler(tr_v3(orbit->pitch, orbit->yaw, 0));
    const tr_vec3 pivot = tr_vec3_add(tr_world_position(w, orbit->target), orbit->pivot);
    return (tr_transform){
        tr_vec3_add(pivot, tr_quat_rotate(rotation, tr_v3(0, 0, orbit->distance))), rotation, {1, 1, 1}};
}

static void place_orbit(tr_world *w, tr_obj obj, const tr_orbit *self) {
    const tr_transform place = tr_orbit_place(w, self);
    tr_set_world_position(w, obj, place.position);
    tr_transform *at = tr_mut(w, obj, tr_transform);
    at->rotation = tr_quat_mul(tr_quat_inverse(tr_world_rotation(w, tr_parent(w, obj))), place.rotation);
}

static void start_orbit(tr_world *w, tr_obj obj, tr_orbit *self) {
    place_orbit(w, obj, self);
}

static void keep_orbit(tr_world *w, tr_obj obj, tr_orbit *self, float dt) {
    (void)dt;
    place_orbit(w, obj, self);
}

TR_COMPONENT(tr_orbit, .needs = TR_TYPES(tr_transform), .on_attach = start_orbit, .on_input = steer_orbit,
             .on_late_update = keep_orbit);

// ---- Flying ----

static void steer_fly(tr_world *w, tr_obj obj, tr_fly *self, const tr_input *input) {
    const tr_vec2 turn =
        tr_vec2_add(mouse_turn(w, obj, &self->last, input, DRAG_TURN / 2), stick_turn(w, input, self->turn_speed));
    tr_transform *at = tr_mut(w, obj, tr_transform);
    if (turn.x != 0 || turn.y != 0) {
        const tr_vec3 was = tr_quat_euler(at->rotation);
        at->rotation = tr_quat_from_euler(tr_v3(tr_clamp(was.x + turn.y, -STEEPEST, STEEPEST), was.y + turn.x, 0));
    }
    tr_vec3 way = tr_quat_rotate(at->rotation, tr_v3(axis(input, "strafe"), 0, -axis(input, "forward")));
    way.y += axis(input, "rise");
    at->position = tr_vec3_add(at->position, tr_vec3_scale(tr_vec3_limit(way, 1), self->speed * tr_dt(w)));
}

TR_COMPONENT(tr_fly, .needs = TR_TYPES(tr_transform), .on_input = steer_fly);
