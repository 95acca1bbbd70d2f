// The viewport, driven with the mouse and the keys.
#include "driver.h"
#include "editor/document.h"
#include "editor/viewport.h"
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/authoring.h>

static editor *ed;
static const char *folder, *scene_path;

// JSON is written with ' for ".
static const char *write_json(const char *name, const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *c = copy; (c = strchr(c, '\''));) *c = '"';
    return test_write_text(test_format("%s/%s", folder, name), copy);
}

// In a new folder, so that no unsaved work of another test is offered.
static void open_scene(const char *objects) {
    static int games;
    folder = test_format("game%d", ++games);
    write_json("troupe.json", "{'troupe': 1, 'name': 'viewed', 'scene': 'scene.json'}");
    write_json("lamp.json",
               "{'troupe': 1, 'objects': [{'id': 'lamp', 'name': 'Lamp', 'components': [{'type': 'Transform'}],"
               "'children': [{'id': 'shade', 'name': 'Shade', 'components': [{'type': 'Sprite'}]}]}]}");
    scene_path = write_json("scene.json", test_format("{'troupe': 1, 'objects': [%s]}", objects));
    assert_true(tr_scene_format(scene_path, &(tr_format_options){.rewrite = true}, NULL, NULL));
    ed = drive_open(test_scratch_path(folder));
    drive_frames(2);
}

static int close_editor(void **state) {
    drive_close();
    return 0;
}

static const char FLAT[] =
    "{'name': 'Eye', 'components': [{'type': 'Transform', 'position': [0, 6, 0]}, {'type': 'Camera'}]},"
    "{'name': 'Wall', 'components': [{'type': 'Sprite', 'size': [8, 4], 'layer': -1}]},"
    "{'name': 'Crate', 'components': [{'type': 'Transform', 'position': [2, 0.1234567, 0]}, {'type': 'Sprite'}]},"
    "{'prefab': 'lamp.json', 'components': [{'type': 'Transform', 'position': [-2, 0, 0]}]}";

static const char DEEP[] =
    "{'name': 'Floor', 'components': [{'type': 'Transform', 'position': [0, 0.5, 0], 'scale': [20, 1, 20]},"
    "                                 {'type': 'MeshRenderer', 'mesh': 'box'}]},"
    "{'name': 'Cube', 'components': [{'type': 'Transform', 'position': [0, 2, 0]}, {'type': 'MeshRenderer', 'mesh': "
    "'box'}]}";

static tr_vec2 pixel_of(float x, float y, float z) {
    tr_vec2 pixel;
    assert_true(tr_view_project(&ed->viewport->view, tr_v3(x, y, z), &pixel));
    return pixel;
}

static const char *selected_names(void) {
    const char *names = "";
    for (size_t i = 0; i < editor_selection_count(ed); i++)
        names = test_format("%s%s%s", names, i ? " " : "", tr_name_of(ed->world, editor_selection(ed)[i]));
    return names;
}

static const char *click(float x, float y, float z) {
    drive_click_at(pixel_of(x, y, z));
    return selected_names();
}

static tr_transform transform_of(const char *name) {
    return *tr_get(ed->world, tr_find(ed->world, name), tr_transform);
}

#define assert_vec3(v, x, y, z) assert_float_equal(tr_vec3_distance(v, tr_v3(x, y, z)), 0, 1e-6f)

// The last point of a handle.
static tr_vec2 grip_of(gizmo_handle handle) {
    const gizmo_shape shape = gizmo_shape_of(&ed->viewport->gizmo, &ed->viewport->view, handle);
    assert_true(shape.count > 0);
    return shape.points[shape.count - 1];
}

static void drag_handle(gizmo_handle handle, float right, float down) {
    drive_drag_at(GUI_LEFT, grip_of(handle), tr_vec2_add(grip_of(handle), tr_v2(right, down)));
}

static void repeated_clicks_go_from_an_instance_through_all_that_overlaps(void **state) {
    open_scene(FLAT);
    assert_string_equal(click(-2, 0, 0), "Lamp");
    assert_string_equal(click(-2, 0, 0), "Shade");
    assert_string_equal(click(-2, 0, 0), "Wall");
    assert_string_equal(click(-2, 0, 0), "Lamp");
    assert_string_equal(click(0, 6, 0), "Eye");
    drive_key("Shift", true);
    assert_string_equal(click(2, 0, 0), "Eye Crate");
    drive_key("Shift", false);
    assert_string_equal(click(-6, 8, 0), "");
    drive_drag_at(GUI_LEFT, pixel_of(-3, 1, 0), pixel_of(3, -1, 0));
    assert_int_equal(editor_selection_count(ed), 2);
    assert_contains(selected_names(), "Crate");
    assert_contains(selected_names(), "Lamp");
}

static void a_drag_is_one_step_and_changes_one_number_in_the_file(void **state) {
    open_scene(FLAT);
    char *expected = (char *)test_read_text(scene_path), *number = strstr(expected, "[2, 0.1234567");
    assert_non_null(number);
    number[1] = '5';
    click(2, 0, 0);
    drive_click("Scene/Snap");
    drag_handle(GIZMO_X, 3.2f * ed->viewport->view.scale, 40);
    drive_keys("Ctrl+S");
    assert_string_equal(test_read_text(scene_path), expected);
    assert_string_equal(document_undo_label(ed->document), "Move");
    drive_keys("Ctrl+Z");
    assert_vec3(transform_of("Crate").position, 2, 0.1234567f, 0);
    assert_null(document_undo_label(ed->document));
}

static void escape_takes_a_drag_back(void **state) {
    open_scene(FLAT);
    click(2, 0, 0);
    drive_move(grip_of(GIZMO_XY));
    drive_button(GUI_LEFT, true);
    drive_move(pixel_of(6, 6, 0));
    assert_true(transform_of("Crate").position.y > 2);
    drive_keys("Escape");
    drive_move(pixel_of(7, 7, 0));
    drive_button(GUI_LEFT, false);
    assert_vec3(transform_of("Crate").position, 2, 0.1234567f, 0);
    assert_false(document_is_dirty(ed->document));
    assert_string_equal(selected_names(), "Crate");
}

static void a_child_of_a_selected_object_turns_and_grows_only_with_it(void **state) {
    open_scene(FLAT);
    editor_set_selected(ed, tr_find(ed->world, "Lamp"), true);
    editor_set_selected(ed, tr_find(ed->world, "Shade"), true);
    drive_keys("R");
    drag_handle(GIZMO_X, ed->viewport->gizmo.size, 0);
    drive_keys("E");
    const tr_vec2 hub = pixel_of(-2, 0, 0);
    drive_click("Scene/Snap");
    drive_drag_at(GUI_LEFT, tr_v2(hub.x + ed->viewport->gizmo.size, hub.y), tr_v2(hub.x + 3, hub.y - 80));
    assert_float_equal(transform_of("Lamp").scale.x, 2, 0.021f);
    assert_float_equal(tr_quat_angle(transform_of("Lamp").rotation), TR_PI / 2, 1e-5f);
    const tr_transform shade = transform_of("Shade"), plain = tr_value(tr_transform);
    assert_memory_equal(&shade, &plain, sizeof plain);
}

static void a_scene_of_meshes_opens_in_3d_and_can_be_looked_around(void **state) {
    open_scene(DEEP);
    const viewport *v = ed->viewport;
    assert_int_equal(v->view.lens, TR_LENS_PERSPECTIVE);
    assert_string_equal(click(0, 2, 0), "Cube");
    drive_keys("F");
    assert_vec3(v->camera.pivot, 0, 2, 0);
    drag_handle(GIZMO_Y, 0, -50);
    assert_true(transform_of("Cube").position.y > 2.1f && transform_of("Cube").position.x == 0);

    drive_click("Scene/X");
    assert_vec3(v->view.eye.z, 1, 0, 0);
    const float before = v->view.eye.position.x;
    drive_move(pixel_of(0, 2, 0));
    drive_button(GUI_RIGHT, true);
    drive_key("W", true);
    drive_frames(5);
    drive_key("W", false);
    drive_button(GUI_RIGHT, false);
    assert_true(v->view.eye.position.x < before - 0.1f);
}

static void the_wheel_zooms_about_the_pointer_and_leaves_the_games_camera_alone(void **state) {
    open_scene(FLAT);
    drive_click("Scene/Camera");
    const tr_vec2 before = pixel_of(4, 2, 0);
    const float scale = ed->viewport->view.scale;
    drive_move(before);
    drive_wheel(3);
    assert_true(ed->viewport->view.scale > 1.5f * scale);
    assert_float_equal(tr_vec2_distance(pixel_of(4, 2, 0), before), 0, 1.5f);
    assert_false(document_is_dirty(ed->document));
}

static void a_dropped_prefab_lands_on_the_surface_under_the_pointer(void **state) {
    open_scene(DEEP);
    drive_click("Scene/Snap");
    drive_drag_at(GUI_LEFT, drive_center("Assets/lamp.json"), pixel_of(5, 1, 3));
    assert_string_equal(selected_names(), "Lamp");
    assert_vec3(transform_of("Lamp").position, 5, 1, 3);
}

static void what_is_dropped_into_a_new_prefab_goes_under_its_root(void **state) {
    open_scene(FLAT);
    drive_right_click("Hierarchy/Crate");
    drive_click("Make a prefab");
    drive_keys("Ctrl+A");
    drive_type("things/box");
    drive_keys("Enter");
    drive_keys("Ctrl+S");
    editor_open(ed, "things/box.json");
    drive_frames(3);
    drive_drag_at(GUI_LEFT, drive_center("Assets/lamp.json"), pixel_of(0, 0, 0));
    assert_string_equal(selected_names(), "Lamp");
    assert_string_equal(tr_name_of(ed->world, tr_parent(ed->world, editor_selected(ed))), "Crate");
}

static void an_unseen_trigger_is_clicked_by_its_outline_once_colliders_show(void **state) {
    open_scene("{'name': 'Zone', 'components': [{'type': 'Trigger', 'box': [0, 0, 4, 4]}]}");
    assert_string_equal(click(4, 2, 0), "");
    drive_click("Scene/Colliders");
    assert_string_equal(click(4, 3, 0), "Zone");
}

static void a_running_game_can_be_dragged_about_and_stop_forgets_it(void **state) {
    open_scene(FLAT);
    drive_keys("Ctrl+P");
    drive_click("Views/Scene");
    assert_string_equal(click(2, 0, 0), "Crate");
    drag_handle(GIZMO_X, 60, 0);
    assert_true(transform_of("Crate").position.x > 3);
    drive_keys("Ctrl+P");
    assert_vec3(transform_of("Crate").position, 2, 0.1234567f, 0);
}

#define VIEW_TEST(function) cmocka_unit_test_teardown(function, close_editor)

TEST_MAIN(VIEW_TEST(repeated_clicks_go_from_an_instance_through_all_that_overlaps),
          VIEW_TEST(a_drag_is_one_step_and_changes_one_number_in_the_file), VIEW_TEST(escape_takes_a_drag_back),
          VIEW_TEST(a_child_of_a_selected_object_turns_and_grows_only_with_it),
          VIEW_TEST(a_scene_of_meshes_opens_in_3d_and_can_be_looked_around),
          VIEW_TEST(the_wheel_zooms_about_the_pointer_and_leaves_the_games_camera_alone),
          VIEW_TEST(a_dropped_prefab_lands_on_the_surface_under_the_pointer),
          VIEW_TEST(what_is_dropped_into_a_new_prefab_goes_under_its_root),
          VIEW_TEST(an_unseen_trigger_is_clicked_by_its_outline_once_colliders_show),
          VIEW_TEST(a_running_game_can_be_dragged_about_and_stop_forgets_it))
