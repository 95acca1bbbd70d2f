// troupe-proof runs the scenario and holds its hashes to golden.txt. Run it in this folder.
//
//     troupe-proof SCRATCH_FOLDER [OPTION...]
//
//     --ticks N      The tick to stop at: 100000.
//     --threads N    1.
//     --print        Prints a new golden.txt, from a run with no rewinds, snapshots or saved games.
//     --golden FILE  Another file to compare with.
//     --from FILE    Starts from a saved game.
//     --replay FILE  Plays a recording instead.
//
// In the scratch folder it leaves late.save, from 1000 ticks before the end, and late.rec, a recording of those ticks.
#include "scenario.h"

#include <troupe/recording.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKPOINT = 1000, LINE_SIZE = 128 };

typedef struct options {
    const char *scratch, *golden, *from, *replay;
    uint64_t ticks;
    int threads;
    bool print;
} options;

TR_PRINTF_(1, 2) static _Noreturn void stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static options parse(int argc, char **argv) {
    if (argc < 2) stop("usage: troupe-proof SCRATCH_FOLDER [OPTION...]");
    options o = {.scratch = argv[1], .golden = "golden.txt", .ticks = 100000, .threads = 1};
    for (char **at = argv + 2; *at; at++) {
        if (strcmp(*at, "--print") == 0)
            o.print = true;
        else if (at[1] && strcmp(*at, "--ticks") == 0)
            o.ticks = strtoull(*++at, NULL, 10);
        else if (at[1] && strcmp(*at, "--threads") == 0)
            o.threads = (int)strtol(*++at, NULL, 10);
        else if (at[1] && strcmp(*at, "--golden") == 0)
            o.golden = *++at;
        else if (at[1] && strcmp(*at, "--from") == 0)
            o.from = *++at;
        else if (at[1] && strcmp(*at, "--replay") == 0)
            o.replay = *++at;
        else
            stop("unknown option, or one without its value: %s", *at);
    }
    if (o.ticks == 0 || o.ticks % CHECKPOINT != 0) stop("--ticks must be a multiple of %d", CHECKPOINT);
    return o;
}

// `line` must start one of the file's lines.
static void compare(const char *path, const char *line) {
    FILE *file = fopen(path, "r");
    if (!file) stop("cannot open %s", path);
    char golden[LINE_SIZE] = "";
    const size_t tick_length = strcspn(line, " ") + 1;
    while (strncmp(golden, line, tick_length) != 0)
        if (!fgets(golden, sizeof golden, file)) stop("%s has no line for: %s", path, line);
    (void)fclose(file);
    if (strncmp(golden, line, strlen(line)) != 0)
        stop("the run differs from %s:\n  golden: %s  here:   %s\n"
             "If the simulation was meant to change, `make golden` writes the file anew.",
             path, golden, line);
}

static void check_all_features_were_used(const Tally *before, const Tally *after) {
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (after->uses[i] == before->uses[i])
            stop("%s went unused for %d ticks", TR_TYPE(Feature)->members[i].name, CHECKPOINT);
}

// Types are numbered as they register, so this shows the link order.
static size_t place_of_creature(void) {
    size_t place = 0;
    while (tr_type_at(place) != TR_TYPE(Creature)) place++;
    return place;
}

// Gives how many ticks so far were shared among threads. `recorder` may be NULL.
static uint64_t run_to_checkpoint(run *r, tr_recorder *recorder) {
    const Tally before = *tr_get_single(r->w, Tally);
    tr_error error;
    uint64_t shared;
    r->shown = 0;
    do {
        run_tick(r);
        shared = effort_count_shared();
        if (recorder) require(tr_recorder_step(recorder, &(tr_recorder_view){.world = r->w}, &error), &error);
    } while (tr_tick_count(r->w) % CHECKPOINT != 0);
    check_all_features_were_used(&before, tr_get_single(r->w, Tally));
    return shared;
}

static tr_recorder *save_and_record(const run *r) {
    tr_error error;
    require(tr_world_save(r->w, run_path(r, "late.save"), &error), &error);
    tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.path = run_path(r, "late.rec")}, &error);
    require(recorder && tr_recorder_step(recorder, &(tr_recorder_view){.world = r->w}, &error), &error);
    return recorder;
}

static void play(run *r, const options *o) {
    char line[LINE_SIZE] = "";
    uint64_t shared = 0;
    run_start(r, o->from);
    if (o->print)
        (void)puts("# The tick, tr_hash, and a digest of the frames, cues and scene files since the last line.");
    while (tr_tick_count(r->w) < o->ticks) {
        tr_error error;
        tr_recorder *recorder = r->detours && tr_tick_count(r->w) + CHECKPOINT == o->ticks ? save_and_record(r) : NULL;
        shared = run_to_checkpoint(r, recorder);
        require(tr_recorder_finish(recorder, &error), &error);
        (void)snprintf(line, sizeof line, "%" PRIu64 " %016" PRIx64 " %016" PRIx64, tr_tick_count(r->w), tr_hash(r->w),
                       r->shown);
        if (o->print)
            (void)puts(line);
        else
            compare(o->golden, line);
    }
    if (o->threads > 1 && shared == 0) stop("no system was shared among threads");
    if (!o->print)
        (void)printf("%s; %" PRIu64 " ticks shared; Creature is type %zu\n", line, shared, place_of_creature());
    tr_world_destroy(r->w);
}

static tr_world *make_world(void *r) {
    return run_new_world(r);
}

static void play_recording(run *r, const options *o) {
    tr_error error;
    tr_recording *recording = tr_recording_open(o->replay, &error);
    require(recording != NULL, &error);
    const tr_recording_info *info = tr_recording_info_of(recording);
    require(!info->fault, info->fault);
    const tr_replay_options settings = {.make_world = make_world, .context = r, .check_keys = true};
    tr_replay *replay = tr_replay_create(recording, &settings, &error);
    require(replay != NULL, &error);
    for (uint64_t step = 1; step <= info->steps; step++) require(tr_replay_seek(replay, step, &error), &error);
    const tr_parting *parting = tr_replay_parting(replay);
    if (parting->parted || parting->types_changed) stop("%s: %s", o->replay, parting->text);

    char line[LINE_SIZE];
    tr_world *w = tr_replay_world(replay);
    (void)snprintf(line, sizeof line, "%" PRIu64 " %016" PRIx64, tr_tick_count(w), tr_hash(w));
    compare(o->golden, line);
    (void)printf("%s; %" PRIu64 " steps and %" PRIu64 " rewinds replayed\n", line, info->steps, info->rewinds);
    tr_replay_destroy(replay);
    tr_recording_close(recording);
}

int main(int argc, char **argv) {
    const options o = parse(argc, argv);
    tr_set_log_level(TR_LOG_ERROR); // each refused activation is a warning
    effort_begin(o.threads);
    run r = {.threads = o.threads, .detours = !o.print, .scratch = o.scratch};
    (o.replay ? play_recording : play)(&r, &o);
    if (glowing != 0) stop("%d presentation components were never detached", glowing);
    return EXIT_SUCCESS;
}
