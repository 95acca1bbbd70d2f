// How heroes, turrets and first-person weapons move, from what their Likeness says.
#include "view/scenery.h"

static tr_quat turned(float pitch, float yaw, float roll) {
    return tr_quat_from_euler(tr_v3(pitch, yaw, roll));
}

// ---- Heroes ----

// The gaits are drawn for this speed, and the clip "aim" goes from straight down to straight up in a second.
static const float GAIT_SPEED = 5.5f;

static const char *gait_of(const Likeness *is) {
    const tr_vec3 way = tr_quat_rotate(turned(0, -is->aim.x, 0), tr_v3(is->velocity.x, 0, is->velocity.z));
    if (is->dead) return "die";
    if (is->airborne) return is->velocity.y > 0 ? "jump" : "fall";
    if (tr_vec3_length(way) < 0.6f) return "idle";
    if (fabsf(way.x) > 1.3f * fabsf(way.z)) return way.x > 0 ? "run_right" : "run_left";
    return way.z < 0 ? "run" : "run_back";
}

static void show_moment(tr_world *w, tr_obj o, const char *clip, bool shown, float time) {
    tr_model_layer *layer = tr_play_layer(w, o, clip, shown ? clip : NULL, 0.1f);
    if (!layer) return;
    layer->speed = 0;
    layer->time = time;
}

// Far away it is thicker, so that it is never lost. It flashes with each hit.
static void draw_outline(tr_world *w, tr_obj outline, const Likeness *is) {
    tr_set_active(w, outline, !is->dead);
    tr_each_mut (w, outline, tr_morph, morph) *tr_list_mut(w, &morph->weights, 0) = tr_min(is->distance / 40, 1);
    tr_each_mut (w, outline, tr_mesh_renderer, mesh)
        mesh->color = is->since_hurt < 0.07f ? tr_rgb(1, 1, 1) : glow_of(is->team);
}

TR_SYSTEM(animate_figures, (world, tr_world, w), .after = "perform", .group = "scenery") {
    tr_each_object (w, o, .with = TR_TYPES(Figure, Likeness, tr_model_animator)) {
        const Likeness *is = tr_get(w, o, Likeness);
        const float speed = level_length(is->velocity);
        const bool runs = !is->dead && !is->airborne && speed > 0.6f;
        if (!is->dead) tr_mut(w, o, tr_transform)->rotation = turned(0, is->aim.x, 0);
        tr_cross_fade(w, o, gait_of(is), 0.12f);
        tr_mut(w, o, tr_model_animator)->speed = runs ? tr_clamp(speed / GAIT_SPEED, 0.6f, 1.6f) : 1;
        show_moment(w, o, "aim", !is->dead, tr_clamp(0.5f + is->aim.y / TR_PI, 0, 1));
        show_moment(w, o, "shoot", !is->dead, is->since_shot);
        tr_play_layer(w, o, "reload", is->reloading ? "reload" : NULL, 0.15f);
        draw_outline(w, tr_get(w, o, Figure)->outline, is);
    }
}

// ---- Turrets ----

TR_SYSTEM(swivel_heads, (read, Swivel, swivel) (read, Likeness, is) (write_any, tr_transform, places),
          .group = "scenery") {
    const tr_vec3 ahead = tr_affine_direction(tr_world_matrix_any(places, it.obj), tr_v3(0, 0, -1));
    tr_transform *head = tr_mut_any(places, swivel->head, tr_transform);
    const tr_quat aimed = turned(is->aim.y, is->aim.x - aim_angles(ahead).x, 0);
    if (head) head->rotation = tr_quat_approach(head->rotation, aimed, 14 * it.dt);
}

// ---- In the first person ----

// The weapon trails a turn, swings with the walk, floats in a fall, kicks with a shot and is lowered to be reloaded.
// The camera does none of that, so the aim stays true.
TR_SYSTEM(hold_weapons, (write, Grip, grip) (write, tr_transform, at) (read_any, Likeness, likenesses),
          .after = "perform", .group = "scenery") {
    const Likeness *is = tr_get_any(likenesses, grip->holder, Likeness);
    if (!is) return;
    const float ease = tr_smoothing(0.05f, it.dt);
    const float speed = is->airborne ? 0 : tr_min(level_length(is->velocity), 8);
    const tr_vec2 lag =
        tr_vec2_limit(tr_v2(tr_angle_difference(is->aim.x, grip->aim.x), grip->aim.y - is->aim.y), 0.3f);
    grip->aim = tr_vec2_add(is->aim, tr_vec2_scale(lag, 1 - ease));
    grip->phase = tr_wrap(grip->phase + (0.9f + speed * 1.4f) * it.dt, 0, 2 * TR_PI);
    grip->bob = tr_lerp(grip->bob, 0.002f + speed * 0.0022f, ease);
    grip->lift = tr_lerp(grip->lift, tr_clamp(-is->velocity.y * 0.004f, -0.03f, 0.03f), ease);
    grip->lowered = tr_lerp(grip->lowered, is->reloading ? 1 : 0, tr_smoothing(0.07f, it.dt));

    const float kick = grip->kick * (1 - tr_smoothstep(0, grip->recover, is->since_shot));
    at->position = tr_v3(grip->bob * tr_sin(grip->phase),
                         grip->bob * 0.6f * tr_cos(2 * grip->phase) + grip->lift - grip->lowered * 0.06f, kick);
    at->rotation = turned(lag.y * 0.15f + kick * 0.7f - grip->lowered * 0.1f, lag.x * 0.15f, grip->lowered * -0.16f);
}
