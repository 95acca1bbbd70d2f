// Steering the viewport's camera: by the scene, the selection, the mouse and the keys.
#include "viewport.h"

static const float RADIANS_PER_POINT = 0.006f, ZOOM_PER_NOTCH = 1.2f, HEIGHTS_PER_SECOND = 0.8f;

// Framing looks at no more objects than this, and at no more of their descendants.
enum { MOST_FRAMED = 1 << 14 };

static tr_view game_view(const viewport *v) {
    tr_view view = tr_camera_view(v->ed->world, &v->frame, tr_to_int(v->area.width), tr_to_int(v->area.height));
    view.x += tr_to_int(v->area.x);
    view.y += tr_to_int(v->area.y);
    return view;
}

void navigate_update_view(viewport *v) {
    const tr_view game = game_view(v);
    v->view = v->settings.game_camera ? game : view_camera_view(&v->camera, v->area);
    v->view.background = tr_rgb(game.background.r, game.background.g, game.background.b);
}

// The pivot goes on what is in the middle of the view.
static view_camera camera_like(const viewport *v, const tr_view *view) {
    const tr_rect area = tr_view_area(view);
    const tr_ray ray = tr_view_ray(view, tr_v2(area.x + area.width / 2, area.y + area.height / 2));
    tr_mesh_hit hit;
    const bool met = view->lens != TR_LENS_2D && tr_pick_mesh(v->ed->world, ray, 0, &hit);
    return view_camera_like(view, met ? tr_clamp(hit.distance, 2, 100) : 10);
}

void navigate_take_over(viewport *v) {
    if (!v->settings.game_camera) return;
    const tr_view game = game_view(v);
    v->camera = camera_like(v, &game);
    v->settings.game_camera = false;
}

// ---- Framing ----

static tr_bounds3 with_object(viewport *v, tr_bounds3 bounds, tr_obj obj, bool even_unseen) {
    tr_drawn_box box = {.matrix = tr_world_matrix(v->ed->world, obj)};
    return outline_box_of(v, obj, &box) || even_unseen ? outline_join(bounds, &box) : bounds;
}

// With no objects, around the whole scene.
static tr_bounds3 bounds_of(viewport *v, const tr_obj *objects, size_t count) {
    const tr_world *w = v->ed->world;
    tr_bounds3 bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    v->visits_left = MOST_FRAMED;
    for (size_t i = 0; i < count && i < MOST_FRAMED; i++) bounds = with_object(v, bounds, objects[i], true);
    tr_query query = tr_query_begin(w, &(tr_query_options){0});
    size_t roots = 0;
    for (tr_obj obj; count == 0 && roots < MOST_FRAMED && tr_query_next(&query, &obj);) {
        if (tr_alive(w, tr_parent(w, obj))) continue;
        bounds = with_object(v, bounds, obj, false);
        roots++;
    }
    return bounds;
}

void navigate_frame(viewport *v) {
    navigate_take_over(v);
    view_camera_frame(&v->camera, v->area, bounds_of(v, editor_selection(v->ed), editor_selection_count(v->ed)));
}

void navigate_to_scene(viewport *v) {
    const tr_view game = game_view(v);
    if (tr_alive(v->ed->world, game.camera)) {
        v->camera = camera_like(v, &game);
        return;
    }
    tr_query meshes = tr_query_begin(v->ed->world, &(tr_query_options){.type = TR_TYPE(tr_mesh_renderer)});
    v->camera = view_camera_default(tr_query_next(&meshes, &(tr_obj){0}) ? TR_LENS_PERSPECTIVE : TR_LENS_2D);
    v->view = view_camera_view(&v->camera, v->area);
    tr_bounds3 bounds = bounds_of(v, NULL, 0);
    if (v->camera.lens == TR_LENS_2D) { // of a long level, only its start
        const float height = tr_max(bounds.max.y - bounds.min.y, v->camera.height);
        bounds.max.x = tr_min(bounds.max.x, bounds.min.x + height * v->area.width / v->area.height);
    }
    view_camera_frame(&v->camera, v->area, bounds);
}

// ---- The mouse and the keys ----

static float key_axis(const char *negative, const char *positive) {
    return (float)(gui_key_down(positive) - gui_key_down(negative));
}

void navigate_follow_mouse(viewport *v) {
    const tr_vec2 pixels = gui_mouse_delta(), turn = tr_vec2_scale(pixels, RADIANS_PER_POINT / gui_scale());
    const tr_vec3 way = tr_v3(key_axis("A", "D"), key_axis("Q", "E"), key_axis("W", "S"));
    if (tr_vec2_length(pixels) == 0 && (v->gesture != VIEW_FLYING || tr_vec3_length(way) == 0)) return;
    navigate_take_over(v);
    if (v->gesture == VIEW_PANNING) view_camera_pan(&v->camera, v->area, pixels);
    if (v->gesture == VIEW_ORBITING) view_camera_orbit(&v->camera, turn);
    if (v->gesture != VIEW_FLYING) return;
    view_camera_look(&v->camera, tr_vec2_scale(turn, 0.6f));
    view_camera_fly(&v->camera,
                    tr_vec3_scale(way, HEIGHTS_PER_SECOND * tr_min(gui_dt(), 0.1f) * (gui_shift() ? 4 : 1)));
}

void navigate_follow_wheel(viewport *v) {
    if (gui_wheel().y == 0) return;
    navigate_take_over(v);
    view_camera_zoom(&v->camera, v->area, gui_mouse(), tr_pow(ZOOM_PER_NOTCH, gui_wheel().y));
}
