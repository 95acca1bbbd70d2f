// troupe schedule: prints what a game's tick runs, in which order, and why.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <troupe/unstable/schedule.h>

#include <string.h>

enum { GROUPS, JSON, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [GROUPS] = {"--groups", "NAMES", .help = "Of the systems with a group, take only these: \"server,editor\""},
    [JSON] = {"--json", .help = "Print [{name, phase, wave, sharing, reason, waits: [{system, reason}]}] alone"},
};

static const char *const sharing_keys[] = {
    [TR_SHARING_SPLIT] = "split", [TR_SHARING_ONE_THREAD] = "one_thread", [TR_SHARING_ALONE] = "alone"};
static const char *const sharing_words[] = {
    [TR_SHARING_SPLIT] = "split over threads", [TR_SHARING_ONE_THREAD] = "on one thread", [TR_SHARING_ALONE] = "alone"};

static bool same_phase(const tr_schedule_entry *a, const tr_schedule_entry *b) {
    return strcmp(a->phase, b->phase) == 0;
}

static void print_system(FILE *to, const tr_schedule_entry *entry, int width) {
    fprintf(to, "    %-*s  %s%s%s\n", width, entry->name, sharing_words[entry->sharing], *entry->reason ? ": " : "",
            entry->reason);
    for (size_t i = 0; i < entry->wait_count; i++)
        fprintf(to, "      waits for %s: %s\n", entry->waits[i].system, entry->waits[i].reason);
}

static void print_text(FILE *to, const tr_schedule *schedule) {
    const tr_schedule_entry *first = schedule->entries, *end = first + schedule->count;
    int width = 0;
    for (const tr_schedule_entry *entry = first; entry < end; entry++)
        if (entry->wave && (int)strlen(entry->name) > width) width = (int)strlen(entry->name);
    for (const tr_schedule_entry *entry = first; entry < end; entry++) {
        const bool opens = entry == first || !same_phase(entry, entry - 1);
        if (opens) fprintf(to, "%s: %s\n", entry->phase, entry->wave ? "systems" : "hooks, object by object");
        if (!entry->wave) {
            fprintf(to, "    %s\n", entry->name);
            continue;
        }
        const bool company = entry + 1 < end && same_phase(entry, entry + 1) && entry[1].wave == entry->wave;
        if (opens || entry[-1].wave != entry->wave)
            fprintf(to, "  wave %d%s\n", entry->wave, company ? ", side by side" : "");
        print_system(to, entry, width);
    }
}

// The texts are made of C identifiers and plain words, which need no escapes.
static void print_json(FILE *to, const tr_schedule *schedule) {
    fputc('[', to);
    for (size_t i = 0; i < schedule->count; i++) {
        const tr_schedule_entry *entry = &schedule->entries[i];
        fprintf(to, "%s\n  {\"name\": \"%s\", \"phase\": \"%s\", \"wave\": %d, ", i ? "," : "", entry->name,
                entry->phase, entry->wave);
        fprintf(to, "\"sharing\": \"%s\", \"reason\": \"%s\", \"waits\": [", sharing_keys[entry->sharing],
                entry->reason);
        for (size_t j = 0; j < entry->wait_count; j++)
            fprintf(to, "%s{\"system\": \"%s\", \"reason\": \"%s\"}", j ? ", " : "", entry->waits[j].system,
                    entry->waits[j].reason);
        fputs("]}", to);
    }
    fputs("\n]\n", to);
}

static int check_groups(const tr_schedule *schedule, const char *names) {
    while (names && *(names += strspn(names, ", "))) {
        const size_t length = strcspn(names, ", ");
        bool known = false;
        for (size_t i = 0; i < schedule->group_count; i++)
            known |= strlen(schedule->groups[i]) == length && memcmp(schedule->groups[i], names, length) == 0;
        char typed[128];
        snprintf(typed, sizeof typed, "%.*s", (int)length, names);
        if (!known) return refuse_word(&schedule_command, "group", typed, schedule->groups, schedule->group_count);
        names += length;
    }
    return STATUS_FINE;
}

static int print(FILE *to, const given *given, tr_error *error) {
    tr_world *w = tr_world_create(&(tr_world_options){.groups = given[GROUPS].text});
    tr_schedule *schedule = tr_schedule_describe(w);
    tr_world_destroy(w);
    const int status = check_groups(schedule, given[GROUPS].text);
    if (status == STATUS_FINE) (given[JSON].text ? print_json : print_text)(to, schedule);
    tr_schedule_free(schedule);
    return finish_output(to, error) ? status : STATUS_BAD_DATA;
}

static int run(const call *call) {
    FILE *to = reserve_standard_output();
    tr_error error;
    project project;
    const bool loaded =
        project_open(&project, call->operand, &error) && project_load_code(&project, &error) != TR_CODE_FAILED;
    const int status = loaded ? print(to, call->options, &error) : STATUS_BAD_DATA;
    if (status == STATUS_BAD_DATA) tr_error_print(&error);
    project_close(&project);
    return status;
}

const command schedule_command = {
    .name = "schedule",
    .operand = "GAME",
    .summary = "Print the order of a game's hooks and systems",
    .details = "Prints what a tick of a GAME runs, after building its C files where they are out of date: the phases,\n"
               "the waves of systems that run side by side, how each system can use threads, and which access or\n"
               "constraint makes it wait.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
