// What must hold of any error and of any world.
#include "fuzz.h"

#include "base/error_text.h"
#include "saved/saved.h"

#include <troupe/history.h>

void fuzz_expect(bool ok, const tr_error *error) {
    if (!ok) fail_msg("%s", tr_error_text(error));
}

bool fuzz_refused(tr_error *error) {
    fuzz_expect(error->message[0] && error->file[0], error);
    if (getenv("TROUPE_FUZZ_VERBOSE")) tr_error_print(error);
    *error = (tr_error){0};
    return false;
}

bool fuzz_refused_at_a_place(tr_error *error) {
    fuzz_expect((error->line > 0 && error->column > 0) || !fuzz_file(error->file), error);
    return fuzz_refused(error);
}

// The plain bytes, since the compressor has a target of its own.
void fuzz_check_saving(tr_world *w, tr_world *other) {
    tr_error error = {0};
    tr_bytes first = {0}, second = {0};
    fuzz_expect(tr_saved_encode(w, &first, &error), &error);
    tr_saved *saved = tr_saved_open(first.at, first.count, NULL, &error);
    fuzz_expect(saved && tr_saved_restore(other, saved, &error) && tr_saved_encode(other, &second, &error), &error);
    assert_int_equal(tr_hash(other), tr_hash(w));
    assert_int_equal(first.count, second.count);
    assert_true(memcmp(first.at, second.at, first.count) == 0);
    tr_saved_close(saved);
    tr_array_free(&first);
    tr_array_free(&second);
}

FILE *fuzz_sink(void) {
    static FILE *sink;
    if (!sink) sink = fopen("/dev/null", "w");
    assert_non_null(sink);
    return sink;
}
