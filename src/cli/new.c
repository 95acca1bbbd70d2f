// troupe new: writes a project from the templates.
#include "cli/command.h"
#include "cli/disk.h"
#include "cli/embedded.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <troupe/unstable/file.h>
#include <troupe/unstable/json.h>

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

enum { THREE_D, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [THREE_D] = {"--3d", .help = "Start a game in 3D"},
};

typedef struct new_project {
    char folder[PATH_MAX];
    const char *templates; // its own, beside the common ones
} new_project;

// ---- Filling in the blanks. The folder's name is any text, so each kind of file has its own way to hold it. ----

static void print_json_name(FILE *to, const new_project *p) {
    tr_json_print_string(to, tr_path_basename(p->folder));
}

static void print_markdown_name(FILE *to, const new_project *p) {
    for (const char *c = tr_path_basename(p->folder); *c; c++) {
        if (strchr("\\`*_[]<>#&$~", *c)) fputc('\\', to);
        fputc((unsigned char)*c < ' ' ? ' ' : *c, to);
    }
}

static void print_headers(FILE *to, const new_project *p) {
    (void)p;
    char installed[PATH_MAX];
    fputs(find_headers(installed), to);
}

static const struct blank {
    const char *mark;
    void (*print)(FILE *to, const new_project *p);
} blanks[] = {{"\"@NAME@\"", print_json_name}, {"@NAME@", print_markdown_name}, {"@HEADERS@", print_headers}};

static void fill_in(FILE *to, const embedded_file *template, const new_project *p) {
    const struct blank *const end = blanks + sizeof blanks / sizeof *blanks;
    for (const char *at = template->bytes; at < template->bytes + template->size;) {
        const struct blank *blank = blanks;
        while (blank < end && !starts_with(at, blank->mark)) blank++;
        if (blank == end) {
            fputc(*at++, to);
        } else {
            blank->print(to, p);
            at += strlen(blank->mark);
        }
    }
}

// ---- Writing ----

// Where a template goes within the project, or NULL if it is not for this one. A hidden file is kept as dot-NAME, so
// that it does not act on troupe's own repository.
static const char *place_of(const embedded_file *template, const new_project *p, char hidden[PATH_MAX]) {
    const char *place = path_within("templates/common", template->path);
    if (!place) place = path_within(p->templates, template->path);
    if (!place || !starts_with(place, "dot-")) return place;
    snprintf(hidden, PATH_MAX, ".%s", place + strlen("dot-"));
    return hidden;
}

static bool write_template(const embedded_file *template, const new_project *p, texts *made, tr_error *error) {
    char hidden[PATH_MAX], path[PATH_MAX];
    const char *place = place_of(template, p, hidden);
    if (!place) return true;
    if (!path_resolve(path, p->folder, place, error)) return false;
    struct stat found;
    if (lstat(path, &found) == 0)
        return tr_error_set(error, path, 0, 0, "this is in the way, so nothing was written: choose another folder");
    FILE *file = make_parents(path, made, error) ? create_file(path, error) : NULL;
    if (!file) return false;
    texts_add(made, "%s", path);
    fill_in(file, template, p);
    return close_file(file, path, error);
}

static void print_next_steps(const char *folder) {
    static const char *const steps[][2] = {{"run ", "Plays it"}, {"edit", "Opens the editor"}, {"test", "Tests it"}};
    printf("Started a game in %s\n", folder);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        printf("  troupe %s ", steps[i][0]);
        print_shell_word(stdout, folder);
        printf("  # %s\n", steps[i][1]);
    }
}

static int run(const call *call) {
    new_project p = {.templates = call->options[THREE_D].text ? "templates/3d" : "templates/2d"};
    signal(SIGXFSZ, SIG_IGN);
    tr_error error;
    texts made = {0};
    bool ok = path_locate(p.folder, call->operand, &error);
    if (ok && strchr(p.folder, '\\'))
        ok =
            tr_error_set(&error, p.folder, 0, 0, "a game's path can have no backslash, which troupe takes for a slash");
    for (const embedded_file *file = embedded_files; ok && file->path; file++)
        ok = write_template(file, &p, &made, &error);
    if (ok) {
        print_next_steps(call->operand);
    } else {
        remove_made(&made);
        tr_error_print(&error);
    }
    texts_free(&made);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command new_command = {
    .name = "new",
    .operand = "DIR",
    .summary = "Start a game",
    .details = "Writes a small game to build on, with a test and a README, and names it after DIR. That folder may\n"
               "exist, but if any of the game's files does, nothing is written.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
