// Blend modes, and a game's own shaders: what they are given, their faults, and their compiled form.
#include "stage.h"

#include "assets/shader_code.h"
#include "support/log.h"

#include <troupe/unstable/assets.h>

// ---- Blend modes ----

// One channel, premultiplied, of `top` on `under`. But for the last three, these are the formulas of W3C Compositing.
static float mixed(tr_blend_mode mode, float top, float top_alpha, float under, float under_alpha) {
    const float s = top * top_alpha, d = under * under_alpha, apart = s * (1 - under_alpha) + d * (1 - top_alpha);
    const float both = top_alpha * under_alpha;
    switch (mode) {
    case TR_BLEND_ALPHA: return apart + both * top;
    case TR_BLEND_MULTIPLY: return apart + both * top * under;
    case TR_BLEND_SCREEN: return apart + both * (top + under - top * under);
    case TR_BLEND_EXCLUSION: return apart + both * (top + under - 2 * top * under);
    case TR_BLEND_ADD: return tr_min(s + d, 1);
    case TR_BLEND_SUBTRACT: return tr_max(d - s, 0);
    case TR_BLEND_ERASE: return d * (1 - top_alpha);
    }
    return -1;
}

static float mixed_alpha(tr_blend_mode mode, float top, float under) {
    if (mode == TR_BLEND_SUBTRACT) return under;
    return mixed(mode == TR_BLEND_ADD || mode == TR_BLEND_ERASE ? mode : TR_BLEND_ALPHA, 1, top, 1, under);
}

static tr_color random_color(test_random *random) {
    tr_color color;
    color.r = test_random_float(random, 0, 1);
    color.g = test_random_float(random, 0, 1);
    color.b = test_random_float(random, 0, 1);
    color.a = tr_clamp(test_random_float(random, -0.2f, 1.6f), 0, 1);
    return color;
}

static void each_blend_mode_follows_its_formula_over_any_opacity(void **state) {
    (void)state;
    enum { MODES = TR_BLEND_ERASE + 1, SIDE = 16 }; // large enough for the cutting of overdraw
    stage *s = stage_open(MODES * SIDE, SIDE);
    tr_sprite *ground = stage_sprite(s, 0, 0, (tr_texture){0}), *tops[MODES];
    ground->size = tr_v2(MODES * SIDE, SIDE);
    ground->layer = -1;
    for (int mode = 0; mode < MODES; mode++) {
        tops[mode] = stage_sprite(s, (float)(mode * SIDE), 0, (tr_texture){0});
        tops[mode]->size = tr_v2(SIDE, SIDE);
        tops[mode]->blend = (tr_blend_mode)mode;
    }
    test_random random = {4};
    for (int round = 0; round < test_iterations(60); round++) {
        const tr_color top = random_color(&random), under = random_color(&random);
        *(round % 2 ? &ground->tint : &tr_mut(s->w, s->camera, tr_camera)->background) = under;
        *(round % 2 ? &tr_mut(s->w, s->camera, tr_camera)->background : &ground->tint) = (tr_color){0};
        for (int mode = 0; mode < MODES; mode++) tops[mode]->tint = top;
        stage_shoot(s);
        for (int i = 0; i < MODES; i++) {
            const tr_blend_mode mode = (tr_blend_mode)i;
            const uint8_t *pixel = s->picture.pixels + (i * SIDE + SIDE / 2) * 4;
            const float wanted[] = {mixed(mode, top.r, top.a, under.r, under.a),
                                    mixed(mode, top.g, top.a, under.g, under.a),
                                    mixed(mode, top.b, top.a, under.b, under.a), mixed_alpha(mode, top.a, under.a)};
            for (int c = 0; c < 4; c++) {
                const float drawn = (float)pixel[c] * (c < 3 ? (float)pixel[3] / 255 : 1);
                if (fabsf(drawn - 255 * wanted[c]) > 3)
                    fail_msg("round %d, mode %d, channel %d: %g, not %g", round, i, c, drawn, 255 * wanted[c]);
            }
        }
    }
    stage_close(s);
}

// ---- What a shader is given ----

static tr_shader shader_of(const char *name, const char *body) {
    test_write_text(name, test_format("vec4 shade(vec2 uv) {\n%s\n}\n", body));
    return tr_shader_at(name);
}

static tr_obj add_shaded(stage *s, tr_rect rect, tr_texture texture, tr_shader shader) {
    return tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(rect.x, rect.y, 0))
                         (tr_sprite, .texture = texture, .size = tr_v2(rect.width, rect.height), .pivot = tr_v2(0, 0))
                         (tr_effect, .shader = shader));
}

static void uv_spans_the_source_from_its_top_left_and_never_leaves_it(void **state) {
    (void)state;
    stage *s = stage_open(4, 2);
    const tr_texture atlas =
        stage_texture("atlas.png", 4, 2, (uint32_t[]){BLACK, RED, GREEN, BLACK, BLACK, BLUE, WHITE, BLACK});
    const tr_shader shader = shader_of("turn.glsl", "return image(uv.yx + vec2(values[7], 0) / size);");
    for (int i = 0; i < 2; i++) {
        const tr_obj obj = add_shaded(s, (tr_rect){2 * (float)i, 0, 2, 2}, atlas, shader);
        tr_mut(s->w, obj, tr_sprite)->source = (tr_rect){1, 0, 2, 2};
        tr_mut(s->w, obj, tr_effect)->values[7] = (float)i;
    }
    assert_picture(s, "RBGW", "GWGW");
    stage_close(s);
}

static void colours_go_in_and_out_straight_and_the_tint_comes_after(void **state) {
    (void)state;
    stage *s = stage_open(16, 16); // what is clear in the picture need not be in the result
    const tr_texture faint = stage_texture("faint.png", 2, 1, (uint32_t[]){0xff000040, 0});
    const tr_obj obj = add_shaded(s, (tr_rect){-24, 0, 64, 16}, faint,
                                  shader_of("solid.glsl", "return vec4(image(uv).rgb + color.rgb, color.a);"));
    tr_mut(s->w, obj, tr_effect)->color = tr_rgba(0, 1, 1, 0.5f);
    tr_mut(s->w, obj, tr_sprite)->tint = tr_rgb(1, 0.5f, 0);
    stage_shoot(s);
    assert_true(color_distance(stage_pixel(s, 0, 0), 0x804000ff) <= 1);
    assert_true(color_distance(stage_pixel(s, 15, 0), 0x004000ff) <= 1);
    stage_close(s);
}

static void the_second_texture_repeats_and_may_be_a_target(void **state) {
    (void)state;
    stage *s = stage_open(4, 1);
    s->films = true;
    const tr_obj obj = add_shaded(s, (tr_rect){0, 0, 4, 1}, (tr_texture){0},
                                  shader_of("tile.glsl", "return second(pixel / second_size);"));
    assert_picture(s, "WWWW");
    tr_mut(s->w, obj, tr_effect)->texture = stage_texture("pair.png", 2, 1, (uint32_t[]){RED, GREEN});
    assert_picture(s, "RGRG");
    const tr_texture target = tr_mut(s->w, obj, tr_effect)->texture = tr_texture_at("own.target");
    tr_spawn_with(s->w, NULL, (tr_camera, .target = target, .background = tr_rgb(0, 0, 1))); // which sees this sprite
    assert_picture(s, "BBBB");
    stage_close(s);
}

static void time_is_the_worlds(void **state) {
    (void)state;
    stage *s = stage_open(1, 1);
    s->films = true;
    add_shaded(s, (tr_rect){0, 0, 1, 1}, (tr_texture){0}, shader_of("time.glsl", "return vec4(time, 0, 0, 1);"));
    assert_picture(s, ".");
    for (int i = 0; i < 12; i++) tr_tick(s->w);
    stage_shoot(s);
    assert_int_equal(stage_pixel(s, 0, 0), 0x330000ff);
    stage_close(s);
}

static void sprites_with_equal_effects_share_a_draw_call_and_others_keep_their_own(void **state) {
    (void)state;
    stage *s = stage_open(6, 1);
    const tr_shader shader = shader_of("flat.glsl", "return color;");
    tr_obj objs[6];
    for (int i = 0; i < 6; i++) {
        objs[i] = add_shaded(s, (tr_rect){(float)i, 0, 1, 1}, (tr_texture){0}, shader);
        tr_mut(s->w, objs[i], tr_effect)->color = tr_rgb(1, 0, 0);
    }
    assert_picture(s, "RRRRRR");
    assert_int_equal(tr_renderer_stats(s->renderer).draw_calls, 1);
    tr_mut(s->w, objs[1], tr_effect)->color = tr_rgb(0, 1, 0);
    tr_mut(s->w, objs[3], tr_effect)->shader = (tr_shader){0};
    assert_picture(s, "RGRWRR");
    stage_close(s);
}

static void draw_hud(tr_frame *frame) {
    tr_draw_quad(frame, &(tr_quad){.position = {tr_screen_size(frame).x - 1, 1}, .screen = true});
}

static void a_cameras_effect_takes_its_whole_view_and_screen_space_if_that_is_its_own(void **state) {
    (void)state;
    stage *s = stage_open(4, 2);
    s->films = true;
    s->draw = draw_hud;
    stage_sprite(s, 1, 1, (tr_texture){0})->tint = tr_rgb(0, 0, 1);
    tr_camera *camera = tr_mut(s->w, s->camera, tr_camera);
    camera->viewport = (tr_rect){0.5f, 0, 0.5f, 1};
    camera->effect.shader = shader_of("invert.glsl", "return vec4(1 - image(pixel / view_size).rgb, 1);");
    assert_picture(s, "..YW", "..WW");
    camera->own_screen = true;
    assert_picture(s, "..YW", "..W.");

    tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(101, 1, 0))(tr_camera, .height = 2, .background = tr_rgb(1, 0, 0)));
    stage_sprite(s, 99, 0, camera->target = tr_texture_at("inverted.target"));
    s->draw = NULL;
    assert_picture(s, "YWRR", "WWRR");
    stage_close(s);
}

// ---- Faults ----

static void a_broken_shader_is_logged_once_with_its_line_and_shows_stripes(void **state) {
    (void)state;
    stage *s = stage_open(8, 1);
    add_shaded(s, (tr_rect){0, 0, 8, 1}, (tr_texture){0}, shader_of("typo.glsl", "// caf\xc3\xa9\nreturn glow;"));
    test_log_capture();
    for (int frame = 0; frame < 3; frame++) stage_shoot(s);
    test_log_release();
    assert_int_equal(test_log_count(""), 1);
    assert_contains(test_log_text(), "typo.glsl:3:");
    assert_contains(test_log_text(), "'glow' : undeclared identifier");
    assert_int_equal(stage_pixel(s, 0, 0), 0xff00ffff);
    assert_int_equal(stage_pixel(s, 7, 0), WHITE);
    stage_close(s);
}

static void checking_names_the_fault_and_takes_files_as_editors_save_them(void **state) {
    (void)state;
    static const struct {
        const char *text, *fault;
        int line;
    } cases[] = {
        {"\xef\xbb\xbf#version 450\r\nvec4 shade(vec2 uv) {\r\n    return color;\r\n} // no line end", NULL, 0},
        {"float t = time * size.x;\nvec4 shade(vec2 uv) { vec4 color = image(uv); return color * t; }", NULL, 0},
        {"", "must define vec4 shade(vec2 uv)", 0},
        {"#version 330\r\n\r\nvec4 shade(vec2 uv) { return 100%; }", "syntax error", 3},
        {"\nvoid main() {}", "define vec4 shade(vec2 uv), and no main", 2},
        {"layout(set = 2, binding = 2) uniform sampler2D third;\nvec4 shade(vec2 uv) { return texture(third, uv); }",
         "that the engine does not give", 0},
        {"vec4 shade(vec2 uv) { double d = time; return vec4(d); }", "not every GPU", 0},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_error error = {0};
        const char *path = test_write_text("case.glsl", cases[i].text);
        if (tr_shader_check(path, &error) != !cases[i].fault) fail_msg("case %zu: \"%s\"", i, error.message);
        if (!cases[i].fault) continue;
        assert_contains(error.message, cases[i].fault);
        assert_string_equal(error.file, path);
        assert_int_equal(error.line, cases[i].line);
    }
}

static void a_reloaded_shader_draws_at_once_and_a_bad_edit_keeps_the_last_good_one(void **state) {
    (void)state;
    stage *s = stage_open(1, 1);
    add_shaded(s, (tr_rect){0, 0, 1, 1}, (tr_texture){0}, shader_of("live.glsl", "return"));
    test_log_capture();
    stage_shoot(s);
    assert_int_equal(stage_pixel(s, 0, 0), 0xff00ffff);
    static const struct {
        const char *body, *row;
    } edits[] = {{"return vec4(1, 0, 0, 1);", "R"}, {"\nreturn oops;", "R"}, {"return vec4(0, 1.0, 0, 1);", "G"}};
    for (size_t i = 0; i < TR_COUNT(edits); i++) {
        shader_of("live.glsl", edits[i].body);
        tr_assets_reload_changed(s->assets);
        assert_picture(s, edits[i].row);
    }
    test_log_release();
    assert_int_equal(test_log_count("'oops' : undeclared identifier"), 1);
    stage_close(s);
}

static void troupe_check_compiles_shaders_and_knows_that_a_target_is_no_file(void **state) {
    (void)state;
    const char *scene = test_write_text(
        "shaded.json", "{\"objects\": [{\"components\": ["
                       "{\"type\": \"Effect\", \"shader\": \"used.glsl\", \"texture\": \"map.target\"}]}]}");
    const char *path = test_scratch_path("used.glsl");
    assert_contains(test_run_troupe("check", scene).err, "the file \"used.glsl\" is missing");
    shader_of("used.glsl", "return glow;");
    const test_process both = test_run_troupe("check", scene, path);
    assert_int_equal(both.status, 1);
    assert_contains(both.err, "used.glsl:2:");
    assert_string_equal(both.out, "2 files, 1 error, 0 warnings\n");

    shader_of("used.glsl", "return color;");
    assert_true(tr_shader_compile(path, NULL));
    assert_int_equal(remove(path), 0);
    assert_string_equal(test_run_troupe("check", scene).out, "1 file, 0 errors, 0 warnings\n");
}

// ---- SPIR-V ----

static void assert_draws(const char *name, const char *row) {
    stage *s = stage_open(1, 1);
    add_shaded(s, (tr_rect){0, 0, 1, 1}, (tr_texture){0}, tr_shader_at(name));
    assert_picture(s, row);
    stage_close(s);
}

static void a_compiled_twin_needs_no_compiler_and_counts_only_while_it_is_current(void **state) {
    (void)state;
    test_needs_gpu();
    const char *path = test_scratch_path("ship.glsl");
    shader_of("ship.glsl", "return vec4(1, 0, 0, 1);");
    assert_int_equal(test_run_troupe("shader", path).status, 0);
    setenv("TROUPE_SHADERC", test_scratch_path("absent.so"), 1);
    assert_draws("ship.glsl", "R");

    shader_of("ship.glsl", "return vec4(0, 1, 0, 1);");
    tr_error error;
    assert_false(tr_shader_check(path, &error));
    assert_contains(error.message, "found no shader compiler");
    unsetenv("TROUPE_SHADERC");
    assert_draws("ship.glsl", "G");
    assert_draws("ship.glsl.spv", "R");

    shader_of("ship.glsl", "oops");
    const test_process refused = test_run_troupe("shader", path);
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "ship.glsl:");
    assert_int_equal(remove(path), 0);
    assert_draws("ship.glsl", "R");
}

static void spirv_of_the_first_version_still_draws(void **state) {
    (void)state;
    stage *s = stage_open(2, 1);
    const tr_shader shader = tr_shader_at(test_source_path("tests/render/data/version-1.glsl.spv"));
    const tr_obj obj =
        add_shaded(s, (tr_rect){0, 0, 2, 1}, stage_texture("two.png", 2, 1, (uint32_t[]){RED, BLACK}), shader);
    *tr_mut(s->w, obj, tr_effect) = (tr_effect){.shader = shader, .values[3] = 1, .color = {0, 1, 0, 1}};
    assert_picture(s, "YG");
    stage_close(s);
}

static void spirv_that_is_cut_short_is_refused_and_none_is_misread(void **state) {
    (void)state;
    size_t size;
    const uint32_t *whole = test_read_bytes(test_source_path("tests/render/data/version-1.glsl.spv"), &size);
    uint64_t hash;
    test_random random = {6};
    for (int round = 0; round < test_iterations(3000); round++) {
        const bool cut = (size_t)round < size / 4;
        tr_shader_code code = {.count = cut ? (size_t)round : size / 4};
        code.words = memcpy(malloc(code.count * 4 + 1), whole, code.count * 4); // so that ASan sees a read past the end
        for (int i = 0; !cut && i < 3; i++) {
            const uint32_t at = test_random_below(&random, (uint32_t)code.count);
            code.words[at] ^= 1U << test_random_below(&random, 32);
        }
        const bool taken = tr_spirv_check("file", &code, &hash, NULL);
        free(code.words);
        if (cut && taken) fail_msg("the first %d words passed", round);
    }
    tr_error error;
    assert_false(tr_shader_check(test_write_text("text.spv", "vec4 shade(vec2 uv) { return color; }   "), &error));
    assert_contains(error.message, "not SPIR-V");
}

TEST_MAIN(TEST(each_blend_mode_follows_its_formula_over_any_opacity),
          TEST(uv_spans_the_source_from_its_top_left_and_never_leaves_it),
          TEST(colours_go_in_and_out_straight_and_the_tint_comes_after),
          TEST(the_second_texture_repeats_and_may_be_a_target), TEST(time_is_the_worlds),
          TEST(sprites_with_equal_effects_share_a_draw_call_and_others_keep_their_own),
          TEST(a_cameras_effect_takes_its_whole_view_and_screen_space_if_that_is_its_own),
          TEST(a_broken_shader_is_logged_once_with_its_line_and_shows_stripes),
          TEST(checking_names_the_fault_and_takes_files_as_editors_save_them),
          TEST(a_reloaded_shader_draws_at_once_and_a_bad_edit_keeps_the_last_good_one),
          TEST(troupe_check_compiles_shaders_and_knows_that_a_target_is_no_file),
          TEST(a_compiled_twin_needs_no_compiler_and_counts_only_while_it_is_current),
          TEST(spirv_of_the_first_version_still_draws), TEST(spirv_that_is_cut_short_is_refused_and_none_is_misread))
