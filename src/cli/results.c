// Checking and writing the results of a run.
#include "cli/results.h"

#include "cli/output.h"

#include <troupe/unstable/json.h>
#include <troupe/unstable/match_recording.h>
#include <troupe/unstable/recording.h>
#include <troupe/unstable/save.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *const log_levels[] = {"debug", "info", "warn", "error", NULL};

const char *const recording_endings[] = {[TR_RECORDING_WHOLE] = "whole",
                                         [TR_RECORDING_CUT] = "cut",
                                         [TR_RECORDING_CRASHED] = "crashed",
                                         [TR_RECORDING_DAMAGED] = "damaged"};

static bool names_scene(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".json") == 0;
}

// A slip on the command line must not put a binary file in the place of a script, a map or a source.
static bool check_kind(const char *path, bool (*is_kind)(const void *, size_t), const char *kind, tr_error *error) {
    struct stat found;
    FILE *old = path && stat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    char start[8];
    const size_t size = old ? fread(start, 1, sizeof start, old) : 0;
    if (old) fclose(old);
    if (size == 0 || is_kind(start, size)) return check_output(path, error);
    return tr_error_set(error, path, 0, 0, "this file is no %s, and would be lost: choose another name, or delete it",
                        kind);
}

static bool is_any_recording(const void *bytes, size_t size) {
    return tr_is_recording(bytes, size) || tr_is_match_recording(bytes, size);
}

bool check_files(const char *recording, const char *save, const char *screenshot, tr_error *error) {
    const char *const paths[] = {recording, save, screenshot};
    for (size_t i = 0; i < 3; i++) {
        if (paths[i] && paths[(i + 1) % 3] && strcmp(paths[i], paths[(i + 1) % 3]) == 0)
            return tr_error_set(error, paths[i], 0, 0, "two results cannot go in one file");
    }
    return check_kind(recording, is_any_recording, "recording", error) && check_scene_output(save, error) &&
           (!save || names_scene(save) || check_kind(save, tr_is_saved_game, "saved game", error)) &&
           check_picture_output(screenshot, error);
}

static bool save_as_named(tr_app *app, const char *path, tr_error *error) {
    return names_scene(path) ? tr_scene_save(tr_app_world(app), path, error) : tr_app_save(app, path, error);
}

bool write_files(tr_app *app, const char *save, const char *screenshot, tr_error *error) {
    return (!save || save_as_named(app, save, error)) && (!screenshot || tr_app_screenshot(app, screenshot, error));
}

// %f would follow a locale that the game has set.
void print_milliseconds(FILE *to, double milliseconds) {
    uint64_t nanoseconds = (uint64_t)(milliseconds * 1e6 + 0.5);
    fprintf(to, "%" PRIu64 ".%06" PRIu64, nanoseconds / 1000000, nanoseconds % 1000000);
}

void begin_summary(FILE *to, tr_app *app) {
    tr_world *w = tr_app_world(app);
    tr_app_report report = tr_app_report_of(app);
    uint64_t hash = tr_hash(w);
    fprintf(to, "{\"ticks\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\", \"objects\": %zu, \"tick_ms\": {\"mean\": ",
            tr_app_steps(app), hash, tr_object_count(w));
    print_milliseconds(to, report.tick_mean_ms);
    fputs(", \"p99\": ", to);
    print_milliseconds(to, report.tick_p99_ms);
    fputc('}', to);
}

bool end_summary(FILE *to, tr_error *error) {
    fputs("}\n", to);
    return fflush(to) == 0 || tr_error_set(error, NULL, 0, 0, "cannot write to standard output: %s", strerror(errno));
}

void print_difference_json(FILE *to, const tr_difference *difference) {
    static const char *const kinds[] = {
        [TR_DIFFERENCE_COMPONENT] = "component", [TR_DIFFERENCE_OBJECT] = "object",
        [TR_DIFFERENCE_SINGLETON] = "singleton", [TR_DIFFERENCE_QUEUE] = "queue",
        [TR_DIFFERENCE_INPUT] = "input",         [TR_DIFFERENCE_MODULE] = "module",
        [TR_DIFFERENCE_WORLD] = "world",
    };
    const char *const members[][2] = {{"object", difference->object},
                                      {"type", difference->type},
                                      {"field", difference->field},
                                      {"a", difference->a},
                                      {"b", difference->b}};
    fprintf(to, "{\"kind\": \"%s\", \"handle\": ", kinds[difference->kind]);
    if (difference->obj.index)
        fprintf(to, "\"%" PRIu32 ":%" PRIu32 "\"", difference->obj.index, difference->obj.generation);
    else
        fputs("null", to);
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        fprintf(to, ", \"%s\": ", members[i][0]);
        tr_json_print_string(to, members[i][1]);
    }
    fputc('}', to);
}

void print_differences_json(FILE *to, const tr_diff *diff) {
    fprintf(to, ", \"total\": %zu, \"differences\": [", diff->total);
    for (size_t i = 0; i < diff->count; i++) {
        fputs(i ? ",\n  " : "\n  ", to);
        print_difference_json(to, &diff->at[i]);
    }
    fputs(diff->count ? "\n]" : "]", to);
}
