// Paths on grids, against a plain Dijkstra; and agents on them.
#include "nav/ground.h"

// ---- Random grids ----

enum { MOST_CELLS = 1600 };

typedef struct maze {
    int columns, rows;
    bool diagonals;
    uint8_t costs[MOST_CELLS];
    tr_grid_place from, link[2]; // the link is there if it has a cost
    double link_cost, best[MOST_CELLS];
} maze;

static int cost_at(const maze *m, int x, int y) {
    return x < 0 || y < 0 || x >= m->columns || y >= m->rows ? 0 : m->costs[y * m->columns + x];
}

static int index_of(const maze *m, tr_grid_place place) {
    return place.row * m->columns + place.column;
}

// Zero if the step cannot be taken.
static double step_cost(const maze *m, int x, int y, int dx, int dy) {
    if (dx && dy && !(m->diagonals && cost_at(m, x + dx, y) && cost_at(m, x, y + dy))) return 0;
    return cost_at(m, x + dx, y + dy) * sqrt(dx * dx + dy * dy);
}

static void dijkstra(maze *m) {
    static int open[MOST_CELLS];
    int count = 1;
    for (int i = 0; i < MOST_CELLS; i++) m->best[i] = INFINITY;
    m->best[open[0] = index_of(m, m->from)] = 0;
    while (count > 0) {
        int first = 0;
        for (int i = 1; i < count; i++)
            if (m->best[open[i]] < m->best[open[first]]) first = i;
        const int here = open[first];
        open[first] = open[--count];
        for (int k = 0; k < 9; k++) { // the middle one stands for the link
            const int dx = k % 3 - 1, dy = k / 3 - 1,
                      next = k == 4 ? index_of(m, m->link[1]) : here + dy * m->columns + dx;
            const double cost = k != 4 ? step_cost(m, here % m->columns, here / m->columns, dx, dy)
                                : here == index_of(m, m->link[0]) ? m->link_cost
                                                                  : 0;
            if (cost == 0 || m->best[here] + cost >= m->best[next]) continue;
            if (isinf(m->best[next])) open[count++] = next;
            m->best[next] = m->best[here] + cost;
        }
    }
}

static tr_grid_place any_place(const maze *m, test_random *random) {
    const int i = test_random_int(random, 0, m->columns * m->rows - 1);
    return (tr_grid_place){i % m->columns, i / m->columns};
}

// Some are long enough, either way, to take three words of bits.
static void make_maze(maze *m, test_random *random) {
    const int length = test_random_int(random, 1, test_random_below(random, 2) ? 140 : 30);
    const int width = test_random_int(random, 1, length > 30 ? 10 : 30), walls = test_random_int(random, 0, 35);
    const bool wide = test_random_below(random, 2), weighted = test_random_below(random, 4) == 0;
    *m = (maze){wide ? length : width, wide ? width : length, .diagonals = test_random_below(random, 6) > 0};
    for (int i = 0; i < length * width; i++)
        if (test_random_int(random, 0, 99) >= walls)
            m->costs[i] = (uint8_t)(weighted ? test_random_int(random, 1, 9) : 1);
    m->from = any_place(m, random);
    m->costs[index_of(m, m->from)] = 1;
}

static double cost_of_walking(const maze *m, tr_grid_path path) {
    double total = 0;
    for (size_t i = 1; i < path.count; i++) {
        const tr_grid_place a = path.cells[i - 1], b = path.cells[i];
        const double cost = step_cost(m, a.column, a.row, b.column - a.column, b.row - a.row);
        assert_true(abs(b.column - a.column) <= 1 && abs(b.row - a.row) <= 1 && cost > 0);
        total += cost;
    }
    return total;
}

static void a_pathfinder_agrees_with_dijkstra(void **state) {
    static maze m;
    test_random random = {1};
    int found = 0, missed = 0;
    for (int round = 0; round < test_iterations(150); round++) {
        make_maze(&m, &random);
        dijkstra(&m);
        tr_pathfinder *finder = tr_pathfinder_create(m.columns, m.rows, m.costs, m.diagonals, NULL);
        for (int i = 0; i < 12; i++) {
            const tr_grid_place to = any_place(&m, &random);
            const tr_grid_path path = tr_pathfinder_find(finder, m.from, to);
            assert_int_equal(path.count == 0, isinf(m.best[index_of(&m, to)]) != 0);
            *(path.count ? &found : &missed) += 1;
            if (!path.count) continue;
            assert_true(fabs(path.cost - m.best[index_of(&m, to)]) < 1e-9);
            assert_true(fabs(cost_of_walking(&m, path) - path.cost) < 1e-9);
            assert_int_equal(index_of(&m, path.cells[0]), index_of(&m, m.from));
            assert_int_equal(index_of(&m, path.cells[path.count - 1]), index_of(&m, to));
        }
        assert_int_equal(tr_pathfinder_find(finder, m.from, (tr_grid_place){m.columns, 0}).count, 0);
        assert_int_equal(tr_pathfinder_find(finder, (tr_grid_place){0, INT32_MIN}, m.from).count, 0);
        tr_pathfinder_destroy(finder);
    }
    assert_true(found > 500 && missed > 200);
    tr_error error;
    assert_null(tr_pathfinder_create(4096, 4096, m.costs, true, &error));
    assert_contains(error.message, "over 4,194,304 cells");
}

static tr_vec3 middle_of(tr_grid_place place) {
    return cell(place.column, place.row);
}

// A third of its walls are obstacles, and it may have a teleporter.
static tr_obj lay_maze(maze *m, test_random *random) {
    const tr_obj map = tr_spawn(w, "map");
    tr_nav_grid *grid = tr_add(w, map, tr_nav_grid, .columns = m->columns, .rows = m->rows, .diagonals = m->diagonals);
    for (int i = 0; i < m->columns * m->rows; i++) {
        const bool blocked = !m->costs[i] && i % 3 == 0;
        if (blocked) tr_add(w, map, tr_nav_obstacle, .center = cell(i % m->columns, i / m->columns));
        m->costs[i] = m->costs[i] > 0;
        tr_list_push(w, &grid->costs, uint8_t, blocked || m->costs[i]);
    }
    for (int i = 0; i < 2; i++) m->link[i] = any_place(m, random);
    if (m->costs[index_of(m, m->link[0])] && m->costs[index_of(m, m->link[1])]) m->link_cost = 0.5;
    if (m->link_cost > 0)
        tr_add(w, map, tr_nav_link, .from = middle_of(m->link[0]), .to = middle_of(m->link[1]), .cost = 0.5f);
    return map;
}

// Checks that it keeps to free cells, and gives its cost.
static double check_route(const maze *m, tr_vec3 to, bool *partial) {
    tr_nav_point points[400];
    const tr_nav_route found = tr_nav_find(w, ANY, middle_of(m->from), to, points, 400);
    double cost = 0;
    for (size_t i = 1; i < found.count; i++) {
        const float length = tr_vec3_distance(points[i - 1].position, points[i].position);
        cost += points[i].link.index ? m->link_cost : length;
        for (int k = 0; !points[i].link.index && k < (int)(8 * length); k++) {
            const tr_vec3 p = tr_vec3_lerp(points[i - 1].position, points[i].position, ((float)k + 0.3f) / 8 / length);
            assert_true(cost_at(m, (int)p.x, (int)p.y));
        }
    }
    if (!(*partial = found.partial)) assert_within(points[found.count - 1].position, to, 1e-4);
    return cost;
}

static void among_obstacles_and_teleporters_paths_are_shortest_and_smoothing_only_shortens_them(void **state) {
    static maze m;
    test_random random = {2};
    double plain = 0, smoothed = 0;
    for (int round = 0; round < test_iterations(40); round++) {
        make_maze(&m, &random);
        const tr_obj map = lay_maze(&m, &random);
        dijkstra(&m);
        for (int smooth = 0; smooth < 2; smooth++) {
            tr_mut(w, map, tr_nav_grid)->smooth = smooth;
            tr_nav_sync(w);
            test_random goals = random;
            for (int i = 0; i < 6; i++) {
                const tr_grid_place to = any_place(&m, &goals);
                if (!m.costs[index_of(&m, to)]) continue;
                bool partial;
                const double cost = check_route(&m, middle_of(to), &partial), best = m.best[index_of(&m, to)];
                assert_int_equal(partial, isinf(best) != 0);
                if (partial) continue;
                assert_true(smooth ? cost < best + 1e-3 : fabs(cost - best) < 1e-3);
                *(smooth ? &smoothed : &plain) += cost;
            }
        }
        tr_destroy(w, map);
    }
    assert_true(plain > 1000 && smoothed < 0.98 * plain);
}

// ---- Queries ----

static void a_path_goes_around_what_is_dear_and_through_what_is_less_so(void **state) {
    const tr_obj map = lay_grid(5, "....."
                                   ".999."
                                   ".999.");
    tr_nav_sync(w);
    assert_true(route(cell(0, 0), cell(4, 0)).length > 6.5f);
    for (size_t i = 1; i < 4; i++) *tr_list_mut(w, &tr_mut(w, map, tr_nav_grid)->costs, i) = (uint8_t)(i == 2 ? 2 : 1);
    assert_true(route(cell(0, 0), cell(4, 0)).length > 6.5f);
    tr_nav_sync(w);
    assert_near(route(cell(0, 0), cell(4, 0)).length, 4);
}

static void nearest_points_rays_and_random_points_keep_to_the_map(void **state) {
    tr_vec3 point;
    tr_rng rng = {0};
    assert_false(tr_nav_nearest(w, ANY, cell(0, 0), 9, &point) || tr_nav_random(w, ANY, cell(0, 0), 9, &rng, &point));
    lay_grid(6, "...##."
                "...##.");
    tr_nav_sync(w);
    assert_true(tr_nav_nearest(w, ANY, tr_v3(3.4f, 0.7f, 5), 1, &point));
    assert_at(point, 2.99f, 0.7f, 0);
    assert_false(tr_nav_nearest(w, ANY, cell(3, 0), 0.3f, &point) ||
                 tr_nav_nearest(w, ANY, tr_v3(NAN, 0, 0), 9, &point));
    assert_true(tr_nav_nearest(w, ANY, cell(900, 1), INFINITY, &point) && point.x > 5.9f);
    assert_false(tr_nav_raycast(w, ANY, cell(0, 0), cell(2, 1), &point));
    assert_at(point, 2.5f, 1.5f, 0);
    assert_true(tr_nav_raycast(w, ANY, cell(0, 0), cell(5, 1), &point));
    assert_within(point, tr_v3(3, 1, 0), 0.02);
    assert_true(tr_nav_raycast(w, ANY, cell(0, 0), tr_v3(-1e6f, 3, 0), NULL));
    assert_int_equal(route(cell(20, 0), cell(0, 0)).count, 0);
    unsigned seen = 0;
    for (int i = 0; i < 100; i++) {
        assert_true(tr_nav_random(w, ANY, cell(0, 0), 2.1f, &rng, &point));
        seen |= 1U << (6 * (int)point.y + (int)point.x);
    }
    assert_int_equal(seen, 0307);
}

static void a_grid_takes_its_cells_from_tile_layers_upright_or_isometric(void **state) {
    for (int isometric = 0; isometric < 2; isometric++) {
        const tr_obj map = tr_spawn_with(w, "map", (tr_transform, .position = tr_v3(-7, 3, 0))
                                                   (tr_nav_grid, .radius = 0.2f));
        const tr_obj layers[] = {lay_tiles(4, "~~~~~~~~----"), lay_tiles(4, "...."
                                                                            "./.."
                                                                            "^#..")};
        for (int i = 0; i < 2; i++) {
            tr_set_parent(w, layers[i], map);
            tr_mut(w, layers[i], tr_tile_layer)->cell_size = tr_v2(2, 1);
            if (isometric) tr_mut(w, layers[i], tr_tile_layer)->orientation = TR_ORIENTATION_ISOMETRIC;
        }
        const tr_vec2 from = tr_tile_center(w, layers[0], 0, 1), to = tr_tile_center(w, layers[0], 3, 0);
        const tr_obj walker = dispatch(tr_v3(from.x, from.y, 2), tr_v3(to.x, to.y, 0));
        for (int tick = 0, column, row; !is_resting(walker); tick++) {
            run(1);
            assert_true(tick < 300 && tr_tile_locate(w, layers[1], tr_v2(at(walker).x, at(walker).y), &column, &row));
            assert_int_equal(tr_tile_get(w, layers[1], column, row), '.');
        }
        assert_within(at(walker), tr_v3(to.x, to.y, 2), 0.1);
        tr_tile_set(w, layers[0], 1, 2, '#');
        run(1);
        assert_true(route(at(walker), tr_v3(from.x, from.y, 0)).partial);
        tr_destroy(w, map);
        tr_destroy(w, walker);
    }
}

// ---- Agents ----

static const char TWO_LANES[] = "........."
                                ".#######."
                                "........."
                                ".#######."
                                ".........";

static void a_change_invalidates_only_the_paths_that_it_lies_ahead_on(void **state) {
    const tr_obj map = lay_grid(9, TWO_LANES), upper = dispatch(cell(0, 4), cell(8, 4)),
                 lower = dispatch(cell(0, 0), cell(8, 0));
    run(45);
    const tr_obj crate = tr_spawn_with(w, "crate", (tr_transform, .position = cell(1, 0)) (tr_nav_obstacle));
    run(2);
    tr_set_world_position(w, crate, cell(4, 2));
    run(2);
    assert_int_equal(agent(upper)->searches + agent(lower)->searches, 2);
    tr_set_world_position(w, crate, cell(7, 0));
    run(1);
    assert_true(agent(upper)->searches == 1 && agent(lower)->searches == 2 && agent(lower)->path.count > 3);
    *tr_list_mut(w, &tr_mut(w, map, tr_nav_grid)->costs, 4 * 9 + 7) = 0;
    run(1);
    assert_true(agent(upper)->searches == 2 && agent(lower)->searches == 2);
    tr_destroy(w, upper);
    settle(lower, 400);
    assert_within(at(lower), cell(8, 0), 0.1);
}

static void a_blocked_agent_waits_as_near_as_it_can_and_goes_on_when_the_door_opens(void **state) {
    lay_grid(7, ".......");
    const tr_obj door = tr_spawn_with(w, "door", (tr_transform, .position = cell(4, 0))
                                                 (tr_nav_obstacle, .round = true));
    const tr_obj walker = dispatch(cell(0, 0), cell(6, 0));
    settle(walker, 100);
    run(40);
    assert_true(agent(walker)->status == TR_NAV_BLOCKED && agent(walker)->searches == 1);
    assert_within(at(walker), cell(3, 0), 0.1);
    tr_set_active(w, door, false);
    settle(walker, 100);
    assert_int_equal(agent(walker)->status, TR_NAV_ARRIVED);
    tr_teleport(w, walker, cell(1, 0));
    settle(walker, 100);
    assert_within(at(walker), cell(6, 0), 0.1);
}

static int ticks_to_serve(int32_t budget, bool restless) {
    restart((tr_world_options){0});
    tr_spawn_with(w, "map", (tr_nav_grid, .columns = 30, .rows = 30, .diagonals = false, .smooth = false));
    tr_spawn_with(w, "wall", (tr_transform, .position = cell(15, 10)) (tr_nav_obstacle, .size = tr_v3(1, 36, 1)));
    const tr_obj crate = tr_spawn_with(w, "crate", (tr_transform, .position = cell(25, 15)) (tr_nav_obstacle));
    tr_single(w, tr_nav_settings)->budget = budget;
    const tr_obj first = dispatch(cell(0, 0), cell(18, 0)), second = dispatch(cell(0, 0), cell(18, 1));
    int ticks = 0;
    for (; !agent(second)->searches && ticks < 200; ticks++) {
        if (restless) tr_translate(w, crate, tr_v3(0, 0.01f, 0));
        run(1);
        assert_true(agent(first)->searches >= agent(second)->searches);
    }
    assert_int_equal(agent(second)->status, TR_NAV_MOVING);
    return ticks;
}

static void searches_take_their_turns_within_the_budget_even_while_obstacles_move(void **state) {
    assert_int_equal(ticks_to_serve(10000, false), 1);
    const int slow = ticks_to_serve(50, false);
    assert_int_in_range(slow, 2 * 15 * 30 / 50, 2 * 30 * 30 / 50);
    assert_int_in_range(2 * ticks_to_serve(100, false), slow, slow + 1);
    assert_int_equal(ticks_to_serve(50, true), slow);
}

static void agents_cross_a_circle_without_touching(void **state) {
    enum { COUNT = 12 };
    tr_spawn_with(w, "map", (tr_transform, .position = tr_v3(-8, 0, -8))
                            (tr_nav_grid, .columns = 16, .rows = 16, .level = true));
    tr_obj walkers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const tr_vec2 spoke = tr_vec2_scale(tr_vec2_from_angle(2 * TR_PI * (float)i / (float)COUNT), 4);
        walkers[i] = dispatch(tr_v3(spoke.x, 0, spoke.y), tr_v3(-spoke.x, 0, -spoke.y));
    }
    for (int tick = 0, resting = 0; resting < COUNT; tick++) {
        run(1);
        assert_true(tick < 270);
        for (int i = resting = 0; i < COUNT; i++) {
            resting += is_resting(walkers[i]);
            for (int k = 0; k < i; k++) assert_true(tr_vec3_distance(at(walkers[i]), at(walkers[k])) > 0.59f);
        }
    }
    for (int i = 0; i < COUNT; i++) assert_within(at(walkers[i]), agent(walkers[i])->goal, 0.12);
    for (int i = 0; i < COUNT; i++) agent(walkers[i])->goal = tr_v3(0, 0, 0);
    for (int i = 0; i < COUNT; i++) settle(walkers[i], 200);
    for (int i = 0; i < COUNT; i++) assert_within(at(walkers[i]), tr_v3(0, 0, 0), 2.5);
}

static void agents_that_meet_where_there_is_no_room_squeeze_past(void **state) {
    const tr_obj map = lay_grid(6, "......");
    tr_mut(w, map, tr_nav_grid)->cell_size = 0.5f;
    tr_mut(w, map, tr_nav_grid)->radius = 0.25f;
    const tr_obj a = dispatch(tr_v3(0.25f, 0.25f, 0), tr_v3(2.75f, 0.25f, 0)), b = dispatch(agent(a)->goal, at(a));
    assert_int_in_range(settle(a, 400), 90, 400);
    settle(b, 100);
    assert_true(at(a).x > 2.6f && at(b).x < 0.4f);
}

static void an_agent_keeps_its_pace_after_a_goal_that_changes_in_every_tick(void **state) {
    const tr_obj map = lay_grid(9, TWO_LANES);
    for (int smooth = 0; smooth < 2; smooth++) {
        tr_mut(w, map, tr_nav_grid)->smooth = smooth;
        const tr_obj walker = dispatch(cell(0, 1), cell(0, 1));
        for (int tick = 0; tick < 90; tick++) {
            agent(walker)->goal = cell(7 + tick % 2, 4);
            run(1);
        }
        assert_true(agent(walker)->searches == 90 && at(walker).x > 3.3f); // six cells would take it to 3.5
        tr_destroy(w, walker);
    }
}

static void an_agent_moves_a_body_or_only_wishes(void **state) {
    const tr_obj tiles = lay_tiles(4, "...."
                                      ".##."
                                      "..#."),
                 wisher = dispatch(cell(3, 2), cell(0, 2));
    tr_add(w, tiles, tr_nav_grid);
    agent(wisher)->moves = agent(wisher)->avoids = false;
    const tr_obj walker = dispatch(cell(1, 0), cell(3, 0));
    tr_add(w, walker, tr_body, .gravity = 0, .box = tr_rect_of(-0.35f, -0.35f, 0.7f, 0.7f));
    run(20);
    assert_at(at(wisher), 3.5f, 2.5f, 0);
    assert_at(agent(wisher)->velocity, -4, 0, 0);
    agent(wisher)->seeking = false;
    run(1);
    assert_true(agent(wisher)->status == TR_NAV_IDLE && agent(wisher)->velocity.x == 0);
    tr_destroy(w, wisher);
    assert_true(tr_vec2_length(tr_get(w, walker, tr_body)->velocity) > 1);
    settle(walker, 150);
    run(5);
    assert_within(at(walker), cell(3, 0), 0.1);
}

static void an_agent_waits_at_a_custom_link_for_the_game_to_take_it_over(void **state) {
    lay_grid(9, "...###...");
    const tr_obj portal = tr_spawn(w, "portal");
    tr_add(w, portal, tr_nav_link, .from = cell(2, 0), .to = cell(6, 0), .way = TR_NAV_CUSTOM);
    const tr_obj walker = dispatch(cell(0, 0), cell(8, 0));
    run(60);
    assert_same(agent(walker)->link, portal);
    assert_within(at(walker), cell(2, 0), 0.2);
    assert_true(route(cell(8, 0), cell(0, 0)).partial);
    tr_teleport(w, walker, tr_list_get(w, &agent(walker)->path, agent(walker)->next)->position);
    settle(walker, 60);
    assert_within(at(walker), cell(8, 0), 0.1);

    tr_mut(w, portal, tr_nav_link)->both_ways = true;
    agent(walker)->goal = cell(0, 0);
    run(2);
    assert_false(agent(walker)->partial);
    tr_destroy(w, portal);
    run(1);
    assert_true(agent(walker)->partial);
}

static void a_custom_link_holds_an_agent_that_is_wider_than_it_is_long_and_its_end_is_walked_to(void **state) {
    lay_grid(5, "..#..");
    tr_spawn_with(w, "door", (tr_nav_link, .from = cell(1, 0), .to = cell(3, 0), .way = TR_NAV_CUSTOM));
    const tr_obj walker = dispatch(cell(0, 0), cell(3, 0));
    agent(walker)->radius = 0.8f;
    run(60);
    assert_true(agent(walker)->link.index && agent(walker)->searches == 1);
    tr_teleport(w, walker, cell(4, 0));
    settle(walker, 60);
    assert_within(at(walker), cell(3, 0), 0.1);
}

static void an_agent_that_is_teleported_in_a_leap_is_not_pulled_back(void **state) {
    lay_grid(12, "..##........");
    tr_spawn_with(w, "gap", (tr_nav_link, .from = cell(1, 0), .to = cell(4, 0)));
    const tr_obj walker = dispatch(cell(1, 0), cell(5, 0));
    run(10);
    assert_true(agent(walker)->link.index);
    tr_teleport(w, walker, cell(11, 0));
    run(2);
    assert_within(at(walker), cell(11, 0), 0.1);
    settle(walker, 150);
    assert_within(at(walker), cell(5, 0), 0.1);
}

static void an_agent_that_is_switched_off_stops_its_body_until_it_is_on_again(void **state) {
    lay_grid(6, "......");
    const tr_obj walker = dispatch(cell(0, 0), cell(5, 0));
    tr_add(w, walker, tr_body, .gravity = 0);
    run(20);
    tr_enable(w, walker, agent(walker), false);
    run(1);
    const tr_vec3 stop = at(walker);
    run(20);
    assert_true(stop.x > 1 && at(walker).x == stop.x);
    tr_enable(w, walker, agent(walker), true);
    settle(walker, 100);
    assert_within(at(walker), cell(5, 0), 0.1);
}

static void an_agent_recovers_from_a_damaged_memory_and_is_not_stalled_once_idle(void **state) {
    lay_grid(6, "......");
    for (int damage = 0; damage < 3; damage++) {
        const tr_obj walker = dispatch(cell(0, 0), cell(5, 0));
        run(10);
        if (damage == 0) agent(walker)->velocity.x = NAN;
        if (damage == 1) agent(walker)->notes.gained = NAN;
        if (damage == 2) agent(walker)->notes.crossing = true, agent(walker)->next = UINT32_MAX;
        run(50);
        assert_true(at(walker).x > 3 && agent(walker)->stalled < 0.2f);
        agent(walker)->stalled = 2;
        agent(walker)->seeking = false;
        run(1);
        assert_true(agent(walker)->stalled == 0);
        tr_destroy(w, walker);
    }
}

static void what_is_unsound_is_named_once_and_stops_nothing_else(void **state) {
    test_log_capture();
    const tr_obj walker = dispatch(cell(0, 0), cell(3, 0));
    run(3);
    assert_int_equal(test_log_count("(\"agent\"): its NavAgent has no active NavGrid"), 1);
    const tr_obj map = tr_spawn_with(w, "map", (tr_nav_grid));
    run(2);
    assert_int_equal(test_log_count("(\"map\"): its NavGrid has no columns"), 1);
    assert_int_equal(agent(walker)->status, TR_NAV_BLOCKED);
    tr_mut(w, map, tr_nav_grid)->columns = tr_mut(w, map, tr_nav_grid)->rows = 30000;
    run(2);
    assert_int_equal(test_log_count("at most 4,194,304 cells"), 1);
    tr_mut(w, map, tr_nav_grid)->columns = tr_mut(w, map, tr_nav_grid)->rows = 4;
    tr_add(w, map, tr_nav_obstacle, .size = tr_v3(NAN, 1, 1));
    dispatch(cell(0, 1), tr_v3(INFINITY, 0, 0));
    run(100);
    assert_int_equal(test_log_count("a setting of its NavAgent"), 1);
    assert_within(at(walker), cell(3, 0), 0.1);
    test_log_release();
}

TEST_MAIN(TEST(a_pathfinder_agrees_with_dijkstra),
          WORLD_TEST(among_obstacles_and_teleporters_paths_are_shortest_and_smoothing_only_shortens_them),
          WORLD_TEST(a_path_goes_around_what_is_dear_and_through_what_is_less_so),
          WORLD_TEST(nearest_points_rays_and_random_points_keep_to_the_map),
          WORLD_TEST(a_grid_takes_its_cells_from_tile_layers_upright_or_isometric),
          WORLD_TEST(a_change_invalidates_only_the_paths_that_it_lies_ahead_on),
          WORLD_TEST(a_blocked_agent_waits_as_near_as_it_can_and_goes_on_when_the_door_opens),
          WORLD_TEST(searches_take_their_turns_within_the_budget_even_while_obstacles_move),
          WORLD_TEST(agents_cross_a_circle_without_touching),
          WORLD_TEST(agents_that_meet_where_there_is_no_room_squeeze_past),
          WORLD_TEST(an_agent_keeps_its_pace_after_a_goal_that_changes_in_every_tick),
          WORLD_TEST(an_agent_moves_a_body_or_only_wishes),
          WORLD_TEST(an_agent_waits_at_a_custom_link_for_the_game_to_take_it_over),
          WORLD_TEST(a_custom_link_holds_an_agent_that_is_wider_than_it_is_long_and_its_end_is_walked_to),
          WORLD_TEST(an_agent_that_is_teleported_in_a_leap_is_not_pulled_back),
          WORLD_TEST(an_agent_that_is_switched_off_stops_its_body_until_it_is_on_again),
          WORLD_TEST(an_agent_recovers_from_a_damaged_memory_and_is_not_stalled_once_idle),
          WORLD_TEST(what_is_unsound_is_named_once_and_stops_nothing_else))
