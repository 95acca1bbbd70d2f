// Worlds with assets, for the targets that link the whole engine. Each program includes it once.
#ifndef TROUPE_TESTS_FUZZ_STUDIO_H
#define TROUPE_TESTS_FUZZ_STUDIO_H

#include "fuzz.h"

#include "draw/list.h"
#include "scene/importer.h"

#include <troupe/troupe.h>

/// The caches of the running input.
static struct {
    tr_assets *assets;
    tr_prefabs *prefabs;
} studio;

static inline void studio_open(void) {
    studio.assets = tr_assets_create(NULL);
    studio.prefabs = tr_prefabs_create(NULL);
    tr_prefabs_set_library(studio.prefabs, studio.assets);
}

static inline void studio_close(void) {
    tr_prefabs_set_library(studio.prefabs, NULL);
    tr_assets_destroy(studio.assets);
    tr_prefabs_release(studio.prefabs);
}

static inline tr_world *studio_world(void) {
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, studio.assets);
    tr_world_set_prefabs(w, studio.prefabs);
    return w;
}

/// Ticks, and draws into a list, which must leave the world as it is.
static inline void studio_play(tr_world *w, int ticks) {
    while (ticks-- > 0) tr_tick(w);
    const uint64_t hash = tr_hash(w);
    tr_frame frame = {.dt = 0.01f, .alpha = 0.5f};
    tr_frame_update(w, &frame);
    const tr_view view = tr_camera_view(w, &frame, 160, 90);
    tr_draw_list list = {0};
    tr_draw_begin(&list, w, &frame, &view);
    tr_draw_end(&list, w, &frame);
    tr_draw_list_free(&list);
    assert_int_equal(tr_hash(w), hash);
}

/// Puts a blank picture.
static inline void studio_put_picture(const char *name) {
    static uint8_t pixels[16 * 16 * 4];
    assert_true(tr_image_save(&(tr_image){.width = 16, .height = 16, .pixels = pixels}, name, NULL));
}

#endif
