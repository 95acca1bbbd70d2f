// Aseprite sheets: Space starts a tag that repeats three times. An event on one of its cels throws sparks from a slice.
#include <troupe/troupe.h>

static void throw_spark(tr_world *w, tr_vec3 from) {
    const float aside = tr_rng_range(tr_world_rng(w), -1.5f, 1.5f);
    const float up = tr_rng_range(tr_world_rng(w), 0.3f, 2);
    const tr_obj spark = tr_spawn(w, "spark");
    tr_add(w, spark, tr_transform, .position = from);
    tr_add(w, spark, tr_sprite, .size = tr_v2(0.0625f, 0.0625f), .tint = tr_rgb(1, 0.9f, 0.4f), .layer = 1);
    tr_tween_by(w, spark, tr_transform, position, tr_v3(aside, up, 0), .seconds = 0.5f, .curve = TR_EASE_OUT_CUBIC);
    tr_tween_to(w, spark, tr_sprite, tint, tr_rgba(1, 0.3f, 0, 0), .seconds = 0.5f, .then = TR_THEN_DESTROY);
}

TR_STRUCT(Smith, (int32_t, sparks, .init = 24, .min = 0));

static void work(tr_world *w, tr_obj smith, Smith *self, const tr_input *input) {
    if (tr_pressed(input, "strike")) tr_play_clip(w, smith, "strike");
}

static void hear(tr_world *w, tr_obj smith, Smith *self, tr_event *event) {
    tr_vec2 face;
    if (tr_clip_reached(event, "clang") && tr_find_slice(w, smith, "hammer", NULL, &face)) {
        const tr_vec3 feet = tr_world_position(w, smith);
        for (int i = 0; i < self->sparks; i++) throw_spark(w, tr_v3(feet.x + face.x, feet.y + face.y, 0));
    }
    if (tr_clip_ended(event, "strike")) tr_play_clip(w, smith, "rest");
}
TR_COMPONENT(Smith, .needs = TR_TYPES(tr_animator), .on_input = work, .on_event = hear);
