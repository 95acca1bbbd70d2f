// The copy of the process, its bounds, and the pipe from it.
#define _GNU_SOURCE // NOLINT: for pipe2
#include "assets/confine.h"

#include "base/sanitize.h"

#include <troupe/memory.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// How many times its seconds a copy may last by the clock, in case it waits for ever.
enum { PATIENCE = 20 };

// ---- The copy ----

// The type of a resource is an enum or an int, by the C library and its feature macros.
static void lower(unsigned char resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur <= most) return;
    limit.rlim_cur = most;
    setrlimit(resource, &limit);
}

// Zero if the system does not say.
static size_t address_space(void) {
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return 0;
    (void)!fgets(text, sizeof text, file);
    (void)fclose(file);
    return strtoul(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

// The game's handlers would take a crash here for its own, and its allocator may be locked.
static void leave_the_game(void) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    tr_set_allocator(NULL);
    close(STDERR_FILENO); // the verdict is the original's to give
    (void)!open("/dev/null", O_WRONLY);
}

static _Noreturn void run_copy(const tr_confinement *confinement, int pipe_end) {
    leave_the_game();
    const size_t used = address_space();
    if (used && !TR_ASAN) lower(RLIMIT_AS, used + confinement->bytes); // which would hang as it reports the refusal
    lower(RLIMIT_CPU, confinement->seconds);
    lower(RLIMIT_CORE, 0);
    alarm(PATIENCE * confinement->seconds);
    FILE *result = fdopen(pipe_end, "w");
    if (result) confinement->work(confinement->context, result);
    _exit(!result || fclose(result) != 0);
}

// ---- The original ----

// A copy that still has more to say ends at its next write.
static bool receive(const tr_confinement *confinement, int pipe_end) {
    FILE *result = fdopen(pipe_end, "r");
    const bool ok = result && confinement->receive(confinement->context, result);
    (void)(result ? fclose(result) : close(pipe_end));
    return ok;
}

tr_confined_end tr_confine(const tr_confinement *confinement) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) return TR_CONFINED_UNSTARTED;
    const pid_t copy = fork();
    const int cause = errno;
    close(ends[copy == 0 ? 0 : 1]);
    if (copy == 0) run_copy(confinement, ends[1]);
    if (copy < 0) {
        close(ends[0]);
        errno = cause;
        return TR_CONFINED_UNSTARTED;
    }
    const bool ok = receive(confinement, ends[0]);
    while (waitpid(copy, &status, 0) < 0 && errno == EINTR) continue;
    if (ok) return TR_CONFINED_RECEIVED;
    const bool is_late = WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM);
    return is_late ? TR_CONFINED_TOO_SLOW : TR_CONFINED_CRASHED;
}
