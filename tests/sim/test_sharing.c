// Which work is shared out follows the clock, and no result does. A tick visits only the tables that have rows.
#include "sim/sim.h"
#include "support/world.h"

// Each thread has its own time, which a row moves on by `row_ns`.
static _Thread_local uint64_t nanoseconds;
static uint64_t row_ns;
static _Thread_local uint64_t stall_ns; // after the next reading

static uint64_t read_clock(void *context) {
    const uint64_t now = nanoseconds;
    nanoseconds += stall_ns;
    stall_ns = 0;
    return now;
}
static const tr_clock fake_clock = {.now = read_clock};

TR_STRUCT(Agent, (uint32_t, plan) (uint32_t, visits));
TR_STRUCT(Rash, (uint32_t, itch));
TR_STRUCT(Watcher, (uint32_t, seen));
TR_STRUCT(Note, (tr_obj, from));
TR_STRUCT(Diary, (uint64_t, order));
TR_COMPONENT(Agent);
TR_COMPONENT(Rash, .sparse = true);
TR_COMPONENT(Watcher);

TR_SYSTEM(think, (write, Agent, agent) (write_optional, tr_transform, at) (random, tr_rng, rng) (push, Note, notes), .group = "agents, zoo") {
    nanoseconds += row_ns;
    agent->plan = tr_rng_next(rng);
    agent->visits++;
    if (at) at->position.x += 1;
    if (agent->plan % 3 == 0) tr_push(notes, Note, .from = it.obj);
}

TR_SYSTEM(scratch, (write, Rash, rash) (read, Agent, agent), .group = "zoo") {
    nanoseconds += row_ns;
    rash->itch += agent->plan;
}

TR_SYSTEM(watch, (write, Watcher, watcher) (changed, Rash, rash), .group = "zoo") {
    nanoseconds += row_ns;
    watcher->seen += rash->itch;
}

// It leaks a promised handle into the state, as it must not. That shows where its rows were cut.
TR_SYSTEM(hire, (read, Watcher, watcher) (command, tr_commands, later) (push, Note, notes), .group = "zoo") {
    nanoseconds += row_ns;
    if (watcher->seen % 16 == 0) tr_push(notes, Note, .from = tr_command_spawn(later, NULL));
}

TR_CHUNK_SYSTEM(tally, (read, Agent, agents) (push, Note, notes), .group = "zoo") {
    nanoseconds += row_ns * it.count;
    tr_push(notes, Note, .from = it.objs[0]);
}

TR_SYSTEM(write_up, (drain, Note, note) (write_single, Diary, diary), .phase = TR_PHASE_LATE, .group = "zoo") {
    diary->order = diary->order * 31 + note->from.index;
}

// The lanes of the last wave of a tick.
static size_t lanes_after(int ticks) {
    for (int i = 0; i < ticks; i++) tr_tick(w);
    return w->sim->lanes.count;
}

static void start_agents(int count, uint64_t cost) {
    restart((tr_world_options){.threads = 2, .groups = "agents", .clock = &fake_clock});
    for (int i = 0; i < count; i++) tr_spawn_with(w, NULL, (Agent));
    row_ns = cost;
}

static void a_few_heavy_rows_are_shared_out_though_they_fill_no_chunk(void **state) {
    start_agents(8, 50000);
    assert_int_equal(lanes_after(1), 1);
    assert_int_equal(lanes_after(1), 8);
    tr_each_object (w, o, .type = TR_TYPE(Agent)) assert_int_equal(tr_get(w, o, Agent)->visits, 2);
}

static void many_cheap_rows_stay_on_the_calling_thread(void **state) {
    start_agents(10000, 1);
    assert_int_equal(lanes_after(2), 1);
}

static void a_large_system_is_cut_into_even_lanes(void **state) {
    start_agents(20000, 100);
    assert_int_equal(lanes_after(2), 2 * TR_LANES_PER_THREAD);
    for (size_t i = 0; i < w->sim->lanes.count; i++) assert_true(w->sim->lanes.at[i].rows <= 20000 / 64 + 1);
}

static void sharing_follows_a_change_of_cost_but_not_one_slow_run(void **state) {
    start_agents(100, 10);
    assert_int_equal(lanes_after(1), 1);
    row_ns = 100000;
    tr_tick(w);
    row_ns = 10;
    assert_int_equal(lanes_after(1), 1);
    row_ns = 100000;
    assert_true(lanes_after(36) > 1);
    row_ns = 10;
    assert_int_equal(lanes_after(36), 1);
}

static void after_sharing_has_lost_time_the_work_stays_on_one_thread_for_a_while(void **state) {
    start_agents(100, 10000);
    assert_int_equal(lanes_after(1), 1);
    stall_ns = 3000000; // the wave is a millisecond of work, so this loses two or three
    assert_true(lanes_after(1) > 1);
    for (int tick = 0; tick < 60; tick++) assert_int_equal(lanes_after(1), 1);
    assert_true(lanes_after(40) > 1);
}

static uint64_t run_zoo(int threads, test_random *costs) {
    restart((tr_world_options){.threads = threads, .history = 3, .groups = "zoo", .clock = &fake_clock});
    test_random random = {7};
    for (int i = 0; i < 400; i++) {
        const tr_obj o = tr_spawn_with(w, NULL, (Agent));
        if (test_random_below(&random, 2)) tr_add(w, o, Rash);
        if (test_random_below(&random, 2)) tr_add(w, o, Watcher);
        if (test_random_below(&random, 3) == 0) tr_add(w, o, tr_transform);
        if (test_random_below(&random, 3) == 0) tr_add(w, spawn_under(o, NULL), tr_transform);
        if (test_random_below(&random, 9) == 0) tr_set_active(w, o, false);
    }
    for (int tick = 0; tick < 24; tick++) {
        if (tick % 4 == 0) row_ns = costs ? UINT64_C(1) << test_random_int(costs, 6, 16) : 0;
        tr_tick(w);
        const uint64_t hash = tr_hash(w);
        tr_tick(w);
        assert_true(tr_rewind(w, 1));
        assert_int_equal(tr_hash(w), hash);
    }
    return tr_hash(w);
}

static void no_result_depends_on_what_the_clock_said(void **state) {
    const uint64_t serial = run_zoo(1, NULL);
    test_random costs = {1};
    for (int round = 0; round < test_iterations(4); round++) assert_int_equal(run_zoo(2 + round % 3, &costs), serial);
}

// ---- Tables without rows ----

TR_STRUCT(Ticker, (uint32_t, ticks));
static void count_tick(tr_world *world, tr_obj o, Ticker *self, float dt) {
    self->ticks++;
}
TR_COMPONENT(Ticker, .on_update = count_tick);

static void assert_tables_visited(size_t count) {
    assert_int_equal(w->sim->occupancy.hooked[TR_UPDATE_].count, count);
    assert_int_equal(w->sim->schedule.at[0].tables.count, count);
}

static void an_emptied_table_is_left_out_until_it_has_rows_again(void **state) {
    restart((tr_world_options){.groups = "agents", .history = 600});
    const tr_obj stays = tr_spawn_with(w, NULL, (Agent) (Ticker));
    const tr_obj goes = tr_spawn_with(w, NULL, (Agent) (Ticker) (Watcher));
    tr_tick(w);
    assert_tables_visited(2);
    tr_destroy(w, goes);
    lanes_after(300);
    assert_tables_visited(1);

    assert_true(tr_rewind(w, 300));
    tr_tick(w);
    assert_int_equal(tr_get(w, goes, Agent)->visits, 2);
    assert_int_equal(tr_get(w, goes, Ticker)->ticks, 2);

    tr_destroy(w, goes);
    lanes_after(300);
    tr_add(w, stays, Watcher);
    tr_tick(w);
    assert_int_equal(tr_get(w, stays, Agent)->visits, 303);
    assert_int_equal(tr_get(w, stays, Ticker)->ticks, 303);
}

TEST_MAIN(WORLD_TEST(a_few_heavy_rows_are_shared_out_though_they_fill_no_chunk),
          WORLD_TEST(many_cheap_rows_stay_on_the_calling_thread), WORLD_TEST(a_large_system_is_cut_into_even_lanes),
          WORLD_TEST(sharing_follows_a_change_of_cost_but_not_one_slow_run),
          WORLD_TEST(after_sharing_has_lost_time_the_work_stays_on_one_thread_for_a_while),
          WORLD_TEST(no_result_depends_on_what_the_clock_said),
          WORLD_TEST(an_emptied_table_is_left_out_until_it_has_rows_again))
