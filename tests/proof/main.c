// troupe-proof runs the scenario and holds its hashes to golden.txt. Run it in this folder.
//
//     troupe-proof SCRATCH_FOLDER [OPTION...]
//
//     --ticks N      The tick to stop at: 100000.
//     --threads N    1.
//     --print        Prints a new golden.txt, from a run with no rewinds, snapshots or saved games.
//     --golden FILE  Another file to compare with.
//     --from FILE    Starts from a saved game.
//
// It leaves late.save, from 1000 ticks before the end, in the scratch folder.
#include "scenario.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKPOINT = 1000, LINE_SIZE = 128 };

typedef struct options {
    const char *scratch, *golden, *from;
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

static void run_to_checkpoint(run *r, const options *o) {
    const Tally before = *tr_get_single(r->w, Tally);
    static uint64_t shared;
    tr_error error;
    if (tr_tick_count(r->w) + CHECKPOINT == o->ticks)
        require(tr_world_save(r->w, run_path(r, "late.save"), &error), &error);
    r->shown = 0;
    do {
        run_tick(r);
        shared = effort_count_shared();
    } while (tr_tick_count(r->w) % CHECKPOINT != 0);
    check_all_features_were_used(&before, tr_get_single(r->w, Tally));
    if (o->threads > 1 && shared == 0) stop("no system was shared among threads");

    char line[LINE_SIZE];
    const uint64_t hash = tr_hash(r->w), tick = tr_tick_count(r->w);
    (void)snprintf(line, sizeof line, "%" PRIu64 " %016" PRIx64 " %016" PRIx64, tick, hash, r->shown);
    if (o->print)
        (void)puts(line);
    else
        compare(o->golden, line);
    if (!o->print && tick == o->ticks)
        (void)printf("%s; %" PRIu64 " ticks shared among threads; Creature is type %zu\n", line, shared,
                     place_of_creature());
}

int main(int argc, char **argv) {
    const options o = parse(argc, argv);
    tr_set_log_level(TR_LOG_ERROR); // each refused activation is a warning
    effort_begin(o.threads);
    run r = {.threads = o.threads, .detours = !o.print, .scratch = o.scratch};
    run_start(&r, o.from);
    if (o.print)
        (void)puts("# The tick, tr_hash, and a digest of the frames, cues and scene files since the line before.");
    while (tr_tick_count(r.w) < o.ticks) run_to_checkpoint(&r, &o);
    tr_world_destroy(r.w);
    if (glowing != 0) stop("%d presentation components were never detached", glowing);
    return EXIT_SUCCESS;
}
