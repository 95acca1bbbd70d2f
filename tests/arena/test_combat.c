// The rules of the health queue, and what follows from a death.
#include "range.h"

static tr_world *w;

// What any system that peeks would see.
TR_STRUCT(Witnessed, (Death, death) (int32_t, deaths) (int32_t, changes) (int32_t, amount));

TR_SYSTEM(witness_deaths, (peek, Death, death) (write_single, Witnessed, seen), .phase = TR_PHASE_LATE, .after = "change_health") {
    seen->death = *death;
    seen->deaths++;
}

TR_SYSTEM(witness_changes, (peek, HealthChanged, changed) (write_single, Witnessed, seen), .phase = TR_PHASE_LATE, .after = "change_health") {
    seen->amount = changed->change.amount;
    seen->changes++;
}

static const Witnessed *seen(void) {
    return tr_get_single(w, Witnessed);
}

static tr_obj alone(int card) {
    w = range_open();
    return range_hero(0, card, tr_v3(0, 0, 0));
}

static void heal(tr_obj target, int amount, int seat) {
    tr_defer(w, HealthChange, .target = target, .amount = (int16_t)amount, .heals = true,
             .by = ((Allegiance){(Team)(seat % TEAM_COUNT), (uint8_t)seat}));
    tr_tick(w);
}

static void armor_blunts_each_hit_goes_first_and_comes_back_last(void **state) {
    const tr_obj hero = alone(ANVIL);
    range_hurt(hero, 6, 1);
    assert_int_equal(tr_get(w, hero, Health)->armor, 147);
    range_hurt(hero, 202, 1);
    assert_int_equal(tr_get(w, hero, Health)->armor, 0);
    assert_int_equal(tr_get(w, hero, Health)->points, 200);
    range_hurt(hero, 20, 1);
    assert_int_equal(range_health(hero), 180);
    heal(hero, 80, 2);
    assert_int_equal(tr_get(w, hero, Health)->points, 250);
    assert_int_equal(tr_get(w, hero, Health)->armor, 10);
    heal(hero, 1000, 2);
    assert_int_equal(seen()->amount, 140);
}

static void friends_do_not_hurt_foes_do_not_heal_and_a_truce_stops_all_but_a_fall(void **state) {
    const tr_obj hero = alone(WREN);
    range_hurt(hero, 50, NO_SEAT);
    range_hurt(hero, 50, 2);
    range_hurt(hero, 50, 0);
    range_hurt(hero, -50, 1);
    heal(hero, 50, 1);
    tr_single(w, Rules)->truce = true;
    range_hurt(hero, 50, 1);
    assert_int_equal(range_health(hero), 150);
    assert_int_equal(seen()->changes, 1);

    tr_teleport(w, hero, tr_v3(0, -21, 0));
    tr_tick(w);
    assert_false(is_living(w, hero));
}

static void of_several_changes_in_a_tick_the_first_fatal_one_counts_and_the_dead_stay_dead(void **state) {
    const tr_obj hero = alone(WREN);
    for (uint8_t seat = 1; seat <= 5; seat += 2)
        tr_defer(w, HealthChange, .target = hero, .amount = 150, .by = ((Allegiance){TEAM_RED, seat}));
    heal(hero, 100, 2);
    assert_int_equal(range_health(hero), 0);
    assert_int_equal(seen()->deaths, 1);
    assert_int_equal(seen()->amount, 50);
    assert_int_equal(tr_get(w, hero, Dead)->killer, 3);
}

static void assists_go_to_who_lately_hurt_the_victim_or_healed_the_killer(void **state) {
    const tr_obj victim = alone(WREN), killer = range_hero(1, WREN, tr_v3(5, 0, 0));
    range_hurt(victim, 10, 7);
    range_run(6);
    range_hurt(victim, 10, 3);
    range_hurt(killer, 10, 0);
    heal(killer, 5, 5);
    heal(killer, 5, 1);
    range_hurt(victim, 500, 1);
    assert_int_equal(seen()->death.killer, 1);
    assert_int_equal(seen()->death.assists, 1 << 3 | 1 << 5);
}

static void a_fall_is_credited_to_whoever_last_hurt_the_hero(void **state) {
    const tr_obj hero = alone(WREN);
    range_hurt(hero, 10, 5);
    range_hurt(hero, 10, 3);
    tr_teleport(w, hero, tr_v3(0, -21, 0));
    tr_tick(w);
    assert_int_equal(seen()->death.killer, 3);
}

static void a_dead_hero_does_nothing_stops_no_bullets_and_respawns_with_its_charge(void **state) {
    const tr_obj hero = alone(FLICKER), foe = range_hero(1, FLICKER, tr_v3(0, 0, -5));
    const tr_obj behind = range_hero(2, WREN, tr_v3(0, 0, 5));
    range_hurt(foe, 130, 0);
    assert_int_equal(seat_at(w, 0)->charge, 10);
    range_hurt(hero, 500, 1);
    assert_int_equal(seat_at(w, 0)->respawn_in, 6);
    range_aim(hero, middle_of(w, foe));
    range_hold(hero, "fire", 1);
    range_hold(hero, "walk", 1);
    range_run(0.2);
    range_aim(foe, middle_of(w, behind));
    range_tap(foe, "fire");
    assert_int_equal(range_health(behind), 183);
    assert_int_equal(range_health(foe), 45);
    assert_float_equal(tr_world_position(w, hero).z, 0, 1e-4);

    range_hold(hero, "walk", 0);
    range_run(5.7);
    assert_true(tr_alive(w, hero));
    range_run(0.1);
    assert_false(tr_alive(w, hero));
    assert_int_equal(range_health(seat_at(w, 0)->hero), 175);
    assert_float_equal(tr_world_position(w, seat_at(w, 0)->hero).z, 60, 1e-4);
    assert_int_equal(seat_at(w, 0)->charge, 13);
}

static void a_choice_of_hero_waits_for_a_death_unless_it_is_made_at_home(void **state) {
    const tr_obj hero = alone(FLICKER);
    tr_single(w, Rules)->respawn_seconds = 0.1f;
    range_charge(hero);
    tr_input_send(w, 1, ChooseHero, .choice = ANVIL);
    tr_input_send(w, 1, ChooseHero, .choice = 77);
    range_run(0.1);
    assert_true(is_living(w, hero));
    range_hurt(hero, 500, 1);
    range_run(0.15);
    assert_string_equal(tr_name_of(w, seat_at(w, 0)->hero), "anvil");
    assert_int_equal(seat_at(w, 0)->charge, 0);

    tr_input_send(w, 1, ChooseHero, .choice = WREN);
    tr_tick(w);
    assert_string_equal(tr_name_of(w, seat_at(w, 0)->hero), "wren");
}

static void a_pack_waits_for_someone_hurt_and_then_refills(void **state) {
    const tr_obj hero = alone(WREN);
    const tr_obj pack = tr_spawn_with(w, "pack", (HealthPack, .amount = 75, .refill_seconds = 0.5f));
    range_run(0.1);
    assert_true(tr_get(w, pack, HealthPack)->ready);
    range_hurt(hero, 160, 1);
    range_run(0.4);
    assert_int_equal(range_health(hero), 115);
    assert_false(tr_get(w, pack, HealthPack)->ready);
    range_run(0.2);
    assert_int_equal(range_health(hero), 190);
}

static void an_area_that_is_nobodys_hurts_both_teams_within_it(void **state) {
    const tr_obj blue = alone(WREN), red = range_hero(1, WREN, tr_v3(2, 0, 0)),
                 out = range_hero(3, WREN, tr_v3(4, 0, 0));
    tr_spawn_with(w, "acid", (DamageArea, .radius = 3, .amount = 10, .period = 0.25f));
    range_run(1);
    assert_int_equal(range_health(blue), 160);
    assert_int_equal(range_health(red), 160);
    assert_int_equal(range_health(out), 200);
}

static void a_breakable_stops_bullets_until_it_breaks_and_is_mended_later(void **state) {
    const tr_obj hero = alone(FLICKER), foe = range_hero(1, WREN, tr_v3(0, 0, -8));
    const tr_obj crate = tr_spawn_with(w, "crate", (tr_transform, .position = tr_v3(0, 1.3f, -4))
                                       (Health, .points = 30, .max_points = 30) (Breakable, .mend_seconds = 1)
                                       (tr_rigid_collider, .layers = LAYER_BREAKABLE));
    tr_tick(w);
    range_aim(hero, middle_of(w, foe));
    range_hold(hero, "fire", 1);
    range_run(0.25);
    range_hold(hero, "fire", 0);
    assert_false(tr_is_active(w, crate) || seen()->death.of_hero);
    assert_int_equal(range_health(foe), 183);
    range_run(1);
    assert_true(is_living(w, crate));
    assert_int_equal(range_health(crate), 30);
}

static void health_stays_in_bounds_and_all_that_changes_it_is_reported(void **state) {
    const tr_obj hero = alone(ANVIL);
    test_random random = {7};
    for (int i = 0; i < test_iterations(200) && is_living(w, hero); i++) {
        const int before = range_health(hero), changes = seen()->changes, seat = test_random_int(&random, 0, 11);
        const bool heals = test_random_below(&random, 3);
        (heals ? heal : range_hurt)(hero, test_random_int(&random, -10, 90), seat);
        const Health *health = tr_get(w, hero, Health);
        assert_int_in_range(health->points, 0, 250);
        assert_int_in_range(health->armor, 0, health->points == 250 ? 150 : 0);
        assert_int_equal(range_health(hero) - before, (seen()->changes - changes) * seen()->amount * (heals ? 1 : -1));
    }
}

TEST_MAIN(TEST(armor_blunts_each_hit_goes_first_and_comes_back_last),
          TEST(friends_do_not_hurt_foes_do_not_heal_and_a_truce_stops_all_but_a_fall),
          TEST(of_several_changes_in_a_tick_the_first_fatal_one_counts_and_the_dead_stay_dead),
          TEST(assists_go_to_who_lately_hurt_the_victim_or_healed_the_killer),
          TEST(a_fall_is_credited_to_whoever_last_hurt_the_hero),
          TEST(a_dead_hero_does_nothing_stops_no_bullets_and_respawns_with_its_charge),
          TEST(a_choice_of_hero_waits_for_a_death_unless_it_is_made_at_home),
          TEST(a_pack_waits_for_someone_hurt_and_then_refills),
          TEST(an_area_that_is_nobodys_hurts_both_teams_within_it),
          TEST(a_breakable_stops_bullets_until_it_breaks_and_is_mended_later),
          TEST(health_stays_in_bounds_and_all_that_changes_it_is_reported))
