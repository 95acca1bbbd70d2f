// Lights, the sky and shadows, against the formulas of glTF.
#include "studio.h"

#include "support/memory.h"

static const tr_vec3 ORIGIN = {0}, FRONT = {0, 0, 1};

typedef struct surface {
    tr_vec3 color; // linear
    float metallic, roughness;
    tr_vec3 normal;
} surface;

static const surface CHALK = {{1, 1, 1}, 0, 1, {0, 0, 1}};

static tr_material material_of(stage *s, surface of) {
    const tr_color color =
        tr_rgb(tr_linear_to_srgb(of.color.x), tr_linear_to_srgb(of.color.y), tr_linear_to_srgb(of.color.z));
    return studio_material(s, .color = color, .metallic = of.metallic, .roughness = of.roughness);
}

// Appendix B of the glTF specification, as it is written there, for white light and an eye along +z.
static tr_vec3 reflected(surface of, tr_vec3 to_light, float lux) {
    const tr_vec3 l = tr_vec3_normalize(to_light), v = FRONT, h = tr_vec3_normalize(tr_vec3_add(l, v));
    const float n_l = tr_vec3_dot(of.normal, l), n_v = tr_vec3_dot(of.normal, v), n_h = tr_vec3_dot(of.normal, h);
    if (n_l <= 0) return ORIGIN;
    const float a2 = powf(of.roughness, 4), d = a2 / (TR_PI * powf(n_h * n_h * (a2 - 1) + 1, 2));
    const float vis = 0.5f / (n_v * sqrtf(a2 + (1 - a2) * n_l * n_l) + n_l * sqrtf(a2 + (1 - a2) * n_v * n_v));
    const float schlick = powf(1 - tr_vec3_dot(v, h), 5), fresnel = 0.04f + 0.96f * schlick;
    const tr_vec3 white = {1, 1, 1}, specular = tr_vec3_scale(white, d * vis);
    const tr_vec3 dielectric = tr_vec3_lerp(tr_vec3_scale(of.color, 1 / TR_PI), specular, fresnel);
    const tr_vec3 metal = tr_vec3_mul(specular, tr_vec3_lerp(of.color, white, schlick));
    return tr_vec3_scale(tr_vec3_lerp(dielectric, metal, of.metallic), lux * n_l);
}

static tr_obj sun(stage *s, tr_vec3 from, bool shadows) {
    return studio_light(s, from, tr_value(tr_light, .kind = TR_LIGHT_DIRECTIONAL, .intensity = 2, .shadows = shadows));
}

static tr_vec3 random_vector(test_random *random, float min, float max) {
    const float x = test_random_float(random, min, max), y = test_random_float(random, min, max);
    return tr_v3(x, y, test_random_float(random, min, max));
}

static void any_surface_in_any_light_follows_the_specification(void **state) {
    (void)state;
    stage *s = studio_open();
    test_random random = {7};
    const tr_obj card = studio_card(s, ORIGIN, material_of(s, CHALK)), light = sun(s, FRONT, false);
    for (int i = 0; i < 40; i++) {
        surface of = {random_vector(&random, 0, 1), .metallic = (float)(i % 3) / 2};
        of.roughness = test_random_float(&random, 0.2f, 1);
        const tr_vec3 from = tr_vec3_add(random_vector(&random, -1, 1), FRONT);
        const float lux = test_random_float(&random, 0.2f, 8), exposure = test_random_float(&random, 0.5f, 2);
        material_of(s, of);
        tr_look_at(s->w, light, tr_vec3_sub(FRONT, from), tr_v3(0, 1, 0));
        tr_mut(s->w, light, tr_light)->intensity = lux;
        tr_mut(s->w, s->camera, tr_camera)->exposure = exposure;

        // Stretched unevenly, and mirrored every other time.
        tr_transform *at = tr_mut(s->w, card, tr_transform);
        at->rotation = tr_quat_from_euler(random_vector(&random, -0.8f, 0.8f));
        at->scale = tr_vec3_mul(random_vector(&random, 0.7f, 3), tr_v3(i % 2 ? -1 : 1, 1, 1));
        of.normal = tr_quat_rotate(at->rotation, FRONT);
        stage_shoot(s);
        assert_color(studio_pixel(s, 0, 0), toned(reflected(of, from, lux * exposure)));
    }
    stage_close(s);
}

// The middle of the pixel that starts at x, and at y = 0.
static tr_vec3 middle_of(float x) {
    return tr_v3(x + 1 / 32.0f, -1 / 32.0f, 0);
}

static void points_and_spots_fade_with_distance_and_angle(void **state) {
    (void)state;
    stage *s = studio_open();
    tr_mut(s->w, studio_card(s, ORIGIN, material_of(s, CHALK)), tr_transform)->scale = tr_v3(2, 2, 1);
    const tr_obj lamp = studio_light(s, FRONT, tr_value(tr_light, .range = 2, .cone_inner = 0.6f, .cone_outer = 1.8f));
    for (int spot = 0; spot < 2; spot++) {
        tr_mut(s->w, lamp, tr_light)->kind = spot ? TR_LIGHT_SPOT : TR_LIGHT_POINT;
        stage_shoot(s);
        for (int i = -8; i < 8; i++) {
            const tr_vec3 way = tr_vec3_sub(FRONT, middle_of((float)i / 4));
            const float d = tr_vec3_length(way), faded = tr_max(1 - powf(d / 2, 4), 0) / (d * d);
            const float cone = spot ? tr_clamp(tr_inverse_lerp(cosf(0.9f), cosf(0.3f), 1 / d), 0, 1) : 1;
            assert_color(studio_pixel(s, (float)i / 4, 0), toned(reflected(CHALK, way, 3 * faded * cone * cone)));
        }
    }
    stage_close(s);
}

static void each_of_64_lights_shines(void **state) {
    (void)state;
    stage *s = studio_open();
    tr_mut(s->w, studio_card(s, ORIGIN, material_of(s, CHALK)), tr_transform)->scale = tr_v3(2, 2, 1);
    tr_vec3 places[TR_MAX_LIGHTS];
    for (int i = 0; i < TR_MAX_LIGHTS; i++) {
        const int column = i % 8, row = i / 8;
        places[i] = tr_vec3_add(middle_of((float)column / 2 - 1.75f), tr_v3(0, (float)row / 2 - 1.75f, 0.2f));
        studio_light(s, places[i], tr_value(tr_light, .intensity = 0.002f * (float)(10 + i), .range = 0.4f));
    }
    stage_shoot(s);
    for (int i = 0; i < TR_MAX_LIGHTS; i++) {
        const float lux = 0.002f * (float)(10 + i) * (1 - 1 / 16.0f) / 0.04f;
        assert_color(studio_pixel(s, places[i].x, places[i].y), toned(reflected(CHALK, FRONT, lux)));
    }
    stage_close(s);
}

static void under_an_even_sky_all_white_things_look_alike(void **state) {
    (void)state;
    stage *s = studio_open();
    const tr_color white = {1, 1, 1, 1};
    *studio_sky(s) = (tr_sky){white, white, white, .ambient = 0.5f};
    const tr_obj ball = studio_mesh(s, ORIGIN, tr_mesh_at("sphere"), material_of(s, CHALK));
    tr_mut(s->w, ball, tr_transform)->scale = tr_v3(4, 4, 4);
    for (int i = 0; i < 6; i++) {
        studio_material(s, .metallic = (float)(i % 2), .roughness = (float)(i % 3) / 2);
        stage_shoot(s);
        for (int y = -3; y <= 3; y++) assert_color(studio_pixel(s, 0.5f, (float)y / 2), toned(tr_v3(0.5f, 0.5f, 0.5f)));
    }
    stage_close(s);
}

static void the_sky_shows_behind_and_in_a_mirror_and_lights_from_above(void **state) {
    (void)state;
    stage *s = studio_open();
    *studio_sky(s) = (tr_sky){tr_rgb(0, 0, 1), tr_rgb(0, 1, 0), tr_rgb(1, 0, 0), .ambient = 0.5f, .visible = true};
    const tr_obj card = studio_card(s, ORIGIN, studio_material(s, .metallic = 1, .roughness = 0));
    tr_mut(s->w, card, tr_transform)->rotation = tr_quat_from_euler(tr_v3(-TR_PI / 4, 0, 0));
    stage_shoot(s);
    assert_color(studio_pixel(s, 0, 0), toned(tr_v3(0, 0, 0.5f)));
    assert_color(studio_pixel(s, 1.5f, 0), GREEN);

    material_of(s, CHALK);
    tr_mut(s->w, card, tr_transform)->rotation = tr_quat_from_euler(tr_v3(-TR_PI / 2, 0, 0));
    tr_mut(s->w, s->camera, tr_camera)->lens = TR_LENS_PERSPECTIVE;
    tr_mut(s->w, s->camera, tr_camera)->field_of_view = TR_PI / 2;
    *tr_mut(s->w, s->camera, tr_transform) = tr_value(tr_transform, .position = tr_v3(0, 1, 2));
    stage_shoot(s);
    const float height = tr_vec3_normalize(tr_v3(0.5f, 21.5f, -32)).y, haze = powf(1 - height, 4);
    assert_color(stage_pixel(s, 32, 10), encoded(tr_v3(0, haze, 1 - haze)));
    assert_color(stage_pixel(s, 0, 50), RED);
    assert_color(stage_pixel(s, 32, 48), toned(tr_v3(0, 0.5f / 15, 0.5f * 14 / 15)));
    stage_close(s);
}

static tr_obj blocker(stage *s, tr_vec3 position, float half, tr_material material) {
    const tr_obj card = studio_card(s, position, material);
    tr_mut(s->w, card, tr_transform)->scale = tr_v3(half, half, 1);
    return card;
}

static void a_shadow_falls_where_the_light_is_blocked(void **state) {
    (void)state;
    stage *s = studio_open();
    blocker(s, ORIGIN, 4, material_of(s, CHALK));
    const tr_vec3 from = {3, 0, 3};
    const tr_obj light = sun(s, from, true);
    const uint32_t lit = toned(reflected(CHALK, from, 2));

    // Far outside the view, and with its left half cut out.
    const tr_texture holed = stage_texture("holed.png", 2, 1, (uint32_t[]){0, WHITE});
    tr_material_options leaf = tr_value(tr_material_options, .alpha = TR_ALPHA_CUTOUT);
    leaf.color_map = tr_value(tr_material_map, .texture = holed, .pixelated = true);
    const tr_obj far = blocker(s, tr_v3(300, 1, 300), 0.5f, tr_assets_add_material(s->assets, "leaf", leaf));
    blocker(s, tr_v3(1.5f, -0.5f, 1.5f), 0.25f, tr_material_at("matte"));
    stage_shoot(s);
    assert_color(studio_pixel(s, 0.25f, 1), BLACK);
    assert_color(studio_pixel(s, -0.25f, 1), lit);
    assert_color(studio_pixel(s, 0, -0.5f), BLACK);
    assert_color(studio_pixel(s, -0.4f, -0.5f), lit);

    tr_mut(s->w, far, tr_mesh_renderer)->casts_shadow = false;
    stage_shoot(s);
    assert_color(studio_pixel(s, 0.25f, 1), lit);

    // From half way to a spot, a shadow is twice as large.
    *tr_mut(s->w, light, tr_light) = tr_value(tr_light, .kind = TR_LIGHT_SPOT, .intensity = 30, .shadows = true);
    stage_shoot(s);
    assert_color(studio_pixel(s, -0.375f, -1), BLACK);
    assert_color(studio_pixel(s, 0, -1.375f), BLACK);
    const tr_vec3 way = tr_vec3_sub(from, middle_of(0));
    assert_color(studio_pixel(s, 0, 0), toned(reflected(CHALK, way, 30 / tr_vec3_dot(way, way))));
    stage_close(s);
}

static void assert_same_picture(const stage *s, const stage *other, int shift) {
    for (int y = 0; y < 64; y++)
        for (int x = 0; x + shift < 64; x++) assert_color(stage_pixel(s, x, y), stage_pixel(other, x + shift, y));
}

static stage kept_picture(stage *s) {
    stage_shoot(s);
    const size_t size = (size_t)64 * 64 * 4;
    stage kept = {.picture = s->picture};
    kept.picture.pixels = memcpy(test_keep(size), s->picture.pixels, size);
    return kept;
}

static void a_floor_never_shadows_itself(void **state) {
    (void)state;
    stage *s = studio_open();
    tr_mut(s->w, s->camera, tr_camera)->lens = TR_LENS_PERSPECTIVE;
    tr_mut(s->w, s->camera, tr_transform)->position = tr_v3(0, -4, 1.5f);
    tr_look_at(s->w, s->camera, ORIGIN, FRONT);
    blocker(s, ORIGIN, 40, material_of(s, CHALK));
    const tr_obj light = studio_light(s, FRONT, tr_value(tr_light));
    static const tr_vec3 places[] = {{0, 0, 5}, {3, 3, 3}, {4, -4, 1}, {-5, 2, 0.4f}};
    for (size_t i = 0; i < 2 * TR_COUNT(places); i++) {
        tr_mut(s->w, light, tr_transform)->position = places[i / 2];
        tr_look_at(s->w, light, ORIGIN, tr_v3(0, 1, 0));
        *tr_mut(s->w, light, tr_light) = tr_value(tr_light, .kind = i % 2 ? TR_LIGHT_SPOT : TR_LIGHT_DIRECTIONAL,
                                                  .intensity = i % 2 ? 60 : 2, .cone_outer = 2);
        const stage plain = kept_picture(s);
        assert_true(color_distance(stage_pixel(s, 32, 32), BLACK) > 30);
        tr_mut(s->w, light, tr_light)->shadows = true;
        stage_shoot(s);
        assert_same_picture(s, &plain, 0);
    }
    stage_close(s);
}

static void shadows_keep_still_as_the_camera_moves(void **state) {
    (void)state;
    stage *s = studio_open();
    tr_mut(s->w, s->camera, tr_camera)->shadow_distance = 90; // for texels as coarse as pixels
    blocker(s, ORIGIN, 4, material_of(s, CHALK));
    tr_set_angle(s->w, blocker(s, tr_v3(5, 2, 5), 1, tr_material_at("matte")), 0.5f);
    sun(s, tr_v3(5, 2, 5), true);
    const stage before = kept_picture(s);
    assert_color(studio_pixel(s, 0, 0), BLACK);
    tr_translate(s->w, s->camera, tr_v3(3 / 16.0f, 0, -0.37f));
    stage_shoot(s);
    assert_same_picture(s, &before, 3);
    stage_close(s);
}

static void maps_bend_roughen_darken_and_light_a_surface(void **state) {
    (void)state;
    stage *s = studio_open();
    const tr_vec3 from = {1, 2, 2};
    sun(s, from, false);
    tr_material_options options = tr_value(tr_material_options, .metallic = 1, .roughness = 1, .two_sided = true);
    options.normal_map.texture = stage_texture("normal.png", 1, 1, (uint32_t[]){0xa0c0e0ff});
    options.metallic_roughness_map.texture = stage_texture("rough.png", 1, 1, (uint32_t[]){0xff993300});
    const tr_obj card = studio_card(s, ORIGIN, tr_assets_add_material(s->assets, "subject", options));
    // As it is; mirrored; from behind, where a bump is a dent; and mirrored from behind.
    static const tr_vec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {-1, 1, -1}, {1, 1, -1}};
    static const tr_vec3 normals[] = {{65, 129, 193}, {-65, 129, 193}, {65, -129, 193}, {-65, -129, 193}};
    for (size_t i = 0; i < TR_COUNT(scales); i++) {
        tr_mut(s->w, card, tr_transform)->scale = scales[i];
        stage_shoot(s);
        const surface of = {{1, 1, 1}, 0.2f, 0.6f, tr_vec3_normalize(normals[i])};
        assert_color(studio_pixel(s, 0, 0), toned(reflected(of, from, 2)));
    }

    // Occlusion dims the sky's light only. The same image is data in one map and colour in the other.
    const tr_color white = {1, 1, 1, 1};
    *studio_sky(s) = (tr_sky){white, white, white, .ambient = 0.2f};
    options = tr_value(tr_material_options, .roughness = 1, .emissive = tr_rgb(1, 0, 0), .occlusion_strength = 0.5f);
    options.occlusion_map.texture = options.emissive_map.texture =
        stage_texture("grey.png", 1, 1, (uint32_t[]){0x666666ff});
    tr_assets_add_material(s->assets, "subject", options);
    tr_mut(s->w, card, tr_transform)->scale = scales[0];
    stage_shoot(s);
    const float ambient = 0.2f * tr_lerp(1, 0.4f, 0.5f);
    const tr_vec3 rest = {ambient + tr_srgb_to_linear(0.4f), ambient, ambient};
    assert_color(studio_pixel(s, 0, 0), toned(tr_vec3_add(reflected(CHALK, from, 2), rest)));
    stage_close(s);
}

TEST_MAIN(TEST(any_surface_in_any_light_follows_the_specification), TEST(points_and_spots_fade_with_distance_and_angle),
          TEST(each_of_64_lights_shines), TEST(under_an_even_sky_all_white_things_look_alike),
          TEST(the_sky_shows_behind_and_in_a_mirror_and_lights_from_above),
          TEST(a_shadow_falls_where_the_light_is_blocked), TEST(a_floor_never_shadows_itself),
          TEST(shadows_keep_still_as_the_camera_moves), TEST(maps_bend_roughen_darken_and_light_a_surface))
