// troupe test: builds and runs a game's test programs.
#include "cli/command.h"
#include "cli/crash.h"
#include "cli/disk.h"
#include "cli/project.h"

#include <troupe/unstable/file.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int test_main(int argc, char **argv);

static bool is_source(const char *path) {
    return ends_with_any(path, (const char *[]){".c", NULL}) && *tr_path_basename(path) != '.';
}

static bool is_test(const char *path) {
    return is_source(path) && starts_with(tr_path_basename(path), "test");
}

// One module holds the game, the helpers among `files`, and the test.
static test_main *build(project *project, const texts *files, const char *test, tr_error *error) {
    const char *const *own = project->config->code;
    size_t count = 0;
    while (own[count]) count++;
    const char **code = (const char **)calloc(count + files->count + 1, sizeof *code);
    TR_ASSERT(code, "out of memory");
    memcpy((void *)code, (const void *)own, count * sizeof *code);
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->at[i];
        if (file == test || (is_source(file) && !is_test(file))) code[count++] = file;
    }

    const size_t module = loaded_module_count();
    project->config->code = code;
    const bool loaded = project_load_code(project, error) == TR_CODE_LOADED;
    project->config->code = own;
    free((void *)code);
    if (!loaded) return NULL;

    void *address = dlsym(dlopen(loaded_module_path(module), RTLD_NOW | RTLD_NOLOAD), "main");
    if (!address) tr_error_set(error, test, 0, 0, "a test must define TR_API int main(void)");
    test_main *entry;
    memcpy((void *)&entry, (const void *)&address, sizeof entry);
    return entry;
}

static int run_test(project *project, const texts *files, char *test) {
    tr_error error;
    const char *folder = project->config->folder;
    test_main *entry = build(project, files, test, &error);
    if (entry && (chdir(folder) == 0 || disk_failed(&error, folder, "enter it")))
        return entry(1, (char *[]){test, NULL});
    tr_error_print(&error);
    return STATUS_BAD_DATA;
}

// Each has a process, since a module's types stay registered and a failed assertion aborts.
static bool passes(project *project, const texts *files, char *test) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) exit(run_test(project, files, test));
    int status = -1;
    if (child < 0) perror("troupe test: cannot start a process");
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    printf("%s %s\n", status == 0 ? "passed" : "FAILED", path_within(project->config->folder, test));
    return status == 0;
}

static bool find_tests(const project *project, texts *files, tr_error *error) {
    const tr_config *config = project->config;
    if (config->code[0] && ends_with_any(config->code[0], (const char *[]){".so", NULL}))
        return tr_error_set(error, config->code[0], 0, 0, "a game that is built by other means is tested by those too");
    char folder[PATH_MAX];
    if (!path_resolve(folder, config->folder, "tests", error)) return false;
    if (folder_holds(config->folder, "tests") && !list_folder(folder, files, error)) return false;
    for (size_t i = 0; i < files->count; i++)
        if (is_test(files->at[i])) return true;
    return tr_error_set(error, config->folder, 0, 0, "this game has no tests: each is a file tests/test*.c");
}

static int run(const call *call) {
    tr_error error;
    project project = {.config = tr_config_load(call->operand, &error)};
    texts files = {0};
    const bool found = project.config && find_tests(&project, &files, &error);
    if (!found) tr_error_print(&error);
    bool passed = found;
    for (size_t i = 0; found && i < files.count; i++)
        if (is_test(files.at[i])) passed &= passes(&project, &files, files.at[i]);
    texts_free(&files);
    project_close(&project);
    return passed ? STATUS_FINE : STATUS_BAD_DATA;
}

const command test_command = {
    .name = "test",
    .operand = "GAME",
    .summary = "Build and run a game's tests",
    .details = "Builds each tests/test*.c of a GAME with the game's code and the other C files in tests/, and calls\n"
               "its `TR_API int main(void)` in the game's folder. A test passes by giving 0.",
    .run = run,
};
