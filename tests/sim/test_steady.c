// A steady tick allocates nothing, and a world that has shrunk gives its scratch memory back.
#include "sim/sim.h"
#include "support/world.h"

#include <stdatomic.h>

static atomic_int allocations;

static void *count_and_reallocate(void *context, void *block, size_t size) {
    allocations++;
    return realloc(block, size);
}

static void release(void *context, void *block) {
    free(block);
}

// The systems say that they are slow, so that they are shared out.
static _Thread_local uint64_t nanoseconds;

enum { LIFE = 8 };

TR_STRUCT(Mote, (int32_t, life, .init = LIFE) (tr_obj, home));
TR_STRUCT(Glow, (int32_t, heat));
TR_STRUCT(Death, (tr_obj, who) (tr_obj, home));
TR_STRUCT(Order, (int32_t, amount));
TR_STRUCT(Nest, (tr_list(Death), recent) (tr_string, motto) (int32_t, orders));
TR_STRUCT(Census, (uint64_t, deaths));
TR_COMPONENT(Mote, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Glow, .sparse = true);

static void obey(tr_world *world, tr_obj o, Nest *self, const tr_input *input) {
    tr_each_command (input, Order, order) self->orders += order->amount;
    if (!tr_pressed(input, "fire")) return;
    tr_string_set(world, &self->motto, self->orders % 4 ? "short" : "a motto that needs a larger cell");
    tr_destroy_later(world, tr_spawn_with(world, "flash", (Glow)));
    tr_broadcast(world, Order);
}

static void mourn(tr_world *world, tr_obj o, Nest *self, tr_event *event) {
    if (event->type != TR_TYPE(Death)) return;
    if (self->recent.count == 20) tr_list_resize(world, &self->recent, Death, 0);
    tr_list_push(world, &self->recent, Death, *(const Death *)event->data);
}

static void drift(tr_world *world, tr_obj o, Nest *self, float dt) {
    tr_mut(world, o, tr_transform)->position.x += dt;
}
TR_COMPONENT(Nest, .needs = TR_TYPES(tr_transform), .on_input = obey, .on_event = mourn, .on_update = drift);

TR_SYSTEM(age, (write, Mote, mote) (write, tr_transform, at) (random, tr_rng, rng) (push, Death, deaths), .group = "life") {
    nanoseconds += 10000;
    at->position.y += tr_rng_direction2(rng).y;
    if (--mote->life == 0) tr_push(deaths, Death, .who = it.obj, .home = mote->home);
}

TR_SYSTEM(renew, (read, Mote, mote) (command, tr_commands, later), .group = "life") {
    nanoseconds += 10000;
    if (mote->life == 4) tr_command_add(later, it.obj, Glow);
    if (mote->life == 2) tr_command_remove(later, it.obj, Glow);
    if (mote->life > 0) return;
    tr_command_send(later, mote->home, Death, .who = it.obj);
    tr_command_destroy(later, it.obj);
    const tr_obj heir = tr_command_spawn(later, "mote");
    tr_command_add(later, heir, Mote, .home = mote->home);
    tr_command_set_parent(later, heir, mote->home);
}

TR_SYSTEM(shine, (write, Glow, glow) (changed, Mote, mote) (read_any, tr_transform, all), .group = "life") {
    nanoseconds += 10000;
    glow->heat += tr_world_position_any(all, it.obj).y > 0;
}

TR_SYSTEM(count, (drain, Death, death) (write_single, Census, census), .phase = TR_PHASE_LATE, .group = "life") {
    census->deaths++;
}

static uint64_t read_clock(void *context) {
    return nanoseconds;
}

static tr_obj populate(int threads, int motes) {
    const tr_clock clock = {.now = read_clock};
    restart((tr_world_options){.threads = threads, .history = 4, .groups = "life", .clock = &clock});
    const tr_obj nest = tr_spawn_with(w, "nest", (Nest));
    for (int i = 0; i < motes; i++) tr_set_parent(w, tr_spawn_with(w, "mote", (Mote, .life = 1 + i % LIFE, .home = nest)), nest);
    return nest;
}

static void play(int ticks) {
    for (int i = 0; i < ticks; i++) {
        tr_input_set(w, 0, "fire", (float)(i % 2));
        tr_input_send(w, 0, Order, .amount = 1);
        tr_tick(w);
        if (i % 16 == 15) assert_true(tr_rewind(w, 2));
        tr_frame_update(w, &(tr_frame){0});
    }
}

static void assert_steady(int threads, tr_profile *profile) {
    const tr_obj nest = populate(threads, 160);
    tr_world_set_profile(w, profile);
    allocations = 0;
    tr_set_allocator(&(tr_allocator){count_and_reallocate, release, NULL});
    play(96);
    assert_true(atomic_exchange(&allocations, 0) > 0);
    play(448); // past two trims
    tr_set_allocator(NULL);
    assert_int_equal(allocations, 0);
    assert_true(tr_get_single(w, Census)->deaths > 8000 && tr_get(w, nest, Nest)->orders > 400);
    tr_world_set_profile(w, NULL);
}

static void a_steady_tick_allocates_nothing(void **state) {
    assert_steady(1, NULL);
}

static void nor_does_it_on_threads_with_a_profile_and_a_trace(void **state) {
    tr_profile *profile = tr_profile_create(&(tr_profile_options){.trace_spans = 1000});
    assert_steady(3, profile);
    tr_profile_destroy(profile);
}

static size_t scratch_bytes(void) {
    size_t bytes = w->sim->commands.capacity;
    for (int i = 0; i < w->sim->outbox_count; i++)
        bytes += w->sim->outboxes[i].letters.capacity + w->sim->outboxes[i].moved.capacity * sizeof(uint32_t);
    return bytes;
}

static void scratch_memory_goes_back_when_the_world_shrinks(void **state) {
    const tr_obj nest = populate(2, 20000);
    play(2);
    assert_true(scratch_bytes() > 2000000);
    tr_destroy(w, nest);
    play(512);
    assert_int_equal(scratch_bytes(), 0);
}

TEST_MAIN(WORLD_TEST(a_steady_tick_allocates_nothing), WORLD_TEST(nor_does_it_on_threads_with_a_profile_and_a_trace),
          WORLD_TEST(scratch_memory_goes_back_when_the_world_shrinks))
