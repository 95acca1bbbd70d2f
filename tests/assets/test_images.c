// PNG and JPEG files, paths and the cache.
#include "support/log.h"
#include "support/test.h"

#include <troupe/assets.h>
#include <troupe/world.h>

#include <jpeglib.h>
#include <png.h>
#include <pthread.h>

// Writes a PNG with libpng itself. Every row is `row`; a palette is black, red and blue, with red half transparent.
static const char *write_png(uint32_t width, uint32_t height, int type, int depth, int interlace, const uint8_t *row) {
    const char *path = test_scratch_path("made.png");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, height, depth, type, interlace, 0, 0);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {255, 0, 0}, {0, 0, 255}}, 3);
        png_set_tRNS(png, info, (uint8_t[]){255, 128}, 2, NULL);
    }
    png_write_info(png, info);
    for (uint32_t i = height * (uint32_t)png_set_interlace_handling(png); i > 0; i--) png_write_row(png, row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return path;
}

static const char *save_two_pixels(const char *name) {
    uint8_t pixels[] = {255, 0, 255, 255, 1, 2, 3, 4};
    assert_true(tr_image_save(&(tr_image){.width = 2, .height = 1, .pixels = pixels}, test_scratch_path(name), NULL));
    return test_scratch_path(name);
}

static void every_colour_type_becomes_rgba(void **state) {
    static const struct {
        int type, depth;
        uint8_t row[16], expected[8];
    } cases[] = {
        {PNG_COLOR_TYPE_GRAY, 1, {0x80}, {255, 255, 255, 255, 0, 0, 0, 255}},
        {PNG_COLOR_TYPE_GRAY, 4, {0x3c}, {0x33, 0x33, 0x33, 255, 0xcc, 0xcc, 0xcc, 255}},
        {PNG_COLOR_TYPE_GRAY, 16, {9, 9, 200, 200}, {9, 9, 9, 255, 200, 200, 200, 255}},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, {10, 20, 30, 40}, {10, 10, 10, 20, 30, 30, 30, 40}},
        {PNG_COLOR_TYPE_PALETTE, 2, {0x60}, {255, 0, 0, 128, 0, 0, 255, 255}},
        {PNG_COLOR_TYPE_PALETTE, 8, {2, 1}, {0, 0, 255, 255, 255, 0, 0, 128}},
        {PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}, {1, 2, 3, 255, 4, 5, 6, 255}},
        {PNG_COLOR_TYPE_RGBA, 8, {1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4, 5, 6, 7, 8}},
        {PNG_COLOR_TYPE_RGBA, 16, {1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8}, {1, 2, 3, 4, 5, 6, 7, 8}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (int interlace = PNG_INTERLACE_NONE; interlace <= PNG_INTERLACE_ADAM7; interlace++) {
            tr_image image;
            assert_true(
                tr_image_load(write_png(2, 5, cases[i].type, cases[i].depth, interlace, cases[i].row), &image, NULL));
            assert_int_equal(image.width, 2);
            assert_int_equal(image.height, 5);
            for (int y = 0; y < 5; y++) assert_memory_equal(image.pixels + y * 8, cases[i].expected, 8);
            tr_image_free(&image);
        }
    }
}

static void a_saved_image_loads_the_same(void **state) {
    test_random random = {1};
    uint8_t pixels[37 * 11 * 4];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)test_random_bits(&random);
    const char *path = test_scratch_path("图.png");
    tr_image image = {.width = 37, .height = 11, .pixels = pixels};
    assert_true(tr_image_save(&image, path, NULL));
    tr_error error;
    assert_false(tr_image_save(&image, test_format("%s/under a file.png", path), &error));
    assert_false(tr_image_save(&(tr_image){0}, path, &error));
    assert_true(tr_image_load(path, &image, NULL));
    assert_memory_equal(image.pixels, pixels, sizeof pixels);
    tr_image_free(&image);
}

static void what_is_no_usable_png_is_refused_by_name(void **state) {
    static const uint8_t row[TR_IMAGE_MAX_SIDE / 8 + 1];
    tr_image image;
    tr_error error;
    assert_false(tr_image_load(write_png(TR_IMAGE_MAX_SIDE + 1, 1, PNG_COLOR_TYPE_GRAY, 1, 0, row), &image, &error));
    assert_contains(error.message, "16385 x 1 pixels; the limit is 16384");
    assert_false(tr_image_load(write_png(TR_IMAGE_MAX_SIDE, 4097, PNG_COLOR_TYPE_GRAY, 1, 0, row), &image, &error));
    assert_contains(error.message, "67108864 in all");
    assert_false(tr_image_load(test_write_text("photo.png", "\xff\xd8\xff\xe0"), &image, &error));
    assert_contains(error.message, "JPEG");
    assert_false(tr_image_load(test_write_text("empty.png", ""), &image, &error));
    assert_contains(error.message, "not a PNG");
    assert_contains(error.file, "empty.png");
}

static void a_png_that_is_cut_short_or_damaged_is_an_error(void **state) {
    enum { SIGNATURE = 8, END_CHUNK = 12 };
    size_t size;
    const uint8_t *whole = test_read_bytes(save_two_pixels("whole.png"), &size);
    uint8_t damaged[256];
    tr_image image;
    tr_error error;
    for (size_t at = SIGNATURE; at < size - END_CHUNK; at++) {
        assert_false(tr_image_load(test_write_bytes("cut.png", whole, at), &image, &error));
        assert_contains(error.message, "ends early");
        memcpy(damaged, whole, size);
        damaged[at] ^= 0x55;
        assert_false(tr_image_load(test_write_bytes("damaged.png", damaged, size), &image, &error));
        assert_contains(error.message, "a broken PNG image");
    }
}

// ---- JPEG ----

typedef struct photo {
    J_COLOR_SPACE space; // in the file
    bool progressive, restarts, big_endian;
    uint8_t orientation;
    int scans; // if it is to have one for each of so many coefficients
} photo;

enum { PHOTO_WIDTH = 64, PHOTO_HEIGHT = 32 };
static const uint8_t quarters[4][3] = {{200, 40, 40}, {40, 200, 40}, {40, 40, 200}, {120, 120, 120}};

// As a camera does, with another tag before the one that matters.
static void write_exif(struct jpeg_compress_struct *jpeg, photo p) {
    char little[] = "Exif\0\0II*\0\x08\0\0\0\x02\0\x0f\x01\x02\0\x02\0\0\0x\0\0\0\x12\x01\x03\0\x01\0\0\0?\0\0\0\0\0\0";
    char big[] = "Exif\0\0MM\0*\0\0\0\x08\0\x02\x01\x0f\0\x02\0\0\0\x02x\0\0\0\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0";
    char *exif = p.big_endian ? big : little;
    *(char *)memchr(exif, '?', sizeof big) = (char)p.orientation;
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, (const uint8_t *)"http://ns.adobe.com/xap/1.0/", 29);
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, (const uint8_t *)exif, sizeof big);
}

static void write_quarters(struct jpeg_compress_struct *jpeg) {
    for (size_t y = 0; y < PHOTO_HEIGHT; y++) {
        uint8_t row[PHOTO_WIDTH * 4];
        memset(row, 255, sizeof row); // no black ink, as Photoshop stores it
        for (size_t x = 0; x < PHOTO_WIDTH; x++)
            memcpy(row + x * (size_t)jpeg->input_components, quarters[y * 2 / PHOTO_HEIGHT * 2 + x * 2 / PHOTO_WIDTH],
                   3);
        jpeg_write_scanlines(jpeg, (JSAMPROW[]){row}, 1);
    }
}

static const char *write_jpeg(photo p) {
    const char *path = test_scratch_path("photo.jpg");
    FILE *file = fopen(path, "wb");
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    const bool inks = p.space == JCS_CMYK || p.space == JCS_YCCK;
    jpeg.image_width = PHOTO_WIDTH;
    jpeg.image_height = PHOTO_HEIGHT;
    jpeg.input_components = inks ? 4 : 3;
    jpeg.in_color_space = inks ? JCS_CMYK : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    if (p.space) jpeg_set_colorspace(&jpeg, p.space);
    jpeg_set_quality(&jpeg, 95, TRUE);
    jpeg.restart_interval = p.restarts;
    if (p.progressive) jpeg_simple_progression(&jpeg);
    jpeg_scan_info scans[192];
    for (int i = 0; i < p.scans; i++) scans[i] = (jpeg_scan_info){1, {i % 3}, .Ss = i / 3, .Se = i / 3};
    if (p.scans) jpeg.scan_info = scans, jpeg.num_scans = p.scans;
    jpeg_start_compress(&jpeg, TRUE);
    if (p.orientation) write_exif(&jpeg, p);
    write_quarters(&jpeg);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
    return path;
}

// `order` says which quarter is seen at the top left, the top right, the bottom left and the bottom right.
static void assert_photo(const char *path, const char *order, bool upright, bool grey) {
    tr_image image;
    tr_error error;
    if (!tr_image_load(path, &image, &error)) fail_msg("%s", error.message);
    assert_int_equal(image.width, upright ? PHOTO_HEIGHT : PHOTO_WIDTH);
    assert_int_equal(image.height, upright ? PHOTO_WIDTH : PHOTO_HEIGHT);
    for (int i = 0; i < 4; i++) {
        const int x = image.width * (1 + i % 2 * 2) / 4, y = image.height * (1 + i / 2 * 2) / 4;
        const uint8_t *seen = &image.pixels[(ptrdiff_t)(y * image.width + x) * 4], *colour = quarters[order[i] - 'A'];
        const int luma = (299 * colour[0] + 587 * colour[1] + 114 * colour[2]) / 1000;
        for (int c = 0; c < 3; c++) assert_true(abs(seen[c] - (grey ? luma : colour[c])) <= 3);
        assert_int_equal(seen[3], 255);
    }
    tr_image_free(&image);
}

static void every_kind_of_jpeg_becomes_rgba(void **state) {
    const J_COLOR_SPACE spaces[] = {JCS_YCbCr, JCS_RGB, JCS_GRAYSCALE, JCS_CMYK, JCS_YCCK};
    for (int i = 0; i < 5 * 4; i++) {
        const photo p = {.space = spaces[i / 4], .progressive = i & 1, .restarts = i & 2};
        assert_photo(write_jpeg(p), "ABCD", false, p.space == JCS_GRAYSCALE);
    }
}

static void a_photo_is_turned_as_its_camera_was_held(void **state) {
    static const char *const orders[] = {"ABCD", "BADC", "DCBA", "CDAB", "ACBD", "CADB", "DBCA", "BDAC", "ABCD"};
    for (int i = 0; i < 9 * 2; i++) {
        const photo p = {.orientation = (uint8_t)(1 + i / 2), .big_endian = i & 1};
        assert_photo(write_jpeg(p), orders[i / 2], p.orientation >= 5 && p.orientation <= 8, false);
    }
}

static void a_jpeg_that_is_cut_short_is_an_error_unless_it_has_every_pixel(void **state) {
    enum { END_MARKER = 2 };
    for (int progressive = 0; progressive < 2; progressive++) {
        size_t size;
        const void *whole = test_read_bytes(write_jpeg((photo){.progressive = progressive}), &size);
        tr_image image;
        tr_error error;
        for (size_t at = 3; at < size - END_MARKER - 1; at++) {
            assert_false(tr_image_load(test_write_bytes("cut.jpg", whole, at), &image, &error));
            assert_contains(error.message, "a broken JPEG image: the data ends early");
        }
        if (!progressive) assert_photo(test_write_bytes("cut.jpg", whole, size - END_MARKER), "ABCD", false, false);
    }
}

// The format has no checksum, so some damage only changes the picture.
static void a_damaged_jpeg_gives_an_error_or_an_image(void **state) {
    test_random random = {6};
    size_t size;
    const void *whole = test_read_bytes(write_jpeg((photo){.progressive = true, .orientation = 6}), &size);
    int refused = 0;
    for (int i = 0; i < test_iterations(300); i++) {
        uint8_t *damaged = memcpy(malloc(size), whole, size);
        damaged[test_random_below(&random, (uint32_t)size)] ^= (uint8_t)(1 << test_random_below(&random, 8));
        tr_image image = {0};
        tr_error error;
        const bool ok = tr_image_load(test_write_bytes("damaged.jpg", damaged, size), &image, &error);
        assert_true(ok ? image.width > 0 && image.pixels[3] == 255 : !image.pixels && strstr(error.file, "damaged"));
        refused += !ok;
        tr_image_free(&image);
        free(damaged);
    }
    assert_true(refused > 0);
}

static void a_small_jpeg_cannot_ask_for_much_memory_or_time(void **state) {
    tr_image image;
    tr_error error;
    assert_photo(write_jpeg((photo){.scans = 99}), "ABCD", false, false);
    assert_false(tr_image_load(write_jpeg((photo){.scans = 102}), &image, &error));
    assert_contains(error.message, "the limit of 100 scans");

    size_t size;
    uint8_t *bytes = (uint8_t *)test_read_bytes(write_jpeg((photo){0}), &size), *frame = bytes;
    while (frame[0] != 0xff || frame[1] != 0xc0) frame++;
    memset(frame + 5, 0xfe, 4);
    assert_false(tr_image_load(test_write_bytes("huge.jpg", bytes, size), &image, &error));
    assert_contains(error.message, "65278 x 65278 pixels; the limit");
    memset(frame + 5, 0x10, 4);
    assert_false(tr_image_load(test_write_bytes("hollow.jpg", bytes, size), &image, &error));
    assert_contains(error.message, "ends early");
}

// ---- The cache ----

static void paths_are_the_same_however_they_are_spelled(void **state) {
    tr_assets *assets = tr_assets_create(test_scratch_path("game"));
    const char *spellings[] = {"art/a.png", "./art//a.png", "art\\a.png", "levels/../art/a.png"};
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(tr_name_text(tr_texture_at(spellings[i]).path), "art/a.png");
        assert_string_equal(tr_name_text(tr_assets_path(assets, spellings[i])), "art/a.png");
    }
    assert_string_equal(tr_name_text(tr_assets_path(assets, test_scratch_path("game/art/a.png"))), "art/a.png");
    assert_string_equal(tr_name_text(tr_assets_path(assets, test_scratch_path("other/a.png"))), "../other/a.png");
    assert_int_equal(tr_texture_at("").path.hash, 0);
    assert_null(tr_assets_image(assets, tr_texture_at(NULL)));
    tr_assets_destroy(assets);
}

static void an_image_is_loaded_once_and_shared_by_worlds(void **state) {
    const char *path = save_two_pixels("outside.png");
    tr_assets *assets = tr_assets_create(test_scratch_path("game"));
    tr_world *a = tr_world_create(NULL), *b = tr_world_create(NULL);
    assert_null(tr_world_assets(a));
    tr_world_set_assets(a, assets);
    tr_world_set_assets(b, assets);
    const tr_image *image = tr_assets_image(tr_world_assets(a), tr_texture_at("../outside.png"));
    assert_false(image->placeholder);
    remove(path);
    assert_ptr_equal(tr_assets_image(tr_world_assets(b), tr_texture_at("..\\outside.png")), image);
    assert_aborts("has a cache already", tr_world_set_assets(a, assets));
    tr_world_destroy(a);
    tr_world_destroy(b);
    tr_assets_destroy(assets);
}

static void a_colour_key_makes_another_image(void **state) {
    save_two_pixels("keyed.png");
    tr_assets *assets = tr_assets_create(test_scratch_path("."));
    const tr_image *plain = tr_assets_image(assets, tr_texture_at("keyed.png"));
    const tr_image *keyed = tr_assets_image(assets, tr_texture_at("keyed.png?transparent=ff00ff"));
    assert_memory_equal(plain->pixels, ((uint8_t[]){255, 0, 255, 255, 1, 2, 3, 4}), 8);
    assert_memory_equal(keyed->pixels, ((uint8_t[]){0, 0, 0, 0, 1, 2, 3, 4}), 8);
    assert_int_not_equal(plain->serial, keyed->serial);
    tr_assets_destroy(assets);
}

typedef struct request {
    tr_assets *assets;
    const tr_image *found, *missing, *broken;
} request;

static void *ask(void *data) {
    request *r = data;
    for (int i = 0; i < 50; i++) {
        r->found = tr_assets_image(r->assets, tr_texture_at("found.png"));
        r->missing = tr_assets_image(r->assets, tr_texture_at("missing%s.png"));
        r->broken = tr_assets_image(r->assets, tr_texture_at("broken.png"));
    }
    return NULL;
}

static void a_bad_image_logs_once_and_gives_a_chequer_on_any_thread(void **state) {
    save_two_pixels("found.png");
    test_write_text("broken.png", "not one");
    tr_assets *assets = tr_assets_create(test_scratch_path("."));
    request requests[4];
    pthread_t threads[4];
    test_log_capture();
    for (int i = 0; i < 4; i++) {
        requests[i].assets = assets;
        pthread_create(&threads[i], NULL, ask, &requests[i]);
    }
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    test_log_release();
    assert_int_equal(test_log_count("missing%s.png"), 1);
    assert_int_equal(test_log_count("broken.png: not a PNG or JPEG image (drawing a placeholder)"), 1);
    for (int i = 0; i < 4; i++) {
        assert_ptr_equal(requests[i].found, requests[0].found);
        assert_true(!requests[i].found->placeholder && requests[i].missing->placeholder &&
                    requests[i].broken->placeholder);
    }
    const tr_image *chequer = requests[0].missing;
    for (int y = 0; y < chequer->height; y++)
        for (int x = 0; x < chequer->width; x++)
            assert_int_equal(chequer->pixels[(y * chequer->width + x) * 4] == 255, (x / 4 + y / 4) % 2 == 0);
    tr_assets_destroy(assets);
}

TEST_MAIN(TEST(every_colour_type_becomes_rgba), TEST(a_saved_image_loads_the_same),
          TEST(what_is_no_usable_png_is_refused_by_name), TEST(a_png_that_is_cut_short_or_damaged_is_an_error),
          TEST(every_kind_of_jpeg_becomes_rgba), TEST(a_photo_is_turned_as_its_camera_was_held),
          TEST(a_jpeg_that_is_cut_short_is_an_error_unless_it_has_every_pixel),
          TEST(a_damaged_jpeg_gives_an_error_or_an_image), TEST(a_small_jpeg_cannot_ask_for_much_memory_or_time),
          TEST(paths_are_the_same_however_they_are_spelled), TEST(an_image_is_loaded_once_and_shared_by_worlds),
          TEST(a_colour_key_makes_another_image), TEST(a_bad_image_logs_once_and_gives_a_chequer_on_any_thread))
