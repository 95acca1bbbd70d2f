// The builder's thread. It looks at files rather than being told of them, which works on any file system and however an
// editor saves.
#include "app/code_builder.h"

#include "app/code_sources.h"
#include "app/pacer.h"
#include "base/clock.h"
#include "base/hash.h"

#include <pthread.h>

#define NAP (TR_SECOND / 100)
#define SHORTEST_PAUSE (TR_SECOND / 40)

// A file is left alone for this long after a change: more may follow, and its clock is coarser than ours.
#define SETTLING (TR_SECOND / 100)

enum { PAUSE_PER_LOOK = 10 }; // so that a huge folder takes no more than a tenth of a processor

struct tr_builder {
    const tr_config *config;
    tr_build_options options;
    tr_paths texts;  // of the options
    tr_paths inputs; // of the last build
    pthread_t thread;
    atomic_bool stop, busy;
    _Atomic(tr_build_outcome *) outcome;
};

typedef struct look {
    uint64_t signature;
    uint64_t newest; // change
} look;

static void look_at(look *l, const tr_paths *files) {
    for (size_t i = 0; i < files->count; i++) {
        const uint64_t time = tr_file_change_time(files->at[i]);
        l->signature = tr_mix64(l->signature + tr_name_hash(files->at[i]).hash) + time;
        if (time > l->newest) l->newest = time;
    }
}

// Headers count whether or not anything includes them yet: one may be what the last build lacked.
static look look_around(const tr_builder *b) {
    look l = {.signature = 1};
    tr_paths found = {0};
    tr_find_sources(b->config, &found, &found, NULL);
    look_at(&l, &found);
    look_at(&l, &b->inputs);
    tr_paths_free(&found);
    return l;
}

void tr_build_outcome_free(tr_build_outcome *outcome) {
    if (outcome) tr_built_free(&outcome->built);
    tr_free(outcome);
}

// Gives the signature of what was built; or zero if a file has changed meanwhile, which makes the outcome worthless.
static uint64_t build(tr_builder *b, look before) {
    const uint64_t start = tr_file_time_now();
    tr_build_outcome *outcome = tr_alloc_zero(sizeof *outcome);
    outcome->saved_at = start - before.newest < TR_SECOND ? before.newest : start;
    outcome->ok = tr_code_build(b->config, &b->options, &b->stop, &outcome->built, &outcome->error);
    const bool undisturbed = look_around(b).signature == before.signature;

    tr_paths_free(&b->inputs);
    for (size_t i = 0; i < outcome->built.inputs.count; i++)
        tr_array_push(&b->inputs, tr_text_copy(outcome->built.inputs.at[i]));
    const look after = look_around(b);
    const bool holds = undisturbed && (after.newest < start - SETTLING / 2 || after.newest == before.newest ||
                                       after.newest > tr_file_time_now());
    tr_build_outcome_free(holds ? atomic_exchange(&b->outcome, outcome) : outcome);
    return holds ? after.signature : 0;
}

static void rest(const tr_builder *b, uint64_t time) {
    for (uint64_t slept = 0; slept < time && !b->stop; slept += NAP) tr_clock_sleep(NAP);
}

static void *watch(void *builder) {
    tr_builder *b = builder;
    for (uint64_t built = 0; !b->stop;) {
        const uint64_t start = tr_clock_now();
        const look l = look_around(b);
        const uint64_t pause = (tr_clock_now() - start) * PAUSE_PER_LOOK;
        b->busy = l.signature != built;
        if (!b->busy)
            rest(b, pause > SHORTEST_PAUSE ? pause : SHORTEST_PAUSE);
        else if (tr_file_time_now() - l.newest < SETTLING)
            rest(b, SETTLING);
        else
            built = build(b, l);
    }
    return NULL;
}

static const char *keep(tr_builder *b, const char *text) {
    tr_array_push(&b->texts, tr_text_copy(text));
    return b->texts.at[b->texts.count - 1];
}

static void free_builder(tr_builder *b) {
    tr_build_outcome_free(b->outcome);
    tr_paths_free(&b->texts);
    tr_paths_free(&b->inputs);
    tr_free(b);
}

tr_builder *tr_builder_start(const tr_config *config, const tr_build_options *options) {
    tr_builder *b = tr_alloc_zero(sizeof *b);
    b->config = config;
    b->options.compiler = keep(b, options->compiler);
    b->options.flags = keep(b, options->flags);
    b->options.include_folder = keep(b, options->include_folder);
    b->options.cache_folder = keep(b, options->cache_folder);
    b->busy = true;
    if (pthread_create(&b->thread, NULL, watch, b) == 0) return b;
    free_builder(b);
    return NULL;
}

void tr_builder_stop(tr_builder *builder) {
    if (!builder) return;
    builder->stop = true;
    pthread_join(builder->thread, NULL);
    free_builder(builder);
}

bool tr_builder_is_busy(const tr_builder *builder) {
    return builder->busy || builder->outcome;
}

tr_build_outcome *tr_builder_take(tr_builder *builder) {
    return atomic_exchange(&builder->outcome, NULL);
}
