// statescript-bench [INSTANCES]: what a tick costs with so many running scripts, 10,000 by default. Run it from the
// root of the checkout. The scripts are beside this file.
#include <troupe/troupe.h>
#include <troupe/unstable/assets.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_TICKS = 60, TICKS = 600 };

TR_STRUCT(Runner, (float, speed, .init = 5));
TR_COMPONENT(Runner);

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool measure(tr_assets *assets, const char *script, long count) {
    tr_error error;
    if (!tr_assets_check(assets, TR_TYPE(tr_statescript_file), tr_intern(script), &error))
        return tr_error_print(&error), false;
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_obj last = TR_NO_OBJ;
    for (long i = 0; i < count; i++) tr_start_statescript(w, last = tr_spawn_with(w, NULL, (Runner)), script);
    tr_input_set(w, 0, "fire", 1);
    for (int tick = 0; tick < WARM_TICKS; tick++) tr_tick(w);
    const double start = seconds_now();
    for (int tick = 0; tick < TICKS; tick++) tr_tick(w);
    const double each = (seconds_now() - start) / (double)TICKS;
    printf("%-14s %ld instances  %.2f ms a tick  %.0f ns an instance  (each fired %.0f shots)\n", script, count,
           each * 1e3, each * 1e9 / (double)count, tr_variable_get(w, last, "shots").number);
    tr_world_destroy(w);
    return true;
}

int main(int argc, char **argv) {
    const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 10000;
    if (count < 1) return fputs("usage: statescript-bench [INSTANCES]\n", stderr), 2;
    tr_assets *assets = tr_assets_create("bench/statescript");
    const bool ok = measure(assets, "waiting.states", count) && measure(assets, "rifle.states", count);
    tr_assets_destroy(assets);
    return !ok;
}
