// What posix.h needs on Windows, whose own calls of those names take paths in the user's code page.
#include <troupe/detail/compiler.h>

#ifdef _WIN32

#include <windows.h>

#include "base/posix.h"

enum { PATH_SIZE = 4096 };

typedef struct wide_path {
    wchar_t text[PATH_SIZE];
} wide_path;

static bool widen(const char *path, wide_path *wide) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, PATH_SIZE)) return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

int tr_windows_open(const char *path, int flags, ...) {
    wide_path wide;
    return widen(path, &wide) ? _wopen(wide.text, flags | O_BINARY, S_IREAD | S_IWRITE) : -1;
}

int tr_windows_stat(const char *path, struct _stat64 *status) {
    wide_path wide;
    return widen(path, &wide) ? _wstat64(wide.text, status) : -1;
}

int tr_windows_access(const char *path, int mode) {
    wide_path wide;
    return widen(path, &wide) ? _waccess(wide.text, mode) : -1;
}

// The C library's refuses to replace a file.
int tr_windows_rename(const char *from, const char *to) {
    wide_path wide_from, wide_to;
    if (!widen(from, &wide_from) || !widen(to, &wide_to)) return -1;
    if (MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return 0;
    const DWORD cause = GetLastError();
    errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    return -1;
}

int tr_windows_unlink(const char *path) {
    wide_path wide;
    return widen(path, &wide) ? _wunlink(wide.text) : -1;
}

int tr_windows_mkdir(const char *path) {
    wide_path wide;
    return widen(path, &wide) ? _wmkdir(wide.text) : -1;
}

char *tr_windows_getcwd(char *path, size_t size) {
    wide_path wide;
    if (!_wgetcwd(wide.text, PATH_SIZE)) return NULL;
    return WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, path, (int)size, NULL, NULL) ? path : NULL;
}

#endif
