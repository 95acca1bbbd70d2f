// Batching, the texture cache, windows, and finding a device.
#include "stage.h"

#include "assets/cache.h"
#include "render/textures.h"

#include <troupe/memory.h>

static tr_texture dot(const char *name, uint32_t color) {
    return stage_texture(name, 1, 1, &color);
}

static void assert_stats(stage *s, uint32_t quads, uint32_t draw_calls, uint32_t uploads) {
    stage_shoot(s);
    tr_render_stats stats = tr_renderer_stats(s->renderer);
    assert_int_equal(stats.quads, quads);
    assert_int_equal(stats.draw_calls, draw_calls);
    assert_int_equal(stats.uploads, uploads);
}

static void a_run_of_one_texture_is_one_draw_call_and_one_upload(void **state) {
    (void)state;
    stage *s = stage_open(100, 50);
    assert_stats(s, 0, 0, 0);
    const tr_texture textures[] = {dot("red.png", RED), dot("green.png", GREEN)};
    for (int y = 0; y < 60; y++) { // ten rows are out of view
        for (int x = 0; x < 100; x++) stage_sprite(s, (float)x, (float)y, textures[x % 2]);
    }
    assert_stats(s, 5000, 2, 2);
    for (int i = 0; i < 5000; i++) assert_int_equal(stage_pixel(s, i % 100, i / 100), i % 2 ? GREEN : RED);

    stage_sprite(s, 0, 0, dot("blue.png", BLUE))->layer = 1;
    stage_sprite(s, 1, 0, tr_texture_at("blue.png"))->layer = 2;
    stage_sprite(s, 2, 0, textures[0])->layer = 3;
    assert_stats(s, 5003, 4, 1);
    stage_close(s);
}

static void *count_and_reallocate(void *context, void *block, size_t size) {
    ++*(int *)context;
    return realloc(block, size);
}

static void release(void *context, void *block) {
    (void)context;
    free(block);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    stage *s = stage_open(64, 64);
    const tr_texture texture = dot("red.png", RED);
    for (int i = 0; i < 500; i++) stage_sprite(s, (float)(i % 64), 9, texture)->order = (float)(i * 7 % 11);
    s->films = true;
    tr_spawn_with(s->w, NULL, (tr_camera, .target = tr_texture_at("map.target"), .pixelated = true));
    int allocations = 0;
    tr_set_allocator(&(tr_allocator){count_and_reallocate, release, &allocations});
    stage_shoot(s);
    int in_first_frame = allocations;
    for (int frame = 0; frame < 5; frame++) stage_shoot(s);
    tr_set_allocator(NULL);
    assert_true(in_first_frame > 0);
    assert_int_equal(allocations, in_first_frame);
    stage_close(s);
}

static void a_texture_that_is_long_unused_is_dropped(void **state) {
    (void)state;
    test_needs_gpu();
    tr_device device;
    const tr_renderer_options options = stage_options();
    assert_true(tr_device_open(&device, &options, NULL));
    tr_textures textures = {.gpu = device.gpu};
    uint8_t pixel[4] = {0};
    const tr_image once = {.width = 1, .height = 1, .pixels = pixel, .serial = tr_serial_take()};
    const tr_image always = {.width = 1, .height = 1, .pixels = pixel, .serial = tr_serial_take()};

    uint32_t uploads = 0;
    assert_non_null(tr_textures_use(&textures, &once, TR_TEXTURE_FLAT, &uploads, NULL));
    for (int i = 0; i <= 2 * TR_TEXTURE_IDLE_FRAMES; i++) {
        assert_non_null(tr_textures_use(&textures, &always, TR_TEXTURE_FLAT, &uploads, NULL));
        tr_textures_end_frame(&textures);
    }
    assert_int_equal(textures.all.count, 1);
    assert_non_null(tr_textures_use(&textures, &once, TR_TEXTURE_FLAT, &uploads, NULL));
    assert_int_equal(uploads, 3);
    tr_textures_free(&textures);
    tr_device_close(&device);
}

static void a_picture_past_the_limit_is_refused(void **state) {
    (void)state;
    stage *s = stage_open(1, 1);
    tr_error error;
    const tr_draw_list list = {.view = {.width = TR_CAPTURE_MAX_SIDE + 1, .height = 1}};
    assert_false(tr_renderer_capture(s->renderer, &list, s->picture.pixels, &error));
    assert_contains(error.message, "from 1 to 16384");
    stage_close(s);
}

static void a_window_is_drawn_to_through_resizing_and_skipped_while_hidden(void **state) {
    (void)state;
    for (int vsync = 0; vsync < 2; vsync++) {
        stage *s = stage_open(2, 1); // starts the offscreen driver, whose windows have real swapchains
        stage_sprite(s, 1, 0, dot("red.png", RED));
        tr_mut(s->w, s->camera, tr_camera)->pixelated = vsync; // by way of a surface
        stage_film(s);
        tr_renderer_options options = stage_options();
        options.window = SDL_CreateWindow("test", 64, 48, SDL_WINDOW_RESIZABLE);
        options.vsync = vsync;
        tr_error error;
        tr_renderer *renderer = tr_renderer_create(&options, &error);
        if (!renderer) fail_msg("%s", error.message);

        for (int frame = 0; frame < 12; frame++) {
            if (frame % 4 == 3) SDL_SetWindowSize(options.window, 30 + frame * 10, 90 - frame);
            SDL_PumpEvents();
            assert_int_equal(tr_renderer_present(renderer, &s->passes, &error), TR_PRESENT_SHOWN);
        }
        SDL_HideWindow(options.window);
        assert_int_equal(tr_renderer_present(renderer, &s->passes, &error), TR_PRESENT_SKIPPED);
        assert_true(tr_renderer_capture_passes(renderer, &s->passes, s->picture.pixels, &error));
        assert_int_equal(stage_pixel(s, 1, 0), RED);
        SDL_ShowWindow(options.window);
        assert_int_equal(tr_renderer_present(renderer, &s->passes, &error), TR_PRESENT_SHOWN);

        tr_renderer_destroy(renderer);
        SDL_DestroyWindow(options.window);
        stage_close(s);
    }
}

static void with_no_driver_the_error_says_what_to_do(void **state) {
    (void)state;
    test_needs_gpu();
    const char *before = getenv("VK_DRIVER_FILES") ? test_format("%s", getenv("VK_DRIVER_FILES")) : NULL;
    setenv("VK_DRIVER_FILES", test_scratch_path("absent.json"), 1);
    tr_error error;
    tr_renderer *renderer = tr_renderer_create(&(tr_renderer_options){0}, &error);
    assert_int_equal(before ? setenv("VK_DRIVER_FILES", before, 1) : unsetenv("VK_DRIVER_FILES"), 0);
    assert_null(renderer);
    assert_contains(error.message, "no Vulkan device");
    assert_contains(error.message, "unset VK_DRIVER_FILES");
    assert_false(SDL_WasInit(SDL_INIT_VIDEO));
}

TEST_MAIN(TEST(a_run_of_one_texture_is_one_draw_call_and_one_upload), TEST(a_steady_frame_allocates_nothing),
          TEST(a_texture_that_is_long_unused_is_dropped), TEST(a_picture_past_the_limit_is_refused),
          TEST(a_window_is_drawn_to_through_resizing_and_skipped_while_hidden),
          TEST(with_no_driver_the_error_says_what_to_do))
