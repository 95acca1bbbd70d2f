// troupe fmt: puts scenes and prefabs in canonical, migrated form.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/unstable/authoring.h>
#include <troupe/unstable/file.h>

#include <string.h>

enum { WRITE, CHECK, GAME, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [WRITE] = {"--write", .letter = "-w", .help = "Rewrite the files, and name those that changed"},
    [CHECK] = {"--check", .help = "Change nothing; name the files that -w would change, and fail if there are any"},
    [GAME] = {"--game", "GAME", .help = "Use this game's types, which migrating needs"},
};

typedef struct formatter {
    project project;
    FILE *to;
    tr_prefabs *prefabs; // of `folder`. Shared, so that a prefab is read and warned of once
    char folder[PATH_MAX];
    bool write, check;
    bool in_folder; // where files of other kinds are no mistake
    bool failed;
} formatter;

static void fail(formatter *f, const tr_error *error) {
    progress_end();
    tr_error_print(error);
    f->failed = true;
}

static tr_prefabs *prefabs_for(formatter *f, const char *path) {
    const char *folder = project_folder_for(&f->project, path);
    if (f->prefabs && strcmp(folder, f->folder) == 0) return f->prefabs;
    tr_prefabs_release(f->prefabs);
    snprintf(f->folder, sizeof f->folder, "%s", folder);
    return f->prefabs = tr_prefabs_create(folder);
}

static bool format_scene(formatter *f, const char *path, tr_error *error) {
    const tr_format_options formatting = {
        .stream = f->write || f->check ? NULL : f->to,
        .rewrite = f->write,
        .prefabs = prefabs_for(f, path),
    };
    bool differs = false;
    const bool ok = tr_scene_format(path, &formatting, &differs, error);
    if (differs && f->check)
        return tr_error_set(error, path, 0, 0, "it is not in canonical form; troupe fmt -w mends that");
    if (differs && f->write) fprintf(f->to, "%s\n", path);
    return ok;
}

static void format_subject(void *context, const subject *subject, const tr_error *failure) {
    formatter *f = context;
    tr_error error;
    if (!subject) {
        fail(f, failure);
    } else if (subject->kind == SUBJECT_SCENE || subject->kind == SUBJECT_OTHER) {
        if (!format_scene(f, subject->path, &error)) fail(f, &error);
    } else if (!f->in_folder) {
        tr_error_set(&error, subject->path, 0, 0, "this is %s, and only scenes and prefabs have a canonical form",
                     subject_words(subject->kind));
        fail(f, &error);
    }
}

static int run(const call *call) {
    formatter f = {.write = call->options[WRITE].text != NULL, .check = call->options[CHECK].text != NULL};
    if (f.write && f.check) return refuse_call(&fmt_command, "-w changes files and --check does not: choose one");
    if (!f.write && !f.check && (call->operand_count > 1 || tr_file_is_folder(call->operand)))
        return refuse_call(&fmt_command, "only one FILE can be printed; for more, give -w or --check");
    const char *game;
    if (choose_game(&fmt_command, call, call->options[GAME].text, &game) != STATUS_FINE) return STATUS_WRONG_CALL;

    f.to = reserve_standard_output();
    tr_error error;
    const bool opened = project_open_game(&f.project, game, &error);
    for (size_t i = 0; opened && i < call->operand_count; i++) {
        f.in_folder = tr_file_is_folder(call->operands[i]);
        if (f.in_folder || is_regular(call->operands[i]))
            visit_subjects(call->operands[i], format_subject, &f);
        else if (!format_scene(&f, call->operands[i], &error)) // a pipe can be read only once
            fail(&f, &error);
    }
    if (!opened || (!f.failed && !finish_output(f.to, &error))) fail(&f, &error);
    tr_prefabs_release(f.prefabs);
    project_close(&f.project);
    return f.failed ? STATUS_BAD_DATA : STATUS_FINE;
}

const command fmt_command = {
    .name = "fmt",
    .operand = "FILE...",
    .summary = "Print or rewrite a scene in canonical, migrated form",
    .details =
        "Prints a scene or a prefab as a save would write it: with present names and versions, every field, and\n"
        "an id for each object. Comments and unknown data are kept, and no hook runs. With -w or --check, a\n"
        "folder stands for the scenes and prefabs in it, and a game's folder brings its own --game.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
