// Cues start once, whatever is repeated, and are cancelled when they did not happen after all.
#include "support/allocator.h"
#include "support/world.h"

#include <troupe/cue.h>

TR_STRUCT(Noise, (tr_name, sound) (tr_vec2, at) (tr_obj, target));
TR_STRUCT(Speech, (tr_string, words));

// What the coming tick does. It stands in for input that a repeat may find corrected.
static void (*plot)(uint64_t tick);

TR_SYSTEM(follow_plot, (world, tr_world, world), .group = "plot") {
    if (plot) plot(it.tick);
}

static int set_up(void **state) {
    restart((tr_world_options){.history = 700, .groups = "plot"});
    plot = NULL;
    return 0;
}
#define CUE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down_world)

static void make_noise(tr_obj source, const char *sound, float x) {
    tr_emit(w, source, Noise, .sound = tr_intern(sound), .at = tr_v2(x, 0));
}

static void run(int ticks, void (*with)(uint64_t tick)) {
    for (plot = with; ticks > 0; ticks--) tr_tick(w);
}

// Such as "-jump@3:0 +land@4:1", with the tick and x.
#define assert_taken(expected) \
    do { \
        size_t count_; \
        for (const tr_cue *cue_ = tr_cues_take(w, &count_); count_--; cue_++) \
            trace("%c%s@%d:%d", cue_->cancelled ? '-' : '+', tr_name_text(tr_cue_as(cue_, Noise)->sound), \
                  (int)cue_->tick, (int)tr_cue_as(cue_, Noise)->at.x); \
        assert_traced(expected); \
    } while (0)

static void jump_at_3(uint64_t tick) {
    if (tick == 3) make_noise(tr_find(w, "hero"), "jump", 0);
}

static void hear_a_jump(void) {
    tr_spawn(w, "hero");
    tr_spawn(w, "rival");
    assert_taken("");
    run(6, jump_at_3);
    assert_taken("+jump@3:0");
}

static void a_cue_is_taken_once_with_its_tick_source_and_data(void **state) {
    const tr_obj hero = tr_spawn(w, "hero");
    run(4, jump_at_3);
    size_t count;
    const tr_cue *cue = tr_cues_take(w, &count);
    assert_int_equal(count, 1);
    assert_true(cue->id != 0 && cue->tick == 3 && !cue->cancelled);
    assert_same(cue->source, hero);
    assert_null(tr_cue_as(cue, Speech));
    assert_string_equal(tr_name_text(tr_cue_as(cue, Noise)->sound), "jump");
    assert_taken("");
}

static void cues_are_outside_the_hash(void **state) {
    run(1, NULL);
    const uint64_t hash = tr_hash(w);
    make_noise(TR_NO_OBJ, "click", 0);
    assert_true(tr_hash(w) == hash);
    assert_taken("+click@1:0");
    assert_true(tr_hash(w) == hash);
}

static void a_repeated_tick_plays_nothing_twice(void **state) {
    hear_a_jump();
    for (int round = 0; round < 3; round++) {
        assert_true(tr_rewind(w, 5));
        run(5, jump_at_3);
        assert_taken("");
    }
}

static void a_cancellation_has_the_id_of_its_start_through_repeats(void **state) {
    size_t count;
    run(4, jump_at_3);
    const uint64_t id = tr_cues_take(w, &count)->id;
    tr_rewind(w, 2);
    run(2, jump_at_3);
    assert_taken("");
    tr_rewind(w, 2);
    run(2, NULL);
    const tr_cue *cue = tr_cues_take(w, &count);
    assert_int_equal(count, 1);
    assert_true(cue->cancelled && cue->id == id);
}

static void what_one_repeat_drops_and_the_next_brings_back_plays_on(void **state) {
    hear_a_jump();
    tr_rewind(w, 5);
    run(5, NULL);
    tr_rewind(w, 5);
    run(5, jump_at_3);
    assert_taken("");
}

static void what_was_undone_before_it_was_taken_is_never_told(void **state) {
    assert_taken("");
    run(6, jump_at_3);
    tr_rewind(w, 4);
    assert_taken("");
}

static void jump_elsewhere_among_others(uint64_t tick) {
    if (tick != 3) return;
    make_noise(tr_find(w, "rival"), "jump", 0);
    make_noise(tr_find(w, "hero"), "hurt", 0);
    make_noise(tr_find(w, "hero"), "jump", 7);
}

static void a_corrected_position_is_the_same_cue_but_another_source_or_sound_is_not(void **state) {
    hear_a_jump();
    tr_rewind(w, 5);
    run(5, jump_elsewhere_among_others);
    assert_taken("+jump@3:0 +hurt@3:0");
    tr_rewind(w, 5);
    run(5, jump_at_3);
    assert_taken("-jump@3:0 -hurt@3:0");
}

static int first_shell;

static void fire_shells(uint64_t tick) {
    for (int shell = first_shell; tick == 2 && shell < 3; shell++) {
        const tr_obj o = tr_spawn(w, NULL);
        tr_emit(w, o, Noise, .sound = tr_intern("bang"), .at = tr_v2((float)shell, 0), .target = o);
    }
}

static void cues_are_known_again_when_the_repeat_hands_out_other_handles(void **state) {
    assert_taken("");
    first_shell = 1;
    run(4, fire_shells);
    assert_taken("+bang@2:1 +bang@2:2");
    tr_rewind(w, 3);
    first_shell = 0;
    run(3, fire_shells);
    assert_taken("+bang@2:0");

    // As a server's correction does, this gives a shell's handle to something else.
    tr_rewind(w, 3);
    tr_spawn(w, "crate");
    first_shell = 2;
    run(3, fire_shells);
    assert_taken("-bang@2:0 -bang@2:1");
}

static void click_twice(uint64_t tick) {
    for (int i = 0; tick == 2 && i < 2; i++) make_noise(TR_NO_OBJ, "click", 0);
}

static void click_thrice(uint64_t tick) {
    click_twice(tick);
    if (tick == 2) make_noise(TR_NO_OBJ, "click", 0);
}

static void equal_cues_are_counted(void **state) {
    run(3, click_twice);
    assert_taken("+click@2:0 +click@2:0");
    tr_rewind(w, 2);
    run(2, click_thrice);
    assert_taken("+click@2:0");
    tr_rewind(w, 2);
    run(2, click_twice);
    assert_taken("-click@2:0");
}

static void after_a_rewind_that_the_player_sees_a_new_jump_at_an_old_tick_sounds(void **state) {
    hear_a_jump();
    run(597, NULL);
    assert_true(tr_rewind(w, 600));
    assert_taken("-jump@3:0");
    run(1, jump_at_3);
    assert_taken("+jump@3:0");
}

static void a_rollback_by_snapshot_needs_no_history(void **state) {
    restart((tr_world_options){.groups = "plot"});
    tr_spawn(w, "hero");
    assert_taken("");
    run(2, NULL);
    tr_snapshot *before = tr_snapshot_take(w);
    run(200, jump_at_3);
    assert_taken("+jump@3:0");
    tr_snapshot_restore(w, before);
    run(200, jump_at_3);
    assert_taken("");
    tr_snapshot_restore(w, before);
    assert_taken("-jump@3:0");
    tr_snapshot_free(before);
}

static void a_look_at_the_past_or_the_future_leaves_no_trace(void **state) {
    hear_a_jump();
    make_noise(TR_NO_OBJ, "click", 0);
    run(1, NULL);
    tr_snapshot *present = tr_snapshot_take(w);
    tr_rewind(w, 6);
    tr_snapshot_restore(w, present);
    make_noise(TR_NO_OBJ, "foreseen", 0);
    run(5, NULL);
    tr_snapshot_restore(w, present);
    assert_taken("+click@6:0");
    tr_snapshot_free(present);
}

static void skipped_cues_never_start_and_are_never_cancelled(void **state) {
    hear_a_jump();
    tr_rewind(w, 5);
    run(5, click_twice);
    tr_cues_skip(w);
    assert_taken("-jump@3:0");
    tr_rewind(w, 5);
    run(5, click_twice);
    assert_taken("");
    tr_rewind(w, 5);
    assert_taken("");
}

static void chatter(uint64_t tick) {
    for (int i = 0; i < 20; i++) make_noise(TR_NO_OBJ, "chatter", (float)i);
}

static void assert_steady(void (*step)(void)) {
    for (int i = 0; i < 800; i++) step();
    int left = 1000000;
    test_ration_memory(&left);
    for (int i = 0; i < 1200; i++) step();
    tr_set_allocator(NULL);
    assert_int_equal(left, 1000000);
}

static void step_unheard(void) {
    run(1, chatter);
}

static void step_with_rollback(void) {
    size_t count;
    if (tr_rewind(w, 2)) run(2, chatter);
    run(1, chatter);
    tr_cues_take(w, &count);
    assert_int_equal(count, 20);
}

static void a_steady_tick_allocates_nothing_whether_or_not_cues_are_taken(void **state) {
    size_t count;
    restart((tr_world_options){.groups = "plot", .history = 4});
    assert_steady(step_unheard);
    tr_cues_take(w, &count);
    assert_int_equal(count, 20);
    assert_steady(step_unheard);
    tr_cues_take(w, &count);
    assert_int_equal(count, 20 * 256);
    assert_steady(step_with_rollback);
}

static void take_in_a_tick(uint64_t tick) {
    size_t count;
    tr_cues_take(w, &count);
}

static void misuse_names_the_mend(void **state) {
    assert_aborts("Speech has a list or a string", tr_emit(w, TR_NO_OBJ, Speech));
    assert_aborts("tr_cues_take: called from a hook or a system", run(1, take_in_a_tick));
}

// ---- From systems ----

TR_STRUCT(Drum, (int32_t, number));
TR_COMPONENT(Drum);

// The drums say that they are slow, so that they are shared out.
static _Thread_local uint64_t nanoseconds;

static uint64_t drummed_time(void *context) {
    return nanoseconds;
}

TR_SYSTEM(beat, (read, Drum, drum) (command, tr_commands, commands), .group = "drums") {
    nanoseconds += 10000;
    if (drum->number % 3 == 0) tr_command_emit(commands, it.obj, Noise, .at = tr_v2((float)drum->number, 0));
}

TR_SYSTEM(echo, (command, tr_commands, commands), .group = "drums") {
    const tr_obj o = tr_command_spawn(commands, "echo");
    tr_command_emit(commands, o, Noise, .target = o);
}

static void systems_emit_in_serial_order_on_any_number_of_threads(void **state) {
    enum { DRUMS = 3000 };
    for (int threads = 1; threads <= 4; threads += 3) {
        restart((tr_world_options){.groups = "drums", .threads = threads, .clock = &(tr_clock){.now = drummed_time}});
        for (int i = 0; i < DRUMS; i++) tr_spawn_with(w, NULL, (Drum, .number = i));
        for (int tick = 0; tick < 6; tick++) {
            tr_tick(w);
            size_t count;
            const tr_cue *cues = tr_cues_take(w, &count);
            assert_int_equal(count, DRUMS / 3 + 1);
            for (int i = 0; i < DRUMS / 3; i++) {
                assert_int_equal(tr_get(w, cues[i].source, Drum)->number, i * 3);
                assert_int_equal((int)tr_cue_as(&cues[i], Noise)->at.x, i * 3);
            }
            assert_string_equal(tr_name_of(w, cues[count - 1].source), "echo");
            assert_same(tr_cue_as(&cues[count - 1], Noise)->target, cues[count - 1].source);
        }
    }
}

// ---- Against a model ----
//
// Each tick has a fate, a bit for each actor, which is drawn afresh whenever the tick is run. The veterans' cues differ
// only in their sources, and are never at the same place twice. Each of the others spawns a shell, which bursts in the
// next tick under whatever handle it got. The model is the set of (tick, actor) that should be playing.

enum { VETERANS = 3, ACTORS = 7, TICKS = 60 };

TR_STRUCT(Burst, (int32_t, sort) (float, where) (tr_obj, self));
TR_STRUCT(Shell, (int32_t, actor));
TR_COMPONENT(Shell);

static struct {
    test_random random;
    tr_obj veterans[VETERANS];
    uint32_t fates[TICKS];
    bool happened[TICKS][ACTORS], waiting[TICKS][ACTORS], skipped[TICKS][ACTORS], silent[TICKS][ACTORS];
    uint64_t playing[TICKS][ACTORS];
    tr_snapshot *snapshots[TICKS + 1];
    size_t starts, cancellations;
} model;

static void burst(uint64_t tick, tr_obj source, int actor) {
    tr_emit(w, source, Burst, .sort = actor < VETERANS ? 0 : actor, .self = source,
            .where = test_random_float(&model.random, 0, 1));
    model.happened[tick][actor] = model.waiting[tick][actor] = true;
    model.skipped[tick][actor] = false;
}

static void meet_fate(uint64_t tick) {
    tr_each_object (w, o, .type = TR_TYPE(Shell)) {
        burst(tick, o, tr_get(w, o, Shell)->actor);
        tr_destroy_later(w, o);
    }
    model.fates[tick] ^= 1u << test_random_below(&model.random, ACTORS);
    for (int actor = 0; actor < ACTORS; actor++) {
        if (!(model.fates[tick] >> actor & 1)) continue;
        if (actor < VETERANS)
            burst(tick, model.veterans[actor], actor);
        else
            tr_spawn_with(w, NULL, (Shell, .actor = actor));
    }
}

static int actor_of(const tr_cue *cue) {
    for (int actor = 0; tr_cue_as(cue, Burst)->sort == 0 && actor < VETERANS; actor++)
        if (tr_same(cue->source, model.veterans[actor])) return actor;
    return tr_cue_as(cue, Burst)->sort;
}

static void take_and_compare(void) {
    size_t count;
    for (const tr_cue *cue = tr_cues_take(w, &count); count--; cue++) {
        uint64_t *playing = &model.playing[cue->tick][actor_of(cue)];
        assert_true(*playing == (cue->cancelled ? cue->id : 0));
        assert_true(model.happened[cue->tick][actor_of(cue)] != cue->cancelled);
        *playing = cue->cancelled ? 0 : cue->id;
        ++*(cue->cancelled ? &model.cancellations : &model.starts);
        assert_false(model.silent[cue->tick][actor_of(cue)] || (*playing && model.skipped[cue->tick][actor_of(cue)]));
    }
    for (int tick = 0; tick < TICKS; tick++) {
        for (int actor = 0; actor < ACTORS; actor++) {
            const bool happened = model.happened[tick][actor], playing = model.playing[tick][actor] != 0;
            bool *silent = &model.silent[tick][actor];
            *silent = happened && !playing && (*silent || model.skipped[tick][actor]);
            assert_true(happened == (playing || *silent));
        }
    }
    memset(model.waiting, 0, sizeof model.waiting);
    memset(model.skipped, 0, sizeof model.skipped);
}

static void advance(int ticks) {
    for (; ticks > 0 && tr_tick_count(w) < TICKS; ticks--) {
        run(1, meet_fate);
        tr_snapshot_free(model.snapshots[tr_tick_count(w)]);
        model.snapshots[tr_tick_count(w)] = tr_snapshot_take(w);
    }
}

// By the history where that reaches, or else by a snapshot. Gives how far.
static int go_back(void) {
    const int now = (int)tr_tick_count(w), then = test_random_int(&model.random, now > 6 ? now - 6 : 1, now);
    if (test_random_below(&model.random, 8) == 0 || !tr_rewind(w, now - then))
        tr_snapshot_restore(w, model.snapshots[then]);
    for (int tick = then; tick < TICKS; tick++) memset(model.happened[tick], 0, sizeof model.happened[tick]);
    return now - then;
}

static void play_at_random(void) {
    advance(1);
    for (int step = 0; step < 100; step++) {
        const int choice = test_random_int(&model.random, 0, 19);
        if (choice < 10) {
            advance(1);
        } else if (choice < 12) {
            go_back();
        } else if (choice < 15) {
            advance(go_back());
        } else if (choice == 15) {
            tr_cues_skip(w);
            memcpy(model.skipped, model.waiting, sizeof model.skipped);
        } else {
            take_and_compare();
        }
    }
    for (int tick = 0; tick <= TICKS; tick++) tr_snapshot_free(model.snapshots[tick]);
}

static void presentation_plays_just_what_has_happened_through_any_rewinds(void **state) {
    size_t starts = 0, cancellations = 0;
    for (int seed = 0; seed < test_iterations(40); seed++) {
        restart((tr_world_options){.groups = "plot", .history = 8});
        memset(&model, 0, sizeof model);
        model.random.state = (uint64_t)seed;
        for (int i = 0; i < VETERANS; i++) model.veterans[i] = tr_spawn(w, NULL);
        for (int tick = 0; tick < TICKS; tick++) model.fates[tick] = test_random_below(&model.random, 1 << ACTORS);
        take_and_compare();
        play_at_random();
        starts += model.starts;
        cancellations += model.cancellations;
    }
    assert_true(starts > 1000 && cancellations > 200);
}

TEST_MAIN(CUE_TEST(a_cue_is_taken_once_with_its_tick_source_and_data), CUE_TEST(cues_are_outside_the_hash),
          CUE_TEST(a_repeated_tick_plays_nothing_twice),
          CUE_TEST(a_cancellation_has_the_id_of_its_start_through_repeats),
          CUE_TEST(what_one_repeat_drops_and_the_next_brings_back_plays_on),
          CUE_TEST(what_was_undone_before_it_was_taken_is_never_told),
          CUE_TEST(a_corrected_position_is_the_same_cue_but_another_source_or_sound_is_not),
          CUE_TEST(cues_are_known_again_when_the_repeat_hands_out_other_handles), CUE_TEST(equal_cues_are_counted),
          CUE_TEST(after_a_rewind_that_the_player_sees_a_new_jump_at_an_old_tick_sounds),
          CUE_TEST(a_rollback_by_snapshot_needs_no_history), CUE_TEST(a_look_at_the_past_or_the_future_leaves_no_trace),
          CUE_TEST(skipped_cues_never_start_and_are_never_cancelled),
          CUE_TEST(a_steady_tick_allocates_nothing_whether_or_not_cues_are_taken), CUE_TEST(misuse_names_the_mend),
          CUE_TEST(systems_emit_in_serial_order_on_any_number_of_threads),
          CUE_TEST(presentation_plays_just_what_has_happened_through_any_rewinds))
