// Surfaces, held to what a real character mover can do on them; and going back in time.
#include "nav/ground.h"
#include "nav/nav.h"

#include <troupe/save.h>
#include <troupe/unstable/diff.h>

static tr_obj slab(float x, float top, float z, float width, float depth) {
    return block(tr_v3(x, top - 0.15f, z), tr_v3(width, 0.3f, depth));
}

static tr_obj pillar(float x, float top, float z, float width, float depth) {
    return block(tr_v3(x, top / 2, z), tr_v3(width, top, depth));
}

#define lay_surface(...) tr_spawn_with(w, "map", (tr_nav_surface, __VA_ARGS__))

static bool reaches(tr_vec3 from, tr_vec3 to) {
    tr_nav_point points[32];
    tr_nav_sync(w);
    const tr_nav_route found = tr_nav_find(w, ANY, from, to, points, 32);
    return !found.partial && tr_vec3_distance(points[found.count - 1].position, to) < 0.2f;
}

static tr_obj dispatch_mover(tr_vec3 from, tr_vec3 to) {
    const tr_obj o = dispatch(from, to);
    tr_add(w, o, tr_character_mover);
    return o;
}

static void assert_goes(tr_obj o, tr_vec3 to, int most) {
    agent(o)->goal = to;
    settle(o, most);
    if (tr_vec3_distance(at(o), to) > 0.25f) fail_msg("it ended at %g %g %g", at(o).x, at(o).y, at(o).z);
}

// ---- What can be walked on ----

static void doors_ceilings_and_steps_are_measured_against_the_agent(void **state) {
    const tr_vec3 west = {-1.5f, 0, 0}, east = {1.5f, 0, 0};
    slab(0, 0, 0, 5, 3);
    pillar(0, 3, -1, 0.02f, 1);
    pillar(0, 3, 1, 0.02f, 1);
    const tr_obj map = lay_surface(.radius = 0.3f);
    assert_true(reaches(west, east));
    tr_mut(w, map, tr_nav_surface)->radius = 0.55f;
    assert_false(reaches(west, east));
    tr_mut(w, map, tr_nav_surface)->radius = 0.3f;
    const tr_obj bar = block(tr_v3(0, 1.8f, 0), tr_v3(0.4f, 0.1f, 3));
    assert_false(reaches(west, east));
    tr_set_world_position(w, bar, tr_v3(0, 1.9f, 0));
    assert_true(reaches(west, east));
    tr_set_world_position(w, bar, tr_v3(0, 0.3f, 0));
    assert_false(reaches(west, east));
    collider(bar)->trigger = true;
    assert_true(reaches(west, east));
    collider(bar)->trigger = false;
    tr_add(w, bar, tr_rigid_body);
    assert_true(reaches(west, east));
    body(bar)->motion = TR_MOTION_STATIC;
    assert_false(reaches(west, east));
    tr_set_world_position(w, bar, tr_v3(0, 0.24f, 0));
    assert_true(reaches(west, east));
}

static void a_slope_is_climbed_up_to_the_limit_as_a_hull_or_a_mirrored_mesh(void **state) {
    slab(-1, 0, 0, 2, 2);
    slab(3, 2, 0, 2, 2);
    const tr_obj map = lay_surface(.max_slope = 1.05f, .step_height = 0.05f), ramp = tr_spawn(w, "ramp");
    tr_rigid_collider *wedge = tr_add(w, ramp, tr_rigid_collider, .shape = TR_COLLIDER_HULL);
    for (int i = 0; i < 7; i++)
        tr_list_push(w, &wedge->points, tr_vec3, tr_v3(i % 3 ? 2 : 0, i % 3 == 2 ? 2 : 0, i % 2 ? 1 : -1));
    for (int mesh = 0; mesh < 2; mesh++) {
        tr_mut(w, map, tr_nav_surface)->max_slope = 1.05f;
        assert_true(reaches(tr_v3(-1, 0, 0), tr_v3(3, 2, 0)));
        tr_vec3 end;
        assert_false(tr_nav_raycast(w, ANY, tr_v3(-1, 0, 0), tr_v3(1.25f, 0, 0.2f), &end));
        assert_within(end, tr_v3(1.25f, 1.25f, 0.2f), 0.01);
        tr_mut(w, map, tr_nav_surface)->max_slope = 0.95f;
        assert_false(reaches(tr_v3(-1, 0, 0), tr_v3(3, 2, 0)));
        tr_destroy(w, tr_find(w, "ramp"));
        tr_spawn_with(w, "ramp", (tr_transform, .position = tr_v3(2, 0, 0), .scale = tr_v3(-2.828f, 2.828f, 2),
                                  .rotation = tr_quat_from_angle(TR_PI / 4))
                                 (tr_rigid_collider, .shape = TR_COLLIDER_MESH, .mesh = tr_mesh_at("box")));
    }
}

static void scatter(test_random *random, int count) {
    for (int i = 0; i < count; i++) {
        tr_rng rng = {test_random_bits(random)};
        const tr_vec3 size = tr_rng_vec3(&rng, tr_v3(0.3f, 0.1f, 0.3f), tr_v3(2.5f, 2.4f, 2.5f));
        const tr_obj o = block(tr_rng_vec3(&rng, tr_v3(-4, 0, -4), tr_v3(4, 0.3f, 4)), size);
        const tr_quat any = tr_rng_rotation(&rng);
        tr_mut(w, o, tr_transform)->rotation = i % 4 ? tr_quat_axis_angle(tr_v3(0, 1, 0), 3 * any.x) : any;
        if (i % 3 == 0) collider(o)->shape = (tr_collider_shape)test_random_below(random, 4);
    }
}

static tr_vec3 somewhere(const tr_world *world, tr_vec3 from, tr_rng *rng) {
    tr_nav_random(world, ANY, from, 8, rng, &from);
    return from;
}

static void in_random_levels_a_mover_gets_to_what_the_surface_says_it_can(void **state) {
    int leaps = 0;
    for (uint64_t seed = 1; seed <= (uint64_t)test_iterations(4); seed++) {
        restart((tr_world_options){0});
        test_random random = {seed};
        tr_rng rng = {seed};
        slab(0, 0, 0, 10, 10);
        scatter(&random, 12);
        lay_surface(.jump_height = 1.1f, .drop_height = 2);
        tr_nav_sync(w);
        tr_vec3 start;
        assert_true(tr_nav_nearest(w, ANY, tr_v3(-5, 0, -5), 9, &start));
        const tr_obj o = dispatch_mover(start, start);
        for (int trip = 0; trip < 3; trip++) {
            agent(o)->goal = somewhere(w, at(o), &rng);
            for (int tick = 0; tick == 0 || !is_resting(o); tick++) {
                run(1);
                leaps += agent(o)->jump;
                if (tick > 600) fail_msg("seed %d: stuck at %g %g %g", (int)seed, at(o).x, at(o).y, at(o).z);
            }
            if (tr_vec3_distance(at(o), agent(o)->goal) > 0.5f)
                fail_msg("seed %d: it ended at %g %g %g", (int)seed, at(o).x, at(o).y, at(o).z);
        }
    }
    assert_true(leaps > 0);
}

// Stairs along x to a deck, which is over the floor's east end.
static void build_house(void) {
    slab(0, 0, 0, 10, 5);
    slab(3, 2.5f, 0, 4, 5);
    for (int i = 0; i < 10; i++) pillar(-2.8f + 0.4f * (float)i, 0.25f * (float)(i + 1), -1.75f, 0.4f, 1.5f);
}

static void floors_lie_above_floors(void **state) {
    build_house();
    const tr_obj map = lay_surface(.radius = 0.3f);
    const tr_vec3 under = {3, 0, 1}, over = {3, 2.5f, 1};
    tr_nav_sync(w);
    tr_vec3 point;
    assert_true(tr_nav_nearest(w, map, tr_v3(3, 1.4f, 1), 2, &point));
    assert_within(point, over, 0.01);
    assert_false(tr_nav_raycast(w, map, tr_v3(-3, 0, 1), over, &point));
    assert_within(point, under, 0.01);
    assert_about(route(under, over).length, 14.1, 0.4);
    const tr_obj o = dispatch_mover(under, over), ghost = dispatch(tr_v3(2, 2.5f, -1), tr_v3(4, 0, 0));
    assert_goes(o, over, 400);
    assert_goes(ghost, tr_v3(4, 0, 0), 100);

    // An obstacle closes only its own floor, and its collider builds nothing anew.
    const uint64_t stamp = tr_nav_record_of(w, map)->stamp;
    tr_add(w, pillar(3, 1, 1, 1, 1), tr_nav_obstacle);
    tr_nav_sync(w);
    assert_int_equal(tr_nav_record_of(w, map)->stamp, stamp);
    tr_mut(w, map, tr_nav_surface)->drop_height = 2.4f;
    assert_true(reaches(tr_v3(2, 2.5f, 0), over) && !reaches(tr_v3(2, 0, 0), under));
    const float by_the_stairs = route(over, tr_v3(-1, 0, 1)).length;
    tr_mut(w, map, tr_nav_surface)->drop_height = 2.6f;
    assert_goes(o, tr_v3(-1, 0, 1), 130);
    assert_true(route(over, at(o)).length < by_the_stairs - 0.5f);
    assert_true(route(at(o), over).length > 9);

    tr_nav_show(w, map);
    size_t count, upstairs = 0;
    const tr_debug_shape *lines = tr_debug_shapes(w, &count);
    for (size_t i = 0; i < count; i++) upstairs += lines[i].a.y == 2.5f && lines[i].b.y == 2.5f;
    assert_true(upstairs > 70 && upstairs < count / 2);
}

static void movers_that_meet_in_a_door_for_one_take_turns(void **state) {
    slab(0, 0, 0, 8, 5);
    pillar(0, 3, -1.5f, 0.8f, 2);
    pillar(0, 3, 1.5f, 0.8f, 2);
    lay_surface(.radius = 0.3f);
    const tr_obj a = dispatch_mover(tr_v3(-0.5f, 0, 0), tr_v3(3, 0, 0));
    const tr_obj b = dispatch_mover(tr_v3(0.5f, 0, 0), tr_v3(-3, 0, 0));
    assert_goes(a, tr_v3(3, 0, 0), 600);
    assert_goes(b, tr_v3(-3, 0, 0), 300);
}

// ---- Leaps ----

// Onto a crate, over a gap, over a fence, and down.
static void build_course(void) {
    slab(0, 0, 0, 3, 2);
    pillar(2.5f, 1, 0, 2, 2);
    slab(7.5f, 1, 0, 5, 2);
    block(tr_v3(7.5f, 1.3f, 0), tr_v3(0.1f, 0.6f, 2));
    slab(11, -1, 0, 4, 2);
}

static void jumps_and_drops_are_found_within_the_agents_reach(void **state) {
    build_course();
    const tr_vec3 start = {0, 0, 0}, end = {11.5f, -1, 0};
    const tr_obj map = lay_surface(.jump_height = 0.9f, .drop_height = 2.1f);
    assert_false(reaches(start, tr_v3(2.5f, 1, 0)));
    *tr_mut(w, map, tr_nav_surface) =
        tr_value(tr_nav_surface, .jump_height = 1.1f, .jump_distance = 2, .drop_height = 2.1f);
    assert_true(reaches(start, tr_v3(2.5f, 1, 0)) && !reaches(start, tr_v3(6, 1, 0)));
    tr_mut(w, map, tr_nav_surface)->jump_distance = 3;
    assert_true(reaches(start, end) && !reaches(end, start));
    const tr_obj o = dispatch_mover(start, end);
    assert_goes(o, end, 400);
    assert_int_equal(agent(o)->searches, 1);
    tr_destroy(w, o);
    assert_goes(dispatch(start, end), end, 400);

    const tr_obj roof = slab(4.25f, 3.4f, 0, 0.5f, 2);
    assert_false(reaches(start, end));
    tr_destroy(w, roof);
    tr_spawn_with(w, "pad", (tr_nav_link, .from = tr_v3(12, -1, 0), .to = tr_v3(6, 1, 0)));
    assert_goes(dispatch_mover(tr_v3(10.8f, -1, 0.6f), start), start, 400);
}

// From all over two decks that meet in a corner, to all over the floor below it.
static void a_drop_keeps_clear_of_a_deck_beside_it(void **state) {
    slab(0, 0, 0, 12, 12);
    slab(-2, 4.5f, 0, 4, 8), slab(2, 4.5f, -2, 4, 4);
    lay_surface(.radius = 0.5f, .drop_height = 5, .cell_size = 0.25f);
    tr_nav_sync(w);
    for (int i = 0; i < 64; i++) {
        const float along = 0.25f * (float)(i % 8), aside = 0.25f * (float)((i >> 3) - 4);
        tr_nav_point points[8];
        const tr_nav_route found = tr_nav_find(w, ANY, tr_v3(-1, 4.5f, along), tr_v3(1, 0, aside), points, 8);
        size_t drop = 0;
        while (drop < found.count && points[drop].way != TR_NAV_DROP) drop++;
        assert_true(drop < found.count && points[drop].position.x >= 0.5f && points[drop].position.z >= 0.5f);
    }
}

// As a bot's input would be: eight ways, at one speed, and a tick late.
TR_STRUCT(Thumbs, (tr_vec2, stick) (bool, jump));

static void play(tr_world *world, tr_obj o, Thumbs *self, float dt) {
    tr_character_mover *mover = tr_mut(world, o, tr_character_mover);
    mover->velocity =
        tr_v3(4 * self->stick.x, self->jump && mover->on_ground ? 5 : mover->velocity.y, 4 * self->stick.y);
    const tr_nav_agent *wish = tr_get(world, o, tr_nav_agent);
    self->stick = tr_vec2_normalize(tr_v2(roundf(wish->velocity.x / 3), roundf(wish->velocity.z / 3)));
    self->jump = wish->jump;
}
TR_COMPONENT(Thumbs, .on_update = play);

static void a_bot_that_presses_keys_by_the_wish_gets_through_the_course(void **state) {
    build_course();
    lay_surface(.jump_height = 1.1f, .drop_height = 2.1f);
    const tr_obj bot = dispatch_mover(tr_v3(-1, 0, -0.5f), tr_v3(11.5f, -1, 0.5f));
    tr_add(w, bot, Thumbs);
    agent(bot)->moves = false;
    agent(bot)->stop_distance = 0.2f;
    assert_goes(bot, agent(bot)->goal, 400);
}

static void a_surface_that_cannot_be_built_says_why(void **state) {
    test_log_capture();
    const tr_obj map = lay_surface(.radius = 0.3f);
    tr_nav_sync(w);
    assert_int_equal(test_log_count("finds no static RigidCollider"), 1);
    slab(0, 0, 0, 5000, 5000);
    assert_false(reaches(tr_v3(0, 0, 0), tr_v3(1, 0, 1)));
    assert_int_equal(test_log_count("give it a size"), 1);
    tr_mut(w, map, tr_nav_surface)->size = tr_v3(4, 0, 4);
    assert_true(reaches(tr_v3(0, 0, 0), tr_v3(1, 0, 1)) && !reaches(tr_v3(0, 0, 0), tr_v3(3, 0, 1)));
    tr_mut(w, map, tr_nav_surface)->cell_size = NAN;
    assert_false(reaches(tr_v3(0, 0, 0), tr_v3(1, 0, 1)));
    assert_int_equal(test_log_count("a setting of its NavSurface"), 1);
    test_log_release();
}

// ---- Time travel ----

TR_STRUCT(Roamer, (float, heard));
TR_COMPONENT(Roamer);

TR_SYSTEM(roam, (write, Roamer, roamer) (write, tr_nav_agent, self) (read, tr_transform, place) (random, tr_rng, rng)) {
    if (self->seeking && (it.tick + 7 * it.obj.index) % 45) return;
    self->seeking = tr_nav_random(it, self->map, place->position, 9, rng, &self->goal);
    roamer->heard += tr_nav_find(it, self->map, place->position, self->goal, NULL, 0).length;
}

TR_STRUCT(Vandal);

static void meddle(tr_world *world, tr_obj o, Vandal *self, float dt) {
    const uint64_t tick = tr_tick_count(world);
    tr_set_world_position(world, o, tr_v3(3 * tr_sin((float)tick / 9), 0.5f, 0.8f));
    if (tick % 40 == 25) tr_translate(world, tr_find(world, "block"), tr_v3(0.1f, 0, 0));
    if (tick % 16 == 3) tr_tile_set(world, tr_find(world, "tiles"), 2, 1, tick % 32 == 3 ? 0 : '#');
}
TR_COMPONENT(Vandal, .on_update = meddle);

static void set_out(tr_world_options options) {
    restart(options);
    build_house();
    tr_single(w, tr_nav_settings)->budget = 15;
    const tr_obj maps[] = {lay_surface(.cell_size = 0.4f, .jump_height = 1, .drop_height = 3),
                           lay_tiles(8, "........"
                                        ".######."
                                        "..#...#."
                                        "..#.#...")};
    tr_translate(w, maps[1], tr_v3(20, 0, 9));
    tr_add(w, maps[1], tr_nav_grid);
    tr_spawn_with(w, "cart", (tr_nav_obstacle) (Vandal));
    for (int i = 0; i < 6; i++) {
        const tr_obj o =
            i < 4 ? dispatch(tr_v3((float)i - 4, 0, 1.8f), tr_v3(3, 2.5f, 0)) : dispatch(cell(17 + i, 3), cell(23, 0));
        if (i < 2) tr_add(w, o, tr_character_mover);
        agent(o)->map = maps[i / 4];
        tr_add(w, o, Roamer);
    }
}

static void move_to_a_new_world(bool by_file, int threads) {
    tr_world *next = tr_world_create(&(tr_world_options){.history = 8, .threads = threads});
    if (by_file) {
        size_t size;
        void *bytes = tr_world_save_bytes(w, &size, NULL);
        assert_true(tr_world_load_bytes(next, bytes, size, NULL, NULL));
        tr_bytes_free(bytes);
    } else {
        tr_snapshot *snapshot = tr_snapshot_take(w);
        tr_snapshot_restore(next, snapshot);
        tr_snapshot_free(snapshot);
    }
    tr_world_destroy(w);
    w = next;
}

static bool is_searching(void) {
    return tr_nav_record_of(w, tr_find(w, "map"))->request.agent.index;
}

static void every_way_to_a_tick_gives_the_same_world_in_the_middle_of_searches_too(void **state) {
    enum { TICKS = 100 };
    for (uint64_t seed = 1; seed <= (uint64_t)test_iterations(1); seed++) {
        uint64_t hashes[TICKS + 1];
        set_out((tr_world_options){.seed = seed});
        for (int tick = 1; tick <= TICKS; tick++) {
            run(1);
            hashes[tick] = tr_hash(w);
        }
        uint32_t searches = 0;
        tr_each_object (w, o, .type = TR_TYPE(Roamer)) searches += agent(o)->searches;
        assert_true(searches > 8);

        set_out((tr_world_options){.seed = seed, .history = 8, .threads = 2});
        tr_check_rewinds(w, 3);
        run(TICKS / 2);
        if (tr_desync_of(w)) fail_msg("%s", tr_desync_of(w)->text);
        assert_int_equal(tr_hash(w), hashes[TICKS / 2]);

        set_out((tr_world_options){.seed = seed, .history = 8});
        int moves = 0;
        for (int step = 1; tr_tick_count(w) < TICKS; step++) {
            run(1);
            assert_int_equal(tr_hash(w), hashes[tr_tick_count(w)]);
            if (step % 9 < 3 && moves <= step / 9 && is_searching()) {
                move_to_a_new_world(moves % 2, 1 + moves / 2 % 2);
                moves++;
            }
            if (step % 9 == 7) assert_true(tr_rewind(w, 3));
        }
        assert_true(moves >= 4);
    }
}

// Gives the mark that the map's chart had, which a new one lacks.
static uint64_t mark_chart(uint64_t mark) {
    tr_nav_chart *chart = tr_nav_chart_open(w, tr_nav_record_of(w, ANY));
    const uint64_t before = chart->present.effort;
    chart->present.effort = mark;
    tr_nav_chart_close(chart);
    return before;
}

static void neither_rewinding_over_a_change_nor_reordering_objects_builds_a_surface_again(void **state) {
    const tr_obj floor = slab(0, 0, 0, 3, 3), post = pillar(0, 1, 0, 0.5f, 0.5f);
    lay_surface(.radius = 0.3f);
    run(1);
    mark_chart(1);
    tr_add(w, floor, tr_nav_link);
    tr_sync(w);
    tr_enable(w, floor, tr_get(w, floor, tr_nav_link), false);
    run(1);
    tr_destroy(w, post);
    run(1);
    assert_int_equal(mark_chart(2), 0);
    assert_true(tr_rewind(w, 1));
    assert_int_equal(mark_chart(1), 1);
    tr_destroy(w, post);
    run(1);
    assert_int_equal(mark_chart(2), 2);
}

static void a_world_with_no_map_has_no_trace_of_navigation(void **state) {
    slab(0, 0, 0, 4, 4);
    run(1);
    const uint64_t hash = tr_hash(w);
    tr_nav_sync(w);
    tr_nav_show(w, ANY);
    assert_int_equal(route(tr_v3(0, 0, 0), tr_v3(1, 0, 0)).count, 0);
    assert_int_equal(tr_hash(w), hash);
    assert_null(tr_world_module(w, "nav"));
}

TEST_MAIN(WORLD_TEST(doors_ceilings_and_steps_are_measured_against_the_agent),
          WORLD_TEST(a_slope_is_climbed_up_to_the_limit_as_a_hull_or_a_mirrored_mesh),
          WORLD_TEST(in_random_levels_a_mover_gets_to_what_the_surface_says_it_can),
          WORLD_TEST(floors_lie_above_floors), WORLD_TEST(movers_that_meet_in_a_door_for_one_take_turns),
          WORLD_TEST(jumps_and_drops_are_found_within_the_agents_reach),
          WORLD_TEST(a_drop_keeps_clear_of_a_deck_beside_it),
          WORLD_TEST(a_bot_that_presses_keys_by_the_wish_gets_through_the_course),
          WORLD_TEST(a_surface_that_cannot_be_built_says_why),
          WORLD_TEST(every_way_to_a_tick_gives_the_same_world_in_the_middle_of_searches_too),
          WORLD_TEST(neither_rewinding_over_a_change_nor_reordering_objects_builds_a_surface_again),
          WORLD_TEST(a_world_with_no_map_has_no_trace_of_navigation))
