// The editor's history while the game's code is edited under it, with a real compiler.
#include "editor/driver.h"
#include "support/log.h"
#include "support/test.h"

#include "editor/document.h"

#include <troupe/troupe.h>
#include <troupe/unstable/code.h>
#include <troupe/unstable/reload.h>

#include <unistd.h>

static const char FIRST[] = "#include <troupe/core.h>\n"
                            "TR_STRUCT(Ship, (float, fuel) (int32_t, crew));\n"
                            "TR_STRUCT(Radar, (int32_t, reach));\n"
                            "TR_COMPONENT(Ship);\n"
                            "TR_COMPONENT(Radar);\n";

// One field is renamed and widened, one is new and one gone, and a component is gone.
static const char SECOND[] = "#include <troupe/core.h>\n"
                             "TR_STRUCT(Ship, (int32_t, armour, .init = 3) (double, petrol, .was = \"fuel\"));\n"
                             "static void board(tr_world *w, tr_obj o, Ship *self) { self->armour = 99; }\n"
                             "TR_COMPONENT(Ship, .on_attach = board);\n";

static const char *text_of(const editor *ed) {
    char *text = document_text(ed->document, NULL, NULL);
    const char *kept = test_format("%s", text);
    tr_bytes_free(text);
    return kept;
}

static void edits_are_undone_and_redone_after_their_types_have_changed(void **state) {
    test_write_text("game/game.c", FIRST);
    test_write_text("game/scene.json",
                    "{\"objects\": [{\"name\": \"Ark\", \"components\": ["
                    "{\"type\": \"Ship\", \"fuel\": 1, \"crew\": 4}, {\"type\": \"Radar\", \"reach\": 30}]}]}");
    const tr_build_options build = {.compiler = getenv("CC"),
                                    .include_folder = test_source_path("include"),
                                    .cache_folder = test_scratch_path("cache")};
    tr_config *config = tr_config_load(test_write_text("game/troupe.json", "{\"scene\": \"scene.json\"}"), NULL);
    assert_int_equal(tr_code_load(config, &build, NULL), TR_CODE_LOADED);
    tr_config_free(config);
    editor *ed = drive_open(test_scratch_path("game"));
    tr_app_watch(ed->app, &build);
    drive_click("Hierarchy/Ark");
    drive_fill("Ship/fuel", "2.5");
    drive_fill("Radar/reach", "60");

    assert_int_equal(rename(test_write_text("game/.saving", SECOND), test_scratch_path("game/game.c")), 0);
    for (int waited = 0; !drive_shows("Ship/petrol"); waited++, usleep(10000), drive_frames(1))
        assert_true(waited < 3000);
    const char *edited = text_of(ed);
    assert_contains(edited, "{\"type\": \"Ship\", \"armour\": 3, \"petrol\": 2.5, \"crew\": 4}");
    assert_contains(edited, "{\"type\": \"Radar\", \"reach\": 60}");
    for (int i = 0; i < 2; i++) drive_keys("Ctrl+Z");
    assert_contains(text_of(ed), "{\"type\": \"Ship\", \"armour\": 3, \"petrol\": 1, \"crew\": 4}");
    assert_contains(text_of(ed), "{\"type\": \"Radar\", \"reach\": 30}");
    for (int i = 0; i < 2; i++) drive_keys("Ctrl+Y");
    assert_string_equal(text_of(ed), edited);
    drive_keys("Ctrl+S");
    assert_contains(test_read_text(test_scratch_path("game/scene.json")),
                    "{\"type\": \"Ship\", \"fuel\": 2.5, \"crew\": 4}");
    assert_true(drive_shows("Ship.crew is not in the code, and is kept as it is."));
    drive_click("Drop the unknown");
    drive_keys("Ctrl+S");
    assert_contains(test_read_text(test_scratch_path("game/scene.json")), "[{\"type\": \"Ship\", \"fuel\": 2.5}]");
    drive_keys("Ctrl+Z");
    assert_string_equal(text_of(ed), edited);
    drive_close();
}

static void swap_code(editor *ed, const char *folder, const char *declarations) {
    const uint64_t count = tr_app_reload_status(ed->app).count;
    const char *saving =
        test_write_text(test_format("%s/.saving", folder), test_format("#include <troupe/core.h>\n%s\n", declarations));
    assert_int_equal(rename(saving, test_scratch_path(test_format("%s/game.c", folder))), 0);
    for (int waited = 0; tr_app_reload_status(ed->app).count == count; waited++, usleep(10000), drive_frames(1))
        assert_true(waited < 6000);
    drive_frames(2);
}

static const char *tank(const char *member, const char *field) {
    return test_format("TR_ENUM(Gear, GEAR_LOW, %s);\nTR_STRUCT(Tank, (float, %s) (Gear, gear) (bool, on));\n"
                       "TR_COMPONENT(Tank);",
                       member, field);
}

static const char *yard(const char *member, const char *field, const char *value) {
    return test_format("{\"objects\": [{\"name\": \"Ark\", \"components\": [ // fuel\n"
                       "  {\"type\": \"Tank\", \"%s\":  %s, \"gear\": \"%s\"}]},\n"
                       "  {\"prefab\": \"cart.json\", \"changes\": [{\"type\": \"Tank\", \"%s\": 7}]}]}",
                       field, value, member, field);
}

static void code_that_is_mended_is_taken_and_what_is_renamed_in_place_is_saved_under_its_new_name(void **state) {
    test_write_text("yard/game.c", "this is no C");
    test_write_text("yard/troupe.json", "{\"scene\": \"scene.json\"}");
    const char *scene = test_write_text("yard/scene.json", yard("GEAR_HIGH", "fuel", "1"));
    const char *cart =
        test_write_text("yard/cart.json", "{\"objects\": [{\"components\": [{\"type\": \"Tank\", \"fuel\": 5}]}]}");
    const char *both = test_write_text(
        "yard/both.json", "{\"objects\": [{\"components\": [{\"type\": \"Tank\", \"fuel\": 5, \"oil\": 6}]}]}");
    editor *ed = drive_open(test_scratch_path("yard"));
    tr_app_watch(ed->app, &(tr_build_options){.compiler = getenv("CC"),
                                              .include_folder = test_source_path("include"),
                                              .cache_folder = test_scratch_path("cache")});
    for (int waited = 0; !tr_app_reload_status(ed->app).error; waited++, usleep(10000), drive_frames(1))
        assert_true(waited < 6000);
    drive_click("Hierarchy/Ark");
    assert_true(drive_shows("Tank is not in the code, and is kept as it is."));
    swap_code(ed, "yard", tank("GEAR_HIGH", "fuel"));
    assert_false(document_is_dirty(ed->document));
    drive_fill("Tank/fuel", "2.5");
    drive_keys("Ctrl+S");

    test_log_capture();
    swap_code(ed, "yard", tank("GEAR_TOP", "petrol"));
    swap_code(ed, "yard", tank("GEAR_TOP", "oil"));
    assert_true(document_is_dirty(ed->document));
    assert_contains(test_log_text(), "cart.json has a name that the code has lost");
    assert_string_equal(test_read_text(scene), yard("GEAR_HIGH", "fuel", "2.5"));
    drive_keys("Ctrl+S");
    assert_string_equal(test_read_text(scene), yard("GEAR_TOP", "oil", "2.5"));
    drive_keys("Ctrl+Z");
    drive_keys("Ctrl+S");
    assert_string_equal(test_read_text(scene), yard("GEAR_TOP", "oil", "1"));

    editor_open(ed, "cart.json");
    drive_frames(3);
    assert_true(document_is_dirty(ed->document));
    drive_keys("Ctrl+S");
    assert_contains(test_read_text(cart), "{\"type\": \"Tank\", \"oil\": 5}");
    editor_open(ed, both);
    drive_frames(3);
    assert_contains(text_of(ed), "\"oil\": 6, \"gear\": \"GEAR_LOW\", \"on\": false, \"fuel\": 5}");
    drive_close();
}

TEST_MAIN(TEST(edits_are_undone_and_redone_after_their_types_have_changed),
          TEST(code_that_is_mended_is_taken_and_what_is_renamed_in_place_is_saved_under_its_new_name))
