// What is heard of where a sound is: pan, distance, cones and the Doppler shift, in 2D and 3D.
#include "audio/booth.h"

static test_heard heard_from(tr_obj obj, float x, float y, float z) {
    tr_set_world_position(booth.world, obj, tr_v3(x, y, z));
    return settled();
}

static void in_2d_a_sound_glides_from_ear_to_ear(void **state) {
    const tr_obj obj = hum("a.wav", ORIGIN, .min_distance = 100, .max_distance = 200);
    double last = -1;
    for (int x = -40; x <= 40; x += 10) {
        const test_heard heard = heard_from(obj, (float)x, 3, 500);
        const double share = heard.right / (heard.left + heard.right);
        assert_true(share > last);
        if (x == 0) assert_about(share, 0.5, 0.001);
        if (x == 0) assert_about(heard.level, MIDDLE, 0.01);
        if (x == 10) assert_about(share, 0.62, 0.08);
        if (abs(x) == 40) assert_about(share, x > 0, 0.05);
        last = share;
    }
}

static void a_sound_halves_at_twice_the_distance_and_ends_at_the_greatest(void **state) {
    const tr_obj obj = hum("a.wav", ORIGIN, .min_distance = 2, .max_distance = 1000);
    assert_about(heard_from(obj, 0, 2, 0).level, MIDDLE, 0.01);
    assert_about(heard_from(obj, 0, 4, 0).level, MIDDLE / 2, 0.01);
    assert_about(heard_from(obj, 0, -8, 0).level, MIDDLE / 4, 0.01);
    tr_mut(booth.world, obj, tr_audio_source)->max_distance = 8;
    assert_silent(settled());
    assert_int_equal(tr_audio_voices(booth.audio), 0);
    tr_mut(booth.world, obj, tr_audio_source)->positional = false;
    assert_about(settled().level, MIDDLE, 0.01);
}

static void with_no_listener_the_middle_of_the_view_hears(void **state) {
    hum("a.wav", tr_v3(100, 0, 0));
    const tr_obj camera = tr_spawn_with(booth.world, "camera", (tr_camera));
    assert_silent(settled());
    test_heard heard = heard_from(camera, 110, 0, 0);
    assert_true(heard.left > 1.3 * heard.right);
    tr_mut(booth.world, camera, tr_camera)->bounds = tr_rect_of(80, -50, 40, 100);
    heard = settled();
    assert_true(heard.level > 0.8);
    assert_about(heard.left, heard.right, 0.001);
}

static void in_3d_the_listener_turns_its_head(void **state) {
    const tr_obj ears = tr_spawn_with(booth.world, "ears", (tr_audio_listener));
    const tr_obj obj = hum("a.wav", tr_v3(2, 0, 0));
    test_heard heard = settled();
    assert_true(heard.right > 0.9 && heard.left < 0.1);
    tr_look_at(booth.world, ears, tr_v3(2, 0, 0), tr_v3(0, 1, 0));
    heard = settled();
    assert_about(heard.left, heard.right, 0.001);
    heard = heard_from(obj, 0, 0, -2);
    assert_true(heard.left > 0.9 && heard.right < 0.1);
    assert_silent(heard_from(obj, 0, 0, -70));
    tr_spawn_with(booth.world, "camera", (tr_camera)); // which makes it 2D
    assert_about(settled().level, MIDDLE, 0.01);
}

static void with_no_listener_a_3d_camera_hears_in_space(void **state) {
    const tr_obj camera = tr_spawn_with(booth.world, "camera", (tr_camera, .lens = TR_LENS_PERSPECTIVE));
    const tr_obj obj = hum("a.wav", tr_v3(0, 0, -70));
    assert_silent(settled());
    tr_rotate(booth.world, camera, tr_v3(0, 1, 0), TR_PI / 2);
    const test_heard heard = heard_from(obj, 0, 0, -2);
    assert_true(heard.right > 0.9 && heard.left < 0.1);
    tr_spawn_with(booth.world, "ears", (tr_transform, .position = tr_v3(0, 0, 70)) (tr_audio_listener));
    assert_silent(settled());
}

static void both_halves_of_a_split_screen_hear_and_a_map_does_not(void **state) {
    hum("a.wav", tr_v3(500, 0, 0));
    tr_spawn_with(booth.world, "one", (tr_camera, .viewport = tr_rect_of(0, 0, 0.5f, 1)));
    const tr_obj two = tr_spawn_with(booth.world, "two", (tr_camera, .viewport = tr_rect_of(0.5f, 0, 0.5f, 1), .priority = 1));
    assert_about(heard_from(two, 500, 0, 0).level, MIDDLE, 0.01);
    tr_mut(booth.world, two, tr_camera)->viewport = tr_rect_of(0.8f, 0, 0.2f, 0.2f);
    assert_silent(settled());
}

static void the_active_listener_of_highest_priority_hears(void **state) {
    hum("a.wav", ORIGIN);
    tr_spawn_with(booth.world, "near", (tr_audio_listener, .priority = -1));
    const tr_obj far = tr_spawn_with(booth.world, "far", (tr_transform, .position = tr_v3(99, 0, 0)) (tr_audio_listener));
    assert_silent(settled());
    tr_set_active(booth.world, far, false);
    assert_true(settled().level > 0.7);
}

static void stereo_is_left_as_it_is_unless_it_has_a_place(void **state) {
    const tr_obj obj = hum("left.wav", tr_v3(40, 0, 0), .positional = false, .min_distance = 50);
    test_heard heard = settled();
    assert_about(heard.left, 1, 0.01);
    assert_about(heard.right, 0, 0.001);
    tr_mut(booth.world, obj, tr_audio_source)->positional = true;
    heard = settled();
    assert_true(heard.right > 5 * heard.left);
}

static void a_cone_is_loud_in_front_and_quiet_behind(void **state) {
    tr_spawn_with(booth.world, "ears", (tr_audio_listener));
    const tr_obj obj = hum("a.wav", tr_v3(0, 0, -2), .cone_inner = 1, .cone_outer = 3, .cone_volume = 0.2f);
    assert_about(settled().level, 0.2 * MIDDLE, 0.01);
    tr_look_at(booth.world, obj, ORIGIN, tr_v3(0, 1, 0));
    assert_about(settled().level, MIDDLE, 0.01);
    tr_rotate(booth.world, obj, tr_v3(0, 1, 0), 1);
    assert_about(settled().level, 0.6 * MIDDLE, 0.01);
}

static double hertz_at_speed(tr_obj obj, float speed) {
    double hertz = 0;
    for (int i = 0; i < 4; i++) {
        tr_translate(booth.world, obj, tr_v3(0, 0, speed / 60));
        hertz = run(1).hertz;
    }
    return hertz;
}

static void a_sound_that_approaches_is_higher_and_a_teleport_is_not(void **state) {
    tr_spawn_with(booth.world, "ears", (tr_audio_listener));
    const tr_obj obj = hum("a.wav", tr_v3(0, 0, -40));
    assert_about(hertz_at_speed(obj, 34.3f), 600 / 0.9, 2);
    assert_about(hertz_at_speed(obj, -34.3f), 600 / 1.1, 2);
    assert_about(hertz_at_speed(obj, 400), 600, 2);
    tr_mut(booth.world, obj, tr_audio_source)->doppler = 0;
    assert_about(hertz_at_speed(obj, 34.3f), 600, 2);
}

static void a_one_shot_follows_its_object_and_outlives_it(void **state) {
    const tr_obj obj = tr_spawn_with(booth.world, "gun", (tr_transform, .position = tr_v3(-20, 0, 0)));
    tr_play_sound(booth.world, obj, "a.wav");
    test_heard heard = settled();
    assert_true(heard.left > 2 * heard.right);
    heard_from(obj, 20, 0, 0);
    tr_destroy(booth.world, obj);
    heard = settled();
    assert_true(heard.right > 2 * heard.left && heard.right > 0.1);
}

static void a_one_shot_comes_from_a_point_or_from_everywhere(void **state) {
    tr_spawn_with(booth.world, "camera", (tr_transform, .position = tr_v3(500, 0, 0)) (tr_camera));
    tr_play_sound_at(booth.world, ORIGIN, "a.wav");
    assert_silent(settled());
    tr_play_sound(booth.world, TR_NO_OBJ, "b.wav");
    assert_about(settled().hertz, 1500, 2);
}

static void no_value_in_a_field_poisons_the_mix(void **state) {
    static const float odd[] = {NAN, INFINITY, -INFINITY, -1, 0, 1e-30f, 1e30f, 1, 0.5f};
    test_random random = {5};
    const tr_obj ears = tr_spawn_with(booth.world, "ears", (tr_audio_listener)), obj = hum("a.wav", ORIGIN);
    for (int round = 0; round < test_iterations(300); round++) {
        tr_audio_source *s = tr_mut(booth.world, obj, tr_audio_source);
        tr_audio_listener *l = tr_mut(booth.world, ears, tr_audio_listener);
        tr_transform *at = tr_mut(booth.world, obj, tr_transform);
        *s = tr_value(tr_audio_source, .sound = s->sound, .loop = round % 4, .time = s->time);
        *l = tr_value(tr_audio_listener, .hearing = round % 2 ? TR_HEARING_2D : TR_HEARING_3D);
        *at = tr_value(tr_transform, .position = tr_v3(1, 1, 1));
        float *floats[] = {&s->volume,     &s->pitch,        &s->min_distance,   &s->max_distance, &s->doppler,
                           &s->cone_outer, &l->pan_distance, &l->speed_of_sound, &at->position.x,  &s->fade_time};
        double *doubles[] = {&s->time, &s->loop_start, &s->loop_end};
        const uint32_t pick = test_random_below(&random, 30);
        *floats[pick % 10] = odd[test_random_below(&random, 9)];
        *doubles[pick / 10] = (double)odd[test_random_below(&random, 9)];
        run(1);
    }
    tr_destroy(booth.world, obj);
    assert_silent(settled());
    hum("b.wav", ORIGIN);
    assert_about(settled().hertz, 1500, 2);
}

TEST_MAIN(BOOTH_TEST(in_2d_a_sound_glides_from_ear_to_ear),
          BOOTH_TEST(a_sound_halves_at_twice_the_distance_and_ends_at_the_greatest),
          BOOTH_TEST(with_no_listener_the_middle_of_the_view_hears), BOOTH_TEST(in_3d_the_listener_turns_its_head),
          BOOTH_TEST(the_active_listener_of_highest_priority_hears),
          BOOTH_TEST(stereo_is_left_as_it_is_unless_it_has_a_place),
          BOOTH_TEST(with_no_listener_a_3d_camera_hears_in_space),
          BOOTH_TEST(both_halves_of_a_split_screen_hear_and_a_map_does_not),
          BOOTH_TEST(a_cone_is_loud_in_front_and_quiet_behind),
          BOOTH_TEST(a_sound_that_approaches_is_higher_and_a_teleport_is_not),
          BOOTH_TEST(a_one_shot_follows_its_object_and_outlives_it),
          BOOTH_TEST(a_one_shot_comes_from_a_point_or_from_everywhere), BOOTH_TEST(no_value_in_a_field_poisons_the_mix))
