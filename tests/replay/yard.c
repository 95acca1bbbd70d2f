// The yard's rules, and its random loop.
#include "yard.h"

#include "world/value.h"

uint64_t yard_bonus_from;
void (*yard_on_update)(tr_world *w);

// ---- The game ----

static void obey(tr_world *w, tr_obj keeper, Keeper *self, const tr_input *input) {
    tr_transform *at = tr_mut(w, keeper, tr_transform);
    at->position.x += tr_axis(input, "move") + (float)tr_get_single(w, Weather)->wind;
    at->position.y = tr_pointer(input).y + tr_view_angles(input).x;
    self->score += tr_released(input, "fire") + tr_held(tr_input_for(input, 200), "action 39");
    if (tr_pressed(input, "fire")) tr_add(w, tr_spawn(w, "spark"), Spark, .life = (int32_t)(tr_random(w) % 20));
    tr_each_command (input, Order, order) {
        self->score += order->amount + order->urgent + order->code[1] + tr_alive(w, order->target);
        self->item = order->item;
        tr_string_set(w, &self->words, tr_string_get(w, &order->words));
        if (order->route.count) at->position.z = tr_list_get(w, &order->route, order->route.count - 1)->y;
    }
}

static void keep(tr_world *w, tr_obj keeper, Keeper *self, float dt) {
    if (yard_bonus_from && tr_tick_count(w) + 1 >= yard_bonus_from) self->score++;
    if (yard_on_update) yard_on_update(w);
}
TR_COMPONENT(Keeper, .needs = TR_TYPES(tr_transform), .on_input = obey, .on_update = keep);

static void burn(tr_world *w, tr_obj spark, Spark *self, float dt) {
    tr_single(w, Weather)->wind ^= self->life == 3;
    if (self->life-- <= 0) tr_destroy(w, spark);
}
TR_COMPONENT(Spark, .on_update = burn);

tr_world *yard_create(int history) {
    tr_world *w = tr_world_create(&(tr_world_options){.history = history, .seed = 7});
    tr_add(w, tr_spawn(w, "Ada"), Keeper);
    tr_obj second = tr_spawn(w, "Bo");
    tr_add(w, second, Keeper);
    tr_add(w, second, tr_controlled, .player = 3);
    tr_sync(w);
    return w;
}

// ---- The loop ----

typedef struct loop {
    test_random random;
    tr_world *worlds[YARD_DEPTH];
    bool pending[YARD_DEPTH]; // it may have changes that wait for a sync point
    size_t depth;
    tr_snapshot *snapshot;
    int rewinding; // for so many more steps
} loop;

static bool one_in(loop *l, uint32_t count) {
    return test_random_below(&l->random, count) == 0;
}

static void send_order(loop *l, tr_world *w, int player) {
    Order order = {.amount = test_random_int(&l->random, -9, 9), .code = "a", .target = tr_find(w, "spark")};
    order.urgent = one_in(l, 2);
    if (one_in(l, 2)) memcpy(order.code, "xyzzy", sizeof order.code);
    if (one_in(l, 2)) order.item = tr_intern(one_in(l, 2) ? "rake" : "锄头");
    const bool has_lists = one_in(l, 2);
    if (has_lists) tr_string_set(w, &order.words, "mind the gap");
    if (has_lists) tr_list_push(w, &order.route, tr_vec2, tr_v2(1, (float)order.amount));
    tr_input_send_value(w, player, TR_TYPE(Order), &order);
    if (!has_lists) return;
    tr_value_release(w, TR_TYPE(Order), &order);
    l->pending[l->depth - 1] = true;
}

static void give_input(loop *l, tr_world *w) {
    while (one_in(l, 2)) {
        const int player = one_in(l, 3) ? 3 : 0;
        const float value = one_in(l, 2) ? 0 : test_random_float(&l->random, -1, 1);
        switch (test_random_below(&l->random, 7)) {
        case 0: tr_input_set(w, player, "move", value); break;
        case 1: tr_input_set_pointer(w, player, tr_v2(1 - value, value)); break;
        case 2: tr_input_set_view_angles(w, player, tr_v2(value, 0)); break;
        case 3: tr_input_set(w, 200, test_format("action %d", test_random_int(&l->random, 0, 39)), value); break;
        case 4: send_order(l, w, player); break;
        default: tr_input_set(w, player, "fire", value != 0); break;
        }
    }
}

static void edit(loop *l, tr_world *w) {
    switch (test_random_below(&l->random, 7)) {
    case 0: tr_single(w, Weather)->wind = test_random_int(&l->random, 0, 2); break;
    case 1: tr_mut(w, tr_find(w, "Ada"), Keeper)->score += test_random_int(&l->random, 0, 1); break;
    case 2: tr_random(w); break;
    case 3: tr_destroy(w, tr_find(w, "spark")); break;
    case 4: tr_mut(w, tr_find(w, "Bo"), tr_transform)->position.z++; break;
    default: tr_add(w, tr_spawn(w, "spark"), Spark, .life = 30); break;
    }
    l->pending[l->depth - 1] = true;
}

static void change_scene(loop *l) {
    const uint32_t choice = test_random_below(&l->random, 4);
    const int history = one_in(l, 3) ? 0 : test_random_int(&l->random, 1, 60);
    if (choice == 0 && l->depth > 1) {
        tr_world_destroy(l->worlds[--l->depth]);
        return;
    }
    if (choice == 1 && l->depth < YARD_DEPTH) {
        tr_sync(l->worlds[l->depth++ - 1]);
    } else {
        tr_world_destroy(l->worlds[l->depth - 1]);
    }
    l->worlds[l->depth - 1] = yard_create(history);
}

static void use_snapshot(loop *l, tr_world *w) {
    if (l->snapshot) tr_snapshot_restore(w, l->snapshot);
    tr_snapshot_free(l->snapshot);
    l->snapshot = l->snapshot ? NULL : tr_snapshot_take(w);
}

static void rewind_if_possible(tr_world *w, int ticks) {
    if (ticks <= tr_rewind_reach(w)) tr_rewind(w, ticks);
}

static void play_step(loop *l) {
    if (one_in(l, 60)) {
        change_scene(l);
        l->pending[l->depth - 1] = false;
        return;
    }
    tr_world *w = l->worlds[l->depth - 1];
    if (one_in(l, 50)) l->rewinding = test_random_int(&l->random, 1, 40);
    if (l->rewinding > 0) {
        l->rewinding--;
        rewind_if_possible(w, 1);
        return;
    }
    if (one_in(l, 80)) use_snapshot(l, w);
    if (one_in(l, 20)) rewind_if_possible(w, test_random_int(&l->random, 0, 12));
    const int ticks = one_in(l, 6) ? test_random_int(&l->random, 0, 3) : 1;
    for (int i = 0; i <= ticks; i++) {
        if (i < ticks || one_in(l, 4)) give_input(l, w);
        if (one_in(l, 25)) edit(l, w);
        if (one_in(l, 8)) give_input(l, w);
        if (i == ticks) break;
        tr_tick(w);
        l->pending[l->depth - 1] = false;
    }
    if (l->depth > 1 && one_in(l, 10)) tr_tick(l->worlds[0]);
}

static yard_step look(loop *l) {
    tr_world *top = l->worlds[l->depth - 1];
    if (one_in(l, 2)) l->pending[l->depth - 1] = false;
    yard_step step = {.settled = !l->pending[l->depth - 1], .depth = l->depth, .reach = tr_rewind_reach(top)};
    for (size_t i = 0; i < l->depth - !step.settled; i++) step.hashes[i] = tr_hash(l->worlds[i]);
    step.note_size = one_in(l, 10) ? test_random_below(&l->random, sizeof step.note) : sizeof step.note;
    const uint32_t at = test_random_below(&l->random, sizeof step.note);
    step.note[at] = (unsigned char)l->rewinding;
    return step;
}

bool yard_write(void *context, const void *bytes, size_t size) {
    yard_run *run = context;
    tr_bytes_add(&run->recording, bytes, size);
    tr_array_push(&run->write_ends, run->recording.count);
    return true;
}

yard_run yard_play(uint64_t seed, int steps, const tr_recorder_options *options) {
    yard_run run = {0};
    loop l = {.random = {seed}, .worlds = {yard_create(50)}, .depth = 1};
    for (uint64_t i = 0; i < seed % 3 * 20; i++) tr_tick(l.worlds[0]); // for rewinds to before the recording
    tr_recorder_options filled = options ? *options : (tr_recorder_options){0};
    filled.write = yard_write;
    filled.context = &run;
    tr_recorder *recorder = options ? tr_recorder_create(&filled, NULL) : NULL;

    for (int i = 0; i <= steps; i++) {
        if (i > 0) play_step(&l);
        const yard_step step = look(&l);
        tr_array_push(&run.steps, step);
        const tr_recorder_view view = {l.worlds[l.depth - 1], l.worlds, l.depth - 1, step.note, step.note_size};
        if (recorder) assert_true(tr_recorder_step(recorder, &view, NULL));
    }
    assert_true(tr_recorder_finish(recorder, NULL));
    while (l.depth) tr_world_destroy(l.worlds[--l.depth]);
    tr_snapshot_free(l.snapshot);
    return run;
}

void yard_run_free(yard_run *run) {
    tr_array_free(&run->steps);
    tr_array_free(&run->recording);
    tr_array_free(&run->write_ends);
}

void yard_assert_shown(const yard_run *run, const tr_replay *replay) {
    const yard_step *step = &run->steps.at[tr_replay_position(replay)];
    const tr_recorder_view view = tr_replay_view(replay);
    assert_string_equal(tr_replay_parting(replay)->text, "");
    assert_int_equal(view.beneath_count + 1, step->depth);
    for (size_t i = 0; i < view.beneath_count; i++) assert_int_equal(tr_hash(view.beneath[i]), step->hashes[i]);
    if (step->settled) assert_int_equal(tr_hash(view.world), step->hashes[step->depth - 1]);
    if (step->settled) assert_int_equal(tr_rewind_reach(view.world), step->reach);
    assert_int_equal(view.note_size, step->note_size);
    if (view.note_size) assert_memory_equal(view.note, step->note, view.note_size);
}
