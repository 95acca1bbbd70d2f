// The files that assimp reads, opened here: so text is decoded as all text is, a model is reloaded when its library of
// materials changes, and one that is missing is reported.
#include "assets/entries.h"
#include "assets/model_import.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"

#include <troupe/log.h>

#include <assimp/cfileio.h>

typedef struct open_file {
    struct aiFile calls;
    char *bytes;
    size_t size, at;
} open_file;

// ---- One that is open ----

static size_t read_items(struct aiFile *calls, char *out, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    const size_t left = file->size - file->at, whole = size && left / size < count ? left / size : count;
    if (size && whole) memcpy(out, file->bytes + file->at, whole * size);
    file->at += whole * size;
    return whole;
}

static size_t tell(struct aiFile *calls) {
    return ((open_file *)calls)->at;
}

static size_t measure(struct aiFile *calls) {
    return ((open_file *)calls)->size;
}

// An offset that leads back has wrapped round.
static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    const size_t to = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->size);
    if (to > file->size) return aiReturn_FAILURE;
    file->at = to;
    return aiReturn_SUCCESS;
}

// ---- Opening ----

// STL, PLY and FBX may be binary, and Collada says its own encoding.
static bool is_text(const char *path, const char *bytes) {
    if (tr_has_extension(path, ".obj") || tr_has_extension(path, ".mtl")) return true;
    return !tr_has_extension(path, ".dae") &&
           (tr_text_starts_with(bytes, "\xef\xbb\xbf") || tr_text_starts_with(bytes, "\xff\xfe") ||
            tr_text_starts_with(bytes, "\xfe\xff"));
}

// Text that cannot be decoded stays as it is, since old exporters write names and comments in their own code page.
static char *read_file(const char *path, size_t *size, tr_error *error) {
    char *bytes = tr_file_read(path, TR_MODEL_MAX_SIZE, size, error);
    char *text = bytes && is_text(path, bytes) ? tr_file_decode_text(bytes, *size, path, size, NULL) : NULL;
    if (text) tr_free(bytes);
    return text ? text : bytes;
}

// assimp opens the model's own file several times, and tries several spellings of any other.
static struct aiFile *open_path(struct aiFileIO *io, const char *asked, const char *mode) {
    tr_model_files *files = (tr_model_files *)io->UserData;
    if (*mode != 'r') return NULL;
    char *path = tr_path_normalize(asked);
    tr_error error;
    size_t size = files->size;
    const bool is_own = tr_text_same(path, files->path);
    char *bytes = is_own ? files->bytes : read_file(path, &size, &error);
    if (!is_own) tr_text_add_bytes(&files->others, path, strlen(path) + 1);
    if (tr_has_extension(path, ".mtl")) {
        files->has_materials |= bytes != NULL;
        if (!bytes && !*files->lack.message) files->lack = error;
    }
    tr_free(path);
    if (!bytes) return NULL;
    open_file *file = tr_alloc(sizeof *file);
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek}, bytes, size, 0};
    return &file->calls;
}

static void close_file(struct aiFileIO *io, struct aiFile *calls) {
    open_file *file = (open_file *)calls;
    if (file->bytes != ((tr_model_files *)io->UserData)->bytes) tr_free(file->bytes);
    tr_free(file);
}

bool tr_model_files_open(tr_model_files *files, struct aiFileIO *io, const char *path, tr_error *error) {
    *files = (tr_model_files){.path = tr_path_normalize(path)};
    *io = (struct aiFileIO){open_path, close_file, (aiUserData)files};
    tr_sources_note(path, NULL);
    return (files->bytes = read_file(path, &files->size, error)) != NULL;
}

void tr_model_files_close(tr_model_files *files) {
    for (size_t at = 0; at < files->others.count; at += strlen(files->others.at + at) + 1)
        tr_sources_note(files->others.at + at, NULL);
    tr_text_free(&files->others);
    if (*files->lack.message && !files->has_materials)
        tr_log_once(TR_LOG_WARN, "%s: its materials are plain, for want of %s", files->path,
                    tr_error_text(&files->lack));
    tr_free(files->bytes);
    tr_free(files->path);
}
