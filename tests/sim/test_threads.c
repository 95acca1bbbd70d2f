// Threads really share the work, and nothing in the result shows it.
#include "sim/sim.h"
#include "support/world.h"

#include <sched.h>
#include <time.h>

TR_STRUCT(Mover, (tr_vec2, velocity) (int32_t, life, .init = 6));
TR_STRUCT(Sensor, (tr_obj, target) (float, sum));
TR_STRUCT(Spark, (int32_t, heat));
TR_STRUCT(Death, (tr_obj, who));
TR_STRUCT(Ledger, (uint64_t, order));
TR_COMPONENT(Mover, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Sensor);
TR_COMPONENT(Spark, .sparse = true);

TR_SYSTEM(wander, (write, Mover, mover) (write, tr_transform, at) (random, tr_rng, rng), .group = "crowd") {
    mover->velocity = tr_rng_direction2(rng);
    at->position.x += mover->velocity.x;
    mover->life -= tr_rng_chance(rng, 0.5f);
}

TR_SYSTEM(renew, (read, Mover, mover) (push, Death, deaths) (command, tr_commands, later), .after = "wander", .group = "crowd") {
    if (mover->life > 0) return;
    tr_push(deaths, Death, .who = it.obj);
    tr_command_destroy(later, it.obj);
    const tr_obj heir = tr_command_spawn(later, NULL);
    tr_command_add(later, heir, Mover);
    tr_command_add(later, heir, Spark);
}

TR_SYSTEM(sense, (write, Sensor, sensor) (read_any, tr_transform, all) (push, Death, deaths), .after = "wander", .group = "crowd") {
    sensor->sum += tr_world_position_any(all, sensor->target).x;
    if (it.obj.index % 100 == 0) tr_push(deaths, Death, .who = sensor->target);
}

TR_SYSTEM(heat, (write, Spark, spark) (changed, tr_transform, at), .group = "crowd") {
    spark->heat++;
}

TR_SYSTEM(record, (drain, Death, death) (write_single, Ledger, ledger), .phase = TR_PHASE_LATE, .group = "crowd") {
    ledger->order = ledger->order * 31 + death->who.index;
}

static uint64_t run_crowd(int threads, uint64_t seed, bool drawn) {
    restart((tr_world_options){.threads = threads, .seed = seed, .history = 2, .groups = "crowd"});
    for (int i = 0; i < 6000; i++) {
        const tr_obj mover = tr_spawn_with(w, NULL, (Mover)), child = spawn_under(mover, NULL);
        tr_add(w, child, tr_transform, .position.x = 1);
        tr_spawn_with(w, NULL, (Sensor, .target = child));
    }
    for (int tick = 0; tick < 16; tick++) {
        if (drawn) tr_frame_update(w, &(tr_frame){0});
        tr_tick(w);
    }
    assert_int_not_equal(tr_get_single(w, Ledger)->order, 0);
    return tr_hash(w);
}

static void the_hash_is_the_same_on_any_number_of_threads_drawn_or_not(void **state) {
    const uint64_t serial = run_crowd(1, 1, false);
    assert_int_equal(run_crowd(2, 1, true), serial);
    assert_int_equal(run_crowd(8, 1, false), serial);
    assert_int_not_equal(run_crowd(2, 2, false), serial);
}

static uint32_t wave_of(const char *name) {
    for (size_t i = 0;; i++)
        if (strcmp(w->sim->schedule.at[i].system->name, name) == 0) return w->sim->schedule.at[i].wave;
}

static void systems_share_a_wave_unless_their_access_conflicts(void **state) {
    restart((tr_world_options){.groups = "crowd"});
    assert_true(wave_of("heat") < wave_of("wander") && wave_of("wander") < wave_of("renew"));
    assert_int_equal(wave_of("renew"), wave_of("sense"));
}

static int arrived;
static _Thread_local bool has_arrived;

// Waits for a second thread to come, but not for ever.
TR_CHUNK_SYSTEM(meet, (write, Sensor, sensors), .group = "meeting") {
    if (has_arrived) return;
    has_arrived = true;
    __atomic_add_fetch(&arrived, 1, __ATOMIC_SEQ_CST);
    for (const time_t start = time(NULL); __atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < 2 && time(NULL) - start < 60;)
        sched_yield();
}

static void a_large_system_is_split_over_threads(void **state) {
    restart((tr_world_options){.threads = 2, .groups = "meeting"});
    for (int i = 0; i < 20000; i++) tr_spawn_with(w, NULL, (Sensor));
    tr_tick(w);
    assert_int_equal(arrived, 2);
}

TEST_MAIN(WORLD_TEST(the_hash_is_the_same_on_any_number_of_threads_drawn_or_not),
          WORLD_TEST(systems_share_a_wave_unless_their_access_conflicts),
          WORLD_TEST(a_large_system_is_split_over_threads))
