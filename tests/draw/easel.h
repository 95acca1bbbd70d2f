// A world and a draw list to look into, with no device.
#ifndef TROUPE_TESTS_DRAW_EASEL_H
#define TROUPE_TESTS_DRAW_EASEL_H

#include "draw/list.h"
#include "support/test.h"

/// The view has a pixel to a unit, and the world's origin in its middle.
enum { EASEL_SIDE = 200 };

typedef struct easel {
    tr_world *w;
    tr_assets *assets;
    tr_view view;
    tr_frame frame;
    tr_draw_list list;
} easel;

static inline void easel_open(easel *e) {
    *e = (easel){
        .w = tr_world_create(&(tr_world_options){.history = 100}),
        .assets = tr_assets_create(test_scratch_path(".")),
        .view = {.width = EASEL_SIDE, .height = EASEL_SIDE, .right = {1, 0}, .scale = 1, .screen_scale = 1},
        .frame = {.alpha = 1},
    };
    tr_world_set_assets(e->w, e->assets);
}

static inline void easel_close(easel *e) {
    tr_draw_list_free(&e->list);
    tr_world_destroy(e->w);
    tr_assets_destroy(e->assets);
}

static inline void easel_begin(easel *e) {
    tr_draw_begin(&e->list, e->w, &e->frame, &e->view);
}

/// These two give the number of quads.
static inline size_t easel_end(easel *e) {
    tr_draw_end(&e->list, e->w, &e->frame);
    return e->list.order.count;
}
static inline size_t easel_draw(easel *e) {
    easel_begin(e);
    return easel_end(e);
}

/// Where a corner of the quad at a place in the order lies in the world.
static inline tr_vec2 easel_corner(const easel *e, size_t place, int corner) {
    const tr_vec2 pixel = tr_list_quad_at(&e->list, place)->corners[corner];
    return tr_v2(pixel.x - (float)EASEL_SIDE / 2, (float)EASEL_SIDE / 2 - pixel.y);
}

/// A blank picture of this size.
static inline tr_texture easel_texture(int width, int height) {
    const char *name = test_format("%dx%d.png", width, height);
    const tr_image image = {.width = width, .height = height, .pixels = calloc((size_t)width * (size_t)height, 4)};
    assert_true(tr_image_save(&image, test_scratch_path(name), NULL));
    free(image.pixels);
    return tr_texture_at(name);
}

static inline tr_vec2 random_vec2(test_random *random, float min, float max) {
    const float x = test_random_float(random, min, max);
    return tr_v2(x, test_random_float(random, min, max));
}

static inline bool random_flag(test_random *random) {
    return test_random_below(random, 2);
}

#define assert_near(a, b, tolerance) \
    do { \
        const double near_a = (a), near_b = (b); \
        if (!(fabs(near_a - near_b) <= (tolerance))) fail_msg("%s is %g, and not %g", #a, near_a, near_b); \
    } while (0)

#endif
