// Loading: space goes to the other place, which a thread reads while this one plays on. The place that is left is then
// unloaded. Edit a file in art/ while it runs, and the picture follows.
#include <troupe/troupe.h>

TR_STRUCT(Place, (tr_name, next));

// Only code names the flag, so no scene would load it ahead.
static void arrive(tr_world *w, tr_obj place, Place *self) {
    tr_assets_preload(tr_world_assets(w), "art/flag.png");
}

static void act(tr_world *w, tr_obj place, Place *self, const tr_input *input) {
    if (tr_pressed(input, "travel")) tr_switch_scene(w, tr_name_text(self->next), .background = true);
    if (tr_pressed(input, "plant")) {
        const tr_vec3 spot = tr_v3(tr_rng_range(tr_world_rng(w), -17, 17), -8, 0);
        tr_spawn_with(w, "flag", (tr_transform, .position = spot)
                      (tr_sprite, .texture = tr_texture_at("art/flag.png"), .pixels_per_unit = 6, .layer = 1));
    }
}

// How far a load has come depends on the machine, so drawing may ask and a tick may not.
static void draw_status(const tr_world *w, tr_obj place, const Place *self, tr_frame *frame) {
    const tr_app *app = tr_app_of(w, frame);
    const tr_assets_status cache = tr_assets_status_of(tr_world_assets(w));
    const float progress = app && tr_app_loading(app).count > 0 ? tr_app_loading(app).progress : cache.progress;

    const char *text = tr_format("Space: travel   F: plant a flag   %zu assets in the cache", cache.loaded);
    tr_draw_rect(frame, tr_rect_of(8, 8, 352, 34), &(tr_pen){.color = tr_rgba(0, 0, 0, 0.5f), .screen = true});
    tr_draw_text(frame, tr_v2(16, 14), text, &(tr_text_style){.screen = true});
    tr_draw_rect(frame, tr_rect_of(16, 30, 336 * progress, 4), &(tr_pen){.color = tr_rgb(1, 1, 1), .screen = true});
}
TR_COMPONENT(Place, .on_attach = arrive, .on_input = act, .on_render = draw_status);
