// Shaders as assets: choosing between a source and its compiled twin.
#include "assets/cache.h"
#include "assets/shader_code.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"

#include <troupe/log.h>
#include <troupe/unstable/assets.h>

tr_shader tr_shader_at(const char *path) {
    return (tr_shader){tr_asset_name(path)};
}

// ---- Files. On failure these leave nothing to free. ----

static bool keep_if_sound(const char *path, tr_shader_code *code, uint64_t *source_hash, tr_error *error) {
    if (tr_spirv_check(path, code, source_hash, error)) return true;
    tr_free(code->words);
    return false;
}

static bool read_spirv(const char *path, tr_shader_code *code, uint64_t *source_hash, tr_error *error) {
    size_t size;
    if (!(code->words = tr_file_read(path, TR_SHADER_MAX_SIZE, &size, error))) return false;
    code->count = size % sizeof *code->words ? 0 : size / sizeof *code->words;
    return keep_if_sound(path, code, source_hash, error);
}

static bool compile(const char *path, const char *source, tr_shader_code *code, tr_error *error) {
    return tr_glsl_compile(path, source, code, error) && keep_if_sound(path, code, &(uint64_t){0}, error);
}

static bool read_current_twin(const char *twin, const char *source, tr_shader_code *code) {
    uint64_t made_from;
    if (!read_spirv(twin, code, &made_from, NULL)) return false;
    if (made_from == tr_hash_bytes(source, strlen(source))) return true;
    tr_free(code->words);
    return false;
}

static bool read_shader(const char *path, tr_shader_code *code, tr_error *error) {
    if (tr_text_ends_with(path, ".spv")) return read_spirv(path, code, &(uint64_t){0}, error);
    char *twin = tr_text_format("%s.spv", path), *source = NULL;
    bool ok;
    if (!tr_file_exists(path) && tr_file_exists(twin)) {
        ok = read_spirv(twin, code, &(uint64_t){0}, error);
    } else {
        source = tr_file_read_text(path, TR_SHADER_MAX_SIZE, NULL, error);
        ok = source && (read_current_twin(twin, source, code) || compile(path, source, code, error));
    }
    tr_free(source);
    tr_free(twin);
    return ok;
}

bool tr_shader_check(const char *path, tr_error *error) {
    tr_shader_code code;
    if (!read_shader(path, &code, error)) return false;
    tr_free(code.words);
    return true;
}

bool tr_shader_compile(const char *path, tr_error *error) {
    if (tr_text_ends_with(path, ".spv")) return tr_error_set(error, path, 0, 0, "this is compiled already");
    char *source = tr_file_read_text(path, TR_SHADER_MAX_SIZE, NULL, error);
    tr_shader_code code;
    const bool compiled = source && compile(path, source, &code, error);
    tr_free(source);
    if (!compiled) return false;
    char *twin = tr_text_format("%s.spv", path);
    const bool ok = tr_file_write(twin, code.words, code.count * sizeof *code.words, error);
    tr_free(twin);
    tr_free(code.words);
    return ok;
}

// ---- The cache ----

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    char *file = tr_assets_locate(assets, path), *twin = tr_text_format("%s.spv", path);
    tr_free(tr_assets_locate(assets, twin)); // so that a change to that is noticed too
    tr_free(twin);
    tr_shader_code loaded, *code = NULL;
    if (read_shader(file, &loaded, error)) {
        loaded.serial = tr_serial_take();
        code = tr_alloc(sizeof *code);
        *code = loaded;
    }
    tr_free(file);
    return code;
}

static void release(void *asset) {
    tr_shader_code *code = asset;
    tr_serial_retire(code->serial);
    tr_free(code->words);
    tr_free(code);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)head, (void)size;
    return tr_text_ends_with(path, ".glsl") || tr_text_ends_with(path, ".spv");
}

TR_ASSET_KIND(shader_kind, tr_shader, .load = load, .release = release, .fallback = "drawing stripes in its place",
              .claims = claims);

const tr_shader_code *tr_assets_shader(tr_assets *assets, tr_shader shader) {
    if (assets) return tr_assets_get(assets, &shader_kind, shader.path, NULL, NULL);
    tr_log_once(TR_LOG_WARN, "shaders need an asset cache (see tr_world_set_assets); drawing stripes");
    return NULL;
}
