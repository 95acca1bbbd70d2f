// Files in memory. The linker's --wrap sends the engine's calls here.
#include "fuzz.h"

#include "base/file.h"
#include "base/posix.h"

#include <limits.h>

typedef struct file {
    char *name;
    tr_bytes bytes;
} file;

static TR_ARRAY(file) files;
static size_t kept;

void fuzz_put_file(const char *name, const void *bytes, size_t size) {
    file made = {.name = tr_text_copy(tr_path_basename(name))};
    tr_bytes_add(&made.bytes, bytes, size);
    tr_array_push(&files, made);
}

void fuzz_put_files(const char *patterns) {
    for (char **path = fuzz_find(patterns); *path; path++) {
        size_t size;
        const void *bytes = test_read_bytes(*path, &size);
        fuzz_put_file(*path, bytes, size);
    }
}

void fuzz_put_json(const char *name, const char *text) {
    fuzz_put_file(name, text, strlen(text));
    const tr_bytes *put = fuzz_file(name);
    for (size_t i = 0; i < put->count; i++)
        if (put->at[i] == '\'') put->at[i] = '"';
}

tr_reader fuzz_put_input(tr_reader input, const char *name) {
    tr_reader first;
    fuzz_next_piece(&input, &first);
    for (tr_reader piece; fuzz_next_piece(&input, &piece);) {
        char other[32] = "";
        for (size_t i = 0, c; i + 1 < sizeof other && (c = fuzz_byte(&piece)) != '\n'; i++) other[i] = (char)c;
        fuzz_put_file(other, piece.at, piece.left);
    }
    fuzz_put_file(name, first.at, first.left);
    return first;
}

const tr_bytes *fuzz_file(const char *path) {
    const char *name = tr_path_basename(path);
    for (size_t i = files.count; i-- > 0;)
        if (tr_text_same(files.at[i].name, name)) return &files.at[i].bytes;
    return NULL;
}

void fuzz_keep_files(void) {
    kept = files.count;
}

void fuzz_forget_files(void) {
    for (; files.count > kept; files.count--) {
        tr_free(files.at[files.count - 1].name);
        tr_array_free(&files.at[files.count - 1].bytes);
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier)

void *__wrap_tr_file_read(const char *path, size_t limit, size_t *size, tr_error *error) {
    const tr_bytes *found = fuzz_file(path);
    if (!found || found->count > limit) {
        tr_error_set(error, path, 0, 0, "cannot open the file");
        return NULL;
    }
    if (size) *size = found->count;
    char *copy = tr_alloc(found->count + 1);
    if (found->count) memcpy(copy, found->at, found->count);
    copy[found->count] = '\0';
    return copy;
}

bool __wrap_tr_file_write(const char *path, const void *bytes, size_t size, tr_error *error) {
    fuzz_put_file(path, bytes, size);
    return true;
}

bool __wrap_tr_file_exists(const char *path) {
    return fuzz_file(path) != NULL;
}

bool __wrap_tr_file_is_folder(const char *path) {
    return false;
}

char *__wrap_tr_file_missing_hint(const char *path) {
    return tr_text_copy("");
}

// For those that only want a file's start, which a pipe can hold.
int __wrap_open(const char *path, int flags, ...) {
    const tr_bytes *found = fuzz_file(path);
    int ends[2];
    errno = ENOENT;
    if (!found || (flags & O_ACCMODE) != O_RDONLY || pipe(ends) != 0) return -1;
    assert_true(write(ends[1], found->at, found->count < PIPE_BUF ? found->count : PIPE_BUF) >= 0);
    close(ends[1]);
    return ends[0];
}

// No target has any business with a network.
__attribute__((weak)) int __wrap_socket(int domain, int type, int protocol) {
    abort();
}

int __wrap_getaddrinfo(const char *name, const char *service, const void *hints, void *found) {
    abort();
}

// NOLINTEND(bugprone-reserved-identifier)
