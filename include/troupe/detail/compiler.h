// What the headers ask of the compiler, spelled once for C17 and C++20.
#ifndef TROUPE_DETAIL_COMPILER_H
#define TROUPE_DETAIL_COMPILER_H

#if !defined(__GNUC__) && !defined(__clang__)
#error "troupe needs gcc or clang (on Windows, MinGW or clang)"
#endif

// Each of these lets the compiler change what arithmetic gives, and by different amounts on different machines.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__)
#error "troupe needs exact arithmetic: build without -ffast-math, -Ofast, -funsafe-math-optimizations and their parts"
#endif
#if __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16 // which differs only for half floats
#error "troupe needs exact arithmetic, which the x87 lacks: build with -msse2 -mfpmath=sse"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Marks the public interface. Every other symbol is hidden.
#define TR_API __attribute__((visibility("default")))

/// Marks what troupe-core exports to the engine's other libraries alone. It may change in any release.
#define TR_INTERNAL __attribute__((visibility("default")))

// To MinGW's gcc, plain `printf` means Microsoft's old one, which has no %zu.
#if defined(__MINGW32__) && !defined(__clang__)
#define TR_PRINTF_(format_at, arguments_at) __attribute__((__format__(__gnu_printf__, format_at, arguments_at)))
#else
#define TR_PRINTF_(format_at, arguments_at) __attribute__((__format__(__printf__, format_at, arguments_at)))
#endif
#define TR_NORETURN_ __attribute__((__noreturn__))
#define TR_UNUSED_ __attribute__((__unused__))
#define TR_COLD_ __attribute__((__cold__))
#define TR_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define TR_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)

// clang-format off
#ifdef __cplusplus
#define TR_BEGIN_C_ extern "C" {
#define TR_END_C_ }
#define TR_STATIC_ASSERT_(condition, text) static_assert(condition, text)
#define TR_ZERO_ {}
#else
#define TR_BEGIN_C_
#define TR_END_C_
#define TR_STATIC_ASSERT_(condition, text) _Static_assert(condition, text)
#define TR_ZERO_ {0}
#endif
// clang-format on

#endif
