// The pixels that text covers. The quads are painted here, so no device is needed.
#include "draw/list.h"
#include "support/test.h"
#include "text/fonts.h"
#include "text/typesetter.h"

#include <troupe/language.h>

enum { WIDTH = 12, HEIGHT = 8 };

static tr_assets *assets;
static tr_world *w;
static tr_draw_list list;
static tr_frame frame;
static tr_font blocks;

static int set_up(void **state) {
    blocks = write_font("blocks.ttf", 4);
    assets = tr_assets_create(test_scratch_path("."));
    w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    return 0;
}

static int tear_down(void **state) {
    tr_draw_list_free(&list);
    list = (tr_draw_list){0};
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    return 0;
}

// A virtual pixel is `scale` real ones, and a unit 16 virtual ones. The world's origin is the bottom left.
static void begin(float scale) {
    frame = (tr_frame){.alpha = 1};
    const tr_view view = {.width = WIDTH,
                          .height = HEIGHT,
                          .center = tr_vec2_scale(tr_v2(WIDTH, HEIGHT), 0.5f / (16 * scale)),
                          .right = {1, 0},
                          .scale = 16 * scale,
                          .screen_scale = scale};
    tr_draw_begin(&list, w, &frame, &view);
}

static void draw(float x, float y, const char *text, tr_text_style style) {
    style.font = blocks;
    style.size = 8;
    style.screen = true;
    tr_draw_text(&frame, tr_v2(x, y), text, &style);
}

// W is white, o any other colour, and ? a pixel that is partly covered.
static void paint(char rows[HEIGHT][WIDTH + 1], const tr_list_quad *quad, const tr_image *image) {
    const tr_vec2 from = quad->corners[0], size = tr_vec2_sub(quad->corners[3], from);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const float u = ((float)x + 0.5f - from.x) / size.x, v = ((float)y + 0.5f - from.y) / size.y;
        if (u < 0 || u >= 1 || v < 0 || v >= 1) continue;
        const int column = (int)(quad->source.x + u * quad->source.width);
        const int opacity =
            image->pixels[((int)(quad->source.y + v * quad->source.height) * image->width + column) * 4 + 3];
        if (opacity > 0) rows[y][x] = opacity < 255 ? '?' : quad->color.b == 1 ? 'W' : 'o';
    }
}

static const char *picture(void) {
    tr_draw_end(&list, w, &frame);
    char rows[HEIGHT][WIDTH + 1];
    memset(rows, '.', sizeof rows);
    for (const tr_list_run *run = list.runs.at; run < list.runs.at + list.runs.count; run++)
        for (uint32_t i = 0; i < run->count; i++) paint(rows, tr_list_quad_at(&list, run->first + i), run->image);
    for (int y = 0; y < HEIGHT; y++) rows[y][WIDTH] = '\n';
    return test_format("%.*s", (int)sizeof rows, (const char *)rows);
}

#define assert_picture(a, b, c, d, e, f, g, h) \
    assert_string_equal(picture(), a "\n" b "\n" c "\n" d "\n" e "\n" f "\n" g "\n" h "\n")

static void a_pixel_font_is_crisp_wherever_it_is_put(void **state) {
    for (int pixelated = 0; pixelated < 2; pixelated++) {
        begin(1);
        draw(0.7f, 0.3f, "L中", (tr_text_style){.pixelated = pixelated});
        // clang-format off
        assert_picture("............",
                       ".W..........",
                       ".W..........",
                       ".W...WWW....",
                       ".W...WWW....",
                       ".WWW.WWW....",
                       "............",
                       "............");
        // clang-format on
    }
}

static void a_pixel_of_the_font_is_a_virtual_one(void **state) {
    begin(2);
    draw(5, 3, "L", (tr_text_style){.pixelated = true, .align = TR_TEXT_RIGHT, .valign = TR_TEXT_BASELINE});
    // clang-format off
    assert_picture("..WW........",
                   "..WW........",
                   "..WW........",
                   "..WW........",
                   "..WWWWWW....",
                   "..WWWWWW....",
                   "............",
                   "............");
    // clang-format on
}

static void an_outline_and_a_shadow_lie_under_the_letters(void **state) {
    begin(1);
    draw(1, 0, "L", (tr_text_style){.pixelated = true, .outline = 1});
    draw(7, 0, "L", (tr_text_style){.pixelated = true, .shadow = {1, 1}});
    // clang-format off
    assert_picture("ooo.........",
                   "oWo....W....",
                   "oWo....Wo...",
                   "oWo....Wo...",
                   "oWooo..Wo...",
                   "oWWWo..WWW..",
                   "ooooo...ooo.",
                   "............");
    // clang-format on
}

static void a_text_component_is_upright_translated_and_no_language_changes_the_hash(void **state) {
    test_write_text("languages/en.json", "{\"troupe\": 1, \"strings\": {\"sign\": \"x\"}}");
    test_write_text("languages/zh.json", "{\"troupe\": 1, \"strings\": {\"sign\": \"中L\"}}");
    const tr_obj sign = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(6 / 16.0f, 4 / 16.0f, 0)));
    tr_string_set(w, &tr_add(w, sign, tr_text_renderer, .font = blocks, .size = 0.5f, .pixelated = true)->text, "sign");
    tr_sync(w);
    const uint64_t hash = tr_hash(w);
    tr_assets_set_language(assets, "zh");
    begin(1);
    const tr_vec2 size = tr_measure_text(&frame, "sign", &(tr_text_style){.font = blocks, .size = 0.5f});
    assert_true(size.x == 0.5f && size.y == 0.5f);
    // clang-format off
    assert_picture("............",
                   "......W.....",
                   "......W.....",
                   "..WWW.W.....",
                   "..WWW.W.....",
                   "..WWW.WWW...",
                   "............",
                   "............");
    // clang-format on
    assert_true(tr_hash(w) == hash);
}

static void what_cannot_be_seen_makes_no_quads(void **state) {
    frame = (tr_frame){.alpha = 1};
    tr_draw_text(&frame, tr_v2(0, 0), "x", NULL);
    assert_true(tr_measure_text(&frame, "x", NULL).y == 0);
    begin(1);
    draw(0, 0, NULL, (tr_text_style){0});
    draw(0, 0, " \n", (tr_text_style){0});
    draw(0, 500, "x", (tr_text_style){0});
    draw(0, 0, "x", (tr_text_style){.color = {1, 1, 1, 0}});
    assert_int_equal(list.quads.count, 0);
    tr_draw_text(&frame, tr_v2(0, 0.6f), "x", NULL);
    assert_int_equal(list.quads.count, 1);
}

static void a_zoom_borrows_a_few_sizes_until_it_rests(void **state) {
    for (int i = 0; i < 120; i++) {
        begin(1 + (float)(i < 100 ? i : 100) / 100);
        draw(0, 0, "L", (tr_text_style){0});
    }
    assert_true(list.typesetter->atlas.rasterised <= 8);
    assert_true(list.quads.at[0].corners[3].y - list.quads.at[0].corners[0].y == list.quads.at[0].source.height);
}

static float wild(test_random *random) {
    static const float values[] = {0, 0, 1, 3, 9, 40, -2, 1e-30f, 1e30f, INFINITY, -INFINITY, NAN};
    return values[test_random_below(random, TR_COUNT(values))];
}

static void any_style_gives_finite_quads(void **state) {
    test_random random = {3};
    size_t quads = 0;
    for (int i = 0; i < test_iterations(300); i++) {
        tr_text_style style = {
            .screen = i % 2, .pixelated = i % 3 == 0, .bold = i % 5 == 0, .align = (tr_text_align)(i % 4)};
        tr_vec2 at = {0, 0.4f};
        float *const fields[] = {
            &style.size, &style.width, &style.line_spacing, &style.outline, &style.shadow.x, &style.shadow.y,
            &at.x,       &at.y};
        for (int n = 0; n < 2; n++) {
            float *field = fields[test_random_below(&random, TR_COUNT(fields))];
            *field = wild(&random);
        }
        begin(1);
        tr_draw_text(&frame, at, "i .\nl", &style);
        for (size_t q = 0; q < list.quads.count; q++, quads++)
            for (int c = 0; c < 4; c++)
                assert_true(isfinite(list.quads.at[q].corners[c].x + list.quads.at[q].corners[c].y));
    }
    assert_true(quads > 100);
}

#define CASE(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(CASE(a_pixel_font_is_crisp_wherever_it_is_put), CASE(a_pixel_of_the_font_is_a_virtual_one),
          CASE(an_outline_and_a_shadow_lie_under_the_letters),
          CASE(a_text_component_is_upright_translated_and_no_language_changes_the_hash),
          CASE(what_cannot_be_seen_makes_no_quads), CASE(a_zoom_borrows_a_few_sizes_until_it_rests),
          CASE(any_style_gives_finite_quads))
