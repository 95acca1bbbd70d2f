// The map: that it is fair, that all of it can be reached, and that its machines take a hero where they should.
#include "base/array.h"
#include "match/match.h"
#include "range.h"

static const float UPSTAIRS = 4.5f;

static tr_world *w;
static tr_obj hero;

// One world serves all, since its walkable surface takes a while to build.
static void open_map(void) {
    if (w) return;
    w = range_open();
    tr_destroy(w, tr_find(w, "floor"));
    assert_true(tr_alive(w, tr_spawn_prefab(w, tr_prefab_at("scenes/map.json"), NULL)));
    hero = range_hero(0, ANVIL, tr_v3(-33, 0, 0));
}

static tr_vec3 opposite(tr_vec3 point) {
    return tr_v3(-point.x, point.y, -point.z);
}

static void both_teams_have_as_far_to_walk_to_each_place_that_matters(void **state) {
    open_map();
    const tr_vec3 spawn = {-42, 0, 4.5f};
    const tr_vec3 places[] = {{0, 0, 2.5f},       {-28, 0, 9.5f},    {28, 0, -9.5f},       {-21.8f, 0, -1},
                              {-0.2f, 0, -14},    {9.5f, 0, -21.5f}, {-19, UPSTAIRS, -1},  {19, UPSTAIRS, 1},
                              {0, UPSTAIRS, -14}, {0, UPSTAIRS, 14}, {-20, UPSTAIRS, 9.5f}};
    for (size_t i = 0; i < TR_COUNT(places); i++) {
        tr_nav_point points[64];
        const tr_nav_route blue = tr_nav_find(w, TR_NO_OBJ, spawn, places[i], points, TR_COUNT(points));
        assert_true(blue.count > 1 && blue.count <= TR_COUNT(points) && !blue.partial);
        assert_true(tr_vec3_distance(points[blue.count - 1].position, places[i]) < 0.5f);
        const tr_nav_route red = tr_nav_find(w, TR_NO_OBJ, opposite(spawn), opposite(places[i]), NULL, 0);
        if (red.partial || fabsf(red.length - blue.length) > 0.04f * blue.length)
            fail_msg("place %zu is %g away for blue, and %g for red", i, (double)blue.length, (double)red.length);
    }
}

static void the_payload_has_room_for_a_hero_on_either_side_all_the_way(void **state) {
    open_map();
    const tr_obj payload = tr_find(w, "payload");
    const tr_path_mover *mover = tr_get(w, payload, tr_path_mover);
    const tr_rigid_collider room =
        tr_value(tr_rigid_collider, .shape = TR_COLLIDER_CYLINDER, .radius = 2.2f, .height = 3);
    for (int step = 0; step <= 70; step++) {
        const tr_vec3 at = tr_path_mover_at(w, mover, tr_path_mover_seconds(w, mover) * step / 70).position;
        tr_obj found;
        if (tr_physics_overlap(w, &room, tr_vec3_add(at, tr_v3(0, 1.6f, 0)), &(tr_physics_filter){LAYER_WORLD, payload},
                               &found, 1))
            fail_msg("%s is in the way at %g, %g", tr_name_of(w, found), (double)at.x, (double)at.z);
    }
}

static void no_spawn_point_can_be_seen_from_the_middle_of_the_map(void **state) {
    open_map();
    tr_each_object (w, spawn, .type = TR_TYPE(SpawnPoint)) {
        const tr_vec3 head = tr_vec3_add(tr_world_position(w, spawn), tr_v3(0, 1.7f, 0));
        for (int x = -12; fabsf(head.x) > 37 && x <= 12; x += 2)
            for (int z = -14; z <= 14; z += 2)
                if (!tr_physics_raycast(w, tr_v3((float)x, 1.7f, (float)z), head,
                                        &(tr_physics_filter){.layers = LAYER_WORLD}, NULL))
                    fail_msg("%g, %g is seen from %d, %d", (double)head.x, (double)head.z, x, z);
    }
}

static void a_jump_pad_lands_a_hero_on_the_gallery_whether_it_stands_or_runs(void **state) {
    open_map();
    for (int runs = 0; runs < 2; runs++) {
        tr_teleport(w, hero, tr_v3(runs ? -8 : -5.5f, 0, 14));
        range_aim(hero, tr_v3(99, 2, 14));
        range_hold(hero, "walk", (float)runs);
        range_run(1.9);
        range_hold(hero, "walk", 0);
        assert_true(fabsf(tr_world_position(w, hero).y - UPSTAIRS) < 0.1f && !tr_get(w, hero, Hero)->airborne);
        range_run(0.2);
    }
}

static void the_ferry_carries_a_hero_from_gallery_to_gallery(void **state) {
    open_map();
    const tr_obj ferry = tr_find(w, "ferry");
    tr_mut(w, ferry, tr_path_mover)->time = 0;
    tr_tick(w);
    tr_teleport(w, hero, tr_world_position(w, ferry));
    range_aim(hero, tr_v3(0, 6, 99));
    range_run(8.6);
    range_hold(hero, "walk", 1);
    range_run(0.6);
    range_hold(hero, "walk", 0);
    const tr_vec3 at = tr_world_position(w, hero);
    assert_true(at.z > 12.5f && fabsf(at.y - UPSTAIRS) < 0.1f);
}

TEST_MAIN(cmocka_unit_test(both_teams_have_as_far_to_walk_to_each_place_that_matters),
          cmocka_unit_test(the_payload_has_room_for_a_hero_on_either_side_all_the_way),
          cmocka_unit_test(no_spawn_point_can_be_seen_from_the_middle_of_the_map),
          cmocka_unit_test(a_jump_pad_lands_a_hero_on_the_gallery_whether_it_stands_or_runs),
          cmocka_unit_test(the_ferry_carries_a_hero_from_gallery_to_gallery))
