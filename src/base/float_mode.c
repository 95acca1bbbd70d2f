// Reads and writes the processor's control register, since C has no word for flushing subnormal numbers to zero.
#include "base/float_mode.h"

#include <troupe/log.h>

#if defined(__SSE2__)

enum { UNUSUAL = 0xe040 }; // in MXCSR: flush results to zero, the two bits of rounding, and read subnormals as zero

static uint64_t get_mode(void) {
    return __builtin_ia32_stmxcsr();
}
static void set_mode(uint64_t mode) {
    __builtin_ia32_ldmxcsr((uint32_t)mode);
}

#elif defined(__aarch64__)

enum { UNUSUAL = 0x1c00003 }; // in FPCR: flush to zero, the two bits of rounding, and the two that imitate x86

static uint64_t get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#else // WebAssembly has one mode only

enum { UNUSUAL = 0 };

static uint64_t get_mode(void) {
    return 0;
}
static void set_mode(uint64_t mode) {
    (void)mode;
}

#endif

void tr_float_mode_reset(void) {
    const uint64_t mode = get_mode();
    if (TR_LIKELY_(!(mode & UNUSUAL))) return;
    set_mode(mode & ~(uint64_t)UNUSUAL);
    tr_log_once(TR_LOG_WARN, "something changed how this thread rounds or flushes floats, perhaps a library that was "
                             "built with -ffast-math; troupe has changed it back, to keep the simulation exact");
}
