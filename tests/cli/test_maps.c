// `troupe render`, and `info` and `check` on maps, as a user calls them.
#include "support/agreement.h"
#include "support/test.h"

#include <troupe/assets.h>
#include <troupe/json.h>

static const char *output_of(test_process run) {
    if (run.status != 0) fail_msg("status %d: %s", run.status, run.err);
    return run.out;
}

static int whole(tr_json value) {
    int number = 0;
    assert_true(tr_json_int(value, INT32_MIN, INT32_MAX, &number, NULL));
    return number;
}

static const char *sample(tr_json expected, const char *key) {
    return test_data_path(test_format("tiled/%s", tr_json_text(tr_json_get(expected, key))));
}

static void for_samples(size_t every, void (*check)(tr_json expected)) {
    tr_json_document *document = tr_json_load(test_data_path("tiled/expected.json"), NULL, NULL);
    const tr_json maps = tr_json_get(tr_json_root(document), "maps");
    assert_true(tr_json_count(maps) >= 45);
    for (size_t i = tr_json_count(maps) % every; i < tr_json_count(maps); i += every) check(tr_json_at(maps, i));
    tr_json_free(document);
}

static void check_counts(tr_json expected) {
    const char *info = output_of(test_run_troupe("info", sample(expected, "path"), "--json"));
    assert_contains(info, test_format("\"orientation\": \"%s\"", tr_json_text(tr_json_get(expected, "orientation"))));
    assert_contains(info, test_format("\"nonempty_cells\": %d, \"objects\": %d, \"layers\"",
                                      whole(tr_json_get(expected, "nonempty_cells")),
                                      whole(tr_json_get(expected, "objects"))));
}

static void info_gives_the_expected_counts_for_every_public_map(void **state) {
    for_samples(1, check_counts);
}

// The caller frees it.
static tr_image picture(void) {
    tr_image image;
    assert_true(tr_image_load(test_scratch_path("out.png"), &image, NULL));
    return image;
}

static void check_picture(tr_json expected) {
    const tr_json hidden = tr_json_get(expected, "hidden_layers"), origin = tr_json_get(expected, "origin");
    tr_image reference;
    assert_true(tr_image_load(sample(expected, "reference"), &reference, NULL));
    const char *region = test_format("--region=%d,%d,%d,%d", -whole(tr_json_at(origin, 0)),
                                     -whole(tr_json_at(origin, 1)), reference.width, reference.height);
    const char *call[16] = {test_troupe_path(),           "render", sample(expected, "path"), "-o",
                            test_scratch_path("out.png"), region};
    for (size_t i = 0; i < tr_json_count(hidden); i++)
        call[6 + i] = test_format("--hide=%s", tr_json_text(tr_json_at(hidden, i)));
    output_of(test_run(call));
    tr_image drawn = picture();
    assert_true(drawn.width == reference.width && drawn.height == reference.height);
    const double agreed = test_agreement(drawn.pixels, reference.pixels, drawn.width * drawn.height);
    if (agreed < 0.99) fail_msg("%s: only %.1f%% of the pixels agree", call[2], agreed * 100);
    tr_image_free(&drawn);
    tr_image_free(&reference);
}

// All of them under `make check-long`. test_tilemap_pictures.c draws them all, with one device.
static void render_matches_the_pictures_of_tiled(void **state) {
    test_needs_gpu();
    for_samples(test_iterations(1) > 1 ? 1 : 14, check_picture);
}

// Three cells of one pixel: a red one, a green one, and one that goes from red to green after 125 ms.
static const char *write_map(void) {
    uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 255};
    assert_true(
        tr_image_save(&(tr_image){.width = 3, .height = 1, .pixels = pixels}, test_scratch_path("a.png"), NULL));
    return test_write_text(
        "m.tmx",
        "<map orientation='orthogonal' width='3' height='1' tilewidth='1' tileheight='1' backgroundcolor='#ffffff'>"
        "<tileset firstgid='1' tilewidth='1' tileheight='1'><image source='a.png'/><tile id='2'><animation>"
        "<frame tileid='0' duration='125'/><frame tileid='1' duration='125'/></animation></tile></tileset>"
        "<layer name='near' width='3' height='1'><data encoding='csv'>1,0,0</data></layer>"
        "<group name='far'><layer width='3' height='1'><data encoding='csv'>0,2,0</data></layer></group>"
        "<layer parallaxx='0' width='3' height='1'><data encoding='csv'>0,0,3</data></layer></map>");
}

// The picture's first row, with a letter for each pixel.
static const char *colours_of(test_process run) {
    output_of(run);
    tr_image image = picture();
    const char *letters = "";
    for (int x = 0; x < image.width; x++)
        letters = test_format("%s%c", letters, !image.pixels[x * 4 + 3] ? '.' : image.pixels[x * 4] ? 'r' : 'g');
    tr_image_free(&image);
    return letters;
}

#define render(...) test_run_troupe("render", "-o", test_scratch_path("out.png"), __VA_ARGS__)

static void render_takes_a_region_a_time_and_layers_to_hide(void **state) {
    test_needs_gpu();
    const char *map = write_map();
    assert_string_equal(colours_of(render(map, "--time", "0.124")), "rgr");
    assert_string_equal(colours_of(render(map, "--time=0.125", "--hide", "near", "--hide=far", "--region=-1,0,5,1")),
                        "...g.");
}

static void render_shows_a_scene_through_its_camera(void **state) {
    test_needs_gpu();
    const char *scene = test_write_text(
        "s.json", "{\"troupe\": 1, \"objects\": [{\"components\": [{\"type\": \"Camera\", \"background\": [0, 0, 1]}]},"
                  "{\"components\": [{\"type\": \"Sprite\", \"tint\": [1, 0, 0]}]}]}");
    output_of(render(scene));
    tr_image image = picture();
    assert_memory_equal(image.pixels, "\0\0\xff\xff", 4);
    assert_memory_equal(&image.pixels[(image.height / 2 * image.width + image.width / 2) * 4], "\xff\0\0\xff", 4);
    tr_image_free(&image);
}

static void assert_refused(test_process run, int status, const char *message) {
    assert_contains(run.err, message);
    assert_int_equal(run.status, status);
}

static void render_refuses_a_wrong_call_and_bad_data(void **state) {
    const char *map = write_map();
    assert_refused(test_run_troupe("render", map), 2, "-o PNG");
    assert_refused(render(map, "--region=0,0,0,1"), 2, "four whole numbers");
    assert_refused(render(map, "--region=1,2,3"), 2, "four whole numbers");
    assert_refused(render(map, "--time=nan"), 2, "from 0 to 3600");
    assert_refused(render(map, "--hide=neat"), 1, "no layer \"neat\" to hide; did you mean \"near\"?");
    assert_refused(render(map, "--region=0,0,20000,1"), 1, "16384 a side");
    assert_refused(render(test_scratch_path("a.png")), 1, "this is an image");
}

static void check_follows_xml_files_to_all_that_is_missing(void **state) {
    test_write_text("broken/s.tsx", "<tileset tilewidth='1' tileheight='1'>\n<image source='gone.png'/></tileset>");
    const char *map =
        test_write_text("broken/m.tmx", "<map orientation='isometric'><tileset firstgid='1' source='s.tsx'/>\n"
                                        "<objectgroup><object template='gone.tx'/></objectgroup></map>");
    test_write_text("broken/icon.svg", "<svg/>");
    const test_process run = test_run_troupe("check", test_scratch_path("broken"));
    assert_refused(run, 1, "s.tsx:2:8: ");
    assert_contains(run.err, "m.tmx:2:22: ");
    assert_null(strstr(run.err, "icon.svg"));
    assert_refused(test_run_troupe("run", write_map(), "--headless", "--ticks=1", "--save", map), 1,
                   "lose this Tiled map");
}

// The game has no loader. Its digger empties one more cell of the layer on each tick.
static void tiles_that_a_class_digs_up_are_rewound_and_replayed(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    test_write_text("mine/troupe.json", "{\"troupe\": 1, \"scene\": \"m.tmx\"}");
    test_write_text("mine/game.c", "#include <troupe/troupe.h>\n"
                                   "TR_STRUCT(Digger, (int32_t, column) (int32_t, found));\n"
                                   "static void dig(tr_world *w, tr_obj o, Digger *self, float dt) {\n"
                                   "    self->found += (int32_t)tr_tile_get(w, o, self->column, 0);\n"
                                   "    tr_tile_set(w, o, self->column++, 0, 0);\n"
                                   "}\n"
                                   "TR_COMPONENT(Digger, .on_update = dig);\n");
    test_write_text("mine/m.tmx",
                    "<map orientation='isometric' width='5' height='1' tilewidth='8' tileheight='4'>"
                    "<tileset firstgid='1'><tile id='6'/></tileset><layer class='Digger' width='5' height='1'>"
                    "<properties><property name='column' type='int' value='1'/></properties>"
                    "<data encoding='csv'>7,7,7,7,7</data></layer></map>");
    const char *game = test_scratch_path("mine"), *tape = test_scratch_path("a.rec"),
               *end = test_scratch_path("end.json");
    output_of(test_run_troupe("run", game, "--headless", "--ticks=3", "--check-rewind=2", "--record", tape));
    output_of(test_run_troupe("replay", tape, "--game", game, "--verify", "--save", end));
    assert_contains(test_read_text(end), "[7, 0, 0, 0, 7]");
    assert_contains(test_read_text(end), "\"found\": 21");
}

TEST_MAIN(TEST(tiles_that_a_class_digs_up_are_rewound_and_replayed),
          TEST(info_gives_the_expected_counts_for_every_public_map), TEST(render_matches_the_pictures_of_tiled),
          TEST(render_takes_a_region_a_time_and_layers_to_hide), TEST(render_shows_a_scene_through_its_camera),
          TEST(render_refuses_a_wrong_call_and_bad_data), TEST(check_follows_xml_files_to_all_that_is_missing))
