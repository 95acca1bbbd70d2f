// Particles, as the quads that they add to a draw list.
#include "easel.h"
#include "support/log.h"

#include <troupe/particles.h>

static easel e;

#define emitter(...) tr_spawn_with(e.w, NULL, (tr_particles, __VA_ARGS__))

static void tick(int count) {
    while (count-- > 0) tr_tick(e.w);
}

static tr_vec2 center_of(size_t place) {
    return tr_vec2_lerp(easel_corner(&e, place, 0), easel_corner(&e, place, 3), 0.5f);
}

static tr_vec2 top_edge_of(size_t place) {
    return tr_vec2_sub(easel_corner(&e, place, 1), easel_corner(&e, place, 0));
}

static uint64_t fingerprint(void) {
    uint64_t hash = easel_draw(&e);
    for (size_t i = 0; i < e.list.order.count; i++) {
        uint64_t words[sizeof(tr_list_quad) / 8];
        memcpy(words, tr_list_quad_at(&e.list, i), sizeof words);
        for (size_t n = 0; n < TR_COUNT(words); n++) hash = tr_mix_(hash + words[n]);
    }
    return hash;
}

static tr_obj random_emitter(test_random *random) {
    const tr_obj obj = tr_spawn_with(e.w, NULL, (tr_particles));
    tr_particles *p = tr_mut(e.w, obj, tr_particles);
    float *amounts[] = {&p->burst_interval, &p->seconds, &p->inherit, &p->drag,     &p->sway,
                        &p->stretch,        &p->spread,  &p->fade_in, &p->end_scale};
    for (size_t i = 0; i < TR_COUNT(amounts); i++) *amounts[i] = tr_max(test_random_float(random, -1, 1), 0);
    tr_vec2 *pairs[] = {&p->area, &p->speed, &p->gravity, &p->spin, &p->size};
    for (size_t i = 0; i < TR_COUNT(pairs); i++) *pairs[i] = random_vec2(random, -5, 30);
    bool *flags[] = {&p->prewarm, &p->once, &p->linger, &p->align, &p->outward, &p->local};
    for (size_t i = 0; i < TR_COUNT(flags); i++) *flags[i] = random_flag(random);
    p->lifetime = random_vec2(random, 0.05f, 0.6f);
    p->rate = test_random_float(random, 0, 200);
    p->burst = test_random_int(random, 0, 30);
    p->shape = (tr_particle_shape)test_random_below(random, 3);
    return obj;
}

static void a_burst_lives_for_its_lifetime_and_takes_its_object_along(void **state) {
    easel_open(&e);
    const tr_obj obj = emitter(.burst = 70, .once = true, .lifetime = tr_v2(0.5f, 0.5f));
    tick(1);
    assert_int_equal(easel_draw(&e), 70);
    assert_int_equal(e.list.runs.count, 1);
    tick(28);
    assert_int_equal(easel_draw(&e), 70);
    tick(3);
    assert_int_equal(easel_draw(&e), 0);
    assert_false(tr_alive(e.w, obj));
    easel_close(&e);
}

static void a_rate_lets_out_its_number_in_its_duration(void **state) {
    const struct {
        float rate, seconds;
        size_t count;
    } cases[] = {{100, 0.1f, 10}, {60, 1, 60}, {0.5f, 1, 1}, {7, 1, 7}, {1000, 0.3f, 300}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        easel_open(&e);
        const tr_obj obj = emitter(.rate = cases[i].rate, .seconds = cases[i].seconds, .lifetime = tr_v2(9, 9));
        tick(90);
        assert_int_equal(easel_draw(&e), cases[i].count);
        assert_int_equal(tr_get(e.w, obj, tr_particles)->state.batches.count, 1);
        easel_close(&e);
    }
}

static void bursts_repeat_or_come_when_asked_and_a_restart_clears_them(void **state) {
    easel_open(&e);
    const tr_obj obj = emitter(.burst = 5, .burst_interval = 0.25f, .lifetime = tr_v2(9, 9));
    tick(50);
    assert_int_equal(easel_draw(&e), 20);
    tr_mut(e.w, obj, tr_particles)->emitting = false;
    tr_burst_particles(e.w, obj, 3);
    tr_burst_particles(e.w, obj, -3);
    tr_burst_particles(e.w, TR_NO_OBJ, 3);
    tick(50);
    assert_int_equal(easel_draw(&e), 23);
    tr_clone(e.w, obj);
    assert_int_equal(easel_draw(&e), 23);
    tr_restart_particles(e.w, obj);
    assert_int_equal(easel_draw(&e), 0);
    tr_mut(e.w, obj, tr_particles)->emitting = true;
    tick(1);
    assert_int_equal(easel_draw(&e), 5);
    easel_close(&e);
}

static void a_prewarmed_emitter_starts_full(void **state) {
    easel_open(&e);
    emitter(.rate = 100, .prewarm = true, .lifetime = tr_v2(2, 2));
    tick(1);
    assert_near((double)easel_draw(&e), 200, 1);
    easel_close(&e);
}

static void a_flight_is_what_small_steps_of_gravity_and_drag_give(void **state) {
    test_random random = {1};
    for (int round = 0; round < test_iterations(60); round++) {
        easel_open(&e);
        const float direction = test_random_float(&random, -20, 20), speed = test_random_float(&random, -40, 40);
        const float drag = round % 4 ? powf(10, test_random_float(&random, -4, 1.5f)) : 0;
        const tr_vec2 gravity = random_vec2(&random, -30, 30);
        emitter(.burst = 1, .lifetime = tr_v2(2, 2), .direction = direction, .spread = 0, .speed = tr_v2(speed, speed),
                .drag = drag, .gravity = gravity, .size = tr_v2(4, 4), .align = true);
        const int ticks = test_random_int(&random, 1, 60);
        tick(ticks);
        e.frame.alpha = test_random_float(&random, 0.1f, 1);
        assert_int_equal(easel_draw(&e), 1);

        const double step = ((double)ticks - 1 + e.frame.alpha) / 60 / 20000;
        double x = 0, y = 0, vx = speed * cosf(direction), vy = speed * sinf(direction);
        for (int i = 0; i < 20000; i++) {
            x += step * (vx += step * (gravity.x - drag * vx));
            y += step * (vy += step * (gravity.y - drag * vy));
        }
        assert_near(center_of(0).x, x, 0.01);
        assert_near(center_of(0).y, y, 0.01);
        assert_near(top_edge_of(0).x, 4 * vx / hypot(vx, vy), 0.05);
        assert_near(top_edge_of(0).y, 4 * vy / hypot(vx, vy), 0.05);
        easel_close(&e);
    }
}

static void they_start_evenly_in_their_shape(void **state) {
    const double inner_shares[] = {TR_PI / 16, 0.25, 0};
    for (int shape = 0; shape < 3; shape++) {
        easel_open(&e);
        emitter(.burst = 4000, .shape = (tr_particle_shape)shape, .area = tr_v2(80, 40), .speed = tr_v2(0, 0));
        tick(1);
        assert_int_equal(easel_draw(&e), 4000);
        double inner = 0, upper_right = 0;
        for (size_t i = 0; i < 4000; i++) {
            const tr_vec2 at = tr_v2(center_of(i).x / 40, center_of(i).y / 20);
            const float reach = shape == TR_PARTICLES_BOX ? tr_max(fabsf(at.x), fabsf(at.y)) : tr_vec2_length(at);
            assert_true(reach < 1.001f && (shape != TR_PARTICLES_RING || reach > 0.999f));
            inner += tr_vec2_length(at) < 0.5f;
            upper_right += at.x > 0 && at.y > 0;
        }
        assert_near(inner / 4000, inner_shares[shape], 0.03);
        assert_near(upper_right / 4000, 0.25, 0.03);
        easel_close(&e);
    }
}

static void size_colour_and_frame_follow_the_part_of_a_life(void **state) {
    easel_open(&e);
    emitter(.burst = 1, .texture = easel_texture(24, 8), .source = ((tr_rect){0, 0, 8, 4}), .frames = 6,
            .size = tr_v2(10, 10), .end_scale = 3, .color = tr_rgb(1, 0, 0), .end_color = tr_rgb(0, 0, 1),
            .spin = tr_v2(2 * TR_PI / 3, 2 * TR_PI / 3), .blend = TR_BLEND_ADD);
    tick(45);
    assert_int_equal(easel_draw(&e), 1);
    const tr_list_quad *quad = tr_list_quad_at(&e.list, 0);
    assert_near(top_edge_of(0).y, 25, 0.01);
    assert_near(tr_vec2_distance(quad->corners[0], quad->corners[2]), 12.5, 0.01);
    assert_near(quad->color.a, 0.5, 1e-4);
    assert_near(quad->color.r, 0.125, 1e-4);
    assert_near(quad->color.b, 0.375, 1e-4);
    assert_true(quad->source.x == 8 && quad->source.y == 4 && quad->source.width == 8);
    assert_int_equal(e.list.runs.at[0].blend, TR_BLEND_ADD);
    easel_close(&e);
}

static void a_moving_emitter_leaves_an_even_trail_unless_it_is_local(void **state) {
    easel_open(&e);
    const tr_obj obj = emitter(.rate = 240, .speed = tr_v2(0, 0));
    for (int i = 0; i <= 20; i++, tick(1)) tr_mut(e.w, obj, tr_transform)->position.x = 4 * (float)i;
    assert_int_equal(easel_draw(&e), 84);
    for (size_t i = 4; i < 84; i++) assert_near(center_of(i).x, (double)i - 4, 0.01);

    tr_mut(e.w, obj, tr_particles)->local = true;
    tr_restart_particles(e.w, obj);
    for (int i = 0; i <= 20; i++, tick(1)) tr_mut(e.w, obj, tr_transform)->position.x = -4 * (float)i;
    assert_int_equal(easel_draw(&e), 84);
    for (size_t i = 0; i < 84; i++) assert_near(center_of(i).x, -80, 0.01);
    easel_close(&e);
}

static void lingering_particles_outlive_their_emitter_unchanged(void **state) {
    easel_open(&e);
    const tr_obj obj = emitter(.rate = 100, .linger = true);
    emitter(.rate = 100, .linger = true, .layer = 1); // goes with the world
    tick(30);
    const uint64_t before = fingerprint();
    tr_destroy(e.w, obj);
    assert_int_equal(fingerprint(), before);
    tick(65);
    assert_int_equal(tr_object_count(e.w), 1);
    easel_close(&e);
}

static void a_tick_looks_the_same_after_a_pause_a_rewind_or_a_load(void **state) {
    test_random random = {2};
    for (int round = 0; round < test_iterations(12); round++) {
        easel_open(&e);
        const tr_obj mover = random_emitter(&random), doomed = random_emitter(&random);
        uint64_t seen[50];
        for (int i = 0; i < 50; i++) {
            tr_set_world_position(e.w, mover, tr_v3((float)i, 0, 0));
            if (i == 25) tr_destroy(e.w, doomed);
            tick(1);
            const uint64_t hash = tr_hash(e.w);
            seen[i] = fingerprint();
            assert_int_equal(tr_hash(e.w), hash);
        }
        assert_int_equal(fingerprint(), seen[49]);
        for (int i = 42; i > 10; i -= 7) {
            assert_true(tr_rewind(e.w, 7));
            assert_int_equal(fingerprint(), seen[i]);
        }
        size_t size;
        void *saved = tr_world_save_bytes(e.w, &size, NULL);
        easel_close(&e);
        easel_open(&e);
        assert_true(tr_world_load_bytes(e.w, saved, size, "saved", NULL));
        assert_int_equal(fingerprint(), seen[14]);
        tr_free(saved);
        easel_close(&e);
    }
}

static void culling_whole_batches_loses_no_particle(void **state) {
    test_random random = {3};
    for (int round = 0; round < test_iterations(80); round++) {
        easel_open(&e);
        const tr_obj obj = random_emitter(&random);
        const tr_vec2 velocity = random_vec2(&random, -1, 1), scale = random_vec2(&random, -1.5f, 1.5f);
        tr_mut(e.w, obj, tr_transform)->scale = tr_v3(scale.x, scale.y, 1);
        for (int i = 0; i < 20; i++, tick(1))
            tr_set_world_position(e.w, obj, tr_v3(velocity.x * (float)i, velocity.y * (float)i, 0));
        const tr_vec2 corner =
            tr_v2((float)test_random_int(&random, -30, 26), (float)test_random_int(&random, -30, 26));
        const tr_rect window = {corner.x, corner.y, 4, 4};
        size_t expected = 0;
        for (size_t i = easel_draw(&e); i-- > 0;) {
            tr_vec2 low = easel_corner(&e, i, 0), high = low;
            for (int n = 1; n < 4; n++) {
                const tr_vec2 at = easel_corner(&e, i, n);
                low = tr_v2(tr_min(low.x, at.x), tr_min(low.y, at.y));
                high = tr_v2(tr_max(high.x, at.x), tr_max(high.y, at.y));
            }
            expected += tr_rect_overlaps((tr_rect){low.x, low.y, high.x - low.x, high.y - low.y}, window);
        }
        e.view.center = tr_v2(corner.x + 2, corner.y + 2);
        e.view.width = e.view.height = 4;
        assert_int_equal(easel_draw(&e), expected);
        easel_close(&e);
    }
}

static void an_emitter_keeps_little_and_draws_none_of_the_games_numbers(void **state) {
    easel_open(&e);
    const tr_rng before = *tr_world_rng(e.w);
    const tr_obj obj = emitter(.rate = 1000000, .lifetime = tr_v2(0.3f, 0.3f));
    for (int i = 0; i < 500; i++, tick(1)) tr_set_angle(e.w, obj, (float)i);
    assert_int_in_range(tr_get(e.w, obj, tr_particles)->state.batches.count, 18, 40);
    assert_memory_equal(tr_world_rng(e.w), &before, sizeof before);
    test_log_capture();
    const size_t count = easel_draw(&e);
    test_log_release();
    assert_int_equal(count, TR_MAX_PARTICLES);
    assert_contains(test_log_text(), "the oldest are left out");
    easel_close(&e);
}

static void absurd_numbers_draw_nothing_absurd(void **state) {
    const float absurd[] = {NAN, INFINITY, -INFINITY, 3e38f, -1, 1e-40f};
    test_random random = {4};
    test_log_capture();
    for (int round = 0; round < test_iterations(150); round++) {
        easel_open(&e);
        tr_particles *p = tr_mut(e.w, random_emitter(&random), tr_particles);
        p->texture = easel_texture(8, 8);
        p->source = (tr_rect){0, 0, 2, 2};
        p->frames = round % 2 ? INT32_MAX : 3;
        p->prewarm = false;
        float *fields[] = {&p->burst_interval, &p->seconds,  &p->lifetime.x, &p->area.x,  &p->direction,
                           &p->speed.y,        &p->drag,     &p->spin.x,     &p->stretch, &p->source.width,
                           &p->size.x,         &p->fade_out, &p->color.a,    &p->order,   &p->rate};
        *fields[(size_t)round % TR_COUNT(fields)] = absurd[test_random_below(&random, TR_COUNT(absurd))];
        tick(2);
        for (size_t i = easel_draw(&e); i-- > 0;) {
            const tr_list_quad *quad = tr_list_quad_at(&e.list, i);
            assert_true(isfinite(quad->corners[3].x) && quad->color.a > 0 && quad->color.a <= 1);
        }
        easel_close(&e);
    }
    test_log_release();
}

TEST_MAIN(TEST(a_burst_lives_for_its_lifetime_and_takes_its_object_along),
          TEST(a_rate_lets_out_its_number_in_its_duration),
          TEST(bursts_repeat_or_come_when_asked_and_a_restart_clears_them), TEST(a_prewarmed_emitter_starts_full),
          TEST(a_flight_is_what_small_steps_of_gravity_and_drag_give), TEST(they_start_evenly_in_their_shape),
          TEST(size_colour_and_frame_follow_the_part_of_a_life),
          TEST(a_moving_emitter_leaves_an_even_trail_unless_it_is_local),
          TEST(lingering_particles_outlive_their_emitter_unchanged),
          TEST(a_tick_looks_the_same_after_a_pause_a_rewind_or_a_load), TEST(culling_whole_batches_loses_no_particle),
          TEST(an_emitter_keeps_little_and_draws_none_of_the_games_numbers), TEST(absurd_numbers_draw_nothing_absurd))
