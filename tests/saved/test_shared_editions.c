// A saved game goes from one edition of a game to another and back, each in a process of its own.
#include "support/log.h"
#include "support/test.h"

#include <troupe/core.h>
#include <troupe/save.h>
#include <troupe/unstable/save.h>

#include <dlfcn.h>

// Never returns: it ends with its verdict and its log on standard error.
static void play(const char *edition, const char *from, const char *to) {
    bool (*edition_play)(tr_world *);
    *(void **)&edition_play =
        dlsym(dlopen(test_format("%s/%s.so", TEST_MODULE_DIR, edition), RTLD_NOW), "edition_play");
    tr_world *w = tr_world_create(NULL);
    tr_error error = {.message = "the world is wrong"};
    test_log_capture();
    const bool ok = (!from || tr_world_load(w, from, &error)) && edition_play(w) && tr_world_save(w, to, &error);
    test_log_release();
    tr_fail("%s, %d unknown", ok ? "as expected" : error.message, test_log_count("the game has no component"));
}

static void a_save_survives_a_refactoring_and_a_missing_mod(void **state) {
    const char *first = test_scratch_path("first"), *second = test_scratch_path("second");
    assert_aborts("as expected, 0 unknown", play("first_edition", NULL, first));
    assert_aborts("as expected, 1 unknown", play("second_edition", first, second));
    assert_aborts("as expected, 1 unknown", play("first_edition", second, first));

    // This process has none of the types.
    tr_save_info info;
    assert_true(tr_save_inspect(second, &info, NULL));
    assert_true(info.tick == 2 && info.objects == 2 && info.components == 4);
}

TEST_MAIN(TEST(a_save_survives_a_refactoring_and_a_missing_mod))
