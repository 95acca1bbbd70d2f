// The thread pool.
#include "base/workers.h"

#include "support/test.h"

#include <dirent.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct tally {
    int by_job[100], by_worker[4];
} tally;

// Plain writes, so that ThreadSanitizer checks the pool's ordering.
static void count_job(void *context, size_t index, int worker) {
    tally *counts = context;
    counts->by_job[index]++;
    counts->by_worker[worker]++;
}

static void every_job_runs_once_in_each_of_many_runs(void **state) {
    (void)state;
    for (int threads = 0; threads <= 4; threads++) {
        tr_workers *workers = threads ? tr_workers_create(threads) : NULL;
        assert_int_equal(tr_workers_count(workers), threads ? threads : 1);
        for (size_t run = 0; run < 1000; run++) {
            tally counts = {0};
            size_t count = run % 101;
            if (run % 200 == 0) usleep(1000); // lets the helpers fall asleep
            tr_workers_run(workers, count, count_job, &counts);
            for (size_t i = 0; i < 100; i++) assert_int_equal(counts.by_job[i], i < count);
            assert_int_equal(counts.by_worker[0] + counts.by_worker[1] + counts.by_worker[2] + counts.by_worker[3],
                             count);
        }
        tr_workers_destroy(workers);
    }
}

static void wait_for_all_four(void *context, size_t index, int worker) {
    (void)index;
    atomic_int *arrived = context;
    atomic_fetch_or(arrived, 1 << worker);
    while (atomic_load(arrived) != 15) sched_yield();
    if (worker > 0) usleep(2000); // makes the caller wait in its sleep
}

static void sleeping_helpers_wake_and_work_side_by_side(void **state) {
    (void)state;
    tr_workers *workers = tr_workers_create(4);
    for (int run = 0; run < 10; run++) {
        atomic_int arrived = 0;
        usleep(1000);
        tr_workers_run(workers, 4, wait_for_all_four, &arrived);
        assert_int_equal(atomic_load(&arrived), 15);
    }
    tr_workers_destroy(workers);
}

// The threads that the kernel has running or ready to run, as one that spins always is.
static int runnable_threads(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads) return -1;
    int count = 0;
    for (const struct dirent *thread; (thread = readdir(threads)) != NULL;) {
        char path[300], status = 0;
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread->d_name);
        FILE *file = thread->d_name[0] == '.' ? NULL : fopen(path, "r");
        if (!file) continue;
        count += fscanf(file, "%*s %*s %c", &status) == 1 && status == 'R';
        fclose(file);
    }
    closedir(threads);
    return count;
}

static void idle_helpers_sleep(void **state) {
    if (runnable_threads() < 0) skip();
    tr_workers *workers = tr_workers_create(4);
    atomic_int arrived = 0;
    tr_workers_run(workers, 4, wait_for_all_four, &arrived);
    int quiet_looks = 0;
    for (int look = 0; look < 30000 && quiet_looks < 20; look++) {
        quiet_looks = runnable_threads() == 1 ? quiet_looks + 1 : 0;
        usleep(1000);
    }
    assert_int_equal(quiet_looks, 20);
    tr_workers_destroy(workers);
}

TEST_MAIN(TEST(every_job_runs_once_in_each_of_many_runs), TEST(sleeping_helpers_wake_and_work_side_by_side),
          TEST(idle_helpers_sleep))
