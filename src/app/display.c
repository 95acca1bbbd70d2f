// What the player sees and touches: the window, frames, the pointer and screenshots.
#include "app/app.h"

#include "app/observing.h"
#include "app/reload.h"
#include "app/viewer.h"
#include "assets/cache.h"
#include "base/text.h"
#include "draw/pick.h"

#include <troupe/tilemap.h>
#include <troupe/unstable/app.h>

bool tr_app_open_window(tr_app *app, const tr_app_options *options, tr_error *error) {
    const tr_config *config = app->config;
    tr_window_options window = {
        .title = config->name,
        .width = config->window.width,
        .height = config->window.height,
        .fullscreen = options->tiles < 2 && tr_setting_bool(app, "fullscreen"),
        .resizable = config->window.resizable,
        .tile = options->tile,
        .tiles = options->tiles,
    };
    if (!(app->window = tr_window_create(&window, error))) return false;
    tr_app_ready_window(app);
    tr_renderer_options renderer = {.window = tr_window_handle(app->window), .vsync = tr_setting_bool(app, "vsync")};
    return (app->renderer = tr_renderer_create(&renderer, error)) != NULL;
}

// Headless, this is the window that the configuration asks for.
static tr_window_state window_of(const tr_app *app) {
    if (app->window) return tr_window_state_of(app->window);
    return (tr_window_state){
        .width = app->config->window.width, .height = app->config->window.height, .scale = 1, .visible = true};
}

// The part of it that the tools leave to the game.
static tr_area stage_of(const tr_app *app) {
    const tr_rect left = app->tools.frame.game_area;
    if (left.width >= 1 && left.height >= 1)
        return (tr_area){(int)left.x, (int)left.y, (int)left.width, (int)left.height};
    const tr_window_state window = window_of(app);
    return (tr_area){0, 0, window.width, window.height};
}

static void stage_shots(const tr_app *app, const tr_world *w, const tr_frame *frame, tr_shots *shots) {
    const tr_area stage = stage_of(app);
    tr_shots_of(shots, w, frame, stage.width, stage.height);
    tr_shots_move(shots, stage.x, stage.y);
}

// ---- Frames ----

static void fit_view(tr_level *level, const tr_frame *frame, tr_shots *shots) {
    const tr_tilemap *map = tr_get(level->world, level->map, tr_tilemap);
    if (!level->measured) {
        level->has_meshes = tr_mesh_extent(level->world, &level->turntable.box);
        level->extent = map ? map->bounds : tr_draw_extent(level->world);
    }
    level->measured = true;
    tr_view *view = &shots->at[shots->main].view;
    if (level->has_meshes)
        tr_turntable_aim(&level->turntable, level->world, frame, view);
    else
        *view = tr_view_fitted(view, level->extent);
    if (map && map->background.a > 0) view->background = map->background;
}

// With no camera, a scene hides nothing beneath it.
static void find_shots(tr_app *app, size_t depth, const tr_frame *frame, tr_shots *shots) {
    tr_level *level = tr_app_shown_level(app, depth);
    stage_shots(app, level->world, frame, shots);
    tr_view *view = &shots->at[shots->main].view;
    if (tr_alive(level->world, view->camera)) return;
    if (app->fit_view) fit_view(level, frame, shots);
    if (depth < app->beneath.count) view->background.a = 0;
    shots->fills = view->background.a >= 1;
}

static void paint_game(void *context, const tr_world *w, tr_frame *frame) {
    tr_app *app = context;
    if (app->started && app->game.on_draw) app->game.on_draw(app, w, frame);
    tr_app_draw_ui(app, w, frame);
}

static void paint_timeline(void *context, const tr_world *w, tr_frame *frame) {
    (void)w;
    tr_timeline_draw(context, frame);
}

// The scenes that show are found from the top down, and drawn from the bottom up.
static void add_scene(tr_app *app, size_t depth, const tr_frame *frame, tr_shots *shots) {
    tr_world *w = tr_app_shown_level(app, depth)->world;
    tr_frame_update(w, frame);
    find_shots(app, depth, frame, shots);
    if (!shots->fills && depth + 1 < tr_app_depth(app) && depth + 1 < TR_MAX_STACK)
        add_scene(app, depth + 1, &(tr_frame){.alpha = 1}, &(tr_shots){0});
    tr_passes_add(&app->passes, w, frame, shots, &(tr_painter){paint_game, app});
}

// A render target is not the tool's to paint.
static void paint_for_tool(void *context, const tr_world *w, tr_frame *frame) {
    const tr_tool_frame *asked = context;
    if (asked->paint && tr_area_same(tr_area_of(tr_frame_view(frame)), tr_area_of(&asked->view)))
        asked->paint(asked->paint_context, w, frame);
}

static void add_tool_view(tr_app *app, const tr_frame *frame) {
    tr_tool_frame *asked = &app->tools.frame;
    tr_shots shots;
    tr_frame_update(asked->world, frame);
    stage_shots(app, app->level.world, frame, &app->shots);
    stage_shots(app, asked->world, frame, &shots);
    tr_shots_replace(&shots, asked->world, &asked->view);
    tr_passes_add(&app->passes, asked->world, frame, &shots, &(tr_painter){paint_for_tool, asked});
}

static void make_passes(tr_app *app, const tr_window_state *window, float dt, float alpha) {
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    tr_passes_begin(&app->passes, window->width, window->height, tr_rgb(0, 0, 0));
    const tr_frame frame = {.dt = app->tools.frozen ? 0 : dt, .alpha = app->tools.frozen ? 1 : alpha};
    if (app->tools.frame.world)
        add_tool_view(app, &frame);
    else
        add_scene(app, 0, &frame, &app->shots);
    if (app->tools.all.count > 0)
        tr_passes_add_overlay(&app->passes, app->level.world, &(tr_painter){tr_tools_paint, app});
    if (app->viewer && app->window && !app->viewer->hidden)
        tr_passes_add_overlay(&app->passes, app->level.world, &(tr_painter){paint_timeline, app->viewer});
    tr_reload_add_notice(app);
    app->turn = caller;
}

bool tr_app_draw(tr_app *app, float dt, float alpha) {
    tr_window_state window = window_of(app);
    tr_tools_frame(app, &window, dt, alpha);
    tr_app_sound(app, dt, stage_of(app).width, stage_of(app).height);
    if (!window.visible) return false;
    make_passes(app, &window, dt, alpha);
    app->frames++;
    if (!app->window) return true;

    tr_present_result result = tr_renderer_present(app->renderer, &app->passes, &app->failure);
    if (result == TR_PRESENT_FAILED) app->failed = app->quit = true;
    return result == TR_PRESENT_SHOWN;
}

void tr_app_expect_screenshot(tr_app *app) {
    app->expects_screenshot = true;
}

void tr_app_pass_frame(tr_app *app) {
    if (!app->expects_screenshot) return;
    const tr_frame frame = {.dt = (float)(1 / app->config->tick_rate), .alpha = 1};
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    tr_frame_update(tr_app_shown_level(app, 0)->world, &frame);
    app->turn = caller;
}

bool tr_app_screenshot(tr_app *app, const char *path, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD && app->level.world,
              "tr_app_screenshot: call it from between_ticks or from your own loop");
    if (!app->renderer && !(app->renderer = tr_renderer_create(&(tr_renderer_options){0}, error))) return false;
    tr_window_state window = window_of(app);
    if (app->turn == TR_TURN_HOST) tr_tools_frame(app, &window, 0, 1); // the world that they last asked for may be gone
    make_passes(app, &window, 0, 1);

    tr_image image = {.width = window.width, .height = window.height};
    image.pixels = tr_try_alloc((size_t)image.width * (size_t)image.height * 4);
    if (!image.pixels) return tr_error_set(error, path, 0, 0, "out of memory");
    bool ok = tr_renderer_capture_passes(app->renderer, &app->passes, image.pixels, error) &&
              tr_image_save(&image, path, error);
    tr_free(image.pixels);
    return ok;
}

tr_vec2 tr_app_target_size(tr_app *app, tr_texture texture) {
    if (!tr_text_ends_with(tr_name_text(texture.path), TR_TARGET_EXTENSION)) return tr_v2(0, 0);
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        tr_shots shots;
        stage_shots(app, tr_app_level(app, depth)->world, &(tr_frame){.alpha = 1}, &shots);
        for (const tr_shot *shot = shots.at; shot < shots.at + shots.targets; shot++)
            if (tr_name_same(shot->camera.target.path, texture.path))
                return tr_v2((float)shot->area.width, (float)shot->area.height);
    }
    return tr_v2(0, 0);
}

// ---- Pointing ----

static const tr_shots *shown_shots(tr_app *app) {
    if (app->frames > 0) return &app->shots;
    stage_shots(app, app->level.world, &(tr_frame){.alpha = 1}, &app->shots);
    return &app->shots;
}

tr_view tr_app_view_at(tr_app *app, tr_vec2 pixel) {
    return *tr_shots_view_at(shown_shots(app), pixel);
}

tr_view tr_app_screen_view(tr_app *app) {
    return shown_shots(app)->screen;
}
