// Real files, damaged at random: each gets a verdict, in bounded time and memory, whichever library decodes it.
//
// A plain run takes a few small files of each kind. With TROUPE_TEST_SCALE above 1 it takes them all, many times each.
#define _XOPEN_SOURCE 700
#include "assets/confine.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/sanitize.h"
#include "base/text.h"
#include "draw/list.h"
#include "faults/bounds.h"
#include "faults/damage.h"
#include "paths/problems.h"
#include "support/sounds.h"

#include <troupe/troupe.h>
#include <troupe/unstable/assets.h>
#include <troupe/unstable/model.h>
#include <troupe/unstable/tiled.h>

#include <dlfcn.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <unistd.h>

enum { SECONDS = 5, MEBIBYTES = 700, FEW_FILES = 4, SMALL_FILE = 30000, LARGE_FILE = 100000 };

// ---- A mirror of the data, made of links ----

static TR_ARRAY(const char *) names; // in the scratch folder
static size_t root_length;

static int link_to(const char *path, const struct stat *status, int kind, struct FTW *position) {
    if (kind != FTW_F || strstr(path, ".ref.png") || strstr(path, "expected.json")) return 0;
    tr_array_push(&names, test_format("%s", path + root_length));
    return symlink(path, test_scratch_path(path + root_length));
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void mirror(void) {
    if (root_length) return;
    const char *root = test_data_path("");
    root_length = strlen(root);
    assert_int_equal(nftw(test_format("%s.", root), link_to, 16, 0), 0);
    qsort((void *)names.at, names.count, sizeof *names.at, by_text);
}

// ---- Trying ----

typedef bool reader(const char *path, tr_error *error);

static struct {
    int loaded, refused;
} tally;

static void put(const char *path, const void *bytes, size_t size) {
    unlink(path); // and never through the link
    FILE *file = fopen(path, "wbx");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void try_file(const char *name, int times, reader *read) {
    const char *path = test_scratch_path(name);
    size_t size;
    void *original = tr_file_read(path, SIZE_MAX / 2, &size, NULL);
    assert_non_null(original);
    file_bytes bytes = {0};
    if (size > LARGE_FILE) times = times / 8 + 1;
    for (int round = 0; round < times; round++) {
        test_random random = {tr_name_hash(name).hash + (uint64_t)round};
        bytes.count = 0;
        memcpy(tr_array_add(&bytes, size), original, size);
        damage(&bytes, &random);
        put(path, bytes.at, bytes.count);
        tr_error error = {0};
        char what[512];
        tr_text_print_into(what, sizeof what, "%s, in round %d", name, round);
        bounds_begin(what, SECONDS, MEBIBYTES);
        const bool ok = read(path, &error);
        bounds_end();
        if (!ok && !(*error.message && *error.file))
            fail_msg("%s is refused with \"%s\" in \"%s\"", what, error.message, error.file);
        if (strstr(error.message, "broken: assimp")) print_message("%s: %s\n", what, error.message);
        ++*(ok ? &tally.loaded : &tally.refused);
    }
    put(path, original, size);
    tr_array_free(&bytes);
    tr_free(original);
}

static bool is_small(const char *name) {
    struct stat status;
    return stat(test_scratch_path(name), &status) == 0 && status.st_size <= SMALL_FILE;
}

static void drop_line(void *context, tr_log_level level, const char *message) {}

// Tries the files under `folder` whose extension is among those listed. `times` is for each of them at a scale of 1.
static void try_files(const char *folder, const char *extensions, int times, reader *read) {
    mirror();
    tr_set_log_sink(drop_line, NULL);
    const bool takes_all = test_iterations(1) > 1;
    int files = 0;
    tally.loaded = tally.refused = 0;
    for (size_t i = 0; i < names.count && (takes_all || files < FEW_FILES); i++) {
        const char *name = names.at[i], *extension = tr_path_extension(name), *listed = strstr(extensions, extension);
        if (!strstr(name, folder) || !*extension || !listed || listed[strlen(extension)] > ' ') continue;
        if (!takes_all && !is_small(name)) continue;
        try_file(name, takes_all ? test_iterations(times) : 3, read);
        files++;
    }
    if (takes_all) print_message("%d files: %d loaded, %d refused\n", files, tally.loaded, tally.refused);
    assert_true(tally.refused > 0 && (tally.loaded > 0 || !takes_all));
}

static void add_own(const char *name) {
    mirror();
    tr_array_push(&names, name);
}

// ---- The readers ----

static bool check_asset(const tr_type *type, const char *path, tr_error *error) {
    tr_assets *assets = tr_assets_create(NULL);
    const bool ok = tr_assets_check(assets, type, tr_assets_path(assets, path), error);
    tr_assets_destroy(assets);
    return ok;
}

static bool read_image(const char *path, tr_error *error) {
    tr_image image;
    if (!tr_image_load(path, &image, error)) return false;
    assert_true(image.width > 0 && image.height > 0 && image.pixels);
    tr_image_free(&image);
    return true;
}

static bool read_sound(const char *path, tr_error *error) {
    tr_sound_levels levels;
    if (!tr_sound_measure(path, &levels, error)) return false;
    assert_true(levels.info.frames > 0 && isfinite(levels.peak) && isfinite(levels.rms));
    return check_asset(TR_TYPE(tr_sound), path, error);
}

static void keep_first(void *first, const tr_error *error) {
    if (!*((tr_error *)first)->message) *(tr_error *)first = *error;
}

// A tile set or a template has no asset of its own.
static bool read_tiled(const char *path, tr_error *error) {
    tr_json_document *document = tr_tiled_parse(path, error);
    const bool ok = document && tr_tiled_check(tr_json_root(document), keep_first, error);
    const bool is_map = ok && tr_json_exists(tr_json_get(tr_json_root(document), "layers"));
    tr_json_free(document);
    if (!is_map) return ok;
    tr_assets *assets = tr_assets_create(NULL);
    const bool loaded = tr_assets_tiled(assets, (tr_tiled_file){tr_assets_path(assets, path)}, error);
    tr_assets_destroy(assets);
    return loaded;
}

static bool read_sheet(const char *path, tr_error *error) {
    return check_asset(TR_TYPE(tr_sheet), path, error);
}

static bool read_json(const char *path, tr_error *error) {
    tr_json_document *document = tr_json_load(path, NULL, error);
    tr_json_free(document);
    return document != NULL;
}

// As a model, and then as the scene that it makes.
static bool read_model(const char *path, tr_error *error) {
    tr_assets *assets = tr_assets_create(test_format("%.*s", (int)(tr_path_basename(path) - path), path));
    const tr_model_info *model = tr_assets_model(assets, (tr_model){tr_assets_path(assets, path)}, error);
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    const bool ok = model && tr_scene_load(w, path, error);
    if (ok) assert_true(tr_object_count(w) > model->node_count);
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    return ok;
}

// Reads the first file beside `path`, or at it, that matches a pattern.
static bool read_owner(const char *path, int length, const char *pattern, reader *read, tr_error *error) {
    glob_t found;
    assert_int_equal(glob(test_format("%.*s%s", length, path, pattern), 0, NULL, &found), 0);
    const bool ok = read(found.gl_pathv[0], error);
    globfree(&found);
    return ok;
}

static bool read_buffer(const char *path, tr_error *error) {
    return read_owner(path, (int)(tr_path_basename(path) - path), "*.gltf", read_model, error);
}

static bool read_problems(const char *path, tr_error *error) {
    bench_problems problems = {0};
    const bool ok = bench_problems_load(path, &problems, error);
    bench_problems_free(&problems);
    return ok;
}

static bool read_grid(const char *path, tr_error *error) {
    return read_owner(path, (int)(tr_path_extension(path) - path), "*.scen", read_problems, error);
}

// FreeType and HarfBuzz meet most of a font only as it is drawn.
static bool read_font(const char *path, tr_error *error) {
    if (!tr_font_check(path, error)) return false;
    tr_assets *assets = tr_assets_create(NULL);
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_draw_list list = {0};
    tr_frame frame = {.alpha = 1};
    tr_draw_begin(&list, w, &frame,
                  &(tr_view){.width = 900, .height = 90, .right = {1, 0}, .scale = 1, .screen_scale = 1});
    const tr_text_style style = {.font = {tr_assets_path(assets, path)}, .size = 24, .outline = 1, .screen = true};
    tr_draw_text(&frame, tr_v2(0, 0), "Five boxing wizards jump quickly, 1290 TIMES!", &style);
    tr_draw_end(&list, w, &frame);
    tr_draw_list_free(&list);
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    return true;
}

// ---- The kinds ----

static void a_damaged_image_gets_a_verdict(void **state) {
    size_t size;
    const void *photo = test_read_bytes(test_source_path("examples/loading/art/day.jpg"), &size);
    test_write_bytes("own/day.jpg", photo, size);
    add_own("own/day.jpg");
    try_files("", ".png", 2, read_image);
    try_files("", ".jpeg .jpg", 8, read_image);
}

static void a_damaged_sound_gets_a_verdict(void **state) {
    test_write_tone("own/tone.flac", (test_tone){{440}, .seconds = 0.2, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16});
    add_own("own/tone.flac");
    try_files("", ".wav", 20, read_sound);
    try_files("", ".ogg .mp3 .flac", 40, read_sound);
}

static void a_damaged_map_tile_set_or_template_gets_a_verdict(void **state) {
    try_files("tiled/", ".tmx .tsx .tx", 10, read_tiled);
    try_files("tiled/", ".tmj .tsj .json", 10, read_tiled);
}

static void a_damaged_sheet_or_document_gets_a_verdict(void **state) {
    try_files("aseprite/", ".json", 20, read_sheet);
    try_files("json/", ".json", 2, read_json);
}

static void a_damaged_grid_or_list_of_problems_gets_a_verdict(void **state) {
    try_files("pathfinding/", ".scen", 10, read_problems);
    try_files("pathfinding/", ".map", 10, read_grid);
}

static void a_damaged_gltf_model_gets_a_verdict(void **state) {
    try_files("gltf/", ".gltf .glb", 20, read_model);
    try_files("gltf/", ".bin", 10, read_buffer);
}

// The data has no other format, so assimp writes them from a model with a skin and a clip.
static void export_model(const char *format, const char *name) {
    void *library = dlopen("libassimp.so.6", RTLD_NOW | RTLD_NOLOAD);
    void *(*import)(const char *path, unsigned steps);
    int (*export)(const void *scene, const char *format, const char *path, unsigned steps);
    void (*release)(const void *scene);
    assert_non_null(library);
    *(void **)&import = dlsym(library, "aiImportFile");
    *(void **)&export = dlsym(library, "aiExportScene");
    *(void **)&release = dlsym(library, "aiReleaseImport");
    const void *scene = import(test_data_path("gltf/RiggedSimple/glTF-Binary/RiggedSimple.glb"), 0);
    assert_true(scene && export(scene, format, test_scratch_path(name), 0) == 0);
    release(scene);
    tr_error error;
    if (!read_model(test_scratch_path(name), &error)) fail_msg("%s: %s", name, error.message);
    add_own(name);
}

static void a_damaged_model_of_another_format_gets_a_verdict(void **state) {
    static const char *const formats[][2] = {
        {"plyb", "own/binary.ply"}, {"stlb", "own/binary.stl"}, {"obj", "own/a.obj"},     {"ply", "own/text.ply"},
        {"stl", "own/text.stl"},    {"fbx", "own/binary.fbx"},  {"fbxa", "own/text.fbx"}, {"collada", "own/a.dae"}};
    assert_true(read_model(test_data_path("gltf/Box/glTF-Binary/Box.glb"), NULL)); // which opens the library
    for (size_t i = 0; i < (test_iterations(1) > 1 ? TR_COUNT(formats) : 2); i++)
        export_model(formats[i][0], formats[i][1]);
    try_files("own/", ".obj .ply .stl .fbx .dae", 20, read_model);
}

static void a_damaged_font_gets_a_verdict(void **state) {
    size_t size;
    const void *font = test_read_bytes(test_source_path("examples/platformer/assets/font.ttf"), &size);
    test_write_bytes("own/font.ttf", font, size);
    add_own("own/font.ttf");

    if (*TEST_DEFAULT_FONT && symlink(TEST_DEFAULT_FONT, test_scratch_path("own/default.ttf")) == 0)
        add_own("own/default.ttf");
    try_files("own/", ".ttf", 200, read_font);
}

// ---- The guard around assimp ----

static void crash(void *context, FILE *result) {
    (void)raise(SIGSEGV);
}

static void spin(void *context, FILE *result) {
    for (volatile bool forever = true; forever;) continue;
}

static void eat(void *context, FILE *result) {
    static void *volatile block;
    block = malloc((size_t)1 << 30);
    if (block) (void)fputc('!', result);
}

static bool hear(void *context, FILE *result) {
    return fgetc(result) == '!';
}

static void a_confined_library_can_crash_spin_or_eat_memory(void **state) {
    assert_int_equal(tr_confine(&(tr_confinement){crash, hear, NULL, 1, 1 << 20}), TR_CONFINED_CRASHED);
    if (!TR_ASAN) assert_int_equal(tr_confine(&(tr_confinement){eat, hear, NULL, 9, 1 << 20}), TR_CONFINED_CRASHED);
    if (test_iterations(1) == 1) return;
    assert_int_equal(tr_confine(&(tr_confinement){eat, hear, NULL, 9, (size_t)1 << 31}), TR_CONFINED_RECEIVED);
    assert_int_equal(tr_confine(&(tr_confinement){spin, hear, NULL, 1, 1 << 20}), TR_CONFINED_TOO_SLOW);
}

TEST_MAIN(TEST(a_damaged_image_gets_a_verdict), TEST(a_damaged_sound_gets_a_verdict),
          TEST(a_damaged_map_tile_set_or_template_gets_a_verdict), TEST(a_damaged_sheet_or_document_gets_a_verdict),
          TEST(a_damaged_grid_or_list_of_problems_gets_a_verdict), TEST(a_damaged_gltf_model_gets_a_verdict),
          TEST(a_damaged_model_of_another_format_gets_a_verdict), TEST(a_damaged_font_gets_a_verdict),
          TEST(a_confined_library_can_crash_spin_or_eat_memory))
