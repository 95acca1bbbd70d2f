// The hierarchy, the inspector and the asset list, driven with the mouse and the keys.
#include "editor/driver.h"
#include "support/log.h"
#include "support/test.h"

#include "editor/edits.h"

#include <troupe/troupe.h>

TR_ENUM(Team, TEAM_RED, TEAM_BLUE, TEAM_GREEN, TEAM_GOLD);
TR_STRUCT(Leg, (float, wait, .init = 1)(tr_string, say));
TR_STRUCT(Turret, (float, range, .init = 8, .min = 0, .max = 50, .step = 0.5, .doc = "How far it sees")
                  (Team, team)(tr_obj, target)(tr_texture, skin)(tr_list(Leg), route));
TR_STRUCT(Sundry, (bool, on)(char, code[4])(int8_t, small)(uint64_t, large)(double, exact)(tr_name, word)
                  (tr_color, tint, .init = tr_rgb(1, 1, 1))(int32_t, used)(int16_t, slots[3], .count = "used", .min = 2));
TR_STRUCT(Lamp, (int32_t, watts, .init = 40));
TR_STRUCT(Rules, (int32_t, lives, .init = 3));

static const char *check_watts(const tr_world *w, tr_obj o, const Lamp *self) {
    return self->watts > 1000 ? "it would melt" : NULL;
}

TR_COMPONENT(Turret, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Sundry);
TR_COMPONENT(Lamp, .multiple = true, .on_enable = check_watts);

static const char SCENE[] =
    "{\"objects\": [\n"
    "  {\"id\": \"gate\", \"name\": \"Gate\", \"components\": [{\"type\": \"Turret\"}]},\n"
    "  {\"id\": \"keep\", \"name\": \"Keep\", \"tag\": \"stone\", \"children\": [\n"
    "    {\"id\": \"flag\", \"name\": \"Flag\", \"components\": [{\"type\": \"Turret\"}]}\n"
    "  ]},\n"
    "  {\"id\": \"odd\", \"name\": \"Odd\", \"components\": [{\"type\": \"Sundry\"}, {\"type\": \"Wings\"}]},\n"
    "  {\"id\": \"post\", \"prefab\": \"lamp.json\", \"name\": \"Post\"}\n"
    "]}\n";

static editor *ed;
static const char *game;

static const char *in_game(const char *name) {
    return test_scratch_path(test_format("%s/%s", game, name));
}

static void make_game(void) {
    static int games;
    test_log_capture();
    game = test_format("game%d", games++);
    test_write_text(test_format("%s/troupe.json", game),
                    "{\"troupe\": 1, \"name\": \"Keep\", \"scene\": \"scene.json\"}");
    test_write_text(test_format("%s/scene.json", game), SCENE);
    test_write_text(test_format("%s/lamp.json", game),
                    "{\"objects\": [{\"name\": \"Light\", \"components\": [{\"type\": \"Lamp\"}]}]}");
    assert_true(tr_image_save(&(tr_image){.width = 1, .height = 1, .pixels = (uint8_t[4]){9, 9, 9, 255}},
                              in_game("dot.png"), NULL));
}

static void start(void) {
    make_game();
    ed = drive_open(in_game("."));
}

static tr_obj named(const char *name) {
    return tr_find(ed->world, name);
}

#define OF(name, T) tr_get(ed->world, named(name), T)

// Such as "Gate Keep(Flag)".
static const char *outline_from(tr_obj obj) {
    const tr_obj child = tr_first_child(ed->world, obj), next = document_next(ed->document, obj);
    return test_format("%s%s%s", tr_name_of(ed->world, obj),
                       child.index ? test_format("(%s)", outline_from(child)) : "",
                       next.index ? test_format(" %s", outline_from(next)) : "");
}

static const char *outline(void) {
    return outline_from(document_next(ed->document, TR_NO_OBJ));
}

static void click_with(const char *key, const char *query) {
    drive_key(key, true);
    drive_click(query);
    drive_key(key, false);
}

static void search_and_enter(const char *opener, const char *text) {
    drive_click(opener);
    drive_type(text);
    drive_keys("Enter");
}

// ---- The hierarchy ----

static void rows_are_dragged_into_and_between_each_other(void **state) {
    start();
    drive_drag("Hierarchy/Gate", "Hierarchy/Keep");
    assert_string_equal(outline(), "Keep(Flag Gate) Odd Post");
    const tr_rect flag = drive_rect("Hierarchy/Flag");
    drive_click("Hierarchy/Odd");
    click_with("Shift", "Hierarchy/Post");
    drive_drag_at(GUI_LEFT, drive_center("Hierarchy/Odd"), tr_v2(flag.x + flag.width / 2, flag.y + 1));
    assert_string_equal(outline(), "Keep(Odd Post Flag Gate)");
    drive_drag("Hierarchy/Keep", "Hierarchy/Flag");
    drive_drag("Hierarchy/Gate", "Hierarchy/rest");
    assert_string_equal(outline(), "Keep(Odd Post Flag) Gate");
    for (int i = 0; i < 3; i++) drive_keys("Ctrl+Z");
    assert_string_equal(outline(), "Gate Keep(Flag) Odd Post");
    drive_close();
}

static void objects_are_created_renamed_copied_and_deleted(void **state) {
    start();
    drive_click("Hierarchy/create");
    drive_click("Sprite");
    drive_keys("F2");
    drive_frames(2);
    drive_type("Moat");
    drive_keys("Enter");
    assert_non_null(OF("Moat", tr_sprite));
    drive_click("Hierarchy/Keep");
    drive_keys("Ctrl+D");
    drive_click("Hierarchy/Odd");
    drive_keys("Ctrl+C");
    drive_keys("Up");
    drive_keys("Right");
    drive_keys("Down");
    drive_keys("Ctrl+V");
    assert_string_equal(outline(), "Gate Keep(Flag) Keep(Flag Odd) Odd Post Moat");
    click_with("Ctrl", "Hierarchy/Gate");
    drive_keys("Delete");
    assert_string_equal(outline(), "Keep(Flag) Keep(Flag) Odd Post Moat");
    drive_close();
}

static void a_search_finds_names_tags_and_types_and_its_choice_stays_in_sight(void **state) {
    start();
    drive_fill("Hierarchy/search", "STO");
    assert_true(drive_shows("Hierarchy/Keep") && drive_shows("Hierarchy/1 found"));
    drive_fill("Hierarchy/search", "type:turret");
    assert_true(drive_shows("Hierarchy/2 found") && !drive_shows("Hierarchy/Odd"));
    drive_click("Hierarchy/Flag");
    drive_fill("Hierarchy/search", "");
    assert_true(drive_shows("Hierarchy/Flag") && drive_shows("Hierarchy/Odd"));
    drive_close();
}

static void the_last_of_very_many_objects_is_scrolled_to_and_found(void **state) {
    make_game();
    ed = drive_open_live(in_game("."));
    tr_spawn_many(ed->world, 25000, NULL, (Lamp, NULL));
    editor_select(ed, tr_spawn(ed->world, "Needle"));
    drive_frames(4);
    assert_true(drive_shows("Hierarchy/Needle") && !drive_shows("Hierarchy/Gate"));
    drive_fill("Hierarchy/search", "needle");
    drive_frames(3);
    assert_true(drive_shows("Hierarchy/Needle"));
    drive_close();
}

// ---- The inspector ----

static void numbers_keep_to_their_range_and_a_drag_is_one_step_for_all_that_are_selected(void **state) {
    start();
    drive_click("Hierarchy/Gate");
    drive_fill("Turret/range", "99");
    assert_true(OF("Gate", Turret)->range == 50);
    editor_set_selected(ed, named("Flag"), true);
    drive_frames(2);
    const tr_vec2 at = drive_center("Turret/range");
    drive_drag_at(GUI_LEFT, at, tr_v2(at.x + 30, at.y));
    const float range = OF("Flag", Turret)->range;
    assert_true(range > 8 && range == roundf(range * 2) / 2 && OF("Gate", Turret)->range == range);
    drive_keys("Ctrl+Z");
    assert_true(OF("Flag", Turret)->range == 8 && OF("Gate", Turret)->range == 50);
    drive_fill("Transform/rotation/z", "90");
    assert_true(fabsf(tr_angle(ed->world, named("Gate")) - 1.5707964f) < 1e-5f);
    drive_close();
}

static void every_plain_kind_of_field_is_edited(void **state) {
    start();
    drive_click("Hierarchy/Odd");
    assert_true(drive_shows("Wings is not in the code, and is kept as it is."));
    drive_click("Sundry/on");
    drive_fill("Sundry/code", "abc");
    drive_fill("Sundry/small", "-300");
    drive_fill("Sundry/large", "18446744073709551615");
    drive_fill("Sundry/exact", "0.1234567890123");
    drive_fill("Sundry/word", "\u5854");
    for (int i = 0; i < 3; i++) drive_click("Sundry/slots/add");
    assert_false(drive_shows("Sundry/slots/add"));
    drive_fill("Sundry/slots/2", "7");
    drive_click("Sundry/slots/0/remove");
    drive_click("Sundry/tint");
    drive_click("picker");
    char *text = document_text(ed->document, NULL, NULL);
    assert_contains(text, "\"on\": true, \"code\": \"abc\", \"small\": -128, \"large\": 18446744073709551615, "
                          "\"exact\": 0.1234567890123, \"word\": \"\u5854\"");
    assert_contains(text, "\"slots\": [2, 7]");
    tr_bytes_free(text);
    assert_true(OF("Odd", Sundry)->tint.g < 1);
    drive_close();
}

static void enums_lists_objects_and_assets_are_picked_or_dropped(void **state) {
    start();
    drive_click("Hierarchy/Gate");
    drive_click("Turret/team");
    drive_click("BLUE");
    search_and_enter("Turret/target", "fla");
    assert_true(tr_same(OF("Gate", Turret)->target, named("Flag")));
    drive_drag("Hierarchy/Odd", "Turret/target");
    drive_drag("Assets/lamp.json", "Turret/skin");
    assert_int_equal(OF("Gate", Turret)->skin.path.hash, 0);
    drive_drag("Assets/dot.png", "Turret/skin");
    for (int i = 0; i < 2; i++) drive_click("Turret/route/add");
    drive_fill("route/1/say", "Halt");
    drive_right_click("route/1/1");
    drive_click("Move up");
    drive_click("route/1/remove");
    drive_keys("Ctrl+S");
    assert_contains(
        test_read_text(in_game("scene.json")),
        "{\"type\": \"Turret\", \"team\": \"TEAM_BLUE\", \"target\": \"odd\", \"skin\": \"dot.png\", \"route\": [\n"
        "    {\"wait\": 1, \"say\": \"Halt\"}\n  ]}]},\n");
    drive_close();
}

static void a_refusal_and_a_need_are_explained(void **state) {
    start();
    drive_click("Hierarchy/Gate");
    drive_click("Transform/more");
    assert_true(drive_shows("Turret needs it"));
    drive_click("Remove");
    assert_non_null(OF("Gate", tr_transform));
    drive_click("Hierarchy/Gate");
    drive_click("Turret/more");
    drive_click("Remove");
    assert_null(OF("Gate", Turret));
    search_and_enter("Add component", "lamp");
    drive_fill("Lamp/watts", "2000");
    assert_true(drive_shows("Inactive: it would melt"));
    drive_fill("Lamp/watts", "60");
    assert_true(tr_enabled(ed->world, named("Gate"), OF("Gate", Lamp)));
    drive_click("Lamp/active");
    assert_false(tr_enabled(ed->world, named("Gate"), OF("Gate", Lamp)));
    drive_close();
}

static void singletons_show_while_nothing_is_selected(void **state) {
    start();
    search_and_enter("Add singleton", "rules");
    drive_fill("Rules/lives", "5");
    drive_keys("Ctrl+S");
    assert_contains(test_read_text(in_game("scene.json")), "{\"type\": \"Rules\", \"lives\": 5}");
    drive_keys("Ctrl+Z");
    assert_int_equal(tr_get_single(ed->world, Rules)->lives, 3);
    drive_close();
}

// ---- Prefabs ----

static void prefabs_are_placed_overridden_applied_made_and_opened(void **state) {
    start();
    drive_drag("Assets/lamp.json", "Hierarchy/Gate");
    assert_string_equal(outline(), "Gate(Light) Keep(Flag) Odd Post");
    drive_fill("Lamp/watts", "60");
    drive_right_click("Lamp/watts/label");
    drive_click("Apply to the prefab");
    assert_contains(test_read_text(in_game("lamp.json")), "{\"type\": \"Lamp\", \"watts\": 60}");
    assert_int_equal(OF("Post", Lamp)->watts, 60);
    drive_keys("Ctrl+P");
    drive_keys("Ctrl+P");
    drive_keys("Ctrl+Z");
    assert_true(OF("Post", Lamp)->watts == 40 && OF("Light", Lamp)->watts == 60);
    drive_keys("Ctrl+Y");
    drive_fill("Lamp/watts", "5");
    drive_click("Overrides");
    drive_click("Lamp.watts/Revert");
    assert_int_equal(OF("Light", Lamp)->watts, 60);

    drive_right_click("Hierarchy/Keep");
    drive_click("Make a prefab");
    drive_keys("Enter");
    assert_string_equal(tr_name_text(tr_prefab_of(ed->world, named("Keep")).path), "prefabs/keep.json");
    drive_keys("Ctrl+S");
    drive_click("Inspector/Open");
    drive_drag("Assets/dot.png", "Hierarchy/rest");
    assert_string_equal(outline(), "Keep(Flag dot)");
    drive_close();
}

TEST_MAIN(TEST(rows_are_dragged_into_and_between_each_other), TEST(objects_are_created_renamed_copied_and_deleted),
          TEST(a_search_finds_names_tags_and_types_and_its_choice_stays_in_sight),
          TEST(the_last_of_very_many_objects_is_scrolled_to_and_found),
          TEST(numbers_keep_to_their_range_and_a_drag_is_one_step_for_all_that_are_selected),
          TEST(every_plain_kind_of_field_is_edited), TEST(enums_lists_objects_and_assets_are_picked_or_dropped),
          TEST(a_refusal_and_a_need_are_explained), TEST(singletons_show_while_nothing_is_selected),
          TEST(prefabs_are_placed_overridden_applied_made_and_opened))
