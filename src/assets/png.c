// Reading and writing PNG files, through libpng.
#include "assets/image_file.h"

#include "base/array.h"
#include "base/file.h"

#include <png.h>

// libpng reports failure by longjmp, so all that must outlive one is kept here, in the frame above the setjmp.
typedef struct transfer {
    const char *path;
    tr_error *error;
    png_structp png;
    png_infop info;
    const uint8_t *input;
    size_t input_left;
    TR_ARRAY(uint8_t) output;
    tr_image image;
} transfer;

static void on_error(png_structp png, const char *message) {
    transfer *t = png_get_error_ptr(png);
    tr_error_set(t->error, t->path, 0, 0, "%s: %s", t->input ? "a broken PNG image" : "cannot encode a PNG image",
                 message);
    png_longjmp(png, 1);
}

// Warnings are about colour profiles and text, which are not used.
static void on_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static void *allocate(png_structp png, png_alloc_size_t size) {
    (void)png;
    return tr_try_alloc(size);
}

static void release(png_structp png, void *block) {
    (void)png;
    tr_free(block);
}

static bool out_of_memory(transfer *t) {
    return tr_error_set(t->error, t->path, 0, 0, "out of memory for the image");
}

// ---- Reading ----

static void read_bytes(png_structp png, uint8_t *bytes, size_t count) {
    transfer *t = png_get_io_ptr(png);
    if (count > t->input_left) png_error(png, "the file ends early");
    memcpy(bytes, t->input, count);
    t->input += count;
    t->input_left -= count;
}

static bool read_pixels(transfer *t) {
    png_set_read_fn(t->png, t, read_bytes);
    png_set_user_limits(t->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(t->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(t->png, t->info);
    uint32_t width = png_get_image_width(t->png, t->info), height = png_get_image_height(t->png, t->info);
    if (!tr_image_fits(t->path, width, height, t->error)) return false;

    png_set_expand(t->png);
    png_set_scale_16(t->png);
    png_set_gray_to_rgb(t->png);
    png_set_add_alpha(t->png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(t->png);
    png_read_update_info(t->png, t->info);

    size_t stride = (size_t)width * 4;
    t->image = (tr_image){.width = (int)width, .height = (int)height, .pixels = tr_try_alloc_zero(stride * height)};
    if (!t->image.pixels) return out_of_memory(t);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++) png_read_row(t->png, t->image.pixels + y * stride, NULL);
    return true;
}

static bool guarded(bool (*work)(transfer *), transfer *t) {
    t->info = t->png ? png_create_info_struct(t->png) : NULL;
    if (!t->info) return out_of_memory(t);
    if (setjmp(png_jmpbuf(t->png))) return false;
    return work(t);
}

bool tr_png_decode(const tr_image_file *file, tr_image *image, tr_error *error) {
    transfer t = {.path = file->path, .error = error, .input = file->bytes, .input_left = file->size};
    t.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &t, on_error, on_warning, NULL, allocate, release);
    const bool ok = guarded(read_pixels, &t);
    png_destroy_read_struct(&t.png, &t.info, NULL);
    *image = t.image;
    return ok;
}

// ---- Writing ----

static void write_bytes(png_structp png, uint8_t *bytes, size_t count) {
    transfer *t = png_get_io_ptr(png);
    uint8_t *room = tr_array_try_add(&t->output, count);
    if (!room) png_error(png, "out of memory");
    memcpy(room, bytes, count);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static bool write_pixels(transfer *t) {
    uint32_t width = (uint32_t)t->image.width, height = (uint32_t)t->image.height;
    png_set_write_fn(t->png, t, write_bytes, flush_nothing);
    png_set_IHDR(t->png, t->info, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(t->png, t->info);
    for (size_t y = 0; y < height; y++) png_write_row(t->png, t->image.pixels + y * width * 4);
    png_write_end(t->png, NULL);
    return true;
}

bool tr_image_save(const tr_image *image, const char *path, tr_error *error) {
    if (image->width <= 0 || image->height <= 0 || !image->pixels)
        return tr_error_set(error, path, 0, 0, "cannot save an image with no pixels");
    transfer t = {.path = path, .error = error, .image = *image};
    t.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &t, on_error, on_warning, NULL, allocate, release);
    bool ok = guarded(write_pixels, &t) && tr_file_write(path, t.output.at, t.output.count, error);
    png_destroy_write_struct(&t.png, &t.info);
    tr_array_free(&t.output);
    return ok;
}
