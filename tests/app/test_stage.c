// Switching, pushing and popping scenes, and when what a world asks for happens.
#include "app/theatre.h"

#include "app/app.h"

static void start(const char *script) {
    write_hall("one", "{\"name\": \"runner\", \"components\": [{\"type\": \"Runner\"}]}");
    write_hall("two", NULL);
    write_hall("menu", NULL);
    open_theatre("one", script, (tr_app_options){0});
}

// ---- Asking ----

TR_STRUCT(Door, (tr_name, to));
static void enter(tr_world *w, tr_obj door, Door *self, const tr_input *input) {
    if (tr_pressed(input, "open")) tr_switch_scene(w, tr_name_text(self->to));
}
TR_COMPONENT(Door, .on_input = enter);

static void a_game_with_no_callbacks_goes_from_level_to_level_and_a_held_key_opens_one_door(void **state) {
    write_hall("one", "{\"components\": [{\"type\": \"Door\", \"to\": \"two.json\"}]}");
    write_hall("two", "{\"components\": [{\"type\": \"Door\", \"to\": \"one.json\"}]}");
    open_theatre("one", "3 open 1\n10 open 0\n12 open 1", (tr_app_options){0});
    steps(2);
    assert_true(has("one"));
    steps(1);
    assert_true(has("two") && !has("one") && usher()->ticks == 0);
    steps(8);
    assert_true(has("two") && usher()->ticks == 8);
    steps(1);
    assert_string_equal(running_file(), "one.json");
}

TR_STRUCT(Asker);
TR_COMPONENT(Asker);
TR_SYSTEM(ask_all, (read, Asker, asker) (command, tr_commands, commands)) {
    tr_push_scene(commands, "menu.json", .background = true);
    tr_switch_scene(commands, NULL, .clear_stack = true);
    tr_pop_scene(commands);
    tr_cancel_loading(commands);
    tr_save_game(commands, "a");
    tr_restore_game(commands, "b");
    tr_delete_game(commands, "c");
    tr_quit_game(commands);
    tr_add_scene(commands, "wing.json");
    tr_remove_scene(commands, "other.json");
}

static void a_crowd_on_many_threads_asks_once_and_with_no_app_nothing_follows(void **state) {
    tr_world *w = tr_world_create(&(tr_world_options){.threads = 4});
    tr_spawn_many(w, 2000, NULL, (Asker, NULL));
    tr_tick(w);
    tr_scene_change asked[TR_MAX_CHANGES];
    const uint64_t hash = tr_hash(w);
    assert_int_equal(tr_changes_asked(w, 1, asked, TR_MAX_CHANGES), 8);
    assert_int_equal(tr_hash(w), hash);
    const tr_change_kind kinds[] = {TR_CHANGE_PUSH, TR_CHANGE_SWITCH,  TR_CHANGE_POP,    TR_CHANGE_CANCEL,
                                    TR_CHANGE_SAVE, TR_CHANGE_RESTORE, TR_CHANGE_DELETE, TR_CHANGE_QUIT};
    for (int i = 0; i < 8; i++) assert_int_equal(asked[i].kind, kinds[i]);
    assert_true(asked[0].background && !asked[0].clear_stack && asked[1].clear_stack && !asked[1].name);
    assert_string_equal(asked[5].name, "b");
    assert_int_equal(tr_object_count(w), 2001);
    tr_world_destroy(w);
}

static void what_is_asked_between_ticks_waits_for_the_next_and_has_a_limit(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_scene_change asked[TR_MAX_CHANGES];
    test_log_capture();
    for (int i = 0; i < TR_MAX_CHANGES + 5; i++) tr_save_game(w, test_format("slot %d", i));
    test_log_release();
    assert_int_equal(test_log_count("limit of 64 changes"), 1);
    assert_int_equal(tr_changes_asked(w, 1, asked, TR_MAX_CHANGES), 0);
    tr_tick(w);
    assert_int_equal(tr_changes_asked(w, 1, asked, TR_MAX_CHANGES), TR_MAX_CHANGES);
    tr_tick(w);
    assert_int_equal(tr_changes_asked(w, 1, asked, TR_MAX_CHANGES), 0);
    assert_int_equal(tr_changes_asked(w, 2, asked, TR_MAX_CHANGES), TR_MAX_CHANGES);
    tr_world_destroy(w);
}

static void a_scene_file_keeps_no_request(void **state) {
    start(NULL);
    act(TR_CHANGE_PUSH, "menu.json");
    act(TR_CHANGE_POP, NULL);
    assert_true(tr_scene_save(top(), test_scratch_path("game/kept.json"), NULL));
    assert_null(strstr(test_read_text(test_scratch_path("game/kept.json")), "Request"));
}

static void changes_are_made_in_order_until_one_fails(void **state) {
    start(NULL);
    act(TR_CHANGE_PUSH, "menu.json");
    order(TR_CHANGE_POP, NULL);
    order(TR_CHANGE_SWITCH, "two.json");
    order(TR_CHANGE_PUSH, "absent.json");
    test_log_capture();
    act(TR_CHANGE_QUIT, NULL);
    test_log_release();
    assert_true(has("two") && tr_app_depth(rig.app) == 1);
    assert_int_equal(test_log_count("absent.json"), 1);
    assert_contains(tr_app_loading(rig.app).failure->file, "absent.json");

    steps(3);
    assert_true(usher()->failures == 1 && usher()->failed == TR_CHANGE_PUSH);
    assert_string_equal(tr_name_text(usher()->failed_name), "absent.json");
    act(TR_CHANGE_SWITCH, NULL);
    assert_true(has("two") && usher()->ticks == 0);
    assert_null(tr_app_loading(rig.app).failure);
    order(TR_CHANGE_QUIT, NULL);
    assert_false(tr_app_update(rig.app));
}

static void a_rewind_to_the_tick_that_asked_does_not_ask_again(void **state) {
    start(NULL);
    steps(3);
    act(TR_CHANGE_PUSH, "menu.json", .by_hook = true);
    act(TR_CHANGE_POP, NULL, .by_hook = true);
    steps(2);
    for (int back = 2; back <= 3; back++) {
        assert_true(tr_rewind(top(), back));
        steps(2);
        assert_int_equal(tr_app_depth(rig.app), 1);
    }
}

static void (*between)(tr_app *app, tr_world *w);
static void call_once(tr_app *app, tr_world *w) {
    if (between) between(app, w);
    between = NULL;
}

static void tick_an_order(tr_app *app, tr_world *w) {
    order(TR_CHANGE_PUSH, "menu.json");
    tr_tick(w);
    tr_tick(w);
}

static void repeat_the_order(tr_app *app, tr_world *w) {
    assert_true(tr_rewind(w, 2));
    tick_an_order(app, w);
}

static tr_snapshot *checkpoint;
static void restore_checkpoint(tr_app *app, tr_world *w) {
    tr_snapshot_restore(w, checkpoint);
}

static void a_tick_that_the_game_runs_itself_asks_unless_it_is_a_repeat(void **state) {
    start(NULL);
    open_theatre("one", NULL, (tr_app_options){.game = &(tr_game){.between_ticks = call_once}});
    steps(5);
    between = tick_an_order;
    steps(1);
    assert_true(has("menu") && usher()->ticks == 0);
    change(TR_CHANGE_POP, NULL);
    checkpoint = tr_snapshot_take(top());
    between = repeat_the_order;
    steps(1);
    assert_int_equal(tr_app_depth(rig.app), 1);

    change(TR_CHANGE_SWITCH, NULL);
    between = restore_checkpoint;
    steps(1);
    tr_snapshot_free(checkpoint);
    assert_true(tr_app_depth(rig.app) == 1 && usher()->ticks == 8);
}

TR_STRUCT(Creak);
static int creaks;
static void hear(tr_app *app, const tr_world *w, const tr_cue *cue) {
    creaks += tr_cue_as(cue, Creak) && !cue->cancelled;
}

static void creak_and_leave(tr_app *app, tr_world *w) {
    tr_emit(w, TR_NO_OBJ, Creak);
    change(TR_CHANGE_SWITCH, "two.json");
}

static void a_cue_outlives_the_scene_that_it_ends(void **state) {
    start(NULL);
    open_theatre("one", NULL, (tr_app_options){.game = &(tr_game){.between_ticks = call_once, .on_cue = hear}});
    between = creak_and_leave;
    steps(3);
    assert_true(creaks == 1 && has("two"));
}

// ---- The stack ----

static void a_covered_level_goes_on_as_if_it_had_never_been_paused(void **state) {
    // A request is state, so the level that runs straight on makes it too.
    start("2 move 1\n7 jump 1\n8 jump 0");
    steps(5);
    act(TR_CHANGE_PUSH, "menu.json");
    change(TR_CHANGE_POP, NULL);
    steps(10);
    const uint64_t straight = tr_hash(top());

    start("2 move 1\n10 jump 1\n11 jump 0\n12 move -1\n20 move 1\n37 jump 1\n38 jump 0");
    steps(5);
    act(TR_CHANGE_PUSH, "menu.json");
    steps(29);
    assert_int_equal(rig.ticks, 6);
    act(TR_CHANGE_POP, NULL);
    steps(10);
    assert_int_equal(tr_hash(top()), straight);
    assert_true(rig.presses == 1 && tr_rewind_reach(top()) == 15);
}

static void keys_neither_stick_nor_double_across_a_push_and_a_pop(void **state) {
    start("1 move 1\n2 jump 1\n4 move 0\n4 jump 0\n5 jump 1\n7 jump 0\n8 jump 1");
    write_hall("menu", "{\"components\": [{\"type\": \"Runner\"}]}");
    steps(1);
    act(TR_CHANGE_PUSH, "menu.json");
    steps(2);
    act(TR_CHANGE_POP, NULL);
    steps(3);
    assert_true(rig.seen[2].pressed);
    assert_true(!rig.seen[3].pressed && rig.seen[3].held && rig.seen[3].move == 1); // the menu
    assert_true(rig.seen[5].pressed);
    assert_true(!rig.seen[6].pressed && rig.seen[6].held && rig.seen[6].move == 0); // the level again
    assert_true(rig.seen[7].released && rig.seen[8].pressed && rig.presses == 3);

    start("2 jump 1");
    act(TR_CHANGE_PUSH, "menu.json");
    act(TR_CHANGE_POP, NULL);
    steps(1);
    assert_true(rig.seen[2].held && rig.presses == 0);
}

static void a_switch_replaces_the_top_or_if_asked_all(void **state) {
    start(NULL);
    act(TR_CHANGE_PUSH, "menu.json");
    act(TR_CHANGE_SWITCH, "two.json");
    assert_true(has("two") && tr_app_depth(rig.app) == 2);
    act(TR_CHANGE_SWITCH, "menu.json", .clear_stack = true);
    assert_true(has("menu") && tr_app_depth(rig.app) == 1);
}

static void the_stack_has_a_bottom_and_a_limit(void **state) {
    start(NULL);
    tr_error error;
    assert_false(tr_app_change(rig.app, &(tr_scene_change){.kind = TR_CHANGE_POP}, &error));
    assert_contains(error.message, "none lies beneath");
    for (int i = 1; i < TR_MAX_STACK; i++) change(TR_CHANGE_PUSH, "menu.json");
    assert_false(tr_app_change(rig.app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"}, &error));
    assert_contains(error.message, "limit of 64");
    assert_int_equal(tr_app_depth(rig.app), TR_MAX_STACK);
}

// ---- Drawing ----

static const char *painted;

TR_STRUCT(Mural, (tr_color, color));
static void paint(const tr_world *w, tr_obj obj, const Mural *self, tr_frame *frame) {
    assert_ptr_equal(tr_app_of(w, frame), rig.app);
    painted = test_format("%s%s%s ", painted, tr_name_of(w, obj), frame->dt == 0 && frame->alpha == 1 ? "(still)" : "");
    tr_draw_rect(frame, tr_rect_of(0, 0, 50, 50), &(tr_pen){.color = self->color, .screen = true});
}
TR_COMPONENT(Mural, .on_render = paint);

static void write_mural(const char *name, const char *color, const char *background) {
    const char *camera = background ? test_format(", {\"type\": \"Camera\", \"background\": %s}", background) : "";
    write_hall(name, test_format("{\"name\": \"%s\", \"components\": [{\"type\": \"Mural\", \"color\": %s}%s]}", name,
                                 color, camera));
}

static const char *frame_paints(void) {
    painted = "";
    steps(1);
    return painted;
}

static void start_murals(void) {
    write_mural("level", "[1, 0, 0, 1]", "[0, 0, 1, 1]");
    write_mural("bare", "[0, 0, 0, 0]", NULL);
    write_mural("dim", "[0, 1, 0, 0.5]", "[0, 0, 0, 0.5]");
    write_mural("wall", "[1, 1, 1, 1]", "[0, 0, 0, 1]");
    painted = "";
    open_theatre("level", NULL, (tr_app_options){.clock = &rig_clock});
    steps(2);
}

static void covered_scenes_are_drawn_still_down_to_the_first_that_is_opaque(void **state) {
    start_murals();
    change(TR_CHANGE_PUSH, "bare.json");
    change(TR_CHANGE_PUSH, "dim.json");
    assert_string_equal(frame_paints(), "level(still) bare(still) dim ");
    assert_int_equal(rig.app->passes.count, 4); // one is the dim background
    change(TR_CHANGE_PUSH, "wall.json");
    assert_string_equal(frame_paints(), "wall ");
}

static void a_translucent_background_dims_the_level_and_not_the_menu(void **state) {
    test_needs_gpu();
    start_murals();
    change(TR_CHANGE_PUSH, "dim.json");
    tr_image image;
    assert_true(tr_app_screenshot(rig.app, test_scratch_path("dim.png"), NULL));
    assert_true(tr_image_load(test_scratch_path("dim.png"), &image, NULL));
    const uint8_t *first = image.pixels, *last = first + 4 * (image.width * image.height - 1);
    const int expected[] = {64, 128, 0, 255, 0, 0, 128, 255};
    for (int i = 0; i < 8; i++) assert_true(abs((i < 4 ? first : last)[i % 4] - expected[i]) <= 1);
    tr_image_free(&image);
}

static void a_path_starts_beside_the_scene_that_asked_though_it_has_popped_itself(void **state) {
    start(NULL);
    write_hall("menus/pause", NULL);
    write_hall("menus/two", NULL);
    act(TR_CHANGE_PUSH, "menus/pause.json");
    test_log_capture();
    act(TR_CHANGE_PUSH, "menus/tow.json");
    test_log_release();
    assert_contains(test_log_text(), "did you mean \"two.json\"");

    order(TR_CHANGE_POP, NULL);
    act(TR_CHANGE_SWITCH, "two.json");
    assert_true(has("menus/two") && tr_app_depth(rig.app) == 1);
}

TEST_MAIN(RIG_TEST(a_path_starts_beside_the_scene_that_asked_though_it_has_popped_itself),
          RIG_TEST(a_game_with_no_callbacks_goes_from_level_to_level_and_a_held_key_opens_one_door),
          RIG_TEST(a_crowd_on_many_threads_asks_once_and_with_no_app_nothing_follows),
          RIG_TEST(what_is_asked_between_ticks_waits_for_the_next_and_has_a_limit),
          RIG_TEST(a_scene_file_keeps_no_request), RIG_TEST(changes_are_made_in_order_until_one_fails),
          RIG_TEST(a_rewind_to_the_tick_that_asked_does_not_ask_again),
          RIG_TEST(a_tick_that_the_game_runs_itself_asks_unless_it_is_a_repeat),
          RIG_TEST(a_cue_outlives_the_scene_that_it_ends),
          RIG_TEST(a_covered_level_goes_on_as_if_it_had_never_been_paused),
          RIG_TEST(keys_neither_stick_nor_double_across_a_push_and_a_pop),
          RIG_TEST(a_switch_replaces_the_top_or_if_asked_all), RIG_TEST(the_stack_has_a_bottom_and_a_limit),
          RIG_TEST(covered_scenes_are_drawn_still_down_to_the_first_that_is_opaque),
          RIG_TEST(a_translucent_background_dims_the_level_and_not_the_menu))
