// How `troupe run` builds a game's code.
#include "platform/folder.h"
#include "platform/process.h"
#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *game;

// Each test gets a game and a cache of its own. The name holds all that a shell or a make rule would trip over.
static int set_up(void **state) {
    (void)state;
    static int count;
    game = test_format("-游戏 #%d $HOME 'a' \"b\":;%%s", ++count);
    setenv("XDG_CACHE_HOME", test_scratch_path(test_format("缓存 %d", count)), 1);
    unsetenv("TROUPE_CC");
    unsetenv("TROUPE_CFLAGS");
    test_write_text(test_format("%s/troupe.json", game), "{}");
    return 0;
}
#define BUILD_TEST(function) cmocka_unit_test_setup(function, set_up)

static const char *put(const char *name, const char *text) {
    return test_write_text(test_format("%s/%s", game, name), text);
}

// A source file that prints the string `expression` when it is loaded.
static const char *saying(const char *includes, const char *expression) {
    return test_format("#include <stdio.h>\n%s\n__attribute__((constructor)) static void say(void) { puts(%s); }\n",
                       includes, expression);
}

static test_process run(void) {
    return test_run_troupe("run", test_scratch_path(game), "--headless", "--ticks", "1", "--log", "debug");
}

static void assert_runs(const char *output, int compiled) {
    test_process result = run();
    if (result.status != 0) fail_msg("status %d: %s", result.status, result.err);
    assert_string_equal(result.out, output);
    int count = 0;
    for (const char *at = result.err; (at = strstr(at, "compiling ")); at++) count++;
    assert_int_equal(count, compiled);
}

static void assert_fails(const char *message) {
    test_process result = run();
    assert_contains(result.err, message);
    assert_int_equal(result.status, 1);
}

static void only_what_changed_is_compiled_again(void **state) {
    (void)state;
    const char *header = put("my words/词.h", "#define WORD \"one\"\n");
    put("-o a.c", saying("#include \"my words/词.h\"", "WORD"));
    const char *second = put("deep/er/@b.c", saying("", "\"b\""));
    assert_runs("one\nb\n", 2);
    assert_runs("one\nb\n", 0);

    // The same size and an older time, as after unpacking an archive.
    put("my words/词.h", "#define WORD \"two\"\n");
    assert_int_equal(utimensat(AT_FDCWD, header, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    assert_runs("two\nb\n", 1);
    assert_int_equal(remove(second), 0);
    assert_runs("two\n", 0);
    assert_int_equal(remove(header), 0);
    assert_fails("词.h");
}

static void tests_art_builds_and_hidden_folders_are_left_out_unless_listed(void **state) {
    (void)state;
    put("src/build/wall.c", saying("", "\"wall\""));
    put("tests/a.c", saying("", "\"test\""));
    static const char *const others[] = {"art/a.c", "build/a.c", ".git/a.c", ".#a.c", "out/a.c", "out/CMakeCache.txt"};
    for (size_t i = 0; i < TR_COUNT(others); i++) put(others[i], "#error");
    assert_int_equal(symlink("..", test_scratch_path(test_format("%s/src/loop", game))), 0);
    assert_runs("wall\n", 1);

    put("troupe.json", "{\"code\": [\"tests/a.c\", \"tests\"]}");
    assert_runs("test\n", 1);
    put("troupe.json", "{\"code\": []}");
    assert_runs("", 0);
    put("troupe.json", "{\"code\": \"gone.c\"}");
    assert_fails("gone.c: ");
}

static void a_compile_error_is_shown_and_never_runs_the_old_code(void **state) {
    (void)state;
    put("a.c", saying("", "\"old\""));
    assert_runs("old\n", 1);
    put("a.c", "\nint broken = ;\n");
    assert_fails("a.c:2:");
    assert_fails("a.c: this file did not compile");
    put("a.c", saying("", "\"old\""));
    assert_runs("old\n", 1);
}

static void missing_and_doubled_definitions_are_named(void **state) {
    (void)state;
    put("a.c", saying("const char *nowhere(void);", "nowhere()"));
    assert_fails("nowhere");
    put("a.c", "int twice = 1;\n");
    put("b.c", "int twice = 2;\n");
    assert_fails("did not link");
    put("a.c", "#include <troupe/game.h>\nTR_GAME();\n");
    put("b.c", "#include <troupe/game.h>\nTR_GAME();\n");
    assert_fails("a game has one TR_GAME");
}

static void a_missing_compiler_is_named(void **state) {
    (void)state;
    put("a.c", saying("", "\"a\""));
    setenv("TROUPE_CC", test_scratch_path("no-such-cc"), 1);
    assert_fails("needs a C compiler");
}

static void the_game_folder_is_never_written_to_even_with_no_cache(void **state) {
    (void)state;
    put("a.c", saying("", "\"a\""));
    uint64_t changed = tr_file_change_time(test_scratch_path(game));
    assert_runs("a\n", 1);
    setenv("XDG_CACHE_HOME", test_write_text("a file", ""), 1);
    assert_runs("a\n", 1);
    assert_int_equal(tr_file_change_time(test_scratch_path(game)), changed);
}

static void runs_at_the_same_time_share_one_build(void **state) {
    (void)state;
    put("a.c", "int a = 1;\n");
    put("b.c", "int b = 1;\n");
    const char *argv[] = {test_troupe_path(), "run", test_scratch_path(game), "--headless", "--ticks=1", NULL};
    tr_process *runs[4];
    for (size_t i = 0; i < TR_COUNT(runs); i++) assert_non_null(runs[i] = tr_process_start(argv, NULL, NULL));
    for (size_t i = 0; i < TR_COUNT(runs); i++) assert_true(tr_process_finish(runs[i]));
    assert_runs("", 0);
}

static void a_module_that_is_already_built_is_just_loaded(void **state) {
    (void)state;
    put("a.c", saying("", "\"built\""));
    assert_runs("built\n", 1);
    const char *found = test_run((const char *const[]){"find", getenv("XDG_CACHE_HOME"), "-name", "*.so", NULL}).out;
    assert_int_equal(rename(test_format("%.*s", (int)strcspn(found, "\n"), found), put("game.so", "")), 0);

    put("a.c", "#error");
    put("troupe.json", "{\"code\": \"game.so\"}");
    assert_runs("built\n", 0);
    put("game.so", "not a module");
    assert_fails("game.so: ");
}

// A game that runs `statement`, which is on line 4 of a.c, with a const world `seen` and a writable one `w`.
static void put_game(const char *statement) {
    put("a.c", test_format("#include <troupe/troupe.h>\nTR_STRUCT(Score, (int32_t, points));\n"
                           "static void step(tr_app *app, tr_world *w) { const tr_world *seen = w; (void)seen;\n"
                           "%s\n}\nTR_GAME(.between_ticks = step);\n",
                           statement));
}

static void a_mistake_in_a_macro_is_shown_at_the_line_of_the_game(void **state) {
    (void)state;
    put_game("tr_add(w, tr_spawn(w, \"a\"), Scroe);");
    const char *messages = run().err, *line = strstr(messages, "error: ");
    assert_non_null(line);
    while (line > messages && line[-1] != '\n') line--;
    assert_contains(test_format("%.*s", (int)strcspn(line, "\n"), line), "a.c:4:");
    put_game("tr_single(seen, Score)->points++;");
    assert_fails("this file did not compile");
}

static void a_crash_or_an_assertion_names_the_line_of_the_game(void **state) {
    (void)state;
    put_game("tr_mut(w, tr_spawn(w, \"a\"), tr_transform)->position.x += 1;");
    test_process result = run();
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "a.c:4");
    bool sanitized = strstr(result.err, "Sanitizer") || strstr(result.err, "runtime error");
    if (!sanitized) assert_contains(result.err, "error: the game crashed: a NULL pointer");

    put_game("for (size_t i = 0; i <= tr_object_count(w); i++) tr_app_destroy(app);");
    result = run();
    assert_int_equal(result.status, 128 + SIGABRT);
    assert_contains(result.err, "a.c:4\n");
    assert_null(strstr(result.err, "discriminator"));
}

static void flags_from_the_environment_reach_the_compiler(void **state) {
    (void)state;
    put("a.c", saying("#ifndef LOUD\n#define LOUD 0\n#endif", "LOUD ? \"loud\" : \"quiet\""));
    setenv("TROUPE_CFLAGS", "-O0  -DLOUD", 1);
    assert_runs("loud\n", 1);
    unsetenv("TROUPE_CFLAGS");
    assert_runs("quiet\n", 1);
}

static void a_game_with_only_cpp_is_told_how_to_build_it(void **state) {
    (void)state;
    put("src/game.cpp", "");
    assert_contains(run().err, "game.cpp: only C is compiled");
    put("a.c", "int a;\n");
    assert_null(strstr(run().err, "only C"));
}

TEST_MAIN(BUILD_TEST(only_what_changed_is_compiled_again),
          BUILD_TEST(tests_art_builds_and_hidden_folders_are_left_out_unless_listed),
          BUILD_TEST(a_compile_error_is_shown_and_never_runs_the_old_code),
          BUILD_TEST(missing_and_doubled_definitions_are_named), BUILD_TEST(a_missing_compiler_is_named),
          BUILD_TEST(the_game_folder_is_never_written_to_even_with_no_cache),
          BUILD_TEST(runs_at_the_same_time_share_one_build), BUILD_TEST(a_module_that_is_already_built_is_just_loaded),
          BUILD_TEST(a_mistake_in_a_macro_is_shown_at_the_line_of_the_game),
          BUILD_TEST(a_crash_or_an_assertion_names_the_line_of_the_game),
          BUILD_TEST(flags_from_the_environment_reach_the_compiler),
          BUILD_TEST(a_game_with_only_cpp_is_told_how_to_build_it))
