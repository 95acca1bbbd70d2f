// Loading the shim around Jolt. Jolt uses AVX2 from the moment that it is loaded, so nothing links it: the processor is
// asked first, and a game without bodies never gets this far.
#define _GNU_SOURCE // for dladdr

#include "physics/physics.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHIM "troupe-jolt.so"

#ifdef __x86_64__
#include <cpuid.h>

static bool processor_suits(void) {
    unsigned a, b, c, d;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("popcnt") &&
           __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C) && __get_cpuid(0x80000001, &a, &b, &c, &d) &&
           (c & bit_LZCNT);
}
#else
static bool processor_suits(void) {
    return true;
}
#endif

static const tr_jolt *jolt;
static tr_error failure;

// Whether the shim is in the folder of `file`, or at `relative` from there.
static bool is_near(const char *file, const char *relative, char path[PATH_MAX]) {
    const char *slash = file && file[0] == '/' ? strrchr(file, '/') : NULL;
    return slash && snprintf(path, PATH_MAX, "%.*s/%s" SHIM, (int)(slash - file), file, relative) < PATH_MAX &&
           access(path, F_OK) == 0;
}

static void *open_shim(void) {
    const char *named = getenv("TROUPE_JOLT");
    if (named && *named) return dlopen(named, RTLD_NOW);
    Dl_info engine = {0};
    dladdr((const void *)&jolt, &engine);
    char program[PATH_MAX] = "", path[PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) program[0] = '\0';
    if (is_near(engine.dli_fname, "", path) || is_near(program, "", path) || is_near(program, "../lib/", path))
        return dlopen(path, RTLD_NOW);
    return dlopen(SHIM, RTLD_NOW); // by the program's run path
}

static void load(void) {
    if (!processor_suits()) {
        tr_error_set(&failure, NULL, 0, 0, "rigid bodies need a processor with AVX2, which this one lacks");
        return;
    }
    void *shim = open_shim(), *address = shim ? dlsym(shim, "tr_jolt_open") : NULL;
    if (!address) {
        tr_error_set(&failure, NULL, 0, 0,
                     "rigid bodies need " SHIM ": put it beside the program, or name it in TROUPE_JOLT (%s)",
                     dlerror());
        return;
    }
    tr_jolt_opener *open;
    memcpy((void *)&open, (const void *)&address, sizeof open);
    if (!(jolt = open(TR_JOLT_VERSION)))
        tr_error_set(&failure, NULL, 0, 0, SHIM " was built for another version of troupe or of Jolt: build it again");
}

const tr_jolt *tr_jolt_load(tr_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!jolt && error) *error = failure;
    return jolt;
}

const char *tr_physics_build(tr_error *error) {
    return tr_jolt_load(error) ? jolt->build : NULL;
}
