// The icons that stand for cameras, lights, sounds and particles in the viewport.
#include "viewport.h"

#include <troupe/light.h>
#include <troupe/particles.h>
#include <troupe/sound.h>
#include <troupe/sprite.h>

// ---- Their pictures, in a circle of radius 1 ----

static tr_vec2 point(tr_vec2 center, float radius, float x, float y) {
    return tr_v2(center.x + x * radius, center.y + y * radius);
}

static void draw_camera(tr_vec2 c, float r, tr_color color) {
    gui_draw_rect((tr_rect){c.x - 0.58f * r, c.y - 0.34f * r, 0.78f * r, 0.68f * r}, 0.12f * r, color, 0);
    gui_draw_convex((tr_vec2[]){point(c, r, 0.12f, 0), point(c, r, 0.62f, -0.34f), point(c, r, 0.62f, 0.34f)}, 3,
                    color);
}

static void draw_light(tr_vec2 c, float r, tr_color color) {
    gui_draw_circle(c, 0.28f * r, color, 0);
    for (int i = 0; i < 8; i++) {
        const tr_vec2 way = tr_vec2_from_angle(TR_PI / 4 * (float)i);
        gui_draw_line(point(c, 0.44f * r, way.x, way.y), point(c, 0.7f * r, way.x, way.y), color, 0.12f * r);
    }
}

static void draw_sound(tr_vec2 c, float r, tr_color color) {
    gui_draw_rect((tr_rect){c.x - 0.58f * r, c.y - 0.2f * r, 0.35f * r, 0.4f * r}, 0, color, 0);
    gui_draw_convex((tr_vec2[]){point(c, r, -0.5f, 0), point(c, r, 0.08f, -0.52f), point(c, r, 0.08f, 0.52f)}, 3,
                    color);
    tr_vec2 wave[7];
    for (int i = 0; i < 7; i++)
        wave[i] = tr_vec2_add(c, tr_vec2_scale(tr_vec2_from_angle((float)(i - 3) / 4), 0.5f * r));
    gui_draw_polyline(wave, 7, false, color, 0.13f * r);
}

static void draw_particles(tr_vec2 c, float r, tr_color color) {
    gui_draw_circle(point(c, r, -0.2f, 0.27f), 0.26f * r, color, 0);
    gui_draw_circle(point(c, r, 0.36f, -0.05f), 0.19f * r, color, 0);
    gui_draw_circle(point(c, r, -0.15f, -0.38f), 0.14f * r, color, 0);
}

// ---- Where they are ----

float icons_radius(void) {
    return 11 * gui_scale();
}

size_t icons_find(const viewport *v, view_icon icons[VIEW_MAX_ICONS]) {
    const tr_world *w = v->ed->world;
    const struct {
        const tr_type *type;
        void (*draw)(tr_vec2 center, float radius, tr_color color);
    } kinds[] = {{TR_TYPE(tr_camera), draw_camera},
                 {TR_TYPE(tr_light), draw_light},
                 {TR_TYPE(tr_audio_source), draw_sound},
                 {TR_TYPE(tr_particles), draw_particles}};
    size_t count = 0;
    for (size_t i = 0; v->settings.icons && i < sizeof kinds / sizeof *kinds; i++) {
        tr_query query = tr_query_begin(w, &(tr_query_options){.without = TR_TYPES(tr_sprite, tr_mesh_renderer),
                                                               .type = kinds[i].type,
                                                               .inactive = true});
        for (tr_obj obj; count < VIEW_MAX_ICONS && tr_query_next(&query, &obj);) {
            tr_vec2 pixel;
            if (tr_is_active(w, obj) && !tr_same(obj, v->view.camera) &&
                tr_view_project(&v->view, tr_frame_matrix(w, &v->frame, obj).position, &pixel) &&
                tr_rect_contains(tr_view_area(&v->view), pixel))
                icons[count++] = (view_icon){obj, pixel, kinds[i].draw};
        }
    }
    return count;
}

void icons_draw(const viewport *v) {
    view_icon icons[VIEW_MAX_ICONS];
    const size_t count = icons_find(v, icons);
    for (const view_icon *icon = icons; icon < icons + count; icon++) {
        const bool selected = editor_is_selected(v->ed, icon->obj);
        gui_draw_circle(icon->pixel, icons_radius(), tr_color_fade(gui_color(GUI_GAP), 0.5f), 0);
        icon->draw(icon->pixel, icons_radius(),
                   selected                   ? VIEW_SELECTED
                   : icon->draw == draw_light ? tr_rgb(1, 0.92f, 0.6f)
                                              : gui_color(GUI_TEXT));
    }
}
