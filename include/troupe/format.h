// Text made as by printf, with no buffer to declare and nothing to free. Any thread may call these.
#ifndef TROUPE_FORMAT_H
#define TROUPE_FORMAT_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// The room that tr_format has, in bytes.
enum { TR_FORMAT_SIZE = 1024 };

/// `tr_draw_text(frame, at, tr_format("%d points", score), &style)`. The text lasts until the end of the block, or in
/// C++ of the statement. What does not fit is cut between characters, and logged once.
#define tr_format(...) tr_format_into(TR_FORMAT_ROOM_, TR_FORMAT_SIZE, __VA_ARGS__)

/// The same in `buffer`, which it gives.
TR_API const char *tr_format_into(char *buffer, size_t capacity, const char *format, ...) TR_PRINTF_(3, 4);

#ifdef __cplusplus
struct tr_format_room_ {
    char bytes[TR_FORMAT_SIZE];
    char *at() { return bytes; }
};
#define TR_FORMAT_ROOM_ tr_format_room_().at()
#else
#define TR_FORMAT_ROOM_ ((char[TR_FORMAT_SIZE]){0})
#endif

TR_END_C_

#endif
