// Sending a recording's bytes, within its limit, and saying why that failed.
#include "replay/outlet.h"

#include "base/file_growing.h"
#include "base/posix.h"
#include "base/text.h"

void tr_outlet_fail(tr_outlet *outlet, const char *format, ...) {
    if (outlet->failed) return;
    char cause[sizeof outlet->failure.message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    outlet->failed = !tr_error_set(&outlet->failure, outlet->path, 0, 0, "%s", cause);
}

static void fail_by_system(tr_outlet *outlet, int code) {
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0) tr_text_print_into(reason, sizeof reason, "error %d", code);
    tr_outlet_fail(outlet, "cannot %s the recording: %s", outlet->file < 0 ? "make" : "write", reason);
}

void tr_outlet_open(tr_outlet *outlet, const tr_recorder_options *options) {
    *outlet = (tr_outlet){options->write, options->context, tr_text_copy(options->path), .file = -1};
}

void tr_outlet_close(tr_outlet *outlet) {
    const int code = tr_file_end(outlet->file);
    if (code != 0) fail_by_system(outlet, code);
    tr_free(outlet->path);
}

bool tr_outlet_send_raw(tr_outlet *outlet, const void *bytes, size_t size) {
    if (!outlet->path) return outlet->write(outlet->context, bytes, size);
    errno = tr_file_grow(&outlet->file, outlet->path, bytes, size);
    return errno == 0;
}

void tr_outlet_send(tr_outlet *outlet, const tr_bytes *bytes) {
    if (bytes->failed) tr_outlet_fail(outlet, "out of memory while recording");
    if (bytes->count > TR_RECORDING_MAX_SIZE - outlet->written)
        tr_outlet_fail(outlet, "the recording has reached the limit of %d MiB", TR_RECORDING_MAX_SIZE >> 20);
    if (outlet->failed) return;
    if (tr_outlet_send_raw(outlet, bytes->at, bytes->count))
        outlet->written += bytes->count;
    else if (outlet->path)
        fail_by_system(outlet, errno);
    else
        tr_outlet_fail(outlet, "cannot write the recording: its `write` took no more");
}
