// Sprite animation. No device is needed.
#include "support/log.h"
#include "support/memory.h"
#include "support/test.h"

#include <troupe/animation.h>

// With cells of 10 pixels, and two ticks to a frame.
static tr_clip *add_clip(tr_world *w, tr_obj obj, const char *name, tr_clip clip) {
    clip.name = tr_intern(name);
    clip.cell = tr_v2(10, 10);
    clip.seconds = 2.0f / 60;
    return tr_add_clip(w, obj, &clip);
}

// The column that shows after each of `ticks` ticks, as digits.
static const char *watch(tr_world *w, tr_obj obj, int ticks) {
    char *columns = test_keep((size_t)ticks + 1);
    for (int i = 0; i < ticks; i++) {
        tr_tick(w);
        columns[i] = (char)('0' + (int)tr_get(w, obj, tr_sprite)->source.x / 10);
    }
    return columns;
}

static void the_first_clip_plays_and_loops_without_drifting(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    tr_add_clip(w, obj, &(tr_clip){.name = tr_intern("run"), .cell = {10, 20}, .row = 2, .first = 1, .count = 3});
    add_clip(w, obj, "other", (tr_clip){.first = 9});
    const tr_rect source = tr_get(w, obj, tr_sprite)->source;
    assert_true(source.x == 10 && source.y == 40 && source.width == 10 && source.height == 20);
    for (int lap = 0; lap < 2000; lap++) assert_string_equal(watch(w, obj, 18), "111111222222333333");
    assert_false(tr_get(w, obj, tr_animator)->finished);
    tr_world_destroy(w);
}

static void cells_go_on_in_the_next_row(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "run", (tr_clip){.columns = 4, .row = 1, .first = 3, .count = 3});
    assert_string_equal(watch(w, obj, 6), "330011");
    assert_true(tr_get(w, obj, tr_sprite)->source.y == 20);
    tr_world_destroy(w);
}

static void listed_frames_have_their_own_cells_sources_and_durations(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    tr_clip *clip = add_clip(w, obj, "hurt", (tr_clip){.texture = tr_texture_at("hurt.png")});
    for (int i = 0; i < 3; i++) {
        const tr_clip_frame frames[] = {{.cell = 7}, {.cell = 2, .seconds = 4.0f / 60}, {.source = {50, 1, 2, 3}}};
        tr_list_push(w, &clip->frames, tr_clip_frame, frames[i]);
    }
    assert_string_equal(watch(w, obj, 10), "7722225577");
    assert_string_equal(tr_name_text(tr_get(w, obj, tr_sprite)->texture.path), "hurt.png");
    tr_world_destroy(w);
}

static void a_clip_that_plays_once_finishes_after_its_last_frame_and_stays(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "die", (tr_clip){.count = 3, .once = true});
    assert_string_equal(watch(w, obj, 5), "00112");
    assert_false(tr_get(w, obj, tr_animator)->finished);
    assert_string_equal(watch(w, obj, 1), "2");
    assert_true(tr_get(w, obj, tr_animator)->finished && tr_play_clip(w, obj, "die"));
    assert_string_equal(watch(w, obj, 3), "222");

    assert_true(tr_restart_clip(w, obj, "die"));
    assert_false(tr_get(w, obj, tr_animator)->finished);
    assert_string_equal(watch(w, obj, 3), "001");
    tr_world_destroy(w);
}

static void playing_the_current_clip_does_not_restart_it(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "idle", (tr_clip){.count = 4});
    add_clip(w, obj, "run", (tr_clip){.first = 5, .count = 2});
    assert_string_equal(watch(w, obj, 3), "001");
    assert_true(tr_play_clip(w, obj, "idle"));
    assert_false(tr_play_clip(w, obj, "fly") || tr_play_clip(w, obj, NULL) || tr_play_clip(w, TR_NO_OBJ, "idle"));
    assert_string_equal(watch(w, obj, 3), "122");
    assert_true(tr_play_clip(w, obj, "run") && tr_get(w, obj, tr_sprite)->source.x == 50);
    assert_string_equal(watch(w, obj, 5), "55665");
    tr_world_destroy(w);
}

static void a_clip_replaces_the_one_of_its_name(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "idle", (tr_clip){.count = 4});
    add_clip(w, obj, "run", (tr_clip){0});
    add_clip(w, obj, "idle", (tr_clip){.first = 8});
    assert_int_equal(tr_get(w, obj, tr_animator)->clips.count, 2);
    assert_string_equal(watch(w, obj, 4), "8888");
    assert_null(add_clip(w, TR_NO_OBJ, "idle", (tr_clip){0}));
    assert_aborts("has no name", tr_add_clip(w, obj, &(tr_clip){0}));
    tr_world_destroy(w);
}

static void speed_scales_time_and_no_speed_leaves_the_clip(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "run", (tr_clip){.count = 5});
    tr_mut(w, obj, tr_animator)->speed = 4;
    assert_string_equal(watch(w, obj, 4), "0241");
    tr_mut(w, obj, tr_animator)->speed = 0;
    assert_string_equal(watch(w, obj, 3), "333");
    const float speeds[] = {-3, 1e30f, INFINITY, NAN};
    for (int i = 0; i < 4; i++) {
        tr_mut(w, obj, tr_animator)->speed = speeds[i];
        assert_int_equal(strspn(watch(w, obj, 8), "01234"), 8);
    }
    tr_world_destroy(w);
}

static void animation_rewinds_and_is_cloned(void **state) {
    (void)state;
    tr_world *w = tr_world_create(&(tr_world_options){.history = 16});
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "run", (tr_clip){.count = 5});
    assert_string_equal(watch(w, obj, 3), "001");
    uint64_t hash = tr_hash(w);
    add_clip(w, obj, "die", (tr_clip){.first = 8, .once = true});
    tr_play_clip(w, obj, "die");
    assert_string_equal(watch(w, obj, 4), "8888");

    assert_true(tr_rewind(w, 4));
    assert_int_equal(tr_hash(w), hash);
    assert_true(tr_get(w, obj, tr_sprite)->source.x == 10 && !tr_play_clip(w, obj, "die"));
    tr_obj copy = tr_clone(w, obj);
    tr_destroy(w, obj);
    assert_string_equal(watch(w, copy, 5), "12233");
    tr_world_destroy(w);
}

static const char scene[] = "{\"objects\": [{\"name\": \"coin\", \"components\": [\n"
                            "  {\"type\": \"Animator\", \"playing\": \"%s\", \"clips\": [\n"
                            "    {\"name\": \"spin\", \"cell\": [10, 10], \"seconds\": 0.05,\n"
                            "     \"frames\": [{\"cell\": 4}, {\"source\": [20, 0, 8, 8]}]}]}]}]}";

static tr_world *load(const char *path) {
    tr_world *w = tr_world_create(NULL);
    tr_error error;
    if (!tr_scene_load(w, path, &error)) fail_msg("%d: %s", error.line, error.message);
    return w;
}

static void clips_load_from_a_scene_and_survive_a_save(void **state) {
    (void)state;
    tr_world *w = load(test_write_text("coin.json", test_format(scene, "spin")));
    assert_true(tr_get(w, tr_find(w, "coin"), tr_sprite)->source.x == 40);
    assert_string_equal(watch(w, tr_find(w, "coin"), 3), "444");
    assert_true(tr_scene_save(w, test_scratch_path("saved.json"), NULL));
    tr_world_destroy(w);

    w = load(test_scratch_path("saved.json"));
    assert_true(tr_scene_save(w, test_scratch_path("again.json"), NULL));
    assert_string_equal(test_read_text(test_scratch_path("again.json")),
                        test_read_text(test_scratch_path("saved.json")));
    assert_string_equal(watch(w, tr_find(w, "coin"), 4), "2224");
    tr_world_destroy(w);
}

static void a_misspelt_clip_in_a_scene_is_reported_once(void **state) {
    (void)state;
    tr_world *w = load(test_write_text("coin.json", test_format(scene, "spinn")));
    test_log_capture();
    watch(w, tr_find(w, "coin"), 3);
    test_log_release();
    assert_string_equal(test_log_text(), "warn: an Animator has no clip \"spinn\" to play; did you mean \"spin\"?\n");
    tr_world_destroy(w);
}

static void playing_a_clip_that_is_nearly_there_is_warned_of(void **state) {
    (void)state;
    tr_world *w = tr_world_create(NULL);
    tr_obj obj = tr_spawn(w, NULL);
    add_clip(w, obj, "walk", (tr_clip){.count = 4});
    test_log_capture();
    assert_false(tr_play_clip(w, obj, "fly") || tr_play_clip(w, obj, "Walk") || tr_restart_clip(w, obj, "Walk"));
    test_log_release();
    assert_string_equal(test_log_text(), "warn: an Animator has no clip \"Walk\" to play; did you mean \"walk\"?\n");
    tr_world_destroy(w);
}

TEST_MAIN(TEST(playing_a_clip_that_is_nearly_there_is_warned_of), TEST(the_first_clip_plays_and_loops_without_drifting),
          TEST(cells_go_on_in_the_next_row), TEST(listed_frames_have_their_own_cells_sources_and_durations),
          TEST(a_clip_that_plays_once_finishes_after_its_last_frame_and_stays),
          TEST(playing_the_current_clip_does_not_restart_it), TEST(a_clip_replaces_the_one_of_its_name),
          TEST(speed_scales_time_and_no_speed_leaves_the_clip), TEST(animation_rewinds_and_is_cloned),
          TEST(clips_load_from_a_scene_and_survive_a_save), TEST(a_misspelt_clip_in_a_scene_is_reported_once))
