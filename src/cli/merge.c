// troupe merge: merges scenes by objects, as a merge driver for git.
#include "cli/command.h"

#include <troupe/unstable/authoring.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAME };
enum { BASE, OURS, THEIRS };

static const option options[] = {
    [NAME] = {.name = "--name", .value = "PATH", .help = "What messages call the file, since git hands over copies"},
};

static void print_problem(void *context, const tr_error *error) {
    const char *name = ((const call *)context)->options[NAME].text;
    tr_error shown = *error;
    if (name) tr_error_set(&shown, name, 0, 0, "%s", error->message);
    tr_error_print(&shown);
}

// Does what git would have done with no driver.
static int merge_by_lines(const call *c) {
    const char *const arguments[] = {"git",
                                     "merge-file",
                                     "-L",
                                     "ours",
                                     "-L",
                                     "base",
                                     "-L",
                                     "theirs",
                                     "--",
                                     c->operands[OURS],
                                     c->operands[BASE],
                                     c->operands[THEIRS],
                                     NULL};
    const pid_t child = fork();
    if (child == 0) {
        execvp(arguments[0], (char *const *)arguments);
        fprintf(stderr, "cannot run git to merge by lines instead: %s\n", strerror(errno));
        _exit(STATUS_BAD_DATA);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? STATUS_FINE : STATUS_BAD_DATA;
}

static int merge(const call *c) {
    switch (tr_scene_merge(c->operands[BASE], c->operands[OURS], c->operands[THEIRS], print_problem, (void *)c)) {
    case TR_MERGE_CLEAN: return STATUS_FINE;
    case TR_MERGE_CONFLICTS: return STATUS_BAD_DATA;
    default: fputs("Merging by lines instead.\n", stderr); return merge_by_lines(c);
    }
}

const command merge_command = {
    .name = "merge",
    .operand = "BASE OURS THEIRS",
    .summary = "Merge two edits of a scene or prefab, for git",
    .details =
        "Brings the changes from BASE to THEIRS into the file OURS, object by object and field by field. Conflicts\n"
        "are listed, and the file stays a scene. One that has comments or is no scene is merged by lines instead.\n"
        "\n"
        "To have git use it:\n"
        "  git config merge.troupe.driver 'troupe merge --name %P %O %A %B'\n"
        "  echo '*.json merge=troupe' >> .gitattributes\n",
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .run = merge,
};
