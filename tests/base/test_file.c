// Files and paths.
#include "base/file.h"

#include "support/test.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_took(char *made, const char *expected) {
    assert_non_null(made);
    assert_string_equal(made, expected);
    tr_free(made);
}

static void a_file_is_read_up_to_its_limit(void **state) {
    (void)state;
    const char *path = test_write_bytes("five", "ab\0de", 5);
    size_t size;
    tr_error error;
    assert_took(tr_file_read(path, 5, &size, &error), "ab");
    assert_int_equal(size, 5);
    assert_took(tr_file_read(test_write_text("empty", ""), 0, NULL, NULL), "");
    assert_null(tr_file_read(path, 4, &size, &error));
    assert_contains(error.message, "limit of 4 bytes");
    assert_string_equal(error.file, path);
    assert_null(tr_file_read(test_scratch_path("absent"), 9, &size, &error));
    assert_contains(error.message, "No such file");
    assert_null(tr_file_read(test_scratch_path("."), 9, &size, &error));
    assert_contains(error.message, "folder");
}

static void a_pipe_is_read_to_its_end(void **state) {
    (void)state;
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], "piped", 5) == 5 && close(ends[1]) == 0);
    assert_took(tr_file_read(test_format("/dev/fd/%d", ends[0]), 100, NULL, NULL), "piped");
    close(ends[0]);
}

#define BYTES(text) text, sizeof text - 1

static void text_reads_alike_however_it_was_saved(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t size;
    } forms[] = {{BYTES("a\n门😀\n")},
                 {BYTES("\xef\xbb\xbf"
                        "a\r\n门😀\r\n")},
                 {BYTES("a\r门😀\r")},
                 {BYTES("\xff\xfe"
                        "a\0\r\0\n\0\xe8\x95\x3d\xd8\x00\xde\n\0")},
                 {BYTES("a\0\n\0\xe8\x95\x3d\xd8\x00\xde\n\0")},
                 {BYTES("\xfe\xff\0a\0\n\x95\xe8\xd8\x3d\xde\x00\0\n")},
                 {BYTES("\0a\0\n\x95\xe8\xd8\x3d\xde\x00\0\n")}};
    for (size_t i = 0; i < TR_COUNT(forms); i++) {
        assert_took(tr_file_decode_text(forms[i].bytes, forms[i].size, NULL, NULL, NULL), "a\n门😀\n");
        const char *path = test_write_bytes("form", forms[i].bytes, forms[i].size);
        assert_took(tr_file_read_text(path, 100, NULL, NULL), "a\n门😀\n");
    }
}

static void what_is_not_text_is_refused_at_its_place(void **state) {
    (void)state;
    tr_error error;
    assert_null(tr_file_decode_text(BYTES("one\r\n门 caf\xe9"), "f", NULL, &error));
    assert_true(error.line == 2 && error.column == 6);
    assert_contains(error.message, "save it as UTF-8");
    assert_null(tr_file_decode_text(BYTES("a line of text with one\0zero in it"), "f", NULL, &error));
    assert_contains(error.message, "zero byte");
    assert_null(tr_file_decode_text(BYTES("\xff\xfe"
                                          "a\0\x3d\xd8"),
                                    "f", NULL, &error));
    assert_contains(error.message, "half a character");
    assert_null(tr_file_decode_text(BYTES("\xff\xfe\0\0a\0\0\0"), "f", NULL, &error));
    assert_contains(error.message, "UTF-32");
}

static void line_ends_and_bad_bytes_are_found_after_any_length_of_plain_text(void **state) {
    for (int length = 1; length < 600; length++) {
        const char *text = test_format("%*s\r\n%300s", length, "", "");
        size_t size = 0;
        char *tidied = tr_file_decode_text(text, strlen(text), NULL, &size, NULL);
        assert_true(size == strlen(text) - 1 && strcspn(tidied, "\r") == size && tidied[length] == '\n');
        tr_free(tidied);
        tr_error refusal;
        text = test_format("%*s\xff%300s", length, "", "");
        assert_null(tr_file_decode_text(text, strlen(text), NULL, &size, &refusal));
        assert_int_equal(refusal.column, length + 1);
    }
}

static void a_save_keeps_permissions_and_links(void **state) {
    (void)state;
    const char *target = test_write_text("links/real", "old"), *link = test_scratch_path("links/link");
    assert_true(chmod(target, 0640) == 0 && symlink("real", link) == 0);
    assert_true(tr_file_write(link, "new", 3, NULL));
    struct stat status;
    assert_true(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_string_equal(test_read_text(target), "new");
    assert_true(unlink(target) == 0 && tr_file_write(link, "again", 5, NULL));
    assert_string_equal(test_read_text(target), "again");
}

static void end_the_process(int number) {
    (void)number;
    (void)!write(STDERR_FILENO, "killed", 6);
    abort();
}

// The system refuses to make any file longer than 1,000 bytes, as a full disk would.
static void save_too_much(const char *path, void (*on_refusal)(int)) {
    static const char big[5000];
    (void)signal(SIGXFSZ, on_refusal);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    tr_error error;
    if (!tr_file_write(path, big, sizeof big, &error)) tr_fail("%s", error.message);
}

static void the_old_file_is_whole_if_the_disk_fills_or_the_process_dies(void **state) {
    (void)state;
    const char *path = test_write_text("full/scene", "old");
    assert_aborts("cannot write the file", save_too_much(path, SIG_IGN));
    assert_string_equal(test_read_text(path), "old");
    DIR *folder = opendir(test_scratch_path("full"));
    int entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    assert_int_equal(entries, 3); // with . and .., so no temporary file
    assert_aborts("killed", save_too_much(path, end_the_process));
    assert_string_equal(test_read_text(path), "old");
}

static void paths_are_normalised_with_either_separator(void **state) {
    (void)state;
    const char *cases[][2] = {{"", "."},         {"a//b/./c/", "a/b/c"},   {"a\\..\\..\\b", "../b"},
                              {"/../a/..", "/"}, {"C:\\x\\..\\y", "C:/y"}, {"../../a/../b", "../../b"},
                              {"a/..", "."},     {"..a/b..", "..a/b.."}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) assert_took(tr_path_normalize(cases[i][0]), cases[i][1]);
    assert_took(tr_path_join("maps/one", "..\\art\\a.png"), "maps/art/a.png");
    assert_took(tr_path_join("maps", "/abs"), "/abs");
    assert_took(tr_path_dirname("maps\\a.tmj"), "maps");
    assert_took(tr_path_dirname("a.tmj"), ".");
    assert_took(tr_path_dirname("/a"), "/");
    assert_took(tr_path_relative("/game/maps", "/game/map/a.png"), "../map/a.png");
    assert_took(tr_path_relative("/", "/a"), "a");
    assert_took(tr_path_relative("game", "game"), ".");
    assert_took(tr_path_relative("game/a/b", "game"), "../..");
    assert_took(tr_path_relative("C:/a", "D:/b"), "D:/b");
    assert_string_equal(tr_path_basename("a\\b.scene.json"), "b.scene.json");
    assert_string_equal(tr_path_extension("b.scene.json"), ".json");
    assert_string_equal(tr_path_extension("a.d/.hidden"), "");
}

static void a_missing_file_gets_the_nearest_name_and_a_missing_folder_is_named(void **state) {
    (void)state;
    test_write_text("sprites/ship.png", "");
    test_write_text("sprites/rock.png", "");
    assert_took(tr_file_missing_hint(test_scratch_path("sprites/ship.png")), "");
    assert_took(tr_file_missing_hint(test_scratch_path("sprites/explosion.png")), "");
    assert_took(tr_file_missing_hint(test_scratch_path("sprites/Ship.PNG")), "; did you mean \"ship.png\"?");
    assert_took(tr_file_missing_hint(test_format("%s//sprite/ship.png", test_scratch_path("."))),
                "; there is no folder \"sprite\"; did you mean \"sprites\"?");
    tr_error error;
    assert_null(tr_file_read(test_scratch_path("sprites/rock"), 9, NULL, &error));
    assert_contains(error.message, "did you mean \"rock.png\"?");
    assert_false(tr_file_write(test_format("%s/saves/a", test_scratch_path(".")), "", 0, &error));
    assert_contains(error.message, "no folder \"saves\"");
}

TEST_MAIN(TEST(a_file_is_read_up_to_its_limit), TEST(a_pipe_is_read_to_its_end),
          TEST(text_reads_alike_however_it_was_saved), TEST(what_is_not_text_is_refused_at_its_place),
          TEST(line_ends_and_bad_bytes_are_found_after_any_length_of_plain_text),
          TEST(a_save_keeps_permissions_and_links), TEST(the_old_file_is_whole_if_the_disk_fills_or_the_process_dies),
          TEST(paths_are_normalised_with_either_separator),
          TEST(a_missing_file_gets_the_nearest_name_and_a_missing_folder_is_named))
