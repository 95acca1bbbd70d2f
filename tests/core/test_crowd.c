// Worlds large enough for threads to share the work. However they are run, rewound or drawn, they must hash alike.
#include "support/test.h"

#include <troupe/core.h>

enum { CROWD = 7000, TICKS = 10, HISTORY = 4 };

TR_STRUCT(Mover, (tr_vec3, velocity) (tr_obj, rival));
TR_STRUCT(Life, (int32_t, points, .init = 20) (uint32_t, seen));
TR_STRUCT(Burning, (int32_t, ticks, .init = 3));
TR_STRUCT(Wound, (int32_t, depth, .init = 1));
TR_STRUCT(Diary, (tr_list(uint32_t), days));
TR_STRUCT(Reach, (float, distance));
TR_STRUCT(Age, (float, seconds));
TR_STRUCT(Halo, (float, phase));
TR_STRUCT(Blow, (tr_obj, to) (int32_t, amount));
TR_STRUCT(Census, (uint32_t, order));

static void live(tr_world *w, tr_obj o, Life *self, float dt) {
    if (self->points <= 0)
        tr_destroy(w, o);
    else if (tr_random(w) % 256 == 0)
        tr_set_active(w, tr_first_child(w, o), tr_random(w) % 2);
}

static void count_time(tr_world *w, tr_obj o, Age *self, float dt) {
    self->seconds += dt;
}

static void shimmer(const tr_world *w, tr_obj o, Halo *self, const tr_frame *frame) {
    self->phase += tr_frame_matrix(w, frame, o).position.x + tr_world_position(w, o).y;
}

TR_COMPONENT(Mover, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Life, .on_update = live);
TR_COMPONENT(Burning, .sparse = true);
TR_COMPONENT(Wound, .multiple = true);
TR_COMPONENT(Diary);
TR_COMPONENT(Reach);
TR_COMPONENT(Age, .on_late_update = count_time);
TR_COMPONENT(Halo, .presentation = true, .on_frame = shimmer);

TR_SYSTEM(advance, (read, Mover, mover) (write, tr_transform, at)) {
    at->position = tr_vec3_add(at->position, tr_vec3_scale(mover->velocity, it.dt));
}

TR_SYSTEM(attack, (read, Mover, mover) (push, Blow, blows) (random, tr_rng, rng)) {
    if (tr_rng_chance(rng, 0.2f)) tr_push(blows, Blow, .to = mover->rival, .amount = tr_rng_int(rng, 1, 12));
}

TR_SYSTEM(burn, (write, Burning, burning) (write, Life, life) (push, Blow, blows) (command, tr_commands, commands)) {
    life->points--;
    tr_push(blows, Blow, .to = it.obj, .amount = 1);
    if (--burning->ticks == 0) tr_command_remove(commands, it.obj, Burning);
}

TR_SYSTEM(breed, (read, Mover, mover) (command, tr_commands, commands) (random, tr_rng, rng)) {
    const int32_t roll = tr_rng_int(rng, 0, 199);
    if (roll == 0) tr_command_clone(commands, it.obj);
    if (roll == 1) tr_command_destroy(commands, mover->rival);
    if (roll == 2) tr_command_set_parent(commands, it.obj, mover->rival);
    if (roll == 3) {
        const tr_obj child = tr_command_spawn(commands, "child");
        tr_command_add(commands, child, Mover, .rival = child);
        tr_command_set_parent(commands, child, it.obj);
    }
    if (roll > 150) tr_command_add(commands, it.obj, Burning);
    if (roll > 190) tr_command_add(commands, mover->rival, Wound, .depth = roll);
}

TR_SYSTEM(count, (changed, Life, life) (write_single, Census, census)) {
    census->order = census->order * 31 + it.obj.index + (uint32_t)life->points;
}

TR_SYSTEM(fester, (write, Wound, wound) (write_optional, Life, life) (random, tr_rng, rng)) {
    wound->depth += tr_rng_int(rng, 0, 2);
    if (life) life->seen = life->seen * 3 + (uint32_t)wound->depth;
}

TR_SYSTEM(land, (drain, Blow, blow) (write_any, Life, lives)) {
    Life *life = tr_mut_any(lives, blow->to, Life);
    if (!life) return;
    life->points -= blow->amount;
    life->seen = life->seen * 7 + (uint32_t)blow->amount;
}

TR_SYSTEM(measure, (write, Reach, reach) (read, Mover, mover) (read_any, tr_transform, transforms)) {
    reach->distance += tr_world_position_any(transforms, mover->rival).x - tr_world_position_any(transforms, it.obj).y;
}

TR_SYSTEM(notice, (changed, tr_transform, at) (write, Reach, reach), .phase = TR_PHASE_LATE) {
    reach->distance += at->position.z;
}

TR_SYSTEM(write_up, (write, Diary, diary) (read, Life, life), .phase = TR_PHASE_LATE) {
    tr_list_push(it, &diary->days, uint32_t, life->seen);
}

typedef struct way {
    int threads;
    bool rewinds, draws;
} way;

static tr_world *populate(uint64_t seed, way how) {
    tr_world *w = tr_world_create(
        &(tr_world_options){.seed = seed, .threads = how.threads, .history = how.rewinds ? HISTORY : 0});
    tr_rng *rng = tr_world_rng(w);
    tr_obj *crowd = calloc(CROWD, sizeof *crowd);
    for (int i = 0; i < CROWD; i++) {
        const tr_vec3 velocity = tr_rng_direction3(rng);
        const tr_obj rival = crowd[tr_rng_int(rng, 0, i)];
        const tr_obj o = crowd[i] = tr_spawn_with(w, NULL, (tr_transform) (Mover, .velocity = velocity, .rival = rival));
        if (i % 8) tr_add(w, o, Life);
        if (i % 5) tr_add(w, o, Reach);
        if (i % 4) tr_add(w, o, Age);
        if (i % 50 == 0) tr_add(w, o, Diary);
        if (i % 3 == 0) tr_set_parent(w, o, crowd[tr_rng_int(rng, 0, i)]);
        if (i % 7 == 0 && how.draws) tr_add(w, o, Halo);
    }
    free(crowd);
    return w;
}

// A future that does not happen, with tables and chunks of its own.
static void take_a_detour(tr_world *w, int ticks) {
    for (int i = 0; i < 2000; i++) tr_spawn_with(w, "ghost", (Diary) (Reach));
    tr_each_object (w, o, .with = TR_TYPES(Diary)) tr_remove(w, o, Life);
    for (int i = 0; i < ticks; i++) tr_tick(w);
    assert_true(tr_rewind(w, ticks));
}

static void run(uint64_t seed, way how, uint64_t hashes[static TICKS]) {
    tr_world *w = populate(seed, how);
    for (int tick = 0; tick < TICKS; tick++) {
        tr_tick(w);
        if (how.rewinds && tick % 4 == 1) take_a_detour(w, tick % HISTORY + tick / 4);
        if (how.draws) tr_frame_update(w, &(tr_frame){.alpha = 0.5f});
        hashes[tick] = tr_hash(w);
    }
    assert_true(tr_object_count(w) > CROWD / 2);
    tr_world_destroy(w);
}

static void threads_history_and_drawing_never_change_the_hash(void **state) {
    static const way ways[] = {{2, false, false}, {4, true, true}, {1, true, false}, {3, false, true}};
    for (int seed = 1; seed <= test_iterations(1); seed++) {
        uint64_t expected[TICKS], hashes[TICKS];
        run((uint64_t)seed, (way){1, false, false}, expected);
        for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
            run((uint64_t)seed, ways[i], hashes);
            for (int tick = 0; tick < TICKS; tick++)
                if (hashes[tick] != expected[tick]) fail_msg("seed %d, way %zu: tick %d differs", seed, i, tick);
        }
    }
}

static void a_snapshot_of_a_crowd_goes_on_alike_in_a_world_with_other_tables(void **state) {
    tr_world *original = populate(1, (way){1, false, false}), *other = populate(2, (way){4, true, true});
    tr_tick(original);
    tr_tick(other);
    take_a_detour(other, 2);
    tr_snapshot *snapshot = tr_snapshot_take(original);
    tr_snapshot_restore(other, snapshot);
    tr_snapshot_free(snapshot);
    for (int tick = 0; tick < 3; tick++) {
        tr_tick(original);
        tr_tick(other);
        assert_int_equal(tr_hash(other), tr_hash(original));
    }
    tr_world_destroy(original);
    tr_world_destroy(other);
}

// Gives each object a list of components that it has most likely never had, and ticks.
static uint64_t shuffle_and_tick(tr_world *w) {
    const tr_type *const types[] = {TR_TYPE(Wound), TR_TYPE(Reach), TR_TYPE(Age), TR_TYPE(Diary), TR_TYPE(Burning)};
    tr_each_object (w, o) {
        for (int i = 0; i < 8; i++) {
            const tr_type *type = types[tr_random(w) % 5];
            tr_component_remove(w, o, type);
            const void *added = tr_component_add(w, o, type, NULL);
            tr_enable(w, o, added, tr_random(w) % 2);
        }
    }
    tr_tick(w);
    return tr_hash(w);
}

static void ever_new_orders_of_components_can_all_be_gone_back_to(void **state) {
    enum { ROUNDS = 12 };
    tr_world *w = tr_world_create(&(tr_world_options){.history = HISTORY});
    for (int i = 0; i < 16; i++) {
        const tr_obj o = tr_spawn(w, NULL);
        for (int wounds = 0; wounds < i; wounds++) tr_add(w, o, Wound);
    }
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t hashes[HISTORY + 1];
        for (int i = 0; i <= HISTORY; i++) hashes[i] = shuffle_and_tick(w);
        assert_true(tr_rewind(w, HISTORY));
        assert_int_equal(tr_hash(w), hashes[0]);
        if (round % 4 == 3) {
            tr_snapshot *snapshot = tr_snapshot_take(w);
            tr_snapshot_restore(w, snapshot);
            tr_snapshot_free(snapshot);
        }
        for (int i = 1; i <= HISTORY; i++) assert_int_equal(shuffle_and_tick(w), hashes[i]);
    }
    tr_world_destroy(w);
}

TEST_MAIN(TEST(threads_history_and_drawing_never_change_the_hash),
          TEST(a_snapshot_of_a_crowd_goes_on_alike_in_a_world_with_other_tables),
          TEST(ever_new_orders_of_components_can_all_be_gone_back_to))
