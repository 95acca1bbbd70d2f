// Adding, finding, activating and removing components; pointers; lists; queries.
#include "base/sanitize.h"
#include "support/log.h"
#include "support/world.h"

#define PLAIN(T) \
    TR_STRUCT(T, (int32_t, n, .init = 1)); \
    TR_COMPONENT(T)
PLAIN(P1);
PLAIN(P2);
PLAIN(P3);
PLAIN(P4);
PLAIN(P5);
PLAIN(P6);
TR_STRUCT(Greedy);
TR_STRUCT(Lamp, (int32_t, power, .init = 1));
TR_STRUCT(Switch);
TR_STRUCT(Burn, (int32_t, left));
TR_STRUCT(Page, (tr_string, text) (tr_list(int32_t), marks));
TR_STRUCT(Book, (tr_string, title) (tr_list(Page), pages));

static const char *lamp_enable(const tr_world *world, tr_obj o, const Lamp *self) {
    return self->power > 0 ? NULL : "no power";
}

TR_COMPONENT(Greedy, .needs = TR_TYPES(P1, P2, P3, P4, P5), .needs = TR_TYPES(P6));
TR_COMPONENT(Lamp, .multiple = true, .on_enable = lamp_enable);
TR_COMPONENT(Switch, .starts_inactive = true, .needs = TR_TYPES(Lamp));
TR_COMPONENT(Burn, .sparse = true);
TR_COMPONENT(Book);

static void trace_components(tr_obj o) {
    tr_component components[8];
    for (size_t i = 0, count = tr_components_of(w, o, components, 8); i < count; i++)
        trace("%s", components[i].type->name);
}

static void any_number_of_needed_types_come_first_and_stay(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    tr_add(w, o, P3, .n = 7);
    tr_add(w, o, Greedy);
    trace_components(o);
    assert_traced("P3 P1 P2 P4 P5 P6 Greedy");
    assert_true(tr_get(w, o, P3)->n == 7 && !tr_remove(w, o, P6));
    assert_true(tr_remove(w, o, Greedy) && tr_remove(w, o, P6));
}

static void spawning_with_components_takes_needed_values_from_the_list(void **state) {
    const tr_obj o = tr_spawn_with(w, "o", (Burn, .left = 2) (Switch) (Lamp, .power = 5) (Lamp, .power = 6));
    trace_components(o);
    assert_traced("Burn Lamp Switch Lamp");
    tr_each (w, o, Lamp, lamp) trace("%d", lamp->power);
    assert_traced("6 5");
}

static void spawning_with_components_equals_adding_them(void **state) {
    tr_spawn_with(w, "o", (P2, .n = 4) (P1));
    const uint64_t at_once = tr_hash(w);
    restart((tr_world_options){0});
    const tr_obj o = tr_spawn(w, "o");
    const P2 value = {4};
    tr_add_value(w, o, P2, &value);
    tr_add(w, o, P1);
    assert_int_equal(tr_hash(w), at_once);
}

static void spawning_many_equals_spawning_each(void **state) {
    enum { COUNT = 20000 };
    static P1 values[COUNT];
    static tr_obj objects[COUNT];
    for (int32_t i = 0; i < COUNT; i++) values[i].n = i;
    uint64_t hashes[2];
    for (int bulk = 0; bulk < 2; bulk++) {
        restart((tr_world_options){.history = 1});
        tr_spawn_many(w, 500, objects, (P1, NULL) (P2, NULL));
        for (int i = 0; i < 500; i += 3) tr_destroy(w, objects[i]);
        tr_tick(w);
        const uint64_t before = tr_hash(w);
        for (int round = 0; round < 2; round++) {
            assert_true(tr_rewind(w, round) && tr_hash(w) == before);
            if (bulk) tr_spawn_many(w, COUNT, objects, (P1, values) (P2, NULL));
            if (bulk) tr_spawn_many(w, 3, NULL, (Lamp, NULL) (P1, values));
            for (int i = 0; !bulk && i < COUNT; i++) objects[i] = tr_spawn_with(w, NULL, (P1, .n = i) (P2));
            for (int i = 0; !bulk && i < 3; i++) tr_spawn_with(w, NULL, (Lamp) (P1, .n = i));
            for (int i = 0; i < COUNT; i++) assert_int_equal(tr_get(w, objects[i], P1)->n, i);
            tr_tick(w);
        }
        hashes[bulk] = tr_hash(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void only_the_last_instance_of_a_needed_type_has_to_stay(void **state) {
    const tr_obj o = tr_spawn_with(w, NULL, (Lamp, .power = 1) (Lamp, .power = 2) (Switch));
    assert_true(tr_remove(w, o, Lamp));
    assert_false(tr_remove(w, o, Lamp) || tr_detach(w, o, tr_get(w, o, Lamp)));
    assert_int_equal(tr_get(w, o, Lamp)->power, 1);
}

static void a_loop_over_instances_can_write_add_and_remove(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    const Lamp *third = NULL;
    for (int i = 1; i <= 5; i++) {
        const Lamp *lamp = tr_add(w, o, Lamp, .power = i);
        if (i == 3) third = lamp;
    }
    tr_each_mut (w, o, Lamp, lamp) {
        if (lamp->power == 4) assert_true(tr_detach(w, o, lamp) && tr_detach(w, o, third) && tr_add(w, o, Lamp));
        lamp->power *= 10;
    }
    tr_sync(w);
    tr_each (w, o, Lamp, lamp) trace("%d", lamp->power);
    assert_traced("1 50 20 10");
}

static void an_object_holds_a_thousand_instances_and_no_more_than_the_limit(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    for (int i = 1; i <= 1000; i++) tr_add(w, o, Lamp, .power = i);
    tr_tick(w);
    int expected = 1000;
    tr_each (w, o, Lamp, lamp) assert_int_equal(lamp->power, expected--);
    assert_int_equal(expected, 0);
    assert_aborts("at most 4096 components", while (tr_add(w, o, Lamp)) continue);
}

static void a_refusal_leaves_the_component_attached_and_is_logged(void **state) {
    const tr_obj o = tr_spawn(w, "porch");
    test_log_capture();
    Lamp *lamp = tr_add(w, o, Lamp, .power = 0);
    assert_true(lamp == tr_get(w, o, Lamp) && !tr_enabled(w, o, lamp));
    assert_string_equal(tr_enable(w, o, lamp, true), "no power");
    test_log_release();
    assert_int_equal(test_log_count("Lamp on object 1 (\"porch\") stays inactive: no power"), 2);
    lamp->power = 1;
    assert_true(!tr_enable(w, o, lamp, true) && tr_enabled(w, o, lamp));

    const Switch *off = tr_add(w, o, Switch);
    assert_true(!tr_enabled(w, o, off) && !tr_enable(w, o, off, true) && tr_enabled(w, o, off));
    assert_non_null(tr_enable(w, tr_spawn(w, NULL), off, true));
}

static void a_flag_never_moves_a_row(void **state) {
    tr_obj objects[3];
    for (int i = 0; i < 3; i++) objects[i] = tr_spawn_with(w, NULL, (P1));
    tr_sync(w);
    const P1 *first = tr_get(w, objects[0], P1);
    tr_enable(w, objects[0], first, false);
    tr_set_active(w, objects[0], false);
    tr_sync(w);
    assert_ptr_equal(tr_get(w, objects[0], P1), first);
}

static void pointers_last_until_the_sync_point_whatever_happens(void **state) {
    const tr_obj o = tr_spawn_with(w, NULL, (P1) (Burn)), doomed = tr_spawn_with(w, NULL, (P1, .n = 8) (Burn, .left = 9));
    tr_sync(w);
    P1 *settled = tr_mut(w, o, P1), *dead = tr_mut(w, doomed, P1);
    Burn *sparse = tr_mut(w, o, Burn), *dead_sparse = tr_mut(w, doomed, Burn);
    P2 *staged = tr_add(w, o, P2);
    tr_destroy(w, doomed);
    for (int i = 0; i < 20000; i++) tr_add(w, tr_spawn_with(w, NULL, (P1)), Burn);
    assert_true(dead->n == 8 && dead_sparse->left == 9);
    settled->n = 2, staged->n = 3, sparse->left = 4, dead->n = 5;
    tr_sync(w);
    assert_true(tr_get(w, o, P1)->n == 2 && tr_get(w, o, P2)->n == 3 && tr_get(w, o, Burn)->left == 4);
}

static void a_sanitizer_build_poisons_what_a_sync_point_moved(void **state) {
#if TR_ASAN
    tr_spawn_with(w, NULL, (P1) (P2));
    const tr_obj o = tr_spawn_with(w, NULL, (P1) (P2));
    tr_tick(w);
    const void *in_row = tr_get(w, o, P1), *staged = tr_add(w, o, P3);
    tr_tick(w);
    assert_true(__asan_address_is_poisoned(in_row) && __asan_address_is_poisoned(staged));
#else
    skip();
#endif
}

static void write_book(Book *book) {
    tr_string_set(w, &book->title, "Ödön's 书");
    Page *pages = tr_list_resize(w, &book->pages, Page, 2);
    tr_string_set(w, &pages[1].text, "the end");
    for (int32_t i = 0; i < 2000; i++) tr_list_push(w, &pages[1].marks, int32_t, i);
}

static void lists_and_strings_grow_shrink_and_nest(void **state) {
    Book *book = tr_add(w, tr_spawn(w, NULL), Book);
    assert_true(!tr_list_items(w, &book->pages) && !*tr_string_get(w, &book->title));
    write_book(book);
    assert_int_equal(book->title.length, strlen("Ödön's 书"));
    assert_true(tr_list_remove(w, &book->pages, Page, 0) && !tr_list_remove(w, &book->pages, Page, 1));
    Page *page = tr_list_mut(w, &book->pages, 0);
    tr_list_insert(w, &page->marks, int32_t, 1, -1);
    const int32_t *marks = tr_list_items(w, &page->marks);
    assert_true(page->marks.count == 2001 && marks[0] == 0 && marks[1] == -1 && marks[2000] == 1999);
    assert_null(tr_list_get(w, &page->marks, 2001));
    tr_string_set(w, &page->text, tr_string_get(w, &page->text) + 4);
    assert_string_equal(tr_string_get(w, &page->text), "end");
}

static void a_copied_value_has_lists_of_its_own(void **state) {
    const tr_obj a = tr_spawn(w, NULL), b = tr_spawn(w, NULL);
    write_book(tr_add(w, a, Book));
    Book *copy = tr_add_value(w, b, Book, tr_get(w, a, Book));
    *tr_list_mut(w, &tr_list_mut(w, &copy->pages, 1)->marks, 0) = 42;
    assert_int_equal(*tr_list_get(w, &tr_list_get(w, &tr_get(w, a, Book)->pages, 1)->marks, 0), 0);
    tr_destroy(w, a);
    tr_tick(w);
    write_book(tr_add(w, tr_spawn(w, NULL), Book)); // into the cells that were freed
    assert_int_equal(*tr_list_get(w, &tr_list_get(w, &tr_get(w, b, Book)->pages, 1)->marks, 0), 42);
}

static void a_query_sees_every_change_at_once(void **state) {
    const tr_obj loses = tr_spawn_with(w, "loses", (P1)), gains = tr_spawn(w, "gains");
    tr_spawn_with(w, "burns", (P1) (Burn));
    tr_set_active(w, tr_spawn_with(w, "sleeps", (P1)), false);
    tr_sync(w);
    tr_remove(w, loses, P1);
    tr_add(w, gains, P1);
    tr_each_object (w, o, .with = TR_TYPES(P1), .without = TR_TYPES(Burn)) trace("%s", tr_name_of(w, o));
    tr_each_object (w, o, .with = TR_TYPES(P1, Burn)) trace("%s", tr_name_of(w, o));
    assert_traced("gains burns");
    int count = 0;
    tr_each_object (w, o, .type = TR_TYPE(P1), .inactive = true) count++;
    assert_int_equal(count, 3);
}

static void a_query_visits_each_object_once_while_its_body_changes_them(void **state) {
    for (int i = 0; i < 500; i++) tr_spawn_with(w, NULL, (P1, .n = 0));
    tr_sync(w);
    for (int i = 0; i < 500; i++) tr_add(w, tr_spawn(w, NULL), P1, .n = 0);
    tr_each_object (w, o, .with = TR_TYPES(P1)) {
        tr_mut(w, o, P1)->n++;
        tr_add(w, o, P2);
        tr_spawn_with(w, NULL, (P1, .n = 1));
    }
    tr_each_object (w, o, .with = TR_TYPES(P1)) assert_int_equal(tr_get(w, o, P1)->n, 1);
    assert_int_equal(tr_object_count(w), 2000);
}

TEST_MAIN(WORLD_TEST(any_number_of_needed_types_come_first_and_stay),
          WORLD_TEST(spawning_with_components_takes_needed_values_from_the_list),
          WORLD_TEST(spawning_with_components_equals_adding_them), WORLD_TEST(spawning_many_equals_spawning_each),
          WORLD_TEST(only_the_last_instance_of_a_needed_type_has_to_stay),
          WORLD_TEST(a_loop_over_instances_can_write_add_and_remove),
          WORLD_TEST(an_object_holds_a_thousand_instances_and_no_more_than_the_limit),
          WORLD_TEST(a_refusal_leaves_the_component_attached_and_is_logged), WORLD_TEST(a_flag_never_moves_a_row),
          WORLD_TEST(pointers_last_until_the_sync_point_whatever_happens),
          WORLD_TEST(a_sanitizer_build_poisons_what_a_sync_point_moved),
          WORLD_TEST(lists_and_strings_grow_shrink_and_nest), WORLD_TEST(a_copied_value_has_lists_of_its_own),
          WORLD_TEST(a_query_sees_every_change_at_once),
          WORLD_TEST(a_query_visits_each_object_once_while_its_body_changes_them))
