// The POSIX calls for files that the core uses, on every system. On Windows they take UTF-8 paths and never translate
// line ends. Open files through these rather than with fopen.
#ifndef TROUPE_BASE_POSIX_H
#define TROUPE_BASE_POSIX_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32

#include <direct.h>

int tr_windows_open(const char *path, int flags, ...);
int tr_windows_stat(const char *path, struct _stat64 *status);
int tr_windows_access(const char *path, int mode);
int tr_windows_rename(const char *from, const char *to);
int tr_windows_unlink(const char *path);
int tr_windows_mkdir(const char *path);
char *tr_windows_getcwd(char *path, size_t size);

#undef stat
#undef fstat
#define O_CLOEXEC O_NOINHERIT
#define open tr_windows_open
#define stat _stat64
#define _stat64(path, status) tr_windows_stat(path, status) // the function, and not the struct
#define fstat _fstat64
#define access tr_windows_access
#define rename tr_windows_rename
#define unlink tr_windows_unlink
#define mkdir(path, mode) tr_windows_mkdir(path)
#define getcwd tr_windows_getcwd
#define fsync _commit
#define strerror_r(code, text, size) strerror_s(text, size, code)

// Files have no owner or mode to keep there, and a link is replaced like a file.
#define fchown(file, user, group) ((void)(file), -1)
#define fchmod(file, mode) ((void)(file), -1)
#define readlink(path, target, size) ((void)(target), -1)

#endif

#endif
