// A timer for the time. For the memory, the peak of what was resident, and a cap on the address space as a safety net.
#include "faults/bounds.h"

#include "base/sanitize.h"
#include "support/test.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#ifdef NDEBUG
enum { SLOWNESS = 1 };
#else
enum { SLOWNESS = 10 };
#endif

enum { MIB = 1 << 20, FOR_LIBRARIES = 512, FOR_THE_SANITIZER = TR_ASAN ? 400 : 0 };

static const int SIGNALS[] = {SIGPROF, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static char subject[1024];
static size_t ceiling; // in MiB
static struct rlimit old_limit;
static struct sigaction old_actions[SIGNAL_COUNT];

static void say_last_words(int number) {
    const char *verdict = number == SIGPROF ? "out of time: " : "crashed: ";
    (void)!write(STDERR_FILENO, verdict, strlen(verdict));
    (void)!write(STDERR_FILENO, subject, strlen(subject));
    _Exit(1);
}

static size_t peak(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss / 1024;
}

static void measure(size_t *mapped, size_t *resident) {
    char text[128], *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_true(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    *mapped = strtoul(text, &rest, 10) * (size_t)sysconf(_SC_PAGESIZE) / MIB;
    *resident = strtoul(rest, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) / MIB;
}

void bounds_begin(const char *what, int seconds, size_t mebibytes) {
    (void)snprintf(subject, sizeof subject, "%s\n", what);
    size_t mapped, resident;
    measure(&mapped, &resident);
    ceiling = resident + mebibytes * (TR_ASAN ? 2 : 1) + FOR_THE_SANITIZER;
    if (ceiling < peak()) ceiling = peak();
    if (!old_limit.rlim_max) getrlimit(RLIMIT_AS, &old_limit);
    const rlim_t most = (mapped + 2 * mebibytes + FOR_LIBRARIES) * MIB;
    if (!TR_ASAN) setrlimit(RLIMIT_AS, &(struct rlimit){most, old_limit.rlim_max});
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = say_last_words}, &old_actions[i]);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)seconds * SLOWNESS}, NULL);
}

void bounds_end(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(SIGNALS[i], &old_actions[i], NULL);
    setrlimit(RLIMIT_AS, &old_limit);
    if (peak() > ceiling) fail_msg("%zu MiB too much memory: %s", peak() - ceiling, subject);
}
