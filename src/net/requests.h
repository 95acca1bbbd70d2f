// The text that one machine may send to another.
#ifndef TROUPE_NET_REQUESTS_H
#define TROUPE_NET_REQUESTS_H

#include <stdbool.h>

/// Whether it is UTF-8 with no control characters, and so safe to show and to log.
bool tr_is_plain_text(const char *text);

#endif
