// A game's configuration, settings, slots and assets, with each allocation and file call failing in turn.
// The sweeps try them all under test_iterations.
#include "app/app.h"
#include "base/hash.h"
#include "faults/sweep.h"

#include <troupe/observers.h>
#include <troupe/troupe.h>
#include <troupe/unstable/assets.h>
#include <troupe/unstable/match_recording.h>
#include <troupe/unstable/model.h>
#include <troupe/unstable/sheet.h>
#include <troupe/unstable/tiled.h>

static const char CONFIG[] = "{\"troupe\": 1, \"name\": \"Ferry\", \"scene\": \"scene.json\", \"code\": [],"
                             " \"input\": {\"jump\": [\"space\", \"pad.south\"]}, \"settings\": {\"motto\": \"go\"}}";
static const char SETTINGS[] = "{\n// mine\n\"motto\": \"stay\", \"input.jump\": [\"k\"], \"from.tomorrow\": [1]}";

static tr_config *config;
static tr_app *app;
static const char *game, *settings, *slot;

// ---- The configuration ----

static void write_game(void) {
    if (game) return;
    game = test_write_text("troupe.json", CONFIG);
    test_write_text("scene.json",
                    "{\"objects\": [{\"name\": \"deck\", \"components\": [{\"type\": \"tr_transform\"}]}]}");
    test_write_text("menu.json", "{\"objects\": [{\"name\": \"menu\"}]}");
    settings = test_scratch_path("settings.json");
    slot = test_scratch_path("one.save");
}

static bool load_config(tr_error *error) {
    return (config = tr_config_load(game, error)) != NULL;
}

static uint64_t config_digest(void) {
    return config ? tr_name_hash(config->name).hash ^ tr_name_hash(config->scene).hash : 0;
}

static void end_game(void) {
    tr_app_destroy(app);
    tr_config_free(config);
    app = NULL;
    config = NULL;
}

static void a_configuration_loads_or_says_why_not(void **state) {
    sweep_faults(&(operation){write_game, load_config, config_digest, end_game, false});
}

// ---- Settings, whose failures are warnings ----

static void start_game(void) {
    write_game();
    test_write_text("settings.json", SETTINGS);
    assert_true(load_config(NULL));
    const tr_app_options options = {.headless = true, .settings = settings, .save_folder = test_scratch_path(".")};
    assert_non_null(app = tr_app_create(config, &options, NULL));
}

static void change_a_setting(void) {
    start_game();
    assert_true(tr_setting_set_number(app, "volume.music", 0.25));
}

static void warning_to_error(void *error, tr_log_level level, const char *message) {
    tr_error_set(error, NULL, 0, 0, "%s", message);
}

static bool save_settings(tr_error *error) {
    tr_set_log_sink(warning_to_error, error);
    tr_settings_save(app);
    return !app->settings.unsaved;
}

static uint64_t settings_file(void) {
    return digest_of_file(settings);
}

static void forget_the_settings(void) {
    start_game();
    tr_setting_reset(app, "motto");
    app->settings.unsaved = false;
}

static bool load_settings(tr_error *error) {
    tr_set_log_sink(warning_to_error, error);
    tr_settings_load(app);
    return strcmp(tr_setting_text(app, "motto"), "stay") == 0;
}

static uint64_t settings_and_file(void) {
    return tr_name_hash(tr_setting_text(app, "motto")).hash ^ digest_of_file(settings);
}

static void settings_are_saved_with_all_else_in_their_file_or_not_at_all(void **state) {
    sweep_faults(&(operation){change_a_setting, save_settings, settings_file, end_game, false});
}

static void settings_that_cannot_be_read_are_warned_of(void **state) {
    sweep_faults(&(operation){forget_the_settings, load_settings, settings_and_file, end_game, false});
}

// ---- Slots and changes of scene ----

static bool change(tr_change_kind kind, const char *name, tr_error *error) {
    return tr_app_change(app, &(tr_scene_change){.kind = kind, .name = name}, error);
}

static bool save_slot(tr_error *error) {
    return change(TR_CHANGE_SAVE, "one", error);
}

static bool restore_slot(tr_error *error) {
    return change(TR_CHANGE_RESTORE, "one", error);
}

static bool switch_scene(tr_error *error) {
    return change(TR_CHANGE_SWITCH, "menu.json", error);
}

static void save_and_play_on(void) {
    start_game();
    assert_true(save_slot(NULL) && change(TR_CHANGE_PUSH, "menu.json", NULL) && tr_app_update(app));
}

static uint64_t stage_and_slot(void) {
    return tr_hash(tr_app_world(app)) + tr_app_depth(app) + digest_of_file(slot);
}

static void a_slot_is_saved_and_restored_wholly_or_not_at_all(void **state) {
    sweep_faults(&(operation){save_and_play_on, save_slot, stage_and_slot, end_game, false});
    sweep_faults(&(operation){save_and_play_on, restore_slot, stage_and_slot, end_game, false});
}

static void a_game_runs_on_after_a_switch_that_failed(void **state) {
    sweep_faults(&(operation){start_game, switch_scene, stage_and_slot, end_game, false});
}

// ---- Assets ----

static tr_assets *assets;
static const char *root, *file;
static uint64_t (*importer)(tr_name path, tr_error *error); // gives a digest of what it made, or zero
static uint64_t imported;

static void make_cache(void) {
    assets = tr_assets_create(root);
    imported = 0;
}

static bool import(tr_error *error) {
    return (imported = importer(tr_intern(file), error)) != 0;
}

static uint64_t import_digest(void) {
    return imported;
}

static void end_cache(void) {
    tr_assets_destroy(assets);
}

static uint64_t image(tr_name path, tr_error *error) {
    if (!tr_assets_check(assets, TR_TYPE(tr_texture), path, error)) return 0;
    const tr_image *found = tr_assets_image(assets, (tr_texture){path});
    return tr_hash_bytes(found->pixels, (size_t)found->width * (size_t)found->height * 4);
}

static uint64_t sound(tr_name path, tr_error *error) {
    if (!tr_assets_check(assets, TR_TYPE(tr_sound), path, error)) return 0;
    return (uint64_t)tr_assets_sound(assets, (tr_sound){path})->frames;
}

static uint64_t sheet(tr_name path, tr_error *error) {
    const tr_sheet_data *found = tr_assets_sheet(assets, (tr_sheet){path}, error);
    return found ? found->texture.path.hash + found->frame_count * 1000 + found->tag_count : 0;
}

static uint64_t map(tr_name path, tr_error *error) {
    const tr_tiled_map *found = tr_assets_tiled(assets, (tr_tiled_file){path}, error);
    return found ? found->layer_count * 1000 + found->tileset_count : 0;
}

static uint64_t model(tr_name path, tr_error *error) {
    const tr_model_info *found = tr_assets_model(assets, (tr_model){path}, error);
    if (!found) return 0;
    uint64_t digest = tr_hash_bytes(&found->bounds, sizeof found->bounds) + found->triangles + found->clip_count;
    for (size_t i = 0; i < found->node_count; i++) digest = tr_mix64(digest) + found->nodes[i].id.hash;
    for (size_t i = 0; i < found->material_count; i++) digest = tr_mix64(digest) + found->materials[i].hash;
    return digest;
}

#define CHECKED(name, T) \
    static uint64_t name(tr_name path, tr_error *error) { \
        return tr_assets_check(assets, TR_TYPE(T), path, error); \
    }
CHECKED(material, tr_material)
CHECKED(font, tr_font)
CHECKED(statescript, tr_statescript_file)

static void sweep_import(uint64_t (*how)(tr_name path, tr_error *error), const char *folder, const char *name) {
    importer = how;
    root = folder;
    file = name;
    sweep_faults(&(operation){make_cache, import, import_digest, end_cache, strstr(name, ".obj") != NULL});
}

static void an_image_or_a_sound_is_imported_or_says_why_not(void **state) {
    sweep_import(image, test_source_path("examples"), "sprites/atlas.png");
    sweep_import(image, test_source_path("examples"), "loading/art/day.jpg");
    sweep_import(sound, test_source_path("examples"), "volley/hit.wav");
    sweep_import(sound, test_data_path("audio/kenney"), "rockHit2.ogg");
    sweep_import(sound, test_data_path("audio/kenney"), "laser1.mp3");
}

static void a_map_or_a_sheet_is_imported_or_says_why_not(void **state) {
    sweep_import(sheet, test_source_path("examples"), "animation/smith.json");
    sweep_import(map, test_source_path("examples"), "tilemap/island.tmx");
    sweep_import(map, test_data_path("tiled/rs-tiled"), "tiled_base64_zstandard.tmx");
    sweep_import(map, test_data_path("tiled/pytiled_parser"), "map_tests/external_tileset_dif_dir/map.json");
}

static void a_model_is_imported_or_says_why_not(void **state) {
    test_write_text("paint.mtl", "newmtl red\nKd 1 0 0\n");
    test_write_text("sail.obj", "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sweep_import(model, test_scratch_path("."), "sail.obj");
    sweep_import(model, test_data_path("gltf"), "Box/glTF/Box.gltf");
    sweep_import(model, test_data_path("gltf"), "SimpleSkin/glTF-Embedded/SimpleSkin.gltf");
}

static void a_material_a_font_or_a_script_is_imported_or_says_why_not(void **state) {
    sweep_import(material, test_source_path("examples/lighting"), "tiles.material");
    sweep_import(font, test_source_path("examples"), "platformer/assets/font.ttf");
    test_write_text("idle.states", "statescript 1\nvar health = 4\non \"hit\":\n    health -= 1\nwait 1\n");
    sweep_import(statescript, test_scratch_path("."), "idle.states");
}

// ---- Recordings of matches ----

static bool open_match(tr_error *error) {
    tr_match_recording *match = tr_match_recording_open(file, error);
    if (match && tr_match_recording_check(match, error)) imported = tr_match_recording_info_of(match)->recording.steps;
    tr_match_recording_close(match);
    return imported != 0;
}

static void a_match_is_never_taken_for_damaged_for_want_of_memory(void **state) {
    file = test_source_path("tests/net/data/first.match");
    sweep_faults(&(operation){make_cache, open_match, import_digest, end_cache, false});
}

TEST_MAIN(TEST(a_configuration_loads_or_says_why_not),
          TEST(settings_are_saved_with_all_else_in_their_file_or_not_at_all),
          TEST(settings_that_cannot_be_read_are_warned_of), TEST(a_slot_is_saved_and_restored_wholly_or_not_at_all),
          TEST(a_game_runs_on_after_a_switch_that_failed), TEST(an_image_or_a_sound_is_imported_or_says_why_not),
          TEST(a_map_or_a_sheet_is_imported_or_says_why_not), TEST(a_model_is_imported_or_says_why_not),
          TEST(a_material_a_font_or_a_script_is_imported_or_says_why_not),
          TEST(a_match_is_never_taken_for_damaged_for_want_of_memory))
