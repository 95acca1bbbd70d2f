// The camera's view, its bounds, and following. No device is needed.
#include "draw/list.h"
#include "draw/shots.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/sprite.h>

TR_STRUCT(Runner, (float, speed));

static void run(tr_world *w, tr_obj obj, Runner *self, float dt) {
    tr_translate(w, obj, tr_v3(self->speed * dt, 0, 0));
}
TR_COMPONENT(Runner, .needs = TR_TYPES(tr_transform), .on_update = run);

static const tr_frame now = {.alpha = 1};

typedef struct chase {
    tr_world *w;
    tr_obj hero, camera;
} chase;

static chase start_chase(double tick_rate, float speed, tr_follow follow) {
    chase c = {.w = tr_world_create(&(tr_world_options){.tick_rate = tick_rate, .history = 64})};
    c.hero = follow.target = tr_spawn_with(c.w, "hero", (Runner, .speed = speed)(tr_sprite));
    c.camera = tr_spawn_with(c.w, "camera", (tr_camera));
    tr_add_value(c.w, c.camera, tr_follow, &follow);
    tr_snap_follower(c.w, c.camera);
    return c;
}

static void tick(const chase *c, int count) {
    for (int i = 0; i < count; i++) tr_tick(c->w);
}

static float x_of(const chase *c, tr_obj obj) {
    return tr_world_position(c->w, obj).x;
}

// ---- The view ----

static void the_active_camera_of_highest_priority_draws(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    assert_float_equal(tr_camera_view(w, &now, 1280, 720).scale, 32, 0);
    tr_obj low = tr_spawn_with(w, NULL, (tr_camera, .height = 10, .priority = -2));
    tr_obj high = tr_spawn_with(w, NULL, (tr_camera, .height = 10, .zoom = 2, .priority = -1));
    assert_float_equal(tr_camera_view(w, &now, 1280, 720).scale, 144, 0);
    tr_set_active(w, high, false);
    assert_true(tr_same(tr_main_camera(w), low));
    assert_float_equal(tr_camera_view(w, &now, 1280, 720).scale, 72, 0);
    tr_world_destroy(w);
}

static void pixels_map_to_the_world_and_back(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj camera = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(5, 7, 0))(tr_camera, .height = 10));
    tr_view view = tr_camera_view(w, &now, 200, 100);
    tr_vec2 corner = tr_view_to_world(&view, tr_v2(0, 0));
    assert_true(tr_vec2_distance(corner, tr_v2(-5, 12)) < 1e-5f);

    tr_set_angle(w, camera, TR_PI / 2); // the world's y now points right
    view = tr_camera_view(w, &now, 200, 100);
    assert_true(tr_vec2_distance(tr_view_to_world(&view, tr_v2(200, 0)), tr_v2(0, 17)) < 1e-4f);
    assert_true(tr_vec2_distance(tr_view_to_pixel(&view, tr_v2(0, 17)), tr_v2(200, 0)) < 1e-3f);
    tr_world_destroy(w);
}

static void the_view_stays_within_its_bounds_in_a_window_of_any_shape(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    const tr_rect bounds = {-10, 3, 60, 14};
    tr_obj camera = tr_spawn_with(w, NULL, (tr_camera, .height = 12, .bounds = bounds));
    test_random random = {11};
    for (int round = 0; round < test_iterations(2000); round++) {
        int width = test_random_int(&random, 1, 4000), height = test_random_int(&random, 1, 2200);
        tr_vec3 *at = &tr_mut(w, camera, tr_transform)->position;
        at->x = test_random_float(&random, -40, 80);
        at->y = test_random_float(&random, -10, 30);
        tr_set_angle(w, camera, round % 4 == 0 ? (float)round : 0);
        tr_mut(w, camera, tr_camera)->zoom = test_random_float(&random, 0.3f, 3);
        tr_mut(w, camera, tr_camera)->pixel_art = round % 3 == 0;
        const tr_view view = tr_camera_view(w, &now, width, height);
        for (int corner = 0; corner < 4; corner++) {
            tr_vec2 point =
                tr_view_to_world(&view, tr_v2(corner & 1 ? (float)width : 0, corner & 2 ? (float)height : 0));
            assert_true(point.x > -10.01f && point.x < 50.01f && point.y > 2.99f && point.y < 17.01f);
        }
        if (view.pixel_art) assert_float_equal(fmodf(view.scale, 16), 0, 0);
    }
    tr_world_destroy(w);
}

static void bounds_move_the_view_no_more_than_they_must(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj camera = tr_spawn_with(w, NULL, (tr_camera, .height = 10, .bounds = ((tr_rect){0, 0, 100, 0})));
    tr_set_world_position(w, camera, tr_v3(3, -50, 0));
    tr_view view = tr_camera_view(w, &now, 200, 100);
    assert_true(view.center.x == 10 && view.center.y == -50 && view.scale == 10);
    tr_set_world_position(w, camera, tr_v3(42, 0, 0));
    assert_true(tr_camera_view(w, &now, 200, 100).center.x == 42);
    view = tr_camera_view(w, &now, 2000, 100);
    assert_true(view.center.x == 50 && view.scale == 20 && view.screen_scale == 0.625f);
    tr_world_destroy(w);
}

static void nonsense_in_a_camera_still_gives_a_view(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_spawn_with(w, NULL, (tr_transform, .scale = tr_v3(0, 0, 0))(tr_camera, .height = 0, .zoom = NAN));
    const tr_view view = tr_camera_view(w, &now, 0, 0);
    assert_true(view.scale > 0 && isfinite(view.scale) && view.screen_scale > 0 && view.right.x == 1);
    tr_world_destroy(w);
}

static void between_bars_the_same_part_of_the_world_shows_in_any_window(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    const tr_obj camera = tr_spawn_with(w, NULL, (tr_camera, .width = 20, .height = 11.25f)); // 320 by 180
    test_random random = {5};
    for (int round = 0; round < test_iterations(2000); round++) {
        const int width = test_random_int(&random, 40, 4000), height = test_random_int(&random, 40, 2200);
        tr_mut(w, camera, tr_camera)->pixel_art = round % 2;
        const tr_view view = tr_camera_view(w, &now, width, height);
        assert_int_in_range(width - view.width - 2 * view.x, 0, 1);
        assert_int_in_range(height - view.height - 2 * view.y, 0, 1);
        assert_true(view.x >= 0 && view.y >= 0);
        const tr_vec2 corner = tr_view_to_pixel(&view, tr_v2(-10, 5.625f));
        assert_true(tr_vec2_distance(corner, tr_v2((float)view.x, (float)view.y)) < 0.4f);

        const int most = width / 320 < height / 180 ? width / 320 : height / 180;
        if (view.pixel_art && most > 0)
            assert_true(view.width == 320 * most && view.height == 180 * most && view.scale == 16 * (float)most);
        else
            assert_true(view.width == width || view.height == height);
    }
    tr_world_destroy(w);
}

// ---- Several cameras ----

static tr_obj camera_in(tr_world *w, tr_rect viewport, int32_t priority, float x) {
    return tr_spawn_with(w, NULL,
                         (tr_transform, .position = tr_v3(x, 0, 0))(tr_camera, .height = 10, .viewport = viewport,
                                                                    .priority = priority));
}

static void the_pointer_goes_through_the_uppermost_camera_that_has_a_background_there(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    const tr_obj left = camera_in(w, (tr_rect){0, 0, 0.5f, 1}, 0, 100);
    const tr_obj right = camera_in(w, (tr_rect){0.5f, 0, 0.5f, 1}, 0, 200);
    camera_in(w, (tr_rect){0.4f, 0, 0.2f, 0.2f}, 5, 300);
    const tr_obj glass = camera_in(w, (tr_rect){0.3f, 0, 0.4f, 1}, 9, 400);
    tr_mut(w, glass, tr_camera)->background.a = 0;
    const tr_obj hidden = camera_in(w, (tr_rect){0, 0, 1, 1}, -1, 500);

    tr_shots shots;
    tr_shots_of(&shots, w, &now, 200, 100);
    assert_true(shots.count == 4 && shots.fills && tr_same(tr_main_camera(w), left));
    const float cases[][4] = {
        {50, 50, 100, 0}, {99, 50, 104.9f, 0}, {100, 50, 195, 0}, {100, 10, 300, 0}, {-10, 0, 94, 5}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const tr_vec2 pixel = {cases[i][0], cases[i][1]};
        const tr_vec2 point = tr_view_to_world(tr_shots_view_at(&shots, pixel), pixel);
        assert_true(tr_vec2_distance(point, tr_v2(cases[i][2], cases[i][3])) < 1e-3f);
    }
    assert_int_equal(tr_view_of(w, &now, right, 200, 100).x, 100);
    assert_int_equal(tr_view_of(w, &now, hidden, 200, 100).width, 0);

    // Screen space has the whole window, and puts a name over a head as the main camera does.
    const tr_view screen = tr_screen_view(w, &now, 200, 100);
    assert_true(screen.x == 0 && screen.width == 200 && !screen.hides_screen);
    assert_true(tr_vec2_distance(tr_view_to_pixel(&screen, tr_v2(100, 0)), tr_v2(50, 50)) < 1e-3f);
    tr_world_destroy(w);
}

static void a_camera_draws_exactly_when_some_of_it_would_show(void **state) {
    (void)state;
    enum { CELLS = 3, CAMERAS = 8 };
    test_random random = {8};
    for (int round = 0; round < test_iterations(300); round++) {
        tr_world *w = tr_world_create(NULL);
        const int width = test_random_int(&random, 30, 3000), height = test_random_int(&random, 30, 3000);
        bool covered[CELLS * CELLS] = {0}, shows[CAMERAS] = {0};
        tr_obj cameras[CAMERAS];
        int edges[CELLS + 1] = {0, -1, -1, width};
        for (int i = 0; i < CAMERAS; i++) { // from the top down
            const int x = test_random_int(&random, 0, CELLS - 1), across = test_random_int(&random, 1, CELLS - x);
            const int y = test_random_int(&random, 0, CELLS - 1), down = test_random_int(&random, 1, CELLS - y);
            const bool opaque = test_random_int(&random, 0, 3) > 0;
            cameras[i] =
                camera_in(w, (tr_rect){(float)x / 3, (float)y / 3, (float)across / 3, (float)down / 3}, -i / 2, 0);
            tr_mut(w, cameras[i], tr_camera)->background.a = opaque ? 1 : 0.5f;
            for (int n = 0; n < across * down; n++) {
                bool *cell = &covered[(y + n / across) * CELLS + x + n % across];
                shows[i] |= !*cell;
                *cell |= opaque;
            }
            // Neighbours agree on the pixel at which they meet.
            const tr_view view = tr_view_of(w, &now, cameras[i], width, height);
            if (!shows[i]) continue;
            if (edges[x] < 0) edges[x] = view.x;
            if (edges[x + across] < 0) edges[x + across] = view.x + view.width;
            assert_true(view.x == edges[x] && view.x + view.width == edges[x + across]);
        }
        for (int i = 0; i < CAMERAS; i++)
            assert_int_equal(tr_view_of(w, &now, cameras[i], width, height).width > 0, shows[i]);
        tr_shots shots;
        tr_shots_of(&shots, w, &now, width, height);
        assert_int_equal(shots.fills, !memchr(covered, false, sizeof covered));
        tr_world_destroy(w);
    }
}

static void only_cameras_that_would_draw_count_toward_the_limit(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    for (int i = 0; i < 100; i++) camera_in(w, (tr_rect){0, 0, 1, 1}, i, 0);
    test_log_capture();
    tr_shots shots;
    tr_shots_of(&shots, w, &now, 64, 64);
    assert_int_equal(shots.count, 1);
    tr_each_object (w, obj, .type = TR_TYPE(tr_camera)) tr_mut(w, obj, tr_camera)->background.a = 0;
    tr_shots_of(&shots, w, &now, 64, 64);
    assert_true(shots.count == TR_MAX_CAMERAS && shots.at[0].camera.priority == 100 - TR_MAX_CAMERAS);
    test_log_release();
    assert_int_equal(test_log_count("more than 16 cameras"), 1);
    tr_world_destroy(w);
}

// ---- Shaking ----

static void a_shake_moves_the_view_alone_dies_away_and_rewinds(void **state) {
    (void)state;
    chase shaken = start_chase(60, 6, tr_value(tr_follow)), calm = start_chase(60, 6, tr_value(tr_follow));
    tick(&shaken, 1);
    tick(&calm, 1);
    tr_add_shake(shaken.w, shaken.camera, 0.6f);
    tr_add_shake(shaken.w, shaken.camera, 0.6f);
    assert_float_equal(tr_get(shaken.w, shaken.camera, tr_shake)->trauma, 1, 0);

    const tr_frame between = {.alpha = 0.5f};
    tr_vec2 seen[45], low = {0}, high = {0};
    for (int i = 0; i < 45; i++) {
        tick(&shaken, 1);
        tick(&calm, 1);
        assert_true(x_of(&shaken, shaken.camera) == x_of(&calm, calm.camera));
        seen[i] = tr_camera_view(shaken.w, &now, 64, 64).center;
        const tr_vec2 off = tr_vec2_sub(seen[i], tr_camera_view(calm.w, &now, 64, 64).center);
        const float trauma = tr_max(1 - 1.5f * (float)(i + 1) / 60, 0);
        assert_true(tr_max(fabsf(off.x), fabsf(off.y)) <= 0.75f * trauma * trauma + 1e-5f);
        low = tr_v2(tr_min(low.x, off.x), tr_min(low.y, off.y));
        high = tr_v2(tr_max(high.x, off.x), tr_max(high.y, off.y));
        if (i == 3) assert_true(tr_camera_view(shaken.w, &between, 64, 64).center.y != seen[i].y);
    }
    assert_true(low.x < -0.1f && low.y < -0.1f && high.x > 0.1f && high.y > 0.1f);
    for (int i = 44; i-- > 0;) {
        tr_rewind(shaken.w, 1);
        const tr_vec2 center = tr_camera_view(shaken.w, &now, 64, 64).center;
        assert_true(center.x == seen[i].x && center.y == seen[i].y);
    }
    tr_world_destroy(shaken.w);
    tr_world_destroy(calm.w);
}

static void a_shake_in_the_corner_of_the_bounds_is_felt_and_shows_nothing_outside(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    const tr_obj camera = tr_spawn_with(
        w, NULL, (tr_camera, .height = 10, .bounds = ((tr_rect){0, 0, 50, 50}))(tr_shake, .trauma = 1, .decay = 0, .angle = 0.1f));
    float least = INFINITY, most = 0;
    for (int i = 0; i < 120; i++) {
        tr_tick(w);
        const tr_view view = tr_view_of(w, &now, camera, 100, 100);
        for (int corner = 0; corner < 4; corner++) {
            const tr_vec2 point = tr_view_to_world(&view, tr_v2(corner & 1 ? 100 : 0, corner & 2 ? 100 : 0));
            assert_true(point.x > -1e-4f && point.y > -1e-4f);
        }
        least = tr_min(least, view.center.x);
        most = tr_max(most, view.center.x);
    }
    assert_true(most - least > 1.2f);
    tr_world_destroy(w);
}

// ---- Following ----

static void the_camera_trails_by_the_same_distance_at_any_tick_rate(void **state) {
    (void)state;
    for (int rate = 10; rate <= 240; rate += 46) {
        chase c = start_chase(rate, 6, tr_value(tr_follow, .smoothing = tr_v2(0.5f, 0.5f), .offset = tr_v2(0, 2)));
        tick(&c, rate / 2);
        assert_float_equal(x_of(&c, c.hero) - x_of(&c, c.camera), 6 * 0.5f * (1 - expf(-1)), 1e-4f);
        assert_float_equal(tr_world_position(c.w, c.camera).y, 2, 0);
        tr_world_destroy(c.w);
    }
}

static void the_target_moves_freely_within_the_dead_zone(void **state) {
    (void)state;
    chase c = start_chase(60, 1, tr_value(tr_follow, .dead_zone = tr_v2(4, 4), .smoothing = tr_v2(0, 0)));
    tick(&c, 119);
    assert_true(x_of(&c, c.camera) == 0);
    tick(&c, 61);
    assert_float_equal(x_of(&c, c.camera), 1, 1e-4f);
    tr_mut(c.w, c.hero, Runner)->speed = -1;
    tick(&c, 200);
    assert_float_equal(x_of(&c, c.camera), 1, 1e-4f);
    tr_world_destroy(c.w);
}

static void look_ahead_leads_a_moving_target_and_settles_on_a_still_one(void **state) {
    (void)state;
    chase c = start_chase(60, -4, tr_value(tr_follow, .look_ahead = tr_v2(0.5f, 0), .smoothing = tr_v2(0, 0)));
    tick(&c, 360);
    assert_float_equal(x_of(&c, c.camera) - x_of(&c, c.hero), -2, 1e-2f);
    tr_mut(c.w, c.hero, Runner)->speed = 0;
    tick(&c, 360);
    assert_float_equal(x_of(&c, c.camera) - x_of(&c, c.hero), 0, 1e-2f);
    tr_world_destroy(c.w);
}

static void the_camera_jumps_to_its_first_target_glides_to_the_next_and_outlives_both(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj first = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(100, 0, 0)));
    tr_obj second = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(200, 0, 0)));
    tr_obj camera = tr_spawn_with(w, NULL, (tr_follow, .target = first, .look_ahead = tr_v2(1, 1)));
    tr_tick(w);
    assert_true(tr_world_position(w, camera).x == 100);
    tr_mut(w, camera, tr_follow)->target = second;
    for (int i = 0; i < 9; i++) tr_tick(w);
    float x = tr_world_position(w, camera).x;
    assert_float_equal(x, 200 - 100 * expf(-1), 1e-2f);
    tr_destroy(w, second);
    tr_tick(w);
    assert_true(tr_world_position(w, camera).x == x);
    tr_world_destroy(w);
}

static void a_snap_is_not_interpolated(void **state) {
    (void)state;
    chase c = start_chase(60, 0, tr_value(tr_follow));
    tr_frame_update(c.w, &now);
    tick(&c, 2);
    tr_teleport(c.w, c.hero, tr_v3(500, 0, 0));
    tr_snap_follower(c.w, c.camera);
    assert_true(tr_camera_view(c.w, &(tr_frame){.alpha = 0.25f}, 64, 64).center.x == 500);
    tr_world_destroy(c.w);
}

static void following_rewinds(void **state) {
    (void)state;
    chase c = start_chase(60, 5, tr_value(tr_follow, .look_ahead = tr_v2(0.3f, 0), .dead_zone = tr_v2(1, 1)));
    tick(&c, 20);
    float x = x_of(&c, c.camera);
    tick(&c, 30);
    uint64_t hash = tr_hash(c.w);
    assert_true(x_of(&c, c.camera) > x + 1 && tr_rewind(c.w, 30) && x_of(&c, c.camera) == x);
    tick(&c, 30);
    assert_int_equal(tr_hash(c.w), hash);
    tr_world_destroy(c.w);
}

// ---- Smooth motion ----

typedef struct unevenness {
    float camera, hero, landmark; // the worst error of a step from one frame to the next, in pixels
} unevenness;

// Draws two seconds of a steady chase at 144 frames a second over 60 ticks, and reads positions from the draw list.
static unevenness watch_chase(bool interpolate) {
    chase c = start_chase(60, 6, tr_value(tr_follow, .look_ahead = tr_v2(0.1f, 0)));
    tr_spawn_with(c.w, "landmark", (tr_transform, .position = tr_v3(18, 0, 0))(tr_sprite, .layer = 1));
    tr_frame_update(c.w, &now);
    tick(&c, 120);

    const float step = 6.0f * 32 / 144; // units a second, times pixels to a unit, over frames a second
    unevenness worst = {0}, last = {0};
    tr_draw_list list = {0};
    for (int number = 0, ticks = 0; number < 288; number++) {
        for (; ticks < number * 60 / 144; ticks++) tr_tick(c.w);
        tr_frame frame = {.dt = 1.0f / 144, .alpha = interpolate ? (float)(number * 60 % 144) / 144 : 1};
        tr_frame_update(c.w, &frame);
        const tr_view view = tr_camera_view(c.w, &frame, 1280, 720);
        tr_draw_begin(&list, c.w, &frame, &view);
        tr_draw_end(&list, c.w, &frame);
        assert_int_equal(list.quads.count, 2);

        unevenness at = {view.center.x * view.scale, tr_list_quad_at(&list, 0)->corners[0].x,
                         tr_list_quad_at(&list, 1)->corners[0].x};
        if (number > 0) {
            worst.camera = tr_max(worst.camera, fabsf(at.camera - last.camera - step));
            worst.hero = tr_max(worst.hero, fabsf(at.hero - last.hero));
            worst.landmark = tr_max(worst.landmark, fabsf(at.landmark - last.landmark + step));
        }
        last = at;
    }
    tr_draw_list_free(&list);
    tr_world_destroy(c.w);
    return worst;
}

static void the_camera_moves_in_equal_steps_at_144_frames_a_second_over_60_ticks(void **state) {
    (void)state;
    unevenness worst = watch_chase(true);
    assert_float_equal(worst.camera, 0, 0.002f);
    assert_float_equal(worst.hero, 0, 0.002f);
    assert_float_equal(worst.landmark, 0, 0.002f);
}

static void without_interpolation_the_same_chase_stutters(void **state) {
    (void)state;
    unevenness worst = watch_chase(false);
    assert_true(worst.camera > 1.5f && worst.landmark > 1.5f);
}

TEST_MAIN(
    TEST(the_active_camera_of_highest_priority_draws), TEST(pixels_map_to_the_world_and_back),
    TEST(the_view_stays_within_its_bounds_in_a_window_of_any_shape), TEST(bounds_move_the_view_no_more_than_they_must),
    TEST(nonsense_in_a_camera_still_gives_a_view), TEST(between_bars_the_same_part_of_the_world_shows_in_any_window),
    TEST(the_pointer_goes_through_the_uppermost_camera_that_has_a_background_there),
    TEST(a_camera_draws_exactly_when_some_of_it_would_show), TEST(only_cameras_that_would_draw_count_toward_the_limit),
    TEST(a_shake_moves_the_view_alone_dies_away_and_rewinds),
    TEST(a_shake_in_the_corner_of_the_bounds_is_felt_and_shows_nothing_outside),
    TEST(the_camera_trails_by_the_same_distance_at_any_tick_rate), TEST(the_target_moves_freely_within_the_dead_zone),
    TEST(look_ahead_leads_a_moving_target_and_settles_on_a_still_one),
    TEST(the_camera_jumps_to_its_first_target_glides_to_the_next_and_outlives_both), TEST(a_snap_is_not_interpolated),
    TEST(following_rewinds), TEST(the_camera_moves_in_equal_steps_at_144_frames_a_second_over_60_ticks),
    TEST(without_interpolation_the_same_chase_stutters))
