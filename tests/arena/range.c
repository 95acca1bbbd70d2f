// The firing range.
#include "range.h"

static tr_world *world;
static tr_assets *assets;

static void range_close(void) {
    tr_world_destroy(world);
    tr_assets_destroy(assets);
}

tr_world *range_load(void *context, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_prefabs *prefabs = tr_prefabs_create(tr_assets_root(assets));
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    if (!tr_scene_load(w, test_source_path("tests/arena/data/range.json"), error)) fail_msg("%s", error->message);
    return w;
}

tr_world *range_open_in(const char *folder) {
    if (world)
        range_close();
    else
        atexit(range_close);
    assets = tr_assets_create(folder);
    world = range_load(NULL, &(tr_error){0});
    tr_single(world, Rules)->bots_only = true; // or whoever runs it would take a seat
    tr_tick(world);
    return world;
}

tr_world *range_open(void) {
    return range_open_in(test_source_path("examples/arena"));
}

tr_obj range_hero(int number, int card, tr_vec3 at) {
    Seat *seat = tr_mut(world, seat_object(world, number), Seat);
    seat->bot = false;
    seat->player = (uint8_t)(number + 1);
    seat->choice = (uint8_t)card;
    tr_tick(world);
    const tr_obj hero = seat_at(world, number)->hero;
    assert_true(is_living(world, hero));
    tr_teleport(world, hero, at);
    range_run(0.05);
    return hero;
}

tr_obj range_wall(tr_vec3 center, tr_vec3 size) {
    const tr_obj wall = tr_spawn_with(world, "wall", (tr_transform, .position = center) (tr_rigid_collider, .size = size));
    tr_tick(world);
    return wall;
}

void range_run(double seconds) {
    for (int ticks = (int)(seconds * 60 + 0.5); ticks > 0; ticks--) tr_tick(world);
}

void range_hold(tr_obj hero, const char *action, float value) {
    tr_input_set(world, tr_player_of(world, hero), action, value);
}

void range_tap(tr_obj hero, const char *action) {
    range_hold(hero, action, 1);
    tr_tick(world);
    range_hold(hero, action, 0);
}

void range_aim(tr_obj hero, tr_vec3 point) {
    tr_input_set_view_angles(world, tr_player_of(world, hero), aim_angles(tr_vec3_sub(point, eye_of(world, hero))));
}

void range_hurt(tr_obj target, int amount, int seat) {
    const Allegiance by = {seat == NO_SEAT ? TEAM_NONE : (Team)(seat % TEAM_COUNT), (uint8_t)seat};
    tr_defer(world, HealthChange, .target = target, .amount = (int16_t)amount, .by = by);
    tr_tick(world);
}

void range_charge(tr_obj hero) {
    tr_mut(world, seat_object(world, allegiance_of(world, hero).seat), Seat)->exact_charge = 100;
    tr_tick(world);
}

int range_health(tr_obj o) {
    const Health *health = tr_get(world, o, Health);
    assert_non_null(health);
    return health->points + health->armor;
}
