// What one declaration tells the engine, and how the macros treat their arguments.
#include "support/world.h"

#include <pthread.h>

enum { SLOTS = 3 };
TR_ENUM(Mood, CALM, ANGRY = 5, FURIOUS, LOST = -2, MASK = (1 << 4) | ANGRY, NEXT = MASK + 2 * 3, );
TR_ASSET(Song);
TR_STRUCT(Enemy);
TR_STRUCT(Stop, (tr_vec2, at) (float, wait, .init = 2));
TR_STRUCT(Train,
    (float,   speed, .init = 8, .min = 0, .max = 50, .was = "pace", .doc = "Metres a second", .net = true, .step = 0.5)
    (char,    label[8], .text = "night")
    (Stop,    route[SLOTS + 1], .count = "stops", .init.at = tr_v2(1, 1))
    (int32_t, stops)
    (uint8_t, grid[2][3], .init = 7, .unsaved = true)
    (bool,    late)
    (Mood,    mood, .init = ANGRY)
    (tr_name, line, .text = "north")
    (Song,    song, .text = "whistle.ogg")
    (tr_list(Stop), visited)
);
TR_STRUCT(Renamed, (int32_t, n));
TR_STRUCT(Controlled);
TR_COMPONENT(Enemy);
TR_COMPONENT(Controlled);
TR_COMPONENT(Train);
TR_COMPONENT(Renamed, .name = "Shiny", .was = "Dull");

static void fields_carry_their_place_type_and_options(void **state) {
    const tr_type *type = TR_TYPE(Train);
    assert_int_equal(type->size, sizeof(Train));
    assert_int_equal(type->field_count, 10);
    const tr_field *speed = &type->fields[0], *route = &type->fields[2], *grid = &type->fields[4];
    assert_true(speed->min == 0 && speed->max == 50 && speed->net && speed->step == 0.5 && speed->length == 0);
    assert_string_equal(speed->was, "pace");
    assert_string_equal(speed->doc, "Metres a second");
    assert_string_equal(route->name, "route");
    assert_true(route->type == TR_TYPE(Stop) && route->length == 4 && route->offset == offsetof(Train, route));
    assert_ptr_equal(route->count, &type->fields[3]);
    assert_true(grid->length == 6 && grid->offset == offsetof(Train, grid) && grid->unsaved);
    assert_ptr_equal(type->fields[9].type->item, TR_TYPE(Stop));
    assert_string_equal(type->fields[5].type->name, "bool");
}

static void defaults_reach_arrays_nested_structs_and_text(void **state) {
    const Train train = tr_value(Train, .stops = 1);
    assert_true(train.speed == 8 && train.stops == 1 && train.mood == ANGRY && !train.late);
    assert_true(train.route[3].wait == 2 && train.route[3].at.x == 1 && train.grid[1][2] == 7);
    assert_string_equal(train.label, "night");
    assert_string_equal(tr_name_text(train.line), "north");
    assert_string_equal(tr_name_text(train.song.path), "whistle.ogg");
    assert_int_equal(train.visited.count, 0);
}

static void enum_members_have_the_values_that_the_compiler_gave_them(void **state) {
    const int32_t values[] = {CALM, ANGRY, FURIOUS, LOST, MASK, NEXT};
    const tr_type *type = TR_TYPE(Mood);
    assert_int_equal(type->member_count, 6);
    for (size_t i = 0; i < type->member_count; i++) assert_int_equal(type->members[i].value, values[i]);
    assert_string_equal(type->members[4].name, "MASK");
}

static void types_are_found_by_the_names_that_files_use(void **state) {
    assert_ptr_equal(tr_type_find("Transform"), TR_TYPE(tr_transform));
    assert_ptr_equal(tr_type_find("TransformComponent"), TR_TYPE(tr_transform));
    assert_ptr_equal(tr_type_find("Shiny"), TR_TYPE(Renamed));
    assert_ptr_equal(tr_type_find("DullComponent"), TR_TYPE(Renamed));
    assert_ptr_equal(tr_type_find("Stop"), TR_TYPE(Stop));
    assert_null(tr_type_find("Renamed"));
    assert_null(tr_type_find("float"));
    assert_null(tr_type_at(tr_type_count()));
}

static void a_game_can_take_the_name_of_a_built_in_type(void **state) {
    assert_ptr_equal(tr_type_find("Controlled"), TR_TYPE(Controlled));
    assert_ptr_equal(tr_type_find("tr_transform"), TR_TYPE(tr_transform));
    tr_spawn_with(w, "o", (Controlled) (tr_controlled, .player = 2));
    const char *path = test_scratch_path("both.json");
    assert_true(tr_scene_save(w, path, NULL));
    restart((tr_world_options){0});
    assert_true(tr_scene_load(w, path, NULL) && tr_has(w, tr_find(w, "o"), Controlled));
    assert_int_equal(tr_get(w, tr_find(w, "o"), tr_controlled)->player, 2);
}

static void a_marker_is_a_component_with_no_fields(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    assert_int_equal(TR_TYPE(Enemy)->field_count, 0);
    assert_non_null(tr_add(w, o, Enemy));
    tr_sync(w);
    assert_true(tr_has(w, o, Enemy) && tr_remove(w, o, Enemy) && !tr_has(w, o, Enemy));
}

static void text_set_among_named_fields_is_cut_at_a_whole_character(void **state) {
    assert_string_equal(tr_add(w, tr_spawn(w, NULL), Train, tr_text(.label, "day"), .stops = 2)->label, "day");
    assert_string_equal(tr_add(w, tr_spawn(w, NULL), Train, tr_text(.label, "夜行列车"))->label, "夜行");
    assert_string_equal(tr_add(w, tr_spawn(w, NULL), Train, tr_text(.label, NULL))->label, "");
}

static tr_world *noted_world(void) {
    trace("w");
    return w;
}

static tr_obj noted(tr_obj o) {
    trace("o");
    return o;
}

static int32_t noted_number(int32_t n) {
    trace("%d", n);
    return n;
}

static void macros_evaluate_each_argument_once_and_fields_from_left_to_right(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    tr_add(noted_world(), noted(o), Train, .stops = noted_number(1), .speed = (float)noted_number(2));
    assert_traced("w o 1 2");
    tr_send(noted_world(), noted(o), Renamed, .n = noted_number(3));
    tr_defer(noted_world(), Renamed, .n = noted_number(4));
    tr_spawn_with(noted_world(), NULL, (Renamed, .n = noted_number(5)) (Train, .stops = noted_number(6)));
    assert_traced("w o 3 w 4 w 5 6");

    assert_non_null(tr_get(w, noted(o), Train));
    assert_non_null(tr_mut(noted_world(), o, Train));
    tr_each (w, noted(o), Train, train) trace("body");
    tr_each_object (noted_world(), each, .with = TR_TYPES(Train)) trace("body");
    tr_list_push(noted_world(), &tr_mut(w, o, Train)->visited, Stop, tr_value(Stop));
    assert_true(tr_remove(w, noted(o), Train));
    assert_traced("o w o body w body body w o");
}

static void a_value_can_be_built_inside_another(void **state) {
    const tr_obj a = tr_spawn(w, NULL), b = tr_spawn(w, NULL);
    const Train *outer =
        tr_add(w, a, Train, .speed = 1, .stops = tr_add(w, b, Train, .speed = 2, .stops = 3)->stops + 1);
    assert_true(outer->speed == 1 && outer->stops == 4 && tr_get(w, b, Train)->speed == 2);
}

static void *add_in_own_world(void *number) {
    tr_world *own = tr_world_create(NULL);
    const int32_t n = *(const int32_t *)number;
    bool right = true;
    for (int i = 0; i < 2000; i++) right &= tr_add(own, tr_spawn(own, "shared name"), Renamed, .n = n)->n == n;
    tr_tick(own);
    tr_world_destroy(own);
    return right ? number : NULL;
}

static void several_threads_can_each_use_a_world(void **state) {
    pthread_t threads[4];
    int32_t numbers[4] = {1, 2, 3, 4};
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, add_in_own_world, &numbers[i]);
    for (int i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, &numbers[i]);
    }
}

TEST_MAIN(TEST(several_threads_can_each_use_a_world), TEST(fields_carry_their_place_type_and_options),
          TEST(defaults_reach_arrays_nested_structs_and_text),
          TEST(enum_members_have_the_values_that_the_compiler_gave_them),
          TEST(types_are_found_by_the_names_that_files_use), WORLD_TEST(a_game_can_take_the_name_of_a_built_in_type),
          WORLD_TEST(a_marker_is_a_component_with_no_fields),
          WORLD_TEST(text_set_among_named_fields_is_cut_at_a_whole_character),
          WORLD_TEST(macros_evaluate_each_argument_once_and_fields_from_left_to_right),
          WORLD_TEST(a_value_can_be_built_inside_another))
