// For `make package`: gives an installed troupe its own copy of every library, as `troupe pack` does for a game.
#include "cli/binary.h"
#include "cli/bundle.h"
#include "cli/command.h"

#include <troupe/unstable/file.h>

#include <string.h>
#include <sys/stat.h>

// A static library has nothing to follow, but names the same folders.
static bool copy_archive(const bundle *b, const char *from, const char *to, tr_error *error) {
    size_t size;
    char *bytes = tr_file_load(from, ANY_SIZE, &size, error);
    for (size_t i = 0; bytes && i < b->forgotten.count; i++) forget_folder(bytes, size, b->forgotten.at[i]);
    const bool ok = bytes && write_file(to, bytes, size, error);
    tr_bytes_free(bytes);
    return ok;
}

// Puts a new copy in the place of each file in a folder.
static bool redo_files(bundle *b, const texts *files, bool archives, const char *search_path, tr_error *error) {
    texts kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *file = files->at[i], *copy = texts_add(&kept, "%s.new", file);
        struct stat found;
        if (lstat(file, &found) != 0 || !S_ISREG(found.st_mode)) continue;
        if (ends_with_any(file, (const char *[]){".a", NULL}) != archives) continue;
        // The player looks where its libraries will be in a pack.
        const char *path = strcmp(tr_path_basename(file), "troupe-player") == 0 ? "$ORIGIN/lib" : search_path;
        ok = (archives ? copy_archive(b, file, copy, error) : bundle_add(b, file, copy, path, error)) &&
             (rename(copy, file) == 0 || disk_failed(error, file, "replace it"));
    }
    texts_free(&kept);
    return ok;
}

static int run(const call *call) {
    tr_error error;
    char prefix[PATH_MAX];
    texts kept = {0}, programs = {0}, libraries = {0};
    bundle b = {0};
    texts_add(&b.forgotten, "%s", TR_SOURCE_DIR);
    bool ok = path_locate(prefix, call->operand, &error) &&
              list_folder(texts_add(&kept, "%s/bin", prefix), &programs, &error) &&
              list_folder(b.libraries = texts_add(&kept, "%s/lib", prefix), &libraries, &error);
    for (size_t i = 0; i < libraries.count; i++) texts_add(&b.names, "%s", tr_path_basename(libraries.at[i]));
    ok = ok && bundle_add_library(&b, "libassimp.so.6", &error) && bundle_add_library(&b, "libshaderc.so.1", &error) &&
         redo_files(&b, &libraries, false, "$ORIGIN", &error) && redo_files(&b, &libraries, true, NULL, &error) &&
         redo_files(&b, &programs, false, "$ORIGIN/../lib", &error) &&
         bundle_write_licences(&b, texts_add(&kept, "%s/" BUNDLE_LICENCES, b.libraries), &error);
    if (!ok) tr_error_print(&error);
    bundle_free(&b);
    texts_free(&libraries);
    texts_free(&programs);
    texts_free(&kept);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

int main(int argc, char **argv) {
    static const command bundler = {
        .name = "troupe-bundler",
        .is_program = true,
        .operand = "PREFIX",
        .details = "Copies the libraries that the troupe installed in PREFIX needs into it, with their licences.",
        .run = run,
    };
    return argc < 1 ? STATUS_WRONG_CALL : command_main(&bundler, argv + 1);
}
