// Text that lives as long as the test program.
#include "support/memory.h"
#include "support/test.h"

typedef struct kept_block {
    struct kept_block *previous;
    max_align_t bytes[];
} kept_block;

static kept_block *newest_block;

void *test_keep(size_t size) {
    kept_block *block = calloc(1, sizeof *block + size);
    if (!block) abort();
    block->previous = newest_block;
    newest_block = block;
    return block->bytes;
}

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);

    char *text = test_keep((size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    cmocka_print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(NULL)");
    _fail(file, line);
}
