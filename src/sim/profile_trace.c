// A profile's spans in the Trace Event format: one complete event for each, on a track for each thread.
#include "base/file.h"
#include "reflect/json_writer.h"
#include "sim/profile.h"

#include <stdlib.h>

enum { TRACE_VERSION = 1, PROCESS = 1 };

static const char *const categories[] = {
    [TR_PROFILE_PHASE] = "phase", [TR_PROFILE_SYSTEM] = "system", [TR_PROFILE_HOOK] = "hook"};

// A span before those inside it, whose nodes are newer than its own.
static int by_nesting(const void *a, const void *b) {
    const tr_profile_span *x = a, *y = b;
    if (x->start != y->start) return x->start < y->start ? -1 : 1;
    if (x->end != y->end) return x->end > y->end ? -1 : 1;
    return (x->node > y->node) - (x->node < y->node);
}

static void put_microseconds(tr_json_writer *out, const char *key, uint64_t nanoseconds) {
    tr_json_write_key(out, key);
    tr_json_write_double(out, (double)nanoseconds / 1000);
}

static void begin_member(tr_json_writer *out, const char *key) {
    tr_json_write_key(out, key);
    tr_json_begin_object(out, TR_JSON_INLINE);
}

static void begin_event(tr_json_writer *out, const char *name, const char *phase, uint32_t worker) {
    tr_json_begin_object(out, TR_JSON_INLINE);
    tr_json_put_string(out, "name", name);
    tr_json_put_string(out, "ph", phase);
    tr_json_put_uint(out, "pid", PROCESS);
    tr_json_put_uint(out, "tid", PROCESS + (uint64_t)worker);
}

static void write_label(tr_json_writer *out, const char *what, uint32_t worker, const char *label) {
    begin_event(out, what, "M", worker);
    begin_member(out, "args");
    tr_json_put_string(out, "name", label);
    tr_json_end(out);
    tr_json_end(out);
}

static void write_labels(tr_json_writer *out, const tr_profile_span *spans, size_t count) {
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++)
        if (spans[i].worker > last) last = spans[i].worker;
    write_label(out, "process_name", 0, "troupe");
    write_label(out, "thread_name", 0, "main");
    for (uint32_t worker = 1; worker <= last; worker++) {
        char label[32];
        tr_text_print_into(label, sizeof label, "worker %u", (unsigned)worker);
        write_label(out, "thread_name", worker, label);
    }
}

static void write_span(tr_json_writer *out, const tr_profile_node *node, const tr_profile_span *span, uint64_t origin) {
    const tr_profile_kind kind = node->entry.kind;
    begin_event(out, node->entry.name, "X", span->worker);
    tr_json_put_string(out, "cat", categories[kind]);
    put_microseconds(out, "ts", span->start - origin);
    put_microseconds(out, "dur", span->end - span->start);
    if (kind != TR_PROFILE_PHASE || node->stage == TR_STAGE_TICK) {
        begin_member(out, "args");
        tr_json_put_uint(out,
                         kind == TR_PROFILE_HOOK     ? "calls"
                         : kind == TR_PROFILE_SYSTEM ? "rows"
                                                     : "tick",
                         span->amount);
        tr_json_end(out);
    }
    tr_json_end(out);
}

bool tr_profile_save_trace(const tr_profile *profile, const char *path, tr_error *error) {
    TR_ASSERT(profile->span_limit, "tr_profile_save_trace: this profile keeps no spans: create it with .trace_spans");
    const size_t count = profile->span_count < profile->span_limit ? (size_t)profile->span_count : profile->span_limit;
    tr_profile_span *spans = memcpy(tr_alloc(count * sizeof *spans), profile->spans, count * sizeof *spans);
    qsort(spans, count, sizeof *spans, by_nesting);

    tr_json_writer out = {0};
    tr_json_begin_object(&out, TR_JSON_LINES);
    tr_json_write_key(&out, "traceEvents");
    tr_json_begin_array(&out, TR_JSON_LINES);
    write_labels(&out, spans, count);
    for (size_t i = 0; i < count; i++) write_span(&out, &profile->nodes.at[spans[i].node], &spans[i], spans[0].start);
    tr_json_end(&out);
    tr_json_put_string(&out, "displayTimeUnit", "ns");
    begin_member(&out, "otherData");
    tr_json_put_uint(&out, "troupe", TRACE_VERSION);
    tr_json_put_uint(&out, "dropped_spans", profile->span_count - count);
    tr_json_end(&out);
    tr_json_end(&out);

    const bool written = tr_file_write(path, out.text.at, out.text.count, error);
    tr_json_writer_free(&out);
    tr_free(spans);
    return written;
}
