// Every example of one screen plays its demo under the rewind check, says nothing, and draws something.
#include "support/test.h"

#include <troupe/assets.h>

#include <dirent.h>

// Those with tests of their own.
static bool is_whole_game(const char *name) {
    return strcmp(name, "platformer") == 0 || strcmp(name, "swarm") == 0 || strcmp(name, "arena") == 0;
}

// The share of the pixels that differ from their left neighbour.
static double detail_of(const char *path) {
    tr_image image;
    assert_true(tr_image_load(path, &image, NULL));
    const size_t count = (size_t)image.width * (size_t)image.height;
    size_t edges = 0;
    for (size_t i = 1; i < count; i++) edges += memcmp(&image.pixels[4 * i], &image.pixels[4 * i - 4], 4) != 0;
    tr_image_free(&image);
    return (double)edges / (double)count;
}

// Which scripts can be drawn is up to the machine.
static const char *past_missing_fonts(const char *log) {
    for (const char *at; (at = strstr(log, "no font has")) && at < strchr(log, '\n');) log = strchr(at, '\n') + 1;
    return log;
}

static void it_plays_its_demo(void **state) {
    test_needs_gpu();
    const char *name = *state, *game = test_source_path(test_format("examples/%s", name));
    const char *picture = test_scratch_path(test_format("%s.png", name));
    const test_process run = test_run_troupe("run", game, "--headless", "--input", test_format("%s/demo.input", game),
                                             "--check-rewind", "2", "--screenshot", picture);
    assert_string_equal(past_missing_fonts(run.err), "");
    assert_int_equal(run.status, 0);
    assert_true(detail_of(picture) > 0.001);
    assert_contains(test_read_text(test_source_path("docs/examples.md")), test_format("| `%s` |", name));
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[64];
    size_t count = 0;
    DIR *folder = opendir(test_source_path("examples"));
    for (const struct dirent *entry; folder && (entry = readdir(folder)) && count < 64;) {
        if (strchr(entry->d_name, '.') || is_whole_game(entry->d_name)) continue;
        const char *name = test_format("%s", entry->d_name);
        tests[count++] =
            (struct CMUnitTest){.name = name, .test_func = it_plays_its_demo, .initial_state = (void *)name};
    }
    if (folder) closedir(folder);
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return count == 0 || _cmocka_run_group_tests("screens", tests, count, NULL, NULL) != 0;
}
