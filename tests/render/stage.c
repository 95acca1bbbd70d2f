// A world, a renderer and a picture to look at, for the tests that read pixels back.
#include "stage.h"

#include "support/memory.h"

tr_renderer_options stage_options(void) {
    return (tr_renderer_options){.validate = getenv("VK_LAYER_PATH") != NULL};
}

stage *stage_open(int width, int height) {
    test_needs_gpu();
    stage *s = test_keep(sizeof *s);
    const tr_renderer_options options = stage_options();
    tr_error error;
    s->renderer = tr_renderer_create(&options, &error);
    if (!s->renderer) fail_msg("%s", error.message);

    s->picture = (tr_image){.width = width, .height = height, .pixels = test_keep((size_t)width * (size_t)height * 4)};
    s->assets = tr_assets_create(test_scratch_path("."));
    s->w = tr_world_create(NULL);
    tr_world_set_assets(s->w, s->assets);
    s->camera = tr_spawn(s->w, "camera");
    tr_add(s->w, s->camera, tr_transform, .position = tr_v3((float)width / 2, (float)height / 2, 0));
    tr_add(s->w, s->camera, tr_camera, .height = (float)height, .pixels_per_unit = 1, .background = tr_rgb(0, 0, 0));
    return s;
}

void stage_close(stage *s) {
    tr_renderer_destroy(s->renderer);
    tr_draw_list_free(&s->list);
    tr_passes_free(&s->passes);
    tr_world_destroy(s->w);
    tr_assets_destroy(s->assets);
}

tr_texture stage_texture(const char *name, int width, int height, const uint32_t *colors) {
    size_t size = (size_t)width * (size_t)height * 4;
    tr_image image = {.width = width, .height = height, .pixels = test_keep(size)};
    for (size_t i = 0; i < size; i++) image.pixels[i] = (uint8_t)(colors[i / 4] >> (24 - i % 4 * 8));
    assert_true(tr_image_save(&image, test_scratch_path(name), NULL));
    return tr_texture_at(name);
}

tr_sprite *stage_sprite(stage *s, float x, float y, tr_texture texture) {
    tr_obj obj = tr_spawn(s->w, NULL);
    tr_add(s->w, obj, tr_transform, .position = tr_v3(x, y, 0));
    return tr_add(s->w, obj, tr_sprite, .texture = texture, .pixels_per_unit = 1, .pivot = tr_v2(0, 0));
}

void stage_build(stage *s) {
    tr_frame frame = {.alpha = 1};
    const tr_view view = tr_camera_view(s->w, &frame, s->picture.width, s->picture.height);
    tr_draw_begin(&s->list, s->w, &frame, &view);
    if (s->draw) s->draw(&frame);
    tr_draw_end(&s->list, s->w, &frame);
}

static void paint(void *context, const tr_world *w, tr_frame *frame) {
    const stage *s = context;
    if (s->draw && w == s->w) s->draw(frame);
}

void stage_film(stage *s) {
    const tr_frame frame = {.alpha = 1};
    tr_passes_begin(&s->passes, s->picture.width, s->picture.height, tr_rgb(0, 0, 0));
    tr_world *worlds[] = {s->w, s->cover};
    for (size_t i = 0; i < TR_COUNT(worlds) && worlds[i]; i++) {
        tr_shots shots;
        tr_shots_of(&shots, worlds[i], &frame, s->picture.width, s->picture.height);
        tr_passes_add(&s->passes, worlds[i], &frame, &shots, &(tr_painter){paint, s});
    }
}

void stage_shoot(stage *s) {
    (s->films ? stage_film : stage_build)(s);
    tr_error error;
    if (!(s->films ? tr_renderer_capture_passes(s->renderer, &s->passes, s->picture.pixels, &error)
                   : tr_renderer_capture(s->renderer, &s->list, s->picture.pixels, &error)))
        fail_msg("%s", error.message);
    const char *path = getenv("TROUPE_TEST_PICTURE");
    if (path) assert_true(tr_image_save(&s->picture, path, NULL));
}

uint32_t stage_pixel(const stage *s, int x, int y) {
    const uint8_t *p = s->picture.pixels + (y * s->picture.width + x) * 4;
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

int color_distance(uint32_t a, uint32_t b) {
    int most = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int distance = abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
        if (distance > most) most = distance;
    }
    return most;
}

static char letter_of(uint32_t color) {
    static const uint32_t colors[] = {BLACK, WHITE, RED, GREEN, BLUE, YELLOW};
    size_t i = 0;
    while (i < TR_COUNT(colors) && colors[i] != color) i++;
    return ".WRGBY?"[i];
}

void stage_compare(stage *s, const char *const *rows, const char *file, int line) {
    stage_shoot(s);
    const char *expected = "", *drawn = "";
    for (; *rows; rows++) expected = test_format("%s\n%s", expected, *rows);
    for (int y = 0; y < s->picture.height; y++) {
        char *row = test_keep((size_t)s->picture.width + 1);
        for (int x = 0; x < s->picture.width; x++) row[x] = letter_of(stage_pixel(s, x, y));
        drawn = test_format("%s\n%s", drawn, row);
    }
    if (strcmp(expected, drawn) != 0) fail_msg("%s:%d: expected%s\nbut drew%s", file, line, expected, drawn);
}
