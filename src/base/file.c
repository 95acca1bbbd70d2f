// Reading and replacing whole files.
#include "base/file.h"

#include "base/array.h"
#include "base/file_growing.h"
#include "base/hash.h"
#include "base/posix.h"
#include "base/text.h"

#include <inttypes.h>

#ifndef _WIN32
#include <sys/file.h>
#endif

enum { PATH_SIZE = 4096, MOST_LINKS = 40, MOST_TEMPORARIES = 10000, READ_STEP = 1 << 16 };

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

// `kept` is NULL, or on success gets the file, still open.
static int write_in_place(const char *path, const void *bytes, size_t size, int *kept) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return errno;
    int code = write_all(file, bytes, size);
    if (code != 0 || !kept) return close(file) != 0 && code == 0 ? errno : code;
    *kept = file;
    return 0;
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
        if (length <= 0) return length < 0 && errno == EIO ? EIO : 0;
        size_t kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + (size_t)length >= PATH_SIZE) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

// A temporary file belongs to whoever has it locked, and a process that dies gives up its locks.
#ifdef _WIN32

// There, nobody can remove or rename a file that is open.
enum { RENAMES_OPEN_FILES = false };

static bool take_hold(int file, const char *name, bool own) {
    (void)file, (void)name;
    return own;
}

static bool remove_abandoned(const char *name) {
    return unlink(name) == 0;
}

static void flush_folder(const char *path) {
    (void)path;
}

#else

enum { RENAMES_OPEN_FILES = true };

// Where there are no locks, a file is its maker's for good. Until it is locked, another may have removed it.
static bool take_hold(int file, const char *name, bool own) {
    if (flock(file, LOCK_EX | LOCK_NB) != 0) return own && errno != EWOULDBLOCK;
    struct stat held, named;
    if (fstat(file, &held) != 0 || lstat(name, &named) != 0) return own && errno != ENOENT;
    return held.st_ino == named.st_ino;
}

static bool remove_abandoned(const char *name) {
    const int file = open(name, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) return false;
    const bool removed = take_hold(file, name, false) && unlink(name) == 0;
    close(file);
    return removed;
}

// So that the rename outlasts a loss of power. The file is whole either way.
static void flush_folder(const char *path) {
    char name[PATH_SIZE + 1];
    tr_text_print_into(name, sizeof name, "%.*s.", (int)folder_length(path), path);
    const int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    (void)fsync(folder);
    close(folder);
}

#endif

// Makes a new file in the folder of `target`, from where renaming it is atomic. Gives it, or -1. The saves of one
// target try the same few names, so each clears away what a killed one left.
static int open_beside(const char *target, mode_t mode, char *name, size_t capacity) {
    const size_t folder = folder_length(target);
    const uint32_t mark = (uint32_t)tr_hash_bytes(target + folder, strlen(target + folder));
    for (unsigned serial = 0; serial < MOST_TEMPORARIES; serial++) {
        tr_text_print_into(name, capacity, "%.*s.troupe-%08" PRIx32 "-%u.tmp", (int)folder, target, mark, serial);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file < 0 && errno != EEXIST) return -1;
        if (file < 0 && remove_abandoned(name)) file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file < 0) continue;
        if (take_hold(file, name, true)) return file;
        close(file);
    }
    errno = EEXIST;
    return -1;
}

static int fill(int file, const struct stat *old, const void *bytes, size_t size) {
    // Only the superuser can give a file away, and some file systems have no permissions: neither stops a save.
    if (old) (void)!fchown(file, old->st_uid, old->st_gid);
    if (old) (void)fchmod(file, old->st_mode & 0777);
    const int code = write_all(file, bytes, size);
    return code == 0 && fsync(file) != 0 && errno != EINVAL ? errno : code;
}

static int replace(const char *path, const struct stat *old, const void *bytes, size_t size, int *kept) {
    char target[PATH_SIZE], temporary[PATH_SIZE + 64];
    int code = follow_links(path, target);
    if (code != 0) return code;
    if (old && access(target, W_OK) != 0) return errno; // a rename would get round a read-only file
    const int file = open_beside(target, old ? 0600 : 0666, temporary, sizeof temporary);
    if (file < 0) return errno;
    code = fill(file, old, bytes, size);
    if (!RENAMES_OPEN_FILES && close(file) != 0 && code == 0) code = errno;
    if (code == 0 && rename(temporary, target) != 0) code = errno;
    if (code != 0) unlink(temporary);
    if (RENAMES_OPEN_FILES && (code != 0 || !kept)) close(file);
    if (code != 0) return code;
    flush_folder(target);
    if (kept) *kept = RENAMES_OPEN_FILES ? file : open(target, O_WRONLY | O_APPEND | O_CLOEXEC);
    return kept && *kept < 0 ? errno : 0;
}

static int write_file(const char *path, const void *bytes, size_t size, int *kept) {
    struct stat old;
    if (stat(path, &old) != 0) return errno == ENOENT ? replace(path, NULL, bytes, size, kept) : errno;
    return S_ISREG(old.st_mode) ? replace(path, &old, bytes, size, kept) : write_in_place(path, bytes, size, kept);
}

bool tr_file_write(const char *path, const void *bytes, size_t size, tr_error *error) {
    const int code = write_file(path, bytes, size, NULL);
    return code == 0 || refuse(error, path, "write", code);
}

int tr_file_grow(int *file, const char *path, const void *bytes, size_t size) {
    return *file < 0 ? write_file(path, bytes, size, file) : write_all(*file, bytes, size);
}

// Some file systems tell of a full disk only now. A pipe or a device has nothing to sync.
int tr_file_end(int file) {
    if (file < 0) return 0;
    const int code = fsync(file) != 0 && (errno == ENOSPC || errno == EIO) ? errno : 0;
    return close(file) != 0 && code == 0 ? errno : code;
}
