// The faults, and what must hold after each.
#include "faults/sweep.h"

#include "base/hash.h"
#include "base/reserve.h"
#include "faults/file_calls.h"

#include <troupe/log.h>
#include <troupe/unstable/file.h>

#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum fault { NO_FAULT, ONE_ALLOCATION, LATER_ALLOCATIONS, ONE_FILE_CALL, LATER_FILE_CALLS, SMALL_HEAP } fault;

static const char *const FAULT_NAMES[] = {"no fault",          "failing allocation",      "failing allocations from",
                                          "failing file call", "failing file calls from", "a heap of bytes:"};

enum { SAMPLE = 6, HEAP_SIZES = 3 };

static struct {
    bool is_on;
    fault kind;
    long at;
    long allocations, file_calls, bytes, most_bytes; // since the attempt began
    int warnings;
    char name[64];
} trial;

static long blocks;

// ---- The faults ----

static bool strikes(fault once, fault onward, long number) {
    return (trial.kind == once && number == trial.at) || (trial.kind == onward && number >= trial.at);
}

static bool count_file_call(void) {
    return strikes(ONE_FILE_CALL, LATER_FILE_CALLS, trial.file_calls++);
}

static void *reallocate(void *context, void *block, size_t size) {
    const long old = (long)malloc_usable_size(block), needed = trial.bytes + (long)size;
    if (trial.is_on) {
        if (strikes(ONE_ALLOCATION, LATER_ALLOCATIONS, trial.allocations++)) return NULL;
        if (trial.kind == SMALL_HEAP && needed > trial.at) return NULL;
        if (needed > trial.most_bytes) trial.most_bytes = needed;
    }
    blocks += !block;
    void *made = realloc(block, size);
    trial.bytes += (long)malloc_usable_size(made) - old;
    return made;
}

static void release(void *context, void *block) {
    blocks--;
    trial.bytes -= (long)malloc_usable_size(block);
    free(block);
}

static void count_warning(void *context, tr_log_level level, const char *message) {
    trial.warnings += strstr(message, "memory") || strstr(message, strerror(EIO));
}

static void name_the_trial(int number) {
    (void)!write(STDERR_FILENO, trial.name, strlen(trial.name)); // NOLINT(bugprone-signal-handler): strlen is safe too
    (void)!write(STDERR_FILENO, "\n", 1);
}

// ---- One try ----

static int entries_in(const char *path, const char *part) {
    DIR *folder = opendir(path);
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) count += strstr(entry->d_name, part) != NULL;
    closedir(folder);
    return count;
}

static bool attempt_with_fault(const operation *op, tr_error *error) {
    trial.allocations = trial.file_calls = trial.bytes = trial.most_bytes = trial.warnings = 0;
    trial.is_on = true;
    file_call_fails = count_file_call;
    const bool ok = op->attempt(error);
    file_call_fails = NULL;
    trial.is_on = false;
    tr_set_log_sink(count_warning, NULL); // in case the attempt has set its own
    return ok;
}

static void check_failure(const operation *op, tr_error *error, uint64_t before) {
    const bool is_of_files = trial.kind == ONE_FILE_CALL || trial.kind == LATER_FILE_CALLS;
    const bool is_missed = is_of_files && strstr(error->message, "no such file"); // by a mere look for it
    if (!is_missed && !strstr(error->message, is_of_files ? strerror(EIO) : "memory"))
        fail_msg("with %s, the error does not name the fault: %s", trial.name, error->message);
    if (op->outcome() != before) fail_msg("with %s, it failed and yet changed something", trial.name);
    if (!op->attempt(error)) fail_msg("after %s, it fails again: %s", trial.name, error->message);
}

// Gives the outcome, and counts a failure.
static uint64_t run(const operation *op, fault kind, long at, int *failures) {
    trial.kind = kind;
    trial.at = at;
    (void)snprintf(trial.name, sizeof trial.name, "%s %ld", FAULT_NAMES[kind], at);
    if (op->set_up) op->set_up();
    const uint64_t before = op->outcome();
    tr_error error = {0};
    if (!attempt_with_fault(op, &error)) {
        ++*failures;
        check_failure(op, &error, before);
    }
    const uint64_t after = op->outcome();
    if (op->tear_down) op->tear_down();
    tr_set_log_sink(count_warning, NULL); // which forgets what was logged once
    if (kind == NO_FAULT) assert_int_not_equal(after, before);
    return after;
}

static void check_run(const operation *op, fault kind, long at, uint64_t expected, int *failures) {
    const long blocks_before = blocks + (long)tr_reserve_blocks();
    const int descriptors = entries_in("/proc/self/fd", "");
    if (run(op, kind, at, failures) != expected && !(op->may_warn && trial.warnings > 0))
        fail_msg("with %s, it succeeded and yet lost something", trial.name);
    const long leaked = blocks + (long)tr_reserve_blocks() - blocks_before;
    if (leaked > 0) fail_msg("with %s, %ld blocks leaked", trial.name, leaked);
    if (entries_in("/proc/self/fd", "") != descriptors) fail_msg("with %s, a file stayed open", trial.name);
    static const char *scratch;
    if (!scratch) scratch = test_scratch_path(".");
    if (entries_in(scratch, ".tmp")) fail_msg("with %s, a temporary file stayed", trial.name);
}

// ---- All of them ----

// Leaves in `trial` what a run needs, once the process has what it keeps for good.
static uint64_t begin(const operation *op) {
    tr_set_allocator(&(tr_allocator){reallocate, release, NULL});
    tr_set_log_sink(count_warning, NULL);
    (void)signal(SIGABRT, name_the_trial);
    int failures = 0;
    const uint64_t expected = run(op, NO_FAULT, 0, &failures);
    check_run(op, NO_FAULT, 0, expected, &failures);
    assert_int_equal(failures, 0);
    return expected;
}

void sweep_faults(const operation *op) {
    const uint64_t expected = begin(op);
    const long allocations = trial.allocations, file_calls = trial.file_calls;
    for (fault kind = ONE_ALLOCATION; kind <= LATER_FILE_CALLS; kind++) {
        const long count = kind < ONE_FILE_CALL ? allocations : file_calls;
        const long stride = test_iterations(1) > 1 ? 1 : count / SAMPLE + 1;
        int failures = 0;
        for (long at = 0; at < count; at += stride) check_run(op, kind, at, expected, &failures);
        if (kind == LATER_ALLOCATIONS || kind == LATER_FILE_CALLS) assert_true(failures > 0 || op->may_warn);
    }
    if (test_iterations(1) > 1) print_message("%ld allocations, %ld file calls\n", allocations, file_calls);
}

void sweep_heaps(const operation *op) {
    const uint64_t expected = begin(op);
    const long needed = trial.most_bytes, sizes = test_iterations(HEAP_SIZES);
    assert_true(needed > 3L * TR_RESERVE_SIZE);
    int failures = 0;
    for (long i = 0; i < sizes; i++) check_run(op, SMALL_HEAP, needed * i / sizes, expected, &failures);
    assert_true(failures > sizes / 2);
}

uint64_t digest_of_file(const char *path) {
    size_t size;
    struct stat status;
    char *bytes = tr_file_load(path, SIZE_MAX / 2, &size, NULL);
    const uint64_t digest = bytes && stat(path, &status) == 0 ? tr_hash_bytes(bytes, size) + status.st_mode : 0;
    tr_bytes_free(bytes);
    return digest;
}
