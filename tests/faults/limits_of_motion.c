// The limits of kinematic bodies, rigid bodies and projectiles.
#include "faults/stated.h"

#include "physics/physics.h"
#include "support/log.h"

static tr_world *w;

static size_t rounded(float value) {
    return (size_t)lroundf(fabsf(value));
}

// ---- Kinematic bodies ----

static tr_vec3 move_body(float x, tr_vec2 travel) {
    w = tr_world_create(NULL);
    const tr_obj o = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, 0, 0))
        (tr_body, .box = tr_rect_of(0, 0, 1, 1), .velocity = tr_vec2_scale(travel, 1 / tr_dt(w)), .gravity = 0));
    tr_tick(w);
    return tr_world_position(w, o);
}

static bool move_body_fast(size_t amount, tr_error *error) {
    const tr_vec3 end = move_body(0, tr_v2((float)amount, (float)amount));
    assert_int_equal(rounded(end.x), rounded(end.y));
    return held_to(rounded(end.x), amount);
}

static bool move_far_body(size_t amount, tr_error *error) {
    const size_t end = rounded(move_body((float)amount, tr_v2(-2, 0)).x);
    assert_true(end == amount || end == amount - 2);
    return end < amount;
}

// ---- Rigid bodies ----

static tr_obj add_ball(tr_vec3 position) {
    return tr_spawn_with(w, NULL, (tr_transform, .position = position)
        (tr_rigid_collider, .shape = TR_COLLIDER_SPHERE));
}

static tr_vec3 place_in_grid(size_t index) {
    const size_t row = index / 1024;
    return tr_v3((float)(index % 1024) * 3, 0, (float)row * 3 + 100);
}

static bool is_solid(tr_vec3 place) {
    return tr_physics_raycast(w, tr_vec3_add(place, tr_v3(0, 2, 0)), place, NULL, &(tr_physics_hit){0});
}

static bool add_rigid_bodies(size_t amount, tr_error *error) {
    w = tr_world_create(NULL);
    for (size_t i = 0; i < amount; i++) add_ball(place_in_grid(i));
    tr_tick(w);
    assert_true(is_solid(place_in_grid(0)) && is_solid(place_in_grid(limit_figure - 1)));
    return is_solid(place_in_grid(amount - 1));
}

// They meet what is static, and not each other.
static void add_ghost(tr_vec3 position) {
    tr_spawn_with(w, NULL, (tr_transform, .position = position) (tr_rigid_body, .gravity_scale = 0)
        (tr_rigid_collider, .shape = TR_COLLIDER_SPHERE, .layers = 2, .blocked_by = 1));
}

// Each of `side` ghosts lies in each of as many balls, and there may be one pair more.
static void pile_up(size_t side, bool one_more) {
    w = tr_world_create(NULL);
    for (size_t i = 0; i < side; i++) add_ball(tr_v3(0, 0, 0)), add_ghost(tr_v3(0, 0.1f, 0));
    add_ball(tr_v3(9, 0, 0));
    add_ghost(tr_v3(9, one_more ? 0.1f : 9, 0));
}

static bool touch_suddenly(size_t amount, tr_error *error) {
    enum { BODIES = 1024, SIDE = 128 };
    assert_int_equal(SIDE * SIDE, BODIES * limit_figure);
    pile_up(SIDE, amount > limit_figure);
    for (size_t i = 2 * SIDE + 2; i < BODIES; i++) add_ball(place_in_grid(i));
    const size_t contacts = SIDE * SIDE + amount - limit_figure;
    tr_tick(w);
    const bool had_all = tr_physics_open(w)->most_contacts == contacts;
    tr_tick(w);
    assert_int_equal(tr_physics_open(w)->most_contacts, contacts);
    return had_all;
}

// The room starts as large as it would have grown.
static bool touch(size_t amount, tr_error *error) {
    pile_up(rounded(sqrtf((float)limit_figure)), amount > limit_figure);
    tr_physics_open(w)->most_contacts = amount;
    test_log_capture();
    tr_tick(w);
    test_log_release();
    if (*test_log_text()) return tr_error_set(error, NULL, 0, 0, "%s", test_log_text());
    return tr_physics_open(w)->most_contacts == amount;
}

static bool drop_far_body(size_t amount, tr_error *error) {
    w = tr_world_create(NULL);
    const tr_obj o = add_ball(tr_v3((float)amount, 0, 0));
    tr_add(w, o, tr_rigid_body);
    tr_tick(w);
    return tr_world_position(w, o).y < 0;
}

static const tr_rigid_body *throw_body(float speed, float spin) {
    w = tr_world_create(NULL);
    const tr_obj o = add_ball(tr_v3(0, 0, 0));
    tr_add(w, o, tr_rigid_body, .gravity_scale = 0, .drag = 0, .angular_drag = 0, .velocity = tr_v3(speed, 0, 0),
           .angular_velocity = tr_v3(0, spin, 0));
    tr_tick(w);
    assert_int_equal(rounded(tr_world_position(w, o).x / tr_dt(w)), rounded(tr_get(w, o, tr_rigid_body)->velocity.x));
    return tr_get(w, o, tr_rigid_body);
}

static bool throw_fast(size_t amount, tr_error *error) {
    return held_to(rounded(throw_body((float)amount, 0)->velocity.x), amount);
}

static bool spin_fast(size_t amount, tr_error *error) {
    return held_to(rounded(throw_body(0, (float)amount)->angular_velocity.y), amount);
}

// ---- Projectiles ----

static tr_obj shoot(float x, float speed) {
    const tr_obj shot = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, 0, 0))
        (tr_projectile, .velocity = tr_v3(speed, 0, 0), .pierces = -1));
    tr_tick(w);
    return shot;
}

static bool shoot_fast(size_t amount, tr_error *error) {
    w = tr_world_create(NULL);
    return held_to(rounded(tr_world_position(w, shoot(0, (float)amount)).x / tr_dt(w)), amount);
}

static bool shoot_far(size_t amount, tr_error *error) {
    w = tr_world_create(NULL);
    return tr_has(w, shoot((float)amount - 1, 1 / tr_dt(w)), tr_projectile);
}

static bool pierce(size_t amount, tr_error *error) {
    w = tr_world_create(NULL);
    for (size_t i = 1; i <= amount; i++) add_ball(tr_v3((float)i * 2, 0, 0));
    const tr_obj shot = shoot(0, 10000);
    const size_t at_once = tr_get(w, shot, tr_projectile)->pierced.count;
    tr_tick(w);
    assert_int_equal(tr_get(w, shot, tr_projectile)->pierced.count, amount);
    return held_to(at_once, amount);
}

const limit motion_limits[] = {
    {"A kinematic body's travel along each axis in a tick", move_body_fast, .refusal = ""},
    {"A kinematic body's distance from the origin", move_far_body, .refusal = ""},
    {"Rigid bodies, static ones included", add_rigid_bodies, "over 1,048,576 bodies", .seconds = 60, .mebibytes = 3000},
    {"Contacts", touch, "over 1048576 contacts", .seconds = 60, .mebibytes = 3000},
    {"Contacts|Over ", touch_suddenly, "over 16384 contacts", .seconds = 5, .mebibytes = 300},
    {"A rigid body's distance from the origin", drop_far_body, .refusal = "over 1,000,000 from the origin"},
    {"Its speed", throw_fast, .refusal = ""},
    {"Its speed|and ", spin_fast, .refusal = ""},
    {"A projectile's speed", shoot_fast, .refusal = ""},
    {"A projectile's distance from the origin", shoot_far, .refusal = ""},
    {"Its hits in a tick", pierce, .refusal = ""},
    {0},
};
