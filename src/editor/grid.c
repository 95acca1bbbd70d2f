// The viewport's grid. Its lines lie a power of ten apart, and the finest fade out as the view draws back.
#include "viewport.h"

typedef struct spacing {
    float step;
    float strength; // of the finest lines, from 0 to 1
} spacing;

// For lines that are to be at least so many units apart.
static spacing spacing_over(float least) {
    const float level = tr_log10(least);
    return (spacing){tr_pow(10, ceilf(level)), ceilf(level) - level};
}

// From 0 to 1. Each tenth line is as strong as the finest will be once it has taken their place.
static float strength_of(spacing s, int64_t line) {
    return line % 100 == 0 ? 1 : line % 10 == 0 ? (1 + s.strength) / 2 : s.strength / 2;
}

// The line through the origin has the colour of the axis that it runs along.
static tr_color color_of(spacing s, int64_t line, int along, float opacity) {
    return line == 0 ? tr_color_fade(view_axis_color(along), 0.75f)
                     : tr_rgba(0.5f, 0.52f, 0.57f, opacity * strength_of(s, line));
}

// The first line at or past `at`.
static int64_t line_from(spacing s, float at) {
    return (int64_t)tr_clamp(ceilf(at / s.step), -1e15f, 1e15f);
}

// ---- In 2D ----

void grid_draw_flat(const viewport *v) {
    const tr_rect area = outline_visible_area(v);
    const spacing s = spacing_over(7 * gui_scale() / v->view.scale);
    const float low[] = {area.x, area.y}, high[] = {area.x + area.width, area.y + area.height};
    if (!isfinite(high[0] + high[1] + s.step)) return;
    for (int across = 0; across < 2; across++) {
        const int64_t first = line_from(s, low[across]), end = line_from(s, high[across]);
        for (int64_t line = first; line < end && line - first < v->view.width + v->view.height; line++) {
            const float at = (float)line * s.step;
            outline_line(v, across ? tr_v3(low[0], at, 0) : tr_v3(at, low[1], 0),
                         across ? tr_v3(high[0], at, 0) : tr_v3(at, high[1], 0), color_of(s, line, !across, 0.5f), 1);
        }
    }
}

// ---- In 3D ----

// So many lines lie to each side of the middle. Each tenth one reaches ten times as far.
enum { LINES = 30, MOST_PIECES = 1000 };

static const tr_vec3 AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct floor_pen {
    tr_frame *frame;
    const tr_view *view;
    tr_vec3 middle;
    float radius; // at which the lines have faded out
} floor_pen;

// A ribbon that faces the eye and is a point wide. It is lifted toward the eye, so that a floor does not cut into it.
static void paint_piece(const floor_pen *p, tr_vec3 from, tr_vec3 to, tr_color color) {
    const tr_vec3 middle = tr_vec3_lerp(from, to, 0.5f), toward_eye = view_toward_eye(p->view, middle);
    const float size = view_pixel_size(p->view, middle) * gui_scale();
    color.a *= 1 - tr_smoothstep(0.3f * p->radius, p->radius, tr_vec3_distance(middle, p->middle));
    if (color.a < 0.01f) return;
    from = view_along(from, view_toward_eye(p->view, from), 6 * view_pixel_size(p->view, from));
    to = view_along(to, view_toward_eye(p->view, to), 6 * view_pixel_size(p->view, to));
    const tr_vec3 way = tr_vec3_sub(to, from), side = tr_vec3_normalize(tr_vec3_cross(toward_eye, way));
    const tr_affine ribbon = {way, tr_vec3_scale(side, size), toward_eye, from};
    tr_draw_quad(p->frame,
                 &(tr_quad){.size = {1, 1}, .pivot = {0, 0.5f}, .matrix = &ribbon, .tint = color, .layer = INT32_MIN});
}

// In pieces that are short near the eye, where their width changes fast.
static void paint_line(const floor_pen *p, tr_vec3 center, tr_vec3 way, tr_color color) {
    const float aside = tr_vec3_distance(center, p->middle),
                half = sqrtf(tr_max(p->radius * p->radius - aside * aside, 0));
    for (float at = -half; at < half;) {
        const tr_vec3 from = view_along(center, way, at);
        const float near =
            p->view->lens == TR_LENS_PERSPECTIVE ? tr_vec3_distance(from, p->view->eye.position) / 3 : half;
        at += tr_clamp(near, 2 * p->radius / (float)MOST_PIECES, p->radius / 5);
        const tr_vec3 to = view_along(center, way, at);
        if (view_project_line(p->view, from, to, (tr_vec2[2]){0})) paint_piece(p, from, to, color);
    }
}

// The ground, or the wall that faces a level view with no perspective.
static int normal_axis(const tr_view *view) {
    const tr_vec3 back = view->eye.z;
    if (view->lens == TR_LENS_PERSPECTIVE || fabsf(back.y) > 0.05f) return 1;
    return fabsf(back.x) > fabsf(back.z) ? 0 : 2;
}

void grid_paint_floor(void *context, const tr_world *w, tr_frame *frame) {
    (void)w;
    const viewport *v = context;
    const tr_view *view = &v->view;
    const int normal = normal_axis(view);
    const view_camera camera = v->settings.game_camera ? view_camera_like(view, 10) : v->camera;
    const float altitude = view->lens == TR_LENS_PERSPECTIVE ? fabsf(view->eye.position.y) : 0;
    const spacing s = spacing_over(tr_max(camera.height, altitude) / 25);
    floor_pen p = {frame, view, .middle = tr_vec3_slide(camera.pivot, AXES[normal])};
    for (int stride = 1; stride <= 10; stride *= 10) {
        p.radius = (float)LINES * s.step * (float)stride;
        for (int turn = 1; turn <= 2; turn++) {
            const int across = (normal + turn) % 3, along = 3 - normal - across;
            const float middle = tr_vec3_dot(p.middle, AXES[across]);
            const int64_t first = line_from(s, middle - p.radius), end = line_from(s, middle + p.radius);
            for (int64_t line = first; line < end; line++)
                if ((line % 10 == 0) == (stride == 10))
                    paint_line(&p, view_along(p.middle, AXES[across], (float)line * s.step - middle), AXES[along],
                               color_of(s, line, along, 0.95f));
        }
    }
}
