// The rewind check names the first tick that does not repeat, and leaves a sound game alone.
#include "support/world.h"

#include <troupe/cue.h>
#include <troupe/unstable/diff.h>

TR_STRUCT(Tally, (int32_t, count));
TR_STRUCT(Parcel, (tr_list(int32_t), weights));
TR_COMPONENT(Tally);

static tr_obj counter;
static void (*plot)(uint64_t tick); // of the tick's number, from 1
static int runs;

TR_SYSTEM(follow_plot, (world, tr_world, world), .group = "plot") {
    runs++;
    plot(it.tick + 1);
}

static void start(int history, int depth, void (*with)(uint64_t tick)) {
    restart((tr_world_options){.history = history, .groups = "plot"});
    counter = tr_spawn_with(w, "counter", (Tally));
    tr_check_rewinds(w, depth);
    plot = with;
    runs = 0;
}

static void run(int ticks) {
    while (ticks-- > 0) tr_tick(w);
}

static void count_up(uint64_t tick) {
    tr_mut(w, counter, Tally)->count++;
}

static void each_tick_is_followed_by_as_many_again_as_were_asked_for(void **state) {
    start(0, 3, count_up);
    run(10);
    assert_int_equal(runs, 10 + 1 + 2 + 8 * 3);
    assert_int_equal(tr_get(w, counter, Tally)->count, 10);
    assert_null(tr_desync_of(w));
    assert_int_equal(tr_rewind_reach(w), -1);
}

static void count_runs_from_7(uint64_t tick) {
    if (tick >= 7) tr_mut(w, counter, Tally)->count = runs;
}

static void hidden_state_is_named_at_its_first_tick_and_the_game_goes_on(void **state) {
    start(0, 2, count_runs_from_7);
    run(6);
    assert_null(tr_desync_of(w));
    run(4);
    const tr_desync *desync = tr_desync_of(w);
    assert_true(desync->kind == TR_DESYNC_REPEAT && desync->tick == 7 && desync->diff->total == 1);
    assert_string_equal(desync->summary, "tick 7 differs when it is run again: counter (1:1) Tally.count: 18 != 20");
    assert_contains(desync->text, "a static or global variable");
    assert_int_equal(tr_tick_count(w), 10);
}

// A repeat of tick 5 shows this only once tick 8 has run.
static void remember_the_future(uint64_t tick) {
    static bool seen;
    seen = runs > 1 && (seen || tick == 8);
    if (tick == 5) tr_mut(w, counter, Tally)->count = seen;
}

static void a_deeper_check_finds_what_a_later_tick_leaks_into_an_earlier_one(void **state) {
    start(0, 3, remember_the_future);
    run(20);
    assert_null(tr_desync_of(w));
    start(0, 4, remember_the_future);
    run(20);
    assert_int_equal(tr_desync_of(w)->tick, 5);
}

static void the_first_tick_and_those_after_edits_are_checked(void **state) {
    start(0, 5, count_runs_from_7);
    for (int i = 0; i < 7; i++) {
        tr_spawn(w, "edit");
        run(1);
    }
    assert_int_equal(runs, 14);
    assert_int_equal(tr_desync_of(w)->tick, 7);
    assert_int_equal(tr_object_count(w), 8);
}

static void write_unmarked_at_4(uint64_t tick) {
    if (tick == 4) ((Tally *)tr_get(w, counter, Tally))->count = 9;
}

static void an_unmarked_write_is_blamed_on_a_stale_pointer(void **state) {
    start(5, 2, write_unmarked_at_4);
    run(8);
    const tr_desync *desync = tr_desync_of(w);
    assert_int_equal(desync->kind, TR_DESYNC_REWIND);
    assert_string_equal(desync->summary, "tick 4 is not undone by a rewind: counter (1:1) Tally.count: 0 != 9");
    assert_contains(desync->text, "stale or const pointer");
}

static void write_marked_at_3_and_unmarked_at_4(uint64_t tick) {
    if (tick == 3) count_up(tick);
    write_unmarked_at_4(tick);
}

static void an_unmarked_write_is_named_at_its_tick_however_deep_the_check(void **state) {
    for (int depth = 1; depth <= 6; depth++) {
        start(0, depth, write_marked_at_3_and_unmarked_at_4);
        run(3);
        tr_input_set(w, 0, "jump", 1); // which is not listed, though it came between the two states
        run(9);
        assert_int_equal(tr_desync_of(w)->diff->total, 1);
        assert_string_equal(tr_desync_of(w)->summary,
                            "tick 4 is not undone by a rewind: counter (1:1) Tally.count: 1 != 9");
    }
}

static void an_unmarked_write_between_ticks_is_named_and_stays(void **state) {
    for (int rewound = 0; rewound <= 1; rewound++) {
        start(5, 2, write_unmarked_at_4);
        run(2);
        tr_mut(w, counter, Tally)->count = 5;
        run(1);
        assert_null(tr_desync_of(w));
        ((Tally *)tr_get(w, counter, Tally))->count = 6;
        tr_spawn(w, "a sound edit");
        if (rewound) assert_true(tr_rewind(w, 0));
        plot = count_up;
        run(1);
        assert_string_equal(tr_desync_of(w)->summary, "tick 3 is followed by a write that no rewind would undo: "
                                                      "counter (1:1) Tally.count: 6 != 5");
        assert_int_equal(tr_desync_of(w)->kind, TR_DESYNC_REWIND);
        assert_int_equal(tr_get(w, counter, Tally)->count, 7);
    }
}

static size_t save_runs(void *data, void *bytes, size_t capacity) {
    if (capacity > 0) *(char *)bytes = (char)runs;
    return 1;
}

static void restore_nothing(void *data, const void *bytes, size_t size) {}

static void a_module_that_does_not_restore_is_blamed(void **state) {
    start(0, 2, count_up);
    tr_world_add_module(w, &(tr_module){.name = "leaky", .save = save_runs, .restore = restore_nothing});
    run(1);
    assert_contains(tr_desync_of(w)->text, "module leaky bytes[0]: 0 != 1\nThe likely cause is in that module");
}

static void weigh_input(uint64_t tick) {
    const tr_input *input = tr_input_of(w, 1);
    Tally *tally = tr_mut(w, counter, Tally);
    tally->count += tr_pressed(input, "tap") + 10 * tr_released(input, "tap") + (int32_t)tr_pointer(input).x;
    tr_each_command (input, Parcel, parcel) tally->count += *tr_list_get(w, &parcel->weights, 0);
}

static void a_repeat_gets_the_same_taps_pointer_and_commands(void **state) {
    start(0, 4, weigh_input);
    Parcel *parcel = tr_single(w, Parcel);
    tr_list_push(w, &parcel->weights, int32_t, 1000);
    run(2);
    tr_input_set(w, 1, "tap", 1);
    tr_input_set(w, 1, "tap", 0);
    tr_input_set_pointer(w, 1, tr_v2(100, 0));
    tr_input_send_value(w, 1, TR_TYPE(Parcel), tr_get_single(w, Parcel));
    run(1);
    tr_input_set_pointer(w, 1, tr_v2(0, 0));
    run(4);
    assert_null(tr_desync_of(w));
    assert_int_equal(tr_get(w, counter, Tally)->count, 1111);
    assert_int_equal(runs, 7 + 1 + 2 + 3 + 4 * 4); // input is no edit
}

static void emit_one(uint64_t tick) {
    tr_emit(w, counter, Tally);
}

static void repeats_are_in_no_cue_and_no_profile(void **state) {
    start(0, 3, emit_one);
    tr_profile *profile = tr_profile_create(NULL);
    tr_world_set_profile(w, profile);
    for (int i = 0; i < 6; i++) {
        tr_emit(w, TR_NO_OBJ, Tally);
        run(1);
        size_t count;
        const tr_cue *cues = tr_cues_take(w, &count);
        assert_true(count == 2 && !cues[0].cancelled && !cues[1].cancelled);
    }
    assert_int_equal(tr_profile_ticks(profile), 6);
    tr_world_set_profile(w, NULL);
    tr_profile_destroy(profile);
}

TR_STRUCT(Chime, (int32_t, note) (float, volume));

static void chime_in_first_runs(uint64_t tick) {
    if (tick == 3 && runs % 2 == 1) tr_emit(w, counter, Chime);
}

static void chime_in_repeats(uint64_t tick) {
    if (tick == 3 && runs % 2 == 0) tr_emit(w, TR_NO_OBJ, Chime);
}

static void chime_by_runs(uint64_t tick) {
    tr_emit(w, counter, Chime, .note = tick < 9 ? 1 : runs, .volume = (float)runs);
    tr_emit(w, counter, Chime, .note = 2);
}

static void a_cue_that_a_rewind_would_cancel_or_play_anew_is_named(void **state) {
    start(0, 1, chime_in_first_runs);
    run(5);
    assert_string_equal(
        tr_desync_of(w)->summary,
        "tick 3 differs when it is run again: only the first run emits this cue: Chime from counter (1:1)");
    assert_true(tr_desync_of(w)->kind == TR_DESYNC_REPEAT && tr_desync_of(w)->diff->count == 0);
    start(0, 1, chime_in_repeats);
    run(5);
    assert_string_equal(tr_desync_of(w)->summary,
                        "tick 3 differs when it is run again: only the repeat emits this cue: Chime");
    start(0, 3, chime_by_runs);
    run(12);
    assert_int_equal(tr_desync_of(w)->tick, 9);
}

static void misuse_names_the_mend(void **state) {
    assert_aborts("use 1 to 600", tr_check_rewinds(w, 0));
    tr_tick(w);
    assert_aborts("call it once, before the first tick", tr_check_rewinds(w, 1));
}

TEST_MAIN(WORLD_TEST(each_tick_is_followed_by_as_many_again_as_were_asked_for),
          WORLD_TEST(hidden_state_is_named_at_its_first_tick_and_the_game_goes_on),
          WORLD_TEST(a_deeper_check_finds_what_a_later_tick_leaks_into_an_earlier_one),
          WORLD_TEST(the_first_tick_and_those_after_edits_are_checked),
          WORLD_TEST(an_unmarked_write_is_blamed_on_a_stale_pointer),
          WORLD_TEST(an_unmarked_write_is_named_at_its_tick_however_deep_the_check),
          WORLD_TEST(an_unmarked_write_between_ticks_is_named_and_stays),
          WORLD_TEST(a_module_that_does_not_restore_is_blamed),
          WORLD_TEST(a_repeat_gets_the_same_taps_pointer_and_commands),
          WORLD_TEST(repeats_are_in_no_cue_and_no_profile),
          WORLD_TEST(a_cue_that_a_rewind_would_cancel_or_play_anew_is_named), WORLD_TEST(misuse_names_the_mend))
