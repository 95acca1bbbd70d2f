// The table of watched functions, and the source of their stand-ins.
#include "app/code_watch.h"

#include "base/memory.h"
#include "base/simulating.h"
#include "base/text.h"

#include <troupe/log.h>

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// What gcc makes of a sine and a cosine of one angle.
void sincos(double angle, double *sine, double *cosine);
void sincosf(float angle, float *sine, float *cosine);

typedef struct watched {
    const char *name, *result, *parameters, *arguments;
    tr_any_function *real;
    const char *replacement;
    const char *written_as; // if not by its name
} watched;

// clang-format off
#define ROW(name, result, parameters, arguments, replacement, written_as) \
    {#name, result, parameters, arguments, (tr_any_function *)name, replacement, written_as}
#define OF_ONE(name, replacement) \
    ROW(name, "double", "double a", "a", replacement, NULL), ROW(name##f, "float", "float a", "a", replacement, NULL)
#define OF_TWO(name, replacement) \
    ROW(name, "double", "double a, double b", "a, b", replacement, NULL), \
    ROW(name##f, "float", "float a, float b", "a, b", replacement, NULL)

// Only names that C reserves, or a stand-in might take the place of something in another of the game's libraries.
static const watched functions[] = {
    OF_ONE(sin, "tr_sin"), OF_ONE(cos, "tr_cos"), OF_ONE(tan, "tr_tan"),
    OF_ONE(asin, "tr_asin"), OF_ONE(acos, "tr_acos"), OF_ONE(atan, "tr_atan"), OF_TWO(atan2, "tr_atan2"),
    OF_ONE(exp, "tr_exp"), OF_ONE(exp2, "tr_exp2"), OF_ONE(expm1, "tr_exp"),
    OF_ONE(sinh, "tr_exp"), OF_ONE(cosh, "tr_exp"), OF_ONE(tanh, "tr_exp"),
    OF_ONE(log, "tr_ln"), OF_ONE(log2, "tr_log2"), OF_ONE(log10, "tr_log10"), OF_ONE(log1p, "tr_ln"),
    OF_TWO(pow, "tr_pow"), OF_ONE(cbrt, "tr_pow"), OF_TWO(hypot, "tr_vec2_length"),
    OF_TWO(fmin, "tr_min"), OF_TWO(fmax, "tr_max"),
    ROW(sincos, "void", "double a, double *b, double *c", "a, b, c", "tr_sin and tr_cos", "sin and cos"),
    ROW(sincosf, "void", "float a, float *b, float *c", "a, b, c", "tr_sin and tr_cos", "sinf and cosf"),
    ROW(rand, "int", "void", "", "tr_random, or a system's random term", NULL),
    ROW(srand, "void", "unsigned a", "a", "tr_rng_seeded", NULL),
    ROW(time, "time_t", "time_t *a", "a", "tr_tick_count", NULL), // which a repeat in the same second would not show
    ROW(clock, "clock_t", "void", "", "tr_tick_count", NULL),
};
// clang-format on

static atomic_bool warned[TR_COUNT(functions)];

// They are weak, so a game's own function of the same name wins; and hidden, so only the module's calls reach them.
char *tr_watch_source(void) {
    tr_text source = {0};
    tr_text_add(&source, "#include <time.h>\nvoid (*tr_watched_function_(int index))(void);\n");
    for (size_t i = 0; i < TR_COUNT(functions); i++) {
        const watched *f = &functions[i];
        tr_text_printf(&source,
                       "__attribute__((weak, visibility(\"hidden\"))) %s %s(%s) {\n"
                       "    %s((%s (*)(%s))tr_watched_function_(%zu))(%s);\n}\n",
                       f->result, f->name, f->parameters, strcmp(f->result, "void") == 0 ? "" : "return ", f->result,
                       f->parameters, i, f->arguments);
    }
    return tr_text_take(&source);
}

tr_any_function *tr_watched_function_(int index) {
    const watched *f = &functions[index];
    if (!atomic_load_explicit(&warned[index], memory_order_relaxed) && tr_is_simulating() &&
        !atomic_exchange(&warned[index], true))
        tr_log(TR_LOG_WARN, "the game called %s during a tick, so a replay or another machine may differ: use %s",
               f->written_as ? f->written_as : f->name, f->replacement);
    return f->real;
}
