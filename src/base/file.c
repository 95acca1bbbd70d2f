// Reading and replacing whole files.
#include "base/file.h"

#include "base/array.h"
#include "base/posix.h"
#include "base/text.h"

#include <stdatomic.h>

enum { PATH_SIZE = 4096, MOST_LINKS = 40, READ_STEP = 1 << 16 };

typedef TR_ARRAY(char) byte_array;

static bool refuse(tr_error *error, const char *path, const char *verb, int code) {
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0) tr_text_print_into(reason, sizeof reason, "error %d", code);
    char *hint = error && code == ENOENT ? tr_file_missing_hint(path) : NULL;
    tr_error_set(error, path, 0, 0, "cannot %s the file: %s%s", verb, reason, hint ? hint : "");
    tr_free(hint);
    return false;
}

bool tr_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool tr_file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// ---- Reading ----

static bool too_large(tr_error *error, const char *path, size_t limit) {
    if (limit > 0 && limit % (1 << 20) == 0)
        return tr_error_set(error, path, 0, 0, "the file is larger than the limit of %zu MiB", limit >> 20);
    return tr_error_set(error, path, 0, 0, "the file is larger than the limit of %zu bytes", limit);
}

// Leaves room for one more byte. The stated size is only a hint: a pipe has none, and a file may be growing.
static bool read_all(int file, const char *path, size_t limit, byte_array *bytes, tr_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return refuse(error, path, "read", errno);
    if (S_ISDIR(status.st_mode)) return tr_error_set(error, path, 0, 0, "this is a folder, not a file");
    if (S_ISBLK(status.st_mode) || (S_ISCHR(status.st_mode) && !isatty(file)))
        return tr_error_set(error, path, 0, 0, "this is a device, not a file");
    if ((uint64_t)status.st_size > limit) return too_large(error, path, limit);
    for (size_t room = (size_t)status.st_size + 1;; room = READ_STEP) {
        if (bytes->count == bytes->capacity && !tr_array_try_reserve(bytes, bytes->count + room))
            return tr_error_set(error, path, 0, 0, "out of memory while reading the file");
        tr_will_fill(bytes->at, bytes->capacity);
        ssize_t got = read(file, bytes->at + bytes->count, bytes->capacity - bytes->count);
        if (got == 0) return true;
        if (got < 0 && errno != EINTR) return refuse(error, path, "read", errno);
        if (got > 0) bytes->count += (size_t)got;
        if (bytes->count > limit) return too_large(error, path, limit);
    }
}

void *tr_file_read(const char *path, size_t limit, size_t *size, tr_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        refuse(error, path, "open", errno);
        return NULL;
    }
    byte_array bytes = {0};
    bool ok = read_all(file, path, limit, &bytes, error);
    close(file);
    if (!ok) {
        tr_array_free(&bytes);
        return NULL;
    }
    bytes.at[bytes.count] = '\0';
    if (size) *size = bytes.count;
    return bytes.at;
}

// ---- Writing ----
// These give zero, or what errno was.

static int write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return written < 0 ? errno : EIO;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

static int write_in_place(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return errno;
    int code = write_all(file, bytes, size);
    return close(file) != 0 && code == 0 ? errno : code;
}

// The length of `path` up to and with its last slash. A backslash is a letter, except on Windows.
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
#ifdef _WIN32
    const char *backslash = strrchr(slash ? slash : path, '\\');
    if (backslash) slash = backslash;
#endif
    return slash ? (size_t)(slash - path) + 1 : 0;
}

// Finds what `path` finally names, which need not exist.
static int follow_links(const char *path, char target[PATH_SIZE]) {
    if (strlen(path) >= PATH_SIZE) return ENAMETOOLONG;
    memcpy(target, path, strlen(path) + 1);
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_SIZE];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) return 0;
        size_t kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + (size_t)length >= PATH_SIZE) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

// Makes a new file in the folder of `target`, from where renaming it is atomic. Gives it, or -1.
static int open_beside(const char *target, mode_t mode, char *name, size_t capacity) {
    static atomic_uint serial;
    for (;;) {
        tr_text_print_into(name, capacity, "%.*s.troupe-%ld-%u.tmp", (int)folder_length(target), target, (long)getpid(),
                           atomic_fetch_add(&serial, 1));
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST) return file;
    }
}

static int fill(int file, const struct stat *old, const void *bytes, size_t size) {
    // Only the superuser can give a file away, and some file systems have no permissions: neither stops a save.
    if (old) (void)!fchown(file, old->st_uid, old->st_gid);
    if (old) (void)fchmod(file, old->st_mode & 0777);
    int code = write_all(file, bytes, size);
    if (code == 0 && fsync(file) != 0 && errno != EINVAL) code = errno;
    return close(file) != 0 && code == 0 ? errno : code;
}

static int replace(const char *path, const struct stat *old, const void *bytes, size_t size) {
    char target[PATH_SIZE], temporary[PATH_SIZE + 64];
    int code = follow_links(path, target);
    if (code != 0) return code;
    if (old && access(target, W_OK) != 0) return errno; // a rename would get round a read-only file
    int file = open_beside(target, old ? 0600 : 0666, temporary, sizeof temporary);
    if (file < 0) return errno;
    code = fill(file, old, bytes, size);
    if (code == 0 && rename(temporary, target) != 0) code = errno;
    if (code != 0) unlink(temporary);
    return code;
}

bool tr_file_write(const char *path, const void *bytes, size_t size, tr_error *error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int code = exists && !S_ISREG(old.st_mode) ? write_in_place(path, bytes, size)
                                               : replace(path, exists ? &old : NULL, bytes, size);
    return code == 0 || refuse(error, path, "write", code);
}
