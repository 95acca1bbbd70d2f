// What every test includes: cmocka, and helpers for files, processes, assertions and seeded inputs.
//
//     static void a_new_world_is_empty(void **state) { ... }
//     TEST_MAIN(TEST(a_new_world_is_empty), ...)
//
// A helper that cannot do its job fails the running test. Text that a helper gives lives until the program ends.
#ifndef TROUPE_TESTS_SUPPORT_TEST_H
#define TROUPE_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// ---- Running tests ----

#define TEST(function) cmocka_unit_test(function)

/// Defines a main that runs the listed tests. Its optional argument is a pattern of test names, such as '*rewind*'.
#define TEST_MAIN(...) \
    int main(int argc, char **argv) { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        if (argc > 1) cmocka_set_test_filter(argv[1]); \
        return cmocka_run_group_tests(tests, NULL, NULL) != 0; \
    }

/// Skips the running test under ThreadSanitizer, which cannot follow the GPU driver. Call it before drawing.
void test_needs_gpu(void);

// ---- Text ----

/// Formats as printf does.
const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Fails unless `part` occurs in `text`, and then shows both.
#define assert_contains(text, part) test_assert_contains((text), (part), __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

// ---- Files ----

/// The absolute path of `name` in this program's scratch folder, which is removed at exit. Makes the folders above it.
const char *test_scratch_path(const char *name);

/// Writes the file `name` in the scratch folder, and gives its path.
const char *test_write_text(const char *name, const char *text);
const char *test_write_bytes(const char *name, const void *bytes, size_t size);

/// The content of the file at `path`, followed by a zero byte.
const char *test_read_text(const char *path);
const void *test_read_bytes(const char *path, size_t *size);

/// The absolute path of a file in the checkout, such as "examples/platformer".
const char *test_source_path(const char *relative);

/// The absolute path of a file of the data set in ../shared/data, beside the checkout. Where the file is absent, this
/// skips the running test, or fails it if the environment variable CI is set.
const char *test_data_path(const char *relative);

// ---- Processes ----

typedef struct test_process {
    int status; // the exit status, or 128 plus the signal that ended it
    const char *out, *err;
} test_process;

/// Runs a program to its end, with no shell and an empty standard input. `argv` ends with NULL.
test_process test_run(const char *const *argv);

/// The absolute path of this build's troupe command.
const char *test_troupe_path(void);

/// Runs this build's troupe command: test_run_troupe("run", game, "--headless").
#define test_run_troupe(...) test_run((const char *const[]){test_troupe_path(), __VA_ARGS__, NULL})

/// Fails unless the statement aborts with `message` somewhere on standard error. The statement runs in a forked copy of
/// the program, so it changes nothing here, and threads that were started before it do not exist for it.
#define assert_aborts(message, ...) \
    do { \
        if (test_fork()) { \
            __VA_ARGS__; \
            _Exit(0); \
        } \
        test_assert_child_aborted((message), __FILE__, __LINE__); \
    } while (0)
bool test_fork(void);
void test_assert_child_aborted(const char *message, const char *file, int line);

// ---- Seeded inputs for property tests ----

/// The same seed gives the same numbers everywhere: test_random random = {42}.
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t test_random_bits(test_random *random);

/// From 0 to `bound` - 1.
uint32_t test_random_below(test_random *random, uint32_t bound);

/// From `min` to `max`, both included.
int test_random_int(test_random *random, int min, int max);
float test_random_float(test_random *random, float min, float max);

/// `count` times the environment variable TROUPE_TEST_SCALE, which is 1 unless set.
int test_iterations(int count);

#endif
