// Child processes, whose output goes through files in the scratch folder so that no pipe can fill up.
#include "support/test.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_START = 127, STATUS_SIGNALLED = 128 };

static pid_t child;
static const char *out_path, *err_path;

static void redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags, 0666);
    if (opened < 0 || dup2(opened, descriptor) < 0) _Exit(STATUS_CANNOT_START);
    if (opened != descriptor) close(opened);
}

bool test_fork(void) {
    out_path = test_scratch_path(".child-out");
    err_path = test_scratch_path(".child-err");
    fflush(NULL);
    child = fork();
    if (child < 0) fail_msg("cannot fork: %s", strerror(errno));
    if (child > 0) return false;

    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, out_path, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, err_path, O_WRONLY | O_CREAT | O_TRUNC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // cmocka would catch a crash and go on to run the remaining tests in this copy.
    static const int caught[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGABRT};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) signal(caught[i], SIG_DFL);
    return true;
}

static test_process wait_for_child(void) {
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail_msg("cannot wait for the child: %s", strerror(errno));
    }
    return (test_process){
        .status = WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status),
        .out = test_read_text(out_path),
        .err = test_read_text(err_path),
    };
}

test_process test_run(const char *const *argv) {
    if (test_fork()) {
        execvp(argv[0], (char *const *)argv);
        perror(argv[0]);
        _Exit(STATUS_CANNOT_START);
    }
    return wait_for_child();
}

void test_assert_child_aborted(const char *message, const char *file, int line) {
    test_process result = wait_for_child();
    if (result.status != STATUS_SIGNALLED + SIGABRT) {
        cmocka_print_error("expected an abort with \"%s\", got status %d and:\n%s\n", message, result.status,
                           result.err);
        _fail(file, line);
    }
    test_assert_contains(result.err, message, file, line);
}

const char *test_troupe_path(void) {
    return TEST_TROUPE;
}

void test_needs_gpu(void) {
#ifdef __SANITIZE_THREAD__
    print_message("skipped: ThreadSanitizer cannot follow the GPU driver\n");
    skip();
#endif
}
