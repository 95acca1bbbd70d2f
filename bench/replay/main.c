// replay-bench: the size of a recording of the platformer, played by a bot, and the time of seeks in it. It fails if a
// seek does not give the world that the run had, or if any minute takes more than 50 KB.
#include "bot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 3600, MOST_BYTES_A_MINUTE = 50000, ROUNDS = 3, SEED = 1 };

typedef struct run {
    tr_config *config;
    size_t steps;
    uint64_t *hashes; // by step
    unsigned char *bytes;
    size_t size, worst_minute;
} run;

static double milliseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static bool keep(void *context, const void *bytes, size_t size) {
    run *r = context;
    unsigned char *grown = realloc(r->bytes, r->size + size);
    if (!grown) return false;
    r->bytes = grown;
    memcpy(grown + r->size, bytes, size);
    r->size += size;
    return true;
}

static bool record(run *r, bool mouse, tr_error *error) {
    static bot bot;
    if (!bot_start(&bot, "tests/examples/scripts", SEED, error)) return false;
    tr_app *app = tr_app_create(r->config, &(tr_app_options){.headless = true, .steps = r->steps}, error);
    bool ok = app && tr_app_record(app, &(tr_recorder_options){.write = keep, .context = r}, error);
    for (size_t step = 0, minute_start = 0; ok && step <= r->steps; step++) {
        if (step > 0) bot_play(&bot, app, mouse);
        if (step > 0) tr_app_update(app);
        r->hashes[step] = tr_hash(tr_app_world(app));
        if (r->size - minute_start > r->worst_minute) r->worst_minute = r->size - minute_start;
        if (step > 0 && step % MINUTE == 0) minute_start = r->size;
    }
    ok = ok && tr_app_stop_recording(app, error);
    tr_app_destroy(app);
    printf("play      %d deaths, %d restarts, %d levels finished\n", bot.deaths, bot.restarts, bot.levels_finished);
    return ok;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each starts from the far end of the recording, so that nothing is at hand, and the least of a few rounds counts.
static bool time_seeks(const run *r, tr_app *app, size_t stride, tr_error *error) {
    double *times = calloc(r->steps / stride + 1, sizeof *times), most_work = 0;
    size_t count = 0;
    bool ok = times != NULL;
    for (size_t step = 0; ok && step <= r->steps; step += stride, count++) {
        for (int round = 0; ok && round < ROUNDS; round++) {
            ok = tr_app_seek(app, step < r->steps / 2 ? r->steps : 0, error);
            const double start = milliseconds(CLOCK_MONOTONIC), work = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
            ok = ok && tr_app_seek(app, step, error);
            const double time = milliseconds(CLOCK_MONOTONIC) - start;
            if (round == 0 || time < times[count]) times[count] = time;
            most_work = fmax(most_work, milliseconds(CLOCK_PROCESS_CPUTIME_ID) - work);
            if (ok && tr_hash(tr_app_world(app)) != r->hashes[step])
                ok = tr_error_set(error, NULL, 0, 0, "a seek to tick %zu gives another world than the run had", step);
        }
    }
    if (ok) {
        qsort(times, count, sizeof *times, by_value);
        printf("seeks     %zu: median %.2f ms, worst %.2f ms (most processor time in any round: %.2f ms)\n", count,
               times[count / 2], times[count - 1], most_work);
    }
    free(times);
    return ok;
}

static bool replay(const run *r, size_t stride, tr_error *error) {
    const double start = milliseconds(CLOCK_MONOTONIC);
    tr_recording *recording = tr_recording_open_bytes(r->bytes, r->size, NULL, error);
    if (!recording) return false;
    const tr_recording_info *info = tr_recording_info_of(recording);
    printf("holds     %zu steps: %zu ticks, %zu rewinds, %zu key frames; opens in %.1f ms\n", (size_t)info->steps,
           (size_t)info->ticks, (size_t)info->rewinds, (size_t)info->key_frames, milliseconds(CLOCK_MONOTONIC) - start);
    printf("size      %.1f KB a minute, worst minute %.1f KB\n",
           (double)r->size / 1e3 * (double)MINUTE / (double)r->steps, (double)r->worst_minute / 1e3);
    tr_app *app = tr_app_create(r->config, &(tr_app_options){.headless = true}, error);
    const bool ok = app && tr_app_replay(app, recording, false, error) && time_seeks(r, app, stride, error);
    tr_app_destroy(app);
    tr_recording_close(recording);
    return ok && (r->worst_minute <= MOST_BYTES_A_MINUTE || tr_error_set(error, NULL, 0, 0, "a minute takes too much"));
}

int main(int argc, char **argv) {
    const bool mouse = argc > 1 && strcmp(argv[argc - 1], "--mouse") == 0;
    const size_t minutes = argc - mouse > 1 ? strtoul(argv[1], NULL, 10) : 10;
    const size_t stride = argc - mouse > 2 ? strtoul(argv[2], NULL, 10) : 7;
    if (argc - mouse > 3 || minutes == 0 || minutes > 1000 || stride == 0) {
        fputs("usage, from the checkout's root: replay-bench [MINUTES [TICKS-BETWEEN-SEEKS]] [--mouse]\n", stderr);
        return 2;
    }
    tr_error error = {.message = "out of memory"};
    run r = {.config = tr_config_load("examples/platformer", &error), .steps = minutes * MINUTE};
    r.hashes = calloc(r.steps + 1, sizeof *r.hashes);
    const bool ok = r.config && r.hashes && record(&r, mouse, &error) && replay(&r, stride, &error);
    if (!ok) tr_error_print(&error);
    free(r.hashes);
    free(r.bytes);
    tr_config_free(r.config);
    return !ok;
}
