// Senses, targets, influence maps and points.
#include "nav/ground.h"

#include <troupe/ai.h>
#include <troupe/assets.h>
#include <troupe/behavior.h>

enum { RED = 1, BLUE = 2 };

/// It looks along -z, in every tick.
static tr_obj watcher(float x, float z) {
    return tr_spawn_with(w, "watcher", (tr_transform, .position = tr_v3(x, 0, z)) (tr_perceivable, .teams = RED) (tr_senses, .notices = BLUE, .eye = tr_v3(0, 1.5f, 0), .interval = 0, .memory = 1));
}

static tr_obj thing(float x, float z) {
    return tr_spawn_with(w, "thing", (tr_transform, .position = tr_v3(x, 0, z)) (tr_perceivable, .teams = BLUE, .center = tr_v3(0, 1, 0)));
}

static bool sees(tr_obj observer, tr_obj o) {
    const tr_percept *percept = tr_percept_of(w, observer, o);
    return percept && percept->visible;
}

// ---- Senses ----

static void sight_keeps_to_its_cone_its_range_and_its_teams(void **state) {
    const tr_obj eye = watcher(0, 0), ahead = thing(0, -10), behind = thing(0, 10), far = thing(0, -31);
    const tr_obj aside = thing(10, -5), close = thing(0, 0.5f), friend = watcher(0, -5), dim = thing(1, -10);
    tr_mut(w, dim, tr_perceivable)->visibility = 0.25f;
    run(1);
    assert_true(sees(eye, ahead) && sees(eye, close));
    assert_false(sees(eye, behind) || sees(eye, far) || sees(eye, aside) || sees(eye, friend) || sees(eye, dim));
    tr_mut(w, eye, tr_senses)->facing = tr_v3(0, 0, 3);
    run(1);
    assert_true(sees(eye, behind) && !sees(eye, ahead));
}

static void a_wall_hides_all_but_what_shows_over_it(void **state) {
    block(tr_v3(0, 0.7f, -5), tr_v3(10, 1.4f, 0.2f));
    const tr_obj eye = watcher(0, 0), low = thing(0, -10), tall = thing(2, -10);
    tr_mut(w, tall, tr_perceivable)->top = tr_v3(0, 1.8f, 0);
    tr_add(w, tall, tr_character_mover, .gravity_scale = 0, .height = 2); // which must not hide itself
    tr_physics_sync(w);
    run(1);
    assert_true(!sees(eye, low) && sees(eye, tall));
    assert_at(tr_percept_of(w, eye, tall)->offset, 0, 1.8f, 0);
    tr_mut(w, eye, tr_senses)->blocked_by = 2;
    run(1);
    assert_true(sees(eye, low));
}

static void a_grids_walls_block_sight_in_2d(void **state) {
    const tr_obj map = lay_grid(5, "....."
                                   "..#.."
                                   ".....");
    tr_nav_sync(w);
    const tr_obj eye =
        tr_spawn_with(w, "eye", (tr_transform, .position = cell(0, 1)) (tr_senses, .facing = tr_v3(1, 0, 0), .walls = map));
    const tr_obj hidden = tr_spawn_with(w, "hidden", (tr_transform, .position = cell(4, 1)) (tr_perceivable));
    const tr_obj open = tr_spawn_with(w, "open", (tr_transform, .position = cell(1, 1)) (tr_perceivable));
    run(1);
    assert_true(sees(eye, open) && !sees(eye, hidden));
}

static void what_leaves_sight_is_remembered_where_it_was_and_then_forgotten(void **state) {
    const tr_obj eye = watcher(0, 0), runner = thing(0, -10);
    for (int i = 0; i < 10; i++) tr_translate(w, runner, tr_v3(0.1f, 0, 0)), run(1);
    assert_about(tr_percept_of(w, eye, runner)->velocity.x, 6, 1e-3);
    assert_about(tr_percept_of(w, eye, runner)->seen_for, 9 / 60.0, 1e-4);
    tr_mut(w, eye, tr_senses)->facing = tr_v3(0, 0, 1);
    run(1);
    tr_translate(w, runner, tr_v3(5, 0, 0));
    run(30);
    assert_at(tr_percept_of(w, eye, runner)->position, 1, 0, -10);
    assert_about(tr_percept_of(w, eye, runner)->age, 0.5, 1e-3);
    run(32);
    assert_null(tr_percept_of(w, eye, runner));
}

static void what_is_destroyed_or_switched_off_is_forgotten_at_once(void **state) {
    const tr_obj eye = watcher(0, 0), a = thing(0, -10), b = thing(1, -10), c = thing(2, -10);
    run(1);
    assert_int_equal(tr_get(w, eye, tr_senses)->percepts.count, 3);
    tr_destroy(w, a);
    tr_set_active(w, b, false);
    tr_enable(w, c, tr_get(w, c, tr_perceivable), false);
    run(1);
    assert_int_equal(tr_get(w, eye, tr_senses)->percepts.count, 0);
    assert_int_equal(tr_get(w, c, tr_perceivable)->seen_by.count, 0);
}

static void an_object_knows_who_sees_it(void **state) {
    const tr_obj first = watcher(0, 0), second = watcher(1, 0), seen = thing(0, -10);
    watcher(0, -20);
    run(1);
    assert_int_equal(tr_get(w, seen, tr_perceivable)->seen_by.count, 2);
    assert_int_equal(tr_get(w, seen, tr_perceivable)->seen_by_teams, RED);
    tr_destroy(w, first);
    run(1);
    assert_same(*tr_list_get(w, &tr_get(w, seen, tr_perceivable)->seen_by, 0), second);
    tr_destroy(w, second);
    run(1);
    assert_int_equal(tr_get(w, seen, tr_perceivable)->seen_by.count, 0);
    assert_int_equal(tr_get(w, seen, tr_perceivable)->seen_by_teams, 0);
}

static void a_noise_is_heard_within_its_range_and_a_hit_reveals(void **state) {
    const tr_obj near = watcher(0, 0), far = watcher(0, -20), keen = watcher(1, -20), source = thing(0, 5);
    tr_mut(w, keen, tr_senses)->hearing = 3;
    tr_defer(w, tr_noise, .source = source, .position = tr_v3(0, 0, 5));
    tr_defer(w, tr_noise, .position = tr_v3(3, 0, 0));
    run(1);
    assert_true(tr_percept_of(w, near, source)->heard && !sees(near, source));
    assert_at(tr_percept_of(w, near, TR_NO_OBJ)->position, 3, 0, 0);
    assert_non_null(tr_percept_of(w, keen, source));
    assert_null(tr_percept_of(w, far, source));
    assert_at(tr_make_aware(w, far, source)->position, 0, 0, 5);
    run(1);
    assert_non_null(tr_percept_of(w, far, source));
    assert_null(tr_make_aware(w, source, far));
}

static void looks_keep_to_the_budget_and_each_has_its_turn(void **state) {
    tr_single(w, tr_ai_settings)->sight_rays = 2;
    const tr_obj seen = thing(0, -10);
    for (int i = 0; i < 10; i++) watcher(0, (float)i);
    for (uint32_t tick = 1; tick <= 5; tick++) {
        run(1);
        assert_int_equal(tr_get(w, seen, tr_perceivable)->seen_by.count, 2 * tick);
    }
}

// ---- Targets ----

static void a_target_is_chosen_by_score_after_a_reaction_and_held_loyally(void **state) {
    const tr_obj eye = watcher(0, 0), near = thing(0, -10), far = thing(0, -12);
    tr_add(w, eye, tr_targeting, .name = tr_intern("foe"), .reaction = 0.2f);
    tr_add(w, eye, tr_targeting, .name = tr_intern("friend"), .teams = RED);
    run(10);
    assert_null(tr_chosen_target(w, eye, "foe"));
    run(5);
    assert_same(tr_chosen_target(w, eye, "foe")->obj, near);
    assert_null(tr_chosen_target(w, eye, "friend"));
    tr_translate(w, far, tr_v3(0, 0, 4));
    run(1);
    assert_same(tr_chosen_target(w, eye, "foe")->obj, near);
    tr_mut(w, far, tr_perceivable)->priority = 1;
    run(1);
    assert_same(tr_chosen_target(w, eye, "foe")->obj, far);
    tr_make_aware(w, eye, near)->bias = 2;
    run(1);
    assert_same(tr_chosen_target(w, eye, "foe")->obj, near);
    tr_destroy(w, near);
    assert_true(tr_same(tr_chosen_target(w, eye, "foe")->obj, near)); // until the next tick
    run(1);
    assert_same(tr_chosen_target(w, eye, "foe")->obj, far);
}

// ---- Influence and points ----

// A floor 24 m square. A deck is over its corner at +x +z, 3 m up, with no way there. A wall runs along z = -4.
static tr_obj lay_level(void) {
    block(tr_v3(0, -0.5f, 0), tr_v3(24, 1, 24));
    block(tr_v3(8, 2.9f, 8), tr_v3(8, 0.2f, 8));
    block(tr_v3(-3, 1.5f, -4), tr_v3(18, 3, 0.3f));
    const tr_obj map = tr_spawn_with(w, "map", (tr_nav_surface, .cell_size = 0.4f) (tr_influence_map, .name = tr_intern("danger"), .half_life = 1));
    tr_physics_sync(w);
    tr_nav_sync(w);
    return map;
}

static tr_obj menace(tr_vec3 position, float radius) {
    return tr_spawn_with(w, "menace", (tr_transform, .position = position) (tr_influence, .name = tr_intern("danger"), .radius = radius));
}

static float danger(float x, float y, float z) {
    return tr_influence_at(w, "danger", tr_v3(x, y, z));
}

static void influence_keeps_to_its_floor_and_goes_around_walls(void **state) {
    lay_level();
    menace(tr_v3(8, 3, 8), 8);
    menace(tr_v3(-6, 0, -3), 8);
    run(1);
    assert_about(danger(8, 3, 8), 1, 1e-6);
    assert_about(danger(8, 0, 8), 0, 0);
    assert_about(danger(-6, 0, 1), 0.5, 0.15);
    assert_about(danger(-6, 0, -5), 0, 0);
    assert_about(danger(100, 0, 0), 0, 0);
    assert_about(tr_influence_at(w, "other", tr_v3(8, 3, 8)), 0, 0);
}

static void influence_adds_up_within_the_budget_and_fades(void **state) {
    lay_level();
    tr_single(w, tr_ai_settings)->influence_spots = 1;
    const tr_obj a = menace(tr_v3(0, 0, 4), 5), b = menace(tr_v3(0, 0, 4), 5), c = menace(tr_v3(0, 0, 4), 5);
    run(2);
    assert_about(danger(0, 0, 4), 0, 0);
    run(1);
    assert_about(danger(0, 0, 4), 3, 1e-6);
    tr_destroy(w, a), tr_destroy(w, b), tr_destroy(w, c);
    tr_add_influence(w, "danger", tr_v3(-8, 0, 8), 4, 3);
    run(15);
    assert_about(danger(-8, 0, 8), 4, 1e-6);
    run(45);
    assert_about(danger(0, 0, 4), 1.5, 1e-3);
}

// Gives the ticks that it took.
static int search(tr_obj o, tr_vec3 around, float radius, const tr_point_rule *rules, size_t count) {
    tr_find_point(w, o, around, radius, rules, count);
    int ticks = 1;
    for (run(1); tr_get(w, o, tr_point_finder)->status < TR_POINT_FOUND; run(1)) assert_true(++ticks < 1000);
    return ticks;
}

static void the_nearest_cover_is_found_and_no_budget_changes_which(void **state) {
    lay_level();
    const tr_obj o = watcher(7, -3);
    const tr_vec3 threat = tr_v3(0, 1.5f, 3);
    const tr_point_rule rules[] = {{TR_POINT_HIDDEN, .required = true, .point = threat}, {TR_POINT_WALK, .weight = 1}};
    const int quick = search(o, at(o), 12, rules, 2);
    const tr_vec3 cover = tr_get(w, o, tr_point_finder)->point;
    assert_true(cover.z < -4 && tr_vec3_distance(cover, at(o)) < 4);
    assert_true(tr_physics_raycast(w, tr_v3(cover.x, 1.5f, cover.z), threat, NULL, NULL));
    tr_single(w, tr_ai_settings)->point_rays = 1;
    assert_true(search(o, at(o), 12, rules, 2) > quick);
    assert_at(tr_get(w, o, tr_point_finder)->point, cover.x, cover.y, cover.z);
}

static void points_shun_influence_and_obstacles_and_may_not_exist(void **state) {
    lay_level();
    menace(tr_v3(-4, 0, 4), 8);
    const tr_obj o = watcher(0, 4);
    const tr_point_rule rules[] = {
        {TR_POINT_NEAR, .weight = 0.2f, .point = at(o), .distance = 4, .slack = 1.5f, .required = true},
        {TR_POINT_INFLUENCE, .weight = -5, .name = tr_intern("danger")}};
    search(o, at(o), 8, rules, 2);
    const tr_vec3 first = tr_get(w, o, tr_point_finder)->point;
    assert_true(first.x > 0 && first.y < 1 && fabsf(tr_vec3_distance(first, at(o)) - 4) < 1.5f);
    tr_spawn_with(w, "crate", (tr_transform, .position = first) (tr_nav_obstacle));
    tr_nav_sync(w);
    search(o, at(o), 8, rules, 2);
    assert_true(tr_vec3_distance(tr_get(w, o, tr_point_finder)->point, first) > 0.5f);
    search(o, at(o), 30, &(tr_point_rule){TR_POINT_ABOVE, .required = true, .point = tr_v3(0, 1, 0)}, 1);
    assert_int_equal(tr_get(w, o, tr_point_finder)->status, TR_POINT_NONE); // the deck cannot be reached
}

// Where the rays are skipped, the result must be that of trying every spot.
static void a_search_finds_the_best_score_of_all(void **state) {
    lay_level();
    const tr_obj o = watcher(0, 0);
    tr_rng rng = tr_rng_seeded(7);
    for (int i = 0; i < 10; i++) {
        tr_point_rule rules[2] = {{.test = TR_POINT_SEES}, {TR_POINT_NEAR, .weight = 1}};
        rules[0].point = tr_rng_vec3(&rng, tr_v3(-10, 1, -10), tr_v3(10, 1, 10));
        rules[1].point = tr_rng_vec3(&rng, tr_v3(-10, 0, -10), tr_v3(10, 0, 10));
        float best = -INFINITY;
        const float weight = tr_rng_range(&rng, -0.5f, 0.5f);
        for (int seen = 0; seen < 2; seen++) {
            rules[0] =
                (tr_point_rule){seen ? TR_POINT_SEES : TR_POINT_HIDDEN, .required = true, .point = rules[0].point};
            search(o, at(o), 20, rules, 2);
            const tr_point_finder *finder = tr_get(w, o, tr_point_finder);
            if (finder->status == TR_POINT_FOUND) best = tr_max(best, finder->score + (seen ? weight : 0));
        }
        rules[0].required = false, rules[0].weight = weight;
        search(o, at(o), 20, rules, 2);
        assert_about(tr_get(w, o, tr_point_finder)->score, best, 1e-6);
    }
}

// ---- All together ----

static void guards_stroll_chase_and_rewind_exactly(void **state) {
    tr_assets *assets = tr_assets_create(test_source_path("tests/ai"));
    tr_world_set_assets(w, assets);
    lay_level();
    *tr_single(w, tr_ai_settings) = tr_value(tr_ai_settings, .sight_rays = 1, .point_rays = 1, .influence_spots = 1);
    tr_obj guards[3];
    for (int i = 0; i < 3; i++) {
        guards[i] = watcher((float)i * 3, 4);
        tr_mut(w, guards[i], tr_senses)->field_of_view = 7;
        tr_add(w, guards[i], tr_nav_agent);
        tr_add(w, guards[i], tr_targeting);
        tr_add(w, guards[i], tr_influence, .name = tr_intern("danger"));
        tr_add(w, guards[i], tr_behavior, .tree = ((tr_behavior_file){tr_intern("guard.tree")}));
    }
    run(40);
    assert_true(tr_vec3_distance(at(guards[0]), tr_v3(0, 0, 4)) > 0.5f);
    const tr_obj thief = thing(-8, 0);
    run(1);
    tr_snapshot *before = tr_snapshot_take(w);
    for (int i = 0; i < 40; i++) {
        run(7);
        const uint64_t hash = tr_hash(w);
        assert_true(tr_rewind(w, 5));
        run(5);
        assert_true(tr_hash(w) == hash);
    }
    assert_within(at(guards[0]), at(thief), 2.5f);
    tr_ai_show(w, guards[0]);
    size_t shapes;
    tr_debug_shapes(w, &shapes);
    assert_true(shapes >= 3);

    const uint64_t hash = tr_hash(w);
    restart((tr_world_options){.groups = ""});
    tr_world_set_assets(w, assets);
    tr_snapshot_restore(w, before);
    run(280);
    assert_true(tr_hash(w) == hash);
    tr_snapshot_free(before);
    restart((tr_world_options){0});
    tr_assets_destroy(assets);
}

static void numbers_that_are_not_sound_harm_nothing(void **state) {
    const tr_obj map = lay_level(), o = watcher(0, 0), seen = thing(0, -2), lost = thing(NAN, 0);
    test_log_capture();
    menace(tr_v3(NAN, 0, 0), 5), menace(tr_v3(0, 0, 0), NAN), menace(tr_v3(0, 0, 0), INFINITY);
    tr_add(w, o, tr_targeting, .range = INFINITY);
    tr_mut(w, o, tr_senses)->interval = tr_mut(w, map, tr_influence_map)->half_life = NAN;
    *tr_single(w, tr_ai_settings) = (tr_ai_settings){.spacing = NAN};
    search(o, at(o), NAN, &(tr_point_rule){TR_POINT_SEES, .weight = NAN, .point = tr_v3(NAN, 0, 0)}, 1);
    run(3);
    test_log_release();
    assert_true(sees(o, seen) && !sees(o, lost));
    assert_about(danger(3, 0, 3), 1, 1e-6);
}

TEST_MAIN(WORLD_TEST(sight_keeps_to_its_cone_its_range_and_its_teams),
          WORLD_TEST(a_wall_hides_all_but_what_shows_over_it), WORLD_TEST(a_grids_walls_block_sight_in_2d),
          WORLD_TEST(what_leaves_sight_is_remembered_where_it_was_and_then_forgotten),
          WORLD_TEST(what_is_destroyed_or_switched_off_is_forgotten_at_once), WORLD_TEST(an_object_knows_who_sees_it),
          WORLD_TEST(a_noise_is_heard_within_its_range_and_a_hit_reveals),
          WORLD_TEST(looks_keep_to_the_budget_and_each_has_its_turn),
          WORLD_TEST(a_target_is_chosen_by_score_after_a_reaction_and_held_loyally),
          WORLD_TEST(influence_keeps_to_its_floor_and_goes_around_walls),
          WORLD_TEST(influence_adds_up_within_the_budget_and_fades),
          WORLD_TEST(the_nearest_cover_is_found_and_no_budget_changes_which),
          WORLD_TEST(points_shun_influence_and_obstacles_and_may_not_exist),
          WORLD_TEST(a_search_finds_the_best_score_of_all), WORLD_TEST(guards_stroll_chase_and_rewind_exactly),
          WORLD_TEST(numbers_that_are_not_sound_harm_nothing))
