// The picker: what is drawn at a pixel or inside a rectangle, and the box around an object.
#include "easel.h"

#include <troupe/troupe.h>
#include <troupe/unstable/pick.h>

TR_STRUCT(Disc, (float, radius, .init = 10)(int32_t, layer));

static void draw_disc(const tr_world *w, tr_obj o, const Disc *self, tr_frame *frame) {
    const tr_affine matrix = tr_draw_matrix(w, frame, o);
    tr_draw_circle(frame, tr_v2(0, 0), self->radius,
                   &(tr_pen){.color = {1, 1, 1, 1}, .layer = self->layer, .matrix = &matrix});
}
TR_COMPONENT(Disc, .on_render = draw_disc);

static easel e;
static tr_picker *picker;

static int open_easel(void **state) {
    easel_open(&e);
    e.view.x = 30, e.view.y = 50;
    picker = tr_picker_create();
    return 0;
}

static int close_easel(void **state) {
    tr_picker_destroy(picker);
    easel_close(&e);
    return 0;
}

static tr_obj square(const char *name, tr_vec3 at, float side, int layer) {
    return tr_spawn_with(e.w, name, (tr_transform, .position = at) (tr_sprite, .size = tr_v2(side, side), .layer = layer));
}

static tr_obj cube(const char *name, tr_vec3 at) {
    return tr_spawn_with(e.w, name, (tr_transform, .position = at) (tr_mesh_renderer, .mesh = tr_mesh_at("box")));
}

// From 10 units up the z axis.
static void look_in_3d(tr_lens lens) {
    e.view.lens = lens;
    e.view.eye = tr_affine_compose(tr_v3(0, 0, 10), tr_quat_identity(), tr_v3(1, 1, 1));
    e.view.scale = lens == TR_LENS_PERSPECTIVE ? 200 : 20;
    e.view.near_plane = 0.1f, e.view.far_plane = 100;
}

static tr_vec2 pixel_of(float x, float y) {
    tr_vec2 pixel;
    assert_true(tr_view_project(&e.view, tr_v3(x, y, 0), &pixel));
    return pixel;
}

static const char *names_at(float x, float y) {
    size_t count;
    const tr_pick *picks = tr_pick_at(picker, e.w, &e.frame, &e.view, pixel_of(x, y), &count);
    const char *names = "";
    for (size_t i = 0; i < count; i++) names = test_format("%s%s", names, tr_name_of(e.w, picks[i].obj));
    return names;
}

static const char *names_within(float left, float top, float right, float bottom) {
    const tr_vec2 from = pixel_of(left, top), size = tr_vec2_sub(pixel_of(right, bottom), from);
    size_t count;
    const tr_obj *objs =
        tr_pick_within(picker, e.w, &e.frame, &e.view, (tr_rect){from.x, from.y, size.x, size.y}, &count);
    const char *names = "";
    for (size_t i = 0; i < count; i++) names = test_format("%s%s", names, tr_name_of(e.w, objs[i]));
    return names;
}

static void sprites_and_hooks_come_in_the_order_that_they_cover_each_other(void **state) {
    square("a", tr_v3(0, 0, 0), 20, 2);
    square("b", tr_v3(0, 0, 0), 40, 0);
    tr_spawn_with(e.w, "c", (tr_transform) (Disc, .layer = 1));
    cube("m", tr_v3(0, 0, 5));
    assert_string_equal(names_at(0.2f, 0.1f), "acbm");
    assert_string_equal(names_at(9, 9), "ab");
    assert_string_equal(names_at(15, 0), "b");
    assert_string_equal(names_at(25, 0), "");
    e.view.hidden_layers = TR_LAYER(0);
    assert_string_equal(names_at(0.2f, 0.1f), "ac");
}

static void the_clear_part_of_a_picture_is_seen_through_however_it_is_flipped(void **state) {
    uint8_t pixels[16] = {255, 255, 255, 255}; // only the top left
    assert_true(tr_image_save(&(tr_image){2, 2, .pixels = pixels}, test_scratch_path("corner.png"), NULL));
    const tr_obj a = square("a", tr_v3(0, 0, 0), 4, 0);
    tr_mut(e.w, a, tr_sprite)->texture = tr_texture_at("corner.png");
    for (int round = 0; round < 2; round++, look_in_3d(TR_LENS_PERSPECTIVE)) {
        tr_mut(e.w, a, tr_sprite)->flip_x = false;
        assert_string_equal(test_format("%s,%s,%s", names_at(-1, 1), names_at(1, 1), names_at(-1, -1)), "a,,");
        tr_mut(e.w, a, tr_sprite)->flip_x = true;
        assert_string_equal(test_format("%s,%s,%s", names_at(-1, 1), names_at(1, 1), names_at(1, -1)), ",a,");
    }
}

static void text_is_picked_between_its_letters(void **state) {
    e.view.scale = 16;
    const tr_obj label = tr_spawn_with(e.w, "t", (tr_transform) (tr_text_renderer));
    tr_string_set(e.w, &tr_mut(e.w, label, tr_text_renderer)->text, "l      l");
    tr_drawn_box box;
    assert_true(tr_drawn_box_of(picker, e.w, &e.frame, &e.view, label, &box));
    const tr_vec3 middle = tr_vec3_lerp(box.bounds.min, box.bounds.max, 0.5f);
    assert_string_equal(names_at(middle.x, middle.y), "t");
    assert_string_equal(names_at(box.bounds.max.x + 0.2f, middle.y), "");
}

static void parallax_moves_both_the_pick_and_the_box(void **state) {
    const tr_obj far = square("a", tr_v3(0, 0, 0), 10, 0);
    tr_add(e.w, far, tr_parallax, .factor = tr_v2(0.5f, 1));
    e.view.center.x = 40;
    assert_string_equal(test_format("%s,%s", names_at(0, 0), names_at(20, 0)), ",a");
    tr_drawn_box box;
    assert_true(tr_drawn_box_of(picker, e.w, &e.frame, &e.view, far, &box));
    assert_near(box.matrix.position.x, 20, 1e-4);
}

static void in_3d_meshes_and_sprites_come_by_distance(void **state) {
    cube("d", tr_v3(0, 0, -5));
    square("c", tr_v3(0, 0, -2), 2, 0);
    cube("b", tr_v3(0, 0, 0));
    square("a", tr_v3(0, 0, 3), 2, 0);
    square("behind the eye", tr_v3(0, 0, 12), 2, 0);
    for (tr_lens lens = TR_LENS_PERSPECTIVE; lens <= TR_LENS_ORTHOGRAPHIC; lens++) {
        look_in_3d(lens);
        assert_string_equal(names_at(0.1f, 0.2f), "abcd");
        size_t count;
        const tr_pick *picks = tr_pick_at(picker, e.w, &e.frame, &e.view, pixel_of(0.1f, 0.2f), &count);
        assert_near(picks[0].point.z, 3, 1e-3);
        assert_near(picks[1].point.z, 0.5, 1e-3);
    }
}

static void a_rectangle_takes_only_what_lies_wholly_inside(void **state) {
    square("a", tr_v3(-2, 0, 0), 1, 0);
    cube("b", tr_v3(2, 0, 0));
    square("backdrop", tr_v3(0, 0, 0), 1000, -1);
    for (int round = 0; round < 2; round++, look_in_3d(TR_LENS_PERSPECTIVE)) {
        assert_string_equal(names_within(-3, 1, 3, -1), "ab");
        assert_string_equal(names_within(-3, 1, 2.2f, -1), "a");
        assert_string_equal(names_within(-2.2f, 1, 3, -1), "b");
    }
}

static void the_box_of_a_drawing_is_the_same_however_its_object_is_placed(void **state) {
    const tr_obj o =
        tr_spawn_with(e.w, "o", (tr_transform) (Disc, .radius = 2) (tr_sprite, .size = tr_v2(6, 1), .pivot = tr_v2(0, 0)));
    test_random random = {8};
    for (int i = 0; i < 50; i++) {
        const tr_vec2 at = random_vec2(&random, -500, 500), turn = random_vec2(&random, -3, 3);
        const tr_vec2 scale = random_vec2(&random, 0.1f, 4);
        *tr_mut(e.w, o, tr_transform) =
            (tr_transform){tr_v3(at.x, at.y, 3), tr_quat_from_euler(tr_v3(turn.x, turn.y, 1)),
                           tr_v3(-scale.x, scale.y, (float)(i % 2))};
        tr_drawn_box box;
        assert_true(tr_drawn_box_of(picker, e.w, &e.frame, &e.view, o, &box));
        assert_near(tr_vec3_distance(box.bounds.min, tr_v3(-2, -2, 0)), 0, 0.03);
        assert_near(tr_vec3_distance(box.bounds.max, tr_v3(6, 2, 0)), 0, 0.03);
        assert_near(box.matrix.position.x, at.x, 1e-3);
    }
    tr_set_active(e.w, o, false);
    assert_false(tr_drawn_box_of(picker, e.w, &e.frame, &e.view, o, &(tr_drawn_box){0}));
    assert_false(tr_drawn_box_of(picker, e.w, &e.frame, &e.view, tr_spawn(e.w, "empty"), &(tr_drawn_box){0}));
}

#define EASEL_TEST(function) cmocka_unit_test_setup_teardown(function, open_easel, close_easel)

TEST_MAIN(EASEL_TEST(sprites_and_hooks_come_in_the_order_that_they_cover_each_other),
          EASEL_TEST(the_clear_part_of_a_picture_is_seen_through_however_it_is_flipped),
          EASEL_TEST(text_is_picked_between_its_letters), EASEL_TEST(parallax_moves_both_the_pick_and_the_box),
          EASEL_TEST(in_3d_meshes_and_sprites_come_by_distance),
          EASEL_TEST(a_rectangle_takes_only_what_lies_wholly_inside),
          EASEL_TEST(the_box_of_a_drawing_is_the_same_however_its_object_is_placed))
