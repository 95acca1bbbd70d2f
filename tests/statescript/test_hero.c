// A hero that is all data, in hero/: alone, under the rewind check, through saved games, and over a network.
#include "support/log.h"
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/netsim.h>

TR_STRUCT(Runner, (float, speed, .init = 6, .net = TR_NET_OWNER));
TR_STRUCT(Health, (int32_t, points, .init = 1000, .net = true));
TR_STRUCT(Untouchable);
TR_STRUCT(Damage, (tr_obj, victim) (tr_obj, dealer) (int32_t, amount));
TR_STRUCT(Dealt, (int32_t, amount));
TR_STRUCT(Flash, (float, spread));

static void run(tr_world *w, tr_obj o, Runner *self, const tr_input *input) {
    tr_translate(w, o, tr_v3(tr_axis(input, "move") * self->speed * tr_dt(w), 0, 0));
}
TR_COMPONENT(Runner, .on_input = run);
TR_COMPONENT(Health);
TR_COMPONENT(Untouchable);

TR_SYSTEM(hurt, (drain, Damage, damage) (world, tr_world, w), .group = "server") {
    Health *health = tr_mut(w, damage->victim, Health);
    if (health) health->points -= damage->amount;
    if (health && damage->amount > 0) tr_send(w, damage->dealer, Dealt, .amount = damage->amount);
}

TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
    tr_each_joining (w, player) {
        const tr_vec3 place = tr_v3(0, 0, 100 * (float)player);
        const tr_obj hero = tr_spawn_prefab(w, tr_prefab_at("hero.json"), &(tr_spawn_options){.position = &place});
        tr_add(w, hero, tr_controlled, .player = player);
        tr_add(w, hero, tr_replicated, .predicted = true);
    }
}

// It counts the healing beams that this machine shows.
TR_STRUCT(Glow);
TR_STRUCT(Glows, (int32_t, count));
static void light(tr_world *w, tr_obj o, Glow *self) {
    tr_single(w, Glows)->count++;
}
static void dim(tr_world *w, tr_obj o, Glow *self) {
    tr_single(w, Glows)->count--;
}
TR_NODE(Glow, .on_begin = light, .on_end = dim);

static tr_assets *assets;
static tr_prefabs *prefabs;
static tr_world *w;
static tr_obj hero, dummy;

static tr_world *load(void *context, tr_error *error) {
    tr_world *world = tr_world_create(NULL);
    tr_world_set_assets(world, assets);
    tr_world_set_prefabs(world, prefabs);
    return world;
}

static int set_up(void **state) {
    assets = tr_assets_create(test_source_path("tests/statescript/hero"));
    prefabs = tr_prefabs_create(tr_assets_root(assets));
    w = load(NULL, NULL);
    test_log_capture();
    return 0;
}

static int tear_down(void **state) {
    tr_world_destroy(w);
    tr_prefabs_release(prefabs);
    tr_assets_destroy(assets);
    test_log_release();
    if (strstr(test_log_text(), "warn: ") || strstr(test_log_text(), "error: ")) fail_msg("%s", test_log_text());
    return 0;
}

static void tick(int count) {
    for (int i = 0; i < count; i++) tr_tick(w);
}

static void hold(const char *action, int ticks) {
    tr_input_set(w, 0, action, 1);
    tick(ticks);
    tr_input_set(w, 0, action, 0);
}

static void enter_range(void) {
    dummy =
        tr_spawn_with(w, "dummy", (tr_transform, .position = tr_v3(0, 1, -10)) (Health) (tr_rigid_collider, .size = tr_v3(2, 2, 2)));
    tick(2);
    hero = tr_find(w, "hero");
}

#define assert_variable(name, value) assert_float_equal((float)tr_variable_get(w, hero, name).number, value, 1e-4f)
#define assert_lost(amount) assert_int_equal(1000 - tr_get(w, dummy, Health)->points, amount)

// ---- Alone ----

static void a_rifle_fires_ten_shots_a_second_and_reloads(void **state) {
    enter_range();
    hold("fire", 42);
    assert_variable("ammo", 1);
    assert_lost(7 * 20);
    assert_variable("charge", 100);
    hold("fire", 2);
    assert_true(tr_in_state(w, hero, "reloading") && tr_get(w, hero, Runner)->speed == 3);
    tick(30);
    assert_true(tr_in_state(w, hero, "ready") && tr_get(w, hero, Runner)->speed == 6);
    assert_variable("ammo", 8);
}

static void a_barrier_lasts_while_it_is_held_and_blocks_the_rifle(void **state) {
    enter_range();
    tr_input_set(w, 0, "barrier", 1);
    tick(1);
    hold("fire", 20);
    assert_true(tr_alive(w, tr_find(w, "barrier")));
    assert_variable("ammo", 8);
    assert_variable("barrier_cooldown", 2 - 20 / 60.0f);
    tr_input_set(w, 0, "barrier", 0);
    tick(1);
    assert_variable("busy", 0);
    hold("barrier", 5);
    assert_false(tr_alive(w, tr_find(w, "barrier")));
}

static void a_recall_goes_back_a_second(void **state) {
    enter_range();
    hold("move", 120);
    hold("recall", 1);
    assert_true(tr_has(w, hero, Untouchable));
    tick(12);
    assert_false(tr_has(w, hero, Untouchable));
    assert_float_equal(tr_world_position(w, hero).x, 6 * (120 + 13 - 60) / 60.0f, 0.21f);
}

static void rockets_beams_and_turrets_act_for_their_master(void **state) {
    enter_range();
    hold("rocket", 1); // the prefab starts its cooldown
    tick(20);
    assert_false(tr_alive(w, tr_find(w, "rocket")));
    hold("rocket", 40);
    assert_lost(50);
    assert_variable("charge", 50);

    hold("heal", 31);
    assert_lost(50 - 3 * 5);
    assert_int_equal(tr_get_single(w, Glows)->count, 1);

    tr_variable_mut(w, hero, "charge")->number = 100;
    hold("ultimate", 179);
    assert_variable("charge", 3 * 7);
    assert_int_equal(tr_get_single(w, Glows)->count, 0);
    assert_true(tr_alive(w, tr_find(w, "turret")));
    tr_destroy(w, hero);
    assert_false(tr_alive(w, tr_find(w, "turret")));
}

// ---- Through time ----

static void mash(tr_world *world, tr_rng *rng) {
    static const char *const ACTIONS[] = {"move", "fire", "reload", "rocket", "barrier", "recall", "heal", "ultimate"};
    for (size_t i = 0; i < sizeof ACTIONS / sizeof *ACTIONS; i++)
        if (tr_rng_chance(rng, 0.1f)) tr_input_set(world, 0, ACTIONS[i], tr_rng_chance(rng, i == 1 ? 0.8f : 0.4f));
}

static void it_passes_the_rewind_check(void **state) {
    tr_check_rewinds(w, 4);
    tr_rng rng = tr_rng_seeded(1);
    for (int i = 0; i < test_iterations(200); i++) mash(w, &rng), tick(1);
    assert_null(tr_desync_of(w));
}

static void a_saved_game_goes_on_as_the_original_does(void **state) {
    tr_rng rng = tr_rng_seeded(2);
    for (int round = 0; round < 4; round++) {
        size_t size;
        void *bytes = tr_world_save_bytes(w, &size, NULL);
        tr_world *copy = load(NULL, NULL);
        assert_true(tr_world_load_bytes(copy, bytes, size, "a save", NULL));
        tr_bytes_free(bytes);
        for (int i = 0; i < 50; i++) {
            tr_rng same = rng;
            mash(w, &rng), mash(copy, &same);
            tick(1), tr_tick(copy);
        }
        assert_int_equal(tr_hash(copy), tr_hash(w));
        tr_world_destroy(copy);
    }
}

// ---- Over a network ----

static tr_netsim *connect_two(const char *profile, tr_bot *bot) {
    tr_netsim *sim = tr_netsim_create(&(tr_netsim_options){load, .clients = 2, .profile = profile, .bot = bot}, NULL);
    tr_netsim_run(sim, 1);
    tr_netsim_reset_report(sim);
    return sim;
}

static void assert_converges(tr_netsim *sim) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
    tr_netsim_destroy(sim);
}

static void a_clean_link_needs_no_correction(void **state) {
    tr_netsim *sim = connect_two("clean", mash);
    const tr_world *server = tr_netsim_world(sim, 0);
    bool has_reloaded = false, has_cooled = false;
    for (int i = 0; i < 50; i++) {
        tr_netsim_run(sim, 0.1);
        has_reloaded |= tr_in_state(server, tr_possessed(server, 1), "reloading");
        has_cooled |= tr_variable_get(server, tr_possessed(server, 1), "recall_cooldown").number > 0;
    }
    assert_true(has_reloaded && has_cooled && tr_netsim_report_of(sim).frames > 500);
    assert_int_equal(tr_netsim_report_of(sim).corrections, 0);
    assert_converges(sim);
}

static void a_bad_link_converges(void **state) {
    tr_netsim *sim = connect_two("awful", mash);
    tr_netsim_run(sim, 3);
    assert_converges(sim);
}

static bool is_healing;

static void heal_as_the_first(tr_world *world, tr_rng *rng) {
    tr_input_set(world, 0, "heal", is_healing && tr_local_player(world) == 1);
}

static void others_see_client_blocks_and_public_variables_alone(void **state) {
    tr_netsim *sim = connect_two("clean", heal_as_the_first);
    for (int round = 0; round < 4; round++) {
        is_healing = round % 2 == 0;
        tr_netsim_run(sim, 0.4);
        assert_int_equal(tr_get_single(tr_netsim_world(sim, 0), Glows)->count, 0);
        for (int machine = 1; machine <= 2; machine++) {
            const tr_world *client = tr_netsim_world(sim, machine);
            const tr_obj healer = tr_possessed(client, 1);
            assert_int_equal(tr_get_single(client, Glows)->count, is_healing);
            assert_true(tr_variable_get(client, healer, "healing").number == is_healing);
            assert_true(tr_variable_get(client, healer, "ammo").number == (tr_is_puppet(client, healer) ? 0 : 8));
        }
    }
    assert_converges(sim);
}

#define HERO_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(HERO_TEST(a_rifle_fires_ten_shots_a_second_and_reloads),
          HERO_TEST(a_barrier_lasts_while_it_is_held_and_blocks_the_rifle), HERO_TEST(a_recall_goes_back_a_second),
          HERO_TEST(rockets_beams_and_turrets_act_for_their_master), HERO_TEST(it_passes_the_rewind_check),
          HERO_TEST(a_saved_game_goes_on_as_the_original_does), HERO_TEST(a_clean_link_needs_no_correction),
          HERO_TEST(a_bad_link_converges), HERO_TEST(others_see_client_blocks_and_public_variables_alone))
