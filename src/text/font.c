// Fonts as assets, and the default font.
#include "text/font.h"

#include "assets/cache.h"
#include "base/file.h"
#include "base/text.h"
#include "base/thread.h"

#include <troupe/log.h>
#include <troupe/unstable/assets.h>

#include <ft2build.h>
#include FT_FREETYPE_H

#include <stdlib.h>
#include <string.h>

#define FACE_SUFFIX "?face="

enum { MAX_FILE_SIZE = 1 << 28 };

tr_font tr_font_at(const char *path) {
    return (tr_font){tr_asset_name(path)};
}

// ---- The default font ----

#ifdef TR_DEFAULT_FONT
__asm__(".pushsection .rodata\n"
        ".globl tr_embedded_font, tr_embedded_font_end\n"
        ".hidden tr_embedded_font, tr_embedded_font_end\n"
        ".balign 16\n"
        "tr_embedded_font: .incbin \"" TR_DEFAULT_FONT "\"\n"
        "tr_embedded_font_end:\n"
        ".popsection");
extern const char tr_embedded_font[], tr_embedded_font_end[];

static hb_face_t *find_default(void) {
    const unsigned size = (unsigned)((uintptr_t)tr_embedded_font_end - (uintptr_t)tr_embedded_font);
    hb_blob_t *blob = hb_blob_create(tr_embedded_font, size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    hb_blob_destroy(blob);
    return face;
}
#else
static hb_face_t *find_default(void) {
    hb_face_t *face = tr_system_font(&(uint32_t){'a'}, 1, "", false);
    return face ? face : hb_face_get_empty();
}
#endif

static hb_face_t *default_font;

static void set_default(void) {
    default_font = find_default();
}

hb_face_t *tr_default_font(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_default);
    return default_font;
}

// ---- Files ----

// Cuts the number of a face off the end of `path`.
static unsigned take_face_number(char *path) {
    char *suffix = strrchr(path, '?');
    if (!suffix || !tr_text_starts_with(suffix, FACE_SUFFIX)) return 0;
    const char *digits = suffix + strlen(FACE_SUFFIX);
    const size_t length = strlen(digits);
    if (length == 0 || length > 4 || strspn(digits, "0123456789") != length) return 0;
    *suffix = '\0';
    return (unsigned)strtoul(digits, NULL, 10);
}

static bool can_be_rasterised(const char *bytes, size_t size, unsigned number) {
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library)) return false;
    const bool opens = !FT_New_Memory_Face(library, (const FT_Byte *)bytes, (FT_Long)size, number, &face) &&
                       (FT_IS_SCALABLE(face) || FT_HAS_FIXED_SIZES(face));
    FT_Done_FreeType(library);
    return opens;
}

// Zero past the end.
static uint64_t big_endian(const char *bytes, size_t size, uint64_t offset) {
    uint64_t word = 0;
    for (uint64_t i = offset; i < offset + 4; i++) word = word << 8 | (i < size ? (uint8_t)bytes[i] : 0);
    return word;
}

// FreeType and HarfBuzz both make do with the tables that are left, so a file that is half written would load.
static bool is_cut_short(const char *bytes, size_t size, unsigned number) {
    enum { HEADER = 12, RECORD = 16 };
    const uint64_t start = memcmp(bytes, "ttcf", 4) == 0 ? big_endian(bytes, size, HEADER + 4 * (uint64_t)number) : 0;
    const uint64_t end = start + HEADER + RECORD * (big_endian(bytes, size, start + 4) >> 16);
    for (uint64_t record = start + HEADER; record < end; record += RECORD)
        if (big_endian(bytes, size, record + 8) + big_endian(bytes, size, record + 12) > size) return true;
    return end > size;
}

static bool check(hb_blob_t *blob, unsigned number, const char *file, tr_error *error) {
    unsigned size;
    const char *bytes = hb_blob_get_data(blob, &size);
    const unsigned faces = hb_face_count(blob);
    if (size >= 4 && memcmp(bytes, "wOF", 3) == 0)
        return tr_error_set(error, file, 0, 0, "this is a web font (WOFF); use its TrueType or OpenType form");
    if (faces > 0 && number >= faces)
        return tr_error_set(error, file, 0, 0, "there is no face %u: the last is %u", number, faces - 1);
    if (tr_is_font_file(bytes, size) && is_cut_short(bytes, size, number))
        return tr_error_set(error, file, 0, 0, "this font is cut short: it ends after %u bytes", size);
    return (faces > 0 && can_be_rasterised(bytes, size, number)) ||
           tr_error_set(error, file, 0, 0, "this is not a TrueType or OpenType font, or it is damaged");
}

static hb_face_t *read_face(const char *file, unsigned number, tr_error *error) {
    size_t size;
    char *bytes = tr_file_read(file, MAX_FILE_SIZE, &size, error);
    if (!bytes) return NULL;
    hb_blob_t *blob = hb_blob_create(bytes, (unsigned)size, HB_MEMORY_MODE_READONLY, bytes, tr_free);
    hb_face_t *face = check(blob, number, file, error) ? hb_face_create(blob, number) : NULL;
    hb_blob_destroy(blob);
    return face;
}

bool tr_font_check(const char *path, tr_error *error) {
    char *file = tr_text_copy(path);
    const unsigned number = take_face_number(file);
    hb_face_t *face = read_face(file, number, error);
    const bool is_sound = face != NULL;
    hb_face_destroy(face);
    tr_free(file);
    return is_sound;
}

bool tr_is_font_file(const void *head, size_t size) {
    const unsigned char *bytes = head;
    if (size < 6) return false;
    const bool counts_tables = bytes[4] == 0 && bytes[5] > 0; // other files start with a small number too
    return !memcmp(head, "ttcf", 4) || (counts_tables && (!memcmp(head, "\0\1\0\0", 4) || !memcmp(head, "OTTO", 4)));
}

// ---- The kind of asset ----

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    char *bare = tr_text_copy(path);
    const unsigned number = take_face_number(bare);
    char *file = tr_assets_locate(assets, bare);
    hb_face_t *face = read_face(file, number, error);
    tr_free(file);
    tr_free(bare);
    return face;
}

static void release(void *face) {
    hb_face_destroy(face);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)path;
    return tr_is_font_file(head, size);
}

TR_ASSET_KIND(kind, tr_font, .load = load, .release = release, .fallback = "using the default font", .claims = claims);

hb_face_t *tr_font_file(tr_assets *assets, tr_font font) {
    if (!font.path.hash) return tr_default_font();
    if (!assets)
        tr_log_once(TR_LOG_WARN, "fonts need an asset cache (see tr_world_set_assets); using the default font");
    hb_face_t *face = assets ? (hb_face_t *)tr_assets_get(assets, &kind, font.path, NULL, NULL) : NULL;
    return face ? face : tr_default_font();
}
