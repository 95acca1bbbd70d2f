// The warning for a C library function whose result varies.
#include "support/test.h"

static const char *const prelude = "#include <troupe/troupe.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                                   "TR_STRUCT(Thing, (float, x, .init = 0.5f));\n";

static test_process play(const char *name, const char *code) {
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    test_write_text(test_format("%s/troupe.json", name), "{\"scene\": \"scene.json\"}");
    test_write_text(test_format("%s/scene.json", name), "{\"objects\": [{\"components\": [{\"type\": \"Thing\"}]}]}");
    test_write_text(test_format("%s/game.c", name), test_format("%s%s", prelude, code));
    const test_process result = test_run_troupe("run", test_scratch_path(name), "--headless", "--ticks", "3");
    if (result.status != 0) fail_msg("status %d: %s", result.status, result.err);
    return result;
}

static void a_tick_that_calls_one_is_told_once_what_to_use_and_gets_the_real_result(void **state) {
    const test_process result =
        play("loud", "static void think(tr_world *w, tr_obj o, Thing *self, float dt) {\n"
                     "    printf(\"%.3f %d \", powf(self->x, 3 * self->x), rand() >= 0);\n"
                     "}\n"
                     "TR_COMPONENT(Thing, .on_update = think);\n"
                     "TR_SYSTEM(turn, (read, Thing, t)) { printf(\"%.3f \", atan2(t->x, 2)); }");
    assert_string_equal(result.out, "0.354 1 0.245 0.354 1 0.245 0.354 1 0.245 ");
    assert_contains(result.err, "called rand during a tick");
    assert_contains(result.err, "use tr_atan2");
    assert_contains(result.err, "called powf during a tick, so a replay or another machine may differ: use tr_pow");
    assert_null(strstr(strstr(result.err, "powf") + 1, "powf"));
}

static void a_tick_that_reads_the_clock_is_told_so(void **state) {
    const test_process result =
        play("late", "#include <time.h>\n"
                     "static void think(tr_world *w, tr_obj o, Thing *self, float dt) {\n"
                     "    time_t now;\n"
                     "    printf(\"%d\", time(&now) > 1700000000 && now > 1700000000 && clock() > 0);\n"
                     "}\n"
                     "TR_COMPONENT(Thing, .on_update = think);\n");
    assert_string_equal(result.out, "111");
    assert_contains(result.err, "called time during a tick, so a replay or another machine may differ: use tr_tick");
    assert_contains(result.err, "called clock during a tick");
}

static void presentation_and_a_games_own_function_of_that_name_get_no_warning(void **state) {
    test_write_text("quiet/own.c", "int rand(void) { return 4; }\n");
    const test_process result =
        play("quiet", "TR_STRUCT(Glow, (float, x, .init = 2));\n"
                      "static void light(tr_world *w, tr_obj o, Glow *self) { printf(\"%.3f \", sinf(self->x)); }\n"
                      "TR_COMPONENT(Glow, .presentation = true, .on_attach = light);\n"
                      "static void think(tr_world *w, tr_obj o, Thing *self, float dt) {\n"
                      "    tr_add(w, o, Glow);\n"
                      "    printf(\"%d \", rand());\n"
                      "}\n"
                      "TR_COMPONENT(Thing, .on_update = think);\n"
                      "static volatile float one = 1;\n"
                      "__attribute__((destructor)) static void end(void) { printf(\"%.3f\", expf(one)); }\n");
    assert_string_equal(result.out, "0.909 4 4 4 2.718");
    assert_null(strstr(result.err, "during a tick"));
}

TEST_MAIN(TEST(a_tick_that_calls_one_is_told_once_what_to_use_and_gets_the_real_result),
          TEST(a_tick_that_reads_the_clock_is_told_so),
          TEST(presentation_and_a_games_own_function_of_that_name_get_no_warning))
