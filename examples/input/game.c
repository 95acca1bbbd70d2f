// Input: two players on keys or gamepads, the mouse, typing, rebinding, and a setting that is still there next time.
#include <troupe/troupe.h>

TR_STRUCT(Pawn, (char, name[16]) (tr_color, color) (float, radius, .init = 1) (bool, has_pad));

static void steer(tr_world *w, tr_obj pawn, Pawn *self, const tr_input *input) {
    const float step = (tr_held(input, "dash") ? 24.0f : 8.0f) * tr_dt(w);
    tr_translate(w, pawn, tr_v3(tr_axis(input, "x") * step, tr_axis(input, "y") * step, 0));
    if (tr_pressed(input, "dash")) tr_emit(w, pawn, tr_rumble, .player = tr_get(w, pawn, tr_controlled)->player);
    if (tr_pressed(input, "warp")) tr_teleport(w, pawn, tr_vec3_from_xy(tr_pointer(input)));
    const int notches = tr_pressed(input, "grow") - tr_pressed(input, "shrink");
    self->radius = tr_clamp(self->radius + 0.25f * (float)notches, 0.5f, 4);
    self->has_pad = tr_held(input, TR_HAS_PAD);
    tr_each_command (input, tr_typed, typed) tr_typed_edit(typed, self->name, sizeof self->name);
}

static void show(const tr_world *w, tr_obj pawn, const Pawn *self, tr_frame *frame) {
    const tr_affine place = tr_draw_matrix(w, frame, pawn);
    const tr_text_style style = {.color = self->color, .align = TR_TEXT_CENTER, .matrix = &place, .verbatim = true};
    tr_draw_circle(frame, tr_v2(0, 0), self->radius, &(tr_pen){.color = self->color, .matrix = &place});
    tr_draw_text(frame, tr_v2(0, self->radius + 1.25f), self->name, &style);
    tr_draw_text(frame, tr_v2(0, -self->radius), self->has_pad ? "gamepad" : "keys", &style);
}
TR_COMPONENT(Pawn, .needs = TR_TYPES(tr_transform, tr_controlled), .on_input = steer, .on_render = show);

static void between_ticks(tr_app *app, tr_world *w) {
    for (int player = 0; player < 2; player++)
        if (tr_app_action(app, player, "rebind").pressed)
            tr_app_rebind(app, &(tr_rebind){.action = "dash", .player = player});
    if (tr_app_pressed(app, "name")) tr_app_start_typing(app, 0);
    if (tr_app_pressed(app, "help")) tr_setting_set_bool(app, "help", !tr_setting_bool(app, "help"));
}

// Each player's controls, on the device that they used last.
static void draw_help(tr_app *app, const tr_world *w, tr_frame *frame) {
    static const char *const actions[] = {"x-", "x+", "y-", "y+", "dash", "rebind", "warp", "grow", "name", "help"};
    const tr_text_style style = {.size = 10, .screen = true};
    for (int row = 0; tr_setting_bool(app, "help") && row < 10; row++) {
        const float y = 230 + 12 * (float)row;
        tr_draw_text(frame, tr_v2(12, y), actions[row], &style);
        tr_draw_text(frame, tr_v2(60, y), tr_app_control(app, 0, actions[row], TR_ANY_DEVICE, 0).label, &style);
        tr_draw_text(frame, tr_v2(150, y), tr_app_control(app, 1, actions[row], TR_ANY_DEVICE, 0).label, &style);
    }
    if (tr_app_typing(app)) tr_draw_text(frame, tr_v2(12, 12), "Type a name, then Enter", &style);
    if (tr_app_rebinding(app).waiting) tr_draw_text(frame, tr_v2(12, 12), "Press something to dash with", &style);
}
TR_GAME(.between_ticks = between_ticks, .on_draw = draw_help);
