// The scratch folder, and the places where tests find their inputs.
#define _XOPEN_SOURCE 700
#include "support/memory.h"
#include "support/test.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *scratch_folder;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

static void remove_scratch_folder(void) {
    if (getpid() == scratch_owner) nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void create_scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    char *folder = (char *)test_format("%s/troupe-test-XXXXXX", parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder)) fail_msg("cannot create %s: %s", folder, strerror(errno));
    scratch_folder = folder;
    scratch_owner = getpid();
    atexit(remove_scratch_folder);
}

const char *test_scratch_path(const char *name) {
    if (!scratch_folder) create_scratch_folder();
    char *path = (char *)test_format("%s/%s", scratch_folder, name);
    for (char *slash = path + strlen(scratch_folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) fail_msg("cannot create %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return path;
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) fail_msg("cannot open %s: %s", path, strerror(errno));
    return file;
}

const char *test_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = test_scratch_path(name);
    FILE *file = open_file(path, "wb");
    bool written = size == 0 || fwrite(bytes, 1, size, file) == size;
    if (fclose(file) != 0 || !written) fail_msg("cannot write %s", path);
    return path;
}

const char *test_write_text(const char *name, const char *text) {
    return test_write_bytes(name, text, strlen(text));
}

const void *test_read_bytes(const char *path, size_t *size) {
    FILE *file = open_file(path, "rb");
    struct stat status;
    assert_int_equal(fstat(fileno(file), &status), 0);
    *size = (size_t)status.st_size;
    void *bytes = test_keep(*size + 1);
    bool complete = fread(bytes, 1, *size, file) == *size;
    fclose(file);
    if (!complete) fail_msg("cannot read %s", path);
    return bytes;
}

const char *test_read_text(const char *path) {
    size_t size;
    return test_read_bytes(path, &size);
}

const char *test_source_path(const char *relative) {
    return test_format("%s/%s", TEST_SOURCE_DIR, relative);
}

const char *test_data_path(const char *relative) {
    const char *path = test_format("%s/../shared/data/%s", TEST_SOURCE_DIR, relative);
    if (access(path, F_OK) == 0) return path;
    const char *ci = getenv("CI");
    if (ci && *ci) fail_msg("%s is absent, and CI is set", path);
    print_message("skipped: %s is absent\n", path);
    skip();
    return NULL;
}
