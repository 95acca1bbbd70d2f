// The game's modules in this process. One that has run stays loaded for good: its addresses may be anywhere, in a tool,
// a thread or the game's own heap. So there is a limit on how many may pile up.
#include "app/code_build.h"

#include "base/file.h"
#include "reflect/record.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_OLD_MODULES = 1000, MOST_OLD_BYTES = 1 << 30 };

static tr_code_module running;
static size_t old_modules, old_bytes;

static size_t size_of(const tr_code_module *module) {
    return module->library.range.end - module->library.range.begin;
}

const tr_code_module *tr_running_module(void) {
    return &running;
}

uint64_t tr_code_fingerprint(void) {
    return running.fingerprint;
}

static bool open_module(const char *path, tr_library *library, tr_error *error) {
    if (!tr_library_open(path, library, error)) return false;
    if (tr_registry_check_headers(path, error)) return true;
    tr_library_close(library);
    return false;
}

bool tr_module_load_first(const char *path, uint64_t identity, uint64_t fingerprint, tr_error *error) {
    tr_library library;
    if (!open_module(path, &library, error)) return false;
    running = (tr_code_module){.library = library, .identity = identity, .fingerprint = fingerprint};
    return true;
}

// A path that is loaded already would give that module again, and none of its declarations would run.
bool tr_module_load(const tr_built *built, tr_code_module *module, tr_error *error) {
    static unsigned loads;
    *module = (tr_code_module){.identity = built->identity, .fingerprint = built->fingerprint};
    if (!built->module) return true;
    if (old_modules >= MOST_OLD_MODULES || old_bytes + size_of(&running) > MOST_OLD_BYTES)
        return tr_error_set(error, NULL, 0, 0,
                            "the old versions of the code have reached the limit of %d, or of %d MiB: restart the game",
                            MOST_OLD_MODULES, MOST_OLD_BYTES >> 20);
    char *temporary = built->folder ? NULL : tr_folder_make_temporary(error);
    if (!built->folder && !temporary) return false;
    module->copy =
        tr_text_format("%s/running-%ld-%u.so", temporary ? temporary : built->folder, (long)getpid(), ++loads);
    const bool ok = tr_file_write(module->copy, built->module, built->size, error) &&
                    open_module(module->copy, &module->library, error);
    if (temporary) tr_folder_remove(temporary);
    tr_free(temporary);
    if (!ok) tr_module_unload(module);
    return ok;
}

static void remove_copy(const tr_code_module *module) {
    if (module->copy) remove(module->copy);
    tr_free(module->copy);
}

void tr_module_unload(tr_code_module *module) {
    tr_library_close(&module->library);
    remove_copy(module);
    *module = (tr_code_module){0};
}

void tr_module_succeed(tr_code_module module) {
    old_modules += running.library.handle != NULL;
    old_bytes += size_of(&running);
    remove_copy(&running);
    running = module;
}
