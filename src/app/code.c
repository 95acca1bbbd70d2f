// Building a game's module in the cache, and loading it.
//
// Each game and way of compiling it has a folder there. For each source it holds NAME.o, the compiler's NAME.d, and
// NAME.stamp, which exists only while the object is whole. The module is named for all the stamps.
#include <troupe/unstable/code.h>

#include "app/code_build.h"
#include "app/code_sources.h"
#include "app/code_stamp.h"
#include "app/code_watch.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "platform/process.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const game_flags[] = {
    "-std=c17", "-fPIC", "-fvisibility=hidden", "-Wall", "-Werror=implicit-function-declaration",
};

enum { MAX_MODULE_SIZE = 1 << 30, MOST_SAID = 1 << 16 };

typedef TR_ARRAY(const char *) arguments;

typedef struct unit {
    const char *source, *object, *rule, *stamp_file;
    uint64_t stamp;
    tr_process *compiler;
    uint64_t start_time;
} unit;

typedef struct build {
    const tr_config *config;
    const tr_build_options *options;
    tr_built *built;         // NULL for the first build, which prints its messages and loads its module
    const atomic_bool *stop; // or NULL
    arguments command;       // what compiling and linking start with
    const char *folder;
    const char *stand_ins; // their source
    TR_ARRAY(unit) units;
    TR_ARRAY(unit *) stale;
    tr_map contents;
    tr_paths texts; // all that the members point to
} build;

static char *keep(build *b, char *text) {
    tr_array_push(&b->texts, text);
    return text;
}

// ---- Commands ----

static void add_arguments(arguments *command, const char *const *more, size_t count) {
    memcpy((void *)tr_array_add(command, count), (const void *)more, count * sizeof *more);
}

#define ADD(command, ...) \
    add_arguments(command, (const char *const[]){__VA_ARGS__}, TR_COUNT(((const char *const[]){__VA_ARGS__})))

// Every path in a command is absolute, so that no file's name can pass for an option.
static void make_command(build *b) {
    const tr_build_options *options = b->options;
    ADD(&b->command, options->compiler ? options->compiler : "cc");
    add_arguments(&b->command, game_flags, TR_COUNT(game_flags));
    for (const char *flag = options->flags ? options->flags : ""; *(flag += strspn(flag, " "));) {
        size_t length = strcspn(flag, " ");
        tr_array_push(&b->command, keep(b, tr_text_copy_bytes(flag, length)));
        flag += length;
    }
    ADD(&b->command, "-ffp-contract=off"); // after the user's flags, which cannot undo it
    if (options->include_folder) tr_array_push(&b->command, "-I");
    if (options->include_folder) tr_array_push(&b->command, keep(b, tr_path_absolute(options->include_folder)));
    ADD(&b->command, "-iquote", b->config->folder);
}

// Where the messages go of the program that makes `product`, or NULL for standard error.
static const char *output_for(build *b, const char *product) {
    return b->built ? keep(b, tr_text_format("%s.txt", product)) : NULL;
}

static bool finish(build *b, tr_process *process, const char *product) {
    const bool ok = tr_process_finish(process);
    const char *output = output_for(b, product);
    char *said = output ? tr_file_read(output, MAX_MODULE_SIZE, NULL, NULL) : NULL;
    if (said && b->built->said.count < MOST_SAID) tr_text_add_bytes(&b->built->said, said, strnlen(said, MOST_SAID));
    if (said) remove(output);
    tr_free(said);
    return ok;
}

// Runs the common command with `more` after it, and frees `more`.
static tr_process *start(build *b, arguments *more, const char *product, tr_error *error) {
    arguments command = {0};
    add_arguments(&command, b->command.at, b->command.count);
    add_arguments(&command, more->at, more->count);
    ADD(&command, "-o", product);
    if (b->built) ADD(&command, "-fdiagnostics-color=never");
    tr_array_push(&command, NULL);
    tr_process *process = tr_process_start(command.at, output_for(b, product), error);
    if (!process && error) tr_error_set(error, NULL, 0, 0, "the game's code needs a C compiler: %s", error->message);
    tr_array_free(&command);
    tr_array_free(more);
    return process;
}

// ---- Compiling ----

static uint64_t read_stamp(const unit *u) {
    uint64_t stamp = 0;
    size_t size;
    void *bytes = tr_file_read(u->stamp_file, sizeof stamp, &size, NULL);
    if (bytes && size == sizeof stamp) memcpy(&stamp, bytes, size);
    tr_free(bytes);
    return stamp;
}

static void plan(build *b, const tr_paths *sources) {
    tr_array_resize(&b->units, sources->count);
    for (size_t i = 0; i < sources->count; i++) {
        unit *u = &b->units.at[i];
        uint64_t name = tr_name_hash(sources->at[i]).hash;
        u->source = sources->at[i];
        u->object = keep(b, tr_text_format("%s/%016" PRIx64 ".o", b->folder, name));
        u->rule = keep(b, tr_text_format("%s/%016" PRIx64 ".d", b->folder, name));
        u->stamp_file = keep(b, tr_text_format("%s/%016" PRIx64 ".stamp", b->folder, name));
        u->stamp = read_stamp(u);
        if (u->stamp == 0 || u->stamp != tr_stamp_of(u->rule, 0, &b->contents) || !tr_file_exists(u->object))
            tr_array_push(&b->stale, u);
    }
}

static bool start_compiling(build *b, size_t index, tr_error *error) {
    unit *u = b->stale.at[index];
    if (b->stop && *b->stop) return tr_error_set(error, u->source, 0, 0, "the build was stopped");
    if (b->options->on_compile) b->options->on_compile(b->options->context, u->source, index + 1, b->stale.count);
    remove(u->stamp_file);
    arguments more = {0};
    ADD(&more, "-MMD", "-MT", "object", "-MF", u->rule, "-c", u->source);
    u->start_time = tr_file_time_now();
    return (u->compiler = start(b, &more, u->object, error)) != NULL;
}

static bool finish_compiling(build *b, unit *u, tr_error *error) {
    if (!finish(b, u->compiler, u->object)) return tr_error_set(error, u->source, 0, 0, "this file did not compile");
    // A file that was saved while the compiler ran leaves no stamp, so the next run compiles it again.
    u->stamp = tr_stamp_of(u->rule, u->start_time, &b->contents);
    return u->stamp == 0 || tr_file_write(u->stamp_file, &u->stamp, sizeof u->stamp, error);
}

// Keeps a compiler on each processor. After a failure it starts no more, and waits for those that run.
static bool compile(build *b, tr_error *error) {
    size_t started = 0, finished = 0, width = tr_processor_count();
    bool ok = true;
    while (finished < started || (ok && started < b->stale.count)) {
        if (ok && started < b->stale.count && started - finished < width)
            started += ok = start_compiling(b, started, error);
        else
            ok = finish_compiling(b, b->stale.at[finished++], ok ? error : NULL) && ok;
    }
    return ok;
}

// ---- Linking ----

static uint64_t identity_of(const build *b) {
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    for (size_t i = 0; i < b->units.count; i++) tr_hasher_add64(&hasher, b->units.at[i].stamp);
    tr_hasher_add(&hasher, b->stand_ins, strlen(b->stand_ins));
    return tr_hasher_end(&hasher);
}

// A game that is running keeps the module that it loaded, though the name is gone.
static void remove_modules(const build *b) {
    tr_paths files = {0};
    tr_folder_list(b->folder, &files, NULL);
    for (size_t i = 0; i < files.count; i++) {
        if (tr_text_ends_with(files.at[i], ".so")) remove(files.at[i]);
    }
    tr_paths_free(&files);
}

// They seldom change, so their object is kept from one link to the next. NULL on failure.
static const char *compile_stand_ins(build *b, tr_error *error) {
    const uint64_t name = tr_name_hash(b->stand_ins).hash;
    const char *object = keep(b, tr_text_format("%s/watch-%016" PRIx64 ".o", b->folder, name));
    if (tr_file_exists(object)) return object;
    const char *source = keep(b, tr_text_format("%s/watch.c", b->folder));
    const char *unfinished = keep(b, tr_text_format("%s/unfinished.o", b->folder));
    if (!tr_file_write(source, b->stand_ins, strlen(b->stand_ins), error)) return NULL;
    arguments more = {0};
    ADD(&more, "-w", "-O1", "-fno-builtin", "-fno-lto", "-c", source);
    tr_process *compiler = start(b, &more, unfinished, error);
    if (!compiler) return NULL;
    if (finish(b, compiler, unfinished) && rename(unfinished, object) == 0) return object;
    tr_error_set(error, source, 0, 0, "this file did not compile");
    return NULL;
}

static bool link_module(build *b, const char *module, tr_error *error) {
    remove_modules(b);
    const char *stand_ins = compile_stand_ins(b, error);
    if (!stand_ins) return false;
    const char *unfinished = keep(b, tr_text_format("%s/unfinished.so", b->folder));
    arguments more = {0};
    for (size_t i = 0; i < b->units.count; i++) tr_array_push(&more, b->units.at[i].object);
    ADD(&more, stand_ins, "-shared", "-lm");
    tr_process *linker = start(b, &more, unfinished, error);
    if (!linker) return false;
    return (finish(b, linker, unfinished) && rename(unfinished, module) == 0) ||
           tr_error_set(error, b->config->folder, 0, 0, "the game's code did not link");
}

// Of all that the compiler read, but for the engine's headers, which it lists only where they are not the system's.
static uint64_t fingerprint_of(build *b) {
    const char *headers = b->options->include_folder ? keep(b, tr_path_absolute(b->options->include_folder)) : NULL;
    const char *engine = headers ? keep(b, tr_text_format("%s/troupe/", headers)) : NULL;
    tr_map listed = {0};
    tr_paths inputs = {0};
    for (size_t i = 0; i < b->units.count; i++) tr_list_inputs(b->units.at[i].rule, &listed, &inputs);
    uint64_t sum = 0;
    for (size_t i = 0; i < inputs.count; i++)
        if (!engine || !tr_text_starts_with(inputs.at[i], engine)) sum += tr_fingerprint_of(inputs.at[i]);
    tr_paths_free(&inputs);
    tr_map_free(&listed);
    return sum;
}

// Reads the module, or for the first build loads it.
static bool deliver(build *b, const char *module, uint64_t identity, uint64_t fingerprint, tr_error *error) {
    if (!b->built) return tr_module_load_first(module, identity, fingerprint, error);
    b->built->fingerprint = fingerprint;
    b->built->identity = identity;
    return (b->built->module = tr_file_read(module, MAX_MODULE_SIZE, &b->built->size, error)) != NULL;
}

// The sources come last, and there are no others where a compilation got nowhere.
static void list_inputs(const build *b) {
    tr_map listed = {0};
    for (size_t i = 0; i < b->units.count; i++)
        tr_map_set(&listed, tr_hash_bytes(b->units.at[i].source, strlen(b->units.at[i].source)), 0);
    for (size_t i = 0; i < b->units.count; i++) tr_list_inputs(b->units.at[i].rule, &listed, &b->built->inputs);
    for (size_t i = 0; i < b->units.count; i++) tr_array_push(&b->built->inputs, tr_text_copy(b->units.at[i].source));
    tr_map_free(&listed);
}

static bool build_and_load(build *b, const tr_paths *sources, tr_error *error) {
    plan(b, sources);
    const bool compiled = compile(b, error);
    if (b->built) list_inputs(b);
    if (!compiled) return false;
    b->stand_ins = keep(b, tr_watch_source());
    const uint64_t identity = identity_of(b);
    const char *module = keep(b, tr_text_format("%s/game-%016" PRIx64 ".so", b->folder, identity));
    if ((b->stale.count > 0 || !tr_file_exists(module)) && !link_module(b, module, error)) return false;
    tr_error cause;
    return deliver(b, module, identity, fingerprint_of(b), &cause) ||
           tr_error_set(error, b->config->folder, 0, 0, "the game's code did not load: %s", cause.message);
}

// ---- The cache ----

// Named for the command, which holds the game's folder, and for the compiler's age. The engine's headers are among each
// object's sources. NULL if the user has no cache folder.
static const char *cache_folder(build *b) {
    const char *cache = b->options->cache_folder;
    const char *root = keep(b, cache ? tr_path_absolute(cache) : tr_folder_for_caches());
    if (!root) return NULL;
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    for (size_t i = 0; i < b->command.count; i++)
        tr_hasher_add(&hasher, b->command.at[i], strlen(b->command.at[i]) + 1);
    tr_hasher_add64(&hasher, tr_file_change_time(b->command.at[0]));
    return keep(b, tr_text_format("%s%s/games/%016" PRIx64, root, cache ? "" : "/troupe", tr_hasher_end(&hasher)));
}

static bool build_somewhere(build *b, const tr_paths *sources, tr_error *error) {
    b->folder = cache_folder(b);
    int lock = b->folder ? tr_folder_lock(b->folder) : -1;
    if (lock < 0) {
        tr_log_once(TR_LOG_WARN, "there is no cache folder to write in, so every run builds the game anew");
        if (!(b->folder = keep(b, tr_folder_make_temporary(error)))) return false;
    }
    bool ok = build_and_load(b, sources, error);
    if (b->built && lock >= 0) b->built->folder = tr_text_copy(b->folder);
    if (lock < 0)
        tr_folder_remove(b->folder);
    else
        tr_folder_unlock(lock);
    return ok;
}

// A module that somebody else builds is known by when that was.
static bool take_prebuilt(build *b, const char *module, tr_error *error) {
    if (b->built) tr_array_push(&b->built->inputs, tr_text_copy(module));
    const uint64_t fingerprint = b->options->fingerprint ? b->options->fingerprint : tr_fingerprint_of(module);
    return deliver(b, module, tr_file_change_time(module), fingerprint, error);
}

static tr_code_result run(build *b, tr_paths *sources, tr_error *error) {
    const char *first = b->config->code[0];
    if (first && !b->config->code[1] && tr_text_ends_with(first, ".so"))
        return take_prebuilt(b, first, error) ? TR_CODE_LOADED : TR_CODE_FAILED;
    if (!tr_find_sources(b->config, sources, NULL, error)) return TR_CODE_FAILED;
    if (sources->count == 0) return TR_CODE_NONE;

    make_command(b);
    const bool ok = build_somewhere(b, sources, error);
    tr_paths_free(&b->texts);
    tr_map_free(&b->contents);
    tr_array_free(&b->stale);
    tr_array_free(&b->units);
    tr_array_free(&b->command);
    return ok ? TR_CODE_LOADED : TR_CODE_FAILED;
}

tr_code_result tr_code_load(const tr_config *config, const tr_build_options *options, tr_error *error) {
    static const tr_build_options defaults;
    tr_paths sources = {0};
    const tr_code_result result =
        run(&(build){.config = config, .options = options ? options : &defaults}, &sources, error);
    tr_paths_free(&sources);
    return result;
}

bool tr_code_build(const tr_config *config, const tr_build_options *options, const atomic_bool *stop, tr_built *built,
                   tr_error *error) {
    build b = {.config = config, .options = options, .built = built, .stop = stop};
    return run(&b, &built->sources, error) != TR_CODE_FAILED;
}

void tr_built_free(tr_built *built) {
    tr_free(built->module);
    tr_free(built->folder);
    tr_paths_free(&built->sources);
    tr_paths_free(&built->inputs);
    tr_text_free(&built->said);
}
