// The lines that show what a selected camera sees, and how far a selected light or sound reaches.
#include "viewport.h"

#include <troupe/light.h>
#include <troupe/sound.h>

enum { SIDES = 48 };

static const tr_color CAMERA = {0.95f, 0.95f, 1, 0.9f}, LIGHT = {1, 0.9f, 0.5f, 0.9f}, SOUND = {0.5f, 0.8f, 1, 0.9f};

// The length, in points, of what has no end.
static const float ENDLESS = 130;

// Draws in the space of `axes`, which has no scale.
typedef struct pen {
    const viewport *v;
    tr_affine axes;
    tr_color color;
} pen;

static void line(const pen *p, tr_vec3 from, tr_vec3 to) {
    outline_line(p->v, tr_affine_point(p->axes, from), tr_affine_point(p->axes, to), p->color, 1.25f);
}

static void circle(const pen *p, tr_vec3 center, tr_vec3 x, tr_vec3 y) {
    tr_vec3 last = tr_vec3_add(center, x);
    for (int i = 1; i <= SIDES; i++) {
        const tr_vec2 turn = tr_vec2_from_angle(2 * TR_PI * (float)i / (float)SIDES);
        const tr_vec3 next = view_along(view_along(center, x, turn.x), y, turn.y);
        line(p, last, next);
        last = next;
    }
}

static void sphere(pen p, float radius) {
    const tr_vec3 center = {0}, x = {radius, 0, 0}, y = {0, radius, 0}, z = {0, 0, radius};
    p.axes = tr_affine_compose(p.axes.position, tr_quat_identity(), tr_v3(1, 1, 1));
    circle(&p, center, x, y);
    if (p.v->view.lens == TR_LENS_2D) return;
    circle(&p, center, y, z);
    circle(&p, center, z, x);
}

// About -z. The width is its whole angle.
static void cone(const pen *p, float width, float length) {
    const tr_vec2 edge = tr_vec2_scale(tr_vec2_from_angle(tr_clamp(width, 0, 2 * TR_PI) / 2), length);
    circle(p, tr_v3(0, 0, -edge.x), tr_v3(edge.y, 0, 0), tr_v3(0, edge.y, 0));
    for (int i = 0; i < 4; i++) {
        const tr_vec2 spoke = tr_vec2_scale(tr_vec2_from_angle(TR_PI / 2 * (float)i), edge.y);
        line(p, tr_v3(0, 0, 0), tr_v3(spoke.x, spoke.y, -edge.x));
    }
}

static pen pen_at(const viewport *v, tr_obj obj, tr_vec3 offset, tr_color color) {
    const tr_affine m = tr_frame_matrix(v->ed->world, &v->frame, obj);
    const tr_quat turn = tr_quat_look(tr_vec3_scale(m.z, -1), m.y);
    return (pen){v, tr_affine_compose(tr_affine_point(m, offset), turn, tr_v3(1, 1, 1)), color};
}

static float endless_at(const pen *p) {
    return ENDLESS * gui_scale() * view_pixel_size(&p->v->view, p->axes.position);
}

// ---- Cameras ----

static void draw_section(const pen *p, const tr_vec3 corners[4]) {
    for (int i = 0; i < 4; i++) line(p, corners[i], corners[(i + 1) % 4]);
}

// The corners of what a view shows at a depth, around it.
static void find_section(const tr_view *view, float depth, tr_vec3 corners[4]) {
    const tr_rect area = tr_view_area(view);
    const bool flat = view->lens == TR_LENS_2D;
    for (int i = 0; i < 4; i++) {
        const tr_ray ray =
            tr_view_ray(view, tr_v2(area.x + (i == 1 || i == 2 ? area.width : 0), area.y + (i < 2 ? 0 : area.height)));
        corners[i] = flat ? tr_v3(ray.origin.x, ray.origin.y, 0)
                          : view_along(ray.origin, ray.direction,
                                       (view->near_plane - depth) / tr_vec3_dot(ray.direction, view->eye.z));
    }
}

static void draw_camera(const viewport *v, tr_obj obj, const tr_camera *camera) {
    const tr_world *w = v->ed->world;
    const tr_config *config = tr_app_config(v->ed->app);
    const tr_view view = tr_view_of(w, &v->frame, obj, config->window.width, config->window.height);
    if (view.width == 0 || (v->settings.game_camera && tr_same(obj, v->view.camera))) return;
    pen p = {v, tr_affine_identity(), CAMERA};
    tr_vec3 near[4], middle[4], far[4];
    find_section(&view, view.near_plane, near);
    draw_section(&p, near);
    if (view.lens == TR_LENS_2D) {
        const tr_rect b = camera->bounds;
        const float right = b.x + b.width, top = b.y + b.height;
        p.color.a /= 2;
        if (b.width > 0 && b.height > 0)
            draw_section(&p, (tr_vec3[]){{b.x, b.y, 0}, {right, b.y, 0}, {right, top, 0}, {b.x, top, 0}});
        return;
    }

    // The far plane is mostly too far off to give the eye a shape, so a section near by is stressed.
    const pen at_eye = {v, view.eye, CAMERA};
    find_section(&view, tr_clamp(endless_at(&at_eye), view.near_plane, view.far_plane), middle);
    find_section(&view, view.far_plane, far);
    draw_section(&p, middle);
    for (int i = 0; i < 4; i++) line(&p, near[i], middle[i]);
    p.color.a /= 3;
    draw_section(&p, far);
    for (int i = 0; i < 4; i++) line(&p, middle[i], far[i]);
}

// ---- Lights and sounds ----

static void draw_light(const viewport *v, tr_obj obj, const tr_light *light) {
    pen p = pen_at(v, obj, light->offset, LIGHT);
    const float length = light->range > 0 && light->kind != TR_LIGHT_DIRECTIONAL ? light->range : endless_at(&p);
    if (light->kind == TR_LIGHT_POINT && light->range > 0) sphere(p, length);
    if (light->kind == TR_LIGHT_SPOT) {
        cone(&p, light->cone_outer, length);
        p.color.a /= 2;
        cone(&p, tr_min(light->cone_inner, light->cone_outer), length);
    }
    if (light->kind != TR_LIGHT_DIRECTIONAL) return;
    const float radius = length / 6;
    circle(&p, tr_v3(0, 0, 0), tr_v3(radius, 0, 0), tr_v3(0, radius, 0));
    for (int i = 0; i < 8; i++) {
        const tr_vec2 spoke = tr_vec2_scale(tr_vec2_from_angle(TR_PI / 4 * (float)i), radius);
        line(&p, tr_v3(spoke.x, spoke.y, 0), tr_v3(spoke.x, spoke.y, -length));
    }
}

static void draw_sound(const viewport *v, tr_obj obj, const tr_audio_source *source) {
    if (!source->positional) return;
    pen p = pen_at(v, obj, tr_v3(0, 0, 0), SOUND);
    sphere(p, source->min_distance);
    p.color.a /= 2;
    sphere(p, source->max_distance);
    if (!(source->cone_outer > 0)) return;
    if (v->view.lens == TR_LENS_2D) // there it points along x
        p.axes = (tr_affine){p.axes.z, p.axes.y, tr_vec3_scale(p.axes.x, -1), p.axes.position};
    cone(&p, source->cone_outer, source->max_distance);
}

void outline_reach(const viewport *v, tr_obj obj) {
    const tr_world *w = v->ed->world;
    const tr_camera *camera = tr_get(w, obj, tr_camera);
    if (camera) draw_camera(v, obj, camera);
    tr_each (w, obj, tr_light, light) draw_light(v, obj, light);
    tr_each (w, obj, tr_audio_source, source) draw_sound(v, obj, source);
}
