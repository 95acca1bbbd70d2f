// Meshes on the GPU: instances, sides, textures, opacity, skins, and what shares a picture with them.
#include "studio.h"
#include "support/gltf.h"

#include "assets/cache.h"
#include "render/meshes.h"

#define CLEAR 0x00000000U

static const tr_vec3 ORIGIN = {0};

static tr_obj tinted(stage *s, tr_vec3 position, tr_color color) {
    const tr_obj card = studio_card(s, position, tr_material_at("unlit"));
    tr_mut(s->w, card, tr_mesh_renderer)->color = color;
    return card;
}

static void instances_take_one_call_and_keep_their_colours_and_depths(void **state) {
    (void)state;
    stage *s = studio_open();
    tinted(s, tr_v3(0, 0, -1), tr_rgb(1, 1, 1));
    for (int i = 0; i < 256; i++) {
        const int column = i % 16, row = i / 16;
        const tr_vec3 place = {((float)column - 7.5f) / 4, (7.5f - (float)row) / 4, i % 2 ? 0 : -2};
        tr_mut(s->w, tinted(s, place, tr_rgb((float)i / 255, 0, 1)), tr_transform)->scale = tr_v3(0.125f, 0.125f, 1);
    }
    for (uint32_t frame = 0; frame < 2; frame++) {
        stage_shoot(s);
        assert_int_equal(tr_renderer_stats(s->renderer).draw_calls, 2); // the other shows the scene
        assert_int_equal(tr_renderer_stats(s->renderer).uploads, 1 - frame);
    }
    for (int i = 0; i < 256; i++) {
        const int x = i % 16 * 4 + 2, y = i / 16 * 4 + 2;
        const bool hidden = i % 2 == 0 && abs(x - 32) < 16 && abs(y - 32) < 16;
        assert_color(stage_pixel(s, x, y), hidden ? WHITE : (uint32_t)i << 24 | BLUE);
    }
    stage_close(s);
}

static void a_back_shows_only_if_it_is_two_sided_and_edges_are_smooth(void **state) {
    (void)state;
    stage *s = studio_open();
    const tr_obj card = studio_card(s, tr_v3(1 / 32.0f, 0, 0), tr_material_at("unlit"));
    for (int i = 0; i < 8; i++) {
        const bool mirrored = i & 1, turned = i & 2, two_sided = i & 4;
        tr_mut(s->w, card, tr_mesh_renderer)->material = studio_material(s, .unlit = true, .two_sided = two_sided);
        tr_mut(s->w, card, tr_transform)->scale = tr_v3(mirrored ? -1 : 1, 1, turned ? -1 : 1);
        stage_shoot(s);
        assert_color(studio_pixel(s, 0, 0), turned && !two_sided ? BLACK : WHITE);
    }
    assert_color(stage_pixel(s, 48, 32), 0x808080ff);

    tr_mut(s->w, s->camera, tr_camera)->background = tr_rgba(0, 0, 0, 0);
    stage_shoot(s);
    assert_color(stage_pixel(s, 48, 32), 0xffffff80);
    assert_color(stage_pixel(s, 49, 32), CLEAR);
    stage_close(s);
}

// Shoots the card, and checks its top left, top right, bottom left and bottom right.
#define assert_quarters(s, map, a, b, c, d) \
    do { \
        studio_material(s, .unlit = true, .color_map = (map)); \
        stage_shoot(s); \
        const uint32_t quarters_[] = {a, b, c, d}; \
        for (int i_ = 0; i_ < 4; i_++) \
            assert_color(studio_pixel(s, i_ % 2 ? 0.5f : -0.5f, i_ / 2 ? -0.5f : 0.5f), quarters_[i_]); \
    } while (0)

static void a_texture_lies_as_its_transform_and_sampler_say(void **state) {
    (void)state;
    stage *s = studio_open();
    studio_card(s, ORIGIN, studio_material(s, .unlit = true));
    const uint32_t tan = 0xc08040ff;
    const tr_texture texture = stage_texture("four.png", 2, 2, (uint32_t[]){RED, GREEN, BLUE, tan & ~255U});
    tr_material_map map = tr_value(tr_material_map, .texture = texture, .pixelated = true);
    assert_quarters(s, map, RED, GREEN, BLUE, tan);
    map.offset = tr_v2(1, 0.5f);
    assert_quarters(s, map, BLUE, tan, RED, GREEN);
    map.edge_u = TR_EDGE_MIRROR;
    map.edge_v = TR_EDGE_CLAMP;
    assert_quarters(s, map, tan, BLUE, tan, BLUE);
    map = tr_value(tr_material_map, .texture = texture, .pixelated = true, .rotation = TR_PI / 2);
    assert_quarters(s, map, BLUE, RED, tan, GREEN);

    // From afar, a chequer is the mean of its light.
    uint32_t chequer[16 * 16];
    for (size_t i = 0; i < TR_COUNT(chequer); i++) chequer[i] = (i + i / 16) % 2 ? WHITE : BLACK;
    map = tr_value(tr_material_map, .texture = stage_texture("chequer.png", 16, 16, chequer), .scale = tr_v2(6, 6));
    const uint32_t grey = encoded(tr_v3(0.5f, 0.5f, 0.5f));
    assert_quarters(s, map, grey, grey, grey, grey);
    stage_close(s);
}

static void a_texture_that_is_not_square_keeps_its_colour_from_afar(void **state) {
    stage *s = studio_open();
    studio_card(s, ORIGIN, studio_material(s, .unlit = true));
    uint32_t stripes[32 * 2];
    const uint32_t grey = encoded(tr_v3(0.5f, 0.5f, 0.5f));
    for (size_t i = 0; i < TR_COUNT(stripes); i++) stripes[i] = i % 2 ? WHITE : BLACK;
    const tr_texture shapes[] = {stage_texture("wide.png", 32, 2, stripes), stage_texture("tall.png", 2, 32, stripes),
                                 stage_texture("row.png", 64, 1, stripes)};
    for (size_t i = 0; i < TR_COUNT(shapes); i++)
        assert_quarters(s, tr_value(tr_material_map, .texture = shapes[i], .scale = tr_v2(64, 64)), grey, grey, grey,
                        grey);
    stage_close(s);
}

static void opacity_cuts_holes_or_blends_from_back_to_front(void **state) {
    (void)state;
    stage *s = studio_open();
    tinted(s, tr_v3(0, 0, -3), tr_rgb(0, 0, 1));
    tr_material_options options = tr_value(tr_material_options, .unlit = true, .alpha = TR_ALPHA_CUTOUT);
    options.color_map.texture = stage_texture("faint.png", 2, 1, (uint32_t[]){0xff000066, 0xff000099});
    options.color_map.pixelated = true;
    studio_card(s, ORIGIN, tr_assets_add_material(s->assets, "subject", options));
    stage_shoot(s);
    assert_color(studio_pixel(s, -0.5f, 0), BLUE);
    assert_color(studio_pixel(s, 0.5f, 0), RED);

    options.alpha = TR_ALPHA_BLEND;
    tr_assets_add_material(s->assets, "subject", options);
    tinted(s, tr_v3(1, 0, -1), tr_rgba(0, 1, 0, 0.5f));
    stage_shoot(s);
    assert_color(studio_pixel(s, -0.5f, 0), 0x660099ff);
    assert_color(studio_pixel(s, 0.5f, 0), 0x993333ff);

    // The near, red face of this one comes first.
    const tr_color red = {1, 0, 0, 0.5f}, green = {0, 1, 0, 0.5f};
    const tr_mesh_options shell = {
        .vertex_count = 6,
        .positions = (tr_vec3[]){{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}, {1, -1, 0}, {-1, -1, 0}, {0, 1, 0}},
        .colors = (tr_color[]){red, red, red, green, green, green},
    };
    const tr_material glass = studio_material(s, .unlit = true, .alpha = TR_ALPHA_BLEND, .two_sided = true);
    studio_mesh(s, tr_v3(0, 2, 0), tr_assets_add_mesh(s->assets, "shell", &shell, NULL), glass);
    stage_shoot(s);
    assert_color(studio_pixel(s, 0, 1.5f), 0x804000ff);
    stage_close(s);
}

static void a_map_reads_the_set_of_coordinates_that_it_names(void **state) {
    stage *s = studio_open();
    stage_texture("two.png", 2, 1, (uint32_t[]){RED, GREEN});
    test_gltf_begin();
    test_gltf_floats(2, 0.25f, 0, 0.25f, 0, 0.25f, 0);
    test_gltf_floats(2, 0.75f, 0, 0.75f, 0, 0.75f, 0);
#define READING(set) \
    "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': " #set \
    "}}, 'extensions': {'KHR_materials_unlit': {}}}"
    test_gltf_write(
        "sets.gltf",
        "'nodes': [{'mesh': 0}, {'mesh': 1, 'translation': [-1, 0, 0]}], "
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}, 'material': "
        "0}]}, "
        "{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}, 'material': 1}]}], "
        "'materials': [" READING(0) ", " READING(1) "], 'extensionsUsed': ['KHR_materials_unlit'], "
                                                    "'textures': [{'source': 0}], 'images': [{'uri': 'two.png'}]");
    studio_mesh(s, ORIGIN, tr_mesh_at("sets.gltf"), (tr_material){0});
    stage_shoot(s);
    assert_color(studio_pixel(s, 0.25f, 0.25f), RED);
    assert_color(studio_pixel(s, -0.75f, 0.25f), GREEN);
    stage_close(s);
}

// The sprites are one run and the panes one draw, so both have to be cut.
static void sprites_lie_between_panes_of_glass(void **state) {
    stage *s = studio_open();
    const tr_material glass =
        studio_material(s, .unlit = true, .alpha = TR_ALPHA_BLEND, .color = tr_rgba(1, 0, 0, 0.5f));
    for (int i = 0; i < 3; i++) {
        const tr_vec3 at = {0.6f * (float)(i - 1), 0, 2 * (float)i - 1};
        tr_spawn_with(s->w, NULL, (tr_transform, .position = at) (tr_sprite, .size = tr_v2(0.5f, 1), .tint = tr_rgb(0, 0, 1)));
        if (i < 2) studio_card(s, tr_v3(0, 0, 2 * (float)i), glass);
    }
    stage_shoot(s);
    assert_color(studio_pixel(s, -0.6f, 0), 0xbf0040ff);
    assert_color(studio_pixel(s, 0, 0), 0x800080ff);
    assert_color(studio_pixel(s, 0.6f, 0), BLUE);
    assert_color(studio_pixel(s, 0, 0.8f), 0xbf0000ff);
    stage_close(s);
}

static void write_in_the_scene(tr_frame *frame) {
    const tr_affine wall = tr_affine_compose(tr_v3(0, 0, -1), tr_quat_identity(), tr_v3(1, 1, 1));
    tr_draw_text(frame, tr_v2(0, 0), "HHHH", &(tr_text_style){.size = 1.2f, .align = TR_TEXT_CENTER, .matrix = &wall});
}

static int white_between(const stage *s, int left, int right) {
    int count = 0;
    for (int x = left; x < right; x++)
        for (int y = 0; y < 64; y++) count += color_distance(stage_pixel(s, x, y), WHITE) < 40;
    return count;
}

static void text_in_the_scene_is_hidden_by_what_is_before_it_only(void **state) {
    stage *s = studio_open();
    s->draw = write_in_the_scene;
    const tr_material red = studio_material(s, .unlit = true, .color = tr_rgb(1, 0, 0));
    tr_mut(s->w, studio_card(s, tr_v3(-1, 0, 0), red), tr_transform)->scale.y = 2;
    tr_mut(s->w, studio_card(s, tr_v3(1, 0, -2), red), tr_transform)->scale.y = 2;
    stage_shoot(s);
    assert_int_equal(white_between(s, 0, 32), 0);
    assert_true(white_between(s, 32, 64) > 20);
    stage_close(s);
}

static void points_and_lines_show_their_own_colours(void **state) {
    (void)state;
    stage *s = studio_open();
    const tr_color yellow = {1, 1, 0, 1};
    tr_mesh_options options = {
        .vertex_count = 2,
        .positions = (tr_vec3[]){{-31 / 32.0f, 1 / 32.0f, 0}, {33 / 32.0f, 1 / 32.0f, 0}},
        .colors = (tr_color[]){yellow, yellow},
        .topology = TR_LINES,
    };
    studio_mesh(s, ORIGIN, tr_assets_add_mesh(s->assets, "line", &options, NULL), tr_material_at("matte"));
    options.topology = TR_POINTS;
    studio_mesh(s, tr_v3(0, 1, 0), tr_assets_add_mesh(s->assets, "points", &options, NULL), tr_material_at("matte"));
    stage_shoot(s);
    assert_color(stage_pixel(s, 32, 31), YELLOW);
    assert_color(stage_pixel(s, 32, 29), BLACK);
    assert_color(stage_pixel(s, 16, 15), YELLOW);
    assert_color(stage_pixel(s, 32, 15), BLACK);
    stage_close(s);
}

static void a_vertex_is_morphed_and_then_skinned(void **state) {
    (void)state;
    stage *s = studio_open();
    tinted(s, ORIGIN, tr_rgb(1, 1, 1));
    stage_build(s);
    tr_mesh_list *list = &s->list.meshes;
    tr_mesh_draw *draw = &list->draws.at[list->opaque.first];

    // The second target moves the card right by 1. Then three quarters of the joints' weight halves it and lifts it.
    tr_vertex_joints skin[4];
    tr_vertex_morph targets[8] = {0};
    for (size_t i = 0; i < 4; i++) {
        skin[i] = (tr_vertex_joints){{0, 2, 1, 2}, {0, 0.25f, 0.25f, 0.5f}};
        targets[i].position.y = 100;
        targets[4 + i].position.x = 2;
    }
    tr_mesh_data mesh = *draw->mesh;
    mesh.serial = tr_serial_take();
    mesh.skin = skin, mesh.joint_count = 3;
    mesh.targets = targets, mesh.target_count = 2;
    draw->mesh = &mesh;
    draw->first_joint = 1;
    draw->first_weight = 3;
    tr_array_resize(&list->joints, 4);
    list->joints.at[2] = (tr_joint_rows){{{0.5f, 0, 0, 0}, {0, 0.5f, 0, -2}, {0, 0, 1, 0}}};
    list->joints.at[3] = (tr_joint_rows){{{0.5f, 0, 0, 0}, {0, 0.5f, 0, 2}, {0, 0, 1, 0}}};
    tr_array_resize(&list->weights, 5);
    list->weights.at[4] = 0.5f;

    assert_true(tr_renderer_capture(s->renderer, &s->list, s->picture.pixels, NULL));
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++)
            assert_color(stage_pixel(s, x, y), x >= 32 && x < 48 && y >= 8 && y < 24 ? WHITE : BLACK);
    tr_serial_retire(mesh.serial);
    stage_close(s);
}

static void draw_hud(tr_frame *frame) {
    const tr_vec2 size = tr_screen_size(frame);
    tr_draw_rect(frame, (tr_rect){0, 0, size.x, size.y * 0.375f},
                 &(tr_pen){.color = {0.2f, 0.4f, 0.6f, 1}, .screen = true});
}

static void meshes_hide_sprites_but_not_the_hud_and_neither_is_tone_mapped(void **state) {
    (void)state;
    stage *s = studio_open();
    s->draw = draw_hud;
    tr_mut(s->w, s->camera, tr_camera)->exposure = 0.1f;
    tinted(s, ORIGIN, tr_rgb(1, 0, 0));
    const tr_texture texture = stage_texture("pale.png", 1, 1, (uint32_t[]){0xfff0c0ff});
    tr_spawn_with(s->w, NULL,
                  (tr_transform, .position = tr_v3(-1, 0, -1)) (tr_sprite, .texture = texture, .size = tr_v2(1, 4)));
    tr_spawn_with(s->w, NULL,
                  (tr_transform, .position = tr_v3(1, 0, 1))
                  (tr_sprite, .tint = tr_rgb(0, 1, 0), .size = tr_v2(1, 4), .blend = TR_BLEND_ADD));
    stage_shoot(s);
    assert_int_equal(studio_pixel(s, -1.25f, 0), 0xfff0c0ff);
    assert_int_equal(studio_pixel(s, -0.75f, 0), RED);
    assert_int_equal(studio_pixel(s, 0.75f, 0), YELLOW);
    assert_int_equal(studio_pixel(s, 1.25f, 0), GREEN);
    assert_int_equal(studio_pixel(s, 0.75f, 0.75f), 0x336699ff);
    stage_close(s);
}

static void cameras_share_the_picture_and_a_material_shows_a_render_target(void **state) {
    (void)state;
    stage *s = studio_open();
    s->films = true;
    tr_camera camera = *tr_get(s->w, s->camera, tr_camera);
    tr_mut(s->w, s->camera, tr_camera)->viewport = (tr_rect){0, 0, 0.5f, 1};
    camera.viewport = (tr_rect){0.5f, 0, 0.5f, 1};
    camera.background = tr_rgb(0, 0, 1);
    *tr_add(s->w, tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(100, 1, 10))), tr_camera) = camera;
    tinted(s, tr_v3(100, 0, 0), tr_rgb(0.8f, 0.4f, 0.2f));

    const tr_texture target = tr_texture_at("monitor.target");
    tr_spawn_with(s->w, NULL,
                  (tr_transform, .position = tr_v3(100, 1, 10))
                  (tr_camera, .lens = TR_LENS_ORTHOGRAPHIC, .height = 2, .target = target, .background = tr_rgb(0, 1, 0)));
    const tr_material_map map = tr_value(tr_material_map, .texture = target);
    studio_card(s, ORIGIN, studio_material(s, .unlit = true, .color_map = map));
    stage_shoot(s);
    assert_color(stage_pixel(s, 48, 16), BLUE);
    assert_color(stage_pixel(s, 48, 48), 0xcc6633ff);
    assert_color(stage_pixel(s, 16, 8), BLACK);
    assert_color(stage_pixel(s, 16, 24), GREEN);
    assert_color(stage_pixel(s, 16, 40), 0xcc6633ff);
    stage_close(s);
}

static void the_copy_of_a_mesh_goes_with_the_mesh(void **state) {
    (void)state;
    test_needs_gpu();
    tr_device device;
    const tr_renderer_options options = stage_options();
    assert_true(tr_device_open(&device, &options, NULL));
    tr_meshes meshes = {.gpu = device.gpu};
    tr_mesh_data boxes[3];
    tr_gpu_mesh copy;
    uint32_t uploads = 0;
    for (size_t i = 0; i < TR_COUNT(boxes); i++) {
        boxes[i] = *tr_assets_mesh(NULL, tr_mesh_at("box"), NULL);
        boxes[i].serial = tr_serial_take();
        assert_true(tr_meshes_use(&meshes, &boxes[i], &copy, &uploads, NULL));
    }
    for (size_t gone = 0; gone < TR_COUNT(boxes); gone++) {
        tr_serial_retire(boxes[gone].serial);
        tr_meshes_begin_frame(&meshes);
        assert_int_equal(meshes.all.count, TR_COUNT(boxes) - gone - 1);
        for (size_t i = gone + 1; i < TR_COUNT(boxes); i++) {
            assert_true(tr_meshes_use(&meshes, &boxes[i], &copy, &uploads, NULL));
            assert_int_equal(copy.serial, boxes[i].serial);
        }
    }
    assert_int_equal(uploads, 3);
    tr_meshes_free(&meshes);
    tr_device_close(&device);
}

TEST_MAIN(TEST(instances_take_one_call_and_keep_their_colours_and_depths),
          TEST(a_back_shows_only_if_it_is_two_sided_and_edges_are_smooth),
          TEST(a_texture_lies_as_its_transform_and_sampler_say),
          TEST(a_texture_that_is_not_square_keeps_its_colour_from_afar),
          TEST(opacity_cuts_holes_or_blends_from_back_to_front), TEST(a_map_reads_the_set_of_coordinates_that_it_names),
          TEST(sprites_lie_between_panes_of_glass), TEST(text_in_the_scene_is_hidden_by_what_is_before_it_only),
          TEST(points_and_lines_show_their_own_colours), TEST(a_vertex_is_morphed_and_then_skinned),
          TEST(meshes_hide_sprites_but_not_the_hud_and_neither_is_tone_mapped),
          TEST(cameras_share_the_picture_and_a_material_shows_a_render_target),
          TEST(the_copy_of_a_mesh_goes_with_the_mesh))
