// The player's ship: one object, written by hand with hooks. Its weapons and its wounds are searches of the index.
#include "swarm.h"

static const float speed = 15, beam_reach = 17, nova_reach = 19, view_height = 36;

static tr_search queens_in(const tr_world *w) {
    return tr_search_in(w, tr_get_single(w, tr_spatial_index), QUEENS, TR_NO_OBJ);
}

static void control(tr_world *w, tr_obj ship, Ship *self, const tr_input *input) {
    const tr_vec2 push = tr_vec2_normalize(tr_v2(tr_axis(input, "across"), tr_axis(input, "upward")));
    self->velocity = tr_vec2_lerp(self->velocity, tr_vec2_scale(push, speed), 6 * tr_dt(w));

    // It faces the pointer; or until the mouse has moved, the way it flies.
    const tr_vec2 pointer = tr_pointer(input);
    const tr_vec2 facing =
        tr_vec2_length(pointer) > 0 ? tr_vec2_sub(pointer, tr_vec3_xy(tr_world_position(w, ship))) : self->velocity;
    if (tr_vec2_length(facing) > 0.5f) self->aim = tr_vec2_normalize(facing);

    const bool fires = tr_held(input, "beam") && self->energy > (self->beam > 0 ? 0 : 0.3f);
    self->beam = fires ? tr_approach(self->beam, beam_reach, 120 * tr_dt(w)) : 0;
    self->energy = tr_clamp(self->energy + (fires ? -0.7f : 0.6f) * tr_dt(w), 0, 1);
    if (tr_pressed(input, "nova") && self->charge >= NOVA_COST && self->nova == 0) {
        self->charge = 0;
        self->nova = 1;
    }

    tr_camera *camera = tr_mut(w, self->camera, tr_camera);
    const float zoom = tr_held(input, "overview") ? view_height / (2.3f * tr_get_single(w, Arena)->radius) : 1;
    camera->zoom = tr_lerp(camera->zoom, zoom, 5 * tr_dt(w));
}

static void move(tr_world *w, tr_obj ship, Ship *self, float dt) {
    Arena *arena = tr_single(w, Arena);
    tr_transform *at = tr_mut(w, ship, tr_transform);
    const tr_vec2 step = tr_vec2_scale(self->velocity, dt);
    const tr_vec2 to = tr_vec2_limit(tr_vec2_add(tr_vec3_xy(at->position), step), arena->radius);
    at->position = tr_vec3_from_xy(to);
    tr_set_angle(w, ship, tr_vec2_angle(self->aim));

    self->safe = tr_max(self->safe - dt, 0);
    self->nova = self->nova > 0 && self->nova < nova_reach ? self->nova + 24 * dt : 0;
    tr_mut(w, ship, tr_sprite)->tint.a = self->safe > 0 && tr_tick_count(w) / 5 % 2 ? 0.3f : 1;

    arena->ship = to;
    arena->dread = tr_max(self->nova, 2.5f);
    arena->fury = tr_min((float)self->score / 80, 1.5f);
}

static void hurt(Ship *self) {
    self->safe = 2;
    self->nova = 1;
    if (--self->shields > 0) return;
    self->shields = SHIELDS;
    self->score = self->charge = 0;
}

// This runs after the systems, when the index is of this very tick.
static void fight(tr_world *w, tr_obj ship, Ship *self, float dt) {
    const tr_vec2 here = tr_vec3_xy(tr_world_position(w, ship)),
                  tip = tr_vec2_add(here, tr_vec2_scale(self->aim, self->beam));
    tr_search_hit hits[8];
    size_t slain = 0;
    if (self->nova > 0) {
        slain = tr_search_circle(queens_in(w), here, self->nova, hits, 8);
    } else if (self->safe == 0 && tr_search_circle(queens_in(w), here, 0.4f, hits, 1)) {
        hurt(self);
    } else if (self->beam > 0) {
        slain = tr_search_ray(queens_in(w), here, tip, hits, 8);
        self->charge += (int32_t)slain;
    }
    for (size_t i = 0; i < slain; i++) slay(w, hits[i].obj);
    if (self->safe == 0) self->score += (int32_t)slain;
    if (self->score > self->best) self->best = self->score;
}

static void draw_weapons(const tr_world *w, tr_obj ship, const Ship *self, tr_frame *frame) {
    const tr_affine at = tr_draw_matrix(w, frame, ship);
    tr_quad light = {.texture = tr_texture_at(ATLAS), .matrix = &at, .layer = 2, .smooth = true};
    if (self->beam > 0) {
        light.source = BEAM_PICTURE;
        light.position.x = 0.6f;
        light.size = tr_v2(self->beam, 1.2f + 0.3f * (float)(tr_tick_count(w) % 3));
        light.pivot = tr_v2(0, 0.5f);
        light.tint = glow(tr_rgb(0.5f, 0.9f, 1), 1.8f);
        tr_draw_quad(frame, &light);
    }
    if (self->nova > 0) {
        light.source = RING_PICTURE;
        light.position.x = 0;
        light.size = tr_v2(2.2f * self->nova, 2.2f * self->nova);
        light.pivot = tr_v2(0.5f, 0.5f);
        light.tint = glow(tr_rgb(0.6f, 0.8f, 1), 2 * tr_max(1 - self->nova / nova_reach, 0));
        tr_draw_quad(frame, &light);
    }
}

TR_COMPONENT(Ship, .needs = TR_TYPES(tr_sprite), .on_input = control, .on_update = move, .on_late_update = fight,
             .on_render = draw_weapons);
