// What the player sees and touches: the window, frames, the pointer and screenshots.
#include "app/app.h"

#include "draw/view.h"

#include <troupe/tilemap.h>

bool tr_app_open_window(tr_app *app, tr_error *error) {
    const tr_config *config = app->config;
    tr_window_options window = {
        .title = config->name,
        .width = config->window.width,
        .height = config->window.height,
        .fullscreen = config->window.fullscreen,
        .resizable = config->window.resizable,
    };
    if (!(app->window = tr_window_create(&window, error))) return false;
    tr_renderer_options renderer = {.window = tr_window_handle(app->window), .vsync = config->vsync};
    return (app->renderer = tr_renderer_create(&renderer, error)) != NULL;
}

void tr_app_poll(tr_app *app) {
    if (!tr_window_poll(app->window, tr_live_input_control, &app->input)) tr_app_quit(app);
    // The player points at the picture that was last shown, which moves under a resting mouse too.
    tr_window_state window = tr_window_state_of(app->window);
    if (window.has_pointer && app->frames > 0)
        tr_live_input_pointer(&app->input, 0, tr_view_to_world(&app->list.view, window.pointer));
}

// Headless, this is the window that the configuration asks for.
static tr_window_state window_of(const tr_app *app) {
    if (app->window) return tr_window_state_of(app->window);
    return (tr_window_state){.width = app->config->window.width, .height = app->config->window.height, .visible = true};
}

static tr_view fitted_view(tr_level *level, int width, int height) {
    const tr_tilemap *map = tr_get(level->world, level->map, tr_tilemap);
    if (!level->measured) level->extent = map ? map->bounds : tr_draw_extent(level->world);
    level->measured = true;
    tr_view view = tr_view_around(level->extent, width, height);
    if (map && map->background.a > 0) view.background = map->background;
    return view;
}

static void fill_list(tr_app *app, const tr_window_state *window, float dt, float alpha) {
    tr_world *w = app->level.world;
    tr_frame frame = {.dt = dt, .alpha = alpha};
    tr_app_turn caller = app->turn;
    app->turn = TR_TURN_WORLD;
    tr_frame_update(w, &frame);
    tr_view view = app->fit_view && !tr_alive(w, tr_main_camera(w))
                       ? fitted_view(&app->level, window->width, window->height)
                       : tr_camera_view(w, &frame, window->width, window->height);
    tr_draw_begin(&app->list, w, &frame, &view);
    if (app->game.on_draw) app->game.on_draw(app, w, &frame);
    tr_draw_end(&app->list, w, &frame);
    app->turn = caller;
}

bool tr_app_draw(tr_app *app, float dt, float alpha) {
    tr_window_state window = window_of(app);
    if (!window.visible) return false;
    fill_list(app, &window, dt, alpha);
    app->frames++;
    if (!app->window) return true;

    tr_present_result result = tr_renderer_present(app->renderer, &app->list, &app->failure);
    if (result == TR_PRESENT_FAILED) app->failed = app->quit = true;
    return result == TR_PRESENT_SHOWN;
}

bool tr_app_screenshot(tr_app *app, const char *path, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD && app->level.world,
              "tr_app_screenshot: call it from between_ticks or from your own loop");
    if (!app->renderer && !(app->renderer = tr_renderer_create(&(tr_renderer_options){0}, error))) return false;
    tr_window_state window = window_of(app);
    fill_list(app, &window, 0, 1);

    tr_image image = {.width = window.width, .height = window.height};
    image.pixels = tr_try_alloc((size_t)image.width * (size_t)image.height * 4);
    if (!image.pixels) return tr_error_set(error, path, 0, 0, "out of memory");
    bool ok = tr_renderer_capture(app->renderer, &app->list, image.pixels, error) && tr_image_save(path, &image, error);
    tr_free(image.pixels);
    return ok;
}
