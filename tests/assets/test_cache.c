// Preloading, unloading and reloading, with and without other threads.
#include "support/log.h"
#include "support/sounds.h"

#include "assets/entries.h"
#include "assets/upkeep.h"
#include "text/font.h"

#include <troupe/troupe.h>
#include <troupe/unstable/sheet.h>
#include <troupe/unstable/tiled.h>

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

TR_STRUCT(Skin, (tr_texture, texture));
TR_STRUCT(Wardrobe, (tr_list(Skin), skins) (tr_tiled_file, map) (tr_prefab, pet));
TR_COMPONENT(Wardrobe);
TR_STRUCT(Theme, (tr_sound, sound));

static tr_assets *assets;
static const char *game; // its folder's name

static int open_cache(void **state) {
    static int count;
    game = test_format("game %d", count++);
    assets = tr_assets_create(test_scratch_path(game));
    test_log_capture();
    return 0;
}

static int close_cache(void **state) {
    tr_assets_destroy(assets);
    test_log_release();
    return 0;
}

static const char *in_game(const char *name) {
    return test_format("%s/%s", game, name);
}

// An image is known by its width.
static const char *paint(const char *name, int width) {
    static uint8_t pixels[4 * 256];
    const char *path = test_scratch_path(in_game(name));
    assert_true(tr_image_save(&(tr_image){.width = width, .height = 1, .pixels = pixels}, path, NULL));
    return path;
}

static int width_of(const char *name) {
    const tr_image *image = tr_assets_image(assets, tr_texture_at(name));
    return image->placeholder ? 0 : image->width;
}

static bool is_loaded(const char *name) {
    const char *path = test_scratch_path(in_game(name)), *hidden = test_format("%s.hidden", path);
    assert_int_equal(rename(path, hidden), 0);
    const bool loaded = width_of(name) > 0;
    assert_int_equal(rename(hidden, path), 0);
    return loaded;
}

// A map whose tile set is "set.tsx", of "tiles.png".
static void write_map(const char *name) {
    test_write_text(in_game(name), test_format("<map orientation='orthogonal' width='1' height='1' tilewidth='1' "
                                               "tileheight='1'><tileset firstgid='1' source='%sset.tsx'/></map>",
                                               strchr(name, '/') ? "../" : ""));
    test_write_text(in_game("set.tsx"),
                    "<tileset name='set' tilewidth='1' tileheight='1'><image source='tiles.png'/></tileset>");
}

static tr_assets_status await_preloading(void) {
    tr_assets_status before = {0}, now;
    for (int waited = 0; (now = tr_assets_status_of(assets)).pending > 0; waited++, usleep(200), before = now)
        assert_true(now.progress >= before.progress && now.progress < 1 && waited < 300000);
    assert_true(now.progress == 1);
    return now;
}

// ---- Preloading ----

static void a_folder_is_preloaded_with_all_that_its_files_refer_to(void **state) {
    paint("art/deep/图 1.png", 1);
    paint("art/no extension", 2);
    paint("tiles.png", 3);
    paint("other.png", 4);
    write_map("art/cave.tmx");
    test_write_tone(in_game("art/beep.wav"), (test_tone){.seconds = 0.01});
    test_write_text(in_game("art/notes.txt"), "not an asset");
    test_write_text(in_game("art/torn.png"), "\x89PNG\r\n\x1a\n");
    assert_int_equal(symlink("..", test_scratch_path(in_game("art/deep/loop"))), 0);

    tr_assets_preload(assets, "art");
    const tr_assets_status status = await_preloading();
    assert_int_equal(status.loaded, 5);
    assert_int_equal(status.failed, 1);
    assert_int_equal(width_of("art/torn.png"), 0);
    assert_int_equal(test_log_count("warn"), 1);
    assert_int_equal(tr_assets_unload_unused(assets), 0);
    assert_true(is_loaded("art/deep/图 1.png") && is_loaded("tiles.png") && !is_loaded("other.png"));
    tr_assets_end_preload(assets, "./art/");
    assert_int_equal(tr_assets_unload_unused(assets), 5);
}

static void a_scene_stands_for_its_assets_and_those_of_its_prefabs(void **state) {
    paint("hat.png", 1);
    paint("cat.png", 2);
    test_write_text(in_game("cat.json"),
                    "{\"objects\": [{\"components\": [{\"type\": \"Sprite\", \"texture\": \"cat.png\"}]}]}");
    test_write_text(in_game("levels/home.json"),
                    "{\"objects\": [{\"components\": [{\"type\": \"Wardrobe\", \"pet\": \"cat.json\","
                    "\"skins\": [{\"texture\": \"hat.png\"}]}]}]}");
    tr_assets_preload(assets, "levels/home.json");
    await_preloading();
    assert_string_equal(test_log_text(), "");
    assert_int_equal(tr_assets_unload_unused(assets), 0);
    assert_true(is_loaded("hat.png") && is_loaded("cat.png"));
}

static void preloading_what_is_not_there_says_so_once(void **state) {
    paint("hero.png", 1);
    test_write_text(in_game("notes.txt"), "not an asset");
    tr_assets_preload_at_once(assets);
    for (int i = 0; i < 2; i++) {
        tr_assets_preload(assets, "heor.png");
        tr_assets_preload(assets, "notes.txt");
        tr_assets_preload(assets, NULL);
    }
    assert_int_equal(tr_assets_status_of(assets).failed, 1);
    assert_int_equal(test_log_count("there is no such file or folder; did you mean \"hero.png\"?"), 1);
    assert_int_equal(test_log_count("notes.txt: cannot preload it: it is no kind of asset"), 1);
}

static void an_asset_is_the_same_however_the_preloading_thread_rounds(void **state) {
    test_write_text(in_game("coin.json"), "{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}}]}");
    fesetround(FE_DOWNWARD);
    tr_assets_preload(assets, "coin.json");
    fesetround(FE_TONEAREST);
    await_preloading();
    assert_true(tr_assets_sheet(assets, tr_sheet_at("coin.json"), NULL)->tags[0].seconds == 0.1);
}

TR_STRUCT(Impatient);
static void peek(tr_world *w, tr_obj o, Impatient *self, float dt) {
    tr_assets_status_of(tr_world_assets(w));
}
TR_COMPONENT(Impatient, .on_update = peek);

static void a_tick_cannot_see_how_far_loading_has_come(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_add(w, tr_spawn(w, NULL), Impatient);
    test_log_release();
    assert_aborts("must not depend on how fast files load", tr_tick(w));
    tr_world_destroy(w);
}

// ---- Unloading ----

static void what_a_world_refers_to_in_any_way_stays_and_the_rest_goes(void **state) {
    const char *const names[] = {"listed.png", "asleep.png", "tiles.png", "unused.png"};
    for (int i = 0; i < 4; i++) paint(names[i], 1), width_of(names[i]);
    write_map("cave.tmx");
    test_write_tone(in_game("theme.wav"), (test_tone){.seconds = 0.01});
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    Wardrobe *wardrobe = tr_add(w, tr_spawn(w, NULL), Wardrobe, .map.path = tr_intern("cave.tmx"));
    tr_list_push(w, &wardrobe->skins, Skin, (Skin){tr_texture_at("listed.png")});
    const tr_obj sleeper = tr_spawn_with(w, NULL, (tr_sprite, .texture = tr_texture_at("asleep.png")));
    tr_set_active(w, sleeper, false);
    tr_single(w, Theme)->sound = tr_sound_at("theme.wav");
    assert_true(tr_assets_tiled(assets, wardrobe->map, NULL) && tr_assets_sound(assets, tr_sound_at("theme.wav")));

    const uint64_t hash = tr_hash(w), serial = tr_assets_image(assets, tr_texture_at("unused.png"))->serial;
    assert_int_equal(tr_assets_unload_unused(assets), 1);
    assert_true(!tr_serial_is_live(serial) && tr_hash(w) == hash);
    assert_int_equal(width_of("unused.png"), 1);
    tr_world_destroy(w);
    assert_int_equal(tr_assets_unload_unused(assets), 6);
    assert_int_equal(tr_assets_status_of(assets).loaded, 0);
}

// ---- Reloading ----

static void a_half_written_or_deleted_file_leaves_the_old_asset(void **state) {
    size_t size;
    const void *next = test_read_bytes(paint("next.png", 2), &size);
    const char *path = paint("hero.png", 1);
    assert_int_equal(width_of("hero.png"), 1);
    assert_int_equal(tr_assets_reload_changed(assets), 0);
    remove(path);
    assert_int_equal(tr_assets_reload_changed(assets), 0);
    test_write_bytes(in_game("hero.png"), next, size / 2);
    for (int i = 0; i < 3; i++) assert_int_equal(tr_assets_reload_changed(assets), 0);
    assert_int_equal(width_of("hero.png"), 1);
    assert_int_equal(test_log_count("ends early (keeping what was loaded before)"), 1);
    test_write_bytes(in_game("hero.png"), next, size);
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_int_equal(width_of("hero.png"), 2);
}

static void a_missing_file_replaces_its_placeholder_when_it_appears(void **state) {
    for (int i = 0; i < 3; i++) {
        assert_int_equal(width_of("late.png"), 0);
        assert_int_equal(tr_assets_reload_changed(assets) + tr_assets_unload_unused(assets), 0);
    }
    assert_int_equal(test_log_count("late.png"), 1);
    paint("late.png", 5);
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_int_equal(width_of("late.png"), 5);
}

static void a_map_follows_its_tile_set_and_the_size_of_its_image(void **state) {
    const tr_tiled_file cave = {tr_intern("cave.tmx")};
    paint("tiles.png", 2);
    write_map("cave.tmx");
    assert_int_equal(tr_assets_tiled(assets, cave, NULL)->tilesets[0]->tile_count, 2);
    paint("tiles.png", 3);
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_int_equal(tr_assets_tiled(assets, cave, NULL)->tilesets[0]->tile_count, 3);
    test_write_text(in_game("set.tsx"), "<tileset name='renamed' tilewidth='1' tileheight='1'/>");
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_string_equal(tr_assets_tiled(assets, cave, NULL)->tilesets[0]->name, "renamed");
}

static void copy_in(const char *name, const void *bytes, size_t size) {
    remove(test_scratch_path(in_game(name)));
    test_write_bytes(in_game(name), bytes, size);
}

static void assert_it_comes_and_goes(const char *name, const void *bytes, size_t size) {
    const size_t part = size / 2;
    test_log_capture();
    copy_in(name, bytes, part);
    tr_assets_preload(assets, name);
    assert_int_equal(await_preloading().failed, 1);
    const struct {
        size_t size, reloaded;
    } saves[] = {{size, 1}, {part, 0}, {size, 1}};
    for (int i = 0; i < 3; i++) {
        copy_in(name, bytes, saves[i].size);
        assert_int_equal(tr_assets_reload_changed(assets), saves[i].reloaded);
        assert_true(tr_assets_unload_unused(assets) == 0 && tr_assets_status_of(assets).loaded == 1);
    }
    assert_int_equal(test_log_count("keeping what was loaded before"), 1);
    tr_assets_end_preload(assets, name);
    assert_int_equal(tr_assets_unload_unused(assets), 1);
}

static void every_kind_is_preloaded_reloaded_and_unloaded(void **state) {
    const char *const files[] = {
        paint("hero.png", 9),
        test_source_path("examples/loading/art/day.jpg"),
        test_source_path("tests/render/data/version-1.glsl.spv"),
        test_write_text("empty.tmx",
                        "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'/>"),
    };
    for (size_t i = 0, size; i < sizeof files / sizeof *files; i++) {
        const void *bytes = test_read_bytes(files[i], &size);
        assert_it_comes_and_goes(test_format("copy%s", strrchr(files[i], '.')), bytes, size);
    }
    static const char sheet[] =
        "{\"frames\": [{\"frame\": {\"w\": 1, \"h\": 1, \"x\": 0, \"y\": 0}, \"duration\": 100}]}";
    assert_it_comes_and_goes("sheet.json", sheet, strlen(sheet));
    hb_blob_t *font = hb_face_reference_blob(tr_default_font());
    assert_it_comes_and_goes("font.ttf", hb_blob_get_data(font, NULL), hb_blob_get_length(font));
    hb_blob_destroy(font);
}

static void a_failure_with_a_line_but_no_column_prints_none(void **state) {
    tr_error error;
    tr_error_set(&error, "glow.glsl", 6, 0, "bad");
    tr_log_asset_failure(&error, "drawing stripes");
    assert_int_equal(test_log_count("glow.glsl:6: bad (drawing stripes)"), 1);
}

static void a_string_table_is_reloaded_and_never_unloaded(void **state) {
    const char *const words[] = {"Play", "Start"};
    for (size_t i = 0; i < 2; i++) {
        test_write_text(in_game("languages/en.json"),
                        test_format("{\"troupe\": 1, \"name\": \"English\", \"strings\": {\"go\": \"%s\"}}", words[i]));
        assert_int_equal(tr_assets_reload_changed(assets), i);
        assert_string_equal(tr_localize(assets, "go", (char[16]){0}, 16), words[i]);
        assert_int_equal(tr_assets_unload_unused(assets), 0);
    }
}

// ---- All at once ----

enum { CROWD = 8 };
static const char *const crowd[CROWD] = {"a/0", "a/1", "a/2", "a/3", "b/4", "b/5", "b/6", "b/7"};
static atomic_bool calm;

// Counts how often an image was not its file's.
static void *look_on(void *wrong) {
    for (int i = 0; !calm; i++) {
        tr_assets_enter(assets);
        const tr_image *image = tr_assets_image(assets, tr_texture_at(crowd[i % CROWD]));
        sched_yield();
        *(int *)wrong += image->placeholder || (image->width - 1) % CROWD != i % CROWD || image->pixels[0] != 0;
        tr_assets_leave(assets);
    }
    return NULL;
}

static void threads_keep_what_they_hold_while_assets_come_and_go(void **state) {
    int widths[CROWD], wrong[2] = {0};
    for (int i = 0; i < CROWD; i++) paint(crowd[i], widths[i] = i + 1);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, look_on, &wrong[i]);
    test_random random = {3};
    for (int step = 0; step < test_iterations(300); step++) {
        const int i = test_random_int(&random, 0, CROWD - 1);
        const char *folder = i % 2 ? "a" : "b";
        switch (test_random_below(&random, 5)) {
        case 0: tr_assets_preload(assets, folder); break;
        case 1: tr_assets_end_preload(assets, folder); break;
        case 2: tr_assets_unload_unused(assets); break;
        case 3: tr_assets_reload_changed(assets); break;
        default: paint(crowd[i], widths[i] = (widths[i] - 1 + CROWD) % 256 + 1);
        }
    }
    calm = true;
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    assert_int_equal(wrong[0] + wrong[1] + (int)await_preloading().failed, 0);
    tr_assets_reload_changed(assets);
    for (int i = 0; i < CROWD; i++) assert_int_equal(width_of(crowd[i]), widths[i]);
    tr_assets_preload(assets, "."); // and the cache is destroyed meanwhile
}

#define CACHE_TEST(function) cmocka_unit_test_setup_teardown(function, open_cache, close_cache)

TEST_MAIN(CACHE_TEST(a_folder_is_preloaded_with_all_that_its_files_refer_to),
          CACHE_TEST(a_scene_stands_for_its_assets_and_those_of_its_prefabs),
          CACHE_TEST(preloading_what_is_not_there_says_so_once), CACHE_TEST(a_tick_cannot_see_how_far_loading_has_come),
          CACHE_TEST(an_asset_is_the_same_however_the_preloading_thread_rounds),
          CACHE_TEST(what_a_world_refers_to_in_any_way_stays_and_the_rest_goes),
          CACHE_TEST(a_half_written_or_deleted_file_leaves_the_old_asset),
          CACHE_TEST(a_missing_file_replaces_its_placeholder_when_it_appears),
          CACHE_TEST(a_map_follows_its_tile_set_and_the_size_of_its_image),
          CACHE_TEST(every_kind_is_preloaded_reloaded_and_unloaded),
          CACHE_TEST(a_string_table_is_reloaded_and_never_unloaded),
          CACHE_TEST(a_failure_with_a_line_but_no_column_prints_none),
          CACHE_TEST(threads_keep_what_they_hold_while_assets_come_and_go))
