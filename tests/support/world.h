// For tests that each want a fresh world, `w`, and a trace of what their hooks and systems did.
#ifndef TROUPE_TESTS_SUPPORT_WORLD_H
#define TROUPE_TESTS_SUPPORT_WORLD_H

#include "support/test.h"

#include <troupe/core.h>

static tr_world *w;
static char traced[4096];

/// Adds a word to the trace.
TR_UNUSED_ TR_PRINTF_(1, 2) static void trace(const char *format, ...) {
    size_t length = strlen(traced);
    if (length && length + 1 < sizeof traced) traced[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(traced + length, sizeof traced - length, format, arguments);
    va_end(arguments);
}

/// Checks the words since the last check.
#define assert_traced(expected) \
    do { \
        assert_string_equal(traced, expected); \
        traced[0] = '\0'; \
    } while (0)

#define assert_same(a, b) assert_true(tr_same(a, b))
#define assert_near(a, b) assert_float_equal(a, b, 1e-4f)
#define assert_at(position, X, Y, Z) \
    do { \
        const tr_vec3 at_ = (position); \
        assert_true(tr_vec3_distance(at_, tr_v3(X, Y, Z)) < 1e-4f); \
    } while (0)

/// Replaces `w`.
TR_UNUSED_ static void restart(tr_world_options options) {
    tr_world_destroy(w);
    w = tr_world_create(&options);
    traced[0] = '\0';
}

TR_UNUSED_ static tr_obj spawn_under(tr_obj parent, const char *name) {
    const tr_obj o = tr_spawn(w, name);
    assert_true(tr_set_parent(w, o, parent));
    return o;
}

// It runs no system that has a group.
TR_UNUSED_ static int set_up_world(void **state) {
    restart((tr_world_options){.history = 8, .groups = ""});
    return 0;
}

TR_UNUSED_ static int tear_down_world(void **state) {
    tr_world_destroy(w);
    w = NULL;
    return 0;
}

#define WORLD_TEST(function) cmocka_unit_test_setup_teardown(function, set_up_world, tear_down_world)

#endif
