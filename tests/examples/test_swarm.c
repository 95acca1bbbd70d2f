// The swarm, played headless.
#include "render/renderer.h"
#include "support/test.h"
#include "swarm.h"

static tr_config *config;
static tr_app *app;

static int end_game(void **state) {
    tr_app_destroy(app);
    tr_config_free(config);
    app = NULL;
    config = NULL;
    return 0;
}

static tr_world *start(const char *script, int threads) {
    end_game(NULL);
    tr_error error;
    config = tr_config_load(test_source_path("examples/swarm"), &error);
    assert_non_null(config);
    config->threads = threads;
    config->history = 10;
    const tr_app_options options = {.input = test_write_text("swarm.input", script), .steps = 9999, .headless = true};
    if (!(app = tr_app_create(config, &options, &error))) fail_msg("%s", error.message);
    return tr_app_world(app);
}

static uint64_t hash_at(uint64_t step) {
    while (tr_app_steps(app) < step) assert_true(tr_app_update(app));
    return tr_hash(tr_app_world(app));
}

static int count_of(const tr_type *type) {
    int count = 0;
    tr_each_object (tr_app_world(app), obj, .type = type) count++;
    return count;
}

static void one_thread_and_two_play_the_same_game(void **state) {
    const char *script = "1 across 1\n5 beam 1\n20 more 1\n30 fewer 1\n";
    start(script, 1);
    const uint64_t alone = hash_at(70);
    start(script, 2);
    assert_int_equal(hash_at(70), alone);
    start("1 across -1\n", 2);
    assert_int_not_equal(hash_at(70), alone);
}

static void keys_double_and_halve_the_crowd(void **state) {
    start("2 more 1\n3 fewer 1\n4 fewer 0\n5 fewer 1\n6 fewer 0\n7 fewer 1\n8 fewer 0\n9 fewer 1\n", 2);
    static const int motes[] = {12500, 25000, 12500, 12500, 6250, 6250, 3125, 3125, 3125};
    for (size_t i = 0; i < sizeof motes / sizeof *motes; i++) {
        hash_at(i + 1);
        assert_int_equal(count_of(TR_TYPE(Mote)), motes[i]);
        assert_int_equal(count_of(TR_TYPE(Queen)), 10 + motes[i] / 500);
    }
}

static void rewinding_undoes_a_change_of_size_and_the_game_goes_on_as_if_it_had_not_been(void **state) {
    start("1 across 1\n", 2);
    const uint64_t earlier = hash_at(6), later = hash_at(16);
    start("1 across 1\n8 more 1\n9 more 0\n13 rewind 1\n19 rewind 0\n", 2);
    hash_at(12);
    assert_int_equal(count_of(TR_TYPE(Mote)), 25000);
    assert_int_equal(hash_at(18), earlier);
    assert_int_equal(count_of(TR_TYPE(Mote)), 12500);
    assert_int_equal(hash_at(28), later);
}

static void motes_take_after_queens(void **state) {
    const tr_world *w = start("1 fewer 1\n", 1);
    hash_at(65);
    tr_each_object (w, obj, .with = TR_TYPES(Mote)) {
        const int32_t hue = tr_get(w, obj, Mote)->hue;
        assert_int_in_range(hue, 0, count_of(TR_TYPE(Queen)) - 1);
        assert_true(tr_get(w, obj, tr_sprite)->tint.g == glow(color_of(hue), MOTE_GLOW).g);
    }
}

// Puts a queen beside a ship that can be hurt, and gives the ship a few steps later.
static const Ship *meet_queen(const char *script, float x) {
    tr_world *w = start(script, 1);
    hash_at(1);
    const tr_obj ship = tr_find(w, "ship");
    tr_mut(w, ship, Ship)->safe = 0;
    tr_each_object (w, queen, .with = TR_TYPES(Queen)) {
        tr_teleport(w, queen, tr_v3(x, 0, 0));
        break;
    }
    hash_at(6);
    return tr_get(w, ship, Ship);
}

static void the_beam_slays_a_queen_ahead_and_a_touch_costs_a_shield(void **state) {
    assert_int_equal(meet_queen("2 beam 1\n", 5)->score, 1);
    assert_int_equal(meet_queen("2 beam 1\n", -5)->score, 0);
    assert_int_equal(meet_queen("2 beam 0\n", 5)->shields, SHIELDS);
    assert_int_equal(meet_queen("2 beam 0\n", 0.5f)->shields, SHIELDS - 1);
}

static void all_that_comes_from_the_atlas_is_one_draw_call(void **state) {
    test_needs_gpu();
    tr_world *w = start("1 beam 1\n", 1);
    hash_at(3);
    tr_draw_list list = {0};
    tr_frame frame = {.alpha = 0.5f};
    const tr_view view = tr_camera_view(w, &frame, 160, 90);
    tr_draw_begin(&list, w, &frame, &view);
    tr_draw_end(&list, w, &frame);

    tr_renderer *renderer = tr_renderer_create(&(tr_renderer_options){0}, NULL);
    assert_non_null(renderer);
    static uint8_t pixels[160 * 90 * 4];
    assert_true(tr_renderer_capture(renderer, &list, pixels, NULL));
    assert_uint_in_range(tr_renderer_stats(renderer).quads, 3000, 10000); // the rest is out of view
    assert_int_equal(tr_renderer_stats(renderer).draw_calls, 1);
    tr_renderer_destroy(renderer);
    tr_draw_list_free(&list);
}

#define GAME_TEST(function) cmocka_unit_test_teardown(function, end_game)
TEST_MAIN(GAME_TEST(one_thread_and_two_play_the_same_game), GAME_TEST(keys_double_and_halve_the_crowd),
          GAME_TEST(rewinding_undoes_a_change_of_size_and_the_game_goes_on_as_if_it_had_not_been),
          GAME_TEST(motes_take_after_queens), GAME_TEST(the_beam_slays_a_queen_ahead_and_a_touch_costs_a_shield),
          GAME_TEST(all_that_comes_from_the_atlas_is_one_draw_call))
