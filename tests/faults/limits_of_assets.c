// The limits of images, sounds, models, sheets, maps, fonts and shaders.
#include "faults/stated.h"

#include "assets/mesh_build.h"
#include "assets/model_import.h"
#include "support/sounds.h"

#include <troupe/unstable/assets.h>
#include <troupe/unstable/sheet.h>
#include <troupe/unstable/tiled.h>

#include <jpeglib.h>
#include <png.h>
#include <sodium.h>
#include <zlib.h>

static tr_assets *cache(void) {
    return tr_assets_create(test_scratch_path("."));
}

// A copy of one of the examples' files, with zeros after its end.
static const char *pad_example(const char *name, size_t amount) {
    size_t size;
    const void *bytes = test_read_bytes(test_source_path(test_format("examples/%s", limit_text)), &size);
    return write_padded(name, bytes, size, amount);
}

// ---- Images ----

static bool load_picture(uint32_t width, uint32_t height, tr_error *error) {
    const char *path = test_scratch_path("a.png");
    const unsigned char *row = calloc(width, 1);
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, height, 1, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    for (uint32_t i = 0; i < height; i++) png_write_row(png, row);
    png_write_end(png, NULL);
    assert_int_equal(fclose(file), 0);
    tr_image image;
    return tr_image_load(path, &image, error) && image.width == (int)width;
}

static bool load_wide_image(size_t amount, tr_error *error) {
    return load_picture((uint32_t)amount, 1, error);
}

static bool load_large_image(size_t amount, tr_error *error) {
    return load_picture(8192, (uint32_t)(amount + 8191) / 8192, error);
}

static bool load_padded_image(size_t amount, tr_error *error) {
    return tr_image_load(pad_example("a.png", amount), &(tr_image){0}, error);
}

// Each scan has one coefficient of one channel.
static bool load_scans(size_t amount, tr_error *error) {
    const char *path = test_scratch_path("a.jpg");
    FILE *file = fopen(path, "wb");
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&(struct jpeg_error_mgr){0})};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_scan_info scans[amount];
    for (int i = 0; i < (int)amount; i++) scans[i] = (jpeg_scan_info){1, {i % 3}, .Ss = i / 3, .Se = i / 3};
    jpeg.scan_info = scans;
    jpeg.num_scans = (int)amount;
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_scanlines(&jpeg, &(JSAMPROW){(JSAMPLE[3]){0}}, 1);
    jpeg_finish_compress(&jpeg);
    assert_int_equal(fclose(file), 0);
    return tr_image_load(path, &(tr_image){0}, error);
}

// ---- Sounds ----

static bool measure(test_tone tone, tr_error *error) {
    return tr_sound_measure(test_write_tone("a.wav", tone), &(tr_sound_levels){0}, error);
}

static bool load_channels(size_t amount, tr_error *error) {
    return measure((test_tone){.seconds = 0.001, .channels = (int)amount}, error);
}

static bool load_rate(size_t amount, tr_error *error) {
    return measure((test_tone){.seconds = 0.001, .rate = (int)amount}, error);
}

static bool load_seconds(size_t amount, tr_error *error) {
    return measure((test_tone){.seconds = (double)amount, .rate = 1}, error);
}

static bool load_padded_sound(size_t amount, tr_error *error) {
    return tr_sound_measure(pad_example("a.wav", amount), &(tr_sound_levels){0}, error);
}

// ---- Models ----

static bool load_nodes(size_t amount, tr_error *error) {
    write_pattern("a.gltf", "{'asset': {'version': '2.0'}, 'nodes': [<{},>], 'scenes': [{'nodes': [<@,>]}]}", amount);
    const tr_model_info *model = tr_assets_model(cache(), tr_model_at("a.gltf"), error);
    return model && model->node_count == amount;
}

static bool load_padded_model(size_t amount, tr_error *error) {
    pad_example("a.glb", amount);
    return tr_assets_model(cache(), tr_model_at("a.glb"), error);
}

// All that an importer allocates is counted this way.
static bool unpack_model(size_t amount, tr_error *error) {
    tr_importer importer = {.error = error};
    return tr_import_spend(&importer, amount - 1, 1) && tr_import_spend(&importer, 1, 1);
}

// Every importer's meshes, and those that code makes, come this way.
static bool make_mesh(size_t amount, tr_error *error) {
    tr_mesh_size size = {.vertices = 3, .indices = 3, .parts = 1};
    const char what = *limit_text;
    *(what == 'v' ? &size.vertices : what == 'i' ? &size.indices : what == 'j' ? &size.joints : &size.targets) = amount;
    return tr_mesh_allocate(&(tr_mesh_data){0}, size, error);
}

static bool morph_vertices(size_t amount, tr_error *error) {
    const tr_mesh_size size = {(amount + TR_MESH_MAX_TARGETS - 1) / TR_MESH_MAX_TARGETS, 3, 1,
                               .targets = TR_MESH_MAX_TARGETS};
    return tr_mesh_allocate(&(tr_mesh_data){0}, size, error);
}

static bool fade_clips(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, tr_assets_create(test_source_path("examples/models")));
    const tr_obj o = tr_spawn_with(w, NULL, (tr_model_animator, .model = tr_model_at("figure.glb")));
    for (size_t i = 0; i < amount; i++, tr_tick(w)) assert_true(tr_cross_fade(w, o, i % 2 ? "walk" : "run", 100));
    return held_to(tr_get(w, o, tr_model_animator)->fades.count, amount);
}

// ---- Sheets ----

static bool load_sheet(size_t amount, tr_error *error) {
    assert_true(load_picture(1, 1, error));
    write_pattern("a.json", limit_text, amount);
    return tr_assets_sheet(cache(), tr_sheet_at("a.json"), error);
}

// Tags of all the frames, and one of a single frame for the rest.
static bool load_steps(size_t amount, tr_error *error) {
    enum { FRAMES = 2048 };
    const char *tags = amount % FRAMES ? "{'name': 'rest', 'from': 0, 'to': 0}," : "";
    for (size_t i = 0; i < amount / FRAMES; i++)
        tags = test_format("%s{'name': '%zu', 'from': 0, 'to': %d},", tags, i, FRAMES - 1);
    limit_text = test_format(
        "{'frames': [<{'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}},>], 'meta': {'image': 'a.png', 'frameTags': [%s]}}",
        tags);
    return load_sheet(FRAMES, error);
}

TR_STRUCT(Tally, (uint32_t, events));

static void count_event(tr_world *w, tr_obj o, Tally *self, tr_event *event) {
    self->events += tr_clip_reached(event, "step");
}
TR_COMPONENT(Tally, .on_event = count_event);

static bool pass_cycles(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    const tr_obj o = tr_spawn_with(w, NULL, (tr_sprite) (Tally)
        (tr_animator, .playing = tr_intern("spin"), .speed = 0));
    tr_clip clip = {.name = tr_intern("spin"), .cell = tr_v2(1, 1), .seconds = 1};
    tr_list_push(w, &clip.events, tr_clip_event, tr_value(tr_clip_event, .name = tr_intern("step")));
    tr_list_push(w, &tr_mut(w, o, tr_animator)->clips, tr_clip, clip);
    tr_tick(w);
    tr_mut(w, o, Tally)->events = 0;
    tr_mut(w, o, tr_animator)->speed = ((float)amount + 0.5f) / tr_dt(w);
    tr_tick(w);
    tr_mut(w, o, tr_animator)->speed = 0;
    tr_tick(w);
    return held_to(tr_get(w, o, Tally)->events, amount);
}

// ---- Maps ----

#define MAP(members) \
    "{'orientation': 'orthogonal', 'width': 1, 'height': 1, 'tilewidth': 1, 'tileheight': 1, " members "}"
#define LAYERS(layers) MAP("'tilesets': [], 'layers': [" layers "]")
#define SET(members) \
    "{'image': 'a.png', 'tilewidth': 1, 'tileheight': 1, 'imagewidth': 2048, 'imageheight': 2048, " members "}"

static bool read_map(tr_error *error) {
    return tr_assets_tiled(cache(), (tr_tiled_file){tr_intern("a.tmj")}, error);
}

static bool load_map(size_t amount, tr_error *error) {
    (void)remove(test_scratch_path("a.png"));
    write_pattern("a.tmj", limit_text, amount);
    return read_map(error);
}

// The next float after the limit is 32 further.
static bool load_position(size_t amount, tr_error *error) {
    return load_map((amount + 31) / 32 * 32, error);
}

static bool load_spaced_map(size_t amount, tr_error *error) {
    write_spaced("a.tmj", LAYERS(""), amount);
    return read_map(error);
}

// One compressed layer has all the whole rows, and a second the rest.
static bool load_cells(size_t amount, tr_error *error) {
    enum { SIDE = 8192 };
    const size_t rows = amount / SIDE, size = rows * SIDE * sizeof(uint32_t);
    uLongf packed_size = size / 100;
    unsigned char *packed = malloc(packed_size);
    assert_int_equal(compress2(packed, &packed_size, calloc(size, 1), size, 1), Z_OK);
    char *text = sodium_bin2base64(malloc(2 * packed_size), 2 * packed_size, packed, packed_size,
                                   sodium_base64_VARIANT_ORIGINAL);
    const char *rest = amount % SIDE ? "{'type': 'tilelayer', 'width': 1, 'height': 1, 'data': [0]}" : "";
    limit_text = test_format(
        LAYERS("{'type': 'tilelayer', 'width': %d, 'height': #, 'encoding': 'base64', 'compression': 'zlib', "
               "'data': '%s'}, %s"),
        SIDE, text, rest);
    return load_map(rows, error);
}

// Objects of a tile with many frames, and one of a tile with a single frame for the rest.
static bool animate_objects(size_t amount, tr_error *error) {
    enum { FRAMES = 2048 };
    assert_int_equal(amount / FRAMES, FRAMES);
    const char *map = test_format(
        MAP("'tilesets': [" SET(
            "'firstgid': 1, 'tilecount': 2, 'tiles': ["
            "{'id': 0, 'animation': [<{'tileid': 0, 'duration': 1},>]},"
            "{'id': 1, 'animation': [{'tileid': 0, 'duration': 1}]}]") "], "
                                                                       "'layers': [{'type': 'objectgroup', 'objects': "
                                                                       "[<{'gid': 1, 'x': 0, 'y': 0},>%s]}]"),
        amount % FRAMES ? "{'gid': 2, 'x': 0, 'y': 0}" : "");
    write_pattern("a.tmj", map, FRAMES);
    assert_true(load_picture(2, 1, error));
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, cache());
    return tr_tilemap_load(w, "a.tmj", error).index;
}

// ---- Fonts and shaders ----

static bool load_padded_font(size_t amount, tr_error *error) {
    return tr_font_check(pad_example("a.ttf", amount), error);
}

static bool load_spaced_shader(size_t amount, tr_error *error) {
    return tr_shader_check(write_spaced("a.glsl", "vec4 shade(vec2 uv) { return vec4(1); }", amount), error);
}

const limit asset_limits[] = {
    {"Pixels on an image's side", load_wide_image, .refusal = "16384"},
    {"Pixels in an image", load_large_image, "67108864", .seconds = 10, .mebibytes = 300},
    {"An image's file", load_padded_image, "limit of 512 MiB", 10, 600, "sprites/atlas.png"},
    {"Scans in a progressive JPEG", load_scans, .refusal = "limit of 100 scans"},
    {"A sound's channels", load_channels, .refusal = "channels"},
    {"A sound's frames a second", load_rate, .refusal = "384000"},
    {"A sound's length", load_seconds, .refusal = "limit of 7200"},
    {"A sound's file", load_padded_sound, "limit of 512 MiB", 10, 600, "volley/hit.wav"},
    {"A model's file, and all that it unpacks to", load_padded_model, "limit of 1024 MiB", 20, 1100,
     "models/figure.glb"},
    {"A model's file, and all that it unpacks to", unpack_model, .refusal = "limit of 1024 MiB"},
    {"A model's nodes", load_nodes, "65536", .seconds = 5, .mebibytes = 100},
    {"A mesh's vertices", make_mesh, "16777216", 20, 1200, "vertices"},
    {"A mesh's indices", make_mesh, "67108864", 5, 300, "indices"},
    {"A mesh's joints", make_mesh, "4096", .text = "joints"},
    {"A mesh's morph targets", make_mesh, "256", .text = "targets"},
    {"A mesh's morph targets|and ", morph_vertices, "33554432", .seconds = 5, .mebibytes = 1300},
    {"Clips fading out in a layer", fade_clips, .refusal = "", .seconds = 3, .mebibytes = 100},
    {"Cycles whose events one tick sends", pass_cycles, .refusal = ""},
    {"A sheet's frames", load_sheet, "the limit is 65536", 3, 100,
     "{'frames': [<{'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}},>], 'meta': {'image': 'a.png'}}"},
    {"A frame's duration", load_sheet, "3600000",
     .text = "{'frames': [{'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}, 'duration': #}], 'meta': {'image': 'a.png'}}"},
    {"Steps and events in all of a sheet's tags", load_steps, "limit of 4194304", .seconds = 10, .mebibytes = 300},
    {"A map's file", load_spaced_map, "limit of 256 MiB", .seconds = 20, .mebibytes = 600},
    {"Cells on a layer's side", load_map, "from 0 to 65536",
     .text = LAYERS("{'type': 'tilelayer', 'width': #, 'height': 1, 'data': [<0,>]}")},
    {"Cells in all layers", load_cells, "67108864", .seconds = 20, .mebibytes = 900},
    {"Tiles in all sets", load_map, "limit of 1048576", 5, 300,
     MAP("'layers': [], 'tilesets': [" SET("'firstgid': 1, 'tilecount': #") "]")},
    {"Tile sets", load_map, "4096 tile sets", 3, 100,
     MAP("'layers': [], 'tilesets': [<" SET("'firstgid': 1@, 'tilecount': 1") ",>]")},
    {"Layers", load_map, "4096 layers", .text = LAYERS("<{'type': 'group'},>")},
    {"Depth of groups, and of class and list properties", load_map, "limit of 64",
     .text = LAYERS("<{'type': 'group', 'layers': [><]}>")},
    {"Depth of groups, and of class and list properties", load_map, "limit of 64",
     .text = LAYERS("{'type': 'group', 'properties': [{'name': 'a', 'type': 'class', 'value': <{'a': >1<}>}]}")},
    {"Animation frames of all tile objects", animate_objects, "limit of 4194304", .seconds = 10, .mebibytes = 400},
    {"Properties on one thing", load_map, "1024 properties",
     .text = LAYERS("{'type': 'group', 'properties': [<{'name': 'a@', 'value': 1},>]}")},
    {"A position or a length in a map", load_position, "268435456",
     .text = LAYERS("{'type': 'objectgroup', 'objects': [{'id': 1, 'x': #, 'y': 0}]}")},
    {"A font's file", load_padded_font, "limit of 256 MiB", 10, 300, "platformer/assets/font.ttf"},
    {"A shader's file", load_spaced_shader, "limit of 4 MiB", .seconds = 10, .mebibytes = 200},
    {0},
};
