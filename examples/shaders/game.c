// Shaders on sprites and on the camera, and the blend modes. Space switches the camera's. Edit one as this runs.
#include <troupe/troupe.h>

static const tr_text_style CAPTION = {.size = 0.9f, .align = TR_TEXT_CENTER};

TR_STRUCT(Caption);

static void show_name(const tr_world *w, tr_obj obj, const Caption *self, tr_frame *frame) {
    const tr_vec3 at = tr_draw_matrix(w, frame, obj).position;
    tr_draw_text(frame, tr_v2(at.x, at.y - 3.5f), tr_name_of(w, obj), &CAPTION);
}
TR_COMPONENT(Caption, .on_render = show_name);

// A shader's values are fields like any other: they tween, rewind and save.
TR_STRUCT(Pulse);

static void start_pulse(tr_world *w, tr_obj obj, Pulse *self) {
    tr_tween_to(w, obj, tr_effect, values[0], 1, .seconds = 1.2f, .times = TR_FOREVER, .ping_pong = true);
}
TR_COMPONENT(Pulse, .needs = TR_TYPES(tr_effect), .on_attach = start_pulse);

TR_STRUCT(Switch, (bool, on));

static void flip(tr_world *w, tr_obj camera, Switch *self, const tr_input *input) {
    if (!tr_pressed(input, "tube")) return;
    self->on = !self->on;
    tr_tween_to(w, camera, tr_camera, effect.values[0], self->on ? 1 : 0, .seconds = 0.4f);
}
TR_COMPONENT(Switch, .needs = TR_TYPES(tr_camera), .on_input = flip);

static void draw_blend_modes(tr_app *app, const tr_world *w, tr_frame *frame) {
    static const char *const names[] = {"alpha", "add", "multiply", "screen", "subtract", "exclusion"};
    for (int mode = TR_BLEND_ALPHA; mode <= TR_BLEND_EXCLUSION; mode++) {
        const float x = 6 * (float)mode - 15;
        tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("slime.png"),
                                       .position = {x, -4.5f},
                                       .size = {5, 5},
                                       .pivot = {0.5f, 0.5f},
                                       .blend = (tr_blend_mode)mode});
        tr_draw_text(frame, tr_v2(x, -7.5f), names[mode], &CAPTION);
    }
}
TR_GAME(.on_draw = draw_blend_modes);
