// Where the bytes of a recording go, be it of a run or of a match: to a file, or to the caller's `write`. It keeps the
// first failure, and takes nothing after that.
#ifndef TROUPE_REPLAY_OUTLET_H
#define TROUPE_REPLAY_OUTLET_H

#include "base/bytes.h"

#include <troupe/recording.h>

typedef struct tr_outlet {
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
    char *path; // if it writes to `file` instead
    int file;
    size_t written;
    bool failed;
    tr_error failure;
} tr_outlet;

// The file is not touched until something is sent, so that a failure before then leaves the old one.
TR_INTERNAL void tr_outlet_open(tr_outlet *outlet, const tr_recorder_options *options);

// Frees all but the failure.
TR_INTERNAL void tr_outlet_close(tr_outlet *outlet);

TR_INTERNAL void tr_outlet_send(tr_outlet *outlet, const tr_bytes *bytes);

// The same for a signal handler, with no check and no record. A file's failure is left in errno.
bool tr_outlet_send_raw(tr_outlet *outlet, const void *bytes, size_t size);

TR_INTERNAL void tr_outlet_fail(tr_outlet *outlet, const char *format, ...) TR_PRINTF_(2, 3);

#endif
