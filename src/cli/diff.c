// troupe diff: compares two saved games or two recordings.
#include "cli/command.h"
#include "cli/project.h"
#include "cli/results.h"
#include "cli/terminal.h"

#include <troupe/recording.h>
#include <troupe/save.h>
#include <troupe/unstable/diff.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { GAME, LIMIT, JSON, OPTION_COUNT };
enum { DEFAULT_LIMIT = 20 };

static const option options[OPTION_COUNT] = {
    [GAME] = {"--game", "GAME", .help = "Use this game's code to migrate saves, and to replay up to the parting"},
    [LIMIT] = {"--limit", "N", .help = "List at most N differences, not 20", .max = UINT32_MAX},
    [JSON] = {"--json", .help = "Print {same, total, differences} and nothing else; for recordings, also the ticks"},
};

typedef struct findings {
    char *const *paths;
    size_t limit;
    tr_diff *held;      // by the files themselves
    tr_diff *with_code; // or NULL
} findings;

// ---- With the game's code ----

static bool compare_loaded(findings *f, const tr_config *config, tr_error *error) {
    tr_assets *assets = tr_assets_create(config->folder);
    tr_world *worlds[] = {tr_world_create(NULL), tr_world_create(NULL)};
    for (int i = 0; i < 2; i++) tr_world_set_assets(worlds[i], assets);
    if (tr_world_load(worlds[0], f->paths[0], error) && tr_world_load(worlds[1], f->paths[1], error))
        f->with_code = tr_diff_worlds(worlds[0], worlds[1], f->limit, error);
    for (int i = 0; i < 2; i++) tr_world_destroy(worlds[i]);
    tr_assets_destroy(assets);
    return f->with_code != NULL;
}

// A replay stands for its recording only if it has that one's hashes.
static bool reproduces(tr_app *app, const tr_recording *recording, const char *path, uint64_t step) {
    const tr_replay *replay = tr_app_replay(app, recording, false, NULL);
    const tr_parting *parting = replay && tr_app_seek(app, step, NULL) ? tr_replay_parting(replay) : NULL;
    if (parting && !parting->parted && !parting->types_changed) return true;
    tr_log(TR_LOG_INFO, "this build does not reproduce %s at tick %" PRIu64 ", so only key frames are compared", path,
           step);
    return false;
}

static bool compare_replayed(findings *f, const tr_config *config, tr_error *error) {
    const tr_diff_steps *steps = f->held->steps;
    if (!steps->parted || (steps->has_key && steps->key_step == steps->last)) return true;
    tr_recording *recordings[2] = {0};
    tr_app *apps[2] = {0};
    bool ok = true, reproduced = true;
    for (int i = 0; ok && i < 2; i++) {
        recordings[i] = tr_recording_open(f->paths[i], error);
        apps[i] = recordings[i] ? tr_app_create(config, &(tr_app_options){.headless = true}, error) : NULL;
        ok = apps[i] != NULL;
        reproduced &= ok && reproduces(apps[i], recordings[i], f->paths[i], steps->last);
    }
    if (reproduced) {
        f->with_code = tr_diff_worlds(tr_app_world(apps[0]), tr_app_world(apps[1]), f->limit, error);
        ok = f->with_code != NULL;
    }
    for (int i = 0; i < 2; i++) {
        tr_app_destroy(apps[i]);
        tr_recording_close(recordings[i]);
    }
    return ok;
}

static bool compare_with_code(findings *f, const char *game, tr_error *error) {
    project project;
    bool ok = project_open(&project, game, error);
    if (ok && project.file) ok = tr_error_set(error, game, 0, 0, "this is no game: name a folder with a troupe.json");
    ok = ok && project_load_code(&project, error) != TR_CODE_FAILED &&
         (f->held->steps ? compare_replayed : compare_loaded)(f, project.config, error);
    project_close(&project);
    return ok;
}

// ---- Printing. The command calls a recording's steps ticks, as `run` and input scripts do. ----

static const tr_diff *fields_of(const findings *f) {
    return f->with_code ? f->with_code : f->held;
}

static bool are_same(const findings *f) {
    return f->held->steps ? f->held->same : fields_of(f)->same && !f->held->extras_differ;
}

static uint64_t step_of_fields(const findings *f) {
    return f->with_code ? f->held->steps->last : f->held->steps->key_step;
}

static void print_steps(FILE *to, const findings *f) {
    const tr_diff_steps *steps = f->held->steps;
    if (steps->a_count != steps->b_count)
        fprintf(to, "The recordings have %" PRIu64 " and %" PRIu64 " ticks.\n", steps->a_count, steps->b_count);
    if (!steps->parted)
        fputs("Their states are the same for as long as both last.\n", to);
    else if (steps->last == 0)
        fputs("They differ from the start.\n", to);
    else if (steps->first == steps->last)
        fprintf(to, "They part at tick %" PRIu64 ".\n", steps->last);
    else
        fprintf(to, "They part in one of the ticks %" PRIu64 " to %" PRIu64 ".\n", steps->first, steps->last);

    if (steps->input)
        fprintf(to, "Their inputs differ at tick %" PRIu64 ": %s\n", steps->input_step, steps->input->text);
    else if (steps->last > 0)
        fputs("Their inputs are the same up to there, so the cause is in the game, its assets or its build.\n", to);
    if (f->with_code || steps->has_key)
        fprintf(to, "%s tick %" PRIu64 ":\n", f->with_code ? "Replayed to" : "In the key frames of", step_of_fields(f));
    else if (steps->parted)
        fputs("No later key frame of both shows a field that differs.\n", to);
}

static void print_text(FILE *to, const findings *f) {
    const tr_diff *fields = fields_of(f);
    if (are_same(f)) return;
    if (f->held->steps) print_steps(to, f);
    for (size_t i = 0; i < fields->count; i++) fprintf(to, "%s\n", fields->at[i].text);
    if (fields->total > fields->count)
        fprintf(to, "%zu of %zu differences are listed: see --limit.\n", fields->count, fields->total);
    if (f->held->extras_differ)
        fputs(
            "They differ in what is saved beside the world: the scenes' files, further scenes, or the game's state.\n",
            to);
}

static void print_steps_json(FILE *to, const findings *f) {
    const tr_diff_steps *steps = f->held->steps;
    fprintf(to, ", \"ticks\": [%" PRIu64 ", %" PRIu64 "], \"parting\": ", steps->a_count, steps->b_count);
    fprintf(to, steps->parted ? "{\"first\": %" PRIu64 ", \"last\": %" PRIu64 "}" : "null", steps->first, steps->last);
    fprintf(to, steps->input ? ", \"input\": {\"tick\": %" PRIu64 ", \"difference\": " : ", \"input\": null",
            steps->input_step);
    if (steps->input) print_difference_json(to, steps->input);
    if (steps->input) fputc('}', to);
    fprintf(to, f->with_code || steps->has_key ? ", \"tick\": %" PRIu64 : ", \"tick\": null", step_of_fields(f));
}

static void print_json(FILE *to, const findings *f) {
    const tr_diff *fields = fields_of(f);
    fprintf(to, "{\"same\": %s", are_same(f) ? "true" : "false");
    if (f->held->steps)
        print_steps_json(to, f);
    else
        fprintf(to, ", \"extras_differ\": %s", f->held->extras_differ ? "true" : "false");
    print_differences_json(to, fields);
    fputs("}\n", to);
}

static int run(const call *call) {
    const given *given = call->options;
    FILE *to = reserve_standard_output();
    tr_error error;
    findings f = {.paths = call->operands, .limit = given[LIMIT].text ? (size_t)given[LIMIT].number : DEFAULT_LIMIT};
    f.held = tr_diff_files(f.paths[0], f.paths[1], f.limit, &error);
    bool ok = f.held && (!given[GAME].text || compare_with_code(&f, given[GAME].text, &error));
    if (ok) (given[JSON].text ? print_json : print_text)(to, &f);
    if (ok && fflush(to) != 0)
        ok = tr_error_set(&error, NULL, 0, 0, "cannot write to standard output: %s", strerror(errno));
    if (!ok) tr_error_print(&error);
    const int status = ok && are_same(&f) ? STATUS_FINE : STATUS_BAD_DATA;
    tr_diff_free(f.held);
    tr_diff_free(f.with_code);
    return status;
}

const command diff_command = {
    .name = "diff",
    .operand = "A B",
    .summary = "Compare two saved games or recordings",
    .details = "Compares two saved games field by field, and prints each difference as `place: A's value != B's`. For\n"
               "two recordings it finds the first tick at which they part, says whether their inputs differed, and\n"
               "compares their next key frames. It needs no game code. It prints nothing if they are the same, and\n"
               "its exit status is 1 if they are not.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
