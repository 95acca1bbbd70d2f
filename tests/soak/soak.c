// Plays an example for an hour of game time, and fails unless its memory stays flat.
//
//     troupe_soak EXAMPLE MODULE [ROUNDS [STEPS]]
//
// The example's demo plays over and over, with frames and rewinds. In each round, which is a minute, its files are
// saved again and reloaded, and now and then its code. The first half of the rounds stays in one world, since a new one
// would hide what a world hoards. Each round of the second half also saves, restores and switches scenes.
#define _XOPEN_SOURCE 700
#include "base/file.h"
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/reload.h>

#include <ftw.h>
#include <malloc.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ROUNDS = 600, STEPS_IN_A_FRAME = 10, REWIND_EVERY = 10, REWIND_TICKS = 20, CODE_EVERY = 5, KIB = 1024 };

// What the second quarter of the rounds may take beyond the first, and the fourth beyond the third, besides a
// hundredth. Old code stays loaded, and what is resident also depends on how the heap is laid out.
enum { HEAP_SLACK = 48 * KIB, RESIDENT_SLACK = 8 * KIB * KIB };

static const char *example, *built_module;
static int rounds = 60, steps_in_a_round = 3600;

static const char *folder, *module, *scene;
static tr_config *config;
static tr_app *app;
static uint64_t now;
static int rewinds, errors;
static size_t old_code; // resident bytes, which stay for good and have a limit of their own

// ---- The game's copy ----

static uint64_t tell_time(void *context) {
    return now;
}

static void pass_time(void *context, uint64_t nanoseconds) {
    now += nanoseconds;
}

static void count_error(void *context, tr_log_level level, const char *message) {
    if (level >= TR_LOG_WARN) (void)fprintf(stderr, "%s\n", message);
    errors += level == TR_LOG_ERROR;
}

// The demo's lines again and again, a second apart. An EXAMPLE.input in this folder takes the demo's place.
static const char *write_script(void) {
    const char *own = test_source_path(test_format("tests/soak/%s.input", example));
    const char *demo = test_read_text(tr_file_exists(own) ? own : test_format("%s/demo.input", folder));
    const char *path = test_scratch_path("soak.input");
    FILE *script = fopen(path, "w");
    assert_non_null(script);
    for (long start = 0, last = 0; start < (long)rounds * steps_in_a_round; start += last + 60) {
        for (const char *line = demo; *line; line += strcspn(line, "\n"), line += *line != '\0') {
            char *rest;
            const long step = *line == '\n' ? 0 : strtol(line, &rest, 10);
            if (step > last) last = step;
            if (step > 0) (void)fprintf(script, "%ld%.*s\n", start + step, (int)strcspn(rest, "\n"), rest);
        }
    }
    assert_int_equal(fclose(script), 0);
    return path;
}

static void start(void) {
    folder = test_scratch_path("game");
    module = test_scratch_path("code/game.so");
    const char *original = test_source_path(test_format("examples/%s", example));
    assert_int_equal(test_run((const char *const[]){"cp", "-r", original, folder, NULL}).status, 0);
    assert_int_equal(test_run((const char *const[]){"cp", built_module, module, NULL}).status, 0);
    tr_set_log_sink(count_error, NULL);

    static const char *code[2];
    static const tr_clock clock = {.now = tell_time, .sleep = pass_time};
    const tr_build_options build = {.cache_folder = test_scratch_path("cache")};
    const tr_app_options options = {.headless = true,
                                    .clock = &clock,
                                    .input = write_script(),
                                    .steps = UINT32_MAX,
                                    .save_folder = test_scratch_path("saves")};
    tr_error error;
    assert_non_null(config = tr_config_load(folder, NULL));
    code[0] = module;
    config->code = code;
    config->threads = 1;
    if (config->history > steps_in_a_round / 4) config->history = steps_in_a_round / 4; // so that it is soon full
    if (config->history < REWIND_TICKS) config->history = REWIND_TICKS;
    if (tr_code_load(config, &build, &error) != TR_CODE_LOADED || !(app = tr_app_create(config, &options, &error)))
        fail_msg("%s:%d: %s", error.file, error.line, error.message);
    scene = test_format("%s", tr_app_scene(app));
    tr_app_watch(app, &build);
}

// ---- What happens in a round ----

// Files are saved with a byte more, or one fewer, where that is harmless: so they have changed, and yet do not grow.
static void save_again(const char *path, bool is_text) {
    size_t size;
    char *bytes = tr_file_read(path, SIZE_MAX / 2, &size, NULL);
    assert_non_null(bytes);
    const bool is_padded = size > 0 && bytes[size - 1] == ' ';
    bytes[size] = ' ';
    static const char *unfinished; // which a thread that is loading must not meet
    if (!unfinished) unfinished = test_scratch_path("unfinished");
    FILE *file = fopen(unfinished, "wb");
    size = !is_text ? size : is_padded ? size - 1 : size + 1;
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0 && rename(unfinished, path) == 0);
    tr_free(bytes);
}

static int save_file_again(const char *path, const struct stat *status, int kind, struct FTW *position) {
    const char *extension = tr_path_extension(path);
    if (kind == FTW_F && strcmp(tr_path_basename(path), "troupe.json") != 0)
        save_again(path, strcmp(extension, ".json") == 0 || strcmp(extension, ".states") == 0);
    return 0;
}

static void run_frame(void) {
    now += (uint64_t)((double)STEPS_IN_A_FRAME * 1e9 / config->tick_rate);
    assert_true(tr_app_update(app));
}

static int code_reloads;

static void count_reload(void *context, const tr_reload *reload) {
    code_reloads += reload->kind == TR_RELOAD_CODE && *reload->path;
}

// The builder's thread keeps to the real clock, and the game waits for it. A reload in turn waits for a load in the
// background, which ends only with a step.
static void reload_code(void) {
    const int before = code_reloads;
    FILE *file = fopen(module, "ab");
    assert_true(file && fputc(0, file) == 0 && fclose(file) == 0);
    for (int waits = 0; code_reloads == before; waits++) {
        assert_true(waits < 6000 && !tr_app_reload_status(app).error);
        nanosleep(&(struct timespec){0, 10000000}, NULL);
        if (tr_app_loading(app).count > 0) run_frame();
        assert_true(tr_app_update(app));
    }
}

static void change(tr_change_kind kind, const char *name) {
    tr_error error;
    const tr_scene_change wanted = {.kind = kind, .name = name, .clear_stack = kind == TR_CHANGE_SWITCH};
    if (!tr_app_change(app, &wanted, &error)) fail_msg("%s: %s", error.file, error.message);
}

static size_t heap_in_use(void) {
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
#else
    const struct mallinfo heap = mallinfo();
#endif
    return (size_t)(unsigned)heap.uordblks + (unsigned)heap.hblkhd;
}

static size_t resident(void) {
    char text[128];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_true(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtoul(strchr(text, ' '), NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

// Gives the most that the heap held.
static size_t play_until(uint64_t step) {
    size_t most = 0;
    for (int frame = 1; tr_app_steps(app) < step; frame++) {
        run_frame();
        if (frame % REWIND_EVERY != 1) continue;
        const size_t used = heap_in_use();
        if (used > most) most = used;
        if (frame > 1) rewinds += tr_rewind(tr_app_world(app), REWIND_TICKS);
    }
    return most;
}

static size_t play_round(int round) {
    const uint64_t first = (uint64_t)round * (uint64_t)steps_in_a_round;
    const bool changes_scenes = round >= rounds / 2;
    if (changes_scenes) change(TR_CHANGE_SWITCH, scene);
    assert_int_equal(nftw(folder, save_file_again, 16, 0), 0);
    if (round % CODE_EVERY == 1) {
        const size_t before = resident();
        reload_code();
        if (resident() > before) old_code += resident() - before;
    }
    const size_t most = play_until(first + (uint64_t)steps_in_a_round * 9 / 10);
    if (changes_scenes) {
        change(TR_CHANGE_SAVE, "soak");
        change(TR_CHANGE_PUSH, scene);
        run_frame();
        change(TR_CHANGE_RESTORE, "soak");
    }
    play_until(first + (uint64_t)steps_in_a_round);
    return most;
}

// ---- The verdict ----

typedef struct span {
    size_t least, low, most; // `low` has a quarter of the samples under it
} span;

static int by_size(const void *left, const void *right) {
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static span span_of(const size_t *samples, int count) {
    size_t sorted[MOST_ROUNDS];
    memcpy(sorted, samples, (size_t)count * sizeof *sorted);
    qsort(sorted, (size_t)count, sizeof *sorted, by_size);
    return (span){sorted[0], sorted[count / 4], sorted[count - 1]};
}

static bool is_above(size_t after, size_t before, size_t slack) {
    return after > before + before / 100 + slack;
}

// A leak raises all the samples. A few move with what they happen to catch, such as a load in the background.
static bool has_grown(span before, span after, size_t slack) {
    return is_above(after.least, before.least, slack) && is_above(after.low, before.low, slack) &&
           is_above(after.most, before.most, slack);
}

static bool is_flat(const char *what, const size_t *samples, size_t slack) {
    const int quarter = rounds / 4;
    span spans[4];
    for (int i = 0; i < 4; i++) spans[i] = span_of(samples + (ptrdiff_t)i * quarter, quarter);
    print_message("%s: %s, at the peak of each quarter: %zu, %zu; %zu, %zu KiB\n", example, what, spans[0].most / KIB,
                  spans[1].most / KIB, spans[2].most / KIB, spans[3].most / KIB);
    if (!has_grown(spans[0], spans[1], slack) && !has_grown(spans[2], spans[3], slack)) return true;
    for (int i = 0; i < rounds; i++) print_message("%zu%s", samples[i] / KIB, i + 1 < rounds ? " " : "\n");
    return false;
}

static void memory_stays_flat(void **state) {
    static size_t heap[MOST_ROUNDS], pages[MOST_ROUNDS];
    start();
    tr_app_add_reload_listener(app, &(tr_reload_listener){.after = count_reload});
    for (int round = 0; round < rounds; round++) {
        heap[round] = play_round(round);
        pages[round] = resident() > old_code ? resident() - old_code : 0;
    }
    const uint64_t reloads = tr_app_reload_status(app).count;
    print_message("%s: %d steps, %d rewinds, %d reloads, %d of them of code\n", example, (int)tr_app_steps(app),
                  rewinds, (int)reloads, code_reloads);
    const bool heap_is_flat = is_flat("the heap", heap, HEAP_SLACK);
    assert_true(is_flat("resident, without old code", pages, RESIDENT_SLACK) && heap_is_flat);
    assert_true(rewinds >= rounds / 2 && code_reloads > 0);
    if (strcmp(tr_path_extension(scene), ".json") == 0)
        assert_true(reloads > (uint64_t)code_reloads);            // a map is not counted
    assert_int_equal(errors, tr_app_report_of(app).failed_lines); // a repeated demo may press what no longer shows
    tr_app_destroy(app);
    tr_config_free(config);
}

int main(int argc, char **argv) {
    if (argc > 3) rounds = (int)strtol(argv[3], NULL, 10);
    if (argc > 4) steps_in_a_round = (int)strtol(argv[4], NULL, 10);
    if (argc < 3 || rounds < 4 || rounds > MOST_ROUNDS || rounds % 4 != 0 || steps_in_a_round < 1) {
        (void)fprintf(stderr, "usage: troupe_soak EXAMPLE MODULE [ROUNDS, a multiple of 4 [STEPS in each]]\n");
        return 2;
    }
    example = argv[1];
    built_module = argv[2];
    const struct CMUnitTest tests[] = {TEST(memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
