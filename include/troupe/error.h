// The two kinds of failure. Bad data fills a tr_error and changes nothing; a programmer error aborts. Any thread may
// call these.
#ifndef TROUPE_ERROR_H
#define TROUPE_ERROR_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// What was wrong with some data, and where. The caller owns it and need not clear it: a call fills it only when it
/// fails. Every call that takes one also takes NULL.
typedef struct tr_error {
    int line, column;  ///< From 1, the column in characters. Zero where there is no such place.
    char message[512]; ///< The cause, without the place.
    char file[1024];   ///< Empty where there is no file.
} tr_error;

/// Receives an error, which is valid during the call.
typedef void tr_error_handler(void *context, const tr_error *error);

/// Fills `error`, unless it is NULL, and gives false, so that a loader can `return tr_error_set(...)`. `file` may be
/// NULL. Long text is cut between characters. The arguments may point into `error`, to add to what it says.
TR_API bool tr_error_set(tr_error *error, const char *file, int line, int column, const char *format, ...)
    TR_PRINTF_(5, 6);

/// Writes one line to standard error: `file:line:column: cause`, less the parts that are unknown.
TR_API void tr_error_print(const tr_error *error);

/// Reports a programmer error to the log and to standard error, then aborts.
TR_API TR_NORETURN_ TR_COLD_ void tr_fail(const char *format, ...) TR_PRINTF_(1, 2);

/// TR_ASSERT(condition, format, ...) calls tr_fail unless the condition holds, in every build. The message should name
/// the call that was misused and the mend.
#define TR_ASSERT(condition, ...) (TR_LIKELY_(condition) ? (void)0 : tr_fail(__VA_ARGS__))

TR_END_C_

#endif
