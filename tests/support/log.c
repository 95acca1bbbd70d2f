// A log sink that collects lines in memory.
#include "support/log.h"
#include "support/test.h"

static FILE *stream;
static char *collected;
static size_t collected_size;

static void collect(void *context, tr_log_level level, const char *message) {
    (void)context;
    static const char *const names[] = {
        [TR_LOG_DEBUG] = "debug", [TR_LOG_INFO] = "info", [TR_LOG_WARN] = "warn", [TR_LOG_ERROR] = "error"};
    fprintf(stream, "%s: %s\n", names[level], message);
    fflush(stream);
}

void test_log_release(void) {
    tr_set_log_sink(NULL, NULL);
    if (stream) fclose(stream);
    stream = NULL;
}

void test_log_capture(void) {
    test_log_release();
    free(collected);
    stream = open_memstream(&collected, &collected_size);
    assert_non_null(stream);
    fflush(stream);
    tr_set_log_sink(collect, NULL);
}

const char *test_log_text(void) {
    assert_non_null(collected);
    return test_format("%s", collected);
}

int test_log_count(const char *part) {
    int count = 0;
    for (const char *at = test_log_text(); *at && (at = strstr(at, part)); at = strchr(at, '\n') + 1) count++;
    return count;
}
