// The process's log. Any thread, hook or system may write to it; it is no part of a world's state.
#ifndef TROUPE_LOG_H
#define TROUPE_LOG_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// How much a message matters, least first.
typedef enum tr_log_level { TR_LOG_DEBUG, TR_LOG_INFO, TR_LOG_WARN, TR_LOG_ERROR } tr_log_level;

/// Logs one line, formatted as by printf. Control characters and bytes that are not UTF-8 are escaped, so that text
/// from a file cannot pose as another line. A message is cut at 4,000 bytes.
TR_API void tr_log(tr_log_level level, const char *format, ...) TR_PRINTF_(2, 3);

/// As tr_log, unless the same text was logged this way since the sink was last set.
TR_API void tr_log_once(tr_log_level level, const char *format, ...) TR_PRINTF_(2, 3);

/// Drops messages below `level`, and gives the level that was in force. It starts as TR_LOG_INFO.
TR_API tr_log_level tr_set_log_level(tr_log_level level);

/// Receives each message, with no line end. Calls never overlap. What a sink logs itself goes to standard error.
typedef void tr_log_sink(void *context, tr_log_level level, const char *message);

/// Sends messages to `sink`, or to standard error again if it is NULL. Once this returns the old sink is not called.
TR_API void tr_set_log_sink(tr_log_sink *sink, void *context);

TR_END_C_

#endif
