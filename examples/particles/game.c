// Particles. The fire, fountain, portal and snow are in scene.json. Click for a firework; hold R to run it all
// backwards.
#include <troupe/troupe.h>

TR_STRUCT(Rocket, (tr_vec2, velocity) (float, fuse, .init = 1));

// A burst is an object of its own, which is gone with its last particle.
static void explode(tr_world *w, tr_vec3 at) {
    const tr_color color = tr_rgb(tr_rng_range(tr_world_rng(w), 0.3f, 1), 0.45f, 1);
    tr_spawn_with(w, "firework", (tr_transform, .position = at)
                  (tr_particles, .burst = 400, .once = true, .lifetime = tr_v2(1, 2), .speed = tr_v2(3, 11),
                   .drag = 2, .gravity = tr_v2(0, -3), .stretch = 0.12f, .size = tr_v2(0.2f, 0.35f), .smooth = true,
                   .color = color, .other_color = tr_rgb(1, 0.8f, 0.4f), .blend = TR_BLEND_ADD));
}

static void fly(tr_world *w, tr_obj rocket, Rocket *self, float dt) {
    tr_transform *at = tr_mut(w, rocket, tr_transform);
    at->position = tr_vec3_add(at->position, tr_vec3_from_xy(tr_vec2_scale(self->velocity, dt)));
    if ((self->fuse -= dt) > 0) return;
    explode(w, at->position);
    tr_destroy(w, rocket);
}
TR_COMPONENT(Rocket, .on_update = fly);

TR_STRUCT(Launcher);

// The trail lingers after its rocket.
static void launch(tr_world *w, tr_obj launcher, Launcher *self, const tr_input *input) {
    if (!tr_pressed(input, "fire")) return;
    const tr_vec3 from = tr_world_position(w, launcher);
    tr_spawn_with(w, "rocket", (tr_transform, .position = from)
                  (Rocket, .velocity = tr_vec2_sub(tr_pointer(input), tr_vec3_xy(from)))
                  (tr_particles, .rate = 200, .linger = true, .speed = tr_v2(0, 0.6f), .end_scale = 0.2f,
                   .smooth = true, .color = tr_rgb(1, 0.8f, 0.5f), .blend = TR_BLEND_ADD));
    tr_burst_particles(w, launcher, 30);
}
TR_COMPONENT(Launcher, .on_input = launch);

TR_GAME(.rewind_action = "rewind");
