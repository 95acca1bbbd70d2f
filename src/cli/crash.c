// Crash reports, on Linux. All that allocates is done beforehand, since the heap may be what broke.
#define _GNU_SOURCE // NOLINT: for dl_iterate_phdr
#include "cli/crash.h"

#include <troupe/unstable/recording.h>

#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FRAMES = 64, MOST_SHOWN = 12, NULL_PAGE = 4096, STACK_SIZE = 1 << 17, LIST_SIZE = 1 << 15 };

static struct {
    char path[PATH_MAX], addr2line[PATH_MAX];
    uintptr_t base, end;
} game;

static struct {
    _Atomic(tr_recorder *) recorder;
    const char *path;
} recording;

// ---- Finding the module ----

static int count_module(struct dl_phdr_info *module, size_t size, void *count) {
    (void)module, (void)size;
    ++*(size_t *)count;
    return 0;
}

size_t loaded_module_count(void) {
    size_t count = 0;
    dl_iterate_phdr(count_module, &count);
    return count;
}

static int note_module(struct dl_phdr_info *module, size_t size, void *to_skip) {
    (void)size;
    if ((*(size_t *)to_skip)-- > 0) return 0;
    snprintf(game.path, sizeof game.path, "%s", module->dlpi_name);
    game.base = game.end = module->dlpi_addr;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        uintptr_t end = game.base + module->dlpi_phdr[i].p_vaddr + module->dlpi_phdr[i].p_memsz;
        if (end > game.end) game.end = end;
    }
    return 1;
}

const char *loaded_module_path(size_t module) {
    const struct link_map *loaded = _r_debug.r_map;
    for (; loaded && module > 0; module--) loaded = loaded->l_next;
    return loaded ? loaded->l_name : NULL;
}

// ---- In the signal handler ----

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static const char *cause_of(const siginfo_t *fault) {
    if (fault->si_signo == SIGFPE) return "an integer was divided by zero, or its division overflowed";
    if (fault->si_signo == SIGILL) return "it reached code that the compiler knew to be undefined";
    if ((uintptr_t)fault->si_addr < NULL_PAGE && fault->si_code == SEGV_MAPERR)
        return "a NULL pointer was used, such as tr_get and tr_mut give for a component that is not there";
    return "a bad pointer was used, or the stack overflowed";
}

// addr2line tells apart the blocks of one line, as in "ship.c:14 (discriminator 2)", and has no flag against it.
static void say_plainly(char *lines) {
    for (char *noise; (noise = strstr(lines, " (discriminator "));) {
        char *rest = noise + strcspn(noise, "\n");
        *noise = 0;
        say(lines);
        lines = rest;
    }
    say(lines);
}

// The process is ending, so its standard output can go to the pipe. That never blocks: what does not fit is lost.
static bool relay(char *const *argv) {
    static char lines[LIST_SIZE];
    int ends[2];
    pid_t child;
    if (pipe2(ends, O_NONBLOCK) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 ||
        posix_spawnp(&child, argv[0], NULL, NULL, argv, environ) != 0)
        return false;
    waitpid(child, NULL, 0);
    if (read(ends[0], lines, sizeof lines - 1) > 0) say_plainly(lines);
    return true;
}

static void list_lines(void *const *frames, int count) {
    char offsets[MOST_SHOWN][2 * sizeof(uintptr_t) + 1];
    enum { FIXED = 4 };
    char *argv[FIXED + MOST_SHOWN + 1] = {game.addr2line, (char *)"-fip", (char *)"-e", game.path};
    int shown = 0;
    for (int i = 0; i < count && shown < MOST_SHOWN; i++) {
        uintptr_t address = (uintptr_t)frames[i];
        if (address < game.base || address >= game.end) continue;
        if (i > 0) address--; // a return address lies just past its call
        snprintf(offsets[shown], sizeof *offsets, "%jx", (uintmax_t)(address - game.base));
        argv[FIXED + shown] = offsets[shown];
        shown++;
    }
    if (shown == 0) return;
    say("The game's code was in, innermost first:\n");
    if (!relay(argv)) say("(unknown: addr2line is not installed)\n");
}

static void salvage(void) {
    tr_recorder *recorder = atomic_exchange(&recording.recorder, NULL);
    if (!recorder) return;
    say(tr_recorder_salvage(recorder) ? "All up to this moment is in the recording "
                                      : "The last second is missing from ");
    say(recording.path);
    say("\n");
}

static void on_crash(int number, siginfo_t *fault, void *context) {
    (void)context;
    // An abort has said why already, and a signal that somebody sent is no fault.
    if (number != SIGABRT && fault->si_code > 0) {
        say("error: the game crashed: ");
        say(cause_of(fault));
        say("\n");
    }
    salvage();
    enum { OWN_FRAMES = 2 }; // this handler, and the kernel's way back from it
    void *frames[MOST_FRAMES];
    list_lines(frames + OWN_FRAMES, backtrace(frames, MOST_FRAMES) - OWN_FRAMES);
    raise(number); // its handler was reset on entry
}

// ---- Setting up ----

static void find_addr2line(const char *compiler) {
    const char *slash = strrchr(compiler, '/');
    snprintf(game.addr2line, sizeof game.addr2line, "%.*saddr2line", slash ? (int)(slash + 1 - compiler) : 0, compiler);
    if (access(game.addr2line, X_OK) != 0) snprintf(game.addr2line, sizeof game.addr2line, "addr2line");
}

// A stack that has overflowed cannot run the handler.
static void provide_stack(void) {
    static char stack[STACK_SIZE];
    stack_t old;
    if (sigaltstack(NULL, &old) == 0 && (old.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

static void catch_crashes(void) {
    void *frame;
    backtrace(&frame, 1); // the first call loads the unwinder
    provide_stack();

    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) sigaction(signals[i], &action, NULL);
    }
}

void report_crashes(size_t module, const char *compiler) {
    const bool is_set_up = game.path[0] != 0; // for the module that this one replaces
    if (!dl_iterate_phdr(note_module, &module) || is_set_up) return;
    find_addr2line(compiler);
    catch_crashes();
}

void salvage_on_crash(tr_recorder *recorder, const char *path) {
    recording.path = path ? path : recording.path;
    recording.recorder = recorder;
    if (!recorder) return;
    catch_crashes();
    atexit(salvage);
}
