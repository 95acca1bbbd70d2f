// The troupe command: chooses a subcommand.
#include "cli/command.h"
#include "cli/disk.h"
#include "cli/online.h"

#include <troupe/unstable/spelling.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &new_command,    &run_command,    &edit_command,  &test_command,     &pack_command,
    &replay_command, &render_command, &check_command, &fmt_command,      &info_command,
    &schema_command, &merge_command,  &diff_command,  &schedule_command, &shader_command,
    &serve_command,  &host_command,   &join_command,  &netsim_command,   &token_command,
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands, SUMMARY_COLUMN = 26 };

static void print_usage(FILE *to) {
    fputs("Usage: troupe COMMAND [ARGUMENT...]\n\nCommands:\n", to);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        int width = fprintf(to, "  %s %s", commands[i]->name, commands[i]->operand);
        fprintf(to, "%*s%s\n", width < SUMMARY_COLUMN ? SUMMARY_COLUMN - width : 1, "", commands[i]->summary);
    }
    fputs("\nOptions:\n"
          "  --help                  Print this text; after a command, print its own\n"
          "  --version               Print the version\n"
          "\nExit status: 0 fine, 1 bad data or a failed check, 2 a wrong call.\n",
          to);
}

// `arguments` starts with the command's name. This returns only on failure.
static int become_program(const command *command, char **arguments) {
    char path[PATH_MAX];
    tr_error error;
    if (find_program(path, command->program, &error)) {
        arguments[0] = path;
        execv(path, arguments);
        disk_failed(&error, path, "start it");
    }
    tr_error_print(&error);
    return STATUS_BAD_DATA;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_WRONG_CALL;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        print_usage(stdout);
        return STATUS_FINE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("troupe " TR_VERSION_TEXT);
        return STATUS_FINE;
    }

    const char *name = argv[help ? 2 : 1];
    const char *words[COMMAND_COUNT + 2] = {"--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        words[i + 2] = commands[i]->name;
        if (strcmp(name, commands[i]->name) != 0) continue;
        if (commands[i]->program && !help) return become_program(commands[i], argv + 1);
        return command_main(commands[i], help ? (char *[]){"--help", NULL} : argv + 2);
    }
    if (access(name, F_OK) == 0 && !tr_nearest_word(name, words, COMMAND_COUNT + 2)) {
        fprintf(stderr, "troupe: \"%s\" is no command; to play it, put \"run\" before it\n", name);
        return STATUS_WRONG_CALL;
    }
    return refuse_word(NULL, name[0] == '-' ? "option" : "command", name, words, COMMAND_COUNT + 2);
}
