// troupe info, check, run and render, on Aseprite's sheets.
#include "support/test.h"

#include <troupe/troupe.h>

static void assert_same(tr_json found, tr_json expected) {
    double a, b;
    assert_true(tr_json_exists(expected) && tr_json_kind_of(found) == tr_json_kind_of(expected));
    assert_int_equal(tr_json_count(found), tr_json_count(expected));
    if (tr_json_text(expected)) assert_string_equal(tr_json_text(found), tr_json_text(expected));
    if (tr_json_double(expected, &b, NULL)) assert_true(tr_json_double(found, &a, NULL) && a == b);
    for (size_t i = 0; i < tr_json_count(expected); i++) assert_same(tr_json_at(found, i), tr_json_at(expected, i));
}

static void assert_same_items(tr_json info, tr_json sheet, const char *list, const char *const *keys) {
    const tr_json found = tr_json_get(info, list), expected = tr_json_get(sheet, list);
    assert_int_equal(tr_json_count(found), tr_json_count(expected));
    for (size_t i = 0; i < tr_json_count(expected); i++)
        for (const char *const *key = keys; *key; key++)
            assert_same(tr_json_get(tr_json_at(found, i), *key), tr_json_get(tr_json_at(expected, i), *key));
}

static void info_gives_the_values_of_public_sheets(void **state) {
    tr_json_document *expected = tr_json_load(test_data_path("aseprite/expected.json"), NULL, NULL);
    const tr_json sheets = tr_json_get(tr_json_root(expected), "sheets");
    assert_true(tr_json_count(sheets) >= 7);
    for (size_t i = 0; i < tr_json_count(sheets); i++) {
        const tr_json sheet = tr_json_at(sheets, i);
        const char *path = test_data_path(test_format("aseprite/%s", tr_json_text(tr_json_get(sheet, "path"))));
        const test_process run = test_run_troupe("info", path, "--json");
        assert_string_equal(run.err, "");
        tr_json_document *document = tr_json_load_text(run.out, strlen(run.out), NULL, &(tr_json_options){true}, NULL);
        const tr_json info = tr_json_root(document);
        assert_contains(run.out, "{\"kind\": \"sheet\"");
        assert_string_equal(tr_json_text(tr_json_get(info, "image")),
                            strchr(tr_json_text(tr_json_get(sheet, "image")), '/') + 1);
        assert_same_items(info, sheet, "frames",
                          (const char *[]){"name", "rect", "offset", "source_size", "duration_ms", NULL});
        assert_same_items(info, sheet, "tags", (const char *[]){"name", "cycle", "cycle_ms", NULL});
        tr_json_free(document);
    }
    tr_json_free(expected);
}

static void info_lists_repeats_and_events(void **state) {
    assert_contains(test_run_troupe("info", test_source_path("examples/animation/smith.json")).out,
                    "\"strike\", cycle [3, 4, 5, 6, 7, 8], cycle_ms 650, repeat 3, events [4: \"clang\"]\n");
}

static void check_finds_broken_sheets_and_missing_pictures_once(void **state) {
    test_write_text("game/empty.json", "{\"frames\": {}}");
    test_write_text("game/lone.json", "{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}}]}");
    test_write_bytes("game/raw.ase", "\x80\0\0\0\xe0\xa5\1\0", 8);
    test_write_text("game/scene.json",
                    "{\"objects\": [{\"components\": [{\"type\": \"Animator\", \"sheet\": \"empty.json\"}]},"
                    "{\"components\": [{\"type\": \"Animator\", \"sheet\": \"raw.ase\"}]}]}");
    const test_process check = test_run_troupe("check", test_scratch_path("game"));
    assert_int_equal(check.status, 1);
    assert_contains(check.out, "3 errors, 0 warnings");
    assert_contains(check.err, "empty.json:1:12: the sheet has no frames");
    assert_contains(check.err, "lone.png");
    assert_contains(check.err, "raw.ase: this is Aseprite's own file");
}

static void run_and_render_play_every_tag(void **state) {
    const char *sheet = test_source_path("examples/animation/smith.json");
    const test_process run =
        test_run_troupe("run", sheet, "--headless", "--ticks", "30", "--check-rewind", "3", "--json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"objects\": 4,");

    test_needs_gpu();
    tr_image pictures[2];
    for (int i = 0; i < 2; i++) {
        const char *path = test_scratch_path("sheet.png");
        assert_int_equal(test_run_troupe("render", sheet, "-o", path, "--time", i ? "0.2" : "0").status, 0);
        assert_true(tr_image_load(path, &pictures[i], NULL));
    }
    assert_true(memcmp(pictures[0].pixels, pictures[1].pixels, 4 * (size_t)(pictures[0].width * pictures[0].height)) !=
                0);
    for (int i = 0; i < 2; i++) tr_image_free(&pictures[i]);
}

TEST_MAIN(TEST(info_gives_the_values_of_public_sheets), TEST(info_lists_repeats_and_events),
          TEST(check_finds_broken_sheets_and_missing_pictures_once), TEST(run_and_render_play_every_tag))
