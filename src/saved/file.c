// Saved games as files and as bytes: the container around the plain bytes, and the public calls.
#include "saved/saved.h"

#include "base/container.h"
#include "base/file.h"

#include <troupe/unstable/save.h>

// The first byte and the line end show up a copy that was made as text.
static const tr_container_format format = {
    {'\x89', 'T', 'R', 'S', 'A', 'V', '\r', '\n'}, TR_SAVE_VERSION, "saved game"};

enum { WORLD_SECTION = 1, ATTACHMENT_SECTION };
enum { ATTACHMENT_LIMIT = TR_SAVE_MAX_SIZE / 2, FILE_LIMIT = TR_SAVE_MAX_SIZE / 4 * 7 };

bool tr_is_saved_game(const void *bytes, size_t size) {
    return size >= sizeof format.signature && memcmp(bytes, format.signature, sizeof format.signature) == 0;
}

// ---- Saving ----

// The world goes last, so that a file which is cut anywhere is not taken for a whole one.
bool tr_saved_pack(tr_world *w, const void *attachment, size_t size, tr_bytes *out, tr_error *error) {
    *out = (tr_bytes){.at = out->at, .capacity = out->capacity};
    if (size > ATTACHMENT_LIMIT)
        return tr_error_set(error, NULL, 0, 0, "what goes with the world is larger than the limit of %d MiB",
                            ATTACHMENT_LIMIT >> 20);
    tr_bytes plain = {0};
    const bool encoded = tr_saved_encode(w, &plain, error);
    if (encoded) {
        tr_container_begin(out, &format);
        if (size) tr_section_add(out, ATTACHMENT_SECTION, attachment, size, NULL);
        tr_section_add(out, WORLD_SECTION, plain.at, plain.count, NULL);
    }
    tr_array_free(&plain);
    return encoded && (!out->failed || tr_error_set(error, NULL, 0, 0, "out of memory while saving the world"));
}

void *tr_world_save_bytes(tr_world *w, size_t *size, tr_error *error) {
    TR_ASSERT(w && size, "tr_world_save_bytes: the world or the size is NULL");
    tr_bytes out = {0};
    if (!tr_saved_pack(w, NULL, 0, &out, error)) tr_array_free(&out);
    *size = out.count;
    return out.at;
}

bool tr_world_save(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_world_save: the world or the path is NULL");
    size_t size;
    void *bytes = tr_world_save_bytes(w, &size, error);
    if (!bytes) return error && tr_error_set(error, path, 0, 0, "%s", error->message);
    const bool ok = tr_file_write(path, bytes, size, error);
    tr_free(bytes);
    return ok;
}

// ---- Opening ----

// The attachment's size is zero if there is none.
static bool find_sections(tr_reader in, tr_section *attachment, tr_section *world, const char *file, tr_error *error) {
    if (!tr_container_open(&in, &format, file, error)) return false;
    *attachment = *world = (tr_section){0};
    tr_section_status status = tr_section_next(&in, world);
    if (world->kind == ATTACHMENT_SECTION) {
        *attachment = *world;
        status = tr_section_next(&in, world);
    }
    if (status == TR_SECTION_DAMAGED)
        return tr_error_set(error, file, 0, 0, "the file is damaged: a checksum is wrong");
    if (status != TR_SECTION_SOUND) return tr_error_set(error, file, 0, 0, "the saved game is cut short");
    if (world->kind != WORLD_SECTION) return tr_error_set(error, file, 0, 0, "the file is damaged: it has no world");
    return in.left == 0 || tr_error_set(error, file, 0, 0, "the file is damaged: it goes on after the world");
}

bool tr_saved_attachment(const void *bytes, size_t size, const char *file, tr_bytes *out, tr_error *error) {
    tr_section attachment, world;
    out->count = 0;
    return find_sections((tr_reader){bytes, size, false}, &attachment, &world, file, error) &&
           (attachment.size == 0 || tr_section_unpack(&attachment, NULL, out, file, error));
}

tr_saved *tr_saved_unpack(const void *bytes, size_t size, const char *file, tr_error *error) {
    tr_section attachment, world;
    tr_bytes plain = {0};
    const bool unpacked = find_sections((tr_reader){bytes, size, false}, &attachment, &world, file, error) &&
                          tr_section_unpack(&world, NULL, &plain, file, error);
    tr_saved *saved = unpacked ? tr_saved_open(plain.at, plain.count, file, error) : NULL;
    tr_array_free(&plain);
    return saved;
}

tr_saved *tr_saved_read(const char *path, tr_error *error) {
    size_t size;
    void *bytes = tr_file_read(path, FILE_LIMIT, &size, error);
    tr_saved *saved = bytes ? tr_saved_unpack(bytes, size, path, error) : NULL;
    tr_free(bytes);
    return saved;
}

// Takes over `saved`, which is NULL if `error` is already filled.
static bool load(tr_world *w, tr_saved *saved, tr_error *error) {
    const bool ok = saved && tr_saved_restore(w, saved, error);
    tr_saved_close(saved);
    return ok;
}

bool tr_world_load(tr_world *w, const char *path, tr_error *error) {
    TR_ASSERT(w && path, "tr_world_load: the world or the path is NULL");
    return load(w, tr_saved_read(path, error), error);
}

bool tr_world_load_bytes(tr_world *w, const void *bytes, size_t size, const char *file, tr_error *error) {
    TR_ASSERT(w && (bytes || size == 0), "tr_world_load_bytes: the world or the bytes are NULL");
    return load(w, tr_saved_unpack(bytes, size, file, error), error);
}

bool tr_save_inspect(const char *path, tr_save_info *info, tr_error *error) {
    TR_ASSERT(path, "tr_save_inspect: the path is NULL");
    tr_saved *saved = tr_saved_read(path, error);
    if (!saved) return false;
    if (info)
        *info = (tr_save_info){.version = saved->version,
                               .tick = saved->tick,
                               .seed = saved->seed,
                               .dt = saved->dt,
                               .objects = saved->objects.count,
                               .components = saved->values.count};
    tr_saved_close(saved);
    return true;
}
