// Reading a subcommand's arguments, and printing its help.
#include "cli/command.h"

#include <troupe/unstable/spelling.h>

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *before_name(const command *command) {
    return command && !command->is_program ? "troupe " : "";
}

int refuse_call(const command *command, const char *format, ...) {
    const char *name = command ? command->name : "troupe";
    fprintf(stderr, "%s%s: ", before_name(command), name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nSee %s%s --help.\n", before_name(command), name);
    return STATUS_WRONG_CALL;
}

int refuse_word(const command *command, const char *kind, const char *typed, const char *const *words, size_t count) {
    const char *nearest = tr_nearest_word(typed, words, count);
    if (nearest) return refuse_call(command, "unknown %s \"%s\"; did you mean \"%s\"?", kind, typed, nearest);
    return refuse_call(command, "unknown %s \"%s\"", kind, typed);
}

static void print_option(const option *option) {
    int width = option->letter ? printf("  %s, ", option->letter) : printf("  ");
    width += printf("%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static int print_help(const command *command) {
    printf("Usage: %s%s %s%s[OPTION...]\n\n%s\n\nOptions:\n", before_name(command), command->name, command->operand,
           *command->operand ? " " : "", command->details);
    for (size_t i = 0; i < command->option_count; i++) print_option(&command->options[i]);
    print_option(&(option){"--help", .help = "Print this text"});
    return STATUS_FINE;
}

static int read_number(const command *command, const option *option, given *out) {
    const char *text = out->text;
    errno = 0;
    out->number = strtoull(text, NULL, 10);
    bool digits = *text && text[strspn(text, "0123456789")] == 0;
    if (digits && errno == 0 && out->number >= option->min && out->number <= option->max) return STATUS_FINE;
    return refuse_call(command, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option->name,
                       option->min, option->max, text);
}

static int read_choice(const command *command, const option *option, given *out) {
    for (out->number = 0; option->choices[out->number]; out->number++) {
        if (strcmp(option->choices[out->number], out->text) == 0) return STATUS_FINE;
    }
    return refuse_word(command, option->value, out->text, option->choices, (size_t)out->number);
}

static int refuse_option(const command *command, const char *argument, size_t length) {
    const char *names[MAX_OPTIONS + 1] = {"--help"};
    for (size_t i = 0; i < command->option_count; i++) names[i + 1] = command->options[i].name;
    char typed[128];
    snprintf(typed, sizeof typed, "%.*s", (int)length, argument);
    return refuse_word(command, "option", typed, names, command->option_count + 1);
}

static bool spells(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

// Reads `--name`, `--name=value` or `--name value` at `*next`, in arguments that end with NULL, and moves past it.
static int read_option(const command *command, char ***next, call *call) {
    const char *argument = *(*next)++;
    size_t length = strcspn(argument, "=");
    const option *option = command->options, *end = option + command->option_count;
    while (option < end && !spells(option->name, argument, length) && !spells(option->letter, argument, length))
        option++;
    if (option == end) return refuse_option(command, argument, length);

    given *out = &call->options[option - command->options];
    out->text = argument[length] ? argument + length + 1 : NULL;
    if (!option->value) {
        if (out->text) return refuse_call(command, "%s takes no value", option->name);
        out->text = "";
        return STATUS_FINE;
    }
    // `--save --json` is a forgotten value, not a file called --json.
    if (!out->text && **next && strncmp(**next, "--", 2) != 0) out->text = *(*next)++;
    if (!out->text || !*out->text) return refuse_call(command, "%s needs a value: %s", option->name, option->value);
    if (option->repeats && call->repeated_count == MAX_REPEATS)
        return refuse_call(command, "%s is given more than the limit of %d times", option->name, MAX_REPEATS);
    if (option->repeats) call->repeated[call->repeated_count++] = out->text;
    if (option->choices) return read_choice(command, option, out);
    return option->max ? read_number(command, option, out) : STATUS_FINE;
}

// Holds the operands to the words that stand for them.
static int check_operands(const command *command, const call *call) {
    size_t taken = 0;
    for (const char *word = command->operand; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " "), bare = (int)strcspn(word, " .");
        if (taken == call->operand_count && *word == '[') break;
        do {
            if (taken == call->operand_count || !*call->operands[taken++])
                return refuse_call(command, "say which %.*s", bare, word);
        } while (bare < length && taken < call->operand_count);
        word += length;
    }
    if (taken == call->operand_count) return STATUS_FINE;
    const char *extra = call->operands[taken];
    if (taken == 0) return refuse_call(command, "it takes only options, and \"%s\" is none", extra);
    if (taken == 1) return refuse_call(command, "one %s is enough; \"%s\" is a second", command->operand, extra);
    return refuse_call(command, "it takes %s; \"%s\" is one too many", command->operand, extra);
}

int command_main(const command *command, char **arguments) {
    char **operands = arguments; // gathered over the arguments that have been read
    call call = {.operands = operands};
    bool options_ended = false;
    while (*arguments) {
        const char *argument = *arguments;
        if (options_ended || argument[0] != '-') {
            operands[call.operand_count++] = *arguments++;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
            arguments++;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            return print_help(command);
        } else if (read_option(command, &arguments, &call) != STATUS_FINE) {
            return STATUS_WRONG_CALL;
        }
    }
    call.operand = call.operand_count ? operands[0] : NULL;
    return check_operands(command, &call) == STATUS_FINE ? command->run(&call) : STATUS_WRONG_CALL;
}
