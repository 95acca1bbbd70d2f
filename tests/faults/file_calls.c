// The stand-ins, by the names that the linker's --wrap gives them. tests/CMakeLists.txt lists the same calls.
#include "faults/file_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/types.h>

bool (*file_call_fails)(void);

static bool fails(void) {
    if (!file_call_fails || !file_call_fails()) return false;
    errno = EIO;
    return true;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE(result, name, parameters) \
    result real_##name parameters __asm__("__real_" #name); \
    result failing_##name parameters __asm__("__wrap_" #name)

#define STAND_IN(result, name, parameters, arguments) \
    DECLARE(result, name, parameters); \
    result failing_##name parameters { return fails() ? -1 : real_##name arguments; }
// NOLINTEND(bugprone-macro-parentheses)

STAND_IN(int, access, (const char *path, int mode), (path, mode))
STAND_IN(int, flock, (int file, int how), (file, how))
STAND_IN(int, fstat, (int file, struct stat *status), (file, status))
STAND_IN(int, fsync, (int file), (file))
STAND_IN(int, mkdir, (const char *path, mode_t mode), (path, mode))
STAND_IN(ssize_t, read, (int file, void *bytes, size_t size), (file, bytes, size))
STAND_IN(ssize_t, readlink, (const char *path, char *target, size_t size), (path, target, size))
STAND_IN(int, rename, (const char *from, const char *to), (from, to))
STAND_IN(int, stat, (const char *path, struct stat *status), (path, status))
#ifdef _STAT_VER // what those become in optimised code, before glibc 2.33
STAND_IN(int, __fxstat, (int version, int file, struct stat *status), (version, file, status))
STAND_IN(int, __xstat, (int version, const char *path, struct stat *status), (version, path, status))
#endif

DECLARE(int, open, (const char *path, int flags, ...));
DECLARE(int, close, (int file));
DECLARE(ssize_t, write, (int file, const void *bytes, size_t size));
// clang-format on

int failing_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return fails() ? -1 : real_open(path, flags, mode);
}

// The descriptor is gone either way.
int failing_close(int file) {
    const int result = real_close(file);
    return fails() ? -1 : result;
}

// A write is cut in two, so that a fault can also come halfway.
ssize_t failing_write(int file, const void *bytes, size_t size) {
    static bool is_second;
    if (fails()) return -1;
    is_second = !is_second;
    return real_write(file, bytes, file_call_fails && is_second ? (size + 1) / 2 : size);
}
