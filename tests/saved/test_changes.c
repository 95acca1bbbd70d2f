// Saved games after their structs have changed. Each case declares an old type, Old_X, and a new one, New_X; the save
// is made with the first, and the type's name is then changed in its bytes.
#include "saved/saved.h"
#include "support/log.h"
#include "support/world.h"

static tr_error error;
static tr_obj thing;

static void respell(tr_bytes *plain, const char *from, const char *to) {
    for (size_t i = 0; i + strlen(from) <= plain->count; i++)
        if (memcmp(plain->at + i, from, strlen(from)) == 0) memcpy(plain->at + i, to, strlen(from));
}

// Saves the world and loads it again as another edition of the game would.
static bool update(const char *from, const char *to) {
    tr_bytes plain = {0};
    assert_true(tr_saved_encode(w, &plain, NULL));
    respell(&plain, from, to);
    tr_saved *saved = tr_saved_open(plain.at, plain.count, "slot", NULL);
    const uint64_t before = tr_hash(w);
    test_log_capture();
    const bool ok = tr_saved_restore(w, saved, &error);
    test_log_release();
    if (!ok) assert_int_equal(tr_hash(w), before);
    tr_saved_close(saved);
    tr_array_free(&plain);
    return ok;
}

#define GIVEN(...) (tr_destroy(w, tr_find(w, "thing")), thing = tr_spawn(w, "thing"), tr_add(w, thing, __VA_ARGS__))

#define assert_updates() assert_true(update("Old_", "New_"))
#define assert_refused(cause) \
    do { \
        assert_false(update("Old_", "New_")); \
        assert_contains(error.message, cause); \
    } while (0)

#define CHANGE(T, old_fields, new_fields) \
    TR_STRUCT(Old_##T, old_fields); \
    TR_COMPONENT(Old_##T); \
    TR_STRUCT(New_##T, new_fields); \
    TR_COMPONENT(New_##T)

// clang-format off
CHANGE(Fields, (float, radius) (int32_t, ammo) (tr_obj, target),
               (tr_obj, target) (int32_t, armour, .init = 7) (int32_t, ammo, .max = 5) (float, range, .was = "radius"));
CHANGE(Wider, (int8_t, a) (uint32_t, b) (float, c) (int16_t, d) (bool, e) (tr_vec2, f) (uint8_t, g),
              (int64_t, a) (int64_t, b) (double, c) (float, d) (int32_t, e) (tr_vec3, f, .init = tr_v3(0, 0, 9)) (uint8_t, g[2]));
CHANGE(Narrower, (int64_t, a) (int32_t, b) (float, c) (double, d) (tr_vec3, e) (uint64_t, f) (int32_t, g),
                 (int8_t, a) (uint16_t, b) (int32_t, c) (float, d) (tr_vec2, e) (int64_t, f) (bool, g));
CHANGE(Texts, (char, a[8]) (tr_string, b) (tr_name, c) (char, d[16]), (tr_string, a) (tr_name, b) (char, c[8]) (char, d[4]));
CHANGE(Arrays, (int16_t, grows[2]) (int32_t, shrinks[4], .init = 5) (uint8_t, used) (float, counted[4], .count = "used"),
               (int32_t, grows[3], .init = -1) (int32_t, shrinks[2], .init = 5) (uint8_t, used) (float, counted[2], .count = "used"));
CHANGE(Lists, (tr_list(int16_t), a) (int16_t, b[2]) (tr_list(float), c),
              (tr_list(int64_t), a) (tr_list(int32_t), b) (uint8_t, used) (float, c[2], .count = "used"));
CHANGE(Kinds, (float, aim), (tr_obj, aim));
// clang-format on

static void fields_are_found_by_name_and_ranges_are_ignored(void **state) {
    GIVEN(Old_Fields, .radius = 2.5f, .ammo = 99);
    tr_mut(w, thing, Old_Fields)->target = thing;
    assert_updates();
    const New_Fields *now = tr_get(w, thing, New_Fields);
    assert_true(now->range == 2.5f && now->ammo == 99 && now->armour == 7 && tr_same(now->target, thing));
    assert_string_equal(test_log_text(), "");
}

static void numbers_widen(void **state) {
    GIVEN(Old_Wider, .a = -128, .b = UINT32_MAX, .c = 0.1f, .d = -300, .e = true, .f = (tr_v2(1, 2)), .g = 4);
    assert_updates();
    const New_Wider *now = tr_get(w, thing, New_Wider);
    assert_true(now->a == -128 && now->b == UINT32_MAX && now->c == (double)0.1f && now->d == -300 && now->e == 1);
    assert_true(now->f.y == 2 && now->f.z == 9 && now->g[0] == 4 && now->g[1] == 0);
    assert_string_equal(test_log_text(), "");
}

static void numbers_narrow_if_they_fit(void **state) {
    GIVEN(Old_Narrower, .a = -128, .b = 65535, .c = -3, .d = 0.1, .e.y = 1, .f = INT64_MAX, .g = 1);
    assert_updates();
    const New_Narrower *now = tr_get(w, thing, New_Narrower);
    assert_true(now->a == -128 && now->b == 65535 && now->c == -3 && now->d == 0.1f && now->e.y == 1);
    assert_true(now->f == INT64_MAX && now->g);
    assert_contains(test_log_text(), "slot: New_Narrower.d is rounded from double to float");
}

static void a_value_that_no_longer_fits_is_named(void **state) {
    GIVEN(Old_Narrower, .a = -129);
    assert_refused("object 1 (\"thing\"): New_Narrower.a is -129, which no longer fits: it is now int8_t");
    assert_string_equal(error.file, "slot");
    GIVEN(Old_Narrower, .a = 128);
    assert_refused(".a is 128");
    GIVEN(Old_Narrower, .b = -1);
    assert_refused(".b is -1");
    GIVEN(Old_Narrower, .c = 0.5f);
    assert_refused(".c is 0.5");
    GIVEN(Old_Narrower, .c = NAN);
    assert_refused(".c is nan");
    GIVEN(Old_Narrower, .d = 1e300);
    assert_refused(".d is 1e");
    GIVEN(Old_Narrower, .e.z = 1);
    assert_refused(".e has 3 parts");
    GIVEN(Old_Narrower, .f = UINT64_MAX);
    assert_refused(".f is 18446744073709551615");
    GIVEN(Old_Narrower, .g = 2);
    assert_refused(".g is 2");
    GIVEN(Old_Kinds);
    assert_refused(".aim was saved as float, which cannot become tr_obj: give its struct a .version and a .migrate");
}

static void text_moves_between_its_forms(void **state) {
    Old_Texts *old = GIVEN(Old_Texts, tr_text(.a, "array"), .c = tr_intern("name"), tr_text(.d, "four"));
    tr_string_set(w, &old->b, "string");
    assert_refused(".d has 4 bytes of text, and no longer fits: there is room for 3");
    tr_mut(w, thing, Old_Texts)->d[3] = '\0';
    assert_updates();
    const New_Texts *now = tr_get(w, thing, New_Texts);
    assert_string_equal(test_format("%s %s %s %s", tr_string_get(w, &now->a), tr_name_text(now->b), now->c, now->d),
                        "array string name fou");
}

static void arrays_grow_and_shrink_to_what_is_in_use(void **state) {
    GIVEN(Old_Arrays, .shrinks[2] = 6);
    assert_refused(".shrinks has 3 items, and no longer fits: there is room for 2");
    GIVEN(Old_Arrays, .used = 3);
    assert_refused(".counted has 3 items");
    GIVEN(Old_Arrays, .grows[1] = 8, .shrinks[1] = 3, .shrinks[3] = 0, .used = 2, .counted[1] = 4, .counted[3] = 9);
    assert_updates();
    const New_Arrays *now = tr_get(w, thing, New_Arrays);
    assert_true(now->grows[1] == 8 && now->grows[2] == -1 && now->shrinks[1] == 3 && now->counted[1] == 4);
}

static void lists_and_arrays_become_each_other(void **state) {
    Old_Lists *old = GIVEN(Old_Lists, .b[1] = -2);
    tr_list_push(w, &old->a, int16_t, -1);
    tr_list_resize(w, &old->c, float, 3)[0] = 1.5f;
    assert_refused(".c has 3 items");
    tr_list_resize(w, &tr_mut(w, thing, Old_Lists)->c, float, 1);
    assert_updates();
    const New_Lists *now = tr_get(w, thing, New_Lists);
    assert_true(now->a.count == 1 && *tr_list_get(w, &now->a, 0) == -1);
    assert_true(now->b.count == 2 && *tr_list_get(w, &now->b, 1) == -2 && now->used == 1 && now->c[0] == 1.5f);
}

// clang-format off
TR_ENUM(Old_Side, Old_NONE, Old_RED = 1, Old_BLUE = 2, Old_GREY = 4, Old_GONE = 8);
TR_ENUM(New_Side, New_NONE, New_BLUE = 1, New_ADDED = 2, New_RED = 4, New_NEUTRAL = 16);
TR_ENUM_MEMBER(New_Side, New_NEUTRAL, .was = "New_GREY");
CHANGE(Sides, (Old_Side, sides[3]), (New_Side, sides[3]));
// clang-format on

static void enum_members_go_by_name_alone_or_as_flags(void **state) {
    GIVEN(Old_Sides, .sides[1] = Old_GONE);
    assert_refused("New_Sides.sides[1] is New_GONE, which New_Side no longer has");
    GIVEN(Old_Sides, .sides[0] = (Old_Side)64);
    assert_refused("is 64, which has no name");
    GIVEN(Old_Sides, .sides[0] = Old_RED, .sides[1] = Old_GREY, .sides[2] = Old_RED | Old_BLUE);
    assert_updates();
    const New_Side *sides = tr_get(w, thing, New_Sides)->sides;
    assert_true(sides[0] == New_RED && sides[1] == New_NEUTRAL && sides[2] == (New_RED | New_BLUE));
}

// ---- Storage and needs ----

TR_STRUCT(Old_Row, (int32_t, n));
TR_STRUCT(New_Row, (int32_t, n));
TR_STRUCT(Old_Many, (int32_t, n));
TR_STRUCT(New_Many, (int32_t, n));
TR_STRUCT(Fuel, (int32_t, litres, .init = 40));

static void fill_up(tr_world *world, tr_obj o, Fuel *self) {
    trace("fuel for %d", tr_get(world, o, New_Row)->n);
}

TR_COMPONENT(Fuel, .sparse = true, .on_attach = fill_up);
TR_COMPONENT(Old_Row);
TR_COMPONENT(New_Row, .multiple = true, .needs = TR_TYPES(Fuel, tr_transform));
TR_COMPONENT(Old_Many, .multiple = true);
TR_COMPONENT(New_Many);

static void a_type_may_change_its_storage_and_come_to_need_others(void **state) {
    const tr_obj a = tr_spawn_with(w, "a", (Old_Many, .n = 3) (Old_Row, .n = 1));
    const tr_obj b = tr_spawn_with(w, "b", (Old_Row, .n = 2) (tr_transform, .position.x = 5) (Old_Many, .n = 4));
    tr_set_parent(w, a, b);
    tr_add(w, b, Old_Many);
    assert_refused("(\"b\"): it has more than one New_Many, which is not .multiple");
    assert_traced("");
    tr_remove(w, b, Old_Many);
    assert_updates();
    assert_true(strcmp(traced, "fuel for 1 fuel for 2") == 0 || strcmp(traced, "fuel for 2 fuel for 1") == 0);
    assert_true(tr_get(w, a, New_Many)->n == 3 && tr_get(w, b, New_Many)->n == 4 && tr_get(w, a, Fuel)->litres == 40);
    assert_at(tr_world_position(w, a), 5, 0, 0);
    assert_false(tr_remove(w, a, Fuel));
    tr_add(w, a, New_Row, .n = 9);
    assert_true(tr_remove(w, a, New_Row) && tr_get(w, a, New_Row)->n == 1);
}

// ---- Migrations ----

// clang-format off
TR_STRUCT(Old_Aim, (float, degrees) (int32_t, spare) (int32_t, junk) (tr_obj, at) (tr_string, cry) (float, far));
TR_STRUCT(New_Aim, (float, turns, .max = 0.1) (tr_obj, at) (tr_string, cry) (float, far, .unsaved = true));
CHANGE(Gun, (Old_Aim, aim) (tr_list(Old_Aim), past), (New_Aim, aim) (tr_list(New_Aim), past));
// clang-format on

static void migrate_aim(tr_migration *m, int from) {
    double degrees = 0;
    if (tr_migration_number(m, "degrees", &degrees)) tr_migration_set_number(m, "turns", degrees / 360);
    if (degrees < 0) tr_migration_fail(m, "degrees", "it points backwards");
    tr_migration_remove(m, "degrees");
    tr_migration_remove(m, "junk");
}
TR_MIGRATION(New_Aim, .version = 2, .migrate = migrate_aim);

static void a_migration_runs_wherever_its_struct_is(void **state) {
    GIVEN(Old_Gun, .aim.degrees = -1);
    assert_refused("New_Gun.aim cannot go from version 1 to 2: ");
    assert_contains(error.message, "it points backwards");
    Old_Gun *old = GIVEN(Old_Gun, .aim.degrees = 90, .aim.far = INFINITY);
    old->aim.at = thing;
    tr_string_set(w, &tr_list_push(w, &old->past, Old_Aim, (Old_Aim){.degrees = 180})->cry, "fire");
    assert_updates();
    const New_Gun *now = tr_get(w, thing, New_Gun);
    assert_true(now->aim.turns == 0.25f && now->aim.far == INFINITY && tr_same(now->aim.at, thing));
    assert_true(tr_list_get(w, &now->past, 0)->turns == 0.5f);
    assert_string_equal(tr_string_get(w, &tr_list_get(w, &now->past, 0)->cry), "fire");
    assert_contains(test_log_text(), "New_Aim has no field \"spare\": it is kept");
    assert_int_equal(test_log_count("junk"), 0);

    assert_false(update("New_", "Old_"));
    assert_contains(error.message, "cannot go from version 2 to 1");
}

// ---- What the game has no place for ----

// clang-format off
TR_STRUCT(Old_Gem, (int32_t, carats) (int32_t, flaws));
TR_STRUCT(New_Gem, (int32_t, carats));
TR_STRUCT(Old_Ring, (int32_t, size) (tr_string, motto) (Old_Gem, gems[2]) (tr_list(Old_Gem), spares));
TR_STRUCT(New_Ring, (int32_t, size) (New_Gem, gems[2]) (tr_list(New_Gem), spares));
TR_STRUCT(Odd_Ring, (int32_t, size) (tr_obj, motto));
TR_STRUCT(Old_Curse, (tr_name, words));
TR_STRUCT(Old_Fate, (int32_t, omen));
TR_COMPONENT(Old_Ring, .multiple = true);
TR_COMPONENT(New_Ring, .multiple = true);
TR_COMPONENT(Odd_Ring, .multiple = true);
TR_COMPONENT(Old_Curse, .needs = TR_TYPES(tr_transform));
// clang-format on

static void unknown_fields_wait_through_saves_until_they_are_known_again(void **state) {
    tr_string_set(w, &GIVEN(Old_Ring, .size = 1, .gems[1].flaws = 3)->motto, "first");
    Old_Ring *second = tr_add(w, thing, Old_Ring, .size = 2);
    tr_string_set(w, &second->motto, "second");
    tr_list_push(w, &second->spares, Old_Gem, ((Old_Gem){4, 5}));
    tr_single(w, Old_Gem)->flaws = 6;
    assert_updates();
    assert_int_equal(test_log_count("New_Ring has no field \"motto\": it is kept for the next save"), 1);
    assert_int_equal(test_log_count("New_Gem has no field \"flaws\": it is dropped from lists"), 1);
    tr_mut(w, thing, New_Ring)->size = 20;
    tr_tick(w);
    assert_updates();
    assert_string_equal(test_log_text(), "");

    assert_true(update("New_", "Old_"));
    tr_each (w, thing, Old_Ring, ring)
        trace("%d %s %d", ring->size, tr_string_get(w, &ring->motto), ring->gems[1].flaws);
    assert_traced("20 second 0 1 first 3");
    assert_int_equal(tr_get_single(w, Old_Gem)->flaws, 6);
    assert_null(tr_note_get(w, TR_NO_OBJ, TR_NOTE_LEFTOVERS, NULL));
}

static void a_leftover_that_does_not_fit_a_new_field_of_its_name_fails_no_load(void **state) {
    tr_string_set(w, &GIVEN(Old_Ring, .size = 1)->motto, "first");
    assert_updates();
    assert_true(update("New_", "Odd_"));
    assert_contains(test_log_text(), "Odd_Ring.motto was saved as tr_string");
    assert_int_equal(tr_get(w, thing, Odd_Ring)->size, 1);
}

// clang-format off
CHANGE(Twins, (float, radius) (float, range), (float, range, .was = "radius"));
// clang-format on

static void a_present_name_wins_over_a_former_one_for_good(void **state) {
    GIVEN(Old_Twins, .radius = 1, .range = 2);
    assert_updates();
    assert_contains(test_log_text(), "New_Twins has \"range\" under two names: \"radius\" is dropped");
    assert_updates();
    assert_true(tr_get(w, thing, New_Twins)->range == 2);
}

static void unknown_types_wait_with_their_objects(void **state) {
    const tr_obj mortal = tr_spawn_with(w, NULL, (Old_Curse, .words = tr_intern("soon")));
    const Old_Curse *curse = GIVEN(Old_Curse, .words = tr_intern("begone"));
    tr_enable(w, thing, curse, false);
    tr_single(w, Old_Fate)->omen = 13;
    tr_input_send(w, 0, Old_Fate);
    assert_updates();
    assert_int_equal(test_log_count("the game has no component \"New_Curse\": it is kept for the next save"), 1);
    assert_int_equal(test_log_count("the game has no type \"New_Fate\": it is kept"), 1);
    assert_int_equal(test_log_count("\"New_Fate\": its queued items and commands are dropped"), 1);
    assert_true(!tr_has(w, thing, Old_Curse) && tr_remove(w, thing, tr_transform));
    tr_destroy(w, mortal);
    const tr_obj heir = tr_spawn(w, NULL);

    assert_true(update("New_", "Old_"));
    curse = tr_get(w, thing, Old_Curse);
    assert_string_equal(tr_name_text(curse->words), "begone");
    assert_true(!tr_enabled(w, thing, curse) && tr_has(w, thing, tr_transform));
    assert_true(heir.index == mortal.index && !tr_has(w, heir, Old_Curse));
    assert_int_equal(tr_get_single(w, Old_Fate)->omen, 13);
}

TEST_MAIN(WORLD_TEST(fields_are_found_by_name_and_ranges_are_ignored), WORLD_TEST(numbers_widen),
          WORLD_TEST(numbers_narrow_if_they_fit), WORLD_TEST(a_value_that_no_longer_fits_is_named),
          WORLD_TEST(text_moves_between_its_forms), WORLD_TEST(arrays_grow_and_shrink_to_what_is_in_use),
          WORLD_TEST(lists_and_arrays_become_each_other), WORLD_TEST(enum_members_go_by_name_alone_or_as_flags),
          WORLD_TEST(a_type_may_change_its_storage_and_come_to_need_others),
          WORLD_TEST(a_migration_runs_wherever_its_struct_is),
          WORLD_TEST(unknown_fields_wait_through_saves_until_they_are_known_again),
          WORLD_TEST(a_leftover_that_does_not_fit_a_new_field_of_its_name_fails_no_load),
          WORLD_TEST(a_present_name_wins_over_a_former_one_for_good), WORLD_TEST(unknown_types_wait_with_their_objects))
