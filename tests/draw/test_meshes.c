// The mesh list: what is drawn, how it is grouped and lit, and how flat drawing joins it. No device is needed.
#include "draw/easel.h"
#include "draw/posed.h"
#include "support/gltf.h"
#include "support/log.h"

#include <troupe/mesh_renderer.h>
#include <troupe/scene.h>
#include <troupe/sprite.h>
#include <troupe/unstable/authoring.h>

static easel e;
static tr_obj camera;
static const tr_mesh_list *const list = &e.list.meshes;

// The camera is at the origin, and sees a right angle.
static int open_stage(void **state) {
    easel_open(&e);
    camera = tr_spawn_with(e.w, "camera", (tr_camera, .lens = TR_LENS_PERSPECTIVE, .field_of_view = TR_PI / 2));
    test_log_capture();
    return 0;
}

static int close_stage(void **state) {
    test_log_release();
    easel_close(&e);
    return 0;
}

static void draw(void) {
    tr_frame_update(e.w, &e.frame);
    e.view = tr_camera_view(e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    easel_draw(&e);
}

static tr_obj put(const char *mesh, const char *material, tr_vec3 at) {
    return tr_spawn_with(e.w, mesh, (tr_transform, .position = at)
                         (tr_mesh_renderer, .mesh = tr_mesh_at(mesh), .material = tr_material_at(material)));
}

static const tr_mesh_instance *picked(const tr_mesh_draw *draw, uint32_t i) {
    return &list->instances.at[list->picks.at[draw->first + i]];
}

static uint32_t count_in(tr_draw_range range) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < range.count; i++) count += list->draws.at[range.first + i].count;
    return count;
}

static bool is_enabled(tr_obj obj) {
    return tr_enabled(e.w, obj, tr_get(e.w, obj, tr_mesh_renderer));
}

static tr_vec3 random_vec3(test_random *random, float min, float max) {
    const tr_vec2 xy = random_vec2(random, min, max);
    return tr_v3(xy.x, xy.y, test_random_float(random, min, max));
}

// ---- Meshes ----

static void a_renderer_brings_a_transform_and_refuses_bad_assets(void **state) {
    const tr_obj obj = tr_spawn(e.w, "crate");
    tr_add(e.w, obj, tr_mesh_renderer);
    assert_true(tr_has(e.w, obj, tr_transform));
    assert_false(is_enabled(obj));
    assert_contains(test_log_text(), "it has no mesh");
    assert_false(is_enabled(put("missing.glb", NULL, tr_v3(0, 0, -5))));
    assert_false(is_enabled(put("box", "missing.material", tr_v3(0, 0, -5))));
    assert_contains(test_log_text(), "its material cannot be loaded");
    draw();
    assert_int_equal(list->draws.count, 0);

    tr_mut(e.w, obj, tr_mesh_renderer)->mesh = tr_mesh_at("box");
    assert_null(tr_enable(e.w, obj, tr_get(e.w, obj, tr_mesh_renderer), true));
}

static void what_shares_a_mesh_and_a_material_is_one_draw_but_for_mirror_images(void **state) {
    for (int i = 0; i < 300; i++) {
        const tr_obj obj = put(i % 2 ? "box" : "sphere", i % 3 ? "metal" : NULL, tr_v3(0, 0, -5 - (float)i));
        tr_mut(e.w, obj, tr_mesh_renderer)->color.r = (float)i / 300;
        if (i == 7) tr_mut(e.w, obj, tr_transform)->scale = tr_v3(1, -1, 1);
        if (i == 11) tr_mut(e.w, obj, tr_transform)->scale = tr_v3(-1, -1, 1);
    }
    draw();
    assert_int_equal(list->opaque.count, 5);
    assert_int_equal(count_in(list->opaque), 300);
    int mirrored = 0;
    for (const tr_mesh_draw *d = list->draws.at; d < list->draws.at + 5; d++) {
        mirrored += d->mirrored;
        if (d->mirrored) assert_true(d->count == 1 && picked(d, 0)->rows[2].w == -12);
    }
    assert_int_equal(mirrored, 1);
}

static void an_added_world_shares_the_scene_and_its_lights_and_is_drawn_once(void **state) {
    tr_world *other = tr_world_create(NULL);
    tr_world_set_assets(other, e.assets);
    put("box", NULL, tr_v3(0, 0, -5));
    tr_spawn_with(e.w, "sun", (tr_light, .kind = TR_LIGHT_DIRECTIONAL, .shadows = true));
    tr_spawn_with(other, "camera", (tr_camera, .exposure = 9) (tr_sky, .ambient = 2));
    tr_spawn_with(other, "lamp", (tr_transform, .position = tr_v3(0, 0, -3)) (tr_light));
    tr_spawn_with(other, "sign", (tr_transform, .position = tr_v3(0, 0, -4)) (tr_sprite));
    const tr_obj box =
        tr_spawn_with(other, "box", (tr_transform, .position = tr_v3(0, 0, -9))
                                     (tr_mesh_renderer, .mesh = tr_mesh_at("box")));
    tr_frame_update(other, &e.frame);
    tr_tick(other);
    tr_translate(other, box, tr_v3(4, 0, 0));
    const uint64_t hash = tr_hash(other);

    e.frame.alpha = 0.25f;
    e.view = tr_camera_view(e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    easel_begin(&e);
    tr_world *added[] = {other, other, e.w, NULL};
    for (size_t i = 0; i < TR_COUNT(added); i++) tr_draw_world(&e.frame, added[i]);
    assert_int_equal(easel_end(&e), 1);
    assert_int_equal(list->opaque.count, 1);
    assert_int_equal(count_in(list->opaque), 2);
    assert_near(picked(list->draws.at, 1)->rows[0].w, 1, 1e-6);
    assert_int_equal(count_in(list->shadows[1].casters), 2);
    assert_true(list->light_count == 2 && list->sky.ambient == 2 && list->exposure == 1);
    assert_int_equal(tr_hash(other), hash);

    tr_world_destroy(other);
    draw();
    assert_true(count_in(list->opaque) == 1 && list->light_count == 1 && e.list.order.count == 0);
}

static void glass_and_faded_meshes_are_drawn_from_far_to_near_and_cast_no_shadow(void **state) {
    test_random random = {3};
    tr_spawn_with(e.w, "sun", (tr_light, .kind = TR_LIGHT_DIRECTIONAL, .shadows = true));
    for (int i = 0; i < 60; i++) {
        const tr_obj obj = put("box", i % 3 ? "glass" : "matte", tr_v3(0, 0, -test_random_float(&random, 2, 40)));
        if (i % 3 == 0) tr_mut(e.w, obj, tr_mesh_renderer)->color.a = 0.5f;
    }
    draw();
    assert_int_equal(list->draws.count, list->blended.count);
    assert_int_equal(count_in(list->blended), 60);
    assert_true(list->blended.count < 60);
    float z = -INFINITY;
    for (const tr_mesh_draw *d = list->draws.at; d < list->draws.at + list->draws.count; d++) {
        for (uint32_t i = 0; i < d->count; z = picked(d, i++)->rows[2].w)
            assert_true(d->blended && picked(d, i)->rows[2].w >= z);
    }
}

static void meshes_glide_between_ticks_and_keep_to_their_layers(void **state) {
    const tr_obj parent = put("box", NULL, tr_v3(0, 0, -9)), child = put("sphere", NULL, tr_v3(0, 1, 0));
    tr_set_parent(e.w, child, parent);
    tr_mut(e.w, parent, tr_mesh_renderer)->layer = 3;
    tr_mut(e.w, camera, tr_camera)->hidden_layers = TR_LAYER(3);
    draw();
    tr_tick(e.w);
    tr_translate(e.w, parent, tr_v3(4, 0, 0));
    e.frame.alpha = 0.25f;
    draw();
    assert_int_equal(count_in(list->opaque), 1);
    assert_near(picked(list->draws.at, 0)->rows[0].w, 1, 1e-6);
    assert_near(picked(list->draws.at, 0)->rows[1].w, 1, 1e-6);
}

static void a_zero_scale_or_a_nan_is_named_once_and_spares_the_rest(void **state) {
    tr_mut(e.w, put("box", NULL, tr_v3(0, 0, -5)), tr_transform)->scale.y = 0;
    put("sphere", NULL, tr_v3(NAN, 0, -5));
    put("capsule", NULL, tr_v3(0, 0, -5));
    tr_spawn_with(e.w, "lamp", (tr_transform, .position = tr_v3(0, INFINITY, 0)) (tr_light));
    draw();
    draw();
    assert_int_equal(count_in(list->opaque), 1);
    assert_int_equal(list->light_count, 0);
    assert_int_equal(test_log_count("of \"box\" is not drawn: its scale, or a parent's, is zero"), 1);
    assert_int_equal(test_log_count("of \"sphere\" is not drawn: its transform"), 1);
    assert_int_equal(test_log_count("the light of \"lamp\" does not shine"), 1);

    tr_mut(e.w, camera, tr_transform)->rotation.x = NAN;
    *tr_mut(e.w, camera, tr_camera) =
        tr_value(tr_camera, .lens = TR_LENS_PERSPECTIVE, .near_plane = NAN, .field_of_view = -1);
    draw();
    assert_int_equal(count_in(list->opaque), 1);
    assert_int_equal(test_log_count("the camera \"camera\" looks nowhere"), 1);
}

static void a_2d_camera_shows_meshes_too_and_pays_nothing_without_them(void **state) {
    tr_mut(e.w, camera, tr_camera)->lens = TR_LENS_2D;
    draw();
    assert_true(!list->shown && !list->work);
    put("box", NULL, tr_v3(11.25f / 2, 0, 30));
    put("box", NULL, tr_v3(30, 0, 0));
    draw();
    assert_int_equal(count_in(list->opaque), 1);
    assert_near(tr_mat4_point(list->to_clip, tr_v3(11.25f / 2, 0, 30)).x, 0.5, 1e-6);
}

// ---- Culling ----

enum { BOXES = 150 };

// A bit for each side of clip space that the point is beyond, by more than `slack`. The near side is the highest.
static int sides_beyond(tr_mat4 to_clip, tr_vec3 point, float slack) {
    const tr_vec4 p = tr_mat4_apply(to_clip, tr_v4(point.x, point.y, point.z, 1));
    const float w = p.w + slack;
    return (p.x > w) | (-p.x > w) << 1 | (p.y > w) << 2 | (-p.y > w) << 3 | (-p.z > slack) << 4 | (p.z > w) << 5;
}

// Each box's number is its red. It must be there unless all its corners are beyond one side, and must not be if those
// of the box around it are.
static int check_culling(const tr_obj *boxes, tr_mat4 to_clip, tr_draw_range range, int sides) {
    int times[BOXES] = {0};
    for (const tr_mesh_draw *d = list->draws.at + range.first; d < list->draws.at + range.first + range.count; d++)
        for (uint32_t i = 0; i < d->count; i++) times[(int)picked(d, i)->color.r]++;
    for (int n = 0; n < BOXES; n++) {
        const tr_affine m = tr_world_matrix(e.w, boxes[n]);
        const tr_extent around =
            tr_extent_of(tr_bounds_under(m, (tr_bounds3){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}}));
        int own = sides, outer = sides;
        for (int i = 0; i < 8; i++) {
            const tr_vec3 side = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
            own &= sides_beyond(to_clip, tr_affine_point(m, tr_vec3_scale(side, 0.5f)), -1e-3f);
            outer &= sides_beyond(to_clip, tr_vec3_add(around.middle, tr_vec3_mul(around.half, side)), 1e-3f);
        }
        assert_int_in_range(times[n], own ? 0 : 1, outer ? 0 : 1);
    }
    return (int)count_in(range);
}

static void scatter(test_random *random, tr_obj obj, float reach) {
    tr_transform *at = tr_mut(e.w, obj, tr_transform);
    at->position = random_vec3(random, -reach, reach);
    at->rotation = tr_quat_from_euler(random_vec3(random, -3, 3));
}

static void culling_keeps_all_that_a_camera_or_a_shadow_could_show(void **state) {
    test_random random = {7};
    tr_obj boxes[BOXES];
    for (int n = 0; n < BOXES; n++)
        tr_mut(e.w, boxes[n] = put("box", NULL, tr_v3(0, 0, 0)), tr_mesh_renderer)->color.r = (float)n;
    const tr_obj sun = tr_spawn_with(e.w, "sun", (tr_light, .kind = TR_LIGHT_DIRECTIONAL, .shadows = true));
    const tr_obj spot = tr_spawn_with(e.w, "spot", (tr_light, .kind = TR_LIGHT_SPOT, .range = 40, .shadows = true));
    int seen = 0, casters = 0;
    const int rounds = test_iterations(25);
    for (int round = 0; round < rounds; round++) {
        for (int n = 0; n < BOXES; n++) {
            scatter(&random, boxes[n], 30);
            tr_mut(e.w, boxes[n], tr_transform)->scale = random_vec3(&random, -6, 6);
        }
        scatter(&random, camera, 10), scatter(&random, sun, 10), scatter(&random, spot, 10);
        *tr_mut(e.w, camera, tr_camera) =
            tr_value(tr_camera, .lens = round % 2 ? TR_LENS_PERSPECTIVE : TR_LENS_ORTHOGRAPHIC, .near_plane = 2,
                     .far_plane = 30, .shadow_distance = 20, .field_of_view = test_random_float(&random, 0.3f, 2));
        draw();
        assert_int_equal(list->shadow_count, TR_CASCADES + 1);
        seen += check_culling(boxes, list->to_clip, list->opaque, 63);
        for (uint32_t i = 0; i < list->shadow_count; i++)
            casters +=
                check_culling(boxes, list->shadows[i].to_clip, list->shadows[i].casters, i < TR_CASCADES ? 31 : 63);
    }
    assert_int_in_range(seen, rounds * 5, rounds * BOXES / 2);
    assert_int_in_range(casters, rounds * 20, rounds * BOXES * 2);
}

// ---- Lights ----

static void cascades_cover_the_view_and_move_by_whole_texels(void **state) {
    test_random random = {9};
    scatter(&random, tr_spawn_with(e.w, "sun", (tr_light, .kind = TR_LIGHT_DIRECTIONAL, .shadows = true)), 1);
    float texel = 0;
    for (int round = 0; round < 50; round++) {
        scatter(&random, camera, 10);
        draw();
        const tr_ray ray = tr_view_ray(&e.view, random_vec2(&random, 0, (float)EASEL_SIDE));
        const tr_vec3 point = tr_ray_point(ray, test_random_float(&random, 0, 49));
        bool covered = false;
        for (int i = 0; i < TR_CASCADES; i++) covered |= !sides_beyond(list->shadows[i].to_clip, point, 0);
        assert_true(covered);
        const float column = tr_mat4_point(list->shadows[0].to_clip, tr_v3(0, 0, 0)).x * (float)TR_SHADOW_SIDE / 2;
        assert_near(column, roundf(column), 0.01);
        assert_true(round == 0 || texel == list->shadows[0].texel);
        texel = list->shadows[0].texel;
    }
}

static void an_object_has_several_lights_and_a_view_takes_the_64_that_matter_most(void **state) {
    draw();
    assert_int_equal(list->light_count, 1); // the stand-in
    const tr_obj car = tr_spawn_with(e.w, "car", (tr_transform, .position = tr_v3(0, 0, -3)));
    tr_add(e.w, car, tr_light, .offset = tr_v3(1, 0, 0), .color = tr_rgb(0.5f, 0, 0), .intensity = 100);
    tr_add(e.w, car, tr_light, .kind = TR_LIGHT_DIRECTIONAL, .intensity = 0.001f);
    tr_enable(e.w, car, tr_add(e.w, car, tr_light), false);
    tr_spawn_with(e.w, "behind", (tr_transform, .position = tr_v3(0, 0, 5)) (tr_light, .range = 4));
    draw();
    assert_int_equal(list->light_count, 2);
    assert_near(list->lights[1].position.x, 1, 0);
    assert_near(list->lights[1].color.x, 21.4, 0.01);

    for (int i = 100; i > 0; i--) tr_spawn_with(e.w, "lamp", (tr_transform, .position = tr_v3(0, 0, -3 - (float)i)) (tr_light));
    draw();
    assert_int_equal(list->light_count, TR_MAX_LIGHTS);
    assert_int_equal(list->lights[0].kind, TR_LIGHT_DIRECTIONAL);
    assert_near(list->lights[63].position.z, -65, 0);
    assert_int_equal(test_log_count("more than 64 lights"), 1);
}

// ---- Flat drawing ----

static void assert_corner(size_t place, int corner, tr_vec3 point) {
    const tr_vec4 got = e.list.deep.at[e.list.order.at[place]].corners[corner];
    const tr_vec4 want = tr_mat4_apply(list->to_clip, tr_v4(point.x, point.y, point.z, 1));
    assert_near(fabsf(got.x - want.x) + fabsf(got.y - want.y) + fabsf(got.z - want.z) + fabsf(got.w - want.w), 0, 1e-3);
}

static void sprites_stand_in_the_scene_from_far_to_near_and_under_the_screen(void **state) {
    const tr_quat turned = tr_quat_axis_angle(tr_v3(0, 1, 0), TR_PI / 2);
    tr_spawn_with(e.w, "near", (tr_transform, .position = tr_v3(1, 0, -2), .rotation = turned) (tr_sprite));
    tr_spawn_with(e.w, "far", (tr_transform, .position = tr_v3(50, 0, -90), .rotation = turned) (tr_sprite) (tr_billboard));
    tr_spawn_with(e.w, "behind", (tr_transform, .position = tr_v3(0, 0, 2)) (tr_sprite));
    tr_spawn_with(e.w, "aside", (tr_transform, .position = tr_v3(9, 0, -2)) (tr_sprite));
    draw();
    easel_begin(&e);
    tr_draw_quad(&e.frame, &(tr_quad){.screen = true});
    tr_debug_line(e.w, tr_v3(1, 0, -2), tr_v3(1, 0, 5), tr_rgb(1, 0, 0));
    const tr_affine wall = tr_affine_compose(tr_v3(0, 0, -4), tr_quat_identity(), tr_v3(2, 2, 2));
    assert_near(tr_visible_rect(&e.frame, &wall).width, 4, 1e-3);
    assert_int_equal(easel_end(&e), 4);
    assert_int_equal(e.list.deep_runs, 1);
    assert_int_equal(e.list.runs.at[0].count, 2);
    assert_corner(0, 0, tr_v3(49.5f, 0.5f, -90));
    assert_corner(1, 3, tr_v3(1, -0.5f, -2.5f));
    assert_near(tr_list_quad_at(&e.list, 3)->corners[0].x, 150, 1);
}

static void sprites_and_glass_take_turns_from_far_to_near(void **state) {
    const float depths[] = {9, 8, 6, 2};
    for (size_t i = 0; i < 4; i++) tr_spawn_with(e.w, NULL, (tr_transform, .position.z = -depths[i]) (tr_sprite));
    put("box", "glass", tr_v3(0, 0, -7));
    put("box", "glass", tr_v3(0, 0, -5));
    put("box", "glass", tr_v3(0, 0, -4));
    for (tr_lens lens = TR_LENS_PERSPECTIVE; lens <= TR_LENS_ORTHOGRAPHIC; lens++) {
        tr_mut(e.w, camera, tr_camera)->lens = lens;
        draw();
        const uint32_t first = list->first_blended_pick;
        const tr_list_turn turns[] = {{first, 2}, {first + 1, 3}, {UINT32_MAX, 4}};
        assert_int_equal(e.list.turns.count, 3);
        assert_memory_equal(e.list.turns.at, turns, sizeof turns);
    }
}

// ---- Rays ----

static void a_point_lies_on_the_ray_through_its_pixel_in_any_window(void **state) {
    test_random random = {11};
    for (int round = 0; round < test_iterations(200); round++) {
        scatter(&random, camera, 10);
        *tr_mut(e.w, camera, tr_camera) =
            tr_value(tr_camera, .lens = (tr_lens)(1 + round % 2), .zoom = test_random_float(&random, 0.5f, 2),
                     .viewport = ((tr_rect){0.25f, 0.5f, 0.5f, 0.5f}), .width = round % 3 ? 0 : 20);
        const tr_view view =
            tr_camera_view(e.w, &e.frame, test_random_int(&random, 99, 2000), test_random_int(&random, 99, 2000));
        const tr_vec2 part = random_vec2(&random, 0, 1);
        const tr_vec2 pixel = {(float)view.x + part.x * (float)view.width, (float)view.y + part.y * (float)view.height};
        const tr_ray ray = tr_view_ray(&view, pixel), own = tr_camera_ray(e.w, camera, tr_view_to_world(&view, pixel));
        assert_near(tr_vec3_distance(ray.origin, own.origin) + tr_vec3_distance(ray.direction, own.direction), 0, 1e-4);

        const tr_vec3 point = tr_ray_point(ray, test_random_float(&random, 1, 99));
        tr_vec2 back;
        assert_true(tr_view_project(&view, point, &back));
        assert_near(tr_vec2_distance(back, pixel), 0, 0.05);
        const tr_vec3 clip = tr_mat4_point(tr_optics_of(&view).to_clip, point);
        assert_near(tr_vec2_distance(tr_v2(clip.x, clip.y), tr_v2(2 * part.x - 1, 1 - 2 * part.y)), 0, 1e-3);
        assert_false(tr_view_project(&view, tr_vec3_sub(ray.origin, ray.direction), &back));
    }
}

static void picking_finds_the_nearest_surface(void **state) {
    test_random random = {13};
    const tr_obj box = put("box", NULL, tr_v3(0, 0, 0)), ball = put("sphere", NULL, tr_v3(0, 0, -5));
    tr_mut(e.w, ball, tr_mesh_renderer)->layer = 1;
    tr_mesh_hit hit;
    assert_true(tr_pick_mesh(e.w, (tr_ray){{0, 0, -9}, {0, 0, 7}}, 0, &hit) && tr_same(hit.obj, ball));
    assert_near(hit.distance, 3.5, 0.01);
    assert_false(tr_pick_mesh(e.w, (tr_ray){{0.45f, 0.45f, -9}, {0, 0, 1}}, TR_LAYER(1), NULL));
    assert_false(tr_pick_mesh(e.w, (tr_ray){{0, 0, -9}, {0, NAN, 1}}, 0, NULL));

    for (int round = 0; round < test_iterations(200); round++) {
        scatter(&random, box, 5);
        tr_mut(e.w, box, tr_transform)->scale = tr_vec3_scale(random_vec3(&random, 0.5f, 3), round % 2 ? 1 : -1);
        const tr_affine m = tr_world_matrix(e.w, box);
        const tr_vec2 on = random_vec2(&random, -0.49f, 0.49f), off = random_vec2(&random, -3, 3);
        const tr_vec3 target = tr_affine_point(m, tr_v3(on.x, on.y, 0.5f)),
                      from = tr_affine_point(m, tr_v3(off.x, off.y, 3));
        assert_true(tr_pick_mesh(e.w, (tr_ray){from, tr_vec3_sub(target, from)}, TR_LAYER(0), &hit));
        assert_near(tr_vec3_distance(hit.point, target), 0, 1e-3);
        assert_near(tr_vec3_distance(hit.normal, tr_vec3_normalize(m.z)), 0, 1e-3);
        assert_false(tr_pick_mesh(e.w, (tr_ray){from, tr_vec3_sub(from, target)}, TR_LAYER(0), NULL));
    }
}

static void a_skinned_mesh_is_culled_and_picked_where_its_joints_have_it(void **state) {
    test_gltf_begin();
    test_gltf_bytes(4, "'type': 'VEC4'", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    test_gltf_floats(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    test_gltf_write("skinned.gltf", "'nodes': [{'name': 'skin', 'mesh': 0, 'skin': 0}, {'name': 'bone'}], "
                                    "'skins': [{'joints': [1]}], 'meshes': [{'primitives': [{'attributes': "
                                    "{'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}}]}]");
    assert_true(tr_scene_load(e.w, test_scratch_path("skinned.gltf"), NULL));
    const tr_obj skin = tr_find(e.w, "skin"), bone = tr_find(e.w, "bone");
    const tr_vec3 before = {0, 0, -5}, behind = {0, 0, 5};
    for (int seen = 0; seen < 2; seen++) {
        tr_set_world_position(e.w, bone, seen ? before : behind);
        tr_set_world_position(e.w, skin, seen ? behind : before);
        draw();
        assert_int_equal(count_in(list->opaque), seen);
        tr_mesh_hit hit = {.distance = 5, .obj = skin};
        assert_int_equal(tr_pick_mesh(e.w, (tr_ray){{0.2f, 0.2f, 0}, {0, 0, -1}}, 0, &hit), seen);
        assert_true(tr_same(hit.obj, skin));
        assert_near(hit.distance, 5, 1e-5);
    }
}

// ---- Steering ----

static void an_orbit_is_dragged_and_zoomed_and_rewinds(void **state) {
    const tr_obj hero = tr_spawn_with(e.w, "hero", (tr_transform, .position = tr_v3(5, 0, 0)));
    tr_add(e.w, camera, tr_orbit, .target = hero, .pitch = 0, .min_distance = 9);
    assert_near(tr_vec3_distance(tr_world_position(e.w, camera), tr_v3(5, 0, 10)), 0, 1e-5);
    tr_input_set(e.w, 0, "look", 1);
    tr_tick(e.w);
    const uint64_t hash = tr_hash(e.w);
    tr_input_set_pointer(e.w, 0, tr_v2(TR_PI / 5, 0));
    tr_input_set(e.w, 0, "zoom_in", 1);
    tr_tick(e.w);
    assert_near(tr_vec3_distance(tr_world_position(e.w, camera), tr_v3(-4, 0, 0)), 0, 1e-4);
    assert_near(tr_camera_ray(e.w, camera, tr_v2(0, 0)).direction.x, 1, 1e-5);
    tr_rewind(e.w, 1);
    assert_int_equal(tr_hash(e.w), hash);
}

static void an_orbit_tilts_only_between_its_limits(void **state) {
    tr_add(e.w, camera, tr_orbit, .min_pitch = -0.5f, .max_pitch = 0, .turn_speed = 60);
    for (int way = -1; way <= 1; way += 2) {
        tr_input_set(e.w, 0, "tilt", (float)way);
        tr_tick(e.w);
        assert_near(tr_get(e.w, camera, tr_orbit)->pitch, way < 0 ? -0.5 : 0, 1e-6);
    }
}

static void a_scene_that_is_only_edited_is_seen_from_where_its_orbit_will_start(void **state) {
    tr_add(e.w, camera, tr_orbit, .pivot = tr_v3(0, 4, 0), .pitch = 0, .yaw = TR_PI / 2);
    tr_set_world_position(e.w, camera, tr_v3(0, 0, 0));
    const char *path = test_scratch_path("orbit.json");
    assert_true(tr_scene_save(e.w, path, NULL));
    tr_scene *scene = tr_scene_read(path, NULL, NULL);
    tr_world *edited = tr_scene_preview(scene);
    const tr_view view = tr_camera_view(edited, &(tr_frame){.alpha = 1}, 100, 100);
    assert_near(tr_vec3_distance(tr_ray_point(tr_view_ray(&view, tr_v2(50, 50)), 9.9f), tr_v3(0, 4, 0)), 0, 1e-4);
    tr_world_destroy(edited);
    tr_scene_free(scene);
}

static void a_flyer_goes_where_it_looks(void **state) {
    tr_add(e.w, camera, tr_fly, .speed = 6);
    tr_tick(e.w);
    tr_input_set_view_angles(e.w, 0, tr_v2(TR_PI / 2, 0));
    tr_input_set(e.w, 0, "forward", 1);
    for (int i = 0; i < 10; i++) tr_tick(e.w);
    assert_near(tr_vec3_distance(tr_world_position(e.w, camera), tr_v3(-1, 0, 0)), 0, 1e-4);
}

static void a_stick_turns_both_and_actions_that_a_game_lacks_go_unremarked(void **state) {
    const tr_obj flyer = tr_spawn_with(e.w, "flyer", (tr_fly, .turn_speed = 3));
    tr_add(e.w, camera, tr_orbit, .pitch = 0, .turn_speed = 3);
    tr_input_declare(e.w, "turn");
    tr_input_declare(e.w, "tilt");
    tr_input_set(e.w, 0, "turn", 1);
    tr_input_set(e.w, 0, "tilt", 0.5f);
    for (int i = 0; i < 20; i++) tr_tick(e.w);
    for (int i = 0; i < 2; i++) assert_vec3(tr_quat_euler(tr_world_rotation(e.w, i ? flyer : camera)), 0.5f, -1, 0);
    assert_string_equal(test_log_text(), "");
}

#define STAGE_TEST(function) cmocka_unit_test_setup_teardown(function, open_stage, close_stage)

TEST_MAIN(STAGE_TEST(a_renderer_brings_a_transform_and_refuses_bad_assets),
          STAGE_TEST(what_shares_a_mesh_and_a_material_is_one_draw_but_for_mirror_images),
          STAGE_TEST(an_added_world_shares_the_scene_and_its_lights_and_is_drawn_once),
          STAGE_TEST(glass_and_faded_meshes_are_drawn_from_far_to_near_and_cast_no_shadow),
          STAGE_TEST(meshes_glide_between_ticks_and_keep_to_their_layers),
          STAGE_TEST(a_zero_scale_or_a_nan_is_named_once_and_spares_the_rest),
          STAGE_TEST(a_2d_camera_shows_meshes_too_and_pays_nothing_without_them),
          STAGE_TEST(culling_keeps_all_that_a_camera_or_a_shadow_could_show),
          STAGE_TEST(cascades_cover_the_view_and_move_by_whole_texels),
          STAGE_TEST(an_object_has_several_lights_and_a_view_takes_the_64_that_matter_most),
          STAGE_TEST(sprites_stand_in_the_scene_from_far_to_near_and_under_the_screen),
          STAGE_TEST(sprites_and_glass_take_turns_from_far_to_near),
          STAGE_TEST(a_point_lies_on_the_ray_through_its_pixel_in_any_window),
          STAGE_TEST(picking_finds_the_nearest_surface),
          STAGE_TEST(a_skinned_mesh_is_culled_and_picked_where_its_joints_have_it),
          STAGE_TEST(an_orbit_is_dragged_and_zoomed_and_rewinds), STAGE_TEST(an_orbit_tilts_only_between_its_limits),
          STAGE_TEST(a_scene_that_is_only_edited_is_seen_from_where_its_orbit_will_start),
          STAGE_TEST(a_flyer_goes_where_it_looks),
          STAGE_TEST(a_stick_turns_both_and_actions_that_a_game_lacks_go_unremarked))
