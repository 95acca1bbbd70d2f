// Scenes and saved games against a full disk, a read-only folder, a kill, and each other.
#include "support/test.h"

#include <troupe/core.h>
#include <troupe/save.h>

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

TR_STRUCT(Grain, (uint32_t, noise));
TR_COMPONENT(Grain);

enum { OLD_COUNT = 10, NEW_COUNT = 600, NOBODY = 65534 };

static const struct format {
    const char *name;
    bool (*save)(tr_world *w, const char *path, tr_error *error);
    bool (*load)(tr_world *w, const char *path, tr_error *error);
} formats[] = {{"scene", tr_scene_save, tr_scene_load}, {"game", tr_world_save, tr_world_load}};

#define each_format(format) for (const struct format *format = formats; format < formats + 2; format++)

static tr_world *heap_of(int count) {
    tr_world *w = tr_world_create(NULL);
    for (int i = 0; i < count; i++) tr_spawn_with(w, NULL, (Grain, .noise = tr_random(w)));
    return w;
}

// Makes a folder whose one file has the old world, and gives that file's path.
static const char *save_old(const struct format *format, const char *test) {
    const char *path = test_scratch_path(test_format("%s-%s/存档", test, format->name));
    tr_world *w = heap_of(OLD_COUNT);
    assert_true(format->save(w, path, NULL));
    tr_world_destroy(w);
    return path;
}

static size_t objects_in(const struct format *format, const char *path) {
    tr_world *w = tr_world_create(NULL);
    assert_true(format->load(w, path, NULL));
    const size_t count = tr_object_count(w);
    tr_world_destroy(w);
    return count;
}

static const char *folder_of(const char *path) {
    return test_format("%.*s", (int)(strrchr(path, '/') - path), path);
}

static int files_beside(const char *path) {
    DIR *folder = opendir(folder_of(path));
    int count = -3; // for ., .. and the file
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static void save_new_or_fail(const struct format *format, const char *path) {
    tr_error error;
    if (!format->save(heap_of(NEW_COUNT), path, &error)) tr_fail("%s: %s", error.file, error.message);
}

static void fill_the_disk(void (*on_refusal)(int)) {
    (void)signal(SIGXFSZ, on_refusal);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
}

static void a_full_disk_is_an_error_and_the_old_file_is_whole(void **state) {
    each_format(format) {
        const char *path = save_old(format, "full");
        assert_aborts("存档: cannot write the file: File too large", fill_the_disk(SIG_IGN);
                      save_new_or_fail(format, path));
        assert_int_equal(objects_in(format, path), OLD_COUNT);
        assert_int_equal(files_beside(path), 0);
    }
}

// The superuser may write anywhere.
static void enter_as_a_user(const char *folder) {
    if (chdir(folder) != 0 || (geteuid() == 0 && setuid(NOBODY) != 0)) tr_fail("cannot become an ordinary user");
}

static void a_read_only_folder_or_file_is_an_error_and_the_old_file_is_whole(void **state) {
    each_format(format) {
        const char *path = save_old(format, "locked"), *folder = folder_of(path);
        for (int file_is_locked = 0; file_is_locked < 2; file_is_locked++) {
            assert_true(chmod(path, file_is_locked ? 0444 : 0666) == 0 &&
                        chmod(folder, file_is_locked ? 0777 : 0555) == 0);
            assert_aborts("存档: cannot write the file: Permission denied", enter_as_a_user(folder);
                          save_new_or_fail(format, "存档"));
            assert_int_equal(objects_in(format, path), OLD_COUNT);
            assert_int_equal(files_beside(path), 0);
        }
    }
}

// Starts a process that saves the new world `times` times, and gives it once it is about to.
static pid_t start_saving(const struct format *format, const char *path, int times) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        tr_world *w = heap_of(NEW_COUNT);
        bool ok = write(ends[1], "!", 1) == 1;
        for (int i = 0; i < times && ok; i++) ok = format->save(w, path, NULL);
        _Exit(!ok);
    }
    char ready;
    assert_true(close(ends[1]) == 0 && read(ends[0], &ready, 1) == 1 && close(ends[0]) == 0);
    return child;
}

static void a_kill_at_any_moment_leaves_a_whole_file_and_no_pile(void **state) {
    test_random random = {1};
    each_format(format) {
        const char *path = save_old(format, "killed");
        for (int i = 0; i < test_iterations(25); i++) {
            const pid_t child = start_saving(format, path, 1000);
            nanosleep(&(struct timespec){0, test_random_int(&random, 0, 8000000)}, NULL);
            assert_true(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
            const size_t count = objects_in(format, path);
            assert_true(count == OLD_COUNT || count == NEW_COUNT);
            assert_true(files_beside(path) <= 1);
        }
    }
}

static void die(int number) {
    (void)!write(STDERR_FILENO, "killed", 6);
    abort();
}

static void the_next_save_clears_away_what_a_killed_one_left(void **state) {
    each_format(format) {
        const char *path = save_old(format, "littered");
        for (int i = 0; i < 3; i++) assert_aborts("killed", fill_the_disk(die); save_new_or_fail(format, path));
        assert_int_equal(files_beside(path), 1);
        save_old(format, "littered");
        assert_int_equal(files_beside(path), 0);
    }
}

static void processes_that_save_one_file_at_once_all_succeed(void **state) {
    const struct format *format = &formats[1];
    const char *path = save_old(format, "shared");
    pid_t children[3];
    for (int i = 0; i < 3; i++) children[i] = start_saving(format, path, test_iterations(15));
    for (int i = 0, status; i < 3; i++) {
        objects_in(format, path);
        assert_true(waitpid(children[i], &status, 0) == children[i] && status == 0);
    }
    assert_int_equal(objects_in(format, path), NEW_COUNT);
    assert_int_equal(files_beside(path), 0);
}

TEST_MAIN(TEST(a_full_disk_is_an_error_and_the_old_file_is_whole),
          TEST(a_read_only_folder_or_file_is_an_error_and_the_old_file_is_whole),
          TEST(a_kill_at_any_moment_leaves_a_whole_file_and_no_pile),
          TEST(the_next_save_clears_away_what_a_killed_one_left),
          TEST(processes_that_save_one_file_at_once_all_succeed))
